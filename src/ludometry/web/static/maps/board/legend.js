// The key under the board, which explains each colour and sign that is on it.
import { $, el } from "../../shared/dom.js";
import { patch } from "../../shared/patch.js";
import { routeColours, VIRIDIS } from "../canvas/colourings.js";
import { planOf } from "../canvas/plan.js";
import { wallsOf } from "../document/walls.js";

const MOST_NAMED = 30;

const entry = (sign, text, colour) =>
  el(
    "span",
    {},
    el("b", { "aria-hidden": true, style: colour && `color: ${colour}` }, sign),
    ` ${text}`,
  );

function ramp([low, high]) {
  const bar = el("i", { style: `background: linear-gradient(to right, ${VIRIDIS})` });
  return el("span", { class: "ramp" }, el("span", {}, low), bar, el("span", {}, high));
}

function signs({ map, proposals }) {
  const known = [
    ["★", "Start", map.regions.some((region) => region.start)],
    ["■", "Water", map.regions.some((region) => region.terrain === "water")],
    ["▨", "Impassable", map.regions.some((region) => region.impassable)],
    ["▬", "Wall", wallsOf(map).length > 0],
    ["▶", "One-way", map.borders.some((border) => border["one-way"])],
    ["╌", "Leaves by the edge", planOf(map).links.some((link) => link.lines.length > 1)],
    ["┅", "Proposed", proposals.length > 0, "var(--proposed)"],
  ];
  return known.flatMap(([sign, text, isUsed, colour]) => (isUsed ? entry(sign, text, colour) : []));
}

export function drawKey(scene) {
  const { map, pen, palette = [], note } = scene;
  const listed = (sign, colours) =>
    [...colours].slice(0, MOST_NAMED).map(([name, colour]) => entry(sign, name, colour));
  patch($("#key"), [
    scene.ramp && ramp(scene.ramp),
    listed("●", palette),
    note && el("span", {}, note),
    signs(scene),
    !pen && listed("━", routeColours(map.borders)),
  ]);
}
