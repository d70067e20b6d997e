// The page: a session that follows the URL and, under `bspforge play`, the WAD.

import { readAddress } from "./ui/address.js";
import { byId } from "./ui/dom.js";
import { watch } from "./ui/live.js";
import { runLoop } from "./ui/loop.js";
import { connectMenu } from "./ui/menu.js";
import { warn } from "./ui/notice.js";
import { Session } from "./ui/session.js";

/** @type {{maps: import("./ui/loading.js").MapEntry[], first: string, live: boolean}} */
const site = JSON.parse(byId("site").textContent ?? "");

const session = new Session(site.maps, readAddress(site.first));
connectMenu(session);
addEventListener("hashchange", () => session.open(readAddress(site.first)));
addEventListener("error", (event) => warn(event.message));
addEventListener("blur", () => session.setPaused(true));
document.addEventListener("visibilitychange", () => document.hidden && session.setPaused(true));
runLoop(session);
byId("stage").focus();

if (site.live) watch((maps) => session.followSave(maps), warn);
else session.open(session.choice);
