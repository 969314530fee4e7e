"""The viewer's work in a frame does not grow with the number of cracks."""

# 5,000 lines of 60 points in a grid of 100 by 50, on a photo of 10,000 px. The last column's are blue.
FRAMES = """async (zooms) => {
  const { LineLayer } = await import("/static/js/line-layer.js");
  const [red, blue, side] = [["#ff0000", 2], ["#0000ff", 2], 800];
  const line = (left, top) => Array.from({ length: 60 }, (_, i) => [left + 50, top + 10 + 3 * i]);
  const layer = new LineLayer(
    Array.from({ length: 5000 }, (_, i) => [i % 100 === 99 ? blue : red, line(i % 100 * 100, (i / 100 | 0) * 200)]));
  let points = 0;
  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
    const { lineTo } = prototype;
    prototype.lineTo = function (x, y) { points += 1; lineTo.call(this, x, y); };
  }
  const pen = Object.assign(document.createElement("canvas"), { width: side, height: side }).getContext("2d");
  return zooms.map((zoom) => {
    const [from, work] = [10000 - side / zoom, []];
    const frame = () => {
      points = 0;
      pen.reset();
      pen.setTransform(zoom, 0, 0, zoom, -from * zoom, -from * zoom);
      const isFinished = layer.draw(pen, [from, from, 10000, 10000], zoom);
      work.push(points);
      return isFinished;
    };
    while (!frame() && work.length < 100);
    frame();
    const at = (x, y) => [...pen.getImageData((x - from) * zoom, (y - from) * zoom, 1, 1).data];
    return { work, red: at(9850, 9900), blue: at(9950, 9900), between: at(9900, 9900) };
  });
}"""


def test_thousands_of_cracks_are_drawn_in_place_a_few_at_a_time(page):
    page.goto("/sign-in/")
    fitted, nearer, close = page.evaluate(FRAMES, [0.08, 0.3, 4])
    for view in fitted, nearer, close:
        assert max(view["work"]) < 10_000
        assert len(view["work"]) < 20
        assert (view["red"][:3], view["blue"][:3], view["between"][3]) == ([255, 0, 0], [0, 0, 255], 0)
    assert fitted["work"][-1] == nearer["work"][-1] == 0
    assert close["work"][-1] <= 2 * 60
