// What moves across floors: animated and scrolling flats, wind and currents.

import { cached, overlap } from "./canvas.js";

/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {import("./camera.js").Camera} Camera */

// Map units a tic, for the marks of any wind.
const DRIFT = 1.5;

/** Fills a shape with the pen's pattern moved. @param {Pen} pen @param {Path2D} shape @param {DOMMatrix} move */
function fillMoved(pen, shape, move) {
  const unmoved = new Path2D();
  unmoved.addPath(shape, move.inverse());
  pen.save();
  pen.transform(move.a, move.b, move.c, move.d, move.e, move.f);
  pen.fill(unmoved, "evenodd");
  pen.restore();
}

export class Flows {
  /** @param {import("./ground.js").Ground} ground */
  constructor(ground) {
    this.ground = ground;
  }

  /** These go beneath the tiles, which add light and shadows. @param {Pen} pen @param {Camera} camera */
  drawFloors(pen, camera) {
    const { world, plan, paints } = this.ground;
    /** Floors that look alike are filled as one, which leaves no seams. @type {Map<string, {flat: string, x: number, y: number, shape: Path2D}>} */
    const alike = new Map();
    for (const sector of plan.flowing) {
      if (!overlap(sector.box, camera.box)) continue;
      const { scrollX: x, scrollY: y } = sector;
      const flat = paints.frameOf(sector.floorFlat, world.tic);
      const floor = cached(alike, `${x} ${y} ${flat}`, () => ({ flat, x, y, shape: new Path2D() }));
      floor.shape.addPath(plan.shape(sector));
    }
    pen.save();
    camera.aim(pen);
    // Smoothing a whole screen is slow without a graphics card, so only what shrinks gets it.
    pen.imageSmoothingEnabled = camera.scale < 1;
    for (const { flat, x, y, shape } of alike.values()) {
      const paint = paints.flat(flat);
      for (const coat of typeof paint === "string" ? [paint, paints.grain] : [paint]) {
        pen.fillStyle = coat;
        fillMoved(pen, shape, new DOMMatrix([1, 0, 0, 1, x || 0, y || 0]));
      }
    }
    pen.restore();
  }

  /** @param {Pen} pen in map units @param {Camera} camera */
  drawForces(pen, camera) {
    const { world, plan, paints } = this.ground;
    for (const sector of world.level.sectors) {
      const { forceX, forceY } = sector;
      if (!(forceX || forceY) || !overlap(sector.box, camera.box) || plan.isSolid(sector)) continue;
      const turned = new DOMMatrix().rotateFromVector(forceX, forceY);
      pen.fillStyle = paints.wind;
      fillMoved(pen, plan.shape(sector), turned.translate(DRIFT * world.tic, 0));
    }
  }
}
