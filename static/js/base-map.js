// A world map that is useful offline: country outlines, a labelled grid and a scale, under any configured tiles.
import { element, roundStep } from "./dom.js";

const WORLD = new URL("../vendor/world-atlas/countries-50m.json", import.meta.url);

export function baseMap(container) {
  const tiles = JSON.parse(container.dataset.tiles);
  const map = L.map(container, { preferCanvas: true, fadeAnimation: false, zoomSnap: 0.25, minZoom: 1, maxZoom: 19, worldCopyJump: true });
  map.setView([25, 0], 1).attributionControl.setPrefix(false);
  L.control.scale().addTo(map);
  new ResizeObserver(() => map.invalidateSize()).observe(container);
  map.createPane("land").style.zIndex = 150;
  const renderer = L.canvas({ pane: "land" });
  drawLand(map, renderer).then(() => tiles.url || drawGrid(map, renderer));
  if (tiles.url) {
    const attribution = element("span", {}, tiles.credit).innerHTML;
    L.tileLayer(tiles.url, { attribution, maxZoom: 19, referrerPolicy: "origin" }).addTo(map);
  }
  return map;
}

async function drawLand(map, renderer) {
  const world = await (await fetch(WORLD)).json();
  const countries = topojson.feature(world, world.objects.countries);
  const style = { color: "#b9c3cf", weight: 1, fillColor: "#f6f7f4", fillOpacity: 1, renderer, interactive: false };
  const pieces = countries.features.flatMap(({ geometry }) => (geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates));
  const lands = pieces.map((rings) => L.polygon(L.GeoJSON.coordsToLatLngs(rings.map(unwrapped), 1), style));
  const showThoseInView = () => { // each zoom projects every point of every layer on the map
    const view = map.getBounds().pad(0.2);
    for (const land of lands) {
      if (!view.intersects(land.getBounds())) land.remove();
      else if (!map.hasLayer(land)) land.addTo(map).bringToBack();
    }
  };
  map.on("moveend", showThoseInView).attributionControl.addAttribution("Natural Earth");
  showThoseInView();
}

/** Keeps a ring that crosses the 180th meridian from being drawn across the whole world. */
function unwrapped(ring) {
  for (let i = 1; i < ring.length; i++) ring[i] = [ring[i][0] - 360 * Math.round((ring[i][0] - ring[i - 1][0]) / 360), ring[i][1]];
  return ring;
}

function drawGrid(map, renderer) {
  const grid = L.layerGroup().addTo(map);
  const draw = () => {
    grid.clearLayers();
    const view = map.getBounds();
    const [west, east, south, north] = [view.getWest(), view.getEast(), view.getSouth(), view.getNorth()];
    const step = roundStep((east - west) / 6);
    if (!(step < 10)) return;
    const rule = (degrees, from, to, iconAnchor) => {
      L.polyline([from, to], { renderer, color: "#e0e4e3", weight: 1, interactive: false }).addTo(grid);
      const icon = L.divIcon({ className: "grid-label", html: `${Number(degrees.toFixed(6))}°`, iconAnchor });
      L.marker(from, { icon, interactive: false, keyboard: false }).addTo(grid);
    };
    for (let x = Math.ceil(west / step) * step; x < east; x += step) rule(x, [north, x], [south, x], [-4, -2]);
    for (let y = Math.ceil(south / step) * step; y < north; y += step) rule(y, [y, east], [y, west], [46, 16]);
  };
  map.on("moveend", draw);
  draw();
}
