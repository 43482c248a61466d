// Elements that follow points of the scene: pins, spots and the tape's figure.

import { byId, footer } from "./dom.js";
import { clamp, distance, minus, unit } from "./maths.js";
import { visit } from "./visit.js";
/** @import { Camera } from "./camera.js" */
/** @import { Vector } from "./facts.js" */

/** @typedef {{element: HTMLElement, point: Vector, kind: "pin" | "spot" | "figure"}} Label */

/** A spot that is above or below the view waits this many pixels from the top, or above the bar and its hint. */
const [SPOT_TOP, SPOT_BOTTOM] = [110, 36];
/** Spots keep this many pixels apart, across and up. */
const SPOT_SPACING = [120, 62];
/** A pin shows through this many metres of whatever it is on. */
const PIN_DEPTH = 0.3;

/** @type {Map<string, Label[]>} */
const labelSets = new Map();

/** Replaces all of one owner's labels. @param {string} owner @param {Label[]} labels */
export function setLabels(owner, labels) {
  const old = labelSets.get(owner) ?? [];
  // The keys must not go dead when a spot that had the focus goes.
  if (old.some(({ element }) => element === document.activeElement)) byId("view").focus();
  old.forEach(({ element }) => element.remove());
  labels.forEach(({ element, kind }) => byId("labels").appendChild(element).classList.add(kind));
  labelSets.set(owner, labels);
}

/** @param {Camera} camera @param {Vector} point */
function isBehindSomething(camera, point) {
  const seen = visit.place.pick(camera, unit(minus(point, camera.eye)));
  return seen !== null && distance(seen, camera.eye) < distance(point, camera.eye) - PIN_DEPTH;
}

/** @param {Camera} camera @param {boolean} isSolid Whether the place has surfaces that hide a pin. */
export function placeLabels(camera, isSolid) {
  /** @type {Vector[]} */
  const spots = [];
  const covers = [...document.querySelectorAll("#tour .card")].map((own) => own.getBoundingClientRect());
  const lowest = footer.getBoundingClientRect().top - SPOT_BOTTOM;
  for (const { element, point, kind } of [...labelSets.values()].flat()) {
    let [x, y] = camera.pixelOf(point) ?? [-1, -1];
    if (kind === "spot") {
      y = clamp(y, SPOT_TOP, lowest);
      while (
        spots.some((other) => Math.abs(other[0] - x) < SPOT_SPACING[0] && Math.abs(other[1] - y) < SPOT_SPACING[1])
      )
        y -= 8;
    }
    const isInView = x >= 0 && x <= innerWidth && y >= 0 && y <= innerHeight;
    const isCovered = covers.some((card) => x > card.left && x < card.right && y > card.top && y < card.bottom);
    const isHidden = !isInView || isCovered || (kind === "pin" && isSolid && isBehindSomething(camera, point));
    if (isHidden && element === document.activeElement) byId("view").focus();
    if (!isHidden && kind === "spot") spots.push([x, y]);
    element.hidden = isHidden;
    element.style.translate = `${x}px ${y}px`;
  }
}
