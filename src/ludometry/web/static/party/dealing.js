// From names to cards: the design for their number, a random seating, and a secret for each.
import { nameKey } from "../shared/names.js";
import { keyOf, newGame, newSecret, utf8 } from "./links.js";
import { ADVISED, FIRST_SEATS, MOST_PLAYERS } from "./material.js";

const FEWEST_PLAYERS = 3;
const LONGEST_NAME = 60;
const SWAPS = 300_000;
/** The chance to keep a swap that makes one more clash, which lets the seating out of a dead end. */
const SETBACK_CHANCE = 0.01;

const refusal = (field, message) => Object.assign(new Error(message), { field });

const COMMA = /[,;，、،]/;
const COMMA_OR_TAB = /[,;\t，、،]/;

/**
 * Names come one to a line, or as "Ada, Bo and Cy". Among several lines, one with a single comma is
 * a name such as "Li, Bo". A list's bullets and numbers are dropped.
 */
export function namesIn(text) {
  const lines = text.trim().split(/[\r\n]+/);
  const listed = (line) => {
    const parts = line.split(lines.length > 1 ? COMMA : COMMA_OR_TAB).filter((part) => part.trim());
    if (parts.length < (lines.length > 1 ? 3 : 2)) return [line];
    return [...parts.slice(0, -1), ...parts.at(-1).split(" and ")];
  };
  return lines
    .flatMap(listed)
    .map((name) => name.replace(/^\s*(\d+[.)]|[-*•])\s+|[,;]\s*$/g, ""))
    .map((name) => name.replace(/[\p{Cc}\s]+/gu, " ").trim())
    .filter((name) => /[^\p{Cf}\s]/u.test(name));
}

export function checkNames(names) {
  if (names.length < FEWEST_PLAYERS || names.length > MOST_PLAYERS) {
    const range = `${FEWEST_PLAYERS} to ${MOST_PLAYERS}`;
    throw refusal("names", `A game takes ${range} names, one to a line. This has ${names.length}.`);
  }
  const seen = new Set();
  for (const name of names) {
    if ([...name].length > LONGEST_NAME) {
      const start = [...name].slice(0, 20).join("");
      throw refusal("names", `“${start}…” is too long for a name. Put each on its own line.`);
    }
    if (seen.has(nameKey(name))) {
      throw refusal("names", `“${name}” is there twice. Remove one, or add an initial to each.`);
    }
    seen.add(nameKey(name));
  }
}

export const advisedTargets = (players) => ADVISED.findLast(([from]) => players >= from)[1];
export const targetChoices = (players) => Object.keys(FIRST_SEATS[players] ?? {}).map(Number);

/** Give each seat's targets. This is the twin of `expanded` in designs/table.py. */
export function designOf(players, targets) {
  const firstSeats = FIRST_SEATS[players][targets];
  const block = players / firstSeats.length;
  const turned = (seat, turn) => seat - (seat % block) + ((seat + turn) % block);
  return firstSeats.flatMap((row) =>
    Array.from({ length: block }, (_, turn) => row.map((seat) => turned(seat, turn))),
  );
}

/** Give a source of numbers from 0 up to 1 that no player can predict. */
function secureRandom() {
  let stock = [];
  return () => {
    if (!stock.length) stock = [...crypto.getRandomValues(new Uint32Array(4096))];
    return stock.pop() / 2 ** 32;
  };
}

/**
 * Give the player in each seat, or null if no way was found to keep the groups apart. It shuffles,
 * and then swaps seats. A swap knows players only by their seats, so the list's order is no help.
 */
export function seating(design, groups, random = secureRandom()) {
  const below = (count) => Math.floor(random() * count);
  const seated = design.map((_, seat) => seat);
  const swap = (one, other) => {
    [seated[one], seated[other]] = [seated[other], seated[one]];
  };
  for (let seat = seated.length - 1; seat > 0; seat -= 1) swap(seat, below(seat + 1));

  const avoided = design.map((_, at) => new Set(groups.filter((all) => all.includes(at)).flat()));
  const neighbours = design.map((targets) => [...targets]);
  for (const [seat, targets] of design.entries()) {
    for (const target of targets) neighbours[target].push(seat);
  }
  const clashesAt = (seat) =>
    neighbours[seat].filter((other) => avoided[seated[seat]].has(seated[other])).length;
  let clashes = design.reduce((sum, _, seat) => sum + clashesAt(seat), 0) / 2;
  for (let tried = 0; clashes > 0 && tried < SWAPS; tried += 1) {
    let one = below(seated.length);
    while (!clashesAt(one)) one = below(seated.length);
    const other = below(seated.length);
    const before = clashesAt(one) + clashesAt(other);
    swap(one, other);
    const added = clashesAt(one) + clashesAt(other) - before;
    if (random() < SETBACK_CHANCE ** added) clashes += added;
    else swap(one, other);
  }
  return clashes ? null : seated;
}

function cannotKeepApart(players, targets, groups) {
  const fewer = targetChoices(players).filter((each) => each < targets);
  const possible = fewer.findLast((each) => seating(designOf(players, each), groups));
  const remedy = possible
    ? `It works with ${possible} ${possible > 1 ? "targets" : "target"} each.`
    : "Keep fewer people apart, and every group under half of the players.";
  return refusal("targets", `No seating was found that keeps them all apart. ${remedy}`);
}

/** Make the cards. `targets` lists the numbers that each player hunts, in the order of `names`. */
export async function cardsOf(names, targets) {
  const secrets = names.map(newSecret);
  const keys = await Promise.all(secrets.map(keyOf));
  const longestName = Math.max(...names.map((name) => utf8(name).length));
  const shared = { game: newGame(), players: names.length, longestName, changes: 0, state: "in" };
  return names.map((name, number) => ({
    ...shared,
    number,
    name,
    secret: secrets[number],
    out: new Set(),
    // In the list's order, since the design's order would tell which target is which seat.
    targets: [...targets[number]]
      .sort((one, other) => one - other)
      .map((target) => ({ number: target, key: keys[target], name: names[target] })),
  }));
}

/** Deal a game. Each of `groups` lists the numbers of players who may not hunt one another. */
export function deal(names, targets, groups = [], random = secureRandom()) {
  const design = designOf(names.length, targets);
  const seated = seating(design, groups, random);
  if (!seated) throw cannotKeepApart(names.length, targets, groups);
  const hunted = (number) => design[seated.indexOf(number)].map((seat) => seated[seat]);
  return cardsOf(
    names,
    names.map((_, number) => hunted(number)),
  );
}
