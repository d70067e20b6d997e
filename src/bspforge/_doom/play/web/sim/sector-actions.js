// What each kind of special does to a sector, after Doom's EV_DoDoor, EV_DoPlat, EV_DoFloor,
// EV_DoCeiling and EV_BuildStairs, and Boom's generalized ones.

import { heightOf } from "./heights.js";
import { neighbours } from "./level.js";
import { Elevator, Mover, isBusy } from "./movers.js";

/** @typedef {import("./level.js").Sector} Sector */
/** @typedef {import("./level.js").Line} Line */
/** @typedef {import("./movers.js").Leg} Leg */
/** @typedef {import("./movers.js").Plane} Plane */
/** @typedef {import("./world.js").World} World */

/**
 * The part of a special that says how a sector moves. games/specials.py describes the fields.
 * @typedef {object} Motion
 * @property {number} [speed]
 * @property {number} [up_speed]
 * @property {number} [floor_speed]
 * @property {number} [wait]
 * @property {string} [way]
 * @property {string} [to]
 * @property {number} [plus]
 * @property {boolean} [crushes]
 * @property {boolean} [endless]
 * @property {boolean} [once] a crusher makes one stroke
 * @property {boolean} [any_flat]
 * @property {string} [copies] "neighbour" stands for its flat and special
 * @property {boolean} [from_neighbour]
 * @property {boolean} [copies_last]
 * @property {"too" | "instead"} [floor_sinks] as well as a ceiling rises, or if that is busy
 * @property {boolean} [generalized]
 */

const DOOR_LIP = 4;
const CRUSHER_GAP = 8;
const ABOVE_ALL_SPEEDS = 1e5;

/**
 * What a special copies, as a function that gives it to the sector.
 * @param {Sector} sector @param {Sector | undefined} model @param {Plane} plane @param {Motion} motion
 */
function copying(sector, model, plane, { copies }) {
  if (!model || !copies) return () => {};
  const { floorFlat, special } = model;
  return () => {
    if (plane === "floor") sector.floorFlat = floorFlat;
    if (copies !== "flat") sector.special = copies === "flat and no special" ? 0 : special;
  };
}

/** @param {Motion} motion */
const takesNeighbour = ({ copies, from_neighbour }) => from_neighbour || copies === "neighbour";

/** @param {World} world @param {Sector} sector @param {Plane} plane @param {Motion} motion @param {Line | null} line */
function movePlane(world, sector, plane, motion, line) {
  if (isBusy(world, sector, plane)) return false;
  const { speed = 1, to = "own floor", plus = 0, crushes } = motion;
  let height = heightOf(world, sector, to, motion.way === "down" ? -1 : 1);
  const isDooms = plane === "floor" && !motion.generalized;
  if (isDooms && to === "lowest ceiling") height = Math.min(height, sector.ceiling);
  const goal =
    isDooms && to === "highest floor" && height === sector.floor ? height : height + plus;
  const way = (motion.way ? motion.way === "up" : goal > sector[plane]) ? 1 : -1;
  const blocked = crushes ? "crush" : "wait";
  const mover = new Mover(world, sector, plane, [{ way, to: goal, speed, blocked }]);

  const level = to.endsWith("floor") ? "floor" : to.endsWith("ceiling") ? "ceiling" : plane;
  const fromNeighbour = takesNeighbour(motion);
  const model = fromNeighbour ? neighbours(sector).find((s) => s[level] === goal) : line?.front;
  const copy = copying(sector, model, plane, motion);
  if (fromNeighbour || motion.copies_last) mover.onEnd = copy;
  else copy();
  return true;
}

/** @param {World} world @param {Sector} first @param {Motion} motion */
function buildStairs(world, first, { speed = 1, plus = 8, any_flat, generalized }) {
  /** @param {Mover} mover */
  const isUnderWay = (mover) => mover.sector.movers.floor === mover;
  // Boom's generalized stairs stay locked until their last step has arrived.
  /** @param {Sector} step */
  const isFree = (step) =>
    !isBusy(world, step, "floor") && !(generalized && step.flight.some(isUnderWay));
  if (!isFree(first)) return false;
  const flight = [first];
  let height = first.floor + plus;
  for (const step of flight) {
    new Mover(world, step, "floor", [{ way: Math.sign(plus) || 1, to: height, speed }]);
    for (const { front, back } of step.lines) {
      if (front !== step || !back || !(any_flat || back.floorFlat === first.floorFlat)) continue;
      // Vanilla also counts the steps that it skips.
      if (isFree(back) || !world.isBoom) height += plus;
      if (isFree(back) && flight.push(back)) break;
    }
  }
  const movers = flight.flatMap((step) => step.movers.floor ?? []);
  for (const step of generalized ? flight : []) step.flight = movers;
  return true;
}

