// Runs the commands of a batch in order, each seeing the results of those before it.

import { OPS, defineHelper, defineOp, opError, reportOf, runOp } from "../core/ops.js";
import { loadPage, shouldYield, yieldToEditor } from "../core/pauses.js";
import { isInFlow } from "../layers/auto-layout.js";
import { layerSummary, nodeWithId, resolveTargets } from "../layers/nodes.js";
import { pendingDeletesOf, refusePendingDelete, remainingChildren } from "../layers/pending-deletes.js";
import { readBeforeEdit } from "../read/around.js";
import { selectTargets, takeSelectorWarnings } from "../select/selector.js";
import { isCosmetic } from "../set/setter.js";
import { applyDeletions } from "../undo/irreversible.js";
import { journalMark } from "../undo/journal.js";
import { asCommand, catchUp } from "../undo/pausing.js";
import { rollBackTo } from "../undo/rollback.js";
import { compareBeforeBatch } from "./edit-guard.js";
import { idsAlongPath, withTargetsChecked } from "./targets.js";
/** @import { Call } from "../core/ops.js" */
/** @import { AroundOptions } from "../read/around.js" */

/**
 * @typedef {object} BatchStep
 * @property {string} command as the agent named it
 * @property {string} op empty for an entry that Python has refused
 * @property {any} params
 * @property {string[]} references the strings in `params` that stand for earlier results
 * @property {Array<[string | number, string]>} inPlan values in `params.plan` that stand for references
 * @property {[number, number]} assets the range of the call's assets that belongs to this step
 * @property {boolean} [isChecked] whether Python looks for layout faults around its layers
 */

/**
 * @param {{steps: BatchStep[], stopOnError: boolean, before?: AroundOptions}} params
 * @param {Call} call
 */
async function runBatch({ steps, stopOnError, before }, call) {
  const assets = call.assets;
  /** @type {any[]} */
  const results = [];
  const errors = [];
  const firstWrite = steps.findIndex(({ op }) => op && (OPS.get(op) || {}).access !== "read");
  let readBefore;
  for (const [index, step] of steps.entries()) {
    if (index === firstWrite) {
      // That read can let the person edit, so it comes before the comparison.
      if (before) readBefore = await readBeforeBatch(steps, results, before, call);
      await compareBeforeBatch(steps, call);
    }
    const mark = stopOnError ? 0 : journalMark(call);
    results.push(null);
    if (!step.op) continue;
    try {
      await catchUp(call);
      call.assets = assets.slice(...step.assets);
      const value = await runCommand(step.op, await withReferences(step, results, call), call);
      if (!stopOnError) applyDeletions(call);
      results[index] = value === undefined || value === null ? {} : value;
    } catch (thrown) {
      const report = Object.assign({}, reportOf(thrown), { index, command: step.command });
      report.message = `Command ${index} (${step.command}): ${report.message}`;
      if (stopOnError) throw opError(report.code, report.message, report.hint, report);
      const { remains, spared } = await rollBackTo(call, mark);
      Object.assign(report, remains.length && { remains }, spared.length && { spared });
      pendingDeletesOf(call).clear();
      errors.push(report);
    }
    if (shouldYield(call)) await yieldToEditor(call, index + 1, steps.length);
  }
  return { results, errors, before: readBefore };
}

/**
 * Shows which layout faults the batch did not cause. A read before each command would hide those of earlier commands.
 * @param {BatchStep[]} steps
 * @param {any[]} results of the commands that only read, before the first write
 * @param {AroundOptions} options
 * @param {Call} call
 */
async function readBeforeBatch(steps, results, options, call) {
  const reshaping = steps.filter(
    ({ isChecked, op, params }) => isChecked && !(op === "edit" && isCosmetic(Object.keys(JSON.parse(params.plan)))),
  );
  const ids = new Set();
  for (const step of reshaping.slice(0, options.most)) {
    // The layers may be ones that the batch has yet to make.
    for (const node of await layersAimedAt(step, results, call).catch(() => [])) {
      if (node.type !== "PAGE") ids.add(node.id);
    }
  }
  takeSelectorWarnings(call); // each command gives its own
  return readBeforeEdit([...ids], options, call);
}

/**
 * @param {BatchStep} step
 * @param {any[]} results
 * @param {Call} call
 * @returns {Promise<BaseNode[]>} the layers that the step changes or moves, and the parent that it adds to
 */
async function layersAimedAt({ op, params, references }, results, call) {
  const { nodeId, selector, edited, parentId } = params;
  /** @type {{nodeId?: string[], selector?: string, others: string[]}} */
  const given = { nodeId, selector, others: [].concat(edited || [], parentId || []) };
  const used = references.filter((reference) => given.others.concat(nodeId || []).includes(reference));
  const aim = await withReferences({ params: given, references: used, inPlan: [] }, results, call);
  const targets = ["edit", "append", "insert"].includes(op) ? await selectTargets(aim, call) : [];
  return targets.concat(await resolveTargets(aim.others));
}

/**
 * @param {string} name
 * @param {any} params
 * @param {Call} call
 */
