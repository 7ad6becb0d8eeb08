/**
 * The name under which this browser labels. It is kept in a cookie, which unlike other storage
 * outlasts a change of port. A name that `riffle web` only offered is not kept until it has been
 * used, since the next start may offer it to someone else.
 */

import { call } from "./api.js";
import { project } from "./project.js";

const KEPT_SECONDS = 400 * 24 * 3600;
/** The address has the token of this start. */
const OFFERED = import.meta.url;

/** @type {Promise<string> | undefined} */
let asked;

/** The name, if this browser has one yet. */
export function knownLabeler() {
  if (project.key_holder) return project.key_holder;
  const kept = document.cookie.match(/(?:^|; )riffle-labeler=([^;]+)/);
  return kept ? decodeURIComponent(kept[1]) : sessionStorage.getItem(OFFERED);
}

async function askForName() {
  const offered = (await call("visitor").finally(() => (asked = undefined))).labeler;
  sessionStorage.setItem(OFFERED, offered);
  return offered;
}

export const labeler = async () => knownLabeler() ?? (asked ??= askForName());

/** @param {string} name */
export function keepLabeler(name) {
  const lasting = `max-age=${KEPT_SECONDS}; path=/; samesite=strict`;
  document.cookie = `riffle-labeler=${encodeURIComponent(name)}; ${lasting}`;
}
