// Marks an asset's place by clicking. The text field is the truth: clicks add lines to it, and it is drawn back.
import { baseMap } from "./base-map.js";
import { tone, Widget } from "./dom.js";

class PlacePicker extends Widget {
  async start() {
    this.field = document.getElementById(this.dataset.field);
    this.map = baseMap(this);
    this.marks = L.featureGroup().addTo(this.map);
    this.map.doubleClickZoom.disable();
    this.map.on("click", ({ latlng }) => {
      const { lat, lng } = latlng.wrap();
      this.field.value = `${this.field.value.trim()}\n${lat.toFixed(6)}, ${lng.toFixed(6)}`.trim();
      this.update();
    });
    this.field.addEventListener("input", () => {
      this.update();
      this.frame(this.marks);
    });

    const style = { color: tone("unknown"), weight: 4, radius: 4 };
    const pointToLayer = (_, at) => L.circleMarker(at, { interactive: false });
    const others = L.geoJSON(await (await fetch(this.dataset.places)).json(), { style, pointToLayer, interactive: false });
    others.addTo(this.map).bringToBack();
    this.frame(this.marks.getLayers().length ? this.marks : others);
  }

  frame(layer) {
    if (layer.getLayers().length) this.map.fitBounds(layer.getBounds(), { padding: [40, 40], maxZoom: 14, animate: false });
  }

  update() {
    const points = this.field.value.split("\n").flatMap((line) => {
      const found = line.match(/(-?[\d.]+)[°\s]*([NS]?)[,;\s]+(-?[\d.]+)[°\s]*([EW]?)/i);
      const point = found && [found[1] * (/s/i.test(found[2]) ? -1 : 1), found[3] * (/w/i.test(found[4]) ? -1 : 1)];
      return point && Math.abs(point[0]) <= 90 && Math.abs(point[1]) <= 180 ? [point] : [];
    });
    const style = { color: "#125fa8", fillOpacity: 1, interactive: false };
    this.marks.clearLayers();
    if (points.length > 1) L.polyline(points, style).addTo(this.marks);
    for (const point of points) L.circleMarker(point, { ...style, radius: 4 }).addTo(this.marks);
  }
}

customElements.define("place-picker", PlacePicker);
