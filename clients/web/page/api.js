/** Calls to `riffle web`, and the notice of what keeps them from working. */

import { fill, find } from "./dom.js";

const LABELER = "labeler";

/** @type {ByName<string>} by HTTP status */
const TROUBLES = {
  403: "riffle web has been restarted. Open the new address that it printed.",
  503: "The engine is away. This page will carry on when it is back.",
};

/**
 * @template {keyof Replies} Name
 * @param {Name} name
 * @param {object} fields
 * @returns {Promise<Replies[Name]>}
 */
export async function call(name, fields = {}) {
  const request = {
    method: "POST",
    body: JSON.stringify(fields),
    keepalive: name === "desk/leave",
  };
  const response = await fetch(new URL(`api/${name}`, import.meta.url), request).catch(() => {
    throw new Error("riffle web is not answering. Is it still running?");
  });
  if (!response.ok) throw new Error(TROUBLES[response.status] ?? (await response.text()));
  return response.json();
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error or null when all is well again */
export function showTrouble(error) {
  const message = error ? messageOf(error) : "";
  if (find("#trouble").textContent !== message) fill(find("#trouble"), message);
}

/**
 * Wraps a loader so that of calls that overlap, only the latest is shown.
 * @template Loaded
 * @param {() => Promise<Loaded>} load
 * @param {(loaded: Loaded) => void} show
 */
export function latestOnly(load, show) {
  let latest = 0;
  return async () => {
    const own = ++latest;
    const loaded = await load();
    if (own === latest) show(loaded);
  };
}

/** The name under which this browser labels. */
export async function labeler() {
  const name = localStorage.getItem(LABELER) ?? (await call("visitor")).labeler;
  setLabeler(name);
  return name;
}

/** @param {string} name */
export const setLabeler = (name) => localStorage.setItem(LABELER, name);
