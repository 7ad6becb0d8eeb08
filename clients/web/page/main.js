/** The page's frame: its tabs, its keys, and the polling that keeps it live. */

import { call, showTrouble } from "./api.js";
import { compareView } from "./compare.js";
import { desk, deskListeners, notify } from "./desk.js";
import { fill, find, h } from "./dom.js";
import { findingsView } from "./findings.js";
import { labelView } from "./label.js";
import { pressInModule, refreshModule } from "./module.js";
import { focusSearch, nextView } from "./next.js";
import { overviewView } from "./overview.js";
import { commands, emptyState, modeChip } from "./parts.js";
import { project, readProject } from "./project.js";
import { chosen } from "./route.js";

const POLL_MS = 700;
const LATE_MS = 5000;
const [DOUBLE_CLICK_MS, DOUBLE_CLICK_PIXELS] = [500, 8];

/** @type {Map<string, View>} */
const VIEWS = new Map([
  ["overview", overviewView],
  ["next", nextView],
  ["label", labelView],
  ["findings", findingsView],
  ["compare", compareView],
]);

const welcome = () =>
  emptyState(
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
/** The status and settings, as JSON, that the page was last drawn for. */
let drawnFor = "";

const viewName = () => [...VIEWS.keys()].find((name) => name === chosen("view")) ?? "overview";
const currentView = () => VIEWS.get(viewName()) ?? overviewView;

/** A scan has nothing to compare with until reference rows are fed. */
const offeredViews = () =>
  [...VIEWS.keys()].filter(
    (name) =>
      name !== "compare" || name === viewName() || !project?.settings.scan || status?.reference,
  );

function drawTabs() {
  const tabs = offeredViews().map((name) => {
    const current = name === viewName() && "page";
    const properties = { href: `#view=${name}`, "aria-current": current, "data-key": name };
    return h("a", properties, VIEWS.get(name)?.title);
  });
  fill(find("nav"), ...tabs);
  document.title = `${currentView().title} · riffle`;
}

async function draw() {
  drawTabs();
  if (!status || !project) return;
  const view = currentView();
  const isEmpty = status.rows + status.reference + status.eras === 0 && !desk?.query;
  fill(find("#mode"), !isEmpty && modeChip(status.mode));
  if (isEmpty) return fill(find("main"), welcome());
  const isNew = !view.element.isConnected;
  if (isNew) {
    fill(find("main"), view.element);
    scrollTo(0, 0);
    notify("plain", null);
  }
  // Under an open module the view stands still, so that the focus can return to where it was.
  await Promise.all([refreshModule(), (isNew || !chosen("module")) && view.refresh(status)]);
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
  const late = setTimeout(showTrouble, LATE_MS, "Still waiting, so this page may be out of date.");
  try {
    if (!(document.hidden || isHandled()) || !status) {
      status = await call("status");
      await readProject();
      const latest = JSON.stringify([status, project]);
      if (latest !== drawnFor) await draw();
      drawnFor = latest;
      showTrouble(null);
    }
  } catch (error) {
    fail(error);
  }
  clearTimeout(late);
  setTimeout(poll, POLL_MS);
}

/** @param {number} step */
function turnView(step) {
  const names = offeredViews();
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
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const isTyping = event.target instanceof HTMLInputElement;
  const isChord = event.metaKey || event.ctrlKey !== event.altKey;
  // A key that is held down must not answer for modules that no one has seen.
  const isOnButton = event.target instanceof HTMLButtonElement;
  if (event.repeat && (key === "Enter" || (key === " " && isOnButton))) event.preventDefault();
  const isHeld = event.repeat && /^[^jk]$/.test(key);
  if (isTyping || isChord || isHeld || keysDialog.open) return;
  if (chosen("module")) {
    if (pressInModule(key)) event.preventDefault();
  } else if (currentView().press?.(key) || key in PAGE_KEYS) {
    PAGE_KEYS[key]?.();
    event.preventDefault();
  }
}

/** @type {MouseEvent | undefined} */
let lastClick;

/**
 * The second click of a double click would land on whatever the first one brought there.
 * @param {PointerEvent} event
 */
function dropRepeatedClick(event) {
  if (event.detail === 0 || event.pointerType === "") return; // by a key
  const last = lastClick;
  lastClick = event;
  const isRepeated =
    last &&
    event.timeStamp - last.timeStamp < DOUBLE_CLICK_MS &&
    Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_CLICK_PIXELS;
  if (event.detail === 1 && !isRepeated) return;
  event.preventDefault();
  event.stopPropagation();
  // It has also taken the focus there, and Space would then press that.
  if (document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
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
addEventListener("click", dropRepeatedClick, { capture: true });
addEventListener("hashchange", () => draw().catch(fail));
// A new note or a skip changes nothing in `status`. The next module is painted first.
deskListeners.push((_, action) => {
  if (action !== "open") requestAnimationFrame(() => setTimeout(() => draw().catch(fail)));
});
poll();
