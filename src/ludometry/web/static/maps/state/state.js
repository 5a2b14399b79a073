// What this tab is working on: the open map, its history, and what is selected in it.
//
// Everything here changes at once. Storage, the server and the screen all follow.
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

export const state = {
  record: null, // As in storage.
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
  Object.assign(state, changes.selection && { isBorder: false }, changes);
  if (state.isBorder && !hasBorder(state.map, ...state.selection)) {
    Object.assign(state, { selection: [], isBorder: false });
  }
  state.selection = state.selection.filter((name) => state.map && regionOf(state.map, name));
  for (const listener of listeners) listener();
}

export function load(record) {
  const isBlank = record?.steps[record.at].regions.length === 0;
  update({
    record,
    session: state.session + 1,
    selection: [],
    answers: {},
    tool: isBlank ? "region" : "select",
    tab: isBlank ? "edit" : record ? "findings" : "maps",
  });
}

const amend = (changes, more) => update({ record: { ...state.record, ...changes }, ...more });

/** Take a step. `make` is given the map and gives the next, or throws. `also` changes the state. */
export function edit(make, also = {}) {
  const { steps, at } = state.record;
  const next = make(state.map);
  if (next === state.map) return update(also);
  const history = [...steps.slice(0, at + 1), next].slice(-MOST_STEPS);
  return amend({ steps: history, at: history.length - 1 }, also);
}

export const canUndo = () => state.record?.at > 0;
export const canRedo = () => state.record?.at < state.record?.steps.length - 1;
export const undo = () => canUndo() && amend({ at: state.record.at - 1 });
export const redo = () => canRedo() && amend({ at: state.record.at + 1 });

export const select = (selection) => update({ selection });
export const set = (settings) => amend({ settings: { ...state.record.settings, ...settings } });
export const attach = (files) => amend({ files: { ...state.record.files, ...files } });
export const markFiled = (map) => amend({ filed: map });

/** Draw the map over another picture, or none, as a step. One that no step shows is let go. */
export function usePicture(picture) {
  const key = `picture ${Date.now()}`;
  edit((map) => ({ ...map, picture: key }));
  const isShown = (name) => state.record.steps.some((step) => step.picture === name);
  const files = Object.entries({ ...state.record.files, [key]: picture });
  const needed = files.filter(([name]) => !name.startsWith("picture ") || isShown(name));
  amend({ files: Object.fromEntries(needed) });
}

export const note = (answers) => update({ answers: { ...state.answers, ...answers } });
