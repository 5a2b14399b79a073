// A service worker that answers for the editor's own files when the server does not.

const CACHE = "ludometry-maps";
const isOwn = (address) => /^\/(maps$|static\/)/.test(new URL(address).pathname);

self.addEventListener("install", () => self.skipWaiting());

// The page sends the list of its files. All are kept or none, so that they are of one release.
self.addEventListener("message", (event) => {
  const files = new Set(["/maps", ...event.data.filter(isOwn)]);
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(files)));
});

self.addEventListener("fetch", (event) => {
  if (!isOwn(event.request.url)) return;
  const kept = async () =>
    (await caches.match(event.request, { cacheName: CACHE })) ?? Response.error();
  event.respondWith(fetch(event.request).catch(kept));
});
