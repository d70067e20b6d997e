// Unpacks what packing.py wrote. Points and lines are flat arrays of x and y.
import { byId } from "../../../../_web/report/dom.js";

/**
 * @typedef {{name: string, used: number, limit: number, percent: number}} Limit
 * @typedef {{kind: string, severity: string, message: string, position: Point | null,
 *   accepted: boolean, remedy: string | null, fixes: Fix[], fixes_suffice: boolean | null}
 *   & Records} Finding
 * @typedef {{text: string, after: number} & Records} Fix
 * @typedef {{linedefs?: number[], sidedefs?: number[], sectors?: number[], things?: number[],
 *   boxes?: number[][]}} Records A box is its left, bottom, right and top.
 * @typedef {import("../../../../_web/report/pen.js").Point} Point
 * @typedef {{x: number, y: number, angle: number, doors: string, state: string, used?: number,
 *   visplanes: number, drawsegs: number, solid_segs: number, openings: number,
 *   sketch?: Sketch}} View
 * @typedef {{pixels: string, sectors: number[], linedefs: number[], culprits: Culprit[]}} Sketch
 *   The packed pixels of core/render_limits/sketch.hpp, each visplane's sector, and each drawseg's
 *   linedef.
 * @typedef {{record: string, index: number, share: number, reason: string}} Culprit
 * @typedef {{x: number, y: number, step: number, columns: number, rows: number,
 *   cells: Int32Array}} Grid In rows from the south-west corner.
 * @typedef {{name: string, limit: number, grid: Grid, worst: View[], overflows: View[]}} Heat
 *   `overflows` are the views that have a finding.
 */

/**
 * @typedef {object} Tree
 * @property {Float32Array} partitions Each node's x, y, dx and dy. The last is the root.
 * @property {Int32Array} children Each node's right and left one; subsector n is ~n.
 * @property {Int32Array} first Each subsector's first seg.
 * @property {Int32Array} count
 * @property {Int32Array} sides Each seg's place in the level's `sides`, or -1 for a miniseg.
 * @property {Float32Array} splits
 */

/**
 * @typedef {object} Level
 * @property {string} name
 * @property {string} game
 * @property {string} format
 * @property {number} views
 * @property {number} overflowing
 * @property {Limit[]} limits
 * @property {Finding[]} findings
 * @property {View[]} asked
 * @property {Float32Array} lines
 * @property {Int32Array} sides Each linedef's front and back sector, or -1.
 * @property {Int32Array} sidedefs Each linedef's front and back one.
 * @property {number} sectors
 * @property {Float32Array} things
 * @property {Int32Array} types Each thing's.
 * @property {Tree | null} tree
 * @property {Grid | null} blockmap Linedefs in each block, or -1 for a broken list.
 * @property {Heat[]} heat
 * @property {{source: string, hidden: Uint8Array | null}} sight A table as in REJECT.
 * @property {{link: string, command: string}} play Both lack a place.
 */

/** @param {string} text */
async function inflate(text) {
  const letters = atob(text);
  const packed = new Uint8Array(letters.length);
  for (let i = 0; i < packed.length; i++) packed[i] = letters.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * Inflates 32-bit values that were stored as four planes of bytes.
 * @param {string} text
 */
async function interleave(text) {
  const planes = await inflate(text);
  const count = planes.length / 4;
  return planes.map((_, i) => planes[(i & 3) * count + (i >> 2)]).buffer;
}

/** @param {string} text */
export const ints = async (text) => new Int32Array(await interleave(text));
/** @param {string} text */
const floats = async (text) => new Float32Array(await interleave(text));

/**
 * @param {number} index
 * @returns {Promise<Level>}
 */
export async function loadLevel(index) {
  const level = JSON.parse(byId(`map-${index}`).textContent);
  const { tree, blockmap, sight } = level;
  const fields = [
    [level, floats, "lines", "things"],
    [level, ints, "sides", "sidedefs", "types"],
    [tree, floats, "partitions", "splits"],
    [tree, ints, "children", "first", "count", "sides"],
    [blockmap, ints, "cells"],
    [sight, inflate, "hidden"],
  ];
  for (const heat of level.heat) fields.push([heat.grid, ints, "cells"]);
  await Promise.all(
    fields.flatMap(([owner, unpack, ...keys]) =>
      keys.map(async (key) => {
        if (owner?.[key]) owner[key] = await unpack(owner[key]);
      }),
    ),
  );
  return level;
}
