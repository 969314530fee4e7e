// An earlier photo, laid over the viewer by its homography. Only the tiles in view are fetched, as fine as the zoom needs.
import { tileUrl } from "./deep-zoom.js";
import { element } from "./dom.js";

const SAMPLES = 8;
const MOST_TILES = 36;

export class WarpedPhoto {
  images = new Map();
  layer = element("div");

  constructor(photo) {
    const [[a, b, c], [d, e, f], [g, h, i]] = photo.matrix;
    this.photo = photo;
    this.toLater = new DOMMatrix([a, d, 0, g, b, e, 0, h, 0, 0, 1, 0, c, f, 0, i]);
  }

  draw({ origin, zoom }, screen) {
    const toScreen = new DOMMatrix().translate(origin.x, origin.y).scale(zoom).multiply(this.toLater);
    const wanted = new Map([[0, 0, 0], ...this.tilesInView(toScreen.inverse(), screen)].map((tile) => [String(tile), tile]));
    for (const [name, image] of this.images) if (!wanted.has(name)) this.images.delete(name), image.remove();
    for (const [name, [level, x, y]] of wanted) {
      if (!this.images.has(name)) this.images.set(name, this.layer.appendChild(element("img", { alt: "", src: tileUrl(this.photo.tiles, level, x, y) })));
      const shrink = 2 ** (this.photo.topLevel - level);
      const side = this.photo.tileSize * shrink;
      this.images.get(name).style.transform = toScreen.translate(x * side - 0.5, y * side - 0.5).scale(shrink);
    }
  }

  tilesInView(toPhoto, screen) {
    const { width, height, tileSize, topLevel } = this.photo;
    const at = (x, y) => {
      const point = toPhoto.transformPoint({ x, y });
      return point.w > 0 ? [point.x / point.w, point.y / point.w] : [NaN, NaN];
    };
    const steps = Array.from({ length: SAMPLES + 1 }, (_, step) => step / SAMPLES);
    const seen = steps.flatMap((x) => steps.map((y) => at(x * screen.width, y * screen.height))).filter(([x]) => Number.isFinite(x));
    const [[x0, y0], [x1, y1]] = [at(screen.width / 2, screen.height / 2), at(screen.width / 2 + 1, screen.height / 2)];
    const halvings = Math.max(0, Math.floor(Math.log2(Math.hypot(x1 - x0, y1 - y0) / devicePixelRatio)));
    for (let level = topLevel - halvings; level > 0; level--) {
      const side = tileSize * 2 ** (topLevel - level);
      const [columns, rows] = [width, height].map((size, axis) => {
        const values = seen.map((point) => point[axis]);
        const [first, last] = [Math.max(0, Math.min(...values)), Math.min(size - 1, Math.max(...values))].map((edge) => Math.floor(edge / side));
        return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
      });
      if (columns.length * rows.length <= MOST_TILES) return columns.flatMap((x) => rows.map((y) => [level, x, y]));
    }
    return [];
  }
}
