// Keeps the state, storage and the page's address in step.
import { isTaken, newName, numbered } from "../document/map.js";
import { withFile } from "../document/renames.js";
import { edit, load, onChange, state, update } from "./state.js";
import * as storage from "./storage.js";

export const kept = {
  titles: [],
  warning: "",
  isSaving: false,
  hasFailed: false,
  isPersistent: false,
};
const revisions = new Map(); // By id, the revision that this tab last read or wrote.
let lastKept = null;
let turn = Promise.resolve();

/** Reads and writes take turns, so that each sees the revision that the last one left. */
function inTurn(work) {
  turn = turn.then(work).catch(() => {
    kept.hasFailed = true;
    kept.warning = "This browser is not keeping your maps. Download them before you leave.";
    update();
  });
  return turn;
}

async function relist() {
  kept.titles = await storage.titles();
  update();
}

const namesBeside = (id) => kept.titles.filter((it) => it.id !== id).map((it) => it.name);

function freeName(name) {
  return isTaken(namesBeside(), name) ? numbered(name, [...namesBeside(), `${name} 1`]) : name;
}

/** A number that tells maps apart in storage is no part of what is downloaded. */
const withStoredName = (map, name) => ({
  ...withFile(map, { name: map.file?.name ?? map.name }),
  name,
});
const named = (record, name) => ({
  ...record,
  steps: record.steps.map((it) => withStoredName(it, name)),
});

async function write(record, withFiles) {
  const revision = revisions.get(record.id) ?? 0;
  if (await storage.keep({ ...record, revision }, { withFiles })) {
    revisions.set(record.id, revision + 1);
    return;
  }
  await relist();
  const isOpen = state.record?.id === record.id;
  const ours = isOpen ? state.record : record;
  const name = freeName(ours.steps[ours.at].name);
  const copy = { ...named(ours, name), id: storage.newId() };
  kept.warning = `Another tab changed this map too, so your version is kept as ${name}.`;
  if (isOpen) {
    history.replaceState(null, "", `#${copy.id}`);
    update({ record: copy });
  } else await write(copy, true);
}

let hasAsked = false;

/** A browser may clear what a site keeps, unless it agrees not to. Some ask the user. */
async function askToPersist() {
  if (hasAsked) return;
  hasAsked = true;
  kept.isPersistent = Boolean(await navigator.storage?.persist());
  update();
}

export const isDeleted = () =>
  Boolean(state.record) && !kept.isSaving && !kept.titles.some(({ id }) => id === state.record.id);
export const keepAgain = () => update({ record: { ...state.record } });

const unsaved = new Map(); // By id, the latest record that waits to be written.

function keepChanges() {
  const { record } = state;
  if (!record || record === lastKept) return;
  const waiting = unsaved.get(record.id);
  const withFiles = waiting?.withFiles || kept.hasFailed || record.files !== lastKept?.files;
  lastKept = record;
  unsaved.set(record.id, { record, withFiles });
  kept.isSaving = true;
  if (!state.isFiled) askToPersist();
  if (waiting) return;
  inTurn(async () => {
    const latest = unsaved.get(record.id);
    unsaved.delete(record.id);
    await write(latest.record, latest.withFiles);
    kept.titles = await storage.titles();
    Object.assign(kept, { isSaving: unsaved.size > 0, hasFailed: false });
    update();
  });
}

async function taken(id) {
  const record = id && (await storage.take(id));
  if (record) revisions.set(id, record.revision);
  return record || null;
}

function followAddress() {
  return inTurn(async () => {
    const id = location.hash.slice(1);
    if (id === state.record?.id || id === "main") return;
    lastKept = await taken(id);
    load(lastKept);
  });
}

function followOtherTab(id) {
  return inTurn(async () => {
    const before = state.record;
    const theirs = id === before?.id && !unsaved.has(id) && (await storage.take(id));
    if (theirs && state.record === before) {
      revisions.set(id, theirs.revision);
      lastKept = theirs;
      update({ record: theirs });
    }
    await relist();
  });
}

/** Put a new map in storage and open it, under a name that no other has. */
export function begin(map, files = {}, settings = {}, { isFiled = false } = {}) {
  const first = withStoredName(map, freeName(map.name));
  const id = storage.newId();
  kept.titles = [{ id, name: first.name, regions: map.regions.length }, ...kept.titles];
  history.pushState(null, "", `#${id}`);
  load({
    id,
    steps: [first],
    at: 0,
    settings,
    filed: isFiled && first,
    files: { ...files, first },
  });
}

export function retitle(typed) {
  const name = newName(typed, namesBeside(state.record.id), "map");
  edit((map) => ({ ...withFile(map, { name }), name }));
}

/** Delete a map, and give the function that brings it back. */
export async function discard(id) {
  let record;
  await inTurn(async () => {
    record = await storage.take(id);
    await storage.discard(id);
    if (id === state.record?.id) {
      history.replaceState(null, "", location.pathname);
      load(null);
    }
    await relist();
  });
  return () => inTurn(() => write(record, true).then(relist));
}

/** Open the map that the address names, or else the one that was last worked on. */
export async function resume() {
  onChange(keepChanges);
  storage.onOtherTab(followOtherTab);
  addEventListener("hashchange", followAddress);
  addEventListener("beforeunload", (event) => kept.isSaving && event.preventDefault());
  await inTurn(() => storage.migrate().then(relist));
  const isKept = kept.titles.some(({ id }) => `#${id}` === location.hash);
  if (!isKept && kept.titles.length) history.replaceState(null, "", `#${kept.titles[0].id}`);
  await followAddress();
  if (state.record && !state.isFiled) askToPersist();
}
