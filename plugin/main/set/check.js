// Reads a write back, because Figma ignores or bends some values silently.

import { capitalised, fieldList, inHundredths } from "../core/plain.js";
import { SIZE_AXES, hasAutoLayout, ignoresGap, isInFlow, sizingOf } from "../layers/auto-layout.js";
import { STYLE_SLOTS } from "../layers/properties.js";
import { textPartOf } from "../layers/text.js";
import { thingLabel } from "../layers/things.js";
import { takeSelectorWarnings } from "../select/selector.js";
import { isShapedByChildren } from "../undo/geometry.js";
import { isNewInCall, journalTouch } from "../undo/journal.js";
import { MIXED_PARTS, journalSet } from "../undo/values.js";
import { refuseIfSqueezed } from "./squeezing.js";
import { TEXT_PROPS } from "./text.js";
import { FADED_PAINTS, SUBSTITUTIONS, hasAngle, isPlainPaint, paintsToWrite, substitutionsOf } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */
/** @import { Write } from "./setter.js" */

/** Whether these hold depends on the layer's surroundings, and not just on the value. */
const PLACE_PROPS = new Set(["x", "y", "width", "height", "effects", "numberOfFixedChildren"]);
/** Their writers either succeed or throw, and they have no field of the same shape to compare with. */
const UNREAD_PROPS = new Set(
  fieldList(`expected tints tintFills oldWords runStyles flipped ratioLocked propertyDefinitions component properties
    modes boundVariables references reactions onClick transition flow ranges fontName fontFamily fontStyle fontWeight
    italic textFills listOptions indentation vectorPaths vectorNetwork connectorStart connectorEnd`),
);

const STYLE_DETACHED = "its text style is detached, since Figma allows no other font, size or spacing under a style";
const GAP_IGNORED = 'its gap does nothing while it spreads its layers: give it justify="start", "center" or "end"';

/**
 * Finishes what depends on the final size, and notes each value that reads back otherwise.
 * @param {Write} write
 * @param {Set<string>} proven values that held on a fresh layer of the same type, and need no second look
 */
export function settleWrite(write, proven) {
  const { node, props } = write;
  finishLateProps(write);
  refuseIfSqueezed(write);
  for (const side of props.expected ? ["width", "height"] : []) {
    const wanted = props.expected[side];
    if (wanted === undefined || valueHolds(node[side], wanted)) continue;
    write.notes.push(`${mismatchNote(write, side, node[side], wanted)}: its variable has another value or mode here`);
  }
  if (write.hadTextStyle && !("textStyle" in props) && !(/** @type {TextNode} */ (textPartOf(node)).textStyleId))
    write.notes.push(STYLE_DETACHED);
  noteIfGroupCannotFill(write);
  if (!write.isNew && props.itemSpacing && !props.primaryAxisAlignItems && ignoresGap(node))
    write.notes.push(GAP_IGNORED);
  for (const name in props) {
    let wanted = props[name];
    if (wanted === undefined || UNREAD_PROPS.has(name)) continue;
    if ((name === "fills" || name === "strokes") && wanted.some(hasAngle)) wanted = refitGradients(write, name);
    if (wanted !== undefined) noteIfNotHeld(write, name, wanted, proven);
  }
}

/**
 * Figma accepts the setting, but a group is only as large as its layers.
 * @param {Write} write
 */
function noteIfGroupCannotFill({ node, props, notes, type }) {
  for (const [side, field] of type === "GROUP" ? SIZE_AXES : []) {
    const hugs = (/** @type {any} */ child) => sizingOf(child, field) === "HUG" && child[side] >= node[side] - 1;
    const inner = props[field] === "FILL" && node.children.find(hugs);
    if (inner) notes.push(`its ${side} follows ${thingLabel(inner)}, which hugs: ungroup it, and let that layer fill`);
  }
}

/**
 * A locked ratio would bend the sizes that are written after it, and fixed children must exist first.
 * @param {Write} write
 */
