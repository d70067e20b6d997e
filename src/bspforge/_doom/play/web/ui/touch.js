// Two sticks, two buttons and the pinch. Each follows its own finger.

import { Buttons } from "./buttons.js";
import { byId } from "./dom.js";

// Shares of a stick's travel.
const DEAD_ZONE = 0.2;
const FIRES_FROM = 0.6;
// The share of the stick's width that its knob travels from the middle.
const TRAVEL = 0.4;

/**
 * @param {HTMLElement} element
 * @param {(event: PointerEvent | null) => void} moved gets null when the finger lifts
 */
function followFinger(element, moved) {
  /** @type {number | null} */
  let finger = null;
  element.addEventListener("pointerdown", (event) => {
    if (finger !== null) return;
    finger = event.pointerId;
    // A touch is captured already.
    if (event.pointerType !== "touch") element.setPointerCapture(finger);
    element.classList.add("held");
    moved(event);
  });
  element.addEventListener("pointermove", (event) => event.pointerId === finger && moved(event));
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    element.addEventListener(type, (event) => {
      if (event.pointerId !== finger) return;
      finger = null;
      element.classList.remove("held");
      moved(null);
    });
  }
}

/** @param {HTMLElement} stick @param {(angle: number, push: number) => void} moved */
function followStick(stick, moved) {
  const knob = /** @type {HTMLElement} */ (stick.firstElementChild);
  followFinger(stick, (event) => {
    const { left, top, width, height } = stick.getBoundingClientRect();
    const east = event ? event.clientX - left - width / 2 : 0;
    const north = event ? top + height / 2 - event.clientY : 0;
    const angle = Math.atan2(north, east);
    const pixels = Math.min(Math.hypot(east, north), width * TRAVEL);
    const push = pixels / (width * TRAVEL);
    knob.style.translate = `${pixels * Math.cos(angle)}px ${-pixels * Math.sin(angle)}px`;
    moved(angle, push > DEAD_ZONE ? push : 0);
  });
}

/** @param {HTMLElement} stage @param {(factor: number) => void} zoom */
function followPinch(stage, zoom) {
  /** @type {Map<number, PointerEvent>} */
  const fingers = new Map();
  const spread = () => {
    const [a, b] = fingers.values();
    return b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0;
  };
  stage.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "touch") fingers.set(event.pointerId, event);
  });
  stage.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = spread();
    fingers.set(event.pointerId, event);
    if (before && spread()) zoom(spread() / before);
  });
  stage.addEventListener("pointerup", (event) => fingers.delete(event.pointerId));
  stage.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
}

export class TouchPad {
  /** @type {Buttons<"fire" | "use" | "next-weapon">} */
  buttons = new Buttons();
  #move = { east: 0, north: 0 };
  /** @type {number | null} */
  #aim = null;
  #aiming = false;

  /** @param {HTMLElement} stage @param {(factor: number) => void} zoom */
  constructor(stage, zoom) {
    const pad = byId("touch");
    pad.hidden = !matchMedia("(pointer: coarse)").matches;
    addEventListener("pointerdown", (event) => {
      if (event.pointerType === "touch") pad.hidden = false;
    });
    pad.addEventListener("contextmenu", (event) => event.preventDefault());
    followStick(byId("move-stick"), (angle, push) => {
      this.#move = { east: push * Math.cos(angle), north: push * Math.sin(angle) };
    });
    followStick(byId("aim-stick"), (angle, push) => {
      // A flick that ends within a tic keeps its aim for its shot.
      if (push) this.#aim = angle;
      this.#aiming = push > 0;
      this.buttons.set("fire", push > FIRES_FROM);
    });
    for (const name of /** @type {const} */ (["use", "next-weapon"])) {
      followFinger(byId(name), (event) => this.buttons.set(name, event !== null));
    }
    followPinch(stage, zoom);
  }

  /** @returns {import("../sim/world.js").Command} */
  take() {
    const weapon = this.buttons.fresh.has("next-weapon") ? 0 : null;
    const down = this.buttons.take();
    const angle = this.#aim;
    if (!this.#aiming) this.#aim = null;
    const run = Boolean(this.#move.east || this.#move.north);
    return { ...this.#move, angle, run, use: down.has("use"), fire: down.has("fire"), weapon };
  }
}
