// Creates, changes, orders and deletes paint, text, effect and grid styles.

import { defineOp, opError, reportOf } from "../core/ops.js";
import { ALL_TEXT_STYLE_FIELDS } from "../layers/text.js";
import { isGone } from "../layers/things.js";
import { STYLE_CATALOGUE, VARIABLE_CATALOGUE, defaultValueOf, findStyle } from "../lookup/catalogues.js";
import { DEFAULT_FONT, findFont, loadFontsIfPresent } from "../lookup/fonts.js";
import { forgetLookups } from "../lookup/names.js";
import { journalDelete } from "../undo/irreversible.js";
import { journalCreated } from "../undo/journal.js";
import { journalProperty, journalReversal, journalSet } from "../undo/values.js";
import { FONT_PARTS, FONT_PROPS } from "../set/text.js";
import { resolvePaints, resolveProps } from "../set/values.js";
import { requireDesignFile, requireLocal, setChanged } from "../set/variables.js";
import { readByServer } from "./script/set-helpers.js";
import { existingOrNull } from "./variables.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */

/** @type {Record<string, string>} */
const STYLE_API_NAMES = { PAINT: "Paint", TEXT: "Text", EFFECT: "Effect", GRID: "Grid" };
/** The properties that each type of style takes, by their names in the setter. @type {Record<string, string[]>} */
const STYLE_PROPS_BY_TYPE = {
  PAINT: ["fills"],
  EFFECT: ["effects"],
  GRID: ["layoutGrids"],
  TEXT: [...FONT_PARTS, ...ALL_TEXT_STYLE_FIELDS],
};

/**
 * @param {Call} call
 * @param {string} type
 * @returns {BaseStyle}
 */
export function createStyle(call, type) {
  return journalCreated(call, /** @type {any} */ (figma)[`create${STYLE_API_NAMES[type]}Style`]());
}

/**
 * Finds the variables and loads the fonts, so that what can fail does so before the first write.
 * @param {string} type
 * @param {Props} given
 * @param {any} style null for a new one
 * @param {Call} call
 * @returns {Promise<{values: Props, bindings: Record<string, Variable | null>}>}
 */
export async function resolveStyleFields(type, given, style, call) {
  const foreign = Object.keys(given).find((name) => !STYLE_PROPS_BY_TYPE[type].includes(name));
  if (foreign) {
    const hint = "A font, a colour, effects and grids each need a style of their own. See figma_help topic set_style.";
    throw opError(
      "BAD_PROPERTY",
      `A style of type ${type} cannot hold ${foreign.replace("textFills", "a colour")}.`,
      hint,
    );
  }
  if (given.fills) return { values: { paints: await resolvePaints(given.fills, call) }, bindings: {} };
  const values = await resolveProps(given, call);
  if (type !== "TEXT" || !Object.keys(given).length) return { values, bindings: {} };

  const bindings = values.boundVariables || {};
  delete values.boundVariables;
  /** @type {Props} */
  const request = {};
  for (const name of FONT_PARTS) {
    const value = bindings[name] ? await defaultValueOf(bindings[name]) : values[name];
    if (value !== undefined) request[name] = value;
    delete values[name];
  }
  values.fontName = await findFont(request, style ? style.fontName : DEFAULT_FONT);
  await loadFontsIfPresent([style ? style.fontName : DEFAULT_FONT]);
  // A plain value replaces the variable that was there.
  for (const name of Object.keys((style && style.boundVariables) || {})) {
    const isReplaced =
      name in given || (/^font(Style|Weight)$/.test(name) && ("fontStyle" in given || "fontWeight" in given));
    if (!bindings[name])
      bindings[name] = isReplaced ? null : await VARIABLE_CATALOGUE.byId(style.boundVariables[name].id);
  }
  return { values, bindings };
}

/**
 * @param {Call} call
 * @param {any} style
 * @param {{values: Props, bindings: Record<string, Variable | null>}} fields
 */
