// Shows the tour that `mod.rs` describes. Directions are the scene's: Y is up, and a yaw of 0 looks along -Z.
"use strict";
const byId = (id) => document.getElementById(id);
const tour = JSON.parse(byId("tour").textContent);
const view = byId("view");
// Half of a face's side in the style sheet, and the yaw and pitch of each face in quarter turns.
const HALF_FACE = 512;
const FACES = [[0, 0], [1, 0], [2, 0], [3, 0], [0, 1], [0, -1]];
// A pointer that goes further than so many pixels is looking round, and presses nothing.
const CLICK_TOLERANCE = 8;
const state = { stop: 0, alternative: tour.shown, yaw: tour.stops[0].yaw, pitch: -0.12, fov: 1.5 };
let marks = [];

// Text only ever goes in as text.
function add(parent, tag, text = "", properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, dir: "auto" }, properties));
}

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const yawOf = ([x, , z]) => Math.atan2(-x, -z);
// In pixels. The field of view is across the longer side.
const focalLength = () => Math.max(innerWidth, innerHeight) / 2 / Math.tan(state.fov / 2);
const faces = FACES.map(() => add(byId("faces"), "img", "", { alt: "" }));

// A direction as the camera has it: to the right, up, and ahead.
function seen([x, y, z]) {
  const [sin, cos] = [Math.sin(state.yaw), Math.cos(state.yaw)];
  const ahead = -x * sin - z * cos;
  return [x * cos - z * sin, y * Math.cos(state.pitch) - ahead * Math.sin(state.pitch), ahead * Math.cos(state.pitch) + y * Math.sin(state.pitch)];
}

function draw() {
  state.pitch = clamp(state.pitch, -1.5, 1.5);
  state.fov = clamp(state.fov, 0.5, 2);
  const focal = focalLength();
  const camera = `perspective(${focal}px) translateZ(${focal}px) rotateX(${state.pitch}rad) rotateY(${-state.yaw}rad)`;
  FACES.forEach(([yaw, pitch], i) => {
    faces[i].style.transform = `${camera} rotateY(${yaw * 90}deg) rotateX(${-pitch * 90}deg) translateZ(${-HALF_FACE / tour.tangent}px)`;
  });
  for (const [element, at] of marks) {
    const [right, up, ahead] = seen(at);
    const [x, y] = [(focal * right) / ahead, (-focal * up) / ahead];
    element.hidden = ahead < 0.1 || Math.abs(x) > innerWidth / 2 || Math.abs(y) > innerHeight / 2;
    element.style.transform = `translate(${x}px, ${y}px)`;
  }
  const here = document.querySelector(".here");
  if (here) here.style.transform = `rotate(${tour.planYaw - state.yaw}rad)`;
}

function press(parent, chosen) {
  [...parent.children].forEach((button, i) => button.setAttribute("aria-pressed", i === chosen));
}

function showPlan(index) {
  byId("sheet").replaceChildren();
  add(byId("sheet"), "img", "", { src: tour.plans[index].picture, alt: tour.plans[index].name });
  tour.stops.forEach((stop, i) => {
    if (stop.plan !== index) return;
    const dot = add(byId("sheet"), "button", "", { title: stop.name, className: i === state.stop ? "here" : "", onclick: () => goTo(i) });
    [dot.style.left, dot.style.top] = stop.place.map((share) => `${100 * share}%`);
  });
  press(byId("storeys"), index);
  draw();
}

function showPanorama() {
  tour.alternatives[state.alternative].panoramas[state.stop].forEach((face, i) => (faces[i].src = face));
  press(byId("alternatives"), state.alternative);
}

function goTo(index, yaw = tour.stops[index].yaw, pitch = -0.12) {
  const stop = tour.stops[index];
  Object.assign(state, { stop: index, yaw, pitch });
  byId("stops").selectedIndex = index;
  byId("marks").replaceChildren();
  marks = stop.links.map(({ to, at }) => {
    const spot = add(byId("marks"), "button", "", { className: "spot", onclick: () => goTo(to) });
    add(spot, "span", tour.stops[to].name);
    return [spot, at];
  });
  for (const { note, at } of stop.pins) {
    marks.push([add(byId("marks"), "button", note + 1, { className: "pin", onclick: () => showNote(note) }), at]);
  }
  showPanorama();
  showPlan(stop.plan);
}

function setShown(name, isShown) {
  byId(name).hidden = !isShown;
  byId(`show-${name}`).setAttribute("aria-pressed", isShown);
}

function showNote(index) {
  setShown("notes", true);
  [...byId("notes").children].forEach((note, i) => note.classList.toggle("chosen", i === index));
  byId("notes").children[index].scrollIntoView({ block: "nearest" });
}

// One pointer looks round, and two zoom.
const pointers = new Map();
let dragged = 0;
view.onpointerdown = (event) => {
  pointers.set(event.pointerId, [event.clientX, event.clientY]);
  dragged = 0;
};
onpointerup = onpointercancel = (event) => pointers.delete(event.pointerId);
onpointermove = (event) => {
  const before = pointers.get(event.pointerId);
  if (!before) return;
  const now = [event.clientX, event.clientY];
  const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  if (other) {
    state.fov *= (apart(before, other) + 1) / (apart(now, other) + 1);
  } else {
    state.yaw += (now[0] - before[0]) / focalLength();
    state.pitch += (now[1] - before[1]) / focalLength();
  }
  dragged += apart(before, now);
  pointers.set(event.pointerId, now);
  draw();
};
view.addEventListener("click", (event) => event.detail > 0 && dragged > CLICK_TOLERANCE && event.stopPropagation(), true);
view.onwheel = (event) => {
  event.preventDefault();
  state.fov *= 1 + 0.08 * Math.sign(event.deltaY);
  draw();
};
view.onkeydown = ({ key }) => {
  state.yaw += 0.1 * ((key === "ArrowLeft") - (key === "ArrowRight"));
  state.pitch += 0.1 * ((key === "ArrowUp") - (key === "ArrowDown"));
  draw();
};
onresize = draw;

byId("title").textContent = tour.title;
tour.stops.forEach((stop) => add(byId("stops"), "option", stop.name));
byId("stops").onchange = ({ target }) => goTo(target.selectedIndex);
tour.plans.forEach((plan, i) => add(byId("storeys"), "button", plan.name, { onclick: () => showPlan(i) }));
tour.alternatives.forEach(({ name }, i) => {
  add(byId("alternatives"), "button", name).onclick = () => {
    state.alternative = i;
    showPanorama();
  };
});
tour.notes.forEach((note, i) => {
  const article = add(byId("notes"), "article");
  add(article, "button", `${i + 1}. ${note.title}`).onclick = () => {
    if (note.at) goTo(note.stop, yawOf(note.at), Math.atan2(note.at[1], Math.hypot(note.at[0], note.at[2])));
    showNote(i);
  };
  add(article, "small", [note.status, note.author].filter(Boolean).join(" · "));
  add(article, "p", note.text);
  for (const comment of note.comments) {
    add(article, "small", comment.author);
    add(article, "p", comment.text);
  }
});
for (const name of ["plan", "notes"]) byId(`show-${name}`).onclick = () => setShown(name, byId(name).hidden);
byId("show-notes").textContent = `Notes (${tour.notes.length})`;
byId("show-notes").hidden = tour.notes.length === 0;
byId("show-plan").hidden = false;
byId("storeys").hidden = tour.plans.length < 2;
byId("alternatives").hidden = tour.alternatives.length < 2;
setShown("plan", true);
goTo(0);
view.focus();
