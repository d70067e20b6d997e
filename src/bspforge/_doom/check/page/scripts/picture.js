// One map with its layers, painted back to front.
import { heading, swatches } from "../../../../_web/report/dom.js";
import { FILL, HEAT, Shading, gridLines } from "./grids.js";
import { outline } from "./sectors.js";
import { carve } from "./tree.js";
/** @import {Heat, Level, Point} from "./data.js" */
/** @import {Pen} from "../../../../_web/report/pen.js" */

/**
 * @typedef {object} Choices
 * @property {Heat} [heat]
 * @property {Set<string>} layers
 * @property {{own: Path2D, seen: Path2D}} [sector]
 * @property {{at: Point, angle?: number}} [spot]
 * @property {{ends: number[], places: number[], floor: Path2D, boxes: number[][]}} [lit] The
 *   selected records.
 */

export const LAYERS = {
  partitions: "#ffa94d",
  splits: "#ff8cf0",
  subsectors: "#7fe0d0",
  blockmap: "#b494ff",
  things: "#b7e07a",
  findings: "#f5c542",
};
const FIELD_PIXELS = 260;
const [ERROR, LIT, SEEN] = ["#ff6b8f", "#4df3ff", "#3d9be0"];

/** @type {Record<string, [string, string, string][]>} Each sign, its colour and its meaning. */
const SIGNS = {
  partitions: [["╱", LAYERS.partitions, "partition, bolder near the root"]],
  splits: [["■", LAYERS.splits, "split in a linedef"]],
  subsectors: [["▱", LAYERS.subsectors, "subsector"]],
  things: [["■", LAYERS.things, "thing"]],
  findings: [
    ["○", ERROR, "error"],
    ["△", LAYERS.findings, "warning"],
  ],
};

/**
 * @template T
 * @param {() => T} compute
 */
function once(compute) {
  /** @type {T | undefined} */
  let value;
  return () => (value ??= compute());
}

/**
 * @param {Pen} pen
 * @param {Point} at
 * @param {number} degrees
 */
function paintField(pen, [x, y], degrees) {
  const [angle, reach] = [(degrees * Math.PI) / 180, FIELD_PIXELS * pen.pixel];
  /** @type {(turn: number, length: number) => Point} */
  const ahead = (turn, length) => [
    x + length * reach * Math.cos(angle + turn),
    y + length * reach * Math.sin(angle + turn),
  ];
  const wedge = new Path2D(`M${x} ${y}`);
  wedge.arc(x, y, reach, angle - Math.PI / 4, angle + Math.PI / 4);
  const glow = pen.context.createRadialGradient(x, y, 0, x, y, reach);
  glow.addColorStop(0, "#fff5");
  glow.addColorStop(1, "#ffffff08");
  pen.fill(wedge, glow);
  pen.trace(new Path2D(`M${ahead(-Math.PI / 4, 1)}L${x} ${y}L${ahead(Math.PI / 4, 1)}`), "#fff", 1);
  const tip = ahead(0, 0.3);
  pen.trace(
    new Path2D(`M${x} ${y}L${tip}M${ahead(-0.1, 0.26)}L${tip}L${ahead(0.1, 0.26)}`),
    "#fff",
  );
}

/**
 * @param {Pen} pen
 * @param {NonNullable<Choices["lit"]>} lit
 */
function paintLit(pen, { ends, places, floor, boxes }) {
  pen.fill(floor, `${LIT}38`);
  pen.trace(floor, LIT, ends.length ? 1 : 2);
  pen.lines(ends, "#000b", 7);
  pen.lines(ends, LIT, 4);
  for (let i = 0; i < places.length; i += 2) {
    pen.trace(pen.circle(places[i], places[i + 1], 7), LIT, 3);
  }
  pen.context.setLineDash([6 * pen.pixel, 5 * pen.pixel]);
  for (const [left, bottom, right, top] of boxes) {
    pen.trace(new Path2D(`M${left} ${bottom}H${right}V${top}H${left}Z`), LIT, 1.5);
  }
  pen.context.setLineDash([]);
}

export class Picture {
  /** @param {Level} level */
  constructor(level) {
    const { lines, sides, tree, blockmap } = level;
    this.level = level;
    this.floor = outline(level, () => true);
    /** @param {number} line */
    const isWall = (line) => sides[2 * line] < 0 || sides[2 * line + 1] < 0;
    this.walls = lines.filter((_, i) => isWall(i >> 2));
    this.borders = lines.filter((_, i) => !isWall(i >> 2));
    this.carved = once(() => (tree ? carve(level, tree) : { chords: [], floors: [] }));
    const fullest = blockmap?.cells.reduce((most, count) => Math.max(most, count), 1) ?? 1;
    this.blocks = once(() => blockmap && new Shading(blockmap, FILL, fullest));
    this.shadings = new Map(
      level.heat.map((heat) => [heat, once(() => new Shading(heat.grid, HEAT, heat.limit))]),
    );
  }

  /**
   * Why the map cannot show a layer, if it cannot.
   * @param {string} layer
   */
  lacks(layer) {
    if (layer === "blockmap" && !this.level.blockmap) return "The map has no readable BLOCKMAP";
    const needsTree = ["partitions", "splits", "subsectors"].includes(layer);
    return needsTree && !this.level.tree ? "The map has no usable nodes" : "";
  }

