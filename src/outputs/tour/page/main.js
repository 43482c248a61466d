// Starts the page, or says why it cannot.

import { keepAddress, readAddress } from "./address.js";
import { setUpControls } from "./controls.js";
import { append, byId, hint, isTouched } from "./dom.js";
import { tour } from "./facts.js";
import { requestFrame, startFrames } from "./frames.js";
import { canvas, gl } from "./gl.js";
import { leaveHeadset, setUpHeadset } from "./headset/headset.js";
import { Panoramas } from "./panoramas.js";
import { setUpComments } from "./tools/comments.js";
import { setUpDollhouse } from "./tools/dollhouse.js";
import { setUpNotes } from "./tools/notes.js";
import { addPanelTool, openPanel, setUpPanels } from "./tools/panels.js";
import { setUpPlaces } from "./tools/places.js";
import { setUpPlan } from "./tools/plan.js";
import { setUpTape } from "./tools/tape.js";
import { tell, visit } from "./visit.js";
import { Walk } from "./walk/walk.js";

const GOAL = tour.walk ? "the floor" : "a spot";
const FIRST_HINT = isTouched
  ? `Drag to look round, and tap ${GOAL} to go there.`
  : `Drag to look round. Click ${GOAL} to go there, or walk with the arrow keys.`;
const HELP = [
  [
    "Look round",
    isTouched ? "Drag the picture." : "Drag the picture. ← and → turn, and Page Up and Page Down look up and down.",
  ],
  [
    "Walk",
    isTouched ? `Tap ${GOAL}.` : `Click ${GOAL}, or use ↑ and ↓, or W A S D. Enter clicks the middle of the view.`,
  ],
  [
    "Go back",
    "Your browser's Back button takes you to where you were. The page's address always leads to where you are.",
  ],
  [
    "In a headset",
    "Hold the trigger or a pinch, point at the floor, and let go. A stick turns you. Look down for the buttons.",
  ],
];

function showHelp() {
  const contents = openPanel("Help");
  for (const [heading, text] of HELP) {
    const article = append(contents, "article");
    append(article, "h3", heading);
    append(article, "p", text);
  }
}

/** Shows the pictures in place of the tour, and says why. With no reason, it shows the tour. @param {string} why */
function showPictures(why) {
  byId("why").textContent = why;
  [byId("pictures").hidden, byId("tour").hidden] = [!why, Boolean(why)];
}

async function startTour() {
  if (!gl)
    return showPictures(
      "This browser has no WebGL 2, or has it turned off, so these are only pictures. Another browser may let you walk round.",
    );
  byId("why").textContent = "Opening…";
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault();
    leaveHeadset();
    showPictures(
      "The browser has stopped drawing the tour. It will carry on where you were, as soon as the browser lets it.",
    );
  });
  canvas.addEventListener("webglcontextrestored", async () => {
    await visit.place.restore();
    showPictures("");
    requestFrame();
  });
  Object.assign(visit, readAddress());
  visit.place = tour.walk ? new Walk(tour.walk) : new Panoramas();
  await visit.place.load();
  setUpPanels();
  setUpPlaces();
  setUpPlan();
  if (tour.walk) [setUpDollhouse, setUpTape].forEach((setUp) => setUp());
  setUpNotes();
  setUpComments();
  addPanelTool("Help", showHelp);
  setUpControls();
  keepAddress();
  tell("chosen");
  showPictures("");
  startFrames();
  hint(FIRST_HINT, 8);
  await setUpHeadset();
}

startTour().catch((error) => {
  showPictures(`This browser cannot show the tour, so these are only pictures. It says: ${error.message}`);
  throw error;
});
