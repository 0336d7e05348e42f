// Journalled writes to collections, modes and variables, which commands, helpers and token files share.

import { opError, reportOf } from "../core/ops.js";
import { isPendingDelete } from "../layers/pending-deletes.js";
import { variableIdsIn } from "../layers/properties.js";
import { VARIABLE_CATALOGUE } from "../lookup/catalogues.js";
import { availableFonts, loadFontsIfPresent } from "../lookup/fonts.js";
import { journalAddition } from "../undo/additions.js";
import { journalDeletePart } from "../undo/irreversible.js";
import { isNewInCall, journalCreated } from "../undo/journal.js";
import { journalReversal, journalSet } from "../undo/values.js";
/** @import { Call } from "../core/ops.js" */

/** @param {string} what */
export function requireDesignFile(what) {
  if (figma.editorType === "figma") return;
  throw opError("WRONG_EDITOR", `${what} can only be changed in a design file.`, "Choose another file.");
}

/** @param {{remote: boolean, name: string}} item */
export function requireLocal(item) {
  if (item.remote)
    throw opError("READ_ONLY", `"${item.name}" belongs to a library.`, "Change it in the library's file.");
}

/** @param {VariableCollection} collection */
export function refuseExtension(collection) {
  if (!collection.isExtension) return;
  const message = `"${collection.name}" extends another collection, and gets its modes and variables from there.`;
  throw opError("WRONG_TYPE", message, "Change that one, or override a value with setValueForMode in figma_eval.");
}

/**
 * Sets those of `values` that are given and differ.
 * @param {Call} call
 * @param {any} item
 * @param {Record<string, any>} values
 */
export function setChanged(call, item, values) {
  for (const [name, value] of Object.entries(values)) {
    if (value !== undefined && JSON.stringify(item[name]) !== JSON.stringify(value))
      journalSet(call, item, name, value);
  }
}

/**
 * @param {Call} call
 * @param {string} name
 * @param {string | undefined} firstMode
 */
export function createCollection(call, name, firstMode) {
  const collection = journalCreated(call, figma.variables.createVariableCollection(name));
  if (firstMode) collection.renameMode(collection.defaultModeId, firstMode);
  return collection;
}

/**
 * @param {Call} call
 * @param {VariableCollection} collection
 * @param {string} name
 * @returns {string} the mode's id
 */
export function addVariableMode(call, collection, name) {
  refuseExtension(collection);
  if (!isNewInCall(call, collection)) journalAddition(call, collection, "modes");
  try {
    return collection.addMode(name);
  } catch (thrown) {
    const cause = reportOf(thrown).message;
    if (!/limited to/i.test(cause)) throw thrown;
    const message = `This Figma plan has no room for the mode "${name}" in "${collection.name}" (${cause}).`;
    throw opError("MODE_LIMIT", message, "Use fewer modes, or another collection.");
  }
}

/**
 * @param {Call} call
 * @param {VariableCollection} collection
 * @param {string} modeId
 * @param {string} name
 */
export function renameVariableMode(call, collection, modeId, name) {
  const old = collection.modes.filter((mode) => mode.modeId === modeId)[0].name;
  if (old === name) return;
  journalReversal(call, collection, () => collection.renameMode(modeId, old), "modes");
  collection.renameMode(modeId, name);
}

/**
 * @param {Call} call
 * @param {VariableCollection} collection
 * @param {string} modeId
 */
export function deleteVariableMode(call, collection, modeId) {
  const idOf = (/** @type {string} */ mode) => `${collection.id}/${mode}`;
  if (!collection.modes.some((mode) => mode.modeId !== modeId && !isPendingDelete(call, { id: idOf(mode.modeId) }))) {
    throw opError("BAD_VALUE", `"${collection.name}" needs at least one mode.`, "Delete the collection instead.");
  }
  const { name } = collection.modes.filter((mode) => mode.modeId === modeId)[0];
  journalDeletePart(call, collection, { id: idOf(modeId), name }, () => collection.removeMode(modeId));
}

/**
 * @param {Call} call
 * @param {Variable} variable
 * @param {string} modeId
 * @param {VariableValue} value
 */
export async function setVariableValue(call, variable, modeId, value) {
  if (!isNewInCall(call, variable)) {
    const old = variable.valuesByMode[modeId];
    if (JSON.stringify(old) === JSON.stringify(value)) return;
    if (typeof value === "string") await loadFontsNamedBy(value);
    journalReversal(call, variable, () => variable.setValueForMode(modeId, old), "valuesByMode");
  }
  variable.setValueForMode(modeId, value);
}

/**
 * Text may be bound to a variable that names its font, and then changes with it.
 * @param {string} family
 */
async function loadFontsNamedBy(family) {
  const fonts = (await availableFonts()).map((font) => font.fontName);
  await loadFontsIfPresent(fonts.filter((font) => font.family === family));
}

/**
 * @param {Call} call
 * @param {Variable} variable
 * @param {{name?: string, description?: string, scopes?: string[], hidden?: boolean, codeSyntax?: Record<string, string>}} details
 */
export function setVariableDetails(call, variable, { name, description, scopes, hidden, codeSyntax }) {
  setChanged(call, variable, {
    name,
    description,
    scopes: scopes && scopes.map((scope) => scope.toUpperCase().replace(/[- ]/g, "_")),
    hiddenFromPublishing: hidden,
  });
  for (const [given, syntax] of Object.entries(codeSyntax || {})) {
    const platform = /** @type {CodeSyntaxPlatform} */ (given.toUpperCase().replace("IOS", "iOS"));
    const write = (/** @type {string | undefined} */ text) => {
      if (text) variable.setVariableCodeSyntax(platform, text);
      else if (variable.codeSyntax[platform]) variable.removeVariableCodeSyntax(platform);
    };
    const old = variable.codeSyntax[platform];
    if ((old || "") === (syntax || "")) continue;
    journalReversal(call, variable, () => write(old), "codeSyntax");
    write(syntax);
  }
}

/**
 * Frees a variable's name for another, as Figma may refuse to hold it twice.
 * @param {Call} call
 * @param {Variable} variable
 */
export function setNameAside(call, variable) {
  journalSet(call, variable, "name", `${variable.name} (${variable.id.replace(/\D+/g, "-")})`);
}

/**
 * Figma would leave the aliases to a deleted variable broken.
 * @param {Call} call
 * @param {string[]} ids
 */
export async function refuseIfAliased(call, ids) {
  const going = new Set(ids);
  for (const variable of await figma.variables.getLocalVariablesAsync()) {
    if (going.has(variable.id) || isPendingDelete(call, variable)) continue;
    const target = variableIdsIn(variable.valuesByMode).find((id) => going.has(id));
    if (!target || isPendingDelete(call, { id: variable.variableCollectionId })) continue;
    const message = `"${variable.name}" is an alias of "${(await VARIABLE_CATALOGUE.byId(target)).name}", which would go.`;
    throw opError("IN_USE", message, "First give the alias another value, or delete it.");
  }
}
