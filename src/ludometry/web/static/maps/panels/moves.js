// The Moves panel: how pieces move, which every question follows, and the traffic that results.
import { attempt } from "../../shared/action.js";
import { el, terms } from "../../shared/dom.js";
import { factionsOf, routesOf, terrainsOf, withFields } from "../document/map.js";
import { set, state } from "../state/state.js";
import { enteringCosts } from "./board.js";
import {
  action,
  check,
  checks,
  choice,
  folded,
  heading,
  keys,
  link,
  part,
  quiet,
} from "./fields.js";

const BUSIEST = 10;
const change = (fields) => set({ movement: withFields(state.settings.movement, fields) });

const WEIGHTINGS = [
  ["", "As suits the map"],
  ["true", "Add up the costs"],
  ["false", "Count moves"],
];

function weigh(how) {
  const { weighted: _weighted, ...others } = state.settings.movement;
  set({ movement: how ? { ...others, weighted: how === "true" } : others });
}

function unitsOf(map) {
  const [own, terrains] = [Object.keys(map.units), terrainsOf(map)];
  if (own.length || !terrains.includes("water")) return own;
  return terrains.length > 1 ? ["army", "fleet"] : ["fleet"];
}

function movementFields(map, movement) {
  const { unit = "", entering = {} } = movement;
  const flag = (label, key) =>
    check(label, Boolean(movement[key]), (isOn) => change({ [key]: isOn }));
  function several(legend, key, options, least) {
    const chosen = movement[key] ?? [];
    const all = [...new Set([...options, ...chosen])];
    const isUseful = options.length >= least || chosen.length > 0;
    return part("div", {}, isUseful && checks(legend, all, chosen, (it) => change({ [key]: it })));
  }
  const units = [...new Set(["", ...unitsOf(map), unit])].map((it) => [it, it || "Any piece"]);
  const canals = Object.keys(map.canals);
  return [
    choice("Unit", units, unit, (it) => change({ unit: it })),
    choice("Distances", WEIGHTINGS, String(movement.weighted ?? ""), weigh),
    flag("Cross one-way borders both ways", "two_way"),
    flag("Enter impassable regions", "through"),
    folded(
      "Terrains, routes and canals",
      several("Only in these terrains", "terrains", terrainsOf(map), 2),
      several("Only by these route types", "routes", routesOf(map), 2),
      enteringCosts(terrainsOf(map), entering, (it) => change({ entering: it })),
      several("Closed canals", "closed", canals, 1),
      several("Canals are open only to", "canal_holders", canals.length ? factionsOf(map) : [], 1),
    ),
    keys(
      Object.keys(movement).length > 0 &&
        action("Back to plain moves", () => set({ movement: {} })),
    ),
  ];
}

function busiest(traffic) {
  const hasTickets = traffic.some((border) => border.tickets);
  const load = (it) => (hasTickets ? it.tickets / it.tracks : it.betweenness);
  const words = (it) =>
    hasTickets ? `${it.tickets.toFixed(1)} tickets on ${it.tracks}` : it.betweenness.toFixed(1);
  const top = [...traffic].sort((one, other) => load(other) - load(one)).slice(0, BUSIEST);
  const item = (it) =>
    el(
      "li",
      { class: "line" },
      el("span", {}, link(it.regions.join(" – "), it.regions, { isBorder: true })),
      words(it),
    );
  return el("ul", { class: "plain", id: "busiest" }, top.map(item));
}

function tickets() {
  const use = (text) => set({ tickets: text, colouring: "traffic" });
  const read = ({ currentTarget: input }) =>
    attempt(input, async () => {
      use(await textOf(input.files[0]));
      input.value = "";
    });
  const onchange = ({ currentTarget: area }) => use(area.value);
  const { tickets: typed } = state.settings;
  const area = el(
    "textarea",
    { rows: 4, "data-key": typed, onchange, placeholder: "Paris, Rome, 7" },
    typed,
  );
  return folded(
    "Tickets",
    el("label", {}, "One to a line: from, to, points", area),
    el(
      "label",
      {},
      "Or a CSV file of them",
      el("input", { type: "file", accept: ".csv,.tsv,.txt", onchange: read }),
    ),
  );
}

/** Read text as spreadsheets save it: in UTF-8, in UTF-16 with its mark, or in Windows' Latin. */
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

export function movesPanel() {
  const { reply, error } = state.answers.analysis ?? {};
  const aboutTickets = reply?.sentences.slice(
    0,
    reply.sentences.findIndex(([it]) => it === "Size"),
  );
  return part(
    "div",
    { "data-key": state.session },
    movementFields(state.map, state.settings.movement),
    error ? el("p", { class: "problem" }, error.message) : quiet(reply?.model ?? ""),
    heading("Traffic"),
    tickets(),
    keys(action("Show on the board", () => set({ colouring: "traffic" }))),
    reply && el("dl", { class: "sentences" }, terms(aboutTickets)),
    reply && busiest(reply.traffic),
  );
}
