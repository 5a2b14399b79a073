// Walls: closed borders between outlines that touch. Either region lists the other in `walls`.
import { cached, hasBorder, regionOf, withFields } from "./map.js";
import { boxOfShape, distanceToLine, ringsOf } from "./outlines.js";

const sidesOf = (ring) => ring.map((corner, at) => [corner, ring[(at + 1) % ring.length]]);

function sizeOf(shape) {
  const twice = (ring) => sidesOf(ring).reduce((sum, [[a, b], [c, d]]) => sum + a * d - b * c, 0);
  return Math.max(...ringsOf(shape).map((ring) => Math.abs(twice(ring)) / 2));
}

/** Cut the sides of one outline that lie near another into short lines, each with its gap. */
function piecesNear(shape, other, width) {
  const isNear = (outline) => {
    const [low, high] = boxOfShape(outline);
    const meets = (ends, axis) =>
      ends.some((end) => end[axis] >= low[axis] - width / 4) &&
      ends.some((end) => end[axis] <= high[axis] + width / 4);
    return (ends) => meets(ends, 0) && meets(ends, 1);
  };
  const theirs = ringsOf(other).flatMap(sidesOf).filter(isNear(shape));
  const ours = ringsOf(shape).flatMap(sidesOf).filter(isNear(other));
  return ours.flatMap(([[x, y], [toX, toY]]) => {
    const count = Math.min(500, Math.ceil((40 * Math.hypot(toX - x, toY - y)) / width));
    const point = (at) => [x + ((toX - x) * at) / count, y + ((toY - y) * at) / count];
    const gapAt = (place) =>
      theirs.reduce((least, side) => Math.min(least, distanceToLine(place, side)), Infinity);
    return Array.from({ length: count }, (_, at) => ({
      line: [point(at), point(at + 1)],
      gap: gapAt(point(at + 0.5)),
    }));
  });
}

/** The twin of `wall_between` in maps/geometry.py: where two outlines run side by side. */
const linesBetween = cached((one) =>
  cached((other) => {
    const width = Math.sqrt(Math.min(sizeOf(one), sizeOf(other)));
    const pieces = width
      ? [...piecesNear(one, other, width), ...piecesNear(other, one, width)]
      : [];
    const least = pieces.reduce((it, { gap }) => Math.min(it, gap), Infinity);
    const reach = least > width / 8 ? 0 : 1.5 * least + width / 30;
    return pieces.filter(({ gap }) => gap < reach).map(({ line }) => line);
  }),
);

function wallLines(map, names) {
  const [one, other] = names.map((name) => regionOf(map, name)?.shape);
  return one && other && !hasBorder(map, ...names) ? linesBetween(one)(other) : [];
}

/** List the walls that can be seen, each as {names, lines}. */
export const wallsOf = cached((map) =>
  map.regions
    .flatMap(({ name, walls = [] }) => walls.map((other) => [name, other]))
    .map((names) => ({ names, lines: wallLines(map, names) }))
    .filter(({ lines }) => lines.length > 0),
);

export function withoutWall(map, ...names) {
  const opened = (region) =>
    region.walls && names.includes(region.name)
      ? withFields(region, { walls: region.walls.filter((it) => !names.includes(it)) })
      : region;
  const hasWalls = names.some((name) => regionOf(map, name)?.walls);
  return hasWalls ? { ...map, regions: map.regions.map(opened) } : map;
}

/** Put up a wall, if the two have no border and their outlines touch. */
export function withWall(map, one, other) {
  if (!wallLines(map, [one, other]).length) return map;
  const walled = (it) => (it.name === one ? { ...it, walls: [...(it.walls ?? []), other] } : it);
  return { ...map, regions: withoutWall(map, one, other).regions.map(walled) };
}
