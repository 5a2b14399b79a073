// A region's outline is a list of rings, each written as "x,y x,y x,y".
import { cached } from "./map.js";

export const rounded = (number) => Number(number.toPrecision(7));
export const ringText = (points) => points.map((point) => point.map(rounded).join(",")).join(" ");

export const ringsOf = cached((shape) =>
  shape.map((ring) => ring.split(" ").map((corner) => corner.split(",").map(Number))),
);

export function shifted(shape, [across, down]) {
  return ringsOf(shape).map((ring) => ringText(ring.map(([x, y]) => [x + across, y + down])));
}

/** Give the corners of the box round some points, as [low, high]. */
export function boxOf(points) {
  const low = [Infinity, Infinity];
  const high = [-Infinity, -Infinity];
  for (const point of points) {
    for (const axis of [0, 1]) {
      low[axis] = Math.min(low[axis], point[axis]);
      high[axis] = Math.max(high[axis], point[axis]);
    }
  }
  return [low, high];
}

export const boxOfShape = cached((shape) => boxOf(ringsOf(shape).flat()));

export function distanceToLine([x, y], [[fromX, fromY], [toX, toY]]) {
  const [across, down] = [toX - fromX, toY - fromY];
  const along = ((x - fromX) * across + (y - fromY) * down) / (across ** 2 + down ** 2 || 1);
  const share = Math.max(0, Math.min(1, along));
  return Math.hypot(fromX + share * across - x, fromY + share * down - y);
}
