// Who may set a line's special off, and on which sectors it acts.

import { SECRET, neighbours } from "./level.js";
import { refusal } from "./locks.js";
import { ACTIONS } from "./sector-actions.js";
import { Light } from "./sector-effects.js";
import { teleport } from "./teleporting.js";

/** @typedef {import("./level.js").Line} Line */
/** @typedef {import("./level.js").Sector} Sector */
/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */

/**
 * @typedef {object} Trigger
 * @property {"use" | "walk" | "shoot" | "always" | "none"} trigger
 * @property {string[]} [by] instead, every way in which it is set off, as in "monster walk"
 * @property {number} [tag] instead of the line's
 * @property {number} [thing] the id of the one that it names
 * @property {string} action
 * @property {boolean} again
 * @property {boolean} [manual] it works the sector behind its line
 * @property {string} [key] as in locks.js
 * @property {boolean} [monsters]
 * @property {boolean} [monsters_only]
 * @property {string} [stops] a kind of mover
 * @property {number} [level] of light
 * @property {boolean} [secret]
 * @property {boolean} [alternates] stairs go the other way the next time
 * @property {boolean} [silent]
 * @property {boolean} [to_line] a teleporter leads to a line
 * @property {"as landing" | "kept" | "by line" | "against line"} [facing] after a teleporter
 * @property {string} [part] that scrolls or is transferred
 * @property {"displacement" | "acceleration"} [control]
 * @property {[number, number]} [vector] of a force, instead of the line's own
 */

/** @typedef {Trigger & import("./sector-actions.js").Motion} LineSpecial */

const PRESSED_TICS = 35;

/** @param {World} world @param {Sector} sector @param {LineSpecial} special */
function relight(world, sector, { level, to }) {
  const around = neighbours(sector).map((other) => other.light);
  if (to === "strobe") world.machines.push(new Light(world, sector, { light: to }));
  else if (to === "darkest") sector.light = Math.min(sector.light, ...around);
  else sector.light = level ?? (to ? Math.max(0, ...around) : 0);
  return true;
}

/** Using a door again turns it round, but monsters never shut one. @param {Sector} sector @param {LineSpecial} special @param {Thing} thing */
function turnDoor({ movers: { ceiling: door } }, special, thing) {
  const mayTurn = special.manual && special.way === "open and close" && !special.generalized;
  if (!mayTurn || door?.kind !== "door" || (thing.monster && door.direction >= 0)) return false;
  door.turn();
  return true;
}

/** @param {Sector} sector @param {string | undefined} kind */
function stop({ movers }, kind) {
  const mover = kind === "crusher" ? movers.ceiling : movers.floor;
  if (!mover || mover.stopped || ![kind, "ceiling"].includes(mover.kind)) return false;
  mover.stopped = true;
  return true;
}

/**
 * Whether it did anything.
 * @param {World} world @param {Line | null} line @param {LineSpecial} special @param {number} tag
 * @param {Thing} thing
 */
function act(world, line, special, tag, thing) {
  const { action } = special;
  if (action === "teleport") return Boolean(line && teleport(world, line, special, thing));
  if (action === "exit") {
    world.exit = special.secret ? "secret exit" : "exit";
    return true;
  }
  const sectors = special.manual ? [line?.back ?? []].flat() : world.level.tagged(tag);
  const outcomes = sectors.map((sector) => {
    if (action === "light") return relight(world, sector, special);
    if (action === "stop") return stop(sector, special.stops);
    return turnDoor(sector, special, thing) || ACTIONS[action]?.(world, sector, special, line);
  });
  return outcomes.some(Boolean);
}

/** A doll counts as the player, and whatever else crosses a line as a monster. @param {LineSpecial} special @param {Thing} thing @param {string} trigger */
function answersTo(special, thing, trigger) {
  const isPlayer = thing.kind.role === "player";
  if (special.by) return special.by.includes(`${isPlayer ? "player" : "monster"} ${trigger}`);
  return (
    special.trigger === trigger && Boolean(isPlayer ? !special.monsters_only : special.monsters)
  );
}

/** @param {World} world @param {Line} line @param {Thing} thing @param {string} trigger */
function fire(world, line, thing, trigger) {
  const { special } = line;
  if (!special || !answersTo(special, thing, trigger)) return false;
  if (special.key && thing.kind.role !== "player") return false;
  const refused = special.key && refusal(special.key, world.player.inventory);
  if (refused) {
    world.say(refused);
    return true;
  }
  const acted = act(world, line, special, line.tag, thing);
  if (acted && trigger !== "walk")
    line.pressedUntil = special.again ? world.tic + PRESSED_TICS : Infinity;
  if (acted && special.alternates) line.special = { ...special, plus: -(special.plus ?? 0) };
  // In vanilla a walk-over line is used up even if it did nothing.
  if (!special.again && (acted || (trigger === "walk" && !world.isBoom))) line.special = null;
  return true;
}

/** Uses a line, and returns whether this thing can. @param {World} world @param {Line} line @param {Thing} thing */
export function use(world, line, thing) {
  return !(thing.monster && line.flags & SECRET) && fire(world, line, thing, "use");
}

/** @param {World} world @param {Line} line @param {Thing} thing @param {boolean} fromBehind */
export function cross(world, line, thing, fromBehind) {
  if (!(fromBehind && line.special?.action === "teleport")) fire(world, line, thing, "walk");
}

/** @param {World} world @param {Line} line @param {Thing} thing */
export function shoot(world, line, thing) {
  fire(world, line, thing, "shoot");
}

/** @type {Record<string, Partial<LineSpecial>>} */
const DEEDS = {
  exit: { action: "exit" },
  "open door": { action: "door", way: "open" },
  "lower floor": { action: "floor", way: "down", to: "lowest floor" },
  "raise floor": { action: "floor", way: "up", to: "lower texture" },
};

/** @param {World} world @param {import("./cast.js").Boss} boss @param {Thing} thing */
export function bossDied(world, { deed, special = 0, tag }, thing) {
  const rule = /** @type {LineSpecial | undefined} */ (
    DEEDS[deed] ?? world.rules.line_specials[special]
  );
  // No key opens a lock for a boss. The engine takes the map's first line for the special's.
  if (rule && !rule.key && rule.action !== "teleport")
    act(world, rule.manual ? null : world.level.lines[0], rule, tag, thing);
}
