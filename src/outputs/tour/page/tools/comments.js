// The client's own comments. The browser keeps them, and they go back to the author as one BCF file.

import { windowCamera } from "../camera.js";
import { append, button, hint, isTouched } from "../dom.js";
import { EYE_HEIGHT, tour } from "../facts.js";
import { canvas } from "../gl.js";
import { setLabels } from "../labels.js";
import { minus, pitchOf, raised, yawOf } from "../maths.js";
import { jumpTo, tell, visit } from "../visit.js";
import { bcfOf } from "./bcf.js";
import { addPanelTool, closePrompt, openPanel, takePointer } from "./panels.js";
/** @import { Vector } from "../facts.js" */
/** @import { Comment } from "./bcf.js" */

const STORAGE_KEY = `roomwalk-comments-1-${tour.id}`;
const SNAPSHOT_SIDE = 640;

/** @type {Comment[]} */
let comments = [];
/** The browser has refused to keep them, as it does in a private window or when it is full. */
let areUnkept = false;
let areUnsaved = false;

/** Another tab may have changed them. */
function readComments() {
  try {
    if (!areUnkept) comments = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");
  } catch {
    areUnkept = true;
  }
  setLabels(
    "comments",
    comments.map((own, number) => {
      const element = button(document.body, String(number + 1), () => showComments(own.id));
      return {
        element: Object.assign(element, { className: "own", ariaLabel: `Your comment ${number + 1}` }),
        point: own.point,
        kind: "pin",
      };
    }),
  );
  tell("changed");
}

/** Replaces the comment that has an id, or with null removes it. @param {string} id @param {Comment | null} comment */
function putComment(id, comment) {
  readComments();
  const index = comments.findIndex((own) => own.id === id);
  comments.splice(index < 0 ? comments.length : index, 1, ...(comment ? [comment] : []));
  areUnsaved = true;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(comments));
    areUnkept = false;
  } catch {
    areUnkept = true;
    hint("This browser cannot keep your comments. Save them as a file before you close the page.", 12);
  }
  readComments();
}

/** `crypto.randomUUID` is only for pages that came by HTTPS. */
function newGuid() {
  const digits = [...crypto.getRandomValues(new Uint8Array(30))].map((byte) => (byte & 15).toString(16));
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => digits.pop() ?? "");
}

/** A picture of the view, with a ring round a point. @param {Vector} point */
function snapshotOf(point) {
  const [camera, scale] = [windowCamera(), SNAPSHOT_SIDE / Math.max(innerWidth, innerHeight)];
  const picture = Object.assign(document.createElement("canvas"), {
    width: innerWidth * scale,
    height: innerHeight * scale,
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  // A canvas can be read only in the task that drew it.
  visit.place.draw(camera);
  pen.drawImage(canvas, 0, 0, picture.width, picture.height);
  const [x, y] = camera.pixelOf(point) ?? [0, 0];
  Object.assign(pen, { strokeStyle: "#d9482b", lineWidth: 4 }).arc(x * scale, y * scale, 14, 0, 2 * Math.PI);
  pen.stroke();
  return picture.toDataURL("image/jpeg", 0.7).split(",")[1];
}

/** What is typed is kept at each key, so no way of leaving loses it. @param {Comment} comment */
function editComment(comment) {
  const form = append(openPanel("Your comment"), "form");
  const text = append(append(form, "label", "Comment"), "textarea", "", {
    value: comment.text,
    rows: 4,
    dir: "auto",
    required: true,
  });
  const author = append(append(form, "label", "Your name"), "input", "", {
    value: comment.author,
    dir: "auto",
    autocomplete: "name",
  });
  append(form, "button", "Keep it", { className: "main" });
  form.oninput = () =>
    putComment(comment.id, text.value.trim() ? { ...comment, text: text.value, author: author.value.trim() } : null);
  form.onsubmit = (event) => {
    event.preventDefault();
    showComments(comment.id);
  };
  text.focus();
}

function pinComment() {
  const pinAt = (/** @type {Vector} */ point) => {
    const alternative = tour.alternatives.length > 1 ? tour.alternatives[visit.alternative].name : "";
    const [author, date, picture] = [comments.at(-1)?.author ?? "", new Date().toISOString(), snapshotOf(point)];
    const comment = {
      id: newGuid(),
      viewId: newGuid(),
      author,
      text: "",
      date,
      alternative,
      eye: windowCamera().eye,
      point,
      picture,
    };
    closePrompt();
    editComment(comment);
  };
  takePointer(pinAt, () => {}).textContent = `${isTouched ? "Tap" : "Click"} what your comment is about.`;
}

function saveComments() {
  const href = URL.createObjectURL(bcfOf(comments.map((own) => ({ ...own, author: own.author || "Client" }))));
  Object.assign(document.createElement("a"), { href, download: `Comments on ${tour.title.slice(0, 80)}.bcf` }).click();
  areUnsaved = false;
}

/** Stands where a point was seen from, and faces it. @param {Vector} eye @param {Vector} point */
export function lookAtPin(eye, point) {
  const feet = visit.place.nearest(raised(eye, -EYE_HEIGHT));
  const way = minus(point, raised(feet, EYE_HEIGHT));
  jumpTo({ feet, yaw: yawOf(way), pitch: pitchOf(way) });
}

/** @param {string} [chosen] The id of the comment to show first. */
function showComments(chosen) {
  readComments();
  const contents = openPanel("Comments");
  const row = append(contents, "div", "", { className: "row" });
  button(row, "Pin a comment", pinComment).className = "main";
  button(row, "Save to send back", saveComments).disabled = !comments.length;
  append(
    contents,
    "small",
    "Your comments stay in this browser. Save them as one file, and send that to whoever sent you this page.",
  );
  comments.forEach((own, number) => {
    const article = append(contents, "article", "", { className: own.id === chosen ? "chosen" : "" });
    append(article, "small", [number + 1, own.author, own.alternative].filter(Boolean).join(" · "));
    append(article, "p", own.text);
    const actions = append(article, "div", "", { className: "row" });
    button(actions, "Go there", () => lookAtPin(own.eye, own.point));
    button(actions, "Change", () => editComment(own));
    button(actions, "Remove", () => {
      putComment(own.id, null);
      showComments();
      button(append(contents, "div", "", { className: "row" }), "Bring it back", () => {
        putComment(own.id, own);
        showComments(own.id);
      });
    });
    if (own.id === chosen) article.scrollIntoView({ block: "nearest" });
  });
}

export function setUpComments() {
  addPanelTool("Comments", showComments);
  readComments();
  addEventListener("storage", readComments);
  addEventListener("beforeunload", (event) => areUnkept && areUnsaved && event.preventDefault());
}
