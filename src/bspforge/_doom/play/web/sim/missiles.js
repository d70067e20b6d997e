// Fireballs, rockets and plasma in flight.

import { FARTHEST, bearing, distance, muzzle, trace, turnTo } from "./aim.js";
import { create, skillOf } from "./cast.js";
import { mindOf } from "./mind.js";
import { tryMove } from "./movement.js";
import { become, hurt, roll } from "./wounds.js";

/** @typedef {import("./world.js").Thing} Thing */
/** @typedef {import("./world.js").World} World */

const FASTEST_HASTENED = 20;
const LONGEST_FLIGHT = 1000;

/** @param {Thing} missile @param {number} speed @param {number} angle */
function steer(missile, speed, angle) {
  missile.angle = angle;
  missile.vx = speed * Math.cos(angle);
  missile.vy = speed * Math.sin(angle);
}

/**
 * @param {World} world @param {Thing} shooter @param {import("./cast.js").Kind} kind
 * @param {number} angle @param {Thing | null} target
 */
export function launch(world, shooter, kind, angle, target) {
  const missile = create(world, kind, shooter.x, shooter.y);
  const { speed: usual = 0 } = kind;
  const speed = Math.max(usual, Math.min(FASTEST_HASTENED, usual * skillOf(world).haste));
  missile.shooter = shooter;
  missile.z = muzzle(shooter) - missile.height / 2;
  steer(missile, speed, angle);
  const slope = target
    ? (muzzle(target) - muzzle(shooter)) / Math.max(speed, distance(shooter, target))
    : trace(world, shooter, angle, FARTHEST).slope;
  missile.vz = speed * slope;
  Object.assign(mindOf(missile), { target, paces: LONGEST_FLIGHT });
}

/** @param {World} world @param {Thing} missile @param {import("./mind.js").Mind} mind */
export function fly(world, missile, mind) {
  const { kind, shooter } = missile;
  // One that has left the map would never meet a wall.
  if (--mind.paces < 0) return world.remove(missile);
  const speed = Math.hypot(missile.vx, missile.vy);
  if (kind.turn && mind.target) {
    const turn = turnTo(missile.angle, bearing(missile, mind.target));
    steer(missile, speed, missile.angle + Math.max(-kind.turn, Math.min(kind.turn, turn)));
  }
  if (kind.smokes) world.happenings.push({ kind: "trail", x: missile.x, y: missile.y });
  const steps = Math.ceil(speed / (2 * missile.radius - 1));
  for (let i = 0; i < steps; i++) {
    missile.z += missile.vz / steps;
    const fit = tryMove(
      world,
      missile,
      missile.x + missile.vx / steps,
      missile.y + missile.vy / steps,
    );
    if (fit.ok && missile.z >= fit.floor && missile.z + missile.height <= fit.ceiling) continue;
    // As in Doom, a monster's missiles do nothing to its own kind.
    if (fit.thing && fit.thing.kind !== shooter?.kind)
      hurt(world, fit.thing, roll(world, kind.damage), shooter, missile.angle);
    world.happenings.push({ kind: "puff", x: missile.x, y: missile.y });
    missile.z = Math.max(missile.floorZ, Math.min(missile.z, missile.ceilingZ - missile.height));
    return become(world, missile);
  }
}
