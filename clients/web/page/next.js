/** Next: the modules to look at, as a ranked list beside the map. */

import { call, latestOnly } from "./api.js";
import { mapElement, refreshMap } from "./code_map.js";
import { fill, h, moveFocus } from "./dom.js";
import { idParts, panel, riskBadge, switcher } from "./parts.js";
import { choose, chosen, linkWith } from "./route.js";
import { counted, number, place } from "./words.js";

/** On a narrow screen the map comes after the list, which must not push it far down. */
const PAGE_ROWS = matchMedia("(max-width: 900px)").matches ? 8 : 25;
const TYPING_PAUSE_MS = 120;

/** @type {ByName<number>} */
const STEPS = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

const search = h("input", {
  type: "search",
  placeholder: "Search modules  /",
  "aria-label": "Search modules",
});
const [order, list] = ["", "ranking"].map((name) => h("div", name));
const count = h("small", { role: "status" });
const caution = h("p", "caution");

let typingTimer = 0;
search.addEventListener("input", () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => choose({ search: search.value, n: null }), TYPING_PAUSE_MS);
});
search.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  moveFocus(list, 1);
  event.preventDefault();
});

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
    module.size != null && h("small", "size", counted(module.size, "line")),
  );

/** @param {Replies["next"]} reply */
function drawList({ modules, matched }) {
  const more = () => choose({ n: String(modules.length + 2 * PAGE_ROWS) });
  const isNarrowed = chosen("search") || chosen("under");
  const none = isNarrowed
    ? "No unlabelled module matches."
    : "Every module has a label, so none is left to rank.";
  fill(count, `${number(matched)} unlabelled`);
  fill(
    list,
    ...modules.map(row),
    matched === 0 && h("p", "soft", none),
    matched > modules.length && h("button", { onclick: more, "data-key": "more" }, "Show more"),
  );
}

const refreshList = latestOnly(() => {
  const n = Number(chosen("n")) || PAGE_ROWS;
  return call("next", { n, by: chosen("by"), search: chosen("search"), under: chosen("under") });
}, drawList);

/** @type {View} */
export const nextView = {
  title: "Next",
  element: h(
    "div",
    "pair next",
    panel("Look at these next", count, h("div", "tools", search, order), caution, list),
    mapElement,
  ),
  async refresh(status) {
    if (document.activeElement !== search) search.value = chosen("search") ?? "";
    fill(order, switcher("by", { risk: "By risk", density: "By risk per line" }));
    fill(
      caution,
      status.mode === "commissioning" &&
        "○ The model is not yet proven, so take this order as a first guess.",
    );
    await refreshList();
    await refreshMap();
  },
  press(key) {
    if (key in STEPS) moveFocus(list, STEPS[key]);
    return key in STEPS;
  },
};
