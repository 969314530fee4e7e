// Draws over the viewer, and finds the crack under the pointer. Geometry is in the photo's pixels.
import { distanceToSegment, roundStep, tone } from "./dom.js";
import { boxOf, isNear, LineLayer } from "./line-layer.js";

const MARKER = "#ffc23d";
const NET = ["#ffffffb0", 1, [5, 5]];
const UNCOUNTED = { x: ["#c9d1db", 1.5, [2, 5]], f: ["#ffe066", 2, [6, 5]], c: ["#5ff2c8", 2, [6, 5]], o: ["#ffffffa0", 1.2] };

export function pathOf(lines, { closed = false } = {}) {
  const path = new Path2D();
  for (const points of lines) {
    points.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
    if (closed) path.closePath();
  }
  return path;
}

export const boxCorners = ([left, top, right, bottom]) => [[left, top], [right, top], [right, bottom], [left, bottom]];

export class CrackOverlay {
  lines = new Map();
  layer = new LineLayer([]);
  shown = { cracks: true, heat: false };
  heat = new Image();

  constructor(canvas) {
    this.canvas = canvas;
    this.styles = { ...UNCOUNTED, ...Object.fromEntries([0, 1, 2, 3, 4].map((rank) => [rank, [tone(rank), 2.2]])) };
  }

  /** `marks` has one character per crack number: a rank, a key of UNCOUNTED, or a dash for none. */
  set({ cracks, nets }, { marks, drawn }) {
    const numbered = [...marks].map((mark, index) => [index + 1, drawn[index + 1] ?? cracks[index], mark]).filter(([, , mark]) => mark !== "-");
    this.lines = new Map(numbered);
    const marked = [..."oxfc01234"].flatMap((kind) => numbered.filter(([, , mark]) => mark === kind).map(([, points]) => [this.styles[kind], points]));
    this.layer = new LineLayer([...nets.map((outline) => [NET, [...outline, outline[0]]]), ...marked]);
  }

  /** The number of the nearest crack within `reach`, or null. */
  crackAt(point, reach) {
    const spot = [...point, ...point];
    let found = null;
    for (const [number, points] of this.shown.cracks ? this.lines : []) {
      if (!isNear(boxOf(points), spot, reach)) continue;
      for (let i = 1; i < points.length; i++) {
        const distance = distanceToSegment(point, points[i - 1], points[i]);
        if (distance < reach) [reach, found] = [distance, number];
      }
    }
    return found;
  }

  /** Clears the canvas, and leaves the pen in the screen's pixels. */
  begin({ origin, zoom }) {
    const { canvas } = this;
    const ratio = devicePixelRatio;
    const size = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * ratio));
    if (size[0] !== canvas.width || size[1] !== canvas.height) [canvas.width, canvas.height] = size;
    const pen = canvas.getContext("2d");
    pen.reset();
    Object.assign(pen, { lineJoin: "round", lineCap: "round" });
    const stroke = (path, colour, thickness, dashes = []) => {
      pen.setLineDash(dashes.map((each) => each / zoom));
      Object.assign(pen, { strokeStyle: colour, lineWidth: thickness / zoom }).stroke(path);
    };
    const onPhoto = () => pen.setTransform(zoom * ratio, 0, 0, zoom * ratio, origin.x * ratio, origin.y * ratio);
    const onScreen = () => pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    onScreen();
    return { pen, stroke, onPhoto, onScreen };
  }

  /** Returns false if it needs another frame to finish. */
  draw({ origin, zoom, width, height, region, outline, missed, highlighted, sketch, units }) {
    const { pen, stroke, onPhoto, onScreen } = this.begin({ origin, zoom });
    onPhoto();
    if (this.heat.complete && this.heat.naturalWidth) pen.drawImage(this.heat, -0.5, -0.5, width, height);
    let isFinished = true;
    if (this.shown.cracks) {
      stroke(pathOf(highlighted.map((number) => this.lines.get(number) ?? [])), zoom > 2 ? "#ffffff60" : "#ffffffe0", 7);
      const inView = [-origin.x, -origin.y, this.canvas.clientWidth - origin.x, this.canvas.clientHeight - origin.y].map((each) => each / zoom);
      isFinished = this.layer.draw(pen, inView, zoom);
      this.shade(pen, { width, height, region });
      if (outline) stroke(pathOf([outline], { closed: true }), "#f0e442", 1.5);
      stroke(pathOf(missed.map(boxCorners), { closed: true }), "#ff7bd5", 2, [8, 5]);
    }
    if (sketch) {
      const handles = pathOf(sketch.points.map(([x, y]) => [[x, y], [x + 0.01 / zoom, y]]));
      stroke(pathOf([sketch.points], sketch), MARKER, 2);
      stroke(handles, "#17222f", 12);
      stroke(handles, MARKER, 8);
    }
    onScreen();
    this.drawScaleBar(pen, zoom, units);
    return isFinished;
  }

  /** What does not count in the photo. */
  shade(pen, { width, height, region }) {
    if (region) Object.assign(pen, { fillStyle: "#17222f90" }).fill(pathOf([boxCorners([-0.5, -0.5, width - 0.5, height - 0.5]), ...region], { closed: true }), "evenodd");
  }

  drawScaleBar(pen, zoom, units) {
    const [unit, unitsPerPixel] = units.find(([, each]) => (60 / zoom) * each > 0.5) ?? units.at(-1);
    const span = roundStep((60 / zoom) * unitsPerPixel);
    const [length, bottom] = [(span / unitsPerPixel) * zoom, this.canvas.clientHeight - 12];
    Object.assign(pen, { fillStyle: "#17222fcc" }).fillRect(8, bottom - 24, length + 16, 30);
    Object.assign(pen, { fillStyle: "white", font: "12px Inter, sans-serif" }).fillRect(16, bottom - 3, length, 3);
    pen.fillText(`${Number(span.toPrecision(2))} ${unit}`, 16, bottom - 9);
  }
}
