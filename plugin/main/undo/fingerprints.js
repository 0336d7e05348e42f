// What a fingerprint of a thing holds, and the fields in which two of them are compared.

import { blankFields } from "../core/plain.js";
import { SIZE_AXES } from "../layers/auto-layout.js";
import { textPartOf } from "../layers/text.js";
import { cachedType } from "../layers/things.js";
import { idsOfLayers } from "../layers/tree.js";
import { constrainedSpan, followsLayout } from "./geometry.js";
import { isVariableId } from "./journal.js";
import { fieldsOfRuns, runsOfText } from "./text.js";
import { comparable, readFields } from "./values.js";
/** @import { Fields } from "./values.js" */

/**
 * @typedef {object} Fingerprint
 * @property {Record<string, any>} json the thing as an export has it
 * @property {Record<string, any>} parent likewise
 * @property {Fields} [unexported]
 * @property {string[]} [overrides] its properties that an instance overrides
 * @property {any[]} [neighbours] of the root of a new tree: the siblings just below and above it
 * @property {number} at the journal's clock when it was taken
 * @property {number} [pauses] the journal's then; after a further pause it is in doubt
 * @property {boolean} isInherited it is an instance's layer with no overrides, which only follows its component
 */

/** What is read of a thing that has no export. */
export const COMPARED_FIELDS =
  `name description visible locked opacity blendMode isMask clipsContent x y width height rotation
  constraints fills strokes effects layoutGrids guides paints backgrounds strokeWeight strokeAlign dashPattern cornerRadius
  layoutMode layoutWrap layoutPositioning layoutSizingHorizontal layoutSizingVertical primaryAxisAlignItems
  counterAxisAlignItems itemSpacing paddingTop paddingRight paddingBottom paddingLeft exportSettings reactions
  boundVariables explicitVariableModes componentProperties componentPropertyDefinitions overrides characters fontName
  fontSize lineHeight letterSpacing textCase textDecoration textAlignHorizontal vectorPaths shapeType connectorStart
  connectorEnd code valuesByMode scopes codeSyntax modes hiddenFromPublishing numRows numColumns
  paragraphIndent paragraphSpacing listSpacing hangingPunctuation hangingList leadingTrim textWrapStyle documentationLinks`.split(
    /\s+/,
  );
const COMPARED_VARIABLE_FIELDS = "name description valuesByMode scopes codeSyntax modes hiddenFromPublishing".split(
  " ",
);
const DERIVED_FIELD =
  /^(absolute\w+|characterStyleOverrides|styleOverrideTable|relativeTransform|size|\w+Geometry|background|backgroundColor|overrides)$/;
const WITHOUT_PLACE = blankFields(["absoluteBoundingBox", "absoluteRenderBounds", "background", "backgroundColor"]);

/**
 * For variables and styles, and for editors that have no export.
 * @param {any} thing
 * @returns {Record<string, any>}
 */
export function readAsExport(thing) {
  const { id } = thing;
  if (isVariableId(id)) {
    const collection = "variableCollectionId" in thing ? thing.variableCollectionId : undefined;
    return Object.assign(readFields(thing, COMPARED_VARIABLE_FIELDS), { id, collection });
  }
  const names = "parent" in thing ? COMPARED_FIELDS.filter((name) => !followsLayout(thing, name)) : COMPARED_FIELDS;
  const text = "parent" in thing && textPartOf(thing);
  const children = "children" in thing ? thing.children.map(readAsExport) : undefined;
  const runs = text ? fieldsOfRuns(runsOfText(text)) : {};
  return Object.assign(readFields(thing, names), runs, {
    id,
    type: cachedType(thing),
    children,
    overrides: undefined,
  });
}

/**
 * @param {Pick<Fingerprint, "json" | "parent" | "unexported">} fingerprint
 * @returns {Fields} all that is compared of it
 */
