// Vectors, and 4 × 4 matrices in columns, as WebGL has them.

/** @import { Vector } from "./facts.js" */
/** @typedef {ArrayLike<number>} Matrix */

/** Gives `a` plus so many of `b`. @param {Vector} a @param {Vector} b */
export const plus = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
/** @param {Vector} a @param {Vector} b */
export const minus = (a, b) => plus(a, b, -1);
/** @param {Vector} a @param {number} factor */
export const scaled = (a, factor) => a.map((own) => own * factor);
/** @param {Vector} a @param {Vector} b */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @param {Vector} a @param {Vector} b */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @param {Vector} a */
export const unit = (a) => scaled(a, 1 / (Math.hypot(...a) || 1));
/** @param {Vector} a @param {Vector} b */
export const distance = (a, b) => Math.hypot(...minus(a, b));
/** The distance as seen from above. @param {Vector} a @param {Vector} b */
export const levelDistance = (a, b) => Math.hypot(a[0] - b[0], a[2] - b[2]);
/** @param {Vector} a @param {number} height */
export const raised = (a, height) => [a[0], a[1] + height, a[2]];
/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
/** @param {Vector} colour */
export const luminance = (colour) => dot(colour, [0.2126, 0.7152, 0.0722]);
/** @param {Vector} way */
export const yawOf = (way) => Math.atan2(-way[0], -way[2]);
/** @param {Vector} way */
export const pitchOf = (way) => Math.atan2(way[1], Math.hypot(way[0], way[2]));
/** Gives the same angle, between -π and π. @param {number} angle */
export const wrapped = (angle) => Math.atan2(Math.sin(angle), Math.cos(angle));

/** Turns anticlockwise, as seen from above. @param {Vector} a @param {number} yaw */
export function turned([x, y, z], yaw) {
  return [x * Math.cos(yaw) + z * Math.sin(yaw), y, z * Math.cos(yaw) - x * Math.sin(yaw)];
}

/** @param {number} yaw */
export const ahead = (yaw, pitch = 0) => turned([0, Math.sin(pitch), -Math.cos(pitch)], yaw);

/** @template T @param {T[]} list @param {(item: T) => number} cost @returns {T | undefined} */
export function cheapest(list, cost) {
  const costs = list.map(cost);
  return list[costs.indexOf(costs.reduce((a, b) => Math.min(a, b), Infinity))];
}

/** The matrix of something that stands at a place and looks along its own -Z. @param {Vector} at @param {number} yaw */
export function poseOf(at, yaw, pitch = 0) {
  const [right, back] = [turned([1, 0, 0], yaw), scaled(ahead(yaw, pitch), -1)];
  return [...right, 0, ...cross(back, right), 0, ...back, 0, ...at, 1];
}

/** @param {Matrix} matrix @param {number} index */
export const column = (matrix, index) => [matrix[4 * index], matrix[4 * index + 1], matrix[4 * index + 2]];

/** @param {Matrix} pose */
export function inverseOfPose(pose) {
  const axes = [0, 1, 2].map((index) => column(pose, index));
  const rotation = [0, 1, 2].flatMap((row) => [...axes.map((axis) => axis[row]), 0]);
  return [...rotation, ...axes.map((axis) => -dot(axis, column(pose, 3))), 1];
}

/** @param {Matrix} a @param {Matrix} b */
export function product(a, b) {
  return Array.from({ length: 16 }, (_, i) =>
    [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + (i % 4)] * b[i - (i % 4) + k], 0),
  );
}

/** Gives all four coordinates. @param {Matrix} matrix @param {Vector} point */
export function transformed(matrix, [x, y, z]) {
  return [0, 1, 2, 3].map((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]);
}
