// What can be seen from a point: the nearest wall or shut opening along each of many rays.

import { isBehind, opening } from "../sim/level.js";
import { TURN } from "./canvas.js";

const RAYS = 4096;
// The outline follows the end of the range in runs of this many rays.
const ARC = 32;
const COS = Float64Array.from({ length: RAYS }, (_, ray) => Math.cos(((ray + 0.5) * TURN) / RAYS));
const SIN = Float64Array.from({ length: RAYS }, (_, ray) => Math.sin(((ray + 0.5) * TURN) / RAYS));

/** A direction as a number from 0 to RAYS. @param {number} dx @param {number} dy */
function bearing(dx, dy) {
  return (Math.atan2(-dy, -dx) / TURN + 0.5) * RAYS;
}

export class Sightlines {
  x = 0;
  y = 0;
  /** The visibility polygon. */
  outline = new Path2D();
  /** @type {import("./canvas.js").Box} */
  box = [0, 0, 0, 0];
  #depths = new Float32Array(RAYS);
  #stops = new Int32Array(RAYS);

  /** @param {import("../sim/level.js").Level} level @param {number} x @param {number} y @param {number} range */
  cast(level, x, y, range) {
    [this.x, this.y] = [x, y];
    const depths = this.#depths.fill(range);
    const stops = this.#stops.fill(-1);
    level.linesAlong(x, y, x, y, range, (line) => {
      if (opening(line) > 0) return;
      const behind = isBehind(line, x, y);
      if (behind && !line.back) return;
      // From a to b is anticlockwise.
      const ax = (behind ? line.x1 : line.x2) - x;
      const ay = (behind ? line.y1 : line.y2) - y;
      const bx = (behind ? line.x2 : line.x1) - x;
      const by = (behind ? line.y2 : line.y1) - y;
      const area = ax * by - ay * bx;
      if (area <= 0) return;
      const end = Math.round(bearing(bx, by)) % RAYS;
      for (let ray = Math.round(bearing(ax, ay)) % RAYS; ray !== end; ray = (ray + 1) % RAYS) {
        const depth = area / (COS[ray] * (by - ay) - SIN[ray] * (bx - ax));
        if (depth > 0 && depth < depths[ray]) {
          depths[ray] = depth;
          stops[ray] = line.index;
        }
      }
    });
    this.#trace();
  }

  #trace() {
    const stops = this.#stops;
    const box = (this.box = [this.x, this.y, this.x, this.y]);
    this.outline = new Path2D();
    for (let ray = 0; ray < RAYS; ray++) {
      const straight = stops[ray] === stops[ray - 1] && stops[ray] === stops[ray + 1];
      if (straight && (stops[ray] >= 0 || ray % ARC)) continue;
      const x = this.x + COS[ray] * this.#depths[ray];
      const y = this.y + SIN[ray] * this.#depths[ray];
      this.outline.lineTo(x, y);
      [box[0], box[1]] = [Math.min(box[0], x), Math.min(box[1], y)];
      [box[2], box[3]] = [Math.max(box[2], x), Math.max(box[3], y)];
    }
    this.outline.closePath();
  }

  /** @param {number} x @param {number} y @param {number} slack how far behind a wall still counts */
  reach(x, y, slack) {
    const dx = x - this.x;
    const dy = y - this.y;
    return dx * dx + dy * dy <= (this.#depths[Math.floor(bearing(dx, dy)) % RAYS] + slack) ** 2;
  }
}
