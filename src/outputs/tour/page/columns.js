// Reads the blocks and tables that `columns.rs` packs.

import { textOf } from "./facts.js";
/** @import { Table } from "./facts.js" */

/** @param {string} text */
export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

/** @param {number} number */
const fileIn = (number) => new Blob([fromBase64(textOf(`block-${number}`))]);

/** @param {number} number @param {ImageBitmapOptions} options */
export function pictureIn(number, options) {
  return createImageBitmap(fileIn(number), { premultiplyAlpha: "none", colorSpaceConversion: "none", ...options });
}

/** @param {number} number */
export async function blockIn(number) {
  const inflated = fileIn(number).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(inflated).arrayBuffer());
}

/** Gives a table's numbers row by row, in its own steps. @param {Uint8Array} block @param {Table} table */
export function wholeNumbers(block, { at, rows, width }) {
  const numbers = new Int32Array(rows * width);
  for (let first = 0; first < width; first++) {
    for (let i = first, last = 0; i < numbers.length; i += width) {
      let byte = block[at++];
      let bits = byte & 127;
      for (let shift = 7; byte > 127; shift += 7) {
        byte = block[at++];
        bits |= (byte & 127) << shift;
      }
      numbers[i] = last = (last + ((bits >>> 1) ^ -(bits & 1))) | 0;
    }
  }
  return numbers;
}

/** @param {Uint8Array} block @param {Table} table */
export function realNumbers(block, table) {
  const whole = wholeNumbers(block, table);
  const real = new Float32Array(whole.buffer);
  for (let i = 0; i < whole.length; i++) real[i] = whole[i] / table.steps;
  return real;
}
