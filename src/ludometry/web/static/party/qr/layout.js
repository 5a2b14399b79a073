// Where things are in a QR code (ISO/IEC 18004), for the one sort that this page writes and reads:
// at the lowest level of error correction, under mask 2. Links are close to random, so
// another mask would be no easier to scan.

export const LAST_VERSION = 40;
const FORMAT = 0b111110110101010; // Level L and mask 2, with their own error correction.
const VERSION_POLYNOMIAL = 0x1f25;
// For each version from 1: its blocks, and the correction bytes in each.
const BLOCKS = [
  1, 1, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4, 4, 6, 6, 6, 6, 7, 8, 8, 9, 9, 10, 12, 12, 12, 13, 14, 15,
  16, 17, 18, 19, 19, 20, 21, 22, 24, 25,
];
const CORRECTION = [
  7, 10, 15, 20, 26, 18, 20, 24, 30, 18, 20, 24, 26, 30, 22, 24, 28, 30, 28, 28, 28, 28, 30, 30, 26,
  28, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30,
];

export const range = (count) => Array.from({ length: count }, (_, at) => at);
export const isMasked = (x) => x % 3 === 0;

/** Give the rows, which are also the columns, on which alignment patterns are centred. */
function alignmentLines(version, side) {
  if (version === 1) return [];
  const gaps = Math.floor(version / 7) + 1;
  const step = version === 32 ? 26 : 2 * Math.ceil((side - 13) / gaps / 2);
  return [6, ...range(gaps).map((at) => side - 7 - step * (gaps - 1 - at))];
}

/** Give the rows of the fixed patterns: true for dark, false for light and null for data. */
function patternsOf(version, side) {
  const rows = range(side).map((y) =>
    range(side).map((x) => (x === 6 || y === 6 ? (x + y) % 2 === 0 : null)),
  );
  function drawRings(x, y, rings) {
    for (let down = 1 - rings.length; down < rings.length; down += 1) {
      for (let across = 1 - rings.length; across < rings.length; across += 1) {
        const ring = Math.max(Math.abs(down), Math.abs(across));
        const isInside = rows[y + down]?.[x + across] !== undefined;
        if (isInside) rows[y + down][x + across] = rings[ring] === "#";
      }
    }
  }
  const far = side - 4;
  for (const [x, y] of [
    [3, 3],
    [far, 3],
    [3, far],
  ])
    drawRings(x, y, "##.#.");
  const lines = alignmentLines(version, side);
  for (const y of lines) {
    for (const x of lines) {
      const isOnFinder = Math.min(x, y) === 6 && [6, side - 7].includes(Math.max(x, y));
      if (!isOnFinder) drawRings(x, y, "#.#");
    }
  }
  const down = [0, 1, 2, 3, 4, 5, 7, 8, ...range(7).map((at) => side - 7 + at)];
  const across = [...range(8).map((at) => side - 1 - at), 7, 5, 4, 3, 2, 1, 0];
  for (const bit of range(15)) {
    rows[down[bit]][8] = rows[8][across[bit]] = Boolean((FORMAT >> bit) & 1);
  }
  rows[side - 8][8] = true;
  let rest = version;
  for (const _ of range(12)) rest = (rest << 1) ^ (rest >> 11 ? VERSION_POLYNOMIAL : 0);
  for (const bit of range(version < 7 ? 0 : 18)) {
    const [near, beyond] = [Math.floor(bit / 3), side - 11 + (bit % 3)];
    rows[near][beyond] = rows[beyond][near] = Boolean((((version << 12) | rest) >> bit) & 1);
  }
  return rows;
}

/** List the [x, y] of the data's bits. They run up and down pairs of columns, from the right. */
function placesIn(patterns) {
  const side = patterns.length;
  const columns = range(side).filter((x) => x !== 6);
  return range(columns.length / 2).flatMap((pair) => {
    const both = [columns.at(-1 - 2 * pair), columns.at(-2 - 2 * pair)];
    const ys = pair % 2 ? range(side) : range(side).reverse();
    return ys.flatMap((y) => both.filter((x) => patterns[y][x] === null).map((x) => [x, y]));
  });
}

/** For each block, list where its bytes come in the code: its data, and then its correction. */
function interleaved(count, dataBytes, correction) {
  const [short, longer] = [Math.floor(dataBytes / count), dataBytes % count];
  return range(count).map((block) => [
    ...range(short).map((at) => at * count + block),
    ...(block >= count - longer ? [dataBytes - count + block] : []),
    ...range(correction).map((at) => dataBytes + at * count + block),
  ]);
}

const layouts = new Map();

export function layoutOf(version) {
  if (!layouts.has(version)) {
    const side = 17 + 4 * version;
    const patterns = patternsOf(version, side);
    const places = placesIn(patterns);
    const [count, correction] = [BLOCKS[version - 1], CORRECTION[version - 1]];
    const dataBytes = Math.floor(places.length / 8) - count * correction;
    const blocks = interleaved(count, dataBytes, correction);
    layouts.set(version, { side, patterns, places, dataBytes, correction, blocks, version });
  }
  return layouts.get(version);
}
