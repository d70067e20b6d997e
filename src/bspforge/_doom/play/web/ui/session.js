// The current game, from loading to an exit or a death.

import { View } from "../draw/view.js";
import { World } from "../sim/world.js";
import { addressFaults, parsePlace, writeAddress } from "./address.js";
import { Controls } from "./controls.js";
import { byId } from "./dom.js";
import { keepsWeapons, nextMap, tallyOf } from "./ending.js";
import { findMap, loadMap, renamedTo } from "./loading.js";
import { isHelpOpen, showChoice, showTitle } from "./menu.js";
import { hideNotice, showMessage, showNotes, showNotice } from "./notice.js";
import { putNear } from "./placing.js";

/** @typedef {import("./address.js").Choice} Choice */
/** @typedef {import("./loading.js").MapEntry} MapEntry */
/** @typedef {import("../sim/player.js").Carried} Carried */

// A start that is nearer than this to the place asked for needs no remark.
const NEAR = 64;
// A game at rest is drawn so long after a change, for the zoom to settle. Then it spares the battery.
const SETTLING_SECONDS = 1;

export class Session {
  /** @type {{world: World, view: View} | null} */
  game = null;
  paused = false;
  fog = true;
  /** @type {Awaited<ReturnType<typeof loadMap>> | null} */
  #loaded = null;
  #loads = 0;
  /** The map last opened. @type {MapEntry | undefined} */
  #entry;
  /** What the player brought into this map. @type {Carried | undefined} */
  #carried;
  #zoom = 1;
  #ended = false;
  #unchangedSeconds = 0;
  /** The notes that have been shown of each map. @type {Set<string>} */
  #noted = new Set();

  /** @param {MapEntry[]} maps @param {Choice} choice */
  constructor(maps, choice) {
    this.maps = maps;
    this.choice = choice;
    this.controls = new Controls(byId("stage"), (factor) => this.zoomBy(factor));
  }

  /** Starts a new game. @param {Choice} choice @param {Carried} [carried] */
  open(choice, carried) {
    this.#carried = carried;
    this.paused = false;
    this.#show(null);
    showNotes([]);
    this.#load(choice, addressFaults());
  }

  /** Likewise, and puts it in the address. @param {Partial<Choice>} change @param {Carried} [carried] */
  choose(change, carried) {
    const choice = { ...this.choice, ...(change.map && { at: null, file: null }), ...change };
    writeAddress(choice, "pushState");
    this.open(choice, carried);
  }

