// The notes that the author has put in the page.

import { append, button } from "../dom.js";
import { tour } from "../facts.js";
import { setLabels } from "../labels.js";
import { lookAtPin } from "./comments.js";
import { addPanelTool, openPanel } from "./panels.js";

/** @param {number} chosen */
function showNotes(chosen = -1) {
  const contents = openPanel("Notes");
  tour.notes.forEach(({ title, text, author, status, comments: replies, point, eye }, number) => {
    const article = append(contents, "article", "", { className: number === chosen ? "chosen" : "" });
    append(article, "h3", `${number + 1}. ${title}`);
    for (const said of [{ author: [status, author].filter(Boolean).join(" · "), text }, ...replies]) {
      append(article, "small", said.author);
      append(article, "p", said.text);
    }
    if (point)
      button(append(article, "div", "", { className: "row" }), "Go there", () => lookAtPin(eye ?? point, point));
    if (number === chosen) article.scrollIntoView({ block: "nearest" });
  });
}

export function setUpNotes() {
  if (tour.notes.length) addPanelTool("Notes", showNotes);
  setLabels(
    "notes",
    tour.notes.flatMap(({ title, point }, number) => {
      if (!point) return [];
      const element = button(document.body, String(number + 1), () => showNotes(number));
      return [{ element: Object.assign(element, { ariaLabel: `Note ${number + 1}: ${title}` }), point, kind: "pin" }];
    }),
  );
}
