// Applies the difference between a token file and this file, which Python has worked out.
// New items have ids of the form "new:N" in the plan; library variables, "library:KEY".

import { defineOp, opError, reportOf } from "../core/ops.js";
import { shouldYield, yieldToEditor } from "../core/pauses.js";
import { isPendingDelete } from "../layers/pending-deletes.js";
import { STYLE_CATALOGUE, VARIABLE_CATALOGUE, findStyle, findVariable } from "../lookup/catalogues.js";
import { bareName, forgetLookups } from "../lookup/names.js";
import { journalDelete } from "../undo/irreversible.js";
import { journalCreated, journalOf } from "../undo/journal.js";
import {
  addVariableMode,
  createCollection,
  deleteVariableMode,
  refuseIfAliased,
  renameVariableMode,
  requireDesignFile,
  setChanged,
  setNameAside,
  setVariableDetails,
  setVariableValue,
} from "../set/variables.js";
import { TOKEN_ORIGIN } from "../read/variables.js";
import { createStyle, resolveStyleFields, writeStyleFields } from "./styles.js";
/** @import { Call } from "../core/ops.js" */

/**
 * @typedef {object} TokenRun
 * @property {Call} call
 * @property {boolean} skips whether a token that cannot be written is listed, and not an error
 * @property {Array<{token: string, reason: string, counts: string[]}>} skipped each with the report's counts that include it
 * @property {Map<string, any>} items collections and variables, by their ids in the plan
 * @property {Map<string, string>} modeIds for new modes; "" if the collection could take no more modes
 */

/**
 * Python made the plan before the batch began. Earlier commands, or the person, may have changed the tokens since.
 * @param {TokenRun} run with the collections and variables that are there now
 * @param {any} plan
 * @returns {Promise<{name: string} | undefined>} something that has changed
 */
async function changedSincePlan({ call, items }, plan) {
  const { touched } = journalOf(call);
  const isNew = (/** @type {any} */ step) => "origin" in step;
  const newSteps = [...plan.collections.filter(isNew), ...plan.styles.filter(isNew), ...plan.create];
  const newNames = new Set(newSteps.map((step) => bareName(step.name)));
  const read = new Set([...plan.read, ...Object.keys(plan.sizes)]);
  const sizes = Object.assign({}, plan.sizes);
  for (const item of [...items.values(), ...(await STYLE_CATALOGUE.local(call))]) {
    const collectionId = "variableCollectionId" in item ? item.variableCollectionId : "";
    if (collectionId in sizes) sizes[collectionId]--;
    if (!touched.has(item.id) && !isPendingDelete(call, item) && !isPendingDelete(call, { id: collectionId })) continue;
    if (read.has(item.id) || read.has(collectionId) || newNames.has(bareName(item.name))) return item;
  }
  const resized = Object.keys(sizes).find((id) => sizes[id] || !items.has(id));
  if (resized) return items.get(resized) || figma.root;
  const missing = plan.variables.find((/** @type {any} */ step) => !isNew(step) && !items.has(step.id));
  return missing && { name: missing.token };
}

/**
 * @param {TokenRun} run
 * @param {string} token
 * @param {any} thrown
 * @param {string[]} counts
 */
function skipOrThrow(run, token, thrown, counts) {
  const { code, message, hint } = reportOf(thrown);
  if (run.skips && code !== "FIGMA_ERROR") run.skipped.push({ token, reason: message, counts });
  else
    throw opError(code, `${token}: ${message}`, code === "FIGMA_ERROR" ? hint : `${hint} Or pass skipInvalid: true.`);
}

/**
 * @param {TokenRun} run
 * @param {any} step
 */
function writePlannedCollection(run, step) {
  const { call } = run;
  const isNew = step.id.startsWith("new:");
  const collection = isNew ? createCollection(call, step.name, step.addModes[0].name) : run.items.get(step.id);
  run.items.set(step.id, collection);
  if (isNew) run.modeIds.set(step.addModes[0].id, collection.defaultModeId);
  if (step.origin) collection.setPluginData(TOKEN_ORIGIN, step.origin);
  setChanged(call, collection, { name: step.name, hiddenFromPublishing: step.hidden });
  // Two modes may be swapping names.
  for (const { id } of step.renameModes) renameVariableMode(call, collection, id, id);
  for (const { id, name } of step.renameModes) renameVariableMode(call, collection, id, name);
  for (const mode of step.addModes.slice(isNew ? 1 : 0)) {
    try {
      run.modeIds.set(mode.id, addVariableMode(call, collection, mode.name));
    } catch (thrown) {
      skipOrThrow(run, mode.tokens, thrown, isNew ? [] : ["modes created"]);
      run.modeIds.set(mode.id, "");
    }
  }
  for (const modeId of step.deleteModes) deleteVariableMode(call, collection, modeId);
}

