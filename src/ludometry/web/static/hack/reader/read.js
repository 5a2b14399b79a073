// Reading a terminal from a screenshot or a photo, with no DOM, so that it can run in a worker.
//
// These modules follow ludometry/hacking/screen step for step, and a test holds the two to the
// same answers. The Python has the fuller account.

import { findGrid } from "./grid.js";
import { measureLettering } from "./lettering.js";
import { loadModel } from "./network.js";
import { bestOf, picture, pyramid } from "./pixels.js";
import { screenOf } from "./screen.js";
import { findSeeds } from "./seeds.js";
import { findText, holds } from "./surface.js";

const ALWAYS_TRIED = 4;
const MOST_TRIED = 7;

class Unreadable extends Error {
  name = "Unreadable";
}

/**
 * Read RGBA bytes, with the ArrayBuffer of glyphs.bin. The result has the keys of Python's Screen, and
 * `outlines`. An outline is four [x, y] corners in the picture.
 */
export function readScreen(image, weights) {
  loadModel(weights);
  const levels = pyramid(greyOf(image));
  let hasGrid = false;
  for (const seeds of seedsOf(levels)) {
    const screens = [];
    for (const [lettering, grid] of gridsOf(levels, seeds)) {
      hasGrid ||= grid.chances.length > 200;
      const screen = screenOf(lettering, grid);
      if (screen && !screen.doubts.length) return screen;
      if (!screen) continue;
      const isSame = screens.some((each) => each.words.join() === screen.words.join());
      screens.push(screen);
      if (isSame) break;
    }
    if (screens.length) return bestOf(screens, (each) => each.words.length - each.uncertain.length);
  }
  throw new Unreadable(
    hasGrid
      ? "The terminal's words cannot be read. Take another picture: closer, and held still."
      : "No terminal was found in this picture. It must show the columns of junk and words, sharp and whole.",
  );
}

/** Whatever is transparent becomes white. */
function greyOf({ data, width, height }) {
  const grey = new Float32Array(width * height);
  for (let at = 0; at < grey.length; at++) {
    const light = (0.3 * data[4 * at] + 0.59 * data[4 * at + 1] + 0.11 * data[4 * at + 2]) / 255;
    grey[at] = 1 - ((1 - light) * data[4 * at + 3]) / 255;
  }
  return { data: grey, width, height };
}

/** Try the picture as it is or upside down, and then on either side. */
function* seedsOf(levels) {
  if (Math.min(levels[0].width, levels[0].height) < 64) return;
  const upright = findSeeds(levels, 10);
  const upsideDown = upright.slice(0, 1).map((seed) => ({ ...seed, angle: seed.angle + Math.PI }));
  yield [...upright.slice(0, ALWAYS_TRIED - 1), ...upsideDown, ...upright.slice(ALWAYS_TRIED - 1)];
  const mirrored = levels.map(({ data, width, height }) =>
    picture(height, width, (x, y) => data[x * width + y]),
  );
  yield findSeeds(mirrored, 2).flatMap(({ x, y, spacing, angle }) =>
    [Math.PI / 2, -Math.PI / 2].map((turn) => ({ x: y, y: x, spacing, angle: turn - angle })),
  );
}

/** Try the first few seeds, and then those outside the text that these led to. */
function* gridsOf(levels, seeds) {
  const texts = [];
  for (const [at, seed] of seeds.entries()) {
    const isNew = texts.length < MOST_TRIED && !texts.some((each) => holds(each, seed));
    const gap = at === 1 ? 24 : 8; // Only the second try looks for blocks that stand far apart.
    const text = (at < ALWAYS_TRIED || isNew) && findText(levels, seed, gap);
    if (!text) continue;
    texts.push(text);
    const lettering = measureLettering(text);
    const grid = lettering && findGrid(text, lettering);
    if (grid) yield [lettering, grid];
  }
}
