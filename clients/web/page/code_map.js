/** The code base by folder, file and function, sized by lines and coloured by risk. */

import { call, latestOnly } from "./api.js";
import { fill, h, moveFocus } from "./dom.js";
import { panel, riskClass, riskSteps } from "./parts.js";
import { densityWords, orderChosen, project } from "./project.js";
import { chosen, linkWith } from "./route.js";
import { squarify, sum } from "./treemap.js";
import { counted, number, percent } from "./words.js";

/** @typedef {import("./treemap.js").Box} Box */

const DEPTH = 2;
/** Where each colour of density starts, in multiples of the average on the map. */
const DENSITY_STEPS = [0, 1, 2, 4, 8];
/** An opened folder's frame, in pixels. */
const [TITLE, RIM] = [21, 3];
/** A narrower one would have no room for its name. */
const LEAST_OPENED_WIDTH = 110;

/** @type {ByName<number>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

const trail = h("div", { class: "trail", role: "navigation", "aria-label": "Folder" });
const caption = h("small", "caption");
const omitted = h("small", "");
const tiles = h("div", { class: "tiles", role: "group", "aria-label": "Map" });
const scale = h("div", "scale");

export const mapElement = panel("Map", scale, trail, tiles, caption, omitted);

/** @type {Folders | undefined} */
let shown;
let meanDensity = 0;
new ResizeObserver(draw).observe(tiles);
tiles.addEventListener("mouseleave", drawHint);
tiles.addEventListener("keydown", (event) => {
  if (!(event.key in STEPS)) return;
  moveFocus(tiles, STEPS[event.key]);
  event.preventDefault();
  event.stopPropagation();
});

/** @param {FolderEntry} entry */
const weightOf = (entry) => Math.max(entry.size || entry.modules, 1);

const isByDensity = () => orderChosen() === "density";

function drawHint() {
  const colour = isByDensity() ? "risk per line, against the average of this map" : "risk";
  fill(caption, `Area is size, and colour is ${colour}. Go into a part to narrow the list to it.`);
}

function drawScale() {
  const steps = isByDensity() ? DENSITY_STEPS : riskSteps();
  const words = steps.map((step) => (isByDensity() ? `${step}×` : percent(step)));
  fill(scale, ...steps.map((step, i) => h("span", riskClass(step, steps), `${words[i]}+`)));
}

/**
 * The figure on a tile, and its colour.
 * @param {FolderEntry} entry
 */
function heatOf({ risk, density }) {
  if (!isByDensity() || density == null || !meanDensity) return [percent(risk), riskClass(risk)];
  const times = density / meanDensity;
  return [`${times.toFixed(1)}×`, riskClass(times, DENSITY_STEPS)];
}

/**
 * @param {FolderEntry} entry
 * @param {Box} box
 * @param {boolean} isOpened
 */
function tile(entry, box, isOpened) {
  const isFolder = entry.under != null;
  const facts = isFolder
    ? `${counted(entry.modules, project.noun)}, highest risk ${percent(entry.highest)}`
    : `risk ${percent(entry.risk)}`;
  const density = isByDensity() ? `, ${densityWords(entry.density)}` : "";
  const description = `${entry.name}: size ${number(entry.size)}, ${facts}${density}`;
  const [figure, heat] = heatOf(entry);
  const describe = () => fill(caption, description);
  const properties = {
    class: `tile ${isOpened ? "opened" : heat}`,
    href: linkWith(isFolder ? { under: entry.under, search: null } : { module: entry.id }),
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
    box.width > 32 && box.height > 20 && h("span", "", figure),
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
 * @param {number} total the weight of these entries and of those that were left out
 * @returns {HTMLElement[]}
 */
function layOut(entries, frame, total = 0) {
  const weights = entries.map(weightOf);
  const rest = total - sum(weights);
  const boxes = squarify(rest > 0 ? [...weights, rest] : weights, frame.width, frame.height);
  return entries.flatMap((entry, i) => {
    const { width, height } = boxes[i];
    const [x, y] = [frame.x + boxes[i].x, frame.y + boxes[i].y];
    const inside = {
      x: x + RIM,
      y: y + TITLE,
      width: width - 2 * RIM,
      height: height - TITLE - RIM,
    };
    const inner = width > LEAST_OPENED_WIDTH && inside.height > 2 * TITLE ? entry.inner : undefined;
    return [
      tile(entry, { x, y, width, height }, inner != null),
      ...layOut(inner?.entries ?? [], inside, weightOf(entry)),
    ];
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
  drawScale();
}

/** @param {Folders} folders */
function show(folders) {
  const hasMoved = folders.under !== shown?.under;
  const sizes = folders.entries.map(weightOf);
  meanDensity =
    sum(folders.entries.map(({ density }, i) => (density ?? 0) * sizes[i])) / sum(sizes);
  shown = folders;
  drawHint();
  draw();
  if (hasMoved && tiles.contains(document.activeElement)) tiles.querySelector("a")?.focus();
}

export const refreshMap = latestOnly(
  () => call("folders", { under: chosen("under"), depth: DEPTH }),
  show,
);
