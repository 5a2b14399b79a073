// The Edit panel: whatever is selected.
import { el, terms } from "../../shared/dom.js";
import { removeSelected } from "../board/keyboard.js";
import { useTool } from "../board/tools.js";
import { tracksAmong, withBorder } from "../document/borders.js";
import { listing, withContinents } from "../document/features.js";
import {
  continentsOf,
  distinct,
  factionsOf,
  hasBorder,
  inOrder,
  knownName,
  neighboursOf,
  newName,
  placeOf,
  regionOf,
  spelling,
  tidy,
} from "../document/map.js";
import { rounded } from "../document/outlines.js";
import { coastsOf, moved, namesOf, renamed, withChanged, withCoast } from "../document/regions.js";
import { merge } from "../state/requests.js";
import { edit, select, state } from "../state/state.js";
import { borderPanel, neighbourRow, trackFields } from "./borders.js";
import {
  action,
  adder,
  check,
  chips,
  common,
  counted,
  folded,
  goTo,
  heading,
  keys,
  number,
  part,
  quiet,
  row,
  text,
} from "./fields.js";

const MEASURES = [
  ["Neighbours", "degree", 0],
  ["Mean distance", "mean_distance", 2],
  ["Betweenness", "betweenness", 2],
];
const MOST_LISTED = 12;

function figures(name) {
  const { analysis, earlier } = state.answers;
  const [now, before] = [analysis, earlier].map((it) =>
    it?.reply?.regions.find((each) => each.name === name),
  );
  const pairs = MEASURES.map(([title, key, digits]) => {
    const [value, old] = [now, before].map((each) => each?.[key]?.toFixed(digits));
    return [title, `${value ?? "–"}${value && old && old !== value ? ` (was ${old})` : ""}`];
  });
  return el("dl", { class: "pairs", id: "figures" }, terms(pairs));
}

function joinContinent(names, typed, change) {
  edit((map) => {
    const [continent, listed] = listing(map, typed);
    return withContinents(listed, names, (own) => change(own, continent));
  });
}

/** The fields that several regions can be given at once. */
function traits(map, regions) {
  const names = regions.map((region) => region.name);
  const give = (fields) => edit((it) => withChanged(it, names, () => fields));
  const faction = (typed) => spelling(factionsOf(map), typed) ?? typed;
  function field(make, label, read, act, list) {
    const isMixed = new Set(regions.map(read)).size > 1;
    return make(label, common(regions, read), act, {
      list,
      placeholder: isMixed ? "Mixed" : null,
    });
  }
  const asFirst = (own, continent) => [continent, ...own.slice(1)];
  return [
    row(
      field(
        text,
        "Continent",
        (it) => continentsOf(it)[0],
        (typed) => joinContinent(names, typed, asFirst),
        "continents",
      ),
      field(
        text,
        "Terrain",
        (it) => it.terrain,
        (typed) => give({ terrain: typed.toLowerCase() }),
        "terrains",
      ),
    ),
    row(
      field(
        text,
        "Home of",
        (it) => it.owner,
        (typed) => give({ owner: faction(typed) }),
        "factions",
      ),
      field(
        text,
        "Start of",
        (it) => it.start,
        (typed) => give({ start: faction(typed) }),
        "factions",
      ),
    ),
    row(
      field(
        number,
        "Value",
        (it) => it.value,
        (value) => give({ value }),
      ),
      check(
        "Impassable",
        common(regions, (it) => Boolean(it.impassable)),
        (impassable) => give({ impassable }),
      ),
    ),
  ];
}

function furtherBonuses(regions) {
  const names = regions.map((region) => region.name);
  const further = distinct(regions.flatMap((region) => continentsOf(region).slice(1)));
  const leave = (gone) =>
    edit((map) => withContinents(map, names, (own) => own.filter((it) => it !== gone)));
  const join = (typed) => joinContinent(names, typed, (own, continent) => [...own, continent]);
  return folded(
    "Further bonuses",
    chips(further, leave),
    adder("Also counts for", "Add", join, { list: "continents" }),
  );
}

