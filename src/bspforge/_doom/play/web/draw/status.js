// The status line.

import { KEY_COLOURS } from "./canvas.js";
import { CAPITAL } from "./lettering.js";

/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {import("../sim/world.js").World} World */

/** In CSS pixels. */
export const STATUS_HEIGHT = 72;
const WIDEST = 860;
// The share of the bottom row that the weapons take.
const ARMS = 0.2;
const [LABEL, PLAIN, IN_HAND, ABSENT] = ["#b4bccb", "#f2eee4", "#ffd083", "#7c8294"];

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
      colour: rounds === 0 ? "#ff4438" : IN_HAND,
      share: 1.5,
    },
    { label: "keys", text: "", colour: PLAIN, share: 0.8, keys: [...keys] },
    { label: "kills", text: `${tally.kills}/${tally.monsters}`, colour: PLAIN, share: 1.3 },
    { label: "secrets", text: `${tally.found}/${tally.secrets}`, colour: PLAIN, share: 1.15 },
  ];
}

/** Each weapon by its slot, and each kind of ammunition. @param {World} world */
function arsenal({ player: { inventory }, rules: { cast } }) {
  const { weapon: held, owned, ammo } = inventory;
  const slots = [...new Set(cast.weapons.map(({ slot }) => slot))].sort().map((slot) => {
    const weapons = cast.weapons.filter((weapon) => weapon.slot === slot);
    const marks = weapons.map((w) => (w === held ? IN_HAND : owned.has(w.name) ? PLAIN : ABSENT));
    return { slot, marks, colour: [IN_HAND, PLAIN].find((c) => marks.includes(c)) ?? ABSENT };
  });
  const stocks = Object.keys(cast.ammo).map((name) => ({
    text: `${name} ${ammo[name] ?? 0}`,
    colour: name === held.ammo ? IN_HAND : ammo[name] ? PLAIN : ABSENT,
  }));
  return { slots, stocks };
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
    const [cells, arms] = [readings(this.world), arsenal(this.world)];
    const state = JSON.stringify([cells, arms]);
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
      this.#centre(pen, text, middle, 14, size, room - 6, colour);
      this.#centre(pen, label, middle, 38, size - 1, room - 4, LABEL);
      if (bar !== undefined) {
        pen.fillStyle = "#2a2c35";
        pen.fillRect(middle - 0.35 * room, 27, 0.7 * room, 2);
        pen.fillStyle = colour;
        pen.fillRect(middle - 0.35 * room, 27, 0.7 * room * Math.min(1, bar), 2);
      }
      Object.entries(keys ? KEY_COLOURS : {}).forEach(([key, keyColour], n) => {
        pen.fillStyle = keys?.some((held) => held === key) ? keyColour : "#2a2c35";
        pen.fillRect(middle + (6 * n - 8) * size, 14 - 3.5 * size, 4 * size, 7 * size);
      });
      left += room;
    }
    this.#drawArsenal(pen, arms, (full - width) / 2, width, size - 1);
  }

  /**
   * @param {Pen} pen @param {ReturnType<typeof arsenal>} arms
   * @param {number} left @param {number} width @param {number} size
   */
  #drawArsenal(pen, { slots, stocks }, left, width, size) {
    const step = (ARMS * width) / (slots.length + 1);
    slots.forEach(({ slot, marks, colour }, n) => {
      const middle = left + (n + 1) * step;
      this.#centre(pen, `${slot}`, middle, 59, size, step, colour);
      // A slot may hold two weapons, so each has a dash.
      const dash = (step - 2) / marks.length;
      marks.forEach((mark, i) => {
        pen.fillStyle = mark;
        pen.fillRect(middle + (i - marks.length / 2) * dash, 61 + 3 * size, dash - 1, 2);
      });
    });
    const room = ((1 - ARMS) * width) / stocks.length;
    stocks.forEach(({ text, colour }, n) => {
      this.#centre(pen, text, left + ARMS * width + (n + 0.5) * room, 59, size, room - 6, colour);
    });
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
