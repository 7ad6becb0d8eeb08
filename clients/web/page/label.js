/** Label: one module at a time, and one key for each answer. */

import { answersElement, refreshAnswers } from "./answers.js";
import { call, labeler, messageOf, setLabeler, showTrouble } from "./api.js";
import { classButtons, heading, keyButton, measureList, pressKey, sourcePane } from "./card.js";
import { fill, h } from "./dom.js";
import { panel, progress, prose } from "./parts.js";
import { chosen, linkWith } from "./route.js";
import { counted, number } from "./words.js";

const NOTABLE = 6;
const SLOW_MS = 400;
const MARKS = { plain: "", done: "✓ ", failed: "⚠ " };

const [front, buttons, standing] = ["front", "answers", ""].map((name) => h("div", name));
const notice = h("p", { class: "notice", role: "status" });
const name = h("input", { id: "labeler", maxlength: 60, spellcheck: "false" });
const sheet = h("section", "panel sheet", front, h("div", "foot", notice, buttons));

/** @type {Desk | undefined} */
let desk;
let busy = false;
let stopped = false;
/** Whether a module has been open in full, where it may have been labelled. */
let opened = false;

/**
 * @param {Desk["notice_kind"]} kind
 * @param {string | null} text
 */
function notify(kind, text) {
  notice.className = `notice ${kind}`;
  fill(notice, text && MARKS[kind] + text);
}

/**
 * While one action is under way others are dropped: they would apply to a module not yet seen.
 * @param {"open" | "answer" | "undo" | "leave"} action
 * @param {object} fields
 */
async function act(action, fields = {}) {
  if (busy) return;
  busy = true;
  const slow = setTimeout(() => notify("plain", "Waiting for the engine…"), SLOW_MS);
  try {
    name.value = await labeler();
    desk = await call(`desk/${action}`, { labeler: name.value, ...fields });
    stopped = action === "leave";
    draw(desk);
    // The module is painted before the history is even asked for.
    const { status } = desk;
    requestAnimationFrame(() => setTimeout(() => refreshAnswers(status).catch(showTrouble)));
  } catch (error) {
    notify("failed", (action === "answer" ? "Not saved: " : "") + messageOf(error));
  } finally {
    busy = false;
    clearTimeout(slow);
  }
}

/** @param {Status} status */
function drawStanding(status) {
  const counts = h(
    "small",
    "",
    `${number(status.labelled)} labelled · ${number(status.pool)} left`,
  );
  fill(standing, panel("Progress", counts, progress(status)));
}

/** @param {Desk} shown */
function drawFront({ card, query, idle, answered }) {
  if (!card || !query) {
    const title = stopped ? `Thank you: ${counted(answered, "answer")}` : "Nothing to ask just now";
    const text = stopped ? "You hold no module, so others are free to take any." : (idle ?? "");
    return fill(front, h("div", "empty", h("h2", "", title), prose(text)));
  }
  fill(
    front,
    heading(card),
    h("p", "why", h("span", "chip accent", "Why this one"), query.why),
    measureList(card.source ? card.measures.slice(0, NOTABLE) : card.measures),
    sourcePane(card),
  );
}

/** @param {Desk} shown */
function draw(shown) {
  const { card, query } = shown;
  drawFront(shown);
  drawStanding(shown.status);
  notify(
    shown.notice_kind,
    shown.notice ?? (card && "Which class is it? One key answers, and u takes that back."),
  );
  fill(
    buttons,
    ...(card
      ? classButtons({ ...card, label: null }, (label) => act("answer", { query, label }))
      : []),
    stopped &&
      h(
        "button",
        { class: "primary", "data-key": "q", "data-shortcut": "c", onclick: () => act("open") },
        h("kbd", "", "c"),
        "Carry on",
      ),
    h(
      "span",
      "others",
      card && keyButton("s", "Skip", () => act("answer", { query })),
      keyButton("u", "Undo", () => act("undo"), { disabled: shown.answered === 0 }),
      card && keyButton("e", "Open", () => location.assign(linkWith({ module: card.id }))),
      card && keyButton("q", "Stop", () => act("leave")),
    ),
  );
}

name.addEventListener("change", async () => {
  const wanted = name.value.trim();
  name.blur();
  if (desk?.query) await act("leave");
  if (wanted) setLabeler(wanted);
  await act("open");
});

addEventListener("pagehide", () => {
  if (desk?.query) call("desk/leave", { labeler: name.value }).catch(showTrouble);
});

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
    const hasReturned = opened && !chosen("module");
    opened = chosen("module") != null;
    if ((!desk?.query || hasReturned) && !stopped) return act("open");
    drawStanding(status);
    await refreshAnswers(status);
  },
  press: (key) => pressKey(sheet, key),
};
