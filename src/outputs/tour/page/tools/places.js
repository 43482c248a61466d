// The list of places, the name of the one that the visitor is in, and the guided walk.

import { append, button, byId } from "../dom.js";
import { tour } from "../facts.js";
import { cheapest, distance, levelDistance } from "../maths.js";
import { jumpTo, listen, visit } from "../visit.js";
import { addPanelTool, addTool, closePanel, closePrompt, openPanel, openPrompt } from "./panels.js";

/** The guided walk stays this many milliseconds at each stop. */
const PAUSE_MS = 4000;
/** The visitor is at a stop within this many metres of it. */
const AT_STOP = 0.3;

/** The author's viewpoints, or else every room. */
export const guidedStops = tour.stops.some((own) => own.isViewpoint)
  ? tour.stops.filter((own) => own.isViewpoint)
  : tour.stops;
/** @type {{number: number, timer: number, caption: HTMLElement} | null} */
let guide = null;

function showPlaces() {
  const list = append(openPanel("Places"), "div", "", { className: "list" });
  for (const stop of tour.stops) {
    button(list, stop.name, () => {
      closePanel();
      closePrompt();
      jumpTo(stop);
    });
  }
}

/** @param {number} number */
function guideTo(number) {
  if (!guide) return;
  if (number >= guidedStops.length) return closePrompt();
  clearTimeout(guide.timer);
  const stop = guidedStops[number];
  Object.assign(guide, { number, timer: 0 });
  guide.caption.textContent = `${number + 1} of ${guidedStops.length}: ${stop.name}`;
  if (visit.dollhouse || !visit.place.walkTo(stop.feet, stop.yaw)) jumpTo(stop);
}

function toggleGuide() {
  if (guide) return closePrompt();
  closePanel();
  const prompt = openPrompt(() => {
    clearTimeout(guide?.timer);
    guide = null;
  });
  guide = { number: 0, timer: 0, caption: append(prompt, "span", "", { dir: "auto" }) };
  button(prompt, "Next", () => guideTo((guide?.number ?? 0) + 1));
  guideTo(0);
}

export function setUpPlaces() {
  addPanelTool("Places", showPlaces);
  if (guidedStops.length > 1) addTool("Guided walk", toggleGuide, () => guide !== null);
  listen("steered", () => guide && closePrompt());
  listen("drawn", () => {
    const near = tour.stops.filter((own) => distance(own.feet, visit.feet) < AT_STOP);
    byId("here").textContent = cheapest(near, (own) => levelDistance(own.feet, visit.feet))?.name ?? "";
    if (guide && !visit.place.isOnTheWay())
      guide.timer ||= setTimeout(() => guideTo((guide?.number ?? 0) + 1), PAUSE_MS);
  });
}
