// Loading a map and its art. A map is a script because a page on file:// may not fetch.

/** @typedef {import("../document.js").MapDocument} MapDocument */
/** `own` holds for the maps of the last file that has maps. @typedef {{name: string, script: string, file: string, own: boolean}} MapEntry */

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
    // A new export has the same file names, and even the page may come from the browser's cache.
    element.src = `${url}?${Date.now()}`;
  });
}

/** @param {MapEntry[]} maps @param {string} name */
export function findMap(maps, name) {
  return maps.find((entry) => entry.name.toUpperCase() === name.toUpperCase());
}

/**
 * What a map that has left its file is now called, if that file gained just one.
 * @param {MapEntry} gone @param {MapEntry[]} before @param {MapEntry[]} now
 */
export function renamedTo({ file }, before, now) {
  const added = now.filter((map) => map.file === file && findMap(before, map.name)?.file !== file);
  return added.length === 1 ? added[0] : undefined;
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
