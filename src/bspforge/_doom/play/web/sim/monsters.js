// What a living monster does next, after Doom's A_Look and A_Chase.

import { FARTHEST, bearing, distance, turnTo } from "./aim.js";
import { attack, stray } from "./attacks.js";
import { skillOf } from "./cast.js";
import { animate, enter, mindOf, showStep } from "./mind.js";
import { drift, tryMove } from "./movement.js";
import { canSee } from "./sight.js";
import { chooseHeading, chooseStroll, faceHeading, hover, stroll, walk } from "./walking.js";
import { hurt, roll } from "./wounds.js";

/** @typedef {import("./mind.js").Mind} Mind */
/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */

const LOOK_EVERY = 10;
const MELEE_REACH = 44;
const REACTION_PACES = 8;
const STROLL_SHARE = 0.25;
const AIM_AT_SHADOWS = 0.4;
// Nearer than this to the player, a monster spreads each pace over its tics, to move smoothly.
const SMOOTH_WITHIN = 1024;

/** @param {Thing} thing @param {Thing} target */
export function wake(thing, target) {
  const mind = mindOf(thing);
  mind.target = target;
  mind.paces = 0;
  mind.patience = REACTION_PACES;
}

/** Sets every monster on the player. @param {World} world */
export function wakeAll(world) {
  for (const thing of world.things) if (thing.monster) wake(thing, world.player.body);
}

/**
 * Wakes the monsters in earshot. As in Doom's P_RecursiveSound, noise spreads through open lines
 * and stops at the second line that blocks sound.
 * @param {World} world @param {Thing} maker
 */
export function makeNoise(world, maker) {
  const loudness = new Uint8Array(world.level.sectors.length);
  loudness[maker.sector.index] = 2;
  const reached = [maker.sector];
  for (const sector of reached) {
    for (const { other, muffles } of sector.borders) {
      const left = loudness[sector.index] - (muffles ? 1 : 0);
      if (left <= loudness[other.index]) continue;
      if (Math.min(sector.ceiling, other.ceiling) <= Math.max(sector.floor, other.floor)) continue;
      loudness[other.index] = left;
      reached.push(other);
    }
  }
  for (const thing of world.things) {
    if (!thing.monster || !loudness[thing.sector.index]) continue;
    const mind = mindOf(thing);
    if (mind.ambush) mind.alert = true;
    else if (!mind.target) wake(thing, maker);
  }
}

/** @param {World} world @param {Thing} thing @param {Mind} mind */
function notices({ level, player: { body } }, thing, mind) {
  if (body.health <= 0) return false;
  const ahead = Math.abs(turnTo(thing.angle, bearing(thing, body))) <= Math.PI / 2;
  const close = distance(thing, body) < MELEE_REACH + body.radius;
  return (ahead || close || mind.alert) && canSee(level, thing, body);
}

/** @param {World} world @param {Thing} thing @param {Thing} target */
function canClaw(world, thing, target) {
  return (
    distance(thing, target) < Math.max(MELEE_REACH, 1.5 * thing.radius) + target.radius &&
    target.z <= thing.z + thing.height &&
    thing.z <= target.z + target.height &&
    canSee(world.level, thing, target)
  );
}

/** Likelier when near, as in Doom's P_CheckMissileRange. @param {World} world @param {Thing} thing @param {Thing} target */
function wantsToShoot(world, thing, target) {
  const { attack: how, melee } = thing.kind;
  const far = distance(thing, target);
  if (!how || far > (how.range ?? FARTHEST)) return false;
  const reluctance = Math.min(200, far - (melee ? 64 : 192));
  return world.random(256) >= reluctance && canSee(world.level, thing, target);
}

/** Whether it began an attack. @param {World} world @param {Thing} thing @param {Mind} mind @param {Thing} target */
function beginsAttack(world, thing, mind, target) {
  const eager = mind.paces <= 0 || skillOf(world).haste > 1;
  if (thing.kind.melee && canClaw(world, thing, target)) enter(thing, "melee");
  else if (mind.patience-- <= 0 && eager && wantsToShoot(world, thing, target))
    enter(thing, "attack");
  else return false;
  return true;
}

