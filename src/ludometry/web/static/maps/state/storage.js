// The maps that this browser keeps, which all its tabs share. Each has three entries:
//
//   title:ID  {id, revision, name, regions, savedAt, isFiled}, to list it by
//   work:ID   {version, steps, at, settings, filed}: its history, the step that is shown, how it is
//             looked at, and the step that a file holds
//   files:ID  {first, picture, original, played}: what it was opened with, any later pictures, and
//             the last answer of play
import { resultOf, transact } from "../../shared/memory.js";
import { releasedMaps, upToDate } from "./migrations.js";

const tabs = new BroadcastChannel("ludometry-maps");
const VERSION = 3;
const PARTS = ["title", "work", "files"];

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** Call back with a map's id whenever another tab has changed or deleted it. */
export function onOtherTab(listener) {
  tabs.onmessage = ({ data }) => listener(data);
}

export async function titles() {
  const all = IDBKeyRange.bound("title:", "title;");
  const found = await transact("readonly", (store) => resultOf(store.getAll(all)));
  return found.sort((one, other) => other.savedAt - one.savedAt);
}

/** Give a map's record, or nothing if it is not kept. */
export function take(id) {
  return transact("readonly", async (store) => {
    const parts = PARTS.map((part) => resultOf(store.get(`${part}:${id}`)));
    const [title, work, files] = await Promise.all(parts);
    return title && { id, revision: title.revision, ...upToDate(work), files };
  });
}

function write(store, { id, revision, files, ...work }, { withFiles, savedAt = Date.now() }) {
  const { name, regions } = work.steps[work.at];
  const isFiled = work.filed === work.steps[work.at];
  store.put({ id, revision, name, regions: regions.length, savedAt, isFiled }, `title:${id}`);
  store.put({ ...work, version: VERSION }, `work:${id}`);
  if (withFiles) store.put(files, `files:${id}`);
}

/** Keep a record as the next revision. Refuses, with false, if another tab has kept one since. */
export async function keep(record, { withFiles }) {
  const wasKept = await transact("readwrite", async (store) => {
    const title = await resultOf(store.get(`title:${record.id}`));
    if (title && title.revision !== record.revision) return false;
    write(store, { ...record, revision: record.revision + 1 }, { withFiles: withFiles || !title });
    store.transaction.commit(); // At once, in case the page is about to close.
    return true;
  });
  if (wasKept) tabs.postMessage(record.id);
  return wasKept;
}

export async function discard(id) {
  await transact("readwrite", (store) => PARTS.map((part) => store.delete(`${part}:${id}`)));
  tabs.postMessage(id);
}

/** Store as maps of their own what the first release kept under one key. */
export function migrate() {
  return transact("readwrite", async (store) => {
    const records = releasedMaps((await resultOf(store.get("maps"))) ?? []);
    for (const [at, record] of records.entries()) {
      const savedAt = Date.now() - records.length + at;
      write(store, { ...record, id: newId(), revision: 1 }, { withFiles: true, savedAt });
    }
    store.delete("maps");
  });
}
