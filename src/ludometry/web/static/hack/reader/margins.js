// What stands round the grid: the log, the attempts, and any text that ought to be read.
// A phrase is {text, row, along, chances}: a line with spaces in its gaps, place for place.

import { MOST_ATTEMPTS } from "../board/pasted.js";
import { lineAt } from "./lettering.js";
import { chanceOf, model, PUNCTUATION } from "./network.js";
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
import { FINE, isOutside, lightOf } from "./surface.js";

const LOG_REACH = 36; // In characters: how far to look for the log.
const LOG_WIDTH = 24;
const PER_CHARACTER = 6; // Samples.
const ROWS_BELOW = 16;
const SLOPES = range(-5, 6).map((step) => step / 100);

export const partOf = ({ text, row, along, chances }, start, end) => ({
  text: text.slice(start, end),
  row,
  along: along.slice(start, end),
  chances: chances.slice(start, end),
});

const fineRows = (top, bottom) => range(top * FINE, bottom * FINE).map((at) => at / FINE);

/** Read the lines on the grid's right from the top down, or so many characters further on. */
export function beside(lettering, grid, shift = 0) {
  const { pitch } = lettering;
  const rows = fineRows(grid.rows[0] - 1, grid.rows.at(-1) + 1.5);
  const ends = grid.along.at(-1).map((row) => row.at(-1));
  const leftOf = (row) => interpolated(row, grid.rows, ends) + (0.8 + shift) * pitch;
  const all = rows.map((row) => edgesOf(lettering, row, leftOf(row), LOG_REACH));
  const busiest = transposed(smoothedTable(all, FINE / 4, PER_CHARACTER / 2)).map(most);
  const usual = usualEdge(lettering, grid);
  const start = argmax(busiest.slice(0, -13 * PER_CHARACTER).map((edge) => edge > 0.5 * usual));
  const edges = (characters) =>
    all.map((row) => row.slice(start, start + characters * PER_CHARACTER));
  const soft = pictureOf(smoothedTable(edges(13), 2, 0));
  const phrases = lineRows(lettering, grid, rows, edges(6)).map((row) => {
    const slope = slopeOf(soft, (row - rows[0]) * FINE);
    const left = leftOf(row) + Math.max(0, start / PER_CHARACTER - 1.5) * pitch;
    const line = lineAt(lettering, row - 4 * slope, left, LOG_WIDTH * pitch, slope / pitch);
    return phraseOf(line, pitch);
  });
  return entries(phrases);
}

/** Read two strips where a copy of the game may have its log. */
export function onTheLeft(lettering, grid) {
  const width = (grid.along.at(-1)[0].at(-1) - grid.along[0][0][0]) / lettering.pitch;
  return [34, 56].map((gap) => beside(lettering, grid, -width - gap));
}

export const above = (lettering, grid) =>
  across(lettering, grid, grid.rows[0] - 5, grid.rows[0] - 0.4, 0);

export const below = (lettering, grid) =>
  across(lettering, grid, grid.rows.at(-1) + 0.5, grid.rows.at(-1) + ROWS_BELOW, -1);

/** Take lines as a log has them: without the ">" that starts each, and up to a wide gap. */
export const entries = (phrases) =>
  phrases.flatMap((phrase) => {
    const words = /^(?:.{0,2}?> ?|[)}\]](?=[\p{L}\d]))?(.*?)(?: {3}|$)/du.exec(phrase.text);
    return words[1] ? [partOf(phrase, ...words.indices[1])] : [];
  });

/** Count the marks in a line near the grid, or else take the one small number above it. */
export function countAttempts(over, under) {
  const nearest = [...over].reverse().slice(0, 3);
  for (const { text } of nearest) {
    const runs = [...text.matchAll(/[ :](■(?: {0,2}■| [^ ](?= ■))*)(?= |$)/g)];
    const counts = runs.map(([, run]) => run.replaceAll(" ", "").length);
    if (counts.length) return Math.min(most(counts), MOST_ATTEMPTS);
  }
  for (const { text, chances } of nearest.slice(0, 2)) {
    const number = /(?:^| |:)(\d)(?:\/\d)?(?: |$)/d.exec(text);
    if (number && /[A-Za-z]{4}/.test(text)) {
      const digit = chances[number.indices[1][0]];
      return argmax(times(MOST_ATTEMPTS + 1, (count) => chanceOf(digit, String(count))));
    }
  }
  for (const { text } of [...nearest, ...[...under].reverse()]) {
    const marks = /(?:attempt|tries).*: *(?:([0-5])|([#*■][#*■ ]*))$/i.exec(text);
    if (marks)
      return Number(marks[1] ?? Math.min(marks[2].replaceAll(" ", "").length, MOST_ATTEMPTS));
  }
  return null;
}

/** Whether a line outside the grid holds varied junk, or capitals that touch junk. */
export function isLikeARow({ text, chances }) {
  const clear = [...text].map((each, at) => (most(chances[at]) > 0.8 ? each : " ")).join("");
  const marksIn = (part) => [...PUNCTUATION].filter((mark) => part.includes(mark)).length;
  const hasJunk = clear.split(" ").some((part) => marksIn(part) > 4);
  return hasJunk || /[#$%*+=?@^{|}][A-Z]{4}|[A-Z]{4}[#$%*+@^{|}]/.test(clear);
}

/** Read the lines between two rows, as wide as the grid's first or last row and its address. */
function across(lettering, grid, top, bottom, end) {
  const { pitch } = lettering;
  const rows = fineRows(top, bottom);
  const left = grid.along[0].at(end)[0] - 10 * pitch;
  const width = Math.max(grid.along.at(-1).at(end).at(-1) - left + 2 * pitch, 44 * pitch);
  const edges = rows.map((row) => edgesOf(lettering, row, left + 4 * pitch, 20));
  const found = lineRows(lettering, grid, rows, edges);
  return found.map((row) => {
    const { along, chances } = lineAt(lettering, row, left, width);
    // A smeared edge looks like blocks.
    const isSeen = (_, at) => !isOutside(lettering.surface, along[at], row);
    return phraseOf({ row, along: along.filter(isSeen), chances: chances.filter(isSeen) }, pitch);
  });
}

function edgesOf({ surface, pitch }, row, left, characters) {
  const light = lightOf(surface);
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

/** The surface may not follow the log's lines. Find how one falls, in rows a character. */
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
