// A new tree is one edit, although Figma may report each of its layers.

/** @import { Journal } from "../../undo/journal.js" */
/** @import { Report } from "./reports.js" */

/**
 * One author's part in a report.
 * @typedef {object} Verdict
 * @property {Report} report
 * @property {Journal | null} journal null for a human
 * @property {string[]} properties
 * @property {string} [name] of the layer
 * @property {string} [parent] of a new layer
 * @property {number} [inside] of the root of a new tree, how many layers were left out for it
 */

/**
 * @param {Verdict[]} verdicts
 * @returns {Verdict[]} less the layers inside a new one of the same author, unless they were edited afterwards
 */
export function foldNewTrees(verdicts) {
  /** @type {(verdict: Verdict, id?: string) => string} */
  const keyOf = ({ report: { edit }, journal }, id = edit.id) => `${id} ${journal ? journal.agent : edit.remote}`;
  const creations = new Map(verdicts.filter(({ parent }) => parent).map((each) => [keyOf(each), each]));
  /** @type {(creation: Verdict) => Verdict} */
  const rootOf = (creation) => {
    const outer = creations.get(keyOf(creation, creation.parent));
    return outer ? rootOf(outer) : creation;
  };
  return verdicts.filter((verdict) => {
    const creation = creations.get(keyOf(verdict));
    const root = creation && rootOf(creation);
    if (!creation || !root || root === creation) return true;
    if (verdict === creation) root.inside = (root.inside || 0) + 1;
    if (verdict.journal) return verdict.journal !== creation.journal;
    /** @param {string} name */
    const isLater = (name) => (verdict.report.deliveries.get(name) || []).some((at) => at > creation.report.first);
    verdict.properties = verdict.properties.filter(isLater);
    return verdict.properties.length > 0;
  });
}
