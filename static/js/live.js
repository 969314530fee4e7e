// Keeps the page current without reloading it, and runs the small behaviours that every page shares.
import { Idiomorph } from "../vendor/idiomorph/idiomorph.esm.js";

const main = document.querySelector("main");
const messages = document.getElementById("messages");
const edited = new Set();
const POLL_MS = { least: 500, most: 3000 };
let latest = 0;
let saving = 0;
const pending = new Set();
let failures = 0;
let leaving = false;
let hasMoved = false;

export const isBusy = () => pending.size > 0;

/** Resolves once the page shows the outcome of all that the user has done. */
export async function settled() {
  while (isBusy()) await Promise.allSettled(pending);
}

function track(promise) {
  pending.add(promise);
  return promise.finally(() => pending.delete(promise));
}

const pageOf = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

/** Bring the page up to date. Widgets keep their insides, and hear of changes through their data attributes. */
function morph(page, { keepTyping }) {
  const fresh = page.querySelector("main[data-revision]");
  if (!fresh) return false;
  const callbacks = {
    beforeNodeMorphed(old, next) {
      if (!old.localName?.includes("-")) return true;
      for (const [name, value] of Object.entries(next.dataset)) if (old.dataset[name] !== value) old.dataset[name] = value;
      return false;
    },
    beforeAttributeUpdated(name, node) {
      const typed = edited.has(node.closest("select") ?? node) || node.matches("[type=checkbox]") || (node.closest(".asked") && node.name !== "step");
      const usersOwn = name === "value" ? !node.matches("option, [type=checkbox]") : ["checked", "selected"].includes(name);
      return name !== "open" && !(keepTyping && typed && usersOwn);
    },
    beforeNodeRemoved: (node) => !node.dataset?.loaded,
  };
  Idiomorph.morph(main, fresh, { callbacks });
  const said = page.getElementById("messages").children;
  if (said.length || !keepTyping) messages.replaceChildren(...said);
  document.dispatchEvent(new Event("refreshed"));
  return true;
}

export function refresh({ awaited = false } = {}) {
  const work = async () => {
    const mine = ++latest;
    const response = await fetch(location.href);
    const page = await pageOf(response);
    if (mine === latest && !saving && response.ok) morph(page, { keepTyping: true });
  };
  return awaited ? track(work()) : work();
}

/** Show the page that an answer has led to: in place if it is this one or the next photo, or else by loading it. */
function arrive(response, page, { keepTyping }) {
  const isSame = new URL(response.url).pathname === location.pathname;
  if (!isSame && !(page.querySelector("photo-viewer") && main.querySelector("photo-viewer"))) return location.assign(response.url), true;
  if (!isSame) hasMoved = true;
  history[isSame ? "replaceState" : "pushState"](null, "", response.url + (isSame ? location.hash : ""));
  document.title = page.title;
  return morph(page, { keepTyping });
}

async function visit(url) {
  const response = await fetch(url).catch(() => null);
  latest += 1;
  edited.clear();
  if (!response?.ok || !arrive(response, await pageOf(response), { keepTyping: false })) location.assign(url);
}

export function complain(text = messages.dataset.unsaved) {
  messages.replaceChildren(Object.assign(document.createElement("p"), { className: "error", textContent: text }));
}

export function csrfToken() {
  return document.querySelector("[name=csrfmiddlewaretoken]").value;
}

async function poll(wait) {
  let changed = false;
  try {
    if (!document.hidden) {
      const { revision } = await (await fetch(main.dataset.revisionUrl)).json();
      changed = String(revision) !== main.dataset.revision;
      if (changed && !isBusy()) await refresh();
    }
    failures = 0;
  } catch {
    failures += 1;
  }
  document.getElementById("offline").hidden = failures < 3;
  const next = changed || main.querySelector(".tone-busy") ? POLL_MS.least : Math.min(wait * 1.5, POLL_MS.most);
  setTimeout(poll, next, next);
}

async function submitInPlace(form, submitter) {
  saving += 1;
  try {
    const response = await fetch(location.href, { method: "POST", body: new FormData(form, submitter) });
    const page = await pageOf(response);
    latest += 1;
    const refused = Boolean(page.querySelector("#messages .error"));
    if (!response.ok || response.url.includes("/sign-in/") || !arrive(response, page, { keepTyping: refused })) complain();
    else if (!refused) {
      edited.clear();
      document.activeElement.blur();
      document.dispatchEvent(new Event("saved"));
    }
  } catch {
    complain();
  } finally {
    saving -= 1;
  }
}

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (leaving || (question && !confirm(question))) event.preventDefault();
  else if ("inline" in event.target.dataset) {
    event.preventDefault();
    if (!saving) track(submitInPlace(event.target, event.submitter));
  } else {
    leaving = true; // a second click must not make a second record
    setTimeout(() => (leaving = false), 10_000);
  }
});
addEventListener("pageshow", () => (leaving = false));
document.addEventListener("input", (event) => edited.add(event.target));
document.addEventListener("change", (event) => event.target.closest("[data-submit-on-change]")?.submit());
document.addEventListener("change", ({ target }) => target.closest("[data-save-on-change]") && target.form.requestSubmit());
addEventListener("popstate", () => hasMoved && location.reload());
document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-visit]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    track(visit(link.href));
  }
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
  event.target.closest("#messages p")?.remove();
  const copier = event.target.closest("[data-copied]");
  if (copier) {
    getSelection().selectAllChildren(copier.previousElementSibling);
    if (document.execCommand("copy")) copier.textContent = copier.dataset.copied; // navigator.clipboard needs HTTPS
  }
});
document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
if (main.dataset.revisionUrl) setTimeout(poll, POLL_MS.least, POLL_MS.least);
