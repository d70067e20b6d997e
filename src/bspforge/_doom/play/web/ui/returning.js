// Putting the player back where they stood before the map was saved.

import { fitAt } from "../sim/collision.js";
import { crossing } from "../sim/level.js";

/** @typedef {import("../sim/world.js").World} World */

/**
 * The tree names a sector even for the void, so count how often a ray leaves that sector.
 * @param {World} world @param {number} x @param {number} y
 */
function isInside({ level }, x, y) {
  const { lines, box } = level.sectorAt(x, y);
  const borders = lines.filter((line) => line.front !== line.back);
  const east = Math.max(x, box[2]) + 1;
  return borders.filter((line) => crossing(line, x, y, east, y) >= 0).length % 2 === 1;
}

/** Moves the player there, if the body still fits. @param {World} world @param {{x: number, y: number, angle: number}} place */
export function returnTo(world, { x, y, angle }) {
  const { body } = world.player;
  if (!isInside(world, x, y)) return;
  const start = body.z;
  // Steps are judged from the height of the feet.
  body.z = fitAt(world, body, x, y).floor;
  if (fitAt(world, body, x, y).ok) {
    world.place(body, x, y);
    [body.lastX, body.lastY, body.angle] = [x, y, angle];
  } else {
    body.z = start;
  }
}
