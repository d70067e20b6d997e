// Who may set a line's special off, and on which sectors it acts.

import { SECRET, neighbours } from "./level.js";
import { ACTIONS } from "./sector-actions.js";
import { Light } from "./sector-effects.js";
import { hurt } from "./wounds.js";

/** @typedef {import("./level.js").Line} Line */
/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */

/**
 * @typedef {object} Trigger
 * @property {"use" | "walk" | "shoot" | "none"} trigger
 * @property {string} action
 * @property {boolean} again
 * @property {boolean} [manual] it works the sector behind its line
 * @property {"blue" | "yellow" | "red"} [key]
 * @property {boolean} [monsters]
 * @property {boolean} [monsters_only]
 * @property {string} [stops] a kind of mover
 * @property {number} [level] of light
 * @property {boolean} [secret]
 */

/** @typedef {Trigger & import("./sector-actions.js").Motion} LineSpecial */

const PRESSED_TICS = 35;
const TELEFRAG = 10000;

/** @param {World} world @param {number} tag */
function tagged(world, tag) {
  return tag ? world.level.sectors.filter((sector) => sector.tag === tag) : [];
}

/** @param {World} world @param {Line} line @param {Thing} thing */
function teleport(world, line, thing) {
  const goal = world.things.find(
    (other) => other.kind.role === "destination" && other.sector.tag === line.tag,
  );
  if (!goal || !line.tag) return false;
  /** @type {Thing[]} */
  const inTheWay = [];
  world.thingsAt(goal.x, goal.y, thing.radius, (other) => {
    if (other !== thing && other.health > 0) inTheWay.push(other);
  });
  if (thing.monster && inTheWay.length) return false;
  for (const other of inTheWay) hurt(world, other, TELEFRAG, thing);
  for (const { x, y } of [thing, goal]) world.happenings.push({ kind: "teleport", x, y });
  world.place(thing, goal.x, goal.y);
  [thing.lastX, thing.lastY, thing.z, thing.angle] = [goal.x, goal.y, thing.floorZ, goal.angle];
  thing.vx = thing.vy = thing.vz = 0;
  return true;
}

/** @param {World} world @param {import("./level.js").Sector} sector @param {LineSpecial} special */
function relight(world, sector, { level, to }) {
  const around = neighbours(sector).map((other) => other.light);
  if (to === "strobe") world.machines.push(new Light(world, sector, { light: to }));
  else if (to === "darkest") sector.light = Math.min(sector.light, ...around);
  else sector.light = level ?? Math.max(0, ...around);
}

/** Whether it did anything. @param {World} world @param {Line} line @param {LineSpecial} special @param {Thing} thing */
function act(world, line, special, thing) {
  if (special.action === "teleport") return teleport(world, line, thing);
  if (special.action === "exit") {
    world.exit = special.secret ? "secret exit" : "exit";
    return true;
  }
  let acted = false;
  for (const sector of special.manual ? [line.back ?? []].flat() : tagged(world, line.tag)) {
    const { mover } = sector;
    if (special.action === "light") relight(world, sector, special);
    else if (!mover) ACTIONS[special.action]?.(world, sector, special, line);
    else if (mover.endless && mover.kind === (special.stops ?? special.action))
      mover.stopped = Boolean(special.stops);
    // Using a door again turns it round, but monsters never shut one.
    else if (special.manual && mover.kind === "door" && (!thing.monster || mover.direction < 0))
      mover.turn();
    else continue;
    acted = true;
  }
  return acted;
}

/** @param {World} world @param {Line} line @param {Thing} thing @param {string} trigger */
function fire(world, line, thing, trigger) {
  const { special } = line;
  if (special?.trigger !== trigger) return false;
  if (thing === world.player.body ? special.monsters_only : !(thing.monster && special.monsters))
    return false;
  if (special.key && !world.player.inventory.keys.has(special.key)) {
    world.say(`This needs the ${special.key} key`);
    return true;
  }
  const acted = act(world, line, special, thing);
  if (acted && trigger !== "walk")
    line.pressedUntil = special.again ? world.tic + PRESSED_TICS : Infinity;
  // A switch is used up only if it acted, but a walk-over line always is.
  if (!special.again && (acted || trigger === "walk")) line.special = null;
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

/** @param {World} world @param {number} tag @param {"lower floor" | "raise floor" | "open door"} what */
export function bossDied(world, tag, what) {
  for (const sector of tagged(world, tag).filter(({ mover }) => !mover)) {
    if (what === "open door") ACTIONS.door(world, sector, { way: "open" }, null);
    else
      ACTIONS.floor(
        world,
        sector,
        { to: what === "lower floor" ? "lowest floor" : "lower texture" },
        null,
      );
  }
}
