// Paints what seldom changes: walls, floors, steady light, and the edges between heights.

import { STEP } from "../sim/collision.js";
import { IMPASSABLE, USUAL_FRICTION, opening } from "../sim/level.js";
import { alongLine, cached, overlap, pathOf, stroke } from "./canvas.js";
import { WALL, darkness } from "./paints.js";
import { floorLight, surfaceOf } from "./plan.js";

/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {import("../sim/level.js").Sector} Sector */
/** @typedef {import("../sim/level.js").Line} Line */
/** A line between two heights; `high` is Infinity at a wall. @typedef {{line: Line, below: Sector, high: number}} Edge */

/** How far from a line its shadow can fall. */
export const SHADOW_REACH = 32;
const CLIFF = 7;
// How many walls or floors are painted without a break.
const AT_ONCE = 8;

export class Ground {
  /** The light amplifier is on. */
  lit = false;

  /**
   * @param {import("../sim/world.js").World} world
   * @param {import("./plan.js").Plan} plan @param {import("./paints.js").Paints} paints
   */
  constructor(world, plan, paints) {
    this.world = world;
    this.plan = plan;
    this.paints = paints;
  }

  /**
   * It yields after each small part, so that the work can be spread over frames.
   * @param {Pen} pen in map units @param {import("./canvas.js").Box} box @param {number} pixel its size
   */
  *paint(pen, box, pixel) {
    const { level } = this.world;
    const { plan } = this;
    const [x, y] = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
    /** @type {Line[]} */
    const lines = [];
    level.linesAlong(x, y, x, y, box[2] - x + SHADOW_REACH, (line) => void lines.push(line));
    // The same order in every tile, or overlaps would differ across a seam.
    lines.sort((a, b) => a.index - b.index);
    const sectors = level.sectors.filter((s) => overlap(s.box, box, 2) && !plan.isSolid(s));
    const edges = lines.flatMap((line) => this.#edgeAt(line) ?? []);
    const walls = edges.filter((edge) => edge.high === Infinity);

    pen.fillRect(box[0], box[1], box[2] - box[0], box[3] - box[1]);
    pen.lineCap = pen.lineJoin = "round";
    const outline = pathOf(walls.map((edge) => edge.line));
    stroke(pen, outline, "#4a4a54", 2 * WALL + 2);
    for (const [n, wall] of walls.entries()) {
      this.#band(pen, wall, WALL);
      if (n % AT_ONCE === 0) yield;
    }
    for (const [n, sector] of sectors.entries()) {
      this.#floor(pen, sector, pixel);
      if (n % AT_ONCE === 0) yield;
    }
    /** @type {Map<number, Path2D>} */
    const storeys = new Map();
    for (const s of sectors) cached(storeys, s.floor, () => new Path2D()).addPath(plan.shape(s));
    for (const [height, shape] of storeys) {
      pen.save();
      pen.clip(shape, "evenodd");
      this.#relief(pen, height, edges);
      pen.restore();
      yield;
    }
    stroke(pen, outline, "#000c", 1.5);
    this.#fences(pen, lines);
  }

  /** @param {Line} line @returns {Edge | null} */
  #edgeAt(line) {
    const open = [line.front, line.back].flatMap((s) => (s && !this.plan.isSolid(s) ? [s] : []));
    const [below, above] = open.sort((a, b) => a.floor - b.floor);
    if (!below || below.floor === above?.floor) return null;
    return { line, below, high: above?.floor ?? Infinity };
  }

