/** The page's frame: its tabs, its keys, and the polling that keeps it live. */

import { call, showTrouble } from "./api.js";
import { compareView } from "./compare.js";
import { fill, find, h } from "./dom.js";
import { labelView } from "./label.js";
import { pressInModule, refreshModule } from "./module.js";
import { focusSearch, nextView } from "./next.js";
import { overviewView } from "./overview.js";
import { commands, emptyState, modeChip } from "./parts.js";
import { chosen } from "./route.js";

const POLL_MS = 700;

/** @type {Map<string, View>} */
const VIEWS = new Map([
  ["overview", overviewView],
  ["next", nextView],
  ["label", labelView],
  ["compare", compareView],
]);

const welcome = emptyState(
  "No modules yet",
  h("p", "", "Bring some in from a terminal, and this page fills as they arrive."),
  commands(
    ["riffle scan", "Measures this git repository, and learns from its fixes"],
    ["riffle feed measures.csv", "Reads a table with one module a row"],
    ["lizard --csv . | riffle feed", "Takes a parser's output as it is"],
  ),
);
const keysDialog = /** @type {HTMLDialogElement} */ (find("#keys"));

/** @type {Status | undefined} */
let status;
/** The status, as JSON, that the page was last drawn for. */
let drawnFor = "";

const viewName = () => [...VIEWS.keys()].find((name) => name === chosen("view")) ?? "overview";
const currentView = () => VIEWS.get(viewName()) ?? overviewView;

function drawTabs() {
  const tabs = [...VIEWS].map(([name, { title }]) => {
    const current = name === viewName() && "page";
    return h("a", { href: `#view=${name}`, "aria-current": current, "data-key": name }, title);
  });
  fill(find("nav"), ...tabs);
  document.title = `${currentView().title} · riffle`;
}

async function draw() {
  if (!status) return;
  const view = currentView();
  const isEmpty = status.rows + status.reference + status.eras === 0;
  const shown = isEmpty ? welcome : view.element;
  fill(find("#mode"), !isEmpty && modeChip(status.mode));
  if (!shown.isConnected) {
    fill(find("main"), shown);
    scrollTo(0, 0);
  }
  if (!isEmpty) await Promise.all([view.refresh(status), refreshModule()]);
}

/** @param {unknown} error */
function fail(error) {
  showTrouble(error);
  drawnFor = "";
}

/** Whether a click is under way, which a redrawing would lose. */
const isHandled = () => document.querySelector("a:active, button:active") != null;

/** No event tells of unlabelled rows that arrive, so the page follows `status`. */
async function poll() {
  try {
    if (!(document.hidden || isHandled()) || !status) {
      status = await call("status");
      const latest = JSON.stringify(status);
      if (latest !== drawnFor) await draw();
      drawnFor = latest;
      showTrouble(null);
    }
  } catch (error) {
    fail(error);
  }
  setTimeout(poll, POLL_MS);
}

/** @param {number} step */
function turnView(step) {
  const names = [...VIEWS.keys()];
  location.hash = `view=${names.at((names.indexOf(viewName()) + step) % names.length)}`;
}

/** @type {ByName<() => void>} */
const PAGE_KEYS = {
  "[": () => turnView(-1),
  "]": () => turnView(1),
  "?": () => keysDialog.showModal(),
  "/": () => {
    if (viewName() !== "next") location.hash = "view=next";
    fill(find("main"), nextView.element);
    focusSearch();
  },
};

/** @param {KeyboardEvent} event */
function press(event) {
  const { key, target } = event;
  const isTyping = target instanceof HTMLInputElement;
  const isChord = event.metaKey || event.ctrlKey !== event.altKey;
  // A key that is held down must not answer for modules that no one has seen.
  const isHeld = event.repeat && /^[^jk]$/.test(key);
  if (isTyping || isChord || isHeld || keysDialog.open) return;
  // In the history's list of classes, a letter meant for this module would correct another.
  if (target instanceof HTMLSelectElement && /^\S$/.test(key)) {
    target.blur();
    event.preventDefault();
  }
  if (chosen("module")) {
    if (pressInModule(key)) event.preventDefault();
  } else if (currentView().press?.(key) || key in PAGE_KEYS) {
    PAGE_KEYS[key]?.();
    event.preventDefault();
  }
}

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  draw().catch(fail);
}

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const keptTheme = localStorage.getItem("theme");
setTheme(keptTheme ? keptTheme === "dark" : darkSystem.matches);
darkSystem.addEventListener("change", () => setTheme(darkSystem.matches));
find("#theme").addEventListener("click", () => {
  const dark = document.documentElement.dataset.theme !== "dark";
  localStorage.setItem("theme", dark ? "dark" : "light");
  setTheme(dark);
});
find("#help").addEventListener("click", () => keysDialog.showModal());
keysDialog.addEventListener("click", () => keysDialog.close());
addEventListener("keydown", press);
addEventListener("hashchange", () => {
  drawTabs();
  draw().catch(fail);
});
drawTabs();
poll();
