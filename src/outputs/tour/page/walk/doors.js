// Doors that open for the visitor and close behind them, as `sim/doors.rs` has them do.

import { clamp, cross, levelDistance, minus, plus, scaled } from "../maths.js";
/** @import { Leaf, Vector } from "../facts.js" */

/** These are in metres from the middle of the doorway. A door closes further out than it opens, so it never flaps. */
const [OPENS_WITHIN, CLOSES_BEYOND] = [1.7, 2.3];
const [OPENING_SECONDS, CLOSING_SECONDS] = [0.5, 1.1];
const SLIDE_SHARE = 0.95;

export class Doors {
  /** @param {Leaf[]} leaves */
  constructor(leaves) {
    this.all = leaves.map((leaf) => ({ leaf, progress: 0, isWanted: false, swing: leaf.swing }));
    /** For the shader, after a blank one: each door's hinge along X and Z and its angle, and then how far it has slid. */
    this.table = new Float32Array(8 * (leaves.length + 1));
  }

  /** @param {number} number Doors are counted from 1. */
  isOpen(number) {
    return this.all[number - 1]?.progress > 0;
  }

  /** Returns whether any has moved. @param {number} seconds @param {Vector} feet @param {(sill: Vector) => boolean} isInSight */
  update(seconds, feet, isInSight) {
    let hasMoved = false;
    this.all.forEach((door, index) => {
      const { hinge, span, slide, swingsEitherWay } = door.leaf;
      const sill = plus(hinge, span, 0.5);
      const gap =
        Math.abs(feet[1] - sill[1] - 0.25) < 1.25
          ? levelDistance(feet, sill) - Math.max(Math.hypot(...span) - 1.3, 0) / 2
          : Infinity;
      door.isWanted = door.isWanted ? gap < CLOSES_BEYOND : gap < 0.7 || (gap < OPENS_WITHIN && isInSight(sill));
      if (door.isWanted && !door.progress && swingsEitherWay)
        door.swing = cross(span, minus(feet, hinge))[1] > 0 ? -1 : 1;
      const progress = clamp(door.progress + seconds / (door.isWanted ? OPENING_SECONDS : -CLOSING_SECONDS), 0, 1);
      hasMoved ||= door.progress !== Number(door.isWanted);
      door.progress = progress;
      const share = progress * progress * (3 - 2 * progress);
      if (hasMoved)
        this.table.set(
          [hinge[0], hinge[2], (door.swing * share * Math.PI) / 2, 0, ...scaled(slide, SLIDE_SHARE * share)],
          8 * (index + 1),
        );
    });
    return hasMoved;
  }
}