  /** Loads the map again, and keeps the player's place. @param {MapEntry[]} maps as they are now */
  followSave(maps) {
    const [entry, before] = [this.#entry, this.maps];
    const now = findMap(maps, this.choice.map);
    this.maps = maps;
    if (!entry || now?.file === entry.file || (now?.own && !entry.own))
      return this.#load(this.choice);
    const renamed = renamedTo(entry, before, maps);
    if (renamed) {
      const choice = { ...this.choice, map: renamed.name };
      writeAddress(choice, "replaceState");
      return this.#load(choice, [`${entry.name} is now ${renamed.name}.`]);
    }
    this.#loads++;
    this.#loaded = null;
    showChoice(maps, { ...this.choice, map: "" });
    const other = now && {
      label: `Play the one in ${now.file}`,
      act: () => this.choose({ map: now.name }),
    };
    showNotice(`${entry.name} is no longer in ${entry.file}`, "Choose a map from the list.", other);
  }

  /** @param {Choice} choice @param {string[]} [notes] */
  async #load(choice, notes = []) {
    const entry = (this.#entry = findMap(this.maps, choice.map));
    const load = ++this.#loads;
    this.choice = { ...choice, map: entry?.name ?? choice.map };
    this.#loaded = null;
    showChoice(this.maps, this.choice);
    showNotice(`Loading ${this.choice.map}…`);
    try {
      if (!entry) throw new Error("There is no map of that name. Choose one from the list.");
      const loaded = await loadMap(entry);
      if (load !== this.#loads) return;
      this.#loaded = loaded;
      showTitle(entry, loaded.map.info?.title);
      this.#start(true, [...notes, ...this.#notesOn(entry, loaded.map.lacking ?? [])]);
    } catch (error) {
      if (load === this.#loads) this.#fail(error);
    }
  }

  /** Those that have not been shown yet. @param {MapEntry} entry @param {string[]} lacking */
  #notesOn({ name, file, own }, lacking) {
    const expected = this.choice.file ?? (own ? file : this.maps.find((map) => map.own)?.file);
    /** @param {string} note */
    const isNew = (note) => this.#noted.size < this.#noted.add(`${name} ${note}`).size;
    const fresh = lacking.filter(isNew);
    return [
      expected && expected !== file && `This ${name} is from ${file}, not from ${expected}.`,
      fresh.length && `${name} uses what this game lacks: ${fresh.join("; ")}.`,
    ].flatMap((note) => note || []);
  }

  /** With the pistol, as in Doom. */
  restart() {
    this.#carried = undefined;
    this.paused = false;
    this.#start(false);
  }

  /** @param {boolean} stay where the player stands, if a game is on @param {string[]} [notes] */
  #start(stay, notes = []) {
    if (!this.#loaded) return;
    const { map, sheet } = this.#loaded;
    const former = stay && !this.game?.world.exit && this.game?.world.player.body;
    const world = new World(map, { ...this.choice, carried: this.#carried });
    if (!former && !world.message.text) world.say(map.info?.title ?? "");
    const remark = former ? this.#put(world, former) : this.#putAsAsked(world);
    if (remark || notes.length) showNotes([...notes, ...(remark ? [remark] : [])]);
    this.#show({ world, view: new View(byId("stage"), world, sheet) });
    this.#ended = false;
    this.setFog(this.fog);
    this.setPaused(this.paused);
  }

  /** @param {World} world */
  #putAsAsked(world) {
    const { at } = this.choice;
    if (!at) return null;
    const place = parsePlace(at);
    return place ? this.#put(world, place) : `The address has at=${at}, but needs at=X,Y.`;
  }

  /** Returns a remark if the player is not there. @param {World} world @param {import("./placing.js").Place} place */
  #put(world, place) {
    const lack = `There is no room at ${Math.round(place.x)}, ${Math.round(place.y)}`;
    const miss = putNear(world, place);
    if (miss === Infinity) return `${lack} or near it.`;
    return miss > NEAR ? `${lack}; this is ${Math.round(miss)} units away.` : null;
  }

  /** @param {Session["game"]} game */
  #show(game) {
    this.#zoom = this.game?.view.zoom ?? this.#zoom;
    if (game) game.view.zoom = this.#zoom;
    this.game?.view.destroy();
    this.game = game;
    Object.assign(window, { game });
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#loaded = null;
    const text = error instanceof Error ? error.message : String(error);
    showNotice(`${this.choice.map} cannot be played`, text);
  }

  /** What cannot change in a running game starts it again, in the same place. @param {import("./address.js").Switch} key */
  toggle(key) {
    const on = !this.choice[key];
    this.choice = { ...this.choice, [key]: on };
    writeAddress(this.choice, "replaceState");
    showChoice(this.maps, this.choice);
    const world = this.game?.world;
    if (!world) return;
    this.#unchangedSeconds = 0;
    if (key === "noclip") {
      world.noclip = on;
      const remark = this.#put(world, world.player.body);
      if (remark) showNotes([remark]);
    } else if (key === "allKeys" && on) world.player.inventory.giveAllKeys();
    else this.#start(true);
  }

  /** While a map loads, this is only remembered. @param {boolean} paused */
  setPaused(paused) {
    if (this.game && this.#ended) return;
    this.paused = paused;
    byId("pause").ariaPressed = String(paused);
    if (!this.#loaded) return;
    const action = { label: "Go on", act: () => this.setPaused(false), aside: true };
    if (paused) showNotice("Paused", "", action);
    else hideNotice();
  }

  /** @param {boolean} fog */
  setFog(fog) {
    this.fog = fog;
    this.#unchangedSeconds = 0;
    if (this.game) this.game.view.fog.enabled = fog;
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.#unchangedSeconds = 0;
    this.game?.view.zoomBy(factor);
  }

  running() {
    return Boolean(this.#loaded) && !this.paused && !isHelpOpen() && !this.game?.world.exit;
  }

  tick() {
    if (!this.game) return;
    const { world, view } = this.game;
    world.tick(this.controls.take(view, world.player.body));
    view.afterTic();
    if (world.exit || (!this.#ended && world.player.body.health <= 0)) this.#end(world);
  }

  /** @param {World} world */
  #end(world) {
    this.#ended = true;
    const { map: name } = this.choice;
    const names = this.maps.map((entry) => entry.name);
    const next = world.exit && nextMap(names, name, world.exit === "secret exit", world.map.info);
    const carried = keepsWeapons(world) ? world.player.carried() : undefined;
    const action = next
      ? { label: `On to ${next}`, act: () => this.choose({ map: next }, carried) }
      : { label: "Play again", act: () => this.restart() };
    const title = world.exit ? `${world.map.info?.title ?? name} finished` : "You died";
    showNotice(title, tallyOf(world), { ...action, sudden: true });
  }

  /** @param {number} between @param {number} seconds since the last frame */
  draw(between, seconds) {
    const running = this.running();
    if (!running) this.controls.discard();
    this.#unchangedSeconds = running ? 0 : this.#unchangedSeconds + seconds;
    if (this.#unchangedSeconds < SETTLING_SECONDS) this.game?.view.draw(between, seconds, running);
    showMessage(this.game?.world);
  }
}
