// Words over the game: a card in the middle, and a warning along the top.

import { byId } from "./dom.js";

/** @param {string} title @param {string} [text] @param {{label: string, act(): void}} [action] */
export function showNotice(title, text = "", action) {
  byId("notice-title").textContent = title;
  byId("notice-text").textContent = text;
  const button = byId("notice-action");
  button.textContent = action?.label ?? "";
  button.onclick = action?.act ?? null;
  button.hidden = !action;
  byId("notice").hidden = false;
}

export function hideNotice() {
  byId("notice").hidden = true;
  byId("notice-action").onclick = null;
}

/** @param {string | null} text */
export function warn(text) {
  const warning = byId("warning");
  warning.hidden = !text;
  warning.textContent = text;
}
