// The player's weapons and frames.

import { FARTHEST, bearing, distance, trace, turnTo } from "./aim.js";
import { attack } from "./attacks.js";
import { animate, enter, mindOf } from "./mind.js";
import { makeNoise } from "./monsters.js";
import { canSee } from "./sight.js";

/** @typedef {import("./world.js").World} World */

/**
 * @typedef {object} Weapon
 * @property {string} name
 * @property {number} slot
 * @property {number} tics from shot to shot
 * @property {string | null} ammo
 * @property {number} cost
 * @property {import("./cast.js").Attack} attack
 */

// Touch controls aim roughly, so a shot that would miss a monster by under this angle turns to it.
const AIM_HELP = 0.15;

/** @param {World} world @param {number} range */
function helpedAim(world, range) {
  const { body } = world.player;
  const straight = trace(world, body, body.angle, range);
  if (straight.thing || straight.lines.some((line) => line.special?.trigger === "shoot"))
    return body.angle;
  let [aim, least] = [body.angle, AIM_HELP];
  for (const thing of world.things) {
    if (!thing.monster || thing.health <= 0) continue;
    const far = distance(body, thing);
    const angle = bearing(body, thing);
    const miss = Math.abs(turnTo(body.angle, angle)) - Math.atan2(thing.radius, far);
    if (miss < least && far - thing.radius < range && canSee(world.level, body, thing))
      [aim, least] = [angle, miss];
  }
  return aim;
}

/** @param {World} world */
function fire(world) {
  const { body, inventory } = world.player;
  const { ammo, cost, tics, attack: how } = inventory.weapon;
  if (!inventory.usable.includes(inventory.weapon)) return inventory.drawBest();
  if (ammo) inventory.ammo[ammo] -= cost;
  inventory.readyAt = world.tic + tics;
  enter(body, "attack");
  makeNoise(world, body);
  attack(world, body, how, null, helpedAim(world, how.range ?? FARTHEST));
  if (!inventory.usable.includes(inventory.weapon)) inventory.drawBest();
}

/** @param {World} world @param {import("./world.js").Command} command */
export function tickPlayer(world, command) {
  const { body, inventory } = world.player;
  const mind = mindOf(body);
  const ended = animate(body, mind) === "end";
  if (body.health <= 0) return;
  const gait = command.east || command.north ? "walk" : "idle";
  if (mind.state !== gait && (ended || mind.state === "walk" || mind.state === "idle"))
    enter(body, gait);
  inventory.tick();
  if (command.weapon !== null && command.weapon !== inventory.lastSlot)
    inventory.choose(command.weapon);
  inventory.lastSlot = command.weapon;
  if (command.fire && world.tic >= inventory.readyAt) fire(world);
}
