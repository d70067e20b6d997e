// The current game, from loading to an exit or a death.

import { View } from "../draw/view.js";
import { World } from "../sim/world.js";
import { Controls } from "./controls.js";
import { byId } from "./dom.js";
import { nextMap, tallyOf } from "./ending.js";
import { loadMap } from "./loading.js";
import { isHelpOpen, showChoice } from "./menu.js";
import { hideNotice, showNotice } from "./notice.js";
import { returnTo } from "./returning.js";

/** @typedef {import("./address.js").Choice} Choice */

export class Session {
  /** @type {{world: World, view: View} | null} */
  game = null;
  paused = false;
  fog = true;
  /** @type {Awaited<ReturnType<typeof loadMap>> | null} */
  #loaded = null;
  #loads = 0;
  #zoom = 1;
  #ended = false;

  /**
   * @param {import("./loading.js").MapEntry[]} maps @param {Choice} choice
   * @param {(change: Partial<Choice>) => void} choose
   */
  constructor(maps, choice, choose) {
    this.maps = maps;
    this.choice = choice;
    this.choose = choose;
    this.controls = new Controls(byId("stage"), (factor) => this.zoomBy(factor));
  }

  get #names() {
    return this.maps.map(({ name }) => name);
  }

  /** @param {Choice} choice @param {boolean} [stay] where the player stands, as after a save */
  async open(choice, stay = false) {
    const entry = this.maps.find(({ name }) => name.toUpperCase() === choice.map.toUpperCase());
    const load = ++this.#loads;
    this.choice = { ...choice, map: entry?.name ?? choice.map };
    this.#loaded = null;
    if (!stay) this.#show(null);
    showChoice(this.#names, this.choice);
    showNotice(`Loading ${this.choice.map}…`);
    try {
      if (!entry) throw new Error("There is no map of that name. Choose one from the list.");
      const loaded = await loadMap(entry);
      if (load !== this.#loads) return;
      this.#loaded = loaded;
      this.restart(this.#ended ? undefined : this.game?.world.player.body);
    } catch (error) {
      if (load === this.#loads) this.#fail(error);
    }
  }

  /** @param {import("../sim/world.js").Thing} [former] the body whose place to take */
  restart(former) {
    if (!this.#loaded) return;
    const world = new World(this.#loaded.map, this.choice);
    if (former) returnTo(world, former);
    this.#show({ world, view: new View(byId("stage"), world, this.#loaded.sheet) });
    this.#ended = false;
    this.setFog(this.fog);
    this.setPaused(Boolean(former) && this.paused);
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

  /** @param {boolean} paused */
  setPaused(paused) {
    if (!this.#loaded || this.#ended) return;
    this.paused = paused;
    byId("pause").ariaPressed = String(paused);
    if (paused) showNotice("Paused", "", { label: "Go on", act: () => this.setPaused(false) });
    else hideNotice();
  }

  /** @param {boolean} fog */
  setFog(fog) {
    this.fog = fog;
    if (this.game) this.game.view.fog.enabled = fog;
  }

  /** @param {number} factor */
  zoomBy(factor) {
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
    const name = this.choice.map;
    const next = world.exit && nextMap(this.#names, name, world.exit === "secret exit");
    const action = next
      ? { label: `On to ${next}`, act: () => this.choose({ map: next }) }
      : { label: "Play again", act: () => this.restart() };
    showNotice(world.exit ? `${name} finished` : "You died", tallyOf(world), action);
  }

  /** @param {number} between @param {number} seconds */
  draw(between, seconds) {
    if (!this.running()) this.controls.discard();
    this.game?.view.draw(between, seconds);
  }
}
