// The whole game, a tic at a time. The same seed and commands give the same game; nothing in this
// folder touches a browser.

import { castThings } from "./cast.js";
import { fitAt } from "./collision.js";
import { Forces } from "./forces.js";
import { Grid, Level } from "./level.js";
import { Player } from "./player.js";
import { startSectors } from "./sector-effects.js";
import { think } from "./thinking.js";

export const TICS_PER_SECOND = 35;

/**
 * What the player asks for in one tic.
 * @typedef {object} Command
 * @property {number} east from -1 to 1
 * @property {number} north from -1 to 1
 * @property {number | null} angle to face, in radians anticlockwise from east
 * @property {boolean} run
 * @property {boolean} use
 * @property {boolean} fire
 * @property {number | null} weapon a slot, as on Doom's number keys; 0 for the next one
 */

/** @type {Readonly<Command>} */
export const IDLE = {
  east: 0,
  north: 0,
  angle: null,
  run: false,
  use: false,
  fire: false,
  weapon: null,
};

/**
 * Something that happened in the last tic, for the picture to show.
 * @typedef {object} Happening
 * @property {"shot" | "puff" | "blood" | "explosion" | "trail" | "teleport" | "pickup" | "hurt"} kind
 * @property {number} x
 * @property {number} y
 * @property {number} [toX] where a shot ends
 * @property {number} [toY]
 */

export class Thing {
  /** @param {import("./cast.js").Kind} kind @param {import("./level.js").Sector} sector */
  constructor(kind, sector) {
    this.kind = kind;
    this.sector = sector;
    this.x = this.y = this.z = this.angle = 0;
    /** Where it was a tic ago, to draw it in between. */
    this.lastX = this.lastY = 0;
    this.vx = this.vy = this.vz = 0;
    this.floorZ = this.ceilingZ = 0;
    this.radius = kind.radius;
    this.height = kind.height;
    this.solid = kind.solid;
    /** It can be hurt while this is above zero. */
    this.health = kind.health;
    this.monster = kind.role === "monster";
    this.missile = kind.role === "missile";
    this.floats = kind.floats;
    /** The sprite's letter, if it has a sprite. */
    this.frame = "A";
    this.removed = false;
    /** The number by which specials name it, or 0. */
    this.id = 0;
    /** The last tic in which a conveyor pushed it. */
    this.carriedAt = -Infinity;
    /** @type {Thing | null} */
    this.shooter = null;
    /** Its state, frame and target. @type {import("./mind.js").Mind | null} */
    this.mind = null;
  }
}

export class World {
  /**
   * @param {import("../document.js").MapDocument} map
   * @param {{seed?: number, skill?: number, noMonsters?: boolean, noclip?: boolean,
   *   allKeys?: boolean, carried?: import("./player.js").Carried}} [options] skills go from 1 to 5
   */
  constructor(
    map,
    { seed = 1, skill = 3, noMonsters = false, noclip = false, allKeys, carried } = {},
  ) {
    this.map = map;
    this.rules = map.rules;
    this.isBoom = Boolean(map.rules.boom);
    this.noclip = noclip;
    this.skill = skill;
    this.seed = seed >>> 0;
    this.tic = 0;
    this.level = new Level(map);
    /** @type {Thing[]} */
    this.things = [];
    /** @type {Grid<Thing>} */
    this.grid = new Grid(map.vertices);
    this.widestRadius = 0;
    /** @type {Happening[]} */
    this.happenings = [];
    /** Movers and lights. `tick` returns false when one has finished. @type {{tick(): boolean}[]} */
    this.machines = [];
    /** @type {"exit" | "secret exit" | null} */
    this.exit = null;
    this.message = { text: "", tic: 0 };
    this.tally = { kills: 0, monsters: 0, found: 0, secrets: 0 };
    this.player = new Player(this);
    if (carried) this.player.bring(carried);
    if (allKeys) this.player.inventory.giveAllKeys();
    castThings(this, noMonsters);
    startSectors(this);
    this.forces = new Forces(this);
  }

  /** Whether it passes through everything, and sets nothing off. @param {Thing} thing */
  isGhost(thing) {
    return this.noclip && thing === this.player.body;
  }

  /** A whole number from 0 to `count` - 1 (mulberry32). @param {number} count */
  random(count) {
    let t = (this.seed = (this.seed + 0x6d2b79f5) >>> 0);
    t = Math.imul(t ^ (t >>> 15), t | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return Math.floor((((t ^ (t >>> 14)) >>> 0) / 2 ** 32) * count);
  }

  /** @param {string} text */
  say(text) {
    this.message = { text, tic: this.tic };
  }

  /** Creates a thing on the floor. @param {import("./cast.js").Kind} kind @param {number} x @param {number} y */
  spawn(kind, x, y) {
    const thing = new Thing(kind, this.level.sectorAt(x, y));
    [thing.x, thing.y] = [thing.lastX, thing.lastY] = [x, y];
    thing.z = thing.floorZ = thing.sector.floor;
    thing.ceilingZ = thing.sector.ceiling;
    this.grid.at(x, y).push(thing);
    this.things.push(thing);
    this.widestRadius = Math.max(this.widestRadius, thing.radius);
    return thing;
  }

  /** @param {Thing} thing */
  remove(thing) {
    if (thing.removed) return;
    const block = this.grid.at(thing.x, thing.y);
    block.splice(block.indexOf(thing), 1);
    thing.removed = true;
  }

  /**
   * Puts a thing somewhere, whatever is there.
   * @param {Thing} thing @param {number} x @param {number} y
   * @param {Pick<import("./collision.js").Fit, "sector" | "floor" | "ceiling">} fit
   */
  place(thing, x, y, fit = fitAt(this, thing, x, y)) {
    const from = this.grid.at(thing.x, thing.y);
    const to = this.grid.at(x, y);
    if (from !== to && !thing.removed) to.push(...from.splice(from.indexOf(thing), 1));
    thing.x = x;
    thing.y = y;
    thing.floorZ = fit.floor;
    thing.ceilingZ = fit.ceiling;
    thing.sector = fit.sector;
    if (!thing.missile) thing.z = Math.max(thing.z, fit.floor);
  }

  /**
   * Visits the things that overlap a square. The visit must not move or remove any.
   * @param {number} x @param {number} y @param {number} radius
   * @param {(thing: Thing) => boolean | void} visit true stops the search
   */
  thingsAt(x, y, radius, visit) {
    this.grid.along(x, y, x, y, radius + this.widestRadius, (block) => {
      for (const thing of block) {
        const reach = radius + thing.radius;
        if (Math.abs(thing.x - x) < reach && Math.abs(thing.y - y) < reach && visit(thing))
          return true;
      }
      return false;
    });
  }

  /** @param {Command} command */
  tick(command) {
    this.happenings = [];
    if (this.exit) return;
    this.tic++;
    for (const thing of this.things) {
      thing.lastX = thing.x;
      thing.lastY = thing.y;
    }
    this.player.tick(command);
    for (const thing of this.things) {
      if (thing !== this.player.body && !thing.removed) think(this, thing);
    }
    this.things = this.things.filter((thing) => !thing.removed);
    this.forces.tick();
    for (const machine of this.machines.splice(0)) {
      if (machine.tick()) this.machines.push(machine);
    }
  }
}
