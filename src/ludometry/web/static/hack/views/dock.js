// The advice and the next action, which stay in view.
//
// The advice decides what the dock asks, unless the player has chosen another `topic`:
//   {name: "likeness", word}   what a word was told; with `at`, in that move's lost attempt
//   {name: "word"}             which word was guessed
//   {name: "pair"}             what a bracket pair did
//   {name: "dud"}              which word it removed
import { $, el } from "../../shared/dom.js";
import { lengthOf, likeness } from "../board/words.js";
import { whyRuledOut } from "../terminal/conflicts.js";
import {
  attemptsLeft,
  isOver,
  isRefill,
  liveWords,
  nameOfPair,
  pairsInSight,
  withMoveChanged,
  wordsOnScreen,
} from "../terminal/game.js";
import { group, key, keys, redraw } from "./parts.js";
import { verdictOf } from "./verdict.js";

export const topicOf = ({ advice, topic }) =>
  topic ?? (advice.spendsPair ? { name: "pair" } : { name: "likeness", word: advice.best });

function askLikeness({ game }, { word, at }, act) {
  const tell = (score) => () => {
    const guess = { kind: "guess", word, likeness: score };
    if (at === undefined) act.move(guess);
    else act.edit(withMoveChanged(game, at, guess));
  };
  const expected = liveWords(game).map((password) => likeness(word, password));
  const scores = Array.from({ length: lengthOf(word) }, (_, score) =>
    key(String(score), tell(score), { class: expected.includes(score) ? null : "unexpected" }),
  );
  const reason = whyRuledOut(game, word);
  const isPassword = expected.every((score) => score === lengthOf(word));
  const [before, after] = isPassword
    ? ["If ", " fails, tap its likeness."]
    : ["What likeness did ", " get?"];
  return group(
    [reason && el("small", {}, reason), before, el("strong", {}, word), after],
    keys("scores", scores, key("I'm in", tell(lengthOf(word)), { class: "in" })),
  );
}

function askWhichWord(game, question, choose, ...more) {
  const words = wordsOnScreen(game).sort();
  const choices = words.map((word) => key(word, () => choose(word)));
  return group(question, keys("choices", choices, more));
}

function spend(game, act, move) {
  const [pair] = pairsInSight(game);
  act.move({ ...move, pair: pair && nameOfPair(pair) });
}

function askWhatPairDid({ game }, _, act) {
  const [pair] = pairsInSight(game);
  const place = pair && ` in column ${pair.column}, row ${pair.row}. What happened?`;
  return group(
    pair ? ["Click ", el("strong", {}, pair.text), place] : "What did the bracket pair do?",
    keys(
      "answers",
      key("Dud removed", () => act.ask({ name: "dud" })),
      !game.moves.some(isRefill) && key("Tries reset", () => spend(game, act, { kind: "refill" })),
      key("Nothing", () => spend(game, act, { kind: "skip" })),
    ),
  );
}

function askWhichDud({ game }, _, act) {
  const remove = (word) => spend(game, act, { kind: "dud", word });
  const unknown = key("Can't tell", () => remove(null));
  return askWhichWord(game, "Which word turned to dots?", remove, unknown);
}

const askWhichGuess = ({ game }, _, act) =>
  askWhichWord(game, "Which word did you guess?", (word) => act.ask({ name: "likeness", word }));

const QUESTIONS = {
  likeness: askLikeness,
  word: askWhichGuess,
  pair: askWhatPairDid,
  dud: askWhichDud,
};

function question(state, act) {
  const { game, conflict, advice } = state;
  if (conflict) {
    const fixes = conflict.fixes.map(([label, mended]) => key(label, () => act.edit(mended)));
    return keys("answers", fixes);
  }
  if (isOver(game)) {
    return keys("answers", key("Next terminal", act.clear, { class: "primary" }));
  }
  return advice && QUESTIONS[topicOf(state).name](state, topicOf(state), act);
}

function otherActions(state, act) {
  const undo = state.canUndoTyping
    ? key("Undo typing", act.undoTyping)
    : key("Undo", act.undo, { disabled: state.canUndo ? null : "" });
  if (!state.advice) return [undo];
  if (state.outdated) return [undo, key("Update the advice", act.solve, { class: "primary" })];
  const goTo = (text, topic) => key(text, () => act.ask(topic));
  return [
    undo,
    goTo("Other word", { name: "word" }),
    state.topic && goTo("Back", null),
    !state.topic && !state.advice.spendsPair && goTo("Used a pair", { name: "pair" }),
  ];
}

export function showDock(state, act) {
  const { label, best, chance, sentence } = verdictOf(state);
  $("#label").textContent = label;
  $("#best").textContent = best;
  // A word shrinks to stay on one line. A letter is about 0.6 of its size wide.
  $("#best").style.fontSize = `clamp(.7rem, ${160 / lengthOf(best)}cqi, 1em)`;
  $("#chance").textContent = chance;
  $("#left").textContent = Math.max(0, attemptsLeft(state.game));
  $("#advice").textContent = sentence;
  $("#advice").classList.toggle("problem", Boolean(state.conflict));
  redraw($("#actions"), question(state, act), keys("others", otherActions(state, act)));
}
