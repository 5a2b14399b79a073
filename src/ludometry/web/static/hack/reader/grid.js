// The grid of junk and words: which of a surface's characters stand in columns, and hold junk.
//
// A grid is {rows, along, cells, chances, brightness, isEven}. `along` places each cell by block,
// row and column. `chances` and `brightness` are in the order of reading, which `cells` gives.

import { WIDTH } from "../board/words.js";
import { answersAlong, lineAt } from "./lettering.js";
import { chanceOf, chancesOf, DIGITS, model, PITCH, PUNCTUATION, STEP } from "./network.js";
import {
  argmax,
  ascending,
  bestOf,
  clip,
  dot,
  gapsOf,
  interpolated,
  longestRun,
  mean,
  meanRow,
  most,
  normalised,
  peaks,
  range,
  sum,
  times,
} from "./pixels.js";
import { lightOf } from "./surface.js";

const FEWEST_ROWS = 5;
const FEWEST_COLUMNS = 6;
const STEPS = range(-5, 6).map((step) => step / PITCH);
const MOVES = STEPS.flatMap((left) =>
  STEPS.flatMap((middle) => STEPS.map((right) => [left, middle, right])),
);
const NEAR = 0.36; // How far a character may stand from its column, in pitches.
const REACH = 200; // In pitches, to each side of the seed.

export function findGrid(text, lettering) {
  const read = (row) => lineAt(lettering, row, text.left, text.right - text.left);
  const junkIn = (line) => sum(line.chances.map((each) => chanceOf(each, PUNCTUATION)));
  const probes = [1, 2, 3].map((quarter) => read(text.rows[(text.rows.length * quarter) >> 2]));
  if (most(probes.map(junkIn)) < FEWEST_COLUMNS) return null; // Prose, so read no further.
  const lines = text.rows.map((row) => probes.find((line) => line.row === row) ?? read(row));
  const junk = lines.map(junkIn);
  const least = Math.max(3, 0.4 * ascending(junk).at(-FEWEST_ROWS));
  const core = longestRun(
    junk.map((count) => count > least),
    2,
  );
  if (core.length < FEWEST_ROWS) return null;
  const middle = core.slice(Math.floor(core.length / 3), 1 - Math.ceil(core.length / 3));
  const rows = aligned(
    lines,
    bestOf(middle, (at) => junk[at]),
    lettering.pitch,
  );
  const { blocks, isEven } = blocksOf(core.map((at) => rows[at]));
  if (!blocks.length) return null;
  const kept = longestRun(
    rows.map((row) => isOfGrid(row, blocks.flat())),
    2,
  );
  if (kept.length < FEWEST_ROWS) return null;
  const next = kept.at(-1) + 1;
  if (rows[next] && isLastRow(rows[next], blocks[0])) kept.push(next);
  return {
    ...readAgain(
      lettering,
      kept.map((at) => rows[at]),
      blocks,
    ),
    isEven,
  };
}

/** In some copies of the game, a row goes on in the next block and not below. */
export function readAcross(grid) {
  const [height, width] = [grid.rows.length, grid.along[0][0].length];
  const cellsOf = (block, row) => times(width, (at) => (block * height + row) * width + at);
  const cells = grid.rows.flatMap((_, row) =>
    grid.along.flatMap((_, block) => cellsOf(block, row)),
  );
  const inOrder = (values) => cells.map((cell) => values[cell]);
  return { ...grid, cells, chances: inOrder(grid.chances), brightness: inOrder(grid.brightness) };
}

/** Give the chances of a row's character in a column, and zeros if there is none. */
function chancesAt({ line, places }, column) {
  const nearest = argmax(places.map((place) => -Math.abs(place - column)));
  const isNear = Math.abs(places[nearest] - column) < NEAR;
  return isNear ? line.chances[nearest] : new Float64Array(model.glyphs.length);
}

/** How many characters stand near each place. */
class Tally {
  counts = new Float64Array(2 * REACH * PITCH + 1);

  placeOf(index) {
    return (index - REACH * PITCH) / PITCH;
  }

  indexOf(place) {
    return clip(Math.floor((place + REACH) * PITCH + 0.5), 4, this.counts.length - 5);
  }

  add(places) {
    for (const place of places) {
      for (const near of range(this.indexOf(place) - 4, this.indexOf(place) + 5)) {
        this.counts[near] += Math.exp(-(((this.placeOf(near) - place) / 0.2) ** 2));
      }
    }
  }
}

/** Go down and then up from a full row, stretching each to stand under those before it. */
function aligned(lines, start, pitch) {
  const placesOf = (line) => line.along.map((along) => along / pitch);
  const first = placesOf(lines[start]);
  // A stretch is a parabola of shifts, given at the left end, the middle and the right end.
  const basis = (place) => {
    const t = clip((2 * (place - first[0])) / (first.at(-1) - first[0]) - 1, -1.2, 1.2);
    return [(t * (t - 1)) / 2, 1 - t * t, (t * (t + 1)) / 2];
  };
  const rows = [];
  const tally = new Tally();
  let count = 0;
  const settle = (at, shifts) => {
    const shiftAt = (place) => dot(shifts, basis(place));
    const places = placesOf(lines[at]).map((place) => place + shiftAt(place));
    rows[at] = { line: lines[at], places, shiftAt };
    tally.add(places);
    count++;
  };
  settle(start, [0, 0, 0]);
  for (const order of [range(start + 1, lines.length), range(0, start).reverse()]) {
    let shifts = [0, 0, 0];
    let speed = [0, 0, 0];
    for (const at of order) {
      const places = placesOf(lines[at]);
      const bases = places.map(basis);
      const after = (move) => move.map((step, end) => shifts[end] + speed[end] + step);
      const best = bestOf(MOVES, (move) => {
        const [left, middle, right] = after(move);
        let met = 0;
        for (let each = 0; each < places.length; each++) {
          const shares = bases[each];
          const shift = left * shares[0] + middle * shares[1] + right * shares[2];
          met += tally.counts[tally.indexOf(places[each] + shift)];
        }
        return met / count - 6 * dot(move, move);
      });
      shifts = after(best);
      speed = speed.map((each, end) => each + best[end] / 2);
      settle(at, shifts);
    }
  }
  return rows;
}

