// Writers for size and auto layout.

import { opError } from "../core/ops.js";
import { fieldList } from "../core/plain.js";
import { SIZE_AXES, hasAutoLayout, isInFlow, sizingOf } from "../layers/auto-layout.js";
import { SMALLEST_SIDE } from "../layers/properties.js";
import { thingLabel } from "../layers/things.js";
import { journalGeometry, journalNeighbours } from "../undo/geometry.js";
import { isNewInCall } from "../undo/journal.js";
import { unsteadyChildren } from "../undo/steady.js";
import { journalReversal } from "../undo/values.js";
import { valueHolds } from "./check.js";
import { fillNewGrid } from "./grid.js";
import { applyProps } from "./setter.js";
import { writePlain } from "./writers.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */
/** @import { AsyncWriter, Write, Writer } from "./setter.js" */

/** Figma keeps these on any frame, but only auto layout heeds them. */
const SPACING_FIELDS = fieldList(`itemSpacing counterAxisSpacing paddingTop paddingRight paddingBottom paddingLeft
  primaryAxisAlignItems counterAxisAlignItems`);

/**
 * Turning auto layout on would move the layers, in a direction that nobody chose.
 * @param {Write} write
 */
export function refuseSpacingWithoutLayout({ node, props }) {
  const bound = props.boundVariables || {};
  if (!SPACING_FIELDS.some((field) => bound[field] || (props[field] && props[field] !== "MIN"))) return;
  if (!("layoutMode" in node) || (props.layoutMode || node.layoutMode) !== "NONE") return;
  const message = `${thingLabel(node)} has no auto layout, so a gap, padding or alignment would do nothing.`;
  throw opError("BAD_VALUE", message, 'Give it layout="row" or "column" as well, or move its layers with x and y.');
}

/** @type {Writer} */
export function writeSelfAlignment(write, name) {
  const { node, props } = write;
  const { parent } = node;
  if (props[name] === "AUTO" || !isInFlow(node) || parent.layoutMode === "GRID") return writePlain(write, name);
  const isAcross = name === "gridChildVerticalAlign";
  if (isAcross && parent.counterAxisAlignItems === props[name]) return writePlain(write, name);
  const align = isAcross ? "align" : "justify";
  const message = `${align}-self of ${thingLabel(node)} needs a grid: Figma aligns all layers of a row or column alike.`;
  throw opError("BAD_VALUE", message, `Set ${align} on the parent, or wrap this in a frame that fills and aligns it.`);
}

/** @type {Writer} */
export function writeLayoutMode(write, name) {
  return write.isFresh ? startLayout(write, name) : changeLayoutMode(write, name);
}

/**
 * Whether strokes take room by default depends on the age of the frame. In markup they take none unless it says so.
 * @type {Writer}
 */
function startLayout(write, name) {
  const { props } = write;
  writePlain(write, name);
  if (props.layoutMode === "NONE" || "strokesIncludedInLayout" in props) return;
  writePlain(Object.assign({}, write, { props: { strokesIncludedInLayout: false } }), "strokesIncludedInLayout");
}

/**
 * A grid keeps its gaps in other fields, so its layers would touch in a row or a column.
 * @param {Write} write
 * @returns {Props | null} null if the write gives a gap itself
 */
function gapAfterGrid({ node, props }) {
  if (props.layoutMode === "NONE" || "itemSpacing" in props || "itemSpacing" in (props.boundVariables || {}))
    return null;
  return { itemSpacing: props.layoutMode === "VERTICAL" ? node.gridRowGap : node.gridColumnGap };
}

