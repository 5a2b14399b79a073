// Requests about the open map, and the three edits that need the server's geometry.
// No edit waits for an answer, and no answer lands on another map.
import { api, formData } from "../../shared/api.js";
import { cached, factionsOf, fromDocument, settled, toDocument } from "../document/map.js";
import { nextName } from "../document/regions.js";
import { edit, note, onChange, state } from "./state.js";

const PAUSE = 120;
const RETRY = 3000;
const documentOf = cached(toDocument);
const followers = [];

export const aboutMap = () => ({ map: documentOf(state.map), movement: state.settings.movement });

export function playing() {
  return factionsOf(state.map).filter((name) => !state.settings.resting.includes(name));
}

/** Name the factions that play. None means all, as the server may know some that cannot begin. */
export function factionsAsked() {
  return playing().length === factionsOf(state.map).length ? [] : playing();
}

const isSame = (ones, others) => ones.every((each, at) => each === others[at]);
const withText = async (reply) => (reply instanceof Blob ? { text: await reply.text() } : reply);
const onScreen = () => [state.session, state.map, state.settings.movement];

/** Say whether an answer is about the map as it is now. */
export const isCurrent = (answer) => Boolean(answer) && isSame(answer.about, onScreen());

/**
 * Wait for the answer to a request about the map as it is now.
 *
 * If the map is edited meanwhile, this fails and says why. If another is opened, it gives null.
 */
export async function ask(path, body) {
  const about = onScreen();
  const reply = await api(`maps/${path}`, body)
    .then(withText)
    .catch((error) => {
      if (isSame(about, onScreen())) throw error;
    });
  if (about[0] !== state.session) return null;
  if (!isSame(about, onScreen())) throw new Error("The map changed meanwhile. Please ask again.");
  return { ...reply, about };
}

/**
 * Keep `state.answers[name]` up to date, as {reply} or {error}, with one request at a time.
 *
 * `dependsOn` lists what the question depends on beside the map and its movement, or gives null
 * while there is nothing to ask.
 */
export function follow(name, { dependsOn, request }) {
  let asked = null;
  let isBusy = false;
  let timer;
  const subject = () => {
    const more = state.map?.regions.length ? dependsOn() : null;
    return more && [...onScreen(), ...more];
  };
  const isDue = () => subject() !== null && !(asked && isSame(subject(), asked));

  async function send() {
    if (!isDue()) return;
    const [path, body] = request();
    const sent = subject();
    asked = sent;
    isBusy = true;
    const answer = await api(`maps/${path}`, body, {}, { quiet: true }).then(
      (reply) => ({ reply }),
      (error) => ({ error }),
    );
    isBusy = false;
    const isUseful = subject() && sent[0] === state.session && (answer.reply || !isDue());
    if (answer.error && answer.error.status !== 422) setTimeout(retry, RETRY);
    note(isUseful ? { [name]: { ...answer, about: sent.slice(0, 3) } } : {});
  }

  function retry() {
    if (state.answers[name]?.error) asked = null;
    schedule();
  }

  function schedule() {
    if (subject() === null && state.answers[name]) {
      asked = null;
      note({ [name]: undefined });
    }
    clearTimeout(timer);
    if (!isBusy && isDue()) timer = setTimeout(send, PAUSE);
  }

  followers.push(() => isBusy || isDue());
  onChange(schedule);
}

export const isWaiting = () => followers.some((isPending) => isPending());

const placed = () => toDocument(settled(state.map));

async function reshape(path, body, chosen) {
  const reply = await ask(path, body);
  if (!reply) return;
  const next = ({ suggestions, faults, file, picture }) => ({
    ...fromDocument(reply.map),
    suggestions,
    faults,
    file,
    picture,
  });
  edit(next, { selection: [chosen] });
}

export const merge = (names) => reshape("merge", { map: placed(), names }, names[0]);

export function split(name, line) {
  const half = nextName(state.map);
  return reshape("split", { map: placed(), name, line, new_name: half }, half);
}

export function pick([x, y]) {
  const name = nextName(state.map);
  const map = new File([JSON.stringify(placed())], "the map");
  const picture = new File([state.picture.blob], state.picture.file);
  return reshape("pick", formData({ map, picture, x, y, name }), name);
}
