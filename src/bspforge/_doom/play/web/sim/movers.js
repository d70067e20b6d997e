// Moving floors and ceilings, and what they do to the things between them, after Doom's
// T_MovePlane and P_ChangeSector.

import { fitAt } from "./collision.js";
import { hurt } from "./wounds.js";

/** @typedef {import("./level.js").Sector} Sector */
/** @typedef {import("./world.js").World} World */

const CRUSH_DAMAGE = 10;
const CRUSH_EVERY = 4;
const SLOWED_SPEED = 1 / 8;

/** @typedef {"floor" | "ceiling"} Plane */
/** @typedef {"door" | "lift" | "floor" | "ceiling" | "crusher" | "elevator" | "toggle"} Kind */

/**
 * One part of a mover's journey, such as a lift's way down.
 * @typedef {object} Leg
 * @property {number} way 1 or -1. A goal that lies the other way is reached at once.
 * @property {number | "floor"} to
 * @property {number} speed
 * @property {number} [after] tics to wait before it
 * @property {"wait" | "return" | "crush" | "crush slowly"} [blocked] what it does about a body in
 *   the way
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

/**
 * One tic of a plane's travel. It has "arrived" only in the tic in which it would pass its goal.
 * @param {World} world @param {Sector} sector @param {Plane} plane @param {Leg} leg
 * @returns {"moved" | "blocked" | "arrived"}
 */
function travel(world, sector, plane, { way, to, speed, blocked = "wait" }) {
  const from = sector[plane];
  const narrows = way === (plane === "floor" ? 1 : -1);
  let goal = to === "floor" ? sector.floor : to;
  if (narrows && world.isBoom)
    goal = plane === "floor" ? Math.min(goal, sector.ceiling) : Math.max(goal, sector.floor);
  const arrives = (from + way * speed - goal) * way > 0;
  sector[plane] = arrives ? goal : from + way * speed;

  const caught = settle(world, sector);
  if (!caught.length || !(narrows || arrives)) return arrives ? "arrived" : "moved";
  const crushes = blocked.startsWith("crush");
  if (crushes && world.tic % CRUSH_EVERY === 1) {
    for (const thing of caught) hurt(world, thing, CRUSH_DAMAGE, null);
  }
  // Boom's floors hurt, but wait for the body to give way.
  if (arrives || !crushes || (plane === "floor" && world.isBoom)) {
    sector[plane] = from;
    settle(world, sector);
  }
  return arrives ? "arrived" : "blocked";
}

/** In vanilla, one moving plane keeps the other busy too. @param {World} world @param {Sector} sector @param {Plane} plane */
export function isBusy(world, sector, plane) {
  return Boolean(world.isBoom ? sector.movers[plane] : sector.mover);
}

export class Mover {
  /** @type {number} -1, 0 or 1 */
  direction = 0;
  stopped = false;
  onEnd = () => {};
  leg = 0;
  #slowed = false;

  /**
   * Starts the mover. An endless one repeats its legs.
   * @param {World} world @param {Sector} sector @param {Kind} kind @param {Leg[]} legs
   */
  constructor(world, sector, kind, legs, endless = false) {
    this.world = world;
    this.sector = sector;
    this.kind = kind;
    /** @type {Plane} */
    this.plane = ["door", "ceiling", "crusher"].includes(kind) ? "ceiling" : "floor";
    this.legs = legs;
    this.endless = endless;
    this.wait = 0;
    sector.movers[this.plane] = this;
    world.machines.push(this);
  }

  /** Goes on at once with the other leg of two, as a door does when it is used again. */
  turn() {
    if (this.legs.length !== 2) return;
    if (!this.wait) this.leg = 1 - this.leg;
    this.wait = 0;
  }

  /** @param {Leg} leg */
  step(leg) {
    const speed = this.#slowed ? SLOWED_SPEED : leg.speed;
    return travel(this.world, this.sector, this.plane, { ...leg, speed });
  }

  tick() {
    this.direction = 0;
    if (this.stopped) return true;
    if (this.wait) return Boolean(this.wait--);
    const leg = this.legs[this.leg];
    this.direction = leg.way;
    const outcome = this.step(leg);
    if (outcome === "blocked" && leg.blocked === "return") this.turn();
    this.#slowed ||= outcome === "blocked" && leg.blocked === "crush slowly";
    return outcome !== "arrived" || this.#nextLeg();
  }

  #nextLeg() {
    const { movers } = this.sector;
    this.#slowed = false;
    if (++this.leg === this.legs.length && !this.endless) {
      if (movers.floor === this) movers.floor = null;
      if (movers.ceiling === this) movers.ceiling = null;
      this.onEnd();
      return false;
    }
    this.leg %= this.legs.length;
    this.wait = this.legs[this.leg].after ?? 0;
    this.stopped = this.kind === "toggle";
    return true;
  }
}

/** It moves both planes. The one that closes in goes first, and the other only if that could. */
export class Elevator extends Mover {
  /** @param {World} world @param {Sector} sector @param {Leg & {to: number}} leg of its floor */
  constructor(world, sector, leg) {
    super(world, sector, "elevator", [leg]);
    this.ceilingLeg = { ...leg, to: leg.to + sector.ceiling - sector.floor };
    sector.movers.ceiling = this;
  }

  /** @override @param {Leg} leg */
  step(leg) {
    const steps = [
      () => travel(this.world, this.sector, "floor", leg),
      () => travel(this.world, this.sector, "ceiling", this.ceilingLeg),
    ];
    const [first, second] = leg.way > 0 ? steps : steps.reverse();
    const outcome = first();
    if (outcome !== "blocked") second();
    return outcome;
  }
}
