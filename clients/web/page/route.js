/** The view and its choices live in the address, so that Back and reloading work. */

// Marks an entry of the browser's history that only opens a module over the one before it.
addEventListener("hashchange", ({ oldURL }) => {
  const before = `#${new URLSearchParams(new URL(oldURL).hash.slice(1))}`;
  if (history.state == null && chosen("module") && before === withoutModule())
    history.replaceState("over", "");
});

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

const withoutModule = () => linkWith({ module: null, version: null });

/** Closing a module takes back the step that opened it, so that Back leaves the view. */
export function leaveModule() {
  if (history.state === "over") history.back();
  else location.replace(withoutModule());
}
