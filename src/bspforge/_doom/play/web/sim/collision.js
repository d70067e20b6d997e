// Where a body fits, by the rules of Doom's P_CheckPosition and P_TryMove: bodies are upright boxes,
// of endless height to each other.

import { BLOCKS_LAND_MONSTERS, BLOCKS_MONSTERS, BLOCKS_PLAYERS, IMPASSABLE } from "./level.js";

/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */
/** @typedef {import("./level.js").Line} Line */

export const STEP = 24;

/** @type {readonly Line[]} */
const NO_LINES = [];

/**
 * What a body would meet at a place.
 * @typedef {object} Fit
 * @property {boolean} ok
 * @property {import("./level.js").Sector} sector at its centre
 * @property {number} floor the highest under it
 * @property {number} ceiling the lowest over it
 * @property {readonly Line[]} walls the lines that stop it
 * @property {Thing | null} thing one that stops it
 * @property {readonly Line[]} specials the lines with a special that it touches
 */

/** @param {Line} line @param {number} x @param {number} y @param {number} radius */
export function touches(line, x, y, radius) {
  if (x + radius <= line.left || x - radius >= line.right) return false;
  if (y + radius <= line.bottom || y - radius >= line.top) return false;
  const dx = line.x2 - line.x1;
  const dy = line.y2 - line.y1;
  return Math.abs((x - line.x1) * dy - (y - line.y1) * dx) < radius * (Math.abs(dx) + Math.abs(dy));
}

/** @param {Thing} thing @param {Line} line @param {boolean} mayDrop */
function isStoppedBy(thing, { front, back, flags }, mayDrop) {
  if (!back) return true;
  const floor = Math.max(front.floor, back.floor);
  const ceiling = Math.min(front.ceiling, back.ceiling);
  if (ceiling - Math.max(floor, thing.z) < thing.height) return true;
  if (thing.missile) return floor > thing.z;
  if (floor - thing.z > STEP || flags & IMPASSABLE) return true;
  if (thing.kind.role === "player") return Boolean(flags & BLOCKS_PLAYERS);
  if (flags & (thing.floats ? BLOCKS_MONSTERS : BLOCKS_MONSTERS | BLOCKS_LAND_MONSTERS))
    return true;
  const isLedge = floor - Math.min(front.floor, back.floor) > STEP;
  return isLedge && thing.monster && thing.health > 0 && !thing.floats && !mayDrop;
}

/** @param {Thing} thing @param {Thing} other @param {number} x @param {number} y */
function bumps(thing, other, x, y) {
  const reach = thing.radius + other.radius;
  if (Math.abs(other.x - x) >= reach || Math.abs(other.y - y) >= reach) return false;
  if (other === thing || !other.solid || other === thing.shooter) return false;
  if (thing.missile) return thing.z <= other.z + other.height && thing.z + thing.height >= other.z;
  // Two that overlap already may part.
  const dx = other.x - thing.x;
  const dy = other.y - thing.y;
  const parts = (other.x - x) ** 2 + (other.y - y) ** 2 > dx * dx + dy * dy;
  return !parts || Math.max(Math.abs(dx), Math.abs(dy)) >= reach;
}

/** @param {World} world @param {Thing} thing @param {number} x @param {number} y */
function thingInTheWay(world, thing, x, y) {
  if (!thing.solid && !thing.missile) return null;
  for (const block of world.grid.around(x, y, thing.radius + world.widestRadius)) {
    for (const other of block) if (bumps(thing, other, x, y)) return other;
  }
  return null;
}

/**
 * Every step of every monster calls this, so it makes no function and no list that it does not need.
 * @param {World} world @param {Thing} thing @param {number} x @param {number} y
 * @param {boolean} mayDrop a monster may go over a ledge
 * @returns {Fit}
 */
export function fitAt(world, thing, x, y, mayDrop = false) {
  const { level } = world;
  const sector = level.sectorAt(x, y);
  let { floor, ceiling } = sector;
  let walls = NO_LINES;
  let specials = NO_LINES;
  if (world.isGhost(thing))
    return { ok: true, sector, floor, ceiling, walls, thing: null, specials };
  const stamp = ++level.visits;
  for (const block of level.grid.around(x, y, thing.radius)) {
    for (const line of block) {
      if (!touches(line, x, y, thing.radius) || line.visit === stamp) continue;
      line.visit = stamp;
      if (isStoppedBy(thing, line, mayDrop)) walls = [...walls, line];
      if (line.special) specials = [...specials, line];
      if (!line.back) continue;
      floor = Math.max(floor, line.front.floor, line.back.floor);
      ceiling = Math.min(ceiling, line.front.ceiling, line.back.ceiling);
    }
  }
  const other = thingInTheWay(world, thing, x, y);
  const ok = !walls.length && !other && ceiling - floor >= thing.height;
  return { ok, sector, floor, ceiling, walls, thing: other, specials };
}
