// One tic of each thing but the player: monsters, missiles, effects, spawners and corpses.

import { attack, burst } from "./attacks.js";
import { create } from "./cast.js";
import { fitAt } from "./collision.js";
import { animate, enter, mindOf } from "./mind.js";
import { fly } from "./missiles.js";
import { live, wake } from "./monsters.js";
import { drift } from "./movement.js";
import { endanger } from "./sector-effects.js";
import { bossDied } from "./specials.js";

/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */

const MOST_MONSTERS_TO_BREED = 60;

/** The death of a map's last boss may change the map, as in Doom's A_BossDeath. @param {World} world @param {Thing} thing */
export function afterDeath(world, thing) {
  const { bosses, kinds } = world.rules.cast;
  const { kind } = thing;
  const name = world.map.name.toUpperCase();
  if (world.player.body.health <= 0) return;
  for (const boss of bosses) {
    if (kinds[boss.kind] !== kind || (boss.map ?? name) !== name) continue;
    // Any one target that ends the map is enough.
    const needsAll = boss.deed !== "exit" || kind.role === "monster";
    if (needsAll && world.things.some((other) => other.kind === kind && other.health > 0)) return;
    bossDied(world, boss, thing);
  }
}

/** @param {World} world @param {string[]} brood */
function breed(world, brood) {
  const spots = world.things.filter((thing) => thing.kind.role === "spot");
  const alive = world.things.filter((thing) => thing.monster && thing.health > 0);
  if (!spots.length || alive.length >= MOST_MONSTERS_TO_BREED) return;
  const { x, y } = spots[world.random(spots.length)];
  const born = create(world, world.rules.cast.kinds[brood[world.random(brood.length)]], x, y);
  if (fitAt(world, born, x, y).thing) {
    world.tally.monsters--;
    return world.remove(born);
  }
  wake(born, world.player.body);
  world.happenings.push({ kind: "teleport", x, y });
}

/** One tic of anything but the player. @param {World} world @param {Thing} thing */
export function think(world, thing) {
  const { kind } = thing;
  const mind = mindOf(thing);
  if (thing.health > 0 && !thing.floats && kind.role !== "player") endanger(world, thing);
  if (thing.monster && thing.health > 0) return live(world, thing, mind);
  const event = animate(thing, mind);
  if (thing.missile) return fly(world, thing, mind);
  if (kind.role === "effect") {
    if (event === "strike") burst(world, thing);
    else if (event === "end") world.remove(thing);
    return;
  }
  if (kind.role === "player" && (thing.vx || thing.vy)) world.player.inventory.pickUpAt(thing);
  if (thing.vx || thing.vy || thing.z > thing.floorZ) drift(world, thing);
  if (!event) return;
  if (kind.brood && event === "strike") breed(world, kind.brood);
  else if (mind.state === "pain") enter(thing, "idle");
  else if (mind.state !== "death") return;
  else if (event === "strike") attack(world, thing, kind.last_act ?? {}, null);
  else if (event === "rest") afterDeath(world, thing);
  else world.remove(thing);
}
