// What a map remembers of its file, so that a rename is written into a game as a rename.
//
//   file.name        its own title, without the number that may tell it apart in storage
//   file.regions, file.continents   what the file calls each renamed one, by today's name
//   file.namesakes   the lines of a Conquest file that share a name, and so are read as one region
//   file.lines       the names that such lines have been given, by line
import { madeTwoWay } from "./borders.js";
import { hasBorder, regionOf, tracksOf, withFields } from "./map.js";

export const withFile = (map, fields) => ({ ...map, file: withFields(map.file ?? {}, fields) });

/** A `table` is "regions" or "continents". */
export function withRenameNoted(map, table, old, name) {
  const former = new Map(Object.entries(map.file?.[table] ?? {}));
  const first = former.get(old) ?? old;
  former.delete(old);
  return withFile(map, { [table]: Object.fromEntries(former.set(name, first)) });
}

function today(map, table, old) {
  return Object.entries(map.file[table] ?? {}).find(([, first]) => first === old)?.[0] ?? old;
}

export const namesakesOf = (map) =>
  (map.file?.namesakes ?? []).filter(({ name }) => regionOf(map, name));

function withExit(map, from, to) {
  if (!regionOf(map, from) || !regionOf(map, to) || from === to) return map;
  if (!hasBorder(map, from, to)) {
    return { ...map, borders: [...map.borders, { from, to, "one-way": true }] };
  }
  return tracksOf(map, from, to)[0].from === from ? map : madeTwoWay(map, from, to);
}

/** Make one of the namesakes a region of its own, with the neighbours that are its alone. */
export function withNamesakeApart(map, twin, name) {
  const old = twin.name;
  const others = namesakesOf(map).filter((it) => it.name === old && it.line !== twin.line);
  const listed = ({ neighbours }) => neighbours.map((it) => today(map, "regions", it));
  const shared = new Set([old, ...others.flatMap(listed)]);
  const isOwn = (other) => listed(twin).includes(other) && !shared.has(other);
  const swap = (end, other) => (end === old && isOwn(other) ? name : end);
  const hidden = ({ at, continent }, called) =>
    withFields({ name: called, at }, { continent: today(map, "continents", continent) });
  const both = (shown) =>
    twin.line < others[0].line
      ? [{ ...shown, name }, hidden(others[0], old)]
      : [shown, hidden(twin, name)];
  const asking = map.faults.filter(
    (it) => it.kind === "unknown_neighbour" && it.regions[1] === name,
  );
  const isMended = ({ kind, regions, line }) =>
    (kind === "self_border" && line === twin.line) ||
    (kind === "repeated_name" &&
      regions[0] === old &&
      line === Math.max(twin.line, others[0].line));
  const apart = {
    ...map,
    regions: map.regions.flatMap((each) => (each.name === old ? both(each) : each)),
    borders: map.borders.map((it) => ({
      ...it,
      from: swap(it.from, it.to),
      to: swap(it.to, it.from),
    })),
    faults: map.faults.filter((it) => !asking.includes(it) && !isMended(it)),
  };
  const exits = [
    ...listed(twin).flatMap((it) => (shared.has(it) ? [[name, it]] : [])),
    ...asking.map((it) => it.regions),
  ];
  const isSettled = (it) => it.line === twin.line || (it.name === old && others.length === 1);
  return withFile(
    exits.reduce((it, ends) => withExit(it, ...ends), apart),
    {
      namesakes: map.file.namesakes.filter((it) => !isSettled(it)),
      lines: { ...map.file.lines, [twin.line]: name },
    },
  );
}
