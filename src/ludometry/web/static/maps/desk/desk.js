// What this tab is working on: the open map, its history, and what is selected in it.
//
// Everything here changes at once. The shelf, the server and the screen all follow.
import { hasBorder, regionOf } from "../document/map.js";

const MOST_STEPS = 100;
const SETTINGS = {
  colouring: "mean_distance",
  hidden: [], // Of "names", "tint", "borders" and "picture".
  movement: {},
  tickets: "",
  by: "regions",
  resting: [], // The factions that do not play.
  players: 4,
  play: {},
};
const listeners = [];

export const pictureIn = ({ steps, at, files }) => files[steps[at].picture ?? "picture"];

export const desk = {
  record: null, // As on the shelf.
  session: 0, // Counts the maps opened, so that an answer about an earlier one can be told.
  selection: [],
  isBorder: false, // Whether what is selected is the border between its two regions.
  tool: "select",
  tab: "maps",
  answers: {}, // What the server has said about this map, by question.
  get map() {
    return this.record?.steps[this.record.at];
  },
  get picture() {
    return this.record && pictureIn(this.record);
  },
  /** Whether a file holds the map as it is now. */
  get isFiled() {
    return this.record.filed === this.map;
  },
  get settings() {
    return { ...SETTINGS, ...this.record?.settings };
  },
};

export const onChange = (listener) => listeners.push(listener);

export function update(changes = {}) {
  Object.assign(desk, changes.selection && { isBorder: false }, changes);
  if (desk.isBorder && !hasBorder(desk.map, ...desk.selection)) {
    Object.assign(desk, { selection: [], isBorder: false });
  }
  desk.selection = desk.selection.filter((name) => desk.map && regionOf(desk.map, name));
  for (const listener of listeners) listener();
}

export function lay(record) {
  const isBlank = record?.steps[record.at].regions.length === 0;
  update({
    record,
    session: desk.session + 1,
    selection: [],
    answers: {},
    tool: isBlank ? "region" : "select",
    tab: isBlank ? "edit" : record ? "findings" : "maps",
  });
}

const amend = (changes, more) => update({ record: { ...desk.record, ...changes }, ...more });

/** Take a step. `make` is given the map and gives the next, or throws. `also` changes the desk. */
export function edit(make, also = {}) {
  const { steps, at } = desk.record;
  const next = make(desk.map);
  if (next === desk.map) return update(also);
  const history = [...steps.slice(0, at + 1), next].slice(-MOST_STEPS);
  return amend({ steps: history, at: history.length - 1 }, also);
}

export const canUndo = () => desk.record?.at > 0;
export const canRedo = () => desk.record?.at < desk.record?.steps.length - 1;
export const undo = () => canUndo() && amend({ at: desk.record.at - 1 });
export const redo = () => canRedo() && amend({ at: desk.record.at + 1 });

export const select = (selection) => update({ selection });
export const set = (settings) => amend({ settings: { ...desk.record.settings, ...settings } });
export const attach = (files) => amend({ files: { ...desk.record.files, ...files } });
export const markFiled = (map) => amend({ filed: map });

/** Draw the map over another picture, or none, as a step. One that no step shows is let go. */
export function usePicture(picture) {
  const key = `picture ${Date.now()}`;
  edit((map) => ({ ...map, picture: key }));
  const isShown = (name) => desk.record.steps.some((step) => step.picture === name);
  const files = Object.entries({ ...desk.record.files, [key]: picture });
  const needed = files.filter(([name]) => !name.startsWith("picture ") || isShown(name));
  amend({ files: Object.fromEntries(needed) });
}

export const note = (answers) => update({ answers: { ...desk.answers, ...answers } });
