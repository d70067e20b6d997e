// Boom's lines that act all the time: conveyors, friction, wind, currents, point pushers and
// transfers.

import { touches } from "./collision.js";
import { USUAL_FRICTION } from "./level.js";
import { canSee } from "./sight.js";

/** @typedef {import("./level.js").Line} Line */
/** @typedef {import("./level.js").Sector} Sector */
/** @typedef {import("./specials.js").LineSpecial} LineSpecial */
/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */
/** @typedef {{x: number, y: number}} Vector */

const UNIT = 0x10000; // Boom's formulas are in fixed point
const SCROLL_SHARE = 1 / 32; // of a line's length, in a tic
const CARRY_SHARE = 3 / 32; // of the floor's speed, so that friction leaves a thing at that speed
const PUSH_SHARE = 1 / 128;
const ICE = 0xf900 / UNIT;
const EYE = 41;
const USUAL_GRIP = 2048;
const MUD_SPEED = 15000 / UNIT;
const POINTS = new Map([
  [5001, -1],
  [5002, 1],
]); // pushers and pullers

/** Doom's P_AproxDistance. @param {number} x @param {number} y */
function roughLength(x, y) {
  return Math.abs(x) + Math.abs(y) - Math.min(Math.abs(x), Math.abs(y)) / 2;
}

/** @param {Vector} vector */
function frictionOf({ x, y }) {
  return Math.min(1, (Math.floor((0x1eb8 * Math.floor(roughLength(x, y))) / 0x80) + 0xd000) / UNIT);
}

/** The share of the usual thrust that feet get. Mud gives more at speed. @param {number} friction @param {Thing} thing */
export function gripOf(friction, { vx, vy }) {
  if (friction === USUAL_FRICTION) return 1;
  const fixed = friction * UNIT;
  if (friction > USUAL_FRICTION)
    return Math.max(32, Math.trunc(((0x10092 - fixed) * 0x70) / 0x158)) / USUAL_GRIP;
  const doublings = [1, 2, 4].filter((times) => roughLength(vx, vy) > times * MUD_SPEED).length;
  return (Math.max(32, Math.trunc(((fixed - 0xdb34) * 0xa) / 0x80)) << doublings) / USUAL_GRIP;
}

/** Whether a thing is on a sector's floor, or under its deep water. @param {Thing} thing @param {Sector} sector */
const isDownIn = ({ z }, { floor, heightsFrom }) =>
  z <= Math.max(floor, heightsFrom?.floor ?? floor);

/** The share of a wind that reaches a thing. @param {Thing} thing @param {Sector} sector */
function exposure({ z, floorZ }, { heightsFrom }) {
  if (z > (heightsFrom?.floor ?? floorZ)) return 1;
  return heightsFrom && z + EYE < heightsFrom.floor ? 0 : 0.5;
}

class Scroller {
  /** Its speed in this tic. */
  x = 0;
  y = 0;

  /** @param {Line} line @param {LineSpecial} special @param {Vector} vector */
  constructor({ front }, { control }, vector) {
    this.vector = vector;
    this.control = control ? front : null;
    this.accelerates = control === "acceleration";
    this.height = front.floor + front.ceiling;
  }

  tick() {
    const { control, vector, height } = this;
    if (control) this.height = control.floor + control.ceiling;
    const share = SCROLL_SHARE * (control ? this.height - height : 1);
    this.x = (this.accelerates ? this.x : 0) + vector.x * share;
    this.y = (this.accelerates ? this.y : 0) + vector.y * share;
  }
}

/** What acts in one sector. */
class Field {
  /** @type {Scroller[]} */
  scrollers = [];
  /** @type {Scroller[]} */
  carriers = [];
  /** @type {Vector[]} */
  winds = [];
  /** @type {Vector[]} */
  currents = [];
  friction = USUAL_FRICTION;
}

export class Forces {
  /** @type {Map<Sector, Field>} */
  #fields = new Map();
  /** @type {Scroller[]} */
  #scrollers = [];
  /** @type {(Vector & {sector: Sector, strength: number, way: number})[]} */
  #points = [];
  /** @type {WeakMap<Thing, Vector & {sectors: Sector[]}>} */
  #touched = new WeakMap();

  /** @param {World} world */
  constructor(world) {
    this.world = world;
    for (const sector of world.level.sectors) {
      if (this.#ruleOf(sector).ice) this.#fieldOf(sector).friction = ICE;
    }
    for (const line of world.level.lines) {
      if (line.special?.trigger === "always") this.#add(line, line.special);
    }
    this.#updateSectors();
  }

  /** @param {Sector} sector */
  #ruleOf(sector) {
    return this.world.rules.sector_specials[sector.special] ?? {};
  }

