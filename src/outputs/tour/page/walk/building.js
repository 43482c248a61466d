// Puts an alternative's pieces in their places, as one mesh that a few calls can draw.

import { blockIn, realNumbers, wholeNumbers } from "../columns.js";
import { cross, dot, unit } from "../maths.js";
/** @import { BuildingFacts, Material, Vector, WalkFacts } from "../facts.js" */

/**
 * A vertex is eleven words: its position; its normal and edge flags, in bytes; its texture coordinates; its colour, in
 * bytes; its chart and its place on that; and its material, door, layer and flags, in halves.
 */
export const VERTEX_WORDS = 11;
export const [NORMAL_WORD, UV_WORD, COLOUR_WORD, CHART_WORD, NUMBERS_WORD] = [3, 4, 6, 7, 9];
/** The bits of a placement's flags, as `walk.rs` sets them. */
export const [CULLS_BACKS, CASTS_SHADOW, IS_SCENERY, IS_METERED, IS_CLOSED] = [1, 2, 4, 8, 16];
/** The bits of a vertex's flags, as `surface.vert` reads them. */
export const [IS_CHARTED, IS_BARE, IS_CAPPED] = [1, 2, 4];
export const [OPAQUE, CUT_OUT, BLENDED] = [0, 1, 2];
/** The building and its scenery are culled in so many groups. Each has up to six batches, and a view has 100 calls. */
const [BUILDING_GROUPS, SCENERY_GROUPS] = [8, 4];
/** A surface is level if its normal's y is beyond this. */
const LEVEL_Y = 0.97;

/**
 * @typedef {object} Placement
 * @property {number} index
 * @property {number} piece
 * @property {Material} material
 * @property {number} pass
 * @property {number} door The door's number, from 1, or 0.
 * @property {number} flags
 * @property {number} first Its first corner in the mesh.
 * @property {number} count
 * @property {number[]} box Its least and greatest corner.
 */
/** @typedef {{pass: number, flags: number, first: number, count: number, box: number[], placements: Placement[]}} Batch */
/** @typedef {Awaited<ReturnType<typeof readPieces>>} Pieces */
/** @typedef {Awaited<ReturnType<typeof readBuilding>>} Building */

const emptyBox = () => [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];

/** @param {number[]} box @param {number} x @param {number} y @param {number} z */
function growBox(box, x, y, z) {
  if (x < box[0]) box[0] = x;
  if (y < box[1]) box[1] = y;
  if (z < box[2]) box[2] = z;
  if (x > box[3]) box[3] = x;
  if (y > box[4]) box[4] = y;
  if (z > box[5]) box[5] = z;
}

/** @param {WalkFacts["pieces"]} facts */
export async function readPieces(facts) {
  const block = await blockIn(facts.block);
  const sizes = wholeNumbers(block, facts.sizes);
  const starts = new Int32Array(sizes.length);
  for (let i = 2; i < sizes.length; i++) starts[i] = starts[i - 2] + sizes[i - 2];
  const [normals, colours, light, corners] = [facts.normals, facts.colours, facts.light, facts.corners].map((own) =>
    wholeNumbers(block, own),
  );
  return {
    sizes,
    starts,
    normals,
    colours,
    light,
    corners,
    positions: realNumbers(block, facts.positions),
    uvs: realNumbers(block, facts.uvs),
  };
}

/** Parts placements into so many groups of neighbours. @param {Placement[]} all @param {number} count @returns {Placement[][]} */
function groupsOf(all, count) {
  if (count < 2 || all.length < 2) return [all];
  const middle = (/** @type {Placement} */ { box }, /** @type {number} */ axis) => box[axis] + box[axis + 3];
  const sorted = [0, 1, 2].map((axis) => [...all].sort((a, b) => middle(a, axis) - middle(b, axis)));
  const spreads = sorted.map(
    (own, axis) => middle(own[(3 * all.length) >> 2], axis) - middle(own[all.length >> 2], axis),
  );
  const order = sorted[spreads.indexOf(Math.max(...spreads))];
  return [order.slice(0, all.length >> 1), order.slice(all.length >> 1)].flatMap((half) => groupsOf(half, count / 2));
}

