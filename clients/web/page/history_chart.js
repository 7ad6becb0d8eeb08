/** Each learner's scores over the eras, with the switches of mode marked. */

import { chartArea, colour } from "./chart.js";
import { fill, h } from "./dom.js";
import { modeChip, switcher } from "./parts.js";
import { project } from "./project.js";
import { chosen } from "./route.js";
import { number, score, sentence } from "./words.js";

const TRAILING_ROWS = 60;
const LISTED_SWITCHES = 3;

/** @type {Record<ScoreName, string>} */
const TITLES = { g: "g", auc: "AUC", pd: "Found", pf: "False alarms" };

const chart = chartArea(250);
const [choices, notes] = ["", "notes"].map((name) => h("div", name));

export const historyElement = h(
  "section",
  "panel",
  h("div", "panel-head", h("h2", "", "Scores over eras"), choices),
  chart.element,
  notes,
);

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
 * @param {import("uplot")} chart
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

/** @param {ProjectReport} report */
export function drawHistory(report) {
  const name = /** @type {ScoreName} */ (
    Object.keys(TITLES).find((key) => key === chosen("score")) ??
      (project.settings.scan ? "auc" : "g")
  );
  const learners = Object.keys(report.learners);
  fill(choices, report.history.length > 0 && switcher("score", TITLES, name));
  if (!report.history.length) {
    chart.draw();
    fill(
      notes,
      h("p", "soft", "Scores start with the second label: each is a test before it is a lesson."),
    );
    return;
  }
  const eras = report.history.map((span) => span.last_era);
  chart.draw({
    x: { label: "era", values: eras, words: (era) => (era % 1 ? "" : number(era)) },
    lines: learners.map((learner) => [learner, trailingScores(report, learner, name)]),
    words: score,
    resting: eras.length - 1,
    decorate: (drawn) => markSwitches(drawn, report.switches),
  });
  const switches = report.switches
    .slice(-LISTED_SWITCHES)
    .map(({ era, mode, reason }) =>
      h("p", "", modeChip(mode), ` Era ${number(era)}. ${sentence(reason)}`),
    );
  const basis = `A point looks back over ${TRAILING_ROWS} or more tested rows, once there are so many, chosen ones too. g balances finding ${report.target} modules against false alarms.`;
  fill(notes, ...switches, h("small", "", basis));
}
