// Regions as areas and as dots, and the names that there is room for.
import { cached, placeOf } from "../document/map.js";
import { boxOfShape } from "../document/outlines.js";
import { pathOf, tenths } from "./marks.js";

const LETTER = { width: 6.6, height: 14 };
const CELL = 4; // Labels claim cells of this many pixels.
const LONGEST_LABEL = 28;
const LEAST_ROOM = 30;
const ROOM_TO_STAND_ASIDE = 55; // With less, a name beside its dot could be a neighbour's.
const OVERHANG = 1.3; // A name may be so much wider than its area.

const outlineOf = cached((shape) => shape.map((ring) => `M${ring.replaceAll(" ", "L")}Z`).join(""));

/** `room` is the usual distance between regions, in pixels. */
export function radiusOf(region, room) {
  const radius = region.shape ? Math.min(3.5, room / 12) : Math.min(11, room / 6);
  return Math.max(region.start ? 4 : 1, Math.round(2 * radius) / 2);
}

export function areaMarks({ map, fill, hatched }) {
  const outlined = map.regions.filter((region) => region.shape);
  return outlined.map((region) => ({
    key: region.name,
    tag: "path",
    d: outlineOf(region.shape),
    style: `fill: ${region.impassable ? hatched.area : fill(region)}`,
    class: region.terrain === "water" ? "water" : "",
    "data-area": region.name,
  }));
}

export function chosenAreaMarks({ map, selection }) {
  const chosen = map.regions.filter((region) => region.shape && selection.has(region.name));
  return chosen.map(({ name, shape }) => ({ key: name, tag: "path", d: outlineOf(shape) }));
}

function starOf(radius) {
  const corner = (_, at) => {
    const [angle, reach] = [(at * Math.PI) / 5, radius * (at % 2 ? 0.8 : 1.9)];
    return [reach * Math.sin(angle), -reach * Math.cos(angle)];
  };
  return `${pathOf(Array.from({ length: 10 }, corner))}Z`;
}

function dotOf(region, radius) {
  if (region.start) return starOf(Math.max(5, radius * 0.8));
  if (region.terrain === "water") {
    return `M${-radius} ${-radius}h${2 * radius}v${2 * radius}h${-2 * radius}Z`;
  }
  const halfTo = (x) => `A${radius} ${radius} 0 0 0 ${x} 0`;
  return `M${radius} 0${halfTo(-radius)}${halfTo(radius)}`;
}

export function dotMarks({ map, fill, hatched, selection, scale, room }) {
  function fillOf(region) {
    if (region.shape) return region.start ? "#fff" : "var(--ink)";
    return region.impassable ? hatched.dot : fill(region);
  }
  return map.regions.map((region) => ({
    key: region.name,
    tag: "path",
    d: dotOf(region, radiusOf(region, room)),
    transform: `translate(${placeOf(region).map((value) => tenths(value * scale))})`,
    style: `fill: ${fillOf(region)}`,
    class: selection.has(region.name) ? "chosen" : "",
    "data-name": region.name,
  }));
}

/** The cells of the screen that dots and labels have taken. */
class Claims {
  #taken = new Set();

  /** Take the cells of a box, unless any is taken. Says whether they were free. */
  claim([x, y], width, height) {
    const cells = [];
    const cell = (pixels) => Math.round(pixels / CELL);
    for (let column = cell(x - width / 2); column <= cell(x + width / 2); column += 1) {
      for (let row = cell(y - height / 2); row <= cell(y + height / 2); row += 1) {
        cells.push(column * 1e6 + row);
      }
    }
    if (cells.some((each) => this.#taken.has(each))) return false;
    for (const each of cells) this.#taken.add(each);
    return true;
  }
}

const widthOf = (text) => text.length * LETTER.width;
const shortened = (name) =>
  name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name;

/** A name goes below its dot, or else above it, or to one side, or at a corner. */
function labelOf(region, { scale, room, selection }) {
  const [x, y] = placeOf(region).map((value) => value * scale);
  const text = shortened(region.name);
  const clear = radiusOf(region, room) + (region.start ? 8 : 3);
  const [aside, apart] = [clear + widthOf(text) / 2 + CELL, clear + LETTER.height / 2];
  const spots = [
    [x, y + apart],
    [x, y - apart],
    [x - aside, y],
    [x + aside, y],
    ...[1, -1].flatMap((down) =>
      [-1, 1].map((right) => [x + (right * aside) / 2, y + down * apart]),
    ),
  ];
  const isChosen = selection.has(region.name);
  return {
    key: region.name,
    text,
    spots: region.shape || room < ROOM_TO_STAND_ASIDE ? spots.slice(0, 2) : spots,
    style: isChosen ? "chosen" : "",
  };
}

/** Say whether a region is large enough on the screen to be named unasked. */
function hasRoom({ name, shape }, { scale, room }) {
  if (!shape) return room >= LEAST_ROOM;
  const [low, high] = boxOfShape(shape);
  return (high[0] - low[0]) * scale * OVERHANG >= Math.max(LEAST_ROOM, widthOf(shortened(name)));
}

/** Selected regions are named first, then starts, then the rest, and then the further `notes`. */
export function labelMarks(scene, notes) {
  const { map, selection, scale, room, hidden } = scene;
  const unasked = hidden.includes("names") ? [] : map.regions;
  const named = new Set([
    ...map.regions.filter((region) => selection.has(region.name)),
    ...unasked.filter((region) => region.start),
    ...unasked.filter((region) => hasRoom(region, scene)),
  ]);
  const claims = new Claims();
  for (const region of room < LEAST_ROOM ? [] : map.regions.filter((each) => !each.shape)) {
    const width = radiusOf(region, room);
    claims.claim(
      placeOf(region).map((value) => value * scale),
      width,
      width,
    );
  }
  const labels = [...[...named].map((region) => labelOf(region, scene)), ...notes];
  return labels.flatMap(({ key, text, spots, style }) => {
    const spot = spots.find((each) => claims.claim(each, widthOf(text), LETTER.height - CELL));
    return spot
      ? { key, tag: "text", text, x: tenths(spot[0]), y: tenths(spot[1]), class: style }
      : [];
  });
}
