// Reed-Solomon error correction over the field of 256 elements, as QR codes use it.
import { range } from "./layout.js";

const POWERS = [1];
while (POWERS.length < 255) POWERS.push((POWERS.at(-1) << 1) ^ (POWERS.at(-1) >> 7 ? 0x11d : 0));
const LOGS = range(256).map((value) => POWERS.indexOf(value));

const times = (one, other) => (one && other ? POWERS[(LOGS[one] + LOGS[other]) % 255] : 0);
const inverse = (value) => POWERS[(255 - LOGS[value]) % 255];
/** Evaluate a polynomial whose highest power comes first. */
const valueAt = (terms, x) => terms.reduce((sum, term) => times(sum, x) ^ term, 0);

function product(one, other) {
  const terms = new Array(one.length + other.length - 1).fill(0);
  for (const [i, left] of one.entries()) {
    for (const [j, right] of other.entries()) terms[i + j] ^= times(left, right);
  }
  return terms;
}

/** Give the `count` bytes that protect some data. */
export function correctionOf(data, count) {
  const divisor = range(count).reduce((terms, at) => product(terms, [1, POWERS[at]]), [1]);
  const rest = [...data, ...new Array(count).fill(0)];
  for (const at of data.keys()) {
    const factor = rest[at];
    for (const [offset, term] of divisor.entries()) rest[at + offset] ^= times(term, factor);
  }
  return rest.slice(data.length);
}

/** Find the polynomial whose roots locate the errors, lowest power first (Berlekamp-Massey). */
function locatorOf(syndromes) {
  let [locator, earlier, errors] = [[1], [1], 0];
  for (const at of syndromes.keys()) {
    earlier = [0, ...earlier];
    const miss = locator.reduce((sum, term, i) => sum ^ times(term, syndromes[at - i]), 0);
    if (!miss) continue;
    const size = Math.max(locator.length, earlier.length);
    const next = range(size).map((i) => locator[i] ^ times(miss, earlier[i]));
    if (2 * errors <= at) {
      [earlier, errors] = [locator.map((term) => times(term, inverse(miss))), at + 1 - errors];
    }
    locator = next;
  }
  return locator;
}

/** Give the data of a block that ends in `count` correction bytes, or null if it is past repair. */
export function corrected(block, count) {
  const syndromesOf = (bytes) => range(count).map((at) => valueAt(bytes, POWERS[at]));
  const syndromes = syndromesOf(block);
  const locator = locatorOf(syndromes);
  // Forney's formula gives the size of each error.
  const evaluator = product(syndromes, locator).slice(0, count).reverse();
  const oddTerms = locator.map((term, power) => (power % 2 ? term : 0)).reverse();
  locator.reverse();
  const mended = block.map((byte, at) => {
    const root = inverse(POWERS[block.length - 1 - at]);
    if (valueAt(locator, root)) return byte;
    return byte ^ times(valueAt(evaluator, root), inverse(valueAt(oddTerms, root)));
  });
  return syndromesOf(mended).some(Boolean) ? null : mended.slice(0, -count);
}
