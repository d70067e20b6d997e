// The camera and the canvas. While the camera moves over a crowded picture, the browser only slides
// the last one about; it is painted again when the camera rests.
import { Pen } from "./pen.js";
/** @import {Camera, Point} from "./pen.js" */

const QUICK_WORK = 4000; // a picture of up to this many shapes is repainted on every move
const REST_MILLISECONDS = 140;
const CLOSEST = 32;
const LEAST_SPAN = 64;
const MARGIN = 0.92;

export class Viewport {
  /** @type {Camera} */
  camera = { x: 0, y: 0, scale: 1 };
  #painted = { ...this.camera, work: 0 };
  #bounds = [0, 0, 0, 0];
  #isFitted = true;
  #frame = 0;
  #timer = 0;

  /**
   * @param {HTMLElement} stage
   * @param {HTMLCanvasElement} canvas
   * @param {(pen: Pen) => void} paint
   * @param {number} unit The size of the map's unit, in Doom's units.
   */
  constructor(stage, canvas, paint, unit = 1) {
    this.unit = unit;
    this.stage = stage;
    this.canvas = canvas;
    this.paint = paint;
    new ResizeObserver(() => (this.#isFitted ? this.fit() : this.repaint())).observe(stage);
  }

  /**
   * The map coordinates at some pixels from the stage's middle.
   * @param {Point} offset
   * @returns {Point}
   */
  toMap([right, down]) {
    const { x, y, scale } = this.camera;
    return [x + right / scale, y - down / scale];
  }

  get #fittingScale() {
    const [left, bottom, right, top] = this.#bounds;
    const least = LEAST_SPAN / this.unit;
    const across = this.stage.clientWidth / Math.max(right - left, least);
    return MARGIN * Math.min(across, this.stage.clientHeight / Math.max(top - bottom, least));
  }

  fit(bounds = this.#bounds) {
    const [left, bottom, right, top] = (this.#bounds = bounds);
    this.camera = { x: (left + right) / 2, y: (bottom + top) / 2, scale: this.#fittingScale };
    this.#isFitted = true;
    this.repaint();
  }

  /**
   * @param {Point} point
   * @param {number} span How many units to show across, at most.
   */
  goTo([x, y], span) {
    const pixels = Math.min(this.stage.clientWidth, this.stage.clientHeight);
    this.camera = { x, y, scale: Math.max(pixels / span, this.#fittingScale) };
    this.#isFitted = false;
    this.repaint();
  }

  /** @param {Point} pixels */
  drag([right, down]) {
    [this.camera.x, this.camera.y] = this.toMap([-right, -down]);
    this.#isFitted = false;
    if (this.#painted.work <= QUICK_WORK) this.repaint();
    else this.#slide();
  }

  /**
   * @param {number} factor
   * @param {Point} about The offset that stays in place.
   */
  zoom(factor, about = [0, 0]) {
    const [x, y] = this.toMap(about);
    const scale = Math.min(
      Math.max(this.camera.scale * factor, this.#fittingScale / 4),
      CLOSEST * this.unit,
    );
    this.camera = { x, y, scale };
    this.drag(about);
  }

  #slide() {
    const { x, y, scale } = this.camera;
    const shift = `${(this.#painted.x - x) * scale}px, ${(y - this.#painted.y) * scale}px`;
    this.canvas.style.transform = `translate(${shift}) scale(${scale / this.#painted.scale})`;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.repaint(), REST_MILLISECONDS);
  }

  repaint() {
    clearTimeout(this.#timer);
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      const { canvas, stage } = this;
      const width = Math.round(stage.clientWidth * devicePixelRatio);
      const height = Math.round(stage.clientHeight * devicePixelRatio);
      if (canvas.width !== width || canvas.height !== height) {
        Object.assign(canvas, { width, height });
      }
      canvas.style.transform = "";
      const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      const pen = new Pen(context, this.camera);
      this.paint(pen);
      this.#painted = { ...this.camera, work: pen.work };
    });
  }
}
