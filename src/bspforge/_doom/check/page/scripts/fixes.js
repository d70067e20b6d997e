// An overflow's fixes, in order. Pointing at one names its sectors and linedefs.
import { make, number } from "../../../../_web/report/dom.js";
/** @import {Finding, Records} from "./data.js" */

/**
 * @param {Finding} finding
 * @param {(records: Records, caption: string) => void} point
 */
export function fixRows({ fixes, fixes_suffice }, point) {
  if (fixes_suffice === null) return [];
  const last = fixes.at(-1);
  if (!last) return [make("p", "fixes dim", "No small edit lowers it without changing play.")];
  const within = fixes_suffice ? "within the limit" : "still past the limit: the best found";
  const title = `Fixes, which take the peak there to ${number(last.after)}, ${within}:`;
  const rows = fixes.map((fix, i) => {
    const row = make("button", "entry fix", make("b", "", number(fix.after)), fix.text);
    row.onpointerenter = row.onfocus = () => point(fix, `fix ${i + 1}`);
    return row;
  });
  return [make("p", `fixes ${fixes_suffice ? "passed" : "warning"}`, title), ...rows];
}
