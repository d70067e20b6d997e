// Sectors by their linedefs alone, so that none of this needs nodes.
/** @import {Level} from "./data.js" */

/**
 * The sector that faces the point from the nearest line to its east; -1 in the void.
 * @param {Level} level
 * @param {number} x
 * @param {number} y
 */
export function sectorAt({ lines, sides }, x, y) {
  y += 1 / 4096; // off the whole coordinates, where lines meet
  let nearest = Infinity;
  let sector = -1;
  for (let i = 0; i < lines.length; i += 4) {
    const [from, to] = [lines[i + 1], lines[i + 3]];
    if (from > y === to > y) continue;
    const crossing = lines[i] + ((y - from) / (to - from)) * (lines[i + 2] - lines[i]);
    if (crossing < x || crossing >= nearest) continue;
    nearest = crossing;
    sector = sides[i / 2 + (to > from ? 1 : 0)];
  }
  return sector;
}

/**
 * Where a side starts and ends, going with its sector on the right.
 * @param {Level} level
 * @param {number} side
 */
export function sideEnds({ lines }, side) {
  const [from, to] = [2 * side, 2 * (side ^ 1)];
  return [lines[from], lines[from + 1], lines[to], lines[to + 1]];
}

/**
 * The outline of some sectors together. Its winding is the same however sides are chained.
 * @param {Level} level
 * @param {(sector: number) => boolean} includes
 */
export function outline(level, includes) {
  const inside = level.sides.map((sector) => Number(sector >= 0 && includes(sector)));
  /** @type {Map<string, number[][]>} */
  const leaving = new Map();
  const entered = new Set();
  for (let side = 0; side < inside.length; side++) {
    if (!inside[side] || inside[side ^ 1]) continue;
    const ends = sideEnds(level, side);
    const start = `${ends[0]},${ends[1]}`;
    if (!leaving.get(start)?.push(ends)) leaving.set(start, [ends]);
    entered.add(`${ends[2]},${ends[3]}`);
  }
  // Loose ends go first, so that an unclosed outline stays in one piece.
  const starts = [...leaving.keys()];
  const path = new Path2D();
  for (const start of [...starts.filter((point) => !entered.has(point)), ...starts]) {
    for (let ends; (ends = leaving.get(start)?.pop());) {
      path.moveTo(ends[0], ends[1]);
      for (; ends; ends = leaving.get(`${ends[2]},${ends[3]}`)?.pop()) {
        path.lineTo(ends[2], ends[3]);
      }
    }
  }
  return path;
}

/**
 * The sectors in which a monster in this one can see a player.
 * @param {Level} level
 * @param {number} sector
 */
export function seenFrom({ sectors, sight: { hidden } }, sector) {
  /** @type {Set<number>} */
  const seen = new Set();
  for (let other = 0; hidden && other < sectors; other++) {
    const bit = sector * sectors + other;
    if (!((hidden[bit >> 3] >> (bit & 7)) & 1)) seen.add(other);
  }
  return seen;
}

/**
 * Left, bottom, right and top.
 * @param {ArrayLike<number>} points
 */
export function boundsOf(points) {
  const box = [points[0] ?? 0, points[1] ?? 0, points[0] ?? 0, points[1] ?? 0];
  for (let i = 0; i < points.length; i++) {
    box[i & 1] = Math.min(box[i & 1], points[i]);
    box[2 + (i & 1)] = Math.max(box[2 + (i & 1)], points[i]);
  }
  return box;
}
