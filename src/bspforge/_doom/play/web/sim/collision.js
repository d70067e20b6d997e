// Where a body fits, by the rules of Doom's P_CheckPosition and P_TryMove: bodies are upright boxes,
// of endless height to each other.

import { BLOCKS_LAND_MONSTERS, BLOCKS_MONSTERS, BLOCKS_PLAYERS, IMPASSABLE } from "./level.js";

/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */
/** @typedef {import("./level.js").Line} Line */

export const STEP = 24;

/**
 * What a body would meet at a place.
 * @typedef {object} Fit
 * @property {boolean} ok
 * @property {number} floor the highest under it
 * @property {number} ceiling the lowest over it
 * @property {Line[]} walls the lines that stop it
 * @property {Thing | null} thing one that stops it
 * @property {Line[]} specials the lines with a special that it touches
 */

/** @param {Line} line @param {number} x @param {number} y @param {number} radius */
export function touches(line, x, y, radius) {
  if (x + radius <= Math.min(line.x1, line.x2) || x - radius >= Math.max(line.x1, line.x2))
    return false;
  if (y + radius <= Math.min(line.y1, line.y2) || y - radius >= Math.max(line.y1, line.y2))
    return false;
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

/**
 * @param {World} world @param {Thing} thing @param {number} x @param {number} y
 * @param {boolean} mayDrop a monster may go over a ledge
 * @returns {Fit}
 */
export function fitAt(world, thing, x, y, mayDrop = false) {
  const { floor, ceiling } = world.level.sectorAt(x, y);
  /** @type {Fit} */
  const fit = { ok: false, floor, ceiling, walls: [], thing: null, specials: [] };
  if (world.isGhost(thing)) return { ...fit, ok: true };
  world.level.linesAlong(x, y, x, y, thing.radius, (line) => {
    if (!touches(line, x, y, thing.radius)) return;
    if (isStoppedBy(thing, line, mayDrop)) fit.walls.push(line);
    if (line.special) fit.specials.push(line);
    if (!line.back) return;
    fit.floor = Math.max(fit.floor, line.front.floor, line.back.floor);
    fit.ceiling = Math.min(fit.ceiling, line.front.ceiling, line.back.ceiling);
  });
  world.thingsAt(x, y, thing.radius, (other) => {
    if (other === thing || !other.solid || other === thing.shooter) return false;
    if (!thing.solid && !thing.missile) return false;
    if (thing.missile && (thing.z > other.z + other.height || thing.z + thing.height < other.z))
      return false;
    // Two that overlap already may part.
    const gap = Math.max(Math.abs(other.x - thing.x), Math.abs(other.y - thing.y));
    const parts =
      Math.hypot(other.x - x, other.y - y) > Math.hypot(other.x - thing.x, other.y - thing.y);
    if (!thing.missile && parts && gap < other.radius + thing.radius) return false;
    fit.thing = other;
    return true;
  });
  fit.ok = !fit.walls.length && !fit.thing && fit.ceiling - fit.floor >= thing.height;
  return fit;
}
