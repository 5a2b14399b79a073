// The game and the steps that led to it, kept in the browser and the same in every tab.
import { recall, remember } from "../../shared/memory.js";
import { distinct, inCapitals } from "../board/words.js";
import { BLANK, withoutMove, withPairsLeft, withRefillAfter } from "./game.js";

const KEYS = { steps: "terminal", picture: "terminal-picture", ofVersion1: "hack" };
const MOST_STEPS = 50;
const otherTabs = new BroadcastChannel(KEYS.steps);
const pictures = new Map(); // From a picture's id to {blob, url}.
let steps = [BLANK];
let onChange;

export const current = () => steps.at(-1);
export const canUndo = () => steps.length > 1 || current().moves.length > 0;
export const urlOf = (picture) => pictures.get(picture?.id)?.url;

/** Version 1 of the page kept each step as a request to the API. */
function fromVersion1(request) {
  const guesses = request.tried.map(([word, likeness]) => ({ kind: "guess", word, likeness }));
  const duds = request.duds.map((word) => ({ kind: "dud", word }));
  let game = {
    ...BLANK,
    words: distinct(request.words.map(inCapitals)),
    moves: [...guesses, ...duds].map((move) => ({ ...move, word: inCapitals(move.word) })),
    attempts: request.attempts,
    refillChance: request.refill_chance,
  };
  if (request.refilled_after !== null) game = withRefillAfter(game, request.refilled_after);
  return withPairsLeft(game, request.brackets);
}

/** Hold a picture for as long as a step shows it. Only the current one outlasts the page. */
export function holdPicture(blob, id = `${Date.now()}-${Math.random()}`) {
  if (!pictures.has(id)) pictures.set(id, { blob, url: URL.createObjectURL(blob) });
  return id;
}

function dropUnusedPictures() {
  const used = steps.map((game) => game.sight?.picture?.id);
  for (const [id, { url }] of pictures) {
    if (used.includes(id)) continue;
    URL.revokeObjectURL(url);
    pictures.delete(id);
  }
}

async function keep(newSteps) {
  const earlierPicture = current().sight?.picture?.id;
  steps = newSteps.slice(-MOST_STEPS);
  dropUnusedPictures();
  const id = current().sight?.picture?.id;
  const saving = [remember(KEYS.steps, steps)];
  if (id !== earlierPicture) saving.push(remember(KEYS.picture, [pictures.get(id)?.blob, id]));
  onChange();
  await Promise.all(saving);
  otherTabs.postMessage("changed");
}

export function take(game) {
  const isNew = JSON.stringify(game) !== JSON.stringify(current());
  return keep(isNew ? [...steps, game] : steps);
}

/** With no step left to take back, the last move goes. */
export function undo() {
  if (steps.length > 1) return keep(steps.slice(0, -1));
  return keep([withoutMove(current(), current().moves.length - 1)]);
}

async function load() {
  const before = steps;
  const [saved, [blob, id] = [], old = []] = await Promise.all(Object.values(KEYS).map(recall));
  if (steps !== before) return; // The player was quicker.
  if (blob) holdPicture(blob, id);
  steps = saved ?? (old.length ? old.map(fromVersion1) : [BLANK]);
  onChange();
}

/** Load what was kept. `listener` is called then, and after every change. */
export function open(listener) {
  onChange = listener;
  otherTabs.onmessage = load;
  return load();
}
