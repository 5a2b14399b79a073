// The Maps panel: opening and starting maps, those that are kept, and comparing two.
import { attempt, onSubmit } from "../../shared/action.js";
import { api } from "../../shared/api.js";
import { $, el, setOptions } from "../../shared/dom.js";
import { gridMap } from "../document/grids.js";
import { blankMap, tidy, toDocument } from "../document/map.js";
import { begin, discard, kept } from "../state/autosave.js";
import { openBoard, openGenerated } from "../state/opening.js";
import { aboutMap, follow } from "../state/requests.js";
import { note, pictureIn, state, update } from "../state/state.js";
import { take } from "../state/storage.js";
import { openOrAsk } from "./columns.js";
import { action, counted, heading, keys, part, told } from "./fields.js";

const opener = $("#open").elements;
const maker = $("#new").elements;
let lastDeleted = null;

function open(files) {
  if (!files.length) return;
  update({ tab: "maps" });
  const block = opener.block.value.split(",").map(tidy);
  const choices = {
    wraps: opener.wraps.checked,
    sheet: opener.sheet.value,
    layer: opener.layer.value,
    block,
  };
  attempt(opener.files, async () => {
    await openOrAsk(files, choices);
    $("#open").reset();
  });
}

opener.files.onchange = () => {
  const files = [...opener.files.files];
  opener.files.value = ""; // So that the same file can be chosen again.
  open(files);
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (event.target.matches("input[type=file]")) return;
  event.preventDefault();
  open([...event.dataTransfer.files]);
};
attempt($("#built-in"), async () => {
  const { boards } = await api("maps/boards", null, {}, { quiet: true });
  setOptions($("#built-in select"), Object.entries(boards), "risk");
});
onSubmit($("#built-in"), ({ board }) => openBoard(board));
$("#open").onsubmit = (event) => event.preventDefault();

function showFieldsOfKind() {
  $("#geography").hidden = maker.kind.value !== "fair";
  $("#grid-size").hidden = ["fair", "blank"].includes(maker.kind.value);
}
maker.kind.onchange = showFieldsOfKind;
showFieldsOfKind(); // A browser may have restored the choice.
$("#geography details").addEventListener(
  "toggle",
  () =>
    attempt($("#new"), async () => {
      const { games } = await api("maps/games", null, {}, { quiet: true });
      const names = Object.keys(games).map((name) => [name, name]);
      setOptions(maker.game, names, "conquest");
    }),
  { once: true },
);

function generate(title, { regions, players, continents, sea, openness, symmetric, game, seed }) {
  const numbers = Object.entries({ regions, players, continents, sea, openness })
    .filter(([, typed]) => typed !== "")
    .map(([name, typed]) => [name, Number(typed)]);
  const geography = { ...Object.fromEntries(numbers), symmetric: Boolean(symmetric) };
  return openGenerated(title, { geography, game, seed: seed ? Number(seed) : undefined });
}

onSubmit($("#new"), ({ title, kind, columns, rows, ...more }) => {
  if (kind === "fair") return generate(tidy(title), more);
  const name = tidy(title) || "New map";
  if (kind === "blank") begin(blankMap(name), {}, { colouring: "continent" });
  else
    begin(
      gridMap(name, kind, Number(columns), Number(rows)),
      {},
      { colouring: "terrain", hidden: ["borders"] },
    );
});

follow("comparison", {
  dependsOn: () => (state.answers.rival ? [state.answers.rival] : null),
  request() {
    const { map, isEarlier } = state.answers.rival;
    return ["compare", { ...aboutMap(), other: toDocument(map), other_is_earlier: isEarlier }];
  },
});

async function compareWith(id) {
  const record = await take(id);
  const map = record.steps[record.at];
  note({
    rival: { map, title: map.name, picture: pictureIn(record) },
    comparison: undefined,
  });
}

function compareWithFirst() {
  const { files } = state.record;
  const { first } = files;
  const picture = pictureIn({ steps: [first], at: 0, files });
  note({
    rival: { map: first, title: "As first opened", picture, isEarlier: true },
    comparison: undefined,
  });
}

async function remove({ id, name }) {
  lastDeleted = { name, restore: await discard(id) };
  update();
}

async function restore() {
  await lastDeleted.restore();
  lastDeleted = null;
  update();
}

function keptItem(title) {
  const { id, name, regions, isFiled } = title;
  const isOpen = id === state.record?.id;
  const canCompare =
    state.map?.regions.length > 0 &&
    (isOpen ? state.record.files.first.regions.length : regions) > 0;
  const copy = () => begin(state.map, state.record.files, state.record.settings);
  return part(
    "li",
    { "data-key": id },
    el("a", { href: `#${id}`, "aria-current": isOpen ? "true" : null }, name),
    el("small", {}, counted(regions, "region"), isFiled ? "" : ", in no file"),
    keys(
      canCompare &&
        (isOpen
          ? action("Compare with first", compareWithFirst)
          : action("Compare", () => compareWith(id))),
      isOpen && action("Copy", copy),
      action("Delete", () => remove(title), { "aria-label": `Delete ${name}` }),
    ),
  );
}

function comparison() {
  const { reply, error } = state.answers.comparison ?? {};
  return [
    heading("Side by side"),
    keys(action("Stop comparing", () => note({ rival: undefined }))),
    error && el("p", { class: "problem" }, error.message),
    reply && told(reply.html),
  ];
}

export function generatedLine() {
  const { generated } = state.record.files;
  return part(
    "div",
    { id: "generated" },
    generated && [heading("As generated"), el("p", {}, generated)],
  );
}

export function mapsPanel() {
  return [
    part("section", { id: "comparison" }, state.answers.rival && comparison()),
    part(
      "div",
      {},
      lastDeleted &&
        el(
          "p",
          { class: "news" },
          `${lastDeleted.name} is deleted. `,
          action("Bring it back", restore),
        ),
    ),
    kept.titles.length > 0 && [
      heading("Your maps"),
      el("ul", { class: "plain", id: "kept" }, kept.titles.map(keptItem)),
    ],
  ];
}
