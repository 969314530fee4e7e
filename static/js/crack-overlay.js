// Draws centre lines over the viewer, and finds the one under the pointer. Geometry is in the photo's pixels.
import { roundStep, tone } from "./dom.js";

function pathOf(lines, { closed = false } = {}) {
  const path = new Path2D();
  for (const points of lines) {
    points.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
    if (closed) path.closePath();
  }
  return path;
}

function distanceToSegment([x, y], [ax, ay], [bx, by]) {
  const [dx, dy] = [bx - ax, by - ay];
  const along = Math.max(0, Math.min(1, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(x - ax - along * dx, y - ay - along * dy);
}

export class CrackOverlay {
  lines = [];
  paths = new Map();
  visible = true;
  ruler = [];

  constructor(canvas) {
    this.canvas = canvas;
    this.colours = Object.fromEntries([0, 1, 2, 3].map((rank) => [rank, tone(rank)]));
  }

  /** `ranks` has one character per crack: 0 to 3, or x if it was rejected. */
  set({ cracks, nets }, ranks) {
    this.lines = cracks;
    this.nets = pathOf(nets, { closed: true });
    this.paths = new Map([..."x0123"].map((rank) => [rank, pathOf(cracks.filter((_, index) => ranks[index] === rank))]));
  }

  /** The number of the nearest crack within `reach`, or null. */
  crackAt(point, reach) {
    let found = null;
    this.lines.forEach((points, index) => {
      for (let i = 1; i < points.length; i++) {
        const distance = distanceToSegment(point, points[i - 1], points[i]);
        if (distance < reach) [reach, found] = [distance, index + 1];
      }
    });
    return this.visible ? found : null;
  }

  draw({ origin, zoom, highlighted, units }) {
    const { canvas } = this;
    const ratio = devicePixelRatio;
    [canvas.width, canvas.height] = [canvas.clientWidth * ratio, canvas.clientHeight * ratio];
    const pen = Object.assign(canvas.getContext("2d"), { lineJoin: "round", lineCap: "round" });
    const stroke = (path, colour, width, dashes = []) => {
      pen.setLineDash(dashes.map((each) => each / zoom));
      Object.assign(pen, { strokeStyle: colour, lineWidth: width / zoom }).stroke(path);
    };
    pen.setTransform(zoom * ratio, 0, 0, zoom * ratio, origin.x * ratio, origin.y * ratio);
    if (this.visible && this.nets) {
      stroke(this.nets, "#ffffffb0", 1, [5, 5]);
      for (const number of highlighted) if (this.lines[number - 1]) stroke(pathOf([this.lines[number - 1]]), zoom > 2 ? "#ffffff60" : "#ffffffe0", 7);
      for (const [rank, path] of this.paths) {
        if (rank === "x") stroke(path, "#c9d1db", 1.5, [2, 5]);
        else stroke(path, this.colours[rank], 2.2);
      }
    }
    const ends = pathOf(this.ruler.map(([x, y]) => [[x, y], [x + 0.01 / zoom, y]]));
    stroke(pathOf([this.ruler]), "#ffc23d", 2);
    stroke(ends, "#17222f", 12);
    stroke(ends, "#ffc23d", 8);

    const [unit, unitsPerPixel] = units.find(([, each]) => (60 / zoom) * each > 0.5) ?? units.at(-1);
    const span = roundStep((60 / zoom) * unitsPerPixel);
    const [length, bottom] = [(span / unitsPerPixel) * zoom, canvas.clientHeight - 12];
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    Object.assign(pen, { fillStyle: "#17222fcc" }).fillRect(8, bottom - 24, length + 16, 30);
    Object.assign(pen, { fillStyle: "white", font: "12px Inter, sans-serif" }).fillRect(16, bottom - 3, length, 3);
    pen.fillText(`${Number(span.toPrecision(2))} ${unit}`, 16, bottom - 9);
  }
}
