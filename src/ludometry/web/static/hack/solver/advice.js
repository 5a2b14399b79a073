// The best guess, what every other word is worth, and the whole plan.
// Python's `solve` and `plan` are the reference, and tests hold these to the same answers.
//
// A position is {words, screen, live, left, attempts, pairs, canRefill, refillChance}. `screen`
// has the places of the words that can be guessed, and `live` of those that fit the clues.
import { Board, inTime } from "./board.js";
import { largest, winsWithBrackets } from "./brackets.js";
import { guessesOf, Search, simpleValue, winsOf } from "./search.js";

const SECONDS = 3;
const ALWAYS_QUICK = 60;
const NO_BRACKETS = { guessing: [], spending: 0n, unit: 1n, isExact: true };

/** Value each guess on the screen. Large boards get a rough pass first, in case time runs out. */
function valuesOf(board, { screen, live, left }) {
  const values = screen.map((guess) => simpleValue(board, live, guess, left));
  const isExact = inTime(() => {
    for (const width of live.length > ALWAYS_QUICK ? [1, Infinity] : [Infinity]) {
      const search = new Search(board, screen, width);
      for (const at of [...screen.keys()].sort((one, other) => values[other] - values[one])) {
        values[at] = Math.max(values[at], search.after(live, screen[at], left));
      }
    }
  });
  return { values, isExact };
}

/** Ties in the chance go to a guess before a pair, to the fewest guesses, then to the first word. */
export function advise(position, seconds = SECONDS) {
  const { words, screen, live } = position;
  const board = new Board(words, seconds);
  const { values, isExact } = valuesOf(board, position);
  const countsOnBrackets = position.pairs > 0 && winsOf(Math.max(...values)) < live.length;
  const brackets = countsOnBrackets ? winsWithBrackets(board, position) : NO_BRACKETS;
  const certain = brackets.unit * BigInt(live.length);
  const asChance = (wins) => Number((wins << 52n) / certain) / 2 ** 52;
  const wins = values.map((value, at) =>
    largest([brackets.unit * BigInt(winsOf(value)), brackets.guessing[at] ?? 0n]),
  );
  const ranked = [...screen.keys()].sort(
    (one, other) => Math.sign(Number(wins[other] - wins[one])) || values[other] - values[one],
  );
  const options = ranked.map((at) => ({
    word: words[screen[at]],
    isLive: live.includes(screen[at]),
    winChance: asChance(wins[at]),
    meanGuesses: values[at] ? guessesOf(values[at]) / winsOf(values[at]) : null,
  }));
  const most = largest([...wins, brackets.spending]);
  return {
    best: options[0].word,
    options,
    winChance: asChance(most),
    spendsPair: most > largest(wins),
    countsOnBrackets,
    isProven: isExact && (brackets.isExact || most === certain),
  };
}

/** Give {guess, replies: [[likeness, plan]], isProven}, leaving brackets aside. */
export function plan({ words, screen, live, left }, seconds = SECONDS) {
  const board = new Board(words, seconds);
  const search = new Search(board, screen);
  let isProven = true;

  function choose(part, attempts) {
    let guess = part[0];
    const isInTime = inTime(() => {
      const best = search.value(part, attempts);
      guess = screen.find((each) => search.after(part, each, attempts) === best);
    });
    isProven &&= isInTime;
    return guess;
  }

  function grow(part, attempts) {
    if (!attempts) return { guess: null, replies: [] };
    const guess = part.length === 1 ? part[0] : choose(part, attempts);
    const replies = board
      .partition(part, guess)
      .map((rest) => [board.likenesses[guess][rest[0]], grow(rest, attempts - 1)]);
    return { guess: words[guess], replies };
  }

  return { ...grow(live, left), isProven };
}
