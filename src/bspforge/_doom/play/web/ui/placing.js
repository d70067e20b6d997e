// Starting the player somewhere else: where the address says, or where they stood before a save.

import { fitAt } from "../sim/collision.js";
import { isBehind } from "../sim/level.js";

/** @typedef {import("../sim/world.js").World} World */
/** Without an angle, the player faces the place if they have to stand beside it. @typedef {{x: number, y: number, angle?: number}} Place */

const FARTHEST = 1024;
const DIRECTIONS = 32;

/**
 * The tree names a sector even for the void, so see which side of a line a ray meets first.
 * @param {World} world @param {number} x @param {number} y
 */
function isInside({ level }, x, y) {
  const east = Math.max(x, level.sectorAt(x, y).box[2]) + 1;
  // It slants, to miss the vertices that are level with a whole coordinate.
  const [first] = level.crossings(x, y, east, y + 0.37);
  return Boolean(first && (first.line.back || !isBehind(first.line, x, y)));
}

/** @param {World} world @param {number} x @param {number} y */
function hasRoom(world, x, y) {
  const { body } = world.player;
  const { z } = body;
  // Steps are judged from the height of the feet.
  body.z = fitAt(world, body, x, y).floor;
  const { ok } = fitAt(world, body, x, y);
  body.z = z;
  return ok && isInside(world, x, y);
}

/** A place, and then ever wider rings about it. @param {Place} place */
function* around({ x, y }) {
  yield [x, y];
  for (let far = 4; far <= FARTHEST; far += Math.max(4, far / 8)) {
    for (let i = 0; i < DIRECTIONS; i++) {
      const angle = (2 * Math.PI * i) / DIRECTIONS;
      yield [x + far * Math.cos(angle), y + far * Math.sin(angle)];
    }
  }
}

/**
 * Moves the player to a place, or to the nearest with room.
 * @param {World} world @param {Place} place
 * @returns {number} how far from it that is; Infinity if there is none, and the player stays
 */
export function putNear(world, place) {
  const { body } = world.player;
  for (const [x, y] of around(place)) {
    if (!world.noclip && !hasRoom(world, x, y)) continue;
    const [dx, dy] = [place.x - x, place.y - y];
    body.angle = place.angle ?? (dx || dy ? Math.atan2(dy, dx) : body.angle);
    world.place(body, x, y);
    [body.lastX, body.lastY, body.z] = [x, y, body.floorZ];
    return Math.hypot(dx, dy);
  }
  return Infinity;
}
