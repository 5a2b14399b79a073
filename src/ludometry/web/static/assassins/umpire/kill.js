// The form that records a kill. What is chosen in it stays chosen, whatever happens in the game.
import { onSubmit } from "../../shared/action.js";
import { $, el } from "../../shared/dom.js";
import { number } from "../words.js";
import { game, recordHit } from "./game.js";
import { byName, matcher, redraw, searchable } from "./parts.js";

const MOST_OFFERED = 200;
const form = $("#kill");
const { killer, victim } = form.elements;
const finders = new Map([
  [killer, $("#find-killer")],
  [victim, $("#find-victim")],
]);

function relation(player) {
  const hitter = game.players.get(killer.value);
  if (!player.alive) return "Out";
  if (hitter?.targets.includes(player.name)) return "Their targets";
  if (player.targets.includes(hitter?.name)) return "Their hunters";
  return player.open ? "Open to all" : "Others";
}

/** Refill a list, in groups under these headings, and give the names that were searched for. */
function offer(select, players, headings, headingOf) {
  const matches = matcher(finders.get(select).value);
  const found = players.filter(({ name, pseudonym }) =>
    matches(searchable(`${name} ${pseudonym}`)),
  );
  const chosen = game.players.get(select.value);
  const groups = headings.map((heading) => {
    const names = found.filter((each) => headingOf(each) === heading).map((each) => each.name);
    const offered = names.sort(byName).slice(0, MOST_OFFERED);
    if (chosen && headingOf(chosen) === heading && !offered.includes(chosen.name)) {
      offered.unshift(chosen.name);
    }
    const isCut = names.length > MOST_OFFERED;
    return [isCut ? `${heading}: ${MOST_OFFERED} of ${number(names.length)}` : heading, offered];
  });
  const option = (name) => new Option(name, name);
  redraw(select, groups, () => [
    new Option("Choose…", ""),
    ...groups
      .filter(([, names]) => names.length)
      .map(([label, names]) => el("optgroup", { label }, names.map(option))),
  ]);
  select.value = chosen?.name ?? "";
  return found.map((player) => player.name);
}

function offerKillers() {
  const [alive, out] = ["Alive", "Out, for a kill that came first"];
  return offer(killer, game.state.players, [alive, out], (each) => (each.alive ? alive : out));
}

function offerVictims() {
  const others = game.state.players.filter((each) => each.alive && each.name !== killer.value);
  const headings = ["Their targets", "Their hunters", "Open to all", "Others", "Out"];
  return offer(victim, others, headings, relation);
}

export function showKillForm() {
  offerKillers();
  offerVictims();
}

function chooseIfAlone(select, names) {
  if (names.length === 1) select.value = names[0];
}

killer.onchange = offerVictims;
finders.get(killer).oninput = () => {
  chooseIfAlone(killer, offerKillers());
  offerVictims();
};
finders.get(victim).oninput = () => chooseIfAlone(victim, offerVictims());

onSubmit(form, async (values) => {
  const hit = { kind: "kill", killer: values.killer, names: [values.victim], at: values.at };
  const restsOn = () => {
    const pair = [values.killer, values.victim].map((name) => game.players.get(name));
    return [pair, game.state.purge, game.state.paused];
  };
  if (!(await recordHit(hit, { restsOn }))) return;
  form.reset();
  showKillForm();
});
