// The Edit panel's fields for borders.
import { el, terms } from "../../shared/dom.js";
import { trafficByPair } from "../canvas/colourings.js";
import {
  madeTwoWay,
  withoutBorder,
  withoutTracks,
  withTrackDoubled,
  withTracksChanged,
} from "../document/borders.js";
import { pairKey, routesOf, spelling, tracksOf } from "../document/map.js";
import { edit, state } from "../state/state.js";
import { action, choice, common, heading, keys, link, number, part, row, text } from "./fields.js";

const change = (tracks, fields) => edit((map) => withTracksChanged(map, tracks, fields));

export function trackFields(tracks) {
  const type = (typed) => spelling(routesOf(state.map), typed) ?? typed;
  const retype = (typed) => change(tracks, { type: type(typed) === "plain" ? "" : type(typed) });
  const reprice = (cost) => change(tracks, { cost: cost === 1 ? undefined : cost });
  return row(
    text(
      "Route type",
      common(tracks, (it) => it.type),
      retype,
      { list: "routes" },
    ),
    number(
      "Cost",
      common(tracks, (it) => it.cost ?? 1),
      reprice,
      { min: 0 },
    ),
  );
}

function direction(track, one, other) {
  const options = [
    ["both", "Both ways"],
    ["there", `Only to ${other}`],
    ["back", `Only to ${one}`],
  ];
  const way = track.from === one ? "there" : "back";
  function turn(chosen) {
    const [from, to] = chosen === "back" ? [other, one] : [one, other];
    change([track], { from, to, "one-way": chosen !== "both" });
  }
  return choice("Direction", options, track["one-way"] ? way : "both", turn);
}

function traffic(one, other) {
  const { reply, about } = state.answers.analysis ?? {};
  const found = reply && trafficByPair(about[1], reply.traffic).get(pairKey(one, other));
  const pairs = [["Shortest paths across it", found?.betweenness.toFixed(1) ?? "–"]];
  if (found?.tickets) pairs.push(["Tickets across it", found.tickets.toFixed(1)]);
  return el("dl", { class: "pairs" }, terms(pairs));
}

export function borderPanel(map, one, other) {
  const tracks = tracksOf(map, one, other);
  const isSingle = tracks.length === 1;
  const fields = tracks.map((track, at) =>
    part(
      "fieldset",
      {},
      !isSingle && el("legend", {}, `Route ${at + 1}`),
      direction(track, one, other),
      trackFields([track]),
      !isSingle && action(`Remove route ${at + 1}`, () => edit((it) => withoutTracks(it, [track]))),
    ),
  );
  return [
    heading(`${one} – ${other}`),
    traffic(one, other),
    el("div", {}, fields),
    keys(
      action("Add a parallel route", () => edit((it) => withTrackDoubled(it, tracks.at(-1)))),
      action("Remove border", () => edit((it) => withoutBorder(it, one, other))),
    ),
  ];
}

/** A line in a region's list of borders. */
export function neighbourRow(map, name, other) {
  const tracks = tracksOf(map, name, other);
  const isOneWay = tracks.every((it) => it["one-way"] && it.from === tracks[0].from);
  const arrow = isOneWay ? (tracks[0].from === name ? "→" : "←") : "↔";
  const words = tracks.map(({ type, cost }) =>
    [type, cost !== undefined && `cost ${cost}`].filter(Boolean).join(" "),
  );
  return part(
    "li",
    { class: "line" },
    el(
      "span",
      {},
      link(`${arrow} ${other}`, [name, other], { isBorder: true }),
      el("small", {}, words.filter(Boolean).join(", ")),
    ),
    isOneWay && action("Make two-way", () => edit((it) => madeTwoWay(it, name, other))),
    action("×", () => edit((it) => withoutBorder(it, name, other)), {
      "aria-label": `Remove the border to ${other}`,
    }),
  );
}
