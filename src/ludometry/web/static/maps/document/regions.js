// Edits of regions.
import { MOST_REGIONS, newName, numbered, regionOf, settled, withFields } from "./map.js";
import { rounded, shifted } from "./outlines.js";
import { namesakesOf, withNamesakeApart, withRenameNoted } from "./renames.js";

export const namesOf = (map) => map.regions.map((region) => region.name);
export const nextName = (map) => numbered("Region", namesOf(map));

export function withRegion(map, name, at) {
  if (map.regions.length >= MOST_REGIONS) {
    throw new Error(`A map on this page can have ${MOST_REGIONS.toLocaleString("en")} regions.`);
  }
  const region = { name: newName(name, namesOf(map), "region"), at: at.map(rounded) };
  return { ...map, regions: [...settled(map).regions, region] };
}

/** Change some regions. `fieldsOf` gives each one's new fields. */
export function withChanged(map, names, fieldsOf) {
  const chosen = new Set(names);
  const changed = (each) => (chosen.has(each.name) ? withFields(each, fieldsOf(each)) : each);
  return { ...map, regions: map.regions.map(changed) };
}

export function moved(map, names, [across, down], { outlines }) {
  return withChanged(settled(map), names, ({ at, shape }) => ({
    at: [at[0] + across, at[1] + down].map(rounded),
    shape: shape && outlines ? shifted(shape, [across, down]) : shape,
  }));
}

export function renamed(map, old, typed) {
  const others = namesOf(map).filter((each) => each !== old);
  const twins = namesakesOf(map).filter((each) => each.name === old);
  const name = newName(typed, twins.length ? namesOf(map) : others, "region");
  if (twins.length) {
    return withNamesakeApart(map, twins.find((each) => each.meant === name) ?? twins[0], name);
  }
  const swap = (each) => (each === old ? name : each);
  const swapWithin = (each) => ({ ...each, regions: each.regions.map(swap) });
  const swapEnds = (border) => ({ ...border, from: swap(border.from), to: swap(border.to) });
  const isMended = (fault) => fault.kind === "repeated_name" && fault.regions[0] === old;
  const mentioned = withMentions(map, new Map(mentionsOf(map, old, name)));
  return {
    ...withChanged(withRenameNoted(mentioned, "regions", old, name), [old], () => ({ name })),
    borders: map.borders.map(swapEnds),
    suggestions: map.suggestions.map(swapWithin),
    faults: map.faults
      .filter((fault) => !isMended(fault))
      .map((fault) => ({ ...swapWithin(fault), neighbours: fault.neighbours.map(swap) })),
  };
}

/** A canal goes with either of its ends. */
export function withoutRegions(map, names) {
  const gone = new Set(names);
  const stays = (regions = []) => !regions.some((name) => gone.has(name));
  const canals = Object.entries(map.canals).filter(([, canal]) => stays(canal.ends));
  const mentions = new Map(names.flatMap((name) => mentionsOf(map, name, null)));
  const left = withMentions({ ...map, canals: Object.fromEntries(canals) }, mentions);
  return {
    ...left,
    regions: left.regions.filter((region) => !gone.has(region.name)),
    borders: map.borders.filter((border) => stays([border.from, border.to])),
    faults: map.faults.filter((fault) => stays(fault.regions.slice(0, 1))),
  };
}

/** Give one of a region's coasts these neighbours. With null, remove it. */
export function withCoast(map, name, coast, neighbours) {
  const { [coast]: _old, ...others } = regionOf(map, name).coasts ?? {};
  const coasts = neighbours ? { ...regionOf(map, name).coasts, [coast]: neighbours } : others;
  const next = withChanged(map, [name], () => ({ coasts }));
  return neighbours ? next : withMentions(next, new Map([[`${name} (${coast})`, null]]));
}

export const coastsOf = (region) =>
  Object.keys(region.coasts ?? {}).map((coast) => `${region.name} (${coast})`);

/** Pair each way in which a coast, wall or canal may name a region with what replaces it, or null. */
function mentionsOf(map, old, name) {
  const region = regionOf(map, old) ?? { name: old };
  return [old, ...coastsOf(region)].map((each) => [each, name && name + each.slice(old.length)]);
}

function withMentions(map, replacements) {
  const replaced = (each) => (replacements.has(each) ? (replacements.get(each) ?? []) : each);
  const within = (lists) => mapValues(lists, (names) => names.flatMap(replaced));
  const changed = (it) =>
    withFields(it, { coasts: it.coasts && within(it.coasts), walls: it.walls?.flatMap(replaced) });
  return {
    ...map,
    canals: mapValues(map.canals, within),
    regions: map.regions.map((it) => (it.coasts || it.walls ? changed(it) : it)),
  };
}

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}
