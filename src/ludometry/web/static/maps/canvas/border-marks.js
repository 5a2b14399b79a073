// Borders as lines, with arrows and costs. Lines that share a pen are drawn as one path.
import { pairKey, placeOf, regionOf } from "../document/map.js";
import { wallsOf } from "../document/walls.js";
import { PLAIN, routeColours } from "./colours.js";
import { pathOf } from "./marks.js";
import { planOf } from "./plan.js";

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

/** Between areas, a line that says no more than that they touch is faint. */
function penOf(scene, { pair, tracks, lines }, track) {
  if (scene.chosenPair === pair) return { colour: "var(--chosen)", width: 4 };
  if (scene.pen) return scene.pen(pair);
  const colour = routeColours(scene.map.borders).get(track.type);
  const isNear = scene.selection.has(track.from) || scene.selection.has(track.to);
  if (scene.isUnused(pair) && !isNear) return { colour: PLAIN, width: 1, opacity: 0.2 };
  if (colour) return { colour, width: isNear ? 3.5 : 2.5 };
  if (isNear) return { colour: "var(--ink)", width: 2 };
  const isUsual = tracks.length === 1 && lines.length === 1 && !track["one-way"];
  const isBetweenAreas = [track.from, track.to].every((it) => regionOf(scene.map, it).shape);
  const opacity = scene.room < ROOM_FOR_NOTES ? 0.12 : 0.35;
  if (isUsual && isBetweenAreas) return { colour: "var(--ink)", width: 1, opacity };
  return { colour: PLAIN, width: 1.5 };
}

export function shownLinks({ map, hidden, selection }) {
  const { links } = planOf(map);
  if (!hidden.includes("borders")) return links;
  return links.filter(({ tracks: [{ from, to }] }) => selection.has(from) || selection.has(to));
}

export function lineMarks(scene) {
  const paths = new Map();
  const add = (style, path) => paths.set(style, (paths.get(style) ?? "") + path);
  for (const link of shownLinks(scene)) {
    const tracks = scene.pen ? link.tracks.slice(0, 1) : link.tracks;
    for (const [number, track] of tracks.entries()) {
      const { colour, width, opacity = 1 } = penOf(scene, link, track);
      const aside = (number - (tracks.length - 1) / 2) * TRACK_GAP;
      const tip = track.from === tracks[0].from ? ARROW : -ARROW;
      for (const line of link.lines) {
        const { at, half } = nearMiddle(scaled(line, scene.scale));
        const dashes = link.lines.length > 1 ? "5 4" : "none";
        const style = `stroke: ${colour}; stroke-width: ${width}; opacity: ${opacity}`;
        add(`${style}; stroke-dasharray: ${dashes}`, pathOf([at(-half, aside), at(half, aside)]));
        if (!track["one-way"]) continue;
        const head = [at(-tip, aside - ARROW), at(tip, aside), at(-tip, aside + ARROW)];
        add("fill: var(--ink); stroke: #fff", `${pathOf(head)}Z`);
      }
    }
  }
  // Arrowheads have a layer of their own, so that no later line lies over one.
  const marks = [...paths].map(([style, d]) => ({ key: style, tag: "path", style, d }));
  const isHead = ({ style }) => style.startsWith("fill");
  return { lines: marks.filter((it) => !isHead(it)), heads: marks.filter(isHead) };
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
