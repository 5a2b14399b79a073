// One player's page: all that is known of them, and what can be done to them.
import { fill, onClick, onSubmit, question } from "../../shared/action.js";
import { formData } from "../../shared/api.js";
import { $, el, notices, save, setOptions, terms } from "../../shared/dom.js";
import { counted, named } from "../words.js";
import { moveDeadline } from "./controls.js";
import { ask, tell } from "./dialog.js";
import { call, game, isOver, isRunning, record } from "./game.js";
import { eventLine } from "./history.js";
import {
  action,
  addressOf,
  copyable,
  linksTo,
  moment,
  offerDetails,
  redraw,
  tagsOf,
  timed,
  withDetails,
} from "./parts.js";

const editor = $("#edit");
/** The name in the address, and the person that is shown for it. */
let [name, person] = [null, null];

const about = (path) => `${path}?name=${encodeURIComponent(name)}`;
const act = (kind, more) => record({ kind, names: [name], ...more });

function removePerson(who) {
  const { drawn } = game.state;
  const hunters = () => game.state.players.filter((each) => each.targets.includes(who));
  const names = hunters().map((each) => each.name);
  const text = drawn
    ? [
        "They are out, with no credit to anyone.",
        names.length && `Targets change for ${named(names)}.`,
      ]
    : "They are struck off the roster, and their link stops working.";
  const asking = { title: `Remove ${who}?`, text, yes: "Remove" };
  const restsOn = () => [game.state.drawn, game.players.get(who), hunters()];
  return record({ kind: "remove", names: [who] }, { asking, restsOn });
}

/** Merge each of the copies into the entry that is kept, which may get its plain name back. */
export async function mergeEntries(kept, copies) {
  const text = [
    `${kept} keeps their link and any targets, and takes the kills of ${named(copies)}.`,
    "The other link stops working, and nobody is told that they are out.",
  ];
  const { pseudonym } = game.players.get(kept);
  let asking = { title: "Make one player of these entries?", text, yes: "Merge" };
  for (const duplicate of copies) {
    const { name: now } = game.state.players.find((each) => each.pseudonym === pseudonym);
    if (!(await record({ kind: "merge", name: now, duplicate }, { asking }))) return;
    asking = null;
  }
}

export async function forget(who) {
  const text = [
    "Their name, contact details and photos leave the game and its backups for good.",
    game.players.get(who)?.alive && !isOver() && "They also leave the game.",
    "Neither this nor anything before it can be undone.",
  ];
  const asking = { title: `Forget ${who}?`, text, yes: "Forget them" };
  const outcome = await record(
    { kind: "forget", name: who, yes: true },
    { asking, restsOn: isOver },
  );
  if (outcome && location.hash.startsWith("#player=")) location.replace("#players");
}

async function look() {
  const [whom, text] = [name, "You play, so the timeline will tell everyone that you looked."];
  const asking = { title: `Look at ${whom}'s targets?`, text, yes: "Look" };
  const outcome = await record({ kind: "look", names: [whom] }, { asking, restsOn: isOver });
  if (outcome) tell(`${whom} hunts ${named(outcome.seen[whom]) || "nobody"}.`);
}

function revive() {
  const text = "They come back with targets and hunters, so others' targets may change.";
  const asking = {
    title: `Revive ${name}?`,
    text: [text, "Any killer keeps the credit."],
    yes: "Revive",
  };
  return record({ kind: "revive", names: [name] }, { asking, restsOn: isOver });
}

function keys({ standing, is_wanted, bounty }) {
  const isPlaying = isRunning() && standing.alive;
  const takesAttempts = game.rules.settings.attempt_days && standing.deadline;
  const all = [
    [isPlaying && !standing.paused, "Pause", () => act("pause")],
    [isPlaying && standing.paused, "Resume", () => act("resume")],
    [isPlaying && takesAttempts, "Accept an attempt", () => record({ kind: "attempt", name })],
    [isPlaying && !is_wanted, "Make wanted", () => act("wanted")],
    [isPlaying && (is_wanted || bounty), "Pardon", () => act("pardon")],
    [isPlaying && game.state.hides_targets, "Look at their targets", look],
    [standing.alive && !isOver(), "Remove", () => removePerson(name)],
    [!standing.alive, "Revive", revive],
    [true, "Forget them", () => forget(editor.elements.member.value)],
  ];
  return all
    .filter(([applies]) => applies)
    .map(([, text, work]) => action(text, work, $("#measures")));
}

