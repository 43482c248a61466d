// Where the visitor is, and what they have chosen to see.

import { EYE_HEIGHT, tour } from "./facts.js";
import { raised } from "./maths.js";
/** @import { Camera } from "./camera.js" */
/** @import { Standpoint, Vector } from "./facts.js" */

/**
 * What is visited: the building itself, or its panoramas.
 *
 * @typedef {object} Place
 * @property {() => Promise<void>} load Makes ready the visit's alternative and its light.
 * @property {() => boolean} isLoading
 * @property {() => Promise<void>} restore Makes again all that a lost WebGL context held.
 * @property {(camera: Camera) => void} draw
 * @property {(seconds: number, head: Camera) => boolean} update Returns whether anything is still changing.
 * @property {(camera: Camera, way: Vector) => Vector | null} pick Gives the point that is seen along a ray.
 * @property {(motion: Vector) => void} step
 * @property {(point: Vector, yaw?: number) => boolean} walkTo Returns whether there is a way.
 * @property {(feet: Vector) => Vector} nearest Gives the nearest place where one can be.
 * @property {(from: Vector, way: Vector) => {arc: Vector[], landing: Standpoint | null}} aim Aims a teleport.
 * @property {() => boolean} isOnTheWay
 * @property {() => void} arrive Is told that the visitor has jumped.
 */

export const visit = {
  feet: tour.start.feet,
  yaw: tour.start.yaw,
  pitch: tour.start.pitch,
  alternative: tour.shown,
  isEvening: false,
  /** @type {{storey: number, yaw: number, pitch: number, range: number} | null} */
  dollhouse: null,
  /** What a click on the view does, while a tool has it. @type {((point: Vector) => void) | null} */
  tool: null,
  /** @type {Place} */
  place: /** @type {never} */ (null),
};

const events = new EventTarget();

/**
 * "changed" asks for a frame, and "drawn" follows one. "leaving" and "left" come before and after a move that Back
 * undoes. "chosen" says that the alternative, the light or the dollhouse is another, and "steered" that the visitor has
 * taken over.
 *
 * @typedef {"changed" | "drawn" | "leaving" | "left" | "chosen" | "steered"} Happening
 */

/** @param {Happening} what */
export const tell = (what) => void events.dispatchEvent(new Event(what));
/** @param {Happening} what @param {() => void} listener */
export const listen = (what, listener) => events.addEventListener(what, listener);

export const eyeOfVisitor = () => raised(visit.feet, EYE_HEIGHT);
export const shownPlans = () => tour.alternatives[visit.alternative].plans;
export const hasEvening = () => tour.alternatives[0].building?.lights.length > 1;

/** The number of the plan that the visitor is on. One who is most of the way up a stair has arrived. */
export function storeyOfVisitor() {
  return Math.max(
    shownPlans().findLastIndex((plan) => visit.feet[1] > plan.elevation - 0.9),
    0,
  );
}

/** Puts the visitor somewhere at once. @param {Standpoint} standpoint */
export function standAt({ feet, yaw, pitch }) {
  Object.assign(visit, { feet, yaw, pitch, dollhouse: null });
  visit.place.arrive();
  tell("chosen");
  tell("changed");
}

/** Goes as near as one can be to a standpoint, as a step that Back undoes. @param {Standpoint} standpoint */
export function jumpTo({ feet, yaw, pitch }) {
  tell("leaving");
  standAt({ feet: visit.place.nearest(feet), yaw, pitch });
  tell("left");
}

/** @param {number} alternative @param {boolean} isEvening */
export async function choose(alternative, isEvening) {
  Object.assign(visit, { alternative, isEvening });
  const loading = visit.place.load();
  tell("chosen");
  await loading;
  tell("changed");
}
