// Python plans an edit by markup from a read, and the person may change the layers before the plan arrives.
// So the read gives each layer's state as text, and the plan brings back the states that it relies on for comparison.

import { defineOp, opError, reportOf } from "../core/ops.js";
import { blankFields } from "../core/plain.js";
import { innerLayer, resolveNode, resolveTargetsOrCells } from "../layers/nodes.js";
import { journalOf } from "../undo/journal.js";
import { instanceDifference } from "../read/instances.js";
import { readLayers } from "../read/read.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Lookup } from "../layers/nodes.js" */
/** @import { Props } from "../layers/properties.js" */
/** @import { ReadOptions } from "../read/read.js" */
/** @import { BatchStep } from "./batch.js" */

/** The export's boxes are on the page, and change with a layer's neighbours. */
const BEYOND_OWN_STATE = blankFields([
  "children",
  "absoluteBoundingBox",
  "absoluteRenderBounds",
  "absoluteTransform",
  "size",
  "overrides",
  "css",
]);

/**
 * @typedef {object} Expectation
 * @property {ReadOptions & {nodeId: string[], instances?: boolean}} read
 * @property {Record<string, string>} states the states from that read on which the plan relies
 * @property {boolean} [isStrict] even the changes of a batch's earlier commands spoil the plan
 * @property {boolean} [isForStart] only the start of a batch counts, since one fix may move or restyle the next one's layer
 * @property {boolean} [heldAtStart] the states still held when the batch began
 */

/**
 * @param {Expectation["read"]} read
 * @param {Call} call
 * @returns the states are under each layer's id, and under its id and a slash for the list of its children.
 *   With `instances`, a slash and the first layer's id gives its `instanceDifference`.
 */
async function readWithStates(read, call) {
  const nodes = await resolveTargetsOrCells(read.nodeId);
  /** @type {Record<string, string>} */
  const states = read.instances
    ? { [`/${nodes[0].id}`]: JSON.stringify(await instanceDifference(nodes[0], call)) }
    : {};
  const entries = await readLayers(nodes, call, read);
  /** @type {(json: Props, parent: Props) => void} */
  const note = (json, parent) => {
    const children = json.children || [];
    states[json.id] = JSON.stringify([Object.assign({}, json, BEYOND_OWN_STATE), ownGeometry(json, parent)]);
    states[`${json.id}/`] = children.map((/** @type {Props} */ child) => child.id).join();
    for (const child of children) note(child, json);
  };
  for (const { document, ancestors } of entries) note(document, ancestors[ancestors.length - 1] || {});
  return { entries, states };
}

/**
 * @param {Props} json
 * @param {Props} parent
 * @returns {number[]} what auto layout does not decide of its size and place, in hundredths of a pixel
 */
function ownGeometry(json, parent) {
  const box = json.absoluteBoundingBox || {};
  const origin = parent.absoluteBoundingBox || { x: 0, y: 0 };
  const isPlaced = (parent.layoutMode || "NONE") === "NONE" || json.layoutPositioning === "ABSOLUTE";
  return [
    (json.layoutSizingHorizontal || "FIXED") === "FIXED" ? box.width : 0,
    (json.layoutSizingVertical || "FIXED") === "FIXED" ? box.height : 0,
    isPlaced ? box.x - origin.x : 0,
    isPlaced ? box.y - origin.y : 0,
  ].map((length) => Math.round(length * 100));
}

/**
 * @param {Expectation} expectation
 * @param {Call} call
 * @returns {Promise<string[]>} the ids of the layers that are no longer as expected
 */
async function unexpectedLayers({ read, states }, call) {
  const now = (await readWithStates(read, call)).states;
  const differing = Object.keys(states).filter((key) => states[key] !== now[key]);
  return differing.map((key) => key.replace("/", ""));
}

/**
 * Once a batch has written to a layer, its state no longer tells whether the person changed it before.
 * @param {BatchStep[]} steps
 * @param {Call} call
 */
export async function compareBeforeBatch(steps, call) {
  for (const { params } of steps.slice(1)) {
    for (const expectation of (params && params.expected) || []) {
      if (expectation.isStrict) continue;
      expectation.heldAtStart = await unexpectedLayers(expectation, call).then(
        (ids) => !ids.length,
        () => false, // the command fails in its turn
      );
    }
  }
}

/**
 * @param {Expectation[]} expectations
 * @param {Call} call
 */
export async function refuseIfChanged(expectations, call) {
  for (const expectation of expectations) {
    if (expectation.isForStart && expectation.heldAtStart) continue;
    const ids = await unexpectedLayers(expectation, call);
    const changed = ids.find((id) => !(expectation.heldAtStart && journalOf(call).touched.has(id)));
    if (!changed) continue;
    const message = `${changed} changed after this edit was planned, in Figma or by an earlier command.`;
    throw opError("CHANGED", message, "Send it again, by itself.");
  }
}

defineOp("readWithStates", "read", readWithStates);

defineOp("inner_layers", "read", async (/** @type {{nodeId: string, lookups: Lookup[]}} */ { nodeId, lookups }) => {
  const parent = await resolveNode(nodeId);
  return lookups.map((lookup) => {
    try {
      return { id: innerLayer(parent, lookup).id };
    } catch (thrown) {
      return reportOf(thrown);
    }
  });
});
