// Questions about the open map. No edit waits for an answer, and no answer lands on another map.
import { api } from "../../shared/api.js";
import { cached, factionsOf, toDocument } from "../document/map.js";
import { desk, note, onChange } from "./desk.js";

const PAUSE = 120;
const RETRY = 3000;
const documentOf = cached(toDocument);
const followers = [];

export const aboutMap = () => ({ map: documentOf(desk.map), movement: desk.settings.movement });

export function playing() {
  return factionsOf(desk.map).filter((name) => !desk.settings.resting.includes(name));
}

/** Name the factions that play. None means all, as the server may know some that cannot begin. */
export function factionsAsked() {
  return playing().length === factionsOf(desk.map).length ? [] : playing();
}

const isSame = (ones, others) => ones.every((each, at) => each === others[at]);
const withText = async (reply) => (reply instanceof Blob ? { text: await reply.text() } : reply);
const onScreen = () => [desk.session, desk.map, desk.settings.movement];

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
  if (about[0] !== desk.session) return null;
  if (!isSame(about, onScreen())) throw new Error("The map changed meanwhile. Please ask again.");
  return { ...reply, about };
}

/**
 * Keep `desk.answers[name]` up to date, as {reply} or {error}, with one request at a time.
 *
 * `dependsOn` lists what the question depends on beside the map and its movement, or gives null
 * while there is nothing to ask.
 */
export function follow(name, { dependsOn, request }) {
  let asked = null;
  let isBusy = false;
  let timer;
  const subject = () => {
    const more = desk.map?.regions.length ? dependsOn() : null;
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
    const isUseful = subject() && sent[0] === desk.session && (answer.reply || !isDue());
    if (answer.error && answer.error.status !== 422) setTimeout(retry, RETRY);
    note(isUseful ? { [name]: { ...answer, about: sent.slice(0, 3) } } : {});
  }

  function retry() {
    if (desk.answers[name]?.error) asked = null;
    schedule();
  }

  function schedule() {
    if (subject() === null && desk.answers[name]) {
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
