// Which keys open a lock. A colour alone stands for its card or its skull.

export const COLOURS = /** @type {const} */ (["blue", "yellow", "red"]);
export const KEY_ITEMS = COLOURS.flatMap((colour) => [`${colour} card`, `${colour} skull`]);

/**
 * What the player is told, or null if the lock opens.
 * @param {string} lock @param {import("./inventory.js").Inventory} inventory
 */
export function refusal(lock, { keys, keyItems }) {
  if (lock === "any") return keys.size ? null : "This needs a key";
  if (lock === "all three")
    return keys.size === COLOURS.length ? null : "This needs all three keys";
  if (lock === "all six")
    return keyItems.size === KEY_ITEMS.length ? null : "This needs all six keys";
  if (KEY_ITEMS.includes(lock)) return keyItems.has(lock) ? null : `This needs the ${lock}`;
  return [...keys].some((colour) => colour === lock) ? null : `This needs the ${lock} key`;
}
