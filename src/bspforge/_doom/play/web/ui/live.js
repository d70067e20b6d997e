// Asking `bspforge play` whether the WAD was saved.

const POLL_MS = 400;
const RETRY_MS = 3000;

/** @typedef {import("./loading.js").MapEntry} MapEntry */

/** @returns {Promise<{version: string, maps: MapEntry[], error: string | null} | null>} */
function ask() {
  return fetch("version", { cache: "no-store" })
    .then((response) => response.json())
    .catch(() => null);
}

/**
 * @param {(maps: MapEntry[]) => void} changed also called for the first good version
 * @param {(text: string | null) => void} warn
 */
export async function watch(changed, warn) {
  let version = null;
  let warned = null;
  for (;;) {
    const state = await ask();
    const error = state ? state.error : "bspforge play has stopped, so saves will not show here.";
    if (error !== warned) warn((warned = error));
    if (state && !state.error && state.version !== version) {
      version = state.version;
      changed(state.maps);
    }
    await new Promise((resolve) => setTimeout(resolve, state ? POLL_MS : RETRY_MS));
  }
}
