// The buttons that float within reach in a headset. A ray and a trigger or a pinch work them.

import { column, dot, minus, plus, poseOf, turned } from "../maths.js";
/** @import { Vector } from "../facts.js" */
/** @import { Marks } from "../marks.js" */

/** @typedef {{name: string, use: () => void, isOn?: () => boolean}} HandButton */

const MENU_COLUMNS = 4;
/** The size of a button, in pixels and in metres. */
const BUTTON_PIXELS = [256, 112];
const BUTTON_METRES = [0.12, 0.0525];
/** The menu is this far from the eyes, low down and tilted up to them, so that it hides little. */
const MENU_OFFSET = [0, -0.55, -0.45];
const MENU_TILT = -0.9;

export class HandMenu {
  pose = poseOf([0, 0, 0], 0);
  picture = document.createElement("canvas");
  /** What the picture shows. */
  painted = "";

  /** @param {HandButton[]} buttons */
  constructor(buttons) {
    this.buttons = buttons;
    this.rows = Math.ceil(buttons.length / MENU_COLUMNS);
    Object.assign(this.picture, { width: MENU_COLUMNS * BUTTON_PIXELS[0], height: this.rows * BUTTON_PIXELS[1] });
  }

  /** @param {Vector} eye @param {number} yaw */
  placeBefore(eye, yaw) {
    this.pose = poseOf(plus(eye, turned(MENU_OFFSET, yaw)), yaw, MENU_TILT);
  }

  /** The point that is so many buttons across and down from the top left. @param {number} across @param {number} down */
  pointAt(across, down) {
    const onTop = plus(column(this.pose, 3), column(this.pose, 0), (across - MENU_COLUMNS / 2) * BUTTON_METRES[0]);
    return plus(onTop, column(this.pose, 1), -down * BUTTON_METRES[1]);
  }

  /** Gives the button that a ray meets, and where. @param {Vector} from @param {Vector} way */
  pick(from, way) {
    const range = dot(minus(column(this.pose, 3), from), column(this.pose, 2)) / dot(way, column(this.pose, 2));
    const point = plus(from, way, range);
    const [across, up] = [0, 1].map(
      (axis) => dot(minus(point, this.pointAt(0, 0)), column(this.pose, axis)) / BUTTON_METRES[axis],
    );
    const isOnMenu = range > 0 && across >= 0 && across < MENU_COLUMNS && up <= 0;
    const button = isOnMenu ? this.buttons[Math.floor(-up) * MENU_COLUMNS + Math.floor(across)] : undefined;
    return button && { button, point };
  }

  /** @param {Marks} marks @param {(HandButton | undefined)[]} pointedAt */
  addTo(marks, pointedAt) {
    const fills = this.buttons.map((own) =>
      pointedAt.includes(own) ? "#4a5361" : own.isOn?.() ? "#966216" : "#14171ce0",
    );
    if (this.painted !== String(fills)) {
      const [pen, [width, height]] = [
        /** @type {CanvasRenderingContext2D} */ (this.picture.getContext("2d")),
        BUTTON_PIXELS,
      ];
      pen.reset();
      Object.assign(pen, { font: "40px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
      this.buttons.forEach(({ name }, i) => {
        const [x, y] = [(i % MENU_COLUMNS) * width, Math.floor(i / MENU_COLUMNS) * height];
        Object.assign(pen, { fillStyle: fills[i] }).beginPath();
        pen.roundRect(x + 5, y + 5, width - 10, height - 10, 20);
        pen.fill();
        Object.assign(pen, { fillStyle: "#f4f1eb" }).fillText(name, x + width / 2, y + height / 2, width - 30);
      });
      marks.setPicture(this.picture);
      this.painted = String(fills);
    }
    marks.quad(
      [
        this.pointAt(0, 0),
        this.pointAt(MENU_COLUMNS, 0),
        this.pointAt(MENU_COLUMNS, this.rows),
        this.pointAt(0, this.rows),
      ],
      null,
    );
  }
}
