// The things: upright sprites as seen from the south, or plain shapes without art.

import { TURN, clamp, placeOf, stroke } from "./canvas.js";
import { blob, glow } from "./glows.js";
import { darkness } from "./paints.js";
import { surfaceOf } from "./plan.js";

/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {import("../sim/world.js").Thing} Thing */
/** @typedef {{thing: Thing, x: number, y: number, inSight: boolean, flat: boolean}} Figure */

const SIZE = 0.85;
// The share of a sprite that lies south of its thing, so that aiming at the body hits it.
const SUNK = 0.3;
const TALLEST = 128;
const MOST_GLOWS = 24;
const [AIM, DOLL] = ["#9dffb0", "#ff7ad9"];
// How well what is under water shows.
const SUBMERGED = 0.3;

export class Figures {
  /** @type {Figure[]} */
  #shown = [];
  /** @type {WeakSet<Thing>} */
  #seen = new WeakSet();

  /** @param {import("./ground.js").Ground} ground */
  constructor(ground) {
    this.ground = ground;
  }

  /**
   * Picks and sorts the things to draw. Out of sight, only those that do not move are remembered.
   * @param {import("./camera.js").Camera} camera @param {import("./fog.js").Fog} fog @param {number} between
   */
  gather(camera, fog, between) {
    const { things, player } = this.ground.world;
    this.#shown = [];
    for (const thing of things) {
      if (thing.kind.sprite === null || !camera.shows(thing.x, thing.y, TALLEST)) continue;
      const [x, y] = placeOf(thing, between);
      const seen = thing === player.body || fog.sees(x, y, thing.radius);
      const inSight = seen || !fog.enabled;
      const dead = thing.kind.health > 0 && thing.health <= 0;
      const moves = thing.missile || thing.kind.role === "player" || (thing.monster && !dead);
      if (seen && !moves) this.#seen.add(thing);
      if (inSight || this.#seen.has(thing)) this.#shown.push({ thing, x, y, inSight, flat: dead });
    }
    this.#shown.sort((a, b) => Number(b.flat) - Number(a.flat) || b.y - a.y);
  }

  /** @param {Pen} pen the level's, in map units */
  light(pen) {
    let glows = 0;
    for (const { thing, x, y, inSight } of this.#shown) {
      if (thing === this.ground.world.player.body) glow(pen, "#ffe2b0", x, y, 120, 0.13);
      else if (thing.kind.bright && inSight && glows++ < MOST_GLOWS)
        glow(pen, thing.kind.colour, x, y, thing.missile ? 56 : 40, thing.missile ? 0.4 : 0.2);
    }
  }

  /** @param {Pen} pen in map units */
  draw(pen) {
    for (const figure of this.#shown) {
      const { thing, x, y, inSight } = figure;
      if (thing === this.ground.world.player.body && thing.health > 0) this.#aim(pen, figure);
      else if (thing.kind.role === "player" && !figure.flat) this.#doll(pen, figure);
      if (!inSight || figure.flat || thing.missile) continue;
      const picture = this.#viewOf(thing)?.picture;
      const radius = picture
        ? Math.min(picture.width * 0.6, thing.radius * 1.4)
        : thing.radius * 1.3;
      const south = y - (picture ? picture.height * SIZE * SUNK - 2 : 3);
      const depth = picture ? radius / 2 : radius;
      pen.drawImage(blob("#000b"), x - radius + 2, south - depth, 2 * radius, 2 * depth);
    }
    for (const figure of this.#shown) {
      const view = this.#viewOf(figure.thing);
      pen.globalAlpha = figure.thing.kind.shadow && !figure.flat ? 0.45 : 1;
      if (view) this.#sprite(pen, figure, view);
      else this.#shape(pen, figure);
    }
    pen.globalAlpha = 1;
  }

  /** @param {Thing} thing */
  #viewOf({ kind, frame, angle }) {
    const views = this.ground.paints.art?.sprites[kind.sprite ?? ""]?.[frame];
    return views?.[(Math.round((-8 * angle) / TURN - 2) & 7) % views.length];
  }

  /** @param {Pen} pen @param {Figure} figure @param {{picture: import("../document.js").Picture, flip: boolean}} view */
  #sprite(pen, { thing, x, y, inSight }, { picture, flip }) {
    const { paints, lit } = this.ground;
    const dark = !inSight
      ? 0.66
      : thing.kind.bright || lit
        ? 0
        : darkness(thing.sector.light) * 0.35;
    const { width, height, left } = picture;
    const [across, sunk] = [flip ? -SIZE : SIZE, thing.missile ? 0.5 : SUNK];
    pen.save();
    pen.transform(across, 0, 0, -SIZE, x, y);
    pen.translate(flip ? left - width : -left, height * (sunk - 1));
    const image = paints.shaded(picture, dark);
    const dry = height - Math.round(clamp(surfaceOf(thing.sector) - thing.z, 0, height));
    if (dry) pen.drawImage(image, 0, 0, width, dry, 0, 0, width, dry);
    if (dry < height) {
      pen.globalAlpha *= SUBMERGED;
      pen.drawImage(image, 0, dry, width, height - dry, 0, dry, width, height - dry);
    }
    pen.restore();
  }

  /** @param {Pen} pen @param {Figure} figure */
  #shape(pen, { thing, x, y, inSight, flat }) {
    const { role, colour } = thing.kind;
    const radius = role === "pickup" ? 9 : thing.solid || thing.missile || flat ? thing.radius : 6;
    const shape = new Path2D();
    if (role === "pickup") {
      for (const [dx, dy] of [
        [1, 0],
        [0, 1],
        [-1, 0],
        [0, -1],
      ])
        shape.lineTo(x + dx * radius, y + dy * radius);
      shape.closePath();
    } else shape.arc(x, y, radius, 0, TURN);
    if (flat || !inSight) pen.globalAlpha = 0.35;
    pen.fillStyle = colour;
    pen.fill(shape);
    if (!flat && (role === "monster" || role === "player")) {
      shape.moveTo(x, y);
      shape.lineTo(x + radius * Math.cos(thing.angle), y + radius * Math.sin(thing.angle));
    }
    stroke(pen, shape, "#000c", 2);
  }

  /** @param {Pen} pen @param {Figure} figure */
  #doll(pen, { x, y }) {
    const ring = new Path2D();
    ring.arc(x, y, 24, 0, TURN);
    pen.setLineDash([6, 4]);
    stroke(pen, ring, DOLL, 2);
    pen.setLineDash([]);
  }

  /** @param {Pen} pen @param {Figure} figure */
  #aim(pen, { thing, x, y }) {
    pen.save();
    pen.translate(x, y);
    pen.rotate(thing.angle);
    const ring = new Path2D();
    ring.arc(0, 0, 24, 0.4, TURN - 0.4);
    stroke(pen, ring, `${AIM}60`, 1.5);
    const arrow = new Path2D("M40 0L29 6L32 0L29 -6Z");
    stroke(pen, arrow, "#000a", 2.5);
    pen.fillStyle = AIM;
    pen.fill(arrow);
    for (let dot = 1; dot <= 5; dot++) {
      pen.globalAlpha = 0.7 - dot / 9;
      pen.fillRect(36 + 16 * dot, -1, 2, 2);
    }
    pen.restore();
  }
}
