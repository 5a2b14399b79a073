// Between text and the squares of a QR code.
import { BYTE_MODE, isMasked, LAST_VERSION, layoutOf, range } from "./layout.js";
import { corrected, correctionOf } from "./reed-solomon.js";

const FILLERS = [0xec, 0x11];

const bitsOf = (value, count = 8) => range(count).map((at) => (value >> (count - 1 - at)) & 1);
const valueIn = (bits) => bits.reduce((value, bit) => 2 * value + bit, 0);
const bytesIn = (bits) =>
  range(bits.length >> 3).map((at) => valueIn(bits.slice(8 * at, 8 * at + 8)));
const bitsIn = (bytes) => [...bytes].flatMap((byte) => bitsOf(byte));

function smallestLayout(bytes) {
  for (let version = 1; version <= LAST_VERSION; version += 1) {
    const layout = layoutOf(version);
    if (1 + layout.lengthBits / 8 + bytes <= layout.dataBytes) return layout;
  }
  return null;
}

/** Give the rows of the smallest code for a text, with true for dark, or null if none holds it. */
export function encode(text) {
  const bytes = new TextEncoder().encode(text);
  const layout = smallestLayout(bytes.length);
  if (!layout) return null;
  const head = [...bitsOf(BYTE_MODE, 4), ...bitsOf(bytes.length, layout.lengthBits)];
  const data = bytesIn([...head, ...bitsIn(bytes), ...bitsOf(0, 4)]);
  data.push(...range(layout.dataBytes - data.length).map((at) => FILLERS[at % 2]));
  const stream = [];
  for (const block of layout.blocks) {
    const own = data.splice(0, block.length - layout.correction);
    for (const [at, byte] of [...own, ...correctionOf(own, layout.correction)].entries()) {
      stream[block[at]] = byte;
    }
  }
  const [rows, bits] = [structuredClone(layout.patterns), bitsIn(stream)];
  for (const [at, [x, y]] of layout.places.entries()) rows[y][x] = (bits[at] === 1) !== isMasked(x);
  return rows;
}

/** Read a code of this layout whose squares `isDark(x, y)` tells, or give null. */
export function decode(layout, isDark) {
  const stream = bytesIn(layout.places.map(([x, y]) => Number(isDark(x, y) !== isMasked(x))));
  const data = [];
  for (const block of layout.blocks) {
    const own = corrected(
      block.map((at) => stream[at]),
      layout.correction,
    );
    if (!own) return null;
    data.push(...own);
  }
  const bits = bitsIn(data);
  if (valueIn(bits.splice(0, 4)) !== BYTE_MODE) return null;
  const length = valueIn(bits.splice(0, layout.lengthBits));
  return new TextDecoder().decode(Uint8Array.from(bytesIn(bits).slice(0, length)));
}
