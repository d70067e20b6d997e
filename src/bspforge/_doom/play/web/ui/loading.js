// Loading a map and its art. A map is a script because a page on file:// may not fetch.

/** @typedef {import("../document.js").MapDocument} MapDocument */
/** @typedef {{name: string, script: string}} MapEntry */

/** @type {WeakMap<Element, MapDocument | {error: string}>} */
const delivered = new WeakMap();

Object.assign(window, {
  /** @param {MapDocument | {error: string}} map */
  bspforgeMap: (map) => document.currentScript && delivered.set(document.currentScript, map),
});

/** @param {HTMLScriptElement | HTMLImageElement} element @param {string} url */
function load(element, url) {
  return new Promise((resolve, reject) => {
    element.onload = resolve;
    element.onerror = () => reject(new Error(`${url} could not be loaded.`));
    element.src = url;
  });
}

/** @param {MapEntry} entry */
export async function loadMap(entry) {
  const script = document.createElement("script");
  const loading = load(script, entry.script);
  document.head.append(script);
  await loading.finally(() => script.remove());
  const map = delivered.get(script) ?? { error: `${entry.script} holds no map.` };
  if ("error" in map) throw new Error(map.error);
  if (!map.art) return { map, sheet: null };
  const sheet = new Image();
  await load(sheet, map.art.sheet);
  return { map, sheet };
}
