// Keys are matched by physical position, so that W A S D are the same four on any layout.

import { Buttons } from "./buttons.js";
import { byId } from "./dom.js";

const KEYS = {
  north: ["KeyW", "ArrowUp"],
  west: ["KeyA", "ArrowLeft"],
  south: ["KeyS", "ArrowDown"],
  east: ["KeyD", "ArrowRight"],
  run: ["ShiftLeft", "ShiftRight"],
  use: ["KeyE"],
  fire: ["Space"], // not Ctrl, which with W would close the page
};
const SLOTS = ["KeyQ", "Digit1", "Digit2", "Digit3", "Digit4", "Digit5", "Digit6", "Digit7"];
const PLAYING = new Set([...Object.values(KEYS).flat(), ...SLOTS]);

/** These go by the sign on the key, which layouts put in different places. @type {Record<string, string | undefined>} */
const SIGNS = { "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", _: "zoom-out" };

/** The button that each of these keys presses. @type {Record<string, string | undefined>} */
const SHORTCUTS = {
  Equal: "zoom-in",
  Minus: "zoom-out",
  KeyF: "full-screen",
  KeyP: "pause",
  Pause: "pause",
  KeyH: "show-help",
  Enter: "notice-action",
  NumpadEnter: "notice-action",
};

export class Keyboard {
  /** @type {Buttons<string>} */
  buttons = new Buttons();
  /** The focus was last moved with Tab, and not with the pointer. */
  #tabbing = false;

  constructor() {
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", (event) => this.buttons.set(event.code, false));
    addEventListener("pointerdown", () => (this.#tabbing = false));
  }

  /** Whether the key is for the menu, the help or the browser. @param {KeyboardEvent} event */
  #isTaken({ target, code, altKey, ctrlKey, metaKey }) {
    if (altKey || ctrlKey || metaKey) return true;
    if (target instanceof HTMLButtonElement && /Space|Enter/.test(code)) return true;
    if (target instanceof HTMLSelectElement) {
      // A list that closes without a change sends no event, and keeps the focus.
      if (!this.#tabbing) byId("stage").focus();
      return this.#tabbing;
    }
    return target instanceof Element && Boolean(target.closest("dialog[open]"));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    this.#tabbing ||= event.code === "Tab";
    if (this.#isTaken(event)) return;
    const shortcut = SIGNS[event.key] ?? SHORTCUTS[event.code];
    if (PLAYING.has(event.code)) {
      event.preventDefault();
      this.buttons.set(event.code, true);
    } else if (shortcut) {
      event.preventDefault();
      if (!event.repeat || shortcut.startsWith("zoom")) byId(shortcut).click();
    }
  }

  /** @returns {import("../sim/world.js").Command} */
  take() {
    const slot = SLOTS.findLastIndex((code) => this.buttons.fresh.has(code));
    const down = this.buttons.take();
    /** @param {string[]} codes */
    const any = (codes) => codes.some((code) => down.has(code));
    return {
      east: Number(any(KEYS.east)) - Number(any(KEYS.west)),
      north: Number(any(KEYS.north)) - Number(any(KEYS.south)),
      angle: null,
      run: any(KEYS.run),
      use: any(KEYS.use),
      fire: any(KEYS.fire),
      weapon: slot < 0 ? null : slot,
    };
  }
}
