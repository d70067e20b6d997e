// The bar along the top.

import { byId } from "./dom.js";

const ZOOM_STEP = 1.25;

const maps = /** @type {HTMLSelectElement} */ (byId("map"));
const skills = /** @type {HTMLSelectElement} */ (byId("skill"));
const help = /** @type {HTMLDialogElement} */ (byId("help"));

/** @param {string[]} names @param {import("./address.js").Choice} choice */
export function showChoice(names, { map, skill }) {
  maps.replaceChildren(...names.map((name) => new Option(name, name)));
  maps.value = map;
  skills.value = String(skill);
}

export function isHelpOpen() {
  return help.open;
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
}

/**
 * @param {import("./session.js").Session} session
 * @param {(change: Partial<import("./address.js").Choice>) => void} choose
 */
export function connectMenu(session, choose) {
  const [stage, more] = [byId("stage"), byId("show-more")];
  maps.onchange = () => choose({ map: maps.value });
  skills.onchange = () => choose({ skill: Number(skills.value) });
  byId("restart").onclick = () => session.restart();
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
  more.onclick = () => (more.ariaExpanded = String(more.ariaExpanded === "false"));
  document.querySelector("main")?.addEventListener("pointerdown", () => {
    more.ariaExpanded = "false";
  });

  // The keys go back to the game, or Space would press the last button again.
  addEventListener("change", () => stage.focus());
  help.addEventListener("close", () => stage.focus());
  addEventListener("click", ({ target, detail }) => {
    if (detail && target instanceof HTMLButtonElement && !help.open) stage.focus();
  });
}
