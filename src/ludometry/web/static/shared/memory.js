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

// Where the browser keeps nothing, these two give undefined. Otherwise `remember` gives the key.
export const recall = (key) =>
  transact("readonly", (store) => resultOf(store.get(key))).catch(() => undefined);
export const remember = (key, value) =>
  transact("readwrite", (store) => resultOf(store.put(value, key))).catch(() => undefined);
