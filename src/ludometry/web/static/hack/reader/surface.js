// The screen as a flat surface: the rows of text, followed outwards from a seed as they bend.
//
// Lengths are in spacings from row to row. A place is `along` its row from the seed, and its `row`
// is a whole number in the middle of a line of text.

import {
  bestOf,
  clip,
  dot,
  hann,
  interpolated,
  longestRun,
  mean,
  most,
  pictureOf,
  range,
  sampled,
  smoothed,
  smoothedTable,
  sum,
  times,
  transposed,
} from "./pixels.js";

export const FINE = 12; // Samples in a spacing.
const COARSE = 8;
const SLAB = 1.5; // Rows are measured in upright slabs of this width.
const ALONG = range(-32, 33).map((slab) => SLAB * slab);
const DOWN = range(-28, 29);
const [MIDDLE_ROW, MIDDLE_SLAB] = [DOWN.length >> 1, ALONG.length >> 1];
const POWERS = range(0, 4).flatMap((across) => range(0, 4 - across).map((down) => [across, down]));
const STIFFNESS = [1e-6, 1e-3, 0.03, 0.3]; // By the degree of a term.
const FEWEST_ROWS = 6;
const TURN = 2 * Math.PI;

const byNode = (valueAt) => DOWN.map((_, row) => ALONG.map((_, slab) => valueAt(row, slab)));
const TERMS = byNode((row, slab) =>
  POWERS.map(([a, d]) => (ALONG[slab] / 10) ** a * (DOWN[row] / 10) ** d),
);
const DISTANCES = byNode((row, slab) => 10 * Math.hypot(ALONG[slab] / 10 / 1.5, DOWN[row] / 10));

/** Give a function from a place beside and below the seed to the picture's light there. */
function lightRound(levels, { x, y, spacing, angle }, step) {
  const level = clip(Math.floor(Math.log2(1.3 * step * spacing)), 0, levels.length - 1);
  const [image, scale] = [levels[level], 2 ** -level];
  const [cos, sin] = [spacing * Math.cos(angle) * scale, spacing * Math.sin(angle) * scale];
  const [left, top] = [(x + 0.5) * scale - 0.5, (y + 0.5) * scale - 0.5];
  return (along, depth) =>
    sampled(image, left + along * cos - depth * sin, top + along * sin + depth * cos);
}

const depthOf = (depths, along, row) => sampled(depths, (along - ALONG[0]) / SLAB, row - DOWN[0]);

/** Give [x, y] in the picture. A surface is {levels, seed, depths, slant, polarity}. */
export function pointOf({ seed, depths, slant }, along, row) {
  const beside = along + slant * row;
  const depth = depthOf(depths, beside, row);
  const [cos, sin] = [seed.spacing * Math.cos(seed.angle), seed.spacing * Math.sin(seed.angle)];
  return [seed.x + beside * cos - depth * sin, seed.y + beside * sin + depth * cos];
}

/** Give a function that samples the picture, at places that lie about `step` apart. */
export function lightOf({ levels, seed, depths, slant, polarity }, step = 1 / FINE) {
  const light = lightRound(levels, seed, step);
  return (along, row) => {
    const beside = along + slant * row;
    return polarity * light(beside, depthOf(depths, beside, row));
  };
}

/**
 * Find the part of a surface that holds even rows of text, as {surface, rows, left, right, middle}.
 * Follow the rows twice: the seed may lie at an edge of the text, or in its heading.
 * The text may hold a blank `gap` of so many slabs.
 */
export function findText(levels, seed, gap) {
  const first = textRound(levels, seed, gap);
  if (!first) return null;
  const [along, row] = [first.middle, first.rows[first.rows.length >> 1]];
  const near = (across, down) => pointOf(first.surface, along + across, row + down);
  const [left, right, above, below] = [near(-5, 0), near(5, 0), near(0, -3), near(0, 3)];
  const angle = Math.atan2(right[1] - left[1], right[0] - left[0]);
  const spacing =
    ((below[1] - above[1]) * Math.cos(angle) - (below[0] - above[0]) * Math.sin(angle)) / 6;
  if (spacing < seed.spacing / 2) return null;
  const [x, y] = near(0, 0);
  return textRound(levels, { x, y, spacing, angle }, gap);
}

