// Soft pools of light and shadow.

import { cached, newPen } from "./canvas.js";

const SIDE = 128;

/** @type {Map<string, HTMLCanvasElement>} */
const blobs = new Map();

/** A disc that fades to its rim. @param {string} colour */
export function blob(colour) {
  return cached(blobs, colour, () => {
    const pen = newPen(SIDE, SIDE);
    const middle = SIDE / 2;
    const fade = pen.createRadialGradient(middle, middle, 0, middle, middle, middle);
    for (let i = 0; i <= 8; i++)
      fade.addColorStop(i / 8, `rgb(0 0 0 / ${(1 - (i / 8) ** 2) ** 2})`);
    pen.fillStyle = fade;
    pen.fillRect(0, 0, SIDE, SIDE);
    pen.globalCompositeOperation = "source-in";
    pen.fillStyle = colour;
    pen.fillRect(0, 0, SIDE, SIDE);
    return pen.canvas;
  });
}

/**
 * @param {import("./canvas.js").Pen} pen @param {string} colour
 * @param {number} x @param {number} y @param {number} radius @param {number} strength from 0 to 1
 */
export function glow(pen, colour, x, y, radius, strength) {
  pen.save();
  pen.globalCompositeOperation = "lighter";
  pen.globalAlpha = strength;
  // It is smooth already, and smoothing is slow without a graphics card.
  pen.imageSmoothingEnabled = false;
  pen.drawImage(blob(colour), x - radius, y - radius, 2 * radius, 2 * radius);
  pen.restore();
}
