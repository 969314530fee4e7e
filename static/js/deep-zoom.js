// What the photo viewer and the before-and-after slider share: a tiled photo that pans and zooms.
import { Widget } from "./dom.js";

const LEAST_FRAME_PX = 500;

export const tileUrl = (tiles, level, x, y) => `${tiles}${level}/${x}_${y}.jpg`;

/** Its `view` gives the photo's size and tiles. */
export class DeepZoom extends Widget {
  start() {
    this.viewer = OpenSeadragon({
      element: this.querySelector(".picture"),
      drawer: "canvas",
      showNavigationControl: false,
      maxZoomPixelRatio: 8,
      minZoomImageRatio: 1,
      visibilityRatio: 1,
      animationTime: 0.3,
      zoomPerScroll: 1.35,
      gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: false },
    });
  }

  open() {
    const { width, height, tileSize, topLevel, tiles } = this.view;
    this.viewer.open({ width, height, tileSize, minLevel: 0, maxLevel: topLevel, getTileUrl: (...tile) => tileUrl(tiles, ...tile) });
  }

  /** Where the centre of the photo's first pixel is on screen, and screen pixels per photo pixel. */
  get frame() {
    const { viewport } = this.viewer;
    const origin = viewport.pixelFromPointNoRotate(new OpenSeadragon.Point(0.5 / this.view.width, 0.5 / this.view.width), true);
    return { origin, zoom: (viewport.getZoom(true) * viewport.getContainerSize().x) / this.view.width };
  }

  inPhoto({ x, y }) {
    const { origin, zoom } = this.frame;
    const within = (value, side) => Math.round(Math.max(-0.5, Math.min(value, side - 0.5)) * 10) / 10;
    return [within((x - origin.x) / zoom, this.view.width), within((y - origin.y) / zoom, this.view.height)];
  }

  get zoomActions() {
    return { in: () => this.zoomBy(1.6), out: () => this.zoomBy(1 / 1.6), fit: () => this.viewer.viewport.goHome() };
  }

  zoomBy(factor, position) {
    const { viewport } = this.viewer;
    viewport.zoomBy(factor, position && viewport.pointFromPixel(position, true)).applyConstraints();
  }

  zoomTo(points) {
    if (!points.length) return;
    const [[left, width], [top, height]] = [0, 1].map((axis) => {
      const values = points.map((point) => point[axis]);
      const [low, high] = [Math.min(...values), Math.max(...values)];
      const size = Math.max((high - low) * 1.2, LEAST_FRAME_PX);
      return [(low + high - size) / 2, size];
    });
    this.viewer.viewport.fitBoundsWithConstraints(this.viewer.viewport.imageToViewportRectangle(left, top, width, height));
  }
}
