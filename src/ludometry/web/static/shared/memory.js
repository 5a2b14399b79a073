// Work that survives a reload. IndexedDB holds far more than localStorage, pictures too.

const CONNECTION_LOST = ["InvalidStateError", "UnknownError"];
let database;

function connect() {
  const request = indexedDB.open("ludometry", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("work");
  return resultOf(request);
}

/** Wait for the result of a request to the store. */
export const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function transactOn(connection, mode, work) {
  const transaction = (await connection).transaction("work", mode);
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([work(transaction.objectStore("work")), ended]);
  return result;
}

/**
 * Do some work on the store, all of it or none, with no other tab in between. Safari drops a
 * connection while a page is in the background (WebKit bug 277615), so the work may run twice.
 */
export async function transact(mode, work) {
  database ??= connect();
  const used = database;
  try {
    return await transactOn(used, mode, work);
  } catch (error) {
    if (!CONNECTION_LOST.includes(error?.name)) throw error;
    if (database === used) database = connect();
    return transactOn(database, mode, work);
  }
}

// A page that closes takes its unfinished writes with it. So their values wait in localStorage,
// which is written at once, until the next write to the same key.
const unfinished = new Map();
const waiting = (key) => `ludometry-unwritten:${key}`;

addEventListener("pagehide", () => {
  for (const [key, { value }] of unfinished) {
    const hasPicture = [value].flat().some((part) => part instanceof Blob);
    if (!hasPicture) localStorage.setItem(waiting(key), JSON.stringify(value));
  }
});

/** Give what is kept under a key, or undefined, also where the browser keeps nothing. */
export async function recall(key) {
  try {
    const stored = await transact("readonly", (store) => resultOf(store.get(key)));
    return JSON.parse(localStorage.getItem(waiting(key))) ?? stored;
  } catch {
    return undefined;
  }
}

/** Keep a value and give its key, or undefined where the browser keeps nothing. */
export async function remember(key, value) {
  const write = { value };
  unfinished.set(key, write);
  try {
    await transact("readwrite", (store) => resultOf(store.put(value, key)));
    localStorage.removeItem(waiting(key));
    return key;
  } catch {
    return undefined;
  } finally {
    if (unfinished.get(key) === write) unfinished.delete(key);
  }
}
