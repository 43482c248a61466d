// Reads a solved light, as `light.rs` packs it.

import { blockIn, wholeNumbers } from "../columns.js";
/** @import { LightFacts, Table } from "../facts.js" */

/** @typedef {Awaited<ReturnType<typeof readLight>>} Light */

/** RGB9E5 has three mantissas of nine bits, and one exponent with this bias. */
const EXPONENT_BIAS = 15;

/** Turns logarithms into RGB9E5, which the GPU can filter. @param {Uint8Array} block @param {Table} table */
function readRadiance(block, table) {
  const [logarithms, steps] = [wholeNumbers(block, table), table.steps];
  const mantissas = Uint32Array.from({ length: 32 * steps }, (_, below) =>
    Math.min(Math.round(512 * 2 ** (-below / steps)), 511),
  );
  const texels = new Uint32Array(table.rows);
  for (let i = 0; i < texels.length; i++) {
    const green = logarithms[3 * i],
      red = green + logarithms[3 * i + 1],
      blue = green + logarithms[3 * i + 2];
    const exponent = Math.min(Math.floor(Math.max(red, green, blue) / steps) + 1, 31 - EXPONENT_BIAS);
    const top = exponent * steps;
    texels[i] =
      mantissas[top - red] |
      (mantissas[top - green] << 9) |
      (mantissas[top - blue] << 18) |
      ((exponent + EXPONENT_BIAS) << 27);
  }
  return texels;
}

/** @param {number} texel */
export function radianceOf(texel) {
  return [0, 9, 18].map((shift) => ((texel >>> shift) & 511) * 2 ** ((texel >>> 27) - EXPONENT_BIAS - 9));
}

/** @param {LightFacts} facts */
export async function readLight(facts) {
  const block = await blockIn(facts.block);
  const shares = wholeNumbers(block, facts.windowShares);
  const windowShares = new Uint8Array(shares.length);
  for (let i = 0, gain = 255 / facts.windowShares.steps; i < shares.length; i++) windowShares[i] = shares[i] * gain;
  const [metadata, probes] = [facts.metadata, facts.probes].map(
    (own) => new Uint32Array(wholeNumbers(block, own).buffer),
  );
  return {
    facts,
    metadata,
    probes,
    windowShares,
    texels: readRadiance(block, facts.texels),
    reflections: readRadiance(block, facts.reflections),
  };
}
