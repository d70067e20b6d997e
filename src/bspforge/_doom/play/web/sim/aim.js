// Angles and distances between things, and what lies in a line of fire.

/** @typedef {import("./world.js").Thing} Thing */

export const FARTHEST = 2048;
const STEEPEST = 1;

/** @param {Thing} a @param {Thing} b */
export function distance(a, b) {
  return Math.sqrt((b.x - a.x) ** 2 + (b.y - a.y) ** 2);
}

/** @param {Thing} from @param {Thing} to */
export function bearing(from, to) {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

/** The shorter turn from one angle to another. @param {number} from @param {number} to */
export function turnTo(from, to) {
  return Math.atan2(Math.sin(to - from), Math.cos(to - from));
}

/** The height that it shoots from. @param {Thing} thing */
export function muzzle(thing) {
  return thing.z + thing.height / 2 + 4;
}

/**
 * Vertical autoaim, after Doom's P_AimLineAttack: narrows a range of slopes at each opening, until
 * the shot meets a thing that can be hurt or no slope is left.
 * @param {import("./world.js").World} world @param {Thing} shooter
 * @param {number} angle @param {number} range
 */
export function trace(world, shooter, angle, range) {
  const { x, y } = shooter;
  const [cos, sin, z] = [Math.cos(angle), Math.sin(angle), muzzle(shooter)];
  /** @type {{far: number, line?: import("./level.js").Line, thing?: Thing}[]} */
  const stops = world.level
    .crossings(x, y, x + range * cos, y + range * sin)
    .map(({ line, share }) => ({ far: share * range, line }));
  for (const thing of world.things) {
    if (thing.health <= 0 || thing === shooter) continue;
    const along = (thing.x - x) * cos + (thing.y - y) * sin;
    const aside = Math.abs((thing.x - x) * sin - (thing.y - y) * cos);
    if (along > 0 && along - thing.radius < range && aside < thing.radius)
      stops.push({ far: along, thing });
  }
  stops.sort((a, b) => a.far - b.far);

  /** @type {import("./level.js").Line[]} */
  const lines = [];
  /** @param {number} far @param {Thing | null} thing @param {boolean} stopped */
  const end = (far, thing, stopped, slope = 0) => {
    return { x: x + far * cos, y: y + far * sin, thing, stopped, slope, lines };
  };
  let [low, high] = [-STEEPEST, STEEPEST];
  for (const { far, line, thing } of stops) {
    if (thing) {
      const bottom = Math.max(low, (thing.z - z) / far);
      const top = Math.min(high, (thing.z + thing.height - z) / far);
      if (bottom < top) return end(far - thing.radius / 2, thing, true, (bottom + top) / 2);
    } else if (line) {
      const { front, back } = line;
      lines.push(line);
      if (back) {
        low = Math.max(low, (Math.max(front.floor, back.floor) - z) / (far || 1));
        high = Math.min(high, (Math.min(front.ceiling, back.ceiling) - z) / (far || 1));
      }
      if (!back || low >= high) return end(far - 2, null, true);
    }
  }
  return end(range, null, false);
}
