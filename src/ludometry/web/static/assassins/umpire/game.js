// The game as the page last saw it, and the one way to change it.
import { question } from "../../shared/action.js";
import { $ } from "../../shared/dom.js";
import { asUmpire } from "../secret.js";
import { counted, named } from "../words.js";
import { ask, tell } from "./dialog.js";

const ROSTER_EVENTS = [
  "new",
  "sign_up",
  "join",
  "edit",
  "merge",
  "withdraw",
  "forget",
  "erase",
  "undo",
  "draw",
  "rules",
];
const MOST_TRIES = 4;
const PATIENCE_MILLISECONDS = 60_000;
let busyUntil = 0;

export const slug = location.pathname.split("/")[2];
export const call = (path, body) => asUmpire(`games/${slug}${path}`, body);

/** The replies `agenda`, `state`, `roster` and `rules`, with the `players` of the state by name. */
export const game = {};
/** Fires "change" when `game` has changed, and "acted" when that was this umpire's doing. */
export const changes = new EventTarget();

export const lastEventOf = (kinds, state = game.state) =>
  state?.events.findLast((event) => kinds.includes(event.kind))?.number;
export const isOver = () => game.state.winners.length > 0;
export const isRunning = () => game.state.drawn && !isOver();

/** Give the warning, if one is needed, for an action that a waiting claim might have changed. */
export function undecided() {
  const { waiting } = game.agenda;
  return waiting ? [`Still undecided, and so not counted: ${counted(waiting, "claim")}.`] : [];
}

const withoutTime = (agenda) => JSON.stringify({ ...agenda, now: null });

/** Add `entries`: the people under each name that plays, of whom a whole team has several. */
function withEntries(roster) {
  const entries = new Map(roster.people.map((person) => [person.entry, []]));
  for (const person of roster.people) entries.get(person.entry).push(person);
  return { ...roster, entries };
}

/** The agenda is cheap to ask for. The rest is fetched only when that shows a need. */
async function fetchGame({ anyway = false } = {}) {
  const agenda = await call("/agenda");
  if (!anyway && withoutTime(agenda) === withoutTime(game.agenda)) return { agenda };
  const state = await call("");
  const isSame = (kinds) => game.state && lastEventOf(kinds, state) === lastEventOf(kinds);
  const [roster, rules] = await Promise.all([
    isSame(ROSTER_EVENTS) ? game.roster : call("/roster").then(withEntries),
    isSame(["rules", "undo"]) ? game.rules : call("/rules"),
  ]);
  const players = new Map(state.players.map((player) => [player.name, player]));
  return { agenda, state, roster, rules, players };
}

export const refresh = question({
  ask: fetchGame,
  show(latest) {
    Object.assign(game, latest);
    $("#behind").hidden = true;
    if (latest.state) changes.dispatchEvent(new Event("change"));
  },
});

/** Refresh, and if that fails, say that the page is behind. */
async function catchUp() {
  busyUntil = Date.now() + PATIENCE_MILLISECONDS;
  try {
    await refresh();
  } catch (error) {
    const why =
      error.code === "needs_secret" ? "Its link was replaced. Ask for the new one." : error.message;
    $("#behind").textContent = `This page may be out of date. ${why}`;
    $("#behind").hidden = false;
  }
  busyUntil = 0;
}

/** A refresh drops the one before it, so on a slow line the poll must let that one finish. */
export function poll() {
  if (game.state && !document.hidden && Date.now() > busyUntil) catchUp();
}

/** Send a change. If other events came first, but left its basis as it was, send it again. */
async function send(body, firstSeen, stillHolds) {
  let seen = firstSeen;
  for (let tries = 1; ; tries += 1) {
    try {
      return await call("/events", { ...body, seen });
    } catch (error) {
      await catchUp();
      const isUnrelated = error.code === "stale" && stillHolds();
      if (!isUnrelated || seen === game.agenda.seen || tries === MOST_TRIES) throw error;
      seen = game.agenda.seen;
    }
  }
}

function announce({ event, changed, notices }, otherwise) {
  const targets = changed.length ? ` Targets changed for ${named(changed)}.` : "";
  tell(`${event?.text ?? otherwise}${targets}`, { warnings: notices });
}

/**
 * Record an event. Gives its outcome, or null if the umpire thought again or the view was stale.
 *
 * `asking`   is the question to ask first.
 * `restsOn`  gives what the action relies on, and it is refused if that has changed unseen.
 *            By default, what asks first rests on the whole game, and the rest on nothing.
 * `seen`     is the last event that was known when the question was worded.
 * `otherwise` is the news of a decision on a claim, if no event follows.
 */
export async function record(body, options = {}) {
  const { asking, restsOn, seen = game.agenda.seen, otherwise } = options;
  const basis = () => JSON.stringify(restsOn?.());
  const wasBasis = basis();
  const stillHolds = () => Boolean(restsOn) && basis() === wasBasis;
  if (asking && !(await ask(asking))) return null;
  let outcome;
  try {
    outcome = await send(body, asking || restsOn ? seen : null, stillHolds);
  } catch (error) {
    if (error.code === "offline") error.message += " It may have gone through: see the history.";
    if (error.code !== "stale") throw error;
    tell(error.message, { isRefusal: true }); // Its button may have gone with the old view.
    return null;
  }
  await catchUp();
  announce(outcome, otherwise);
  changes.dispatchEvent(new Event("acted"));
  if (outcome.amendment) await offerToAmend(outcome.amendment);
  return outcome;
}

function offerToAmend({ action, names, text }) {
  const yes = action === "revive" ? "Bring them back" : "Take them out";
  const whom = `That concerns ${named(names, 50)}.`;
  const asking = { title: "Put the end of that round right?", text: [text, whom], yes };
  const restsOn = () => names.map((name) => game.players.get(name)?.alive);
  return record({ kind: action, names }, { asking, restsOn });
}

/** Record a hit. If the rules say that it does not count, offer to count it anyway. */
export async function recordHit(body, options) {
  try {
    return await record(body, options);
  } catch (error) {
    if (error.field !== "force") throw error;
    const title = "By the rules, this does not count";
    const asking = { title, text: error.message, yes: "Count it as a kill" };
    return record({ ...body, force: true }, { ...options, asking });
  }
}
