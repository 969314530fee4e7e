// Assets too many to draw one by one: a ring for each square of the map, with their number and their shares by condition.
import { element } from "./dom.js";

const SQUARE_PX = 72;
const RING_PX = 42;
const BANDS = ["poor", "fair", "good", "unknown"];
const LEAST_TURN = 0.05; // one poor bridge among a thousand still shows

/** The assets in groups, by the square in which their middle lies. */
export function cluster(map, assets) {
  const [squares, across] = [new Map(), 2 ** map.getZoom() / SQUARE_PX];
  for (const asset of assets) {
    const key = Math.floor(asset.onWorld.x * across) * 2 ** 24 + Math.floor(asset.onWorld.y * across);
    if (!squares.has(key)) squares.set(key, []);
    squares.get(key).push(asset);
  }
  return [...squares.values()];
}

/** A click zooms in on the group. */
export function clusterMarker(map, group) {
  const { min, max } = L.bounds(group.map(({ onWorld }) => onWorld));
  const bounds = L.latLngBounds(map.unproject(min, 0), map.unproject(max, 0));
  const html = element("div", {}, element("span", {}, group.length.toLocaleString(document.documentElement.lang)));
  html.style.background = `conic-gradient(${arcs(group)})`;
  const icon = L.divIcon({ className: "cluster", html, iconSize: [RING_PX, RING_PX] });
  return L.marker(bounds.getCenter(), { icon }).on("click", () => map.fitBounds(bounds, { padding: [20, 20] }));
}

function arcs(group) {
  const counts = BANDS.map((band) => group.filter(({ properties }) => properties.band === band).length);
  const turns = counts.map((count) => count && Math.max(LEAST_TURN, count / group.length));
  const whole = turns.reduce((sum, turn) => sum + turn);
  let reached = 0;
  return BANDS.map((band, n) => `var(--tone-${band}) 0 ${(reached += turns[n]) / whole}turn`).join();
}
