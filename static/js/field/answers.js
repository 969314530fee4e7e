// Asks the server, and remembers its answers for use offline. Each user has a cache, which the worker deletes at sign-out.
import { page } from "./page.js";

const OWN = `seen-${page.user}`;
const PATIENCE_MS = 20_000;
const memory = new Map();

/** Says "change" when `obstacle` does: away, signedOut, or nothing. */
export const link = Object.assign(new EventTarget(), { obstacle: "" });

function found(obstacle) {
  if (link.obstacle === obstacle) return;
  link.obstacle = obstacle;
  link.dispatchEvent(new Event("change"));
}

/** The answer, `{ missing: true }`, or null if the server cannot be asked. */
export async function ask(address) {
  try {
    const response = await fetch(address, { redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) });
    if ([403, 404].includes(response.status)) return found(""), { missing: true };
    const answer = response.type === "opaqueredirect" ? {} : await response.json();
    const isOwn = String(answer.user) === page.user;
    found(isOwn ? "" : "signedOut");
    return isOwn ? answer : null;
  } catch {
    found("away");
    return null;
  }
}

const addressFor = (name) => `${location.pathname}seen/${name}`;

export async function recall(name) {
  if (memory.has(name)) return memory.get(name);
  const kept = await window.caches?.match(addressFor(name), { cacheName: OWN }).catch(() => null);
  return kept?.json();
}

export async function remember(name, value) {
  memory.set(name, value);
  await window.caches?.open(OWN).then((cache) => cache.put(addressFor(name), new Response(JSON.stringify(value)))).catch(() => {});
}

export async function forgetOtherUsers() {
  for (const name of (await window.caches?.keys()) ?? []) if (name.startsWith("seen-") && name !== OWN) await caches.delete(name);
}
