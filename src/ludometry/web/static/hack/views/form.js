// The words and the settings. A setting acts at once. Typed words stay until they are taken or
// undone, whatever else happens.
import { $ } from "../../shared/dom.js";
import { recall, remember } from "../../shared/memory.js";
import { readPasted } from "../board/pasted.js";
import { splitWords } from "../board/words.js";
import { isSameTerminal, withWords } from "../terminal/edits.js";
import { pairsLeft, withPairsLeft } from "../terminal/game.js";
import { withReading } from "../terminal/readings.js";

export const form = $("#board");
const field = form.elements.words;
const DRAFT = "terminal-draft";
const SETTINGS = {
  attempts: {
    of: (game) => game.attempts,
    set: (game, attempts) => ({ ...game, attempts, ownAttempts: attempts }),
  },
  brackets: {
    of: pairsLeft,
    set: (game, left) => ({ ...withPairsLeft(game, left), arePairsOwn: true }),
  },
  refill_chance: {
    of: (game) => game.refillChance,
    set: (game, refillChance) => ({ ...game, refillChance }),
  },
};
let isTyped = Boolean(field.value); // Before the page was ready.
let countedFor = null; // The game as it was when the player last gave the number of pairs.

function setTyped(typed) {
  if (typed || isTyped) remember(DRAFT, typed ? field.value : "");
  isTyped = typed;
}

field.addEventListener("input", () => setTyped(true));
// A field that is left empty holds nothing to keep, and gets the game's words back.
field.addEventListener("blur", () => field.value.trim() || setTyped(false));

/** Put back words that were typed and not yet taken, since a phone may reload a page at any time. */
export async function restoreTyping() {
  const draft = await recall(DRAFT);
  if (draft && !isTyped) [field.value, isTyped] = [draft, true];
}

export const forgetTyping = () => setTyped(false);

export function showForm({ game }) {
  if (!isTyped) field.value = game.words.join(" ");
  for (const [name, setting] of Object.entries(SETTINGS)) {
    const input = form.elements[name];
    if (input.validity.valid && input.valueAsNumber !== setting.of(game)) {
      input.value = setting.of(game);
    }
  }
}

export const hasOtherWords = (game) =>
  isTyped && splitWords(field.value).join() !== game.words.join();

/** Say why the advice does not fit what the form holds, or give null if it does. */
export function whyOutdated(game) {
  if (hasOtherWords(game)) return "The words have changed since this advice was worked out.";
  const input = $("input:invalid", form);
  return input && `${input.labels[0].textContent} must be from ${input.min} to ${input.max}.`;
}

/** Take a setting that was just typed, if it is valid. */
export function withSetting(game, input) {
  if (!(input.name in SETTINGS && input.validity.valid)) return game;
  const edited = SETTINGS[input.name].set(game, input.valueAsNumber);
  if (input.name === "brackets") countedFor = edited;
  return edited;
}

/** Take the words, or the text of a whole screen. Throw if they cannot be used. */
export function withTypedWords(game) {
  const screen = readPasted(field.value);
  const edited = screen ? withReading(game, screen) : withWords(game, splitWords(field.value));
  setTyped(false);
  // A number of pairs that was typed along with the next terminal's words is meant for that.
  const wasJustCounted = countedFor?.moves === game.moves && countedFor.words === game.words;
  countedFor = null;
  return wasJustCounted ? SETTINGS.brackets.set(edited, pairsLeft(game)) : edited;
}

/** Take typed words if they can be used. Others stay in the field. */
export function withUsableWords(game) {
  try {
    return isTyped ? withTypedWords(game) : game;
  } catch (error) {
    if (error.field !== "words") throw error;
    return game;
  }
}

/** Take the words only if they are a correction of this game's. */
export const withTypedCorrections = (game) =>
  isSameTerminal(game, splitWords(field.value)) ? withUsableWords(game) : game;
