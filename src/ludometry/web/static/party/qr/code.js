// Between text and the squares of a QR code.
import { isMasked, LAST_VERSION, layoutOf, range } from "./layout.js";
import { corrected, correctionOf } from "./reed-solomon.js";

const FILLERS = [0xec, 0x11];
const CHARACTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ $%*+-./:";
// The page writes bytes alone, but a printed code may change between digits, capitals and bytes.
// A mode has the bits of its length in small, middling and large codes, and those of 1, 2 or 3
// characters in a group.
const BYTE_MODE = 4;
const MODES = {
  1: { base: 10, lengthBits: [10, 12, 14], groupBits: [4, 7, 10] },
  2: { base: 45, lengthBits: [9, 11, 13], groupBits: [6, 11] },
  [BYTE_MODE]: { base: 256, lengthBits: [8, 16, 16], groupBits: [8] },
};

const lengthBits = (mode, { version }) => MODES[mode].lengthBits[(version > 9) + (version > 26)];
const bitsOf = (value, count = 8) => range(count).map((at) => (value >> (count - 1 - at)) & 1);
const valueIn = (bits) => bits.reduce((value, bit) => 2 * value + bit, 0);
const bytesIn = (bits) =>
  range(bits.length >> 3).map((at) => valueIn(bits.slice(8 * at, 8 * at + 8)));
const bitsIn = (bytes) => [...bytes].flatMap((byte) => bitsOf(byte));

function smallestLayout(bytes) {
  for (let version = 1; version <= LAST_VERSION; version += 1) {
    const layout = layoutOf(version);
    if (1 + lengthBits(BYTE_MODE, layout) / 8 + bytes <= layout.dataBytes) return layout;
  }
  return null;
}

/** Give the rows of the smallest code for a text, with true for dark, or null if none holds it. */
export function encode(text) {
  const bytes = new TextEncoder().encode(text);
  const layout = smallestLayout(bytes.length);
  if (!layout) return null;
  const head = [...bitsOf(BYTE_MODE, 4), ...bitsOf(bytes.length, lengthBits(BYTE_MODE, layout))];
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

function textIn(bits, layout) {
  const take = (count) => valueIn(bits.splice(0, count));
  const bytes = [];
  for (let mode = take(4); mode; mode = take(4)) {
    if (!(mode in MODES)) return null;
    const { base, groupBits } = MODES[mode];
    for (let left = take(lengthBits(mode, layout)); left > 0; left -= groupBits.length) {
      const count = Math.min(left, groupBits.length);
      const group = take(groupBits[count - 1]);
      for (const at of range(count)) {
        const value = Math.floor(group / base ** (count - 1 - at)) % base;
        bytes.push(mode === BYTE_MODE ? value : CHARACTERS.charCodeAt(value));
      }
    }
  }
  return new TextDecoder().decode(Uint8Array.from(bytes));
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
  return textIn(bitsIn(data), layout);
}
