// What stands round the grid: the lines of the log on its right, and the attempts above it.
// A phrase is {text, row, along, chances}: a line with spaces in its gaps, place for place.

import { lineAt } from "./lettering.js";
import { chanceOf, model } from "./network.js";
import {
  argmax,
  ascending,
  bestOf,
  clip,
  gapsOf,
  interpolated,
  mean,
  most,
  peaks,
  pictureOf,
  range,
  sampled,
  smoothed,
  smoothedTable,
  sum,
  times,
  transposed,
} from "./pixels.js";
import { FINE, lightOf } from "./sheet.js";

export const USUAL_ATTEMPTS = 4;
export const MOST_ATTEMPTS = 5;
const LOG_REACH = 36; // In characters: how far to look for the log.
const LOG_WIDTH = 24;
const PER_CHARACTER = 6; // Samples.
const SLOPES = range(-5, 6).map((step) => step / 100);

export const partOf = ({ text, row, along, chances }, start, end) => ({
  text: text.slice(start, end),
  row,
  along: along.slice(start, end),
  chances: chances.slice(start, end),
});

const fineRows = (top, bottom) => range(top * FINE, bottom * FINE).map((at) => at / FINE);

/** Read the log from the top down, without the ">" that starts each line. */
export function logPhrases(lettering, grid) {
  const { pitch } = lettering;
  const rows = fineRows(grid.rows[0] - 1, grid.rows.at(-1) + 1.5);
  const ends = grid.along.at(-1).map((row) => row.at(-1));
  const leftOf = (row) => interpolated(row, grid.rows, ends) + 0.8 * pitch;
  const all = rows.map((row) => edgesOf(lettering, row, leftOf(row), LOG_REACH));
  const busiest = transposed(smoothedTable(all, FINE / 4, PER_CHARACTER / 2)).map(most);
  const usual = usualEdge(lettering, grid);
  const start = argmax(busiest.slice(0, -13 * PER_CHARACTER).map((edge) => edge > 0.5 * usual));
  const edges = (characters) =>
    all.map((row) => row.slice(start, start + characters * PER_CHARACTER));
  const soft = pictureOf(smoothedTable(edges(13), 2, 0));
  return lineRows(lettering, grid, rows, edges(6)).flatMap((row) => {
    const slope = slopeOf(soft, (row - rows[0]) * FINE);
    const left = leftOf(row) + Math.max(0, start / PER_CHARACTER - 1.5) * pitch;
    const line = lineAt(lettering, row - 4 * slope, left, LOG_WIDTH * pitch, slope / pitch);
    const phrase = phraseOf(line, pitch);
    const words = /^(?:.{0,2}?> ?|[)}\]](?=[\p{L}\d]))?(.*?)(?: {3}|$)/du.exec(phrase.text);
    return words[1] ? [partOf(phrase, ...words.indices[1])] : [];
  });
}

/** Count the blocks in a line above the grid, or else take its one small number. */
export function countAttempts(lettering, grid) {
  const { pitch } = lettering;
  const rows = fineRows(grid.rows[0] - 5, grid.rows[0] - 0.4);
  const left = grid.along[0][0][0] - 10 * pitch;
  const width = Math.max(grid.along.at(-1)[0].at(-1) - left, 44 * pitch);
  const edges = rows.map((row) => edgesOf(lettering, row, left + 4 * pitch, 20));
  const phrases = [];
  for (const row of lineRows(lettering, grid, rows, edges).reverse().slice(0, 3)) {
    phrases.push(phraseOf(lineAt(lettering, row, left, width), pitch));
    const runs = [...phrases.at(-1).text.matchAll(/[ :](■(?: {0,2}■| [^ ](?= ■))*)(?= |$)/g)];
    const counts = runs.map(([, run]) => run.replaceAll(" ", "").length);
    if (counts.length) return Math.min(most(counts), MOST_ATTEMPTS);
  }
  for (const { text, chances } of phrases.slice(0, 2)) {
    const number = /(?:^| |:)(\d)(?:\/\d)?(?: |$)/d.exec(text);
    if (number && /[A-Za-z]{4}/.test(text)) {
      const digit = chances[number.indices[1][0]];
      return argmax(times(MOST_ATTEMPTS + 1, (count) => chanceOf(digit, String(count))));
    }
  }
  return null;
}

function edgesOf({ sheet, pitch }, row, left, characters) {
  const light = lightOf(sheet);
  const samples = times(characters * PER_CHARACTER + 1, (at) =>
    light(left + (pitch / PER_CHARACTER) * at, row),
  );
  return gapsOf(samples).map(Math.abs);
}

function usualEdge(lettering, { rows, along }) {
  return mean(rows.flatMap((row, at) => edgesOf(lettering, row, along.at(-1)[at][0], 8)));
}

/** Find the lines of a margin, which need not be level with the grid's rows. */
function lineRows(lettering, grid, rows, edges) {
  const profile = smoothed(
    edges.map(mean),
    Math.max(1, Math.round((lettering.capital * FINE) / 4)),
  );
  const least = Math.min(...profile) + 0.15 * usualEdge(lettering, grid);
  const found = peaks(profile, least, FINE / 3).map((at) => rows[at]);
  return found.map((row) => (Math.abs(row - Math.round(row)) < 0.12 ? Math.round(row) : row));
}

/** The sheet may not follow the log's lines. Find how one falls, in rows a character. */
function slopeOf(edges, middle) {
  const ink = (slope) =>
    sum(
      times(edges.width, (x) => sampled(edges, x, middle + FINE * slope * (x / PER_CHARACTER - 3))),
    );
  return bestOf(SLOPES, (slope) => ink(slope) * (1 - 15 * slope ** 2));
}

function phraseOf(line, pitch) {
  const gaps = gapsOf(line.along);
  const usual = clip(ascending(gaps)[Math.floor(gaps.length / 3)], 0.6 * pitch, 1.4 * pitch);
  const phrase = { text: "", row: line.row, along: [], chances: [] };
  line.chances.forEach((chances, at) => {
    const spaces = at ? Math.max(0, Math.floor(gaps[at - 1] / usual - 0.6)) : 0;
    phrase.text += " ".repeat(spaces) + model.glyphs[argmax(chances.subarray(1)) + 1];
    phrase.along.push(...times(spaces + 1, () => line.along[at]));
    phrase.chances.push(...times(spaces, () => new Float64Array(chances.length)), chances);
  });
  return phrase;
}
