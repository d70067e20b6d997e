// What all the painters share.

/** @typedef {CanvasRenderingContext2D} Pen */
/** Left, bottom, right and top. @typedef {[number, number, number, number]} Box */

export const TURN = 2 * Math.PI;
export const KEY_COLOURS = { blue: "#4d8dff", yellow: "#ffd83a", red: "#ff4438" };

/** The context of a new canvas. @param {CanvasRenderingContext2DSettings} [settings] */
export function newPen(width = 1, height = 1, settings) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return /** @type {Pen} */ (canvas.getContext("2d", settings));
}

/** @param {Box} a @param {Box} b */
export function overlap(a, b, margin = 0) {
  return (
    a[0] - margin <= b[2] && b[0] - margin <= a[2] && a[1] - margin <= b[3] && b[1] - margin <= a[3]
  );
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/** @template Key, Value @param {Map<Key, Value>} cache @param {Key} key @param {() => Value} make */
export function cached(cache, key, make) {
  if (!cache.has(key)) cache.set(key, make());
  return /** @type {Value} */ (cache.get(key));
}

/** @param {{x1: number, y1: number, x2: number, y2: number}[]} lines */
export function pathOf(lines) {
  const path = new Path2D();
  for (const { x1, y1, x2, y2 } of lines) {
    path.moveTo(x1, y1);
    path.lineTo(x2, y2);
  }
  return path;
}

/** @param {Pen} pen @param {Path2D} path @param {Pen["strokeStyle"]} style @param {number} width */
export function stroke(pen, path, style, width) {
  pen.strokeStyle = style;
  pen.lineWidth = width;
  pen.stroke(path);
}

/**
 * Lays the x axis along a line, with its front below zero, and returns its length.
 * @param {Pen} pen @param {import("../sim/level.js").Line} line
 */
export function alongLine(pen, { x1, y1, x2, y2 }) {
  pen.translate(x1, y1);
  pen.rotate(Math.atan2(y2 - y1, x2 - x1));
  return Math.hypot(x2 - x1, y2 - y1);
}

/** A thing's position, interpolated between the last two tics. @param {import("../sim/world.js").Thing} thing @param {number} between */
export function placeOf({ x, y, lastX, lastY }, between) {
  return [lastX + (x - lastX) * between, lastY + (y - lastY) * between];
}
