/** What every Plotly chart on the page shares. */

import { emphasis, theme } from "../dom.js";

/**
 * @type {{react: (element: HTMLElement, data: object[], layout: object, config: object) => void,
 *   toImage: (figure: object, options: object) => Promise<string>}}
 */
const Plotly = /** @type {any} */ (window).Plotly;

// Pointer handling is our own. The cloud button would upload the user's data.
const CONFIG = { staticPlot: true, displayModeBar: false, showSendToCloud: false };

/** @param {string} text Plotly reads names and titles as markup, links included. */
export const plain = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** @typedef {{xaxis: object, yaxis: object, [name: string]: unknown}} Layout */

/** @type {(element: HTMLElement, traces: object[], layout: Layout) => void} */
export const drawChart = (element, traces, layout) =>
  Plotly.react(element, traces, styled(layout), CONFIG);

/** @type {(traces: object[], layout: Layout, format: string, scale: number) => Promise<string>} */
export const chartImage = (data, layout, format, scale) =>
  Plotly.toImage(
    { data, layout: styled(layout), config: CONFIG },
    { format, scale, width: layout.width, height: layout.height },
  );

/** @param {Layout} layout */
function styled(layout) {
  const style = { font: theme("--font"), ink: theme("--quiet"), rule: theme("--rule-strong") };
  const axis = {
    type: "linear",
    fixedrange: true,
    showgrid: false,
    zeroline: false,
    ticks: "outside",
    ticklen: 4,
    tickcolor: style.rule,
    linecolor: style.rule,
    exponentformat: "e",
    minexponent: 5,
  };
  return {
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: style.font, size: 11 * emphasis(), color: style.ink },
    showlegend: false,
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
}
