// The building as a place to walk in.

import { EYE_HEIGHT, tour } from "../facts.js";
import { distance, levelDistance, minus, plus, raised, unit, wrapped, yawOf } from "../maths.js";
import { tell, visit } from "../visit.js";
import { BLENDED, CUT_OUT, readBuilding, readPieces } from "./building.js";
import { Doors } from "./doors.js";
import { Meter } from "./exposure.js";
import { Floor } from "./floor.js";
import { readLight } from "./light.js";
import { castRay } from "./rays.js";
import { Renderer } from "./renderer.js";
/** @import { Camera } from "../camera.js" */
/** @import { Vector, WalkFacts } from "../facts.js" */
/** @import { Place } from "../visit.js" */
/** @import { Building, Placement } from "./building.js" */

/** Someone who has clicked on the floor goes there at this many metres a second, and turns at this rate. */
const GLIDE_SPEED = 2.2;
const TURN_RATE = 3;
/** A click goes to a place to stand that is within this many metres of it. A teleport must land nearer. */
const [CLICK_REACH, LANDING_REACH] = [2.5, 0.4];
/** A teleport's arc leaves the hand at this many metres a second, and is followed in steps of this many seconds. */
const [ARC_SPEED, ARC_STEP, ARC_STEPS] = [7, 0.08, 24];
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @implements {Place} */
export class Walk {
  /** @type {{alternative: number, building: Building, floor: Floor, doors: Doors, meter: Meter} | null} */
  shown = null;
  /** The corners that are still ahead on the way to a click. @type {Vector[]} */
  route = [];
  /** The yaw to end that way with. With none, the view does not turn. @type {number | undefined} */
  finalYaw = undefined;
  /** The numbers of the last load to begin, and of the last to be shown. */
  loads = 0;
  loaded = 0;

  /** @param {WalkFacts} facts */
  constructor(facts) {
    this.facts = facts;
    this.renderer = new Renderer(facts);
    this.pieces = readPieces(facts.pieces);
  }

  async load() {
    const [load, { alternative, isEvening }] = [++this.loads, visit];
    const facts = tour.alternatives[alternative].building;
    const kept = this.shown?.alternative === alternative ? this.shown : null;
    const reading =
      kept?.building ?? this.pieces.then((pieces) => readBuilding(facts, pieces, this.facts.materials.all));
    const [building, light] = await Promise.all([
      reading,
      readLight(facts.lights[Number(isEvening)]),
      this.renderer.ready,
    ]);
    if (load !== this.loads) return;
    this.loaded = load;
    this.shown = {
      alternative,
      building,
      floor: kept?.floor ?? new Floor(building.floor),
      doors: kept?.doors ?? new Doors(facts.doors),
      meter: new Meter(building, light),
    };
    this.renderer.setBuilding(building);
    this.renderer.setDoors(this.shown.doors.table);
    this.renderer.setLight(light);
    if (!kept) this.route = [];
  }

  isLoading() {
    return this.loaded !== this.loads;
  }

  async restore() {
    [this.renderer, this.shown] = [new Renderer(this.facts), null];
    await this.load();
  }

  /** @param {Camera} camera */
  draw(camera) {
    if (this.shown) this.renderer.draw(camera, this.shown.meter.uniforms());
  }

  /** @param {number} seconds @param {Camera} head */
  update(seconds, head) {
    if (!this.shown) return false;
    const { building, doors, meter } = this.shown;
    this.glide(seconds);
    const isInSight = (/** @type {Vector} */ sill) => {
      const [from, to] = [raised(visit.feet, 1.3), raised(sill, 1.3)];
      return !castRay(building, from, unit(minus(to, from)), distance(from, to), (own) => !own.door);
    };
    const haveDoorsMoved = doors.update(seconds, visit.feet, isInSight);
    if (haveDoorsMoved) this.renderer.setDoors(doors.table);
    return meter.update(seconds, head) || haveDoorsMoved || this.isOnTheWay();
  }

