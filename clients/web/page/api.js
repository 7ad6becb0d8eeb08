/** Calls to `riffle web`, and the notice of what keeps them from working. */

import { fill, find } from "./dom.js";

/** Calls that are sent again and again give up sooner. */
const [BRIEF_MS, PATIENT_MS] = [4000, 25000];
const SILENT = "riffle web is not answering, so this page may be out of date. Is it still running?";

/** @type {ByName<string>} by HTTP status */
const TROUBLES = {
  403: "riffle web has been restarted. Open the new address that it printed.",
  503: "The engine is away. This page will carry on when it is back.",
};

/** A failure that leaves it open whether the call took effect. */
export class Unanswered extends Error {}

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
    signal: AbortSignal.timeout(/^(status|project|desk)/.test(name) ? BRIEF_MS : PATIENT_MS),
  };
  const [{ ok, status }, text] = await fetch(new URL(`api/${name}`, import.meta.url), request)
    .then(async (response) => /** @type {const} */ ([response, await response.text()]))
    .catch(() => Promise.reject(new Unanswered(SILENT)));
  if (!ok) throw status in TROUBLES ? new Unanswered(TROUBLES[status]) : new Error(text);
  return JSON.parse(text);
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
 * @template {unknown[]} Given
 * @template Loaded
 * @param {(...given: Given) => Promise<Loaded>} load
 * @param {(loaded: Loaded, ...given: Given) => void} show
 */
export function latestOnly(load, show) {
  let latest = 0;
  return async (/** @type {Given} */ ...given) => {
    const own = ++latest;
    const loaded = await load(...given);
    if (own === latest) show(loaded, ...given);
  };
}
