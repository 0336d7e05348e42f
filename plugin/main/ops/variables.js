// The commands and script helpers for collections and variables.

import { colorFrom } from "../core/colors.js";
import { defineHelper, defineOp, opError, reportOf } from "../core/ops.js";
import { isPendingDelete } from "../layers/pending-deletes.js";
import { variableIdsIn } from "../layers/properties.js";
import { isGone } from "../layers/things.js";
import {
  COLLECTION_CATALOGUE,
  VARIABLE_CATALOGUE,
  findCollection,
  findModeId,
  findVariable,
} from "../lookup/catalogues.js";
import { LIBRARY_KEY, ambiguousName, forgetLookups, localByName, noteNewItem } from "../lookup/names.js";
import { journalDelete } from "../undo/irreversible.js";
import { journalCreated } from "../undo/journal.js";
import {
  addVariableMode,
  createCollection,
  deleteVariableMode,
  refuseExtension,
  refuseIfAliased,
  renameVariableMode,
  requireDesignFile,
  requireLocal,
  setChanged,
  setNameAside,
  setVariableDetails,
  setVariableValue,
} from "../set/variables.js";
import { readByServer } from "./script/set-helpers.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Catalogue } from "../lookup/names.js" */

/** @type {Record<string, VariableResolvedDataType>} */
const VARIABLE_TYPE_NAMES = { color: "COLOR", number: "FLOAT", float: "FLOAT", string: "STRING", boolean: "BOOLEAN" };

/**
 * @template T
 * @param {Promise<T>} lookup
 * @param {Catalogue} catalogue
 * @param {string} reference
 * @returns {Promise<T | null>} null for a name that is free; an id or a key must exist
 */
export function existingOrNull(lookup, catalogue, reference) {
  return lookup.catch((thrown) => {
    if (reportOf(thrown).code !== "NOT_FOUND" || catalogue.id.test(reference) || LIBRARY_KEY.test(reference))
      throw thrown;
    return null;
  });
}

/**
 * @param {any} params
 * @param {Call} call
 */
async function setCollection(params, call) {
  requireDesignFile("Variables");
  const lookup = findCollection(params.collection, call);
  const mustExist = params.delete || params.rename || params.renameModes || params.deleteModes;
  const found = await (mustExist ? lookup : existingOrNull(lookup, COLLECTION_CATALOGUE, params.collection));
  /** @type {string[]} */
  const modes = params.modes || [];
  const collection =
    found && (mustExist || !found.remote) ? found : createCollection(call, params.collection, modes[0]);
  requireLocal(collection);
  setChanged(call, collection, { name: params.rename, hiddenFromPublishing: params.hidden });
  for (const [mode, name] of Object.entries(params.renameModes || {})) {
    renameVariableMode(call, collection, findModeId(collection, mode), name);
  }
  for (const name of modes)
    if (!collection.modes.some((mode) => mode.name.toLowerCase() === name.toLowerCase()))
      addVariableMode(call, collection, name);
  forgetLookups();
  return { collection, created: collection !== found };
}

defineOp("set_collection", "write", async (params, call) => {
  const { collection, created } = await setCollection(params, call);
  const { id, name } = collection;
  if (params.delete) {
    await refuseIfAliased(call, collection.isExtension ? [] : collection.variableIds);
    journalDelete(call, collection);
    return { id, name, deleted: true };
  }
  const deletedModeIds = (params.deleteModes || []).map((/** @type {string} */ mode) => findModeId(collection, mode));
  for (const modeId of deletedModeIds) deleteVariableMode(call, collection, modeId);
  const modes = collection.modes.filter((mode) => !deletedModeIds.includes(mode.modeId)).map((mode) => mode.name);
  return { id, name, modes, created: created || undefined };
});

/**
 * @param {any} given
 * @param {Record<string, RGBA | number>} readings the texts that Python could read as CSS colours or lengths
 * @param {Call} call
 * @returns {Promise<{type: VariableResolvedDataType, as: (type: VariableResolvedDataType) => any}>}
 * the likeliest type, and the value as a given type if it can be one
 */
