/** Overview: whether the model can be trusted, and why. */

import { call, latestOnly } from "./api.js";
import { fill, h } from "./dom.js";
import { drawHistory, historyElement } from "./history_chart.js";
import { figure, panel, progress, table } from "./parts.js";
import { counted, moment, number, score } from "./words.js";

const MODES = {
  commissioning: ["Building competence", "Answer some queries", "label"],
  management: ["The model has earned trust", "See where to look next", "next"],
};

/** @type {ScoreName[]} */
const SCORE_NAMES = ["auc", "g", "pd", "pf"];

const [figures, mode, verdict, learners, feeds] = ["figures", "", "", "", ""].map((name) =>
  h("div", name),
);

/** @param {Status} status */
function drawStatus(status) {
  const [title, action, view] = MODES[status.mode];
  const link = h(
    "a",
    { class: "button primary", href: `#view=${view}`, "data-key": "act" },
    `${action} →`,
  );
  fill(mode, panel(`Mode: ${status.mode}`, null, h("h1", "", title), progress(status), link));
  const waiting = status.incomplete ? `${number(status.incomplete)} incomplete` : "all complete";
  fill(
    figures,
    figure(
      status.rows,
      "modules",
      status.reference ? `and ${number(status.reference)} for reference` : waiting,
    ),
    figure(
      status.labelled,
      "labelled",
      `${number(status.classes[status.target] ?? 0)} ${status.target}`,
    ),
    figure(status.pool, "in the pool", `${number(status.leased)} being labelled`),
    figure(status.eras, "eras", "tested, then learned"),
  );
  const rows = Object.entries(status.feeds).map(([name, feed]) => [
    h("span", { class: "name", title: name }, name),
    number(feed.rows),
    feed.gaps
      ? h("strong", "warning", `⚠ ${counted(feed.gaps, "gap")}, ${number(feed.lost)} lost`)
      : "none",
    moment(feed.time),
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

/**
 * @param {string} name
 * @param {boolean | null} beaten
 */
function outcome(name, beaten) {
  if (beaten == null) return h("span", "chip", `beats ${name}? too early`);
  return beaten
    ? h("span", "chip management", `✓ beats ${name}`)
    : h("span", "chip commissioning", `≈ no proven lead over ${name}`);
}

/** @param {Verdict} found */
function drawVerdict(found) {
  const rivals = [
    ...rival("Model", found.auc, found.auc_interval),
    ...rival("Size alone", found.size_auc, found.size_auc_interval),
    ...rival("Random", 0.5, null),
  ];
  fill(
    verdict,
    panel(
      "Is it better than the obvious?",
      h("small", "", `AUC on ${counted(found.rows, "fair row")}`),
      h("div", "chips", outcome("random", found.beats_random), outcome("size", found.beats_size)),
      found.auc != null && h("div", "rivals", ...rivals),
      h("p", "soft", found.summary),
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
      name === report.learner && h("span", "chip accent", "decides"),
    ),
    ...SCORE_NAMES.map((scoreName) => score(classes[target]?.[scoreName])),
  ]);
  const basis = counted(scored.tested, fair.tested ? "fair row" : "chosen row");
  fill(
    learners,
    panel(
      "Learners",
      h("small", "", `finding ${target} in ${basis}`),
      table(["Learner", ">AUC", ">g", ">Found", ">False alarms"], rows),
    ),
  );
}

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
    h("div", "pair", mode, verdict),
    figures,
    historyElement,
    h("div", "pair", learners, feeds),
  ),
  refresh(status) {
    drawStatus(status);
    return refreshReport();
  },
};
