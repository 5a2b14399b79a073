// The game and the steps that led to it, kept in the browser and the same in every tab.
import { recall, remember } from "../../shared/memory.js";
import { distinct, inCapitals } from "../board/words.js";
import { isSameTerminal } from "./edits.js";
import { BLANK, withPairsLeft, withRefillAfter } from "./game.js";

const KEYS = { steps: "terminal", picture: "terminal-picture", ofVersion1: "hack" };
const MOST_STEPS = 50;
const otherTabs = new BroadcastChannel(KEYS.steps);
const pictures = new Map(); // From a picture's id to {blob, url}.
let steps = [BLANK];
let onChange;
let onSaved;

export const current = () => steps.at(-1);
/** Undo stays at one terminal, and never takes its words away. */
export const canUndo = () => steps.at(-2)?.id === current().id && steps.at(-2).words.length > 0;
export const lastTerminal = () =>
  steps.findLast((game) => game.id !== current().id && game.words.length);
export const urlOf = (picture) => pictures.get(picture?.id)?.url;

/** Version 1 of the page kept each step as a request to the API. */
function fromVersion1(request) {
  const guesses = request.tried.map(([word, likeness]) => ({ kind: "guess", word, likeness }));
  const duds = request.duds.map((word) => ({ kind: "dud", word }));
  let game = {
    ...BLANK,
    id: undefined,
    words: distinct(request.words.map(inCapitals)),
    moves: [...guesses, ...duds].map((move) => ({ ...move, word: inCapitals(move.word) })),
    attempts: request.attempts,
    refillChance: request.refill_chance,
  };
  if (request.refilled_after !== null) game = withRefillAfter(game, request.refilled_after);
  return withPairsLeft(game, request.brackets);
}

/** Version 2 did not say which steps are of one terminal, nor what its doubts were about. */
function fromVersion2(old) {
  let id = 0;
  return old.map((game, at) => {
    if (game.id !== undefined) return game;
    if (at && !isSameTerminal(old[at - 1], game.words)) id = Math.random();
    const doubts = game.sight?.isDoubtful ? [game.sight.picture ? "unclear" : "partial"] : [];
    const sight = game.sight && { ...game.sight, doubts };
    const ownAttempts = sight ? BLANK.attempts : game.attempts;
    return { ...BLANK, ...game, id, sight, ownAttempts, arePairsOwn: !sight && game.pairs > 0 };
  });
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
  const [isSaved] = await Promise.all(saving);
  onSaved(Boolean(isSaved));
  otherTabs.postMessage("changed");
}

export function take(game) {
  const isNew = JSON.stringify(game) !== JSON.stringify(current());
  return keep(isNew ? [...steps, game] : steps);
}

export const undo = () => canUndo() && keep(steps.slice(0, -1));

/** Go to the terminal before this one, which then becomes the last. Both keep their steps. */
export function bringBack() {
  const { id } = lastTerminal();
  const others = steps.filter((game) => game.id !== id && game.words.length);
  return keep([...others, ...steps.filter((game) => game.id === id)]);
}

async function load() {
  const before = steps;
  const [saved, [blob, id] = [], old = []] = await Promise.all(Object.values(KEYS).map(recall));
  if (steps !== before) return; // The player was quicker.
  if (blob) holdPicture(blob, id);
  steps = fromVersion2(saved ?? (old.length ? old.map(fromVersion1) : steps));
  onChange();
}

/** Load what was kept. `listener` is called then, and after every change. */
export function open(listener, whetherSaved) {
  [onChange, onSaved] = [listener, whetherSaved];
  otherTabs.onmessage = load;
  return load();
}