  /**
   * There are none while a sector's sight is shown, as their colours would be taken for it.
   * @param {Choices} choices
   */
  #shadings({ heat, layers, sector }) {
    if (sector) return [];
    return [heat && this.shadings.get(heat)?.(), layers.has("blockmap") ? this.blocks() : null];
  }

  /** @param {Choices} choices */
  legends(choices) {
    const [heat, blocks] = this.#shadings(choices);
    const keys = [
      heat?.legend(`${heading(choices.heat?.name ?? "")} in the worst view`, "over the limit"),
      blocks?.legend("Linedefs in a block", blocks.troubled.length ? "broken list" : undefined),
    ];
    const shown = Object.keys(SIGNS).filter((n) => choices.layers.has(n) && !this.lacks(n));
    const signs = shown.flatMap((name) => SIGNS[name]);
    if (choices.sector) signs.unshift(["■", "#fff", "this sector"], ["■", SEEN, "what it can see"]);
    if (choices.lit) signs.unshift(["━", LIT, "selected"]);
    if (choices.lit?.boxes.length) signs.unshift(["⬚", LIT, "its area"]);
    return [...keys.filter((key) => key !== undefined), ...swatches(signs)];
  }

  /**
   * @param {Pen} pen
   * @param {Choices} choices
   */
  paint(pen, choices) {
    const { context } = pen;
    const { layers, sector, spot, lit } = choices;
    const { tree, things } = this.level;
    const [heat, blocks] = this.#shadings(choices);
    pen.fill(this.floor, "#1c212c");
    pen.work += this.walls.length / 8;
    context.globalCompositeOperation = "source-atop"; // only on the floor
    heat?.paint(pen);
    context.globalCompositeOperation = "source-over";
    context.globalAlpha = heat ? 0.35 : 0.8;
    blocks?.paint(pen);
    context.globalAlpha = 1;
    if (layers.has("subsectors")) this.#paintSubsectors(pen, !heat && !blocks);
    if (sector) pen.fill(sector.seen, `${SEEN}80`);
    if (sector) pen.fill(sector.own, "#ffffff70");
    heat?.paintTrouble(pen);
    blocks?.paintTrouble(pen);
    if (blocks) pen.lines(gridLines(blocks.grid), `${LAYERS.blockmap}40`);
    pen.lines(this.borders, heat ? "#dfe8ff48" : "#8490a890", 0.8);
    pen.lines(this.walls, "#d5dcea", pen.pixel < 2 ? 1.5 : 1);
    if (layers.has("partitions")) this.#paintPartitions(pen);
    const dot = Math.min(Math.max(10 / pen.pixel, 2), 8);
    if (layers.has("things")) pen.dots(things, LAYERS.things, dot);
    if (layers.has("splits") && tree) pen.dots(tree.splits, LAYERS.splits, dot + 1);
    if (layers.has("findings")) this.#paintFindings(pen);
    if (sector) pen.trace(sector.own, "#fff");
    if (lit) paintLit(pen, lit);
    if (spot?.angle !== undefined) paintField(pen, spot.at, spot.angle);
    if (spot) pen.trace(pen.circle(...spot.at, 13), "#fff");
  }

  /**
   * @param {Pen} pen
   * @param {boolean} filled
   */
  #paintSubsectors(pen, filled) {
    const { context } = pen;
    context.strokeStyle = `${LAYERS.subsectors}${filled ? "50" : "b0"}`;
    context.lineWidth = pen.hairline;
    this.carved().floors.forEach(({ corners, box }, n) => {
      if (!pen.shows(box[0], box[1], box[2], box[3])) return;
      pen.work += 4;
      context.beginPath();
      for (let i = 0; i < corners.length; i += 2) context.lineTo(corners[i], corners[i + 1]);
      context.closePath();
      context.fillStyle = `hsl(${(n * 137.5) % 360} 38% ${24 + (n % 3) * 6}%)`;
      if (filled) context.fill();
      context.stroke();
    });
  }

  /**
   * Partitions nearer the root are drawn bolder.
   * @param {Pen} pen
   */
  #paintPartitions(pen) {
    this.carved().chords.forEach((ends, depth) => {
      pen.context.globalAlpha = Math.max(1 - depth / 14, 0.45);
      pen.lines(ends, LAYERS.partitions, Math.max(3 - depth / 2, 0.8));
    });
    pen.context.globalAlpha = 1;
  }

  /**
   * Rings for errors and triangles for warnings.
   * @param {Pen} pen
   */
  #paintFindings(pen) {
    const unit = 3 * pen.pixel;
    for (const { position, severity } of this.level.findings) {
      if (!position || !pen.shows(...position)) continue;
      const triangle = `M${position}m0 ${2 * unit}l${2 * unit} ${-3.4 * unit}h${-4 * unit}z`;
      if (severity === "error") pen.trace(pen.circle(...position, 8), ERROR);
      else pen.trace(new Path2D(triangle), LAYERS.findings, 1.5);
    }
  }
}