/** One tic of roaming or chasing. @param {World} world @param {Thing} thing @param {Mind} mind */
function goAbout(world, thing, mind) {
  const { target } = mind;
  const { body } = world.player;
  const { stride = 0, pace: usual = 1 } = thing.kind;
  const pace = target ? Math.ceil(usual / skillOf(world).haste) : usual;
  const clock = world.tic + mind.phase;
  const onPace = clock % pace === 0;
  const smooth = distance(thing, body) < SMOOTH_WITHIN;
  const far = smooth ? stride / pace : onPace ? stride : 0;
  if (mind.heading >= 0 && (target || clock % 2)) animate(thing, mind);
  if (!target) {
    if (clock % LOOK_EVERY === 0 && notices(world, thing, mind)) return wake(thing, body);
    if (mind.ambush) return;
    if (onPace && --mind.paces < 0) chooseStroll(world, thing, mind);
    if (far && mind.heading >= 0) stroll(world, thing, mind, far * STROLL_SHARE);
    return;
  }
  if (onPace && beginsAttack(world, thing, mind, target)) return;
  if (thing.floats) hover(thing, target);
  if (onPace && (--mind.paces < 0 || mind.heading < 0))
    chooseHeading(world, thing, mind, target, far);
  else if (far && mind.heading >= 0 && !walk(world, thing, mind.heading, far))
    chooseHeading(world, thing, mind, target, far);
  faceHeading(thing, mind);
}

/** @param {World} world @param {Thing} thing @param {Mind} mind @param {Thing} target */
function fight(world, thing, mind, target) {
  const { kind } = thing;
  const event = animate(thing, mind);
  thing.angle = bearing(thing, target);
  if (event === "end") {
    if (kind.refires && canSee(world.level, thing, target)) return showStep(thing, mind, 1);
    mind.patience = 1;
    mind.paces = 0;
    enter(thing, "idle");
  } else if (event !== "strike") return;
  else if (kind.melee && canClaw(world, thing, target)) {
    world.happenings.push({ kind: "blood", x: target.x, y: target.y });
    hurt(world, target, roll(world, kind.melee), thing);
  } else if (mind.state === "attack" && kind.attack) {
    const { body, inventory } = world.player;
    const dim = target === body ? inventory.powers.invisible : target.kind.shadow;
    attack(
      world,
      thing,
      kind.attack,
      target,
      thing.angle + (dim ? stray(world, AIM_AT_SHADOWS) : 0),
    );
  }
}

/** @param {World} world @param {Thing} thing @param {Mind} mind */
function rush(world, thing, mind) {
  animate(thing, mind);
  thing.z = Math.max(thing.floorZ, Math.min(thing.z + thing.vz, thing.ceilingZ - thing.height));
  const fit = tryMove(world, thing, thing.x + thing.vx, thing.y + thing.vy);
  if (fit.ok && (thing.vx || thing.vy)) return;
  thing.vx = thing.vy = thing.vz = 0;
  enter(thing, "idle");
  if (fit.thing) hurt(world, fit.thing, roll(world, thing.kind.attack?.damage), thing);
}

/** @param {World} world @param {Thing} thing @param {Mind} mind */
export function live(world, thing, mind) {
  if (mind.state === "charge") return rush(world, thing, mind);
  if (thing.vx || thing.vy || (thing.z > thing.floorZ && !thing.floats)) drift(world, thing);
  if (mind.target && mind.target.health <= 0) {
    const { body } = world.player;
    mind.target = body.health > 0 ? body : null;
    [mind.grudge, mind.homeX, mind.homeY] = [0, thing.x, thing.y];
    if (mind.state !== "pain") enter(thing, "idle");
  }
  if (mind.state === "idle") goAbout(world, thing, mind);
  else if (mind.state !== "pain" && mind.target) fight(world, thing, mind, mind.target);
  else if (animate(thing, mind) === "end") enter(thing, "idle");
}
