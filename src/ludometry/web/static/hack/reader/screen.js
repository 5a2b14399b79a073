// From a grid to all that the screen shows, and whether to doubt it.

import { bracketPairs } from "../board/brackets.js";
import { lacksALog, USUAL_ATTEMPTS } from "../board/pasted.js";
import { distinct, likeness, WIDTH } from "../board/words.js";
import { readAcross } from "./grid.js";
import { countGuessed, matchGuesses, readLog, refillOf } from "./log.js";
import { above, below, beside, countAttempts, entries, isLikeARow, onTheLeft } from "./margins.js";
import { chanceOf, model, PUNCTUATION } from "./network.js";
import { argmax, bestOf, dot, mean, most, normalised, range, sum, times } from "./pixels.js";
import { isOutside, pointOf } from "./surface.js";
import { alphabetOf, findSpans, letterness, spell } from "./words.js";

const FEWEST_WORDS = 3;
const NARROWEST = 20; // With fewer characters in a row, a block is probably missing.
// The mean chance of the likeliest letter, below which a board is refused, and is doubtful.
const LEGIBLE = 0.7;
const CLEAR = 0.88;

const cellsOf = (grid, span) => span.map((at) => grid.chances[at]);
const clarityOf = (grid, spans) => mean(cellsOf(grid, spans.flat()).map(most));

/** Give what `readScreen` returns, or null if the words cannot be read. */
export function screenOf(lettering, asFound) {
  const [down, across] = [asFound, readAcross(asFound)].map((grid) => ({
    grid,
    ...findSpans(grid.chances),
  }));
  let { grid, spans } = across.score > down.score + 5 ? across : down;
  if (spans.length < FEWEST_WORDS || clarityOf(grid, spans) < LEGIBLE) return null;
  const length = spans[0].length;
  // Where the grid's characters are spaced out, those of the margins are not.
  const narrow = { ...lettering, pitch: Math.min(lettering.pitch, 1.15 * lettering.capital) };
  const { log, left, places, hasMoreRows } = readMargins(narrow, grid, spans);
  if (log.prompt?.text.length === length) {
    grid = withPrompt(grid, log.prompt.chances);
    spans = findSpans(grid.chances, [length]).spans;
  }
  const alphabet = alphabetOf(spans.map((span) => cellsOf(grid, span)));
  const spellings = spans.map((span) => ({ ...spell(cellsOf(grid, span), alphabet), span }));
  const text = bufferOf(grid, spellings);
  const words = distinct(spellings.map((each) => each.text));
  const dotted = sum((text.match(/\.+/g) ?? []).map((run) => Math.floor(run.length / length)));
  const clues = matchGuesses(log, words, alphabet, dotted > 0);
  const all = distinct([...words, ...clues.map((clue) => clue.word)]);
  const gone = all.slice(words.length);
  const unsure = new Set(
    [...spellings, ...clues].filter((each) => !each.isSure).map((each) => each.text ?? each.word),
  );
  const isSharp = clarityOf(grid, spans) >= CLEAR;
  if (!isSharp && 3 * unsure.size > 2 * words.length) return null;
  const fits = all.some((word) =>
    clues.every((clue) => likeness(clue.word, word) === clue.likeness),
  );
  const guessed = most(places.map((each) => countGuessed(each, words)));
  const doubts = {
    unclear: !isSharp || 3 * unsure.size > words.length,
    partial: hasMoreRows || gone.length > dotted || !isWhole(lettering, grid, spans),
    log:
      !(fits && log.isClear) ||
      clues.length < Math.max(guessed, log.guesses.length) ||
      lacksALog(clues.length, left) ||
      (left === null && !clues.length && isLogCutOff(lettering, grid)),
  };
  if (!fits) for (const clue of clues) unsure.add(clue.word);
  const wrong = clues.filter((clue) => clue.likeness < length);
  const dudsRemoved = Math.max(dotted, log.duds);
  const refilledAfter = refillOf(log, wrong.length, left, dudsRemoved);
  const width = grid.along[0][0].length;
  const byBlock = times(text.length, (cell) => text[grid.cells.indexOf(cell)]).join("");
  const used = Math.max(log.pairs.length, dudsRemoved + (refilledAfter === null ? 0 : 1));
  return {
    words: all,
    uncertain: all.filter((word) => unsure.has(word)),
    doubtful: Object.values(doubts).includes(true),
    doubts: Object.keys(doubts).filter((doubt) => doubts[doubt]),
    log: wrong.map((clue) => [clue.word, clue.likeness]),
    password: clues.find((clue) => clue.likeness === length)?.word ?? null,
    attempts_left: left,
    refilled_after: refilledAfter,
    pairs_left: Math.max(0, bracketPairs(byBlock, width).length - used),
    duds: gone.slice(0, dotted),
    duds_removed: dudsRemoved,
    brackets: unusedPairs(byBlock, width, log).map((pair) => placed(lettering, grid, pair)),
    rows: times(text.length / width, (row) => byBlock.slice(row * width, (row + 1) * width)),
    outlines: Object.fromEntries([
      ...clues
        .filter((clue) => clue.phrase)
        .map(({ word, phrase }) => [word, [outlineOf(lettering, phrase.row, phrase.along)]]),
      ...spellings.map(({ text, span }) => [
        text,
        outlinesOf(
          lettering,
          grid,
          span.map((at) => grid.cells[at]),
        ),
      ]),
    ]),
  };
}

