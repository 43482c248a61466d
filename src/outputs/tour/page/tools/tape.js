// Measures between two points that the visitor picks.

import { NEAR, windowCamera } from "../camera.js";
import { append, byId, isTouched } from "../dom.js";
import { tour } from "../facts.js";
import { setLabels } from "../labels.js";
import { distance, dot, minus, plus, scaled } from "../maths.js";
import { listen, tell, visit } from "../visit.js";
import { addTool, closePrompt, takePointer } from "./panels.js";
/** @import { Vector } from "../facts.js" */

const METRES_PER_INCH = 0.0254;
/** @type {Vector[]} */
let tapeEnds = [];
/** @type {HTMLElement | null} */
let tapePrompt = null;

/** @param {number} metres */
function lengthAsText(metres) {
  const inches = Math.round(metres / METRES_PER_INCH);
  return tour.isMetric ? `${metres.toFixed(2)} m` : `${Math.floor(inches / 12)}′ ${inches % 12}″`;
}

/** @param {Vector[]} ends */
function setTape(ends) {
  tapeEnds = ends;
  const length = ends.length === 2 ? lengthAsText(distance(ends[0], ends[1])) : "";
  setLabels(
    "tape",
    length
      ? [{ element: append(document.body, "div", length), point: scaled(plus(ends[0], ends[1]), 0.5), kind: "figure" }]
      : [],
  );
  if (tapePrompt)
    tapePrompt.textContent = length || `${isTouched ? "Tap" : "Click"} the ${ends.length ? "other end" : "first end"}.`;
  tell("changed");
}

/** @param {Vector} point */
function pinTape(point) {
  setTape(tapeEnds.length === 1 ? [tapeEnds[0], point] : [point]);
}

function drawTape() {
  const camera = windowCamera();
  const depths = tapeEnds.map((end) => dot(minus(end, camera.eye), camera.forward) - 2 * NEAR);
  // An end that is behind the eye is brought along the tape until it is in front.
  const seen = tapeEnds.map((end, i) =>
    depths[i] < 0 && depths[1 - i] > 0
      ? plus(end, minus(tapeEnds[1 - i], end), depths[i] / (depths[i] - depths[1 - i]))
      : end,
  );
  const pixels = seen.map((end) => camera.pixelOf(end)).filter((own) => own !== null);
  byId("lines").innerHTML =
    `<polyline points="${pixels.join(" ")}"/>${pixels.map(([x, y]) => `<circle cx="${x}" cy="${y}" r="5"/>`).join("")}`;
}

export function setUpTape() {
  const isMeasuring = () => visit.tool === pinTape;
  const start = () => {
    tapePrompt = takePointer(pinTape, () => setTape([]));
    setTape([]);
  };
  addTool("Tape", () => (isMeasuring() ? closePrompt() : start()), isMeasuring);
  listen("drawn", drawTape);
}
