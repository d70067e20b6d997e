// Keeps the painted ground in squares, and paints again those where a sector has changed.

import { squaresIn } from "./camera.js";
import { newPen, overlap } from "./canvas.js";
import { SHADOW_REACH } from "./ground.js";
import { floorLight, surfaceOf } from "./plan.js";

/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {{pen: Pen, box: import("./canvas.js").Box, stale: boolean, painted: number}} Tile */

const CSS_SIDE = 192;
// How many tiles are cached for each one in view.
const KEPT = 4;
// A floor on the move is painted again after so many units.
const HEIGHT_STEP = 8;

export class Tiles {
  /** The one shown longest ago comes first. @type {Map<string, Tile>} */
  #tiles = new Map();
  /** @type {Pen[]} */
  #spare = [];
  #scratch = newPen();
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
    if (lit !== this.ground.lit) this.#tiles.clear();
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
      this.#tiles.clear();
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
    const stale = shown.map(({ tile }) => tile).filter((tile) => tile.stale);
    if (stale.length) this.#paint(stale.reduce((a, b) => (b.painted < a.painted ? b : a)));
    else if (!camera.zooming) this.#paintAhead(camera.box, size);
    pen.resetTransform();
    for (const { tile, column, row } of shown)
      camera.cover(pen, tile.pen.canvas, column, row, size);
    for (const [key, tile] of this.#tiles) {
      if (this.#tiles.size <= KEPT * shown.length) break;
      this.#tiles.delete(key);
      this.#spare.push(tile.pen);
    }
  }

  /**
   * Paints one tile beyond the view, so that a whole row is seldom needed in one frame.
   * @param {import("./canvas.js").Box} box @param {number} size
   */
  #paintAhead([left, bottom, right, top], size) {
    const ahead = size / 2;
    const around = [...squaresIn([left - ahead, bottom - ahead, right + ahead, top + ahead], size)];
    const missing = around.find((square) => !this.#tiles.has(square.join(" ")));
    if (!missing) return;
    // A canvas defers its drawing until it is first read, so read it now.
    const { canvas } = this.#tileAt(missing[0], missing[1], size).pen;
    this.#scratch.drawImage(canvas, 0, 0);
    this.#scratch.reset();
  }

  /** @param {number} column @param {number} row @param {number} size */
  #tileAt(column, row, size) {
    const key = `${column} ${row}`;
    let tile = this.#tiles.get(key);
    if (!tile) {
      const pen = this.#spare.pop() ?? newPen(this.#side, this.#side);
      const [x, y] = [column * size, row * size];
      tile = { pen, box: [x, y, x + size, y + size], stale: true, painted: 0 };
      this.#paint(tile);
    }
    this.#tiles.delete(key);
    this.#tiles.set(key, tile);
    return tile;
  }

  /** @param {Tile} tile */
  #paint(tile) {
    const { pen, box } = tile;
    const scale = this.#scale;
    pen.reset();
    pen.setTransform(scale, 0, 0, -scale, -box[0] * scale, box[3] * scale);
    pen.imageSmoothingEnabled = scale < 2;
    this.ground.paint(pen, box, 1 / scale);
    [tile.stale, tile.painted] = [false, this.#frame];
  }
}