async function readVariableValue(given, readings, call) {
  const isText = typeof given === "string";
  if (isText ? /^(\{.+\}$|\$[^\d\s]|VariableID:|var\(--.+\)$)/.test(given) : given && given.id) {
    const target = await findVariable(isText ? given.replace(/^var\((.*)\)$/, "$1") : given.id, call);
    const alias = figma.variables.createVariableAlias(target);
    return { type: target.resolvedType, as: (type) => (type === target.resolvedType ? alias : undefined) };
  }
  /** @type {Partial<Record<VariableResolvedDataType, any>>} */
  const forms = {};
  if (isText && "r" in Object(readings[given])) forms.COLOR = readings[given];
  else if ("r" in Object(given)) forms.COLOR = colorFrom([given]);
  if (typeof given === "number") forms.FLOAT = forms.TIMING = given;
  else if (isText && typeof readings[given] === "number") forms.FLOAT = readings[given];
  if (/^(true|false)$/.test(String(given))) forms.BOOLEAN = String(given) === "true";
  if (typeof given !== "object") forms.STRING = String(given);
  else if (given && typeof given.text === "string") forms.STRING = given.text;
  else if (given && given.type) forms.EASING = given;
  const likeliest = /** @type {VariableResolvedDataType} */ (Object.keys(forms).filter((type) => type !== "TIMING")[0]);
  // "black" may be a font's style, and "12" a label.
  const isPlainText = isText && !/^#|\(|\d(px|rem|ms|%)$/.test(given);
  const isColorLike = isText && /^(#[\da-f]+$|(rgba?|hsla?|oklch)\()/i.test(given);
  return { type: isColorLike ? "COLOR" : isPlainText || !likeliest ? "STRING" : likeliest, as: (type) => forms[type] };
}

/**
 * A script can add variables through Figma's own API, which leaves the cached list of names out of date.
 * @param {VariableCollection} collection
 * @param {Call} call
 */
async function forgetIfAddedTo(collection, call) {
  const newest = collection.variableIds.slice(-1)[0];
  const variable = newest && (await VARIABLE_CATALOGUE.byId(newest));
  if (variable && !(await localByName(VARIABLE_CATALOGUE, call)).has(variable.name)) forgetLookups();
}

/**
 * @param {VariableCollection} collection
 * @param {string} name
 * @param {Call} call
 * @returns {Promise<Variable[]>} including variables that wait to be deleted
 */
async function variablesNamed(collection, name, call) {
  return ((await localByName(VARIABLE_CATALOGUE, call)).get(name) || []).filter(
    (variable) => !isGone(variable) && variable.variableCollectionId === collection.id && variable.name === name,
  );
}

/**
 * @param {VariableCollection} collection
 * @param {string} name
 * @param {Variable | null} owner the variable that is to have the name, unless it is a new one
 * @param {Call} call
 */
async function freeVariableName(collection, name, owner, call) {
  if (/[.{}]/.test(name)) {
    throw opError("BAD_VALUE", `Figma allows no ".", "{" or "}" in a variable's name, as in "${name}".`, "Use _ or -.");
  }
  for (const other of await variablesNamed(collection, name, call)) {
    if (isPendingDelete(call, other)) setNameAside(call, other);
    else if (!owner || other.id !== owner.id)
      throw opError("BAD_VALUE", `"${collection.name}" has a variable "${name}" already.`, "Choose another name.");
  }
}

/**
 * @param {any} params
 * @param {Call} call
 * @returns {Promise<{collection: VariableCollection | null, variable: Variable | null}>}
 */
async function variableToSet(params, call) {
  const split = params.variable.lastIndexOf("::");
  const collectionName = params.collection || (split > 0 && params.variable.slice(0, split));
  const collection = collectionName ? await findCollection(collectionName, call) : null;
  if (collection) refuseExtension(collection);
  if (collection && params.variable.startsWith(collection.name + "::")) {
    params.variable = params.variable.slice(collection.name.length + 2);
  }
  const mustExist = params.delete || params.rename || (params.value === undefined && !params.values);
  if (collection && !VARIABLE_CATALOGUE.id.test(params.variable.split("#").pop())) {
    requireLocal(collection);
    if (call.access === "script") await forgetIfAddedTo(collection, call);
    const remaining = (await variablesNamed(collection, params.variable, call)).filter(
      (item) => !isPendingDelete(call, item),
    );
    if (remaining.length > 1) throw ambiguousName("variable", params.variable, remaining);
    if (remaining.length) return { collection, variable: remaining[0] };
    if (mustExist) {
      const message = `"${collection.name}" has no variable "${params.variable}".`;
      throw opError("NOT_FOUND", message, "A new variable needs a value. figma_tokens lists those that exist.");
    }
    return { collection, variable: null };
  }
  try {
    return { collection: null, variable: await findVariable(params.variable, call) };
  } catch (thrown) {
    const report = reportOf(thrown);
    if (mustExist || report.code !== "NOT_FOUND") throw thrown;
    throw opError(report.code, report.message, "To create it, give its collection. " + report.hint);
  }
}

/**
 * @param {any} params
 * @param {Call} call
 */
async function setVariable(params, call) {
  requireDesignFile("Variables");
  const texts = [params.value, ...Object.values(params.values || {})].filter((value) => typeof value === "string");
  const readings = params.readings || (await readByServer("values", texts, call));
  const found = await variableToSet(params, call);
  if (found.variable) requireLocal(found.variable);
  const newName = found.variable ? params.rename : params.variable;
  const collection =
    found.collection || (await findCollection(/** @type {Variable} */ (found.variable).variableCollectionId, call));
  if (newName) await freeVariableName(collection, newName, found.variable, call);
  const { given, first } = givenValuesByMode(params, collection, found.variable);
  const asked = params.type && VARIABLE_TYPE_NAMES[params.type.toLowerCase()];
  const type = found.variable
    ? found.variable.resolvedType
    : asked || (await readVariableValue(first, readings, call)).type;
  if (asked && asked !== type) {
    const message = `"${params.variable}" is a ${type}, and Figma cannot change a variable's type.`;
    throw opError("WRONG_TYPE", message, "Create another variable.");
  }
  const variable =
    found.variable || journalCreated(call, figma.variables.createVariable(params.variable, collection, type));
  for (const [modeId, text] of given) {
    const value = (await readVariableValue(text, readings, call)).as(type);
    if (value === undefined) {
      const message = `"${variable.name}" holds a ${type}, which ${JSON.stringify(text)} is not.`;
      throw opError("BAD_VALUE", message, 'Give a value of that type, or an alias such as "{color/blue}".');
    }
    if (value.id) await refuseAliasCycle(variable, value.id);
    await setVariableValue(call, variable, modeId, value);
  }
  setVariableDetails(call, variable, Object.assign({}, params, { name: params.rename }));
  if (params.rename) forgetLookups();
  else if (!found.variable) await noteNewItem(VARIABLE_CATALOGUE, variable, call);
  return { variable, created: !found.variable };
}

/**
 * A new variable gets its first value in every mode for which none is given.
 * @param {any} params
 * @param {VariableCollection} collection
 * @param {Variable | null} existing
 * @returns {{given: Map<string, any>, first: any}} the values by mode id, and the value that implies the type
 */
function givenValuesByMode(params, collection, existing) {
  const modeIds = collection.modes.map((mode) => mode.modeId);
  /** @type {Map<string, any>} */
  const given = new Map();
  if (params.value !== undefined) {
    if (existing && modeIds.length > 1 && !params.mode) {
      const message = `"${existing.name}" has a value for each of ${collection.modes.map((mode) => mode.name).join(", ")}.`;
      throw opError("BAD_ARGUMENT", message, "Say which with mode, or give values by mode.");
    }
    given.set(params.mode ? findModeId(collection, params.mode) : collection.defaultModeId, params.value);
  }
  for (const [mode, value] of Object.entries(params.values || {})) given.set(findModeId(collection, mode), value);
  const first = given.has(collection.defaultModeId) ? given.get(collection.defaultModeId) : [...given.values()][0];
  if (!existing) for (const modeId of modeIds) if (!given.has(modeId)) given.set(modeId, first);
  return { given, first };
}

/**
 * @param {Variable} variable
 * @param {string} targetId
 */
async function refuseAliasCycle(variable, targetId) {
  const reached = new Set([targetId]);
  for (const id of reached) {
    if (id === variable.id) {
      throw opError("BAD_VALUE", `That alias would lead "${variable.name}" back to itself.`, "Choose another target.");
    }
    const next = await VARIABLE_CATALOGUE.byId(id);
    for (const further of next ? variableIdsIn(next.valuesByMode) : []) reached.add(further);
  }
}

defineOp("set_variable", "write", async (params, call) => {
  const { variable, created } = await setVariable(params, call);
  const result = { id: variable.id, name: variable.name, type: variable.resolvedType, created: created || undefined };
  if (!params.delete) return result;
  await refuseIfAliased(call, [variable.id]);
  journalDelete(call, variable);
  return Object.assign(result, { deleted: true });
});

/** @param {any} item a name, or the thing itself */
export function referenceFrom(item) {
  return typeof item === "string" ? item : item.id;
}

defineHelper("collection", (call) => async (/** @type {string} */ name, /** @type {string[]} */ modes) => {
  return (await setCollection({ collection: name, modes }, call)).collection;
});

defineHelper("token", (call) => async (/** @type {any[]} */ ...given) => {
  if (given.length === 1) return findVariable(given[0], call);
  const [collection, name, value, type] = given;
  const isByMode = value && typeof value === "object" && !("r" in value || "id" in value);
  const params = {
    collection: referenceFrom(collection),
    variable: name,
    type,
    [isByMode ? "values" : "value"]: value,
  };
  return (await setVariable(params, call)).variable;
});
