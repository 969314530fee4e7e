// What the server has told this page: whose it is, its addresses and its words.
export const page = document.querySelector("main").dataset;
const words = document.getElementById("words").dataset;

export const say = (name, values = {}) => words[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);

/** The page is given each address for the record 0. */
export const addressOf = (name, id) => page[name].replace("/0/", `/${id}/`);

export function go(place, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", `${location.pathname}?${new URLSearchParams(place)}`);
  dispatchEvent(new Event("popstate"));
}

/** Set an element's text, and hide it while it has none. */
export function tell(target, text) {
  if (target.textContent !== (text || "")) target.textContent = text || "";
  target.hidden = !text;
}
