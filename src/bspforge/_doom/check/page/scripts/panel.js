// The side panel: limits, findings and views.
import {
  byId,
  counted,
  findingGroups,
  heading,
  make,
  number,
  words,
} from "../../../../_web/report/dom.js";
import { recordNames } from "./records.js";
/** @import {Finding, Heat, Level, Limit, View} from "./data.js" */
/** @import {Selection} from "./selection.js" */

/** @typedef {(entry: HTMLElement, selection: Selection, heat?: Heat) => void} Visit */

const NEAR_PERCENT = 90;

/** @param {Limit} limit */
function limitRow({ name, used, limit, percent }) {
  const fill = make("i", "");
  fill.style.width = `${Math.min(percent, 100)}%`;
  const isOver = used > limit;
  return make(
    "div",
    `limit ${isOver ? "error" : percent >= NEAR_PERCENT ? "warning" : ""}`,
    make("span", "", heading(name)),
    make("span", "dim", `${number(used)} of ${number(limit)}`),
    make("b", "", `${isOver ? Math.ceil(percent) : Math.floor(percent)}%`),
    make("div", "bar", fill),
  );
}

/**
 * @param {View} view
 * @param {Visit} visit
 * @param {Heat} [heat]
 */
function viewRow(view, visit, heat) {
  const { x, y, angle, doors, state, used = 0, sketch } = view;
  const place = `(${x}, ${y}) facing ${Math.round(angle)}°`;
  const counts = /** @type {const} */ (["visplanes", "drawsegs", "solid_segs", "openings"]).map(
    (name) => `${number(view[name])} ${words(name)}`,
  );
  const when = `doors ${doors}${state && `, ${state}`}`;
  const row = make("button", "entry view", place, make("span", "dim", `doors ${doors}`));
  if (state) row.append(make("span", "dim state", state));
  if (heat) row.prepend(make("b", used > heat.limit ? "error" : "", number(used)));
  const text = `From ${place} with ${when}: ${counts.join(", ")}`;
  row.onclick = () => visit(row, { at: [x, y], angle, text, sketch }, heat);
  return row;
}

/**
 * @param {Level} level
 * @param {Finding} finding
 * @param {Visit} visit
 */
function findingRow(level, finding, visit) {
  const { kind, severity, message, position, remedy } = finding;
  const text = message.replace(/^./, (first) => first.toUpperCase());
  const body = make("span", "", text, make("span", "records", recordNames(finding)));
  const row = make("button", `entry finding ${severity}`, body);
  const heat = level.heat.find(({ name }) => kind === `${name.replaceAll("_", "-")}-overflow`);
  const view = heat?.overflows.find(({ x, y }) => x === position?.[0] && y === position[1]);
  const selection = {
    text,
    remedy: finding.fixes_suffice ? "The fixes below its picture mend it." : remedy,
    finding,
    records: finding,
    at: position,
    angle: view?.angle,
    sketch: view?.sketch,
  };
  row.onclick = () => visit(row, selection, heat);
  return row;
}

/**
 * @param {Level} level
 * @param {Visit} visit
 */
function findingList(level, visit) {
  const groups = findingGroups(level.findings, (finding) => findingRow(level, finding, visit));
  return groups.length ? groups : [make("p", "dim", "None.")];
}

/**
 * @param {string} title
 * @param {HTMLElement[]} rows
 */
const section = (title, rows) =>
  rows.length ? make("section", "", make("h3", "", title), ...rows) : "";

/**
 * @param {Level} level
 * @param {Visit} visit
 */
export function showPanel(level, visit) {
  const { limits, heat, findings } = level;
  /** @param {Limit} limit */
  const isRenderers = (limit) => heat.some(({ name }) => name === limit.name);
  const facts = [
    `${heading(level.game)}${level.format === "udmf" ? ", UDMF" : ""}`,
    counted(level.sides.length / 2, "linedef"),
    counted(level.sectors, "sector"),
  ];
  const swept = heat.length
    ? `${counted(level.views, "view")} swept, ${number(level.overflowing)} over a limit`
    : "No views were swept, so there is no heat map.";
  byId("panel").replaceChildren(
    make("h2", "", level.name),
    make("p", "dim", facts.join(" · ")),
    make("p", "dim", swept),
    section("Renderer's limits", limits.filter(isRenderers).map(limitRow)),
    section(`Findings (${number(findings.length)})`, findingList(level, visit)),
    section(
      "Views asked for",
      level.asked.map((view) => viewRow(view, visit)),
    ),
    Object.assign(make("div", ""), { id: "worst" }),
    section("Static limits", limits.filter((limit) => !isRenderers(limit)).map(limitRow)),
  );
  byId("panel").scrollTop = 0;
}

/**
 * @param {Heat | undefined} heat
 * @param {Visit} visit
 */
export function showWorst(heat, visit) {
  const rows = heat?.worst.map((view) => viewRow(view, visit, heat)) ?? [];
  byId("worst").replaceChildren(section(`Worst views for ${words(heat?.name ?? "")}`, rows));
}
