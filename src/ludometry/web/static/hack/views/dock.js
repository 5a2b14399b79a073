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
  return group(
    [reason && el("small", {}, reason), "What likeness did ", el("strong", {}, word), " get?"],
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

function question(scene, act) {
  const { game, trouble, advice } = scene;
  if (trouble) {
    const fixes = trouble.fixes.map(([label, mended]) => key(label, () => act.edit(mended)));
    return keys("answers", fixes);
  }
  if (isOver(game)) {
    return keys("answers", key("Next terminal", act.clear, { class: "primary" }));
  }
  return advice && QUESTIONS[topicOf(scene).name](scene, topicOf(scene), act);
}

function otherActions(scene, act) {
  const undo = key("Undo", act.undo, { disabled: scene.canUndo ? null : "" });
  if (!scene.advice) return [undo];
  if (scene.outdated) return [undo, key("Update the advice", act.solve, { class: "primary" })];
  const goTo = (text, topic) => key(text, () => act.ask(topic));
  return [
    undo,
    goTo("Other word", { name: "word" }),
    scene.topic && goTo("Back", null),
    !scene.topic && !scene.advice.spendsPair && goTo("Used a pair", { name: "pair" }),
  ];
}

export function showDock(scene, act) {
  const { label, best, chance, sentence } = verdictOf(scene);
  $("#label").textContent = label;
  $("#best").textContent = best;
  // A word shrinks to stay on one line. A letter is about 0.6 of its size wide.
  $("#best").style.fontSize = `clamp(.7rem, ${160 / lengthOf(best)}cqi, 1em)`;
  $("#chance").textContent = chance;
  $("#left").textContent = Math.max(0, attemptsLeft(scene.game));
  $("#advice").textContent = sentence;
  $("#advice").classList.toggle("problem", Boolean(scene.trouble));
  redraw($("#actions"), question(scene, act), keys("others", otherActions(scene, act)));
}
