// An OZONE world from above: brushes shaded by the height of their tops, entities and findings.
/** @import {Pen, Point} from "../../../_web/report/pen.js" */

/**
 * A box is its lowest corner and then its highest.
 * @typedef {{line: number, role: string, box: number[], outline?: number[]}} Thing
 * @typedef {{kind: string, severity: string, message: string, remedy: string, file: string,
 *   line: number | null, position: Point | null, boxes: number[][]}} Finding
 * @typedef {{name: string, lines: string[], brushes: Thing[], entities: Thing[], boxes: number,
 *   findings: Finding[]}} Plan The brushes are in the order of their tops.
 * @typedef {{layers: Set<string>, height: number, chosen: number[][]}} Choices
 */

export const LAYERS = {
  headroom: "#ff8a3d",
  findings: "#f5c542",
  entities: "#5fd3b3",
  zones: "#6cc4ff",
};
export const HEADROOM = { lowest: "#ff2e63", highest: "#ffc46b", from: 3, to: 5.25 };
export const TOPS = { lowest: "#1f2638", highest: "#8b98b5" };
/** @type {Record<string, string>} */
export const OUTLINES = { cutter: "#c792ff", hidden: "#7ea0c4", scenery: "#4f9f8c" };
export const ERROR = "#ff6b8f";
const PICK_PIXELS = 7;

/** @type {(ramp: {lowest: string, highest: string}, share: number) => string} */
const shade = ({ lowest, highest }, share) =>
  `color-mix(in srgb, ${highest} ${Math.round(100 * share)}%, ${lowest})`;

/** @param {number[]} box */
const isPoint = (box) => box[0] === box[3] && box[1] === box[4];

/** @param {number[][]} boxes */
function rectangles(boxes) {
  const path = new Path2D();
  for (const [left, bottom, , right, top] of boxes)
    path.rect(left, bottom, right - left, top - bottom);
  return path;
}

/** @param {Thing} thing */
function shapeOf({ outline, box }) {
  if (!outline?.length) return rectangles([box]);
  const path = new Path2D();
  for (let i = 0; i < outline.length; i += 2) path.lineTo(outline[i], outline[i + 1]);
  path.closePath();
  return path;
}

/** @param {number[][]} boxes */
export const extentOf = (boxes) =>
  boxes.reduce(
    (all, box) => all.map((end, i) => (i < 3 ? Math.min : Math.max)(end, box[i])),
    boxes[0] ?? [0, 0, 0, 0, 0, 0],
  );

export class WorldPlan {
  /** @param {Plan} plan */
  constructor(plan) {
    // Shades go by rank, so that one tower does not leave all floors alike.
    const tops = [...new Set(plan.brushes.map(({ box }) => box[5]))];
    const shades = new Map(
      tops.map((top, rank) => [top, shade(TOPS, rank / (tops.length - 1 || 1))]),
    );
    this.brushes = plan.brushes.map((brush) => ({
      ...brush,
      path: shapeOf(brush),
      colour: shades.get(brush.box[5]) ?? TOPS.lowest,
    }));
    this.points = plan.entities.filter(({ box }) => isPoint(box));
    this.zones = plan.entities.filter(({ box }) => !isPoint(box));
    this.low = plan.findings.filter(({ kind }) => kind === "low-headroom");
    this.others = plan.findings.filter(({ kind, position }) => position && kind !== "low-headroom");
    this.extent = extentOf(
      (plan.brushes.length ? plan.brushes : plan.entities).map(({ box }) => box),
    );
  }

  /**
   * @param {Pen} pen
   * @param {Choices} choices
   */
  paint(pen, { layers, height, chosen }) {
    const { context } = pen;
    /** @param {number[]} box */
    const shows = (box) => box[2] <= height && pen.shows(box[0], box[1], box[3], box[4]);
    context.lineWidth = pen.pixel;
    for (const { box, path, role, colour } of this.brushes) {
      if (!shows(box)) continue;
      if (role === "solid") pen.fill(path, colour);
      context.strokeStyle = OUTLINES[role] ?? "#c8d4f040";
      context.stroke(path);
      pen.work++;
    }
    for (const { boxes } of layers.has("headroom") ? this.low : []) {
      const gap = boxes[0][5] - boxes[0][2];
      const colour = shade(HEADROOM, (gap - HEADROOM.from) / (HEADROOM.to - HEADROOM.from));
      const path = rectangles(boxes.filter(shows));
      pen.fill(path, colour);
      context.strokeStyle = colour; // so that a sliver shows from afar
      context.stroke(path);
      pen.work += boxes.length;
    }
    if (layers.has("zones")) {
      context.strokeStyle = LAYERS.zones;
      context.setLineDash([6 * pen.pixel, 4 * pen.pixel]);
      context.stroke(rectangles(this.zones.map(({ box }) => box).filter(shows)));
      context.setLineDash([]);
    }
    for (const { box, role } of layers.has("entities") ? this.points : []) {
      if (!shows(box)) continue;
      const isStart = role === "playerstart";
      pen.fill(pen.circle(box[0], box[1], isStart ? 6 : 3), isStart ? "#fff" : LAYERS.entities);
    }
    for (const { position, severity, boxes } of layers.has("findings") ? this.others : []) {
      if (!position || !pen.shows(...position) || boxes[0]?.[2] > height) continue;
      pen.trace(pen.circle(...position, 7), severity === "error" ? ERROR : LAYERS.findings, 1.5);
    }
    for (const box of chosen) {
      pen.trace(isPoint(box) ? pen.circle(box[0], box[1], 12) : rectangles([box]), "#fff");
    }
  }

  /**
   * The box of the lowest brush, other than one that has this very box, in its part of the plan.
   * @param {number[]} box
   */
  groundAt(box) {
    /** @param {number[]} other */
    const meets = (other) => [0, 1].every((i) => other[i] <= box[i + 3] && box[i] <= other[i + 3]);
    return this.brushes
      .filter((brush) => brush.role === "solid" && meets(brush.box) && `${brush.box}` !== `${box}`)
      .map((brush) => brush.box)
      .sort((a, b) => a[2] - b[2])
      .at(0);
  }

  /**
   * The height to cut at so that no roof covers a box. What is under the ground keeps the ground.
   * @param {number[]} box
   */
  rooflessHeight(box) {
    const ground = this.groundAt(box);
    if (!ground) return this.extent[5];
    return Math.min((box[2] < ground[2] ? ground[5] : box[2]) + 0.01, this.extent[5]);
  }

  /**
   * The entity near a point, or else the highest brush that shows there.
   * @param {Point} at
   * @param {number} pixel
   * @param {Choices} choices
   * @returns {Thing | undefined}
   */
  thingAt([x, y], pixel, { layers, height }) {
    const near = this.points.find(
      ({ box }) => box[2] <= height && Math.hypot(box[0] - x, box[1] - y) < PICK_PIXELS * pixel,
    );
    if (near && layers.has("entities")) return near;
    return this.brushes.findLast(({ box }) => box[2] <= height && holds(box, [x, y]));
  }

  /**
   * @param {Point} at
   * @param {Choices} choices
   */
  lowSpacesAt(at, { height }) {
    return this.low.flatMap(({ boxes }) =>
      boxes.filter((box) => box[2] <= height && holds(box, at)),
    );
  }
}

/** @type {(box: number[], at: Point) => boolean} */
const holds = (box, [x, y]) => box[0] <= x && x <= box[3] && box[1] <= y && y <= box[4];
