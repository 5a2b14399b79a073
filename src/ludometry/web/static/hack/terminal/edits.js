// Changing a game's words. A clue follows its word when that is respelled.
import { checkWords, distinct, lengthOf, likeness } from "../board/words.js";
import { BLANK } from "./game.js";

/** Whether at least half of the shorter list is in the other. */
export function isSameTerminal(words, others) {
  const kept = words.filter((word) => others.includes(word)).length;
  return kept > 0 && 2 * kept >= Math.min(words.length, others.length);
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
  if (!isSameTerminal(game.words, words)) return { ...BLANK, words };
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

export const withListConfirmed = (game) => ({
  ...game,
  sight: { ...game.sight, isDoubtful: false },
});
