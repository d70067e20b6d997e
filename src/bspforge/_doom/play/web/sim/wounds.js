// Damage, pain and death, after Doom's P_DamageMobj and P_KillMobj.

import { bearing } from "./aim.js";
import { create, skillOf } from "./cast.js";
import { enter, mindOf } from "./mind.js";

/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */

const THRUST = 12.5;
const GRUDGE_TICS = 300;
const BEYOND_INVULNERABILITY = 1000;

/** @param {World} world @param {import("./cast.js").Dice} dice */
export function roll(world, [times, sides] = [0, 1]) {
  return times * (1 + world.random(sides));
}

/** Turns a missile or a barrel into its explosion. @param {World} world @param {Thing} thing */
export function become(world, thing) {
  thing.kind = world.rules.cast.kinds[thing.kind.becomes ?? ""];
  thing.missile = thing.solid = false;
  thing.floats = true;
  enter(thing, "idle");
}

/** @param {World} world @param {Thing} victim @param {Thing | null} source */
function kill(world, victim, source) {
  const { kind } = victim;
  victim.health = 0;
  if (kind.becomes) {
    victim.shooter = source;
    return become(world, victim);
  }
  victim.solid = false;
  victim.floats = Boolean(kind.hanging) || (kind.floats && kind.states.death.every((s) => s.tics));
  victim.vz = 0;
  if (!kind.hanging) victim.height /= 4;
  enter(victim, "death");
  if (victim.monster && !kind.uncounted) world.tally.kills++;
  if (victim === world.player.body) world.say("You died");
  if (kind.drops)
    mindOf(create(world, world.rules.cast.kinds[kind.drops], victim.x, victim.y)).dropped = true;
}

/**
 * @param {World} world @param {Thing} victim @param {number} amount @param {Thing | null} source
 * @param {number | null} push the way that it is thrown; away from the source unless given
 * @returns {void}
 */
export function hurt(world, victim, amount, source, push = source && bearing(source, victim)) {
  if (victim.health <= 0 || amount <= 0) return;
  const { kind } = victim;
  const mind = mindOf(victim);
  const { body, inventory } = world.player;
  if (victim === body) amount = Math.floor(amount * skillOf(world).wounds);
  if (mind.state === "charge") {
    victim.vx = victim.vy = victim.vz = 0;
    enter(victim, "idle");
  }
  if (push !== null) {
    victim.vx += (Math.cos(push) * amount * THRUST) / kind.mass;
    victim.vy += (Math.sin(push) * amount * THRUST) / kind.mass;
  }
  if (kind.role === "player" && victim !== body) return hurt(world, body, amount, source, null);
  if (victim === body) {
    if (inventory.powers.invulnerable && amount < BEYOND_INVULNERABILITY) return;
    amount -= inventory.absorb(amount);
    world.happenings.push({ kind: "hurt", x: body.x, y: body.y });
  }
  victim.health -= amount;
  if (victim.health <= 0) return kill(world, victim, source);
  if (world.random(256) < kind.pain_chance) enter(victim, "pain");
  if (!victim.monster || !source || source === victim || source.kind.unprovoking) return;
  mind.patience = 0;
  if (world.tic >= mind.grudge) {
    mind.target = source;
    mind.grudge = world.tic + GRUDGE_TICS;
  }
}
