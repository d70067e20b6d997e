// Keys and buttons as a tic sees them: one that went down and up since the last still counts.

/** @template Name */
export class Buttons {
  /** @type {Set<Name>} */
  held = new Set();
  /** The buttons that went down since the last tic. @type {Set<Name>} */
  fresh = new Set();

  /** @param {Name} name @param {boolean} down */
  set(name, down) {
    if (down && !this.held.has(name)) this.fresh.add(name);
    if (down) this.held.add(name);
    else this.held.delete(name);
  }

  /** The buttons that count as down in this tic. */
  take() {
    const down = new Set([...this.held, ...this.fresh]);
    this.fresh.clear();
    return down;
  }

  release() {
    this.held.clear();
    this.fresh.clear();
  }
}
