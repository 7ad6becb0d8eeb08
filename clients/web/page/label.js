/** Label: one module at a time, and one key for each answer. */

import { answersElement, refreshAnswers } from "./answers.js";
import { call, showTrouble } from "./api.js";
import {
  fixList,
  heading,
  keyButton,
  measureList,
  newsBanner,
  pressKey,
  sourcePane,
} from "./card.js";
import { act, answer, desk, deskListeners, isSame, noticeLine } from "./desk.js";
import { fill, h } from "./dom.js";
import { keepLabeler, knownLabeler } from "./labeler.js";
import { panel, progress, prose } from "./parts.js";
import { project, riskTitle } from "./project.js";
import { drawQuestion } from "./question.js";
import { linkWith } from "./route.js";
import { counted, number, percent } from "./words.js";

const NOTABLE_MEASURES = 6;
const LAST_FIXES = 3;

const [front, news, asking, standing] = ["front", "", "asking", ""].map((name) => h("div", name));
const name = h("input", { id: "labeler", maxlength: 60, spellcheck: "false" });
const sheet = h(
  "section",
  { class: "panel sheet", tabindex: -1 },
  front,
  h("div", "foot", news, noticeLine(), asking),
);

/** @type {Card | null} */
let shown = null;
let stopped = false;

/** @param {Status} status */
function drawStanding(status) {
  const counts = `${number(status.labelled)} labelled · ${number(status.pool)} left`;
  const size = desk?.lines ? `, ${counted(desk.lines, "line")} in all` : "";
  const sitting = desk?.labelled
    ? h("p", "", `You have read ${counted(desk.labelled, project.noun)}${size}.`)
    : null;
  fill(standing, panel("Progress", h("small", "", counts), progress(status), sitting));
}

/** @param {Desk} desk */
const undoButton = ({ answered }) =>
  keyButton("u", "Undo", () => act("undo"), { disabled: answered === 0 });

/** @param {Desk} desk */
function drawIdle(desk) {
  const title = stopped
    ? `Thank you: ${counted(desk.answered, "answer")}`
    : "Nothing to ask just now";
  const text = stopped ? "You hold no module, so others are free to take any." : (desk.idle ?? "");
  fill(front, h("div", "empty", h("h2", "", title), prose(text)));
  const buttons = [
    stopped && keyButton("c", "Carry on", () => act("open"), { class: "primary" }),
    desk.only_skipped && keyButton("r", "Bring back the skipped", () => act("unskip")),
    h("span", "others", undoButton(desk)),
  ];
  fill(asking, h("div", "answers", ...buttons));
}

/**
 * @param {Card} card
 * @param {string} why
 */
function drawFront(card, why) {
  const risk = card.fixes && h("small", "period", `${riskTitle()}: ${percent(card.risk)}`);
  const measures = card.source ? card.measures.slice(0, NOTABLE_MEASURES) : card.measures;
  fill(
    front,
    heading(card),
    h("p", "why", h("span", "chip accent", "Why this one"), h("span", "", why, risk)),
    card.fixes ? fixList(card.fixes, LAST_FIXES) : measureList(measures),
    sourcePane(card),
  );
}

/** @param {Desk} desk */
function draw(desk) {
  const { card, query } = desk;
  const isNew = !isSame(card, shown);
  shown = card;
  if (document.activeElement !== name) name.value = knownLabeler() ?? "";
  name.disabled = project.key_holder != null;
  if (desk.status) drawStanding(desk.status);
  fill(news, card && desk.notice_kind !== "held" && newsBanner(card));
  if (!card || !query) return drawIdle(desk);
  if (isNew) {
    drawFront(card, query.why);
    call("desk/ahead", { labeler: knownLabeler() }).catch(showTrouble);
  }
  const open = () => location.assign(linkWith({ module: card.id, version: String(card.version) }));
  drawQuestion(
    asking,
    card,
    (said) => answer(card, { ...said, news: card.news }),
    keyButton("s", "Skip", () => answer(card, { skip: true }), { "data-key": `s ${card.id}` }),
    undoButton(desk),
    keyButton("e", "Open", open),
    keyButton("q", "Stop", () => act("leave")),
  );
}

deskListeners.push((desk, action) => {
  if (action === "open" || action === "leave") stopped = action === "leave";
  draw(desk);
});

name.addEventListener("change", async () => {
  const wanted = name.value.trim();
  sheet.focus();
  if (desk?.query) await act("leave");
  if (wanted) keepLabeler(wanted);
  await act("open");
  await refreshAnswers();
});

addEventListener("pagehide", () => desk?.query && act("leave").catch(showTrouble));

/** @type {View} */
export const labelView = {
  title: "Label",
  element: h(
    "div",
    "labelling",
    sheet,
    h("div", "stack", standing, h("label", "labeler", "Labelling as", name), answersElement),
  ),
  async refresh(status) {
    // A module on the screen stays there, whatever else changes, until it is answered.
    if (!desk?.query && !stopped) await act("open");
    else drawStanding(status);
    await refreshAnswers();
  },
  press: (key) => pressKey(sheet, key),
};
