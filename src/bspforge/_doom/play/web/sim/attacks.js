// Attacks of players and monsters: hitscan, missiles, charges, summons and explosions.

import { FARTHEST, bearing, distance, trace } from "./aim.js";
import { create } from "./cast.js";
import { fitAt } from "./collision.js";
import { enter, mindOf } from "./mind.js";
import { launch } from "./missiles.js";
import { canSee } from "./sight.js";
import { shoot } from "./specials.js";
import { hurt, roll } from "./wounds.js";

/** @typedef {import("./cast.js").Attack} Attack */
/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */

/** A random angle of up to `most` either way, more often small. @param {World} world @param {number} most */
export function stray(world, most) {
  return ((world.random(256) - world.random(256)) / 255) * most;
}

/** @param {World} world @param {Thing} thing @param {Attack} how @param {number} angle */
function firePellet(world, thing, { damage, range, spread = 0, berserk = 1 }, angle) {
  const hit = trace(world, thing, angle + stray(world, spread), range ?? FARTHEST);
  const { x, y } = hit;
  if (!range) world.happenings.push({ kind: "shot", x: thing.x, y: thing.y, toX: x, toY: y });
  if (hit.stopped)
    world.happenings.push({ kind: hit.thing?.kind.states.pain ? "blood" : "puff", x, y });
  for (const line of hit.lines) if (line.special) shoot(world, line, thing);
  const factor = world.player.inventory.powers.berserk ? berserk : 1;
  if (hit.thing) hurt(world, hit.thing, roll(world, damage) * factor, thing);
}

/** @param {Thing} thing @param {number} speed @param {number} angle @param {Thing | null} target */
function charge(thing, speed, angle, target) {
  thing.vx = speed * Math.cos(angle);
  thing.vy = speed * Math.sin(angle);
  thing.vz = target ? ((target.z - thing.z) * speed) / Math.max(speed, distance(thing, target)) : 0;
  enter(thing, "charge");
}

/** @param {World} world @param {Thing} thing @param {Attack} how @param {number} angle */
function summon(world, thing, { summons = "", most = 0 }, angle) {
  const kind = world.rules.cast.kinds[summons];
  if (world.things.filter((other) => other.kind === kind).length >= most) return;
  const far = 1.5 * (thing.radius + kind.radius);
  const [x, y] = [thing.x + far * Math.cos(angle), thing.y + far * Math.sin(angle)];
  const born = create(world, kind, x, y, angle);
  born.z = Math.max(born.z, thing.z);
  if (!fitAt(world, born, x, y).ok || !canSee(world.level, thing, born)) return world.remove(born);
  const { target } = mindOf(thing);
  mindOf(born).target = target;
  attack(world, born, kind.attack ?? {}, target);
}

/** @param {World} world @param {Thing} thing @param {Attack} how @param {Thing | null} target */
export function attack(world, thing, how, target, aim = thing.angle) {
  for (const turn of how.fan ?? [0]) {
    const angle = aim + turn;
    for (let i = 0; i < (how.pellets ?? 0); i++) firePellet(world, thing, how, angle);
    if (how.missile) launch(world, thing, world.rules.cast.kinds[how.missile], angle, target);
    if (how.charge) charge(thing, how.charge, angle, target);
    if (how.summons) summon(world, thing, how, angle);
    if (how.burn && target && canSee(world.level, thing, target)) {
      world.happenings.push({ kind: "explosion", x: target.x, y: target.y });
      hurt(world, target, how.burn, thing);
    }
  }
}

/** An explosion's damage, after Doom's P_RadiusAttack and A_BFGSpray. @param {World} world @param {Thing} effect */
export function burst(world, effect) {
  const { x, y, shooter } = effect;
  const { blast = 0, spray } = effect.kind;
  world.happenings.push({ kind: "explosion", x, y });
  for (const thing of world.things) {
    if (thing.health <= 0 || thing.kind.blastproof) continue;
    const gap = Math.max(0, Math.max(Math.abs(thing.x - x), Math.abs(thing.y - y)) - thing.radius);
    if (gap < blast && canSee(world.level, effect, thing))
      hurt(world, thing, Math.ceil(blast - gap), shooter, bearing(effect, thing));
  }
  if (!spray || !shooter) return;
  for (let ray = 0; ray < spray.rays; ray++) {
    const angle = effect.angle + spray.arc * (ray / spray.rays - 0.5);
    const { thing } = trace(world, shooter, angle, FARTHEST / 2);
    if (!thing) continue;
    world.happenings.push({ kind: "blood", x: thing.x, y: thing.y });
    hurt(world, thing, roll(world, spray.damage), shooter);
  }
}
