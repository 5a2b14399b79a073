// From what was read, in a picture or in pasted text, to a game.
//
// A game's `sight` keeps what the moves do not:
//   picture     {id, width, height}, or null for pasted text
//   outlines    where each word is, by the spelling that was read
//   brackets    the unused pairs, with their places
//   uncertain   the words to check
//   isDoubtful  whether words may be missing; `strays` are runs of letters that were left out
//   dudsRemoved how many words the picture shows as removed
import { distinct } from "../board/words.js";
import { isSameTerminal, respellings } from "./edits.js";
import {
  BLANK,
  doubtfulWords,
  isGuess,
  isRefill,
  isWon,
  nameOfPair,
  usesAttempt,
  withPairsLeft,
  withRefillAfter,
  wordsOnScreen,
} from "./game.js";

const NO_SIGHT = { picture: null, outlines: {}, brackets: [], uncertain: [], dudsRemoved: 0 };
const asGuess = ([word, likeness]) => ({ kind: "guess", word, likeness });
const repeated = (count, move) => Array.from({ length: Math.max(0, count) }, () => ({ ...move }));

export function fromPasted({ words, log, refilledAfter, strays }) {
  const sight = { ...NO_SIGHT, strays, isDoubtful: strays.length > 0 };
  const game = { ...BLANK, words, moves: log.map(asGuess), sight };
  return refilledAfter === null ? game : withRefillAfter(game, refilledAfter);
}

/** Spell a reading as the player corrected it, and as an earlier, surer look had it. */
function respelled(read, earlier) {
  const unsure = doubtfulWords(earlier).map((doubt) => doubt.word);
  const sure = earlier.words.filter((word) => !unsure.includes(word));
  const corrections = { ...earlier.corrections };
  for (const [before, now] of respellings(sure, read.words)) {
    if (read.uncertain.includes(now)) corrections[now] ??= before;
  }
  const right = (word) => corrections[word] ?? word;
  const list = (words) => distinct(words.map(right).filter(Boolean));
  return {
    ...read,
    corrections,
    words: list([...read.words, ...earlier.added]),
    uncertain: list(read.uncertain).filter((word) => !sure.includes(word)),
    duds: list(read.duds),
    log: read.log.map(([word, score]) => [right(word) || word, score]),
  };
}

/** List the sure words that are no longer seen, unless new duds account for them. */
function unseenWords(read, earlier) {
  const excused = [
    ...read.words,
    ...read.duds,
    ...respellings(earlier.words, read.words).keys(),
    ...doubtfulWords(earlier).map((doubt) => doubt.word),
  ];
  const unseen = wordsOnScreen(earlier).filter((word) => !excused.includes(word));
  const newDuds = read.duds_removed - (earlier.sight?.dudsRemoved ?? 0);
  return unseen.length > newDuds ? unseen : [];
}

/** Give the log's guesses, after any earlier ones that there is `room` for: they scrolled away. */
function guessesOf(read, earlier, room) {
  const renamed = respellings(earlier.words, read.words);
  const before = earlier.moves
    .filter(isGuess)
    .map((move) => ({ ...move, word: renamed.get(move.word) ?? move.word }));
  const logged = read.log.map(asGuess);
  const byHand = (guess) => before.find((move) => move.isByHand && move.word === guess.word);
  const scrolledAway = before
    .filter((move) => logged.every((guess) => guess.word !== move.word))
    .slice(0, Math.max(0, room - logged.length))
    .map((move) => ({ ...move, isGone: !read.words.includes(move.word) }));
  return [...scrolledAway, ...logged.map((guess) => ({ ...(byHand(guess) ?? guess) }))];
}

/** Make the moves leave as many attempts as the picture shows, by lost ones or by a refill. */
function withAttemptsLeft(game, left, isRefilled) {
  const guesses = game.moves.filter(usesAttempt).length - (isWon(game) ? 1 : 0);
  const used = left === null ? Math.min(guesses, game.attempts - 1) : game.attempts - left;
  if (left === null && !isRefilled) return game;
  const moves = [...repeated(used - guesses, { kind: "lost" }), ...game.moves];
  const needsRefill = isRefilled || guesses > used;
  return needsRefill
    ? withRefillAfter({ ...game, moves }, Math.max(0, guesses - used))
    : { ...game, moves };
}

/**
 * Take a picture's reading. Of the same terminal, the player's corrections and the guesses that
 * have left the log are kept. In a stream, which `isLive`, so are words that a frame has missed.
 */
export function withReading(game, reading, picture, { isLive = false } = {}) {
  const earlier = isSameTerminal(game.words, reading.words) ? game : BLANK;
  const read = respelled(reading, earlier);
  const unseen = isLive ? unseenWords(read, earlier) : [];
  const attempts = Math.max(read.allowance ?? 0, earlier.attempts, read.attempts_left ?? 0);
  const sinceRefill = read.log.length - (read.refilled_after ?? 0);
  const left = read.attempts_left ?? (read.refilled ? attempts - sinceRefill : null);
  const wasRefilled = earlier.moves.some(isRefill) && (isLive || read.log.length > 0);
  const isRefilled = Boolean(read.refilled) || wasRefilled;
  const room = isRefilled || left === null ? Infinity : attempts - left;
  const skips = earlier.moves.filter((move) => move.kind === "skip");
  const isUnused = (pair) => skips.every((skip) => skip.pair !== nameOfPair(pair));
  const brackets = read.brackets.filter(isUnused);
  const words = [...read.words, ...unseen];
  const taken = {
    ...earlier,
    words,
    attempts,
    corrections: read.corrections,
    moves: [
      ...guessesOf({ ...read, words }, earlier, room),
      ...read.duds.map((word) => ({ kind: "dud", word })),
      ...skips,
    ],
    sight: {
      picture,
      brackets,
      outlines: read.outlines,
      uncertain: [...read.uncertain, ...unseen],
      isDoubtful: read.doubtful,
      strays: [],
      dudsRemoved: read.duds_removed,
    },
  };
  return withPairsLeft(withAttemptsLeft(taken, left, isRefilled), brackets.length);
}

/** Give a word's outlines in the picture, under whichever spelling it was read. */
export function outlinesOf({ sight, corrections }, word) {
  const spellings = [
    word,
    ...Object.keys(corrections).filter((read) => corrections[read] === word),
  ];
  return spellings.map((each) => sight?.outlines[each]).find(Boolean) ?? [];
}
