// Reads every variable and style, in the shape of Figma's REST reply for variables.

import { defineOp } from "../core/ops.js";
import { shouldYield, yieldToEditor } from "../core/pauses.js";
import { copyOfFields } from "../core/plain.js";
import { variableIdsIn } from "../layers/properties.js";
import { TEXT_STYLE_FIELDS } from "../layers/text.js";
import { COLLECTION_CATALOGUE, STYLE_CATALOGUE, VARIABLE_CATALOGUE } from "../lookup/catalogues.js";
import { forgetLookups, rememberLibraryItem } from "../lookup/names.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Catalogue } from "../lookup/names.js" */

/** @type {Record<string, string[]>} */
const STYLE_FIELDS_BY_TYPE = {
  PAINT: ["paints"],
  EFFECT: ["effects"],
  GRID: ["layoutGrids"],
  TEXT: ["fontName", ...TEXT_STYLE_FIELDS, "boundVariables"],
};
export const VARIABLE_FIELDS = [
  "id",
  "name",
  "key",
  "variableCollectionId",
  "resolvedType",
  "valuesByMode",
  "scopes",
  "codeSyntax",
  "description",
  "remote",
];
export const COLLECTION_FIELDS = ["id", "name", "key", "modes", "defaultModeId", "remote"];

/**
 * @param {Catalogue} catalogue
 * @param {Call} call
 */
export async function localWhereSupported(catalogue, call) {
  try {
    return await catalogue.local(call);
  } catch (thrown) {
    if (figma.editorType === "figma" || figma.editorType === "dev") throw thrown;
    return [];
  }
}

/** Plugin data that keeps the key under which a token file brought an item, so that a later file can rename it. */
export const TOKEN_ORIGIN = "token-origin";

defineOp("readDesignSystem", "read", async ({ origins }, call) => {
  forgetLookups();
  /** @type {(item: any, fields: string[]) => Record<string, any>} */
  const copyOf = (item, fields) =>
    Object.assign(copyOfFields(item, fields), origins && { origin: item.getPluginData(TOKEN_ORIGIN) });
  const styles = (await localWhereSupported(STYLE_CATALOGUE, call)).map((style) =>
    Object.assign(copyOf(style, ["id", "name", "type", "key", "description"]), {
      fields: copyOfFields(style, STYLE_FIELDS_BY_TYPE[style.type]),
    }),
  );
  /** @type {Record<string, Record<string, any>>} */
  const variables = {};
  /** @type {Record<string, Record<string, any>>} */
  const variableCollections = {};
  const variableFields = [...VARIABLE_FIELDS, "hiddenFromPublishing"];
  const local = await localWhereSupported(VARIABLE_CATALOGUE, call);
  for (const variable of local) {
    const copy = copyOf(variable, variableFields);
    variables[copy.id] = copy;
    if (shouldYield(call)) await yieldToEditor(call);
  }
  /** @type {Record<string, Record<string, any>>} */
  const ordered = {};
  const extensions = [];
  for (const collection of await localWhereSupported(COLLECTION_CATALOGUE, call)) {
    if (collection.isExtension) {
      extensions.push(
        copyOfFields(collection, ["id", "name", "modes", "parentVariableCollectionId", "variableOverrides"]),
      );
      continue;
    }
    variableCollections[collection.id] = copyOf(collection, [...COLLECTION_FIELDS, "hiddenFromPublishing"]);
    // The order that the person sees.
    for (const id of collection.variableIds) if (id in variables) ordered[id] = variables[id];
  }
  Object.assign(ordered, variables);
  const localValues = Object.values(variables).map((variable) => variable.valuesByMode);
  await addLibraryVariables(variableIdsIn([styles, extensions, localValues]), ordered, variableCollections);
  return { variables: ordered, variableCollections, styles, extensions };
});

/**
 * Adds the library variables among `ids`, and their collections, to the two tables.
 * @param {string[]} ids
 * @param {Record<string, Record<string, any>>} variables
 * @param {Record<string, Record<string, any>>} collections
 */
async function addLibraryVariables(ids, variables, collections) {
  // A Set's loop also visits what is added on the way, so chains of library aliases are followed.
  const referred = new Set(ids);
  for (const id of referred) {
    const variable = id in variables ? null : await VARIABLE_CATALOGUE.byId(id).catch(() => null);
    const collection =
      variable && variable.remote && (await COLLECTION_CATALOGUE.byId(variable.variableCollectionId).catch(() => null));
    if (!collection) continue;
    rememberLibraryItem(VARIABLE_CATALOGUE, variable);
    variables[id] = copyOfFields(variable, VARIABLE_FIELDS);
    collections[collection.id] = copyOfFields(collection, COLLECTION_FIELDS);
    for (const next of variableIdsIn(variable.valuesByMode)) referred.add(next);
  }
}
