import { element } from "../dom.js";
import { go } from "./page.js";

/** A big row that leads to another place on this page. */
export function rowTo(place, title, facts, aside) {
  const onclick = (event) => (event.preventDefault(), go(place));
  const about = element("span", {}, element("strong", {}, title), element("small", {}, facts));
  return element("li", {}, element("a", { href: `?${new URLSearchParams(place)}`, onclick }, about, aside));
}

export const button = (text, onclick) => element("button", { className: "btn", type: "button", onclick }, text);

const shown = new WeakMap();

/** Draw again only what has changed, so that nothing is swapped from under a finger. */
export function redraw(target, facts, draw) {
  const key = JSON.stringify(facts);
  if (shown.get(target) !== key) target.replaceChildren(...draw());
  shown.set(target, key);
  target.hidden = !target.children.length;
}
