// Why a game cannot be advised on, with the edits that would mend it; and why a word is out.
import { counted, listed } from "../board/wording.js";
import { distinct, lengthOf, likeness, sharedPlaces } from "../board/words.js";
import {
  attemptsLeft,
  dudsOf,
  isGuess,
  isRefill,
  liveWords,
  usesAttempt,
  withMoveChanged,
  withoutMove,
  withRefillAfter,
} from "./game.js";

const MOST_FIXES = 3;
const asClue = (guess) => `${guess.word}=${guess.likeness}`;

/** Ask about a move of the player's that a later reading contradicts. */
function dispute(game) {
  const at = game.moves.findIndex((move) => move.isDisputed);
  if (at < 0) return null;
  const move = game.moves[at];
  const change = (changes) => withMoveChanged(game, at, changes);
  if (!isGuess(move)) {
    return {
      message: `You said that ${move.word} became a dud, but the screen still shows it. Which is right?`,
      fixes: [
        ["It is still there", change({ word: null })],
        ["It is a dud", change({ isKept: true })],
      ],
    };
  }
  if (!move.logged) {
    return {
      message: `You tapped ${asClue(move)}, but the log has no such guess. Did you make it?`,
      fixes: [
        ["No, drop it", withoutMove(game, at)],
        ["Yes, keep it", change({ logged: [move.word, move.likeness] })],
      ],
    };
  }
  const likeness = move.logged[1];
  const logged = asClue({ word: move.word, likeness });
  return {
    message: `You tapped ${asClue(move)}, but the log says ${logged}. Which is right?`,
    fixes: [
      [logged, change({ likeness })],
      [asClue(move), change({})],
    ],
  };
}

function guessOfNoWord(game) {
  const known = [...game.words, ...dudsOf(game)];
  const at = game.moves.findIndex((move) => isGuess(move) && !known.includes(move.word));
  if (at < 0) return null;
  const guess = game.moves[at];
  const nearness = (word) => likeness(word, guess.word) + (game.added.includes(word) ? 100 : 0);
  const likeliest = [...game.words].sort((one, other) => nearness(other) - nearness(one));
  return {
    message: `You guessed ${asClue(guess)}, but that word is not in the list. Which is right?`,
    fixes: [
      ...likeliest
        .slice(0, MOST_FIXES)
        .map((word) => [`It was ${word}`, withMoveChanged(game, at, { word })]),
      ["It became a dud: keep its clue", withMoveChanged(game, at, { isGone: true })],
      ["Drop that guess", withoutMove(game, at)],
    ],
  };
}

/** List the least changes to one likeness that leave a word, the latest guess first. */
function nearestLikenesses(game) {
  const found = [];
  game.moves.forEach((move, at) => {
    if (!isGuess(move)) return;
    const others = liveWords(withoutMove(game, at)).filter((word) => word !== move.word);
    for (const score of distinct(others.map((word) => likeness(move.word, word)))) {
      const mended = withMoveChanged(game, at, { likeness: score });
      const fix = [`Make it ${asClue(mended.moves[at])}`, mended];
      found.unshift({ gap: Math.abs(score - move.likeness), fix });
    }
  });
  const least = Math.min(...found.map((each) => each.gap));
  return found.filter((each) => each.gap === least).map((each) => each.fix);
}

function noWordFits(game) {
  if (liveWords(game).length) return null;
  const clues = game.moves.filter(isGuess).map(asClue);
  const wrongDuds = game.moves
    .map((move, at) => [`${move.word} is no dud`, withoutMove(game, at), move])
    .filter(([, mended, move]) => move.kind === "dud" && liveWords(mended).length);
  return {
    message: clues.length
      ? `No word fits ${listed(clues)}. Recheck the moves. If they are right, a word is misspelled or missing.`
      : "Every word is a dud. Recheck the moves.",
    fixes: [...wrongDuds, ...nearestLikenesses(game)].slice(0, MOST_FIXES),
  };
}

function tooManyGuesses(game) {
  if (attemptsLeft(game) >= 0) return null;
  const used = game.attempts - attemptsLeft(game);
  const fixes = [[`It allows ${used + 1}`, { ...game, attempts: used + 1 }]];
  if (!game.moves.some(isRefill)) {
    const lastAttempt = game.moves.filter(usesAttempt).length - 1;
    fixes.push(["The attempts were refilled", withRefillAfter(game, lastAttempt)]);
  }
  const message = `${counted(used, "attempt")} were used, but the terminal allows ${game.attempts}.`;
  return { message, fixes };
}

/** Give {message, fixes: [[label, mended game]]}, or null if all is well. */
export const conflictIn = (game) =>
  dispute(game) ?? guessOfNoWord(game) ?? noWordFits(game) ?? tooManyGuesses(game);

/** Show the first clue that rules a word out, letter by letter. Give "" for a live word. */
export function whyRuledOut(game, word) {
  const guess = game.moves
    .filter(isGuess)
    .find((move) => likeness(move.word, word) !== move.likeness);
  if (!guess) return "";
  if (guess.word === word) return `${word} is ruled out: it was tried, and was wrong.`;
  const shared = sharedPlaces(word, guess.word).map((at) => `${[...word][at]} at ${at + 1}`);
  const where = shared.length ? ` (${listed(shared, { most: 12 })})` : "";
  return (
    `${word} is ruled out by ${asClue(guess)}: it matches ${guess.word} in ${shared.length} of ` +
    `${lengthOf(word)} positions${where}, not ${guess.likeness}. ` +
    "Only the same letter in the same position counts."
  );
}
