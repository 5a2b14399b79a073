// Edits of borders. One that is not needed, or whose regions have gone, changes nothing.
import { hasBorder, pairKey, regionOf, tracksOf, withFields } from "./map.js";
import { withoutWall, withWall } from "./walls.js";

export function withBorder(map, from, to) {
  if (from === to) throw new Error("A region cannot border itself. Choose another.");
  const canJoin = regionOf(map, from) && regionOf(map, to) && !hasBorder(map, from, to);
  return canJoin ? { ...withoutWall(map, from, to), borders: [...map.borders, { from, to }] } : map;
}

export const withBorders = (map, pairs) => pairs.reduce((it, ends) => withBorder(it, ...ends), map);

export function withoutTracks(map, tracks) {
  const gone = new Set(tracks);
  return gone.size ? { ...map, borders: map.borders.filter((each) => !gone.has(each)) } : map;
}

/** Between two outlines that touch, this leaves a wall. */
export const withoutBorder = (map, one, other) =>
  withWall(withoutTracks(map, tracksOf(map, one, other)), one, other);

/** Lay a second route beside this one. */
export const withTrackDoubled = (map, track) => ({
  ...map,
  borders: [...map.borders, { ...track }],
});

export function withTracksChanged(map, tracks, fields) {
  const chosen = new Set(tracks);
  const changed = (border) => (chosen.has(border) ? withFields(border, fields) : border);
  return { ...map, borders: map.borders.map(changed) };
}

/** The tracks keep their types and costs. */
export const madeTwoWay = (map, one, other) =>
  withTracksChanged(map, tracksOf(map, one, other), { "one-way": false });

export function tracksAmong(map, names) {
  const chosen = new Set(names);
  return map.borders.filter((border) => chosen.has(border.from) && chosen.has(border.to));
}

/** List the suggested borders that can still be added. */
export function openSuggestions(map) {
  return map.suggestions.filter(
    ({ regions }) => regions.every((name) => regionOf(map, name)) && !hasBorder(map, ...regions),
  );
}

export function withoutSuggestions(map, rejected) {
  const gone = new Set(rejected.map(({ regions }) => pairKey(...regions)));
  const suggestions = map.suggestions.filter(({ regions }) => !gone.has(pairKey(...regions)));
  return { ...map, suggestions };
}
