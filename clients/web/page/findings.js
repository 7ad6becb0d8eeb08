/** Findings: the defects that people found, and what has become of each. */

import { call, latestOnly } from "./api.js";
import { keyButton, pressKey } from "./card.js";
import { act, answer, desk, isSame, noticeLine } from "./desk.js";
import { fill, h, moveFocus } from "./dom.js";
import { knownLabeler } from "./labeler.js";
import { LIST_STEPS, moduleLink, panel, switcher } from "./parts.js";
import { project, said } from "./project.js";
import { noteForm } from "./question.js";
import { choose, chosen } from "./route.js";
import { day, moment, place } from "./words.js";

const PAGE_ROWS = 100;
const MOST_FINDINGS = 10000;

/** @type {Record<Finding["state"], [title: string, meaning: string]>} */
const STATES = {
  open: ["Open", "The code is as it was when this was found."],
  changed: ["Changed", "The code has changed since, but by no fix."],
  fixed: ["Fixed", "A fix has changed the code since."],
  removed: ["Removed", "The code is no longer in the project."],
};

const tools = h("div", "tools");
const list = h("ol", { class: "findings", tabindex: -1 });

/** @type {Finding | undefined} the latest that was changed here, which is all that Undo is for */
let touched;

/**
 * @param {Finding} finding
 * @param {Said} [given]
 */
const change = (finding, given) => answer((touched = finding), given);

/** @param {Finding} finding */
function ownButtons(finding) {
  const key = `${finding.version} ${finding.id}`;
  const edit = () => {
    /** @param {string | null} note */
    const save = async (note) => {
      const news = finding.state === "open" ? "" : undefined;
      if ((await change(finding, { label: project.target, note, news })) === "done") end();
    };
    const end = () => fill(buttons, ...choices);
    fill(buttons, noteForm(finding.note, save, end));
  };
  const withdraw = { class: "link", onclick: () => change(finding), "data-key": `withdraw ${key}` };
  const choices = [
    h(
      "button",
      { class: "link", onclick: edit, "data-key": `note ${key}` },
      finding.note ? "Edit the note" : "Add a note",
    ),
    h("button", withdraw, "Withdraw"),
  ];
  const buttons = h("div", "tools", ...choices);
  return buttons;
}

/** @param {Finding} finding */
function item(finding) {
  const { id, version, state, note, labeler, time, fixed_at } = finding;
  const [title, meaning] = STATES[state];
  return h(
    "li",
    "",
    h("span", { class: `chip ${state}`, title: meaning }, title),
    h(
      "div",
      "about",
      moduleLink(id, `${version} ${id}`),
      note ? h("p", "note", note) : h("p", "soft", "No note."),
      h(
        "small",
        "",
        [
          labeler,
          moment(time),
          place(finding),
          fixed_at ? `Last fixed on ${day(fixed_at)}.` : meaning,
        ]
          .filter(Boolean)
          .join(" · "),
      ),
      labeler === knownLabeler() && ownButtons(finding),
    ),
  );
}

/** @param {Replies["findings"]} reply */
function draw({ findings, total }) {
  if (list.querySelector("form")) return;
  /** @param {string | null} state */
  const inState = (state) =>
    findings.filter((finding) => !state || state === "all" || finding.state === state);
  const titles = Object.entries(STATES)
    .filter(([state]) => inState(state).length || state === chosen("state"))
    .map(([state, [title]]) => [state, `${title} (${inState(state).length})`]);
  fill(
    tools,
    switcher("state", { all: `All (${total})`, ...Object.fromEntries(titles) }),
    touched && isSame(desk?.latest, touched) && keyButton("u", "Undo", () => act("undo")),
  );
  const shown = inState(chosen("state"));
  const n = Number(chosen("n")) || PAGE_ROWS;
  const more = { onclick: () => choose({ n: String(n + PAGE_ROWS) }), "data-key": "more" };
  const none = `None yet. A ${project.noun} that someone answers with “${said(project.target)}” is listed here, with their note.`;
  fill(
    list,
    ...shown.slice(0, n).map(item),
    findings.length === 0 && h("li", "soft", none),
    shown.length > n && h("li", "", h("button", more, "Show more")),
  );
}

/** @type {View} */
export const findingsView = {
  title: "Findings",
  element: panel("What people found", tools, noticeLine(), list),
  refresh: latestOnly(() => call("findings", { n: MOST_FINDINGS }), draw),
  press(key) {
    if (key in LIST_STEPS) moveFocus(list, LIST_STEPS[key], "a");
    return key in LIST_STEPS || pressKey(tools, key);
  },
};
