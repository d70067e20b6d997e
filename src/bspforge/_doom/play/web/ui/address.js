// The choice of game, kept in the URL as #map=MAP02&skill=4&seed=7&at=64,-128,90&all-keys=1.

/** Each switch's name in the address, which is also its button's id. */
export const SWITCHES = /** @type {const} */ ([
  ["noMonsters", "no-monsters"],
  ["noclip", "no-collision"],
  ["allKeys", "all-keys"],
]);

/** @typedef {(typeof SWITCHES)[number][0]} Switch */
/**
 * `at` is as typed. `file` is the one that a link expects the map to be from.
 * @typedef {{map: string, skill: number, seed: number, at: string | null, file: string | null}
 *   & Partial<Record<Switch, boolean>>} Choice
 */

const WIDEST = 32768;
const SKILLS = [1, 2, 3, 4, 5];

/** @param {string} first the map to play if the URL names none @returns {Choice} */
export function readAddress(first) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const skill = Number(fields.get("skill"));
  return {
    map: fields.get("map") || first,
    skill: SKILLS.includes(skill) ? skill : 3,
    seed: Number(fields.get("seed") ?? 1) >>> 0,
    at: fields.get("at") || null,
    file: fields.get("file") || null,
    ...Object.fromEntries(SWITCHES.map(([key, name]) => [key, (fields.get(name) ?? "0") !== "0"])),
  };
}

/** A remark on each field that `readAddress` passes over. */
export function addressFaults() {
  const known = ["map", "skill", "seed", "at", "file", ...SWITCHES.map(([, name]) => name)];
  return [...new URLSearchParams(location.hash.slice(1))].flatMap(([name, value]) => {
    if (!known.includes(name)) return `The address has ${name}, but takes ${known.join(", ")}.`;
    const isWrong = name === "skill" && !SKILLS.includes(Number(value));
    return isWrong ? `The address has skill=${value}, but needs 1 to 5.` : [];
  });
}

/** The page gets no `hashchange` for it. @param {Choice} choice @param {"pushState" | "replaceState"} how */
export function writeAddress(choice, how) {
  const { map, skill, seed, at } = choice;
  const fields = new URLSearchParams({ map, skill: String(skill), seed: String(seed) });
  if (at) fields.set("at", at);
  for (const [key, name] of SWITCHES) if (choice[key]) fields.set(name, "1");
  history[how](null, "", `#${String(fields).replaceAll("%2C", ",")}`);
}

/** Null unless it is X,Y or X,Y,DEGREES. @param {string} at @returns {import("./placing.js").Place | null} */
export function parsePlace(at) {
  const numbers = at.split(",").map((part) => (part.trim() ? Number(part) : NaN));
  if (![2, 3].includes(numbers.length) || !numbers.every((n) => Math.abs(n) <= WIDEST)) return null;
  const [x, y, degrees] = numbers;
  return { x, y, angle: degrees === undefined ? undefined : (degrees * Math.PI) / 180 };
}
