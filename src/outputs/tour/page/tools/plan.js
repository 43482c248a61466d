// The plan of each storey, with its rooms' names and the visitor's place.

import { append, button, setPressed } from "../dom.js";
import { tour } from "../facts.js";
import { turned } from "../maths.js";
import { jumpTo, listen, shownPlans, storeyOfVisitor, visit } from "../visit.js";
import { addPanelTool, closePanel, isPanelOpen, openPanel } from "./panels.js";
/** @import { Plan, Vector } from "../facts.js" */

const SQUARE_FEET = 10.7639;

/** @type {{storey: number, alternative: number, marker: HTMLElement} | null} */
let openPlan = null;

/** @param {HTMLElement} element @param {Plan} plan @param {Vector} point */
function putOnPlan(element, { yaw, corners: [low, high] }, point) {
  const [x, , z] = turned(point, -yaw);
  [element.style.left, element.style.top] = [x, z].map(
    (own, axis) => `${(100 * (own - low[axis])) / (high[axis] - low[axis])}%`,
  );
}

function moveMarker() {
  if (!openPlan || !isPanelOpen("Plan")) return;
  if (openPlan.alternative !== visit.alternative) return showPlan(Math.min(openPlan.storey, shownPlans().length - 1));
  const plan = shownPlans()[openPlan.storey];
  putOnPlan(openPlan.marker, plan, visit.feet);
  openPlan.marker.style.rotate = `${plan.yaw - visit.yaw}rad`;
  openPlan.marker.hidden = openPlan.storey !== storeyOfVisitor();
}

/** Moves each name up or down, as little as keeps it clear of those before it. @param {HTMLElement[]} names */
function moveApart(names) {
  /** @type {DOMRect[]} */
  const taken = [];
  for (const name of names) {
    const { left, right, top, bottom } = name.getBoundingClientRect();
    const inLine = taken.filter((own) => own.left < right && left < own.right);
    const shifts = [0, ...inLine.flatMap((own) => [own.bottom + 1 - top, own.top - 1 - bottom])];
    const clear = shifts.filter((by) => inLine.every((own) => own.top >= bottom + by || top + by >= own.bottom));
    const [shift] = clear.sort((a, b) => Math.abs(a) - Math.abs(b));
    if (name.parentElement) name.parentElement.style.translate = `0 ${shift}px`;
    taken.push(name.getBoundingClientRect());
  }
}

/** @param {number} storey */
function showPlan(storey) {
  const [contents, plan] = [openPanel("Plan", "wide"), shownPlans()[storey]];
  const storeys = append(contents, "div", "", { className: "row", hidden: shownPlans().length < 2 });
  shownPlans().forEach((own, number) =>
    setPressed(
      button(storeys, own.name, () => showPlan(number)),
      number === storey,
    ),
  );
  const sheet = append(contents, "div", "", { id: "sheet" });
  const [low, high] = plan.corners;
  sheet.style.setProperty("--shape", String((high[0] - low[0]) / (high[1] - low[1])));
  append(sheet, "img", "", { src: plan.picture, alt: `The plan of ${plan.name}` });
  // The smaller rooms' names go on top, so that each can be pressed.
  const names = [];
  for (const { name, area, middle, feet, yaw } of [...plan.rooms].sort((a, b) => b.area - a.area)) {
    const element = button(sheet, "", () => {
      closePanel();
      jumpTo({ feet, yaw, pitch: 0 });
    });
    names.push(append(element, "span", name));
    element.title = `${name}, ${tour.isMetric ? `${area.toFixed(1)} m²` : `${(area * SQUARE_FEET).toFixed(0)} sq ft`}`;
    putOnPlan(element, plan, middle);
  }
  moveApart(names.reverse());
  openPlan = { storey, alternative: visit.alternative, marker: append(sheet, "div", "", { id: "marker" }) };
  moveMarker();
}

export function setUpPlan() {
  addPanelTool("Plan", () => showPlan(storeyOfVisitor()));
  listen("drawn", moveMarker);
}
