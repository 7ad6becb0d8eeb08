/** Numbers and times as people read them. */

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const BRIEF = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @param {number | null} value */
export function number(value) {
  if (value == null) return "–";
  const magnitude = Math.abs(value);
  if (magnitude >= 1e9 || (value && magnitude < 1e-4)) return value.toExponential(1);
  return (magnitude >= 100 ? WHOLE : BRIEF).format(value);
}

/** @param {Ratio} share */
export const percent = (share) => (share == null ? "–" : `${Math.round(100 * share)}%`);

/** @param {Ratio | undefined} ratio */
export const score = (ratio) => ratio?.toFixed(2) ?? "–";

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} time in milliseconds since 1970 */
export const moment = (time) => MOMENT.format(time);

/** @param {string} phrase */
export const sentence = (phrase) =>
  phrase.charAt(0).toUpperCase() + phrase.slice(1) + (phrase.endsWith(".") ? "" : ".");

/**
 * Where a module is, unless its id says as much.
 * @param {Ranked} module
 */
export function place({ id, path, line }) {
  if (path && !id.startsWith(path)) return line ? `${path}:${line}` : path;
  return line ? `line ${line}` : null;
}
