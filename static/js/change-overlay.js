// Draws each crack as it was to the left of the slider, and as it is to the right, in the colour of its change.
import { CrackOverlay, pathOf } from "./crack-overlay.js";
import { tone } from "./dom.js";

const LABEL = { height: 18, padding: 6, offset: 10 };
const overlaps = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && Math.abs(a.y - b.y) < LABEL.height + 2;

export class ChangeOverlay extends CrackOverlay {
  cracks = [];

  set(cracks) {
    this.cracks = cracks.map((crack) => ({ ...crack, colour: tone(crack.change), then: pathOf(crack.earlierLines), now: pathOf(crack.lines), gained: pathOf(crack.added) }));
    this.lines = cracks.flatMap(({ key, lines, earlierLines }) => (lines.length ? lines : earlierLines).map((points) => [key, points]));
  }

  draw({ origin, zoom, units, split, selected }) {
    const { pen, stroke, onPhoto, onScreen } = this.begin({ origin, zoom });
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const cracks = this.shown.cracks ? this.cracks : [];
    for (const [left, right, side, other] of [[0, split, "then", "now"], [split, width, "now", "then"]]) {
      pen.save();
      pen.clip(new Path2D(`M${left} 0H${right}V${height}H${left}Z`));
      onPhoto();
      for (const crack of cracks.toReversed()) {
        const isTraced = (side === "now" ? crack.lines : crack.earlierLines).length > 0;
        if (crack.key === selected) stroke(crack[isTraced ? side : other], "#ffffff70", 9);
        if (isTraced) stroke(crack[side], crack.colour, 1.8);
        else stroke(crack[other], crack.colour, 1.2, [2, 6]);
        if (side === "now") stroke(crack.gained, crack.colour, 4.5);
      }
      pen.restore();
    }
    onScreen();
    Object.assign(pen, { fillStyle: "white" }).fillRect(split - 1, 0, 2, height);
    this.drawLabels(pen, cracks, ([x, y]) => [origin.x + x * zoom, origin.y + y * zoom], selected);
    this.drawScaleBar(pen, zoom, units);
  }

  /** Those that have changed come first, and a label that would hide another is left out. */
  drawLabels(pen, cracks, toScreen, selected) {
    const { clientWidth, clientHeight } = this.canvas;
    const placed = [];
    pen.font = "500 12px Inter, sans-serif";
    for (const crack of cracks.toSorted((a, b) => (b.key === selected) - (a.key === selected))) {
      const width = pen.measureText(crack.label).width + 2 * LABEL.padding + 3;
      const points = [crack.added, crack.lines, crack.earlierLines].find((lines) => lines.length)?.flat() ?? [];
      const spots = points.map(toScreen).filter(([x, y]) => x > 0 && x < clientWidth - width - LABEL.offset && y > 40 && y < clientHeight - 50);
      const [x, y] = spots[spots.length >> 1] ?? [];
      const box = { x: x + LABEL.offset, y: y - LABEL.height / 2, width };
      if (!spots.length || placed.some((each) => overlaps(each, box))) continue;
      placed.push(box);
      Object.assign(pen, { fillStyle: "#17222fd8" }).fillRect(box.x, box.y, width, LABEL.height);
      Object.assign(pen, { fillStyle: crack.colour }).fillRect(box.x, box.y, 3, LABEL.height);
      Object.assign(pen, { fillStyle: "white" }).fillText(crack.label, box.x + 3 + LABEL.padding, box.y + 13);
    }
  }
}
