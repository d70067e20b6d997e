// The bar along the top.

import { SWITCHES } from "./address.js";
import { byId } from "./dom.js";

/** @typedef {import("./loading.js").MapEntry} MapEntry */

const ZOOM_STEP = 1.25;

const maps = /** @type {HTMLSelectElement} */ (byId("map"));
const skills = /** @type {HTMLSelectElement} */ (byId("skill"));
const help = /** @type {HTMLDialogElement} */ (byId("help"));

/** The maps are listed by file, the user's first. @param {MapEntry[]} entries @param {import("./address.js").Choice} choice */
export function showChoice(entries, choice) {
  const sorted = [...entries].sort((a, b) => Number(b.own) - Number(a.own));
  const groups = [...new Set(sorted.map(({ file }) => file))].map((label) => {
    const group = Object.assign(document.createElement("optgroup"), { label });
    for (const { name, file } of sorted) if (file === label) group.append(new Option(name, name));
    return group;
  });
  maps.replaceChildren(...groups);
  maps.value = choice.map;
  skills.value = String(choice.skill);
  for (const [key, id] of SWITCHES) byId(id).ariaPressed = String(Boolean(choice[key]));
}

/** @param {MapEntry} entry @param {string | null} [title] */
export function showTitle({ name, file }, title) {
  byId("title").textContent = title ?? "";
  byId("file").textContent = file;
  document.title = `${title ?? name} · ${file} · bspforge play`;
}

export function isHelpOpen() {
  return help.open;
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
}

/** A browser makes no click of a tap while another finger is down, as on a stick. @param {TouchEvent} event */
function clickSecondFinger(event) {
  if (!event.touches.length) return;
  for (const { target, clientX, clientY } of event.changedTouches) {
    const button = document.elementFromPoint(clientX, clientY);
    if (button !== target || !(button instanceof HTMLButtonElement)) continue;
    if (event.cancelable) event.preventDefault();
    button.click();
  }
}

/** The keys go back to the game, or they would work the last button or list again. */
function returnKeys() {
  const stage = byId("stage");
  addEventListener("change", () => stage.focus());
  help.addEventListener("close", () => stage.focus());
  addEventListener("click", ({ target, detail }) => {
    if (detail && target instanceof HTMLButtonElement && !help.open) stage.focus();
  });
}

/** @param {import("./session.js").Session} session */
export function connectMenu(session) {
  const more = byId("show-more");
  maps.onchange = () => session.choose({ map: maps.value });
  skills.onchange = () => session.choose({ skill: Number(skills.value) });
  byId("restart").onclick = () => session.restart();
  for (const [key, id] of SWITCHES) byId(id).onclick = () => session.toggle(key);
  byId("fog").onclick = () => {
    session.setFog(!session.fog);
    byId("fog").ariaPressed = String(session.fog);
  };
  byId("pause").onclick = () => session.setPaused(!session.paused);
  byId("zoom-in").onclick = () => session.zoomBy(ZOOM_STEP);
  byId("zoom-out").onclick = () => session.zoomBy(1 / ZOOM_STEP);
  byId("full-screen").onclick = toggleFullScreen;
  byId("full-screen").hidden = !document.fullscreenEnabled;
  byId("show-help").onclick = () => help.showModal();
  help.onkeydown = (event) => {
    if (event.code !== "KeyH" || event.repeat || event.ctrlKey || event.metaKey) return;
    event.stopPropagation(); // or the game would open it again
    help.close();
  };
  more.onclick = () => (more.ariaExpanded = String(more.ariaExpanded === "false"));
  document.querySelector("main")?.addEventListener("pointerdown", () => {
    more.ariaExpanded = "false";
  });
  addEventListener("touchend", clickSecondFinger, { passive: false });
  returnKeys();
}
