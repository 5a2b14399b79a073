// Exact best play: memoised branch and bound, as in hacking/solver/search.py, which has the legend.
//
// A value is wins * WIN - guesses, over every live password. So values add up, and the larger is
// the better: more wins first, then fewer guesses.
import { keyOf, sum } from "./board.js";

const WIN = 2 ** 24;
const winOn = (turn) => WIN - turn;

export const winsOf = (value) => Math.ceil(value / WIN);
export const guessesOf = (value) => winsOf(value) * WIN - value;
const oneGuessLater = (value) => value - winsOf(value);
const atOnce = (live, guess) => (live.includes(guess) ? winOn(1) : 0);

/** The first guess finds at most one password, the second one for each reply, and so on. */
function upperBound(size, attempts, replies) {
  let [value, unfound, findable] = [0, size, 1];
  for (let turn = 1; turn <= attempts && unfound; turn++) {
    const found = Math.min(unfound, findable);
    value += found * winOn(turn);
    unfound -= found;
    findable *= replies;
  }
  return value;
}

export class Search {
  #known = new Map();

  /**
   * Of the words that are ruled out, only those on the `screen`, if any, are guessed. With a `width`,
   * only so many guesses are followed at each turn, which gives values that may not be the best.
   */
  constructor(board, screen, width = Infinity) {
    Object.assign(this, { board, screen, width });
  }

  /** Value a guess, with best play from then on. */
  after(live, guess, attempts) {
    const parts = attempts > 1 ? this.board.partition(live, guess) : [];
    const later = parts.map((part) => oneGuessLater(this.value(part, attempts - 1)));
    return atOnce(live, guess) + sum(later);
  }

  /** Value a position, with best play. */
  value(live, attempts) {
    if (live.length === 1 || attempts === 1) return winOn(1);
    if (live.length === 2) return winOn(1) + winOn(2);
    const usable = Math.min(attempts, live.length);
    const key = keyOf([usable, ...live]);
    if (!this.#known.has(key)) this.#known.set(key, this.#search(live, usable));
    return this.#known.get(key);
  }

  /** Rate the guesses that are of any use by what two guesses can find, the best first. */
  #ratedGuesses(live) {
    const found = [];
    for (const guess of this.screen ?? live) {
      const parts = this.board.countParts(live, guess);
      const first = atOnce(live, guess);
      if (first || parts > 1) found.push({ guess, inTwo: first + parts * winOn(2) });
    }
    return found.sort((one, other) => other.inTwo - one.inTwo);
  }

  #search(live, attempts) {
    this.board.checkTime();
    const guesses = this.#ratedGuesses(live);
    if (attempts === 2) return guesses[0].inTwo;
    let best = 0;
    for (const { guess, inTwo } of guesses.slice(0, this.width)) {
      const ifRestComeThird = inTwo + (live.length - winsOf(inTwo)) * winOn(3);
      if (ifRestComeThird <= best) break;
      best = Math.max(best, this.#hope(live, guess, attempts - 1, best));
    }
    return best;
  }

  /** Value a guess, part by part from the largest, giving up once it cannot beat `toBeat`. */
  #hope(live, guess, left, toBeat) {
    const parts = this.board.partition(live, guess);
    const bound = (part) => oneGuessLater(upperBound(part.length, left, this.board.mostReplies));
    let hope = atOnce(live, guess) + sum(parts.map(bound));
    for (const part of parts.sort((one, other) => other.length - one.length)) {
      if (hope <= toBeat) break;
      hope += oneGuessLater(this.value(part, left)) - bound(part);
    }
    return hope;
  }
}

/** Value a guess if the player goes on with the first live word each time. This is instant. */
export function simpleValue(board, live, guess, attempts) {
  const parts = attempts > 1 ? board.partition(live, guess) : [];
  const later = parts.map((part) => oneGuessLater(simpleValue(board, part, part[0], attempts - 1)));
  return atOnce(live, guess) + sum(later);
}