/** Starts a stopped mover of this kind again. @param {Mover | null} mover @param {string} kind */
function resume(mover, kind) {
  if (!mover?.stopped || (mover.kind === "ceiling" ? "crusher" : mover.kind) !== kind) return false;
  mover.stopped = false;
  return true;
}

/**
 * Each returns whether it did anything.
 * @type {Record<string, (world: World, sector: Sector, motion: Motion, line: Line | null) => boolean>}
 */
export const ACTIONS = {
  door(world, sector, { speed = 2, wait = 0, way = "open" }) {
    if (isBusy(world, sector, "ceiling")) return false;
    const top = heightOf(world, sector, "lowest ceiling", 1) - DOOR_LIP;
    /** @type {Leg} */
    const down = { way: -1, to: "floor", speed };
    /** @type {Record<string, Leg[]>} */
    const legs = {
      open: [{ way: 1, to: top, speed }],
      close: [down],
      "open and close": [
        { way: 1, to: top, speed },
        { ...down, after: wait, blocked: "return" },
      ],
      "close and open": [
        { ...down, blocked: "return" },
        { way: 1, to: sector.ceiling, speed, after: wait },
      ],
    };
    new Mover(world, sector, "door", legs[way]);
    return true;
  },

  lift(world, sector, { speed = 4, wait: after, endless, way, to = "lowest floor", plus = 0 }) {
    if (isBusy(world, sector, "floor"))
      return Boolean(endless) && resume(sector.movers.floor, "lift");
    const { floor } = sector;
    const rises = way === "up";
    const far = heightOf(world, sector, to, rises ? 1 : -1) + plus;
    const high = endless ? heightOf(world, sector, "highest floor", 1) : rises ? far : floor;
    /** @type {Leg[]} */
    const legs = [
      { way: -1, to: rises ? floor : Math.min(far, floor), speed, after },
      { way: 1, to: Math.max(high, floor), speed, after, blocked: "return" },
    ];
    const mover = new Mover(world, sector, "lift", rises ? legs.reverse() : legs, endless);
    if (endless) mover.leg = world.random(2);
    return true;
  },

  toggle(world, sector) {
    if (isBusy(world, sector, "floor")) return resume(sector.movers.floor, "toggle") || true;
    const speed = ABOVE_ALL_SPEEDS;
    const legs = [
      { way: -1, to: sector.ceiling, speed },
      { way: 1, to: sector.floor, speed },
    ];
    new Mover(world, sector, "toggle", legs, true);
    return true;
  },

  floor: (world, sector, motion, line) => movePlane(world, sector, "floor", motion, line),

  ceiling(world, sector, motion, line) {
    const { floor_sinks: sinks, floor_speed: speed = motion.speed } = motion;
    const moves = movePlane(world, sector, "ceiling", motion, line);
    if (!sinks || (moves && sinks === "instead")) return moves;
    return (
      movePlane(world, sector, "floor", { way: "down", to: "lowest floor", speed }, line) || moves
    );
  },

  crusher(world, sector, { speed = 1, up_speed = speed, plus = CRUSHER_GAP, generalized, once }) {
    if (isBusy(world, sector, "ceiling")) return resume(sector.movers.ceiling, "crusher");
    const blocked = speed <= (generalized ? 2 : 1) ? "crush slowly" : "crush";
    /** @type {Leg[]} */
    const legs = [
      { way: -1, to: sector.floor + plus, speed, blocked },
      { way: 1, to: sector.ceiling, speed: up_speed },
    ];
    new Mover(world, sector, "crusher", legs, !once);
    return true;
  },

  elevator(world, sector, { speed = 4, way, to = "", plus = 0 }, line) {
    if (sector.mover) return false;
    const goal =
      to === "front floor"
        ? (line?.front ?? sector).floor
        : heightOf(world, sector, to, way === "down" ? -1 : 1) + plus;
    const rises = way ? way === "up" : goal > sector.floor;
    new Elevator(world, sector, { way: rises ? 1 : -1, to: goal, speed });
    return true;
  },

  stairs: buildStairs,

  donut(world, pillar, { speed = 1 }) {
    const [ring] = neighbours(pillar);
    const model = ring?.lines.find(({ back }) => back && back !== pillar)?.back;
    if (!model || isBusy(world, pillar, "floor") || isBusy(world, ring, "floor")) return false;
    const rising = new Mover(world, ring, "floor", [{ way: 1, to: model.floor, speed }]);
    rising.onEnd = copying(ring, model, "floor", { copies: "flat and no special" });
    new Mover(world, pillar, "floor", [{ way: -1, to: model.floor, speed }]);
    return true;
  },

  change(_, sector, motion, line) {
    const beside = neighbours(sector).find((other) => other.floor === sector.floor);
    copying(sector, takesNeighbour(motion) ? beside : line?.front, "floor", motion)();
    return true;
  },
};
