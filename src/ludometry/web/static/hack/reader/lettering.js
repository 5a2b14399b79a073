// The size and slant of a surface's characters, and lines of them as the network reads them.
// A lettering is {surface, pitch, capital, contrast}: a character's width, and a capital's height.

import { answers, CAPITAL, chancesOf, HEIGHT, levelled, PITCH, STEP } from "./network.js";
import {
  ascending,
  bestOf,
  clip,
  dot,
  hann,
  mean,
  meanRow,
  most,
  peaks,
  picture,
  pictureOf,
  range,
  sampled,
  smoothed,
  sum,
  times,
} from "./pixels.js";
import { FINE, lightOf } from "./surface.js";

const SLANTS = range(-20, 21).map((step) => step / 48); // Whole samples in two rows.
const PITCHES = times(105, (step) => 0.2 * 1.02 ** step);
const SAMPLES = 2 * FINE; // Along a spacing, so that narrow characters are told apart.
const WINDOW = 6 * SAMPLES;

/** Run the network along one strip. `along` and `rows` place the pixels of its middle line. */
export function answersAlong({ surface, pitch, capital, contrast }, along, rows) {
  const light = lightOf(surface, (pitch / PITCH + capital / CAPITAL) / 2);
  const pixel = (x, y) => light(along[x], rows[x] + ((y - (HEIGHT - 1) / 2) * capital) / CAPITAL);
  return answers(levelled(picture(along.length, HEIGHT, pixel), contrast));
}

/** Read whatever characters stand in a row, evenly spaced or not, as {row, along, chances}. */
export function lineAt(lettering, row, left, width, slope = 0) {
  const pixel = lettering.pitch / PITCH;
  const steps = times(Math.floor(width / pixel + 0.5), (at) => pixel * at);
  const { centres, logits } = answersAlong(
    lettering,
    steps.map((step) => left + step),
    steps.map((step) => row + slope * step),
  );
  const line = { row, along: [], chances: [] };
  for (const peak of peaks(centres.slice(1, -1), 0.4, 1)) {
    const at = peak + 1;
    const [before, here, after] = centres.slice(at - 1, at + 2);
    const offset = (0.8 * (after - before)) / (before + here + after);
    const [share, beside] = [Math.abs(offset), logits[at + (offset > 0 ? 1 : -1)]];
    line.along.push(left + (at + offset) * STEP * pixel);
    line.chances.push(
      chancesOf(logits[at].map((logit, glyph) => (1 - share) * logit + share * beside[glyph])),
    );
  }
  return line;
}

/** Give null for noise, which is as busy between the rows as on them. */
export function measureLettering({ surface, rows, left, right }) {
  const along = range(Math.round(left * SAMPLES), Math.round(right * SAMPLES)).map(
    (at) => at / SAMPLES,
  );
  const light = lightOf(surface, 1 / SAMPLES);
  const bands = rows.slice(2, -2).map((row) => {
    const lines = times(FINE, (y) => along.map((x) => light(x, row + (y + 0.5) / FINE - 0.5)));
    const middle = [...meanRow(lines.slice(3, -3))];
    const level = smoothed(middle, SAMPLES);
    const ink = middle.map((value, x) => value - level[x]);
    return {
      lines,
      middle,
      ink,
      busy: smoothed(
        ink.map((value) => value * value),
        SAMPLES,
      ),
    };
  });
  const usual =
    ascending(bands.flatMap((band) => band.busy))[Math.floor(0.7 * (bands.length * along.length))] +
    1e-9;
  for (const band of bands) {
    // Neither blank glass nor a frame.
    band.weights = band.busy.map((busy) => Math.min(busy, usual) / Math.max(busy, usual));
  }
  const weighted = (valuesOf) => sum(bands.map((band) => dot(band.weights, valuesOf(band))));
  const brightness = weighted(({ lines, middle }) =>
    middle.map((value, x) => value - (lines[0][x] + lines.at(-1)[x]) / 2),
  );
  const ink = pictureOf(
    bands.map(({ ink, busy }) =>
      ink.map((value, x) => value * Math.sqrt(usual / Math.max(busy[x], usual))),
    ),
  );
  const slant = slantOf(ink);
  const edges = times(FINE, (y) => weighted(({ lines }) => edgesOf(lines[y])));
  if (Math.min(...edges) >= 0.75 * most(edges)) return null;
  const floor = 0.7 * Math.min(...edges);
  const capital = clip((mean(edges) - floor) / (most(edges) - floor + 1e-9), 0.25, 0.75);
  return {
    surface: { ...surface, slant, polarity: brightness > 0 ? 1 : -1 },
    pitch: pitchOf(ink, slant, capital),
    capital,
    contrast:
      weighted(({ lines }) => deviationsOf(lines)) /
      (sum(bands.map((band) => sum(band.weights))) + 1e-9),
  };
}

const edgesOf = (line) =>
  line.map((_, x) => (x && x < line.length - 1 ? Math.abs(line[x + 1] - line[x - 1]) : 0));

function deviationsOf(lines) {
  const means = meanRow(lines);
  return meanRow(lines.map((line) => line.map((value, x) => (value - means[x]) ** 2))).map(
    Math.sqrt,
  );
}

/** Multiply two runs of a picture's data, and add up. */
function overlap(one, start, other, otherStart, length) {
  let total = 0;
  for (let at = 0; at < length; at++) total += one[start + at] * other[otherStart + at];
  return total;
}

/** Give a row's overlap with the one so far below, which has moved right by whole samples. */
function overlapBelow({ data, width, height }, apart, shift) {
  const [first, length] = [Math.max(0, -shift), width - Math.abs(shift)];
  const below = apart * width + shift;
  return sum(
    times(height - apart, (row) =>
      overlap(data, row * width + first, data, row * width + first + below, length),
    ),
  );
}

/** Find how far the columns move from one row to the next. */
function slantOf(ink) {
  const fit = (slant) => {
    const shift = Math.round(2 * slant * SAMPLES);
    const next = mean([shift >> 1, (shift + 1) >> 1].map((half) => overlapBelow(ink, 1, half)));
    return next + overlapBelow(ink, 2, shift);
  };
  return bestOf(SLANTS, fit);
}

/** Find the wave that keeps step from row to row. A character is about as wide as tall. */
function pitchOf(ink, slant, capital) {
  const { data, width, height } = ink;
  const below = picture(width, height - 1, (x, y) => sampled(ink, x + slant * SAMPLES, y + 1)).data;
  const starts = range(0, height - 1).flatMap((row) =>
    times(Math.floor((2 * width) / WINDOW) - 1, (part) => row * width + (part * WINDOW) / 2),
  );
  const window = hann(WINDOW);
  const fit = (pitch, shape) => {
    const wave = Float32Array.from(
      window,
      (weight, at) => weight * shape((2 * Math.PI * at) / (pitch * SAMPLES)),
    );
    const size = (row, start) => overlap(row, start, wave, 0, WINDOW);
    return sum(starts.map((start) => size(data, start) * size(below, start)));
  };
  const fits = PITCHES.map((pitch) => fit(pitch, Math.cos) + fit(pitch, Math.sin));
  const around = smoothed(fits, 8);
  const likelihood = (pitch) => Math.exp(-3 * Math.log(pitch / capital) ** 2);
  return bestOf(PITCHES, (pitch, at) => (fits[at] - around[at]) * likelihood(pitch));
}
