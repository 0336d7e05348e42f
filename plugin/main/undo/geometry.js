// Journals where a layer is and how large, which no single property says.

import { copyOfFields, inHundredths } from "../core/plain.js";
import { SIZE_AXES, TRACK_FIELDS, hasAutoLayout, isInFlow, sizingOf } from "../layers/auto-layout.js";
import { enclosingComponent } from "../layers/components.js";
import { SMALLEST_SIDE } from "../layers/properties.js";
import { cachedType, isGone } from "../layers/things.js";
import { GROUP_TYPE, lockingInstance } from "../layers/tree.js";
import { isNewInCall, journalOf, journalTouch } from "./journal.js";
import { isGrid, journalGridRows } from "./grids.js";
import { unsteadyChildren } from "./steady.js";
import { differingKeys, journalProperty, readFields, watchValue } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Edit } from "../layers/events.js" */
/** @import { Journal, Touch } from "./journal.js" */
/** @import { Fields } from "./values.js" */

export const SIZING_PROPERTIES = [
  "layoutPositioning",
  "primaryAxisSizingMode",
  "counterAxisSizingMode",
  "layoutAlign",
  "layoutGrow",
  "textAutoResize",
  "textTruncation",
  "maxLines",
];

/** How far back a layer's entries are searched for one that already keeps its geometry. */
const MOST_ENTRIES_SEARCHED = 40;
/** If none of these gives a hugging frame its size, the size is kept as if no child did, which does no harm. */
const MOST_CHILDREN_ASKED = 4;

/**
 * A position and a size along one axis, in terms that stay the same when the parent is resized.
 * @param {string} constraint as the Plugin API or an export spells it
 * @param {number} start
 * @param {number} size
 * @param {() => number} parentSize
 * @returns {number[]}
 */
export function constrainedSpan(constraint, start, size, parentSize) {
  const room = /^(MIN|LEFT|TOP)$/.test(constraint) ? 0 : parentSize();
  let span = [start - room, size];
  if (constraint === "CENTER") span = [start - room / 2, size];
  else if (constraint === "SCALE") span = [(100 * start) / room, (100 * size) / room];
  else if (/STRETCH|_/.test(constraint)) span = [start, size - room];
  return span.map((length) => Math.round(length * 100));
}

/**
 * A frame with nothing to hug keeps whatever size its last content gave it.
 * @param {any} frame which hugs
 * @param {string} field
 */
function hasNothingToHug(frame, field) {
  const givesSize = (/** @type {any} */ child) =>
    sizingOf(child, field) !== "FILL" && child.visible && child.layoutPositioning !== "ABSOLUTE";
  return "children" in frame && !frame.children.slice(0, MOST_CHILDREN_ASKED).some(givesSize);
}

/**
 * @param {any} node
 * @returns its geometry, and as `fields` the part of it that layout does not derive
 */
export function geometryOf(node) {
  const { width, height, relativeTransform, parent, visible } = node;
  const modes = copyOfFields(
    node,
    SIZING_PROPERTIES.filter((name) => name in node),
  );
  const bound = Object.assign({}, "boundVariables" in node && node.boundVariables);
  const flows = modes.layoutPositioning === "AUTO" && hasAutoLayout(parent);
  const constraints = !flows && "constraints" in node && "constraints" in parent && node.constraints;
  /** @type {Fields} */
  const fields = {
    parent: parent.id,
    axes: String(
      relativeTransform.map((/** @type {number[]} */ row) => row.slice(0, 2).map((part) => Math.round(part * 1e4))),
    ),
  };
  for (const name in modes) fields[name] = String(modes[name]);
  SIZE_AXES.forEach(([side, field], axis) => {
    const constraint = constraints ? constraints[axis ? "vertical" : "horizontal"] : "MIN";
    const [start, size] = constrainedSpan(
      constraint,
      relativeTransform[axis][2],
      axis ? height : width,
      () => parent[side],
    );
    const sizing = sizingOf(node, field);
    // Auto layout leaves a hidden layer as it was.
    const isDerived = sizing === "FILL" ? visible : sizing === "HUG" && !hasNothingToHug(node, field);
    fields[axis ? "y" : "x"] = (flows && visible) || flowingGroupAround(parent) ? "" : String(start);
    fields[side] = bound[side] ? bound[side].id : isDerived ? sizing : String(size);
  });
  return { width, height, relativeTransform, modes, bound, fields };
}

