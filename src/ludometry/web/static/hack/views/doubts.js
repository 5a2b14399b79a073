// Words that may be misread, each beside its crop from the picture.
import { onSubmit } from "../../shared/action.js";
import { $, el } from "../../shared/dom.js";
import { listed, quoted } from "../board/wording.js";
import { checkWords, inCapitals } from "../board/words.js";
import { withChecked, withRespelling, withWordConfirmed } from "../terminal/edits.js";
import { doubtfulWords, isDoubtful } from "../terminal/game.js";
import { current } from "../terminal/store.js";
import { key, redraw } from "./parts.js";
import { cropsOf } from "./picture.js";

let rows = new Map(); // A row outlasts other changes, and with it what was typed there.

function settle(word, typed, act) {
  const right = inCapitals(typed.replace(/\s/g, ""));
  if (right === word) return act.edit(withWordConfirmed(current(), word));
  const edited = withRespelling(current(), word, right);
  try {
    checkWords(edited.words);
  } catch (error) {
    throw new Error(error.message); // It belongs beside this row, not beside the list.
  }
  act.edit(edited);
}

function rowFor({ word, warning }, act) {
  const field = el("input", {
    value: word,
    "aria-label": `Spelling of ${word}`,
    autocapitalize: "characters",
    autocomplete: "off",
    spellcheck: "false",
  });
  const accept = el("button", { "aria-label": `OK: ${word}` }, "OK");
  const drop = () => act.edit(withRespelling(current(), word, ""));
  const form = el(
    "form",
    { class: "doubt" },
    warning ? el("p", {}, warning) : "",
    el("div", { class: "crops" }),
    el("div", { class: "keys" }, field, accept, key("✕", drop, { "aria-label": `Remove ${word}` })),
  );
  onSubmit(form, () => settle(word, field.value, act));
  return form;
}

function whyListIsInDoubt({ doubts, strays }) {
  if (strays.length) return `The reading left out ${listed(strays.map(quoted))}.`;
  return doubts.includes("unclear")
    ? "The picture is unclear, so words may be missing or wrong."
    : "A part of the screen is cut off or was not read, so words may be missing.";
}

function questions(sight, act) {
  const ask = (text, answer, part) => [
    el("p", {}, text),
    key(answer, () => act.edit(withChecked(current(), part))),
  ];
  const list = `${whyListIsInDoubt(sight)} Is the list below right?`;
  const log = "The log was not read whole. Are the moves below all there, and right?";
  return [
    ...(sight.doubts.some((doubt) => doubt !== "log")
      ? ask(list, "The list is right", "list")
      : []),
    ...(sight.doubts.includes("log") ? ask(log, "The moves are right", "log") : []),
  ];
}

export function showDoubts({ game }, act) {
  const doubts = doubtfulWords(game);
  rows = new Map(doubts.map((doubt) => [doubt.word, rows.get(doubt.word) ?? rowFor(doubt, act)]));
  for (const [word, row] of rows) $(".crops", row).replaceChildren(...cropsOf(game, word));
  const list = $("#doubtful-words");
  const wanted = [...rows.values()];
  const isShown =
    list.children.length === wanted.length && wanted.every((row) => row.parentNode === list);
  if (!isShown) redraw(list, wanted);
  redraw($("#doubtful-list"), game.sight && questions(game.sight, act));
  $("#doubts").hidden = !isDoubtful(game);
}
