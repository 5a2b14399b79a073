// The network that reads a strip of text. hacking/screen/network.py describes its file.

import { most, normalised, smoothed, times } from "./pixels.js";

export const HEIGHT = 24; // A strip's pixels from top to bottom.
export const CAPITAL = 13; // The height of a capital in a strip.
export const PITCH = 12; // A character's width in a strip.
export const STEP = 4; // The network answers at every fourth pixel.
const AT_ONCE = 8; // Outputs that are summed side by side.

/** The glyphs, layers and word filter that were last loaded. */
export const model = { weights: null, glyphs: "", layers: [], wordFilter: null };

export function loadModel(weights) {
  if (model.weights === weights) return;
  const bytes = new DataView(weights);
  let at = 4 + bytes.getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(weights.slice(4, at)));
  const layers = header.layers.map(({ shape, stride, padding, scale }) => {
    const [tall, wide, inputs, outputs] = shape;
    const depth = Math.ceil(outputs / AT_ONCE) * AT_ONCE;
    const biasesAt = tall * wide * inputs * depth;
    const numbers = new Float32Array(biasesAt + depth);
    for (let row = 0; row <= biasesAt; row += depth) {
      for (let output = 0; output < outputs; output++, at += 2) {
        numbers[row + output] = bytes.getInt16(at, true) * scale;
      }
    }
    return { tall, wide, depth, stride, padding, numbers, biasesAt };
  });
  const wordFilter = new Uint8Array(weights, at);
  Object.assign(model, { weights, glyphs: header.glyphs, layers, wordFilter });
}

/** Take away glare and shade. `contrast` is that of text, so that blank glass stays blank. */
export function levelled({ data, width, height }, contrast) {
  const columnMeans = (valueAt) =>
    times(width, (x) => {
      let total = 0;
      for (let y = 0; y < height; y++) total += valueAt(data[y * width + x], x);
      return total / height;
    });
  const level = smoothed(
    columnMeans((value) => value),
    PITCH,
  );
  const variance = smoothed(
    columnMeans((value, x) => (value - level[x]) ** 2),
    PITCH,
  );
  const spread = variance.map((each) => Math.sqrt(each + (0.3 * contrast) ** 2 + 1e-6));
  return {
    data: data.map((value, at) => (value - level[at % width]) / spread[at % width]),
    width,
    height,
  };
}

/** Give for each step of a levelled strip the chance of a character's centre, and the logits. */
export function answers(strip) {
  let features = { data: strip.data, width: strip.width, height: strip.height, depth: 1 };
  for (const layer of model.layers) {
    if (layer !== model.layers[0]) rectify(features.data);
    features = convolved(features, layer);
  }
  const { data, width, depth } = features;
  return {
    centres: times(width, (at) => 0.5 + 0.5 * Math.tanh(data[at * depth] / 2)),
    logits: times(width, (at) =>
      data.subarray(at * depth + 1, at * depth + 1 + model.glyphs.length),
    ),
  };
}

/** Set negative values to 0, without a branch: which way it goes cannot be foreseen. */
function rectify(data) {
  for (let at = 0; at < data.length; at++) data[at] = (data[at] + Math.abs(data[at])) / 2;
}

function convolved(input, layer) {
  const { tall, wide, depth, stride, padding } = layer;
  const height = Math.floor((input.height + 2 * padding[0] - tall) / stride[0]) + 1;
  const width = Math.floor((input.width + 2 * padding[1] - wide) / stride[1]) + 1;
  const data = new Float32Array(height * width * depth);
  const size = tall * wide * input.depth;
  const live = { values: new Float64Array(size), rows: new Int32Array(size), count: 0 };
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      gather(live, input, layer, y * stride[0] - padding[0], x * stride[1] - padding[1]);
      multiply(live, layer, data, (y * width + x) * depth);
    }
  }
  return { data, width, height, depth };
}

/** List the inputs under the kernel that are not 0, as most are, each with its row of weights. */
function gather(live, { data, width, height, depth }, layer, top, left) {
  const { values, rows } = live;
  const first = Math.max(0, -left) * depth;
  const last = Math.min(layer.wide, width - left) * depth;
  let count = 0;
  for (let y = Math.max(0, -top); y < Math.min(layer.tall, height - top); y++) {
    const start = ((top + y) * width + left) * depth;
    for (let at = first; at < last; at++) {
      const value = data[start + at];
      values[count] = value;
      rows[count] = (y * layer.wide * depth + at) * layer.depth;
      count += (value !== 0) | 0;
    }
  }
  live.count = count;
}

/** Nearly all the reader's time is spent here. Eight plain variables stay in registers. */
function multiply({ values, rows, count }, { numbers, depth, biasesAt }, output, place) {
  for (let first = 0; first < depth; first += AT_ONCE) {
    let a = numbers[biasesAt + first];
    let b = numbers[biasesAt + first + 1];
    let c = numbers[biasesAt + first + 2];
    let d = numbers[biasesAt + first + 3];
    let e = numbers[biasesAt + first + 4];
    let f = numbers[biasesAt + first + 5];
    let g = numbers[biasesAt + first + 6];
    let h = numbers[biasesAt + first + 7];
    for (let input = 0; input < count; input++) {
      const value = values[input];
      const at = rows[input] + first;
      a += value * numbers[at];
      b += value * numbers[at + 1];
      c += value * numbers[at + 2];
      d += value * numbers[at + 3];
      e += value * numbers[at + 4];
      f += value * numbers[at + 5];
      g += value * numbers[at + 6];
      h += value * numbers[at + 7];
    }
    const at = place + first;
    output[at] = a;
    output[at + 1] = b;
    output[at + 2] = c;
    output[at + 3] = d;
    output[at + 4] = e;
    output[at + 5] = f;
    output[at + 6] = g;
    output[at + 7] = h;
  }
}

export function chancesOf(logits) {
  const top = most(logits);
  return normalised(Float64Array.from(logits).map((logit) => Math.exp(logit - top)));
}

const placesOfGlyphs = new Map();

/** Add up the chances of these glyphs. */
export function chanceOf(chances, glyphs) {
  if (!placesOfGlyphs.has(glyphs)) {
    placesOfGlyphs.set(
      glyphs,
      [...glyphs].map((glyph) => model.glyphs.indexOf(glyph)),
    );
  }
  return placesOfGlyphs.get(glyphs).reduce((total, at) => total + chances[at], 0);
}

export const DIGITS = "0123456789";
export const SMALL_LETTERS = "abcdefghijklmnopqrstuvwxyz";
export const PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
