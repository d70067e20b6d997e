// Which part of the map is shown, and how large.

import { clamp } from "./canvas.js";

const LEAD = 56; // how far ahead of the player the camera looks
const LEAP = 200; // a longer move, such as a teleport, is not eased
const [FARTHEST, NEAREST] = [0.3, 3];
// The side of a square with the area that is shown at first, in map units.
const FIELD = 700;

export class Camera {
  x = Infinity;
  y = Infinity;
  /** In the canvas's pixels. */
  width = 1;
  height = 1;
  /** The canvas's pixels to a CSS pixel. */
  ratio = 1;
  /** The canvas's pixels to a map unit. */
  scale = 1;
  /** The pixel at the map's origin: a whole one, so that tiles are copied without blur. */
  originX = 0;
  originY = 0;
  /** @type {import("./canvas.js").Box} */
  box = [0, 0, 0, 0];
  #zoom = 1;
  #wanted = 1;
  #lead = [0, 0];

  get zoom() {
    return this.#wanted;
  }

  /** Sets the zoom at once, without easing. */
  set zoom(zoom) {
    this.#zoom = this.#wanted = zoom;
  }

  get zooming() {
    return this.#zoom !== this.#wanted;
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.#wanted = clamp(this.#wanted * factor, FARTHEST, NEAREST);
  }

  /** @param {number} seconds */
  easeZoom(seconds) {
    this.#zoom *= (this.#wanted / this.#zoom) ** (1 - Math.exp(-14 * seconds));
    if (Math.abs(this.#zoom / this.#wanted - 1) < 0.003) this.#zoom = this.#wanted;
  }

  /** @param {number} x @param {number} y @param {number} angle @param {number} seconds */
  follow(x, y, angle, seconds) {
    /** @param {number} rate */
    const ease = (rate) => 1 - Math.exp(-rate * seconds);
    const fit = clamp(Math.sqrt(this.width * this.height) / this.ratio / FIELD, 0.8, 2);
    this.scale = fit * this.#zoom * this.ratio;

    const lead = this.#lead;
    const reach = LEAD / Math.max(1, this.#zoom);
    lead[0] += (reach * Math.cos(angle) - lead[0]) * ease(2.5);
    lead[1] += (reach * Math.sin(angle) - lead[1]) * ease(2.5);
    if (Math.hypot(x - this.x, y - this.y) > LEAP) [this.x, this.y] = [x, y];
    this.x += (x + lead[0] - this.x) * ease(12);
    this.y += (y + lead[1] - this.y) * ease(12);

    this.originX = Math.round(this.width / 2 - this.x * this.scale);
    this.originY = Math.round(this.height / 2 + this.y * this.scale);
    this.box = [...this.toMap(0, this.height), ...this.toMap(this.width, 0)];
  }

  /** The map coordinates of a canvas pixel. @param {number} x @param {number} y @returns {[number, number]} */
  toMap(x, y) {
    return [(x - this.originX) / this.scale, (this.originY - y) / this.scale];
  }

  /** @param {number} x @param {number} y @param {number} margin */
  shows(x, y, margin) {
    const { box } = this;
    return x > box[0] - margin && x < box[2] + margin && y > box[1] - margin && y < box[3] + margin;
  }

  /** Lets a canvas of any resolution be drawn on in map units. @param {import("./canvas.js").Pen} pen */
  aim(pen) {
    const [x, y] = [pen.canvas.width / this.width, pen.canvas.height / this.height];
    pen.setTransform(this.scale * x, 0, 0, -this.scale * y, this.originX * x, this.originY * y);
  }

  /**
   * Covers a square of the map's grid with an image, without seams. The pen must be in pixels.
   * @param {import("./canvas.js").Pen} pen @param {HTMLCanvasElement} image
   * @param {number} column @param {number} row @param {number} size in map units
   */
  cover(pen, image, column, row, size) {
    const [across, down] = [pen.canvas.width / this.width, pen.canvas.height / this.height];
    const side = size * this.scale;
    const [left, right] = [column, column + 1].map((n) =>
      Math.round((this.originX + n * side) * across),
    );
    const [top, bottom] = [row + 1, row].map((n) => Math.round((this.originY - n * side) * down));
    pen.drawImage(image, left, top, right - left, bottom - top);
  }
}

/** The columns and rows of the squares that touch a box. @param {import("./canvas.js").Box} box @param {number} size */
export function* squaresIn([left, bottom, right, top], size) {
  for (let row = Math.floor(bottom / size); row * size <= top; row++) {
    for (let column = Math.floor(left / size); column * size <= right; column++)
      yield [column, row];
  }
}
