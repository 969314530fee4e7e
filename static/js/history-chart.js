// An asset's history: cracking by severity as stacked bars, and each section's index or widest crack as a line through time.
import { element, tone, Widget } from "./dom.js";

const LINES = ["#17222f", "#6b7f99", "#8a5fb8", "#1d8a80", "#a3703a"]; // none of them a severity colour
const MARKS = ["circle", "rect", "triangle", "rectRot"];
const HALF_YEAR_MS = 182 * 864e5;
const GRID = { color: "#edf0f4" };
const day = (ms, options) => new Date(ms).toLocaleDateString("en-GB", { timeZone: "UTC", year: "numeric", ...options });

const KINDS = {
  cracking: ({ labels, series }) => ({
    type: "bar",
    data: { labels, datasets: series.map(({ label, rank, data }) => ({ label, data, backgroundColor: tone(rank), maxBarThickness: 56 })) },
    scales: { x: { stacked: true, grid: { display: false } }, y: { stacked: true, grid: GRID, ticks: { maxTicksLimit: 6 } } },
  }),
  lines({ series, top, critical, criticalLabel }) {
    const datasets = series.map(({ label, data }, n) => ({
      label,
      data: data.map((point) => ({ x: Date.parse(point.day), y: point.y })),
      borderColor: LINES[n % LINES.length],
      backgroundColor: LINES[n % LINES.length],
      pointStyle: MARKS[n % MARKS.length],
      pointRadius: 4,
      borderWidth: 2,
      clip: 6,
    }));
    const days = [...new Set(datasets.flatMap(({ data }) => data.map((point) => point.x)))].sort((a, b) => a - b);
    const [min, max] = [days[0] - HALF_YEAR_MS / 2, days.at(-1) + HALF_YEAR_MS / 2];
    if (critical) {
      const data = [min, max].map((x) => ({ x, y: critical }));
      datasets.push({ label: criticalLabel, data, borderColor: tone("poor"), borderDash: [5, 4], borderWidth: 1.5, pointStyle: "line", pointRadius: 0 });
    }
    const atSurveys = (axis) => (axis.ticks = days.map((value) => ({ value })));
    const x = { type: "linear", min, max, grid: { display: false }, afterBuildTicks: atSurveys, ticks: { callback: (ms) => day(ms, { month: "short" }) } };
    const tooltip = { callbacks: { title: ([point]) => day(point.parsed.x, { month: "short", day: "numeric" }) } };
    return { type: "line", data: { datasets }, scales: { x, y: { min: 0, max: top, grid: GRID, ticks: { maxTicksLimit: 6 } } }, tooltip };
  },
};

class HistoryChart extends Widget {
  static observedAttributes = ["data-chart"];

  start() {
    Chart.defaults.font.family = getComputedStyle(this).fontFamily;
    this.canvas = this.appendChild(element("canvas"));
  }

  update() {
    const { type, data, scales, tooltip = {} } = KINDS[this.dataset.kind](JSON.parse(this.dataset.chart));
    const legend = { display: data.datasets.length <= 10, position: "bottom", labels: { usePointStyle: true, boxHeight: 7 } };
    this.chart?.destroy();
    this.chart = new Chart(this.canvas, { type, data, options: { scales, animation: false, maintainAspectRatio: false, plugins: { legend, tooltip } } });
  }
}

customElements.define("history-chart", HistoryChart);