export function holds({ surface: { seed }, rows, left, right }, { x, y }) {
  const [cos, sin] = [Math.cos(seed.angle) / seed.spacing, Math.sin(seed.angle) / seed.spacing];
  const along = (x - seed.x) * cos + (y - seed.y) * sin;
  const depth = (y - seed.y) * cos - (x - seed.x) * sin;
  return left < along && along < right && rows[0] < depth && depth < rows.at(-1);
}

function textRound(levels, seed, gap) {
  const { phases, strengths } = rowWaves(levels, seed);
  const shifts = followed(phases, strengths);
  const agreement = byNode(
    (row, slab) => strengths[row][slab] * Math.cos(TURN * (phases[row][slab] - shifts[row][slab])),
  );
  const middle = smoothedTable(agreement, 2, 0).slice(MIDDLE_ROW - 5, MIDDLE_ROW + 6);
  const fullness = transposed(middle).map(most);
  const isFull = fullness.map((each) => each > 0.3);
  const slabs = longestRun(isFull, gap);
  if (!slabs.length) return null;
  const byRow = agreement.map((row) => mean(row.filter((_, slab) => isFull[slab])));
  const lines = longestRun(
    byRow.map((each) => each > 0.35 * most(byRow)),
    1,
  );
  if (lines.length < FEWEST_ROWS) return null;
  const rowsAt = transposed(shifts).map((slab) => {
    let greatest = -Infinity;
    return slab.map((shift, row) => {
      greatest = Math.max(greatest, DOWN[row] + shift);
      return greatest;
    });
  });
  const depths = pictureOf(byNode((row, slab) => interpolated(DOWN[row], rowsAt[slab], DOWN)));
  const [top, bottom] = [lines[0], lines.at(-1)].map((line) => rowsAt[MIDDLE_SLAB][line]);
  const [left, right] = [ALONG[slabs[0]] - 3, ALONG[slabs.at(-1)] + 3];
  const inside = smoothed(fullness, 2);
  return {
    surface: { levels, seed, depths, slant: 0, polarity: 1 },
    rows: range(Math.floor(top) - 1, Math.ceil(bottom) + 2),
    left,
    right,
    middle: bestOf(
      ALONG,
      (along, slab) => inside[slab] - 0.02 * Math.abs(along - (left + right) / 2),
    ),
  };
}

/** Measure round each node how far the rows are shifted, as a part of one, and how clearly. */
function rowWaves(levels, seed) {
  const [wide, tall] = [SLAB * COARSE, 3 * COARSE];
  const light = lightRound(levels, seed, 1 / COARSE);
  const depths = times((DOWN.length + 2) * COARSE, (at) => DOWN[0] - 1.5 + (at + 0.5) / COARSE);
  const edges = ALONG.map((along) =>
    depths.map((depth) => {
      let before = light(along - SLAB / 2, depth);
      let total = 0;
      for (let step = 1; step <= wide; step++) {
        const now = light(along - SLAB / 2 + step / COARSE, depth);
        total += Math.abs(now - before);
        before = now;
      }
      return total / wide;
    }),
  );
  const [real, imaginary] = [Math.cos, Math.sin].map((shape) => {
    const wave = hann(tall).map((weight, at) => weight * shape(-TURN * depths[at]));
    return byNode((row, slab) => dot(wave, edges[slab].slice(row * COARSE, row * COARSE + tall)));
  });
  const sizes = byNode((row, slab) => Math.hypot(real[row][slab], imaginary[row][slab]));
  const middle = sizes.slice(MIDDLE_ROW - 4, MIDDLE_ROW + 5);
  const usual = mean(middle.flatMap((row) => row.slice(MIDDLE_SLAB - 5, MIDDLE_SLAB + 6))) + 1e-9;
  return {
    phases: byNode((row, slab) => Math.atan2(imaginary[row][slab], real[row][slab]) / TURN),
    strengths: byNode((row, slab) => Math.min(sizes[row][slab] / usual, 1)),
  };
}

