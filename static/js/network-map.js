// The network's assets on the map, coloured by the condition of their worst section.
import { baseMap } from "./base-map.js";
import { cluster, clusterMarker } from "./map-clusters.js";
import { element, tone, Widget } from "./dom.js";

const LABELLED_UP_TO = 40;
const DRAWN_UP_TO = 600;
const LEAST_MS_BETWEEN_LOADS = 2000;
const PAUSES_PER_LOAD = 10; // a large network's open page must not keep the server busy

function located({ geometry, properties }) {
  const points = L.GeoJSON.coordsToLatLngs(geometry.type === "Point" ? [geometry.coordinates] : geometry.coordinates);
  const bounds = L.latLngBounds(points);
  return { points, bounds, properties, onWorld: L.CRS.EPSG3857.latLngToPoint(bounds.getCenter(), 0) };
}

class NetworkMap extends Widget {
  static observedAttributes = ["data-revision"];

  start() {
    this.map = baseMap(this);
    this.assets = L.featureGroup().addTo(this.map);
    this.note = this.appendChild(element("p", { className: "map-note", hidden: true }, this.dataset.empty));
    this.map.on("zoomend", () => this.isLarge || this.draw());
    this.map.on("moveend", () => this.isLarge && this.draw());
  }

  async update() {
    if (this.loading) return;
    this.loading = true;
    const [revision, started] = [this.dataset.revision, performance.now()];
    try {
      this.features = (await (await fetch(this.dataset.places)).json()).features.map(located);
      this.isLarge = this.features.length > DRAWN_UP_TO;
      this.note.hidden = this.features.length > 0;
      if (this.features.length && !this.framed) {
        this.framed = true;
        const whole = this.features.reduce((all, { bounds }) => all.extend(bounds), L.latLngBounds([]));
        this.map.fitBounds(whole, { padding: [55, 45], maxZoom: 15, animate: false });
      }
      this.draw();
    } finally {
      setTimeout(() => {
        this.loading = false;
        if (revision !== this.dataset.revision) this.update();
      }, Math.max(LEAST_MS_BETWEEN_LOADS, PAUSES_PER_LOAD * (performance.now() - started)));
    }
  }

  draw() {
    this.assets.clearLayers();
    const view = this.map.getBounds().pad(0.1);
    const near = (this.features ?? []).filter(({ bounds }) => !this.isLarge || view.intersects(bounds));
    const groups = near.length > DRAWN_UP_TO ? cluster(this.map, near) : near.map((feature) => [feature]);
    for (const group of groups) if (group.length > 1) clusterMarker(this.map, group).addTo(this.assets);
    const shapes = groups.filter((group) => group.length === 1).map(([feature]) => this.shape(feature));
    for (const { layer } of shapes) if (layer instanceof L.CircleMarker) layer.bringToFront();
    if (near.length <= LABELLED_UP_TO) this.label(shapes);
  }

  /** A line, or a dot where the line would be too short to see. */
  shape({ points, bounds, properties }) {
    const extent = this.map.project(bounds.getSouthWest()).distanceTo(this.map.project(bounds.getNorthEast()));
    const color = tone(properties.band);
    let layer, centre;
    if (extent < 24) {
      centre = bounds.getCenter();
      layer = L.circleMarker(centre, { radius: 8, color: "white", weight: 2.5, fillColor: color, fillOpacity: 1 });
    } else {
      const line = properties.kind === "runway" ? { weight: 11, lineCap: "butt", dashes: "9 4" } : { weight: 6, dashes: "1 9" };
      L.polyline(points, { ...line, weight: line.weight + 4, color: "white", interactive: false }).addTo(this.assets);
      layer = L.polyline(points, { ...line, color, dashArray: properties.band === "unknown" ? line.dashes : null });
      centre = L.LineUtil.polylineCenter(points, this.map.options.crs);
    }
    const text = () => element("div", {}, properties.name, element("small", {}, properties.label));
    layer.addTo(this.assets).bindTooltip(text, { sticky: true }).on("click", () => location.assign(properties.url));
    return { layer, centre, text, tall: bounds.getNorth() - bounds.getSouth() > (bounds.getEast() - bounds.getWest()) * 0.6 };
  }

  /** Each label takes the first side where it covers no other. */
  label(shapes) {
    const taken = [];
    const frame = this.getBoundingClientRect();
    const offsets = { right: [8, 0], left: [-8, 0], top: [0, -4], bottom: [0, 6] };
    for (const { centre, text, tall } of shapes) {
      for (const direction of tall ? ["right", "left", "top", "bottom"] : ["top", "bottom", "right", "left"]) {
        const options = { permanent: true, direction, offset: offsets[direction], className: "label", opacity: 1 };
        const label = L.tooltip(centre, { ...options, content: text() }).addTo(this.assets);
        const box = label.getElement().getBoundingClientRect();
        const clash = taken.some((other) => box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom);
        const cut = (box.left < frame.left) !== (box.right < frame.left) || (box.left < frame.right) !== (box.right < frame.right);
        if (!clash && !cut && taken.push(box)) break;
        this.assets.removeLayer(label);
      }
    }
  }
}

customElements.define("network-map", NetworkMap);
