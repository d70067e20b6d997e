// Holds what the reader has chosen, and wires the controls to it.
import { loadLevel } from "./data.js";
import {
  byId,
  counted,
  heading,
  layerControl,
  make,
  markCurrent,
  number,
  showLegend,
} from "../../../../_web/report/dom.js";
import { listen } from "../../../../_web/report/gestures.js";
import { showPanel, showWorst } from "./panel.js";
import { LAYERS, Picture } from "./picture.js";
import { showReadout } from "./readout.js";
import { lineNear, shapesOf, thingNear } from "./records.js";
import { showSelection } from "./selection.js";
import { SketchPanel, recordsOf } from "./sketch.js";
import { boundsOf, outline, sectorAt, seenFrom } from "./sectors.js";
import { Viewport } from "../../../../_web/report/viewport.js";
/** @import {Finding, Heat, Point, Records, Sketch} from "./data.js" */
/** @import {Visit} from "./panel.js" */
/** @import {Choices} from "./picture.js" */
/** @import {Selection} from "./selection.js" */

const VIEW_SPAN = 1600;
const FAULT_SPAN = 500;
const WIDEST_SPAN = 3000; // that a finding's records widen the picture to
const PICK_PIXELS = 6;
const LIT_CULPRITS = 5;

const buttons = [...byId("maps").querySelectorAll("button")];

/**
 * A map's name, with a number if an earlier file has that map too.
 * @param {HTMLButtonElement} button
 */
function hashOf(button) {
  const earlier = buttons.filter((each) => each.textContent === button.textContent).indexOf(button);
  return `#${encodeURIComponent(button.textContent)}${earlier ? `/${earlier + 1}` : ""}`;
}

const addressed = () =>
  buttons.find((button) => hashOf(button).toUpperCase() === location.hash.toUpperCase());
const first =
  addressed() ?? buttons.find((button) => button.classList.contains("error")) ?? buttons[0];

/** @type {Choices} */
const choices = { layers: new Set(["findings", "things"]) };
/** @type {string | undefined} */
let wantedHeat; // until the reader picks one, each map opens on a limit that it exceeds
/** @type {SketchPanel | undefined} */
let sketchPanel;
let picture = new Picture(await loadLevel(buttons.indexOf(first)));
const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
const viewport = new Viewport(byId("stage"), canvas, (pen) => picture.paint(pen, choices));

function refresh() {
  showLegend(picture.legends(choices));
  viewport.repaint();
}

/** @param {Records} records */
function light(records) {
  const { sectors, ...shapes } = shapesOf(picture.level, records);
  const isEmpty = !sectors.size && Object.values(shapes).every((each) => !each.length);
  const floor = sectors.size ? outline(picture.level, (each) => sectors.has(each)) : new Path2D();
  return isEmpty ? undefined : { ...shapes, floor };
}

/**
 * @param {Selection} [selection]
 * @param {Pick<Choices, "sector" | "spot">} [shown]
 */
function select(selection, { sector, spot } = {}) {
  Object.assign(choices, { sector, spot, lit: light(selection?.records ?? {}) });
  sketchPanel?.element.remove();
  sketchPanel = undefined;
  showSelection(picture.level, selection);
  markCurrent(byId("panel"));
  refresh();
}

const reach = () => PICK_PIXELS / viewport.camera.scale;

/** @param {Point} at */
function pickSector(at) {
  const { level } = picture;
  const sector = sectorAt(level, ...at);
  if (sector < 0) return select();
  const seen = seenFrom(level, sector);
  const { hidden, source } = level.sight;
  const text = hidden
    ? `Sector ${sector} sees ${number(seen.size)} of ${counted(level.sectors, "sector")}, ${source}`
    : `Sector ${sector}. What it sees is not shown: ${source}`;
  const own = outline(level, (other) => other === sector);
  select({ text, at }, { sector: { own, seen: outline(level, (other) => seen.has(other)) } });
}

/** @param {Point} at */
function pick(at) {
  const { level } = picture;
  const thing = choices.layers.has("things") ? thingNear(level, at, reach()) : -1;
  const line = lineNear(level, at, reach());
  if (thing >= 0) {
    const text = `A thing of type ${level.types[thing]}`;
    const [x, y] = level.things.subarray(2 * thing);
    select({ text, records: { things: [thing] }, at: [x, y] });
  } else if (line) {
    const [x1, y1, x2, y2] = level.lines
      .subarray(4 * line.linedef)
      .subarray(0, 4)
      .map(Math.round);
    const sidedefs = line.sidedef === undefined ? [] : [line.sidedef];
    const text = `A linedef from (${x1}, ${y1}) to (${x2}, ${y2})`;
    select({ text, records: { linedefs: [line.linedef], sidedefs }, at });
  } else pickSector(at);
}

