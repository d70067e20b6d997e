// The regions that a tree's partitions cut out of the map's bounding box.
import { boundsOf, sideEnds } from "./sectors.js";
/** @import {Level, Tree} from "./data.js" */

/**
 * The part of a convex polygon on a line's right, and the points where the line meets its edge.
 * @param {number[]} polygon
 * @param {number[]} line
 */
function clip(polygon, [x, y, dx, dy]) {
  const kept = [];
  const chord = [];
  for (let i = 0; i < polygon.length; i += 2) {
    const next = (i + 2) % polygon.length;
    const [ax, ay, bx, by] = [polygon[i], polygon[i + 1], polygon[next], polygon[next + 1]];
    const a = (ax - x) * dy - (ay - y) * dx;
    const b = (bx - x) * dy - (by - y) * dx;
    if (a > 0) kept.push(ax, ay);
    if (a > 0 === b > 0) continue;
    const crossing = [ax + ((bx - ax) * a) / (a - b), ay + ((by - ay) * a) / (a - b)];
    kept.push(...crossing);
    chord.push(...crossing);
  }
  return { kept, chord };
}

/**
 * A subsector's floor: its region, less what lies behind its walls.
 * @param {Level} level
 * @param {Tree} tree
 * @param {number} subsector
 * @param {number[]} region
 */
function floorOf(level, { sides, first, count }, subsector, region) {
  for (const side of sides.subarray(first[subsector], first[subsector] + count[subsector])) {
    if (side < 0) continue;
    const [x, y, toX, toY] = sideEnds(level, side);
    region = clip(region, [x, y, toX - x, toY - y]).kept;
  }
  return region;
}

/**
 * Each partition within its node's region, listed by depth; and each subsector's floor.
 * @param {Level} level
 * @param {Tree} tree
 */
export function carve(level, tree) {
  const [left, bottom, right, top] = boundsOf(level.lines).map((v, i) => v + (i < 2 ? -16 : 16));
  /** @type {number[][]} */
  const chords = [];
  const floors = [];
  const box = [left, bottom, left, top, right, top, right, bottom];
  const pending = [{ child: tree.children.length / 2 - 1, depth: 0, region: box }];
  for (let next; (next = pending.pop());) {
    const { child, depth, region } = next;
    if (child < 0) {
      const corners = floorOf(level, tree, ~child, region);
      floors.push({ corners, box: boundsOf(corners) });
      continue;
    }
    const [x, y, dx, dy] = tree.partitions.subarray(4 * child, 4 * child + 4);
    const halves = [clip(region, [x, y, dx, dy]), clip(region, [x, y, -dx, -dy])];
    const chord = halves.find((half) => half.chord.length >= 4)?.chord ?? [];
    (chords[depth] ??= []).push(...chord.slice(0, 4));
    halves.forEach(({ kept }, side) =>
      pending.push({ child: tree.children[2 * child + side], depth: depth + 1, region: kept }),
    );
  }
  return { chords, floors };
}

/**
 * Where an engine finds the point.
 * @param {Tree} tree
 * @param {number} x
 * @param {number} y
 */
export function subsectorAt({ partitions, children }, x, y) {
  let child = children.length / 2 - 1;
  while (child >= 0) {
    const [fromX, fromY, dx, dy] = partitions.subarray(4 * child, 4 * child + 4);
    child = children[2 * child + Number(dx * (y - fromY) >= dy * (x - fromX))];
  }
  return ~child;
}
