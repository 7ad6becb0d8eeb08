/** The parts of a module's card: its heading, measures, past fixes and source, and its keys. */

import { h } from "./dom.js";
import { bar, idParts } from "./parts.js";
import { counted, day, number, place } from "./words.js";

const SPAN_CLASSES = ["", "comment", "literal", "keyword"];
const BLOCK_LINES = 50;
const CONTEXT_LINES = 2;
const LATER_MS = 150;

/** @type {ByName<number>} in lines */
const SCROLLS = { j: 3, k: -3 };

/** @param {Card} card */
export function heading(card) {
  const where = place(card);
  return h("div", "heading", h("h1", "name", ...idParts(card.id)), where && h("code", "", where));
}

/** @param {Card} card */
export const newsBanner = ({ news }) => news && h("p", "news", `⚠ ${news}`);

/**
 * @param {Fix[]} fixes newest first
 * @param {number} most
 */
export function fixList(fixes, most) {
  const items = fixes
    .slice(0, most)
    .map(({ commit, subject, time }) =>
      h(
        "li",
        "",
        h("small", "", day(time)),
        h("code", "soft", commit.slice(0, 8)),
        h("span", { title: subject }, subject),
      ),
    );
  const rest = fixes.length > most && `and ${counted(fixes.length - most, "earlier one")}`;
  return h(
    "div",
    "fixes",
    h("h3", "", fixes.length ? "Last fixes " : "No past fixes", h("small", "", rest)),
    h("ul", "", ...items),
  );
}

/** @param {Measure[]} measures */
export function measureList(measures) {
  const items = measures.map(({ name, value, percentile }) => {
    const rank =
      typeof value === "number" && percentile != null ? Math.min(Math.floor(percentile), 99) : null;
    return h(
      "li",
      rank != null && rank >= 90 ? "high" : "",
      h("span", { class: "measure", title: name }, name),
      h("strong", "", typeof value === "string" ? value : number(value)),
      rank != null && bar(rank / 100),
      h(
        "small",
        "",
        value == null ? "missing" : rank != null && (rank ? `above ${rank}%` : "lowest"),
      ),
    );
  });
  return h("ul", { class: "measures", "aria-label": "Measures and their percentiles" }, ...items);
}

/**
 * @param {Source} source
 * @param {number} start the place of the block's first line in the source
 * @param {number | null} marked
 */
const blockLines = (source, start, marked) =>
  source.lines.slice(start, start + BLOCK_LINES).map((spans, offset) => {
    const line = source.numbers[start + offset];
    const follows = line - 1 === (source.numbers[start + offset - 1] ?? line - 1);
    const parts = spans.map(([kind, text]) => (kind ? h("span", SPAN_CLASSES[kind], text) : text));
    const changed = source.changed?.[line];
    const properties = changed
      ? { class: "changed", title: `Changed on ${day(changed)}` }
      : { class: line === marked && !source.changed && "marked" };
    return h("div", { "data-line": line, "data-after-gap": !follows, ...properties }, ...parts);
  });

/**
 * Lines come in blocks. Those out of sight are filled a moment later, and laid out only when they
 * scroll into view, so that a long file is as quick to appear as a short one.
 * @param {Card} card
 */
export function sourcePane({ source, source_note, line }) {
  if (!source) return source_note ? h("p", "soft", source_note) : null;
  const home = source.changed ? 0 : Math.min((line ?? 0) - 1, source.lines.length);
  const blocks = [];
  for (let start = 0; start < source.lines.length; start += BLOCK_LINES) {
    const block = h("div", {
      class: "block",
      "--lines": Math.min(source.lines.length - start, BLOCK_LINES),
    });
    const write = () => block.append(...blockLines(source, start, line));
    if (Math.abs(start - home) <= BLOCK_LINES + CONTEXT_LINES) write();
    else setTimeout(() => block.isConnected && write(), LATER_MS);
    blocks.push(block);
  }
  const properties = {
    class: "source",
    tabindex: 0,
    role: "region",
    "aria-label": "Source",
    "data-key": "source",
  };
  const pane = h("div", properties, ...blocks);
  queueMicrotask(() => line && scrollSource(pane, home - CONTEXT_LINES));
  const isMarked = Object.keys(source.changed ?? {}).length > 0;
  const key = isMarked && h("span", "changed-key", "Changed in the 90 days up to the scan");
  return h("div", "listing", pane, h("small", "", source_note, key));
}

/**
 * @param {Element} pane
 * @param {number} lines
 */
const scrollSource = (pane, lines) =>
  pane.scrollBy(0, lines * parseFloat(getComputedStyle(pane).lineHeight));

/**
 * @param {string} key
 * @param {string} text
 * @param {() => void} onclick
 * @param {ByName<import("./dom.js").Property>} properties
 */
export const keyButton = (key, text, onclick, properties = {}) =>
  h(
    "button",
    { onclick, "data-key": key, "data-shortcut": key, ...properties },
    h("kbd", "", key),
    text,
  );

/** The start of a shortcut of several digits. */
let typed = "";

/**
 * Gives a key to the button that shows it, or scrolls the source. Whether it had a use for it.
 * @param {Element} container
 * @param {string} key
 */
export function pressKey(container, key) {
  const pane = container.querySelector(".source");
  if (pane && key in SCROLLS) scrollSource(pane, SCROLLS[key]);
  const wanted = typed + key;
  const button = container.querySelector(`[data-shortcut^="${CSS.escape(wanted)}"]`);
  const isWhole = button?.getAttribute("data-shortcut") === wanted;
  typed = button && !isWhole ? wanted : "";
  if (isWhole && button instanceof HTMLElement) button.click();
  return button != null;
}
