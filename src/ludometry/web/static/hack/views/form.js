// The words and the settings. What is typed stays until it is taken, whatever else happens.
import { $ } from "../../shared/dom.js";
import { readPasted } from "../board/pasted.js";
import { splitWords } from "../board/words.js";
import { isSameTerminal, withWords } from "../terminal/edits.js";
import { pairsLeft, withPairsLeft } from "../terminal/game.js";
import { fromPasted } from "../terminal/readings.js";

export const form = $("#board");
const SETTINGS = {
  attempts: (game, attempts) => ({ ...game, attempts }),
  brackets: withPairsLeft,
  refill_chance: (game, refillChance) => ({ ...game, refillChance }),
};
const typedIn = new Set(form.elements.words.value ? ["words"] : []); // Before the page was ready.

form.addEventListener("input", ({ target }) => typedIn.add(target.name));
export const forgetTyping = () => typedIn.clear();

export function showForm({ game }) {
  const values = {
    words: game.words.join(" "),
    attempts: game.attempts,
    brackets: pairsLeft(game),
    refill_chance: game.refillChance,
  };
  for (const [name, value] of Object.entries(values)) {
    if (!typedIn.has(name)) form.elements[name].value = value;
  }
}

/** Take the settings that were typed, if they are valid. */
export function withTypedSettings(game) {
  let edited = game;
  for (const [name, withSetting] of Object.entries(SETTINGS)) {
    const field = form.elements[name];
    if (field.validity.valid && typedIn.delete(name)) {
      edited = withSetting(edited, field.valueAsNumber);
    }
  }
  return edited;
}

/** Take the words, or the text of a whole screen. Throw if they cannot be used. */
export function withTypedWords(game) {
  const text = form.elements.words.value;
  const screen = readPasted(text);
  const edited = screen ? fromPasted(screen) : withWords(game, splitWords(text));
  typedIn.delete("words");
  return edited;
}

/** Take the words only if they are a usable correction of this game's. Others stay in the field. */
export function withTypedCorrections(game) {
  const words = splitWords(form.elements.words.value);
  if (!(typedIn.has("words") && isSameTerminal(game.words, words))) return game;
  try {
    return withTypedWords(game);
  } catch (error) {
    if (error.field !== "words") throw error;
    return game;
  }
}