/**
 * @param {any} node
 * @param {ReturnType<typeof geometryOf>} old
 * @param {string[]} theirs the fields to leave as they are
 * @returns {Promise<void> | undefined} a promise only if a variable has to be bound again
 */
export function restoreGeometry(node, old, theirs) {
  const now = geometryOf(node);
  const spared = theirs.includes("parent") ? theirs.concat("x", "y") : theirs;
  // Figma may not work out a hugged or bound size again until the layer is resized.
  const stale = /** @type {const} */ (["width", "height"]).filter(
    (side) => (old.fields[side] === "HUG" || old.bound[side]) && old[side] !== now[side] && old[side] >= SMALLEST_SIDE,
  );
  const fields = differingKeys(old.fields, now.fields)
    .concat(stale)
    .filter((name) => !spared.includes(name));
  if (!fields.length) return undefined;
  const source = (/** @type {string} */ name) => (spared.includes(name) ? now : old);
  const restoreModes = () => {
    for (const name in old.modes) if (node[name] !== source(name).modes[name]) node[name] = source(name).modes[name];
  };
  if (fields.some((name) => name in old.modes)) restoreModes();
  const present = [node.width, node.height];
  const size = [fields.includes("width") ? old.width : present[0], fields.includes("height") ? old.height : present[1]];
  // An instance may keep the size that it hugged its own words with, until its component is resized.
  const endsHug = fields.some((name) => now.fields[name] === "HUG" && old.fields[name] !== "HUG");
  const isNudged = endsHug && "resize" in node && node.id[0] !== "I" && Boolean(enclosingComponent(node));
  if (isNudged) node.resize(size[0] + 1, size[1] + 1);
  const differs = isNudged || size.some((side, axis) => Math.abs(side - present[axis]) > 0.001);
  let isWritten = differs && "resize" in node && !isShapedByChildren(node);
  if (isWritten)
    node.resize(Math.max(size[0], SMALLEST_SIDE), cachedType(node) === "LINE" ? 0 : Math.max(size[1], SMALLEST_SIDE));
  const transform = node.relativeTransform;
  const wanted = ["x", "y"].map((name, axis) => [
    ...(fields.includes("axes") ? old.relativeTransform : transform)[axis].slice(0, 2),
    (fields.includes(name) || (fields.includes("axes") && !spared.includes(name)) ? old.relativeTransform : transform)[
      axis
    ][2],
  ]);
  // Nothing can move a layer inside an instance.
  if (String(wanted) !== String(transform) && !(node.id[0] === "I" && lockingInstance(node))) {
    // Auto layout does not place a hidden layer, yet ignores a position given to it.
    if (!node.visible && isInFlow(node)) node.layoutPositioning = "ABSOLUTE";
    node.relativeTransform = wanted;
    isWritten = true;
  }
  if (isWritten) restoreModes();
  // Resizing unbinds.
  const unbound = ["width", "height"].filter((name) => source(name).bound[name] && !node.boundVariables[name]);
  const bindAgain = async () => {
    for (const side of unbound)
      node.setBoundVariable(side, await figma.variables.getVariableByIdAsync(source(side).bound[side].id));
  };
  return unbound.length ? bindAgain() : undefined;
}

/**
 * @param {Call} call
 * @param {Touch} touch
 */
export function watchGeometry(call, touch) {
  const old = geometryOf(touch.thing);
  return { old, value: watchValue(call, touch, "geometry", () => geometryOf(touch.thing).fields, old.fields) };
}

/**
 * Keep size, sizing modes and position, before `resize` or a change of layout.
 * @param {Call} call
 * @param {any} node
 * @param {boolean} [mayShrink]
 */
