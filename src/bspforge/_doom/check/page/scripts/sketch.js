// A view as the engine draws it, with each visplane or drawseg in a colour of its own, and its
// fixes and culprits. Pointing at any of them names a sector or a linedef.
import { make, number, words } from "../../../../_web/report/dom.js";
import { ints } from "./data.js";
import { fixRows } from "./fixes.js";
/** @import {Culprit, Finding, Level, Records, Sketch} from "./data.js" */

const [COLUMNS, ROWS] = [320, 200];
const HINT = "Point at the picture, or at the map.";
const LIT = [77, 243, 255];

/**
 * Hues a golden angle apart, so that neighbours differ.
 * @param {number} n
 */
const colour = (n) =>
  [0, 1, 2].map((i) => 130 + 90 * Math.cos(n * 2.39996 + i * 2.094) + (n % 3) * 14);
/** @param {number} n */
const grey = (n) => [0, 3, 12].map((tint) => 34 + tint + ((n * 7) % 5) * 9);

/** @param {Culprit[]} culprits */
export function recordsOf(culprits) {
  /** @param {string} record */
  const numbers = (record) => culprits.filter((c) => c.record === record).map((c) => c.index);
  return { sectors: numbers("sector"), linedefs: numbers("linedef") };
}

export class SketchPanel {
  /** @type {Int32Array} */
  #pixels = new Int32Array(COLUMNS * ROWS);
  #canvas = Object.assign(make("canvas", ""), { width: COLUMNS, height: ROWS });
  #caption = make("p", "dim", HINT);
  #pointed = "";

  /**
   * @param {Level} level
   * @param {Sketch} sketch
   * @param {string} limit The name of the one that the view is listed for.
   * @param {(records?: Records) => void} light Shows on the map what is pointed at.
   * @param {Finding} [finding]
   */
  constructor(level, sketch, limit, light, finding) {
    this.level = level;
    this.sketch = sketch;
    this.light = light;
    this.showsPlanes = limit === "visplanes";
    const title = `Each ${this.showsPlanes ? "visplane" : "drawseg"} has a colour of its own`;
    Object.assign(this.#canvas, { role: "img", ariaLabel: title });
    this.#canvas.onpointermove = this.#canvas.onpointerdown = (event) => this.#pointIn(event);
    this.element = make(
      "div",
      "sketch",
      this.#canvas,
      this.#caption,
      make("p", "dim", `${title}.`),
      ...(finding ? fixRows(finding, (records, caption) => this.point(records, caption)) : []),
      make("p", "culprits", `Most of the ${words(limit)} come from:`),
      ...sketch.culprits.map((culprit) => this.#culpritRow(culprit)),
    );
    this.element.onmouseleave = () => this.point();
    ints(sketch.pixels).then((pixels) => {
      this.#pixels = pixels;
      this.#paint({});
    });
  }

  /** @param {Culprit} culprit */
  #culpritRow(culprit) {
    const { record, index, share, reason } = culprit;
    const text = make("span", "", make("b", "records", `${record} ${index}`), ` ${reason}`);
    const row = make("button", "entry culprit", make("b", "", number(share)), text);
    row.onpointerenter = row.onfocus = () => this.point(recordsOf([culprit]), `${record} ${index}`);
    return row;
  }

  /**
   * The numbers of a pixel's visplane and drawseg, or -1.
   * @param {number} column
   * @param {number} row
   */
  #at(column, row) {
    const pixel = this.#pixels[column * ROWS + row];
    return [(pixel & 0xffff) - 1, (pixel >>> 16) - 1];
  }

  /** @param {PointerEvent} event */
  #pointIn({ offsetX, offsetY }) {
    const { clientWidth, clientHeight } = this.#canvas;
    const column = Math.floor((offsetX * COLUMNS) / clientWidth);
    const [plane, wall] = this.#at(column, Math.floor((offsetY * ROWS) / clientHeight));
    const [sector, linedef] = [this.sketch.sectors[plane], this.sketch.linedefs[wall]];
    if (wall >= 0 && !(this.showsPlanes && plane >= 0)) {
      this.point({ linedefs: [linedef] }, `drawseg ${wall + 1}, of linedef ${linedef}`);
    } else if (plane >= 0) {
      this.point({ sectors: [sector] }, `visplane ${plane + 1}, first needed by sector ${sector}`);
    } else this.point();
  }

  /**
   * Lights some records in the picture and on the map.
   * @param {Records} [records]
   */
  point(records, caption = HINT) {
    if (caption === this.#pointed) return;
    this.#pointed = this.#caption.textContent = caption;
    this.#paint(records ?? {});
    this.light(records);
  }

  /** @param {Records} lit */
  #paint({ sectors = [], linedefs = [] }) {
    const { sides } = this.level;
    /** @param {number} line */
    const outlines = (line) => [0, 1].some((side) => sectors.includes(sides[2 * line + side]));
    const planes = this.sketch.sectors.map((sector, n) =>
      sectors.includes(sector) ? LIT : (this.showsPlanes ? colour : grey)(n),
    );
    const walls = this.sketch.linedefs.map((line, n) => {
      if (linedefs.includes(line) || (!this.showsPlanes && outlines(line))) return [255, 255, 255];
      return (this.showsPlanes ? grey : colour)(n);
    });
    const image = new ImageData(COLUMNS, ROWS);
    for (let i = 0; i < COLUMNS * ROWS; i++) {
      const [plane, wall] = this.#at(i % COLUMNS, Math.floor(i / COLUMNS));
      const isLitLine = linedefs.includes(this.sketch.linedefs[wall]);
      const wallFirst = isLitLine || !this.showsPlanes;
      const shown = wallFirst ? (walls[wall] ?? planes[plane]) : (planes[plane] ?? walls[wall]);
      if (shown) image.data.set(shown, 4 * i);
      image.data[4 * i + 3] = 255;
    }
    this.#canvas.getContext("2d")?.putImageData(image, 0, 0);
  }
}
