// Patterns and sprites cut from the sheet, and the plain colours that stand in for them.

import { cached, clamp, newPen } from "./canvas.js";

/** @typedef {import("../document.js").Picture} Picture */

/** The width of a wall's band, in map units. */
export const WALL = 12;
const SHADES = 6;

/** How much black covers a light level. The darkest rooms stay readable. @param {number} light */
export function darkness(light) {
  return 0.66 * clamp((216 - light) / 144, 0, 1);
}

/** @param {string} name @param {number} lightness */
function colourOf(name, lightness) {
  const hash = [...name].reduce((sum, c) => Math.imul(sum ^ c.charCodeAt(0), 16777619) >>> 0, 7);
  return `hsl(${hash % 360} 16% ${lightness + ((hash >>> 12) % 10)}%)`;
}

/** @param {HTMLCanvasElement} image @param {number} across @param {number} up */
function patternOf(image, across, up) {
  const pattern = /** @type {CanvasPattern} */ (newPen().createPattern(image, "repeat"));
  pattern.setTransform(new DOMMatrix().scale(across, up));
  return pattern;
}

/**
 * Brightens a texture. Doom's art is so dark that shadows would not show on it.
 * @param {import("./canvas.js").Pen} pen @param {number} strength
 */
function brightened(pen, strength) {
  pen.globalCompositeOperation = "screen";
  pen.globalAlpha = strength;
  pen.drawImage(pen.canvas, 0, 0);
  return pen.canvas;
}

function hazardStripes() {
  const pen = newPen(48, 48);
  pen.strokeStyle = "#ff7a1e2c";
  pen.lineWidth = 12;
  pen.stroke(new Path2D("M-24 24l48-48M-24 72l96-96M24 72l48-48"));
  return patternOf(pen.canvas, 0.5, -0.5);
}

export class Paints {
  hazard = hazardStripes();
  /** @type {Map<string, CanvasPattern | string>} */
  #patterns = new Map();
  /** @type {Map<Picture, HTMLCanvasElement[]>} */
  #sprites = new Map();

  /** @param {import("../document.js").Art | null} art @param {HTMLImageElement | null} sheet */
  constructor(art, sheet) {
    this.art = sheet && art;
    this.sheet = sheet;
  }

  /** @param {Picture} picture */
  #cut(picture, height = picture.height) {
    const { x, y, width } = picture;
    const pen = newPen(width || 1, height || 1);
    pen.imageSmoothingQuality = "high";
    if (this.sheet) pen.drawImage(this.sheet, x, y, width, picture.height, 0, 0, width, height);
    return pen;
  }

  /** A flat's pattern, aligned to the map's grid as in Doom. @param {string} name */
  flat(name) {
    return cached(this.#patterns, `flat ${name}`, () => {
      const picture = this.art?.flats[name];
      return picture ? patternOf(brightened(this.#cut(picture), 0.65), 1, -1) : colourOf(name, 34);
    });
  }

  /** A texture squeezed to the width of a wall's band. @param {string | null | undefined} name */
  band(name) {
    return cached(this.#patterns, `band ${name}`, () => {
      const picture = this.art?.textures[name ?? ""];
      if (!picture) return colourOf(name ?? "", 56);
      return patternOf(brightened(this.#cut(picture, 2 * WALL), 1), 1, -0.5);
    });
  }

  /** @param {Picture} picture @param {number} dark from 0 to 1 */
  shaded(picture, dark) {
    const shade = Math.round(dark * SHADES);
    const shades = cached(this.#sprites, picture, () => /** @type {HTMLCanvasElement[]} */ ([]));
    if (!shades[shade]) {
      const pen = this.#cut(picture);
      pen.globalCompositeOperation = "source-atop";
      pen.globalAlpha = shade / SHADES;
      pen.fillRect(0, 0, picture.width, picture.height);
      shades[shade] = pen.canvas;
    }
    return shades[shade];
  }
}
