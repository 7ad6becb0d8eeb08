/** What the page's charts share: their place, colours, axes and lines. */

import uPlot from "uplot";

import { h } from "./dom.js";

const COLOURS = 6;

/** Lines differ in their dashes as well as in colour. */
const DASHES = [[], [2, 4], [9, 4], [9, 3, 2, 3], [4, 4], [14, 6]];

/** @param {string} name */
export const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/**
 * A CSS background that looks like a series' line.
 * @param {number} index
 */
function swatch(index) {
  const ink = colour(`series-${index % COLOURS}`);
  let end = 0;
  const stops = DASHES[index % DASHES.length].map(
    (length, i) => `${i % 2 ? "#0000" : ink} ${end}px ${(end += length)}px`,
  );
  return stops.length ? `repeating-linear-gradient(90deg, ${stops})` : ink;
}

/**
 * @typedef {object} Plan
 * @property {{ label: string, values: number[], words: (value: number) => string }} x
 * @property {[label: string, values: Ratio[]][]} lines from 0 to 1; the first stands out
 * @property {(value: Ratio) => string} words for a value of a line
 * @property {number} resting the point that the legend tells of, away from the pointer
 * @property {(chart: uPlot) => void} [decorate]
 */

/**
 * @param {Plan} plan
 * @returns {Omit<uPlot.Options, "width" | "height">}
 */
function options({ x, lines, words, resting, decorate }) {
  const grid = { stroke: colour("line"), width: 1 };
  const axis = { stroke: colour("soft"), font: `12px ${colour("sans")}`, ticks: { show: false } };
  /** @type {uPlot.Series[]} */
  const series = lines.map(([label], i) => ({
    label,
    stroke: colour(`series-${i % COLOURS}`),
    width: i ? 1.5 : 3,
    dash: DASHES[i % DASHES.length].map((length) => length * devicePixelRatio),
    points: { show: x.values.length < 4 },
    value: (_, value) => words(value),
  }));
  return {
    padding: [decorate ? 22 : 10, 20, 0, 0],
    cursor: { y: false, drag: { x: false } },
    legend: { markers: { width: 0, fill: (_, series) => swatch(series - 1) } },
    scales: { x: { time: false, range: [0, x.values.at(-1) ?? 1] }, y: { range: [0, 1] } },
    axes: [
      { ...axis, grid, size: 30, space: 70, values: (_, ticks) => ticks.map(x.words) },
      { ...axis, grid, size: 46, space: 40, values: (_, ticks) => ticks.map(words) },
    ],
    series: [{ label: x.label, value: (_, value) => x.words(value) }, ...series],
    hooks: {
      draw: decorate ? [decorate] : [],
      setLegend: [(chart) => chart.legend.idx == null && chart.setLegend({ idx: resting }, false)],
    },
  };
}

/**
 * An element that holds a chart as wide as itself, and a function that draws or wipes that.
 * @param {number} height in pixels
 */
export function chartArea(height) {
  const element = h("div", "plot");
  /** @type {uPlot | undefined} */
  let plot;
  const size = () => ({ width: element.clientWidth, height });
  new ResizeObserver(() => plot?.setSize(size())).observe(element);
  /** @param {Plan} [plan] */
  function draw(plan) {
    plot?.destroy();
    const data = /** @type {uPlot.AlignedData} */ ([
      plan?.x.values,
      ...(plan?.lines ?? []).map(([, values]) => values),
    ]);
    plot = plan && new uPlot({ ...options(plan), ...size() }, data, element);
  }
  return { element, draw };
}
