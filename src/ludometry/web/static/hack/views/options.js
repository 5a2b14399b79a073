// What every word is worth, and the whole plan.
import { $, el, percent, table } from "../../shared/dom.js";
import { isDoubtful } from "../terminal/game.js";
import { topicOf } from "./dock.js";
import { key, meanGuesses, redraw } from "./parts.js";

export function showOptions(state, act) {
  $("#options").hidden = !state.advice;
  if (!state.advice) return;
  const rows = state.advice.options.map((option) => [
    key(option.word, () => act.ask({ name: "likeness", word: option.word }), {
      class: option.isLive ? null : "out",
      "aria-pressed": option.word === topicOf(state).word,
    }),
    percent(option.winChance),
    meanGuesses(option),
  ]);
  const wins = isDoubtful(state.game) ? "Wins, if read right" : "Wins";
  const heading = state.outdated ? "Wins, before your edit" : wins;
  redraw($("#every-word"), table(["Word", heading, "Guesses"], rows));
}

function branch({ guess, replies }) {
  const items = replies.map(([score, next]) => el("li", {}, `${score}: `, branch(next)));
  return [guess ?? "locked out", ...(items.length ? [el("ul", {}, items)] : [])];
}

export function showPlan(plan) {
  const caveat = plan.isProven ? "" : el("p", {}, "Time ran out, so it may not be the best.");
  $(".tree").replaceChildren(...branch(plan), caveat);
}
