// The deep-zoom viewer, linked to the table of cracks. The selected crack is part of the page's address.
import { CrackOverlay } from "./crack-overlay.js";
import { Widget } from "./dom.js";
import { refresh } from "./live.js";

const REACH_PX = 12;
const LEAST_FRAME_PX = 500;

class PhotoViewer extends Widget {
  static observedAttributes = ["data-view"];

  start() {
    const { width, height, tileSize, topLevel, tiles } = JSON.parse(this.dataset.view);
    this.overlay = new CrackOverlay(this.querySelector(":scope > canvas"));
    this.viewer = OpenSeadragon({
      element: this.querySelector(".picture"),
      drawer: "canvas",
      showNavigationControl: false,
      maxZoomPixelRatio: 8,
      minZoomImageRatio: 1,
      visibilityRatio: 1,
      animationTime: 0.3,
      zoomPerScroll: 1.35,
      gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: true },
      tileSources: { width, height, tileSize, minLevel: 0, maxLevel: topLevel, getTileUrl: (level, x, y) => `${tiles}${level}/${x}_${y}.jpg` },
    });
    this.viewer.addHandler("update-viewport", () => this.draw());
    this.viewer.addHandler("canvas-click", (event) => event.quick && this.clicked(event.position));
    this.addEventListener("pointermove", (event) => event.buttons || this.hover(this.crackAt(this.pointer(event))));
    document.addEventListener("click", (event) => this.pageClicked(event));
    document.addEventListener("pointerover", ({ target }) => this.contains(target) || this.hover(Number(target.closest("[data-crack]")?.dataset.crack)));
    document.addEventListener("keydown", (event) => this.keyed(event), { capture: true });
    document.addEventListener("refreshed", () => this.markRow());
    document.addEventListener("saved", () => this.measure(false));
  }

  async update() {
    const before = this.view;
    this.view = JSON.parse(this.dataset.view);
    this.selected = this.view.selected;
    if (before?.lines !== this.view.lines) this.found = fetch(this.view.lines).then((response) => response.json());
    if (before?.ranks !== this.view.ranks) this.overlay.set(await this.found, this.view.ranks);
    this.markRow({ reveal: true });
    this.draw();
  }

  /** Where the centre of the photo's first pixel is on screen, and screen pixels per photo pixel. */
  get frame() {
    const { viewport } = this.viewer;
    const origin = viewport.pixelFromPointNoRotate(new OpenSeadragon.Point(0.5 / this.view.width, 0.5 / this.view.width), true);
    return { origin, zoom: (viewport.getZoom(true) * viewport.getContainerSize().x) / this.view.width };
  }

  draw() {
    if (this.viewer.isOpen()) this.overlay.draw({ ...this.view, ...this.frame, highlighted: [this.selected, this.hovered] });
  }

  pointer({ clientX, clientY }) {
    const { left, top } = this.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  inPhoto({ x, y }) {
    const { origin, zoom } = this.frame;
    return [(x - origin.x) / zoom, (y - origin.y) / zoom];
  }

  crackAt(position) {
    return this.matches(".measuring") ? null : this.overlay.crackAt(this.inPhoto(position), REACH_PX / this.frame.zoom);
  }

  hover(number) {
    if ((number || null) === this.hovered) return;
    this.hovered = number || null;
    this.classList.toggle("over-crack", Boolean(number));
    this.draw();
  }

  clicked(position) {
    if (this.matches(".measuring")) this.addPoint(this.inPhoto(position));
    else if (this.crackAt(position) !== this.selected) this.select(this.crackAt(position));
  }

  select(number, { zoomTo = false } = {}) {
    this.selected = number;
    const url = new URL(location);
    if (number) {
      url.searchParams.set("crack", number);
      url.searchParams.delete("page");
    } else url.searchParams.delete("crack");
    history.replaceState(null, "", url);
    if (zoomTo) this.zoomTo(this.overlay.lines[number - 1]);
    this.markRow({ reveal: true });
    this.draw();
    refresh().then(() => this.markRow({ reveal: true }));
  }

  zoomTo(points) {
    const [[left, width], [top, height]] = [0, 1].map((axis) => {
      const values = points.map((point) => point[axis]);
      const [low, high] = [Math.min(...values), Math.max(...values)];
      const size = Math.max((high - low) * 1.2, LEAST_FRAME_PX);
      return [(low + high - size) / 2, size];
    });
    this.viewer.viewport.fitBoundsWithConstraints(this.viewer.viewport.imageToViewportRectangle(left, top, width, height));
  }

  markRow({ reveal = false } = {}) {
    document.querySelector("[data-crack][aria-current]")?.removeAttribute("aria-current");
    const row = document.getElementById(`crack-${this.selected}`);
    row?.setAttribute("aria-current", "true");
    if (reveal && innerWidth > 900) row?.scrollIntoView({ block: "nearest" });
  }

  measure(on) {
    this.overlay.ruler = [];
    this.classList.toggle("measuring", on);
    if (on) this.scrollIntoView({ block: "nearest" });
    this.showProgress();
  }

  addPoint(point) {
    const ruler = (this.overlay.ruler = [...(this.overlay.ruler.length === 1 ? this.overlay.ruler : []), point]);
    this.showProgress();
    if (ruler.length < 2) return;
    const { elements } = document.getElementById("two-points");
    [elements.x1.value, elements.y1.value, elements.x2.value, elements.y2.value] = ruler.flat();
    setTimeout(() => elements.distance.focus());
  }

  showProgress() {
    const count = this.overlay.ruler.length;
    Object.assign(this.querySelector(".hint"), { hidden: !this.matches(".measuring"), textContent: this.view.hints[count] });
    this.classList.toggle("measured", count === 2);
    this.draw();
  }

  pageClicked(event) {
    const { viewport } = this.viewer;
    const button = event.target.closest("[data-do]");
    const actions = {
      in: () => viewport.zoomBy(1.6).applyConstraints(),
      out: () => viewport.zoomBy(1 / 1.6).applyConstraints(),
      fit: () => viewport.goHome(),
      measure: () => this.measure(true),
      overlay: () => (button.ariaPressed = this.overlay.visible = !this.overlay.visible),
    };
    if (button) {
      actions[button.dataset.do]();
      this.draw();
    }
    const row = event.target.closest("[data-crack]");
    if (row) {
      event.preventDefault();
      this.select(Number(row.dataset.crack), { zoomTo: true });
    }
  }

  keyed(event) {
    if (event.key === "Escape") return this.measure(false);
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
    const key = event.key.toLowerCase();
    const step = { j: 1, k: -1 }[key];
    const button = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (step) {
      const rows = [...document.querySelectorAll("[data-crack]")];
      const row = rows[rows.findIndex((each) => each.ariaCurrent) + step];
      if (row) this.select(Number(row.dataset.crack), { zoomTo: true });
    } else if (button) {
      event.stopPropagation();
      // Until the page has caught up with the selection, its buttons still belong to the crack before.
      if (!button.form || this.selected === this.view.selected) button.click();
    }
  }
}

customElements.define("photo-viewer", PhotoViewer);
