// The page for an OZONE world: its findings, and the controls of its plan.
import {
  byId,
  counted,
  findingGroups,
  layerControl,
  make,
  markCurrent,
  number,
  showLegend,
  swatches,
} from "../../../_web/report/dom.js";
import { listen } from "../../../_web/report/gestures.js";
import { Viewport } from "../../../_web/report/viewport.js";
import { ERROR, HEADROOM, LAYERS, OUTLINES, TOPS, WorldPlan, extentOf } from "./plan.js";
/** @import {Point} from "../../../_web/report/pen.js" */
/** @import {Choices, Finding, Plan} from "./plan.js" */

const UNIT = 8;
const LEAST_SPAN = 40;

/** @type {Plan} */
const plan = JSON.parse(byId("plan").textContent);
const picture = new WorldPlan(plan);
const things = new Map([...plan.brushes, ...plan.entities].map((thing) => [thing.line, thing]));
/** @type {Choices} */
const choices = {
  layers: new Set(["headroom", "findings", "entities"]),
  height: Infinity,
  chosen: [],
};
const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
const viewport = new Viewport(byId("stage"), canvas, (pen) => picture.paint(pen, choices), UNIT);
const slider = /** @type {HTMLInputElement} */ (byId("height"));

/** @param {number} value */
const figure = (value) => String(Number(value.toFixed(2)));

/** @param {number} height */
function cutAt(height) {
  const isWhole = height >= picture.extent[5];
  choices.height = isWhole ? Infinity : height;
  slider.valueAsNumber = height;
  byId("height-text").textContent = isWhole ? "the top" : `z ${figure(height)}`;
  viewport.repaint();
}

/**
 * @param {number | null} [line]
 * @param {number[][]} [boxes]
 */
function select(line, boxes = []) {
  const own = line ? things.get(line)?.box : undefined;
  choices.chosen = boxes.length || !own ? boxes : [own];
  const source = line
    ? [make("b", "", `Line ${line}`), make("code", "", plan.lines[line - 1])]
    : [];
  byId("selection").replaceChildren(...source);
  markCurrent(byId("panel"));
  viewport.repaint();
}

/** @param {Finding} finding */
function findingRow({ severity, message, remedy, file, line, boxes }) {
  const place = [file, line && `line ${line}`].filter(Boolean).join(", ");
  const text = make("span", "", `${place}${place && ": "}${message}`, make("span", "dim", remedy));
  const row = make(line && !file ? "button" : "p", `entry finding ${severity}`, text);
  if (file || !line) return row;
  row.onclick = () => {
    select(line, boxes);
    markCurrent(byId("panel"), row);
    if (!choices.chosen.length) return;
    const box = extentOf(choices.chosen);
    const isApart = !picture.groundAt(box);
    // A sun may lie far from every brush, and then the picture takes in both.
    const [left, bottom, , right, top] = isApart ? extentOf([box, picture.extent]) : box;
    const span = Math.max(LEAST_SPAN, 1.5 * (right - left), 1.5 * (top - bottom));
    cutAt(picture.rooflessHeight(box));
    viewport.goTo([(left + right) / 2, (bottom + top) / 2], span);
  };
  return row;
}

function showPanel() {
  const facts = `${number(plan.brushes.length)} brushes · ${number(plan.boxes)} collision boxes`;
  byId("panel").replaceChildren(
    make("h2", "", plan.name),
    make("p", "dim", `OZONE · ${facts}`),
    make("h3", "", counted(plan.findings.length, "finding")),
    ...findingGroups(plan.findings, findingRow),
  );
}

/** @type {(title: string, ramp: {lowest: string, highest: string}, ends: string[]) => HTMLElement} */
function legend(title, { lowest, highest }, ends) {
  const bar = make("i", "");
  bar.style.background = `linear-gradient(90deg, ${lowest}, ${highest})`;
  const labels = make("div", "ends", ...ends.map((end) => make("span", "", end)));
  return make("div", "key", make("b", "", title), bar, make("span", ""), labels);
}

function refresh() {
  const names = { cutter: "sub or intersect", hidden: "collision only", scenery: "no collision" };
  /** @type {[string, string, string][]} */
  const signs = Object.entries(names)
    .filter(([role]) => plan.brushes.some((brush) => brush.role === role))
    .map(([role, name]) => ["▢", OUTLINES[role], name]);
  const { layers } = choices;
  if (layers.has("findings")) signs.push(["○", ERROR, "error"], ["○", LAYERS.findings, "warning"]);
  if (layers.has("entities")) signs.push(["●", "#fff", "start"], ["●", LAYERS.entities, "entity"]);
  if (layers.has("zones")) signs.push(["⬚", LAYERS.zones, "zone"]);
  const ends = [HEADROOM.from, HEADROOM.to].map(figure);
  showLegend([
    ...(layers.has("headroom") ? [legend("Headroom too low to jump", HEADROOM, ends)] : []),
    legend("Tops of brushes", TOPS, ["low", "high"]),
    ...swatches(signs),
  ]);
  viewport.repaint();
}

/** @param {Point} at */
function hover(at) {
  const gaps = picture
    .lowSpacesAt(at, choices)
    .map((box) =>
      make(
        "span",
        "warning",
        "Headroom ",
        make("b", "", figure(box[5] - box[2])),
        ` over z ${figure(box[2])}`,
      ),
    );
  byId("readout").replaceChildren(make("span", "", at.map(figure).join(", ")), ...gaps);
}

Object.assign(slider, { min: picture.extent[2], max: picture.extent[5] });
slider.oninput = () => cutAt(slider.valueAsNumber);
byId("layers").replaceChildren(
  ...Object.entries(LAYERS).map((layer) => layerControl(layer, choices.layers, refresh)),
);
listen(viewport, {
  hover,
  pick: (at) => select(picture.thingAt(at, 1 / viewport.camera.scale, choices)?.line),
  release: () => {
    select();
    cutAt(picture.extent[5]);
  },
});
showPanel();
refresh();
cutAt(picture.extent[5]);
viewport.fit([0, 1, 3, 4].map((index) => picture.extent[index]));
