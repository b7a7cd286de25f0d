/** The loss curve. What training has not reached yet is veiled, so playing needs no redraw. */

import { byId, changeDetector, setText, theme } from "../dom.js";
import { drawChart } from "../plot/plotly.js";
import { along } from "./player.js";

/** @import { Progress, Report } from "../types.js" */

const MARGIN = { l: 40, r: 10, t: 6, b: 36 }; // The veil's place in the style sheet matches this.
const MOVING_INTERVAL_MS = 300; // A redraw costs most of a display frame.

/** @param {import("../store.js").Store} store */
export function lossChart(store) {
  const chart = byId("loss-chart");
  const changed = changeDetector();
  const ink = theme("--accent");
  /** @type {Report["loss"]} */
  let curve = null;
  let timer = 0;

  function draw() {
    timer = 0;
    if (!curve || !changed(curve.loss.join(), chart.clientWidth)) return;
    const { name, steps, loss } = curve;
    const last = Math.max(1, steps[steps.length - 1]);
    const ticks = [0, 10, 100, 1e3, 1e4, 1e5, 1e6].filter((step) => step <= last);
    const runaway = Math.max(...loss) > 1000 * Math.max(1, loss[0]);
    setText(byId("loss-name"), name);
    const line = {
      x: steps.map(Math.log1p),
      y: loss,
      mode: "lines",
      line: { color: ink, width: 2 },
    };
    drawChart(chart, [line], {
      width: chart.clientWidth,
      height: chart.clientHeight,
      margin: { ...MARGIN, autoexpand: false },
      xaxis: {
        title: { text: "steps", standoff: 4, font: { size: 11 } },
        range: [0, Math.log1p(last)],
        tickvals: ticks.map(Math.log1p),
        ticktext: ticks.map((step) => (step >= 1e6 ? "1M" : step >= 1e3 ? `${step / 1e3}k` : step)),
        showline: true,
      },
      yaxis: { type: runaway ? "log" : "linear", rangemode: "tozero", nticks: 4, showline: true },
    });
  }
  new ResizeObserver(draw).observe(chart);

  return {
    /** @param {Report} report */
    showReport({ loss }) {
      curve = loss;
      byId("loss").hidden = !loss;
      if (!store.moving) draw();
      else if (!timer) timer = setTimeout(draw, MOVING_INTERVAL_MS);
    },
    /** @param {Progress | null} progress */
    showProgress(progress) {
      if (progress) byId("loss-veil").style.setProperty("--along", String(along(progress)));
    },
  };
}
