// What the log says. It is known by its shape, so in any language: a word, and then a number.

import { MOST_ATTEMPTS, USUAL_ATTEMPTS, WIN } from "../board/pasted.js";
import { partOf } from "./margins.js";
import { chanceOf, SMALL_LETTERS } from "./network.js";
import { argmax, bestOf, mean, most, sum } from "./pixels.js";
import { letterness, spell } from "./words.js";

const DIGITS = ["0OoDQØ@", "1lI|i", "2Z", "3З", "4", "5S", "6", "7", "8B", "9"];
// "2/7 correct.", "Likeness=2", or any other number that stands alone.
const LIKENESS =
  /^([^ /]{1,2}) ?\/ ?[^ ]|[=:] ?([^ .]{1,2})(?:[./ ]|$)|(?:^|[ (-])(\d\d?)(?:[ ./)]|$)/d;
const DUD = /^DUD|REMOVED/i;
const REFILL = /RESET|TRIES R|REPLEN|ENISH|ALLOWA|OWANCE|RESTOR|REFILL/i;
const LEAST_FIT = 0.001;
const RIVAL = 0.1;

/**
 * Each guess has its likeness and its `tries`: the lines above that may hold the word. `pairs` are
 * the brackets that were clicked, each with the number of guesses before it.
 */
export function readLog(phrases, length) {
  const log = { guesses: [], pairs: [], refilledAfter: null, duds: 0, prompt: null, isClear: true };
  let tries = [];
  let followsJunk = false;
  for (const [at, phrase] of phrases.entries()) {
    const { text } = phrase;
    if (mean(phrase.chances.map(letterness)) < 0.25 && !/\d\/\d/.test(text)) {
      if (/^[([{<].*[^■]/.test(text)) log.pairs.push({ text, before: log.guesses.length });
      [tries, followsJunk] = [[], true];
      continue;
    }
    const word = firstWord(phrase);
    if (Math.abs(word.text.length - length) <= 1) tries.push(word);
    const found = likenessOf(phrase, length);
    if (found) {
      if (tries.length) log.guesses.push({ tries, likeness: found.likeness });
      // A likeness has no word if that scrolled away, or if junk was clicked.
      log.isClear &&= tries.length ? found.isSure : at < 2 || followsJunk;
      [tries, followsJunk] = [[], false];
    } else if (tries.length && WIN.test(text) && !isGuess(phrase, length)) {
      log.guesses.push({ tries, likeness: length });
      return log;
    } else if (text.includes(" ") && DUD.test(text)) {
      [log.duds, tries] = [log.duds + 1, []];
    } else if (REFILL.test(text) && !isGuess(phrase, length)) {
      [log.refilledAfter, tries] = [log.guesses.length, []];
    }
  }
  if (tries.length && tries.at(-1).row === phrases.at(-1).row) log.prompt = tries.at(-1);
  return log;
}

function isGuess({ text, chances }, length) {
  const isInCapitals = mean(chances.map((cell) => chanceOf(cell, `${SMALL_LETTERS}ä`))) < 0.3;
  return isInCapitals && text.length === length && !text.includes(" ");
}

/** Take what comes before the first space, without a cursor or a stop at its end. */
function firstWord(phrase) {
  let end = phrase.text.split(" ")[0].length;
  while (end && letterness(phrase.chances[end - 1]) < 0.3) end--;
  return partOf(phrase, 0, end);
}

/** Read the number of "2/7 correct" or "Likeness=2", and say whether it is clear. */
function likenessOf(phrase, length) {
  const found = LIKENESS.exec(phrase.text);
  if (!found) return null;
  const [start, end] = found.indices.slice(1).find(Boolean);
  const cells = phrase.chances.slice(start, length > 9 ? end : start + 1);
  let digits = cells.map((cell) => DIGITS.map((glyphs) => chanceOf(cell, glyphs)));
  if (digits.length === 2 && sum(digits[1]) < 0.5) digits.pop();
  if (digits.some((digit) => sum(digit) < 0.1)) return null;
  if (digits.length === 1) digits = [digits[0].slice(0, length + 1).map((each) => each + 1e-9)];
  const likeness = Number(digits.map(argmax).join(""));
  const isSure = digits.every((digit) => most(digit) / sum(digit) > 0.8) && likeness <= length;
  return { likeness: Math.min(likeness, length), isSure };
}

/** Count the letters of the longest run, gaps allowed, that two words share. */
function inCommon(one, other) {
  const counts = Array(other.length + 1).fill(0);
  for (const letter of one) {
    const before = [...counts];
    for (let at = 0; at < other.length; at++) {
      counts[at + 1] = letter === other[at] ? before[at] + 1 : Math.max(counts[at], before[at + 1]);
    }
  }
  return counts.at(-1);
}

const isNear = (one, other) => inCommon(one, other) >= Math.max(one.length, other.length) - 1;

/** Give how likely a line is to spell this word, as a share of its likeliest spelling. */
function fitOf(cells, word, alphabet) {
  if (cells.length !== word.length) return isNear(alphabet.likeliest(cells), word) ? 0.01 : 0;
  const share = (cell, at) => cell[alphabet.letters.indexOf(word[at])] / most(cell);
  return cells.map(share).reduce((product, each) => product * each);
}

/**
 * Match each guess to a word, as {word, likeness, isSure}. A guess may since have become dots, and
 * is then spelled from its `phrase`.
 */
export function matchGuesses(log, words, alphabet, hasDuds) {
  return log.guesses.flatMap(({ tries, likeness }) => {
    const fits = tries
      .map((each) => alphabet.chances(each.chances))
      .flatMap((cells) => words.map((word) => ({ word, fit: fitOf(cells, word, alphabet) })));
    const { word, fit: best } = bestOf(fits.reverse(), (each) => each.fit);
    if (best >= LEAST_FIT) {
      const isSure = fits.every((other) => other.word === word || other.fit <= RIVAL * best);
      return [{ word, likeness, isSure }];
    }
    const phrase = tries.find((each) => isGuess(each, word.length));
    if (!phrase) return [];
    const own = spell(phrase.chances, alphabet);
    const nearest = bestOf(words, (each) => inCommon(own.text, each));
    const isMisread = !hasDuds && inCommon(own.text, nearest) >= 0.7 * word.length;
    return [
      { word: isMisread ? nearest : own.text, likeness, isSure: hasDuds && own.isSure, phrase },
    ];
  });
}

/** Count the lines that are nearly one of the words, and have a reply, legible or not. */
export const countGuessed = (phrases, words) =>
  phrases.filter(
    ({ text }, at) =>
      words.some((word) => isNear(text, word)) &&
      /\p{L}{4}|\d\//u.test(phrases[at + 1]?.text ?? ""),
  ).length;

/**
 * Work out after how many guesses the attempts were refilled, if they were.
 *
 * The log may say so in English. Otherwise there are more attempts than a terminal can give, or
 * than it usually gives while some pair of brackets has removed no dud.
 */
export function refillOf({ pairs, refilledAfter }, guesses, attemptsLeft, duds) {
  if (attemptsLeft === null) return refilledAfter;
  const limit = pairs.length > duds && refilledAfter === null ? USUAL_ATTEMPTS : MOST_ATTEMPTS;
  if (attemptsLeft + guesses - (refilledAfter ?? 0) <= Math.max(limit, attemptsLeft)) {
    return refilledAfter;
  }
  const usual = Math.min(guesses, guesses + attemptsLeft - USUAL_ATTEMPTS);
  const clicks = pairs.map((pair) => pair.before);
  return !clicks.includes(usual) && clicks.includes(usual - 1) ? usual - 1 : usual;
}
