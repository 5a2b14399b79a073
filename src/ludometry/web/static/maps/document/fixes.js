// The edits that mend findings, and those that a balance proposes.
import { madeTwoWay, withBorder, withBorders, withoutBorder } from "./borders.js";
import { membersOf, withContinents, withEntry, withoutEntry } from "./features.js";
import { continentsOf, hasBorder, neighboursOf, placeOf, regionOf } from "./map.js";
import { withoutRegions, withRegion } from "./regions.js";
import { namesakesOf, withNamesakeApart } from "./renames.js";
import { withWall } from "./walls.js";

/** Keep a file's findings with its map, each with the neighbours that its region then had. */
export function withFaults(map, findings) {
  const noted = (each) => ({ ...each, neighbours: neighboursOf(map, each.regions[0]) });
  return { ...map, faults: findings.map(noted) };
}

/** An error in a file has cost its region a border, so a new border there counts as the mend. */
export function openFaults(map) {
  function isMended({ severity, regions, neighbours }) {
    const gained = neighboursOf(map, regions[0]).filter((name) => !neighbours.includes(name));
    return severity === "error" && gained.length > 0;
  }
  return map.faults.filter((fault) => !isMended(fault));
}

const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** Find the shortest border that would join these regions to any other. */
function nearestOutside(map, names) {
  const inside = new Set(names);
  const outside = map.regions.filter((each) => !inside.has(each.name) && !each.impassable);
  let best = { length: Infinity };
  for (const name of names) {
    for (const other of outside) {
      const length = distance(placeOf(regionOf(map, name)), placeOf(other));
      if (length < best.length) best = { length, pair: [name, other.name] };
    }
  }
  return best.pair;
}

function joining(map, regions) {
  const pair = nearestOutside(map, regions);
  if (!pair || hasBorder(map, ...pair)) return [];
  return [[`Join ${pair.join(" to ")}`, (it) => withBorder(it, ...pair)]];
}

/** Add the region that a file names but lacks, close by the one that names it. */
function withMissing(map, known, missing) {
  const region = regionOf(map, known);
  const nearest = nearestOutside(map, [known])?.[1];
  const step = nearest ? distance(placeOf(region), placeOf(regionOf(map, nearest))) / 3 : 40;
  const grown = withRegion(
    map,
    missing,
    placeOf(region).map((value) => value + step),
  );
  return withBorder(
    withContinents(grown, [missing], () => continentsOf(region)),
    known,
    missing,
  );
}

function forUnknown(map, { regions: [known, missing], message }) {
  if (!missing || !regionOf(map, known) || regionOf(map, missing)) return [];
  const meant = map.regions.find(({ name }) => message.endsWith(`mean '${name}'?`))?.name;
  const adding = [`Add ${missing}`, (it) => withMissing(it, known, missing)];
  if (!meant || meant === known || hasBorder(map, known, meant)) return [adding];
  return [[`Join it to ${meant}`, (it) => withBorder(it, known, meant)], adding];
}

function respelt(map, typo, meant) {
  const pairs = neighboursOf(map, typo)
    .filter((it) => it !== meant)
    .map((it) => [meant, it]);
  return withoutRegions(withBorders(map, pairs), [typo]);
}

function withoutEmptyContinents(map) {
  const empty = Object.keys(map.continents).filter((name) => !membersOf(map, name).length);
  return empty.reduce((it, name) => withoutEntry(it, "continents", name), map);
}

/** List what may mend a finding, each as [its title, an edit]. */
export function fixesFor(map, finding) {
  const { kind, regions } = finding;
  const twin = namesakesOf(map).find(({ name, meant }) =>
    kind === "repeated_name" ? meant && name === regions[0] : meant === regions[1],
  );
  if (twin && !regionOf(map, twin.meant)) {
    const { line, meant } = twin;
    return [[`Call line ${line} ${meant}`, (it) => withNamesakeApart(it, twin, meant)]];
  }
  if (kind === "unknown_neighbour") return forUnknown(map, finding);
  if (!regions.every((name) => regionOf(map, name))) return [];
  switch (kind) {
    case "one_way_border":
      return [["Make two-way", (it) => madeTwoWay(it, ...regions)]];
    case "touching_without_border":
      return [
        ["Add the border", (it) => withBorder(it, ...regions)],
        ["Make it a wall", (it) => withWall(it, ...regions)],
      ];
    case "canal_without_border":
      return [["Add the border", (it) => withBorder(it, ...regions)]];
    case "long_border":
      return [["Remove the border", (it) => withoutBorder(it, ...regions)]];
    case "likely_misspelling":
      return [[`Read it as ${regions[1]}`, (it) => respelt(it, ...regions)]];
    case "isolated_region":
      return [...joining(map, regions), ["Remove it", (it) => withoutRegions(it, regions)]];
    case "unreachable":
    case "walled_in":
      return joining(map, regions);
    case "split_continent":
      return [
        ["Take out of the continent", (it) => withContinents(it, regions, (own) => own.slice(1))],
      ];
    case "empty_continent":
      return [["Remove empty continents", withoutEmptyContinents]];
    default:
      return [];
  }
}

/** Make an edit that a balance proposes. */
export function withProposed(map, { kind, regions, subject, after }) {
  if (kind === "add_border") return withBorder(map, ...regions);
  if (kind === "close_border") return withoutBorder(map, ...regions);
  return withEntry(map, "continents", subject, after);
}

export function isMade(map, { kind, regions, subject, after }) {
  if (kind === "bonus") return map.continents[subject] === after;
  return hasBorder(map, ...regions) === (kind === "add_border");
}
