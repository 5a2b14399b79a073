// Edits of what a map has beside regions and borders: continents, units, canals and starts.
import {
  continentsOf,
  distinct,
  factionsOf,
  newName,
  numbered,
  regionOf,
  spelling,
  tidy,
} from "./map.js";
import { namesOf, withChanged } from "./regions.js";
import { withRenameNoted } from "./renames.js";

// A `table` is "continents", "units" or "canals", each of which holds entries by name.

export const withEntry = (map, table, name, value) => ({
  ...map,
  [table]: { ...map[table], [name]: value },
});

export function withoutEntry(map, table, name) {
  const { [name]: _gone, ...left } = map[table];
  const next = { ...map, [table]: left };
  return table === "continents" ? withMembersMoved(next, name, null) : next;
}

export function withEntryRenamed(map, table, old, typed) {
  const others = Object.keys(map[table]).filter((each) => each !== old);
  const name = newName(typed, others, table.slice(0, -1));
  const entries = Object.entries(map[table]).map(([key, it]) => [key === old ? name : key, it]);
  const next = { ...map, [table]: Object.fromEntries(entries) };
  if (table !== "continents") return next;
  return withMembersMoved(withRenameNoted(next, table, old, name), old, name);
}

export function membersOf(map, continent) {
  const members = map.regions.filter((region) => continentsOf(region).includes(continent));
  return members.map((region) => region.name);
}

function withMembersMoved(map, old, name) {
  return withContinents(map, membersOf(map, old), (own) =>
    own.map((it) => (it === old ? name : it)),
  );
}

/** Change the list of continents that each of these regions is in. */
export function withContinents(map, names, change) {
  return withChanged(map, names, (region) => {
    const continents = distinct(change(continentsOf(region)));
    return { continent: continents.length > 1 ? continents : continents[0] };
  });
}

/** Give a typed continent's name as the map spells it, and a map that lists it. */
export function listing(map, typed) {
  const known = spelling(Object.keys(map.continents), typed);
  if (known || !tidy(typed)) return [known, map];
  return [tidy(typed), withEntry(map, "continents", tidy(typed), "")];
}

/** Mark these regions as the starts of players 1, 2 and so on, in place of all starts and homes. */
export function withStarts(map, starts) {
  return withChanged(map, namesOf(map), ({ name }) => ({
    owner: undefined,
    start: starts.includes(name) && `Player ${starts.indexOf(name) + 1}`,
  }));
}

export function withStartToggled(map, name) {
  const start = !regionOf(map, name).start && numbered("Player", factionsOf(map));
  return withChanged(map, [name], () => ({ start }));
}
