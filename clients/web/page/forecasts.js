/** The forecasts against what happened: a curve of defects found against lines read. */

import { chartArea } from "./chart.js";
import { fill, h } from "./dom.js";
import { bar, panel, switcher, table } from "./parts.js";
import { defects, project } from "./project.js";
import { chosen } from "./route.js";
import { counted, day, number, percent, score, sentence } from "./words.js";

/** The share of the lines that headline figures speak of. */
const TENTH = 0.1;

const chart = chartArea(300);
const [span, basis, periods] = ["", "soft", "periods"].map((name) => h("div", name));
const headline = h("h1", "");

export const forecastsElement = h(
  "div",
  { class: "pair forecasts", hidden: true },
  panel("Forecasts against what happened", span, headline, chart.element, basis),
  periods,
);

const read = () => (project.size ? "lines" : "modules");

/** @param {Pooled} pooled */
function drawCurve({ curve, summary, forecasts, from, to }) {
  const shares = curve.map((point) => point.lines);
  fill(headline, sentence(summary));
  chart.draw({
    x: { label: `Of the ${read()} read`, values: shares, words: percent },
    lines: [
      [`${defects()} found in riffle's order`, curve.map((point) => point.found)],
      ["by chance", shares],
      ["largest first", curve.map((point) => point.size)],
    ],
    words: percent,
    resting: shares.findIndex((share) => share >= TENTH),
  });
  fill(
    basis,
    h(
      "small",
      "",
      `Across: how much of the code one reads, going down the list. Up: how many of the ${defects()} that came later were in that part. From ${counted(forecasts, "forecast")}, ${day(from)} to ${day(to)}.`,
    ),
  );
}

/** @param {Forecast} forecast */
function periodRow({ name, time, resolved, defects, auc, shares }) {
  const found = shares?.find((share) => share.lines === TENTH)?.found ?? null;
  return [
    h("span", { class: "name", title: name }, project.settings.scan ? day(time) : name),
    resolved ? number(defects) : "open",
    h("span", "share", bar(found ?? 0), percent(found)),
    score(auc),
  ];
}

/** @param {Replies["forecasts"]} reply */
export function drawForecasts({ forecasts, pooled, pooled_year: year }) {
  const shown = (chosen("span") !== "all" && year) || pooled;
  const hasOlder = year && pooled && year.forecasts < pooled.forecasts;
  forecastsElement.hidden = forecasts.length === 0;
  fill(span, hasOlder && switcher("span", { year: "Last year", all: "All" }));
  if (shown) drawCurve(shown);
  else {
    chart.draw();
    fill(headline, "No outcome has had a defect yet.");
    fill(basis);
  }
  const headings = ["Made", `>${sentence(defects()).slice(0, -1)}`, "In the first tenth", ">AUC"];
  fill(periods, panel("Each forecast", null, table(headings, forecasts.map(periodRow).reverse())));
}
