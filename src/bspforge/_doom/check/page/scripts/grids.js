// Heat maps and the blockmap as coloured cells. A cell that is over the limit or broken is
// striped, so that it stands out without colour vision too.
import { make, number } from "../../../../_web/report/dom.js";
/** @import {Grid} from "./data.js" */
/** @import {Pen} from "../../../../_web/report/pen.js" */

/** @typedef {number[][]} Ramp Evenly spaced colours that grow lighter. */

/** @type {Ramp} */
export const HEAT = [
  [24, 28, 72],
  [40, 78, 140],
  [30, 140, 150],
  [112, 196, 110],
  [253, 231, 60],
];
/** @type {Ramp} */
export const FILL = [
  [44, 36, 84],
  [120, 84, 190],
  [222, 190, 255],
];

/**
 * @param {Ramp} ramp
 * @param {number} share
 */
function shade(ramp, share) {
  const at = Math.min(share, 1) * (ramp.length - 1);
  const low = Math.min(Math.floor(at), ramp.length - 2);
  return ramp[low].map((value, i) => value + (ramp[low + 1][i] - value) * (at - low));
}

function stripes() {
  const tile = new OffscreenCanvas(8, 8);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
  context.fillStyle = "#ff1f6b";
  context.fillRect(0, 0, 8, 8);
  context.strokeStyle = "#fff";
  context.lineWidth = 1.6;
  context.stroke(new Path2D("M-1 5L5 -1M3 9L9 3"));
  return tile;
}

/**
 * @param {Grid} grid
 * @param {number} x
 * @param {number} y
 */
export function cellAt(grid, x, y) {
  const column = Math.floor((x - grid.x) / grid.step);
  const row = Math.floor((y - grid.y) / grid.step);
  const inside = column >= 0 && column < grid.columns && row >= 0 && row < grid.rows;
  return inside ? grid.cells[row * grid.columns + column] : undefined;
}

/** @param {Grid} grid */
export function gridLines({ x, y, step, columns, rows }) {
  const ends = [];
  for (let i = 0; i <= columns; i++) ends.push(x + i * step, y, x + i * step, y + rows * step);
  for (let i = 0; i <= rows; i++) ends.push(x, y + i * step, x + columns * step, y + i * step);
  return ends;
}

export class Shading {
  /**
   * Cells from 1 to `most` are on the ramp, 0 is clear, and the rest are striped.
   * @param {Grid} grid
   * @param {Ramp} ramp
   * @param {number} most
   */
  constructor(grid, ramp, most) {
    this.grid = grid;
    this.ramp = ramp;
    this.most = most;
    /** @type {number[]} */
    this.troubled = [];
    const pixels = new ImageData(grid.columns, grid.rows);
    grid.cells.forEach((value, i) => {
      if (value < 0 || value > most) this.troubled.push(i);
      else if (value) pixels.data.set([...shade(ramp, value / most), 255], 4 * i);
    });
    this.image = new OffscreenCanvas(grid.columns, grid.rows);
    this.image.getContext("2d")?.putImageData(pixels, 0, 0);
  }

  /** @param {Pen} pen */
  paint({ context }) {
    const { x, y, step, columns, rows } = this.grid;
    context.imageSmoothingEnabled = false;
    context.drawImage(this.image, x, y, columns * step, rows * step);
  }

  /**
   * Paints the striped cells, at a least size so that they show at any zoom.
   * @param {Pen} pen
   */
  paintTrouble(pen) {
    const { x, y, step, columns } = this.grid;
    const pattern = /** @type {CanvasPattern} */ (pen.context.createPattern(stripes(), "repeat"));
    pattern.setTransform(new DOMMatrix().scale(pen.pixel, -pen.pixel));
    pen.context.fillStyle = pattern;
    const size = Math.max(step + pen.pixel, 6 * pen.pixel);
    for (const i of this.troubled) {
      const left = x + ((i % columns) + 0.5) * step - size / 2;
      const bottom = y + (Math.floor(i / columns) + 0.5) * step - size / 2;
      if (!pen.shows(left, bottom, left + size, bottom + size)) continue;
      pen.context.fillRect(left, bottom, size, size);
      pen.work++;
    }
  }

  /**
   * @param {string} title
   * @param {string} [trouble] What the stripes mean.
   */
  legend(title, trouble) {
    const bar = make("i", "");
    bar.style.background = `linear-gradient(90deg, ${this.ramp.map((c) => `rgb(${c})`)})`;
    return make(
      "div",
      "key",
      make("b", "", title),
      bar,
      make("i", trouble ? "over" : ""),
      make("span", "ends", make("span", "", "0"), make("span", "", number(this.most))),
      make("span", "", trouble ?? ""),
    );
  }
}
