// Finding a QR code in a camera's picture. Safari has no reader that a page can use.
import { decode } from "./code.js";
import { LAST_VERSION, layoutOf, range } from "./layout.js";

const FINDER = [1, 1, 3, 1, 1];
const MOST_FINDERS = 7;
const MOST_TRIPLES = 2;
const MOST_ALIGNMENTS = 3;
const WINDOWS_ACROSS = 16;

const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

/** Give a function of a point: how much darker it is than its surroundings, or less than 0. */
function darknessOf({ data, width, height }) {
  const stride = width + 1;
  const sums = new Uint32Array(stride * (height + 1));
  for (let y = 0; y < height; y += 1) {
    for (let x = 0, row = 0; x < width; x += 1) {
      row += data[4 * (y * width + x) + 1];
      sums[(y + 1) * stride + x + 1] = sums[y * stride + x + 1] + row;
    }
  }
  const reach = Math.ceil(Math.min(width, height) / WINDOWS_ACROSS);
  const values = new Float32Array(width * height);
  for (let y = 0; y < height; y += 1) {
    const [top, bottom] = [Math.max(0, y - reach), Math.min(height, y + reach)];
    for (let x = 0; x < width; x += 1) {
      const left = Math.max(0, x - reach);
      const right = Math.min(width, x + reach);
      const below = sums[bottom * stride + right] - sums[bottom * stride + left];
      const above = sums[top * stride + right] - sums[top * stride + left];
      const mean = (below - above) / (bottom - top) / (right - left);
      values[y * width + x] = mean - data[4 * (y * width + x) + 1];
    }
  }
  return (x, y) =>
    x >= 0 && x < width && y >= 0 && y < height ? values[(y | 0) * width + (x | 0)] : -1;
}

function isFinder(runs) {
  const unit = (runs[0] + runs[1] + runs[2] + runs[3] + runs[4]) / 7;
  return runs.every((run, at) => Math.abs(run - FINDER[at] * unit) < (0.5 + FINDER[at] / 6) * unit);
}

/** Cross a finder pattern from within. Give its `width`, and the `shift` to its centre, or null. */
function cross(darkness, { x, y }, [across, down], limit) {
  const [back, on] = [-1, 1].map((way) => {
    const edges = [];
    for (let step = 0; edges.length < 3 && step < limit; step += 1) {
      const isDark = darkness(x + way * step * across, y + way * step * down) > 0;
      if (isDark === (edges.length === 1)) edges.push(way * (step - 0.5));
    }
    return edges;
  });
  const edges = [...back.reverse(), ...on];
  if (edges.length < 6 || !isFinder(range(5).map((at) => edges[at + 1] - edges[at]))) return null;
  return { width: edges[5] - edges[0], shift: edges.reduce((sum, edge) => sum + edge) / 6 };
}

/** Check a pattern that a row has met in two more directions, and centre on it. */
function confirmed(darkness, point, width) {
  const upright = cross(darkness, point, [0, 1], 2 * width);
  if (!upright) return null;
  const centre = { x: point.x, y: point.y + upright.shift };
  const level = cross(darkness, centre, [1, 0], 2 * width);
  if (!level || !cross(darkness, centre, [1, 1], 2 * width)) return null;
  return { x: centre.x + level.shift, y: centre.y, width: (level.width + upright.width) / 2 };
}

/** List the centres of the squares that mark a code's corners, with the surest first. */
function findersIn(darkness, width, height) {
  const found = [];
  function add(finder) {
    const same = found.find((each) => distance(each, finder) < finder.width / 4);
    if (!same) return found.push({ ...finder, rows: 1 });
    same.rows += 1;
    for (const key of ["x", "y", "width"]) same[key] += (finder[key] - same[key]) / same.rows;
  }
  for (let y = 0.5; y < height; y += 2) {
    const runs = [0, 0, 0, 0, 0];
    for (let x = 0, start = 0, isDark = false; x <= width; x += 1) {
      if (darkness(x, y) > 0 === isDark) continue;
      runs.shift();
      runs.push(x - start);
      if (isDark && isFinder(runs)) {
        const middle = Math.floor(x - runs[4] - runs[3] - runs[2] / 2) + 0.5;
        const finder = confirmed(darkness, { x: middle, y }, 3 * runs[2]);
        if (finder) add(finder);
      }
      [start, isDark] = [x, !isDark];
    }
  }
  return found.sort((one, other) => other.rows - one.rows).slice(0, MOST_FINDERS);
}