/** @type {AsyncWriter} */
async function changeLayoutMode(write, name) {
  const { node, props, call } = write;
  const old = node.layoutMode;
  if (old === props.layoutMode) return;
  // Figma would start hugging, and lose a size that nobody asked to change.
  /** @type {Props} */
  const kept = {};
  for (const [side, field] of SIZE_AXES) {
    const sizing = sizingOf(node, field);
    if (sizing === "FIXED" || (sizing === "HUG" && props.layoutMode === "NONE")) kept[side] = node[side];
    else kept[field] = sizing;
  }
  const filling = old === "NONE" || props.layoutMode === "NONE" ? [] : fillingOneWay(unsteadyChildren(node));
  const bound = sizeVariables(node);
  const gap = old === "GRID" && gapAfterGrid(write);
  (old === "NONE" ? startLayout : writePlain)(write, name);
  if (gap) await applyProps(node, gap, call, false);
  writeSize(Object.assign({}, write, { props: kept }), name);
  // The side that now runs along the layout may hug, although it still reads as filling.
  for (const [, field] of SIZE_AXES) if (kept[field] === "FILL") node[field] = "FILL";
  if (props.layoutMode === "GRID") fillNewGrid(write);
  // Figma keeps a fill by the parent's axes, so a new direction would turn a filling width into a filling height.
  for (const { child, sizes, variables } of filling) {
    if (child.type === "TEXT") await applyProps(child, sizes, call, false);
    else writeSize(Object.assign({}, write, { node: child, type: child.type, props: sizes }), name);
    if (variables.length) await bindSizesAgain(child, variables, call);
  }
  if (bound.length) await bindSizesAgain(node, bound, call);
}

/**
 * @param {any} node
 * @returns {string[][]} each bound side, with its variable's id
 */
function sizeVariables(node) {
  const bound = node.boundVariables || {};
  return SIZE_AXES.filter(([side]) => bound[side]).map(([side]) => [side, bound[side].id]);
}

/**
 * Resizing unbinds, even where it only brings back the size that the layer had.
 * @param {any} node
 * @param {string[][]} variables from `sizeVariables`
 * @param {Call} call
 */
export async function bindSizesAgain(node, variables, call) {
  for (const [side, id] of variables) {
    const variable = !node.boundVariables[side] && (await figma.variables.getVariableByIdAsync(id));
    if (variable) await applyProps(node, { boundVariables: { [side]: variable } }, call, false);
  }
}

/**
 * @param {readonly any[]} layers
 * @returns {Array<{child: any, sizes: Props, variables: string[][]}>} those that fill one way only, with how both sides are sized
 */
export function fillingOneWay(layers) {
  const found = [];
  for (const child of layers) {
    /** @type {Props} */
    const sizes = {};
    for (const [side, field] of SIZE_AXES) {
      sizes[field] = sizingOf(child, field);
      if (sizes[field] === "FIXED") sizes[side] = child[side];
    }
    if (SIZE_AXES.filter(([, field]) => sizes[field] === "FILL").length === 1)
      found.push({ child, sizes, variables: sizeVariables(child) });
  }
  return found;
}

/**
 * `resize` fixes both sides, so the side that was not named gets its sizing back.
 * @type {Writer}
 */
export function writeSize(write) {
  const { node, props, isFresh, type } = write;
  if (!("resize" in node)) return; // a sticky, a table or a connector sizes itself, as reading back will say
  const resizes = props.width !== undefined || props.height !== undefined;
  const across = wantedSizing(write, props.width, "layoutSizingHorizontal");
  const down = wantedSizing(write, props.height, "layoutSizingVertical");
  if (!isFresh) {
    journalGeometry(write.call, node, !resizes || props.width < node.width || props.height < node.height);
    if (!write.isNew) journalNeighbours(write.call, node, [across, down]);
    if (across !== "FILL" && sizingOf(node, "layoutSizingHorizontal") === "FILL") node.layoutSizingHorizontal = "FIXED";
    if (down !== "FILL" && sizingOf(node, "layoutSizingVertical") === "FILL") node.layoutSizingVertical = "FIXED";
  }
  if (resizes && type !== "SLIDE" && (isFresh || !hasFixedSize(node, props))) {
    const width = Math.max(props.width === undefined ? node.width : props.width, SMALLEST_SIDE);
    const height = Math.max(props.height === undefined ? node.height : props.height, SMALLEST_SIDE);
    node.resize(width, type === "LINE" ? 0 : height);
  }
  if (type === "TEXT") writeAutoResize(write, across, down, resizes);
  if (type === "GROUP") stopHuggingInside(write);
  writeSizing(write, SIZE_AXES[0], across, resizes);
  writeSizing(write, SIZE_AXES[1], down, resizes);
}

/**
 * A group is only as large as its layers, so it cannot fill while the one frame in it hugs.
 * @param {Write} write
 */
