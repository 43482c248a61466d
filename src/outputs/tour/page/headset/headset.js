// The visit in a headset, through WebXR: at true scale, with a teleport and snap turns, by controllers or hands.

import { Camera, FAR, NEAR } from "../camera.js";
import { hint } from "../dom.js";
import { EYE_HEIGHT, tour } from "../facts.js";
import { gl } from "../gl.js";
import { Marks } from "../marks.js";
import {
  column,
  distance,
  levelDistance,
  minus,
  plus,
  poseOf,
  product,
  raised,
  scaled,
  turned,
  wrapped,
  yawOf,
} from "../maths.js";
import { addTool, closePanel, closePrompt } from "../tools/panels.js";
import { guidedStops } from "../tools/places.js";
import { choose, hasEvening, standAt, tell, visit } from "../visit.js";
import { HandMenu } from "./hand_menu.js";
/** @import { Standpoint, Vector } from "../facts.js" */
/** @import { HandButton } from "./hand_menu.js" */

const SNAP_TURN = Math.PI / 6;
/** A stick counts as pushed past the first of these, until it is back within the second. */
const [STICK_PUSHED, STICK_RELEASED] = [0.7, 0.3];
/** The menu comes after someone who has walked this many metres from it, or turned by this many radians. */
const [MENU_SLACK, MENU_TURN] = [0.6, 1.4];
const [CAN_LAND, CANNOT_LAND, RAY_COLOUR] = [
  [0.35, 0.85, 0.65, 0.9],
  [0.9, 0.35, 0.3, 0.7],
  [1, 1, 1, 0.6],
];

/** @typedef {{isPressed: boolean, isMeant: boolean, stick: "" | "aims" | "turned", pressedOnMenu: boolean, button?: HandButton, landing: Standpoint | null}} Hand */

/** @type {XRSession | null} */
let xrSession = null;
export const isInHeadset = () => xrSession !== null;

class Wearer {
  /** Where the play area's origin is in the scene, and how it is turned. */
  area = { origin: visit.feet, yaw: visit.yaw };
  /** The head in the play area, once it has been seen. @type {Float32Array | null} */
  head = null;
  /** Where the menu was last put from. @type {{eye: Vector, yaw: number} | null} */
  menuPlace = null;
  /** @type {Map<XRInputSource, Hand>} */
  hands = new Map();
  marks = new Marks();
  nextStop = 0;
  lastTime = 0;

  /** @param {XRSession} session @param {XRReferenceSpace} space */
  constructor(session, space) {
    this.space = space;
    const alternatives = tour.alternatives.map(({ name }, number) => ({
      name,
      use: () => choose(number, visit.isEvening),
      isOn: () => visit.alternative === number,
    }));
    this.menu = new HandMenu([
      { name: "Turn left", use: () => this.turn(SNAP_TURN) },
      { name: "Next place", use: () => this.goTo(guidedStops[this.nextStop++ % guidedStops.length], true) },
      { name: "Leave", use: () => session.end() },
      { name: "Turn right", use: () => this.turn(-SNAP_TURN) },
      ...(alternatives.length > 1 ? alternatives : []),
      ...(hasEvening()
        ? [{ name: "Evening", use: () => choose(visit.alternative, !visit.isEvening), isOn: () => visit.isEvening }]
        : []),
    ]);
    session.addEventListener("selectstart", ({ inputSource }) => {
      const hand = this.handOf(inputSource);
      Object.assign(hand, { isPressed: true, pressedOnMenu: Boolean(hand.button) });
      hand.button?.use();
    });
    // A pinch that loses its tracking ends with no "select", and so goes nowhere.
    session.addEventListener("select", ({ inputSource }) => (this.handOf(inputSource).isMeant = true));
    session.addEventListener("selectend", ({ inputSource }) => {
      const hand = this.handOf(inputSource);
      if (hand.isMeant) this.land(hand);
      Object.assign(hand, { isPressed: false, isMeant: false });
    });
  }

  /** @param {XRInputSource} source */
  handOf(source) {
    const hand = this.hands.get(source) ?? {
      isPressed: false,
      isMeant: false,
      stick: "",
      pressedOnMenu: false,
      landing: null,
    };
    this.hands.set(source, hand);
    return hand;
  }

  /** @param {XRRigidTransform} transform */
  inScene({ matrix }) {
    return product(poseOf(this.area.origin, this.area.yaw), matrix);
  }

  /** Puts the floor under the head at a place. @param {Standpoint} standpoint @param {boolean} turns */
  goTo({ feet, yaw }, turns) {
    const [x, , z] = this.head ? column(this.head, 3) : [0, 0, 0];
    if (turns && this.head) this.area.yaw = yaw - yawOf(scaled(column(this.head, 2), -1));
    this.area.origin = minus(visit.place.nearest(feet), turned([x, 0, z], this.area.yaw));
    this.menuPlace = null;
    standAt({ feet: visit.place.nearest(feet), yaw, pitch: 0 });
  }

  /** Turns about the head. @param {number} angle */
  turn(angle) {
    const [x, , z] = this.head ? column(this.head, 3) : [0, 0, 0];
    const under = plus(this.area.origin, turned([x, 0, z], this.area.yaw));
    this.area = { origin: minus(under, turned([x, 0, z], this.area.yaw + angle)), yaw: this.area.yaw + angle };
    this.menuPlace = null;
  }

  /** @param {Hand} hand */
  land(hand) {
    if (hand.landing) this.goTo(hand.landing, false);
    hand.landing = null;
  }

