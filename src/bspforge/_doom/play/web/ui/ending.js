// What follows an exit: the tally, and which map is next.

import { TICS_PER_SECOND } from "../sim/world.js";

/** @type {Record<string, string | undefined>} */
const AFTER_SECRET_EXIT = { MAP15: "MAP31", MAP31: "MAP32" };
/** @type {Record<string, string | undefined>} */
const AFTER_SECRET_MAP = {
  MAP31: "MAP16",
  MAP32: "MAP16",
  E1M9: "E1M4",
  E2M9: "E2M6",
  E3M9: "E3M7",
  E4M9: "E4M3",
};

/**
 * The map that `info` names. Otherwise the one that Doom would go to, if there is one of that name,
 * or else the next in the list.
 * @param {string[]} names @param {string} name @param {boolean} secret
 * @param {import("../document.js").MapDocument["info"]} [info]
 * @returns {string | undefined}
 */
export function nextMap(names, name, secret, info) {
  if (info?.is_last) return undefined;
  const named = (secret && info?.secret_next) || info?.next;
  if (named) return names.find((other) => other.toUpperCase() === named.toUpperCase());
  const hidden = /^E\dM\d$/.test(name) ? `${name.slice(0, 3)}9` : AFTER_SECRET_EXIT[name];
  const wanted = [secret && hidden !== name && hidden, AFTER_SECRET_MAP[name]];
  const later = names.slice(names.indexOf(name) + 1);
  return (
    wanted.map((next) => names.find((other) => other === next)).find(Boolean) ??
    later.find((other) => !names.includes(AFTER_SECRET_MAP[other] ?? ""))
  );
}

/** As in Doom, not into a new episode. @param {import("../sim/world.js").World} world */
export function keepsWeapons({ map }) {
  return Boolean(map.info?.next || !/^E\dM8$/.test(map.name));
}

/** @param {import("../sim/world.js").World} world */
export function tallyOf({ tally, tic }) {
  const seconds = Math.floor(tic / TICS_PER_SECOND);
  return [
    `Kills: ${tally.kills} of ${tally.monsters}`,
    `Secrets: ${tally.found} of ${tally.secrets}`,
    `Time: ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`,
  ].join("\n");
}