  /** @param {Sector} sector */
  #fieldOf(sector) {
    const field = this.#fields.get(sector) ?? new Field();
    this.#fields.set(sector, field);
    return field;
  }

  /** @param {Line} line @param {LineSpecial} special */
  #add(line, special) {
    const { action, part = "" } = special;
    const [x, y] = special.vector ?? [line.x2 - line.x1, line.y2 - line.y1];
    const scroller = new Scroller(line, special, { x, y });
    const [scrolls, carries] = ["floor", "things"].map(
      (p) => action === "scroller" && part.includes(p),
    );
    if (scrolls || carries) this.#scrollers.push(scroller);
    if (action === "point force") this.#addPoints(line.tag, special.thing, roughLength(x, y));
    for (const sector of this.world.level.tagged(line.tag)) {
      if (scrolls) this.#fieldOf(sector).scrollers.push(scroller);
      if (carries) this.#fieldOf(sector).carriers.push(scroller);
      if (action === "wind") this.#fieldOf(sector).winds.push({ x, y });
      if (action === "current") this.#fieldOf(sector).currents.push({ x, y });
      if (action === "friction") this.#fieldOf(sector).friction = frictionOf({ x, y });
      if (action === "transfer" && part === "heights") sector.heightsFrom = line.front;
      if (action === "transfer" && part === "floor light") sector.lightFrom = line.front;
    }
  }

  /** @param {number} tag @param {number | undefined} id @param {number} strength */
  #addPoints(tag, id, strength) {
    const { map, level } = this.world;
    for (const { x, y, type, id: own } of map.things) {
      const way = POINTS.get(type);
      if (!way || !(tag || id) || (id && own !== id)) continue;
      const sector = level.sectorAt(x, y);
      if (!tag || sector.tag === tag)
        this.#points.push({ x, y, sector, strength: Math.floor(strength), way });
    }
  }

  /** The sectors that some part of a thing is in. @param {Thing} thing */
  #sectorsUnder(thing) {
    const { x, y, radius } = thing;
    const known = this.#touched.get(thing);
    if (known?.x === x && known.y === y) return known.sectors;
    const found = new Set([thing.sector]);
    this.world.level.linesAlong(x, y, x, y, radius, (line) => {
      if (touches(line, x, y, radius)) found.add(line.front).add(line.back ?? line.front);
    });
    const sectors = [...found].filter((sector) => this.#fields.has(sector));
    this.#touched.set(thing, { x, y, sectors });
    return sectors;
  }

  /** On several floors, the least slippery counts. @param {Thing} thing */
  frictionUnder(thing) {
    if (!this.#fields.size || thing.floats || this.world.isGhost(thing)) return USUAL_FRICTION;
    const unusual = this.#sectorsUnder(thing)
      .filter((sector) => sector.friction !== USUAL_FRICTION && isDownIn(thing, sector))
      .map((sector) => sector.friction);
    return unusual.length ? Math.min(...unusual) : USUAL_FRICTION;
  }

  /** A sector's special turns its friction and its winds on, and a line may change that. */
  #updateSectors() {
    for (const [sector, { scrollers, winds, currents, friction }] of this.#fields) {
      const rule = this.#ruleOf(sector);
      sector.friction = rule.friction ? friction : USUAL_FRICTION;
      sector.forceX = sector.forceY = 0;
      for (const { x, y } of rule.pushes ? [...winds, ...currents] : []) {
        sector.forceX += x;
        sector.forceY += y;
      }
      for (const { x, y } of scrollers) {
        sector.scrollX += x;
        sector.scrollY += y;
      }
    }
  }

  /** @param {Thing} thing @param {Sector} sector */
  #push(thing, sector) {
    const { carriers, winds, currents } = this.#fieldOf(sector);
    /** @param {Vector[]} vectors @param {number} share */
    const add = (vectors, share) => {
      for (const { x, y } of vectors)
        [thing.vx, thing.vy] = [thing.vx + x * share, thing.vy + y * share];
    };
    const isUnderWater = thing.z < (sector.heightsFrom?.floor ?? -Infinity);
    if (isUnderWater || (!thing.floats && thing.z <= sector.floor)) {
      add(carriers, CARRY_SHARE);
      if (carriers.some(({ x, y }) => x || y)) thing.carriedAt = this.world.tic;
    }
    if (thing.kind.role !== "player" || !this.#ruleOf(sector).pushes) return;
    const share = exposure(thing, sector);
    const felt = winds.map(({ x, y }) => ({ x: Math.floor(x * share), y: Math.floor(y * share) }));
    add(felt, PUSH_SHARE);
    if (thing.z <= (sector.heightsFrom ?? sector).floor) add(currents, PUSH_SHARE);
  }

  /** As in MBF, the force falls with the square of the distance. */
  #pushFromPoints() {
    const { world } = this;
    for (const { x, y, sector, strength, way } of this.#points) {
      if (!this.#ruleOf(sector).pushes) continue;
      /** @type {Thing[]} */
      const near = [];
      world.thingsAt(x, y, 2 * strength, (thing) => void (thing.health > 0 && near.push(thing)));
      for (const thing of near) {
        const [dx, dy] = [x - thing.x, y - thing.y];
        const point = { x, y, z: sector.floor, height: 8 };
        if (roughLength(dx, dy) >= 2 * strength || world.isGhost(thing)) continue;
        if (!canSee(world.level, thing, point)) continue;
        const speed = (way * strength * 128) / (Math.floor(-dx) ** 2 + Math.floor(-dy) ** 2 + 1);
        thing.vx += speed * Math.cos(Math.atan2(dy, dx));
        thing.vy += speed * Math.sin(Math.atan2(dy, dx));
      }
    }
  }

  tick() {
    const { world } = this;
    this.#pushFromPoints();
    if (!this.#fields.size) return;
    for (const scroller of this.#scrollers) scroller.tick();
    this.#updateSectors();
    for (const thing of world.things) {
      if (thing.missile || !thing.kind.sprite || world.isGhost(thing)) continue;
      for (const sector of this.#sectorsUnder(thing)) this.#push(thing, sector);
    }
  }
}
