// A map's sectors and lines as the game changes them, and finding them by place.

/** @typedef {import("../document.js").MapDocument} MapDocument */
/** @typedef {import("./movers.js").Mover} Mover */

export const IMPASSABLE = 1;
export const BLOCKS_MONSTERS = 2;
export const TWO_SIDED = 4;
export const SECRET = 32;
export const BLOCKS_SOUND = 64;
export const PASSES_USE = 0x200;
export const BLOCKS_LAND_MONSTERS = 0x1000;
export const BLOCKS_PLAYERS = 0x2000;
// Some old editors set every high bit, this one too, and ports then ignore them all.
const RESERVED = 0x800;
const DOOMS_FLAGS = 0x1ff;

export const USUAL_FRICTION = 0.90625;

const BLOCK = 128;

export class Sector {
  /** @type {Line[]} */
  lines = [];
  /** Each neighbour once, and whether all lines to it block sound. @type {{other: Sector, muffles: boolean}[]} */
  borders = [];
  /** Left, bottom, right and top. @type {[number, number, number, number]} */
  box = [Infinity, Infinity, -Infinity, -Infinity];
  /** What is moving each plane now. @type {Record<"floor" | "ceiling", Mover | null>} */
  movers = { floor: null, ceiling: null };
  /** The movers of the stairs that it was last built with. @type {Mover[]} */
  flight = [];
  isSecretFound = false;
  /** Whose light its floor has. @type {Sector | null} */
  lightFrom = null;
  /** Whose floor is the surface of its deep water. @type {Sector | null} */
  heightsFrom = null;
  /** How far its floor's picture has moved. */
  scrollX = 0;
  scrollY = 0;
  friction = USUAL_FRICTION;
  /** Its winds and currents, in sum. */
  forceX = 0;
  forceY = 0;

  /** @param {import("../document.js").SectorRecord} record @param {number} index */
  constructor(record, index) {
    this.index = index;
    this.floor = record.floor;
    this.ceiling = record.ceiling;
    this.floorFlat = record.floor_flat;
    this.light = record.light;
    this.special = record.special;
    this.tag = record.tag;
  }

  get mover() {
    return this.movers.floor ?? this.movers.ceiling;
  }
}

/**
 * @typedef {object} Line
 * @property {number} index
 * @property {number} x1
 * @property {number} y1
 * @property {number} x2
 * @property {number} y2
 * @property {number} left its box
 * @property {number} bottom
 * @property {number} right
 * @property {number} top
 * @property {Sector} front
 * @property {Sector | null} back null for a wall
 * @property {number} flags
 * @property {number} tag that its special acts on
 * @property {number} id by which other lines name it
 * @property {import("./specials.js").LineSpecial | null} special null once it is used up
 * @property {number} pressedUntil the tic up to which it shows as a pressed switch
 * @property {number} visit the last search that met it, like Doom's validcount
 */

/** @param {Line} line @param {number} x @param {number} y */
export function isBehind(line, x, y) {
  return (x - line.x1) * (line.y2 - line.y1) - (y - line.y1) * (line.x2 - line.x1) < 0;
}

/** The height of a line's opening; 0 or less for a wall or a shut door. @param {Line} line */
export function opening({ front, back }) {
  return back ? Math.min(front.ceiling, back.ceiling) - Math.max(front.floor, back.floor) : 0;
}

/** @param {Sector} sector */
export function neighbours(sector) {
  return sector.borders.map(({ other }) => other);
}

/** Square blocks over the map, each with a list. @template Item */
export class Grid {
  /** @type {Item[][]} */
  #found = [];

