// The player: the start, walking, and using lines.

import { playerKind } from "./cast.js";
import { gripOf } from "./forces.js";
import { Inventory } from "./inventory.js";
import { PASSES_USE, isBehind, opening } from "./level.js";
import { drift } from "./movement.js";
import { standIn } from "./sector-effects.js";
import { use } from "./specials.js";
import { tickPlayer } from "./weapons.js";

/**
 * @typedef {{health: number, armour: number, saves: number, capacity: number,
 *   ammo: Record<string, number>, owned: string[], weaponName: string}} Carried
 */

const WALK = 25 / 32; // the thrust of Doom's forwardmove
const REACH = 64; // Doom's USERANGE
const STARTS = [1, 11, 2, 3, 4];

// From above it is hard to face a switch exactly, so these turns are tried too.
const USE_TURNS = [0, 0.5, -0.5, 1.1, -1.1];

/** The last start of the best kind, as in Doom; or with none, beside a line. @param {import("./world.js").World} world */
function startOf(world) {
  const { map, level } = world;
  const start = STARTS.map((type) => map.things.findLast((thing) => thing.type === type)).find(
    Boolean,
  );
  if (start) return start;
  world.say("This map has no player start");
  const { x1, y1, x2, y2 } = level.lines[0];
  const scale = 32 / (Math.hypot(x2 - x1, y2 - y1) || 1);
  return { x: (x1 + x2) / 2 + (y2 - y1) * scale, y: (y1 + y2) / 2 - (x2 - x1) * scale, angle: 0 };
}

export class Player {
  #wasUsing = false;

  /** @param {import("./world.js").World} world */
  constructor(world) {
    this.world = world;
    const { x, y, angle } = startOf(world);
    this.body = world.spawn(playerKind(world), x, y);
    this.body.angle = (angle * Math.PI) / 180;
    this.inventory = new Inventory(world);
  }

  /** @param {import("./world.js").Command} command */
  tick(command) {
    const { world, body } = this;
    if (body.health > 0) {
      body.angle = command.angle ?? body.angle;
      if (body.z <= body.floorZ) {
        const thrust =
          (WALK * (command.run ? 2 : 1) * gripOf(world.forces.frictionUnder(body), body)) /
          Math.max(1, Math.hypot(command.east, command.north));
        body.vx += command.east * thrust;
        body.vy += command.north * thrust;
      }
      if (command.use && !this.#wasUsing) USE_TURNS.some((turn) => this.#use(body.angle + turn));
      this.#wasUsing = command.use;
    }
    drift(world, body, Boolean(command.east || command.north));
    if (body.health > 0 && body.z <= body.sector.floor) standIn(world, body.sector);
    tickPlayer(world, command);
  }

  /** Whether there was something to use that way. @param {number} angle */
  #use(angle) {
    const { x, y } = this.body;
    const crossings = this.world.level.crossings(
      x,
      y,
      x + REACH * Math.cos(angle),
      y + REACH * Math.sin(angle),
    );
    let used = false;
    for (const { line } of crossings) {
      const { special, flags } = line;
      const answers = !isBehind(line, x, y) && use(this.world, line, this.body);
      used ||= answers;
      // In Doom's format any special takes the use, even one that is only walked over.
      const takesIt = answers || (special && !special.by);
      if ((takesIt && !(flags & PASSES_USE)) || opening(line) <= 0) break;
    }
    return used;
  }

  /** What is taken to the next map; nothing after a death. @returns {Carried | undefined} */
  carried() {
    const { health } = this.body;
    const { armour, saves, capacity, ammo, owned, weaponName } = this.inventory;
    if (health <= 0) return undefined;
    return { health, armour, saves, capacity, ammo: { ...ammo }, owned: [...owned], weaponName };
  }

  /** @param {Carried} carried */
  bring({ health, armour, saves, capacity, ammo, owned, weaponName }) {
    const { inventory, world } = this;
    this.body.health = health;
    Object.assign(inventory, { armour, saves, capacity, ammo: { ...ammo }, owned: new Set(owned) });
    inventory.weapon =
      world.rules.cast.weapons.find(({ name }) => name === weaponName) ?? inventory.weapon;
  }
}
