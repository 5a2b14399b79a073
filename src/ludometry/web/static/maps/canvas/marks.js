// What is drawn: regions as areas and dots, with the names that fit, and borders as lines.
//
// A mark is {key, tag, text, …attributes}. A layer holds marks, and touches only what has changed.
// Lines that share a pen are drawn as one path.
import { svg } from "../../shared/dom.js";
import { cached, pairKey, placeOf, regionOf } from "../document/map.js";
import { boxOfShape } from "../document/outlines.js";
import { wallsOf } from "../document/walls.js";
import { PLAIN, routeColours } from "./colourings.js";
import { planOf } from "./plan.js";

export class Layer {
  #drawn = new Map();

  constructor(name) {
    this.element = svg("g", { class: name });
  }

  draw(marks) {
    const before = this.#drawn;
    this.#drawn = new Map();
    for (const mark of marks) {
      const old = before.get(mark.key) ?? {
        node: this.element.appendChild(svg(mark.tag)),
        mark: {},
      };
      before.delete(mark.key);
      change(old.node, old.mark, mark);
      this.#drawn.set(mark.key, { node: old.node, mark });
    }
    for (const { node } of before.values()) node.remove();
  }
}

function change(node, old, mark) {
  for (const name in mark) {
    if (mark[name] === old[name] || name === "key" || name === "tag") continue;
    if (name === "text") node.textContent = mark.text;
    else node.setAttribute(name, mark[name]);
  }
}

export const pathOf = (points) =>
  `M${points.map(([x, y]) => `${tenths(x)} ${tenths(y)}`).join("L")}`;
export const tenths = (number) => Math.round(10 * number) / 10;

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

const TRACK_GAP = 4.5;
const ARROW = 6;
const MOST_SIGNPOSTS = 6;
const ROOM_FOR_NOTES = 45;

const scaled = (line, scale) => line.map((point) => point.map((value) => value * scale));

/** Give a function from (along, aside) to the point so far from a line's middle, in pixels. */
function nearMiddle([[fromX, fromY], [toX, toY]]) {
  const length = Math.hypot(toX - fromX, toY - fromY) || 1;
  const [across, down] = [(toX - fromX) / length, (toY - fromY) / length];
  const at = (along, aside) => [
    (fromX + toX) / 2 + along * across - aside * down,
    (fromY + toY) / 2 + along * down + aside * across,
  ];
  return { at, half: length / 2 };
}

/** Between areas a plain line is faint. It lies below solid land, and so shows where it leaves it. */
function penOf(scene, { pair, tracks, lines }, track) {
  if (scene.chosenPair === pair) return { colour: "var(--chosen)", width: 4 };
  if (scene.pen) return scene.pen(pair);
  const colour = routeColours(scene.map.borders).get(track.type);
  const isNear = scene.selection.has(track.from) || scene.selection.has(track.to);
  if (scene.isUnused(pair) && !isNear) return { colour: PLAIN, width: 1, opacity: 0.2 };
  if (colour) return { colour, width: isNear ? 3.5 : 2.5 };
  if (isNear) return { colour: "var(--ink)", width: 2 };
  const isUsual = tracks.length === 1 && lines.length === 1 && !track["one-way"];
  const ends = [track.from, track.to].map((it) => regionOf(scene.map, it));
  if (!isUsual || !ends.every((it) => it.shape)) return { colour: PLAIN, width: 1.5 };
  if (scene.isSolid && ends.every((it) => it.terrain !== "water"))
    return { colour: "var(--ink)", width: 1.3, layer: "routes" };
  return { colour: "var(--ink)", width: 1, opacity: scene.room < ROOM_FOR_NOTES ? 0.12 : 0.35 };
}

export function shownLinks({ map, hidden, selection }) {
  const { links } = planOf(map);
  if (!hidden.includes("borders")) return links;
  return links.filter(({ tracks: [{ from, to }] }) => selection.has(from) || selection.has(to));
}