function finishLateProps({ node, props, call }) {
  if (props.ratioLocked && !node.targetAspectRatio) {
    journalTouch(call, node, "targetAspectRatio");
    node.lockAspectRatio();
  }
  if (props.numberOfFixedChildren !== undefined) {
    const count = Math.min(props.numberOfFixedChildren, node.children.length);
    if (count !== node.numberOfFixedChildren) journalSet(call, node, "numberOfFixedChildren", count);
  }
}

/**
 * Writes the paints again, since a gradient's angle depends on the layer's final size.
 * @param {Write} write
 * @param {string} name
 * @returns {Paint[] | undefined} nothing where that would paint over ranges of text
 */
function refitGradients(write, name) {
  const { node, props, call } = write;
  if ((props.ranges || []).some((/** @type {Props} */ range) => range.fills || range.fillStyle)) return undefined;
  const paints = paintsToWrite(props[name], write);
  journalTouch(call, node, name);
  node[name] = paints;
  return paints;
}

/**
 * @param {Write} write
 * @param {string} name
 * @param {any} wanted
 * @param {Set<string>} proven
 */
function noteIfNotHeld(write, name, wanted, proven) {
  const { node, type } = write;
  let key = "";
  // A child that fills can end a frame's hug.
  if (write.isFresh && !PLACE_PROPS.has(name) && (wanted !== "HUG" || type === "TEXT")) {
    if (name === "name" || name === "characters") return;
    key = type + name + proofOf(wanted);
    if (proven.has(key)) return;
  }
  if (typeof wanted !== "object" && name in node && node[name] === wanted) return void proven.add(key);
  const slot = STYLE_SLOTS[name];
  const holder = (TEXT_PROPS.includes(name) && textPartOf(node, type)) || node;
  const actual = name.startsWith("layoutSizing") ? sizingOf(node, name) : holder[slot ? slot.field : name];
  if (slot) wanted = wanted ? wanted.id : "";
  if (name === "rotation") wanted += 360 * Math.round((actual - wanted) / 360);
  if (valueHolds(actual, wanted, 0.011)) proven.add(key);
  else if (!(actual === figma.mixed && isRefined(write.props, name)) && !isCarriedByGroup(write, name))
    write.notes.push(mismatchNote(write, name, actual, wanted));
}

/**
 * Figma keeps any colour that it accepts, so one bare colour that held stands for all.
 * @param {any} value
 * @returns {string} a key: if one value held, so do all values with the same key
 */
function proofOf(value) {
  if (typeof value !== "object") return value;
  const paint = Array.isArray(value) && value.length === 1 && value[0];
  return paint && isPlainPaint(paint) && Object.keys(paint).length === 2 ? "a colour" : JSON.stringify(value);
}

/**
 * A new group is placed after its layers are, and takes them along.
 * @param {Write} write
 * @param {string} name
 */
function isCarriedByGroup({ node, call }, name) {
  return ["x", "y", "rotation"].includes(name) && isShapedByChildren(node.parent) && isNewInCall(call, node.parent);
}

/**
 * Whether other properties of the same write make this one differ from part to part.
 * @param {Props} props
 * @param {string} name
 */
function isRefined(props, name) {
  return (
    Boolean(props.ranges) ||
    (MIXED_PARTS[name] || []).some((part) => part in props || part in (props.boundVariables || {}))
  );
}

/**
 * Figma fills in defaults and keeps numbers at single precision, so `actual` may hold more and be a little off.
 * @param {any} actual
 * @param {any} wanted
 * @param {number} [tolerance]
 * @returns {boolean}
 */
export function valueHolds(actual, wanted, tolerance = 0.006) {
  if (actual === wanted) return true;
  if (typeof wanted === "number") return typeof actual === "number" && Math.abs(actual - wanted) <= tolerance;
  if (!wanted || !actual || typeof wanted !== "object" || typeof actual !== "object") return false;
  if (Array.isArray(wanted) && wanted.length !== actual.length) return false;
  // The members that a variable drives are Figma's to fill in.
  const driven = Object.keys(wanted.boundVariables || {}).map((field) => field.replace(/^offset[XY]$/, "offset"));
  if (driven.includes("color") && !FADED_PAINTS.has(wanted)) driven.push("opacity");
  return Object.keys(wanted)
    .filter((key) => !driven.includes(key))
    .every((key) => valueHolds(actual[key], wanted[key], tolerance) || (!wanted[key] && !actual[key]));
}