async function runCommand(name, params, call) {
  const op = OPS.get(name);
  if (op && (op.outsideTransaction || op.access === "script" || op.run === runBatch)) {
    throw opError("UNKNOWN_COMMAND", `"${name}" cannot run inside another call.`, "Call its tool by itself.");
  }
  params = withTargetsChecked(name, params, call);
  const mayReadDeleted = op && op.access === "read" && params.nodeId && pendingDeletesOf(call).size;
  for (const node of mayReadDeleted ? await resolveTargets(params.nodeId) : []) refusePendingDelete(call, node);
  const value = await asCommand(call, () => runOp(name, params, call));
  const warnings = takeSelectorWarnings(call);
  return warnings.length && !Array.isArray(value) ? Object.assign({}, value, { warnings }) : value;
}

/**
 * @param {Pick<BatchStep, "params" | "references" | "inPlan">} step
 * @param {any[]} results
 * @param {Call} call
 */
async function withReferences({ params, references, inPlan }, results, call) {
  if (!references.length) return params;
  const values = new Map();
  for (const reference of references) values.set(reference, await referredValue(reference, results, call));
  for (const [standIn, reference] of inPlan) {
    const value = values.get(reference);
    if (typeof value === "object" || (typeof standIn === "number" && typeof value !== "number")) {
      throw opError("BAD_REFERENCE", `${reference} is not a value for that property.`, "Name one field, as in $0.id.");
    }
    const wanted = typeof standIn === "number" ? value : String(value);
    params.plan = JSON.stringify(JSON.parse(params.plan, (_key, member) => (member === standIn ? wanted : member)));
  }
  /** @type {(data: any) => any} */
  const filled = (data) => {
    if (!data || typeof data !== "object") return values.has(data) ? values.get(data) : data;
    // A list of ids within a list of ids joins it.
    if (Array.isArray(data))
      return [].concat(...data.map((item) => (values.has(item) ? filled(item) : [filled(item)])));
    for (const key of Object.keys(data)) data[key] = filled(data[key]);
    return data;
  };
  return filled(params);
}

/**
 * @param {string} reference such as $0.children.1.id, perhaps followed by a path
 * @param {any[]} results
 * @param {Call} call
 */
async function referredValue(reference, results, call) {
  const [start] = reference.split("/");
  const [index, ...path] = start.slice(1).split(".");
  let value = results[Number(index)];
  if (value === null) throw opError("BAD_REFERENCE", `${reference} refers to a command that failed.`, "Fix that one.");
  for (const field of path) {
    const holder = value && typeof value === "object" ? value : {};
    value = Object.keys(holder).includes(field) ? holder[field] : await fieldOfLayer(holder, field, call);
    if (["x", "y", "width", "height"].includes(field) && (await awaitsReflow(holder, call))) {
      const message = `${reference} will change when a layer that this batch deletes leaves its auto layout.`;
      throw opError("BAD_REFERENCE", message, "Delete it in an earlier call.");
    }
    if (value === undefined || value === null) {
      const hint = `There it has: ${Object.keys(holder).slice(0, 20).join(", ") || "no fields"}.`;
      throw opError("BAD_REFERENCE", `${reference}: the result of command ${index} has no "${field}".`, hint);
    }
  }
  return start === reference ? value : idsAlongPath(value, reference.slice(start.length));
}

/**
 * A layer that waits to be deleted still takes its room.
 * @param {any} result
 * @param {Call} call
 */
async function awaitsReflow(result, call) {
  /** @type {(layer: any) => string} */
  const topOfFlow = (layer) => (isInFlow(layer) ? topOfFlow(layer.parent) : layer.id);
  const leaving = [...pendingDeletesOf(call).values()].filter((thing) => "parent" in thing && isInFlow(thing));
  const node = leaving.length && typeof result.id === "string" && (await nodeWithId(result.id));
  return Boolean(node) && leaving.map(topOfFlow).includes(topOfFlow(node));
}

/**
 * A reference may name a few fields that a layer's result leaves out. Those are read from the layer as it is now.
 * @param {any} result
 * @param {string} field
 * @param {Call} call
 */
async function fieldOfLayer(result, field, call) {
  const isOffered = ["children", "parent", "name", "type", "x", "y", "width", "height"].includes(field);
  const node = /** @type {any} */ (isOffered && typeof result.id === "string" && (await nodeWithId(result.id)));
  if (!node || !(field in node)) return undefined;
  if (node.type === "PAGE") await loadPage(node);
  if (field === "children") return remainingChildren(call, node).map(layerSummary);
  return field === "parent" ? node.parent && layerSummary(node.parent) : node[field];
}

defineOp("batch", "read", runBatch);

defineHelper("command", (call) => async (/** @type {string} */ name, /** @type {any} */ given) => {
  // Python plans some commands, such as auto_layout, and the plugin does not know their names.
  if (!OPS.has(name)) {
    const hint = "If figma_help topic commands lists it, send it with figma_batch.";
    throw opError("UNKNOWN_COMMAND", `A script cannot run "${name}".`, hint);
  }
  const params = Object.assign({}, given);
  const alias = ["nodeId", "id", "ids", "nodeIds"].find((key) => key in params);
  if (alias) params.nodeId = params[alias];
  return runCommand(name, params, call);
});