export function lineMarks(scene) {
  // Arrowheads have a layer of their own, so that no later line lies over one.
  const layers = { routes: new Map(), lines: new Map(), heads: new Map() };
  const add = (paths, style, path) => paths.set(style, (paths.get(style) ?? "") + path);
  for (const link of shownLinks(scene)) {
    const tracks = scene.pen ? link.tracks.slice(0, 1) : link.tracks;
    for (const [number, track] of tracks.entries()) {
      const { colour, width, opacity = 1, layer = "lines" } = penOf(scene, link, track);
      const aside = (number - (tracks.length - 1) / 2) * TRACK_GAP;
      const tip = track.from === tracks[0].from ? ARROW : -ARROW;
      for (const line of link.lines) {
        const { at, half } = nearMiddle(scaled(line, scene.scale));
        const dashes = link.lines.length > 1 ? "5 4" : "none";
        const style = `stroke: ${colour}; stroke-width: ${width}; opacity: ${opacity}`;
        const path = pathOf([at(-half, aside), at(half, aside)]);
        add(layers[layer], `${style}; stroke-dasharray: ${dashes}`, path);
        if (!track["one-way"]) continue;
        const head = [at(-tip, aside - ARROW), at(tip, aside), at(-tip, aside + ARROW)];
        add(layers.heads, "fill: var(--ink); stroke: #fff", `${pathOf(head)}Z`);
      }
    }
  }
  const marks = (paths) => [...paths].map(([style, d]) => ({ key: style, tag: "path", style, d }));
  return { routes: marks(layers.routes), lines: marks(layers.lines), heads: marks(layers.heads) };
}

/** A white edge keeps a wall in sight on the darkest colour. */
export function wallMarks({ map }) {
  return wallsOf(map).flatMap(({ names, lines }) => {
    const d = lines.map(([from, to]) => `M${from}L${to}`).join("");
    return ["edge", "wall"].map((part) => ({ key: names + part, tag: "path", class: part, d }));
  });
}

/** Draw the borders that are proposed, and those proposed for closing. */
export function proposalMarks({ map, proposals, scale }) {
  const known = proposals.filter(({ regions }) => regions.every((name) => regionOf(map, name)));
  return known.map(({ regions, kind }) => {
    const lines = planOf(map).linesOf(regions.map((name) => placeOf(regionOf(map, name))));
    const d = lines.map((line) => pathOf(scaled(line, scale))).join("");
    return { key: pairKey(...regions), tag: "path", class: kind ?? "", d };
  });
}

/** List the labels of borders: where one that wraps leads, and costs other than 1. */
export function borderNotes(scene) {
  if (scene.room < ROOM_FOR_NOTES) return [];
  const note = (key, text, ...spots) => ({ key, text, spots, style: "note" });
  const links = shownLinks(scene);
  const areFew = links.filter(({ lines }) => lines.length > 1).length <= MOST_SIGNPOSTS;
  const hasSignpost = ({ from, to }) =>
    areFew || scene.selection.has(from) || scene.selection.has(to);
  return links.flatMap(({ pair, tracks, lines }) => {
    const [first, second] = lines.map((line) => scaled(line, scene.scale));
    const costs = [...new Set(tracks.map((track) => track.cost ?? 1))].join("/");
    const middle = nearMiddle(first).at(0, tracks[0]["one-way"] ? 14 : 0);
    const notes = costs === "1" ? [] : [note(`${pair}\ncost`, costs, middle)];
    if (!second || !hasSignpost(tracks[0]) || scene.hidden.includes("names")) return notes;
    const near = ([x, y]) => [-11, 11, -22].map((rise) => [x, y + rise]);
    return [
      ...notes,
      note(`${pair}\nto`, `to ${tracks[0].to}`, ...near(first[1])),
      note(`${pair}\nfrom`, `to ${tracks[0].from}`, ...near(second[0])),
    ];
  });
}
