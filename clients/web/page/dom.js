/** Builds elements. Strings only ever become text, never markup. */

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {string | number | boolean | null | undefined | ((event: Event) => void)} Property */

/** Controls would be invisible, and direction marks could reorder what stands beside them. */
const UNSEEN = /(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** @param {Child[]} children */
function nodes(children) {
  /** @param {string} character */
  const escape = (character) => "\\u" + character.charCodeAt(0).toString(16).padStart(4, "0");
  return children.flatMap((child) =>
    child ? (typeof child === "string" ? child.replace(UNSEEN, escape) : child) : [],
  );
}

/**
 * An element. A property is a listener ("onclick"), a style variable ("--share") or an attribute.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {ByName<Property> | string} properties or only its classes
 * @param {Child[]} children
 */
export function h(tag, properties, ...children) {
  const element = document.createElement(tag);
  const all = typeof properties === "string" ? { class: properties || null } : properties;
  for (const [name, value] of Object.entries(all)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value == null || value === false) continue;
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * Replaces an element's children. The focus stays on the one with the same `data-key`, or else goes
 * to the link that now stands in its place. It never goes to a button, which a key might set off.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const hadFocus = focused !== parent && parent.contains(focused);
  const links = () => [...parent.querySelectorAll("a")];
  /** @param {Element} link */
  const isBefore = (link) =>
    link.compareDocumentPosition(focused ?? link) & Node.DOCUMENT_POSITION_FOLLOWING;
  const place = hadFocus ? links().filter(isBefore).length : 0;
  parent.replaceChildren(...nodes(children));
  if (!hadFocus) return;
  const key = CSS.escape(focused?.getAttribute("data-key") ?? "");
  const heir =
    parent.querySelector(`[data-key="${key}"]:not(:disabled)`) ??
    links()[place] ??
    links().at(-1) ??
    parent.closest("[tabindex], dialog");
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * An element that the document is known to have.
 * @param {string} selector
 */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * Moves the focus among a container's links and buttons.
 * @param {Element} container
 * @param {number} step
 * @param {string} kinds a selector of those that count
 */
export function moveFocus(container, step, kinds = "a, button") {
  const stops = [.../** @type {NodeListOf<HTMLElement>} */ (container.querySelectorAll(kinds))];
  const at = stops.findIndex((stop) => stop === document.activeElement);
  stops[at < 0 ? 0 : at + step]?.focus();
}