function coasts(map, { name, coasts: own = {} }) {
  const give = (coast, neighbours) => edit((it) => withCoast(it, name, coast, neighbours));
  const known = (typed) => spelling(map.regions.flatMap(coastsOf), typed) ?? knownName(map, typed);
  const each = Object.entries(own).map(([coast, near]) =>
    part(
      "fieldset",
      { "data-key": coast },
      el("legend", {}, coast),
      chips(near, (gone) =>
        give(
          coast,
          near.filter((it) => it !== gone),
        ),
      ),
      adder(
        "A ship here reaches",
        "Add",
        (typed) => give(coast, distinct([...near, known(typed)])),
        { list: "regions" },
      ),
      action(`Remove the coast ${coast}`, () => give(coast, null)),
    ),
  );
  const add = (typed) => give(newName(typed, Object.keys(own), "coast"), []);
  return folded("Coasts", each, adder("New coast", "Add", add, { placeholder: "north" }));
}

function place(map, region) {
  const { name, shape } = region;
  const coordinate = (label, axis) =>
    number(
      label,
      rounded(placeOf(region)[axis]),
      (value) => {
        const by = placeOf(region).map((old, at) => (at === axis ? value - old : 0));
        edit((it) => moved(it, [name], by, { outlines: false }));
      },
      { required: "" },
    );
  return folded(
    "Position and outline",
    row(coordinate("x", 0), coordinate("y", 1)),
    keys(
      action(shape ? "Draw an island or hole" : "Draw an outline", () => useTool("outline")),
      shape &&
        action("Remove the outline", () =>
          edit(() => withChanged(map, [name], () => ({ shape: undefined }))),
        ),
    ),
  );
}

function oneRegion(map, region) {
  const { name } = region;
  function rename(typed) {
    if (typed !== name) edit((it) => renamed(it, name, typed), { selection: [tidy(typed)] });
  }
  const addBorder = (typed) => edit((it) => withBorder(it, name, knownName(it, typed)));
  return [
    text("Name", name, rename, { name: "name" }),
    figures(name),
    traits(map, [region]),
    heading("Borders"),
    el(
      "ul",
      { class: "plain" },
      inOrder(neighboursOf(map, name)).map((other) => neighbourRow(map, name, other)),
    ),
    adder("Add a border to", "Add", addBorder, { list: "regions" }),
    furtherBonuses([region]),
    coasts(map, region),
    place(map, region),
    keys(
      region.shape && action("Split", () => useTool("split")),
      action("Remove region", removeSelected),
    ),
  ];
}

function severalRegions(map, names) {
  const regions = names.map((name) => regionOf(map, name));
  const tracks = tracksAmong(map, names);
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : "";
  const canJoin = names.length === 2 && !hasBorder(map, ...names);
  return [
    heading(counted(names.length, "region")),
    quiet(`${names.slice(0, MOST_LISTED).join(", ")}${more}`),
    traits(map, regions),
    furtherBonuses(regions),
    tracks.length > 0 &&
      folded(`The ${counted(tracks.length, "border")} among them`, trackFields(tracks)),
    keys(
      canJoin && action("Join with a border", () => edit((it) => withBorder(it, ...names))),
      action(`Merge into ${names[0]}`, () => merge(names)),
      action("Remove regions", removeSelected),
      action("Select none", () => select([])),
    ),
  ];
}

function nothing(map) {
  if (!map.regions.length)
    return [
      heading("A blank map"),
      quiet("Add regions with the Region tool, and join them with the Border tool."),
    ];
  return [
    quiet(
      "Choose a region or a border on the board. To take several, hold Shift or use the Several tool.",
    ),
    keys(
      action("Select all", () => select(namesOf(map))),
      state.picture && action("Add a missed region", () => useTool("pick")),
    ),
  ];
}

function selected({ map, selection, isBorder }) {
  if (isBorder) return borderPanel(map, ...selection);
  if (selection.length === 1) return oneRegion(map, regionOf(map, selection[0]));
  return selection.length ? severalRegions(map, selection) : nothing(map);
}

/** A renamed region keeps its fields, so that the focus can go on to the next. */
function keyOf({ map, selection, isBorder, session }) {
  return [session, isBorder, selection.map((name) => namesOf(map).indexOf(name))].join();
}

export function editPanel() {
  const find = (typed) => goTo([knownName(state.map, typed)]);
  return [
    adder("Find a region", "Find", find, { list: "regions", name: "find" }),
    part("div", { "data-key": keyOf(state) }, selected(state)),
  ];
}