  /** @param {[number, number][]} points */
  constructor(points) {
    const [left, bottom, right, top] = points.reduce(
      ([l, b, r, t], [x, y]) => [Math.min(l, x), Math.min(b, y), Math.max(r, x), Math.max(t, y)],
      [Infinity, Infinity, -Infinity, -Infinity],
    );
    this.left = left;
    this.bottom = bottom;
    this.columns = Math.floor((right - left) / BLOCK) + 1;
    this.rows = Math.floor((top - bottom) / BLOCK) + 1;
    /** @type {Item[][]} */
    this.blocks = Array.from({ length: this.columns * this.rows }, () => []);
  }

  /** @param {number} x */
  column(x) {
    return Math.max(0, Math.min(this.columns - 1, Math.floor((x - this.left) / BLOCK)));
  }

  /** @param {number} y */
  row(y) {
    return Math.max(0, Math.min(this.rows - 1, Math.floor((y - this.bottom) / BLOCK)));
  }

  /** @param {number} x @param {number} y */
  at(x, y) {
    return this.blocks[this.row(y) * this.columns + this.column(x)];
  }

  /**
   * The blocks that a square touches. The list is only good until the next call.
   * @param {number} x @param {number} y @param {number} radius
   */
  around(x, y, radius) {
    const found = this.#found;
    const west = this.column(x - radius);
    const east = this.column(x + radius);
    let count = 0;
    for (let row = this.row(y - radius), last = this.row(y + radius); row <= last; row++) {
      for (let column = west; column <= east; column++) {
        const block = this.blocks[row * this.columns + column];
        if (block.length) found[count++] = block;
      }
    }
    while (found.length > count) found.pop();
    return found;
  }

  /**
   * Visits the blocks within `reach` of a segment, which may be a point, from its start on.
   * @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2
   * @param {number} reach
   * @param {(block: Item[]) => boolean | void} visit true stops the search
   * @returns {boolean} whether it was stopped
   */
  along(x1, y1, x2, y2, reach, visit) {
    const step = x2 < x1 ? -1 : 1;
    const last = this.column(x2 + step * reach);
    const slope = (y2 - y1) / (x2 - x1);
    /** @param {number} x */
    const height = (x) =>
      y1 + slope * (Math.max(Math.min(x1, x2), Math.min(Math.max(x1, x2), x)) - x1);
    for (let column = this.column(x1 - step * reach); column !== last + step; column += step) {
      const west = this.left + column * BLOCK;
      const a = x1 === x2 ? y1 : height(column ? west - reach : -Infinity);
      const b =
        x1 === x2 ? y2 : height(column < this.columns - 1 ? west + BLOCK + reach : Infinity);
      const top = this.row(Math.max(a, b) + reach);
      for (let row = this.row(Math.min(a, b) - reach); row <= top; row++) {
        if (visit(this.blocks[row * this.columns + column])) return true;
      }
    }
    return false;
  }
}