export async function writeStyleFields(call, style, { values, bindings }) {
  /** @type {(field: string, variable: Variable | null) => void} */
  const bind = (field, variable) => {
    const old = (style.boundVariables || {})[field];
    if ((old && old.id) === (variable ? variable.id : undefined)) return;
    if (!old) journalProperty(call, style, field in style ? field : "fontName");
    const reverse = async () => style.setBoundVariable(field, old ? await VARIABLE_CATALOGUE.byId(old.id) : null);
    journalReversal(call, style, reverse, "boundVariables");
    style.setBoundVariable(field, variable);
  };
  // Assigning a font resets the axes of a variable font, and drops the variables of its parts, which are put back.
  const font = values.fontName;
  const changesFont = font && (font.family !== style.fontName.family || font.style !== style.fontName.style);
  for (const field in bindings) if (!bindings[field] || (changesFont && FONT_PROPS.includes(field))) bind(field, null);
  if (changesFont) journalSet(call, style, "fontName", font);
  setChanged(call, style, Object.assign({}, values, { fontName: undefined }));
  for (const field in bindings) if (bindings[field]) bind(field, bindings[field]);
}

/**
 * @param {Call} call
 * @param {BaseStyle} style
 * @param {BaseStyle | null} after
 */
async function moveStyle(call, style, after) {
  const folderOf = (/** @type {BaseStyle} */ item) => item.name.slice(0, item.name.lastIndexOf("/") + 1);
  if (after && (after.id === style.id || folderOf(after) !== folderOf(style))) {
    const message = `"${style.name}" can only be put after another style of its own folder.`;
    throw opError("BAD_VALUE", message, "Rename it to move it to another folder.");
  }
  const siblings = (await STYLE_CATALOGUE.local(call)).filter(
    (item) => item.type === style.type && folderOf(item) === folderOf(style),
  );
  const before = siblings[siblings.findIndex((item) => item.id === style.id) - 1] || null;
  const move = (/** @type {BaseStyle | null} */ reference) =>
    /** @type {any} */ (figma)[`moveLocal${STYLE_API_NAMES[style.type]}StyleAfter`](style, reference);
  journalReversal(call, style, () => move(before && !isGone(before) ? before : null), "order");
  move(after);
}

/**
 * @param {string} reference
 * @param {StyleType | undefined} type
 * @param {boolean} mustExist
 * @param {Call} call
 * @returns {Promise<BaseStyle | null>} null if the style is to be created
 */
async function styleToSet(reference, type, mustExist, call) {
  if (mustExist) return findStyle(reference, type, call);
  const lookup = findStyle(reference, undefined, call).catch((thrown) => {
    if (reportOf(thrown).code !== "AMBIGUOUS") throw thrown;
    return findStyle(reference, type, call);
  });
  const found = await existingOrNull(lookup, STYLE_CATALOGUE, reference);
  // Styles of different types, or of different files, may share a name.
  const isNamesake = found && found.name === reference && (found.remote || (type && found.type !== type));
  return isNamesake ? null : found;
}

defineOp("set_style", "write", async (params, call) => {
  requireDesignFile("Styles");
  const given =
    typeof params.plan === "string" ? JSON.parse(params.plan) : await readByServer("style", params.set || {}, call);
  const names = Object.keys(given);
  const implied = Object.keys(STYLE_PROPS_BY_TYPE).find((type) => STYLE_PROPS_BY_TYPE[type].includes(names[0]));
  const type = params.type ? params.type.toUpperCase() : implied;
  const mustExist = !names.length || params.rename || params.delete;
  const found = await styleToSet(params.style, type, mustExist, call);
  if (found) requireLocal(found);
  const fields = await resolveStyleFields(found ? found.type : type || "TEXT", given, found, call);
  const style = found || createStyle(call, type);
  setChanged(call, style, { name: found ? params.rename : params.style, description: params.description });
  await writeStyleFields(call, style, fields);
  forgetLookups();
  if (params.after !== undefined)
    await moveStyle(call, style, params.after ? await findStyle(params.after, style.type, call) : null);
  const result = {
    id: style.id,
    name: style.name,
    type: style.type,
    created: !found || undefined,
    deleted: params.delete,
  };
  if (params.delete) journalDelete(call, style);
  return result;
});
