// Commands that join layers or part them: group, the boolean operations, ungroup and flatten.

import { defineOp, opError } from "../core/ops.js";
import { layerSummary } from "../layers/nodes.js";
import { isPendingDelete } from "../layers/pending-deletes.js";
import { thingLabel } from "../layers/things.js";
import { inStackingOrder, indexFinder } from "../layers/tree.js";
import { journalConsuming, journalCreated, journalTouch, journalUngrouping } from "../undo/journal.js";
import { journalPlaces } from "../undo/places.js";
import { applyDeletionsWithin, loadFontsWithin, movableTargets } from "./targets.js";
/** @import { Call } from "../core/ops.js" */

defineOp("group", "write", async (params, call) => {
  const { wrapper } = await wrapLayers(params, call, (...where) => figma.group(...where));
  return layerSummary(wrapper);
});

for (const operation of /** @type {const} */ (["union", "subtract", "intersect", "exclude"])) {
  defineOp(operation, "write", async (params, call) => {
    const { wrapper, nodes } = await wrapLayers(params, call, (...where) => figma[operation](...where));
    // Figma makes the result grey. The editor takes the look of the top shape, or of the one cut from.
    const model = nodes[operation === "subtract" ? 0 : nodes.length - 1];
    journalTouch(call, wrapper);
    for (const name of ["fills", "strokes", "strokeWeight", "effects"]) {
      if (name in model && model[name] !== figma.mixed) wrapper[name] = model[name];
    }
    return layerSummary(wrapper);
  });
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
  return { wrapper, nodes };
}