  /** @param {XRInputSource} source @param {XRPose} ray @param {Vector} eye */
  followHand(source, ray, eye) {
    const [hand, pose] = [this.handOf(source), this.inScene(ray.transform)];
    const [from, way] = [column(pose, 3), scaled(column(pose, 2), -1)];
    const [, , x = 0, y = 0] = source.gamepad?.axes ?? [];
    if (!hand.stick && Math.hypot(x, y) > STICK_PUSHED) {
      hand.stick = Math.abs(x) > Math.abs(y) ? "turned" : "aims";
      if (hand.stick === "turned") this.turn(-Math.sign(x) * SNAP_TURN);
    } else if (hand.stick && Math.hypot(x, y) < STICK_RELEASED) {
      if (hand.stick === "aims") this.land(hand);
      hand.stick = "";
    }
    const isAiming = hand.stick === "aims" || (hand.isPressed && !hand.pressedOnMenu);
    const onMenu = isAiming ? undefined : this.menu.pick(from, way);
    const { arc, landing } = isAiming
      ? visit.place.aim(from, way)
      : { arc: [from, onMenu?.point ?? plus(from, way, 0.15)], landing: null };
    Object.assign(hand, { button: onMenu?.button, landing });
    this.marks.ribbon(arc, eye, isAiming ? (landing ? CAN_LAND : CANNOT_LAND) : RAY_COLOUR, isAiming ? 0.006 : 0.002);
    if (landing) this.marks.ring(arc[arc.length - 1], 0.25, CAN_LAND);
  }

  /** @param {number} time @param {XRFrame} frame */
  drawFrame(time, frame) {
    const [viewer, layer] = [frame.getViewerPose(this.space), frame.session.renderState.baseLayer];
    if (!viewer || !layer) return;
    const isFirst = !this.head;
    this.head = viewer.transform.matrix;
    if (isFirst) this.goTo(visit, true);
    const head = new Camera(this.inScene(viewer.transform), viewer.views[0].projectionMatrix);
    const yaw = yawOf(head.forward);
    // A panorama is seen from its stop, wherever the head is.
    if (tour.walk) visit.feet = [head.eye[0], this.area.origin[1], head.eye[2]];
    visit.yaw = yaw;
    const hasStrayed =
      this.menuPlace &&
      (distance(this.menuPlace.eye, head.eye) > MENU_SLACK || Math.abs(wrapped(yaw - this.menuPlace.yaw)) > MENU_TURN);
    if (!this.menuPlace || hasStrayed) this.menu.placeBefore((this.menuPlace = { eye: head.eye, yaw }).eye, yaw);
    this.marks.vertices = [];
    this.menu.addTo(
      this.marks,
      [...this.hands.values()].map((own) => own.button),
    );
    for (const { spot } of tour.alternatives[visit.alternative].links?.[
      tour.stops.findIndex((own) => levelDistance(own.feet, visit.feet) === 0)
    ] ?? []) {
      this.marks.ring(plus(spot, minus(head.eye, raised(visit.feet, EYE_HEIGHT))), 0.2, RAY_COLOUR);
    }
    for (const source of frame.session.inputSources) {
      const ray = frame.getPose(source.targetRaySpace, this.space);
      if (ray) this.followHand(source, ray, head.eye);
    }
    visit.place.update(
      Math.min((time - this.lastTime) / 1000, 0.1),
      new Camera(this.inScene(viewer.transform), head.projection),
    );
    this.lastTime = time;

    gl.bindFramebuffer(gl.FRAMEBUFFER, layer.framebuffer);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const view of viewer.views) {
      const { x, y, width, height } = /** @type {XRViewport} */ (layer.getViewport(view));
      const camera = new Camera(this.inScene(view.transform), view.projectionMatrix);
      if (!width) continue;
      gl.viewport(x, y, width, height);
      visit.place.draw(camera);
      this.marks.draw(camera);
    }
    tell("drawn");
  }
}

async function enterHeadset() {
  closePanel();
  closePrompt();
  const session = await /** @type {XRSystem} */ (navigator.xr).requestSession("immersive-vr", {
    requiredFeatures: ["local-floor"],
    optionalFeatures: ["hand-tracking"],
  });
  xrSession = session;
  session.addEventListener("end", () => {
    xrSession = null;
    standAt({ feet: visit.feet, yaw: visit.yaw, pitch: 0 });
  });
  await gl.makeXRCompatible();
  const baseLayer = Object.assign(new XRWebGLLayer(session, gl), { fixedFoveation: 0.5 });
  await session.updateRenderState({ baseLayer, depthNear: NEAR, depthFar: FAR });
  const wearer = new Wearer(session, await session.requestReferenceSpace("local-floor"));
  session.requestAnimationFrame(function next(time, frame) {
    session.requestAnimationFrame(next);
    wearer.drawFrame(time, frame);
  });
}

/** The page's own marks do not outlive their context, so a headset is left when that is lost. */
export const leaveHeadset = () => xrSession?.end();

export async function setUpHeadset() {
  if (await navigator.xr?.isSessionSupported("immersive-vr").catch(() => false)) {
    addTool("Enter VR", () =>
      enterHeadset().catch((error) => (leaveHeadset(), hint(`The headset could not be started: ${error.message}`))),
    );
  } else if (!isSecureContext && /Quest|Pico|OculusBrowser/.test(navigator.userAgent)) {
    hint("To see this in VR, open it from an address that begins with https.", 15);
  }
}
