/** The code base by folder, sized by lines and coloured by risk. */

import { fill, h, moveFocus } from "./dom.js";
import { panel, RISK_STEPS, riskClass } from "./parts.js";
import { linkWith } from "./route.js";
import { squarify } from "./treemap.js";
import { counted, number, percent } from "./words.js";

/** @type {ByName<number>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const HINT = "Area is size, and colour is risk. Open a folder to narrow the list.";

const trail = h("div", { class: "trail", role: "navigation", "aria-label": "Folder" });
const caption = h("small", "caption", HINT);
const omitted = h("small", "");
const tiles = h("div", { class: "tiles", role: "group", "aria-label": "Map" });
const steps = Array.from({ length: RISK_STEPS }, (_, step) =>
  h("span", riskClass((step + 0.5) / RISK_STEPS), `${percent(step / RISK_STEPS)}+`),
);

export const mapElement = panel("Map", h("div", "scale", ...steps), trail, tiles, caption, omitted);

/** @type {Folders | undefined} */
let shown;
new ResizeObserver(() => shown && drawMap(shown)).observe(tiles);
tiles.addEventListener("mouseleave", () => fill(caption, HINT));
tiles.addEventListener("keydown", (event) => {
  if (!(event.key in STEPS)) return;
  moveFocus(tiles, STEPS[event.key]);
  event.preventDefault();
  event.stopPropagation();
});

/**
 * @param {FolderEntry} entry
 * @param {import("./treemap.js").Box} box
 * @param {number} index only the first is a stop for Tab; arrows reach the rest
 */
function tile(entry, box, index) {
  const isFolder = entry.under != null;
  const facts = isFolder
    ? `${counted(entry.modules, "module")}, mean risk ${percent(entry.risk)}, highest ${percent(entry.highest)}`
    : `risk ${percent(entry.risk)}`;
  const description = `${entry.name}: size ${number(entry.size)}, ${facts}`;
  const describe = () => fill(caption, description);
  const properties = {
    class: `tile ${riskClass(entry.risk)}`,
    href: linkWith(isFolder ? { under: entry.under } : { module: entry.id }),
    tabindex: index ? -1 : 0,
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
    box.width > 52 && box.height > 38 && h("strong", "", entry.name, isFolder && " ›"),
    box.width > 30 && box.height > 20 && h("span", "", percent(entry.risk)),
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

/** @param {Folders} folders */
export function drawMap(folders) {
  shown = folders;
  if (!tiles.clientWidth) return;
  const weights = folders.entries.map((entry) => Math.max(entry.size || entry.modules, 1));
  const boxes = squarify(weights, tiles.clientWidth, tiles.clientHeight);
  fill(tiles, ...folders.entries.map((entry, i) => tile(entry, boxes[i], i)));
  fill(omitted, folders.omitted > 0 && `${number(folders.omitted)} smaller ones are left out.`);
  drawTrail(folders.under ?? "");
}
