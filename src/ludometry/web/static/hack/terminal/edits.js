// Changing a game's words. A clue follows its word when that is respelled.
import { checkWords, distinct, lengthOf, likeness } from "../board/words.js";
import { isOver, nextTerminal } from "./game.js";

/**
 * Whether these words are the game's terminal again. A correction adds, removes or respells words,
 * but seldom puts one in place of another, and a game that is over needs no more of them.
 */
export function isSameTerminal(game, words) {
  const fewest = Math.min(game.words.length, words.length);
  const kept = game.words.filter((word) => words.includes(word)).length;
  const known = kept + respellings(game.words, words).size;
  const isReplaced = isOver(game) ? words.length > known : fewest - known > Math.max(1, fewest / 4);
  return kept > 0 && 2 * kept >= fewest && !isReplaced;
}

/** Give the one word that is most like this, if they agree in half of their letters. */
function lookAlike(word, words) {
  const most = Math.max(...words.map((other) => likeness(word, other)));
  const nearest = words.filter((other) => likeness(word, other) === most);
  return nearest.length === 1 && 2 * most >= lengthOf(word) ? nearest[0] : null;
}

/** Pair each word that went with one that came, where each is the other's look-alike. */
export function respellings(before, after) {
  const went = before.filter((word) => !after.includes(word));
  const came = after.filter((word) => !before.includes(word));
  const pairs = went.map((word) => [word, lookAlike(word, came)]);
  return new Map(pairs.filter(([word, other]) => other && lookAlike(other, went) === word));
}

/** Change one word wherever it stands. If `right` is "", it leaves the list and its moves stay. */
export function withRespelling(game, wrong, right) {
  const change = (word) => (word === wrong ? right : word);
  const inList = (words) => distinct(words.map(change).filter(Boolean));
  const follow = (move) => (right && move.word === wrong ? { ...move, word: right } : move);
  const earlier = Object.entries(game.corrections).map(([read, word]) => [read, change(word)]);
  return {
    ...game,
    words: inList(game.words),
    added: inList(game.added),
    confirmed: inList([...game.confirmed, wrong]),
    moves: game.moves.map(follow),
    corrections: { ...Object.fromEntries(earlier), [wrong]: right },
  };
}

/** Take the list as the player now has it. A list of other words is the next terminal. */
export function withWords(game, words) {
  checkWords(words);
  if (!isSameTerminal(game, words)) return { ...nextTerminal(game), words };
  const respelled = respellings(game.words, words);
  let edited = game;
  for (const word of game.words.filter((each) => !words.includes(each))) {
    edited = withRespelling(edited, word, respelled.get(word) ?? "");
  }
  const added = words.filter((word) => !edited.words.includes(word));
  const stillWrong = Object.entries(edited.corrections).filter(([read]) => !words.includes(read));
  return {
    ...edited,
    words,
    added: [...edited.added, ...added],
    corrections: Object.fromEntries(stillWrong),
  };
}

export const withWordConfirmed = (game, word) => ({
  ...game,
  confirmed: [...game.confirmed, word],
});

/** Take the player's word that the "list" is right, or the "log". */
export function withChecked(game, part) {
  const doubts = game.sight.doubts.filter((doubt) => (doubt === "log") !== (part === "log"));
  return { ...game, sight: { ...game.sight, doubts } };
}
