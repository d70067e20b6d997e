// How monsters get about: in eight directions, with no plan beyond the next few paces.

import { distance } from "./aim.js";
import { fitAt } from "./collision.js";
import { tryMove } from "./movement.js";
import { use } from "./specials.js";

/** @typedef {import("./mind.js").Mind} Mind */
/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */

const EIGHTH = Math.PI / 4;
const EAST = Array.from({ length: 8 }, (_, heading) => Math.cos(heading * EIGHTH));
const NORTH = Array.from({ length: 8 }, (_, heading) => Math.sin(heading * EIGHTH));
const FLOAT_SPEED = 4;
const LEASH = 96;

/** @param {number} dx @param {number} dy */
function headingOf(dx, dy) {
  return Math.round(Math.atan2(dy, dx) / EIGHTH) & 7;
}

/**
 * One step, after Doom's P_Move. Returns whether the monster made progress: by moving,
 * opening a door, or floating towards a gap.
 * @param {World} world @param {Thing} thing @param {number} heading @param {number} far
 */
export function walk(world, thing, heading, far) {
  const fit = tryMove(world, thing, thing.x + far * EAST[heading], thing.y + far * NORTH[heading]);
  if (fit.ok) {
    if (!thing.floats) thing.z = thing.floorZ;
    return true;
  }
  if (fit.thing) return false;
  if (thing.floats && fit.ceiling - fit.floor >= thing.height) {
    const rise = Math.max(fit.floor, Math.min(thing.z, fit.ceiling - thing.height)) - thing.z;
    const z = thing.z + Math.max(-FLOAT_SPEED, Math.min(FLOAT_SPEED, rise));
    if (rise && z >= thing.floorZ && z + thing.height <= thing.ceilingZ) {
      thing.z = z;
      return true;
    }
  }
  return fit.specials.some((line) => fit.walls.includes(line) && use(world, line, thing));
}

/**
 * As Doom's P_NewChaseDir: tries straight for the target, then along each axis, then the old
 * heading, then any other, and turning back last.
 * @param {World} world @param {Thing} thing @param {Mind} mind @param {Thing} target
 * @param {number} far
 */
export function chooseHeading(world, thing, mind, target, far) {
  const dx = target.x - thing.x;
  const dy = target.y - thing.y;
  const back = mind.heading < 0 ? -1 : mind.heading ^ 4;
  const axes = [headingOf(dx, 0), headingOf(0, dy || 1)];
  if (Math.abs(dy) > Math.abs(dx) !== (world.random(5) === 0)) axes.reverse();
  const choices = [headingOf(dx, dy), ...axes, mind.heading];
  const first = world.random(8);
  for (let i = 0; i < 8; i++) choices.push((first + i) & 7);
  const heading = choices.find(
    (way, i) =>
      way >= 0 && way !== back && choices.indexOf(way) === i && walk(world, thing, way, far),
  );
  mind.heading = heading ?? (back >= 0 && walk(world, thing, back, far) ? back : -1);
  mind.paces = world.random(16);
}

/** @param {Thing} thing @param {Mind} mind */
export function faceHeading(thing, mind) {
  if (mind.heading >= 0) thing.angle = mind.heading * EIGHTH;
}

/** A flier comes to the height of a near target. @param {Thing} thing @param {Thing} target */
export function hover(thing, target) {
  const rise = target.z + target.height / 4 - thing.z;
  if (Math.abs(rise) < FLOAT_SPEED || distance(thing, target) > 3 * Math.abs(rise)) return;
  const z = Math.min(thing.z + Math.sign(rise) * FLOAT_SPEED, thing.ceilingZ - thing.height);
  thing.z = Math.max(thing.floorZ, z);
}

/** Sets an idle monster strolling near its home, or resting. @param {World} world @param {Thing} thing @param {Mind} mind */
export function chooseStroll(world, thing, mind) {
  const [dx, dy] = [mind.homeX - thing.x, mind.homeY - thing.y];
  if (mind.heading >= 0) mind.heading = -1;
  else mind.heading = Math.hypot(dx, dy) > LEASH / 2 ? headingOf(dx, dy) : world.random(8);
  mind.paces = 8 + world.random(16);
  faceHeading(thing, mind);
}

/**
 * It keeps to its sector and off special lines, so that it springs none of the map's traps.
 * @param {World} world @param {Thing} thing @param {Mind} mind @param {number} far
 */
export function stroll(world, thing, mind, far) {
  const x = thing.x + far * EAST[mind.heading];
  const y = thing.y + far * NORTH[mind.heading];
  const fit = fitAt(world, thing, x, y);
  if (fit.ok && !fit.specials.length && fit.sector === thing.sector) world.place(thing, x, y, fit);
  else mind.heading = -1;
}
