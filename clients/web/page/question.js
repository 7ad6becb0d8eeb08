/** The question about a module, with a button for each answer and a field for a defect's note. */

import { keyButton } from "./card.js";
import { fill, h } from "./dom.js";

/**
 * A field for a note. Enter saves it, and Esc gives up.
 * @param {string | null | undefined} note what it starts with
 * @param {(note: string | null) => void} save
 * @param {() => void} cancel
 */
export function noteForm(note, save, cancel) {
  const prompt = "What is wrong?";
  const field = h("input", { value: note, placeholder: prompt, "aria-label": prompt });
  const form = h(
    "form",
    "note-form",
    field,
    h("button", "primary", "Save"),
    h("button", { type: "button", onclick: cancel }, "Cancel"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save(field.value.trim() || null);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    cancel();
  });
  queueMicrotask(() => field.focus());
  return form;
}

/**
 * Fills an element with the question, unless a note on the same version is being typed there.
 * @param {HTMLElement} element
 * @param {Card} card
 * @param {(said: Said) => Promise<string | undefined>} give resolves to how it went
 * @param {import("./dom.js").Child[]} others further buttons
 */
export function drawQuestion(element, card, give, ...others) {
  const about = `${card.version} ${card.id}`;
  const state = JSON.stringify([about, card.own?.number, card.own?.note]);
  if (element.dataset.state === state && element.querySelector("form")) return;
  element.dataset.state = state;
  const question = h("strong", "question", card.question);
  /** @param {string} label */
  const askForNote = (label) => {
    const end = () => fill(element, question, answers);
    /** @param {string | null} note */
    const save = async (note) => {
      if ((await give({ label, note })) === "done" && form.isConnected) end();
    };
    const form = noteForm(card.own?.note, save, end);
    fill(element, question, form);
  };
  // The keys differ from module to module, so that the focus never rests on an answer to the next.
  const buttons = card.classes.map(({ name, key, answer, takes_note }) =>
    keyButton(key, answer, () => (takes_note ? askForNote(name) : give({ label: name })), {
      class: name === card.target ? "answer target" : "answer",
      "aria-pressed": name === card.label && "true",
      "data-key": `${key} ${about}`,
    }),
  );
  const answers = h("div", "answers", ...buttons, h("span", "others", ...others));
  fill(element, question, answers);
}
