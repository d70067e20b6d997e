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
} from "../../../../_web/report/dom.js";
import { listen } from "../../../../_web/report/gestures.js";
import { showPanel, showWorst } from "./panel.js";
import { LAYERS, Picture } from "./picture.js";
import { showReadout } from "./readout.js";
import { boundsOf, outline, sectorAt, seenFrom } from "./sectors.js";
import { Viewport } from "../../../../_web/report/viewport.js";
/** @import {Heat, Point} from "./data.js" */
/** @import {Visit} from "./panel.js" */
/** @import {Choices} from "./picture.js" */

const VIEW_SPAN = 1600;
const FAULT_SPAN = 500;

const buttons = [...byId("maps").querySelectorAll("button")];
/** @param {HTMLElement} button */
const hashOf = (button) => `#${encodeURIComponent(button.textContent)}`;
const first =
  buttons.find((button) => hashOf(button) === location.hash) ??
  buttons.find((button) => button.classList.contains("error")) ??
  buttons[0];

/** @type {Choices} */
const choices = { layers: new Set(["findings"]) };
/** @type {string | undefined} */
let wantedHeat; // until the reader picks one, each map opens on a limit that it exceeds
let picture = new Picture(await loadLevel(buttons.indexOf(first)));
const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
const viewport = new Viewport(byId("stage"), canvas, (pen) => picture.paint(pen, choices));

function refresh() {
  byId("legend").replaceChildren(...picture.legends(choices));
  viewport.repaint();
}

/**
 * @param {string} text
 * @param {Pick<Choices, "sector" | "spot">} [selected]
 */
function select(text, { sector, spot } = {}) {
  Object.assign(choices, { sector, spot });
  byId("selection").textContent = text;
  markCurrent(byId("panel"));
  viewport.repaint();
}

/** @param {Point} at */
function pick(at) {
  const { level } = picture;
  const sector = sectorAt(level, ...at);
  if (sector < 0) return select("");
  const seen = seenFrom(level, sector);
  const { hidden, source } = level.sight;
  const text = hidden
    ? `Sector ${sector} sees ${number(seen.size)} of ${counted(level.sectors, "sector")}, ${source}`
    : `Sector ${sector}. What it sees is not shown: ${source}`;
  const own = outline(level, (other) => other === sector);
  select(text, { sector: { own, seen: outline(level, (other) => seen.has(other)) } });
}

/** @type {Visit} */
function visit({ at, angle, text, heat }) {
  if (heat && choices.heat && heat !== choices.heat) chooseHeat(heat.name);
  select(text, { spot: { at, angle } });
  viewport.goTo(at, angle === undefined ? FAULT_SPAN : VIEW_SPAN);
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
  input.onchange = () => chooseHeat((wantedHeat = value));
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
  select("");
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
listen(viewport, {
  hover: (at) => showReadout(picture.level, choices.layers, at),
  pick,
  release: () => select(""),
});
showMap(first);
