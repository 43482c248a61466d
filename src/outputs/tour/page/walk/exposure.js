// Automatic exposure and white balance. `light/exposure.rs` and `light/frame_light.rs` do the same for the window, and
// say what each number is for. The picture test holds the two together.

import { TABLE_WIDTH } from "../gl.js";
import { clamp, distance, dot, luminance, plus, scaled, unit } from "../maths.js";
import {
  CHART_WORD,
  COLOUR_WORD,
  CULLS_BACKS,
  IS_CHARTED,
  IS_METERED,
  NORMAL_WORD,
  NUMBERS_WORD,
  OPAQUE,
  VERTEX_WORDS,
} from "./building.js";
import { radianceOf } from "./light.js";
import { castRay } from "./rays.js";
/** @import { Camera } from "../camera.js" */
/** @import { Vector } from "../facts.js" */
/** @import { Building, Placement } from "./building.js" */
/** @import { Light } from "./light.js" */
/** @import { Hit } from "./rays.js" */

const GOLDEN_ANGLE = Math.atan2(0.6754903, -0.7373689);
const METER_DIRECTIONS = Array.from({ length: 160 }, (_, i) => {
  const up = (2 * i + 1) / 160 - 1;
  return [
    Math.cos((i + 1) * GOLDEN_ANGLE) * Math.sqrt(1 - up * up),
    up,
    Math.sin((i + 1) * GOLDEN_ANGLE) * Math.sqrt(1 - up * up),
  ];
});
const EDGE_COSINE = 0.25;
const MIN_LEVEL = 0.003;
const SEES_SUN_BIT = 1 << 30;
/** A reading is taken again once the eye has gone this many metres, and a frame takes only so many. */
const STALE_DISTANCE = 0.25;
const READINGS_PER_FRAME = 4;

const isMetered = (/** @type {Placement} */ own) => Boolean(own.flags & IS_METERED) && own.pass === OPAQUE;

export class Meter {
  /** The light that the eye has adapted to. @type {Vector | null} */
  level = null;
  /** For each direction, where it was read from, and what was found. @type {{eye: Vector, level: Vector | null}[]} */
  readings = [];

  /** @param {Building} building @param {Light} light */
  constructor(building, light) {
    this.building = building;
    this.light = light;
    this.openAir = plus(light.facts.inShade, this.sunOn([0, 1, 0]), 0.3);
  }

  /** @param {Vector} normal */
  sunOn(normal) {
    return scaled(this.light.facts.sun, Math.max(dot(normal, this.light.facts.toSun), 0) / Math.PI);
  }

  /** The lightmap's texel that is nearest to a hit, or -1 if it has none. @param {Hit} hit */
  texelAt({ corner, weights, isBack }) {
    const { words, corners, charts } = this.building;
    const vertices = [0, 1, 2].map((i) => corners[corner + i] * VERTEX_WORDS);
    const chart = charts.subarray(16 * words[vertices[0] + CHART_WORD]);
    const places = vertices.map((own) => words[own + CHART_WORD + 1]);
    const side = isBack ? chart[13] : 0;
    if (!chart[12]) return -1;
    if (!((words[vertices[0] + NUMBERS_WORD + 1] >>> 16) & IS_CHARTED))
      return chart[8] + side + places[weights.indexOf(Math.max(...weights))];
    const [x, y] = [0, 1].map((axis) => {
      const linear =
        (dot(
          weights,
          places.map((own) => (own >>> (16 * axis)) & 65535),
        ) /
          65535) *
          chart[axis] +
        chart[2 + axis];
      const fine = clamp(linear, chart[4 + axis], chart[6 + axis]);
      return Math.round(clamp(fine + (linear - fine) * chart[12], chart[8 + axis], chart[10 + axis]));
    });
    return y * TABLE_WIDTH + x + side;
  }