export class Level {
  /** @param {MapDocument} map */
  constructor(map) {
    this.tree = map.tree;
    const { nodes } = map.tree;
    this.partitions = Float64Array.from(nodes.flatMap(({ x, y, dx, dy }) => [x, y, dx, dy]));
    this.children = Int32Array.from(nodes.flatMap(({ right, left }) => [right, left]));
    this.sectors = map.sectors.map((record, index) => new Sector(record, index));
    /** @type {Map<number, Sector[]>} */
    this.byTag = new Map();
    for (const sector of this.sectors.filter(({ tag }) => tag)) {
      if (!this.byTag.has(sector.tag)) this.byTag.set(sector.tag, []);
      this.tagged(sector.tag).push(sector);
    }
    /** The lines that have a side. @type {Line[]} */
    this.lines = [];
    /** @type {Grid<Line>} */
    this.grid = new Grid(map.vertices);
    this.visits = 0;
    map.lines.forEach((record, index) => this.#add(map, record, index));
  }

  /** @param {MapDocument} map @param {import("../document.js").LineRecord} record @param {number} index */
  #add(map, record, index) {
    const sides = [record.front, record.back].flatMap((n) => (n === null ? [] : [map.sides[n]]));
    if (!sides.length) return;
    const ends = [map.vertices[record.start], map.vertices[record.end]];
    const [[x1, y1], [x2, y2]] = record.front === null ? ends.reverse() : ends;
    const [front, back = null] = sides.map((side) => this.sectors[side.sector]);
    const special = record.own_rule ?? map.rules.line_specials[record.rule] ?? null;
    const flags = record.flags & RESERVED ? record.flags & DOOMS_FLAGS : record.flags;
    const tag = special?.tag ?? record.tag;
    const line = {
      index,
      x1,
      y1,
      x2,
      y2,
      left: Math.min(x1, x2),
      bottom: Math.min(y1, y2),
      right: Math.max(x1, x2),
      top: Math.max(y1, y2),
      front,
      back,
      flags,
      tag,
      id: record.id ?? (record.own_rule ? 0 : tag),
      special,
      pressedUntil: 0,
      visit: 0,
    };
    this.lines.push(line);
    for (const sector of new Set([front, back ?? front])) {
      sector.lines.push(line);
      const [l, b, r, t] = sector.box;
      sector.box = [
        Math.min(l, line.left),
        Math.min(b, line.bottom),
        Math.max(r, line.right),
        Math.max(t, line.top),
      ];
      const other = sector === front ? back : front;
      if (other && other !== sector) {
        const muffles = Boolean(flags & BLOCKS_SOUND);
        const known = sector.borders.find((border) => border.other === other);
        if (known) known.muffles &&= muffles;
        else sector.borders.push({ other, muffles });
      }
    }
    this.grid.along(x1, y1, x2, y2, 0, (block) => void block.push(line));
  }

  /** None for 0. @param {number} tag */
  tagged(tag) {
    return this.byTag.get(tag) ?? [];
  }

  /** @param {number} x @param {number} y */
  sectorAt(x, y) {
    const { partitions: p, children } = this;
    let child = this.tree.root;
    while (child >= 0) {
      const i = 4 * child;
      child = children[2 * child + (p[i + 2] * (y - p[i + 1]) < p[i + 3] * (x - p[i]) ? 0 : 1)];
    }
    return this.sectors[this.tree.subsectors[~child].sector];
  }

  /**
   * Visits once each line that may be within `reach` of a segment. Searches must not nest.
   * @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2
   * @param {number} reach
   * @param {(line: Line) => boolean | void} visit true stops the search
   * @returns {boolean} whether it was stopped
   */
  linesAlong(x1, y1, x2, y2, reach, visit) {
    const stamp = ++this.visits;
    return this.grid.along(x1, y1, x2, y2, reach, (block) => {
      for (const line of block) {
        if (line.visit === stamp) continue;
        line.visit = stamp;
        if (visit(line)) return true;
      }
      return false;
    });
  }

  /**
   * The lines that a segment crosses, nearest first, with the share of it that comes before each.
   * @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2
   */
  crossings(x1, y1, x2, y2) {
    /** @type {{line: Line, share: number}[]} */
    const found = [];
    this.linesAlong(x1, y1, x2, y2, 0, (line) => {
      const share = crossing(line, x1, y1, x2, y2);
      if (share >= 0) found.push({ line, share });
    });
    return found.sort((a, b) => a.share - b.share);
  }
}

/**
 * The share of a segment that comes before a line, or -1 if they do not cross.
 * @param {Line} line @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2
 */
export function crossing(line, x1, y1, x2, y2) {
  const dx = x2 - x1;
  const dy = y2 - y1;
  const a = (line.x1 - x1) * dy - (line.y1 - y1) * dx;
  const b = (line.x2 - x1) * dy - (line.y2 - y1) * dx;
  if (a < 0 === b < 0) return -1;
  const share =
    ((line.x1 - x1) * (line.y2 - line.y1) - (line.y1 - y1) * (line.x2 - line.x1)) / (a - b);
  return share >= 0 && share <= 1 ? share : -1;
}
