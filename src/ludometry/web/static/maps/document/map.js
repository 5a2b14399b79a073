// A map in a form that is easy to edit. An edit gives a new map, and never changes the old one.
//
//   regions      [{name, at, shape, …}], with the keys of a map file. `guess` stands in for `at`
//                where the file gave no place
//   borders      [{from, to, type, cost, "one-way"}]. Two regions may share several: their tracks
//   continents, units, canals   as in a map file
//   suggestions  [{regions, reason}]: the borders that tracing was unsure of
//   faults       what was wrong in the file, which the map itself no longer shows
//   file         what was renamed since it was read, if anything: see renames.js
//   picture      which of the record's files it is drawn over, if not the one it was opened with
import { nameKey } from "../../shared/names.js";

const FORMAT = 3;
export const MOST_REGIONS = 3000;

export function blankMap(name) {
  const lists = { regions: [], borders: [], suggestions: [], faults: [] };
  return { name, wraps: false, continents: {}, units: {}, canals: {}, ...lists };
}

/** `places` says where to draw the regions that the document does not place. */
export function fromDocument(document, places = {}) {
  const { "ludometry-map": _format, regions, borders = [], ...rest } = document;
  const guesses = new Map(Object.entries(places));
  const asBorder = (each) => (Array.isArray(each) ? { from: each[0], to: each[1] } : each);
  return {
    ...blankMap("Map"),
    ...rest,
    regions: Object.entries(regions).map(([name, details]) =>
      withFields({ name, ...details }, { guess: guesses.get(name) }),
    ),
    borders: borders.map(asBorder),
  };
}

/** Guessed places are left out, so that no check takes them for the designer's. */
export function toDocument(map) {
  const {
    regions,
    borders,
    suggestions: _suggestions,
    faults: _faults,
    file: _file,
    picture: _picture,
    ...rest
  } = map;
  const joined = new Set();
  function marked(border) {
    const parallel = joined.has(pairKey(border.from, border.to));
    joined.add(pairKey(border.from, border.to));
    return withFields(border, { parallel });
  }
  return {
    "ludometry-map": FORMAT,
    ...rest,
    regions: Object.fromEntries(regions.map(({ name, guess: _guess, ...more }) => [name, more])),
    borders: borders.map(marked),
  };
}

/** Make the guessed places the map's own. */
export function settled(map) {
  const settle = (region) => withFields(region, { at: placeOf(region), guess: undefined });
  return { ...map, regions: map.regions.map((each) => (each.guess ? settle(each) : each)) };
}

/** Copy an object with some fields changed. As in a map file, what is not set is left out. */
export function withFields(object, fields) {
  const copy = { ...object, ...fields };
  for (const [key, value] of Object.entries(fields)) {
    const isEmpty = typeof value === "object" && Object.keys(value ?? {}).length === 0;
    if (isEmpty || value === undefined || value === "" || value === false) delete copy[key];
  }
  return copy;
}

/** Make a function of an unchanging object that works each answer out once. */
export function cached(work) {
  const answers = new WeakMap();
  return (object) => {
    if (!answers.has(object)) answers.set(object, work(object));
    return answers.get(object);
  };
}

function grouped(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}

const byName = cached((regions) => new Map(regions.map((region) => [region.name, region])));
const byPair = cached((borders) => grouped(borders, (each) => [pairKey(each.from, each.to)]));
const byEnd = cached((borders) => grouped(borders, (each) => [each.from, each.to]));

export const pairKey = (one, other) => (one < other ? `${one}\n${other}` : `${other}\n${one}`);
export const regionOf = (map, name) => byName(map.regions).get(name);
export const placeOf = (region) => region.guess ?? region.at;
export const allTracks = (map) => byPair(map.borders);
export const tracksOf = (map, one, other) => allTracks(map).get(pairKey(one, other)) ?? [];
export const hasBorder = (map, one, other) => tracksOf(map, one, other).length > 0;
export const continentsOf = (region) => [region.continent ?? []].flat();
export const distinct = (values) => [...new Set(values.filter(Boolean))];
export const inOrder = (names) => [...names].sort(new Intl.Collator([], { numeric: true }).compare);

export function neighboursOf(map, name) {
  const borders = byEnd(map.borders).get(name) ?? [];
  return distinct(borders.map((border) => (border.from === name ? border.to : border.from)));
}

export const terrainsOf = (map) => distinct(map.regions.map((each) => each.terrain ?? "land"));
export const routesOf = (map) => distinct(map.borders.map((each) => each.type ?? "plain"));
export const factionsOf = (map) => distinct(map.regions.flatMap((it) => [it.start, it.owner]));

/** Give a text that stands for who plays, in order, and where they may begin. */
export function startsKey(map, resting) {
  const own = (faction, key) =>
    map.regions.filter((it) => it[key] === faction).map((it) => it.name);
  const playing = factionsOf(map).filter((faction) => !resting.includes(faction));
  return JSON.stringify(playing.map((faction) => [own(faction, "start"), own(faction, "owner")]));
}

/** Spell a name as a map file would be read. */
export function tidy(text) {
  return text
    .normalize()
    .replace(/[\p{Cc}\p{Cf}\s]+/gu, " ")
    .trim();
}

const speltAlike = (names, typed) => {
  const key = nameKey(typed);
  return names.filter((name) => nameKey(name) === key);
};

/** Find which of some names a typed one means. An exact spelling always wins. */
export function spelling(names, typed) {
  if (names.includes(tidy(typed))) return tidy(typed);
  const alike = speltAlike(names, typed);
  if (alike.length > 1) throw new Error(`That could be ${alike.join(" or ")}. Spell it exactly.`);
  return alike[0];
}

export const isTaken = (names, typed) => speltAlike(names, typed).length > 0;

/** Find the region that a typed name means. */
export function knownName(map, typed) {
  const found = spelling([...byName(map.regions).keys()], typed);
  if (!found) throw new Error(`There is no region '${tidy(typed)}'. Choose one from the list.`);
  return found;
}

/** Check a name for a new `thing`, which none of the `others` may have. */
export function newName(typed, others, thing) {
  if (!tidy(typed)) throw new Error(`A ${thing} needs a name.`);
  if (isTaken(others, typed)) throw new Error(`Another ${thing} has that name. Choose a new one.`);
  return tidy(typed);
}

/** Give the first of "Stem 1", "Stem 2" and so on that is free. */
export function numbered(stem, others) {
  const taken = new Set(others.map(nameKey));
  let number = 1;
  while (taken.has(nameKey(`${stem} ${number}`))) number += 1;
  return `${stem} ${number}`;
}
