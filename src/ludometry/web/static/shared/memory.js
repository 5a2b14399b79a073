// Work that survives a reload. IndexedDB holds far more than localStorage, pictures too.

const database = new Promise((resolve) => {
  const request = indexedDB.open("ludometry", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("work");
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => resolve(null);
});

/** Wait for the result of a request to the store. */
export const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Do some work on the store, all of it or none, with no other tab in between. */
export async function transact(mode, work) {
  const transaction = (await database).transaction("work", mode);
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([work(transaction.objectStore("work")), ended]);
  return result;
}

// Where the browser keeps nothing, these two do nothing.
export const recall = (key) =>
  transact("readonly", (store) => resultOf(store.get(key))).catch(() => undefined);
export const remember = (key, value) =>
  transact("readwrite", (store) => resultOf(store.put(value, key))).catch(() => undefined);