/**
 * @param {TokenRun} run
 * @param {any} data
 * @returns {any} with real ids in its aliases
 */
function withRealIds(run, data) {
  if (typeof data !== "object" || !data || "r" in data) return data;
  if (Array.isArray(data)) return data.map((member) => withRealIds(run, member));
  const field = data.type === "VARIABLE_ALIAS" ? "id" : typeof data.variable === "string" ? "variable" : "";
  const copy = Object.assign({}, data);
  if (!field) for (const name in data) copy[name] = withRealIds(run, data[name]);
  else if (run.items.has(data[field])) copy[field] = run.items.get(data[field]).id;
  else if (!VARIABLE_CATALOGUE.id.test(data[field])) throw opError("NOT_FOUND", "Its target was skipped.", "");
  return copy;
}

/**
 * @param {TokenRun} run
 * @param {any} step
 */
async function writePlannedVariable(run, step) {
  const { call } = run;
  const variable = run.items.get(step.id);
  const isNew = step.id.startsWith("new:");
  let values;
  try {
    values = withRealIds(run, step.values);
  } catch (thrown) {
    if (isNew) {
      run.items.delete(step.id);
      variable.remove();
    }
    throw thrown;
  }
  if (step.origin) variable.setPluginData(TOKEN_ORIGIN, step.origin);
  setVariableDetails(call, variable, step);
  for (const planned in values) {
    const modeId = run.modeIds.has(planned) ? run.modeIds.get(planned) : planned;
    if (modeId) await setVariableValue(call, variable, modeId, values[planned]);
  }
}

/**
 * @param {TokenRun} run
 * @param {any} step
 */
async function writePlannedStyle(run, step) {
  const existing = step.id ? await findStyle(step.id, step.type, run.call) : null;
  const fields = await resolveStyleFields(step.type, withRealIds(run, step.fields), existing, run.call);
  const style = existing || createStyle(run.call, step.type);
  if (step.origin) style.setPluginData(TOKEN_ORIGIN, step.origin);
  setChanged(run.call, style, { name: step.name, description: step.description });
  await writeStyleFields(run.call, style, fields);
}

/**
 * @param {TokenRun} run
 * @param {any[]} steps
 * @param {string} kind what the report calls these items
 * @param {(run: TokenRun, step: any) => unknown} write
 */
async function writeSteps(run, steps, kind, write) {
  for (const [done, step] of steps.entries()) {
    try {
      await write(run, step);
    } catch (thrown) {
      skipOrThrow(run, step.token || step.name, thrown, [`${kind} ${"origin" in step ? "created" : "updated"}`]);
    }
    if (shouldYield(run.call)) await yieldToEditor(run.call, done, steps.length, true);
  }
  forgetLookups();
}

defineOp("writeTokenPlan", "write", async (params, call) => {
  const plan = JSON.parse(params.plan);
  requireDesignFile("Variables and styles");
  /** @type {TokenRun} */
  const run = { call, skips: plan.skipInvalid, skipped: [], items: new Map(), modeIds: new Map() };
  const collections = await figma.variables.getLocalVariableCollectionsAsync();
  const variables = await figma.variables.getLocalVariablesAsync();
  for (const item of [...collections, ...variables]) run.items.set(item.id, item);
  const changed = await changedSincePlan(run, plan);
  if (changed) {
    const message = `"${changed.name}" was changed after the token file was compared with this file.`;
    const hint = "Put import_tokens first in its batch. To import several files at once, give their folder as path.";
    throw opError("STALE", message, hint);
  }

  for (const { id, key, token } of plan.library) {
    await findVariable(key, call).then(
      (variable) => run.items.set(id, variable),
      (thrown) => skipOrThrow(run, token, thrown, []),
    );
  }
  for (const step of plan.collections) writePlannedCollection(run, step);
  for (const id of plan.setAside) setNameAside(call, run.items.get(id));
  await writeSteps(run, plan.create, "variables", (_run, { id, name, collection, type }) =>
    run.items.set(id, journalCreated(call, figma.variables.createVariable(name, run.items.get(collection), type))),
  );
  await writeSteps(run, plan.variables, "variables", writePlannedVariable);
  await writeSteps(run, plan.styles, "styles", writePlannedStyle);
  if (plan.deleteVariables.length) await refuseIfAliased(call, plan.deleteVariables);
  for (const id of plan.deleteVariables) journalDelete(call, run.items.get(id));
  for (const id of plan.deleteStyles) journalDelete(call, await findStyle(id, undefined, call));
  return { report: plan.report, skipped: run.skipped };
});

defineOp("reportTokenPlan", "read", ({ plan }) => ({ report: JSON.parse(plan).report, skipped: [] }));
