// Moving bodies and sliding them along walls. Friction and top speed are those of Doom's
// P_XYMovement.

import { fitAt } from "./collision.js";
import { isBehind } from "./level.js";
import { cross } from "./specials.js";

/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */

const FASTEST = 30;
const SLOWEST = 1 / 16;
const SLIDES = 3;

/**
 * Moves a body if it fits there, and triggers the lines that its centre crosses.
 * @param {World} world @param {Thing} thing @param {number} x @param {number} y
 */
export function tryMove(world, thing, x, y, mayDrop = false) {
  const fit = fitAt(world, thing, x, y, mayDrop);
  if (!fit.ok) return fit;
  const { x: oldX, y: oldY } = thing;
  world.place(thing, x, y, fit);
  if (thing.missile) return fit;
  for (const line of fit.specials) {
    const fromBehind = isBehind(line, oldX, oldY);
    if (fromBehind !== isBehind(line, x, y)) cross(world, line, thing, fromBehind);
  }
  return fit;
}

/**
 * Moves a body as far as it can go, and then slides it along what stopped it.
 * @param {World} world @param {Thing} thing @param {number} share of a tic
 */
function slide(world, thing, share) {
  const isCarried = thing.carriedAt === world.tic - 1;
  for (let tries = 0; tries < SLIDES && (thing.vx || thing.vy); tries++) {
    const [dx, dy] = [thing.vx * share, thing.vy * share];
    const fit = tryMove(world, thing, thing.x + dx, thing.y + dy, isCarried);
    if (fit.ok) return;
    // Only players slide, and what else is stopped on a conveyor waits there.
    if (isCarried && thing.kind.role !== "player") return void (thing.vx = thing.vy = 0);
    let free = 0;
    for (let part = 0.5; part > 0.03; part /= 2) {
      if (fitAt(world, thing, thing.x + dx * (free + part), thing.y + dy * (free + part)).ok)
        free += part;
    }
    if (free) tryMove(world, thing, thing.x + dx * free, thing.y + dy * free);
    share *= 1 - free;
    // A box also meets corners and other boxes, and then slides along the x or the y axis.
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

/**
 * One tic of momentum, friction and gravity, for all but missiles.
 * @param {World} world @param {Thing} thing @param {boolean} isWalking so it does not come to rest
 */
export function drift(world, thing, isWalking = false) {
  const speed = Math.hypot(thing.vx, thing.vy);
  if (speed) {
    const scale = Math.min(1, FASTEST / speed);
    [thing.vx, thing.vy] = [thing.vx * scale, thing.vy * scale];
    const steps = Math.ceil((speed * scale) / thing.radius);
    for (let i = 0; i < steps; i++) slide(world, thing, 1 / steps);
    const rests = !isWalking && Math.max(Math.abs(thing.vx), Math.abs(thing.vy)) < SLOWEST;
    const isFalling = thing.z > thing.floorZ && !thing.floats;
    const kept = isFalling ? 1 : rests ? 0 : world.forces.frictionUnder(thing);
    [thing.vx, thing.vy] = [thing.vx * kept, thing.vy * kept];
  }
  if (thing.z > thing.floorZ && !thing.floats) thing.z += --thing.vz;
  thing.z = Math.min(thing.z, thing.ceilingZ - thing.height);
  if (thing.z <= thing.floorZ) [thing.z, thing.vz] = [thing.floorZ, 0];
}