function stopHuggingInside(write) {
  const [inner, other] = write.node.children;
  for (const [, field] of inner && !other && hasAutoLayout(inner) ? SIZE_AXES : []) {
    if (write.props[field] !== "FILL" || sizingOf(inner, field) !== "HUG") continue;
    const isNew = isNewInCall(write.call, inner);
    const fixed = { node: inner, type: inner.type, props: { [field]: "FIXED" }, isNew, isFresh: false };
    writeSize(Object.assign({}, write, fixed), field);
  }
}

/**
 * Text hugs through `textAutoResize`, which has no mode for a hugging width with a fixed height.
 * @param {Write} write
 * @param {string} across
 * @param {string} down
 * @param {boolean} isResized
 */
function writeAutoResize({ node, props, isFresh }, across, down, isResized) {
  const isAuto = across === "HUG" && (down === "HUG" || (props.layoutSizingHorizontal && !props.layoutSizingVertical));
  const mode = isAuto ? "WIDTH_AND_HEIGHT" : down === "HUG" ? "HEIGHT" : "NONE";
  if (across === "HUG" && mode === "NONE" && !isResized) node.resize(Math.max(node.width, 1), node.height);
  if (isFresh ? isResized || !isAuto : node.textAutoResize.replace("TRUNCATE", "NONE") !== mode)
    node.textAutoResize = mode;
}

/**
 * @param {Write} write
 * @param {number | undefined} length
 * @param {string} field
 * @returns {string} FIXED, HUG or FILL; empty where a fresh layer's default sizing will do
 */
function wantedSizing(write, length, field) {
  if (write.props[field] || length !== undefined) return write.props[field] || "FIXED";
  return write.isFresh && write.type !== "TEXT" ? "" : sizingOf(write.node, field);
}

/**
 * @param {any} node
 * @param {Props} props
 */
function hasFixedSize(node, props) {
  return SIZE_AXES.every(
    ([side, field]) =>
      props[side] === undefined || (valueHolds(node[side], props[side]) && sizingOf(node, field) === "FIXED"),
  );
}

/**
 * @param {Write} write
 * @param {string[]} axis a member of SIZE_AXES
 * @param {string} wanted
 * @param {boolean} isResized
 */
function writeSizing(write, axis, wanted, isResized) {
  if (!wanted || (write.type === "TEXT" && wanted !== "FILL")) return;
  const { node } = write;
  if (write.isFresh ? wanted === "FIXED" && (isResized || !hasAutoLayout(node)) : sizingOf(node, axis[1]) === wanted)
    return;
  try {
    node[axis[1]] = wanted;
  } catch (thrown) {
    throw sizingRefusal(node, axis[0], wanted) || thrown;
  }
}

/**
 * @param {any} node
 * @param {string} side
 * @param {string} wanted
 */
function sizingRefusal(node, side, wanted) {
  const label = thingLabel(node);
  if (wanted === "FILL" && !isInFlow(node)) {
    const hint = `Give a number for ${side}, or give its parent layout="row" or "column".`;
    return opError("BAD_VALUE", `The ${side} of ${label} cannot fill: no auto layout places this layer.`, hint);
  }
  if (wanted === "HUG" && !hasAutoLayout(node)) {
    const hint = `Give a number for ${side}, or give it layout="row" or "column".`;
    return opError("BAD_VALUE", `The ${side} of ${label} cannot hug: only text and auto layout can.`, hint);
  }
  return null;
}

/**
 * Mirrors the layer vertically, before its rotation.
 * @type {Writer}
 */
export function writeFlip({ node, props }) {
  const [[a, b, x], [c, d, y]] = node.relativeTransform;
  if (a * d - b * c < 0 === props.flipped) return;
  node.relativeTransform = [
    [a, -b, x],
    [c, -d, y],
  ];
}

/**
 * A lock would bend the sizes that follow, so it is put on at the end, by `settleWrite`.
 * @type {Writer}
 */
export function writeRatioUnlock({ node, props }) {
  if (!props.ratioLocked && node.targetAspectRatio) node.unlockAspectRatio();
}

/**
 * Call it before the geometry is journalled, so that a lock comes back at the old size.
 * @param {Call} call
 * @param {any} node
 */
export function journalRatioLock(call, node) {
  if (isNewInCall(call, node)) return;
  const method = node.targetAspectRatio ? "lockAspectRatio" : "unlockAspectRatio";
  journalReversal(call, node, () => node[method](), "targetAspectRatio");
}
