// The building from above, cut open at a storey.

import { button, hint, isTouched, setPressed } from "../dom.js";
import { clamp } from "../maths.js";
import { listen, shownPlans, storeyOfVisitor, tell, visit } from "../visit.js";
import { addTool, closePanel, closePrompt, openPrompt } from "./panels.js";

/** The camera looks down between these radians, from so many times the building's size. */
const DOLLHOUSE_PITCHES = [-1.55, -0.25];
const DOLLHOUSE_RANGES = [0.2, 3];
let hasDollhousePrompt = false;

/** @param {number} yaw @param {number} pitch @param {number} factor What the camera's distance is multiplied by. */
export function orbit(yaw, pitch, factor) {
  const own = visit.dollhouse;
  if (!own) return;
  own.yaw += yaw;
  own.pitch = clamp(own.pitch + pitch, DOLLHOUSE_PITCHES[0], DOLLHOUSE_PITCHES[1]);
  own.range = clamp(own.range * factor, DOLLHOUSE_RANGES[0], DOLLHOUSE_RANGES[1]);
  tell("changed");
}

function toggleDollhouse() {
  if (visit.dollhouse) return closePrompt();
  closePanel();
  const prompt = openPrompt(() => ([visit.dollhouse, hasDollhousePrompt] = [null, false]));
  const dollhouse = { storey: storeyOfVisitor(), yaw: visit.yaw + 0.4, pitch: -0.95, range: 0.95 };
  [visit.dollhouse, hasDollhousePrompt] = [dollhouse, true];
  const buttons = shownPlans().map((plan, storey) => button(prompt, plan.name, () => cutAt(storey)));
  function cutAt(/** @type {number} */ storey) {
    dollhouse.storey = storey;
    buttons.forEach((own, number) => setPressed(own, number === storey));
    tell("changed");
  }
  cutAt(dollhouse.storey);
  hint(`Drag to turn it, and ${isTouched ? "tap" : "click"} a floor to go there.`);
  tell("chosen");
}

export function setUpDollhouse() {
  addTool("Dollhouse", toggleDollhouse, () => visit.dollhouse !== null);
  listen("chosen", () => hasDollhousePrompt && !visit.dollhouse && closePrompt());
}
