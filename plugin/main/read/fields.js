// Layer properties that are read one by one: those that the export lacks, and all of them where there is no export.

import { shouldYield, yieldToEditor } from "../core/pauses.js";
import { copyOfFields, fieldList } from "../core/plain.js";
import { TRACK_FIELDS, plainField } from "../layers/auto-layout.js";
import { pageOf, stepsFrom } from "../layers/nodes.js";
import { copyLayerFields, slideTransitionOf } from "../layers/properties.js";
import { UNDERLINE_FIELDS } from "../layers/text.js";
import { cachedType } from "../layers/things.js";
import { STYLE_CATALOGUE } from "../lookup/catalogues.js";
/** @import { Props } from "../layers/properties.js" */
/** @import { Reading } from "./read.js" */

export const COMPONENT_FIELDS = fieldList("name key description remote componentPropertyDefinitions");
const GRID_TRACK_FIELDS = fieldList(
  "gridRowCount gridColumnCount gridRowGap gridColumnGap gridRowSizes gridColumnSizes gridAutoTracks gridItemsPositioning",
);
export const GRID_CHILD_FIELDS = fieldList(`gridRowAnchorIndex gridColumnAnchorIndex gridRowSpan gridColumnSpan
  gridChildHorizontalAlign gridChildVerticalAlign`);
const LIMIT_FIELDS = fieldList("minWidth maxWidth minHeight maxHeight");
const LAYOUT_BINDING = /Spacing$|Gap$|^padding|^m(in|ax)/;
/** For each kind of style, the exported field that must hold something before the style is looked for. */
const STYLED_FIELDS = { fill: "fills", stroke: "strokes", effect: "effects", grid: "layoutGrids", text: "characters" };
const STROKE_FIELDS = fieldList("strokeCap strokeJoin strokeMiterLimit variableWidthStrokeProperties");
const SEGMENT_FIELDS = fieldList(`fontName fontSize fontWeight lineHeight letterSpacing textCase textDecoration fills
  hyperlink textStyleId fillStyleId textStyleOverrides boundVariables listOptions indentation`);
const OWN_FIELDS = fieldList(`id name type visible locked opacity blendMode isMask maskType absoluteBoundingBox fills
  backgrounds strokes strokeWeight strokeTopWeight strokeRightWeight strokeBottomWeight strokeLeftWeight strokeAlign
  dashPattern cornerRadius topLeftRadius topRightRadius bottomRightRadius bottomLeftRadius cornerSmoothing effects
  layoutGrids constraints clipsContent overflowDirection layoutMode layoutWrap layoutPositioning layoutSizingHorizontal
  layoutSizingVertical primaryAxisAlignItems counterAxisAlignItems counterAxisAlignContent itemSpacing
  counterAxisSpacing paddingTop paddingRight paddingBottom paddingLeft itemReverseZIndex strokesIncludedInLayout
  minWidth maxWidth minHeight maxHeight boundVariables explicitVariableModes componentProperties overrides
  componentPropertyDefinitions componentPropertyReferences exportSettings reactions arcData booleanOperation
  textAlignHorizontal textAlignVertical textAutoResize paragraphSpacing paragraphIndent targetAspectRatio
  numberOfFixedChildren`);
/** @type {Record<string, string[]>} */
const FIELDS_BEYOND_EXPORT = {
  PAGE: ["guides", "explicitVariableModes"],
  SECTION: ["explicitVariableModes"],
  FRAME: ["guides", "explicitVariableModes"],
  INSTANCE: ["explicitVariableModes"],
  COMPONENT: ["guides", "description", "explicitVariableModes"],
  COMPONENT_SET: ["description", "explicitVariableModes"],
  TEXT: fieldList("textTruncation maxLines leadingTrim hasMissingFont"),
  VECTOR: ["vectorPaths"],
  POLYGON: ["pointCount"],
  STAR: ["pointCount", "innerRadius"],
  STICKY: ["authorVisible", "isWideWidth"],
  SHAPE_WITH_TEXT: ["shapeType"],
  CONNECTOR: fieldList("connectorStart connectorEnd connectorLineType connectorStartStrokeCap connectorEndStrokeCap"),
  CODE_BLOCK: ["codeLanguage"],
  TABLE: ["numRows", "numColumns"],
  SLIDE: ["isSkippedSlide"],
};

/**
 * @param {any} node
 * @param {Record<string, any>} json
 * @param {Reading} reading
 */
export async function addMissingFields(node, json, reading) {
  if (json.layoutMode === "GRID") addGridTracks(node, json);
  const type = cachedType(node);
  copyLayerFields(node, ["annotations"].concat(FIELDS_BEYOND_EXPORT[type] || []), json);
  if (!json.styles) await addStyles(node, json, reading);
  if (json.layoutMode || json.layoutSizingHorizontal) copyLayerFields(node, LIMIT_FIELDS, json);
  if (json.layoutMode && json.layoutMode !== "NONE") addLayoutBindings(node, json);
  if (json.strokes && json.strokes.length) copyLayerFields(node, STROKE_FIELDS, json);
  const mixedFields = type === "VECTOR" ? ["fills", "strokeCap"].filter((field) => node[field] === figma.mixed) : [];
  if (mixedFields.length) json.mixedFields = mixedFields;
  if (json.interactions && json.interactions.length) copyLayerFields(node, ["reactions"], json);
  if (json.componentId && !reading.instances.has(json.componentId)) reading.instances.set(json.componentId, node);
  await addMissingText(node, json, reading);
  if (type === "SLIDE") json.slideTransition = slideTransitionOf(node);
  else addFlow(node, json, reading);
  if (reading.options.css && "getCSSAsync" in node) json.css = await node.getCSSAsync().catch(() => undefined);
}

