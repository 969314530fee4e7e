// Draws any number of lines with a bounded amount of work a frame. Few are stroked directly. Many are painted on
// tiles, a few tiles a frame, which are then only moved and scaled. Geometry is in the photo's pixels.

const POINTS_A_FRAME = 4000;
const LEAST_STEP_PX = 1.5; // on the screen: points that are closer together add nothing
const BLEED_PX = 3;
const TILE_PX = 256;
const SCREENS_KEPT = 12;
const STAND_INS = [1, -1, 2, -2, -3, -4]; // the levels, from its own, that may show for a tile until it is painted

const boxes = new WeakMap();
const zoomOf = (level) => 2 ** (level / 2);

export function boxOf(points) {
  if (!boxes.has(points)) {
    const grow = ([left, top, right, bottom], [x, y]) => [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    boxes.set(points, points.reduce(grow, [Infinity, Infinity, -Infinity, -Infinity]));
  }
  return boxes.get(points);
}

export const isNear = (a, b, reach) => a[0] <= b[2] + reach && b[0] <= a[2] + reach && a[1] <= b[3] + reach && b[1] <= a[3] + reach;

function* tilesOver([left, top, right, bottom], level) {
  const side = TILE_PX / zoomOf(level);
  for (let row = Math.floor(top / side + 1e-9); row * side < bottom - 1e-6; row++) {
    for (let column = Math.floor(left / side + 1e-9); column * side < right - 1e-6; column++) {
      yield { key: `${level}/${column}/${row}`, level, box: [column, row, column + 1, row + 1].map((each) => each * side) };
    }
  }
}

export class LineLayer {
  tiles = new Map();

  /** `lines` are [style, points], the topmost last. A style is [colour, thickness, dashes], in the screen's pixels. */
  constructor(lines) {
    this.lines = lines.map(([style, points]) => ({ style, points, box: boxOf(points) }));
  }

  /** Through the pen's transform, which shows `box` of the photo. Returns false if it needs another frame to finish. */
  draw(pen, box, zoom) {
    const inView = this.near(box, zoom);
    if (inView.reduce((sum, { points }) => sum + points.length, 0) <= POINTS_A_FRAME) return this.stroke(pen, inView, zoom), true;
    const level = Math.ceil(2 * Math.log2(zoom * devicePixelRatio));
    let [spent, isFinished] = [0, true];
    for (const tile of tilesOver(box, level)) {
      if (!this.tiles.has(tile.key) && spent < POINTS_A_FRAME) spent += this.paint(tile);
      isFinished &&= this.tiles.has(tile.key);
      const choices = this.tiles.has(tile.key) ? [[tile]] : STAND_INS.map((step) => [...tilesOver(tile.box, level + step)]);
      for (const each of choices.find((tiles) => tiles.every(({ key }) => this.tiles.has(key))) ?? []) this.show(pen, each, tile.box);
    }
    return isFinished;
  }

  near(box, zoom) {
    return this.lines.filter((line) => isNear(line.box, box, BLEED_PX / zoom));
  }

  /** Returns the number of points that it drew. */
  stroke(pen, lines, zoom) {
    let count = 0;
    for (const [[colour, thickness, dashes = []], alike] of Map.groupBy(lines, ({ style }) => style)) {
      pen.beginPath();
      for (const { points } of alike) {
        let last = points[0];
        pen.moveTo(...last);
        for (const point of points) {
          if (point !== points.at(-1) && Math.hypot(point[0] - last[0], point[1] - last[1]) * zoom < LEAST_STEP_PX) continue;
          pen.lineTo(...(last = point));
          count += 1;
        }
      }
      pen.setLineDash(dashes.map((each) => each / zoom));
      Object.assign(pen, { strokeStyle: colour, lineWidth: thickness / zoom, lineJoin: "round", lineCap: "round" }).stroke();
    }
    return count;
  }

  paint({ key, level, box }) {
    const scale = zoomOf(level);
    const zoom = scale / devicePixelRatio / zoomOf(0.5); // the middle of the zooms that it serves
    const pen = new OffscreenCanvas(TILE_PX, TILE_PX).getContext("2d");
    pen.setTransform(scale, 0, 0, scale, -box[0] * scale, -box[1] * scale);
    const count = this.stroke(pen, this.near(box, zoom), zoom);
    this.tiles.set(key, count ? pen.canvas.transferToImageBitmap() : null);
    if (this.tiles.size > SCREENS_KEPT * innerWidth * innerHeight * (devicePixelRatio / TILE_PX) ** 2) this.tiles.delete(this.tiles.keys().next().value);
    return count;
  }

  /** The part of a tile that is `within` a box. Its edges are on whole pixels, so that no seam shows. */
  show(pen, { key, level, box }, within) {
    const picture = this.tiles.get(key);
    this.tiles.delete(key);
    this.tiles.set(key, picture); // the last to be forgotten
    if (!picture) return;
    const { a: scale, e, f } = pen.getTransform();
    const part = box.map((edge, index) => (index < 2 ? Math.max : Math.min)(edge, within[index]));
    const sized = ([left, top, right, bottom]) => [left, top, right - left, bottom - top];
    const from = part.map((edge, index) => (edge - box[index % 2]) * zoomOf(level));
    const to = part.map((edge, index) => Math.round(edge * scale + [e, f][index % 2]));
    pen.save();
    pen.resetTransform();
    pen.drawImage(picture, ...sized(from), ...sized(to));
    pen.restore();
  }
}
