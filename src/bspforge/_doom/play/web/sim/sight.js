// Whether one thing can see another, by the slopes of Doom's P_CheckSight.

import { TWO_SIDED, crossing } from "./level.js";

/** @typedef {import("./world.js").Thing} Thing */

/**
 * From the looker's eye to any part of the other, past floors and ceilings as they are now.
 * @param {import("./level.js").Level} level @param {Thing} looker @param {Pick<Thing, "x" | "y" | "z" | "height">} other
 */
export function canSee(level, looker, other) {
  const eye = looker.z + 0.75 * looker.height;
  // The rise over the whole way of the highest and the lowest ray that is still free.
  let top = other.z + other.height - eye;
  let bottom = other.z - eye;
  return !level.linesAlong(looker.x, looker.y, other.x, other.y, 0, (line) => {
    const share = crossing(line, looker.x, looker.y, other.x, other.y);
    if (share <= 0) return false;
    const { front, back } = line;
    if (!back || !(line.flags & TWO_SIDED)) return true;
    top = Math.min(top, (Math.min(front.ceiling, back.ceiling) - eye) / share);
    bottom = Math.max(bottom, (Math.max(front.floor, back.floor) - eye) / share);
    return top <= bottom;
  });
}
