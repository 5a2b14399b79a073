// The mini-game, as in hacking/practice/. A level, a seed and the moves so far are its whole state.
import { bracketPairs } from "../board/brackets.js";
import { likeness, WIDTH } from "../board/words.js";
import { attemptsLeft, BLANK, isRefill, isWon, withMove, wordsOnScreen } from "../terminal/game.js";
import { Dice } from "./dice.js";
import { JUNK, LEVELS, ROWS, VOCABULARY } from "./material.js";

const TRIES_FOR_SIMILAR = 12;
const hasLetter = (text) => /[A-Z]/.test(text);

/** Of a few random words, take the one that has some likeness to the most of `words`. */
function similarWord(length, words, dice) {
  const resembled = (word) =>
    words.filter((other) => other !== word && likeness(word, other)).length;
  const tries = Array.from({ length: TRIES_FOR_SIMILAR }, () => dice.choice(VOCABULARY[length]));
  return tries.reduce((best, word) => (resembled(word) > resembled(best) ? word : best));
}

function randomWords({ lengths, count }, dice) {
  const length = dice.choice(lengths);
  const words = new Set();
  while (words.size < count) words.add(similarWord(length, [...words], dice));
  return dice.shuffled(words);
}

/** Hide each word in its own stretch of junk. If the junk has no pair, put one in. */
function layOut(words, dice) {
  const cells = Array.from({ length: 2 * ROWS * WIDTH }, () => dice.choice(JUNK));
  const stretch = Math.floor(cells.length / words.length);
  words.forEach((word, at) => {
    cells.splice(at * stretch + dice.below(stretch - word.length), word.length, ...word);
  });
  if (!bracketPairs(cells.join("")).length) {
    const hasRoom = (cell, at) => (at + 1) % WIDTH && !hasLetter(cell + cells[at + 1]);
    cells.splice(cells.findIndex(hasRoom), 2, "[", "]");
  }
  return cells.join("");
}

export class Practice {
  log = [];
  moves = [];
  /** Each guess as {word, before}, with the game as it stood before it. */
  guesses = [];
  #dice;

  constructor(level, seed) {
    Object.assign(this, { level, seed });
    this.#dice = new Dice("practice", level, seed);
    const words = randomWords(LEVELS[level], this.#dice);
    this.buffer = layOut(words, this.#dice);
    this.password = this.#dice.choice(words);
    this.address = 0xa000 + 4 * this.#dice.below(0x1400);
    this.pairs = bracketPairs(this.buffer).map((pair, at) => ({ ...pair, move: String(at + 1) }));
    this.game = { ...BLANK, words, pairs: this.pairs.length };
  }

  get isOver() {
    return isWon(this.game) || !attemptsLeft(this.game);
  }

  /** List {move, text, start} for each word on the screen. */
  get words() {
    const place = (word) => ({ move: word, text: word, start: this.buffer.indexOf(word) });
    return wordsOnScreen(this.game).map(place);
  }

  /** Play a word, or the number of an unused pair. Any other move is passed over. */
  play(move) {
    const pair = this.pairs.find((each) => each.move === move);
    if (this.isOver || !(pair || wordsOnScreen(this.game).includes(move))) return;
    this.moves.push(move);
    if (pair) this.#spend(pair);
    else this.#guess(move);
  }

  #guess(word) {
    const score = likeness(word, this.password);
    this.guesses.push({ word, before: { ...this.game, pairs: 0 } });
    this.game = withMove(this.game, { kind: "guess", word, likeness: score });
    if (isWon(this.game)) this.log.push([word, "Exact match!"]);
    else this.log.push([word, "Entry denied.", `Likeness=${score}`]);
    if (this.isOver && !isWon(this.game)) this.log.at(-1).push("Locked out.");
  }

  #spend(pair) {
    this.pairs = this.pairs.filter((each) => each !== pair);
    const wrong = wordsOnScreen(this.game).filter((word) => word !== this.password);
    if (!this.game.moves.some(isRefill) && this.#dice.chance(this.game.refillChance)) {
      this.game = withMove(this.game, { kind: "refill" });
      this.log.push([pair.text, "Tries reset."]);
    } else if (wrong.length) {
      const word = this.#dice.choice(wrong);
      this.game = withMove(this.game, { kind: "dud", word });
      this.buffer = this.buffer.replace(word, ".".repeat(word.length));
      this.log.push([pair.text, "Dud removed."]);
    }
  }
}
