// The status line, and the message above it.

import { TICS_PER_SECOND } from "../sim/world.js";
import { KEY_COLOURS, clamp } from "./canvas.js";
import { CAPITAL } from "./lettering.js";

/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {import("../sim/world.js").World} World */

/** In CSS pixels. */
export const STATUS_HEIGHT = 56;
const WIDEST = 860;
const MESSAGE_TICS = 4 * TICS_PER_SECOND;
const [LABEL, PLAIN] = ["#b4bccb", "#f2eee4"];

/** @param {World} world */
function readings({ player: { body, inventory }, tally }) {
  const health = Math.max(0, body.health);
  const { armour, weaponName, rounds, keys } = inventory;
  const healthColour = health > 50 ? "#7dff8e" : health > 25 ? "#ffd83a" : "#ff4438";
  return [
    { label: "health", text: `${health}`, colour: healthColour, share: 1.05, bar: health / 100 },
    { label: "armour", text: `${armour}`, colour: "#7db8ff", share: 1.05, bar: armour / 100 },
    {
      label: weaponName,
      text: `${rounds ?? "-"}`,
      colour: rounds === 0 ? "#ff4438" : "#ffd083",
      share: 1.5,
    },
    { label: "keys", text: "", colour: PLAIN, share: 0.8, keys: [...keys] },
    { label: "kills", text: `${tally.kills}/${tally.monsters}`, colour: PLAIN, share: 1.3 },
    { label: "secrets", text: `${tally.found}/${tally.secrets}`, colour: PLAIN, share: 1.15 },
  ];
}

export class Status {
  #shown = "";

  /** @param {World} world @param {import("./lettering.js").Lettering} lettering */
  constructor(world, lettering) {
    this.world = world;
    this.lettering = lettering;
  }

  /** Makes the next `draw` repaint it. */
  forget() {
    this.#shown = "";
  }

  /** Draws the status line if it has changed. @param {Pen} pen @param {number} ratio pixels to a CSS pixel */
  draw(pen, ratio) {
    const cells = readings(this.world);
    const state = JSON.stringify(cells);
    if (state === this.#shown) return;
    this.#shown = state;
    const full = pen.canvas.width / ratio;
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.fillStyle = "#111218";
    pen.fillRect(0, 0, full, STATUS_HEIGHT);
    pen.fillStyle = "#34363f";
    pen.fillRect(0, 0, full, 1);

    const width = Math.min(full, WIDEST);
    const unit = width / cells.reduce((sum, cell) => sum + cell.share, 0);
    const size = width > 760 ? 3 : 2;
    let left = (full - width) / 2;
    for (const { label, text, colour, share, bar, keys } of cells) {
      const room = share * unit;
      const middle = left + room / 2;
      this.#centre(pen, text, middle, 17, size, room - 6, colour);
      this.#centre(pen, label, middle, 45, size - 1, room - 4, LABEL);
      if (bar !== undefined) {
        pen.fillStyle = "#2a2c35";
        pen.fillRect(middle - 0.35 * room, 31, 0.7 * room, 3);
        pen.fillStyle = colour;
        pen.fillRect(middle - 0.35 * room, 31, 0.7 * room * Math.min(1, bar), 3);
      }
      Object.entries(keys ? KEY_COLOURS : {}).forEach(([key, keyColour], n) => {
        pen.fillStyle = keys?.some((held) => held === key) ? keyColour : "#2a2c35";
        pen.fillRect(middle + (6 * n - 8) * size, 17 - 3.5 * size, 4 * size, 7 * size);
      });
      left += room;
    }
  }

  /** @param {Pen} pen the sprites' @param {number} ratio */
  drawMessage(pen, ratio) {
    const { message, tic } = this.world;
    const left = message.tic + MESSAGE_TICS - tic;
    if (!message.text || left <= 0) return;
    const [width, y] = [pen.canvas.width / ratio, pen.canvas.height / ratio - 24];
    const plate = Math.min(width, this.lettering.width(message.text, 2) + 20);
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.globalAlpha = clamp(left / 16, 0, 1);
    pen.fillStyle = "#000a";
    pen.fillRect((width - plate) / 2, y - 13, plate, 27);
    this.#centre(pen, message.text, width / 2, y, 2, width - 20, PLAIN);
    pen.globalAlpha = 1;
  }

  /**
   * Writes centred text, smaller than `size` if it would be wider than `room`.
   * @param {Pen} pen @param {string} text @param {number} x @param {number} y
   * @param {number} size @param {number} room @param {string} colour
   */
  #centre(pen, text, x, y, size, room, colour) {
    const width = this.lettering.width(text, 1);
    const fit = Math.min(size, room / width);
    const [left, top] = [x - (width * fit) / 2, y - (CAPITAL * fit) / 2].map(Math.round);
    this.lettering.write(pen, text, left, top, fit, colour);
  }
}