/** Where a point lies in a pattern, in metres, as `shaders/surface.wgsl` has it. @param {Vector} fromOrigin @param {Vector} normal @param {Vector} ownX */
function alongSurface(fromOrigin, normal, ownX) {
  const along = unit(Math.abs(normal[1]) > LEVEL_Y ? [ownX[0] + 1e-6, 0, ownX[2]] : [normal[2], 0, -normal[0]]);
  return [dot(fromOrigin, along), dot(fromOrigin, cross(along, normal))];
}

/** @param {BuildingFacts} facts @param {Pieces} pieces @param {Material[]} materials */
export async function readBuilding(facts, pieces, materials) {
  const block = await blockIn(facts.block);
  const [rows, matrices, translations] = [
    wholeNumbers(block, facts.placements),
    realNumbers(block, facts.matrices),
    realNumbers(block, facts.translations),
  ];
  let vertexCount = 0;
  const firstVertices = new Int32Array(facts.placements.rows);
  /** @type {Placement[]} */
  const placements = Array.from(firstVertices, (_, index) => {
    const [piece, number, , door, , flags] = rows.subarray(6 * index, 6 * index + 6);
    const material = materials[number];
    const pass = material.isBlended ? BLENDED : material.cutoff === null ? OPAQUE : CUT_OUT;
    firstVertices[index] = vertexCount;
    vertexCount += pieces.sizes[2 * piece];
    return { index, piece, material, pass, door, flags, first: 0, count: pieces.sizes[2 * piece + 1], box: emptyBox() };
  });
  const words = new Uint32Array(vertexCount * VERTEX_WORDS);
  const floats = new Float32Array(words.buffer);

  /** Returns whether the placement is mirrored. @param {Placement} placement */
  function placeVertices({ index, piece, material, door, flags, box }) {
    const [a, b, c] = [0, 3, 6].map((at) => [...matrices.subarray(9 * index + at, 9 * index + at + 3)]);
    const [tx, ty, tz] = translations.subarray(3 * index, 3 * index + 3);
    const [number, firstChart, layer] = [rows[6 * index + 1], rows[6 * index + 2], rows[6 * index + 4]];
    const sign = dot(a, cross(b, c)) < 0 ? -1 : 1;
    // The cofactors turn normals as the inverse transpose would, but for their sign.
    const [na, nb, nc] = [cross(b, c), cross(c, a), cross(a, b)];
    const { positions, normals, uvs, colours, light } = pieces;
    const first = pieces.starts[2 * piece];
    for (
      let i = first, at = firstVertices[index] * VERTEX_WORDS;
      i < first + pieces.sizes[2 * piece];
      i++, at += VERTEX_WORDS
    ) {
      const px = positions[3 * i],
        py = positions[3 * i + 1],
        pz = positions[3 * i + 2];
      const x = (floats[at] = a[0] * px + b[0] * py + c[0] * pz + tx);
      const y = (floats[at + 1] = a[1] * px + b[1] * py + c[1] * pz + ty);
      const z = (floats[at + 2] = a[2] * px + b[2] * py + c[2] * pz + tz);
      growBox(box, x, y, z);
      const mx = normals[4 * i],
        my = normals[4 * i + 1],
        mz = normals[4 * i + 2];
      const nx = na[0] * mx + nb[0] * my + nc[0] * mz,
        ny = na[1] * mx + nb[1] * my + nc[1] * mz,
        nz = na[2] * mx + nb[2] * my + nc[2] * mz;
      const toByte = (127 * sign) / (Math.sqrt(nx * nx + ny * ny + nz * nz) || 1);
      words[at + NORMAL_WORD] =
        (Math.round(nx * toByte) & 255) |
        ((Math.round(ny * toByte) & 255) << 8) |
        ((Math.round(nz * toByte) & 255) << 16) |
        (normals[4 * i + 3] << 24);
      floats[at + UV_WORD] = uvs[2 * i];
      floats[at + UV_WORD + 1] = uvs[2 * i + 1];
      if (material.projection) {
        const to = material.projection;
        const [u, v] = alongSurface(
          [x - tx, material.hasCourses ? y : y - ty, z - tz],
          unit([nx * sign, ny * sign, nz * sign]),
          a,
        );
        floats.set([to[0] * u + to[2] * v + to[4], to[1] * u + to[3] * v + to[5]], at + UV_WORD);
      }
      words[at + COLOUR_WORD] =
        colours[4 * i] | (colours[4 * i + 1] << 8) | (colours[4 * i + 2] << 16) | (colours[4 * i + 3] << 24);
      words[at + CHART_WORD] = firstChart && firstChart + light[3 * i];
      words[at + CHART_WORD + 1] = light[3 * i + 1] | (light[3 * i + 2] << 16);
      const own =
        (light[3 * i] ? IS_CHARTED : 0) |
        (material.isPattern && uvs[2 * i] > 0 ? IS_BARE : 0) |
        (flags & IS_CLOSED ? IS_CAPPED : 0);
      words[at + NUMBERS_WORD] = number | (door << 16);
      words[at + NUMBERS_WORD + 1] = layer | (own << 16);
    }
    return sign < 0;
  }
  const areMirrored = placements.map(placeVertices);

  const corners = new Uint32Array(placements.reduce((sum, own) => sum + own.count, 0));
  /** @type {Batch[]} */
  const batches = [];
  let next = 0;
  const [building, scenery] = [0, IS_SCENERY].map((kind) =>
    placements.filter((own) => (own.flags & IS_SCENERY) === kind),
  );
  for (const group of [...groupsOf(building, BUILDING_GROUPS), ...groupsOf(scenery, SCENERY_GROUPS)]) {
    for (let kind = 0; kind < 6; kind++) {
      const members = group.filter((own) => 2 * own.pass + (own.flags & CULLS_BACKS) === kind);
      // The shadow map draws the start of each batch, up to the first that casts none.
      members.sort((a, b) => (b.flags & CASTS_SHADOW) - (a.flags & CASTS_SHADOW));
      const batch = {
        pass: kind >> 1,
        flags: members[0]?.flags,
        first: next,
        count: 0,
        box: emptyBox(),
        placements: members,
      };
      for (const own of members) {
        const [from, base, isMirrored] = [
          pieces.starts[2 * own.piece + 1],
          firstVertices[own.index],
          areMirrored[own.index],
        ];
        own.first = next;
        for (let i = 0; i < own.count; i++)
          corners[next++] = base + pieces.corners[from + (isMirrored ? own.count - 1 - i : i)];
        // An open door reaches out of the box that it has when it is shut.
        const reach = own.door
          ? Math.max(own.box[3] - own.box[0], own.box[4] - own.box[1], own.box[5] - own.box[2])
          : 0;
        growBox(batch.box, own.box[0] - reach, own.box[1], own.box[2] - reach);
        growBox(batch.box, own.box[3] + reach, own.box[4] + reach, own.box[5] + reach);
      }
      batch.count = next - batch.first;
      if (batch.count) batches.push(batch);
    }
  }
  return {
    facts,
    words,
    floats,
    corners,
    batches,
    charts: readCharts(block, facts.charts),
    floor: wholeNumbers(block, facts.floor),
  };
}

/** Gives each chart as `AtlasChart` has it, in sixteen numbers. @param {Uint8Array} block @param {BuildingFacts["charts"]} facts */
function readCharts(block, facts) {
  const EDGE_MARGIN = 0.004;
  const [places, densities] = [realNumbers(block, facts.places), realNumbers(block, facts.densities)];
  const charts = new Float32Array(16 * densities.length);
  for (let i = 0; i < densities.length; i++) {
    for (let axis = 0, from = 13 * i, to = 16 * i; axis < 2; axis++, from++, to++) {
      const min = (charts[to + 8] = places[from]);
      const scale = (charts[to] = places[from + 2]);
      charts[to + 2] = min + places[from + 4];
      charts[to + 4] = min + places[from + 6];
      charts[to + 6] = min + scale + places[from + 8];
      charts[to + 10] = Math.round(min + scale + places[from + 10]) - EDGE_MARGIN;
    }
    charts[16 * i + 12] = densities[i];
    charts[16 * i + 13] = places[13 * i + 12];
  }
  return charts;
}
