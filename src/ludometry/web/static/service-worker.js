// The service worker. It holds one version of the whole site, and answers from that.
// The site's writer fills in SITE, so this script changes whenever any file does.
const SITE = { version: "", files: [] };

const FAMILY = `ludometry ${self.registration.scope} `;
const CACHE = FAMILY + SITE.version;

/** Hosts differ in whether a page's address ends in index.html, .html, a slash or nothing. */
function keyOf(address) {
  const { origin, pathname } = new URL(address, self.location);
  return origin + pathname.replace(/(\/index)?(\.html)?\/?$/, "");
}

async function store(cache, file) {
  const reply = await fetch(file, { cache: "reload" });
  if (!reply.ok) throw new Error(`${file} is missing`);
  // A copy, since a reply that was redirected may not answer for a page.
  await cache.put(keyOf(file), new Response(await reply.blob(), { headers: reply.headers }));
}

async function install() {
  const cache = await caches.open(CACHE);
  await Promise.all(SITE.files.map((file) => store(cache, file)));
  await self.skipWaiting();
}

async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request) {
  return (await caches.match(keyOf(request.url), { cacheName: CACHE })) ?? fetch(request);
}

self.oninstall = (event) => event.waitUntil(install());
self.onactivate = (event) => event.waitUntil(activate());
self.onfetch = (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
};