export function fingerprintFields({ json, parent, unexported }) {
  /** @type {Fields} */
  const fields = Object.assign({ parent: parent.id }, boxOfExport(json, parent), unexported);
  for (const name in json) {
    if (name === "children") fields.children = String(idsOfLayers(json.children || []));
    else if (name === "componentProperties") Object.assign(fields, readFields(json, [name]));
    else if (!DERIVED_FIELD.test(name)) fields[name] = comparable(json[name]);
  }
  // An instance's children are those of its main component, and a text's name may only follow its words.
  if (json.type === "INSTANCE") delete fields.children;
  if (json.type === "TEXT" && json.name === String(json.characters).replace(/\s/g, " ")) delete fields.name;
  if (json.styleOverrideTable) fields.style = String(runStylesOfExport(json));
  return fields;
}

/**
 * Most layers have not changed, and one text for each shows that far sooner than their fields do.
 * @param {Fingerprint} old
 * @param {Fingerprint} now
 */
export function mayDiffer(old, now) {
  const textOf = old.isInherited && now.isInherited ? unlistedText : fingerprintText;
  return textOf(old) !== textOf(now);
}

/** An instance's layer can have these of its own, and yet be in no list of overrides. @param {Fingerprint} fingerprint */
const unlistedText = ({ json, unexported }) => JSON.stringify([json.componentId, json.annotations, unexported]);

/**
 * @param {Fingerprint} fingerprint
 * @returns {string} equal only where `fingerprintFields` are
 */
function fingerprintText({ json, parent, unexported }) {
  const children = json.children && json.children.map((/** @type {any} */ { id }) => id);
  const own = Object.assign({}, json, { children }, WITHOUT_PLACE);
  return JSON.stringify([own, parent.id, boxOfExport(json, parent), unexported]);
}

/**
 * An export gives a text one style and exceptions to it, and can split the same runs in more than one way.
 * @param {Record<string, any>} json of a text
 * @param {string[]} [omitted] how the names of the settings to leave out begin
 * @returns {string[]} each run's start and whole style
 */
export function runStylesOfExport(
  { characters, style, characterStyleOverrides = [], styleOverrideTable = {} },
  omitted = [],
) {
  const runs = [];
  // All letters past the listed exceptions have the text's own style.
  const end = Math.min(Math.max(characters.length, 1), characterStyleOverrides.length + 1);
  for (let at = 0, lastKey = -1, last = ""; at < end; at++) {
    const key = characterStyleOverrides[at] || 0;
    if (key === lastKey) continue;
    const settings = Object.entries(Object.assign({}, style, styleOverrideTable[key]));
    const whole = comparable(settings.filter(([name]) => !omitted.some((start) => name.startsWith(start))).sort());
    if (whole !== last) runs.push(`${at} ${whole}`);
    [lastKey, last] = [key, whole];
  }
  return runs;
}

/**
 * @param {Record<string, any>} json
 * @param {Record<string, any>} parent
 * @returns {Fields} x, y, width and height, each empty where layout derives it
 */
export function boxOfExport(json, parent) {
  const [box, outer] = [json.absoluteBoundingBox, parent.absoluteBoundingBox || { x: 0, y: 0 }];
  if (!box || /^(CONNECTOR|SLIDE)/.test(json.type)) return {};
  const flows = (parent.layoutMode || "NONE") !== "NONE" && json.layoutPositioning !== "ABSOLUTE";
  const isConstrained = !flows && json.constraints && /^(FRAME|COMPONENT|INSTANCE|SLOT)/.test(parent.type);
  const resizing = (json.style || {}).textAutoResize;
  /** @type {Fields} */
  const fields = { x: "", width: "", y: "", height: "" };
  SIZE_AXES.forEach(([side, field], axis) => {
    const hugs = resizing === "WIDTH_AND_HEIGHT" || (axis && resizing === "HEIGHT") || json.type === "GROUP";
    const isFixed = !hugs && (json[field] || "FIXED") === "FIXED";
    if (flows && !isFixed) return;
    const [at, constraint] = axis ? ["y", "vertical"] : ["x", "horizontal"];
    const [start, size] = constrainedSpan(
      isConstrained ? json.constraints[constraint] : "MIN",
      box[at] - outer[at],
      box[side],
      () => outer[side],
    );
    if (!flows) fields[at] = String(start);
    if (isFixed) fields[side] = String(size);
  });
  return fields;
}