export function journalGeometry(call, node, mayShrink = true) {
  journalOwnGeometry(call, node);
  const { entries, touched } = journalOf(call);
  const touch = /** @type {Touch} */ (touched.get(node.id));
  if (touch.isNew || !("children" in node)) return;
  // Resizing a group scales what it holds, and its own size only follows from that.
  if (isShapedByChildren(node))
    return node.children.forEach((/** @type {any} */ child) => journalGeometry(call, child));
  journalOf(call).resized.add(touch);
  if (!mayShrink) return;
  // A stretched child that is squeezed to nothing comes back too large, so it is restored after its parent.
  const end = entries.length;
  for (const child of unsteadyChildren(node)) {
    // A group has no constraints of its own, but its layers do.
    const layers = !("constraints" in child) && isShapedByChildren(child) ? membersOf(child) : [child];
    const stretching = layers.filter(
      (layer) => "constraints" in layer && Object.values(layer.constraints).includes("STRETCH"),
    );
    if (stretching.length && !isInFlow(child)) for (const layer of stretching) journalGeometry(call, layer);
  }
  let own = end - 1;
  while (own > 0 && entries[own].value !== touch.values.get("geometry")) own--;
  entries.splice(own, 0, ...entries.splice(end));
}

/**
 * Filling can end the parent's hug, and hugging can end the children's fill.
 * @param {Call} call
 * @param {any} node
 * @param {string[]} sizing what it is about to get, across and down
 */
export function journalNeighbours(call, node, sizing) {
  SIZE_AXES.forEach(([, field], axis) => {
    if (sizing[axis] === "FIXED" || sizingOf(node, field) === sizing[axis]) return;
    if (sizing[axis] === "FILL" && isInFlow(node)) journalGeometry(call, node.parent, false);
    for (const child of sizing[axis] === "HUG" && hasAutoLayout(node) ? unsteadyChildren(node) : [])
      if (field in child && child[field] === "FILL") journalGeometry(call, child);
  });
}

/**
 * `journalGeometry` for a change that scales no group.
 * @param {Call} call
 * @param {SceneNode} node
 */
export function journalOwnGeometry(call, node) {
  const touch = journalTouch(call, node, "resize");
  if (touch.isNew) return;
  const { entries, partStart, framesChecked } = journalOf(call);
  for (const { value } of entries.slice(Math.max(partStart, entries.length - MOST_ENTRIES_SEARCHED)).reverse()) {
    if (!value || value.touch !== touch || value.isOverruled) break;
    if (value.name === "geometry") return void (isGrouped(node) && journalAround(call, node.parent));
  }
  journalAround(call, node.parent);
  framesChecked.add(`hug ${node.id}`);
  // Hugging turns FLEX tracks into HUG tracks, which can be turned back only once the old size is.
  if (isGrid(node)) for (const name of TRACK_FIELDS) journalProperty(call, node, name);
  const { old, value } = watchGeometry(call, touch);
  // A group's layers turn and move with it, so to restore them as well would do that twice.
  value.keep = (other) => (isShapedByChildren(node) ? journalOwnGeometry : journalGeometry)(other, node);
  entries.push({ value, isPartial: true, reverse: (theirs) => restoreGeometry(node, old, theirs) });
}

/**
 * Keeps what a change of one layer can do to its parent, and what changing the layer back would not put right.
 * @param {Call} call
 * @param {any} parent
 */
export function journalAround(call, parent) {
  for (let group = parent; isShapedByChildren(group); group = group.parent) journalTouch(call, group, "children");
  const flowing = flowingGroupAround(parent);
  if (flowing) journalOffsets(call, flowing);
  journalGridRows(call, parent);
  journalIdleHug(call, parent);
}

/**
 * @param {any} parent
 * @returns {any} the group in auto layout that `parent` is, or is in
 */
export function flowingGroupAround(parent) {
  for (let group = parent; isShapedByChildren(group); group = group.parent) if (isInFlow(group)) return group;
  return null;
}

/**
 * @param {any} group
 * @returns {any[]} its layers, with those of inner groups in place of these
 */
function membersOf(group) {
  return [].concat(
    ...group.children.map((/** @type {any} */ child) => (isShapedByChildren(child) ? membersOf(child) : [child])),
  );
}

/**
 * A group's box also changes with its content, so only a layer in it shows whether it has been moved since.
 * @param {Journal} journal of a call that has just ended, or been taken back
 */
