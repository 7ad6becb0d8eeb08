/** This browser's desk at `riffle web`. Every answer goes through it, from whichever view. */

import { call, messageOf, Unanswered } from "./api.js";
import { fill, h } from "./dom.js";
import { keepLabeler, labeler } from "./labeler.js";

const SLOW_MS = 400;
const RETRY_MS = 1000;
const MARKS = { plain: "", done: "✓ ", held: "⚠ ", unsure: "… ", failed: "⚠ " };

/** @typedef {"open" | "answer" | "undo" | "unskip" | "leave"} Action */

/** @type {Desk | undefined} as of the latest action */
export let desk;
/** @type {{ action: Action, end: Promise<unknown> } | undefined} */
let running;

/** @type {HTMLElement[]} */
const notices = [];
/** @type {((desk: Desk, action: Action) => void)[]} */
export const deskListeners = [];

/** A line that tells what the latest action did. */
export function noticeLine() {
  const line = h("p", { class: "notice", role: "status" });
  notices.push(line);
  return line;
}

/**
 * @param {Desk["notice_kind"]} kind
 * @param {string | null} text
 */
export function notify(kind, text) {
  for (const line of notices) {
    line.className = `notice ${kind}`;
    fill(line, text && MARKS[kind] + text);
  }
}

/** @param {Action} action */
const isChange = (action) => action !== "open" && action !== "leave";

/**
 * Sends an action until its outcome is known. Its serial keeps it from being done twice.
 * @param {Action} action
 * @param {object} fields
 */
async function deliver(action, fields) {
  const name = await labeler();
  const request = { labeler: name, serial: crypto.randomUUID(), ...fields };
  if (isChange(action)) keepLabeler(name);
  for (;;) {
    try {
      const reply = await call(`desk/${action}`, request);
      if (reply.notice_kind !== "unsure") return reply;
    } catch (error) {
      if (!(isChange(action) && error instanceof Unanswered)) throw error;
    }
    notify("unsure", "Not known yet whether that was saved. Still trying.");
    await new Promise((done) => setTimeout(done, RETRY_MS));
  }
}

/**
 * @param {Action} action
 * @param {object} fields
 */
async function perform(action, fields) {
  const slow = setTimeout(() => notify("plain", "Waiting for the engine…"), SLOW_MS);
  try {
    desk = await deliver(action, fields);
    notify(desk.notice_kind, desk.notice);
    for (const listener of deskListeners) listener(desk, action);
    return desk.notice_kind;
  } catch (error) {
    notify("failed", (action === "answer" ? "Not saved: " : "") + messageOf(error));
    return "failed";
  } finally {
    running = undefined;
    clearTimeout(slow);
  }
}

/**
 * While an answer is under way other actions are dropped: they were meant for a module not yet seen.
 * @param {Action} action
 * @param {object} fields
 * @returns {Promise<Desk["notice_kind"] | undefined>} how it went, unless it was dropped
 */
export async function act(action, fields = {}) {
  while (running && !isChange(running.action)) await running.end;
  if (running) return;
  const end = perform(action, fields);
  running = { action, end };
  return end;
}

/**
 * Says something of one version of a module. With nothing said, it withdraws what was.
 * @param {Versioned} module
 * @param {Said} said
 */
export const answer = ({ id, version }, said = {}) =>
  act("answer", { answer: { id, version, ...said } });

/**
 * @param {Versioned | null | undefined} one
 * @param {Versioned | null | undefined} other
 */
export const isSame = (one, other) => one?.id === other?.id && one?.version === other?.version;
