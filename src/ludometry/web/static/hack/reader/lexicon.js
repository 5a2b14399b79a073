// Whether a spelling is English, by a Bloom filter that is small enough to send to a phone.

import { model } from "./network.js";

const PROBES = 12;

export function isEnglish(word) {
  let first = 0x811c9dc5;
  let second = 0x9747b28c;
  for (const letter of word) {
    first = Math.imul(first ^ letter.codePointAt(0), 0x01000193) >>> 0;
    second = Math.imul(second ^ letter.codePointAt(0), 0x5bd1e995) >>> 0;
  }
  const bits = model.wordFilter;
  for (let probe = 0; probe < PROBES; probe++) {
    const at = (first + probe * second) % (8 * bits.length);
    if (!((bits[at >> 3] >> (at & 7)) & 1)) return false;
  }
  return true;
}

/** A common word is in the filter a second time, with a plus after it. */
export const isCommon = (word) => isEnglish(`${word}+`);