  /** @param {number} seconds */
  glide(seconds) {
    for (let left = GLIDE_SPEED * seconds; left > 0 && this.route.length;) {
      const [corner, gap] = [this.route[0], distance(visit.feet, this.route[0])];
      const feet =
        gap <= left
          ? /** @type {Vector} */ (this.route.shift())
          : plus(visit.feet, minus(corner, visit.feet), left / gap);
      visit.feet = gap <= left ? feet : (this.shown?.floor.standing(feet) ?? feet);
      left -= gap;
    }
    if (this.finalYaw === undefined) return;
    const far = this.route.find((corner) => levelDistance(corner, visit.feet) > 1.2);
    const turn = wrapped((far ? yawOf(minus(far, visit.feet)) : this.finalYaw) - visit.yaw);
    const share = 1 - Math.exp(-TURN_RATE * seconds);
    Object.assign(visit, { yaw: visit.yaw + turn * share, pitch: visit.pitch * (1 - share) });
    if (!this.route.length && Math.abs(turn) < 0.02) this.finalYaw = undefined;
  }

  isOnTheWay() {
    return this.route.length > 0 || this.finalYaw !== undefined;
  }

  /** @param {Vector} from @param {Vector} way @param {number} range @param {(placement: Placement) => boolean} counts */
  pointAlong(from, way, range, counts) {
    const hit =
      this.shown &&
      castRay(this.shown.building, from, way, range, (own) => !this.shown?.doors.isOpen(own.door) && counts(own));
    return hit && plus(from, way, hit.distance);
  }

  /** @param {Camera} camera @param {Vector} way */
  pick({ eye, cut }, way) {
    if (cut !== null && eye[1] > cut && way[1] >= 0) return null;
    const from = cut !== null && eye[1] > cut ? plus(eye, way, (cut - eye[1]) / way[1]) : eye;
    return this.pointAlong(
      from,
      way,
      Infinity,
      (own) => own.pass !== CUT_OUT && (cut === null || own.pass !== BLENDED),
    );
  }

  /** @param {Vector} motion */
  step(motion) {
    [this.route, this.finalYaw] = [[], undefined];
    if (this.shown) visit.feet = this.shown.floor.slide(this.nearest(visit.feet), motion);
  }

  /** @param {Vector} feet */
  nearest(feet) {
    return this.shown?.floor.nearest(feet) ?? feet;
  }

  /** @param {Vector} point @param {number} [yaw] */
  walkTo(point, yaw) {
    // A click on a wall means the floor on this side of it.
    const towards = unit(minus(raised(visit.feet, EYE_HEIGHT), point));
    const end = this.nearest(
      yaw === undefined && !this.shown?.floor.standing(point) ? plus(point, [towards[0], 0, towards[2]], 0.25) : point,
    );
    const route = levelDistance(end, point) < CLICK_REACH && this.shown?.floor.way(this.nearest(visit.feet), end);
    if (!route) return false;
    tell("leaving");
    if (prefersStillness) Object.assign(visit, { feet: end, yaw: yaw ?? visit.yaw });
    else [this.route, this.finalYaw] = [route, yaw];
    tell("left");
    tell("changed");
    return true;
  }

  /** @param {Vector} from @param {Vector} way */
  aim(from, way) {
    const arc = [from];
    for (let step = 1; step <= ARC_STEPS; step++) {
      const [last, time] = [arc[step - 1], step * ARC_STEP];
      const next = raised(plus(from, way, ARC_SPEED * time), -4.9 * time * time);
      const end = this.pointAlong(
        last,
        unit(minus(next, last)),
        distance(last, next),
        (own) => own.pass !== CUT_OUT && !own.door,
      );
      arc.push(end ?? next);
      if (!end) continue;
      const around = [
        [0, 0, 0],
        [1, 0, 0],
        [-1, 0, 0],
        [0, 0, 1],
        [0, 0, -1],
      ].map((aside) => plus(end, aside, LANDING_REACH / 2));
      const feet = around.map((own) => this.shown?.floor.standing(own)).find(Boolean);
      return { arc, landing: feet ? { feet, yaw: visit.yaw, pitch: 0 } : null };
    }
    return { arc, landing: null };
  }

  arrive() {
    [this.route, this.finalYaw] = [[], undefined];
    this.shown?.meter.forget();
  }
}
