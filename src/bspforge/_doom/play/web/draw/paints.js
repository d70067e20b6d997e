// Patterns and sprites cut from the sheet, and the plain colours that stand in for them.

import { cached, clamp, newPen, stroke } from "./canvas.js";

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

/**
 * Marks that repeat over a floor, at half a map unit to a pixel.
 * @param {number} side @param {string} marks an SVG path @param {string} colour @param {number} width
 */
function hatching(side, marks, colour, width, wash = "#0000") {
  const pen = newPen(side, side);
  pen.fillStyle = wash;
  pen.fillRect(0, 0, side, side);
  stroke(pen, new Path2D(marks), colour, width);
  return patternOf(pen.canvas, 0.5, -0.5);
}

export class Paints {
  hazard = hatching(48, "M-24 24l48-48M-24 72l96-96M24 72l48-48", "#ff7a1e2c", 12);
  water = hatching(96, "M8 24q8-8 16 0t16 0M56 72q8-8 16 0t16 0", "#bfe0ff70", 2, "#1450b450");
  ice = hatching(96, "M12 36l20-20M26 36l10-10M60 84l20-20", "#ffffff90", 2, "#d8f4ff38");
  mud = hatching(64, "M8 12h8M40 28h8M20 50h8", "#00000070", 5, "#3a220c60");
  /** It points east. */
  wind = hatching(128, "M8 32h40l-10-7M72 96h40l-10-7", "#ffffff80", 3);
  /** Shows that a plain colour scrolls. */
  grain = hatching(64, "M12 16h8M44 48h8", "#00000050", 8);
  /** Each animated flat's cycle. @type {Map<string, {frames: string[], tics: number}>} */
  cycles = new Map();
  /** @type {Map<string, CanvasPattern | string>} */
  #patterns = new Map();
  /** @type {Map<Picture, HTMLCanvasElement[]>} */
  #sprites = new Map();

  /** @param {import("../document.js").Art | null} art @param {HTMLImageElement | null} sheet */
  constructor(art, sheet) {
    this.art = sheet && art;
    this.sheet = sheet;
    for (const cycle of this.art?.flat_cycles ?? []) {
      for (const frame of cycle.frames) this.cycles.set(frame, cycle);
    }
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

  /** The frame of an animated flat that shows at a tic. @param {string} name @param {number} tic */
  frameOf(name, tic) {
    const { frames, tics } = this.cycles.get(name) ?? { frames: [name], tics: 1 };
    return frames[(frames.indexOf(name) + Math.floor(tic / tics)) % frames.length];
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
