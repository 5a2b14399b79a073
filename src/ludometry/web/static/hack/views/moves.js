// Every move, each of which can be changed or removed.
import { $, el, setOptions } from "../../shared/dom.js";
import { counted } from "../board/wording.js";
import { distinct, lengthOf } from "../board/words.js";
import { usesAttempt, withMoveChanged, withoutMove, withRefillAfter } from "../terminal/game.js";
import { current } from "../terminal/store.js";
import { key, redraw } from "./parts.js";

const upTo = (last) => Array.from({ length: last + 1 }, (_, number) => number);

function choice(label, options, chosen, choose) {
  const select = el("select", { "aria-label": label, "data-key": label });
  setOptions(select, options, String(chosen));
  select.onchange = () => choose(select.value);
  return select;
}

function controls(game, at, topic, act) {
  const move = game.moves[at];
  const name = `move ${at + 1}`;
  const change = (changes) => act.edit(withMoveChanged(current(), at, changes));
  const words = distinct([...game.words, move.word].filter(Boolean));
  switch (move.kind) {
    case "guess": {
      const length = lengthOf(move.word);
      const scores = upTo(length).map((n) => [n, n < length ? `= ${n}` : "Won"]);
      return [
        choice(`Word of ${name}`, words, move.word, (word) => change({ word, isGone: false })),
        choice(`Likeness of ${name}`, scores, move.likeness, (n) =>
          change({ likeness: Number(n) }),
        ),
      ];
    }
    case "dud":
      return [
        choice(`Word of ${name}`, [...words, ["", "Unknown"]], move.word ?? "", (word) =>
          change({ word: word || null }),
        ),
        el("span", {}, "dud"),
      ];
    case "refill": {
      const times = upTo(game.moves.filter(usesAttempt).length);
      const options = times.map((n) => [n, `Tries reset after ${counted(n, "guess", "guesses")}`]);
      const now = game.moves.slice(0, at).filter(usesAttempt).length;
      const moveTo = (n) => act.edit(withRefillAfter(game, Number(n)));
      return [choice("Time of the refill", options, now, moveTo)];
    }
    case "lost":
      return [
        choice(
          `Word of ${name}`,
          [["", "An attempt that is not in the log"], ...words],
          topic?.at === at ? topic.word : "",
          (word) => act.ask(word ? { name: "likeness", word, at } : null),
        ),
      ];
    default:
      return [el("span", {}, "A pair that did nothing")];
  }
}

export function showMoves({ game, topic }, act) {
  const rows = game.moves.map((_, at) => {
    const label = `Remove move ${at + 1}`;
    const remove = () => act.edit(withoutMove(game, at));
    return el("li", {}, controls(game, at, topic, act), key("✕", remove, { "aria-label": label }));
  });
  $("#moves").hidden = !rows.length;
  redraw($("#moves ol"), rows);
}