/** List the likeliest choices of a top left, a top right and a bottom left corner. */
function triplesOf(finders) {
  const triples = finders.flatMap((corner) =>
    finders.flatMap((right) => finders.map((below) => [corner, right, below])),
  );
  const turnsRight = ([a, b, c]) => (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
  const mismatch = (one, other) => Math.abs(Math.log(one / other));
  const fault = ([a, b, c]) =>
    mismatch(distance(a, b), distance(a, c)) +
    2 * mismatch(distance(b, c), Math.hypot(distance(a, b), distance(a, c))) +
    mismatch(a.width, b.width) +
    mismatch(a.width, c.width);
  const ranked = triples.filter(turnsRight).sort((one, other) => fault(one) - fault(other));
  return ranked.slice(0, MOST_TRIPLES);
}

/** List versions by how well they fit the count of squares between the corners. */
function versionsOf(darkness, [corner, ...others]) {
  const counts = others.map((other) => {
    const length = distance(corner, other);
    const way = [(other.x - corner.x) / length, (other.y - corner.y) / length];
    const widthOf = (end) => cross(darkness, end, way, 2 * end.width)?.width ?? end.width;
    return (14 * length) / (widthOf(corner) + widthOf(other));
  });
  const guess = ((counts[0] + counts[1]) / 2 - 10) / 4;
  const versions = range(LAST_VERSION - 1).map((at) => at + 2);
  return versions.sort((one, other) => Math.abs(one - guess) - Math.abs(other - guess)).slice(0, 3);
}

/**
 * Give the view of a flat code in perspective, from a square's column and row to its point.
 * It goes through the three corners' centres, and puts the last alignment pattern at `fourth`.
 */
function perspective([a, b, c], fourth, side) {
  const area = (p, q, r) => (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x);
  const share = (side - 10) / (side - 7);
  const weightA = area(fourth, b, c) / (1 - 2 * share);
  const [weightB, weightC] = [area(a, fourth, c) / share, area(a, b, fourth) / share];
  return (column, row) => {
    const [u, v] = [(column - 3) / (side - 7), (row - 3) / (side - 7)];
    const [p, q, r] = [weightA * (1 - u - v), weightB * u, weightC * v];
    const sum = p + q + r;
    return { x: (p * a.x + q * b.x + r * c.x) / sum, y: (p * a.y + q * b.y + r * c.y) / sum };
  };
}

/** List the points that look most like the last alignment pattern, near where it should be. */
function alignmentsOf(darkness, [a, b, c], side) {
  const step = (end) => ({ x: (end.x - a.x) / (side - 7), y: (end.y - a.y) / (side - 7) });
  const [across, down] = [step(b), step(c)];
  const moved = (from, u, v) => ({
    x: from.x + u * across.x + v * down.x,
    y: from.y + u * across.y + v * down.y,
  });
  const squares = range(25).map((at) => {
    const [u, v] = [(at % 5) - 2, Math.floor(at / 5) - 2];
    return { ...moved({ x: 0, y: 0 }, u, v), weight: [4, -2, 1][Math.max(u, -u, v, -v)] };
  });
  const offsets = range(Math.round(1.2 * side)).map((at) => side - 10 + (at - 0.6 * side) / 3);
  let points = offsets.flatMap((u) => offsets.map((v) => moved(a, u, v)));
  for (const point of points) {
    const part = ({ x, y, weight }) => weight * darkness(point.x + x, point.y + y);
    point.likeness = squares.reduce((sum, square) => sum + part(square), 0);
  }
  return range(MOST_ALIGNMENTS).map(() => {
    const best = points.reduce((one, other) => (other.likeness > one.likeness ? other : one));
    points = points.filter((point) => distance(point, best) > Math.hypot(across.x, across.y));
    return best;
  });
}

/** Read the code in a picture, which is like an ImageData. Give null if none can be read. */
export function scan(picture) {
  const darkness = darknessOf(picture);
  for (const corners of triplesOf(findersIn(darkness, picture.width, picture.height))) {
    for (const layout of versionsOf(darkness, corners).map(layoutOf)) {
      for (const fourth of alignmentsOf(darkness, corners, layout.side)) {
        const pointOf = perspective(corners, fourth, layout.side);
        const text = decode(layout, (column, row) => {
          const { x, y } = pointOf(column, row);
          return darkness(x, y) > 0;
        });
        if (text) return text;
      }
    }
  }
  return null;
}
