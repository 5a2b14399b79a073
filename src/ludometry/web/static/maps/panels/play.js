// The Play panel: the playtest, starts by play, and edits that balance the map.
import { api } from "../../shared/api.js";
import { el, notices } from "../../shared/dom.js";
import {
  accept,
  areInUse,
  changePlay,
  changeRules,
  handicap,
  isAccepted,
  isConquest,
  isDealt,
  isOld,
  lastPlayed,
  play,
  proposalsOf,
  remarksOn,
  seats,
  setHandicap,
} from "../state/playing.js";
import { playing } from "../state/requests.js";
import { attach, set, state, update } from "../state/state.js";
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
const CONQUEST = "conquest";
const lists = {};

/** The server's "styles" and "games" are asked for when they are first shown. */
function known(list) {
  if (lists[list]) return lists[list];
  lists[list] = {};
  api(`maps/${list}`, null, {}, { quiet: true }).then(
    (reply) => {
      lists[list] = reply[list];
      update();
    },
    () => {},
  );
  return lists[list];
}

async function playtest() {
  if (!(await play("playtest"))) return;
  const { holders, fighting } = lastPlayed().reply;
  if (Object.keys(holders).length) set({ colouring: "holders" });
  else if (Object.keys(fighting).length) set({ colouring: "fighting" });
}

function balance() {
  if (playing().length < 2) throw new Error("Balancing needs starts. Place or find at least two.");
  const { locks = [], handicap: givesArmies = false, keepsSelected } = state.settings.play;
  const selected = state.isBorder ? [state.selection] : state.selection;
  return play(givesArmies ? "handicap" : "balance", {
    handicap: givesArmies,
    locks: [...locks, ...(keepsSelected ? selected : [])],
  });
}

/** One number is a rule of the game. Several are a handicap, for the starts that play now. */
function giveArmies(typed) {
  const armies = typed
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(Number);
  const isHandicap = armies.length > 1;
  if (!armies.every(Number.isInteger) || (isHandicap && armies.length !== playing().length))
    throw new Error("Give one whole number, or one for each start, as 5, 8, 6.");
  setHandicap(isHandicap && armies);
  if (!isHandicap) changeRules({ armies });
}

function handicapLine() {
  const isUsed = handicap() && !isDealt();
  if (!isUsed)
    return (
      state.settings.play.handicaps &&
      quiet("No handicap: each holds only for the starts that it was made for.")
    );
  const armies = seats().map((faction, at) => `${faction} has ${handicap()[at]}`);
  return [
    quiet(`Handicap${isConquest() ? ", in armies a home" : ""}: ${armies.join(", ")}.`),
    keys(action("Remove the handicap", () => setHandicap())),
  ];
}

const seedField = (seed) =>
  number("Seed", seed, (it) => changePlay({ seed: it }), { step: 1, placeholder: 0 });

/** A game that this server lacks stays chosen, and asking says so. */
function gameField({ game = CONQUEST }) {
  const names = new Set([CONQUEST, ...Object.keys(known("games")), game]);
  const options = [...names].map((name) => [name, name]);
  return choice("Game", options, game, (it) => changePlay({ game: it !== CONQUEST && it }));
}

function rulesFields({ rules = {}, seed }) {
  if (!isConquest()) return row(seedField(seed));
  const whole = (label, key, usual) =>
    number(label, rules[key], (value) => changeRules({ [key]: value }), {
      step: 1,
      placeholder: usual,
    });
  const among = (label, key, options) =>
    choice(label, options, rules[key] ?? options[0][0], (it) =>
      changeRules({ [key]: it !== options[0][0] && it }),
    );
  return folded(
    "The game's rules",
    row(
      text("Armies on a home", (handicap() ?? rules.armies)?.join(", "), giveArmies, {
        placeholder: 5,
      }),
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
    row(whole("Most rounds", "rounds", 150), seedField(seed)),
    checks("Only these styles, if any", Object.keys(known("styles")), rules.styles ?? [], (it) =>
      changeRules({ styles: it }),
    ),
  );
}

function balanceFields({ locks = [], handicap: givesArmies, keepsSelected }) {
  const toggled = (lock, isOn) =>
    Object.keys(LOCKS).filter((it) => (it === lock ? isOn : locks.includes(it)));
  return folded(
    "What balancing may not touch",
    Object.entries(LOCKS).map(([lock, title]) =>
      check(title, locks.includes(lock), (isOn) => changePlay({ locks: toggled(lock, isOn) })),
    ),
    check("What is selected", Boolean(keepsSelected), (isOn) =>
      changePlay({ keepsSelected: isOn }),
    ),
    check("The map: give a handicap instead", Boolean(givesArmies), (isOn) =>
      changePlay({ handicap: isOn }),
    ),
  );
}

function proposalItem(proposal) {
  const played = lastPlayed();
  const reject = () =>
    attach({ played: { ...played, rejected: [...played.rejected, proposal.text] } });
  const buttons = [action("Accept", () => accept(proposal)), action("Reject", reject)];
  return el(
    "li",
    { "data-key": proposal.text },
    proposal.regions.length ? link(proposal.text, proposal.regions) : el("span", {}, proposal.text),
    isAccepted(proposal) ? quiet("Accepted.") : keys(buttons),
  );
}

/** Offer what a balance found, or the remedy for starts that fall short. */
function changeOffers(played, { armies, handicap: extras = armies }) {
  function playWithHandicap() {
    setHandicap(isConquest() ? armies : extras);
    changePlay({ isDealt: false });
    return playtest();
  }
  if (!extras.length)
    return el("ul", { class: "plain", id: "proposals" }, proposalsOf(played).map(proposalItem));
  return !isOld(played) && keys(action("Playtest with this handicap", playWithHandicap));
}

function offers(played) {
  const { kind, reply } = played;
  if (kind !== "even-starts") return kind !== "playtest" && changeOffers(played, reply);
  if (!areInUse(reply.starts)) return keys(offerOf(reply.starts), link("Show them", reply.starts));
  return reply.remedy && changeOffers(played, reply.remedy);
}

function result(played) {
  if (!played)
    return quiet(
      `${known("games")[state.settings.play.game ?? CONQUEST] ?? ""} ` +
        "Simulated players play it on this map, thousands of times.",
    );
  return [
    part("div", {}, notices(remarksOn(played))),
    part("div", {}, offers(played)),
    told(played.reply.html),
  ];
}

export function playPanel() {
  const openings = [
    ...(playing().length > 1 ? [["starts", "The map's starts"]] : []),
    ["deal", isConquest() ? "A random deal" : "Random starts"],
  ];
  return [
    row(gameField(state.settings.play)),
    row(
      choice("Playtest from", openings, isDealt() ? "deal" : "starts", (it) =>
        changePlay({ isDealt: it === "deal" }),
      ),
      playersField(),
    ),
    keys(
      action("Playtest", playtest, { class: "primary" }),
      action("Find even starts", () => play("even-starts")),
      action("Balance", balance),
    ),
    part("div", {}, handicapLine()),
    rulesFields(state.settings.play),
    balanceFields(state.settings.play),
    part("div", { id: "played" }, result(lastPlayed())),
  ];
}
