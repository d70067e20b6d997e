// The box that says what is selected, with its place in forms that can be copied.
import { byId, make } from "../../../../_web/report/dom.js";
import { recordNames } from "./records.js";
/** @import {Finding, Level, Point, Records, Sketch} from "./data.js" */

/**
 * @typedef {object} Selection
 * @property {string} text
 * @property {string | null} [remedy]
 * @property {Records} [records]
 * @property {Point | null} [at]
 * @property {number} [angle]
 * @property {Sketch} [sketch]
 * @property {Finding} [finding]
 */

const COPIED_MILLISECONDS = 1200;

/**
 * @param {string} text
 * @param {string} purpose
 */
function copyButton(text, purpose) {
  const button = Object.assign(make("button", "copy", text), { title: `Copy ${purpose}` });
  button.onclick = async () => {
    getSelection()?.selectAllChildren(button); // for Ctrl-C, where the clipboard is refused
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      return;
    }
    button.classList.add("copied");
    setTimeout(() => button.classList.remove("copied"), COPIED_MILLISECONDS);
  };
  return button;
}

/**
 * @param {Point} at
 * @param {number} angle
 */
function copyButtons(at, angle) {
  const [x, y] = at.map(Math.round);
  return make(
    "span",
    "copies",
    copyButton(`${x}, ${y}`, "the coordinates"),
    copyButton(`--view ${x},${y},${Number(angle.toFixed(1))}`, "a flag for bspforge check"),
    copyButton(`warp ${x} ${y}`, "a console command for ZDoom and its descendants"),
  );
}

/**
 * @param {Level} level
 * @param {Selection} selection
 */
function playButtons({ play }, { at, angle }) {
  const place = at && [...at, ...(angle === undefined ? [] : [angle])].map(Math.round).join(",");
  const link = Object.assign(make("a", "play", at ? "Play from here" : "Play this map"), {
    href: play.link + (place ? `&at=${place}` : ""),
    target: "bspforge-play",
    title: "For this link, bspforge play must be running; the command beside it starts it",
  });
  const command = play.command + (place ? ` --at ${place}` : "");
  return make("span", "copies playing", link, copyButton(command, `this command: ${command}`));
}

/**
 * @param {Level} level
 * @param {Selection} [selection]
 */
export function showSelection(level, selection) {
  if (!selection) return byId("selection").replaceChildren();
  const { text, remedy, records = {}, at, angle = 0 } = selection;
  const parts = [
    make("span", "text", text),
    make("span", "records", recordNames(records)),
    make("span", "dim", remedy ?? ""),
    ...(at ? [copyButtons(at, angle)] : []),
    playButtons(level, selection),
  ];
  byId("selection").replaceChildren(...parts.filter((part) => part.textContent));
}
