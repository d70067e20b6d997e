// Text in the WAD's own font, in any colour; or without art, in a system font.

import { cached, newPen } from "./canvas.js";

/** The height of a capital at size 1. */
export const CAPITAL = 7;
const SPACE = 4;
const PLAIN_WIDTH = 6;

export class Lettering {
  /** @type {Map<string, HTMLCanvasElement>} */
  #glyphs = new Map();

  /** @param {import("./paints.js").Paints} paints */
  constructor(paints) {
    this.paints = paints;
    this.font = paints.art?.font.A ? paints.art.font : null;
  }

  /** @param {string} text @param {number} size */
  width(text, size) {
    return size * [...text.toUpperCase()].reduce((sum, letter) => sum + this.#advance(letter), 0);
  }

  /** @param {string} letter */
  #advance(letter) {
    return this.font ? (this.font[letter]?.width ?? SPACE) : PLAIN_WIDTH;
  }

  /**
   * Draws text with its top left corner at x, y.
   * @param {import("./canvas.js").Pen} pen @param {string} text @param {number} x @param {number} y
   * @param {number} size @param {string} colour
   */
  write(pen, text, x, y, size, colour) {
    pen.save();
    pen.imageSmoothingEnabled = false;
    pen.fillStyle = colour;
    if (!this.font) pen.font = `bold ${10 * size}px monospace`;
    for (const letter of text.toUpperCase()) {
      const picture = this.font?.[letter];
      if (picture) {
        const { left, top, width, height } = picture;
        const glyph = cached(this.#glyphs, letter + colour, () => this.#tint(picture, colour));
        pen.drawImage(glyph, x - left * size, y - top * size, width * size, height * size);
      } else if (!this.font) pen.fillText(letter, x, y + CAPITAL * size);
      x += this.#advance(letter) * size;
    }
    pen.restore();
  }

  /** @param {import("../document.js").Picture} picture @param {string} colour */
  #tint(picture, colour) {
    const glyph = this.paints.shaded(picture, 0);
    const { width, height } = glyph;
    const pen = newPen(width, height);
    /** @param {GlobalCompositeOperation} how @param {string | HTMLCanvasElement} what */
    const coat = (how, what) => {
      pen.globalCompositeOperation = how;
      if (typeof what !== "string") return pen.drawImage(what, 0, 0);
      pen.fillStyle = what;
      pen.fillRect(0, 0, width, height);
    };
    coat("source-over", glyph);
    coat("saturation", "#000");
    // Desaturated, Doom's red font is dark grey, so brighten it.
    coat("color-dodge", "#bbb");
    // This keeps a glyph's outline dark.
    coat("multiply", pen.canvas);
    coat("multiply", colour);
    coat("destination-in", glyph);
    return pen.canvas;
  }
}
