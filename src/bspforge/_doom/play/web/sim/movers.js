// Moving floors and ceilings, and what they do to the things between them, after Doom's
// T_MovePlane and P_ChangeSector.

import { fitAt } from "./collision.js";
import { hurt } from "./wounds.js";

/** @typedef {import("./level.js").Sector} Sector */
/** @typedef {import("./world.js").World} World */

const CRUSH_DAMAGE = 10;
const CRUSH_EVERY = 4;
const CRUSH_SLOWING = 8;

/**
 * One part of a mover's journey, such as a lift's way down.
 * @typedef {object} Leg
 * @property {number} to
 * @property {number} [after] tics to wait before it
 * @property {"wait" | "return" | "crush"} [blocked] what it does about a body in the way
 */

/**
 * Lets the bodies in a sector follow its floor, and returns the living that no longer fit.
 * @param {World} world @param {Sector} sector
 */
function settle(world, sector) {
  if (!sector.lines.length) return [];
  const [left, bottom, right, top] = sector.box;
  /** @type {import("./world.js").Thing[]} */
  const near = [];
  const radius = Math.max(right - left, top - bottom) / 2;
  world.thingsAt((left + right) / 2, (bottom + top) / 2, radius, (thing) => void near.push(thing));
  return near.filter((thing) => {
    if (thing.missile) return false;
    const { floor, ceiling } = fitAt(world, thing, thing.x, thing.y);
    const changed = floor !== thing.floorZ || ceiling !== thing.ceilingZ;
    thing.z = thing.z <= thing.floorZ ? floor : Math.max(thing.z, floor);
    [thing.floorZ, thing.ceilingZ] = [floor, ceiling];
    return changed && thing.health > 0 && ceiling - floor < thing.height;
  });
}

export class Mover {
  /** @type {number} -1, 0 or 1 */
  direction = 0;
  stopped = false;
  onEnd = () => {};
  #leg = 0;
  #slowed = false;

  /**
   * Starts the mover. An endless one repeats its legs.
   * @param {World} world @param {Sector} sector
   * @param {"door" | "lift" | "floor" | "ceiling" | "crusher"} kind
   * @param {number} speed @param {Leg[]} legs
   */
  constructor(world, sector, kind, speed, legs, endless = false) {
    this.world = world;
    this.sector = sector;
    this.kind = kind;
    /** @type {"floor" | "ceiling"} */
    this.plane = kind === "lift" || kind === "floor" ? "floor" : "ceiling";
    this.speed = speed;
    this.legs = legs;
    this.endless = endless;
    this.wait = legs[0].after ?? 0;
    sector.mover = this;
    world.machines.push(this);
  }

  /** Goes on at once with the other leg of two, as a door does when it is used again. */
  turn() {
    if (this.legs.length !== 2) return;
    if (!this.wait) this.#leg = 1 - this.#leg;
    this.wait = 0;
  }

  tick() {
    this.direction = 0;
    if (this.stopped) return true;
    if (this.wait) return Boolean(this.wait--);
    const { world, sector, plane } = this;
    const { to, blocked = "wait" } = this.legs[this.#leg];
    const from = sector[plane];
    const speed = this.#slowed ? this.speed / CRUSH_SLOWING : this.speed;
    this.direction = Math.sign(to - from);
    sector[plane] = Math.abs(to - from) <= speed ? to : from + this.direction * speed;

    const narrows = this.direction === (plane === "floor" ? 1 : -1);
    const caught = settle(world, sector);
    if (narrows && caught.length) {
      if (blocked === "crush" && world.tic % CRUSH_EVERY === 0) {
        for (const thing of caught) hurt(world, thing, CRUSH_DAMAGE, null);
      }
      if (blocked === "crush" && plane === "ceiling") {
        this.#slowed = this.speed <= 1;
      } else {
        sector[plane] = from;
        settle(world, sector);
        if (blocked === "return") this.turn();
        return true;
      }
    }
    return sector[plane] !== to || this.#nextLeg();
  }

  #nextLeg() {
    this.#slowed = false;
    if (++this.#leg === this.legs.length && !this.endless) {
      this.sector.mover = null;
      this.onEnd();
      return false;
    }
    this.#leg %= this.legs.length;
    this.wait = this.legs[this.#leg].after ?? 0;
    return true;
  }
}