/** Score a column above 0 if it holds varied junk, unlike addresses, rules and prompts. */
function junkiness(rows, column) {
  const usual = meanRow(rows.map((row) => chancesAt(row, column)));
  const junk = chanceOf(usual, PUNCTUATION) - chanceOf(usual, DIGITS);
  const filled = sum(usual);
  return Math.min(junk - 0.15, 0.6 - most(usual) / (filled + 1e-9), filled - 0.55);
}

/** Find the runs of junk columns, and make them equally wide. */
function blocksOf(rows) {
  const tally = new Tally();
  for (const row of rows) tally.add(row.places);
  const all = peaks(tally.counts, 0.25 * rows.length, PITCH / 2).map((at) => tally.placeOf(at));
  const isJunk = all.map((column) => junkiness(rows, column) > 0);
  if (sum(isJunk) < FEWEST_COLUMNS) return { blocks: [] };
  const isBetween = (at) => isJunk[at - 1] && isJunk[at + 1] && all[at + 1] - all[at - 1] < 2.49;
  const columns = all.filter((_, at) => isJunk[at] || isBetween(at));
  const gaps = gapsOf(columns);
  const widest = 1.55 * ascending(gaps)[gaps.length >> 1];
  const runs = [];
  columns.forEach((column, at) => {
    if (!at || gaps[at - 1] > widest) runs.push([]);
    runs.at(-1).push(column);
  });
  const wide = runs.filter((run) => run.length >= FEWEST_COLUMNS);
  const widths = wide.map((run) => run.length);
  const width = widths.includes(WIDTH) ? WIDTH : most(widths);
  const blocks = wide.map((run) => resized(run, width, rows));
  return { blocks, isEven: blocks.flat().every((column) => junkiness(rows, column) > -0.25) };
}

function resized(run, width, rows) {
  const leansLeft = (columns) => junkiness(rows, columns[0]) - junkiness(rows, columns.at(-1));
  let block = run;
  while (block.length > width) block = leansLeft(block) < 0 ? block.slice(1) : block.slice(0, -1);
  while (block.length < width) {
    const wider = withNeighbours(block);
    block = leansLeft(wider) > 0 ? wider.slice(0, -1) : wider.slice(1);
  }
  return block;
}

function withNeighbours(block) {
  const before = block[0] - (block[3] - block[0]) / 3;
  return [before, ...block, block.at(-1) + (block.at(-1) - block.at(-4)) / 3];
}

function isOfGrid(row, columns) {
  const usual = meanRow(columns.map((column) => chancesAt(row, column)));
  const isVaried = most(usual) < 0.7;
  return sum(usual) > 0.7 && chanceOf(usual, PUNCTUATION) > 0.12 && isVaried;
}

/** Where the rows do not come out even, only the first block has the last of them. */
const isLastRow = (row, columns) =>
  isOfGrid(row, columns) && columns.every((column) => sum(chancesAt(row, column)));

function unstretched(row, column) {
  let place = column;
  for (let round = 0; round < 3; round++) place = column - row.shiftAt(place);
  return place;
}

/** Cut each block so that its cells fall on the network's steps, and join the two readings. */
function readAgain(lettering, rows, blocks) {
  const { pitch, capital } = lettering;
  const light = lightOf(lettering.surface);
  const grid = { rows: rows.map((row) => row.line.row), chances: [], brightness: [] };
  const readRow = (block, row) => {
    const along = withNeighbours(block).map((column) => pitch * unstretched(row, column));
    const cells = range(0, along.length);
    const pixels = times((along.length - 1) * PITCH + 1, (at) =>
      interpolated(at / PITCH, cells, along),
    );
    const { logits } = answersAlong(
      lettering,
      pixels,
      pixels.map(() => row.line.row),
    );
    block.forEach((column, at) => {
      const [first, second] = [
        chancesAt(row, column),
        chancesOf(logits[((at + 1) * PITCH) / STEP]),
      ];
      grid.chances.push(normalised(second.map((chance, glyph) => chance + first[glyph] / 2)));
      const corners = [-0.4, 0.4].flatMap((x) =>
        [-0.5, 0.5].map((y) => light(along[at + 1] + x * pitch, row.line.row + y * capital)),
      );
      grid.brightness.push(mean(corners));
    });
    return along.slice(1, -1);
  };
  grid.along = blocks.map((block) => rows.map((row) => readRow(block, row)));
  return { ...grid, cells: range(0, grid.chances.length) };
}
