// The fog of war: clear in the line of sight, dim where that has been, and black elsewhere.

import { squaresIn } from "./camera.js";
import { cached, newPen, stroke } from "./canvas.js";
import { WALL } from "./paints.js";
import { Sightlines } from "./sightlines.js";

/** @typedef {import("./canvas.js").Pen} Pen */

// What was seen is kept in patches of cells. Cells grow with the map, to bound the memory.
const PATCH = 256;
const FINEST_CELL = 4;
const MOST_CELLS_ACROSS = 3072;
const REMEMBERED = 0.42;
const RANGE = 1800;
// The memory is added to after so many units or tics.
const [STRIDE, PAUSE] = [20, 6];

export class Fog {
  enabled = true;
  #sight = new Sightlines();
  /** @type {Map<string, Pen>} */
  #patches = new Map();
  #world;
  #cell;
  #noted = { x: Infinity, y: Infinity, tic: 0 };

  /** @param {import("../sim/world.js").World} world */
  constructor(world) {
    this.#world = world;
    const { vertices } = world.map;
    const spans = [0, 1].map((axis) => {
      const least = vertices.reduce((sum, point) => Math.min(sum, point[axis]), Infinity);
      return vertices.reduce((sum, point) => Math.max(sum, point[axis] - least), 0);
    });
    this.#cell = Math.max(FINEST_CELL, Math.ceil(Math.max(...spans) / MOST_CELLS_ACROSS));
  }

  /** Remembers what the player sees now. */
  afterTic() {
    const { tic, player } = this.#world;
    const { x, y } = player.body;
    const noted = this.#noted;
    if (Math.hypot(x - noted.x, y - noted.y) < STRIDE && tic - noted.tic < PAUSE) return;
    this.#noted = { x, y, tic };
    this.look(x, y, RANGE);
    const size = PATCH * this.#cell;
    const [left, bottom, right, top] = this.#sight.box;
    for (const [column, row] of squaresIn(
      [left - WALL, bottom - WALL, right + WALL, top + WALL],
      size,
    )) {
      const pen = cached(this.#patches, `${column} ${row}`, () =>
        newPen(PATCH, PATCH, { willReadFrequently: true }),
      );
      pen.setTransform(1 / this.#cell, 0, 0, -1 / this.#cell, -column * PATCH, (row + 1) * PATCH);
      this.#fillSight(pen, WALL - 2);
    }
  }

  /** @param {number} x @param {number} y @param {number} range */
  look(x, y, range) {
    this.#sight.cast(this.#world.level, x, y, Math.min(range, RANGE));
  }

  /** @param {Pen} pen @param {number} depth how far into the walls */
  #fillSight(pen, depth) {
    pen.lineJoin = "bevel";
    pen.fill(this.#sight.outline);
    stroke(pen, this.#sight.outline, "#000", 2 * depth);
  }

  /** Whether any of a circle is in sight, or the fog is off. @param {number} x @param {number} y */
  shows(x, y, radius = 0) {
    return !this.enabled || this.sees(x, y, radius);
  }

  /** Whether any of a circle is in sight. @param {number} x @param {number} y @param {number} radius */
  sees(x, y, radius) {
    const sight = this.#sight;
    if (sight.reach(x, y, 4)) return true;
    if (!radius) return false;
    const share = radius / Math.hypot(x - sight.x, y - sight.y);
    const [dx, dy] = [(sight.y - y) * share, (x - sight.x) * share];
    return sight.reach(x + dx, y + dy, 0) || sight.reach(x - dx, y - dy, 0);
  }

  /** @param {number} x @param {number} y */
  hasSeen(x, y) {
    const [across, up] = [x, y].map((n) => Math.floor(n / this.#cell));
    const [column, row] = [across, up].map((n) => Math.floor(n / PATCH));
    const patch = this.#patches.get(`${column} ${row}`);
    const cell = patch?.getImageData(across - column * PATCH, (row + 1) * PATCH - 1 - up, 1, 1);
    return Boolean(cell && cell.data[3] > 127);
  }

  /** @param {Pen} pen @param {import("./camera.js").Camera} camera */
  draw(pen, camera) {
    pen.reset();
    if (!this.enabled) return;
    const { width, height } = pen.canvas;
    pen.fillStyle = "#010208";
    pen.fillRect(0, 0, width, height);
    pen.globalCompositeOperation = "destination-out";
    pen.globalAlpha = REMEMBERED;
    const size = PATCH * this.#cell;
    if (this.#world.player.inventory.powers.map > 0) pen.fillRect(0, 0, width, height);
    else {
      for (const [column, row] of squaresIn(camera.box, size)) {
        const patch = this.#patches.get(`${column} ${row}`);
        if (patch) camera.cover(pen, patch.canvas, column, row, size);
      }
    }
    pen.globalAlpha = 1;
    camera.aim(pen);
    this.#fillSight(pen, WALL);
  }
}
