// From what was read, in a picture or in pasted text, to a game.
//
// A game's `sight` is what was seen on the screen, beyond the moves. Browsers store these keys:
//   picture     {id, width, height}, or null for pasted text
//   outlines    where each word is, by the spelling that was read
//   brackets    the unused pairs, with their places
//   uncertain   the words to check
//   doubts      those of Python's Reading that the player has not answered, with its `strays`
//   gist        the log and the attempts as they were read
//   dudsRemoved how many words the picture shows as removed, and `pairsLeft` how many pairs unused
import { allowanceOf } from "../board/pasted.js";
import { distinct, lengthOf } from "../board/words.js";
import { isSameTerminal, respellings } from "./edits.js";
import {
  attemptsLeft,
  doubtfulWords,
  isGuess,
  isRefill,
  isWon,
  nameOfPair,
  nextTerminal,
  pairsLeft,
  usesAttempt,
  withPairsLeft,
  withRefillAfter,
  wordsOnScreen,
} from "./game.js";

const repeated = (count, move) => Array.from({ length: Math.max(0, count) }, () => ({ ...move }));
const isAboutWords = (doubt) => doubt !== "log";

/** Give a reading's guesses as [word, likeness], a winning one too. */
export const cluesOf = ({ log, password }) =>
  password ? [...log, [password, lengthOf(password)]] : log;

