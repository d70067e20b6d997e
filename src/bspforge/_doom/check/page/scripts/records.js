// A map's linedefs, sidedefs, sectors and things: which is at a point, and their numbers in words.
import { number } from "../../../../_web/report/dom.js";
/** @import {Level, Point, Records} from "./data.js" */

const MOST_NAMED = 12;
const KINDS = /** @type {const} */ (["linedefs", "sidedefs", "sectors", "things"]);

/**
 * The place of the least of some distances, if that is within reach; otherwise -1.
 * @param {number} count
 * @param {(index: number) => number} distance
 * @param {number} reach
 */
function nearest(count, distance, reach) {
  let found = -1;
  for (let i = 0; i < count; i++) {
    const here = distance(i);
    if (here < reach) [found, reach] = [i, here];
  }
  return found;
}

/**
 * @param {Level} level
 * @param {Point} at
 * @param {number} reach
 */
export function thingNear({ things }, [x, y], reach) {
  const distance = (/** @type {number} */ i) =>
    Math.hypot(things[2 * i] - x, things[2 * i + 1] - y);
  return nearest(things.length / 2, distance, reach);
}

/**
 * The nearest linedef within reach, and its sidedef that faces the point or else its other one.
 * @param {Level} level
 * @param {Point} at
 * @param {number} reach
 */
export function lineNear({ lines, sides, sidedefs }, [x, y], reach) {
  /** @param {number} line */
  const offsets = (line) => {
    const i = 4 * line;
    return [x - lines[i], y - lines[i + 1], lines[i + 2] - lines[i], lines[i + 3] - lines[i + 1]];
  };
  /** @param {number} line */
  const distance = (line) => {
    const [px, py, dx, dy] = offsets(line);
    const along = Math.min(Math.max((px * dx + py * dy) / (dx * dx + dy * dy || 1), 0), 1);
    return Math.hypot(px - along * dx, py - along * dy);
  };
  const linedef = nearest(lines.length / 4, distance, reach);
  if (linedef < 0) return undefined;
  const [px, py, dx, dy] = offsets(linedef);
  const facing = 2 * linedef + Number(dx * py > dy * px);
  const side = [facing, facing ^ 1].find((each) => sides[each] >= 0);
  return { linedef, sidedef: side === undefined ? undefined : sidedefs[side] };
}

/**
 * As in "linedefs 4, 7 · sector 2".
 * @param {Records} records
 */
export function recordNames(records) {
  return KINDS.flatMap((kind) => {
    const all = records[kind] ?? [];
    const more = all.length > MOST_NAMED ? ` and ${number(all.length - MOST_NAMED)} more` : "";
    const noun = all.length === 1 ? kind.slice(0, -1) : kind;
    return all.length ? `${noun} ${all.slice(0, MOST_NAMED).join(", ")}${more}` : [];
  }).join(" · ");
}

/**
 * The records as flat lists of the lines' ends and of the things' places, and as a set of sectors.
 * @param {Level} level
 * @param {Records} records
 */
export function shapesOf({ lines, things }, records) {
  /** @type {(values: Float32Array, size: number, numbers?: number[]) => number[]} */
  const rows = (values, size, numbers = []) =>
    numbers.flatMap((i) => [...values.subarray(size * i, size * i + size)]);
  return {
    ends: rows(lines, 4, records.linedefs),
    places: rows(things, 2, records.things),
    sectors: new Set(records.sectors),
    boxes: records.boxes ?? [],
  };
}
