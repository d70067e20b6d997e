// Keeps the painted ground in squares, and paints again those where a sector has changed.

import { squaresIn } from "./camera.js";
import { newPen, overlap } from "./canvas.js";
import { SHADOW_REACH } from "./ground.js";
import { floorLight, surfaceOf } from "./plan.js";

/** @typedef {import("./canvas.js").Pen} Pen */
/**
 * @typedef {object} Tile
 * @property {Pen | null} pen null until it is painted
 * @property {import("./canvas.js").Box} box
 * @property {boolean} stale
 * @property {number} painted the frame in which that last began
 */

const CSS_SIDE = 192;
// How many tiles are cached for each one in view.
const KEPT = 4;
// A floor on the move is painted again after so many units.
const HEIGHT_STEP = 8;
// How long a frame goes on with tiles that can wait.
const SPARE_MS = 1;

export class Tiles {
  /** The one shown longest ago comes first. @type {Map<string, Tile>} */
  #tiles = new Map();
  /** @type {Pen[]} */
  #spare = [];
  #scratch = newPen();
  /** The painting that is under way. @type {{tile: Tile, steps: Generator<Pen, void>} | null} */
  #job = null;
  #scale = 0;
  #side = 0;
  #frame = 0;
  #looks;

  /** @param {import("./ground.js").Ground} ground */
  constructor(ground) {
    this.ground = ground;
    this.#looks = ground.world.level.sectors.map((sector) => this.#lookOf(sector));
  }

  /** @param {import("../sim/level.js").Sector} sector */
  #lookOf(sector) {
    const { floor, floorFlat, special, mover, friction } = sector;
    const { plan, paints } = this.ground;
    if (sector.scrollX || sector.scrollY || paints.cycles.has(floorFlat)) plan.flowing.add(sector);
    const [light, solid] = [floorLight(sector), plan.isSolid(sector)];
    const [flows, wet] = [plan.flowing.has(sector), surfaceOf(sector) > floor];
    return { floor, floorFlat, special, mover, friction, light, solid, flows, wet };
  }

  afterTic() {
    const { world, plan } = this.ground;
    const lit = world.player.inventory.powers.light > 0;
    if (lit !== this.ground.lit) this.#clear();
    this.ground.lit = lit;
    for (const sector of world.level.sectors) {
      const look = this.#looks[sector.index];
      const flickers = look.light !== floorLight(sector) && !plan.flickering.has(sector);
      if (flickers) plan.flickering.add(sector);
      const moved = Math.abs(look.floor - sector.floor);
      if (
        flickers ||
        (sector.mover?.direction ? moved >= HEIGHT_STEP : moved > 0) ||
        look.mover !== sector.mover ||
        look.floorFlat !== sector.floorFlat ||
        look.friction !== sector.friction ||
        look.wet !== surfaceOf(sector) > sector.floor ||
        (!look.flows && (sector.scrollX || sector.scrollY)) ||
        look.special !== sector.special ||
        look.solid !== plan.isSolid(sector)
      ) {
        this.#looks[sector.index] = this.#lookOf(sector);
        for (const tile of this.#tiles.values())
          tile.stale ||= overlap(tile.box, sector.box, SHADOW_REACH);
      }
    }
  }

  /** @param {Pen} pen @param {import("./camera.js").Camera} camera */
  draw(pen, camera) {
    // While the zoom eases, the old tiles are stretched.
    const stretch = Math.abs(Math.log2(camera.scale / this.#scale));
    if (stretch > (camera.zooming ? 1 : 0)) {
      this.#clear();
      this.#spare = [];
      this.#scale = camera.scale;
      this.#side = Math.round(CSS_SIDE * camera.ratio);
    }
    this.#frame++;
    const size = this.#side / this.#scale;
    const shown = [...squaresIn(camera.box, size)].map(([column, row]) => {
      const tile = this.#tileAt(column, row, size);
      return { tile, column, row };
    });
    const blank = shown.filter(({ tile }) => !tile.pen);
    for (const { tile } of blank)
      Array.from(this.#job?.tile === tile ? this.#job.steps : this.#paint(tile));
    if (!blank.length) this.#useSpareTime(camera, size);
    pen.resetTransform();
    for (const { tile, column, row } of shown)
      if (tile.pen) camera.cover(pen, tile.pen.canvas, column, row, size);
    for (const [key, tile] of this.#tiles) {
      if (this.#tiles.size <= KEPT * (shown.length + 2)) break;
      this.#tiles.delete(key);
      if (tile.pen) this.#spare.push(tile.pen);
      tile.pen = null;
    }
  }

  #clear() {
    this.#tiles.clear();
    this.#job = null;
  }

  /** @param {import("./camera.js").Camera} camera @param {number} size */
  #useSpareTime(camera, size) {
    const until = performance.now() + SPARE_MS;
    do {
      if (!this.#job) {
        const tile = this.#mostNeeded(camera, size);
        if (!tile) return;
        this.#job = { tile, steps: this.#paint(tile) };
      }
      const { value: pen } = this.#job.steps.next();
      if (pen) {
        // A canvas defers its drawing until it is first read, so read it now.
        this.#scratch.drawImage(pen.canvas, 0, 0);
        this.#scratch.reset();
      } else this.#job = null;
    } while (performance.now() < until);
  }

  /**
   * The stale tile in view that has waited longest; or else the nearest blank one beyond the view,
   * so that a whole row is seldom needed in one frame.
   * @param {import("./camera.js").Camera} camera @param {number} size
   */
  #mostNeeded({ box, zooming }, size) {
    const [stale] = [...this.#tiles.values()]
      .filter((tile) => tile.stale && overlap(tile.box, box))
      .sort((a, b) => a.painted - b.painted);
    if (stale || zooming) return stale;
    for (const ahead of [size / 4, size / 2, size]) {
      const around = squaresIn(
        [box[0] - ahead, box[1] - ahead, box[2] + ahead, box[3] + ahead],
        size,
      );
      for (const [column, row] of around)
        if (!this.#tiles.get(`${column} ${row}`)?.pen) return this.#tileAt(column, row, size);
    }
    return undefined;
  }

  /** @param {number} column @param {number} row @param {number} size */
  #tileAt(column, row, size) {
    const [key, x, y] = [`${column} ${row}`, column * size, row * size];
    /** @type {Tile} */
    const tile = this.#tiles.get(key) ?? {
      pen: null,
      box: [x, y, x + size, y + size],
      stale: false,
      painted: 0,
    };
    this.#tiles.delete(key);
    this.#tiles.set(key, tile);
    return tile;
  }

  /** The tile keeps its old picture until the new one is whole. @param {Tile} tile */
  *#paint(tile) {
    const pen = this.#spare.pop() ?? newPen(this.#side, this.#side);
    const { box } = tile;
    const scale = this.#scale;
    [tile.stale, tile.painted] = [false, this.#frame];
    pen.reset();
    pen.setTransform(scale, 0, 0, -scale, -box[0] * scale, box[3] * scale);
    pen.imageSmoothingEnabled = scale < 2;
    const steps = this.ground.paint(pen, box, 1 / scale);
    while (!steps.next().done) yield pen;
    yield pen;
    if (tile.pen) this.#spare.push(tile.pen);
    tile.pen = pen;
  }
}