  /** Gives null inside a solid. @param {Vector} eye @param {Vector} way */
  read(eye, way) {
    const hit = castRay(this.building, eye, way, Infinity, isMetered);
    if (!hit) return this.openAir;
    const { material, flags } = hit.placement;
    if (material.isUnlit) return [1, 1, 1];
    if (hit.isBack && flags & CULLS_BACKS) return null;
    const { words, corners } = this.building;
    const [vertex, texel] = [corners[hit.corner] * VERTEX_WORDS, this.texelAt(hit)];
    const albedo = material.mean.map((own, i) => own * (((words[vertex + COLOUR_WORD] >>> (8 * i)) & 255) / 255) ** 2);
    const normal = scaled(
      unit([24, 16, 8].map((shift) => (words[vertex + NORMAL_WORD] << shift) >> 24)),
      hit.isBack ? -1 : 1,
    );
    const point = plus(plus(eye, way, hit.distance), normal, 0.01);
    const isSunlit =
      this.light.metadata[texel] & SEES_SUN_BIT &&
      !castRay(this.building, point, this.light.facts.toSun, Infinity, isMetered);
    const light =
      texel < 0 ? this.openAir : plus(radianceOf(this.light.texels[texel]), this.sunOn(normal), isSunlit ? 1 : 0);
    return scaled(light, Math.sqrt(Math.max(luminance(albedo), 0.04) / 0.5));
  }

  /** Makes the eye adapt at once, as after a jump. */
  forget() {
    [this.level, this.readings] = [null, []];
  }

  /** Returns whether the eye is still adapting. @param {number} seconds @param {Camera} head */
  update(seconds, { eye, forward }) {
    let allowance = this.level ? Math.max(READINGS_PER_FRAME, 300 * seconds) : Infinity;
    let seen = METER_DIRECTIONS.flatMap((way, i) => {
      const centrality = dot(way, forward) - EDGE_COSINE;
      if (centrality <= 0) return [];
      const isStale = !this.readings[i] || distance(this.readings[i].eye, eye) > STALE_DISTANCE;
      if (isStale && allowance-- > 0) this.readings[i] = { eye, level: this.read(eye, way) };
      const level = this.readings[i]?.level;
      if (!level) return [];
      return [
        {
          level: level.map((own) => own + MIN_LEVEL),
          weight: centrality ** 2 * (luminance(level) >= 0.5 * luminance(this.openAir) ? 0.35 : 1),
        },
      ];
    });
    if (this.light.facts.isDusk) {
      const lit = seen.map((own) => luminance(own.level)).sort((a, b) => a - b)[Math.floor(0.75 * seen.length)];
      seen = seen.filter((own) => luminance(own.level) > 0.04 * lit);
    }
    const total = seen.reduce((sum, own) => sum + own.weight, 0);
    const metered = this.openAir.map((open, i) =>
      total
        ? Math.exp(seen.reduce((sum, own) => sum + own.weight * Math.log(own.level[i]), 0) / total)
        : open + MIN_LEVEL,
    );
    const last = this.level ?? metered;
    const share = 1 - Math.exp(-(luminance(metered) < luminance(last) ? 1.6 : 3) * seconds);
    this.level = last.map((own, i) => own * (metered[i] / own) ** share);
    return allowance < 0 || Math.abs(Math.log(luminance(metered) / luminance(this.level))) > 0.03;
  }

  /** What the shaders are told. */
  uniforms() {
    const { inShade, openGround, isDusk } = this.light.facts;
    const [level, sky] = [this.level ?? this.openAir, luminance(inShade)];
    const exposure = 0.74 * luminance(level) ** -0.86;
    const gains = level.map((own) => Math.min((luminance(level) / own) ** 0.68, 2));
    const exposedSky = 3 * exposure * sky;
    return {
      exposure,
      whiteBalance: scaled(gains, luminance(level) / luminance(level.map((own, i) => own * gains[i]))),
      skyExposure: ((1.15 * exposedSky) / (exposedSky + 1) / sky) * (isDusk ? Math.min((sky / 2) ** 0.42, 1) : 1),
      ambient: scaled(level, isDusk ? 1 : Math.min(luminance(plus(inShade, openGround, 0.3)) / luminance(level), 1)),
    };
  }
}
