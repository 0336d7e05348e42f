// One edit goes by several names: the property or method that was written, the field that the journal or an export
// keeps, and the property that Figma reports. These tables say which names can stand for the same edit.

import { wordsOf } from "./text.js";
import { differingKeys } from "./values.js";
/** @import { Touch } from "./journal.js" */
/** @import { WrittenValue } from "./values.js" */

/** A write to a layer around or inside can change these. */
export const ARRANGED_FIELD =
  /^(parent|children|[xy]|width|height|axes|rotation|layout(Sizing|Align|Grow|Pos).*|.*SizingMode|grid.*|scrollBehavior)$/;
/** Only a write of the same name, or one of SWEEPING_WRITE, changes these. */
export const PLAIN_FIELD = /^(name|visible|locked|opacity|fills|strokes|effects|characters)$/;
/** Writes that can change any field of their layer. */
const SWEEPING_WRITE = /\*|style|bound|modes|ModeFor|range|propert|component|overrides|references|Characters|Fills/i;
/** A field of one of these kinds is changed only by a write of its kind, or one of SWEEPING_WRITE or RESHAPING_WRITE. */
const FIELD_KINDS = [/radi/i, /stroke|dash/i, /blend/i, /clips/i, /padding/i];
const RESHAPING_WRITE = /parent|scale|vector|layoutMode/i;
/** The fields that hold a text's words or their styles. */
export const TEXT_FIELD =
  /^(runs|character|style|font|text(Case|Dec|Style)|letterSp|line[HTI]|list|paragraph|hyperlink|fill)/;
const GRID_FIELD = /^grid(?!StyleId)/;
export const BOX_PROPERTY = /^([xy]|width|height|rotation|relativeTransform)$/;

/** What Figma reports for a write to a value, beside the value's own name. @type {Record<string, RegExp>} */
const REPORTS_OF_VALUE = {
  "*": /./,
  geometry:
    /^([xy]|width|height|rotation|relativeTransform|layout(Align|Grow|Positioning)|\w+SizingMode|text(AutoResize|Truncation)|maxLines)$/,
  text: TEXT_FIELD,
  name: /^autoRename$/,
  fills: /^(fillStyleId|background)/,
  strokes: /^strokeStyleId$/,
  effects: /^effectStyleId$/,
  cornerRadius: /Radius$/,
  strokeWeight: /^stroke\w+Weight$/,
  topLeftRadius: /^cornerRadius$/,
  strokeTopWeight: /^strokeWeight$/,
  vectorPaths: /^vectorNetwork$/,
  paints: /^paint$/,
  rows: /^gridRow/,
  sizing: /SizingMode$/,
  componentProperties: /^componentPropertyDefinitions$/,
};

/**
 * What Figma may report for a field of a fingerprint or of a written value. A field that is not here is reported by its
 * own name.
 * @type {Record<string, RegExp>}
 */
const REPORTS_OF_FIELD = {
  x: /^(x|relativeTransform)$/,
  y: /^(y|relativeTransform)$/,
  axes: /^(rotation|relativeTransform)$/,
  rotation: /^(rotation|relativeTransform)$/,
  parent: /^(parent|[xy]|relativeTransform)$/,
  children: /^$/,
  "inner layers": /^$/,
  component: /./,
  name: /^(name|autoRename)$/,
  fills: /^(fills|fillStyleId|background)/,
  cornerRadius: /Radius$/,
  strokes: /^stroke(s|StyleId)$/,
  effects: /^effect(s|StyleId)$/,
  rectangleCornerRadii: /Radius$/,
  strokeWeight: /^stroke\w*Weight$/,
  individualStrokeWeights: /^stroke\w*Weight$/,
  fontSize: /^fontSize$/,
  lineHeight: /^lineHeight$/,
  letterSpacing: /^letterSpacing$/,
  lineTypes: TEXT_FIELD,
  lineIndentations: TEXT_FIELD,
  strokeDashes: /^dashPattern$/,
  layoutSizingHorizontal: /^(width|layout(Grow|Align)|textAutoResize)$|SizingMode$/,
  layoutSizingVertical: /^(height|layout(Grow|Align)|textAutoResize)$|SizingMode$/,
};

/** Exports and reports use the same name for these, and for those of PLAIN_FIELD. */
const SAME_IN_EXPORT =
  /^(parent|[xy]|width|height|blendMode|clipsContent|constraints|isMask|itemSpacing|strokeAlign|cornerSmoothing)$|^(padding|layout|m(in|ax)[WH]|(primary|counter)Axis|exportSettings|overflow|componentProperties)/;

/** An export may leave these out although they are set. */
const UNEXPORTED_PROPERTY =
  /^(m(in|ax)(Width|Height)|expanded|guides|stroke(Join|MiterLimit)|constrainProportions|maskType|numberOfFixedChildren|hanging\w+|leadingTrim)$/;
