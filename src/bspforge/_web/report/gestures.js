// Mouse, wheel, touch, keys and the zoom buttons.
import { byId } from "./dom.js";
/** @import {Point} from "./pen.js" */
/** @import {Viewport} from "./viewport.js" */

const ZOOM_STEP = 1.5;
const KEY_PIXELS = 80;
const TAP_PIXELS = 6;
const SMALL_PIXELS = 500; // on a narrower stage the legend would cover too much

/**
 * @typedef {object} Actions
 * @property {(at: Point) => void} hover
 * @property {(at: Point) => void} pick
 * @property {() => void} release
 */

/**
 * The middle of one or two pointers, and how far apart they are.
 * @param {Map<number, Point>} pointers
 */
function grip(pointers) {
  const [a, b = a] = pointers.values();
  /** @type {Point} */
  const middle = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
  return { middle, spread: Math.hypot(a[0] - b[0], a[1] - b[1]) };
}

/**
 * @param {Viewport} viewport
 * @param {Actions} actions
 */
function followPointers(viewport, { hover, pick }) {
  const { stage } = viewport;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let travel = 0;

  /** @type {(event: MouseEvent) => Point} */
  const offsetOf = ({ clientX, clientY }) => {
    const { left, top, width, height } = stage.getBoundingClientRect();
    return [clientX - left - width / 2, clientY - top - height / 2];
  };

  stage.onpointerdown = (event) => {
    if (event.button > 1) return;
    stage.setPointerCapture(event.pointerId);
    travel = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, offsetOf(event));
  };
  stage.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return hover(viewport.toMap(offsetOf(event)));
    const from = grip(pointers);
    const to = grip(pointers.set(event.pointerId, offsetOf(event)));
    const [right, down] = [to.middle[0] - from.middle[0], to.middle[1] - from.middle[1]];
    travel += Math.hypot(right, down);
    viewport.drag([right, down]);
    if (from.spread && to.spread) viewport.zoom(to.spread / from.spread, to.middle);
  };
  stage.onpointerup = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    const at = viewport.toMap(offsetOf(event));
    hover(at);
    if (travel < TAP_PIXELS) pick(at);
  };
  stage.onpointercancel = (event) => pointers.delete(event.pointerId);
  stage.onwheel = (event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as small steps with Ctrl.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
    viewport.zoom(2 ** (-Math.min(Math.max(pixels, -300), 300) / 300), offsetOf(event));
  };
}

/**
 * @param {Viewport} viewport
 * @param {Actions} actions
 */
export function listen(viewport, actions) {
  followPointers(viewport, actions);
  if (viewport.stage.clientWidth < SMALL_PIXELS) byId("legend").removeAttribute("open");
  byId("zoom-in").onclick = () => viewport.zoom(ZOOM_STEP);
  byId("zoom-out").onclick = () => viewport.zoom(1 / ZOOM_STEP);
  byId("fit").onclick = () => viewport.fit();
  /** @type {Record<string, () => void>} */
  const anywhere = {
    "+": () => viewport.zoom(ZOOM_STEP),
    "=": () => viewport.zoom(ZOOM_STEP),
    "-": () => viewport.zoom(1 / ZOOM_STEP),
    0: () => viewport.fit(),
    Escape: actions.release,
  };
  /** @type {Record<string, () => void>} */
  const onStage = {
    ArrowLeft: () => viewport.drag([KEY_PIXELS, 0]),
    ArrowRight: () => viewport.drag([-KEY_PIXELS, 0]),
    ArrowUp: () => viewport.drag([0, KEY_PIXELS]),
    ArrowDown: () => viewport.drag([0, -KEY_PIXELS]),
    Enter: () => actions.pick(viewport.toMap([0, 0])),
  };
  document.onkeydown = (event) => {
    const isOnStage = event.target === viewport.stage || event.target === document.body;
    const action = anywhere[event.key] ?? (isOnStage ? onStage[event.key] : undefined);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
}
