// What an asset's drawing shows at its true size: the surface seen, sample units and slabs.
import { svg, tone } from "./dom.js";

const LEAST_GAP_PX = 14;
const FIXED = { interactive: false };

export function hatching() {
  const pattern = { id: "unseen", width: 7, height: 7, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" };
  return svg("svg", { width: 0, height: 0, "aria-hidden": true }, svg("pattern", pattern, svg("rect", { width: 1, height: 7, fill: "#56616f40" })));
}

/** The surface that a photo counts for. A tilted one's picture cannot lie on it, so its cracks are drawn there too. */
export function inPlace({ footprint, toSection, pixelsPerUnit, sketch }, centre) {
  if (!footprint) return [];
  const onMap = ([station, offset]) => L.latLng(centre + offset, station);
  const style = { color: "#56616f", weight: 0.5, fillColor: "white", fillOpacity: 1 };
  const layers = [L.geoJSON(footprint, { coordsToLatLng: onMap, style, ...FIXED })];
  const project = (pair) => {
    const [x, y] = pair.split(",").map((each) => each * pixelsPerUnit);
    const [station, offset, depth] = toSection.map(([a, b, c]) => a * x + b * y + c);
    return onMap([station / depth, offset / depth]);
  };
  for (const [rank, path] of toSection ? sketch : []) {
    const lines = path.split("M").slice(1).map((line) => line.split(" ").map(project));
    layers.push(L.polyline(lines, { color: tone(rank), weight: 2, ...FIXED }));
  }
  return layers;
}

/** The ends of sample units and the joints between slabs, where they are far enough apart to see. */
export function divisions({ start, end, centre, width, grid, units }, view, scale) {
  const [left, right] = [centre - width / 2, centre + width / 2];
  const across = (step, count) => {
    if (step * scale < LEAST_GAP_PX) return [];
    const first = Math.max(1, Math.ceil((view.getWest() - start) / step));
    const length = Math.max(0, Math.min(count - 1, Math.floor((view.getEast() - start) / step)) - first + 1);
    return Array.from({ length }, (_, n) => start + (first + n) * step).map((station) => [[left, station], [right, station]]);
  };
  const layers = units ? [L.polyline(across(units.length, units.count), { color: "#56616f", weight: 1, dashArray: "3 3", ...FIXED })] : [];
  if (units?.length * scale > 40) {
    for (const [[, station]] of across(units.length, units.count + 1)) {
      const icon = L.divIcon({ className: "grid-label", html: String(Math.round((station - start) / units.length)), iconAnchor: [22, -2] });
      layers.push(L.marker([left, Math.min(station, end)], { icon, keyboard: false, ...FIXED }));
    }
  }
  if (grid && grid.slab_length_m * scale >= LEAST_GAP_PX) {
    const along = Array.from({ length: grid.columns - 1 }, (_, n) => left + (n + 1) * grid.slab_width_m).map((offset) => [[offset, start], [offset, end]]);
    layers.push(L.polyline([...across(grid.slab_length_m, grid.rows), ...along], { color: "#56616f", weight: 0.6, ...FIXED }));
  }
  return layers;
}
