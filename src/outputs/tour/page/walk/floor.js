// The floor that the visitor can stand on: a grid that `sim/reach` has flooded, so the page needs no physics.

import { levelDistance, minus, plus, turned } from "../maths.js";
/** @import { Vector } from "../facts.js" */

const CELL = 0.05;
/** A step up or down is at most this many metres. */
const MAX_RISE = 0.3;
/** A walker who is stopped tries turning aside by these radians, and so slides along a wall and through a doorway. */
const ASIDES = [0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2];
const NEIGHBOURS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
  [1, 1],
  [-1, 1],
  [-1, -1],
  [1, -1],
];

const cellKey = (/** @type {number} */ x, /** @type {number} */ z) => ((x & 0x7fff) << 15) | (z & 0x7fff);

export class Floor {
  /** The first spot in each cell. @type {Map<number, number>} */
  first = new Map();

  /** @param {Int32Array} spots Each spot's cell along Z and X, and its height in millimetres. */
  constructor(spots) {
    this.spots = spots;
    this.count = spots.length / 3;
    /** The next spot in the same cell, or -1. */
    this.next = new Int32Array(this.count);
    for (let spot = 0; spot < this.count; spot++) {
      const key = cellKey(spots[3 * spot + 1], spots[3 * spot]);
      this.next[spot] = this.first.get(key) ?? -1;
      this.first.set(key, spot);
    }
  }

  /** Gives -1 if a cell has no spot within a step of a height. @param {number} x @param {number} z @param {number} height */
  spotIn(x, z, height) {
    let spot = this.first.get(cellKey(x, z)) ?? -1;
    while (spot >= 0 && Math.abs(this.spots[3 * spot + 2] / 1000 - height) > MAX_RISE) spot = this.next[spot];
    return spot;
  }

  /** @param {Vector} point */
  spotAt([x, y, z]) {
    return this.spotIn(Math.floor(x / CELL), Math.floor(z / CELL), y);
  }

  /** @param {number} spot */
  feetAt(spot) {
    return [
      (this.spots[3 * spot + 1] + 0.5) * CELL,
      this.spots[3 * spot + 2] / 1000,
      (this.spots[3 * spot] + 0.5) * CELL,
    ];
  }

  /** Gives where the feet are of someone at a point, or null if nobody can be. @param {Vector} point */
  standing(point) {
    const spot = this.spotAt(point);
    return spot < 0 ? null : [point[0], this.feetAt(spot)[1], point[2]];
  }

  /** The nearest place to stand. A floor above or below counts as further. @param {Vector} point */
  nearest(point) {
    const there = this.standing(point);
    if (there || !this.count) return there ?? point;
    let [best, least] = [0, Infinity];
    for (let spot = 0; spot < this.count; spot++) {
      const rise = this.spots[3 * spot + 2] / 1000 - point[1];
      const cost =
        (this.spots[3 * spot + 1] * CELL - point[0]) ** 2 +
        (this.spots[3 * spot] * CELL - point[2]) ** 2 +
        (rise > 0 ? 9 : 0.5) * rise ** 2;
      if (cost < least) [best, least] = [spot, cost];
    }
    return this.feetAt(best);
  }

  /** Gives where a level motion ends. @param {Vector} feet @param {Vector} motion */
  slide(feet, motion, asides = ASIDES) {
    const strides = Math.ceil(Math.hypot(...motion) / (CELL / 2));
    for (let stride = 0; stride < strides; stride++) {
      let end = null;
      for (const aside of asides) end ??= this.standing(plus(feet, turned(motion, aside), Math.cos(aside) / strides));
      if (!end) break;
      feet = end;
    }
    return feet;
  }

  /** @param {Vector} from @param {Vector} to */
  isStraightWay(from, to) {
    const [x, , z] = minus(to, from);
    const end = this.slide(from, [x, 0, z], [0]);
    return levelDistance(end, to) < CELL && Math.abs(end[1] - to[1]) < MAX_RISE;
  }

  /** The corners of a way on foot between two places to stand, or null if there is none. @param {Vector} from @param {Vector} to */
  way(from, to) {
    if (this.isStraightWay(from, to)) return [to];
    const [start, end] = [this.spotAt(from), this.spotAt(to)];
    if (start < 0 || end < 0) return null;
    // The search runs backwards, so that each spot knows the next on the way.
    const onwards = new Int32Array(this.count).fill(-1);
    const front = [(onwards[end] = end)];
    for (let i = 0; i < front.length && onwards[start] < 0; i++) {
      const at = 3 * front[i];
      for (const [x, z] of NEIGHBOURS) {
        const spot = this.spotIn(this.spots[at + 1] + x, this.spots[at] + z, this.spots[at + 2] / 1000);
        if (spot < 0 || onwards[spot] >= 0) continue;
        onwards[spot] = front[i];
        front.push(spot);
      }
    }
    if (onwards[start] < 0) return null;
    const corners = [from];
    for (let spot = start; spot !== end; spot = onwards[spot]) {
      if (!this.isStraightWay(corners[corners.length - 1], this.feetAt(onwards[spot]))) corners.push(this.feetAt(spot));
    }
    return [...corners.slice(1), to];
  }
}
