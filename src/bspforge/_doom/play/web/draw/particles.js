// Sparks, blood and smoke, in a pool of typed arrays. The living ones come first.

import { TURN } from "./canvas.js";

const CAPACITY = 8192;
const DRAG = 4;

/** Speeds are map units a second and lives are seconds. Each runs through its colours as it ages. */
const STYLES = {
  puff: { speed: 130, life: 0.4, size: 2.4, colours: ["#fff6c8", "#ffb84a", "#8a8580"] },
  blood: { speed: 150, life: 0.8, size: 3.2, colours: ["#ff3020", "#c01010", "#780808"] },
  explosion: {
    speed: 420,
    life: 0.9,
    size: 4,
    colours: ["#fff6c8", "#ffb030", "#e8481a", "#4a4040"],
  },
  trail: { speed: 28, life: 0.5, size: 3, colours: ["#ffd070", "#d86a28", "#605854"] },
  teleport: { speed: 200, life: 1, size: 3, colours: ["#f0ffe8", "#70ff88", "#20a050"] },
  pickup: { speed: 110, life: 0.55, size: 2.6, colours: ["#ffffff", "#ffe680", "#c8a030"] },
};
const KINDS = Object.keys(STYLES);
const BY_NUMBER = Object.values(STYLES);
const COLOURS = BY_NUMBER.flatMap((style) => style.colours);
const FIRST_COLOUR = BY_NUMBER.map((_, n) =>
  BY_NUMBER.slice(0, n).reduce((sum, style) => sum + style.colours.length, 0),
);
const HIDDEN = 255;

const [X, Y, VX, VY, AGE, RATE, KIND, FIELDS] = [0, 1, 2, 3, 4, 5, 6, 7];

export class Particles {
  count = 0;
  #pool = new Float32Array(CAPACITY * FIELDS);
  #colours = new Uint8Array(CAPACITY);

  /**
   * Adds particles, as many as the pool has room for.
   * @param {string} kind a happening's @param {number} x @param {number} y @param {number} count
   */
  burst(kind, x, y, count) {
    const number = Math.max(0, KINDS.indexOf(kind));
    const { speed, life } = BY_NUMBER[number];
    const pool = this.#pool;
    for (const end = Math.min(CAPACITY, this.count + count); this.count < end; this.count++) {
      const at = this.count * FIELDS;
      const [angle, pace] = [Math.random() * TURN, Math.random() * speed];
      pool[at + X] = x;
      pool[at + Y] = y;
      pool[at + VX] = pace * Math.cos(angle);
      pool[at + VY] = pace * Math.sin(angle);
      pool[at + AGE] = 0;
      pool[at + RATE] = 1 / (life * (0.5 + Math.random() / 2));
      pool[at + KIND] = number;
    }
  }

  /** @param {number} seconds */
  advance(seconds) {
    const pool = this.#pool;
    const kept = Math.exp(-DRAG * seconds);
    for (let at = (this.count - 1) * FIELDS; at >= 0; at -= FIELDS) {
      pool[at + X] += (pool[at + VX] *= kept) * seconds;
      pool[at + Y] += (pool[at + VY] *= kept) * seconds;
      pool[at + AGE] += pool[at + RATE] * seconds;
      if (pool[at + AGE] < 1) continue;
      const last = --this.count * FIELDS;
      pool.copyWithin(at, last, last + FIELDS);
    }
  }

  /** Draws them in batches of one colour. @param {import("./canvas.js").Pen} pen in map units @param {import("./fog.js").Fog} fog */
  draw(pen, fog) {
    const pool = this.#pool;
    const colours = this.#colours.subarray(0, this.count);
    for (let i = 0, at = 0; i < this.count; i++, at += FIELDS) {
      const kind = pool[at + KIND];
      const stage = Math.floor(pool[at + AGE] * BY_NUMBER[kind].colours.length);
      colours[i] = fog.shows(pool[at + X], pool[at + Y]) ? FIRST_COLOUR[kind] + stage : HIDDEN;
    }
    COLOURS.forEach((colour, number) => {
      pen.fillStyle = colour;
      for (let i = colours.indexOf(number); i >= 0; i = colours.indexOf(number, i + 1)) {
        const at = i * FIELDS;
        const size = BY_NUMBER[pool[at + KIND]].size * (1 - 0.7 * pool[at + AGE]);
        pen.fillRect(pool[at + X] - size / 2, pool[at + Y] - size / 2, size, size);
      }
    });
  }
}
