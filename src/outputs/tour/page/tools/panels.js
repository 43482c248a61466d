// The bar of tools, the one panel that they share, and the prompt of a tool that has the pointer.

import { append, button, byId, hint, setPressed } from "../dom.js";
import { tour } from "../facts.js";
import { choose, hasEvening, listen, tell, visit } from "../visit.js";

/** @type {Element | null} */
let panelOpener = null;
/** @type {(() => void) | null} */
let endPrompt = null;

/** On a phone the bar is behind one button. @param {boolean} isShown */
function showBar(isShown) {
  byId("menu").ariaExpanded = String(isShown);
  tell("changed");
}

/** @param {string} name @param {() => void} use @param {() => boolean} [isOn] */
export function addTool(name, use, isOn) {
  const element = button(byId("tools"), name, () => {
    showBar(false);
    use();
  });
  if (isOn) listen("chosen", () => setPressed(element, isOn()));
  return element;
}

/** Gives the element to fill. @param {string} heading */
export function openPanel(heading, className = "") {
  if (byId("panel").hidden) panelOpener = document.activeElement;
  hint("");
  byId("heading").textContent = heading;
  byId("contents").replaceChildren();
  Object.assign(byId("panel"), { hidden: false, className: `card ${className}` }).focus();
  tell("changed");
  return byId("contents");
}

export const isPanelOpen = (/** @type {string} */ heading) =>
  !byId("panel").hidden && byId("heading").textContent === heading;

export function closePanel() {
  if (byId("panel").hidden) return;
  byId("panel").hidden = true;
  (panelOpener instanceof HTMLElement && panelOpener.offsetParent ? panelOpener : byId("view")).focus();
  tell("changed");
}

/** Adds a tool whose button opens its panel, or closes it. @param {string} heading @param {() => void} show */
export function addPanelTool(heading, show) {
  addTool(heading, () => (isPanelOpen(heading) ? closePanel() : show()));
}

/** Shows a line with a Done button, in place of any other. Gives the element to fill. @param {() => void} end */
export function openPrompt(end) {
  closePrompt();
  hint("");
  endPrompt = end;
  const prompt = Object.assign(byId("prompt"), { hidden: false });
  prompt.replaceChildren();
  const contents = append(prompt, "div", "", { role: "status" });
  button(prompt, "Done", closePrompt);
  return contents;
}

export function closePrompt() {
  if (byId("prompt").contains(document.activeElement)) byId("view").focus();
  const end = endPrompt;
  [endPrompt, visit.tool, byId("prompt").hidden, byId("crosshair").hidden] = [null, null, true, true];
  end?.();
  tell("chosen");
  tell("changed");
}

/** Gives the view's clicks to a tool. With keys, Enter clicks its middle. @param {(point: number[]) => void} click @param {() => void} end */
export function takePointer(click, end) {
  closePanel();
  const contents = openPrompt(end);
  visit.tool = click;
  byId("crosshair").hidden = false;
  byId("view").focus();
  tell("chosen");
  return contents;
}

/** Escape leaves one thing at a time. Returns whether there was one. */
export function leaveOne() {
  if (!byId("panel").hidden) closePanel();
  else if (endPrompt) closePrompt();
  else if (byId("menu").ariaExpanded === "true") showBar(false);
  else return false;
  return true;
}

export function setUpPanels() {
  byId("menu").onclick = () => showBar(byId("menu").ariaExpanded !== "true");
  byId("close").onclick = closePanel;
  if (tour.logo) Object.assign(byId("logo"), { src: tour.logo, hidden: false });
  const choices = byId("alternatives");
  for (const [number, { name }] of tour.alternatives.length > 1 ? tour.alternatives.entries() : []) {
    const element = button(choices, name, () => choose(number, visit.isEvening));
    listen("chosen", () => setPressed(element, visit.alternative === number));
  }
  if (hasEvening()) {
    const element = button(choices, "Evening", () => choose(visit.alternative, !visit.isEvening));
    listen("chosen", () => setPressed(element, visit.isEvening));
  }
  choices.hidden = !choices.children.length;
}
