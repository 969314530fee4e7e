// An asset's drawing, with its photos and their cracks in place. Map coordinates are [metres across, station].
import { divisions, hatching, inPlace } from "./crack-map-layers.js";
import { element, roundStep, svg, tone, Widget } from "./dom.js";
import { complain, csrfToken, refresh } from "./live.js";

const MARGIN = { x: 56, top: 52, bottom: 44 };
const SMALLEST_PICTURE_PX = 34;

/** Sections that share stations, such as a span's deck and its girders, go in rows one below the other. */
function layOut(sections) {
  const rows = [];
  for (const section of sections) {
    const row = rows.find((each) => each.at(-1).end <= section.start + 0.05);
    if (row) row.push(section);
    else rows.push([section]);
  }
  const gap = 0.4 * Math.max(0, ...sections.map((section) => section.width));
  let top = 0;
  for (const row of rows) {
    const width = Math.max(...row.map((section) => section.width));
    for (const section of row) section.centre = top + width / 2;
    top += width + gap;
  }
  return { depth: Math.max(top - gap, 1), rows: rows.length };
}

/** True to scale when zoomed in. Zoomed out, the width keeps a size that can be read. */
function stretched(leastAcross) {
  const across = (zoom) => Math.max(2 ** zoom, leastAcross());
  return L.extend({}, L.CRS.Simple, {
    latLngToPoint: (at, zoom) => L.point(at.lng * 2 ** zoom, at.lat * across(zoom)),
    pointToLatLng: (point, zoom) => L.latLng(point.y / across(zoom), point.x / 2 ** zoom),
  });
}

function picture(photo) {
  const paths = photo.sketch.map(([rank, d]) => svg("path", { d, class: `tone-${rank}` }));
  const sketch = svg("svg", { viewBox: `0 0 ${photo.box.join(" ")}`, class: "sketch" }, ...paths);
  const image = photo.thumbnail ? element("img", { src: photo.thumbnail, alt: "", draggable: false }) : "";
  const frame = element("div", { className: `tone-${photo.tone}` }, image, sketch);
  frame.style.rotate = `${90 + photo.rotation}deg`; // stations run to the right
  return frame;
}

class CrackMap extends Widget {
  static observedAttributes = ["data-drawing"];

