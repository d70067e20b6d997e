// What the picture knows of each sector: its shape, and whether it is a door or a lift.

import { SECRET } from "../sim/level.js";
import { cached } from "./canvas.js";

/** @typedef {import("../sim/level.js").Sector} Sector */
/** @typedef {import("../sim/level.js").Line} Line */

/** The light on a sector's floor. @param {Sector} sector */
export function floorLight(sector) {
  return (sector.lightFrom ?? sector).light;
}

/** The height of a sector's deep water, or without any, of its floor. @param {Sector} sector */
export function surfaceOf({ floor, heightsFrom }) {
  return Math.max(floor, heightsFrom?.floor ?? floor);
}

export class Plan {
  /** Each door and its key. Secret doors are left out. @type {Map<Sector, import("../sim/specials.js").LineSpecial["key"]>} */
  doors = new Map();
  /** @type {Map<Sector, "lift" | "elevator">} */
  lifts = new Map();
  /** Sectors whose light has changed, which are shaded in each frame. @type {Set<Sector>} */
  flickering = new Set();
  /** Sectors whose floor has scrolled or is animated, which is drawn in each frame. @type {Set<Sector>} */
  flowing = new Set();
  /** @type {Map<Sector, Path2D>} */
  #shapes = new Map();

  /** @param {import("../sim/world.js").World} world */
  constructor({ map, level }) {
    this.map = map;
    for (const { special, back, tag } of level.lines) {
      const action = special?.action;
      if (!special || (action !== "door" && action !== "lift" && action !== "elevator")) continue;
      for (const sector of special.manual ? [back ?? []].flat() : level.tagged(tag)) {
        if (action !== "door") this.lifts.set(sector, action);
        // A door that opens from afar without a key is often a trap's wall.
        else if (special.manual || special.key)
          this.doors.set(sector, special.key ?? this.doors.get(sector));
      }
    }
    for (const [door, key] of this.doors) {
      if (!key && door.lines.some((line) => line.back && line.flags & SECRET))
        this.doors.delete(door);
    }
  }

  /** Whether it is drawn as a wall is. @param {Sector | null} sector */
  isSolid(sector) {
    return !sector || (sector.ceiling <= sector.floor && !this.doors.has(sector));
  }

  /** @param {Sector} sector */
  shape(sector) {
    return cached(this.#shapes, sector, () => {
      const path = new Path2D();
      for (const { outline, holes } of this.map.sectors[sector.index].polygons) {
        for (const ring of [outline, ...holes]) {
          ring.forEach((n, i) => path[i ? "lineTo" : "moveTo"](...this.map.vertices[n]));
          path.closePath();
        }
      }
      return path;
    });
  }

  /** The side of a line that is seen from a sector. @param {Line} line @param {Sector} sector */
  side(line, sector) {
    const { front, back } = this.map.lines[line.index];
    return this.map.sides[(sector === line.front ? front : back) ?? back ?? 0];
  }
}
