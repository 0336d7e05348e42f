// What the panel needs to know of the file to put a call into words, before it runs and after.

import { OPS, defineOp } from "./core/ops.js";
import { shouldYield, yieldToEditor } from "./core/pauses.js";
import { resolveTargetsOrCells } from "./layers/nodes.js";
import { outermostOf, unlessUnreadable } from "./layers/tree.js";
import { selectTargets } from "./select/selector.js";
import { findCollection, findComponent, findStyle, findVariable } from "./lookup/catalogues.js";
import { LIBRARY_KEY } from "./lookup/names.js";
import { callsToUndo } from "./undo/history.js";
import { journalOf } from "./undo/journal.js";
/** @import { Call } from "./core/ops.js" */

const NAMES_FOR_PANEL = 3;

/**
 * @param {any} node
 * @param {Set<string>} kept layers that the call moves elsewhere
 * @returns {number} an instance counts as one layer
 */
function countInside(node, kept) {
  const children = /** @type {BaseNode[]} */ (node.type !== "INSTANCE" && "children" in node ? node.children : []);
  return children.reduce((sum, child) => (kept.has(child.id) ? sum : sum + 1 + countInside(child, kept)), 0);
}

/**
 * @param {{targets: Array<{nodeId?: string[], selector?: string, kept?: string[]}>, withContents?: boolean}} question
 * @param {Call} call
 */
async function describeLayers({ targets, withContents }, call) {
  const found = new Map();
  const missing = [];
  const kept = new Set();
  for (const target of targets) {
    for (const id of target.kept || []) kept.add(id);
    const parts = target.nodeId && !target.selector ? target.nodeId.map((id) => ({ nodeId: [id] })) : [target];
    for (const part of parts) {
      const lookup = "selector" in part ? selectTargets(part, call) : resolveTargetsOrCells(part.nodeId);
      const nodes = await lookup.catch(() => []);
      if (!nodes.length) missing.push(part);
      for (const node of nodes) found.set(node.id || String(part.nodeId), node);
    }
  }
  const nodes = withContents ? outermostOf([...found.values()]) : [...found.values()];
  return {
    count: nodes.length,
    names: nodes.slice(0, NAMES_FOR_PANEL).map((node) => ("name" in node ? node.name : "Table cell")),
    pages: nodes.filter((node) => node.type === "PAGE").length,
    inside: withContents ? nodes.reduce((sum, node) => sum + countInside(node, kept), 0) : 0,
    missing,
  };
}

/**
 * A library's key is not looked up, since that would import the item.
 * @param {(reference: string, type: string, call: Call) => Promise<any>} find
 * @returns {(question: any, call: Call) => Promise<unknown>}
 */
function describeItem(find) {
  return async ({ about, reference, type }, call) => {
    if (LIBRARY_KEY.test(reference.split(/#|::/).pop())) return null;
    const item = await find(reference, type, call);
    const parts = about === "collection" && { modes: item.modes, size: item.variableIds.length };
    return Object.assign({ id: item.id, name: item.name }, parts);
  };
}

/** @type {Record<string, (question: any, call: Call) => unknown>} figloop/consent asks these */
const FILE_QUESTIONS = {
  layers: describeLayers,
  variable: describeItem((reference, _type, call) => findVariable(reference, call)),
  collection: describeItem((reference, _type, call) => findCollection(reference, call)),
  component: describeItem((reference, _type, call) => findComponent(reference, call)),
  style: describeItem((reference, type, call) => findStyle(reference, /** @type {any} */ (type), call)),
  undo: ({ params }, call) => callsToUndo(params, call).map(({ id }) => id),
};

defineOp("answerPanel", "read", async ({ questions }, call) => {
  /** @type {Record<string, unknown>} */
  const answers = {};
  for (const key of Object.keys(questions)) {
    try {
      answers[key] = await FILE_QUESTIONS[questions[key].about](questions[key], call);
    } catch (_notFound) {
      answers[key] = null;
    }
    if (shouldYield(call)) await yieldToEditor(call, 0, 0);
  }
  return answers;
});

export function writingOps() {
  return [...OPS].filter(([, { access }]) => access !== "read").map(([name]) => name);
}

/**
 * What a call has done, by its journal. Only a few names are read from Figma. The panel types the result as `Changes`.
 * @param {Call} call
 * @param {string} [layer] the one that the call was about, which is named first
 */
export function changesMadeBy(call, layer) {
  const { entries, touched, fingerprints, moved } = journalOf(call);
  /** @type {Record<string, {count: number, names: string[]}>} */
  const groups = {};
  /** @type {(verb: string, id: string, name: () => string) => void} */
  const note = (verb, id, name) => {
    const kind = /^(VariableID|VariableCollectionId|S):/.exec(id);
    const key = `${verb} ${kind ? kind[1] : "layer"}`;
    const group = groups[key] || (groups[key] = { count: 0, names: [] });
    if (id === layer) group.names.unshift(name());
    else if (group.count < NAMES_FOR_PANEL) group.names.push(name());
    group.count++;
  };
  for (const [id, { thing, isMade, isGone: gone, writes }] of touched) {
    const isWritten = moved.has(id) || [...writes.keys()].some((write) => write !== "children");
    if (!gone && (isMade ? id[0] !== "I" : isWritten))
      note(isMade ? "Added" : "Changed", id, () => unlessUnreadable(thing, () => "name" in thing && thing.name) || id);
  }
  for (const [id, { json }] of fingerprints)
    if (!touched.has(id) && id[0] !== "I") note("Added", id, () => json.name || id);
  return { groups, irreversible: entries.map((entry) => entry.irreversible).filter(Boolean) };
}
