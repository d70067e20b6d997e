// What each kind of special does to a sector that is at rest, after Doom's EV_DoDoor, EV_DoPlat,
// EV_DoFloor, EV_DoCeiling and EV_BuildStairs.

import { neighbours } from "./level.js";
import { Mover } from "./movers.js";

/** @typedef {import("./level.js").Sector} Sector */
/** @typedef {import("./level.js").Line} Line */
/** @typedef {import("./world.js").World} World */

/**
 * The part of a special that says how a sector moves; special_rules.py exports the values.
 * @typedef {object} Motion
 * @property {number} [speed]
 * @property {number} [wait]
 * @property {string} [way]
 * @property {string} [to]
 * @property {number} [plus]
 * @property {boolean} [crushes]
 * @property {boolean} [endless]
 * @property {string} [copies]
 */

const DOOR_LIP = 4;
const CRUSHER_GAP = 8;
const USUAL_TEXTURE_HEIGHT = 64;

/** @param {Sector} sector @param {"floor" | "ceiling"} plane */
function beside(sector, plane) {
  const heights = neighbours(sector).map((other) => other[plane]);
  return heights.length ? heights : [sector[plane]];
}

/** @param {World} world @param {Sector} sector */
function shortestLowerTexture({ map }, sector) {
  const sides = sector.lines.flatMap(({ index, back }) =>
    back ? [map.lines[index].front, map.lines[index].back] : [],
  );
  const heights = sides.flatMap(
    (n) => map.art?.textures[map.sides[n ?? 0].lower ?? ""]?.height ?? [],
  );
  return heights.length ? Math.min(...heights) : USUAL_TEXTURE_HEIGHT;
}

/** @type {Record<string, (sector: Sector, world: World) => number>} */
const HEIGHTS = {
  "own floor": (sector) => sector.floor,
  "lowest floor": (sector) => Math.min(sector.floor, ...beside(sector, "floor")),
  "highest floor": (sector) => Math.max(...beside(sector, "floor")),
  "next floor": (sector) => {
    const higher = beside(sector, "floor").filter((floor) => floor > sector.floor);
    return higher.length ? Math.min(...higher) : sector.floor;
  },
  "lowest ceiling": (sector) => Math.min(sector.ceiling, ...beside(sector, "ceiling")),
  "highest ceiling": (sector) => Math.max(...beside(sector, "ceiling")),
  "lower texture": (sector, world) => sector.floor + shortestLowerTexture(world, sector),
};

/** @param {Sector} sector @param {Sector} model */
function imitate(sector, model) {
  [sector.floorFlat, sector.special] = [model.floorFlat, model.special];
}

/** @typedef {(world: World, sector: Sector, motion: Motion, line: Line | null) => void} Action */

/** @type {Record<string, Action>} */
export const ACTIONS = {
  door(world, sector, { speed = 2, wait = 150, way }) {
    const open = Math.min(...beside(sector, "ceiling")) - DOOR_LIP;
    /** @type {Record<string, import("./movers.js").Leg[]>} */
    const legs = {
      open: [{ to: open }],
      close: [{ to: sector.floor }],
      "open and close": [{ to: open }, { to: sector.floor, after: wait, blocked: "return" }],
      "close and open": [
        { to: sector.floor, blocked: "return" },
        { to: sector.ceiling, after: wait },
      ],
    };
    new Mover(world, sector, "door", speed, legs[way ?? "open"]);
  },

  lift(world, sector, { speed = 4, wait, endless }) {
    const top = endless ? Math.max(sector.floor, ...beside(sector, "floor")) : sector.floor;
    const down = { to: HEIGHTS["lowest floor"](sector, world), after: endless ? wait : 0 };
    new Mover(
      world,
      sector,
      "lift",
      speed,
      [down, { to: top, after: wait, blocked: "return" }],
      endless,
    ).wait = 0;
  },

  floor(world, sector, { speed = 1, to = "own floor", plus = 0, crushes, copies }, line) {
    const height = HEIGHTS[to](sector, world);
    const goal = to === "highest floor" && height === sector.floor ? height : height + plus;
    const mover = new Mover(world, sector, "floor", speed, [
      { to: goal, blocked: crushes ? "crush" : "wait" },
    ]);
    if (copies === "neighbour") {
      const model = neighbours(sector).find((other) => other.floor === goal);
      mover.onEnd = () => imitate(sector, model ?? sector);
    } else if (copies && line) {
      sector.floorFlat = line.front.floorFlat;
      if (copies !== "flat")
        sector.special = copies === "flat and special" ? line.front.special : 0;
    }
  },

  ceiling(world, sector, { speed = 1, to = "own floor", plus = 0 }) {
    new Mover(world, sector, "ceiling", speed, [{ to: HEIGHTS[to](sector, world) + plus }]);
  },

  crusher(world, sector, { speed = 1 }) {
    const legs = [
      { to: sector.floor + CRUSHER_GAP, blocked: /** @type {const} */ ("crush") },
      { to: sector.ceiling },
    ];
    new Mover(world, sector, "crusher", speed, legs, true);
  },

  // Each step leads to the one behind its first line that has the same flat.
  stairs(world, first, { speed = 1, plus = 8 }) {
    let height = first.floor;
    for (let step = /** @type {Sector | null | undefined} */ (first); step;) {
      new Mover(world, step, "floor", speed, [{ to: (height += plus) }]);
      /** @type {Sector} */
      const here = step;
      step = here.lines.find(
        ({ front, back }) => front === here && back?.floorFlat === first.floorFlat && !back.mover,
      )?.back;
    }
  },

  donut(world, pillar, { speed = 1 }) {
    const [ring] = neighbours(pillar);
    const model = ring && neighbours(ring).find((other) => other !== pillar);
    if (!model || ring.mover) return;
    new Mover(world, pillar, "floor", speed, [{ to: model.floor }]);
    new Mover(world, ring, "floor", speed, [{ to: model.floor }]).onEnd = () => {
      [ring.floorFlat, ring.special] = [model.floorFlat, 0];
    };
  },
};
