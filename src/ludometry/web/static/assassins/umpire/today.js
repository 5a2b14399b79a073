// The first view: what needs a decision, what comes next, and what has just happened.
import { onClick } from "../../shared/action.js";
import { $, el } from "../../shared/dom.js";
import { counted, named } from "../words.js";
import { showClaims } from "./claims.js";
import { endRound } from "./controls.js";
import { tell } from "./dialog.js";
import { call, game, isOver, record, undecided } from "./game.js";
import { showKillForm } from "./kill.js";
import { showOpening } from "./opening.js";
import { action, linksTo, moment, redraw, timed } from "./parts.js";

const MOST_LINKED = 20;
const LATEST = 4;
const OVERDUE_MEANS = {
  listed: "Remove them, or open a player's page to move their deadline.",
  open: "Anyone may kill them until they make a kill.",
  removed: "The game has left them to you, since claims wait or nobody else is left.",
};
const card = $("#decisions");

const duePlans = () => game.agenda.next.filter((plan) => plan.due);

export function decisionsWaiting() {
  const alerts = [game.state.problems, game.agenda.overdue, duePlans()];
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
    record({ kind: "remove_overdue", overdue }, { asking, restsOn: () => game.agenda.overdue });
  const more = overdue.length > MOST_LINKED ? ` and ${overdue.length - MOST_LINKED} more` : "";
  const advice = OVERDUE_MEANS[game.rules.settings.overdue];
  const words = ["Overdue: ", ...linksTo(overdue.slice(0, MOST_LINKED)), `${more}. ${advice}`];
  return alert(words, action("Remove them", remove, card));
}

function delay({ at, text, held }) {
  const words = `Due since ${moment(at)}: ${text} ${held || "It will happen in a moment."}`;
  return held ? alert(words, action("End the round now", endRound, card)) : alert(words);
}

function showAlerts() {
  const [{ problems }, { overdue }, due] = [game.state, game.agenda, duePlans()];
  redraw($("#alerts"), [problems, overdue, due, undecided(), game.rules.settings.overdue], () => [
    ...(problems.length ? [stall(problems)] : []),
    ...due.map(delay),
    ...(overdue.length ? [lateness(overdue)] : []),
  ]);
}

function showTimes() {
  const plans = game.agenda.next.filter((plan) => !plan.due);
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
