// Exact play with bracket pairs, as in hacking/solver/brackets.py, which has the model and the
// legend. A state is {live, helpers, idle, left, pairs, canRefill}. Wins are BigInts, counted in
// a `unit` so large that every average is whole and every tie is exact.
import { inTime, keyOf, OutOfTime, sum, without } from "./board.js";
import { Search, winsOf } from "./search.js";

const ODDS_OUT_OF = 1000n;
const FEW_POSITIONS = 15_000;

/** Math.max takes no BigInts. */
export function largest(numbers) {
  let most = 0n;
  for (const number of numbers) if (number > most) most = number;
  return most;
}

const rising = (words) => words.sort((one, other) => one - other);
const factorial = (n) => (n ? BigInt(n) * factorial(n - 1) : 1n);
const onScreen = ({ live, helpers, idle }) => live.length + helpers.length + idle;

/** List what a dud can leave, and in how many ways, with the least helpful first. */
function removals(state) {
  const { live, helpers, idle } = state;
  return [
    ...(idle ? [[idle, { ...state, idle: idle - 1 }]] : []),
    ...helpers.map((dud) => [1, { ...state, helpers: without(helpers, dud) }]),
    ...live.map((dud) => [1, { ...state, live: without(live, dud) }]),
  ];
}

class Pass {
  #known = new Map();

  constructor(settings) {
    Object.assign(this, settings);
    this.liveWordsOnly = new Search(this.board, null, 2);
  }

  all(words) {
    return this.unit * BigInt(words.length);
  }

  /** Value a guess, giving up once it cannot beat `toBeat`. */
  guessing(state, guess, toBeat = 0n) {
    if (state.left === 1) return state.live.includes(guess) ? this.unit : 0n;
    let hope = this.all(state.live);
    for (const after of this.replies(state, guess)) {
      hope -= this.losses(after);
      if (hope <= toBeat) break;
    }
    return hope;
  }

  replies(state, guess) {
    const guessable = rising([...state.live, ...state.helpers]);
    return this.board.partition(state.live, guess).map((live) => {
      const helpers = guessable.filter((word) => !live.includes(word));
      return { ...state, live, helpers, left: state.left - 1 };
    });
  }

  losses(state) {
    return this.all(state.live) - this.#wins(state);
  }

  maySpend(state) {
    return state.pairs > 0 && state.left <= this.width;
  }

  spending(state) {
    const spent = { ...state, pairs: state.pairs - 1 };
    const afterDud = this.afterDud(spent);
    if (!state.canRefill) return afterDud;
    const refilled = this.#wins({ ...spent, left: this.attempts, canRefill: false });
    return (this.refills * refilled + (ODDS_OUT_OF - this.refills) * afterDud) / ODDS_OUT_OF;
  }

  /** Average the wins over the words that a pair may remove, which the password is never among. */
  afterDud(state) {
    const wins = removals(state).map(([ways, after]) => BigInt(ways) * this.#wins(after));
    return sum(wins, 0n) / BigInt(onScreen(state) - 1);
  }

  #wins(state) {
    const { live, helpers, idle, left, pairs, canRefill } = state;
    if (live.length <= left) return this.all(live);
    const key = keyOf([idle, left, pairs, Number(canRefill), live.length, ...live, ...helpers]);
    if (!this.#known.has(key)) this.#known.set(key, this.#workOut(state));
    return this.#known.get(key);
  }

  #workOut(state) {
    if (this.#known.size > this.mostPositions) throw new OutOfTime();
    this.board.checkTime();
    const { live, left } = state;
    const isSure = winsOf(this.liveWordsOnly.value(live, left)) === live.length;
    if (isSure || this.#pairsLeaveFewEnough(state)) return this.all(live);
    const simpler = this.#simplified(state);
    const isSame = Object.keys(state).every((part) => `${state[part]}` === `${simpler[part]}`);
    return isSame ? this.#best(state) : this.#wins(simpler);
  }

  /** Whether spending every pair is sure to leave an attempt for each word on the screen. */
  #pairsLeaveFewEnough(state) {
    const remaining = onScreen(state) - state.pairs;
    return remaining <= state.left && (remaining < this.attempts || !state.canRefill);
  }

  /** Forget what cannot matter, so that more positions are the same. */
  #simplified(state) {
    const { live, helpers, idle, left, pairs } = state;
    const canRefill = state.canRefill && pairs > 0;
    if (left === 1 && (live.length <= this.attempts || !canRefill)) {
      const firstWords = [...live.keys()]; // Only the counts matter now.
      return { ...state, live: firstWords, helpers: [], idle: idle + helpers.length, canRefill };
    }
    const splits = (word) => this.board.countParts(live, word) > 1;
    const useful = this.width === Infinity ? helpers.filter(splits) : [];
    const nowIdle = pairs ? idle + helpers.length - useful.length : 0;
    return { ...state, helpers: useful, idle: nowIdle, canRefill };
  }

