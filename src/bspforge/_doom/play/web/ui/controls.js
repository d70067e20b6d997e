// One command a tic, from whichever of keyboard, mouse and touch are in use.

import { Keyboard } from "./keyboard.js";
import { Mouse } from "./mouse.js";
import { TouchPad } from "./touch.js";

export class Controls {
  /** @param {HTMLElement} stage @param {(factor: number) => void} zoom */
  constructor(stage, zoom) {
    this.keyboard = new Keyboard();
    this.mouse = new Mouse(stage, zoom);
    this.touch = new TouchPad(stage, zoom);
    addEventListener("blur", () => {
      for (const { buttons } of [this.keyboard, this.mouse, this.touch]) buttons.release();
    });
  }

  /** Drops the presses that no tic has taken, as those made in a pause. */
  discard() {
    for (const { buttons } of [this.keyboard, this.mouse, this.touch]) buttons.fresh.clear();
  }

  /**
   * @param {import("../draw/view.js").View} view
   * @param {{x: number, y: number}} body
   * @returns {import("../sim/world.js").Command}
   */
  take(view, body) {
    const [keys, mouse, touch] = [this.keyboard.take(), this.mouse.take(), this.touch.take()];
    const [east, north] = [keys.east || touch.east, keys.north || touch.north];
    const target = mouse.at && view.toMap(mouse.at.x, mouse.at.y);
    const [dx, dy] = target ? [target[0] - body.x, target[1] - body.y] : [east, north];
    return {
      east,
      north,
      angle: touch.angle ?? (dx || dy ? Math.atan2(dy, dx) : null),
      run: keys.run || touch.run,
      use: keys.use || mouse.use || touch.use,
      fire: keys.fire || mouse.fire || touch.fire,
      weapon: keys.weapon ?? touch.weapon,
    };
  }
}
