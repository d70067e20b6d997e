// What a sector's own special does: lights, timed doors, damage and secrets. It follows Doom's
// p_lights.c and P_PlayerInSpecialSector.

import { neighbours } from "./level.js";
import { ACTIONS } from "./sector-actions.js";
import { LETHAL } from "./teleporting.js";
import { hurt } from "./wounds.js";

/** @typedef {import("./level.js").Sector} Sector */
/** @typedef {import("./world.js").World} World */

/**
 * @typedef {object} SectorSpecial
 * @property {string} [light] "blink", "strobe", "glow" or "flicker"
 * @property {number} [dark] a strobe's tics between flashes
 * @property {boolean} [in_step]
 * @property {number} [damage]
 * @property {number} [exit_below] the health under which the map ends
 * @property {boolean} [secret]
 * @property {string} [door] the way it goes, `after` so many tics
 * @property {number} [after]
 * @property {string} [kills] "player", "unprotected player", "exit" or "secret exit"
 * @property {boolean} [kills_monsters]
 * @property {boolean} [friction] it has that of a line's special, or is `ice`
 * @property {boolean} [ice]
 * @property {boolean} [pushes] lines' winds and currents act in it
 */

const DOOR_WAIT = 150;
const HARM_EVERY = 32;
const FLASH_TICS = 5;
const GLOW_STEP = 8;
const FLICKER_STEP = 16;

/** A light effect, between the sector's own level and that of its darkest neighbour. */
export class Light {
  #rising = false;

  /** @param {World} world @param {Sector} sector @param {SectorSpecial} special */
  constructor(world, sector, special) {
    this.world = world;
    this.sector = sector;
    this.special = special;
    this.high = sector.light;
    this.low = Math.min(this.high, ...neighbours(sector).map((other) => other.light));
    if (special.light === "strobe" && this.low === this.high) this.low = 0;
    this.wait = special.in_step ? 1 : 1 + world.random(8);
  }

  tick() {
    if (--this.wait) return true;
    const { world, sector, high, low, special } = this;
    const lit = sector.light === high;
    if (special.light === "glow") {
      sector.light = Math.max(
        low,
        Math.min(high, sector.light + (this.#rising ? GLOW_STEP : -GLOW_STEP)),
      );
      if (sector.light === low || sector.light === high) this.#rising = sector.light === low;
      this.wait = 1;
    } else if (special.light === "flicker") {
      sector.light = Math.max(
        Math.min(low + FLICKER_STEP, high),
        high - FLICKER_STEP * world.random(4),
      );
      this.wait = 4;
    } else {
      sector.light = lit ? low : high;
      if (special.light === "strobe") this.wait = lit ? (special.dark ?? 35) : FLASH_TICS;
      else this.wait = 1 + world.random(lit ? 8 : 64);
    }
    return true;
  }
}

/** Starts the lights and timed doors, and counts the secrets. @param {World} world */
export function startSectors(world) {
  for (const sector of world.level.sectors) {
    const special = world.rules.sector_specials[sector.special] ?? {};
    if (special.secret) world.tally.secrets++;
    if (special.light) world.machines.push(new Light(world, sector, special));
    if (special.door) ACTIONS.door(world, sector, { way: special.door, wait: DOOR_WAIT }, null);
    if (sector.mover) sector.mover.wait = special.after ?? 0;
  }
}

/** The player stands on this sector's floor for a tic. @param {World} world @param {Sector} sector */
export function standIn(world, sector) {
  const rule = world.rules.sector_specials[sector.special] ?? {};
  const { secret, damage, kills, exit_below: least } = rule;
  const { body, inventory } = world.player;
  const isProtected = inventory.powers.suit || inventory.powers.invulnerable;
  if (kills && !(kills === "unprotected player" && isProtected)) hurt(world, body, LETHAL, null);
  if (kills === "exit" || kills === "secret exit") world.exit = kills;
  if (secret && !sector.isSecretFound) {
    sector.isSecretFound = true;
    world.tally.found++;
    world.say("You found a secret");
  }
  if (damage && world.tic % HARM_EVERY === 0 && (least || !inventory.powers.suit)) {
    hurt(world, body, least ? Math.min(damage, body.health - 1) : damage, null);
  }
  if (least && body.health < least) world.exit = "exit";
}

/** MBF21's floors that kill all but players and fliers. @param {World} world @param {import("./world.js").Thing} thing */
export function endanger(world, thing) {
  const { special } = thing.sector;
  if (special && thing.z <= thing.floorZ && world.rules.sector_specials[special]?.kills_monsters)
    hurt(world, thing, LETHAL, null);
}
