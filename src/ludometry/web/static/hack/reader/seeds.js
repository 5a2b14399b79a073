// Where to start: a spot in the picture at which lines of text follow each other evenly.
// A seed is {x, y, spacing, angle}.

import { argmax, halved, hann, meanRow, range, times } from "./pixels.js";

const TILE = 32;
const DOWN = range(4, 10); // Lines in a tile.
const ACROSS = range(-3, 4); // How far they slope.
const FINER = range(-6, 7).map((step) => step / 8);
const FAINT = 0.004;
const WEAKEST = 0.15; // Of the best seed's strength.

/** Give the likeliest spots, the best first. */
export function findSeeds(levels, count) {
  const found = levels.map(uprightEdges).flatMap((edges, level) => {
    if (Math.min(edges.width, edges.height) < TILE) return [];
    const tiles = strongestTiles(edges, count);
    return tiles.map((tile) => ({ ...tile, seed: seedOf(edges, 2 << level, tile) }));
  });
  found.sort((one, other) => other.strength - one.strength);
  const seeds = [];
  for (const { strength, seed } of found) {
    const isNew = !seeds.some((other) => isAlike(seed, other));
    if (strength > WEAKEST * found[0].strength && isNew) seeds.push(seed);
  }
  return seeds.slice(0, count);
}

/** Measure them at half size. A sloping edge, as of a blind, counts for nothing. */
function uprightEdges({ data, width, height }) {
  const edges = new Float32Array((width - 1) * (height - 1));
  for (let y = 0; y < height - 1; y++) {
    for (let x = 0, at = y * width; x < width - 1; x++, at++) {
      const excess = Math.abs(data[at + 1] - data[at]) - Math.abs(data[at + width] - data[at]) / 2;
      edges[at - y] = (excess + Math.abs(excess)) / 2; // Its positive part, without a branch.
    }
  }
  return halved({ data: edges, width: width - 1, height: height - 1 });
}

function isAlike(one, other) {
  const isNear = Math.hypot(one.x - other.x, one.y - other.y) < 5 * one.spacing;
  return isNear && Math.abs(Math.log(one.spacing / other.spacing)) < 0.2;
}

const tilesIn = (length) => Math.floor((2 * length) / TILE) - 1;
const around = (at, reach, count) =>
  range(Math.max(0, at - reach), Math.min(count, at + reach + 1));

function basis(cycles) {
  const wave = (shape) =>
    Float64Array.from(
      hann(TILE),
      (weight, at) => (weight * shape((-2 * Math.PI * cycles * at) / TILE)) / (TILE / 2),
    );
  return { cos: wave(Math.cos), sin: wave(Math.sin) };
}

/** Measure in one tile the squared size of each wave, by its cycles down and then across. */
function waves({ data, width }, row, column, downs, acrosses) {
  const corner = ((row * width + column) * TILE) / 2;
  const real = new Float64Array(TILE);
  const imaginary = new Float64Array(TILE);
  const powers = [];
  for (const down of downs) {
    for (let x = 0; x < TILE; x++) {
      let cos = 0;
      let sin = 0;
      for (let y = 0; y < TILE; y++) {
        const value = data[corner + y * width + x];
        cos += value * down.cos[y];
        sin += value * down.sin[y];
      }
      real[x] = cos;
      imaginary[x] = sin;
    }
    for (const across of acrosses) {
      let cos = 0;
      let sin = 0;
      for (let x = 0; x < TILE; x++) {
        cos += real[x] * across.cos[x] - imaginary[x] * across.sin[x];
        sin += real[x] * across.sin[x] + imaginary[x] * across.cos[x];
      }
      powers.push(cos * cos + sin * sin);
    }
  }
  return powers;
}

function tileMean({ data, width }, row, column) {
  const corner = ((row * width + column) * TILE) / 2;
  let total = 0;
  for (let y = 0; y < TILE; y++)
    for (let x = 0; x < TILE; x++) total += data[corner + y * width + x];
  return total / TILE ** 2;
}

function strongestTiles(edges, count) {
  const [rows, columns] = [tilesIn(edges.height), tilesIn(edges.width)];
  const [downs, acrosses] = [DOWN.map(basis), ACROSS.map(basis)];
  const strengths = times(rows, (row) =>
    times(columns, (column) => {
      const usual = (tileMean(edges, row, column) + FAINT) ** 1.5;
      return waves(edges, row, column, downs, acrosses).map((power) => Math.sqrt(power / usual));
    }),
  );
  const tiles = times(rows * columns, (at) => {
    const [row, column] = [Math.floor(at / columns), at % columns];
    const near = around(row, 2, rows).flatMap((each) =>
      strengths[each].slice(Math.max(0, column - 2), column + 3),
    );
    const pooled = meanRow(near);
    const wave = argmax(pooled);
    return { row, column, wave, strength: pooled[wave] * near.length };
  });
  return times(count, () => {
    const best = { ...tiles[argmax(tiles.map((tile) => tile.strength))] };
    for (const tile of tiles) {
      const isNear = Math.abs(tile.row - best.row) <= 3 && Math.abs(tile.column - best.column) <= 4;
      if (isNear) tile.strength = 0;
    }
    return best;
  });
}

function seedOf(edges, scale, { row, column, wave }) {
  const downs = FINER.map((step) => DOWN[Math.floor(wave / ACROSS.length)] + step);
  const acrosses = FINER.map((step) => ACROSS[wave % ACROSS.length] + step);
  const bases = [downs.map(basis), acrosses.map(basis)];
  const near = around(row, 1, tilesIn(edges.height)).flatMap((y) =>
    around(column, 1, tilesIn(edges.width)).map((x) => waves(edges, y, x, ...bases)),
  );
  const best = argmax(meanRow(near));
  const [down, across] = [downs[Math.floor(best / FINER.length)], acrosses[best % FINER.length]];
  return {
    x: (((column + 1) * TILE) / 2) * scale,
    y: (((row + 1) * TILE) / 2) * scale,
    spacing: (scale * TILE) / Math.hypot(down, across),
    angle: Math.atan2(-across, down),
  };
}
