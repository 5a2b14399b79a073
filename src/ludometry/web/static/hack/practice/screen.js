// The practice terminal's two columns. A word is a button. A pair answers to a pointer here, and
// has a button that a thumb or a keyboard can reach in the dock.
import { el } from "../../shared/dom.js";
import { WIDTH } from "../board/words.js";

/** Give what a click on a cell plays: its word, or the pair that opened last before it. */
function choiceAt(choices, at) {
  return choices.findLast(({ start, text }) => start <= at && at < start + text.length);
}

/** Cut one row into runs of cells that play the same. */
function runsOf(choices, rowStart) {
  const runs = [];
  for (let at = rowStart; at < rowStart + WIDTH; at++) {
    const choice = choiceAt(choices, at);
    if (!runs.length || runs.at(-1).choice !== choice) runs.push({ choice, cells: [] });
    runs.at(-1).cells.push(at);
  }
  return runs;
}

/** A word that wraps has two runs. The longer stands for it, or the first on a tie. */
function standsForWord({ choice, cells }) {
  const lead = 2 * cells.length - choice.text.length;
  return choice.move === choice.text && (lead > 0 || (lead === 0 && cells[0] === choice.start));
}

/** Give the two columns, and `lighting`, which gives the handlers that light a choice up. */
export function screenOf(practice, play) {
  const cells = [...practice.buffer].map((character) => el("span", {}, character));
  const choices = practice.isOver ? [] : [...practice.pairs, ...practice.words];

  function lighting({ start, text }) {
    const turn = (isOn) => () => {
      for (const cell of cells.slice(start, start + text.length))
        cell.classList.toggle("lit", isOn);
    };
    const [on, off] = [turn(true), turn(false)];
    return { onpointerenter: on, onpointerleave: off, onfocus: on, onblur: off };
  }

  function drawRun(run) {
    const { choice } = run;
    const content = run.cells.map((at) => cells[at]);
    if (!choice) return el("span", { "aria-hidden": true }, content);
    const acts = { onclick: () => play(choice.move), ...lighting(choice) };
    if (!standsForWord(run)) {
      return el("span", { ...acts, role: "button", "aria-hidden": true }, content);
    }
    const seen = el("span", { "aria-hidden": true }, content);
    const spoken = el("span", { class: "spoken" }, choice.text);
    return el("button", { ...acts, "data-key": choice.text }, seen, spoken);
  }

  const rows = Array.from({ length: cells.length / WIDTH }, (_, row) => {
    const address = `0x${(practice.address + WIDTH * row).toString(16).toUpperCase()} `;
    const margin = el("span", { class: "margin", "aria-hidden": true }, address);
    return el("div", {}, margin, runsOf(choices, WIDTH * row).map(drawRun));
  });
  const half = rows.length / 2;
  return {
    columns: [el("div", {}, rows.slice(0, half)), el("div", {}, rows.slice(half))],
    lighting,
  };
}
