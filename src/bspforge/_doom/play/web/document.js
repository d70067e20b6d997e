// The exported map, as map.schema.json describes it. Only types are declared here.

/**
 * @typedef {object} MapDocument
 * @property {"bspforge-map"} format
 * @property {number} version
 * @property {string} name
 * @property {[number, number][]} vertices
 * @property {LineRecord[]} lines
 * @property {SideRecord[]} sides
 * @property {SectorRecord[]} sectors
 * @property {ThingRecord[]} things
 * @property {TreeRecord} tree
 * @property {Rules} rules
 * @property {Art | null} art
 * @property {string[]} [lacking]
 * @property {{title: string | null, next: string | null, secret_next: string | null,
 *   is_last: boolean}} [info]
 */

/**
 * @typedef {object} LineRecord
 * @property {number} start
 * @property {number} end
 * @property {number | null} front
 * @property {number | null} back
 * @property {number} flags Doom's bits
 * @property {number} special
 * @property {number} rule a key of `rules.line_specials`, if the game knows it
 * @property {number} tag
 * @property {import("./sim/specials.js").LineSpecial} [own_rule]
 * @property {number} [id]
 */

/**
 * @typedef {object} SideRecord
 * @property {number} sector
 * @property {number} x
 * @property {number} y
 * @property {string | null} upper
 * @property {string | null} lower
 * @property {string | null} middle
 */

/**
 * @typedef {object} SectorRecord
 * @property {number} floor
 * @property {number} ceiling
 * @property {string} floor_flat
 * @property {string} ceiling_flat
 * @property {number} light
 * @property {number} special
 * @property {number} tag
 * @property {{outline: number[], holes: number[][]}[]} polygons of vertices; outlines are clockwise
 */

/**
 * @typedef {object} ThingRecord
 * @property {number} x
 * @property {number} y
 * @property {number} angle degrees
 * @property {number} type
 * @property {number} [id]
 * @property {number} flags Doom's bits, whatever the map's format
 */

/**
 * A child, like `root`, is a node's number, or below zero the complement (~) of a subsector's.
 * @typedef {object} TreeRecord
 * @property {number} root
 * @property {{x: number, y: number, dx: number, dy: number, right: number, left: number}[]} nodes
 * @property {{first: number, count: number, sector: number}[]} subsectors
 * @property {{start: number, end: number, line: number | null, side: number}[]} segs
 * @property {[number, number][]} vertices added ones, numbered after the map's own
 */

/**
 * @typedef {object} Rules
 * @property {Record<string, import("./sim/specials.js").LineSpecial>} line_specials
 * @property {Record<string, import("./sim/sector-effects.js").SectorSpecial>} sector_specials
 * @property {import("./sim/cast.js").Cast} cast
 * @property {boolean} [boom]
 */

/**
 * A part of the sheet. `left` and `top` lead from its corner to its origin.
 * @typedef {{x: number, y: number, width: number, height: number, left: number, top: number}} Picture
 */

/**
 * A name that the WADs lack is absent.
 * @typedef {object} Art
 * @property {string} sheet the file name of a PNG with every picture
 * @property {Record<string, Picture>} flats
 * @property {{frames: string[], tics: number}[]} [flat_cycles]
 * @property {Record<string, Picture>} textures
 * @property {Record<string, Record<string, {picture: Picture, flip: boolean}[]>>} sprites by name
 *   and frame letter: eight rotations, as in Doom from the front, or one for all
 * @property {Record<string, Picture>} font by character
 */

export {};
