// What the player carries, and picking things up.

import { skillOf } from "./cast.js";
import { COLOURS, KEY_ITEMS } from "./locks.js";
import { mindOf } from "./mind.js";

/** @typedef {import("./weapons.js").Weapon} Weapon */
/** @typedef {import("./world.js").World} World */

/**
 * What a pickup gives.
 * @typedef {object} Gift
 * @property {[number, number]} [health] how much, and up to what
 * @property {[number, number]} [armour] likewise
 * @property {number} [saves] the share of damage that the armour takes
 * @property {Record<string, number>} [ammo]
 * @property {number} [capacity] a factor for the most ammunition
 * @property {string} [weapon]
 * @property {"blue" | "yellow" | "red"} [key]
 * @property {string} [key_item] as in "red card"
 * @property {string} [power]
 * @property {number | null} [tics] of the power; null for the rest of the map
 * @property {boolean} [always] it is taken even if it is of no use
 */

const REACH_DOWN = 8;

/** @param {number} now @param {[number, number]} gift */
function topUp(now, [more, most] = [0, 0]) {
  return Math.max(now, Math.min(most, now + more));
}

export class Inventory {
  /** @type {Set<"blue" | "yellow" | "red">} */
  keys = new Set();
  /** @type {Set<string>} */
  keyItems = new Set();
  armour = 0;
  saves = 0;
  capacity = 1;
  /** The tics left of each power. @type {Record<string, number>} */
  powers = {};
  /** The tic from which the weapon can fire again. */
  readyAt = 0;
  /** The last command's slot, so that a held key chooses once. @type {number | null} */
  lastSlot = null;

  /** @param {World} world */
  constructor(world) {
    const { start, weapons } = world.rules.cast;
    this.world = world;
    this.ammo = { ...start.ammo };
    this.owned = new Set(start.weapons);
    this.weapon = weapons[0];
    this.drawBest();
  }

  get weaponName() {
    return this.weapon.name;
  }

  get rounds() {
    return this.weapon.ammo ? (this.ammo[this.weapon.ammo] ?? 0) : null;
  }

  /** The weapons that could fire now, the most preferred last. */
  get usable() {
    return this.world.rules.cast.weapons.filter(
      ({ name, ammo, cost }) => this.owned.has(name) && (!ammo || this.ammo[ammo] >= cost),
    );
  }

  giveAllKeys() {
    this.keys = new Set(COLOURS);
    this.keyItems = new Set(KEY_ITEMS);
  }

  drawBest() {
    this.weapon = this.usable.at(-1) ?? this.weapon;
  }

  /** The best in a slot, or the next if one of it is in hand. @param {number} slot 0 for all */
  choose(slot) {
    const choices = this.usable.reverse().filter((weapon) => !slot || weapon.slot === slot);
    choices.sort((a, b) => a.slot - b.slot);
    this.weapon = choices[(choices.indexOf(this.weapon) + 1) % choices.length] ?? this.weapon;
  }

  /** How much of a wound the armour takes. @param {number} amount */
  absorb(amount) {
    const saved = Math.min(this.armour, Math.floor(amount * this.saves));
    this.armour -= saved;
    if (!this.armour) this.saves = 0;
    return saved;
  }

  /** Whether it was taken. @param {Gift} gift @param {number} share of its ammunition */
  take(gift, share) {
    const { body } = this.world.player;
    const { ammo: most, weapons } = this.world.rules.cast;
    const total = () =>
      Object.values(this.ammo).reduce((a, b) => a + b, body.health + this.armour + this.owned.size);
    const before = total();
    const wasDry = this.usable.length === 1;
    body.health = topUp(body.health, gift.health);
    const armour = topUp(this.armour, gift.armour);
    if (armour > this.armour) this.saves = Math.max(this.saves, gift.saves ?? 0);
    this.armour = armour;
    this.capacity = gift.capacity ?? this.capacity;
    for (const [name, count] of Object.entries(gift.ammo ?? {}))
      this.ammo[name] = topUp(this.ammo[name] ?? 0, [count * share, most[name] * this.capacity]);
    if (wasDry) this.drawBest();
    const weapon = weapons.find(({ name }) => name === gift.weapon);
    if (weapon && !this.owned.has(weapon.name)) {
      this.owned.add(weapon.name);
      this.weapon = weapon;
    }
    if (gift.key) this.keys.add(gift.key);
    if (gift.key_item) this.keyItems.add(gift.key_item);
    if (gift.power) this.powers[gift.power] = gift.tics ?? Infinity;
    return gift.always || total() > before;
  }

  /** Takes what the player touches, and lets powers run down. */
  tick() {
    for (const power in this.powers) if (--this.powers[power] <= 0) delete this.powers[power];
    this.pickUpAt(this.world.player.body);
  }

  /** @param {import("./world.js").Thing} body the player's own, or a doll */
  pickUpAt(body) {
    const { world } = this;
    /** @type {import("./world.js").Thing[]} */
    const touched = [];
    world.thingsAt(body.x, body.y, body.radius, (thing) => void touched.push(thing));
    for (const thing of touched) {
      const { gives, message = "" } = thing.kind;
      if (!gives || thing.z > body.z + body.height || thing.z < body.z - REACH_DOWN) continue;
      if (!this.take(gives, skillOf(world).ammo * (mindOf(thing).dropped ? 0.5 : 1))) continue;
      world.remove(thing);
      world.say(message);
      world.happenings.push({ kind: "pickup", x: thing.x, y: thing.y });
    }
  }
}
