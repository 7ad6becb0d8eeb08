/** The words that Overview uses, and what each means. */

import { h } from "./dom.js";
import { panel } from "./parts.js";
import { project } from "./project.js";

/** @param {boolean} hasForecasts */
export function termsPanel(hasForecasts) {
  const { noun, target, settings } = project;
  const risk = settings.period_days
    ? `The chance that a ${noun} ${settings.scan ? "needs a fix" : "turns out defective"} within ${settings.period_days} days.`
    : `The chance that a ${noun} is ${target}.`;
  /** @type {ByName<string | false>} */
  const terms = {
    Risk: risk,
    Forecast:
      hasForecasts &&
      `Every ${noun}'s risk on one day, from what was known then. It is scored on what happened afterwards, and only then learned from.`,
    Fix:
      settings.scan != null &&
      `A commit that mends a defect, as its message or your tracker says. Each counts once, shared among the ${noun}s that it changed.`,
    "The first tenth":
      hasForecasts &&
      "The top of riffle's list, down to a tenth of the code. By chance it would hold a tenth of the defects. A range beside it is a 95% interval.",
    Commissioning: "The mode in which the order is not proven, and is a first guess.",
    Management: "The mode in which fair evidence has proven the order. It ends if that turns.",
    "Fair, chosen and reference rows":
      "A fair row was not picked by the model: an outcome, a random audit, or a row that arrived with its label. Only those count as evidence. A chosen row was picked for labelling, and a reference row is from another system.",
    AUC: `The chance that a ${noun} with a defect ranks above one without. Random order gives 0.5, and a perfect one 1.`,
    "Found, false alarms and g": `The share of the ${target} rows that were called so, the share of the others that were called so too, and a balance of the two from 0 to 1.`,
    Era: "A batch of labels, or one outcome. Each is a test first, and a lesson afterwards.",
  };
  const entries = Object.entries(terms).map(
    ([term, meaning]) => meaning && h("div", "", h("dt", "", term), h("dd", "", meaning)),
  );
  return panel("What the words mean", null, h("dl", "terms", ...entries));
}
