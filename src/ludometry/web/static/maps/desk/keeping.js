// Keeps the desk, the shelf and the page's address in step.
import { isTaken, newName, numbered } from "../document/map.js";
import { withFile } from "../document/renames.js";
import { desk, edit, lay, onChange, update } from "./desk.js";
import * as shelf from "./shelf.js";

export const kept = {
  titles: [],
  trouble: "",
  isSaving: false,
  hasFailed: false,
  isLasting: false,
};
const revisions = new Map(); // By id, the revision that this tab last read or wrote.
let lastKept = null;
let turn = Promise.resolve();

/** Reads and writes take turns, so that each sees the revision that the last one left. */
function inTurn(work) {
  turn = turn.then(work).catch(() => {
    kept.hasFailed = true;
    kept.trouble = "This browser is not keeping your maps. Download them before you leave.";
    update();
  });
  return turn;
}

async function relist() {
  kept.titles = await shelf.titles();
  update();
}

const namesBeside = (id) => kept.titles.filter((it) => it.id !== id).map((it) => it.name);

function freeName(name) {
  return isTaken(namesBeside(), name) ? numbered(name, [...namesBeside(), `${name} 1`]) : name;
}

/** A number that tells maps apart on the shelf is no part of what is downloaded. */
const shelved = (map, name) => ({ ...withFile(map, { name: map.file?.name ?? map.name }), name });
const named = (record, name) => ({ ...record, steps: record.steps.map((it) => shelved(it, name)) });

async function write(record, withFiles) {
  const revision = revisions.get(record.id) ?? 0;
  if (await shelf.keep({ ...record, revision }, { withFiles })) {
    revisions.set(record.id, revision + 1);
    return;
  }
  await relist();
  const isOpen = desk.record?.id === record.id;
  const ours = isOpen ? desk.record : record;
  const name = freeName(ours.steps[ours.at].name);
  const copy = { ...named(ours, name), id: shelf.newId() };
  kept.trouble = `Another tab changed this map too, so your version is kept as ${name}.`;
  if (isOpen) {
    history.replaceState(null, "", `#${copy.id}`);
    update({ record: copy });
  } else await write(copy, true);
}

let hasAsked = false;

/** A browser may clear what a site keeps, unless it agrees not to. Some ask the user. */
async function askToLast() {
  if (hasAsked) return;
  hasAsked = true;
  kept.isLasting = Boolean(await navigator.storage?.persist());
  update();
}

export const isDeleted = () =>
  Boolean(desk.record) && !kept.isSaving && !kept.titles.some(({ id }) => id === desk.record.id);
export const keepAgain = () => update({ record: { ...desk.record } });

const unsaved = new Map(); // By id, the latest record that waits to be written.

function keepChanges() {
  const { record } = desk;
  if (!record || record === lastKept) return;
  const waiting = unsaved.get(record.id);
  const withFiles = waiting?.withFiles || kept.hasFailed || record.files !== lastKept?.files;
  lastKept = record;
  unsaved.set(record.id, { record, withFiles });
  kept.isSaving = true;
  if (!desk.isFiled) askToLast();
  if (waiting) return;
  inTurn(async () => {
    const latest = unsaved.get(record.id);
    unsaved.delete(record.id);
    await write(latest.record, latest.withFiles);
    kept.titles = await shelf.titles();
    Object.assign(kept, { isSaving: unsaved.size > 0, hasFailed: false });
    update();
  });
}

async function taken(id) {
  const record = id && (await shelf.take(id));
  if (record) revisions.set(id, record.revision);
  return record || null;
}

function followAddress() {
  return inTurn(async () => {
    const id = location.hash.slice(1);
    if (id === desk.record?.id || id === "main") return;
    lastKept = await taken(id);
    lay(lastKept);
  });
}

function followOtherTab(id) {
  return inTurn(async () => {
    const before = desk.record;
    const theirs = id === before?.id && !unsaved.has(id) && (await shelf.take(id));
    if (theirs && desk.record === before) {
      revisions.set(id, theirs.revision);
      lastKept = theirs;
      update({ record: theirs });
    }
    await relist();
  });
}

/** Put a new map on the shelf and on the desk, under a name that no other has. */
export function begin(map, files = {}, settings = {}, { isFiled = false } = {}) {
  const first = shelved(map, freeName(map.name));
  const id = shelf.newId();
  kept.titles = [{ id, name: first.name, regions: map.regions.length }, ...kept.titles];
  history.pushState(null, "", `#${id}`);
  lay({ id, steps: [first], at: 0, settings, filed: isFiled && first, files: { ...files, first } });
}

export function retitle(typed) {
  const name = newName(typed, namesBeside(desk.record.id), "map");
  edit((map) => ({ ...withFile(map, { name }), name }));
}

/** Delete a map, and give the function that brings it back. */
export async function discard(id) {
  let record;
  await inTurn(async () => {
    record = await shelf.take(id);
    await shelf.discard(id);
    if (id === desk.record?.id) {
      history.replaceState(null, "", location.pathname);
      lay(null);
    }
    await relist();
  });
  return () => inTurn(() => write(record, true).then(relist));
}

/** Open the map that the address names, or else the one that was last worked on. */
export async function resume() {
  onChange(keepChanges);
  shelf.onOtherTab(followOtherTab);
  addEventListener("hashchange", followAddress);
  addEventListener("beforeunload", (event) => kept.isSaving && event.preventDefault());
  await inTurn(() => shelf.migrate().then(relist));
  const isKept = kept.titles.some(({ id }) => `#${id}` === location.hash);
  if (!isKept && kept.titles.length) history.replaceState(null, "", `#${kept.titles[0].id}`);
  await followAddress();
  if (desk.record && !desk.isFiled) askToLast();
}
