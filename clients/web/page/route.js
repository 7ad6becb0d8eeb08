/** The view and its choices live in the address, so that Back and reloading work. */

/** @param {string} name */
export const chosen = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

/**
 * The present address with some choices changed. Null drops one.
 * @param {ByName<string | null>} changes
 */
export function linkWith(changes) {
  const choices = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value) choices.set(name, value);
    else choices.delete(name);
  }
  return `#${choices}`;
}

/**
 * Changes choices without adding to the browser's history.
 * @param {ByName<string | null>} changes
 */
export const choose = (changes) => location.replace(linkWith(changes));
