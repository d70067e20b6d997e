// What is under the pointer.
import { byId, make, number, words } from "../../../../_web/report/dom.js";
import { cellAt } from "./grids.js";
import { lineNear, thingNear } from "./records.js";
import { sectorAt } from "./sectors.js";
import { subsectorAt } from "./tree.js";
/** @import {Level, Point} from "./data.js" */

/**
 * @param {string} label
 * @param {string} value
 */
const item = (label, value, isOver = false) =>
  make("span", isOver ? "error" : "", `${label} `, make("b", "", value), isOver ? " over " : " ");

/**
 * @param {Level} level
 * @param {Set<string>} layers
 * @param {Point} at
 * @param {number} reach How near a line or a thing must be.
 */
export function showReadout(level, layers, [x, y], reach) {
  const { tree, blockmap } = level;
  const sector = sectorAt(level, x, y);
  const items = [item("at", `${Math.round(x)}, ${Math.round(y)}`)];
  const thing = layers.has("things") ? thingNear(level, [x, y], reach) : -1;
  if (thing >= 0) items.push(item("thing", `${thing}`), item("type", `${level.types[thing]}`));
  const line = lineNear(level, [x, y], reach);
  if (line) items.push(item("linedef", `${line.linedef}`));
  if (line?.sidedef !== undefined) items.push(item("sidedef", `${line.sidedef}`));
  if (sector >= 0) {
    items.push(item("sector", `${sector}`));
    if (tree && layers.has("subsectors")) {
      items.push(item("subsector", `${subsectorAt(tree, x, y)}`));
    }
    for (const { name, grid, limit } of level.heat) {
      const used = cellAt(grid, x, y);
      if (used) items.push(item(words(name), number(used), used > limit));
    }
  }
  const count = blockmap && layers.has("blockmap") ? cellAt(blockmap, x, y) : undefined;
  if (count !== undefined) {
    items.push(count < 0 ? item("block", "broken") : item("linedefs in block", number(count)));
  }
  byId("readout").replaceChildren(...items);
}
