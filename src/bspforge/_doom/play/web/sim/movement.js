// Bodies are upright boxes, of endless height to each other, as in Doom.

import { BLOCKS_MONSTERS, IMPASSABLE, isBehind } from "./level.js";
import { cross } from "./specials.js";

/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */
/** @typedef {import("./level.js").Line} Line */

export const STEP = 24;
const FRICTION = 0.90625;
const FASTEST = 30;
const SLIDES = 3;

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
function touches(line, x, y, radius) {
  if (x + radius <= Math.min(line.x1, line.x2) || x - radius >= Math.max(line.x1, line.x2))
    return false;
  if (y + radius <= Math.min(line.y1, line.y2) || y - radius >= Math.max(line.y1, line.y2))
    return false;
  const dx = line.x2 - line.x1;
  const dy = line.y2 - line.y1;
  return Math.abs((x - line.x1) * dy - (y - line.y1) * dx) < radius * (Math.abs(dx) + Math.abs(dy));
}

/** @param {Thing} thing @param {Line} line */
function isStoppedBy(thing, { front, back, flags }) {
  if (!back) return true;
  const floor = Math.max(front.floor, back.floor);
  const ceiling = Math.min(front.ceiling, back.ceiling);
  if (ceiling - Math.max(floor, thing.z) < thing.height) return true;
  if (thing.missile) return floor > thing.z;
  if (floor - thing.z > STEP || flags & IMPASSABLE) return true;
  if (!thing.monster) return false;
  const ledge = floor - Math.min(front.floor, back.floor) > STEP;
  return Boolean(flags & BLOCKS_MONSTERS) || (ledge && !thing.floats);
}

/** @param {World} world @param {Thing} thing @param {number} x @param {number} y @returns {Fit} */
export function fitAt(world, thing, x, y) {
  const { floor, ceiling } = world.level.sectorAt(x, y);
  /** @type {Fit} */
  const fit = { ok: false, floor, ceiling, walls: [], thing: null, specials: [] };
  world.level.linesAlong(x, y, x, y, thing.radius, (line) => {
    if (!touches(line, x, y, thing.radius)) return;
    if (isStoppedBy(thing, line)) fit.walls.push(line);
    if (line.special) fit.specials.push(line);
    if (!line.back) return;
    fit.floor = Math.max(fit.floor, line.front.floor, line.back.floor);
    fit.ceiling = Math.min(fit.ceiling, line.front.ceiling, line.back.ceiling);
  });
  world.thingsAt(x, y, thing.radius, (other) => {
    if (other === thing || !other.solid || other === thing.shooter) return false;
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

/**
 * Moves a body if it fits there, and triggers the lines that its centre crosses.
 * @param {World} world @param {Thing} thing @param {number} x @param {number} y
 */
export function tryMove(world, thing, x, y) {
  const fit = fitAt(world, thing, x, y);
  if (!fit.ok) return fit;
  const { x: oldX, y: oldY } = thing;
  world.place(thing, x, y, fit);
  for (const line of thing.missile ? [] : fit.specials) {
    const fromBehind = isBehind(line, oldX, oldY);
    if (fromBehind !== isBehind(line, x, y)) cross(world, line, thing, fromBehind);
  }
  return fit;
}

/**
 * Goes as far as it can, and then along what stopped it.
 * @param {World} world @param {Thing} thing @param {number} share of a tic
 */
function slide(world, thing, share) {
  for (let tries = 0; tries < SLIDES && (thing.vx || thing.vy); tries++) {
    const [dx, dy] = [thing.vx * share, thing.vy * share];
    const fit = tryMove(world, thing, thing.x + dx, thing.y + dy);
    if (fit.ok) return;
    let free = 0;
    for (let part = 0.5; part > 0.03; part /= 2) {
      if (fitAt(world, thing, thing.x + dx * (free + part), thing.y + dy * (free + part)).ok)
        free += part;
    }
    if (free) tryMove(world, thing, thing.x + dx * free, thing.y + dy * free);
    share *= 1 - free;
    // A box also meets corners and other boxes, with its own level or upright side.
    const ways = [...fit.walls.map((l) => [l.x2 - l.x1, l.y2 - l.y1]), [1, 0], [0, 1]];
    const speeds = ways.map(([x, y]) => {
      const part = (thing.vx * x + thing.vy * y) / (x * x + y * y);
      return [x * part, y * part];
    });
    speeds.sort((a, b) => Math.hypot(b[0], b[1]) - Math.hypot(a[0], a[1]));
    const open = speeds.find(
      ([x, y]) => fitAt(world, thing, thing.x + x * share, thing.y + y * share).ok,
    );
    [thing.vx, thing.vy] = open ?? [0, 0];
  }
}

/** One tic of momentum, friction and gravity, for all but missiles. @param {World} world @param {Thing} thing */
export function drift(world, thing) {
  const speed = Math.hypot(thing.vx, thing.vy);
  if (speed) {
    const scale = Math.min(1, FASTEST / speed);
    [thing.vx, thing.vy] = [thing.vx * scale, thing.vy * scale];
    const steps = Math.ceil((speed * scale) / thing.radius);
    for (let i = 0; i < steps; i++) slide(world, thing, 1 / steps);
    const kept = speed < 1 / 16 ? 0 : thing.z > thing.floorZ && !thing.floats ? 1 : FRICTION;
    [thing.vx, thing.vy] = [thing.vx * kept, thing.vy * kept];
  }
  if (thing.z > thing.floorZ && !thing.floats) thing.z += --thing.vz;
  thing.z = Math.min(thing.z, thing.ceilingZ - thing.height);
  if (thing.z <= thing.floorZ) [thing.z, thing.vz] = [thing.floorZ, 0];
}
