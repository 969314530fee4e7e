// The assets to choose from: the nearest first, or those that match a search.
import { element } from "../dom.js";
import { ask } from "./answers.js";
import { page, say, tell } from "./page.js";
import { redraw, rowTo } from "./rows.js";
import { noteAssets, searchSeen } from "./seen-assets.js";

const TYPING_MS = 200;
const SLOW_MS = 1500;
const root = document.getElementById("picker");
const search = root.querySelector("input");
let here = null;
let latest = 0;
let typing;

function draw(assets, order) {
  const row = (asset) => rowTo({ asset: asset.id }, asset.name, asset.facts, element("span", { className: "quiet" }, asset.distance));
  redraw(root.querySelector("ul"), assets, () => assets.map(row));
  tell(root.querySelector(".order"), say(order));
}

async function list() {
  const [mine, q] = [++latest, search.value.trim()];
  const drawSeen = async () => {
    const seen = await searchSeen(q, here);
    if (mine === latest) draw(seen, seen.length ? "seenAssets" : "noneSeen");
  };
  const slow = setTimeout(drawSeen, SLOW_MS);
  const answer = await ask(`${page.assets}?${new URLSearchParams({ q, ...here })}`);
  clearTimeout(slow);
  if (!answer?.assets) return drawSeen();
  await noteAssets(answer.assets);
  if (mine === latest) draw(answer.assets, answer.assets.length ? (here ? "nearest" : "byName") : q ? "noMatch" : "noAssets");
}

/** The position only sorts this list. It is never given to a photo. */
function located({ coords }) {
  here = { longitude: coords.longitude.toFixed(5), latitude: coords.latitude.toFixed(5) };
  list();
}

export function showPicker(isShown) {
  root.hidden = !isShown;
  if (!isShown) return;
  list();
  navigator.geolocation?.getCurrentPosition(located, () => {}, { maximumAge: 60_000, timeout: 20_000 });
}

search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(list, TYPING_MS);
});
addEventListener("online", () => root.hidden || list());