  #best(state) {
    let best = this.unit; // Any live guess wins one password, and the last attempt no more.
    const guesses = (state.left > 1 ? [...state.live, ...state.helpers] : [])
      .map((guess) => ({ guess, parts: this.board.countParts(state.live, guess) }))
      .sort((one, other) => other.parts - one.parts);
    for (const { guess } of guesses.slice(0, this.width)) {
      best = largest([best, this.guessing(state, guess, best)]);
      if (best === this.all(state.live)) return best;
    }
    return this.maySpend(state) ? largest([best, this.spending(state)]) : best;
  }
}

/** Looks only for certain wins. It is quick, since one loss is enough to give a move up. */
class SurePass extends Pass {
  guessing(state, guess) {
    return state.left > 1 ? this.#allOrNothing(state, this.replies(state, guess)) : 0n;
  }

  afterDud(state) {
    const outcomes = removals(state).map(([, after]) => after);
    return this.#allOrNothing(state, outcomes);
  }

  #allOrNothing(state, outcomes) {
    return outcomes.some((after) => this.losses(after)) ? 0n : this.all(state.live);
  }
}

/**
 * Give the wins after each guess on the screen, and after spending a pair.
 * Rough passes come first. With less than a point left to gain, a pass gets only so many positions.
 */
export function winsWithBrackets(board, position) {
  const { screen, live, left, attempts, pairs, canRefill, refillChance } = position;
  const unit = factorial(board.words.length) * ODDS_OUT_OF ** BigInt(pairs);
  const certain = unit * BigInt(live.length);
  const refills = BigInt(Math.round(refillChance * Number(ODDS_OUT_OF)));
  const helpers = screen.filter((word) => !live.includes(word));
  const state = { live, helpers, idle: 0, left, pairs, canRefill };
  const settings = { board, unit, attempts, refills };
  const guessing = screen.map(() => 0n);
  let spending = 0n;

  /** Keep whatever a pass finds that is better, even if it is cut short. */
  const finishes = (pass) =>
    inTime(() => {
      screen.forEach((guess, at) => {
        guessing[at] = largest([guessing[at], pass.guessing(state, guess)]);
      });
      if (pass.maySpend(state) && !guessing.includes(certain)) {
        spending = largest([spending, pass.spending(state)]);
      }
    });

  function passOf(width) {
    const isNearlyCertain = 100n * largest([...guessing, spending]) >= 99n * certain;
    const mostPositions = isNearlyCertain ? FEW_POSITIONS : Infinity;
    return new Pass({ ...settings, width, mostPositions });
  }

  finishes(new SurePass({ ...settings, width: Math.max(2, left), mostPositions: FEW_POSITIONS }));
  const isExact = [1, 2, Infinity].every((width) => finishes(passOf(width)));
  return { guessing, spending, unit, isExact };
}
