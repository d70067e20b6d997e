// The mouse aims, fires, uses and zooms.

import { TICS_PER_SECOND } from "../sim/world.js";
import { Buttons } from "./buttons.js";

// A mouse left alone stops aiming, so that a nudge does not spoil play by keyboard.
const AIM_TICS = 3 * TICS_PER_SECOND;
const WHEEL_PIXELS_TO_DOUBLE = 500;
const PIXELS_PER_LINE = 33;

export class Mouse {
  /** @type {Buttons<"fire" | "use">} */
  buttons = new Buttons();
  #x = 0;
  #y = 0;
  #idle = Infinity;

  /** @param {HTMLElement} stage @param {(factor: number) => void} zoom */
  constructor(stage, zoom) {
    // A second button is reported as a move.
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup"])) {
      stage.addEventListener(type, (event) => {
        if (event.pointerType === "touch") return;
        if (type === "pointerdown") stage.setPointerCapture(event.pointerId);
        [this.#x, this.#y, this.#idle] = [event.clientX, event.clientY, 0];
        this.buttons.set("fire", Boolean(event.buttons & 1));
        this.buttons.set("use", Boolean(event.buttons & 2));
      });
    }
    stage.addEventListener("pointercancel", () => this.buttons.release());
    stage.addEventListener("pointerleave", () => (this.#idle = Infinity));
    stage.addEventListener("contextmenu", (event) => event.preventDefault());
    /** @param {WheelEvent} event */
    const wheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_LINE : 1);
      zoom(2 ** (-pixels / WHEEL_PIXELS_TO_DOUBLE));
    };
    stage.addEventListener("wheel", wheel, { passive: false });
  }

  take() {
    const down = this.buttons.take();
    this.#idle = down.size ? 0 : this.#idle + 1;
    const at = this.#idle < AIM_TICS ? { x: this.#x, y: this.#y } : null;
    return { at, fire: down.has("fire"), use: down.has("use") };
  }
}
