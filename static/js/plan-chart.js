// The mean index over a plan's years: against worst first and doing nothing, or against other plans.
import { element, Widget } from "./dom.js";

const PLANS = ["#125fa8", "#1d8a80", "#8a5fb8", "#a3703a", "#17222f", "#6b7f99"];
const MARKS = ["circle", "rect", "triangle", "rectRot", "star", "crossRot"];
const BASELINES = {
  worst: { colour: "#a3703a", pointStyle: "rect", borderDash: [6, 3] },
  nothing: { colour: "#8591a1", pointStyle: "triangle", borderDash: [2, 3] },
};

function dataset({ label, data, style }) {
  const number = Number(style) || 0;
  const { colour, ...look } = BASELINES[style] ?? { colour: PLANS[number], pointStyle: MARKS[number] };
  return { label, data, borderColor: colour, backgroundColor: colour, borderWidth: 2, clip: 6, ...look };
}

class PlanChart extends Widget {
  static observedAttributes = ["data-chart"];

  start() {
    Chart.defaults.font.family = getComputedStyle(this).fontFamily;
    const options = {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      scales: { x: { grid: { display: false } }, y: { grid: { color: "#edf0f4" }, ticks: { maxTicksLimit: 5, precision: 0 } } },
      plugins: { legend: { position: "bottom", labels: { usePointStyle: true, boxHeight: 7 } } },
    };
    this.chart = new Chart(this.appendChild(element("canvas")), { type: "line", options });
  }

  update() {
    const { labels, series } = JSON.parse(this.dataset.chart);
    this.chart.data = { labels, datasets: series.map(dataset) };
    this.chart.update();
  }
}

customElements.define("plan-chart", PlanChart);
