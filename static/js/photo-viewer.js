// The deep-zoom viewer, linked to the table of cracks. The selected cracks are part of the page's address.
import { boxCorners, CrackOverlay } from "./crack-overlay.js";
import { DeepZoom } from "./deep-zoom.js";
import { refresh } from "./live.js";
import { Tool } from "./photo-tools.js";
import { listen } from "./review-keys.js";

const REACH_PX = 12;

class PhotoViewer extends DeepZoom {
  static observedAttributes = ["data-view"];

  start() {
    this.overlay = new CrackOverlay(this.querySelector(":scope > canvas"));
    this.overlay.heat.onload = () => this.draw();
    super.start();
    const on = (name, handler) => this.viewer.addHandler(name, (event) => (handler(event), this.draw()));
    this.viewer.addHandler("update-viewport", () => this.paint());
    on("tile-loaded", () => (this.hasPixels = true));
    on("canvas-press", ({ position }) => this.tool?.pressed(this.inPhoto(position)));
    on("canvas-drag", (event) => (event.preventDefaultAction = Boolean(this.tool?.dragged(this.inPhoto(event.position)))));
    on("canvas-release", () => this.tool?.released());
    on("canvas-click", (event) => event.quick && this.clicked(event));
    on("canvas-double-click", ({ position }) => (this.tool ? this.tool.isOpenEnded && this.tool.finish() : this.zoomBy(2, position)));
    this.addEventListener("pointermove", (event) => event.buttons || this.hover(this.crackAt(this.pointer(event))));
    document.addEventListener("click", (event) => this.pageClicked(event));
    document.addEventListener("pointerover", ({ target }) => this.contains(target) || this.hover(Number(target.closest("[data-crack]")?.dataset.crack)));
    document.addEventListener("refreshed", () => this.markPage());
    document.addEventListener("saved", () => this.useTool(null));
    listen(this);
  }

  async update() {
    const [before, view] = [this.view, JSON.parse(this.dataset.view)];
    [this.view, this.selected] = [view, view.selected];
    if (before?.tiles !== view.tiles) this.open();
    if (before?.lines !== view.lines) this.found = fetch(view.lines).then((response) => response.json());
    const found = await this.found;
    if (this.view !== view) return;
    const lines = JSON.stringify([view.lines, view.marks, view.drawn]);
    if (!this.hasLines || lines !== this.linesSet) this.overlay.set(found, view);
    this.linesSet = lines;
    this.hasLines = true;
    this.markPage({ reveal: true });
    this.draw();
    if (String(before?.upcoming) !== String(view.upcoming)) for (const url of view.upcoming) fetch(url, { priority: "low" }).then((response) => response.blob(), () => {});
  }

  open() {
    this.hasPixels = this.hasLines = false;
    this.overlay.shown.cracks = true;
    this.overlay.set({ cracks: [], nets: [] }, { marks: "", drawn: {} });
    super.open();
    this.useTool(null);
  }

  get isShowing() {
    return this.hasPixels && this.hasLines;
  }

  /** In the next frame, however often it is asked for. */
  draw() {
    this.nextFrame ||= requestAnimationFrame(() => this.paint());
  }

  paint() {
    cancelAnimationFrame(this.nextFrame);
    this.nextFrame = null;
    const heat = (this.overlay.shown.heat && this.view.heat) || "";
    if ((this.overlay.heat.getAttribute("src") ?? "") !== heat) this.overlay.heat.src = heat;
    const marked = { highlighted: [...this.selected, this.hovered], sketch: this.tool?.sketch };
    if (this.viewer.isOpen() && !this.overlay.draw({ ...this.view, ...this.frame, ...marked })) this.draw();
  }

  pointer({ clientX, clientY }) {
    const { left, top } = this.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  crackAt(position) {
    return this.tool ? null : this.overlay.crackAt(this.inPhoto(position), REACH_PX / this.frame.zoom);
  }

  hover(number) {
    if ((number || null) === this.hovered) return;
    this.hovered = number || null;
    this.classList.toggle("over-crack", Boolean(number));
    this.draw();
  }

  clicked({ position, shift }) {
    if (this.tool) this.tool.clicked(this.inPhoto(position));
    else this.select(this.crackAt(position), { add: shift });
  }

  select(number, { add = false, zoomTo = false } = {}) {
    const others = add ? this.selected.filter((each) => each !== number) : [];
    this.selected = !number || (add && this.selected.includes(number)) ? others : [...others, number];
    this.last = number;
    const url = new URL(location);
    url.searchParams.delete("crack");
    if (this.selected.length) {
      url.searchParams.set("crack", this.selected);
      url.searchParams.delete("page");
    }
    if (zoomTo && number) this.found.then(() => this.zoomTo(this.selected.flatMap((each) => this.overlay.lines.get(each) ?? [])));
    if (url.href === location.href) return;
    history.replaceState(null, "", url);
    this.markPage({ reveal: true });
    this.draw();
    refresh({ awaited: true }).then(() => this.markPage({ reveal: true }));
  }

  stepThrough(step, { add }) {
    const numbers = [...document.querySelectorAll("[data-crack]")].map((row) => Number(row.dataset.crack));
    const from = this.selected.includes(this.last) ? this.last : this.selected[0];
    const next = numbers[numbers.indexOf(from) + step];
    if (next) this.select(next, { add, zoomTo: true });
  }

  /** The page's rows and buttons show the viewer's state. */
  markPage({ reveal = false } = {}) {
    for (const row of document.querySelectorAll("[data-crack]")) row.ariaCurrent = this.selected.includes(Number(row.dataset.crack)) ? "true" : null;
    for (const button of document.querySelectorAll("[data-show]")) button.ariaPressed = this.overlay.shown[button.dataset.show];
    for (const button of document.querySelectorAll("[data-tool]")) button.ariaPressed = button.dataset.tool === this.tool?.name;
    const row = reveal && document.getElementById(`crack-${this.selected.at(-1)}`);
    if (row) row.closest(".scrolls").scrollTop = row.offsetTop - 3 * row.offsetHeight;
  }

  useTool(button) {
    this.tool = button && button.dataset.tool !== this.tool?.name ? new Tool(this, button) : null;
    delete this.dataset.asking;
    this.classList.toggle("drawing", Boolean(this.tool));
    this.querySelector(".hint").hidden = !this.tool;
    this.querySelector("[data-do=finish]").hidden = !this.tool?.isOpenEnded;
    this.say(this.tool?.hint ?? "");
    if (this.tool) this.scrollIntoView({ block: "nearest" });
    this.markPage();
    this.draw();
  }

  say(text) {
    this.querySelector(".hint span").textContent = text;
  }

  pageClicked(event) {
    const control = event.target.closest("[data-do], [data-show], [data-tool], [data-box], [data-select], [data-crack]");
    if (!control) return;
    event.preventDefault();
    document.activeElement.blur();
    const { do: action, show, tool, box, select, crack } = control.dataset;
    const actions = {
      ...this.zoomActions,
      finish: () => this.tool.finish(),
      cancel: () => this.useTool(null),
    };
    if (action) actions[action]();
    else if (show) this.overlay.shown[show] = !this.overlay.shown[show];
    else if (tool) this.useTool(control);
    else if (box) this.zoomTo(boxCorners(JSON.parse(box)));
    else this.select(Number(select ?? crack), { add: event.shiftKey, zoomTo: true });
    this.markPage();
    this.draw();
  }
}

customElements.define("photo-viewer", PhotoViewer);
