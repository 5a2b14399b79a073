// One terminal as the player has told it, and what follows from that. A game is never changed:
// each edit gives a new one. Any move is taken, even one that no word fits, so that it can be seen
// and corrected.
//
// A move is one of:
//   {kind: "guess", word, likeness}  with `isGone` if its word has left the screen
//   {kind: "lost"}                   an attempt that a picture shows as used, but not on what
//   {kind: "dud", word}              the word is null if it is not known
//   {kind: "refill"}
//   {kind: "skip"}                   a pair that was misread, or used before
// The last three spend a pair, and name it in `pair` if it was seen in a picture. A move that the
// player made or changed `isByHand`. A guess that was in a log has that entry in `logged`, and a
// move that a later reading contradicts `isDisputed` until the player says which is right.
import { confusables, distinct, lengthOf, likeness } from "../board/words.js";

export const BLANK = {
  id: 0, // The same in all steps at one terminal.
  words: [],
  moves: [],
  attempts: 4,
  ownAttempts: 4, // As the player set them. A picture may show more.
  pairs: 0, // Spent ones included.
  arePairsOwn: false, // Whether the player gave their number.
  refillChance: 0.25,
  sight: null, // What a picture or a pasted screen showed: see readings.js.
  corrections: {}, // From a spelling that was read to the right one, or to "" for no word.
  added: [], // Words that the player added, and
  confirmed: [], // that the player checked.
};

/** Start on another terminal. The settings last, but pairs only if no board has had them yet. */
export function nextTerminal(game) {
  if (!game.words.length) return game;
  const { ownAttempts, refillChance } = game;
  return { ...BLANK, id: Math.random(), attempts: ownAttempts, ownAttempts, refillChance };
}

export const isGuess = (move) => move.kind === "guess";
export const isRefill = (move) => move.kind === "refill";
export const usesAttempt = (move) => isGuess(move) || move.kind === "lost";
export const pairsSpent = (moves) => moves.filter((move) => !usesAttempt(move)).length;
export const pairsLeft = (game) => Math.max(0, game.pairs - pairsSpent(game.moves));
export const withPairsLeft = (game, left) => ({ ...game, pairs: left + pairsSpent(game.moves) });
export const nameOfPair = (pair) => `${pair.text} in column ${pair.column}, row ${pair.row}`;

/** Give the pairs that were seen in the picture and not spent since. */
export function pairsInSight(game) {
  const spent = game.moves.map((move) => move.pair);
  return (game.sight?.brackets ?? []).filter((pair) => !spent.includes(nameOfPair(pair)));
}

export function withMove(game, move) {
  const moved = { ...game, moves: [...game.moves, { ...move, isByHand: true }] };
  return usesAttempt(move) ? moved : withPairsLeft(moved, Math.max(0, pairsLeft(game) - 1));
}

export function withMoveChanged(game, at, changes) {
  const changed = { ...game.moves[at], ...changes, isByHand: true, isDisputed: false };
  return { ...game, moves: game.moves.map((move, place) => (place === at ? changed : move)) };
}

export const withoutMove = (game, at) => ({
  ...game,
  moves: game.moves.filter((_, place) => place !== at),
});

/** Put the one refill after so many attempts. */
export function withRefillAfter(game, attempts) {
  const moves = game.moves.filter((move) => !isRefill(move));
  const next = moves.filter(usesAttempt)[attempts];
  const refill = game.moves.find(isRefill) ?? { kind: "refill" };
  moves.splice(next ? moves.indexOf(next) : moves.length, 0, refill);
  return { ...game, moves };
}

export function dudsOf({ moves }) {
  const removals = moves.filter((move) => move.kind === "dud" || move.isGone);
  return distinct(removals.map((move) => move.word).filter(Boolean));
}

export function wordsOnScreen(game) {
  const duds = dudsOf(game);
  return game.words.filter((word) => !duds.includes(word));
}

export function liveWords(game) {
  const guesses = game.moves.filter(isGuess);
  const fits = (word) => guesses.every((guess) => likeness(guess.word, word) === guess.likeness);
  return wordsOnScreen(game).filter(fits);
}

export function attemptsLeft({ moves, attempts }) {
  return attempts - moves.slice(moves.findLastIndex(isRefill) + 1).filter(usesAttempt).length;
}

export const isWon = ({ moves }) =>
  moves.some((move) => isGuess(move) && move.likeness === lengthOf(move.word));

export const isOver = (game) => isWon(game) || attemptsLeft(game) === 0;

/** Give the game as the solver takes it. */
export function positionOf(game) {
  const words = wordsOnScreen(game);
  return {
    words,
    screen: [...words.keys()],
    live: liveWords(game).map((word) => words.indexOf(word)),
    left: attemptsLeft(game),
    attempts: game.attempts,
    pairs: pairsLeft(game),
    canRefill: !game.moves.some(isRefill),
    refillChance: game.refillChance,
  };
}

/** List {word, warning} for each word to check. `warning` says what is odd, if anything. */
export function doubtfulWords(game) {
  const odd = confusables(game.words);
  return game.words
    .filter((word) => odd.has(word) || game.sight?.uncertain.includes(word))
    .filter((word) => !game.confirmed.includes(word))
    .map((word) => ({ word, warning: odd.get(word) }));
}

export const isDoubtful = (game) =>
  Boolean(game.sight?.doubts.length || doubtfulWords(game).length);
