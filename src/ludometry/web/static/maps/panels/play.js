// The Play panel: the playtest, starts by play, and edits that balance the map.
import { api } from "../../shared/api.js";
import { el } from "../../shared/dom.js";
import { aboutMap, ask, factionsAsked, isCurrent, playing } from "../desk/asking.js";
import { desk, edit, note, set, update } from "../desk/desk.js";
import { isMade, withProposed } from "../document/fixes.js";
import { factionsOf, regionOf, withFields } from "../document/map.js";
import {
  action,
  check,
  checks,
  choice,
  folded,
  keys,
  link,
  number,
  part,
  quiet,
  row,
  text,
  told,
} from "./fields.js";
import { offerOf, playersField } from "./starts.js";

const LOCKS = { borders: "All borders", bonuses: "All bonuses" };
let styles = null;

/** The styles are asked for when they are first shown, as that makes the server load its kernel. */
function knownStyles() {
  if (styles) return styles;
  styles = [];
  api("maps/styles", null, {}, { quiet: true }).then(
    (reply) => {
      styles = Object.keys(reply.styles);
      update();
    },
    () => {},
  );
  return styles;
}

const change = (fields) => set({ play: withFields(desk.settings.play, fields) });
const changeRules = (fields) =>
  change({ rules: withFields(desk.settings.play.rules ?? {}, fields) });
const isDealt = () => desk.settings.play.isDealt || playing().length < 2;

function settingsAsked() {
  const { rules = {}, seed = 0 } = desk.settings.play;
  return { rules, seed };
}

/** Each question replaces the last one's answer. `played` holds the games to show and report. */
function show(answers) {
  note({ played: undefined, even: undefined, balance: undefined, ...answers });
}

async function playtest() {
  const opening = isDealt() ? { players: desk.settings.players } : { factions: factionsAsked() };
  const asked = { ...settingsAsked(), ...opening };
  const played = await ask("playtest", { ...aboutMap(), ...asked });
  if (!played) return;
  show({ played: { ...played, asked } });
  set({ colouring: "fighting" });
}

async function findEvenStarts() {
  const even = await ask("even-starts", {
    ...aboutMap(),
    ...settingsAsked(),
    players: desk.settings.players,
  });
  if (!even) return;
  const asked = { ...settingsAsked(), starts: even.starts };
  show({ even, played: { ...even.playtest, html: even.html, about: even.about, asked } });
}

async function balance() {
  if (playing().length < 2) throw new Error("Balancing needs starts. Place or find at least two.");
  const { locks = [], handicap = false, keepsSelected } = desk.settings.play;
  const selected = desk.isBorder ? [desk.selection] : desk.selection;
  const asked = {
    factions: factionsAsked(),
    handicap,
    locks: [...locks, ...(keepsSelected ? selected : [])],
  };
  const found = await ask("balance", { ...aboutMap(), ...settingsAsked(), ...asked });
  if (found) note({ balance: found, even: undefined });
}

function armiesIn(typed) {
  const armies = typed
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(Number);
  if (!armies.every(Number.isInteger))
    throw new Error("Give one whole number, or one for each start, as 5, 8, 6.");
  return armies;
}

function rulesFields({ rules = {}, seed }) {
  const whole = (label, key, usual) =>
    number(label, rules[key], (value) => changeRules({ [key]: value }), {
      step: 1,
      placeholder: usual,
    });
  const among = (label, key, options) =>
    choice(label, options, rules[key] ?? options[0][0], (it) => changeRules({ [key]: it }));
  return folded(
    "The game's rules",
    row(
      text(
        "Armies on a home",
        rules.armies?.join(", "),
        (it) => changeRules({ armies: armiesIn(it) }),
        { placeholder: 5 },
      ),
      whole("Neutral armies", "neutral", 2),
    ),
    row(
      among("Income from", "income", [
        ["regions", "Regions"],
        ["value", "Value"],
      ]),
      whole("One army for each", "per_army", 3),
    ),
    row(
      whole("Least income", "least_income", 3),
      among("Cards", "cards", [
        ["none", "None"],
        ["fixed", "Fixed sets"],
        ["rising", "Rising sets"],
      ]),
    ),
    row(
      whole("Most rounds", "rounds", 150),
      number("Seed", seed, (it) => change({ seed: it }), { step: 1, placeholder: 0 }),
    ),
    checks("Only these styles, if any", knownStyles(), rules.styles ?? [], (it) =>
      changeRules({ styles: it }),
    ),
  );
}

function balanceFields({ locks = [], handicap, keepsSelected }) {
  const toggled = (lock, isOn) =>
    Object.keys(LOCKS).filter((it) => (it === lock ? isOn : locks.includes(it)));
  return folded(
    "What balancing may not touch",
    Object.entries(LOCKS).map(([lock, title]) =>
      check(title, locks.includes(lock), (isOn) => change({ locks: toggled(lock, isOn) })),
    ),
    check("What is selected", Boolean(keepsSelected), (isOn) => change({ keepsSelected: isOn })),
    check("The map: give armies as a handicap", Boolean(handicap), (isOn) =>
      change({ handicap: isOn }),
    ),
  );
}

function proposalItem(proposal) {
  const { balance: found } = desk.answers;
  const reject = () =>
    note({ balance: { ...found, edits: found.edits.filter((it) => it !== proposal) } });
  const buttons = [
    action("Accept", () => edit((map) => withProposed(map, proposal))),
    action("Reject", reject),
  ];
  return el(
    "li",
    { "data-key": proposal.text },
    proposal.regions.length ? link(proposal.text, proposal.regions) : el("span", {}, proposal.text),
    isMade(desk.map, proposal) ? quiet("Accepted.") : keys(buttons),
  );
}

function balanceOffers({ armies, edits }) {
  if (!armies.length) return el("ul", { class: "plain", id: "proposals" }, edits.map(proposalItem));
  return keys(
    action("Playtest with this handicap", () => {
      changeRules({ armies });
      return playtest();
    }),
  );
}

function result({ played, even, balance: found }) {
  const shown = found ?? played;
  if (!shown)
    return quiet("Simple players fight a game like Risk on this map, thousands of times.");
  const isUsed = () =>
    factionsOf(desk.map).length === even.starts.length &&
    even.starts.every((it) => regionOf(desk.map, it)?.start);
  return [
    part(
      "div",
      {},
      !isCurrent(shown) &&
        el("p", { class: "notice" }, "These figures are from before the last change."),
    ),
    part(
      "div",
      {},
      found && balanceOffers(found),
      even && !isUsed() && keys(offerOf(even.starts), link("Show them", even.starts)),
    ),
    told(shown.html),
  ];
}

export function playPanel() {
  const { play } = desk.settings;
  const openings = [
    ...(playing().length > 1 ? [["starts", "The map's starts"]] : []),
    ["deal", "A random deal"],
  ];
  return [
    row(
      choice("Playtest from", openings, isDealt() ? "deal" : "starts", (it) =>
        change({ isDealt: it === "deal" }),
      ),
      playersField(),
    ),
    keys(
      action("Playtest", playtest, { class: "primary" }),
      action("Find even starts", findEvenStarts),
      action("Balance", balance),
    ),
    rulesFields(play),
    balanceFields(play),
    part("div", { id: "played" }, result(desk.answers)),
  ];
}