  /** A wall's texture as a strip along its line. A floor or the clip hides half of it. @param {Pen} pen @param {Edge} edge @param {number} width */
  #band(pen, { line, below, high }, width) {
    const { upper, middle, lower, x } = this.plan.side(line, below);
    const name = !line.back ? middle : high === Infinity ? (upper ?? lower) : lower;
    pen.save();
    const length = alongLine(pen, line);
    pen.translate(-x, 0);
    const path = pathOf([{ x1: x, y1: 0, x2: x + length, y2: 0 }]);
    if (high !== Infinity) pen.lineCap = "butt";
    stroke(pen, path, this.paints.band(name), 2 * width);
    const dark = this.lit ? 0 : darkness(this.world.map.sectors[below.index].light);
    stroke(pen, path, `rgb(0 0 0 / ${high === Infinity ? dark / 2 : 0.3 + dark / 2})`, 2 * width);
    pen.restore();
  }

  /** @param {Pen} pen @param {Sector} sector @param {number} pixel */
  #floor(pen, sector, pixel) {
    const { plan, paints } = this;
    const shape = plan.shape(sector);
    const dark = this.lit || plan.flickering.has(sector) ? 0 : darkness(floorLight(sector));
    // A floor that flows is left clear, and shows from beneath the tile.
    const flows = plan.flowing.has(sector);
    if (flows) pen.globalCompositeOperation = "destination-out";
    pen.fillStyle = flows ? "#000" : paints.flat(sector.floorFlat);
    // Smoothed edges would let the background through between sectors.
    pen.globalAlpha = 1 - dark;
    stroke(pen, shape, pen.fillStyle, pixel);
    pen.globalAlpha = 1;
    pen.fill(shape, "evenodd");
    pen.globalCompositeOperation = "source-over";
    for (const coat of [
      surfaceOf(sector) > sector.floor && paints.water,
      sector.friction > USUAL_FRICTION && paints.ice,
      sector.friction < USUAL_FRICTION && paints.mud,
      dark && `rgb(2 3 12 / ${dark})`,
      this.world.rules.sector_specials[sector.special]?.damage && paints.hazard,
    ]) {
      if (!coat) continue;
      pen.fillStyle = coat;
      pen.fill(shape, "evenodd");
    }
  }

  /** Shadows and edges on the floors of one height. @param {Pen} pen @param {number} height @param {Edge[]} edges */
  #relief(pen, height, edges) {
    const over = edges.filter(({ below, high }) => below.floor <= height && high > height);
    const shadows = new Path2D();
    for (const { line, below, high } of over) {
      // The light comes from the north-west.
      const dx = Math.min(2 + 1.6 * Math.sqrt(high - height), 17);
      const dy = -1.25 * dx;
      const { x1, y1, x2, y2 } = line;
      const [ax, ay, bx, by] = below === line.front ? [x1, y1, x2, y2] : [x2, y2, x1, y1];
      if ((bx - ax) * dy >= (by - ay) * dx) continue;
      shadows.moveTo(ax, ay);
      shadows.lineTo(bx, by);
      shadows.lineTo(bx + dx, by + dy);
      shadows.lineTo(ax + dx, ay + dy);
    }
    pen.fillStyle = "#00000858";
    pen.fill(shadows);

    /** @param {Edge} edge */
    const isStep = ({ below, high }) => high - below.floor <= STEP;
    /** @param {Edge[]} some */
    const joined = (some) => pathOf(some.map((edge) => edge.line));
    const feet = over.filter((edge) => edge.below.floor === height);
    const tall = joined(feet.filter((edge) => !isStep(edge)));
    for (const width of [34, 22, 10]) stroke(pen, tall, "#00000020", width);
    stroke(pen, joined(feet.filter(isStep)), "#0007", 3);
    const cliffs = feet.filter((edge) => !isStep(edge) && edge.high !== Infinity);
    stroke(pen, joined(cliffs), "#000b", 2 * CLIFF + 3);
    for (const cliff of cliffs) this.#band(pen, cliff, CLIFF);

    const lips = edges.filter((edge) => edge.high === height);
    stroke(pen, joined(lips.filter(isStep)), "#ffffff60", 3);
    stroke(pen, joined(lips.filter((edge) => !isStep(edge))), "#ffdfa0b0", 4);
  }

  /** Railings, windows and gaps too low to pass. @param {Pen} pen @param {Line[]} lines */
  #fences(pen, lines) {
    const { plan } = this;
    /** @param {Sector | null} sector */
    const isRoom = (sector) => sector && !plan.isSolid(sector) && !plan.doors.has(sector);
    const fences = lines.filter((line) => {
      const { front, back, flags } = line;
      if (!back || !isRoom(front) || !isRoom(back) || front.mover || back.mover) return false;
      const low = opening(line) < this.world.player.body.kind.height;
      return flags & IMPASSABLE || (low && Math.abs(front.floor - back.floor) <= STEP);
    });
    const path = pathOf(fences);
    stroke(pen, path, "#000a", 3.5);
    pen.lineCap = "butt";
    pen.setLineDash([2, 4]);
    stroke(pen, path, "#9aa6b2", 2);
    pen.setLineDash([]);
  }
}
