// Words over the game: a card in the middle; a warning, notes and the game's message along the top.

import { TICS_PER_SECOND } from "../sim/world.js";
import { byId } from "./dom.js";

const MESSAGE_TICS = 4 * TICS_PER_SECOND;
const CALM_MS = 700;

const button = byId("notice-action");
const message = byId("message");
let calming = 0;

/** The button ignores the pointer until the clicks that were meant as shots have stopped. */
function awaitCalm() {
  button.ariaDisabled = "true";
  clearTimeout(calming);
  calming = window.setTimeout(() => (button.ariaDisabled = null), CALM_MS);
}

addEventListener("pointerdown", ({ pointerType }) => {
  if (button.ariaDisabled && pointerType === "mouse") awaitCalm();
});
byId("close-notes").onclick = () => showNotes([]);

/**
 * @param {string} title @param {string} [text]
 * @param {{label: string, act(): void, sudden?: boolean, aside?: boolean}} [action] a sudden one
 *   interrupts play; one aside leaves the player in view
 */
export function showNotice(title, text = "", action) {
  byId("notice-title").textContent = title;
  byId("notice-text").textContent = text;
  button.textContent = action?.label ?? "";
  // A key's click has no `detail`.
  button.onclick = ({ detail }) => (detail && button.ariaDisabled) || action?.act();
  button.hidden = !action;
  button.ariaDisabled = null;
  if (action?.sudden) awaitCalm();
  byId("notice").classList.toggle("aside", Boolean(action?.aside));
  byId("notice").hidden = false;
}

export function hideNotice() {
  byId("notice").hidden = true;
  button.onclick = null;
}

/** @param {string | null} text */
export function warn(text) {
  const warning = byId("warning");
  warning.hidden = !text;
  warning.textContent = text;
}

/** They stay until they are closed. @param {string[]} notes */
export function showNotes(notes) {
  byId("notes").hidden = !notes.length;
  byId("notes-text").textContent = notes.join("\n");
}

/** @param {import("../sim/world.js").World} [world] */
export function showMessage(world) {
  const text = world && world.tic < world.message.tic + MESSAGE_TICS ? world.message.text : "";
  if (message.textContent !== text) message.textContent = text;
}