function facts({ standing, group, members, code, details, bounty, teammates, hunters }) {
  const links = (names) => names.length && el("span", {}, linksTo(names));
  const isWholeTeam = members.length > 1;
  const emails = members.map((each) => each.email || "no email");
  const reachable = members.map((each, at) => `${each.name} (${emails[at]})`);
  const bonus = standing.bonus ? `, and ${counted(standing.bonus, "point")} from bounties` : "";
  const all = [
    ["Targets", links(standing.targets)],
    ["Hunters", links(hunters)],
    ["Kills", game.state.drawn && `${standing.kills}${bonus}`],
    ["Deadline", standing.deadline && moment(standing.deadline)],
    ["Stunned until", standing.stunned_until && moment(standing.stunned_until)],
    ["Bounty", bounty && counted(bounty, "point")],
    ["Team", standing.team !== standing.name && standing.team],
    ["Teammates", links(teammates)],
    ["Group", group],
    ["Pseudonym", standing.pseudonym],
    isWholeTeam ? ["Members", named(reachable, 20)] : ["Email", emails[0]],
    [
      "Phone",
      members
        .map((each) => each.phone)
        .filter(Boolean)
        .join(", "),
    ],
    ...Object.entries(details),
    ["Kill code", code && el("details", {}, el("summary", {}, "Show"), el("code", {}, code))],
  ];
  return terms(all.filter(([, value]) => value));
}

function claimLine({ happened, killer, victim, is_attempt, state, ruling }) {
  const what = `${killer} claimed ${is_attempt ? "an attempt" : "a hit"} on ${victim}: ${state}.`;
  return timed(moment(happened), `${what} ${ruling}`);
}

/** Give the name of their team, or nothing if they play alone under their own. */
function teamOf({ standing, members }) {
  const team = standing.team ?? standing.name;
  return team === members[0].name ? "" : team;
}

/** Give what the editor's fields hold now. In a team that falls together, it edits one member. */
function editable() {
  const { standing, group, members, details } = person;
  const member = members.find((each) => each.name === editor.elements.member.value);
  const known = game.rules.settings.details.map((key) => [`detail:${key}`, details[key] ?? ""]);
  return {
    ...member,
    pseudonym: standing.pseudonym,
    team: teamOf(person),
    group,
    ...Object.fromEntries(known),
  };
}

function fillEditor(options) {
  const members = person.members.map((member) => member.name);
  setOptions(editor.elements.member, members);
  $("#which-member").hidden = members.length < 2;
  offerDetails(editor, game.rules.settings.details);
  for (const [field, value] of Object.entries(editable())) {
    fill(editor.elements[field], value, options);
  }
}

const loadPortrait = question({
  about: () => name,
  ask: () => (person.has_photo ? call(about("/person/photo")).catch(() => null) : null),
  show(blob) {
    URL.revokeObjectURL($("#portrait").src);
    if (blob) $("#portrait").src = URL.createObjectURL(blob);
    $("#portrait").hidden = !blob;
  },
});

