// The parts of the level that are drawn in each frame: changing light, doors, movers and switches.

import { SECRET, neighbours } from "../sim/level.js";
import { KEY_COLOURS, TURN, alongLine, clamp, overlap, pathOf, stroke } from "./canvas.js";
import { darkness } from "./paints.js";
import { floorLight } from "./plan.js";

/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {import("./canvas.js").Box} Box */
/** @typedef {import("../sim/level.js").Sector} Sector */
/** @typedef {import("../sim/level.js").Line} Line */
/** @typedef {import("../sim/specials.js").LineSpecial} LineSpecial */

const MOVER_COLOURS = {
  door: "#d8dee6",
  lift: "#58e0e8",
  floor: "#58e0e8",
  toggle: "#58e0e8",
  elevator: "#f2e14c",
  ceiling: "#d8dee6",
  crusher: "#ff4438",
};
const [READY, GO, TELEPORT, PLAIN] = ["#ff9a2e", "#52ff7a", "#c77dff", "#f2eee4"];
const ARROW_GAP = 32;
const STRIPE = 8;

/** @param {Line} line */
const lengthOf = ({ x1, y1, x2, y2 }) => Math.hypot(x2 - x1, y2 - y1);

/**
 * A lock's colours, and what more there is to say of it: "skull", "any", "all six".
 * @param {string} key
 */
function lockOf(key) {
  const [first, ...rest] = key.split(" ");
  const colour = /** @type {Record<string, string | undefined>} */ (KEY_COLOURS)[first];
  return colour
    ? { colours: [colour], label: rest.join(" ") }
    : { colours: Object.values(KEY_COLOURS), label: key };
}

/** Outlines a path in stretches of each colour. @param {Pen} pen @param {Path2D} path @param {string[]} colours @param {number} width */
function stripe(pen, path, colours, width) {
  colours.forEach((colour, n) => {
    if (n) pen.setLineDash([0, STRIPE * n, STRIPE, STRIPE * (colours.length - n - 1)]);
    stroke(pen, path, colour, width);
  });
  pen.setLineDash([]);
}

export class Fixtures {
  #marks;

  /** @param {import("./ground.js").Ground} ground @param {import("./lettering.js").Lettering} lettering */
  constructor(ground, lettering) {
    this.ground = ground;
    this.lettering = lettering;
    // A line loses its special when it is used up, but its switch stays.
    this.#marks = ground.world.level.lines.flatMap((line) => {
      const { special } = line;
      if (!special || special.monsters_only || special.trigger === "always") return [];
      if (special.manual && ["door", "lift"].includes(special.action)) return [];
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
      pen.fillStyle = `rgb(2 3 12 / ${darkness(floorLight(sector))})`;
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
      const key = plan.doors.get(sector);
      const [left, bottom, right, top] = sector.box;
      if (key && sector.ceiling <= sector.floor)
        this.#sign(pen, lockOf(key).label, (left + right) / 2, (bottom + top) / 2, 1, PLAIN);
    }
    for (const { line, special, isSwitch } of this.#marks) {
      const [x, y] = [(line.x1 + line.x2) / 2, (line.y1 + line.y2) / 2];
      if (!camera.shows(x, y, lengthOf(line) / 2 + 48)) continue;
      if (isSwitch) this.#switch(pen, line, special);
      else if (line.special) this.#beam(pen, line, special, time);
      if (special.action !== "exit" || lengthOf(line) < 24) continue;
      const out = 42 / lengthOf(line);
      const [dx, dy] = [(line.y2 - line.y1) * out, (line.x1 - line.x2) * out * 0.6];
      this.#sign(pen, "exit", x + dx, y + dy, 1.5, GO);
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
    const colours = key ? lockOf(key).colours : [MOVER_COLOURS.door];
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
    pen.fillStyle = key && colours.length === 1 ? `${colours[0]}70` : `${MOVER_COLOURS.door}18`;
    pen.fill(leaves);
    stripe(pen, leaves, colours, key && colours.length > 1 ? 9 : 5);
    stroke(pen, leaves, "#000", 1.5);
  }

  /**
   * Arrows run north as it rises, and south as it sinks.
   * @param {Pen} pen @param {Sector} sector @param {Box} box @param {number} time
   */
  #mover(pen, sector, box, time) {
    const { kind = this.ground.plan.lifts.get(sector) ?? "lift", direction = 0 } =
      sector.mover ?? {};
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

  /** A lamp to press, or a target to shoot. @param {Pen} pen @param {Line} line @param {LineSpecial} special */
  #switch(pen, line, { key, trigger }) {
    const pressed = line.pressedUntil > this.ground.world.tic;
    const lamps = pressed ? [GO] : key ? lockOf(key).colours : [READY];
    pen.save();
    pen.translate(alongLine(pen, line) / 2, 0);
    /** @param {number} radius */
    const disc = (radius) => {
      const path = new Path2D();
      path.arc(0, 0, radius, 0, TURN);
      return path;
    };
    pen.fillStyle = `${lamps[0]}28`;
    for (const radius of [17, 12]) pen.fill(disc(radius));
    pen.fillStyle = "#101014";
    if (trigger === "shoot") {
      pen.fill(disc(11));
      for (const path of [disc(7), new Path2D("M-13 0H13M0-13V13")]) stripe(pen, path, lamps, 2);
    } else {
      pen.fillRect(-9, -5, 18, 10);
      lamps.forEach((lamp, n) => {
        pen.fillStyle = lamp;
        pen.fillRect(-7 + (14 * n) / lamps.length, -3, 14 / lamps.length, 6);
      });
    }
    pen.restore();
  }

  /** @param {Pen} pen @param {Line} line @param {LineSpecial} special @param {number} time */
  #beam(pen, line, { action, silent }, time) {
    const [path, colour] = [pathOf([line]), action === "exit" ? GO : TELEPORT];
    if (silent) pen.setLineDash([6, 6]);
    else stroke(pen, path, `${colour}40`, 9 + 4 * Math.sin(5 * time));
    stroke(pen, path, colour, 2);
    pen.setLineDash([]);
  }

  /**
   * @param {Pen} pen @param {string} text @param {number} x @param {number} y
   * @param {number} size @param {string} colour
   */
  #sign(pen, text, x, y, size, colour) {
    if (!text) return;
    const width = this.lettering.width(text, 1);
    pen.save();
    pen.translate(x, y);
    pen.scale(size, -size);
    pen.fillStyle = "#04100ce0";
    pen.fillRect(-width / 2 - 3, -6, width + 6, 13);
    this.lettering.write(pen, text, -width / 2, -3, 1, colour);
    pen.restore();
  }
}
