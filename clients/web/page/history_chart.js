/** Each learner's scores over the eras, with the switches of mode marked. */

import uPlot from "uplot";

import { fill, h } from "./dom.js";
import { modeChip, switcher } from "./parts.js";
import { chosen } from "./route.js";
import { number, score, sentence } from "./words.js";

const HEIGHT = 250;
const COLOURS = 6;
const TRAILING_ROWS = 60;
const LISTED_SWITCHES = 3;

/** Lines differ in their dashes as well as in colour. */
const DASHES = [[], [2, 4], [9, 4], [9, 3, 2, 3], [4, 4], [14, 6]];

/** @type {Record<ScoreName, string>} */
const TITLES = { g: "g", auc: "AUC", pd: "Found", pf: "False alarms" };

const [choices, plotArea, notes] = ["", "plot", "notes"].map((name) => h("div", name));

export const historyElement = h(
  "section",
  "panel",
  h("div", "panel-head", h("h2", "", "Scores over eras"), choices),
  plotArea,
  notes,
);

/** @type {uPlot | undefined} */
let plot;
new ResizeObserver(() => plot?.setSize({ width: plotArea.clientWidth, height: HEIGHT })).observe(
  plotArea,
);

/** @param {string} name */
const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/**
 * A score over several spans. AUC does not add up, so it is the spans' mean, weighted by their
 * pairs of a target row and another.
 * @param {Scores[]} spans
 * @param {ScoreName} name
 */
function pooled(spans, name) {
  /** @param {(scores: Scores) => number} part */
  const total = (part) => spans.reduce((sum, scores) => sum + part(scores), 0);
  /** @param {Scores} scores */
  const pairs = ({ a, b, c, d, auc }) => (auc == null ? 0 : (b + d) * (a + c));
  const pd = total(({ d }) => d) / total(({ b, d }) => b + d);
  const pf = total(({ c }) => c) / total(({ a, c }) => a + c);
  const auc = total((scores) => pairs(scores) * (scores.auc ?? 0)) / total(pairs);
  const value = { pd, pf, auc, g: (2 * pd * (1 - pf)) / (pd + 1 - pf) }[name];
  return Number.isNaN(value) ? null : value;
}

/**
 * A learner's score at each span. A short span says little, so it takes in those before it.
 * @param {ProjectReport} report
 * @param {string} learner
 * @param {ScoreName} name
 */
function trailingScores({ history, target }, learner, name) {
  return history.map((_, last) => {
    let [first, rows] = [last, history[last].tested];
    while (first > 0 && rows < TRAILING_ROWS) rows += history[--first].tested;
    const spans = history.slice(first, last + 1);
    return pooled(
      spans.flatMap((span) => span.learners[learner]?.classes[target] ?? []),
      name,
    );
  });
}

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
 * @param {uPlot} chart
 * @param {ProjectReport["switches"]} switches
 */
function markSwitches(chart, switches) {
  const { ctx, bbox } = chart;
  const pixel = devicePixelRatio;
  ctx.save();
  ctx.fillStyle = colour("soft");
  ctx.font = `${12 * pixel}px ${colour("sans")}`;
  ctx.textBaseline = "bottom";
  let taken = -Infinity;
  for (const { era, mode } of switches) {
    const x = Math.round(chart.valToPos(era, "x", true));
    const text = `${mode === "management" ? "●" : "○"} ${mode}`;
    const width = ctx.measureText(text).width;
    const start = Math.min(x - 4 * pixel, bbox.left + bbox.width - width);
    ctx.fillRect(x, bbox.top, pixel, bbox.height);
    if (start < taken) continue;
    ctx.textAlign = "left";
    ctx.fillText(text, start, bbox.top - 2 * pixel);
    taken = start + width;
  }
  ctx.restore();
}

/**
 * @param {ProjectReport} report
 * @param {string[]} learners
 * @returns {uPlot.Options}
 */
function options(report, learners) {
  const line = { stroke: colour("line"), width: 1 };
  const axis = { stroke: colour("soft"), font: `12px ${colour("sans")}`, ticks: { show: false } };
  const lastEra = report.history.at(-1)?.last_era ?? 1;
  const series = learners.map((label, i) => ({
    label,
    stroke: colour(`series-${i % COLOURS}`),
    width: i ? 1.5 : 3,
    dash: DASHES[i % DASHES.length].map((length) => length * devicePixelRatio),
    points: { show: report.history.length < 4 },
    value: (/** @type {uPlot} */ _, /** @type {Ratio} */ value) => score(value),
  }));
  return {
    width: plotArea.clientWidth,
    height: HEIGHT,
    padding: [22, 12, 0, 0],
    cursor: { y: false, drag: { x: false } },
    legend: { markers: { width: 0, fill: (_, series) => swatch(series - 1) } },
    scales: { x: { time: false, range: [0, lastEra] }, y: { range: [0, 1] } },
    axes: [
      {
        ...axis,
        grid: { show: false },
        size: 30,
        space: 70,
        values: (_, eras) => eras.map((era) => (era % 1 ? "" : number(era))),
      },
      { ...axis, grid: line, size: 36 },
    ],
    series: [{ label: "era" }, ...series],
    hooks: {
      draw: [(chart) => markSwitches(chart, report.switches)],
      // Away from the pointer, the legend gives the latest scores.
      setLegend: [
        (chart) =>
          chart.legend.idx == null && chart.setLegend({ idx: report.history.length - 1 }, false),
      ],
    },
  };
}

/** @param {ProjectReport} report */
export function drawHistory(report) {
  const name = /** @type {ScoreName} */ (
    Object.keys(TITLES).find((key) => key === chosen("score")) ?? "g"
  );
  const learners = Object.keys(report.learners);
  plot?.destroy();
  plot = undefined;
  fill(choices, report.history.length > 0 && switcher("score", TITLES));
  if (!report.history.length) {
    fill(
      notes,
      h("p", "soft", "Scores start with the second label: each is a test before it is a lesson."),
    );
    return;
  }
  const eras = report.history.map((span) => span.last_era);
  const lines = learners.map((learner) => trailingScores(report, learner, name));
  plot = new uPlot(options(report, learners), [eras, ...lines], plotArea);
  const switches = report.switches
    .slice(-LISTED_SWITCHES)
    .map(({ era, mode, reason }) =>
      h("p", "", modeChip(mode), ` Era ${number(era)}. ${sentence(reason)}`),
    );
  const basis = `A point looks back over ${TRAILING_ROWS} or more tested rows, once there are so many, chosen ones too. g balances finding ${report.target} modules against false alarms.`;
  fill(notes, ...switches, h("small", "", basis));
}
