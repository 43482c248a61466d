// Writes the client's comments as BCF 2.1, in the model's own coordinates with Z up.

import { fromBase64 } from "../columns.js";
import { tour } from "../facts.js";
import { ahead, minus, pitchOf, plus, yawOf } from "../maths.js";
import { zipOf } from "./zip.js";
/** @import { Vector } from "../facts.js" */

/**
 * @typedef {object} Comment
 * @property {string} id
 * @property {string} viewId
 * @property {string} author
 * @property {string} text
 * @property {string} date
 * @property {string} alternative Its name, if there was a choice.
 * @property {Vector} eye
 * @property {Vector} point
 * @property {string} picture A JPEG in base64, or nothing.
 */

const TITLE_LETTERS = 80;
const XML_HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n';

/** XML cannot hold most control characters, even escaped. @param {string} name @param {string} text */
function textElement(name, text) {
  const safe = text
    .replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, " ")
    .replace(/[&<>\r]/g, (own) => `&#${own.charCodeAt(0)};`);
  return `<${name}>${safe}</${name}>`;
}

/** @param {string} name @param {Vector} vector */
function vectorElement(name, [x, y, z]) {
  return `<${name}><X>${x.toFixed(6)}</X><Y>${(-z).toFixed(6)}</Y><Z>${y.toFixed(6)}</Z></${name}>`;
}

/** @param {Comment} comment */
function markupOf({ id, viewId, author, text, date, alternative, picture }) {
  const title = [...text.trim().split("\n")[0]].slice(0, TITLE_LETTERS).join("");
  const description = [title === text.trim() ? "" : text, alternative && `Alternative: ${alternative}`]
    .filter(Boolean)
    .join("\n\n");
  const topic = [
    textElement("Title", title),
    textElement("CreationDate", date),
    textElement("CreationAuthor", author),
    description && textElement("Description", description),
  ];
  const view = textElement("Viewpoint", "viewpoint.bcfv") + (picture && textElement("Snapshot", "snapshot.jpg"));
  return `${XML_HEAD}<Markup><Topic Guid="${id}" TopicType="Comment" TopicStatus="Open">${topic.join("")}</Topic><Viewpoints Guid="${viewId}">${view}</Viewpoints></Markup>`;
}

/** The camera looks straight at the pin, which is how a reader finds that. @param {Comment} comment */
function viewpointOf({ viewId, eye, point }) {
  const [yaw, pitch] = [yawOf(minus(point, eye)), pitchOf(minus(point, eye))];
  const camera =
    vectorElement("CameraViewPoint", plus(eye, tour.origin)) +
    vectorElement("CameraDirection", ahead(yaw, pitch)) +
    vectorElement("CameraUpVector", ahead(yaw, pitch + Math.PI / 2));
  return `${XML_HEAD}<VisualizationInfo Guid="${viewId}"><PerspectiveCamera>${camera}<FieldOfView>60</FieldOfView></PerspectiveCamera></VisualizationInfo>`;
}

/** @param {Comment[]} comments */
export function bcfOf(comments) {
  /** @type {Parameters<typeof zipOf>[0]} */
  const files = [
    ["bcf.version", `${XML_HEAD}<Version VersionId="2.1"><DetailedVersion>2.1</DetailedVersion></Version>`],
  ];
  for (const own of comments) {
    files.push([`${own.id}/markup.bcf`, markupOf(own)], [`${own.id}/viewpoint.bcfv`, viewpointOf(own)]);
    if (own.picture) files.push([`${own.id}/snapshot.jpg`, fromBase64(own.picture)]);
  }
  return zipOf(files);
}
