// Draws the building: its solved light, the sun through a shadow map that is kept, and then sky and glass.

import { pictureIn } from "../columns.js";
import { tour } from "../facts.js";
import { coverView, gl, isSoftware, newTexture, Program, tableTexture } from "../gl.js";
import { distance, inverseOfPose, pitchOf, plus, poseOf, product, scaled, yawOf } from "../maths.js";
import {
  BLENDED,
  CASTS_SHADOW,
  CHART_WORD,
  COLOUR_WORD,
  CULLS_BACKS,
  CUT_OUT,
  IS_SCENERY,
  NORMAL_WORD,
  NUMBERS_WORD,
  OPAQUE,
  UV_WORD,
  VERTEX_WORDS,
} from "./building.js";
/** @import { Camera } from "../camera.js" */
/** @import { Material, WalkFacts } from "../facts.js" */
/** @import { Texture, Uniforms } from "../gl.js" */
/** @import { Matrix } from "../maths.js" */
/** @import { Batch, Building } from "./building.js" */
/** @import { Light } from "./light.js" */

const SHADOW_SIDE = 4096;
/** Shadows reach this many metres beyond the rooms, and their map is this much deeper than it is wide. */
const SHADOW_MARGIN = 24;
const SHADOW_DEPTH = 1.5;

/** Gives sixteen numbers for the shaders. @param {Material} own */
function materialRow(own) {
  const flags = Number(own.isUnlit) + 2 * Number(own.isCadGlass);
  return [
    own.metallic,
    own.roughness,
    own.transmission,
    own.cutoff ?? 0,
    ...own.emissive,
    flags,
    own.texture ?? -1,
    own.gain,
    ...own.wrap,
    0,
    0,
    0,
    0,
  ];
}

