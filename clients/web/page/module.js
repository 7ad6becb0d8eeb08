/** A module in full, over whichever view is open: its measures, versions, labels and source. */

import { call, labeler, latestOnly, messageOf } from "./api.js";
import { classButtons, heading, keyButton, measureList, pressKey, sourcePane } from "./card.js";
import { fill, find, h } from "./dom.js";
import { riskBadge, table } from "./parts.js";
import { choose, chosen } from "./route.js";
import { moment, number } from "./words.js";

const dialog = /** @type {HTMLDialogElement} */ (find("#module"));
const [top, source, facts] = ["stack", "", "stack"].map((name) => h("div", name));
const failure = h("p", { class: "notice failed", role: "alert" });
const close = h(
  "button",
  { class: "quiet close", "aria-label": "Close", onclick: () => dialog.close() },
  "✕",
);
dialog.append(h("div", "stack", close, top, failure, source, facts));
dialog.addEventListener(
  "close",
  () => chosen("module") && !dialog.open && choose({ module: null }),
);
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

/** @type {Card | null} */
let shown = null;

/**
 * @param {"label" | "undo"} operation
 * @param {object} fields
 */
async function change(operation, fields) {
  try {
    await call(operation, { labeler: await labeler(), ...fields });
    fill(failure);
    await refreshModule();
  } catch (error) {
    fill(failure, `Not saved: ${messageOf(error)}`);
  }
}

/** @param {Card} card */
function drawTop(card) {
  const ids = [card.id];
  const isAnswered = card.labels.some((given) => given.labeler && given.state === "holds");
  fill(
    top,
    heading(card),
    h("p", "why", riskBadge(card.risk), card.removed ? "This module has been removed." : card.why),
    h(
      "div",
      "answers",
      ...classButtons(card, (name) =>
        change("label", { ids, labels: [name], versions: [card.version] }),
      ),
      isAnswered && keyButton("u", "Undo", () => change("undo", { ids })),
    ),
  );
}

/** @param {Card} card */
function drawFacts(card) {
  const versions = card.versions.map(({ version, size, label }) => [
    `${version}${version === card.version ? " (shown)" : ""}`,
    number(size),
    label ?? "–",
  ]);
  const labels = card.labels.map((given) => [
    h("span", given.state, given.label),
    given.labeler ?? `feed ${given.feed}`,
    String(given.version),
    given.state,
    moment(given.time),
  ]);
  fill(
    facts,
    h("h2", "", "Measures"),
    measureList(card.measures),
    h("h2", "", "Versions"),
    table(["Version", ">Size", ">Label"], versions),
    h("h2", "", "Labels"),
    labels.length
      ? table(["Label", "By", ">Version", "State", ">When"], labels)
      : h("p", "soft", "No one has labelled it yet."),
  );
}

/** @param {Card | string | null} card or why there is none */
function draw(card) {
  if (card == null) {
    shown = null;
    dialog.close();
    return;
  }
  if (!dialog.open) {
    for (const part of [top, failure, source, facts]) fill(part);
    dialog.showModal();
  }
  if (typeof card === "string") return fill(failure, card);
  if (card.id !== shown?.id || card.version !== shown.version) fill(source, sourcePane(card));
  shown = card;
  drawTop(card);
  drawFacts(card);
}

/** Opens, updates or closes it, as the address has it. */
export const refreshModule = latestOnly(async () => {
  const id = chosen("module");
  // While it is open it keeps to one version, so that an answer is to what was read.
  const version = id === shown?.id ? shown?.version : null;
  return id ? call("card", { id, version }).catch(messageOf) : null;
}, draw);

/** @param {string} key */
export const pressInModule = (key) => pressKey(dialog, key);
