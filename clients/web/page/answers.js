/** The history of people's answers and of one's own skips, in which any can be changed. */

import { call, latestOnly } from "./api.js";
import { answer } from "./desk.js";
import { fill, h, moveFocus } from "./dom.js";
import { labeler } from "./labeler.js";
import { moduleLink, panel, switcher } from "./parts.js";
import { project, said } from "./project.js";
import { choose, chosen } from "./route.js";
import { moment, place } from "./words.js";

const PAGE_ROWS = 12;

/** @type {ByName<number>} */
const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

const whose = h("div", "");
const list = h("ol", { class: "given", tabindex: -1 });

export const answersElement = panel("History", whose, list);

/** @type {number | null} the label whose list of classes is open */
let correcting = null;

/**
 * @param {Placed & Versioned} module
 * @param {string} key
 * @param {(string | false | null)[]} facts
 */
const about = (module, key, ...facts) =>
  h(
    "span",
    "about",
    moduleLink(module.id, `link ${key}`, module.version),
    h(
      "small",
      "",
      [place(module), `version ${module.version}`, ...facts].filter(Boolean).join(" · "),
    ),
  );

/**
 * @param {Versioned} module
 * @param {string} key
 * @param {string} what
 */
const withdrawButton = (module, key, what) =>
  h(
    "button",
    {
      class: "quiet withdraw",
      title: "Withdraw",
      "aria-label": `Withdraw the ${what} of ${module.id}`,
      "data-key": `withdraw ${key}`,
      onclick: () => answer(module),
    },
    "✕",
  );

/**
 * Arrows only move among the classes. Nothing is saved until one is chosen.
 * @param {GivenLabel} given
 */
function classChoice(given) {
  const isOpen = correcting === given.number;
  const toggle = () => {
    correcting = isOpen ? null : given.number;
    refreshAnswers();
  };
  const buttons = project.classes.map(({ name, said }) => {
    const pick = () => {
      toggle();
      if (name !== given.label) answer(given, { label: name });
    };
    const properties = { "data-key": `class ${given.number} ${name}`, value: name, onclick: pick };
    return h("button", { ...properties, "aria-pressed": String(name === given.label) }, said);
  });
  const opener = {
    class: "correct",
    "aria-label": `Correct the label of ${given.id}`,
    "aria-expanded": String(isOpen),
    "data-key": `class ${given.number}`,
    onclick: toggle,
  };
  const choice = h("span", "choice", h("button", opener, `${said(given.label)} ▾`));
  if (isOpen) choice.append(...buttons);
  choice.addEventListener("keydown", (event) => {
    if (event.key in STEPS && isOpen) moveFocus(choice, STEPS[event.key]);
    else if (event.key === (isOpen ? "Escape" : "ArrowDown")) toggle();
    else return;
    event.preventDefault();
  });
  return choice;
}

/**
 * @param {GivenLabel} given
 * @param {string} me
 */
function labelItem(given, me) {
  const { state, audit, time } = given;
  const [key, holds] = [String(given.number), state === "holds"];
  return h(
    "li",
    "",
    about(given, key, given.labeler, audit && "audit", !holds && state, moment(time), given.note),
    holds ? classChoice(given) : h("span", state, said(given.label)),
    holds && given.labeler === me && withdrawButton(given, key, "label"),
  );
}

/** @param {Placed & Versioned} skip */
const skipItem = (skip) =>
  h(
    "li",
    "",
    about(skip, skip.id),
    h("span", "soft", "skipped"),
    withdrawButton(skip, skip.id, "skip"),
  );

export const refreshAnswers = latestOnly(
  async () => {
    const me = await labeler();
    const n = Number(chosen("n")) || PAGE_ROWS;
    const own = await call("labels", { n, by: me });
    const labels = chosen("whose") === "mine" ? own.labels : (await call("labels", { n })).labels;
    return { labels, skips: own.skips, me, n };
  },
  ({ labels, skips, me, n }) => {
    const items =
      chosen("whose") === "skipped"
        ? skips.slice(0, n).map(skipItem)
        : labels.map((given) => labelItem(given, me));
    const more = { onclick: () => choose({ n: String(n + 4 * PAGE_ROWS) }), "data-key": "more" };
    fill(whose, switcher("whose", { all: "Everyone", mine: "Mine", skipped: "Skipped" }));
    fill(
      list,
      ...items,
      items.length === 0 && h("li", "soft", "None yet. What appears here can be changed."),
      items.length === n && h("li", "", h("button", more, "Show more")),
    );
  },
);
