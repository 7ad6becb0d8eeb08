/** The history of people's answers, in which any can be corrected. */

import { call, labeler, latestOnly, messageOf } from "./api.js";
import { fill, h } from "./dom.js";
import { moduleLink, panel, switcher } from "./parts.js";
import { choose, chosen } from "./route.js";
import { moment } from "./words.js";

const PAGE_ROWS = 12;

const whose = h("div", "");
const list = h("ol", "given");
const failure = h("p", { class: "notice failed", role: "alert" });

export const answersElement = panel("History", whose, failure, list);

/** @type {string[]} */
let classes = [];
/** What the list was last drawn from, as JSON. */
let drawnFor = "";

/**
 * @param {"label" | "undo"} operation
 * @param {object} fields
 */
async function change(operation, fields) {
  const sent = labeler().then((name) => call(operation, { labeler: name, ...fields }));
  await sent.then(
    () => fill(failure),
    (error) => fill(failure, `Not saved: ${messageOf(error)}`),
  );
  // The keys are for labelling again, and no longer for the list.
  if (document.activeElement instanceof HTMLSelectElement) document.activeElement.blur();
  drawnFor = "";
  await refreshList();
}

/**
 * @param {GivenLabel} given
 * @param {string} me
 */
function item(given, me) {
  const { id, version, state } = given;
  const options = classes.map((name) =>
    h("option", { value: name, selected: name === given.label }, name),
  );
  const choice = h(
    "select",
    { "aria-label": `Label of ${id}`, "data-key": `class ${given.number}` },
    ...options,
  );
  choice.addEventListener("change", () =>
    change("label", { ids: [id], labels: [choice.value], versions: [version] }),
  );
  const withdraw = {
    class: "quiet",
    title: "Withdraw",
    "aria-label": `Withdraw the label of ${id}`,
    "data-key": `withdraw ${given.number}`,
    onclick: () => change("undo", { ids: [id] }),
  };
  const note = [
    given.labeler,
    given.audit && "audit",
    state !== "holds" && state,
    moment(given.time),
  ];
  return h(
    "li",
    "",
    h(
      "span",
      "about",
      moduleLink(id, `link ${given.number}`),
      h("small", "", note.filter(Boolean).join(" · ")),
    ),
    state === "holds" ? choice : h("span", state, given.label),
    state === "holds" && given.labeler === me && h("button", withdraw, "✕"),
  );
}

const refreshList = latestOnly(
  async () => {
    const me = await labeler();
    const n = Number(chosen("n")) || PAGE_ROWS;
    const { labels } = await call("labels", { n, by: chosen("whose") === "mine" ? me : null });
    return { labels, me, n };
  },
  ({ labels, me, n }) => {
    // Redrawing would close a list of classes under the hand of whoever has opened it.
    const latest = JSON.stringify([labels, me, classes, location.hash]);
    if (latest === drawnFor || document.activeElement instanceof HTMLSelectElement) return;
    drawnFor = latest;
    const more = { onclick: () => choose({ n: String(n + 4 * PAGE_ROWS) }), "data-key": "more" };
    fill(whose, switcher("whose", { all: "Everyone", mine: "Mine" }));
    fill(
      list,
      ...labels.map((given) => item(given, me)),
      labels.length === 0 && h("li", "soft", "Answers appear here, and can be corrected."),
      labels.length === n && h("li", "", h("button", more, "Show more")),
    );
  },
);

/** @param {Status} status */
export function refreshAnswers(status) {
  classes = Object.keys(status.classes);
  return refreshList();
}
