// Makes and finds elements. Text only ever goes in as text.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {string} text
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function append(parent, tag, text = "", properties = {}) {
  const element = Object.assign(document.createElement(tag), { textContent: text }, properties);
  if (text) element.dir = "auto";
  return parent.appendChild(element);
}

/** @param {Element} parent @param {string} text @param {() => void} onclick */
export function button(parent, text, onclick) {
  return append(parent, "button", text, { type: "button", onclick });
}

/** @param {Element} element @param {boolean} isPressed */
export function setPressed(element, isPressed) {
  element.setAttribute("aria-pressed", String(isPressed));
}

let hintTimer = 0;

/** Says something at the bottom of the view, for a while. @param {string} text */
export function hint(text, seconds = 5) {
  Object.assign(byId("hint"), { textContent: text, hidden: !text });
  clearTimeout(hintTimer);
  hintTimer = setTimeout(() => (byId("hint").hidden = true), 1000 * seconds);
}

/** This holds the bar, the prompt and the hint. */
export const footer = /** @type {HTMLElement} */ (document.querySelector("footer"));
export const isTouched = matchMedia("(pointer: coarse)").matches;
