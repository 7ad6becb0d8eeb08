/** The parts of a module's card: its heading, measures, source and the buttons that label it. */

import { h } from "./dom.js";
import { bar, idParts } from "./parts.js";
import { number, place } from "./words.js";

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
    const line = source.first + start + offset;
    const parts = spans.map(([kind, text]) => (kind ? h("span", SPAN_CLASSES[kind], text) : text));
    return h("div", { "data-line": line, class: line === marked && "marked" }, ...parts);
  });

/**
 * Lines come in blocks. Those out of sight are filled a moment later, and laid out only when they
 * scroll into view, so that a long file is as quick to appear as a short one.
 * @param {Card} card
 */
export function sourcePane({ source, line }) {
  if (!source) return null;
  const home = Math.min((line ?? 0) - source.first, source.lines.length);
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
  const last = source.first + source.lines.length - 1;
  const cut =
    source.lines.length < source.total && `Lines ${source.first} to ${last} of ${source.total}.`;
  const properties = {
    class: "source",
    tabindex: 0,
    role: "region",
    "aria-label": "Source",
    "data-key": "source",
  };
  const pane = h("div", properties, ...blocks, cut && h("small", "", cut));
  queueMicrotask(() => line && scrollSource(pane, home - CONTEXT_LINES));
  return pane;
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

/**
 * @param {Card} card
 * @param {(name: string) => void} answer
 */
export const classButtons = (card, answer) =>
  card.classes.map(({ name, key }) =>
    keyButton(key, name, () => answer(name), {
      class: name === card.target ? "answer target" : "answer",
      "aria-pressed": name === card.label && "true",
    }),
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
