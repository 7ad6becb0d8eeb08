/** A module in full, over whichever view is open: its source, fixes, measures and labels. */

import { call, latestOnly, messageOf } from "./api.js";
import {
  fixList,
  heading,
  keyButton,
  measureList,
  newsBanner,
  pressKey,
  sourcePane,
} from "./card.js";
import { act, answer, desk, isSame, noticeLine, notify } from "./desk.js";
import { fill, find, h } from "./dom.js";
import { knownLabeler } from "./labeler.js";
import { riskBadge, table } from "./parts.js";
import { riskTitle, said } from "./project.js";
import { drawQuestion } from "./question.js";
import { choose, chosen, leaveModule } from "./route.js";
import { moment, number } from "./words.js";

const LAST_FIXES = 10;

const dialog = /** @type {HTMLDialogElement} */ (find("#module"));
const [top, source, asking, facts] = ["stack", "", "asking", "stack"].map((name) => h("div", name));
const close = h(
  "button",
  { class: "quiet close", "aria-label": "Close", onclick: () => dialog.close() },
  "✕",
);
dialog.append(h("div", "stack", close, top, source, asking, noticeLine(), facts));
dialog.addEventListener("close", () => chosen("module") && !dialog.open && leaveModule());
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

/** @type {Card | null} */
let shown = null;
/** The news that it opened with. Later news may have appeared unnoticed. */
let newsRead = "";

/** @param {Card} card */
function drawAsking(card) {
  /** @param {Said} given */
  const give = (given) => answer(card, { ...given, news: newsRead });
  const undo = isSame(desk?.latest, card)
    ? keyButton("u", "Undo", () => act("undo"))
    : card.own && keyButton("u", "Withdraw my answer", () => answer(card));
  drawQuestion(asking, card, give, undo);
}

/** @param {Card} card */
function drawFacts(card) {
  const versions = card.versions.map(({ version, size, label }) => {
    const open = { class: "link", onclick: () => choose({ version: String(version) }) };
    return [
      version === card.version ? `${version} (shown)` : h("button", open, String(version)),
      number(size),
      label ? said(label) : "–",
    ];
  });
  const labels = card.labels.map((given) => [
    h("span", "name", h("span", given.state, said(given.label)), given.note && `: ${given.note}`),
    given.labeler ?? `feed ${given.feed}`,
    String(given.version),
    given.state,
    moment(given.time),
  ]);
  fill(
    facts,
    card.fixes && fixList(card.fixes, LAST_FIXES),
    h("h2", "", "Labels"),
    labels.length
      ? table(["Label", "By", ">Version", "State", ">When"], labels)
      : h("p", "soft", "No one has labelled it yet."),
    h("h2", "", "Measures"),
    measureList(card.measures),
    h("h2", "", "Versions"),
    table(["Version", ">Size", ">Label"], versions),
  );
}

/** @param {Card | string} card or why there is none */
function draw(card) {
  if (!chosen("module")) return;
  if (!dialog.open) {
    for (const part of [top, source, asking, facts]) fill(part);
    notify("plain", null);
    dialog.showModal();
  }
  if (typeof card === "string") return notify("failed", card);
  if (!isSame(card, shown)) {
    fill(source, sourcePane(card));
    newsRead = card.news;
  }
  shown = card;
  const why = h("span", "", card.why, h("small", "period", riskTitle()));
  fill(top, heading(card), h("p", "why", riskBadge(card.risk), why), newsBanner(card));
  drawAsking(card);
  drawFacts(card);
}

const load = latestOnly(() => {
  const id = chosen("module");
  // While it is open it keeps to one version, so that an answer is to what was read.
  const version = Number(chosen("version")) || (id === shown?.id ? shown?.version : null);
  return call("card", { id, version, labeler: knownLabeler() }).catch(messageOf);
}, draw);

/** Opens, updates or closes it, as the address has it. */
export async function refreshModule() {
  if (chosen("module")) return load();
  shown = null;
  dialog.close();
}

/** @param {string} key */
export const pressInModule = (key) => pressKey(dialog, key);
