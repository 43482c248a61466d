// Keeps the visitor's place in the address, so that Back, Forward, a reload and a copied link all come to it.

import { tour } from "./facts.js";
import { clamp, minus, plus, wrapped } from "./maths.js";
import { choose, hasEvening, listen, standAt, visit } from "./visit.js";

/** Safari refuses more than about three changes a second. */
const WRITING_DELAY_MS = 400;
const DEGREE = Math.PI / 180;
let writingTimer = 0;

function addressNow() {
  const rounded = (/** @type {number} */ value, /** @type {number} */ digits) => Number(value.toFixed(digits));
  const at = plus(visit.feet, tour.origin).map((own) => rounded(own, 3));
  const [facing, pitch] = [wrapped(visit.yaw), visit.pitch].map((own) => rounded(own / DEGREE, 1));
  return `#at=${at}&facing=${facing}&pitch=${pitch}&alternative=${visit.alternative}${visit.isEvening ? "&light=evening" : ""}`;
}

function cancelWriting() {
  clearTimeout(writingTimer);
  writingTimer = 0;
}

function writeAddress() {
  cancelWriting();
  if (location.hash !== addressNow()) history.replaceState(null, "", addressNow());
}

/** Gives what the address says. What it leaves out, or gets wrong, is as the tour begins. */
export function readAddress() {
  const keys = new URLSearchParams(location.hash.slice(1));
  const numbers = (/** @type {string} */ key, count = 1) => {
    const all = (keys.get(key) ?? "").split(",").map((own) => parseFloat(own));
    return all.length === count && all.every(Number.isFinite) ? all : null;
  };
  const at = numbers("at", 3);
  const given = at && minus(at, tour.origin);
  const feet = given?.every((own) => Math.abs(own) < 10_000) ? given : null;
  const angle = (/** @type {string} */ key, /** @type {number} */ usual) =>
    (numbers(key)?.[0] ?? (feet ? 0 : usual / DEGREE)) * DEGREE;
  const alternative = numbers("alternative")?.[0] ?? tour.shown;
  return {
    feet: feet ?? tour.start.feet,
    yaw: angle("facing", tour.start.yaw),
    pitch: clamp(angle("pitch", tour.start.pitch), -Math.PI / 2, Math.PI / 2),
    alternative: alternative in tour.alternatives ? alternative : tour.shown,
    isEvening: keys.get("light") === "evening" && hasEvening(),
  };
}

export function keepAddress() {
  listen("drawn", () => (writingTimer ||= setTimeout(writeAddress, WRITING_DELAY_MS)));
  listen("leaving", writeAddress);
  listen("left", () => history.pushState(null, "", addressNow()));
  addEventListener("popstate", () => {
    cancelWriting();
    const address = readAddress();
    standAt(address);
    if (address.alternative !== visit.alternative || address.isEvening !== visit.isEvening)
      choose(address.alternative, address.isEvening);
  });
}
