// A map in our file format, held in a form that is easy to edit.

export function fromDocument(document) {
  const { regions, borders = [], ...rest } = document;
  return {
    rest,
    regions: Object.entries(regions).map(([name, details]) => ({ name, ...details })),
    borders: borders.map((border) => (Array.isArray(border) ? { from: border[0], to: border[1] } : border)),
  };
}

export function toDocument(map) {
  const regions = Object.fromEntries(map.regions.map(({ name, ...details }) => [name, details]));
  return { ...map.rest, regions, borders: map.borders };
}

const joins = (border, one, other) => (border.from === one && border.to === other) || (border.from === other && border.to === one);
export const hasBorder = (map, one, other) => map.borders.some((border) => joins(border, one, other));

export function neighbours(map, name) {
  const ends = map.borders.flatMap((border) => (border.from === name ? [border.to] : border.to === name ? [border.from] : []));
  return [...new Set(ends)].sort();
}

export function withBorderToggled(map, from, to) {
  const others = map.borders.filter((border) => !joins(border, from, to));
  return { ...map, borders: hasBorder(map, from, to) ? others : [...others, { from, to }] };
}

export function withRegion(map, at) {
  let number = 1;
  while (map.regions.some((region) => region.name === `New ${number}`)) number += 1;
  return { ...map, regions: [...map.regions, { name: `New ${number}`, at }] };
}

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** Give coasts and canals a region's new name, or with none, leave the region out of them. */
function withMentionsChanged(map, old, name) {
  const coasts = Object.keys(map.regions.find((region) => region.name === old)?.coasts ?? {});
  const changes = new Map(["", ...coasts.map((coast) => ` (${coast})`)].map((ending) => [old + ending, name ? [name + ending] : []]));
  const changed = (names) => names.flatMap((each) => changes.get(each) ?? [each]);
  const canals = Object.entries(map.rest.canals ?? {})
    .filter(([, canal]) => name || !canal.ends?.includes(old))
    .map(([title, canal]) => [title, mapValues(canal, changed)]);
  return {
    ...map,
    rest: map.rest.canals ? { ...map.rest, canals: Object.fromEntries(canals) } : map.rest,
    regions: map.regions.map((region) => (region.coasts ? { ...region, coasts: mapValues(region.coasts, changed) } : region)),
  };
}

export function withoutRegion(map, name) {
  const borders = map.borders.filter((border) => border.from !== name && border.to !== name);
  const { rest, regions } = withMentionsChanged(map, name, null);
  return { ...map, rest, borders, regions: regions.filter((region) => region.name !== name) };
}

export function renamed(map, old, name) {
  if (!name) throw new Error("A region needs a name.");
  if (name !== old && map.regions.some((region) => region.name === name)) throw new Error("Another region has that name.");
  const swap = (each) => (each === old ? name : each);
  const { rest, regions } = withMentionsChanged(map, old, name);
  return {
    ...map,
    rest,
    regions: regions.map((region) => ({ ...region, name: swap(region.name) })),
    borders: map.borders.map((border) => ({ ...border, from: swap(border.from), to: swap(border.to) })),
  };
}

/** Mark these regions, and no others, as the starts of players 1, 2 and so on. */
export function withStarts(map, names) {
  const regions = map.regions.map(({ start, ...region }) =>
    names.includes(region.name) ? { ...region, start: `Player ${names.indexOf(region.name) + 1}` } : region);
  return { ...map, regions };
}
