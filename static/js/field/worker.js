// Lets the phone page open without a signal, and forgets a user's pages and pictures when they leave.
// Unsent photos lie in IndexedDB, which this never touches.
const [CODE, PAGES, PICTURES] = ["code", "pages", "pictures"];
const PATIENCE_MS = 3000;
const SLOW_SPELL_MS = 20_000;
const MOST_PICTURES = 1000;
let slowUntil = 0;

function cacheFor({ origin, pathname, search }) {
  if (origin !== location.origin) return null;
  if (pathname.startsWith("/static/")) return CODE;
  if (/^\/networks\/\d+\/field\/$/.test(pathname)) return PAGES;
  return search === "?field" ? PICTURES : null;
}

/** A cache that is deleted meanwhile takes the answer with it, since it is opened first. */
async function fetchAndKeep(request, name) {
  const [cache, key] = [await caches.open(name), new URL(request.url).pathname];
  const response = await fetch(request, name === PICTURES ? { cache: "no-store" } : undefined);
  if (response.status === 200 && !response.redirected) await cache.put(key, response.clone()).catch(() => {});
  if ([403, 404].includes(response.status)) await cache.delete(key);
  if (name === PICTURES) for (const old of (await cache.keys()).slice(0, -MOST_PICTURES)) await cache.delete(old);
  return response;
}

/** The server's answer if it comes soon. A session that has expired still gets its page, to see what is unsent. */
async function answer(event, name) {
  const kept = await caches.match(new URL(event.request.url).pathname, { cacheName: name, ignoreVary: true });
  if (kept && name === PICTURES) return kept;
  const fresh = fetchAndKeep(event.request, name);
  if (!kept) return fresh;
  const best = fresh.then((response) => (response.type === "opaqueredirect" || response.status >= 500 ? kept : response), () => kept);
  event.waitUntil(best);
  if (Date.now() < slowUntil) return kept;
  const soon = await Promise.race([best, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  if (!soon) slowUntil = Date.now() + SLOW_SPELL_MS;
  return soon ?? kept;
}

async function signOut(request) {
  const response = await fetch(request);
  for (const name of await caches.keys()) if (name !== CODE) await caches.delete(name);
  return response;
}

/** It may be someone else, so the pages are fetched anew, as theirs. */
async function signIn(event) {
  const response = await fetch(event.request);
  if (response.type !== "opaqueredirect") return response;
  const pages = await (await caches.open(PAGES)).keys();
  await Promise.all([PAGES, PICTURES].map((name) => caches.delete(name)));
  event.waitUntil(Promise.allSettled(pages.map((page) => fetchAndKeep(new Request(page.url), PAGES))));
  return response;
}

async function keep(address) {
  const url = new URL(address);
  const name = cacheFor(url);
  if (name && !(await caches.match(url.pathname, { cacheName: name, ignoreVary: true }))) await fetchAndKeep(new Request(url), name);
}

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("message", (event) => event.waitUntil(Promise.allSettled(event.data.map(keep))));
addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  if (event.request.method === "GET") {
    if (cacheFor(url)) event.respondWith(answer(event, cacheFor(url)));
  } else if (url.pathname === "/sign-out/") event.respondWith(signOut(event.request));
  else if (/^\/(sign-in|invitation)\//.test(url.pathname)) event.respondWith(signIn(event));
});