/** Spell a reading as the player corrected it, and as an earlier, surer look had it. */
function respelled(read, earlier) {
  const unsure = doubtfulWords(earlier).map((doubt) => doubt.word);
  const sure = earlier.words.filter((word) => !unsure.includes(word));
  const corrections = { ...earlier.corrections };
  const conflicts = [];
  for (const [before, now] of respellings(sure, read.words)) {
    if (read.uncertain.includes(now) || earlier.confirmed.includes(before))
      corrections[now] ??= before;
    else conflicts.push(now);
  }
  const right = (word) => corrections[word] ?? word;
  const list = (words) => distinct(words.map(right).filter(Boolean));
  return {
    ...read,
    corrections,
    words: list([...read.words, ...earlier.added]),
    onScreen: list(read.words.filter((word) => !read.duds.includes(word))),
    uncertain: list([...read.uncertain, ...conflicts]).filter((word) => !sure.includes(word)),
    duds: list(read.duds),
    clues: cluesOf(read).map(([word, score]) => [right(word) || word, score]),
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

/** Set a log's entry beside the move that it is about. The player's own stands, but is asked about. */
function withEntry(move, logged) {
  const [word, likeness] = logged;
  if (!move?.isByHand) return { kind: "guess", word, likeness, logged };
  const wasAnswered = !move.isDisputed && move.logged?.[1] === likeness;
  return { ...move, logged, isDisputed: move.likeness !== likeness && !wasAnswered };
}

/** Give, for each entry of the log, the latest of the moves that can be that guess, if any. */
function matches(clues, moves) {
  const open = moves.filter(isGuess);
  const take = ([word]) => {
    const at = open.findLastIndex((move) => move.word === word || move.logged?.[0] === word);
    return at < 0 ? null : open.splice(at, 1)[0];
  };
  return [...clues].reverse().map(take).reverse();
}

/** Make the moves leave as many attempts as the screen shows, by lost ones or by a refill. */
function withAttemptsLeft(game, left, isRefilled) {
  const guesses = game.moves.filter(usesAttempt).length - (isWon(game) ? 1 : 0);
  const used = game.attempts - Math.max(left, isWon(game) ? 1 : 0);
  const moves = [...repeated(used - guesses, { kind: "lost" }), ...game.moves];
  const needsRefill = isRefilled || guesses > used;
  return needsRefill
    ? withRefillAfter({ ...game, moves }, Math.max(0, guesses - used))
    : { ...game, moves };
}

/** Join a reading's log to the game's moves. None that the player made is dropped. */
function withLog(game, read, hasNewDuds) {
  const matched = matches(read.clues, game.moves);
  const logged = read.clues.map((clue, at) => withEntry(matched[at], clue));
  const hasNewGuess = matched.includes(null);
  const refill = game.moves.find(isRefill);
  const isRefilled = read.refilled_after !== null;
  const shown = isRefilled ? game.attempts - read.log.length + read.refilled_after : null;
  const left = read.attempts_left ?? shown;
  const hasGoneOn =
    hasNewGuess || hasNewDuds || (isRefilled && !refill) || (left ?? Infinity) < attemptsLeft(game);
  if (!hasGoneOn && (left === null || game.moves.some((move) => move.isByHand))) {
    return { ...game, moves: game.moves.map((move) => logged[matched.indexOf(move)] ?? move) };
  }

  // The guesses that the log lacks have scrolled away, if the attempts leave room for them.
  const lacking = game.moves.filter((move) => isGuess(move) && !matched.includes(move));
  const isOpen = left === null || isRefilled || refill;
  const room = isOpen ? Infinity : Math.max(0, game.attempts - left - read.log.length);
  const unlogged = (move, isOdd) => ({
    ...move,
    isGone: !read.words.includes(move.word),
    isDisputed: move.isDisputed || (isOdd && hasNewGuess && !move.logged),
  });
  const scrolled = lacking.slice(0, room).map((move) => unlogged(move, left === null));
  const later = lacking.slice(room).filter((move) => move.isByHand);
  const isStillThere = (move) => hasNewDuds && !move.isKept && read.onScreen.includes(move.word);
  const pairs = game.moves
    .filter((move) => !usesAttempt(move) && (move.isByHand || isRefill(move)))
    .map((move) => (isStillThere(move) ? { ...move, isDisputed: true } : move));
  const lost = game.moves.filter((move) => move.kind === "lost" && left === null);
  let joined = { ...game, moves: [...lost, ...scrolled, ...logged, ...pairs] };
  if (left !== null) {
    joined = withAttemptsLeft(joined, left, isRefilled || Boolean(refill));
  } else if (refill) {
    const before = game.moves.slice(0, game.moves.indexOf(refill));
    joined = withRefillAfter(joined, before.filter(usesAttempt).length);
  }
  return { ...joined, moves: [...joined.moves, ...later.map((move) => unlogged(move, true))] };
}

/** Give the doubts that stand. One that the player or a better look has settled stays settled. */
function doubtsOf(read, earlier, gist) {
  const before = earlier.sight?.doubts ?? [];
  const hasNoNewWord = read.words.every((word) => earlier.words.includes(word));
  const isListKnown = hasNoNewWord && !before.some(isAboutWords);
  const isLogKnown = earlier.sight?.gist === gist && !before.includes("log");
  return read.doubts.filter((doubt) => !(isAboutWords(doubt) ? isListKnown : isLogKnown));
}

/** The player's own count of the pairs stands, less those that have gone since the last picture. */
function pairsAfter(earlier, read) {
  if (read.pairs_left === undefined) return pairsLeft(earlier);
  if (earlier.arePairsOwn) {
    return Math.max(
      0,
      pairsLeft(earlier) - Math.max(0, (earlier.sight?.pairsLeft ?? 0) - read.pairs_left),
    );
  }
  const spent = earlier.moves.map((move) => move.pair);
  const unspent = read.brackets.filter((pair) => !spent.includes(nameOfPair(pair)));
  return Math.min(read.pairs_left, unspent.length);
}

/**
 * Take the reading of a picture, or of pasted text, which has no `picture`. Of the same terminal,
 * all that the player gave is kept, and so are the words and guesses that the reading lacks.
 */
export function withReading(game, reading, picture = null) {
  const earlier = isSameTerminal(game, reading.words) ? game : nextTerminal(game);
  const read = respelled(reading, earlier);
  const unseen = unseenWords(read, earlier);
  const words = [...read.words, ...unseen];
  const renamed = respellings(earlier.words, words);
  const gist = JSON.stringify([cluesOf(reading), reading.attempts_left]);
  const isPart = read.doubts.some(isAboutWords);
  const taken = {
    ...earlier,
    words,
    attempts:
      read.attempts_left === null && !read.log.length
        ? earlier.attempts
        : Math.max(allowanceOf(read), earlier.attempts),
    corrections: read.corrections,
    moves: earlier.moves.map((move) => ({ ...move, word: renamed.get(move.word) ?? move.word })),
    sight: {
      picture,
      brackets: read.brackets ?? [],
      outlines: read.outlines ?? {},
      uncertain: [...read.uncertain, ...(isPart ? [] : unseen)],
      doubts: doubtsOf(read, earlier, gist),
      strays: read.strays ?? [],
      gist,
      dudsRemoved: read.duds_removed,
      pairsLeft: read.pairs_left,
    },
  };
  const hasNewDuds = read.duds_removed > (earlier.sight?.dudsRemoved ?? 0);
  const { moves } = withLog(taken, { ...read, words }, hasNewDuds);
  const isNew = (word) => !moves.some((move) => move.kind === "dud" && move.word === word);
  const duds = read.duds.filter(isNew).map((word) => ({ kind: "dud", word }));
  return withPairsLeft({ ...taken, moves: [...moves, ...duds] }, pairsAfter(earlier, read));
}

/** Give a word's outlines in the picture, under whichever spelling it was read. */
export function outlinesOf({ sight, corrections }, word) {
  const spellings = [
    word,
    ...Object.keys(corrections).filter((read) => corrections[read] === word),
  ];
  return spellings.map((each) => sight?.outlines[each]).find(Boolean) ?? [];
}
