// The few operations on lists and pictures from which the reader is built.
// A picture is {data, width, height}. A table is a list of rows.

const SMALLEST = 64;

export function times(count, make) {
  const made = [];
  for (let at = 0; at < count; at++) made.push(make(at));
  return made;
}

export const range = (start, stop) =>
  times(Math.max(0, Math.ceil(stop - start)), (at) => start + at);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
export const most = (values) => values[argmax(values)];
export const clip = (value, least, greatest) => Math.min(Math.max(value, least), greatest);
export const ascending = (values) => Float64Array.from(values).sort();
export const gapsOf = (values) => values.slice(1).map((value, at) => value - values[at]);
export const transposed = (table) => times(table[0].length, (at) => table.map((row) => row[at]));
export const hann = (size) => times(size, (at) => Math.sin((Math.PI * (at + 0.5)) / size) ** 2);

/** Give the place of the greatest value, the first on a tie. */
export function argmax(values) {
  let best = 0;
  for (let at = 1; at < values.length; at++) if (values[at] > values[best]) best = at;
  return best;
}

export const bestOf = (things, worth) => things[argmax(things.map(worth))];

export function dot(one, other) {
  let total = 0;
  for (let at = 0; at < one.length; at++) total += one[at] * other[at];
  return total;
}

export function normalised(values) {
  const total = sum(values);
  return values.map((value) => value / total);
}

/** Give the mean of a table's rows. */
export function meanRow(table) {
  const totals = new Float64Array(table[0].length);
  for (const row of table) for (let at = 0; at < totals.length; at++) totals[at] += row[at];
  return totals.map((total) => total / table.length);
}

export function picture(width, height, valueAt) {
  const data = new Float32Array(width * height);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) data[y * width + x] = valueAt(x, y);
  return { data, width, height };
}

export const pictureOf = (table) => ({
  data: Float32Array.from(table.flat()),
  width: table[0].length,
  height: table.length,
});

export function halved({ data, width, height }) {
  const [wide, tall] = [width >> 1, height >> 1];
  const half = new Float32Array(wide * tall);
  for (let y = 0; y < tall; y++) {
    for (let x = 0, at = 2 * y * width; x < wide; x++, at += 2) {
      half[y * wide + x] = (data[at] + data[at + width] + data[at + 1] + data[at + width + 1]) / 4;
    }
  }
  return { data: half, width: wide, height: tall };
}

/** Give the picture at full size, at half size, and so on. */
export function pyramid(grey) {
  const levels = [grey];
  while (Math.min(levels.at(-1).width, levels.at(-1).height) >= 2 * SMALLEST) {
    levels.push(halved(levels.at(-1)));
  }
  return levels;
}

/** Interpolate between pixels. Beyond its edges the picture repeats them. */
export function sampled({ data, width, height }, x, y) {
  const inX = clip(x, 0, width - 1.001);
  const inY = clip(y, 0, height - 1.001);
  const across = inX - (inX | 0);
  const down = inY - (inY | 0);
  const at = (inY | 0) * width + (inX | 0);
  const upper = data[at] * (1 - across) + data[at + 1] * across;
  const lower = data[at + width] * (1 - across) + data[at + width + 1] * across;
  return upper * (1 - down) + lower * down;
}

/** Give the value at `x` of the broken line through these points, which is level past its ends. */
export function interpolated(x, xs, ys) {
  const next = xs.findIndex((each) => each > x);
  if (next <= 0) return next ? ys.at(-1) : ys[0];
  const share = (x - xs[next - 1]) / (xs[next] - xs[next - 1]);
  return ys[next - 1] + share * (ys[next] - ys[next - 1]);
}

/** Take the running mean twice, over `radius` places to each side or as many as there are. */
export function smoothed(values, radius) {
  const size = values.length;
  const totals = new Float64Array(size + 1);
  const result = Array.from(values);
  for (let pass = 0; pass < 2; pass++) {
    for (let at = 0; at < size; at++) totals[at + 1] = totals[at] + result[at];
    for (let at = 0; at < size; at++) {
      const first = Math.max(at - radius, 0);
      const last = Math.min(at + radius + 1, size);
      result[at] = (totals[last] - totals[first]) / (last - first);
    }
  }
  return result;
}

/** Smooth a table down its columns, and then along its rows. */
export function smoothedTable(table, down, across) {
  const upright = transposed(transposed(table).map((column) => smoothed(column, down)));
  return across ? upright.map((row) => smoothed(row, across)) : upright;
}

/** Find the places that reach `least` and top all others within `radius`, the first on a tie. */
export function peaks(values, least, radius) {
  const steps = range(1, radius + 1);
  const tops = (at) =>
    steps.every((step) => !(values[at - step] >= values[at] || values[at + step] > values[at]));
  return range(0, values.length).filter((at) => values[at] >= least && tops(at));
}

/** Find the longest stretch of true flags, which may hold gaps of so many false ones. */
export function longestRun(flags, gap) {
  let best = [];
  let run = [];
  flags.forEach((flag, at) => {
    if (!flag) return;
    run = range(run.length && at - run.at(-1) - 1 <= gap ? run[0] : at, at + 1);
    if (run.length > best.length) best = run;
  });
  return best;
}
