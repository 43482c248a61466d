// Linked panoramas as a place. The visitor is always at a stop, and goes on by the spots on its floor.

import { pictureIn } from "./columns.js";
import { append } from "./dom.js";
import { tour } from "./facts.js";
import { coverView, gl, newTexture, Program } from "./gl.js";
import { setLabels } from "./labels.js";
import { cheapest, clamp, distance, minus, plus, wrapped, yawOf } from "./maths.js";
import { jumpTo, tell, visit } from "./visit.js";
/** @import { Camera } from "./camera.js" */
/** @import { Link, Vector } from "./facts.js" */
/** @import { Place } from "./visit.js" */

/** A panorama has no depth, so what is pointed at is taken to be this many metres off, or else on the floor. */
const ASSUMED_DISTANCE = 3;
/** A key or a click leads to a spot that is within this many radians of its way. */
const MAX_ASIDE = 0.7;
/** A key that is held down takes one step in this many milliseconds. */
const STEP_MS = 700;

/** @implements {Place} */
export class Panoramas {
  program = new Program(["screen.vert"], ["panorama.frag"]);
  panorama = newTexture(gl.TEXTURE_2D, gl.LINEAR);
  /** The block of the panorama that is wanted, and of the one that the texture holds. */
  wanted = -1;
  held = -1;
  lastStep = -Infinity;

  /** @param {Vector} feet */
  stopNear(feet) {
    const cost = (/** @type {Vector} */ own) => distance(own, feet) + 3 * Math.abs(own[1] - feet[1]);
    return tour.stops.indexOf(cheapest(tour.stops, (stop) => cost(stop.feet)) ?? tour.stops[0]);
  }

  links() {
    return tour.alternatives[visit.alternative].links[this.stopNear(visit.feet)];
  }

  async load() {
    visit.feet = this.nearest(visit.feet);
    const block = tour.alternatives[visit.alternative].panoramas[this.stopNear(visit.feet)];
    setLabels(
      "spots",
      this.links().map((link) => {
        const element = append(document.body, "button", "", { onclick: () => this.follow(link) });
        append(element, "span", tour.stops[link.to].name);
        return { element, point: link.spot, kind: "spot" };
      }),
    );
    this.wanted = block;
    if (block === this.held) return;
    let picture = await pictureIn(block, {});
    const most = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    if (picture.width > most) picture = await pictureIn(block, { resizeWidth: most, resizeHeight: most / 2 });
    if (block === this.wanted) {
      gl.bindTexture(gl.TEXTURE_2D, this.panorama.handle);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, picture);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.REPEAT);
      this.held = block;
      tell("changed");
    }
    picture.close();
  }

  isLoading() {
    return this.held !== this.wanted;
  }

  async restore() {
    Object.assign(this, new Panoramas());
    await this.load();
  }

  /** @param {Camera} camera */
  draw(camera) {
    gl.disable(gl.DEPTH_TEST);
    this.program.use({
      panorama: this.panorama,
      rayFromClip: camera.rayFromClip().flat(),
      brightness: Number(!this.isLoading()),
    });
    coverView();
  }

  update() {
    return false;
  }

  isOnTheWay() {
    return false;
  }

  /** @param {Camera} camera @param {Vector} way */
  pick({ eye }, way) {
    return plus(
      eye,
      way,
      way[1] < 0 ? clamp((visit.feet[1] - eye[1]) / way[1], 0, ASSUMED_DISTANCE) : ASSUMED_DISTANCE,
    );
  }

  /** @param {Link} link */
  follow({ to, yaw }) {
    jumpTo({ feet: tour.stops[to].feet, yaw, pitch: 0 });
  }

  /** @param {Vector} way */
  linkTowards(way) {
    const aside = (/** @type {Link} */ { spot }) => Math.abs(wrapped(yawOf(minus(spot, visit.feet)) - yawOf(way)));
    return cheapest(
      this.links().filter((link) => aside(link) < MAX_ASIDE),
      aside,
    );
  }

  /** @param {Vector} motion */
  step(motion) {
    const link = this.linkTowards(motion);
    if (!link || performance.now() < this.lastStep + STEP_MS) return;
    this.lastStep = performance.now();
    this.follow(link);
  }

  /** @param {Vector} feet */
  nearest(feet) {
    return tour.stops[this.stopNear(feet)].feet;
  }

  /** @param {Vector} point @param {number} [yaw] With one, the point is a stop's. */
  walkTo(point, yaw) {
    const link = yaw === undefined && this.linkTowards(minus(point, visit.feet));
    if (link) this.follow(link);
    return Boolean(link);
  }

  /** @param {Vector} from @param {Vector} way */
  aim(from, way) {
    const link = this.linkTowards(way);
    return {
      arc: [from, link?.spot ?? plus(from, way)],
      landing: link ? { feet: tour.stops[link.to].feet, yaw: visit.yaw, pitch: 0 } : null,
    };
  }

  arrive() {
    this.load();
  }
}
