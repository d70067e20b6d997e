// Draws in map coordinates, with widths and sizes in CSS pixels, and skips what is out of sight.

/** @typedef {[number, number]} Point */
/** @typedef {{x: number, y: number, scale: number}} Camera Its centre, and pixels per map unit. */

const BATCH = 128; // a rasteriser takes far longer over one huge path than over many small ones
const CROWD = 12_000; // more lines than this are drawn as hairlines, which is quicker and clearer

export class Pen {
  /** How many shapes it has drawn. */
  work = 0;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   */
  constructor(context, { x, y, scale }) {
    const { width, height, clientWidth } = context.canvas;
    const zoom = (scale * width) / clientWidth;
    this.context = context;
    this.pixel = 1 / scale;
    this.hairline = 0.99 / zoom;
    const [across, up] = [width / 2 / zoom, height / 2 / zoom];
    this.box = [x - across, y - up, x + across, y + up];
    context.reset();
    context.setTransform(zoom, 0, 0, -zoom, width / 2 - x * zoom, height / 2 + y * zoom);
  }

  /**
   * Whether the box with these two corners may be in sight.
   * @param {number} ax
   * @param {number} ay
   * @param {number} bx
   * @param {number} by
   */
  shows(ax, ay, bx = ax, by = ay) {
    const { box } = this;
    const beside = Math.max(ax, bx) < box[0] || Math.min(ax, bx) > box[2];
    return !beside && Math.max(ay, by) >= box[1] && Math.min(ay, by) <= box[3];
  }

  /**
   * @param {ArrayLike<number>} ends
   * @param {string} colour
   */
  lines(ends, colour, width = 1) {
    const { context } = this;
    const shown = [];
    for (let i = 0; i < ends.length; i += 4) {
      if (this.shows(ends[i], ends[i + 1], ends[i + 2], ends[i + 3])) shown.push(i);
    }
    this.work += shown.length;
    context.strokeStyle = colour;
    context.lineWidth = shown.length > CROWD ? this.hairline : width * this.pixel;
    for (let first = 0; first < shown.length; first += BATCH) {
      context.beginPath();
      for (const i of shown.slice(first, first + BATCH)) {
        context.moveTo(ends[i], ends[i + 1]);
        context.lineTo(ends[i + 2], ends[i + 3]);
      }
      context.stroke();
    }
  }

  /**
   * @param {ArrayLike<number>} points
   * @param {string} colour
   * @param {number} size
   */
  dots(points, colour, size) {
    const half = (size * this.pixel) / 2;
    this.context.fillStyle = colour;
    for (let i = 0; i < points.length; i += 2) {
      if (!this.shows(points[i], points[i + 1])) continue;
      this.context.fillRect(points[i] - half, points[i + 1] - half, 2 * half, 2 * half);
      this.work++;
    }
  }

  /**
   * @param {Path2D} path
   * @param {string | CanvasGradient | CanvasPattern} style
   */
  fill(path, style) {
    this.context.fillStyle = style;
    this.context.fill(path);
  }

  /**
   * Strokes a path with a dark edge, so that it shows on any colour.
   * @param {Path2D} path
   * @param {string} colour
   */
  trace(path, colour, width = 2) {
    const { context } = this;
    context.lineJoin = "round";
    context.strokeStyle = "#000b";
    context.lineWidth = (width + 2.5) * this.pixel;
    context.stroke(path);
    context.strokeStyle = colour;
    context.lineWidth = width * this.pixel;
    context.stroke(path);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} radius
   */
  circle(x, y, radius) {
    const path = new Path2D();
    path.arc(x, y, radius * this.pixel, 0, 2 * Math.PI);
    this.work++;
    return path;
  }
}
