// The words as the solver sees them. A word is its place in the list, and a set of words is a
// rising array of places.
import { lengthOf, likeness } from "../board/words.js";

/** The time ran out in the middle of a search. */
export class OutOfTime extends Error {}

export const keyOf = (words) => String.fromCharCode(...words);
export const without = (words, word) => words.filter((each) => each !== word);
export const sum = (numbers, zero = 0) => numbers.reduce((total, each) => total + each, zero);

export class Board {
  #calls = 0;
  #lastSeenIn = []; // For each likeness, the call of countParts that last met it.

  constructor(words, seconds) {
    this.words = words;
    this.length = lengthOf(words[0]);
    this.likenesses = words.map((guess) => words.map((word) => likeness(guess, word)));
    this.mostReplies = Math.max(...this.likenesses.map((row) => new Set(row).size - 1));
    this.deadline = performance.now() + 1000 * seconds;
  }

  checkTime() {
    if (performance.now() > this.deadline) throw new OutOfTime();
  }

  /** Split the live words by what a wrong guess would be told, the lowest likeness first. */
  partition(live, guess) {
    const row = this.likenesses[guess];
    const parts = [];
    for (const word of live) {
      if (word === guess) continue;
      parts[row[word]] ??= [];
      parts[row[word]].push(word);
    }
    return parts.filter(Boolean);
  }

  /** Count the parts without making them. Most of a search's time goes here. */
  countParts(live, guess) {
    const row = this.likenesses[guess];
    const seenIn = this.#lastSeenIn;
    const call = ++this.#calls;
    let parts = 0;
    for (const word of live) {
      if (word === guess || seenIn[row[word]] === call) continue;
      seenIn[row[word]] = call;
      parts += 1;
    }
    return parts;
  }
}

/** Do some work, and say whether it finished in time. */
export function inTime(work) {
  try {
    work();
    return true;
  } catch (error) {
    if (error instanceof OutOfTime) return false;
    throw error;
  }
}
