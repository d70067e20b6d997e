// Tics at a fixed rate, and frames at the screen's.

import { TICS_PER_SECOND } from "../sim/world.js";

// After a longer stall the game slows down, or each frame would owe more tics than the last.
const LONGEST_FRAME = 0.2;

/**
 * A hidden page gets no frames, and so no tics.
 * @param {{running(): boolean, tick(): void, draw(between: number, seconds: number): void}} game
 */
export function runLoop(game) {
  let last = Infinity;
  let owed = 0;

  /** @param {number} now */
  function frame(now) {
    requestAnimationFrame(frame);
    const passed = Math.max(0, Math.min(LONGEST_FRAME, (now - last) / 1000));
    last = now;
    if (game.running()) owed += passed * TICS_PER_SECOND;
    for (; owed >= 1; owed--) if (game.running()) game.tick();
    game.draw(owed, passed);
  }

  document.addEventListener("visibilitychange", () => (last = Infinity));
  requestAnimationFrame(frame);
}
