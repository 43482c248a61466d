// Finds what a ray meets, for clicks, the tape and the light meter.

import { VERTEX_WORDS } from "./building.js";
/** @import { Vector } from "../facts.js" */
/** @import { Building, Placement } from "./building.js" */

/** @typedef {{distance: number, placement: Placement, corner: number, weights: Vector, isBack: boolean}} Hit */

/** Whether a ray meets a box within a range. @param {number[]} box @param {Vector} from @param {Vector} inverse @param {number} range */
function meetsBox(box, from, inverse, range) {
  let near = 0;
  for (let axis = 0; axis < 3; axis++) {
    const a = (box[axis] - 1e-4 - from[axis]) * inverse[axis],
      b = (box[axis + 3] + 1e-4 - from[axis]) * inverse[axis];
    near = Math.max(near, Math.min(a, b));
    range = Math.min(range, Math.max(a, b));
  }
  return near <= range;
}

/**
 * Gives the first triangle along a ray with a unit direction, by Möller and Trumbore's test.
 *
 * @param {Building} building @param {Vector} from @param {Vector} way @param {number} range
 * @param {(placement: Placement) => boolean} counts
 * @returns {Hit | null}
 */
export function castRay({ batches, corners, floats }, from, way, range, counts) {
  const inverse = way.map((own) => 1 / (own || 1e-20));
  const [dx, dy, dz] = way;
  let hit = null;
  for (const batch of batches) {
    if (!meetsBox(batch.box, from, inverse, range)) continue;
    for (const placement of batch.placements) {
      if (!meetsBox(placement.box, from, inverse, range) || !counts(placement)) continue;
      for (let corner = placement.first; corner < placement.first + placement.count; corner += 3) {
        const a = corners[corner] * VERTEX_WORDS,
          b = corners[corner + 1] * VERTEX_WORDS,
          c = corners[corner + 2] * VERTEX_WORDS;
        const bx = floats[b] - floats[a],
          by = floats[b + 1] - floats[a + 1],
          bz = floats[b + 2] - floats[a + 2];
        const cx = floats[c] - floats[a],
          cy = floats[c + 1] - floats[a + 1],
          cz = floats[c + 2] - floats[a + 2];
        const ox = from[0] - floats[a],
          oy = from[1] - floats[a + 1],
          oz = from[2] - floats[a + 2];
        const px = dy * cz - dz * cy,
          py = dz * cx - dx * cz,
          pz = dx * cy - dy * cx;
        const scale = 1 / (bx * px + by * py + bz * pz);
        const u = (ox * px + oy * py + oz * pz) * scale;
        if (!(u >= 0 && u <= 1)) continue;
        const qx = oy * bz - oz * by,
          qy = oz * bx - ox * bz,
          qz = ox * by - oy * bx;
        const v = (dx * qx + dy * qy + dz * qz) * scale;
        const distance = (cx * qx + cy * qy + cz * qz) * scale;
        if (v < 0 || u + v > 1 || distance < 0 || distance >= range) continue;
        range = distance;
        hit = { distance, placement, corner, weights: [1 - u - v, u, v], isBack: scale < 0 };
      }
    }
  }
  return hit;
}
