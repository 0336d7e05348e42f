// Commands that join layers or part them: group, the boolean operations, ungroup and flatten.

import { defineOp, opError } from "../core/ops.js";
import { layerSummary } from "../layers/nodes.js";
import { isPendingDelete } from "../layers/pending-deletes.js";
import { STYLE_SLOTS, copyLayerFields } from "../layers/properties.js";
import { thingLabel } from "../layers/things.js";
import { inStackingOrder, indexFinder } from "../layers/tree.js";
import { journalConsuming, journalCreated, journalTouch, journalUngrouping } from "../undo/journal.js";
import { journalPlaces } from "../undo/places.js";
import { setProperties } from "../set/setter.js";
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
    for (const child of journalUngrouping(call, group, () => figma.ungroup(group)))
      if (!isPendingDelete(call, child)) ids.push(child.id);
  }
  return { id: ids[0], ids };
});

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
  const wrapper = journalCreated(call, wrap(nodes, parent, indexFinder()(top) + 1));
  if (params.name !== undefined) wrapper.name = params.name;
  return wrapper;
}
