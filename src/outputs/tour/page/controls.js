// Keys, the mouse and fingers.

import { focalLength, windowCamera } from "./camera.js";
import { byId, hint } from "./dom.js";
import { clamp, scaled, turned, unit } from "./maths.js";
import { orbit } from "./tools/dollhouse.js";
import { leaveOne } from "./tools/panels.js";
import { jumpTo, tell, visit } from "./visit.js";

/** In metres and in radians a second. Shift doubles both. */
const [WALKING_SPEED, TURNING_SPEED] = [1.4, 1.6];
/** The lightest press of a key counts for this many milliseconds. */
const LEAST_PRESS_MS = 80;
/** A pointer that goes further than so many pixels is looking round, and presses nothing. */
const CLICK_TOLERANCE = 8;
const STEEPEST = 1.5;
/** How far each key goes to the right and ahead, and turns to the left and up. @type {Record<string, number[]>} */
const KEYS = {
  KeyW: [0, 1, 0, 0],
  KeyS: [0, -1, 0, 0],
  KeyA: [-1, 0, 0, 0],
  KeyD: [1, 0, 0, 0],
  KeyQ: [0, 0, 1, 0],
  KeyE: [0, 0, -1, 0],
  ArrowUp: [0, 1, 0, 0],
  ArrowDown: [0, -1, 0, 0],
  ArrowLeft: [0, 0, 1, 0],
  ArrowRight: [0, 0, -1, 0],
  PageUp: [0, 0, 0, 0.6],
  PageDown: [0, 0, 0, -0.6],
};

/** When each key went down, how far it has been counted, and when it came up. A slow frame then loses none of a press. @type {Map<string, {down: number, counted: number, up: number}>} */
const presses = new Map();
/** @type {Map<number, number[]>} */
const pointers = new Map();
let [draggedPixels, isHurrying] = [0, false];

/** @param {number} yaw @param {number} pitch */
function lookRound(yaw, pitch) {
  Object.assign(visit, { yaw: visit.yaw + yaw, pitch: clamp(visit.pitch + pitch, -STEEPEST, STEEPEST) });
}

/** Moves the visitor by the keys that have been down since the last frame. Returns whether any still is. */
export function followKeys() {
  const totals = [0, 0, 0, 0];
  for (const [code, press] of presses) {
    const until = press.up < Infinity ? Math.max(press.up, press.down + LEAST_PRESS_MS) : performance.now();
    KEYS[code].forEach(
      (share, i) => (totals[i] += (share * clamp(until - press.counted, 0, 2000) * (isHurrying ? 2 : 1)) / 1000),
    );
    press.counted = until;
    if (press.up < Infinity) presses.delete(code);
  }
  const [right, forward, left, up] = totals;
  if (!totals.some(Boolean)) return presses.size > 0;
  if (visit.dollhouse) orbit((left - right) * TURNING_SPEED, up * TURNING_SPEED, Math.exp(-forward));
  else {
    lookRound(left * TURNING_SPEED, up * TURNING_SPEED);
    visit.place.step(
      scaled(
        unit(turned([right, 0, -forward], visit.yaw)),
        WALKING_SPEED * Math.max(Math.abs(right), Math.abs(forward)),
      ),
    );
  }
  return presses.size > 0;
}

/** @param {number} x @param {number} y */
function clickAt(x, y) {
  const camera = windowCamera();
  const point = visit.place.pick(camera, camera.rayThrough(x, y));
  if (!point) return;
  if (visit.tool) visit.tool(point);
  else if (visit.dollhouse) jumpTo({ feet: point, yaw: visit.dollhouse.yaw, pitch: 0 });
  else if (!visit.place.walkTo(point)) hint("There is no way to there from here.", 2);
}

function steer() {
  hint("");
  tell("steered");
  tell("changed");
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (event.key === "Escape") return void leaveOne();
  const target = event.target instanceof Element ? event.target : document.body;
  isHurrying = event.shiftKey;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, textarea")) return;
  if (event.key === "Enter" && [byId("view"), document.body].some((own) => own === target)) {
    event.preventDefault();
    return clickAt(innerWidth / 2, innerHeight / 2);
  }
  const panel = target.closest("#panel");
  if (!(event.code in KEYS) || (panel && panel.scrollHeight > panel.clientHeight && !event.code.startsWith("Key")))
    return;
  event.preventDefault();
  const known = presses.get(event.code);
  if (known?.up === Infinity) return;
  // Time that an earlier press is still owed is added to this one's.
  const owed = known ? Math.max(known.up, known.down + LEAST_PRESS_MS) - known.counted : 0;
  presses.set(event.code, { down: event.timeStamp, counted: event.timeStamp - owed, up: Infinity });
  steer();
}

/** One pointer looks round, and two zoom the dollhouse. @param {PointerEvent} event */
function onPointerMove({ pointerId, clientX: x, clientY: y }) {
  const before = pointers.get(pointerId);
  if (!before) return;
  const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
  const [across, down] = [x - before[0], y - before[1]];
  pointers.set(pointerId, [x, y]);
  draggedPixels += Math.hypot(across, down);
  if (other)
    orbit(
      0,
      0,
      (Math.hypot(before[0] - other[0], before[1] - other[1]) + 1) / (Math.hypot(x - other[0], y - other[1]) + 1),
    );
  else if (visit.dollhouse) orbit((-3 * across) / focalLength(), (-2 * down) / focalLength(), 1);
  else lookRound(across / focalLength(), down / focalLength());
  if (draggedPixels > CLICK_TOLERANCE) steer();
}

export function setUpControls() {
  const view = byId("view");
  addEventListener("keydown", onKeyDown);
  addEventListener("keyup", ({ code, timeStamp, shiftKey }) => {
    isHurrying = shiftKey;
    Object.assign(presses.get(code) ?? {}, { up: timeStamp });
  });
  addEventListener("blur", () => presses.clear());
  view.onpointerdown = ({ pointerId, clientX, clientY, button }) => {
    draggedPixels = pointers.size || button ? Infinity : 0;
    pointers.set(pointerId, [clientX, clientY]);
    view.setPointerCapture(pointerId);
  };
  view.onpointermove = onPointerMove;
  view.onpointerup = view.onpointercancel = ({ pointerId }) => void pointers.delete(pointerId);
  view.onclick = ({ clientX, clientY }) => {
    if (draggedPixels > CLICK_TOLERANCE) return;
    steer();
    clickAt(clientX, clientY);
  };
  view.addEventListener("wheel", ({ deltaY }) => orbit(0, 0, 1 + 0.1 * Math.sign(deltaY)), { passive: true });
}
