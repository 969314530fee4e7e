// Draws each crack as it was to the left of the slider, and as it is to the right, in the colour of its change.
import { CrackOverlay, pathOf } from "./crack-overlay.js";
import { tone } from "./dom.js";

const DOTTED = [1.8, [1, 5]];
const LABEL = { height: 18, padding: 6, offset: 10, belowDates: 34 };
const overlaps = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && Math.abs(a.y - b.y) < LABEL.height + 2;

export class ChangeOverlay extends CrackOverlay {
  cracks = [];

  set(cracks) {
    this.cracks = cracks.map((crack) => ({ ...crack, colour: tone(crack.change), then: pathOf(crack.earlierLines), now: pathOf(crack.lines), gained: pathOf(crack.added) }));
    this.lines = cracks.flatMap(({ key, lines, earlierLines }) => (lines.length ? lines : earlierLines).map((points) => [key, points]));
  }

  draw({ origin, zoom, view, split, selected }) {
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
        else stroke(crack[other], crack.colour, ...DOTTED);
        if (side === "now") stroke(crack.gained, crack.colour, 4.5);
        else if (isTraced) stroke(crack.gained, crack.colour, ...DOTTED);
      }
      if (this.shown.cracks) this.shade(pen, view);
      pen.restore();
    }
    onScreen();
    Object.assign(pen, { fillStyle: "white" }).fillRect(split - 1, 0, 2, height);
    this.drawLabels(pen, cracks, ([x, y]) => [origin.x + x * zoom, origin.y + y * zoom], selected);
    this.drawScaleBar(pen, zoom, view.units);
  }

  /** Those that have changed come first, and a label that would hide another is left out. */
  drawLabels(pen, cracks, toScreen, selected) {
    const { clientWidth, clientHeight } = this.canvas;
    const placed = [];
    pen.font = "500 12px Inter, sans-serif";
    for (const crack of cracks.toSorted((a, b) => (b.key === selected) - (a.key === selected))) {
      const width = pen.measureText(crack.label).width + 2 * LABEL.padding + 3;
      const points = [...crack.added, ...crack.lines, ...crack.earlierLines].flatMap((line) => [line[line.length >> 1], line.at(-1), line[0]]);
      const box = points
        .map(toScreen)
        .filter(([x, y]) => x > 0 && x < clientWidth && y > 0 && y < clientHeight)
        .map(([x, y]) => ({ x: Math.min(x + LABEL.offset, clientWidth - width), y: Math.max(LABEL.belowDates, Math.min(y - LABEL.height - 2, clientHeight - LABEL.height)), width }))
        .find((spot) => !placed.some((each) => overlaps(each, spot)));
      if (!box) continue;
      placed.push(box);
      Object.assign(pen, { fillStyle: "#17222fd8" }).fillRect(box.x, box.y, width, LABEL.height);
      Object.assign(pen, { fillStyle: crack.colour }).fillRect(box.x, box.y, 3, LABEL.height);
      Object.assign(pen, { fillStyle: "white" }).fillText(crack.label, box.x + 3 + LABEL.padding, box.y + 13);
    }
  }
}
