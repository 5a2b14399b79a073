// Draws a scene in an <svg>, and says what lies at a point. It knows nothing of edits.
//
// A scene is {map, picture, fill, pen, isUnused, selection, chosenPair, proposals, hidden}.
import { svg } from "../../shared/dom.js";
import { placeOf } from "../document/map.js";
import { distanceToLine } from "../document/outlines.js";
import { apart } from "./gestures.js";
import {
  areaMarks,
  borderNotes,
  chosenAreaMarks,
  dotMarks,
  Layer,
  labelMarks,
  lineMarks,
  pathOf,
  proposalMarks,
  radiusOf,
  shownLinks,
  wallMarks,
} from "./marks.js";
import { boxOfRegions, frameOf, planOf } from "./plan.js";
import { View } from "./view.js";

const READABLE_ROOM = 70; // Pixels between regions at which most of their names fit.
const SCALED = ["picture", "areas", "chosen-areas", "walls"];
const UNSCALED = ["lines", "heads", "proposals", "dots", "labels", "sketch"];

function hatching(id) {
  const ground = svg("rect", { width: 6, height: 6, fill: "#c9cdd5" });
  const stripe = svg("rect", { width: 2, height: 6, fill: "#6f7684" });
  const size = { width: 6, height: 6, patternUnits: "userSpaceOnUse" };
  return svg("pattern", { id, ...size, patternTransform: "rotate(45)" }, ground, stripe);
}

function nearest(items, distanceOf) {
  let best = { distance: Infinity };
  for (const item of items) {
    const distance = distanceOf(item);
    if (distance < best.distance) best = { item, distance };
  }
  return best;
}

export class Canvas {
  #scene = null;
  #preview = {};
  #drawn = [];
  #frame = null;
  #layers = Object.fromEntries(["routes", ...SCALED, ...UNSCALED].map((it) => [it, new Layer(it)]));
  #scaled;
  #panned;
  #areaHatching;

  constructor(element) {
    const groups = (names) => names.map((name) => this.#layers[name].element);
    this.element = element;
    this.#areaHatching = hatching(`${element.id}-area`);
    this.#scaled = svg("g", {}, groups(SCALED));
    this.#panned = svg("g", {}, groups(["routes"]), this.#scaled, groups(UNSCALED));
    element.append(this.#areaHatching, hatching(`${element.id}-dot`), this.#panned);
    this.view = new View(element, () => this.#drawSoon());
  }

  show(scene) {
    this.#scene = scene;
    this.#drawSoon();
  }

  /** Show what a gesture would do: another `map`, or a `sketch` of points. */
  preview(preview = {}) {
    this.#preview = preview;
    this.#drawSoon();
  }

  fit() {
    this.view.fit(frameOf(this.#scene.map, this.#scene.picture));
  }

  reveal(names) {
    const { map } = this.#scene;
    const regions = map.regions.filter((region) => names.includes(region.name));
    if (regions.length)
      this.view.reveal(boxOfRegions(regions), READABLE_ROOM / planOf(map).spacing);
  }

  /** Give {name, isDot}, {name} for an area, {border} with its two names, or {}. */
  hit({ point, target, isTouch }, { borders = false } = {}) {
    const { scale } = this.view;
    const place = this.view.toMap(point);
    const room = planOf(this.#scene.map).spacing * scale;
    const slack = Math.min(isTouch ? 16 : 5, room / 8);
    const dot = nearest(this.#scene.map.regions, (region) => {
      return apart(placeOf(region), place) * scale - radiusOf(region, room);
    });
    if (dot.distance <= slack) return { name: dot.item.name, isDot: true };
    const area = target?.dataset.area;
    const line = nearest(borders && !area ? shownLinks(this.#scene) : [], ({ lines }) => {
      return Math.min(...lines.map((each) => distanceToLine(place, each))) * scale;
    });
    if (line.distance > slack + 2) return { name: area };
    return { border: [line.item.tracks[0].from, line.item.tracks[0].to] };
  }

  #drawSoon() {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      if (this.#scene) this.#draw();
    });
  }

  /** Panning moves one group. Only a zoom or a change lays the marks out again. */
  #draw() {
    const { scale, shift } = this.view;
    const now = [this.#scene, this.#preview, scale];
    this.#panned.setAttribute("transform", `translate(${shift})`);
    if (now.every((each, at) => each === this.#drawn[at])) return;
    if (scale !== this.#drawn[2]) {
      this.#scaled.setAttribute("transform", `scale(${scale})`);
      this.#areaHatching.setAttribute("patternTransform", `rotate(45) scale(${1 / scale})`);
    }
    this.#drawn = now;
    const { map = this.#scene.map, sketch = [] } = this.#preview;
    const room = planOf(this.#scene.map).spacing * scale;
    const hatched = { area: `url(#${this.element.id}-area)`, dot: `url(#${this.element.id}-dot)` };
    const scene = { ...this.#scene, map, scale, room, hatched };
    const picture = scene.hidden.includes("picture") ? null : scene.picture;
    this.element.classList.toggle("over-picture", Boolean(picture));
    this.element.classList.toggle("untinted", scene.hidden.includes("tint"));
    scene.isSolid = !picture && !scene.hidden.includes("tint");
    const marks = {
      picture: picture ? [pictureMark(picture)] : [],
      areas: areaMarks(scene),
      "chosen-areas": chosenAreaMarks(scene),
      walls: wallMarks(scene),
      ...lineMarks(scene),
      proposals: proposalMarks(scene),
      dots: dotMarks(scene),
      labels: labelMarks(scene, borderNotes(scene)),
      sketch: sketch.length ? [sketchMark(sketch, scale)] : [],
    };
    for (const [name, layer] of Object.entries(this.#layers)) layer.draw(marks[name]);
  }
}

const pictureMark = ({ url, width, height }) => ({
  key: url,
  tag: "image",
  href: url,
  width,
  height,
});

function sketchMark(points, scale) {
  const onScreen = [points[0], ...points].map((point) => point.map((value) => value * scale));
  return { key: "sketch", tag: "path", d: pathOf(onScreen) };
}
