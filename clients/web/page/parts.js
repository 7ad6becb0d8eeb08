/** Pieces that several views use. */

import { h } from "./dom.js";
import { project, riskTitle } from "./project.js";
import { choose, chosen, linkWith } from "./route.js";
import { number, percent, sentence } from "./words.js";

/** @typedef {import("./dom.js").Child} Child */

/** Where each colour of risk starts. Defects are rare, and a fix within weeks is rarer still. */
export const riskSteps = () =>
  project.settings.scan?.per === "function"
    ? [0, 0.01, 0.025, 0.05, 0.15]
    : [0, 0.1, 0.2, 0.4, 0.7];

/** @type {ByName<number>} by key */
export const LIST_STEPS = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

/**
 * @param {string} title
 * @param {Child} aside stands at the right of the title
 * @param {Child[]} body
 */
export const panel = (title, aside, ...body) =>
  h("section", "panel", h("div", "panel-head", h("h2", "", title), aside), ...body);

/**
 * Text in which `commands` stand between backticks.
 * @param {string} text
 */
export const prose = (text) =>
  h("p", "", ...text.split("`").map((part, i) => (i % 2 ? h("code", "", part) : part)));

/**
 * @param {string} title
 * @param {Child[]} body
 */
export const emptyState = (title, ...body) =>
  h("section", "panel empty", h("h2", "", title), ...body);

/** @param {[command: string, purpose: string][]} steps */
export const commands = (...steps) =>
  h(
    "dl",
    "commands",
    ...steps.flatMap(([command, purpose]) => [
      h("dt", "", h("code", "", command + project.options)),
      h("dd", "", purpose),
    ]),
  );

/** @param {number} share */
export const bar = (share) => h("span", { class: "bar", "--share": share, "aria-hidden": "true" });

/**
 * @param {Ratio} risk
 * @param {number[]} steps
 */
export const riskClass = (risk, steps = riskSteps()) =>
  risk == null ? "risk-none" : `risk-${steps.findLastIndex((step) => risk >= step)}`;

/** @param {Ratio} risk */
export const riskBadge = (risk) =>
  h("span", { class: `risk ${riskClass(risk)}`, title: riskTitle() }, percent(risk));

/** @param {Mode} mode */
export const modeChip = (mode) =>
  h("span", `chip ${mode}`, `${mode === "management" ? "●" : "○"} ${mode}`);

/**
 * The way to management, and the evidence in words.
 * @param {Status} status
 */
export const progress = ({ mode, evidence }) =>
  h(
    "div",
    "progress",
    h("progress", { value: evidence.progress, "aria-label": "Progress toward management" }),
    h(
      "strong",
      "",
      mode === "management" ? "✓ Trusted" : `${percent(evidence.progress)} to management`,
    ),
    h("p", "", sentence(evidence.summary)),
  );

/**
 * @param {number} value
 * @param {string} name
 * @param {string} note
 */
export const figure = (value, name, note) =>
  h("div", "figure", h("strong", "", number(value)), h("span", "", name), h("small", "", note));

/**
 * A link that opens a module, at some version or else the current one.
 * @param {string} id
 * @param {string} key tells this link from others to the same module
 * @param {number} [version]
 */
export function moduleLink(id, key = id, version) {
  const href = linkWith({ module: id, version: version ? String(version) : null });
  return h("a", { class: "name", href, "data-key": key }, ...idParts(id));
}

/**
 * An id in which the last part stands out: the function of a file, or the file of a folder.
 * @param {string} id
 */
export function idParts(id) {
  const colon = id.search(/(?<!:):(?!:)/);
  const cut = 1 + (colon >= 0 ? colon : id.lastIndexOf(id.includes("/") ? "/" : "."));
  const isFile = colon < 0 && !id.includes("/") && id.indexOf(".") === cut - 1;
  if (isFile) return [id];
  const steps = id.slice(0, cut).split(/(?<=[./:])/);
  return [h("span", "folder", ...steps.flatMap((step) => [step, h("wbr", "")])), id.slice(cut)];
}

/**
 * Buttons that set one of the address's choices.
 * @param {string} name
 * @param {ByName<string>} titles by value
 * @param {string} usual the value that holds while none is chosen
 */
export function switcher(name, titles, usual = Object.keys(titles)[0]) {
  const current = chosen(name) ?? usual;
  const buttons = Object.entries(titles).map(([value, title]) => {
    const properties = { "aria-pressed": String(value === current), "data-key": name + value };
    return h("button", { ...properties, onclick: () => choose({ [name]: value }) }, title);
  });
  return h("div", { class: "switcher", role: "group", "aria-label": name }, ...buttons);
}

/**
 * @param {string[]} headings one that starts with ">" has its column aligned right
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  /** @param {number} column */
  const alignment = (column) => (headings[column].startsWith(">") ? "right" : "");
  const head = headings.map((text, c) => h("th", alignment(c), text.replace(/^>/, "")));
  const body = rows.map((row) => h("tr", "", ...row.map((cell, c) => h("td", alignment(c), cell))));
  return h(
    "div",
    "table",
    h("table", "", h("thead", "", h("tr", "", ...head)), h("tbody", "", ...body)),
  );
}
