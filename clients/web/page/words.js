/** Numbers and times as people read them. */

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const BRIEF = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

/** @param {number | null} value */
export function number(value) {
  if (value == null) return "–";
  const magnitude = Math.abs(value);
  if (magnitude >= 1e9 || (value && magnitude < 1e-4)) return value.toExponential(1);
  return (magnitude >= 100 ? WHOLE : BRIEF).format(value);
}

/** @param {Ratio} share */
export function percent(share) {
  if (share == null) return "–";
  if (share > 0 && share < 0.0005) return "<0.1%";
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}

/** @param {Ratio | undefined} ratio */
export const score = (ratio) => ratio?.toFixed(2) ?? "–";

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} time in milliseconds since 1970 */
export const moment = (time) => MOMENT.format(time);

/** @param {number} time in milliseconds since 1970 */
export const day = (time) => DAY.format(time);

/** @param {string} phrase */
export const sentence = (phrase) =>
  phrase.charAt(0).toUpperCase() + phrase.slice(1) + (phrase.endsWith(".") ? "" : ".");

/**
 * Where a module is, unless its id says as much.
 * @param {Placed} module
 */
export function place({ id, path, line, end_line }) {
  if (path && !id.startsWith(path)) return line ? `${path}:${line}` : path;
  if (line && end_line && end_line > line) return `lines ${line}–${end_line}`;
  return line ? `line ${line}` : null;
}