/** @param {WalkFacts["materials"]} materials */
async function textureArray({ textures, side }) {
  const pictures = await Promise.all(
    textures.map((own) => pictureIn(own, { resizeWidth: side, resizeHeight: side, resizeQuality: "medium" })),
  );
  const texture = newTexture(gl.TEXTURE_2D_ARRAY, gl.LINEAR);
  gl.texStorage3D(texture.target, Math.log2(side) + 1, gl.SRGB8_ALPHA8, side, side, Math.max(pictures.length, 1));
  pictures.forEach((picture, layer) => {
    gl.texSubImage3D(texture.target, 0, 0, 0, layer, side, side, 1, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    picture.close();
  });
  gl.generateMipmap(texture.target);
  gl.texParameteri(texture.target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  for (const key of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(texture.target, key, gl.REPEAT);
  const anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
  if (anisotropy && !isSoftware) gl.texParameterf(texture.target, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, 4);
  return texture;
}

/** Whether any of a box may be in view. @param {Matrix} clipFromWorld @param {number[]} box */
function maySee(clipFromWorld, box) {
  return [0, 1, 2, 3, 5].every((side) => {
    const plane = [0, 4, 8, 12].map(
      (at) => clipFromWorld[at + 3] + (side & 1 ? 1 : -1) * clipFromWorld[at + (side >> 1)],
    );
    return [0, 1, 2].reduce((sum, axis) => sum + plane[axis] * box[plane[axis] > 0 ? axis + 3 : axis], plane[3]) >= 0;
  });
}

/** Holds nothing that the page has not also got, so a lost context needs only a new one of these. */
export class Renderer {
  /** @type {Map<string, Program>} */
  programs = new Map();
  /** @type {Record<string, Texture>} */
  textures = {};
  /** @type {Uniforms} */
  uniforms = {};
  /** @type {Batch[]} */
  batches = [];
  array = gl.createVertexArray();
  buffers = [gl.createBuffer(), gl.createBuffer()];
  sky = new Program(["screen.vert"], ["tone_mapping.glsl", "sky.frag"]);
  sun = { toSun: [0, 1, 0], isUp: false };
  /** The dollhouse leaves out the scenery, and its shadows. */
  hasScenery = true;
  /** The programs of the shadow map, for the opaque pass and for cut-outs. */
  shadows = [[], ["HAS_HOLES"]].map(
    (switches) => new Program(["tables.glsl", "shadow.vert"], ["shadow.frag"], switches),
  );

  /** @param {WalkFacts} facts */
  constructor(facts) {
    this.facts = facts;
    for (const pass of [OPAQUE, BLENDED]) this.programFor(pass, false);
    this.setTexture("materials", tableTexture("floats", new Float32Array(facts.materials.all.flatMap(materialRow))));
    const shadowMap = newTexture(gl.TEXTURE_2D, gl.LINEAR);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT16, SHADOW_SIDE, SHADOW_SIDE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    this.setTexture("shadowMap", shadowMap);
    this.ready = textureArray(facts.materials).then((own) => this.setTexture("pictures", own));
  }

  /** @param {string} name @param {Texture} texture */
  setTexture(name, texture) {
    gl.deleteTexture(this.textures[name]?.handle ?? null);
    this.textures[name] = texture;
  }

  /** A shader that may discard is slower on a phone, so only what needs one has one. @param {number} pass @param {boolean} isCut */
  programFor(pass, isCut) {
    const switches = [
      pass === BLENDED ? "IS_BLENDED" : "IS_OPAQUE",
      pass === CUT_OUT ? "HAS_HOLES" : "",
      isCut ? "IS_CUT" : "",
    ].filter(Boolean);
    const make = () =>
      new Program(
        ["tables.glsl", "surface.vert"],
        ["tone_mapping.glsl", "tables.glsl", "reflection.glsl", "surface.frag"],
        switches,
      );
    const program = this.programs.get(String(switches)) ?? make();
    this.programs.set(String(switches), program);
    return program;
  }

  /** @param {Building} building */
  setBuilding({ words, corners, batches, charts, facts }) {
    gl.bindVertexArray(this.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers[0]);
    gl.bufferData(gl.ARRAY_BUFFER, words, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.buffers[1]);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, corners, gl.STATIC_DRAW);
    const attributes = [
      [0, 3, gl.FLOAT],
      [NORMAL_WORD, 4, gl.BYTE],
      [UV_WORD, 2, gl.FLOAT],
      [COLOUR_WORD, 4, gl.UNSIGNED_BYTE],
      [CHART_WORD, 2, gl.UNSIGNED_INT],
      [NUMBERS_WORD, 4, gl.UNSIGNED_SHORT],
    ];
    attributes.forEach(([word, size, type], location) => {
      gl.enableVertexAttribArray(location);
      if (word < CHART_WORD)
        gl.vertexAttribPointer(location, size, type, type !== gl.FLOAT, 4 * VERTEX_WORDS, 4 * word);
      else gl.vertexAttribIPointer(location, size, type, 4 * VERTEX_WORDS, 4 * word);
    });
    this.setTexture("charts", tableTexture("floats", charts));
    this.batches = batches;
    this.uniforms.edgeDarkness = this.facts.look === "lines" ? 0.88 : facts.isPlain ? 0.3 : 0;
  }

  /** @param {Float32Array} table */
  setDoors(table) {
    this.setTexture("doors", tableTexture("floats", table));
  }

  /** @param {Light} light */
  setLight({ facts, texels, metadata, windowShares, reflections, probes }) {
    this.setTexture("lightmap", tableTexture("radiance", texels));
    this.setTexture("metadata", tableTexture("words", metadata));
    this.setTexture("windowShares", tableTexture("bytes", windowShares));
    this.setTexture("reflections", tableTexture("radiance", reflections));
    this.setTexture("probes", tableTexture("fourWords", probes));
    // The shaders take the light's facts by their names.
    Object.assign(this.uniforms, facts, {
      indoorsMin: facts.indoors[0],
      indoorsMax: facts.indoors[1],
      grade: this.facts.grade,
      isWhite: this.facts.look !== "real",
    });
    this.sun = { toSun: facts.toSun, isUp: facts.sun.some(Boolean) };
    this.drawShadows();
  }

  drawShadows() {
    const { toSun, isUp } = this.sun;
    const [low, high] = tour.rooms;
    const radius = distance(low, high) / 2 + SHADOW_MARGIN;
    const pose = poseOf(scaled(plus(low, high), 0.5), yawOf(scaled(toSun, -1)), -pitchOf(toSun));
    const projection = [1 / radius, 0, 0, 0, 0, 1 / radius, 0, 0, 0, 0, -1 / (SHADOW_DEPTH * radius), 0, 0, 0, 0, 1];
    Object.assign(this.uniforms, {
      shadowFromWorld: product(projection, inverseOfPose(pose)),
      shadowTexel: (2 * radius) / SHADOW_SIDE,
    });
    if (!isUp) return;
    const [before, [x, y, width, height]] = [gl.FRAMEBUFFER_BINDING, gl.VIEWPORT].map((own) => gl.getParameter(own));
    const target = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.textures.shadowMap.handle, 0);
    gl.viewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
    for (const feature of [gl.DEPTH_TEST, gl.POLYGON_OFFSET_FILL]) gl.enable(feature);
    gl.polygonOffset(1.5, 2);
    gl.disable(gl.CULL_FACE);
    gl.depthMask(true);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.bindVertexArray(this.array);
    for (const { pass, flags, first, count, placements } of this.batches) {
      const end = placements.find((own) => !(own.flags & CASTS_SHADOW))?.first ?? first + count;
      if (pass === BLENDED || end === first || (flags & IS_SCENERY && !this.hasScenery)) continue;
      this.shadows[pass].use({ ...this.uniforms, ...this.textures });
      gl.drawElements(gl.TRIANGLES, end - first, gl.UNSIGNED_INT, 4 * first);
    }
    gl.disable(gl.POLYGON_OFFSET_FILL);
    gl.bindFramebuffer(gl.FRAMEBUFFER, before);
    gl.viewport(x, y, width, height);
    gl.deleteFramebuffer(target);
  }

  /** @param {Camera} camera @param {Uniforms} exposure */
  draw(camera, exposure) {
    const { clipFromWorld, eye, cut } = camera;
    if (this.hasScenery !== (cut === null)) {
      this.hasScenery = cut === null;
      this.drawShadows();
    }
    const uniforms = {
      ...this.uniforms,
      ...this.textures,
      ...exposure,
      clipFromWorld,
      eye,
      cut: cut ?? 0,
      rayFromClip: camera.rayFromClip().flat(),
    };
    if (!this.facts.adaptsToColour) Object.assign(uniforms, { whiteBalance: [1, 1, 1] });
    const gap = (/** @type {Batch} */ { box }) =>
      Math.hypot(...eye.map((own, axis) => (box[axis] + box[axis + 3]) / 2 - own));
    const seen = this.batches.filter(
      (own) => maySee(clipFromWorld, own.box) && (this.hasScenery || !(own.flags & IS_SCENERY)),
    );
    seen.sort((a, b) => gap(a) - gap(b));
    const drawPass = (/** @type {number} */ pass) => {
      const batches = seen.filter((own) => own.pass === pass);
      if (batches.length) this.programFor(pass, cut !== null).use(uniforms);
      gl.bindVertexArray(this.array);
      for (const { flags, first, count } of pass === BLENDED ? batches.reverse() : batches) {
        // The inside of a cut wall is drawn as its top.
        if (flags & CULLS_BACKS && (cut === null || pass !== OPAQUE)) gl.enable(gl.CULL_FACE);
        else gl.disable(gl.CULL_FACE);
        gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 4 * first);
      }
    };
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    drawPass(OPAQUE);
    drawPass(CUT_OUT);
    gl.depthMask(false);
    this.sky.use(uniforms);
    coverView();
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    drawPass(BLENDED);
    gl.disable(gl.BLEND);
    gl.depthMask(true);
  }
}
