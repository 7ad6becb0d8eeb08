/** Each learner's scores over the eras, with the switches of mode marked. */

import { fill, h } from "./dom.js";
import { modeChip, switcher } from "./parts.js";
import { chosen } from "./route.js";
import uPlot from "./uplot.js";
import { number, score, sentence } from "./words.js";

const HEIGHT = 250;
const COLOURS = 6;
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
 * A learner's score up to the end of each span, since a span of a few rows alone says little. AUC
 * does not add up, so it is the spans' mean, weighted by their pairs of a target and another row.
 * @param {ProjectReport} report
 * @param {string} learner
 * @param {ScoreName} name
 */
function runningScores(report, learner, name) {
  const sum = { a: 0, b: 0, c: 0, d: 0, pairs: 0, ordered: 0 };
  return report.history.map((span) => {
    const scores = span.learners[learner]?.classes[report.target];
    if (!scores) return null;
    for (const count of /** @type {const} */ (["a", "b", "c", "d"])) sum[count] += scores[count];
    const pairs = scores.auc == null ? 0 : (scores.b + scores.d) * (scores.a + scores.c);
    sum.pairs += pairs;
    sum.ordered += pairs * (scores.auc ?? 0);
    const [pd, pf] = [sum.d / (sum.b + sum.d), sum.c / (sum.a + sum.c)];
    const value = { pd, pf, g: (2 * pd * (1 - pf)) / (pd + 1 - pf), auc: sum.ordered / sum.pairs }[
      name
    ];
    return Number.isNaN(value) ? null : value;
  });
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
    legend: { markers: { dash: (_, i) => ["solid", "dotted", "dashed"][Math.min(i - 1, 2)] } },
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
  const lines = learners.map((learner) => runningScores(report, learner, name));
  plot = new uPlot(options(report, learners), [eras, ...lines], plotArea);
  const switches = report.switches
    .slice(-LISTED_SWITCHES)
    .map(({ era, mode, reason }) =>
      h("p", "", modeChip(mode), ` Era ${number(era)}. ${sentence(reason)}`),
    );
  const basis = `Over all rows tested up to each era, chosen ones too. g balances finding ${report.target} modules against false alarms.`;
  fill(notes, ...switches, h("small", "", basis));
}
