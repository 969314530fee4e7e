// The later photo, with the earlier ones laid over it up to a slider, linked to the list of changes.
import { ChangeOverlay } from "./change-overlay.js";
import { DeepZoom } from "./deep-zoom.js";
import { WarpedPhoto } from "./warped-photo.js";

const REACH_PX = 14;
const STEP_PERCENT = 5;

class BeforeAfter extends DeepZoom {
  static observedAttributes = ["data-view"];

  start() {
    super.start();
    this.overlay = new ChangeOverlay(this.querySelector(":scope > canvas"));
    this.slider = this.querySelector("input");
    this.slider.addEventListener("input", () => this.draw());
    this.viewer.addHandler("update-viewport", () => this.draw());
    this.viewer.addHandler("canvas-double-click", ({ position }) => this.zoomBy(2, position));
    this.viewer.addHandler("canvas-click", ({ quick, position }) => quick && this.select(this.overlay.crackAt(this.inPhoto(position), REACH_PX / this.frame.zoom)));
    document.addEventListener("click", ({ target }) => this.pageClicked(target));
    document.addEventListener("keydown", (event) => this.keyed(event), { capture: true });
    document.addEventListener("refreshed", () => this.markPage());
  }

  update() {
    const before = this.view;
    this.view = JSON.parse(this.dataset.view);
    if (!before) this.open();
    else this.selected = null;
    if (JSON.stringify(before?.earlier) !== JSON.stringify(this.view.earlier)) {
      this.photos = this.view.earlier.map((photo) => new WarpedPhoto(photo));
      this.querySelector(".earlier").replaceChildren(...this.photos.map((photo) => photo.layer));
    }
    this.overlay.set(this.view.cracks);
    this.draw();
  }

  draw() {
    if (!this.viewer.isOpen()) return;
    const { frame, clientWidth: width, clientHeight: height } = this;
    const split = (this.slider.value / 100) * width;
    this.querySelector(".earlier").style.width = `${split}px`;
    this.querySelector(".date").hidden = split === 0;
    this.querySelector(".date.later").hidden = split === width;
    for (const photo of this.photos) photo.draw(frame, { width, height });
    this.overlay.draw({ ...frame, view: this.view, split, selected: this.selected });
  }

  slideTo(percent) {
    this.slider.value = percent;
    this.draw();
  }

  select(key, { zoomTo = false } = {}) {
    const crack = this.view.cracks.find((each) => each.key === key);
    this.selected = crack?.key;
    if (crack && zoomTo) this.zoomTo([...crack.lines, ...crack.earlierLines].flat());
    this.markPage();
    if (innerWidth > 900) document.querySelector("[data-crack][aria-current]")?.scrollIntoView({ block: "nearest" });
    else if (zoomTo) this.scrollIntoView({ block: "nearest" });
    this.draw();
  }

  markPage() {
    for (const row of document.querySelectorAll("[data-crack]")) row.ariaCurrent = Number(row.dataset.crack) === this.selected ? "true" : null;
    document.querySelector("[data-do=cracks]")?.setAttribute("aria-pressed", this.overlay.shown.cracks);
  }

  pageClicked(target) {
    const { do: action, crack } = (!target.closest("form") && target.closest("[data-do], [data-crack]")?.dataset) || {};
    const actions = {
      ...this.zoomActions,
      cracks: () => (this.overlay.shown.cracks = !this.overlay.shown.cracks),
      flip: () => this.slideTo(this.slider.value > 50 ? 0 : 100),
    };
    if (crack) this.select(Number(crack), { zoomTo: true });
    if (!action) return;
    actions[action]();
    this.markPage();
    this.draw();
  }

  keyed(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const [slide, step] = [{ arrowleft: -1, arrowright: 1 }[key], { j: 1, k: -1 }[key]];
    const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (!slide && !step && !control) return;
    event.preventDefault();
    event.stopPropagation();
    if (slide) this.slideTo(Number(this.slider.value) + slide * STEP_PERCENT);
    else if (step) this.select(Math.max(1, Math.min((this.selected ?? 0) + step, this.view.cracks.length)), { zoomTo: true });
    else control.click();
  }
}

customElements.define("before-after", BeforeAfter);
