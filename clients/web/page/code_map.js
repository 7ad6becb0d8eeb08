/** The code base by folder, sized by lines and coloured by risk. */

import { call, latestOnly } from "./api.js";
import { fill, h, moveFocus } from "./dom.js";
import { panel, RISK_STEPS, riskClass } from "./parts.js";
import { chosen, linkWith } from "./route.js";
import { squarify, sum } from "./treemap.js";
import { counted, number, percent } from "./words.js";

/** @typedef {import("./treemap.js").Box} Box */

const LEAST_OPENED_SHARE = 0.04;
const MOST_OPENED = 10;
/** From this many on, the top level is shown while its folders are read. */
const MANY_MODULES = 20000;
/** An opened folder's frame, in pixels. */
const [TITLE, RIM] = [21, 3];

/** @type {ByName<number>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const HINT =
  "Area is size, and colour is risk, of labelled modules too. Open a folder to narrow the list.";

const trail = h("div", { class: "trail", role: "navigation", "aria-label": "Folder" });
const caption = h("small", "caption", HINT);
const omitted = h("small", "");
const tiles = h("div", { class: "tiles", role: "group", "aria-label": "Map" });
const steps = RISK_STEPS.map((step) => h("span", riskClass(step), `${percent(step)}+`));

export const mapElement = panel("Map", h("div", "scale", ...steps), trail, tiles, caption, omitted);

/** @type {Folders | undefined} */
let shown;
new ResizeObserver(draw).observe(tiles);
tiles.addEventListener("mouseleave", () => fill(caption, HINT));
tiles.addEventListener("keydown", (event) => {
  if (!(event.key in STEPS)) return;
  moveFocus(tiles, STEPS[event.key]);
  event.preventDefault();
  event.stopPropagation();
});

/** @param {FolderEntry} entry */
const weightOf = (entry) => Math.max(entry.size || entry.modules, 1);

/**
 * @param {FolderEntry} entry
 * @param {Box} box
 * @param {boolean} isOpened
 */
function tile(entry, box, isOpened) {
  const isFolder = entry.under != null;
  const facts = isFolder
    ? `${counted(entry.modules, "module")}, mean risk ${percent(entry.risk)}, highest ${percent(entry.highest)}`
    : `risk ${percent(entry.risk)}`;
  const description = `${entry.name}: size ${number(entry.size)}, ${facts}`;
  const describe = () => fill(caption, description);
  const properties = {
    class: `tile ${isOpened ? "opened" : riskClass(entry.risk)}`,
    href: linkWith(isFolder ? { under: entry.under } : { module: entry.id }),
    tabindex: -1,
    "aria-label": description,
    "data-key": isFolder ? `under ${entry.under}` : `module ${entry.id}`,
    ...Object.fromEntries(
      Object.entries(box).map(([side, pixels]) => [`--${side}`, `${pixels}px`]),
    ),
    onmouseenter: describe,
    onfocus: describe,
  };
  return h(
    "a",
    properties,
    box.width > 32 &&
      box.height > 33 &&
      box.width * box.height > 1600 &&
      h("strong", "", entry.name, isFolder && " ›"),
    box.width > 32 && box.height > 20 && h("span", "", percent(entry.risk)),
  );
}

/** @param {string} under */
function drawTrail(under) {
  const parts = under.match(under.includes("/") ? /[^/]*\/|[^/]+/g : /[^.]*\.|[^.]+/g) ?? [];
  const links = parts.map((part, i) => {
    const path = parts.slice(0, i + 1).join("");
    return h("a", { href: linkWith({ under: path }), "data-key": path }, part);
  });
  fill(
    trail,
    h("a", { href: linkWith({ under: null }), "data-key": "/all" }, "All"),
    " › ",
    ...links,
  );
}

/**
 * The tiles of some entries within a box. A folder whose entries are known frames theirs.
 * @param {FolderEntry[]} entries
 * @param {Box} frame
 * @returns {HTMLElement[]}
 */
function layOut(entries, frame) {
  const boxes = squarify(entries.map(weightOf), frame.width, frame.height);
  return entries.flatMap((entry, i) => {
    const { width, height } = boxes[i];
    const [x, y] = [frame.x + boxes[i].x, frame.y + boxes[i].y];
    const inside = {
      x: x + RIM,
      y: y + TITLE,
      width: width - 2 * RIM,
      height: height - TITLE - RIM,
    };
    const inner = Math.min(inside.width, inside.height) > 2 * TITLE ? entry.inner : undefined;
    return [tile(entry, { x, y, width, height }, inner != null), ...layOut(inner ?? [], inside)];
  });
}

function draw() {
  if (!shown || !tiles.clientWidth) return;
  const all = layOut(shown.entries, {
    x: 0,
    y: 0,
    width: tiles.clientWidth,
    height: tiles.clientHeight,
  });
  // The map is one stop for Tab, and arrows reach the rest.
  if (all.length) all[0].tabIndex = 0;
  fill(tiles, ...all);
  fill(omitted, shown.omitted > 0 && `${number(shown.omitted)} smaller ones are left out.`);
  drawTrail(shown.under);
}

/**
 * Reads the entries of the largest folders too, so that one big folder does not hide all else.
 * @param {FolderEntry[]} entries
 */
async function openLargest(entries) {
  const least = LEAST_OPENED_SHARE * sum(entries.map(weightOf));
  const waiting = [...entries];
  for (let opened = 0; opened < MOST_OPENED; opened++) {
    waiting.sort((a, b) => weightOf(b) - weightOf(a));
    const folder = waiting.find((entry) => entry.under && !entry.inner && weightOf(entry) >= least);
    if (!folder) return;
    folder.inner = (await call("folders", { under: folder.under })).entries;
    waiting.push(...folder.inner);
  }
}

/** @param {Folders} folders */
function show(folders) {
  shown = folders;
  draw();
}

export const refreshMap = latestOnly(async () => {
  const folders = await call("folders", { under: chosen("under") });
  const isSlow = sum(folders.entries.map((entry) => entry.modules)) > MANY_MODULES;
  if (isSlow && folders.under !== shown?.under) show(folders);
  await openLargest(folders.entries);
  return folders;
}, show);