/** What Figma fills in for the members of a paint or an effect that were left out. @type {Props} */
const NEUTRAL_MEMBERS = { opacity: 1, visible: true, blendMode: "NORMAL", spread: 0, rotation: 0, scalingFactor: 0.5 };

/**
 * Writing what is already there would still make an override in an instance.
 * @param {{node: any, props: Props}} write
 * @param {string} name
 */
export function isAlreadySo({ node, props }, name) {
  const wanted = props[name];
  if (name in STYLE_SLOTS)
    return STYLE_SLOTS[name].field in node && node[STYLE_SLOTS[name].field] === (wanted ? wanted.id : "");
  if (UNREAD_PROPS.has(name)) return false;
  const actual = node[name];
  if (typeof wanted === "number")
    return typeof actual === "number" && Math.abs(actual - wanted) < (name === "x" || name === "y" ? 0.006 : 1e-6);
  if (!Array.isArray(wanted))
    return typeof wanted === "object" && wanted
      ? valueHolds(actual, wanted) && valueHolds(wanted, actual)
      : actual === wanted;
  const style = Object.values(STYLE_SLOTS).find((slot) => slot.values === name);
  if (
    !Array.isArray(actual) ||
    !valueHolds(actual, wanted, 1e-4) ||
    (style && style.field in node && node[style.field])
  )
    return false;
  const isNeutral = (/** @type {string} */ key, /** @type {any} */ value) =>
    value === NEUTRAL_MEMBERS[key] || JSON.stringify(value) === "{}";
  return actual.every(
    (item, at) =>
      typeof item !== "object" || Object.keys(item).every((key) => key in wanted[at] || isNeutral(key, item[key])),
  );
}

/**
 * @param {Write} write
 * @param {string} name
 * @param {any} actual
 * @param {any} wanted
 */
function mismatchNote({ node }, name, actual, wanted) {
  const shown = (/** @type {any} */ value) => {
    if (typeof value === "number") return String(inHundredths(value));
    const text = typeof value === "symbol" ? "mixed" : String(JSON.stringify(value));
    return text.length > 120 ? text.slice(0, 120) + "…" : text;
  };
  if (name === "textStyle" && actual === "") return STYLE_DETACHED;
  if (Array.isArray(wanted) && wanted.some((paint) => FADED_PAINTS.has(paint)))
    return `the opacity in its ${name} did not hold, since a variable brings its own: use the layer's opacity, or a translucent variable`;
  let reason = "";
  if ((name === "x" || name === "y") && isInFlow(node)) reason = ': auto layout places it, unless position="absolute"';
  if (name === "width" || name === "height") {
    const limits = ["min", "max"].map((end) => end + capitalised(name));
    if (limits.some((limit) => limit in node && node[limit])) reason = ": its minimum or maximum applies";
    else if (actual > wanted && hasAutoLayout(node)) reason = ": its padding needs that much";
  }
  return `${name} is ${shown(actual)}, not ${shown(wanted)}${reason}`;
}

/**
 * What an op says besides its layers: each note under the layer that it concerns, and what was substituted.
 * @param {Array<{write: Write, line?: number}>} done
 * @param {string[] | undefined} planned warnings from Python
 * @param {Call} call
 */
export function writeWarnings(done, planned, call) {
  const { missing, pictures } = substitutionsOf(call);
  SUBSTITUTIONS.delete(call);
  const warnings = takeSelectorWarnings(call);
  for (const { write, line } of done) {
    if (write.notes.length)
      warnings.push(`${line ? `Line ${line}: ` : ""}${thingLabel(write.node)}: ${write.notes.join("; ")}.`);
  }
  for (const { note } of pictures.values()) if (note) warnings.push(`A picture was ${note}.`);
  return { warnings: warnings.concat(planned || []), missing: [...missing] };
}
