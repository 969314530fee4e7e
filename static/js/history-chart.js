// A history: cracking by severity as stacked bars, and each section's index or widest crack as a line through time.
import { element, tone, Widget } from "./dom.js";

const LINES = ["#17222f", "#6b7f99", "#8a5fb8", "#1d8a80", "#a3703a"]; // none of them a severity colour
const REPAIR = "#146c63";
const MARKS = ["circle", "rect", "triangle", "rectRot"];
const HALF_YEAR_MS = 182 * 864e5;
const GRID = { color: "#edf0f4" };
const day = (ms, options) => new Date(ms).toLocaleDateString("en-GB", { timeZone: "UTC", year: "numeric", ...options });

/** Draws each point's error band as a whisker, and each repair as a labelled upright line. */
const marks = (repairs) => ({
  id: "marks",
  beforeDatasetsDraw(chart) {
    const { ctx, scales: { x, y }, chartArea: { top, bottom, right } } = chart;
    const stroke = (colour, ...corners) => {
      ctx.strokeStyle = colour;
      ctx.stroke(new Path2D(`M${corners.join(" ")}`));
    };
    ctx.save();
    chart.data.datasets.forEach(({ whiskers, data, borderColor }, n) => {
      for (const point of whiskers && chart.isDatasetVisible(n) ? data.filter((each) => each.high > each.low) : []) {
        const [at, low, high] = [x.getPixelForValue(point.x), y.getPixelForValue(point.low), y.getPixelForValue(point.high)];
        stroke(`${borderColor}66`, [at - 4, low], [at + 4, low], [at, low], [at, high], [at - 4, high], [at + 4, high]);
      }
    });
    Object.assign(ctx, { fillStyle: REPAIR, font: `11px ${Chart.defaults.font.family}` });
    repairs.forEach((repair, n) => {
      const at = x.getPixelForValue(repair.x);
      stroke(REPAIR, [at, top], [at, bottom]);
      ctx.textAlign = at + ctx.measureText(repair.label).width + 4 > right ? "right" : "left";
      ctx.fillText(repair.label, at + (ctx.textAlign === "left" ? 4 : -4), bottom - 6 - 13 * (n % 3));
    });
    ctx.restore();
  },
});

const KINDS = {
  cracking: ({ labels, series }) => ({
    type: "bar",
    data: { labels, datasets: series.map(({ label, rank, data }) => ({ label, data, backgroundColor: tone(rank), maxBarThickness: 56 })) },
    scales: { x: { stacked: true, grid: { display: false } }, y: { stacked: true, grid: GRID, ticks: { maxTicksLimit: 6 } } },
  }),
  lines({ series, top, critical, criticalLabel, forecast, repairs = [] }) {
    const points = (data) => data.map((point) => ({ ...point, x: Date.parse(point.day) }));
    const isNewModel = ({ p0, p1 }) => String(p0.raw.model) !== String(p1.raw.model) || p0.raw.model?.length > 1;
    const datasets = series.map(({ label, data }, n) => ({
      label,
      data: points(data),
      borderColor: LINES[n % LINES.length],
      backgroundColor: LINES[n % LINES.length],
      segment: { borderColor: (segment) => (isNewModel(segment) ? "transparent" : undefined) },
      pointStyle: MARKS[n % MARKS.length],
      pointRadius: 4,
      borderWidth: 2,
      clip: 6,
      whiskers: true,
    }));
    const surveyed = [...new Set(datasets.flatMap(({ data }) => data.map((point) => point.x)))].sort((a, b) => a - b);
    const thin = { pointRadius: 0, pointStyle: "line", borderWidth: 1.5, borderDash: [5, 4] };
    if (forecast) {
      const data = points(forecast.data);
      const edge = (end) => ({ data: data.map((point) => ({ x: point.x, y: point[end] })), ...thin, borderWidth: 0, pointHitRadius: 0 });
      datasets.push({ label: forecast.label, data, ...thin, borderColor: LINES[1], pointHitRadius: 8 }, edge("low"), { ...edge("high"), fill: "-1", backgroundColor: `${LINES[1]}22` });
    }
    const all = [...datasets.flatMap(({ data }) => data), ...points(repairs)].map((point) => point.x);
    const [min, max] = [Math.min(...all) - HALF_YEAR_MS / 2, Math.max(...all) + HALF_YEAR_MS / 2];
    if (critical) datasets.push({ label: criticalLabel, data: [min, max].map((x) => ({ x, y: critical })), borderColor: tone("poor"), ...thin });
    const ahead = points(forecast?.data ?? []).filter((_, n) => n && n % 4 === 0).map((point) => point.x);
    const atSurveys = (axis) => (axis.ticks = [...surveyed, ...ahead].map((value) => ({ value })));
    const x = { type: "linear", min, max, grid: { display: false }, afterBuildTicks: atSurveys, ticks: { callback: (ms) => day(ms, { month: "short" }) } };
    const callbacks = {
      title: ([point]) => day(point.parsed.x, { month: "short", day: "numeric" }),
      afterLabel: ({ raw }) => (raw.high === undefined ? "" : `${raw.low} – ${raw.high}`),
    };
    const y = { min: 0, max: top, grid: GRID, ticks: { maxTicksLimit: 6 } };
    return { type: "line", data: { datasets }, scales: { x, y }, tooltip: { callbacks }, plugins: [marks(points(repairs))] };
  },
};

class HistoryChart extends Widget {
  static observedAttributes = ["data-chart"];

  start() {
    Chart.defaults.font.family = getComputedStyle(this).fontFamily;
    this.canvas = this.appendChild(element("canvas"));
  }

  update() {
    const { type, data, scales, tooltip = {}, plugins = [] } = KINDS[this.dataset.kind](JSON.parse(this.dataset.chart));
    const legend = { display: data.datasets.length <= 10, position: "bottom", labels: { usePointStyle: true, boxHeight: 7, filter: ({ text }) => text } };
    this.chart?.destroy();
    this.chart = new Chart(this.canvas, { type, data, plugins, options: { scales, animation: false, maintainAspectRatio: false, plugins: { legend, tooltip } } });
  }
}

customElements.define("history-chart", HistoryChart);
