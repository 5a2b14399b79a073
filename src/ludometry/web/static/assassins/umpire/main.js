// The umpire's page: its figures, and the views between which the # in the address chooses.
import { $, el, terms } from "../../shared/dom.js";
import { offerNotifications } from "../notifications.js";
import { unlock } from "../secret.js";
import { number } from "../words.js";
import { showRulesView } from "./controls.js";
import { call, changes, game, isOver, isRunning, poll, refresh } from "./game.js";
import { showHistory } from "./history.js";
import { moment, redraw } from "./parts.js";
import { showPerson } from "./person.js";
import { showPlayers } from "./players.js";
import { showTell } from "./tell.js";
import { decisionsWaiting, showToday } from "./today.js";

const POLL_MILLISECONDS = 10_000;
const MANY_PLAYERS = 30;
const VIEWS = {
  today: { tab: "today", show: showToday },
  players: { tab: "players", show: showPlayers },
  person: { tab: "players", show: showPerson },
  tell: { tab: "tell", show: showTell },
  game: { tab: "game" },
  rules: { tab: "game", show: showRulesView },
  history: { tab: "history", show: showHistory },
};

/** What a template's data-when may name. */
function conditions({ drawn, commitment, takes_sign_ups, paused, purge, players, hides_targets }) {
  return {
    drawn,
    undrawn: !drawn,
    running: isRunning(),
    over: isOver(),
    unfinished: !isOver(),
    sealed: commitment,
    unsealed: !commitment,
    open: takes_sign_ups,
    closed: !takes_sign_ups,
    paused,
    "no-pause": !paused,
    purge,
    "no-purge": !purge,
    hiding: hides_targets,
    large: players.length > MANY_PLAYERS,
  };
}

function figures({ state, agenda }) {
  const players = state.players.filter((player) => !player.police);
  const living = players.filter((player) => player.alive);
  const teams = new Set(living.map((player) => player.team).filter(Boolean));
  const hasRounds = isRunning() && (state.round > 1 || state.round_ends || state.quota);
  const until = (end) => (end ? `until ${moment(end)}` : "until you end it");
  const all = [
    [!state.drawn, "Signed up", number(players.length)],
    [state.drawn, "Alive", `${number(living.length)} of ${number(players.length)}`],
    [teams.size && teams.size < players.length, "Teams", number(teams.size)],
    [hasRounds, "Round", String(state.round)],
    [hasRounds && state.quota, "Quota", String(state.quota)],
    [state.paused, "Paused", el("small", {}, until(agenda.pause_ends))],
    [state.purge, "Purge", el("small", {}, until(agenda.purge_ends))],
    [state.winner, "Winner", state.winner],
  ];
  return all.filter(([applies]) => applies).map(([, ...pair]) => el("div", {}, terms([pair])));
}

function showFrame() {
  const holds = conditions(game.state);
  for (const part of document.querySelectorAll("[data-when]")) {
    part.hidden = !part.dataset.when.split(" ").every((name) => holds[name]);
  }
  for (const zone of document.querySelectorAll("[data-zone]")) {
    zone.textContent = game.agenda.timezone;
  }
  const waiting = decisionsWaiting();
  Object.assign($("#to-decide"), { hidden: !waiting, textContent: Math.min(waiting, 99) });
  $("#title").textContent = game.state.title;
  document.title = `${waiting ? `(${waiting}) ` : ""}${game.state.title} · Umpire`;
  $("#figures").replaceChildren(...figures(game));
  const teams = game.state.players.map((player) => player.team).filter(Boolean);
  const whole = game.roster.people.filter((each) => each.entry !== each.name);
  suggest($("#teams"), [...new Set([...teams, ...whole.map((each) => each.entry)])]);
  suggest($("#groups"), game.roster.groups);
}

function suggest(list, names) {
  redraw(list, names, () => names.map((name) => el("option", { value: name })));
}

/** Show the view that the address names, and give it. */
function showView() {
  const person = new URLSearchParams(location.hash.slice(1)).get("player");
  const asked = person === null ? location.hash.slice(1) : "person";
  const name = Object.hasOwn(VIEWS, asked) ? asked : "today";
  for (const view of document.querySelectorAll("[data-view]")) {
    view.hidden = view.dataset.view !== name;
  }
  for (const tab of $("#tabs").children) {
    tab.ariaCurrent = tab.hash === `#${VIEWS[name].tab}` ? "page" : null;
  }
  VIEWS[name].show?.(person);
  return $(`[data-view=${name}]`);
}

/** Back returns to where one was in a list, and a link opens its view at the top. */
function onNavigation() {
  if (!game.state || location.hash === "#main") return;
  $("#problem")?.remove();
  showView().focus({ preventScroll: true });
  const belowFigures = $("#figures").offsetTop + $("#figures").offsetHeight;
  scrollTo(0, history.state?.scrolled ?? Math.min(scrollY, belowFigures));
  changes.dispatchEvent(new Event("moved"));
}

changes.addEventListener("change", () => {
  showFrame();
  showView();
});
history.scrollRestoration = "manual";
document.addEventListener("click", (click) => {
  if (click.target.closest("a[href^='#']")) history.replaceState({ scrolled: scrollY }, "");
});
addEventListener("hashchange", onNavigation);
addEventListener("online", poll);
document.addEventListener("visibilitychange", poll);
setInterval(poll, POLL_MILLISECONDS);
await unlock(async () => {
  await refresh();
  changes.dispatchEvent(new Event("moved"));
  offerNotifications((body) => call("/push", body));
});