function showDetails(latest) {
  const earlier = person;
  person = latest;
  const { standing, claims, events } = person;
  name = standing.name; // The address may have held a pseudonym, or a name in another case.
  if (!$("[data-view=person]").hidden) history.replaceState(history.state, "", addressOf(name));
  [$("#person").hidden, $("#no-person").hidden] = [false, true];
  $("#person-name").textContent = standing.name;
  $("#person-tags").replaceChildren(...tagsOf(standing));
  redraw($("#facts"), [person, game.state.drawn], () => facts(person));
  $("#person-keys").replaceChildren(...keys(person));
  redraw($("#own-claims"), claims, () => claims.toReversed().map(claimLine));
  redraw($("#own-events"), events, () => events.map((each) => eventLine(each, $("#own-events"))));
  for (const part of document.querySelectorAll("[data-while-playing]")) {
    part.hidden = !(isRunning() && standing.alive);
  }
  $("#rename-team").parentElement.hidden = !teamOf(person);
  fill($("#rename-team input"), teamOf(person), { anyway: !earlier });
  $("#photo [value=remove]").hidden = !person.has_photo;
  fillEditor({ anyway: !earlier });
  if (person.has_photo !== earlier?.has_photo) loadPortrait();
}

const load = question({ ask: () => call(about("/person")), show: showDetails });

/** Nothing of the last player may stay on show, least of all their link. */
function clearPerson() {
  person = null;
  for (const part of ["#person", "#no-person", "#portrait"]) $(part).hidden = true;
  $("#link").replaceChildren();
  for (const form of $("#person").querySelectorAll("form")) form.reset();
  for (const part of $("#person").querySelectorAll("details")) part.open = false;
}

export async function showPerson(asked) {
  if (asked !== name) clearPerson();
  name = asked ?? "";
  try {
    await load();
  } catch (error) {
    if (error.code === "unknown_name") clearPerson();
    Object.assign($("#no-person"), { hidden: false, textContent: error.message });
  }
}

const showLink = question({
  about: () => name,
  ask: (replace) => call("/links", { name, replace }),
  show: (reply) => $("#link").replaceChildren(copyable(reply.link), ...notices(reply.notices)),
});

onClick($("#show-link"), () => showLink(false));
onClick($("#replace-link"), async () => {
  const text = "The old one stops working, on their card too. Send them the new one.";
  if (await ask({ title: `Replace ${name}'s link?`, text, yes: "Replace" })) await showLink(true);
});
onClick($("#print-card"), async () => save(await call("/cards", { names: [name] }), "card.pdf"));
onClick($("#new-code"), () => {
  const text = "The old one stops working, on their card too. Their page shows the new one.";
  const asking = { title: `Give ${name} a new kill code?`, text, yes: "Replace the code" };
  return record({ kind: "edit", player: name, new_code: true }, { asking, restsOn: () => name });
});

/** A new name, or a new team that falls together, gives their page a new address. */
function followRenaming(from, to) {
  const isOnShow = location.hash === new URL(addressOf(from), location).hash;
  if (isOnShow && !game.players.has(from)) location.replace(addressOf(to));
}

editor.elements.member.onchange = () => fillEditor({ anyway: true });
onSubmit(editor, async ({ member, ...values }) => {
  const [before, edited] = [editable(), name];
  const changed = Object.entries(values).filter(([field, value]) => value !== before[field]);
  await record({ kind: "edit", player: member, ...withDetails(Object.fromEntries(changed)) });
  followRenaming(edited, values.name);
});
onSubmit($("#merge"), async ({ duplicate }) => {
  const kept = name;
  await mergeEntries(kept, [duplicate]);
  followRenaming(kept, duplicate);
});
onSubmit($("#rename-team"), async (to) => {
  const edited = name;
  await record({ kind: "edit", player: teamOf(person), ...to });
  followRenaming(edited, to.name);
});
onSubmit($("#own-deadline"), ({ when }, how) => moveDeadline(how === "clear" ? null : when, name));
onSubmit($("#bounty"), ({ points }) => act("bounty", { points: Number(points) }));
onSubmit($("#photo"), async ({ photo }, how) => {
  const remove = how === "remove";
  const asking = {
    title: `Delete ${name}'s photo?`,
    text: "This cannot be undone.",
    yes: "Delete",
  };
  if (remove && !(await ask(asking))) return;
  await call("/person/photo", formData(remove ? { name, remove } : { name, photo }));
  $("#photo").reset();
  tell(remove ? "The photo is deleted." : "Their hunters now see this photo.");
  await load();
  await loadPortrait();
});
