// The kinds of things, and creating them. What each kind is and does comes from cast_rules.py.

import { Mind, enter, mindOf } from "./mind.js";

/** @typedef {import("./world.js").World} World */

/** [factor, sides]: the factor times one throw of a die. @typedef {[number, number]} Dice */

/** One frame of a state. With 0 tics it lasts for ever. @typedef {{frame: string, tics: number, strikes: boolean}} Step */

/**
 * Kinds are named by their keys in `Cast.kinds`; angles are radians.
 * @typedef {object} Attack
 * @property {number} [pellets] how many hitscan shots it fires
 * @property {number} [spread] the most that a pellet strays
 * @property {Dice} [damage] of a pellet or a charge
 * @property {number} [berserk] a factor for the damage, with that power
 * @property {number} [range]
 * @property {string} [missile]
 * @property {number} [charge] the speed at which it throws itself
 * @property {string} [summons]
 * @property {number} [most] it summons no more while this many exist
 * @property {number} [burn] damage to a target in sight
 * @property {number[]} [fan] the attack is repeated at each of these angles
 */

/**
 * @typedef {object} Kind
 * @property {string} name
 * @property {"player" | "monster" | "target" | "missile" | "effect" | "pickup" | "decoration"
 *   | "destination" | "spawner" | "spot"} role a target can be hurt but does nothing
 * @property {string | null} sprite
 * @property {string} colour stands in without art
 * @property {number} radius
 * @property {number} height
 * @property {boolean} solid
 * @property {boolean} floats
 * @property {boolean} bright
 * @property {boolean} shadow
 * @property {number} health
 * @property {number} mass
 * @property {number} pain_chance in 256
 * @property {Record<string, Step[]>} states a monster walks in its "idle" frames
 * @property {boolean} [hanging]
 * @property {number} [stride] how far a monster goes in a pace
 * @property {number} [pace] the tics that a pace takes
 * @property {Dice} [melee]
 * @property {Attack} [attack]
 * @property {Attack} [last_act] an attack that it makes as it dies
 * @property {boolean} [refires] while it sees its target
 * @property {boolean} [uncounted]
 * @property {boolean} [unprovoking] other monsters do not hit back
 * @property {boolean} [blastproof]
 * @property {string} [drops]
 * @property {string} [becomes] the effect that it ends as
 * @property {number} [speed] of a missile
 * @property {Dice} [damage] of a missile
 * @property {number} [turn] of a missile towards its target, a tic
 * @property {boolean} [smokes]
 * @property {number} [blast] an effect's reach, and its damage at the centre
 * @property {{rays: number, arc: number, damage: Dice}} [spray] from an effect's shooter
 * @property {string[]} [brood] the kinds that a spawner creates at the "spot" things
 * @property {import("./inventory.js").Gift} [gives]
 * @property {string} [message]
 */

/**
 * @typedef {object} Cast
 * @property {Record<string, Kind>} kinds by a map's type number, or by name if it has none
 * @property {string} player
 * @property {import("./weapons.js").Weapon[]} weapons the most preferred last
 * @property {Record<string, number>} ammo the most that can be carried
 * @property {{weapons: string[], ammo: Record<string, number>}} start
 * @property {{flag: number, wounds: number, ammo: number, haste: number}[]} skills
 * @property {Boss[]} bosses
 */

/**
 * @typedef {object} Boss
 * @property {string | null} map
 * @property {string} kind
 * @property {"lower floor" | "raise floor" | "open door" | "exit" | "special"} deed
 * @property {number} [special]
 * @property {number} tag
 */

const PLAYER_START = 1;
const AMBUSH = 8;
const MULTIPLAYER = 16;

/** @param {World} world */
export function playerKind({ rules: { cast } }) {
  return cast.kinds[cast.player];
}

/** @param {World} world */
export function skillOf(world) {
  return world.rules.cast.skills[world.skill - 1];
}

/** @param {World} world @param {Kind} kind @param {number} x @param {number} y */
export function create(world, kind, x, y, angle = 0) {
  const thing = world.spawn(kind, x, y);
  thing.angle = angle;
  thing.mind = new Mind(thing, world.random(256));
  if (kind.hanging) thing.z = thing.ceilingZ - thing.height;
  if (thing.monster && !kind.uncounted) world.tally.monsters++;
  enter(thing, "idle");
  return thing;
}

/** Player 1's starts but the last become voodoo dolls. @param {World} world @param {boolean} noMonsters */
export function castThings(world, noMonsters) {
  const { things } = world.map;
  const start = things.findLast(({ type }) => type === PLAYER_START);
  for (const record of things) {
    const { x, y, angle, type, flags, id = 0 } = record;
    const kind = world.rules.cast.kinds[type];
    const appears = !(flags & MULTIPLAYER) && flags & skillOf(world).flag;
    if (!kind || (kind.role === "player" ? record === start : !appears)) continue;
    if (noMonsters && (kind.role === "monster" || kind.role === "spawner")) continue;
    const thing = create(world, kind, x, y, (angle * Math.PI) / 180);
    const mind = mindOf(thing);
    thing.id = id;
    mind.ambush = Boolean(flags & AMBUSH);
    // Torches should not flicker in step.
    if (mind.tics) mind.tics = 1 + world.random(mind.tics);
  }
}