/**
 * Shows a view's picture below its entry. Until something is pointed at, its first culprits are lit.
 * @param {HTMLElement} entry
 * @param {Sketch} sketch
 * @param {Heat} heat
 * @param {Finding} [finding]
 */
function showSketch(entry, sketch, heat, finding) {
  const { sectors, linedefs } = recordsOf(sketch.culprits.slice(0, LIT_CULPRITS));
  const resting = {
    boxes: finding?.boxes,
    sectors: sectors.concat(finding?.sectors ?? []),
    linedefs: linedefs.concat(finding?.linedefs ?? []),
  };
  /** @param {Records} [records] */
  const show = (records) => {
    choices.lit = light(records ?? resting);
    refresh();
  };
  sketchPanel = new SketchPanel(picture.level, sketch, heat.name, show, finding);
  entry.after(sketchPanel.element);
  show();
}

/** @param {Point} at */
function hover(at) {
  const { level } = picture;
  showReadout(level, choices.layers, at, reach());
  if (!sketchPanel) return;
  const [line, sector] = [lineNear(level, at, reach()), sectorAt(level, ...at)];
  if (line) sketchPanel.point({ linedefs: [line.linedef] }, `linedef ${line.linedef}`);
  else if (sector >= 0) sketchPanel.point({ sectors: [sector] }, `sector ${sector}`);
  else sketchPanel.point();
}

/** @type {Visit} */
function visit(entry, selection, heat) {
  const { at, angle, sketch } = selection;
  if (heat && choices.heat && heat !== choices.heat) chooseHeat(heat.name);
  select(selection, { spot: at ? { at, angle } : undefined });
  markCurrent(byId("panel"), entry);
  if (sketch && heat) showSketch(entry, sketch, heat, selection.finding);
  byId("stage").scrollIntoView({ block: "nearest" }); // on a phone the list lies below it
  if (!at) return viewport.fit();
  const { ends = [], places = [] } = choices.lit ?? {};
  const furthest = [...ends, ...places].reduce(
    (far, v, i) => Math.max(far, Math.abs(v - at[i & 1])),
    0,
  );
  const span = Math.min(Math.max(FAULT_SPAN, 2.2 * furthest), WIDEST_SPAN);
  viewport.goTo(at, angle === undefined ? span : VIEW_SPAN);
}

/** @param {string} name */
function chooseHeat(name) {
  const { heat } = picture.level;
  choices.heat = heat.find((each) => each.name === name);
  for (const input of byId("heats").querySelectorAll("input")) {
    input.checked = input.value === (choices.heat?.name ?? "");
  }
  showWorst(choices.heat ?? heat[0], visit);
  refresh();
}

/** @param {Heat} [heat] */
function heatControl(heat) {
  const value = heat?.name ?? "";
  const input = Object.assign(make("input", ""), { type: "radio", name: "heat", value });
  input.onchange = () => {
    if (choices.sector) select(); // its sight would hide the heat map
    chooseHeat((wantedHeat = value));
  };
  return make("label", "", input, heading(value || "no heat"));
}

/** @param {HTMLElement} button */
function showMap(button) {
  const { level } = picture;
  markCurrent(byId("maps"), button);
  button.scrollIntoView({ block: "nearest", inline: "nearest" });
  byId("heats").replaceChildren(...[undefined, ...level.heat].map(heatControl));
  byId("layers").replaceChildren(
    ...Object.entries(LAYERS).map((layer) =>
      layerControl(layer, choices.layers, refresh, picture.lacks(layer[0])),
    ),
  );
  showPanel(level, visit);
  select();
  const exceeded = level.heat.find(({ worst, limit }) => (worst[0]?.used ?? 0) > limit);
  chooseHeat(wantedHeat ?? exceeded?.name ?? "visplanes");
  viewport.fit(boundsOf(level.lines));
}

let latest = first;
buttons.forEach((button, index) => {
  button.onclick = async () => {
    latest = button;
    const level = await loadLevel(index);
    if (latest !== button) return;
    picture = new Picture(level);
    history.replaceState(null, "", hashOf(button)); // a reload after the next check comes back here
    byId("readout").replaceChildren();
    showMap(button);
  };
});
onhashchange = () => addressed()?.click();
listen(viewport, {
  hover,
  pick,
  release: () => select(),
});
showMap(first);
