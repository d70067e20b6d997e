// A thing's state, target and timers, and stepping through the frames of a state.

/** @typedef {import("./world.js").Thing} Thing */

export class Mind {
  /** @param {Thing} thing @param {number} phase keeps things from all thinking in the same tic */
  constructor(thing, phase) {
    this.phase = phase;
    this.state = "idle";
    this.steps = thing.kind.states.idle;
    this.step = 0;
    /** The tics left of this step; 0 if it lasts for ever. */
    this.tics = 0;
    /** The step has begun, and `animate` has yet to say so. */
    this.fresh = false;
    /** @type {Thing | null} */
    this.target = null;
    this.homeX = thing.x;
    this.homeY = thing.y;
    this.ambush = false;
    /** An ambusher that has heard a noise looks all round. */
    this.alert = false;
    /** In eighths of a turn from east, or -1 when it stands. */
    this.heading = -1;
    /** Paces until it picks another heading. */
    this.paces = 0;
    /** Paces until it may attack from afar. */
    this.patience = 0;
    /** The tic up to which it keeps its target, whoever else hurts it. */
    this.grudge = 0;
    this.dropped = false;
  }
}

/** @param {Thing} thing @param {Mind} mind @param {number} step */
export function showStep(thing, mind, step) {
  mind.step = step;
  mind.tics = mind.steps[step].tics;
  mind.fresh = true;
  thing.frame = mind.steps[step].frame;
}

/** @param {Thing} thing @param {string} state */
export function enter(thing, state) {
  const mind = mindOf(thing);
  mind.state = state;
  mind.steps = thing.kind.states[state];
  showStep(thing, mind, 0);
}

/**
 * Advances a state by one tic. Returns "strike" on a step that attacks, "rest" on one that lasts
 * for ever, and "end" when the state starts over.
 * @param {Thing} thing @param {Mind} mind
 * @returns {"strike" | "rest" | "end" | null}
 */
export function animate(thing, mind) {
  if (mind.tics && !--mind.tics) {
    showStep(thing, mind, (mind.step + 1) % mind.steps.length);
    if (!mind.step) return "end";
  }
  if (!mind.fresh) return null;
  mind.fresh = false;
  return mind.steps[mind.step].strikes ? "strike" : mind.tics ? null : "rest";
}

/** @param {Thing} thing */
export function mindOf(thing) {
  return (thing.mind ??= new Mind(thing, 0));
}