/** Fit a cubic surface to the shifts within a growing circle, then let it bend locally. */
function followed(phases, strengths) {
  const [cos, sin] = [Math.cos, Math.sin].map((shape) => {
    const part = (row, slab) =>
      DISTANCES[row][slab] < 2 ? strengths[row][slab] * shape(TURN * phases[row][slab]) : 0;
    return sum(byNode(part).map(sum));
  });
  let shifts = byNode(() => Math.atan2(sin, cos) / TURN);
  for (let round = 0; round < 17; round++) {
    const fit = fitted(shifts, missesOf(phases, strengths, shifts), 2.5 * 1.2 ** round);
    shifts = byNode((row, slab) => dot(TERMS[row][slab], fit));
  }
  for (let round = 0; round < 3; round++) {
    const { misses, trust } = missesOf(phases, strengths, shifts);
    const pull = smoothedTable(
      byNode((row, slab) => trust[row][slab] * misses[row][slab]),
      2,
      1,
    );
    const weight = smoothedTable(trust, 2, 1);
    shifts = byNode(
      (row, slab) => shifts[row][slab] + pull[row][slab] / (weight[row][slab] + 0.03),
    );
  }
  return shifts;
}

/** Trust a node only as far as it and its neighbours agree with the surface. */
function missesOf(phases, strengths, shifts) {
  const misses = byNode((row, slab) => {
    const miss = phases[row][slab] - shifts[row][slab];
    return miss - Math.round(miss);
  });
  const cosines = byNode((row, slab) => Math.cos(TURN * misses[row][slab]));
  const around = smoothedTable(
    byNode((row, slab) => strengths[row][slab] * cosines[row][slab]),
    1,
    1,
  );
  const trust = byNode((row, slab) => {
    const agreement = (Math.max(around[row][slab], 0) * (1 + cosines[row][slab])) / 2;
    return strengths[row][slab] * agreement * agreement;
  });
  return { misses, trust };
}

/** Give the surface's coefficients, by weighted least squares. */
function fitted(shifts, { misses, trust }, radius) {
  const size = POWERS.length;
  const equations = times(size, () => new Float64Array(size + 1));
  POWERS.forEach(([across, down], at) => {
    equations[at][at] = STIFFNESS[across + down];
  });
  for (let row = 0; row < DOWN.length; row++) {
    for (let slab = 0; slab < ALONG.length; slab++) {
      if (DISTANCES[row][slab] >= radius || !trust[row][slab]) continue;
      const terms = TERMS[row][slab];
      for (let at = 0; at < size; at++) {
        const weight = trust[row][slab] * terms[at];
        for (let other = 0; other < size; other++) equations[at][other] += weight * terms[other];
        equations[at][size] += weight * (shifts[row][slab] + misses[row][slab]);
      }
    }
  }
  return solved(equations);
}

/** Eliminate as Gauss and Jordan do. The matrix is positive definite, so it needs no pivoting. */
function solved(equations) {
  equations.forEach((pivot, column) => {
    for (const row of equations.filter((other) => other !== pivot)) {
      const share = row[column] / pivot[column];
      for (let at = 0; at < row.length; at++) row[at] -= share * pivot[at];
    }
  });
  return equations.map((row, at) => row.at(-1) / row[at]);
}

/** Whether a place lies past the picture's edge. */
export function isOutside(surface, along, row) {
  const [[x, y], { width, height }] = [pointOf(surface, along, row), surface.levels[0]];
  return x < 0 || y < 0 || x > width || y > height;
}