/** Give the log, the attempts `left`, and the lines of all `places` where a log might stand. */
function readMargins(lettering, grid, spans) {
  const [over, under] = [above(lettering, grid), below(lettering, grid)];
  const left = countAttempts(over, under);
  const places = [beside(lettering, grid), entries(under)];
  let log = readLog(places[0], spans[0].length);
  if (!log.guesses.length) {
    if ((left ?? 0) < USUAL_ATTEMPTS) places.push(...onTheLeft(lettering, grid));
    const likeliest = (cell) => model.glyphs[argmax(cell)];
    const plain = spans.map((span) => cellsOf(grid, span).map(likeliest).join(""));
    const place = bestOf(places, (each) => countGuessed(each, plain));
    log = readLog(place, spans[0].length);
  }
  const hasMoreRows = [...over.slice(-1), ...under.slice(0, 1)].some(isLikeARow);
  // Only the last lines of a log above the grid are seen, so that one is not taken.
  return { log, left, places: [...places, entries(over)], hasMoreRows };
}

/** The highlight and the pointer spoil a word, but the prompt repeats it. */
function withPrompt(grid, prompt) {
  const starts = range(0, grid.chances.length - prompt.length + 1);
  const lights = starts.map((start) => mean(grid.brightness.slice(start, start + prompt.length)));
  const [usual, brightest] = [mean(lights), most(lights)];
  const fits = starts.map((start) => {
    const agreement = mean(
      prompt.map((cell, at) => Math.sqrt(dot(cell, grid.chances[start + at]))),
    );
    return agreement + (0.5 * (lights[start] - usual)) / (brightest - usual + 1e-9);
  });
  if (most(fits) < 0.7) return grid;
  const start = argmax(fits);
  const chances = grid.chances.map((cell, at) => {
    const repeated = prompt[at - start];
    return repeated
      ? normalised(cell.map((chance, glyph) => (chance + 0.03) * repeated[glyph]))
      : cell;
  });
  return { ...grid, chances };
}

function bufferOf(grid, spellings) {
  const characters = grid.chances.map((cell) =>
    cell[0] > 0.99 ? " " : bestOf([...PUNCTUATION], (mark) => chanceOf(cell, mark)),
  );
  for (const { span, text } of spellings) characters.splice(span[0], span.length, ...text);
  return characters.join("");
}

function unusedPairs(text, width, log) {
  const pairs = bracketPairs(text, width);
  for (const used of log.pairs) {
    const same = pairs.findIndex((pair) => pair.text === used.text);
    if (same >= 0) pairs.splice(same, 1);
  }
  return pairs;
}

function isWhole(lettering, grid, spans) {
  const hasAllColumns = grid.along.length * grid.along[0][0].length >= NARROWEST && grid.isEven;
  return hasAllColumns && !(hasStrayLetters(grid, spans) || isCutOff(lettering, grid));
}

/** Letters that belong to no word are what is left of one that was missed. */
function hasStrayLetters(grid, spans) {
  const inWords = new Set(spans.flat());
  const stray = grid.chances.map((cell, at) => letterness(cell) > 0.8 && !inWords.has(at));
  return stray.filter((isStray, at) => isStray && stray[at + 1]).length > 1;
}

/** A grid smaller than the games' is whole only if there is room for one more cell all round. */
function isCutOff({ surface, pitch }, { rows, along }) {
  const down = rows.length < 17 ? 0.9 : 0;
  const across = along[0][0].length === WIDTH ? 0 : pitch;
  const corners = [
    [0, -down],
    [-1, down],
  ].flatMap(([end, further]) => [
    isOutside(surface, along[0].at(end)[0] - across, rows.at(end) + further),
    isOutside(surface, along.at(-1).at(end).at(-1) + across, rows.at(end) + further),
  ]);
  return corners.includes(true);
}

/** Whether the picture ends before a log on the right would show its first few letters. */
const isLogCutOff = ({ surface, pitch }, { rows, along }) =>
  isOutside(surface, along.at(-1).at(-1).at(-1) + 6 * pitch, rows.at(-1));

/** Give four corners in the picture, clockwise from the top left, round some cells of a row. */
function outlineOf({ surface, pitch, capital }, row, along) {
  const [left, right] = [along[0] - pitch / 2, along.at(-1) + pitch / 2];
  const half = Math.min(0.5, 0.9 * capital);
  const corners = [
    [left, -half],
    [right, -half],
    [right, half],
    [left, half],
  ];
  return corners.map(([x, down]) => pointOf(surface, x, row + down).map((each) => each + 0.5));
}

/** Give an outline for each row that these cells lie in. */
function outlinesOf(lettering, grid, cells) {
  const along = grid.along.flat(2);
  const lineOf = (cell) => Math.floor(cell / grid.along[0][0].length);
  return distinct(cells.map(lineOf)).map((line) => {
    const places = cells.filter((cell) => lineOf(cell) === line).map((cell) => along[cell]);
    return outlineOf(lettering, grid.rows[line % grid.rows.length], places);
  });
}

function placed(lettering, grid, { start, text }) {
  const line = Math.floor(start / grid.along[0][0].length);
  const [outline] = outlinesOf(lettering, grid, range(start, start + text.length));
  const height = grid.rows.length;
  return { text, column: 1 + Math.floor(line / height), row: 1 + (line % height), outline };
}