/**
 * @param {any} node
 * @param {Record<string, any>} json
 * @param {Reading} reading
 */
async function addMissingText(node, json, reading) {
  const type = cachedType(node);
  // The export gives letter spacing in px, whatever its unit.
  if (type === "TEXT" && json.style && json.style.letterSpacing) copyLayerFields(node, ["letterSpacing"], json);
  if (type === "TEXT" && hasStyledUnderline(node, json)) json.hasStyledUnderline = true;
  // The export does not tell which style each range has.
  const hasRanges = json.characterStyleOverrides && json.characterStyleOverrides.length;
  if (hasRanges && [node.textStyleId, node.fillStyleId].includes(figma.mixed)) await addText(node, json, reading);
  if (type === "CODE_BLOCK") json.characters = node.code;
  else if (type === "TABLE") json.children = await describeCells(node, reading);
  else if (["STICKY", "SHAPE_WITH_TEXT", "CONNECTOR"].includes(type)) await addText(node.text, json, reading);
}

/**
 * @param {any} node
 * @param {Record<string, any>} json
 * @param {Reading} reading
 */
function addFlow(node, json, reading) {
  if (!reading.flows || cachedType(node) === "PAGE") {
    const page = figma.editorType === "figma" && pageOf(node);
    reading.flows = page ? page.flowStartingPoints : [];
  }
  for (const { nodeId, name } of reading.flows || []) if (nodeId === json.id) json.flow = name;
}

/**
 * Whether some underline is wavy or dotted, or has a colour, a thickness or an offset of its own.
 * @param {any} text
 * @param {Record<string, any>} json
 */
function hasStyledUnderline(text, json) {
  const looks = [json.style || {}, ...Object.values(json.styleOverrideTable || {}), ...(json.segments || [])];
  if (!json.characters || !looks.some((look) => look.textDecoration === "UNDERLINE")) return false;
  /** @type {(value: any) => boolean} */
  const isUsual = (value) => !value || value === "SOLID" || value.unit === "AUTO" || value.value === "AUTO";
  /** @type {Props[]} */
  const runs = text.getStyledTextSegments(UNDERLINE_FIELDS);
  return runs.some((run) => !UNDERLINE_FIELDS.every((field) => isUsual(run[field])));
}

/**
 * @param {any} node
 * @param {Record<string, any>} json
 */
export function addGridTracks(node, json) {
  copyLayerFields(node, GRID_TRACK_FIELDS, json);
  for (const field of TRACK_FIELDS) if (json[field]) json[field] = plainField(json, field);
}

/**
 * Unlike the REST API, the plugin's export has been seen to name no styles.
 * @param {any} node
 * @param {Record<string, any>} json
 * @param {Reading} reading
 */
async function addStyles(node, json, reading) {
  for (const [role, field] of Object.entries(STYLED_FIELDS)) {
    const id =
      field in json && (role === "text" || json[field].length) && role + "StyleId" in node && node[role + "StyleId"];
    if (await noteStyle(id, reading)) json.styles = Object.assign({ [role]: id }, json.styles);
  }
}

/**
 * The export has been seen to lack the variables that are bound to gaps, padding and size limits.
 * @param {any} node
 * @param {Record<string, any>} json
 */
function addLayoutBindings(node, json) {
  for (const [field, alias] of Object.entries(node.boundVariables || {})) {
    if (LAYOUT_BINDING.test(field)) json.boundVariables = Object.assign({ [field]: alias }, json.boundVariables);
  }
}

/**
 * A layer alone, without exporting what it holds.
 * @param {any} node
 * @param {Reading} reading
 * @param {Record<string, any>} json receives its fields
 */
export async function describeLayer(node, reading, json) {
  copyLayerFields(node, OWN_FIELDS, json);
  if (json.type === "TEXT") await addText(node, json, reading);
  await addStyles(node, json, reading);
  const main = json.type === "INSTANCE" && (await node.getMainComponentAsync().catch(() => null));
  if (main) json.componentId = main.id;
  return json;
}

/**
 * @param {unknown} id
 * @param {Reading} reading
 * @returns {Promise<boolean>} whether it is a style's id
 */
async function noteStyle(id, { entry }) {
  if (!id || typeof id !== "string") return false;
  const style = id in entry.styles ? null : await STYLE_CATALOGUE.byId(id).catch(() => null);
  if (style) {
    const styleType = style.type === "PAINT" ? "FILL" : style.type;
    entry.styles[id] = Object.assign(copyOfFields(style, ["key", "name", "description", "remote"]), { styleType });
  }
  return true;
}

/**
 * @param {any} text a text layer, or the text of a FigJam object
 * @param {Record<string, any>} json
 * @param {Reading} reading
 */
async function addText(text, json, reading) {
  if (!text) return;
  json.characters = text.characters;
  // Empty text has no segments, but it has a font.
  json.segments = json.characters ? text.getStyledTextSegments(SEGMENT_FIELDS) : [];
  if (!json.characters && json.type === "TEXT")
    json.segments = [copyLayerFields(text, SEGMENT_FIELDS, { characters: "" })];
  for (const segment of json.segments) {
    await noteStyle(segment.textStyleId, reading);
    await noteStyle(segment.fillStyleId, reading);
  }
}

/**
 * Row by row. A table has no `children` in the Plugin API.
 * @param {TableNode} table
 * @param {Reading} reading
 */
async function describeCells(table, reading) {
  const cells = [];
  for (const cell of /** @type {any[]} */ (stepsFrom(table))) {
    const json = copyLayerFields(cell, ["fills"], { id: `${table.id}/${cells.length}`, type: "TABLE_CELL" });
    await addText(cell.text, json, reading);
    cells.push(json);
    if (shouldYield(reading.call)) await yieldToEditor(reading.call);
  }
  return cells;
}
