// The heights that a mover may go to, as Doom and Boom find them among a sector's neighbours.

import { neighbours } from "./level.js";

/** @typedef {import("./level.js").Sector} Sector */
/** @typedef {import("./movers.js").Plane} Plane */
/** @typedef {import("./world.js").World} World */

const FURTHEST = 32000;
const VANILLAS_LOWEST = { floor: -500, ceiling: 0 }; // where its search for the highest starts
const USUAL_TEXTURE_HEIGHT = 64;

/** @param {World} world @param {Sector} sector @param {"lower" | "upper"} part */
function shortestTexture({ map }, sector, part) {
  const sides = sector.lines.flatMap(({ index, back }) =>
    back ? [map.lines[index].front, map.lines[index].back] : [],
  );
  const heights = sides.flatMap(
    (n) => map.art?.textures[map.sides[n ?? 0][part] ?? ""]?.height ?? [],
  );
  return heights.length ? Math.min(...heights) : USUAL_TEXTURE_HEIGHT;
}

/**
 * @param {World} world @param {Sector} sector
 * @param {string} to as in the table of specials, such as "lowest ceiling"
 * @param {number} way 1 or -1
 */
export function heightOf(world, sector, to, way) {
  const [which, what] = to.split(" ");
  if (which === "lower") return sector.floor + way * shortestTexture(world, sector, which);
  if (which === "upper") return sector.ceiling + way * shortestTexture(world, sector, which);
  if (which === "height") return 0;
  const plane = /** @type {Plane} */ (what);
  const own = sector[plane];
  const beside = neighbours(sector).map((other) => other[plane]);
  if (which === "lowest") return Math.min(plane === "floor" ? own : FURTHEST, ...beside);
  if (which === "highest")
    return Math.max(world.isBoom ? -FURTHEST : VANILLAS_LOWEST[plane], ...beside);
  const beyond = which === "next" ? beside.filter((height) => (height - own) * way > 0) : [];
  return beyond.length ? way * Math.min(...beyond.map((height) => way * height)) : own;
}
