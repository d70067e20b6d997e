// The parts of the level that are drawn in each frame: changing light, doors, movers and switches.

import { SECRET, neighbours } from "../sim/level.js";
import { KEY_COLOURS, TURN, alongLine, clamp, overlap, pathOf, stroke } from "./canvas.js";
import { darkness } from "./paints.js";

/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {import("./canvas.js").Box} Box */
/** @typedef {import("../sim/level.js").Sector} Sector */
/** @typedef {import("../sim/level.js").Line} Line */

const MOVER_COLOURS = {
  door: "#d8dee6",
  lift: "#58e0e8",
  floor: "#58e0e8",
  ceiling: "#d8dee6",
  crusher: "#ff4438",
};
const [READY, GO, TELEPORT] = ["#ff9a2e", "#52ff7a", "#c77dff"];
const ARROW_GAP = 32;

/** @param {Line} line */
const lengthOf = ({ x1, y1, x2, y2 }) => Math.hypot(x2 - x1, y2 - y1);

export class Fixtures {
  #marks;

  /** @param {import("./ground.js").Ground} ground @param {import("./lettering.js").Lettering} lettering */
  constructor(ground, lettering) {
    this.ground = ground;
    this.lettering = lettering;
    // A line loses its special when it is used up, but its switch stays.
    this.#marks = ground.world.level.lines.flatMap((line) => {
      const { special } = line;
      if (!special || special.manual || special.monsters_only) return [];
      const isSwitch = ["use", "shoot"].includes(special.trigger) && !(line.flags & SECRET);
      const marked = isSwitch || ["exit", "teleport"].includes(special.action);
      return marked ? [{ line, special, isSwitch }] : [];
    });
  }

  /** @param {Pen} pen in map units @param {import("./camera.js").Camera} camera @param {number} time in seconds */
  draw(pen, camera, time) {
    const { world, plan, lit } = this.ground;
    const { box } = camera;
    for (const sector of lit ? [] : plan.flickering) {
      if (!overlap(sector.box, box) || plan.isSolid(sector)) continue;
      pen.fillStyle = `rgb(2 3 12 / ${darkness(sector.light)})`;
      pen.fill(plan.shape(sector), "evenodd");
    }
    for (const sector of world.level.sectors) {
      if (!overlap(sector.box, box) || plan.isSolid(sector)) continue;
      const isDoor = plan.doors.has(sector) || sector.mover?.kind === "door";
      if (!isDoor && !sector.mover && !plan.lifts.has(sector)) continue;
      pen.save();
      pen.clip(plan.shape(sector), "evenodd");
      if (isDoor) this.#door(pen, sector);
      else this.#mover(pen, sector, box, time);
      pen.restore();
    }
    for (const { line, special, isSwitch } of this.#marks) {
      const [x, y] = [(line.x1 + line.x2) / 2, (line.y1 + line.y2) / 2];
      if (!camera.shows(x, y, lengthOf(line) / 2 + 48)) continue;
      if (isSwitch) this.#switch(pen, line, special.key ? KEY_COLOURS[special.key] : READY);
      else if (line.special) this.#beam(pen, line, special.action === "exit" ? GO : TELEPORT, time);
      if (special.action === "exit" && lengthOf(line) >= 24) this.#exitSign(pen, line, x, y);
    }
  }

  /** Two leaves that part as the ceiling rises. @param {Pen} pen @param {Sector} sector */
  #door(pen, sector) {
    const { plan, paints } = this.ground;
    const [face] = sector.lines.filter((l) => l.back).sort((a, b) => lengthOf(b) - lengthOf(a));
    if (!face) return;
    const top = Math.min(...neighbours(sector).map((other) => other.ceiling)) - 4;
    const open = clamp((sector.ceiling - sector.floor) / Math.max(1, top - sector.floor), 0, 1);
    const key = plan.doors.get(sector);
    const colour = key ? KEY_COLOURS[key] : MOVER_COLOURS.door;
    const outside = face.front === sector ? (face.back ?? sector) : face.front;

    const [dx, dy] = [face.x2 - face.x1, face.y2 - face.y1].map((d) => d / (lengthOf(face) || 1));
    const ends = sector.lines.flatMap((l) => [
      [l.x1 - face.x1, l.y1 - face.y1],
      [l.x2 - face.x1, l.y2 - face.y1],
    ]);
    const along = ends.map(([x, y]) => x * dx + y * dy);
    const across = ends.map(([x, y]) => y * dx - x * dy);
    const [left, right] = [Math.min(...along), Math.max(...along)];
    const [near, far] = [Math.min(...across), Math.max(...across)];
    const half = (right - left) / 2;
    const leaf = Math.max(4, half * (1 - open));
    alongLine(pen, face);
    const leaves = new Path2D();
    for (const x of [left + leaf - half, right - leaf]) leaves.rect(x, near, half, far - near);
    pen.fillStyle = paints.band(plan.side(face, outside).upper);
    pen.fill(leaves);
    pen.fillStyle = `${colour}${key ? "70" : "18"}`;
    pen.fill(leaves);
    stroke(pen, leaves, colour, 5);
    stroke(pen, leaves, "#000", 1.5);
  }

  /**
   * Arrows run north as it rises, and south as it sinks.
   * @param {Pen} pen @param {Sector} sector @param {Box} box @param {number} time
   */
  #mover(pen, sector, box, time) {
    const { kind = "lift", direction = 0 } = sector.mover ?? {};
    const colour = MOVER_COLOURS[kind];
    const shape = this.ground.plan.shape(sector);
    if (kind === "crusher" || kind === "ceiling") {
      const low = clamp(1 - (sector.ceiling - sector.floor) / 128, 0, 1);
      pen.fillStyle = `rgb(${kind === "crusher" ? 70 : 0} 0 0 / ${0.75 * low})`;
      pen.fill(shape, "evenodd");
    }
    pen.setLineDash([6, 6]);
    stroke(pen, shape, `${colour}b0`, 5);
    pen.setLineDash([]);

    const [left, bottom, right, top] = sector.box;
    const arrows = new Path2D();
    /** @param {number} x @param {number} y @param {number} way */
    const arrow = (x, y, way) => {
      arrows.moveTo(x - 7, y - 3 * way);
      arrows.lineTo(x, y + 3 * way);
      arrows.lineTo(x + 7, y - 3 * way);
    };
    const [middleX, middleY] = [(left + right) / 2, (bottom + top) / 2];
    if (direction) {
      /** @param {number} from @param {number} through */
      const first = (from, through) =>
        through + Math.floor((from - through) / ARROW_GAP) * ARROW_GAP;
      const [east, north] = [Math.min(right, box[2]), Math.min(top, box[3])];
      const south = first(Math.max(bottom, box[1]), direction * time * 48);
      for (let x = first(Math.max(left, box[0]), middleX); x < east + 8; x += ARROW_GAP) {
        for (let y = south; y < north + 8; y += ARROW_GAP) arrow(x, y, direction);
      }
    } else {
      for (const way of [1, -1]) arrow(middleX, middleY + 6 * way, way);
    }
    stroke(pen, arrows, "#0008", 5);
    stroke(pen, arrows, colour, 2.5);
  }

  /** @param {Pen} pen @param {Line} line @param {string} colour */
  #switch(pen, line, colour) {
    const lamp = line.pressedUntil > this.ground.world.tic ? GO : colour;
    pen.save();
    pen.translate(alongLine(pen, line) / 2, 0);
    pen.fillStyle = `${lamp}28`;
    for (const radius of [17, 12]) {
      pen.beginPath();
      pen.arc(0, 0, radius, 0, TURN);
      pen.fill();
    }
    pen.fillStyle = "#101014";
    pen.fillRect(-9, -5, 18, 10);
    pen.fillStyle = lamp;
    pen.fillRect(-7, -3, 14, 6);
    pen.restore();
  }

  /** @param {Pen} pen @param {Line} line @param {string} colour @param {number} time */
  #beam(pen, line, colour, time) {
    const path = pathOf([line]);
    stroke(pen, path, `${colour}40`, 9 + 4 * Math.sin(5 * time));
    stroke(pen, path, colour, 2);
  }

  /** @param {Pen} pen @param {Line} line @param {number} x @param {number} y */
  #exitSign(pen, line, x, y) {
    const out = 42 / lengthOf(line);
    const width = this.lettering.width("EXIT", 1);
    pen.save();
    pen.translate(x + (line.y2 - line.y1) * out, y - (line.x2 - line.x1) * out * 0.6);
    pen.scale(1.5, -1.5);
    pen.fillStyle = "#04200ce0";
    pen.fillRect(-width / 2 - 3, -6, width + 6, 13);
    this.lettering.write(pen, "EXIT", -width / 2, -3, 1, GO);
    pen.restore();
  }
}