/** And these, for a frame without auto layout. */
const AUTO_LAYOUT_PROPERTY = /^(padding\w+|itemSpacing|\w+AxisAlignItems|itemReverseZIndex|strokesIncludedInLayout)$/;

/**
 * @param {Record<string, any>} json a layer's export
 * @param {string} property
 * @returns {boolean} whether the property can change with no sign in the export
 */
export function isUnexported(json, property) {
  return UNEXPORTED_PROPERTY.test(property) || (!json.layoutMode && AUTO_LAYOUT_PROPERTY.test(property));
}

/** @param {string} name of a field or a property */
function isSpeltAlike(name) {
  return PLAIN_FIELD.test(name) || SAME_IN_EXPORT.test(name);
}

/**
 * @param {string} field of a fingerprint or a written value
 * @param {string} property
 * @returns {boolean} whether Figma may report a change of the field as one of that property
 */
export function mayShowAs(field, property) {
  if (field.split(" ")[0] === property || field === "created") return true;
  if (REPORTS_OF_FIELD[field]) return REPORTS_OF_FIELD[field].test(property);
  if (GRID_FIELD.test(field)) return GRID_FIELD.test(property);
  if (field === "runs") return TEXT_FIELD.test(property) || property === "boundVariables";
  // A style or a variable can change nearly anything, and an export spells the rest in its own way.
  if (/^(styles|boundVariables)|StyleId$/.test(field)) return !/^(name|parent|[xy]|relativeTransform)$/.test(property);
  return !isSpeltAlike(field) && !isSpeltAlike(property) && property !== "relativeTransform";
}

/**
 * @param {WrittenValue} value
 * @param {string} property
 * @returns {boolean} whether Figma may report a write to the value as a change of that property
 */
export function isReportedAs({ name, touch }, property) {
  const names = name.split(" ");
  const reports = REPORTS_OF_VALUE[names[0]];
  const isMove = name === "geometry" && /^(parent$|grid\w+Index)/.test(property) && touch.writes.has("parent");
  return isMove || names.includes(property) || Boolean(reports && reports.test(property));
}

/**
 * Goes by names alone, for new layers, whose values the journal does not keep.
 * @param {string[]} writes the properties and methods that a call used on a layer
 * @param {string} field of that layer's fingerprint
 */
export function mayHaveWritten(writes, field) {
  const kind = !PLAIN_FIELD.test(field) && FIELD_KINDS.find((each) => each.test(field));
  if (kind) return writes.some((write) => [kind, SWEEPING_WRITE, RESHAPING_WRITE].some((each) => each.test(write)));
  if (!PLAIN_FIELD.test(field))
    return writes.some((write) => write === "characters" || !(write === "children" || PLAIN_FIELD.test(write)));
  return writes.some(
    (write) =>
      write === field ||
      (write !== "characters" && SWEEPING_WRITE.test(write)) ||
      (field === "name" && /characters|autoRename/.test(write)),
  );
}

/**
 * @param {WrittenValue} value
 * @returns {string[]} the fields that its call changed
 */
export function changedFields({ before, written }) {
  return differingKeys(before, written);
}

/**
 * @param {Touch} touch
 * @param {string} field of an earlier call's fingerprint or written value
 * @returns {boolean} whether this call's writes to a thing can have changed that field of it
 */
export function mayHaveChanged(touch, field) {
  if (touch.writes.has("*")) return mayHaveWritten([...touch.writes.keys()], field);
  /** @type {(name: string, value: WrittenValue) => boolean} */
  const isAlike = (name, { before, written }) => {
    const [property, bound] = name === "axes" ? ["rotation"] : name.split(" ");
    // An export gives the box around a rotated layer, and a new parent is a new origin.
    if (/^(rotation|parent)$/.test(property) && BOX_PROPERTY.test(field)) return true;
    // An export has padding and the like only with auto layout.
    if (property === "layoutMode" && AUTO_LAYOUT_PROPERTY.test(field))
      return (before[name] + written[name]).includes("NONE");
    if (property === "layoutMode") return !PLAIN_FIELD.test(field);
    if (property === "runs") return TEXT_FIELD.test(field);
    if (property === "characters" && /^(runs|style|line[TI]\w+)$/.test(field)) return true;
    if (property === "boundVariables" && bound && mayShowAs(field, bound)) return true;
    return name === field || mayShowAs(field, property) || (name in REPORTS_OF_FIELD && mayShowAs(name, field));
  };
  return [...touch.values.values()].some((value) =>
    value.name === "text" && field === "characters"
      ? wordsOf(value.before) !== wordsOf(value.written)
      : changedFields(value).some((name) => isAlike(name, value)),
  );
}
