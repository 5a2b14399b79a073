// The picture with the next click marked, and crops from it. An outline is four [x, y] corners.
import { $, el, svg } from "../../shared/dom.js";
import { nameOfPair, pairsInSight } from "../terminal/game.js";
import { outlinesOf } from "../terminal/readings.js";
import { urlOf } from "../terminal/store.js";
import { topicOf } from "./dock.js";

const AROUND_A_WORD = { left: 0.2, top: 0.2, right: 0.2, bottom: 0.2 };
const WITH_ATTEMPTS_AND_LOG = { left: 5, top: 4, right: 10, bottom: 2 };

const rowHeight = ([first, second, , last]) =>
  Math.min(...[second, last].map(([x, y]) => Math.hypot(x - first[0], y - first[1])));

/** Give [x, y, width, height] around outlines, with margins counted in rows. */
function boxAround(outlines, margins, picture) {
  const row = rowHeight(outlines[0]);
  const [xs, ys] = [0, 1].map((axis) => outlines.flat().map((corner) => corner[axis]));
  const left = Math.max(0, Math.min(...xs) - margins.left * row);
  const top = Math.max(0, Math.min(...ys) - margins.top * row);
  const right = Math.min(picture.width, Math.max(...xs) + margins.right * row);
  const bottom = Math.min(picture.height, Math.max(...ys) + margins.bottom * row);
  return [left, top, right - left, bottom - top];
}

function partOf(picture, box, label, ...marks) {
  const image = svg("image", {
    href: urlOf(picture),
    width: picture.width,
    height: picture.height,
  });
  return svg("svg", { viewBox: box.join(" "), role: "img", "aria-label": label }, image, marks);
}

/** Give a word as the picture has it: in two parts if it wraps, and in none without a picture. */
export function cropsOf(game, word) {
  const picture = game.sight?.picture;
  return (urlOf(picture) ? outlinesOf(game, word) : []).map((outline) =>
    partOf(picture, boxAround([outline], AROUND_A_WORD, picture), `${word} in the picture`),
  );
}

function nextClick(state) {
  if (!state.advice) return {};
  const { name, word } = topicOf(state);
  const [pair] = pairsInSight(state.game);
  if (name === "pair" && pair) return { text: pair.text, outlines: [pair.outline] };
  return word ? { text: word, outlines: outlinesOf(state.game, word) } : {};
}

/** Draw a ring around an outline, clear of its letters. */
function mark(outline) {
  const gap = 0.2 * rowHeight(outline);
  const middle = [0, 1].map((axis) => (outline[0][axis] + outline[2][axis]) / 2);
  const outwards = (place, axis) => place + gap * Math.sign(place - middle[axis]);
  const points = outline.map((corner) => corner.map(outwards)).join(" ");
  return svg("polygon", { class: "mark", points });
}

export function showPicture(state) {
  const { sight } = state.game;
  $("#sight").hidden = !urlOf(sight?.picture);
  if ($("#sight").hidden) return;
  const { text, outlines = [] } = nextClick(state);
  const all = [
    ...Object.values(sight.outlines).flat(),
    ...sight.brackets.map((pair) => pair.outline),
  ];
  const whole = [0, 0, sight.picture.width, sight.picture.height];
  const box = all.length ? boxAround(all, WITH_ATTEMPTS_AND_LOG, sight.picture) : whole;
  const label = outlines.length ? `The terminal, with ${text} marked` : "The terminal";
  $("#picture").replaceChildren(partOf(sight.picture, box, label, ...outlines.map(mark)));
  const pairs = pairsInSight(state.game);
  $("#pairs summary").textContent = `Unused bracket pairs: ${pairs.length}`;
  $("#pairs ul").replaceChildren(...pairs.map((pair) => el("li", {}, nameOfPair(pair))));
}