export function recordAnchors({ touched }) {
  for (const touch of touched.values()) {
    let anchor = touch.thing;
    if (!touch.values.has("geometry") || isGone(anchor) || !isShapedByChildren(anchor)) continue;
    // A boolean group can be empty.
    while (isShapedByChildren(anchor) && anchor.children.length) [anchor] = anchor.children;
    const read = () => readFields(anchor, ["relativeTransform"]).relativeTransform;
    const left = read();
    touch.isAnchored = () => !isGone(anchor) && read() === left;
  }
}

/**
 * Auto layout moves such a group with all that it holds, so its layers are kept by their offsets from the first.
 * @param {Call} call
 * @param {any} group
 */
function journalOffsets(call, group) {
  const { entries, open, touched } = journalOf(call);
  const touch = /** @type {Touch} */ (touched.get(group.id));
  const known = touch.values.get("offsets");
  const isKept = known && open.has(known) && entries.slice(-MOST_ENTRIES_SEARCHED).some(({ value }) => value === known);
  if (touch.isNew || isKept) return;
  /** @param {any[]} layers */
  const offsetsOf = (layers) => layers.map(({ x, y }) => [x - layers[0].x, y - layers[0].y]);
  const members = membersOf(group);
  const old = offsetsOf(members);
  const read = () => ({ offsets: String(offsetsOf(membersOf(group)).map((pair) => pair.map(inHundredths))) });
  const reverse = () => {
    const present = members.map((layer, at) => ({ layer, offset: old[at] })).filter(({ layer }) => !layer.removed);
    for (const { layer, offset } of present) {
      ["x", "y"].forEach((name, axis) => {
        const wanted = present[0].layer[name] + offset[axis] - present[0].offset[axis];
        if (Math.abs(layer[name] - wanted) > 0.001) layer[name] = wanted;
      });
    }
  };
  entries.push({ reverse, value: watchValue(call, touch, "offsets", read) });
}

/**
 * Keeps the size of a frame that has nothing to hug, since it would stay as large as a passing child made it.
 * @param {Call} call
 * @param {any} frame whose children are about to change
 */
export function journalIdleHug(call, frame) {
  const journal = journalOf(call);
  const { framesChecked, entries, partStart } = journal;
  if (framesChecked.has(`hug ${frame.id}`)) return;
  framesChecked.add(`hug ${frame.id}`);
  if (!hasAutoLayout(frame) || isNewInCall(call, frame)) return;
  if (!SIZE_AXES.some(([, field]) => frame[field] === "HUG" && hasNothingToHug(frame, field))) return;
  const touch = journalTouch(call, frame, "resize");
  const size = { width: frame.width, height: frame.height };
  // Its size follows from its content, so only its sizing modes are compared.
  const read = () => readFields(frame, ["primaryAxisSizingMode", "counterAxisSizingMode"]);
  const value = watchValue(call, touch, "sizing", read);
  const reverse = () => {
    const old = Object.assign(geometryOf(frame), size);
    for (const [side, field] of SIZE_AXES) if (frame[field] === "HUG") old.fields[side] = "HUG";
    return restoreGeometry(frame, old, []);
  };
  // It goes back last, once the new layers have left it.
  entries.splice(partStart, 0, { value, reverse });
}

/** @param {any} node a group or one of its layers, if true */
export function isGrouped(node) {
  return isShapedByChildren(node) || isShapedByChildren(node.parent);
}

/** @param {BaseNode} node */
export function isShapedByChildren(node) {
  return GROUP_TYPE.test(cachedType(node));
}

/**
 * Whether auto layout decides this property. The person's own drag or resize would end that.
 * @param {any} node
 * @param {string} name
 */
export function followsLayout(node, name) {
  if (name === "x" || name === "y" || name === "relativeTransform") return isInFlow(node);
  if (name !== "width" && name !== "height") return false;
  return sizingOf(node, name === "width" ? "layoutSizingHorizontal" : "layoutSizingVertical") !== "FIXED";
}

/**
 * One edit can move thousands of siblings, so this rules out each of their reports in three calls into Figma.
 * @param {Edit} report
 * @returns {boolean} whether it only says that auto layout has moved the layer
 */
export function isMoveByLayout({ node, kind, properties }) {
  const axes = properties.filter((name) => name !== "relativeTransform");
  if (kind !== "change" || !axes.length || axes.some((name) => name !== "x" && name !== "y")) return false;
  try {
    return isInFlow(node);
  } catch (_gone) {
    return false;
  }
}
