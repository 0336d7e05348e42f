// Commands that join layers or part them: group, the boolean operations, ungroup and flatten.

import { defineOp, opError } from "../core/ops.js";
import { hasAutoLayout, isInFlow } from "../layers/auto-layout.js";
import { layerSummary } from "../layers/nodes.js";
import { isPendingDelete } from "../layers/pending-deletes.js";
import { STYLE_SLOTS, copyLayerFields } from "../layers/properties.js";
import { thingLabel } from "../layers/things.js";
import { inStackingOrder, indexFinder } from "../layers/tree.js";
import { isShapedByChildren } from "../undo/geometry.js";
import { journalConsuming, journalUngrouping } from "../undo/irreversible.js";
import { journalCreated, journalTouch } from "../undo/journal.js";
import { journalPlaces } from "../undo/places.js";
import { journalSet } from "../undo/values.js";
import { keepGridRows } from "../set/grid.js";
import { applyProps, setProperties } from "../set/setter.js";
import { fillsToKeep, keepFill, putAtAbsolute } from "./structure.js";
import { applyDeletionsWithin, loadFontsWithin, movableTargets } from "./targets.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */

defineOp("group", "write", async (params, call) => {
  return layerSummary(await wrapLayers(params, call, (...where) => figma.group(...where)));
});

for (const operation of /** @type {const} */ (["union", "subtract", "intersect", "exclude"])) {
  defineOp(operation, "write", async (params, call) => {
    let look = {};
    const wrapper = await wrapLayers(params, call, (nodes, parent, index) => {
      // Figma makes the result grey. The editor takes the look of the top shape, or of the one cut from.
      look = lookOf(nodes[operation === "subtract" ? 0 : nodes.length - 1]);
      return figma[operation](nodes, parent, index);
    });
    await setProperties(wrapper, look, call);
    return layerSummary(wrapper);
  });
}

/**
 * @param {any} shape
 * @returns {Props} its paints and effects, each as a style where it has one
 */
function lookOf(shape) {
  /** @type {Props} */
  const look = copyLayerFields(shape, ["strokeWeight", "strokeAlign"], {});
  for (const { field, values } of [STYLE_SLOTS.fillStyle, STYLE_SLOTS.strokeStyle, STYLE_SLOTS.effectStyle]) {
    if (!(values in shape) || shape[values] === figma.mixed) continue;
    const name = typeof shape[field] === "string" && shape[field] ? field : values;
    look[name] = shape[name];
  }
  return look;
}

defineOp("ungroup", "write", async (params, call) => {
  const groups = await movableTargets(params, call);
  const plain = groups.find((node) => !["GROUP", "FRAME", "BOOLEAN_OPERATION", "SECTION"].includes(node.type));
  if (plain) {
    throw opError(
      "BAD_ARGUMENT",
      `The ${plain.type} ${thingLabel(plain)} cannot be ungrouped.`,
      "Name a group or a frame.",
    );
  }
  await loadFontsWithin(groups);
  /** @type {string[]} */
  const ids = [];
  for (const group of groups) {
    for (const child of await ungroupInPlace(call, group)) if (!isPendingDelete(call, child)) ids.push(child.id);
  }
  return { id: ids[0], ids };
});

/** @param {any} node */
function isOutOfFlow(node) {
  return hasAutoLayout(node.parent) && !isInFlow(node);
}

/**
 * The layers take over what they had from the group: that it is hidden, its variable modes, and its absolute position.
 * @param {Call} call
 * @param {any} group
 * @returns {Promise<SceneNode[]>}
 */
async function ungroupInPlace(call, group) {
  const modes = [];
  for (const [id, modeId] of Object.entries(group.explicitVariableModes || {})) {
    const collection = await figma.variables.getVariableCollectionByIdAsync(id);
    if (collection) modes.push({ collection, modeId });
  }
  for (const child of modes.length ? group.children : []) {
    const inherited = modes.filter(({ collection }) => !child.explicitVariableModes[collection.id]);
    await applyProps(child, { modes: inherited }, call, false);
  }
  const { visible, parent } = group;
  const places = isOutOfFlow(group) && group.children.map((/** @type {SceneNode} */ child) => child.absoluteTransform);
  const dropAddedRows = places && keepGridRows(parent);
  const filling = places ? [] : fillsToKeep(group.children, parent);
  const freed = journalUngrouping(call, group, () => figma.ungroup(group));
  for (const child of visible ? [] : freed) journalSet(call, child, "visible", false);
  for (const fill of filling) await keepFill(call, fill.child, fill);
  if (!places) return freed;
  for (const child of freed) journalSet(call, child, "layoutPositioning", "ABSOLUTE");
  dropAddedRows();
  freed.forEach((child, at) => putAtAbsolute(call, child, places[at]));
  return freed;
}

defineOp("flatten", "write", async (params, call) => {
  const nodes = inStackingOrder(await movableTargets(params, call));
  await loadFontsWithin(nodes);
  applyDeletionsWithin(call, nodes);
  const top = nodes[nodes.length - 1];
  const merge = () => figma.flatten(nodes, top.parent, indexFinder()(top) + 1);
  const vector = journalCreated(call, journalConsuming(call, "flattened", nodes, merge));
  if (params.name !== undefined) vector.name = params.name;
  return layerSummary(vector);
});

/**
 * @param {any} params
 * @param {Call} call
 * @param {(nodes: any[], parent: any, index: number) => any} wrap
 */
export async function wrapLayers(params, call, wrap) {
  const nodes = inStackingOrder(await movableTargets(params, call));
  await loadFontsWithin(nodes);
  const top = nodes[nodes.length - 1];
  const parent = top.parent;
  journalTouch(call, parent, "children");
  journalPlaces(call, nodes);
  const { x, y } = top;
  const dropAddedRows = nodes.every(isOutOfFlow) && keepGridRows(parent);
  const wrapper = journalCreated(call, wrap(nodes, parent, indexFinder()(top) + 1));
  // Figma may put the wrapper of absolute layers in the flow. The layers of a group are measured from the frame.
  if (dropAddedRows && isShapedByChildren(wrapper)) {
    wrapper.layoutPositioning = "ABSOLUTE";
    dropAddedRows();
    Object.assign(wrapper, { x: wrapper.x + x - top.x, y: wrapper.y + y - top.y });
  }
  if (params.name !== undefined) wrapper.name = params.name;
  return wrapper;
}
