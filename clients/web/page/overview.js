/** Overview: whether the model can be trusted, and why. */

import { call, latestOnly } from "./api.js";
import { fill, h } from "./dom.js";
import { drawForecasts, forecastsElement } from "./forecasts.js";
import { drawHistory, historyElement } from "./history_chart.js";
import { figure, panel, progress, table } from "./parts.js";
import { project, said } from "./project.js";
import { termsPanel } from "./terms.js";
import { counted, day, moment, number, score, sentence } from "./words.js";

const TITLES = {
  unproven: "Building competence",
  proven: "The order has earned trust",
  doubtful: "The order is in doubt",
  lapsed: "The evidence is out of date",
};

/** @type {ScoreName[]} */
const SCORE_NAMES = ["auc", "g", "pd", "pf"];

const figures = h("div", "figures");
const [mode, verdict, learners, feeds, terms] = Array.from({ length: 5 }, () => h("div", ""));

/** @param {Status} status */
function drawFigures({ rows, incomplete, reference, labelled, classes, target, pool, ...status }) {
  const besides = [
    incomplete ? `${number(incomplete)} incomplete` : "all complete",
    reference && `and ${number(reference)} for reference`,
  ];
  fill(
    figures,
    figure(rows, `${project.noun}s`, besides.filter(Boolean).join(", ")),
    figure(labelled, "labelled", `${said(target)}: ${number(classes[target] ?? 0)}`),
    figure(pool, "unlabelled", `${number(status.leased)} being labelled`),
    figure(status.eras, "eras", "tested, then learned"),
  );
}

/** @param {Status} status */
function drawStatus(status) {
  const [action, view] =
    status.mode === "management" || project.settings.scan
      ? ["See what to read next", "next"]
      : ["Answer some queries", "label"];
  const link = h(
    "a",
    { class: "button primary", href: `#view=${view}`, "data-key": "act" },
    `${action} →`,
  );
  const title = h("h1", "", TITLES[status.evidence.standing]);
  const { scan } = project.settings;
  const scanned =
    scan && h("small", "", `scanned at ${scan.commit.slice(0, 8)}, ${day(scan.time)}`);
  fill(mode, panel(`Mode: ${status.mode}`, scanned, title, progress(status), link));
  drawFigures(status);
  const rows = Object.entries(status.feeds).map(([name, feed]) => [
    h(
      "span",
      "about",
      h("span", { class: "name", title: name }, name),
      feed.last_refusal &&
        h(
          "small",
          "warning",
          `⚠ ${counted(feed.refusals, "refusal")}: ${feed.last_refusal.message}`,
        ),
    ),
    number(feed.rows),
    feed.gaps
      ? h("strong", "warning", `⚠ ${counted(feed.gaps, "gap")}, ${number(feed.lost)} lost`)
      : "none",
    feed.time == null ? "never" : moment(feed.time),
  ]);
  fill(feeds, panel("Feeds", null, table(["Feed", ">Rows", ">Gaps", ">Last heard"], rows)));
}

/**
 * @param {string} name
 * @param {Ratio} auc
 * @param {[number, number] | null} interval
 */
function rival(name, auc, interval) {
  const [from, to] = interval ?? [0, 0];
  const marks = [
    interval && h("span", { class: "whisker", "--from": from, "--to": to }),
    auc != null && h("span", { class: "dot", "--at": auc }),
  ];
  return [h("span", "", name), h("span", "track", ...marks), h("strong", "", score(auc))];
}

/** @type {Record<Verdict["against_size"], [look: string, words: string]>} */
const AGAINST_SIZE = {
  beats: ["management", "✓ beats size"],
  "no proven lead": ["commissioning", "≈ no proven lead over size"],
  worse: ["open", "✗ worse than size"],
  "no sizes": ["", "no size column to compare with"],
  "per line": ["", "its forecasts compare it with size"],
  "too early": ["", "too early to compare with size"],
};

/** @param {Verdict} found */
function drawVerdict(found) {
  const [look, words] = AGAINST_SIZE[found.against_size];
  const rivals = [
    ...rival("Model", found.auc, found.auc_interval),
    ...(found.size_auc != null ? rival("Size alone", found.size_auc, found.size_auc_interval) : []),
    ...rival("Random", 0.5, null),
  ];
  fill(
    verdict,
    panel(
      "Is it better than the obvious?",
      h("small", "", `AUC on ${counted(found.compared_rows, "fair row")}`),
      h("p", "", h("span", `chip ${look}`, words)),
      found.auc != null && h("div", "rivals", ...rivals),
      h("p", "verdict", sentence(found.summary)),
    ),
  );
}

/** @param {ProjectReport} report */
function drawLearners(report) {
  const { fair, target } = report;
  const scored = fair.tested ? fair : report;
  const rows = Object.entries(scored.learners).map(([name, { classes }]) => [
    h(
      "span",
      { title: report.learners[name].model },
      name,
      name === report.evidence.decides && h("span", "chip accent", "decides"),
    ),
    ...SCORE_NAMES.map((scoreName) => score(classes[target]?.[scoreName])),
  ]);
  const kinds = Object.entries(fair.tested ? { fair: fair.tested } : report.tested_as)
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => counted(count, `${kind} row`));
  fill(
    learners,
    panel(
      "Learners",
      h("small", "", `finding ${target} in ${kinds.join(" and ") || "no rows yet"}`),
      report.caution && h("p", "caution", report.caution),
      table(["Learner", ">AUC", ">g", ">Found", ">False alarms"], rows),
    ),
  );
}

const refreshForecasts = latestOnly(
  () => call("forecasts"),
  (reply) => {
    drawForecasts(reply);
    fill(terms, termsPanel(reply.forecasts.length > 0));
  },
);

const refreshReport = latestOnly(
  () => call("report"),
  (report) => {
    drawVerdict(report.verdict);
    drawLearners(report);
    drawHistory(report);
  },
);

/** @type {View} */
export const overviewView = {
  title: "Overview",
  element: h(
    "div",
    "stack",
    forecastsElement,
    h("div", "pair", mode, verdict),
    figures,
    terms,
    historyElement,
    h("div", "pair", learners, feeds),
  ),
  async refresh(status) {
    drawStatus(status);
    // The report may have to wait for the other learners, so it comes last.
    await refreshForecasts();
    await refreshReport();
  },
};
