// Keeps the page current without reloading it, and runs the small behaviours that every page shares.
import { Idiomorph } from "../vendor/idiomorph/idiomorph.esm.js";

const main = document.querySelector("main");
const messages = document.getElementById("messages");
const edited = new Set();
const POLL_MS = { least: 500, most: 3000 };
let latest = 0;
let saving = 0;
let failures = 0;
let leaving = false;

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
      const typed = edited.has(node.closest("select") ?? node) || node.matches("[type=checkbox]") || node.closest("#two-points");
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

export async function refresh() {
  const mine = ++latest;
  const response = await fetch(location.href);
  const page = await pageOf(response);
  if (mine === latest && !saving && response.ok) morph(page, { keepTyping: true });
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
      if (changed) await refresh();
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
    if (!response.ok || !morph(page, { keepTyping: refused })) complain();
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
    submitInPlace(event.target, event.submitter);
  } else {
    leaving = true; // a second click must not make a second record
    setTimeout(() => (leaving = false), 10_000);
  }
});
addEventListener("pageshow", () => (leaving = false));
document.addEventListener("input", (event) => edited.add(event.target));
document.addEventListener("change", (event) => event.target.closest("[data-submit-on-change]")?.submit());
document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
  event.target.closest("#messages p")?.remove();
});
if (main.dataset.revisionUrl) setTimeout(poll, POLL_MS.least, POLL_MS.least);
