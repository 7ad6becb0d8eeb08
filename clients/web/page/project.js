/** What the page knows of the project's settings and words. */

import { call } from "./api.js";
import { chosen } from "./route.js";
import { number } from "./words.js";

/** @type {Project} It is read before any view is drawn. */
export let project;

export async function readProject() {
  project = await call("project");
}

/**
 * How a list of past answers tells of a class.
 * @param {string} label
 */
export const said = (label) => project.classes.find(({ name }) => name === label)?.said ?? label;

/** "Risk", with the period that it is for, if it has one. */
export function riskTitle() {
  const { period_days: days, scan } = project.settings;
  return days ? `Risk of ${scan ? "a fix" : "a defect"} within ${days} days` : "Risk";
}

/** What outcomes count. */
export const defects = () => (project.settings.scan ? "fixes" : "defects");

/** What the list is ordered by. */
export const orderChosen = () =>
  project.size ? (chosen("by") ?? project.settings.order ?? "risk") : "risk";

/** @param {Ratio} density expected defects in a line */
export const densityWords = (density) =>
  `${number(density == null ? null : 1000 * density)} ${defects()} / 1,000 lines`;
