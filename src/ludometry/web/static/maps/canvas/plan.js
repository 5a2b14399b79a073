// Where the parts of a map lie, in the map's own units.
import { allTracks, cached, placeOf, regionOf } from "../document/map.js";
import { boxOf, boxOfShape } from "../document/outlines.js";

const USUAL_SPACING = 90;
const STUB = 0.6; // Of the spacing: how far a border that wraps runs towards the edge.

const median = (numbers) => numbers.sort((one, other) => one - other)[numbers.length >> 1];

export function boxOfRegions(regions) {
  return boxOf(regions.flatMap((it) => [placeOf(it), ...(it.shape ? boxOfShape(it.shape) : [])]));
}

/** Give the width past which a border must run round the world, as the report does. */
function widestBorder(map, ends, span) {
  if (map.wraps) return 0.6 * span;
  if (map.regions.every((region) => region.guess)) return Infinity;
  return Math.max(0.75 * span, 5 * median(ends.map(([one, other]) => Math.abs(one[0] - other[0]))));
}

/** A border that wraps leaves each of its regions in the direction away from the other. */
function stubs([from, to], length) {
  const outwards = Math.sign(from[0] - to[0]) * length;
  const rise = Math.max(-length, Math.min(length, to[1] - from[1])) / 2;
  return [
    [from, [from[0] + outwards, from[1] + rise]],
    [[to[0] - outwards, to[1] - rise], to],
  ];
}

/**
 * Give {spacing, links, linesOf}. `spacing` is the usual distance between regions.
 *
 * A link is {pair, tracks, lines}, with one line from its first track's `from` to its `to`, or two
 * if it wraps. `linesOf` gives the same for any two places.
 */
export const planOf = cached((map) => {
  const [low, high] = boxOf(map.regions.map(placeOf));
  const [across, down] = [high[0] - low[0], high[1] - low[1]];
  const count = map.regions.length;
  const spread = Math.max(Math.sqrt((across * down) / count), Math.max(across, down) / count);
  const spacing = spread > 0 ? spread : USUAL_SPACING;
  const pairs = [...allTracks(map)];
  const ends = pairs.map(([, [{ from, to }]]) =>
    [from, to].map((it) => placeOf(regionOf(map, it))),
  );
  const widest = widestBorder(map, ends, across);
  const wraps = ([from, to]) => Math.abs(from[0] - to[0]) > widest;
  const linesOf = (places) => (wraps(places) ? stubs(places, STUB * spacing) : [places]);
  const links = pairs.map(([pair, tracks], at) => ({ pair, tracks, lines: linesOf(ends[at]) }));
  return { spacing, links, linesOf };
});

/** Give the box that shows a whole map and its picture. */
export function frameOf(map, picture) {
  const corners = picture
    ? [
        [0, 0],
        [picture.width, picture.height],
      ]
    : [];
  if (!map.regions.length)
    return picture
      ? corners
      : [
          [0, 0],
          [800, 600],
        ];
  const { spacing, links } = planOf(map);
  const parts = [
    ...corners,
    ...boxOfRegions(map.regions),
    ...links.flatMap((it) => it.lines.flat()),
  ];
  const [low, high] = boxOf(parts);
  const room = picture || map.regions[0].shape ? 0 : spacing / 3;
  return [low.map((value) => value - room), high.map((value) => value + room)];
}
