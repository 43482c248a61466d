// The WebGL context, and the few things that are made in it.

import { byId } from "./dom.js";
import { textOf } from "./facts.js";

/** A context's own choices cannot be changed, so another is asked. */
function drawsInSoftware() {
  const probe = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  if (!probe) return true;
  const names = probe.getExtension("WEBGL_debug_renderer_info");
  const renderer = probe.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? probe.RENDERER);
  probe.getExtension("WEBGL_lose_context")?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(renderer);
}

/** With no GPU, multisampling and anisotropic filtering make a frame several times as slow. */
export const isSoftware = drawsInSoftware();
export const canvas = /** @type {HTMLCanvasElement} */ (byId("view"));
/** The context is null in a browser that has no WebGL 2, and nothing is then drawn. */
export const gl = /** @type {WebGL2RenderingContext} */ (
  canvas.getContext("webgl2", { alpha: false, antialias: !isSoftware })
);
/** A table on the GPU is a texture as wide as the lightmap. */
export const TABLE_WIDTH = 1024;

/** @type {Record<string, string>} */
const SOURCES = JSON.parse(textOf("shaders"));
const PRECISIONS = ["float", "int", "sampler2D", "usampler2D", "sampler2DArray", "sampler2DShadow"].map(
  (type) => `precision highp ${type};`,
);

/** @typedef {{handle: WebGLTexture, target: number}} Texture */
/** @typedef {Record<string, number | boolean | ArrayLike<number> | Texture>} Uniforms */

export class Program {
  /** @param {string[]} vertexFiles @param {string[]} fragmentFiles @param {string[]} switches */
  constructor(vertexFiles, fragmentFiles, switches = []) {
    this.handle = gl.createProgram();
    const head = ["#version 300 es", ...PRECISIONS, ...switches.map((name) => `#define ${name}`), SOURCES.constants];
    this.shaders = [vertexFiles, fragmentFiles].map((files, stage) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
      gl.shaderSource(shader, [...head, ...files.map((name) => SOURCES[name])].join("\n"));
      gl.compileShader(shader);
      gl.attachShader(this.handle, shader);
      return shader;
    });
    gl.linkProgram(this.handle);
    /** @type {{name: string, type: number, location: WebGLUniformLocation | null}[] | null} */
    this.uniforms = null;
  }

  /** Asking waits for the compiler, so it is put off until the program is first used. */
  listUniforms() {
    if (!gl.getProgramParameter(this.handle, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(
        [...this.shaders.map((own) => gl.getShaderInfoLog(own)), gl.getProgramInfoLog(this.handle)].join(" "),
      );
    }
    return Array.from({ length: gl.getProgramParameter(this.handle, gl.ACTIVE_UNIFORMS) }, (_, index) => {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(this.handle, index));
      return { name, type, location: gl.getUniformLocation(this.handle, name) };
    });
  }

  /** @param {Uniforms} values */
  use(values) {
    this.uniforms ??= this.listUniforms();
    gl.useProgram(this.handle);
    let textureUnit = 0;
    for (const { name, type, location } of this.uniforms) {
      const value = values[name];
      const numbers = /** @type {number[]} */ (value);
      if (typeof value !== "object") gl.uniform1f(location, Number(value));
      else if ("handle" in value) {
        gl.activeTexture(gl.TEXTURE0 + textureUnit);
        gl.bindTexture(value.target, value.handle);
        gl.uniform1i(location, textureUnit++);
      } else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, numbers);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, numbers);
      else if (type === gl.FLOAT_MAT3) gl.uniformMatrix3fv(location, false, numbers);
      else gl.uniformMatrix4fv(location, false, numbers);
    }
  }
}

/** Makes a texture, and leaves it bound. @param {number} target @param {number} filter @returns {Texture} */
export function newTexture(target, filter) {
  const handle = gl.createTexture();
  gl.bindTexture(target, handle);
  for (const key of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(target, key, filter);
  for (const key of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(target, key, gl.CLAMP_TO_EDGE);
  return { handle, target };
}

/**
 * Makes a texture of so many texels, row after row.
 *
 * @param {"floats" | "words" | "fourWords" | "bytes" | "radiance"} kind
 * @param {Float32Array | Uint32Array | Uint8Array} numbers
 */
export function tableTexture(kind, numbers) {
  const [stored, format, type, channels, filter] = {
    floats: [gl.RGBA32F, gl.RGBA, gl.FLOAT, 4, gl.NEAREST],
    words: [gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT, 1, gl.NEAREST],
    fourWords: [gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT, 4, gl.NEAREST],
    bytes: [gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, 4, gl.LINEAR],
    radiance: [gl.RGB9_E5, gl.RGB, gl.UNSIGNED_INT_5_9_9_9_REV, 1, gl.LINEAR],
  }[kind];
  const texture = newTexture(gl.TEXTURE_2D, filter);
  const texels = numbers.length / channels;
  const [rows, rest] = [Math.floor(texels / TABLE_WIDTH), texels % TABLE_WIDTH];
  gl.texStorage2D(gl.TEXTURE_2D, 1, stored, TABLE_WIDTH, Math.max(rows + Math.sign(rest), 1));
  if (rows) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, TABLE_WIDTH, rows, format, type, numbers);
  if (rest) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, rows, rest, 1, format, type, numbers, rows * TABLE_WIDTH * channels);
  return texture;
}

/** Draws one triangle over the whole view. */
export function coverView() {
  gl.bindVertexArray(null);
  gl.disable(gl.CULL_FACE);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}
