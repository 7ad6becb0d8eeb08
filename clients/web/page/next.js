/** Next: the modules to look at, as a ranked list beside the map. */

import { call, latestOnly } from "./api.js";
import { mapElement, refreshMap } from "./code_map.js";
import { fill, h, moveFocus } from "./dom.js";
import { idParts, LIST_STEPS, panel, riskBadge, switcher } from "./parts.js";
import { defects, densityWords, orderChosen, project, riskTitle, said } from "./project.js";
import { choose, chosen, linkWith } from "./route.js";
import { counted, number, percent, place, sentence } from "./words.js";

/** On a narrow screen the map comes after the list, which must not push it far down. */
const PAGE_ROWS = matchMedia("(max-width: 900px)").matches ? 8 : 25;
const TYPING_PAUSE_MS = 120;
/** About what one person reads closely in a few hours. */
const USUAL_BUDGET = 1000;

const search = h("input", { type: "search", placeholder: "Search  /", "aria-label": "Search" });
const budget = h("input", { type: "number", min: 0, step: 100, placeholder: "any" });
const budgetField = h("label", "budget", "Read", budget, "lines");
const order = h("div", "");
const list = h("div", { class: "ranking", tabindex: -1 });
const count = h("small", { role: "status" });
const [promise, caution] = ["soft promise", "caution"].map((name) => h("p", name));

const searched = () => chosen("search")?.trim();

/** A search looks everywhere, so no budget cuts it short. 0 is no budget. */
function budgetChosen() {
  const usual = project.settings.scan?.per === "function" ? USUAL_BUDGET : 0;
  return project.size ? Math.max(Math.floor(Number(chosen("budget") ?? usual)) || 0, 0) : 0;
}

const chooseTyped = () =>
  choose({
    search: search.value,
    budget: budgetField.hidden ? null : budget.value || "0",
    n: null,
  });

let typingTimer = 0;
for (const field of [search, budget]) {
  field.addEventListener("input", () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(chooseTyped, TYPING_PAUSE_MS);
  });
}
search.addEventListener("keydown", async (event) => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  clearTimeout(typingTimer);
  chooseTyped();
  // The focus goes to the first result, and not to what was listed before the search.
  if (listedFor === searched()) moveFocus(list, 1);
  else wantsFocus = true;
});

/** @type {string | undefined} the search that the list shows */
let listedFor;
let wantsFocus = false;

export const focusSearch = () => search.focus();

/**
 * @param {Ranked} module
 * @param {number} index
 */
const row = (module, index) =>
  h(
    "a",
    { href: linkWith({ module: module.id }), "data-key": `module ${module.id}` },
    h("small", "rank", number(index + 1)),
    riskBadge(module.risk),
    h(
      "span",
      "about",
      h("span", "name", ...idParts(module.id)),
      h("small", "", [place(module), module.why].filter(Boolean).join(" · ")),
    ),
    module.label && h("span", "chip", said(module.label)),
    h(
      "small",
      "size",
      module.size != null && h("span", "", counted(module.size, "line")),
      orderChosen() === "density" && h("span", "density", densityWords(module.density)),
    ),
  );

function whyEmpty() {
  if (searched()) return `No ${project.noun} matches.`;
  if (budgetChosen()) return `No unlabelled ${project.noun} here fits in so few lines.`;
  return `Every ${project.noun} here has a label, so none is left to rank.`;
}

/** @param {Budget} spent */
function pastWords({ share, past }) {
  const size = `This is ${percent(share)} of the code. `;
  if (!past) return size;
  const range = `${percent(past.low)} to ${percent(past.high)}`;
  return `${size}Over the last year, such a list held ${percent(past.found)} of the ${defects()} that followed (${range}). `;
}

/** @param {Replies["next"]} reply */
function drawList({ modules, matched, budget: spent }) {
  const isBudgeted = spent != null;
  const rows = Number(chosen("n")) || (isBudgeted ? 4 * PAGE_ROWS : PAGE_ROWS);
  const more = () => choose({ n: String(rows + 2 * PAGE_ROWS) });
  const hasMore = (isBudgeted ? modules.length : matched) > rows;
  const amount = isBudgeted
    ? `${counted(modules.length, project.noun)} in ${counted(spent.used, "line")}`
    : `${number(matched)} ${searched() ? "found in the whole project" : "unlabelled"}`;
  fill(count, amount);
  fill(promise, spent && pastWords(spent), `At the left: ${riskTitle().toLowerCase()}.`);
  fill(
    list,
    ...modules.slice(0, rows).map(row),
    modules.length === 0 && h("p", "soft", whyEmpty()),
    hasMore && h("button", { onclick: more, "data-key": "more" }, "Show more"),
  );
  listedFor = searched();
  if (wantsFocus && document.activeElement === search) moveFocus(list, 1);
  wantsFocus = false;
}

const refreshList = latestOnly(() => {
  const [by, n] = [orderChosen(), Number(chosen("n")) || PAGE_ROWS];
  if (searched()) return call("next", { by, n, search: searched(), labelled: true });
  const amount = budgetChosen() ? { budget: budgetChosen() } : { n };
  return call("next", { by, under: chosen("under"), ...amount });
}, drawList);

/** @type {View} */
export const nextView = {
  title: "Next",
  element: h(
    "div",
    "pair next",
    panel(
      "Read these next",
      count,
      h("div", "tools", search, budgetField, order),
      promise,
      caution,
      list,
    ),
    mapElement,
  ),
  async refresh({ mode, evidence }) {
    if (document.activeElement !== search) search.value = chosen("search") ?? "";
    if (document.activeElement !== budget) budget.value = String(budgetChosen() || "");
    budgetField.hidden = !project.size;
    const orders = { risk: "By risk", density: "By risk per line" };
    fill(order, project.size && switcher("by", orders, orderChosen()));
    const isDoubted = mode === "commissioning" || evidence.decides === "size";
    fill(caution, isDoubted && `○ ${sentence(evidence.summary)}`);
    await refreshList();
    await refreshMap();
  },
  press(key) {
    if (key in LIST_STEPS) moveFocus(list, LIST_STEPS[key]);
    return key in LIST_STEPS;
  },
};
