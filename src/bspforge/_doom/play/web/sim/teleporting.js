// Teleporters to a landing or to a line, after Boom's p_telept.c.

import { isBehind } from "./level.js";
import { hurt } from "./wounds.js";

/** @typedef {import("./level.js").Line} Line */
/** @typedef {import("./specials.js").LineSpecial} LineSpecial */
/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */

export const LETHAL = 10000;
const NUDGE = 2 ** -16;

/** @param {Line} line */
const angleOf = (line) => Math.atan2(line.y2 - line.y1, line.x2 - line.x1);

/**
 * Players and their dolls kill what is in the way; for anything else it blocks the teleporter.
 * @param {World} world @param {Thing} thing @param {number} x @param {number} y
 */
function land(world, thing, x, y) {
  /** @type {Thing[]} */
  const inTheWay = [];
  world.thingsAt(x, y, thing.radius, (other) => {
    if (other !== thing && other.health > 0) inTheWay.push(other);
  });
  if (thing.kind.role !== "player" && inTheWay.length) return false;
  for (const other of inTheWay) hurt(world, other, LETHAL, thing);
  // As in Doom, the lines around the place do not count until the thing next moves.
  const sector = world.level.sectorAt(x, y);
  world.place(thing, x, y, { sector, floor: sector.floor, ceiling: sector.ceiling });
  [thing.lastX, thing.lastY] = [x, y];
  return true;
}

/** Turns a thing and its momentum. @param {Thing} thing @param {number} angle */
function turn(thing, angle) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  [thing.vx, thing.vy] = [thing.vx * cos - thing.vy * sin, thing.vy * cos + thing.vx * sin];
  thing.angle += angle;
}

/** @param {World} world @param {Line} line @param {Thing} thing @param {boolean} reversed */
function toLine(world, line, thing, reversed) {
  const exit = world.level.lines.find(
    (other) => other.id === line.tag && other !== line && other.back,
  );
  if (!exit?.back || !line.tag) return false;
  const [dx, dy] = [line.x2 - line.x1, line.y2 - line.y1];
  const along = Math.abs(dx) > Math.abs(dy) ? (thing.x - line.x1) / dx : (thing.y - line.y1) / dy;
  const share = reversed ? along : 1 - along;
  let [x, y] = [exit.x1 + share * (exit.x2 - exit.x1), exit.y1 + share * (exit.y2 - exit.y1)];

  // It must come out on the side that it goes on from, or it would cross the exit at once.
  const stepsDown = exit.front.floor < exit.back.floor;
  const behind = reversed || (thing === world.player.body && stepsDown);
  const side = angleOf(exit) + (behind ? Math.PI : -Math.PI) / 2;
  if (isBehind(exit, x, y) !== behind)
    [x, y] = [x + NUDGE * Math.cos(side), y + NUDGE * Math.sin(side)];

  const above = thing.z - thing.floorZ;
  if (!land(world, thing, x, y)) return false;
  thing.z = above + Math.max(exit.front.floor, exit.back.floor);
  turn(thing, angleOf(exit) - angleOf(line) + (reversed ? 0 : Math.PI));
  return true;
}

/** @param {World} world @param {Line} line @param {LineSpecial} special */
function landingOf({ things }, { tag }, { thing: id }) {
  const landings = things.filter(
    (other) =>
      (id ? other.id === id : other.kind.role === "destination") &&
      (tag ? other.sector.tag === tag : id),
  );
  return landings.sort((a, b) => a.sector.index - b.sector.index)[0];
}

/** Whether it did. @param {World} world @param {Line} line @param {LineSpecial} special @param {Thing} thing */
export function teleport(world, line, special, thing) {
  if (special.to_line) return toLine(world, line, thing, special.way === "reversed");
  const goal = landingOf(world, line, special);
  const [from, above] = [{ x: thing.x, y: thing.y }, thing.z - thing.floorZ];
  if (!goal || !land(world, thing, goal.x, goal.y)) return false;
  const { silent, facing = silent ? "by line" : "as landing" } = special;
  if (!silent)
    for (const { x, y } of [from, goal]) world.happenings.push({ kind: "teleport", x, y });
  thing.z = thing.floorZ + (silent ? above : 0);
  if (facing === "as landing") [thing.angle, thing.vx, thing.vy, thing.vz] = [goal.angle, 0, 0, 0];
  else if (facing !== "kept")
    turn(thing, angleOf(line) - goal.angle + (facing === "by line" ? Math.PI : -Math.PI) / 2);
  return true;
}