  start() {
    const crs = stretched(() => (this.clientHeight - MARGIN.top - MARGIN.bottom) / this.depth);
    const options = { zoomSnap: 0, zoomAnimation: false, minZoom: -12, maxZoom: 12, attributionControl: false };
    this.map = L.map(this, { crs, ...options, scrollWheelZoom: false, wheelPxPerZoomLevel: 40 });
    this.map.on("focus", () => this.map.scrollWheelZoom.enable()).on("blur", () => this.map.scrollWheelZoom.disable());
    [this.shapes, this.labels] = [L.layerGroup().addTo(this.map), L.layerGroup().addTo(this.map)];
    this.append(hatching());
    this.prompt = this.appendChild(element("p", { className: "map-note", hidden: true }, this.dataset.prompt));
    this.map.on("zoomend", () => this.drawShapes()).on("moveend", () => this.moved());
    this.map.on("resize", () => {
      const wasWhole = this.map.getZoom() <= this.map.getMinZoom() + 0.01;
      this.map.options.minZoom = this.wholeZoom;
      if (wasWhole || this.map.getZoom() < this.wholeZoom) this.showWhole();
    });
    this.map.on("click", ({ latlng }) => this.placing && this.place(this.placing, latlng));
    document.addEventListener("click", ({ target }) => target.dataset.place && this.ask({ id: target.dataset.place, section: Number(target.dataset.section) }));
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.ask(null));
  }

  showWhole() {
    this.map.setView([this.depth / 2, this.drawing.length / 2], this.wholeZoom, { animate: false }).setMinZoom(this.wholeZoom);
  }

  update() {
    const before = this.depth;
    this.drawing = JSON.parse(this.dataset.drawing);
    const { depth, rows } = layOut(this.drawing.sections);
    this.depth = depth;
    if (depth !== before) {
      this.style.height = `${Math.min(560, 210 + 110 * rows)}px`;
      this.map.invalidateSize();
      this.showWhole();
    }
    this.drawShapes();
    this.drawLabels();
  }

  get wholeZoom() {
    const [along, across] = [this.clientWidth - 2 * MARGIN.x, this.clientHeight - MARGIN.top - MARGIN.bottom].map((room) => Math.max(room, 1));
    return Math.log2(Math.min(along / this.drawing.length, across / this.depth));
  }

  /** A survey with too many photos to draw at once gets the worst of those in view. */
  async moved() {
    this.drawLabels();
    const { dots, more } = this.drawing;
    if (!dots.length) return;
    const view = (this.asked = this.map.getBounds().pad(0.2));
    const { photos } = await (await fetch(`${more}?start=${view.getWest()}&end=${view.getEast()}`)).json();
    if (this.asked !== view) return;
    this.drawing.photos = photos;
    this.drawShapes();
  }

  drawShapes() {
    const { sections, photos, dots } = this.drawing;
    const centres = new Map(sections.map((section) => [section.id, section.centre]));
    this.shapes.clearLayers();
    for (const { start, end, width, centre, band } of sections) {
      const style = { color: "#56616f", weight: 1, fillColor: tone(band), fillOpacity: band === "unknown" ? 0.1 : 0.16, interactive: false };
      L.rectangle([[centre - width / 2, start], [centre + width / 2, end]], style).addTo(this.shapes);
      L.rectangle([[centre - width / 2, start], [centre + width / 2, end]], { stroke: false, fillColor: "url(#unseen)", fillOpacity: 1, interactive: false }).addTo(this.shapes);
      L.polyline([[centre, start], [centre, end]], { color: "#98a2b1", weight: 1, dashArray: "10 8", interactive: false }).addTo(this.shapes);
    }
    for (const [section, station, offset, rank] of dots) {
      const style = { radius: 3, stroke: false, fillColor: tone(rank || "unknown"), fillOpacity: 1, interactive: false };
      L.circleMarker([centres.get(section) + offset, station], style).addTo(this.shapes);
    }
    const scale = 2 ** this.map.getZoom();
    const roomy = Math.max(SMALLEST_PICTURE_PX, Math.min(112, (this.drawing.length * scale) / (1.6 * photos.length)));
    for (const photo of photos) for (const layer of inPlace(photo, centres.get(photo.section))) layer.addTo(this.shapes);
    for (const [index, photo] of photos.entries()) {
      const side = photo.toSection ? SMALLEST_PICTURE_PX : Math.max(photo.side * scale, roomy);
      const iconSize = photo.box.map((each) => (each / Math.max(...photo.box)) * side);
      const icon = L.divIcon({ className: "picture", html: picture(photo), iconSize });
      const options = { icon, title: photo.title, draggable: Boolean(this.dataset.saveUrl), riseOnHover: true, zIndexOffset: 500 - index };
      L.marker([centres.get(photo.section) + photo.offset, photo.station], options)
        .on("click", (event) => (this.placing ? this.place(this.placing, this.map.mouseEventToLatLng(event.originalEvent)) : location.assign(photo.url)))
        .on("keypress", (event) => event.originalEvent.key === "Enter" && location.assign(photo.url))
        .on("dragend", ({ target }) => this.place(photo, target.getLatLng()))
        .addTo(this.shapes);
    }
  }

  drawLabels() {
    const { sections, length, unit } = this.drawing;
    const scale = 2 ** this.map.getZoom();
    const view = this.map.getBounds();
    const label = (at, icon) => L.marker(at, { icon: L.divIcon(icon), interactive: false, keyboard: false }).addTo(this.labels);
    this.labels.clearLayers();
    for (const section of sections) for (const layer of divisions(section, view, scale)) layer.addTo(this.labels);
    for (const { name, band, label: grade, start, end, centre, width } of sections) {
      const from = Math.max(start, view.getWest() + 50 / scale);
      if ((end - from) * scale < 36 || from > view.getEast()) continue;
      const html = element("div", {}, element("strong", {}, name), element("span", { className: `tone tone-${band}` }, grade));
      label([centre - width / 2, from], { className: "section-name", html, iconSize: [(end - from) * scale - 6, 34], iconAnchor: [-2, 37] });
    }
    const step = roundStep(90 / scale / unit.size);
    const bottom = Math.min(this.depth, this.map.containerPointToLatLng([0, this.clientHeight - 26]).lat);
    const [first, last] = [Math.max(0, view.getWest()), Math.min(length, view.getEast())].map((each) => each / unit.size);
    for (let shown = Math.ceil(first / step) * step; shown <= last + 1e-6; shown += step) {
      const html = `${Number(shown.toFixed(3)).toLocaleString("en")} ${unit.symbol}`;
      label([bottom, shown * unit.size], { className: "station", html, iconSize: [80, 22], iconAnchor: [40, 0] });
    }
  }

  ask(photo) {
    this.placing = photo;
    this.prompt.hidden = !photo;
    this.classList.toggle("placing", Boolean(photo));
    if (photo) this.scrollIntoView({ block: "nearest" });
  }

  async place(photo, { lat, lng }) {
    const section = this.drawing.sections.find((each) => each.start <= lng && lng <= each.end && Math.abs(lat - each.centre) <= each.width / 2);
    const before = this.drawing.sections.find((each) => each.id === photo.section) ?? section;
    const question = () => this.dataset.question.replace(/\{(\w+)\}/g, (_, end) => (end === "from" ? before : section).name);
    if (!section || (section !== before && !confirm(question()))) return this.drawShapes();
    this.ask(null);
    const response = await fetch(`${this.dataset.saveUrl}${photo.id}/`, {
      method: "PATCH",
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body: JSON.stringify({ section: section.id, station_m: Number(lng.toFixed(2)), offset_m: Number((lat - section.centre).toFixed(2)) }),
    }).catch(() => null);
    if (response?.ok) return refresh();
    complain();
    this.drawShapes();
  }
}

customElements.define("crack-map", CrackMap);
