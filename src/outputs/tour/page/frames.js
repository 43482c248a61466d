// Draws a frame whenever something has changed. Where frames are slow they are coarse, and a sharp one follows at rest.

import { headCamera, windowCamera } from "./camera.js";
import { followKeys } from "./controls.js";
import { byId, footer } from "./dom.js";
import { tour } from "./facts.js";
import { canvas, gl, isSoftware } from "./gl.js";
import { isInHeadset } from "./headset/headset.js";
import { placeLabels } from "./labels.js";
import { clamp } from "./maths.js";
import { listen, tell, visit } from "./visit.js";

/** More pixels than this cost a phone more than they show. */
const MAX_PIXELS = 2_100_000;
const MAX_FRAME_SECONDS = 1;
/** A moving view has one of these shares of the full width and height. */
const SHARPNESSES = [1, 0.7, 0.5, 0.35];
/** Frames are slow or quick beyond these seconds. A phone that saves power, at 30 a second, is neither. */
const [SLOW_FRAME, QUICK_FRAME] = [0.05, 0.02];
/** So many slow or quick frames in a row change the sharpness by a step. */
const [SLOW_RUN, QUICK_RUN] = [3, 60];
/** The view is at rest when nothing has changed for this many milliseconds. */
const REST_MS = 200;

/** When the last frame began, or when the first one after a rest was asked for. */
let lastFrameTime = 0;
let isFrameDue = false;
let restTimer = 0;
let coarseness = isSoftware ? 2 : 0;
let [slowFrames, quickFrames] = [0, 0];

function showBusy() {
  byId("tour").ariaBusy = String(isFrameDue || restTimer !== 0 || visit.place.isLoading());
}

/** @param {number} seconds What the last frame took. */
function adaptSharpness(seconds) {
  slowFrames = seconds > SLOW_FRAME ? slowFrames + 1 : 0;
  quickFrames = seconds < QUICK_FRAME ? quickFrames + 1 : 0;
  const step = Number(slowFrames >= SLOW_RUN) - Number(quickFrames >= QUICK_RUN);
  if (step) [coarseness, slowFrames, quickFrames] = [clamp(coarseness + step, 0, SHARPNESSES.length - 1), 0, 0];
}

const canDraw = () => !isInHeadset() && !gl.isContextLost();

/** @param {number} sharpness */
function drawView(sharpness) {
  const scale = sharpness * Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (innerWidth * innerHeight)));
  const [width, height] = [innerWidth, innerHeight].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const camera = windowCamera();
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.viewport(0, 0, width, height);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  visit.place.draw(camera);
  placeLabels(camera, tour.walk !== null);
  tell("drawn");
}

function drawAtRest() {
  restTimer = 0;
  if (canDraw()) drawView(1);
  showBusy();
}

function drawFrame() {
  isFrameDue = false;
  if (canDraw()) {
    const start = performance.now();
    const seconds = Math.min((start - lastFrameTime) / 1000, MAX_FRAME_SECONDS);
    // A drag asks for its frames one by one, so each is timed whether or not another follows.
    requestAnimationFrame(() => adaptSharpness((performance.now() - start) / 1000));
    const hasKeys = followKeys();
    if (visit.place.update(seconds, headCamera()) || hasKeys) requestFrame();
    lastFrameTime = start;
    drawView(SHARPNESSES[coarseness]);
    if (coarseness && !isFrameDue) restTimer = setTimeout(drawAtRest, REST_MS);
  }
  showBusy();
}

export function requestFrame() {
  if (isFrameDue) return;
  clearTimeout(restTimer);
  [isFrameDue, restTimer, lastFrameTime] = [true, 0, performance.now()];
  requestAnimationFrame(drawFrame);
  showBusy();
}

export function startFrames() {
  listen("changed", requestFrame);
  listen("chosen", showBusy);
  addEventListener("resize", requestFrame);
  // A hint goes with no new frame, and uncovers what was under it.
  new ResizeObserver(() => placeLabels(windowCamera(), tour.walk !== null)).observe(footer);
  requestFrame();
}
