// The list of players, which draws only a screenful however many there are, and the form to add one.
import { fill, onSubmit } from "../../shared/action.js";
import { $, el } from "../../shared/dom.js";
import { counted, named, number } from "../words.js";
import { game, record } from "./game.js";
import {
  addressOf,
  byName,
  matcher,
  moment,
  offerDetails,
  redraw,
  searchable,
  tagsOf,
  withDetails,
} from "./parts.js";

const PAGE = 50;
const FILTERS = {
  all: () => true,
  alive: (player) => player.alive,
  out: (player) => !player.alive,
  overdue: (player) => player.overdue,
  open: (player) => player.open,
  paused: (player) => player.paused,
};
let index = { state: null, entries: [] };
let limit = PAGE;

/** Give everyone, the living first, with the text by which each is found. */
function entries() {
  if (index.state === game.state) return index.entries;
  const all = game.state.players.map((player) => {
    const members = game.roster.entries.get(player.name) ?? [];
    const group = members[0]?.group ?? "";
    const own = [player.name, player.pseudonym, player.team, group];
    const text = searchable(
      [...own, ...members.flatMap((each) => [each.name, each.email, each.phone])].join(" "),
    );
    return { player, group, members, text };
  });
  all.sort((a, b) => b.player.alive - a.player.alive || byName(a.player.name, b.player.name));
  index = { state: game.state, entries: all };
  return all;
}

function line({ player, group, members }) {
  const { name, team, kills, targets, deadline } = player;
  const about = [
    team !== name && team,
    members.length > 1 && named(members.map((member) => member.name)),
    group,
    game.state.drawn ? counted(kills, "kill") : members[0]?.email || "no email",
    deadline && `due ${moment(deadline)}`,
  ];
  const parts = [
    el("span", {}, el("strong", {}, name), " ", tagsOf(player)),
    el("small", {}, about.filter(Boolean).join(" · ")),
    el("small", {}, targets.length ? `Hunts ${named(targets)}` : ""),
  ];
  return el("li", {}, el("a", { href: addressOf(name) }, parts));
}

export function showPlayers() {
  const [matches, passes] = [matcher($("#search").value), FILTERS[$("#filter").value]];
  const found = entries().filter(({ player, text }) => passes(player) && matches(text));
  const shown = found.slice(0, limit);
  const isCut = found.length > limit;
  const count = found.length ? counted(found.length, "player") : "Nobody";
  $("#found").textContent = isCut ? `The first ${number(limit)} of ${count}` : count;
  $("#more-people").hidden = !isCut;
  redraw($("#people"), [shown, game.state.drawn], () => shown.map(line));
  const { groups } = game.roster;
  $("#known-groups").textContent = groups.length ? `The groups are ${named(groups)}.` : "";
  offerDetails($("#join"), game.rules.settings.details);
}

for (const field of [$("#search"), $("#filter")]) {
  field.oninput = () => {
    limit = PAGE;
    showPlayers();
  };
}
$("#more-people").onclick = () => {
  limit += 4 * PAGE;
  showPlayers();
};

onSubmit($("#join"), async ({ name, police, ...values }) => {
  await record({ kind: "join", name, police: Boolean(police), ...withDetails(values) });
  $("#join").elements.police.checked = false;
  for (const field of $("#join").querySelectorAll("input:not([type=checkbox])")) fill(field, "");
});
