// The picture of a world: stacked canvases for the level, the fog, the things and the status line.

import { Camera } from "./camera.js";
import { newPen, placeOf } from "./canvas.js";
import { Effects } from "./effects.js";
import { Figures } from "./figures.js";
import { Fixtures } from "./fixtures.js";
import { Flows } from "./flows.js";
import { Fog } from "./fog.js";
import { Ground } from "./ground.js";
import { Lettering } from "./lettering.js";
import { Paints } from "./paints.js";
import { Plan } from "./plan.js";
import { STATUS_HEIGHT, Status } from "./status.js";
import { Tiles } from "./tiles.js";

const SHARPEST = 2;
// The fog is coarse, which is quick and softens its edges.
const FOG_PIXEL = 3;
// A tall sprite may show while its feet are off the screen.
const BEYOND_CORNER = 64;
const FLASH_FADE = 2;

export class View {
  #camera = new Camera();
  #effects = new Effects();
  #pens = {
    level: newPen(1, 1, { alpha: false }),
    fog: newPen(),
    things: newPen(),
    status: newPen(1, 1, { alpha: false }),
  };
  #flash = document.createElement("div");
  #observer = new ResizeObserver(() => {
    this.#resize();
    // Resizing wipes the canvases, after this frame was drawn.
    this.draw(1, 0);
  });
  #pain = 0;
  #time = 0;
  #health;
  #container;
  #world;
  #tiles;
  #flows;
  #fixtures;
  #figures;
  #status;

  /**
   * @param {HTMLElement} container it must be positioned
   * @param {import("../sim/world.js").World} world @param {HTMLImageElement | null} sheet
   */
  constructor(container, world, sheet) {
    this.#container = container;
    this.#world = world;
    this.#health = world.player.body.health;
    const paints = new Paints(world.map.art, sheet);
    const lettering = new Lettering(paints);
    const ground = new Ground(world, new Plan(world), paints);
    this.#tiles = new Tiles(ground);
    this.#flows = new Flows(ground);
    this.#fixtures = new Fixtures(ground, lettering);
    this.#figures = new Figures(ground);
    this.#status = new Status(world, lettering);
    this.fog = new Fog(world);
    this.particles = this.#effects.particles;

    const { level, fog, things, status } = this.#pens;
    const layer = "position: absolute; left: 0; width: 100%; pointer-events: none;";
    for (const element of [level.canvas, fog.canvas, things.canvas, this.#flash]) {
      element.style.cssText = `${layer} top: 0; height: calc(100% - ${STATUS_HEIGHT}px)`;
      container.append(element);
    }
    status.canvas.style.cssText = `${layer} bottom: 0; height: ${STATUS_HEIGHT}px`;
    container.append(status.canvas);
    this.#flash.style.background = "radial-gradient(#f001 45%, #e009)";
    this.#flash.style.opacity = "0";
    this.#resize();
    this.#observer.observe(container);
    this.fog.afterTic();
    this.#follow(1, 0);
  }

  #resize() {
    const camera = this.#camera;
    const { level, fog, things, status } = this.#pens;
    const width = this.#container.clientWidth;
    const height = this.#container.clientHeight - STATUS_HEIGHT;
    const ratio = (camera.ratio = Math.min(devicePixelRatio, SHARPEST));
    for (const [{ canvas }, across, down] of /** @type {const} */ ([
      [level, width * ratio, height * ratio],
      [things, width * ratio, height * ratio],
      [fog, width / FOG_PIXEL, height / FOG_PIXEL],
      [status, width * ratio, STATUS_HEIGHT * ratio],
    ])) {
      [canvas.width, canvas.height] = [across, down].map((n) => Math.max(1, Math.round(n)));
    }
    [camera.width, camera.height] = [level.canvas.width, level.canvas.height];
    this.#status.forget();
  }

  afterTic() {
    const { happenings, player } = this.#world;
    this.#tiles.afterTic();
    this.fog.afterTic();
    this.#effects.add(happenings, this.fog);
    const lost = this.#health - player.body.health;
    if (lost > 0) this.#pain = Math.min(1, this.#pain + 0.2 + lost / 60);
    this.#health = player.body.health;
  }

  /** @param {number} between @param {number} seconds */
  #follow(between, seconds) {
    const { body } = this.#world.player;
    const [x, y] = placeOf(body, between);
    this.#camera.follow(x, y, body.angle, seconds);
    const [left, bottom, right, top] = this.#camera.box;
    const corner = Math.hypot(Math.max(x - left, right - x), Math.max(y - bottom, top - y));
    this.fog.look(x, y, corner + BEYOND_CORNER);
  }

  /**
   * @param {number} between the share of a tic since the last @param {number} passed seconds since the last frame
   * @param {boolean} running if not, only the zoom moves
   */
  draw(between, passed, running = true) {
    const seconds = running ? passed : 0;
    const camera = this.#camera;
    const { level, fog, things, status } = this.#pens;
    if (camera.ratio !== Math.min(devicePixelRatio, SHARPEST)) this.#resize();
    this.#time += seconds;
    camera.easeZoom(passed);
    this.#follow(between, seconds);
    this.#effects.advance(seconds);
    this.#figures.gather(camera, this.fog, between);

    level.reset();
    this.#flows.drawFloors(level, camera);
    this.#tiles.draw(level, camera);
    camera.aim(level);
    this.#flows.drawForces(level, camera);
    this.#fixtures.draw(level, camera, this.#time);
    this.#figures.light(level);
    this.#effects.light(level);
    this.fog.draw(fog, camera);

    things.reset();
    things.imageSmoothingEnabled = camera.scale < 2;
    camera.aim(things);
    this.#figures.draw(things);
    this.#effects.draw(things, this.fog);
    this.#status.draw(status, camera.ratio);
    this.#pain = Math.max(0, this.#pain - FLASH_FADE * seconds);
    this.#flash.style.opacity = this.#pain.toFixed(2);
  }

  get zoom() {
    return this.#camera.zoom;
  }

  set zoom(zoom) {
    this.#camera.zoom = zoom;
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.#camera.zoomBy(factor);
  }

  /** @param {number} clientX @param {number} clientY @returns {[number, number]} */
  toMap(clientX, clientY) {
    const { left, top } = this.#container.getBoundingClientRect();
    const { ratio } = this.#camera;
    return this.#camera.toMap((clientX - left) * ratio, (clientY - top) * ratio);
  }

  destroy() {
    this.#observer.disconnect();
    this.#flash.remove();
    for (const { canvas } of Object.values(this.#pens)) canvas.remove();
  }
}
