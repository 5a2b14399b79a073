// The first view: what needs a decision, what comes next, and what has just happened.
import { onClick } from "../../shared/action.js";
import { $, el } from "../../shared/dom.js";
import { counted, named } from "../words.js";
import { showClaims } from "./claims.js";
import { endGame, endRound } from "./controls.js";
import { tell } from "./dialog.js";
import { call, game, isOver, record, refresh, undecided } from "./game.js";
import { showKillForm } from "./kill.js";
import { showOpening } from "./opening.js";
import { action, linksTo, moment, redraw, timed } from "./parts.js";
import { forget } from "./person.js";

const MOST_LINKED = 20;
const LATEST = 4;
const MOST_PLANS = 5;
const OVERDUE_MEANS = {
  listed: "Remove them, or open a player's page to move their deadline.",
  open: "Anyone may kill them until they make a kill.",
  removed: "The game has left them to you.",
};
const card = $("#decisions");

const erasures = () => game.agenda.next.filter((plan) => plan.action === "erase");
const duePlans = () => game.agenda.next.filter((plan) => plan.due);

const BY_HAND = {
  round: ["End the round now", () => endRound()],
  end_purge: ["End the purge now", () => record({ kind: "end_purge" })],
  resume: ["Resume the game now", () => record({ kind: "resume" })],
  end: ["End the game now", () => endGame("points")],
};

/** Give the server's public address, if the game's links lead elsewhere. */
const newAddress = ({ address, server_address }) =>
  server_address === address ? "" : server_address;

export function decisionsWaiting() {
  const { state, agenda } = game;
  const alerts = [
    state.problems,
    agenda.overdue,
    duePlans(),
    erasures(),
    agenda.asking_to_be_forgotten,
    state.hidden_details,
    newAddress(state),
  ];
  return game.agenda.waiting + alerts.filter((each) => each.length).length;
}

function alert(words, ...buttons) {
  return el("div", { class: "notice" }, el("p", {}, words), el("p", { class: "keys" }, buttons));
}

function stall(problems) {
  const text = "Those without a target or a hunter get one, so some targets will change.";
  const asking = { title: "Repair the targets?", text, yes: "Repair" };
  const repair = () => record({ kind: "repair" }, { asking, restsOn: () => game.state.problems });
  return alert(problems.join(" "), action("Repair", repair, card));
}

function lateness(overdue) {
  const asking = {
    title: `Remove ${counted(overdue.length, "overdue player")}?`,
    text: [`${named(overdue, 50)} will be out.`, "Their hunters get new targets.", ...undecided()],
    yes: "Remove",
  };
  const remove = () =>
    record(
      { kind: "remove_overdue", names: overdue },
      { asking, restsOn: () => game.agenda.overdue },
    );
  const more = overdue.length > MOST_LINKED ? ` and ${overdue.length - MOST_LINKED} more` : "";
  const advice = OVERDUE_MEANS[game.rules.settings.overdue];
  const words = ["Overdue: ", ...linksTo(overdue.slice(0, MOST_LINKED)), `${more}. ${advice}`];
  const excuses = Object.entries(game.agenda.excuses);
  for (const why of new Set(excuses.map(([, excuse]) => excuse))) {
    const names = excuses.filter(([, excuse]) => excuse === why).map(([name]) => name);
    words.push(` Nothing happens to ${named(names)} unless you decide so, since ${why}.`);
  }
  return alert(words, action("Remove them", remove, card));
}

function delay({ at, text, held, action: kind }) {
  const words = `Due since ${moment(at)}: ${text} ${held || "It will happen in a moment."}`;
  return held ? alert(words, action(...BY_HAND[kind], card)) : alert(words);
}

function wish(name) {
  const button = action("Forget them", () => forget(name), card);
  return alert([...linksTo([name]), " asks to be forgotten."], button);
}

function erasure({ at }) {
  const keep = () => record({ kind: "rules", rules: { erase_days: null } });
  const words = `Contact details and photos will be erased on ${moment(at)}, as the sign-up page said.`;
  return alert(words, action("Keep them", keep, card));
}

function hiddenDetails(hidden) {
  const { details } = game.rules.settings;
  const choose = (chosen) => () => record({ kind: "rules", rules: { details: chosen } });
  return alert(
    `Hunters no longer see ${named(hidden, 100)}, which nobody may have chosen to show. Under Rules and calendar you can choose them one by one.`,
    action("Keep them hidden", choose(details), card),
    action("Show them again", choose([...details, ...hidden]), card),
  );
}

function otherAddress(address) {
  async function move() {
    await call("/address", { address });
    await refresh({ anyway: true });
    tell(`The players' links now start with ${address}. Mail them, or print new cards.`);
  }
  const words = `The players' links and cards lead to ${game.state.address}, but this server is at ${address}.`;
  return alert(words, action("Move the game here", move, card));
}

function showAlerts() {
  const [{ problems, hidden_details }, { overdue, excuses }] = [game.state, game.agenda];
  const [due, address] = [duePlans(), newAddress(game.state)];
  const facts = [
    problems,
    hidden_details,
    overdue,
    excuses,
    due,
    address,
    undecided(),
    game.rules,
    game.agenda.asking_to_be_forgotten,
    erasures(),
  ];
  redraw($("#alerts"), facts, () => [
    ...(address ? [otherAddress(address)] : []),
    ...(hidden_details.length ? [hiddenDetails(hidden_details)] : []),
    ...(problems.length ? [stall(problems)] : []),
    ...(overdue.length ? [lateness(overdue)] : []),
    ...game.agenda.asking_to_be_forgotten.map(wish),
    ...erasures().map(erasure),
    ...due.map(delay),
  ]);
  $("#round-end").hidden = !due.some((plan) => plan.held && plan.action === "round");
}

function showTimes() {
  const plans = game.agenda.next.filter((plan) => !plan.due).slice(0, MOST_PLANS);
  $("#no-plans").hidden = plans.length > 0 || !game.state.drawn;
  redraw($("#plans"), plans, () => plans.map(({ at, text }) => timed(moment(at), text)));
  const latest = game.state.events.filter((event) => !event.cancelled).slice(-LATEST);
  redraw($("#latest"), latest, () =>
    latest.toReversed().map(({ time, text }) => timed(moment(time), text)),
  );
}

export function showToday() {
  const { winners, drawn } = game.state;
  $("#winners").textContent = `${named(winners)} ${winners.length > 1 ? "share the win" : "won"}`;
  $("#to-kill").hidden = !drawn || !game.agenda.waiting;
  $("#calm").hidden = decisionsWaiting() > 0;
  card.classList.toggle("idle", (isOver() || !drawn) && !decisionsWaiting());
  showAlerts();
  showClaims();
  showTimes();
  if (drawn) showKillForm();
  else showOpening();
}

$("#to-kill").onclick = () => $("#kill").scrollIntoView();
onClick($("#archive"), async () => {
  await call("/archive", { archived: true });
  tell("The game is archived. Its pages still work, and the list of games can bring it back.");
});
