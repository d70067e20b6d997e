// The choice of game, kept in the URL as #map=MAP02&skill=4&seed=7.

/** @typedef {{map: string, skill: number, seed: number}} Choice */

/** @param {string} first the map to play if the URL names none @returns {Choice} */
export function readAddress(first) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const skill = Number(fields.get("skill"));
  return {
    map: fields.get("map") || first,
    skill: [1, 2, 3, 4, 5].includes(skill) ? skill : 3,
    seed: Number(fields.get("seed") ?? 1) >>> 0,
  };
}

/** @param {Choice} choice */
export function writeAddress({ map, skill, seed }) {
  location.hash = String(new URLSearchParams({ map, skill: String(skill), seed: String(seed) }));
}
