// The page for an OZONE world: its findings, and the controls of its plan.
import {
  byId,
  counted,
  layerControl,
  longList,
  make,
  markCurrent,
  number,
} from "../../../_web/report/dom.js";
import { listen } from "../../../_web/report/gestures.js";
import { Viewport } from "../../../_web/report/viewport.js";
import { HEADROOM, LAYERS, OUTLINES, TOPS, WorldPlan, extentOf } from "./plan.js";
/** @import {Point} from "../../../_web/report/pen.js" */
/** @import {Choices, Finding, Plan} from "./plan.js" */

const UNIT = 8;
const LEAST_SPAN = 40;
const MOST_OPEN = 6; // a kind with more findings starts folded, unless it is the only one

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
    const [left, bottom, floor, right, top] = extentOf(choices.chosen);
    const span = Math.max(LEAST_SPAN, 1.5 * (right - left), 1.5 * (top - bottom));
    cutAt(Math.min(floor + 0.01, picture.extent[5])); // which takes the roof off
    viewport.goTo([(left + right) / 2, (bottom + top) / 2], span);
  };
  return row;
}

function showPanel() {
  const ordered = plan.findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
  const kinds = [...new Set(ordered.map(({ kind }) => kind))];
  const groups = kinds.map((kind) => {
    const alike = ordered.filter((finding) => finding.kind === kind);
    const title = make("summary", alike[0].severity, `${kind} (${number(alike.length)})`);
    const open = alike.length <= MOST_OPEN || kinds.length === 1;
    return Object.assign(make("details", "", title, longList(alike, findingRow)), { open });
  });
  const facts = `${number(plan.brushes.length)} brushes · ${number(plan.boxes)} collision boxes`;
  byId("panel").replaceChildren(
    make("h2", "", plan.name),
    make("p", "dim", `OZONE · ${facts}`),
    make("h3", "", counted(ordered.length, "finding")),
    ...groups,
  );
}

/** @type {(title: string, ramp: {lowest: string, highest: string}, ends: string[]) => HTMLElement} */
function legend(title, { lowest, highest }, ends) {
  const bar = make("i", "");
  bar.style.background = `linear-gradient(90deg, ${lowest}, ${highest})`;
  const labels = make("div", "ends", ...ends.map((end) => make("span", "", end)));
  return make("div", "key", make("b", "", title), bar, make("span", ""), labels);
}

function showLegend() {
  const names = { cutter: "sub or intersect", hidden: "collision only", scenery: "no collision" };
  const outlines = Object.entries(names)
    .filter(([role]) => plan.brushes.some((brush) => brush.role === role))
    .map(([role, name]) => {
      const key = make("div", "", `▢ ${name}`);
      key.style.color = OUTLINES[role];
      return key;
    });
  byId("legend").replaceChildren(
    legend("Headroom too low to jump", HEADROOM, [HEADROOM.from, HEADROOM.to].map(figure)),
    legend("Tops of brushes", TOPS, ["low", "high"]),
    ...outlines,
  );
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
  ...Object.entries(LAYERS).map((layer) =>
    layerControl(layer, choices.layers, () => viewport.repaint()),
  ),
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
showLegend();
cutAt(picture.extent[5]);
viewport.fit([0, 1, 3, 4].map((index) => picture.extent[index]));
