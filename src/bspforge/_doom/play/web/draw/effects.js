// Turns what happened in a tic into particles, tracers and flashes of light.

import { pathOf, stroke } from "./canvas.js";
import { glow } from "./glows.js";
import { Particles } from "./particles.js";

/** @typedef {import("./canvas.js").Pen} Pen */

/** @type {Record<string, number>} */
const PARTICLES = { puff: 10, blood: 18, explosion: 90, trail: 3, teleport: 80, pickup: 16 };
/** @type {Record<string, {colour: string, radius: number, life: number}>} */
const FLASHES = {
  shot: { colour: "#ffc060", radius: 80, life: 0.1 },
  explosion: { colour: "#ff8030", radius: 130, life: 0.35 },
  teleport: { colour: "#50ff80", radius: 90, life: 0.5 },
};
const TRACER_LIFE = 0.14;
const MOST_AT_ONCE = 64;

export class Effects {
  particles = new Particles();
  /** @type {{x: number, y: number, colour: string, radius: number, life: number, age: number}[]} */
  #flashes = [];
  /** @type {{x1: number, y1: number, x2: number, y2: number, age: number}[]} */
  #tracers = [];

  /** @param {import("../sim/world.js").Happening[]} happenings @param {import("./fog.js").Fog} fog */
  add(happenings, fog) {
    for (const { kind, x, y, toX = x, toY = y } of happenings) {
      const seen = fog.shows(x, y, 16);
      if (kind === "shot" && (seen || fog.shows(toX, toY)))
        this.#tracers.push({ x1: x, y1: y, x2: toX, y2: toY, age: 0 });
      if (kind in PARTICLES) this.particles.burst(kind, x, y, PARTICLES[kind]);
      // A shotgun's pellets make one flash.
      const again = this.#flashes.some((flash) => !flash.age && flash.x === x && flash.y === y);
      if (kind in FLASHES && seen && !again) this.#flashes.push({ ...FLASHES[kind], x, y, age: 0 });
    }
    this.#flashes = this.#flashes.slice(-MOST_AT_ONCE);
    this.#tracers = this.#tracers.slice(-MOST_AT_ONCE);
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.particles.advance(seconds);
    this.#flashes = this.#flashes.filter((flash) => (flash.age += seconds / flash.life) < 1);
    this.#tracers = this.#tracers.filter((tracer) => (tracer.age += seconds / TRACER_LIFE) < 1);
  }

  /** @param {Pen} pen */
  light(pen) {
    for (const { colour, x, y, radius, age } of this.#flashes)
      glow(pen, colour, x, y, radius, 0.45 * (1 - age));
  }

  /** @param {Pen} pen @param {import("./fog.js").Fog} fog */
  draw(pen, fog) {
    for (const { x1, y1, x2, y2, age } of this.#tracers) {
      // It starts beyond the shooter's body, and its tail chases its head.
      const gone = Math.min(1, 18 / Math.hypot(x2 - x1, y2 - y1) + 0.7 * age * age);
      const path = pathOf([{ x1: x1 + (x2 - x1) * gone, y1: y1 + (y2 - y1) * gone, x2, y2 }]);
      stroke(pen, path, `rgb(255 228 150 / ${0.85 * (1 - age)})`, 1.2);
    }
    this.particles.draw(pen, fog);
  }
}
