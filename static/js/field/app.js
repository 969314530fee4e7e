// The phone page: shows the place that its address names, and makes itself available offline.
import { forgetOtherUsers } from "./answers.js";
import { showPicker } from "./asset-picker.js";
import "./outbox-panel.js";
import { outbox } from "./outbox.js";
import { page } from "./page.js";
import { showVisit } from "./visit.js";

function show() {
  const place = new URLSearchParams(location.search);
  const asset = /^\d{1,15}$/.test(place.get("asset")) ? Number(place.get("asset")) : null;
  showPicker(!asset);
  showVisit(asset, place.get("section"));
  scrollTo(0, 0);
}

/** The first visit was loaded before there was a worker, so the worker is told what it took. */
async function prepareForOffline() {
  await navigator.serviceWorker.register(page.worker);
  const [{ active }] = await Promise.all([navigator.serviceWorker.ready, document.fonts.ready]);
  active.postMessage([location.href, ...performance.getEntriesByType("resource").map((entry) => entry.name)]);
}

addEventListener("popstate", show);
outbox.wake();
show();
forgetOtherUsers();
const warn = () => (document.getElementById("online-only").hidden = false);
if (navigator.serviceWorker) prepareForOffline().catch(() => navigator.serviceWorker.controller || warn());
else warn();
