/** Compare: the test rows' distributions against those of each reference class. */

import { call, latestOnly } from "./api.js";
import { fill, h } from "./dom.js";
import { commands, emptyState, figure, moduleLink, panel, riskBadge, table } from "./parts.js";
import { counted, number, percent, score } from "./words.js";

/** Places among the 21 quantiles. */
const [LOW, LOWER_QUARTILE, MEDIAN, UPPER_QUARTILE, HIGH] = [1, 5, 10, 15, 19];
const COMMON_VALUES = 4;

const element = h("div", "stack");

/** @param {number} value */
const squash = (value) => Math.sign(value) * Math.log1p(Math.abs(value));

/**
 * A box from the lower to the upper quartile, with whiskers from 5% to 95%, for each group.
 * @param {[string, Distribution][]} groups the test rows first
 */
function boxPlots(groups) {
  const ends = groups.flatMap(([, { quantiles }]) =>
    quantiles?.length ? [quantiles[LOW], quantiles[HIGH]] : [],
  );
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  /** @param {number} value */
  const at = (value) =>
    most > least ? (squash(value) - squash(least)) / (squash(most) - squash(least)) : 0.5;
  const rows = groups.flatMap(([name, { quantiles: q }], index) => {
    const own = index ? "" : "own";
    if (!q?.length) return [h("span", own, name), h("small", "", "no values"), h("span", "")];
    const marks = [
      h("span", { class: "whisker", "--from": at(q[LOW]), "--to": at(q[HIGH]) }),
      h("span", { class: "box", "--from": at(q[LOWER_QUARTILE]), "--to": at(q[UPPER_QUARTILE]) }),
      h("span", { class: "median", "--at": at(q[MEDIAN]) }),
    ];
    const spread = `The middle half is from ${number(q[LOWER_QUARTILE])} to ${number(q[UPPER_QUARTILE])}`;
    const track = h("span", { class: `track ${own}`, role: "img", title: spread }, ...marks);
    return [h("span", own, name), track, h("strong", own, number(q[MEDIAN]))];
  });
  const axis =
    ends.length > 0 &&
    h("small", "axis", h("span", "", number(least)), h("span", "", number(most)));
  return h("div", "rivals", ...rows, axis);
}

/**
 * Each group's shares of the values that are most common in any of them.
 * @param {[string, Distribution][]} groups the test rows first
 */
function shareTable(groups) {
  const all = groups.flatMap(([, { shares }]) => Object.entries(shares ?? {}));
  const common = new Set(all.sort((a, b) => b[1] - a[1]).map(([value]) => value));
  const values = [...common].slice(0, COMMON_VALUES);
  const rows = groups.map(([name, { shares }], index) => {
    const known = new Map(Object.entries(shares ?? {}));
    const cells = [name, ...values.map((value) => percent(known.get(value) ?? null))];
    return cells.map((text) => h("span", index ? "" : "own", text));
  });
  return table(["", ...values.map((value) => `>${value}`)], rows);
}

/** @param {ComparedMeasure} measure */
function measurePlot(measure) {
  /** @type {[string, Distribution][]} */
  const groups = [["test", measure.test], ...Object.entries(measure.reference)];
  const unseen = Object.entries(measure.unseen).map(([value, of]) => `${value} (${percent(of)})`);
  const warning = unseen.length
    ? `⚠ Never in the reference: ${unseen.join(", ")}`
    : `⚠ ${number(measure.outside)} out of range`;
  const distance =
    measure.distance == null ? "on one side only" : `distance ${score(measure.distance)}`;
  return h(
    "div",
    "compared",
    h("div", "panel-head", h("h3", "name", measure.name), h("small", "", distance)),
    measure.type === "numeric" ? boxPlots(groups) : shareTable(groups),
    measure.outside > 0 && h("small", "warning name", warning),
  );
}

/** @param {Comparison["modules"]} modules */
function riskiest(modules) {
  const rows = modules.map(({ id, risk, nearest: [nearest], outside }) => [
    riskBadge(risk),
    moduleLink(id),
    nearest && h("span", "name", h("span", "chip", nearest.class ?? "unlabelled"), " ", nearest.id),
    outside.join(", ") || "–",
  ]);
  return panel(
    "The riskiest test rows",
    null,
    table(["Risk", "Module", "Nearest reference", "Out of range"], rows),
  );
}

/** @param {Comparison} comparison */
function draw({ test, reference, classes, predicted, target, measures, modules }) {
  if (!reference || !test) {
    const steps = commands(
      ["riffle feed known.csv --as reference", "Labelled modules from other systems"],
      ["riffle feed ours.csv --as test", "Your own modules"],
    );
    const purpose = h(
      "p",
      "",
      "See where your modules stand among modules whose quality is known.",
    );
    return fill(
      element,
      emptyState(`No ${reference ? "test" : "reference"} rows yet`, purpose, steps),
    );
  }
  const shared = measures.filter((measure) => measure.distance != null);
  if (!shared.length) {
    const cause = "Measures are matched by the names of their columns, so nothing can be compared.";
    return fill(element, emptyState("The two have no measure in common", h("p", "", cause)));
  }
  const split = Object.entries(classes).map(([name, rows]) => `${number(rows)} ${name}`);
  const flagged = predicted[target] ?? 0;
  const beyond = measures.filter((measure) => measure.outside > 0).length;
  const key =
    "Most unusual first: a distance is 0 for the same spread as the reference, and 1 for no overlap. Box: the middle half. Line: 5% to 95%. Figure: the median. Log scale.";
  const plots = measures.map(measurePlot);
  fill(
    element,
    h(
      "div",
      "figures",
      figure(test, "test rows", "your own modules"),
      figure(reference, "reference rows", split.join(", ")),
      figure(flagged, `predicted ${target}`, `${percent(flagged / test)} of the test rows`),
      figure(
        beyond,
        `of ${counted(shared.length, "shared measure")}`,
        "leave the reference's range",
      ),
    ),
    panel("Distributions", h("small", "", key), h("div", "multiples", ...plots)),
    riskiest(modules),
  );
}

/** @type {View} */
export const compareView = {
  title: "Compare",
  element,
  refresh: latestOnly(() => call("compare"), draw),
};
