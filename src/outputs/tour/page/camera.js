// The view at a desk or on a phone.

import { tour } from "./facts.js";
import { ahead, column, distance, inverseOfPose, plus, poseOf, product, scaled, transformed, unit } from "./maths.js";
import { eyeOfVisitor, shownPlans, visit } from "./visit.js";
/** @import { Vector } from "./facts.js" */
/** @import { Matrix } from "./maths.js" */

/** The view is 60° across its shorter side. */
const HALF_VIEW = Math.tan(Math.PI / 6);
/** The dollhouse is cut this far above its floor. */
const CUT_HEIGHT = 1.9;
/** Its camera looks under the floor by this share of its distance, so that the building is clear of the bar. */
const DOLLHOUSE_DROP = 0.15;
export const NEAR = 0.05;
export const FAR = 4000;

export class Camera {
  /** @param {Matrix} pose @param {Matrix} projection @param {number | null} cut Nothing higher is drawn. */
  constructor(pose, projection, cut = null) {
    this.pose = pose;
    this.projection = projection;
    this.cut = cut;
    this.eye = column(pose, 3);
    this.forward = scaled(column(pose, 2), -1);
    this.clipFromWorld = product(projection, inverseOfPose(pose));
  }

  /** The columns of the matrix that takes (clip x, clip y, 1) to a direction. */
  rayFromClip() {
    const [right, up] = [0, 1].map((axis) => scaled(column(this.pose, axis), 1 / this.projection[5 * axis]));
    return [right, up, plus(plus(this.forward, right, this.projection[8]), up, this.projection[9])];
  }

  /** The direction through a pixel of the window. @param {number} x @param {number} y */
  rayThrough(x, y) {
    const [right, up, middle] = this.rayFromClip();
    return unit(plus(plus(middle, right, (2 * x) / innerWidth - 1), up, 1 - (2 * y) / innerHeight));
  }

  /** Gives the pixel that shows a point, or null if it is behind. @param {Vector} point */
  pixelOf(point) {
    const [x, y, , depth] = transformed(this.clipFromWorld, point);
    return depth > NEAR ? [((1 + x / depth) * innerWidth) / 2, ((1 - y / depth) * innerHeight) / 2] : null;
  }
}

/** The pixels that a radian takes, in the middle of the view. */
export const focalLength = () => Math.min(innerWidth, innerHeight) / 2 / HALF_VIEW;

/** @param {number} near */
function perspective(near) {
  const [x, y] = [innerWidth, innerHeight].map((side) => (2 * focalLength()) / side);
  return [x, 0, 0, 0, 0, y, 0, 0, 0, 0, (FAR + near) / (near - FAR), -1, 0, 0, (2 * FAR * near) / (near - FAR), 0];
}

export const headCamera = () => new Camera(poseOf(eyeOfVisitor(), visit.yaw, visit.pitch), perspective(NEAR));

export function windowCamera() {
  if (!visit.dollhouse) return headCamera();
  const { storey, yaw, pitch, range } = visit.dollhouse;
  const [low, high] = tour.rooms;
  const floor = (shownPlans()[storey] ?? shownPlans()[0]).elevation;
  const away = range * distance(low, high);
  const target = [(low[0] + high[0]) / 2, floor - DOLLHOUSE_DROP * away, (low[2] + high[2]) / 2];
  const eye = plus(target, ahead(yaw, pitch), -away);
  return new Camera(poseOf(eye, yaw, pitch), perspective(away / 20), floor + CUT_HEIGHT);
}
