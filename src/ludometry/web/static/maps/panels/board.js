// The Board panel: what belongs to the whole map.
import { attempt } from "../../shared/action.js";
import { el } from "../../shared/dom.js";
import { canvas } from "../board/scene.js";
import { membersOf, withEntry, withEntryRenamed, withoutEntry } from "../document/features.js";
import { distinct, knownName, newName, routesOf, terrainsOf, withFields } from "../document/map.js";
import { retitle } from "../state/autosave.js";
import { pictureOf } from "../state/opening.js";
import { edit, state, usePicture } from "../state/state.js";
import {
  action,
  adder,
  check,
  checks,
  chips,
  counted,
  folded,
  heading,
  keys,
  link,
  number,
  part,
  quiet,
  row,
  text,
} from "./fields.js";

/** List a table's entries, each with its name, its own `fields` and a button to remove it. */
function entries(table, fields, blank) {
  const thing = table.slice(0, -1);
  const names = Object.keys(state.map[table]);
  const items = Object.entries(state.map[table]).map(([name, value]) => {
    const give = (next) => edit((map) => withEntry(map, table, name, next));
    const rename = (typed) => edit((map) => withEntryRenamed(map, table, name, typed));
    const remove = () => edit((map) => withoutEntry(map, table, name));
    const { beside, below } = fields(value, give, name);
    const cross = action("×", remove, { "aria-label": `Remove the ${thing} ${name}` });
    return part("li", {}, row(text("Name", name, rename), beside, cross), below);
  });
  const add = (typed) => edit((map) => withEntry(map, table, newName(typed, names, thing), blank));
  return [
    el("ul", { class: "plain entries", id: `${thing}-list` }, items),
    adder(`New ${thing}`, "Add", add),
  ];
}

function continent(bonus, give, name) {
  const members = membersOf(state.map, name);
  return {
    beside: number("Bonus", bonus, (value) => give(value ?? "")),
    below: link(counted(members.length, "region"), members),
  };
}

/** Make the fields for the cost of entering each terrain. */
export function enteringCosts(terrains, costs, give) {
  const known = new Map(Object.entries(costs));
  const field = (terrain) =>
    number(terrain, known.get(terrain), (cost) => give(withFields(costs, { [terrain]: cost })), {
      min: 0.001,
      placeholder: 1,
    });
  return el("fieldset", {}, el("legend", {}, "Cost of entering"), row(terrains.map(field)));
}

function unit(own, give) {
  const { terrains = [], routes = [], entering = {} } = own;
  const change = (fields) => give(withFields(own, fields));
  const all = distinct([...terrainsOf(state.map), ...terrains, ...Object.keys(entering)]);
  const below = [
    checks("Keeps to these terrains, if any", all, terrains, (it) => change({ terrains: it })),
    checks(
      "Keeps to these route types, if any",
      distinct([...routesOf(state.map), ...routes]),
      routes,
      (it) => change({ routes: it }),
    ),
    enteringCosts(all, entering, (it) => change({ entering: it })),
    check("Cannot cross from coast to coast", Boolean(own["keeps-to-coasts"]), (it) =>
      change({ "keeps-to-coasts": it }),
    ),
  ];
  return { below };
}

function canal(own, give) {
  function regions(key, label) {
    const names = own[key] ?? [];
    const change = (next) => give(withFields(own, { [key]: distinct(next) }));
    return [
      adder(label, "Add", (typed) => change([...names, knownName(state.map, typed)]), {
        list: "regions",
      }),
      chips(names, (gone) => change(names.filter((name) => name !== gone))),
    ];
  }
  return { below: [regions("ends", "Its two ends"), regions("banks", "The banks to hold")] };
}

function picture() {
  const shown = state.picture;
  const onchange = ({ currentTarget: input }) =>
    attempt(input, async () => {
      const { session } = state;
      const chosen = await pictureOf(input.files[0]);
      input.value = "";
      if (session !== state.session) return;
      usePicture(chosen);
      canvas.fit();
    });
  return [
    el(
      "label",
      {},
      "A picture to draw over",
      el("input", { type: "file", accept: "image/*", onchange }),
    ),
    keys(shown && action(`Take away ${shown.file}`, () => usePicture(undefined))),
  ];
}

export function boardPanel() {
  const { map } = state;
  return part(
    "div",
    { "data-key": state.session },
    text("Title", map.name, retitle),
    check("The left edge meets the right", map.wraps, (wraps) => edit((it) => ({ ...it, wraps }))),
    heading("Continents"),
    entries("continents", continent, ""),
    folded(
      "Units",
      quiet("A map with water and no units has an army and a fleet."),
      entries("units", unit, {}),
    ),
    folded("Canals", entries("canals", canal, {})),
    folded("Picture", picture()),
  );
}
