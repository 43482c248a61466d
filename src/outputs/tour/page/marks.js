// Unlit triangles over the scene, for a headset, which cannot show the page's elements.

import { gl, newTexture, Program } from "./gl.js";
import { cross, minus, plus, turned, unit } from "./maths.js";
/** @import { Camera } from "./camera.js" */
/** @import { Vector } from "./facts.js" */

const RING_SIDES = 24;
const MARK_FLOATS = 9;

export class Marks {
  /** Each vertex's position, texture coordinates and colour. @type {number[]} */
  vertices = [];
  program = new Program(["marks.vert"], ["marks.frag"]);
  picture = newTexture(gl.TEXTURE_2D, gl.LINEAR);
  array = gl.createVertexArray();
  buffer = gl.createBuffer();

  constructor() {
    gl.bindVertexArray(this.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    [
      [3, 0],
      [2, 3],
      [4, 5],
    ].forEach(([size, offset], location) => {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * MARK_FLOATS, 4 * offset);
    });
  }

  /** @param {HTMLCanvasElement} source */
  setPicture(source) {
    gl.bindTexture(gl.TEXTURE_2D, this.picture.handle);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, source);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  }

  /** The corners go round from the picture's top left. With no colour, it shows the picture. @param {Vector[]} corners @param {Vector | null} colour */
  quad(corners, colour) {
    for (const i of [0, 1, 2, 0, 2, 3]) {
      this.vertices.push(
        ...corners[i],
        ...(colour ? [-1, -1] : [Number(i === 1 || i === 2), i >> 1]),
        ...(colour ?? [1, 1, 1, 1]),
      );
    }
  }

  /** @param {Vector} middle @param {number} radius @param {Vector} colour */
  ring(middle, radius, colour) {
    const at = (/** @type {number} */ side, /** @type {number} */ share) =>
      plus(middle, turned([radius * share, 0.02, 0], (2 * Math.PI * side) / RING_SIDES));
    for (let side = 0; side < RING_SIDES; side++)
      this.quad([at(side, 1), at(side + 1, 1), at(side + 1, 0.75), at(side, 0.75)], colour);
  }

  /** A ribbon that faces an eye. @param {Vector[]} points @param {Vector} eye @param {Vector} colour */
  ribbon(points, eye, colour, halfWidth = 0.004) {
    points.slice(1).forEach((to, i) => {
      const aside = unit(cross(minus(to, points[i]), minus(to, eye)));
      const edge = (/** @type {Vector} */ point, /** @type {number} */ side) => plus(point, aside, side * halfWidth);
      this.quad([edge(points[i], -1), edge(to, -1), edge(to, 1), edge(points[i], 1)], colour);
    });
  }

  /** @param {Camera} camera */
  draw(camera) {
    this.program.use({ clipFromWorld: camera.clipFromWorld, picture: this.picture });
    gl.bindVertexArray(this.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(this.vertices), gl.STREAM_DRAW);
    for (const feature of [gl.DEPTH_TEST, gl.CULL_FACE]) gl.disable(feature);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.drawArrays(gl.TRIANGLES, 0, this.vertices.length / MARK_FLOATS);
    gl.disable(gl.BLEND);
  }
}
