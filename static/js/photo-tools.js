// Clicking points on the photo. A tool is a button: its data says what to collect, and its form takes the result.
import { boxCorners } from "./crack-overlay.js";
import { distanceToSegment } from "./dom.js";

const REACH_PX = 12;
const SLACK_SCREEN_PX = 6;

export class Tool {
  /** `viewer` is the <photo-viewer>. */
  constructor(viewer, button) {
    const { tool, shape, count, hint } = button.dataset;
    Object.assign(this, { viewer, name: tool, shape, count: Number(count ?? Infinity), hint });
    this.points = tool === "outline" ? structuredClone(viewer.view.outline ?? []) : [];
  }

  /** Looked up each time, since the page may have been refreshed. */
  get button() {
    return document.querySelector(`[data-tool=${this.name}]`);
  }

  get sketch() {
    return { points: this.points, closed: this.shape !== "line" };
  }

  get isOpenEnded() {
    return this.count === Infinity && this.shape !== "box";
  }

  nearest(point, distance) {
    const distances = this.points.map((each, index) => distance(each, this.points[(index + 1) % this.points.length]));
    const least = Math.min(...distances);
    return { index: distances.indexOf(least), isNear: least < REACH_PX / this.viewer.frame.zoom };
  }

  pressed(point) {
    const { index, isNear } = this.nearest(point, ([x, y]) => Math.hypot(x - point[0], y - point[1]));
    [this.start, this.held] = [point, isNear && this.shape !== "box" ? index : null];
  }

  /** Returns whether the drag was the tool's, and not a pan. */
  dragged(point) {
    if (this.shape === "box") this.points = boxCorners([...this.start, ...point]);
    else if (this.held === null) return false;
    else this.points[this.held] = point;
    this.hasMoved = true;
    return true;
  }

  async released() {
    if (!this.hasMoved) return;
    this.hasMoved = false;
    if (this.shape !== "box") return this.fill();
    const response = await fetch(`${this.viewer.view.score}?${new URLSearchParams({ points: JSON.stringify(this.points) })}`);
    this.viewer.say((await response.json()).text);
  }

  clicked(point) {
    if (this.shape === "box" || this.held !== null) return;
    if (this.points.length === this.count) this.points = [];
    const isCorrecting = this.name === "outline" && this.viewer.view.outline?.length && this.points.length > 2;
    const after = isCorrecting ? this.nearest(point, (a, b) => distanceToSegment(point, a, b)).index : this.points.length - 1;
    this.points.splice(after + 1, 0, point);
    this.held = after + 1;
    if (this.points.length === this.count) this.finish();
  }

  takeBack() {
    this.points.splice(this.held ?? -1, 1);
    this.held = null;
  }

  fill() {
    const { elements } = this.button.form;
    elements.points.value = JSON.stringify(this.points);
    if (elements.slack_px) elements.slack_px.value = Math.round(Math.min(64, Math.max(4, SLACK_SCREEN_PX / this.viewer.frame.zoom)));
  }

  /** Send the points, or first ask for the sizes that go with them. */
  finish() {
    if (this.shape === "box") return;
    const { form } = this.button;
    this.fill();
    if (!form.matches(".asked")) return form.requestSubmit(this.button);
    this.viewer.dataset.asking = form.id;
    setTimeout(() => form.querySelector("input:not([type=hidden])").focus());
  }
}
