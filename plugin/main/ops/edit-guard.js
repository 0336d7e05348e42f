// Python plans an edit by markup from a read, and the person may change the layers before the plan arrives.
// So the read gives each layer's state as text, and the plan brings back the states that it relies on for comparison.
// That comparison has to wait for Figma, so from then on the values that the plan replaces are watched.

import { defineOp, reportOf } from "../core/ops.js";
import { shouldYield, yieldToEditor } from "../core/pauses.js";
import { blankFields } from "../core/plain.js";
import { innerLayer, nodeWithId, resolveNode, resolveTargetsOrCells } from "../layers/nodes.js";
import { journalOf } from "../undo/journal.js";
import { watchPlace, watchPlacesDuring, whileWatchingPlaces } from "../set/place-watches.js";
import { changedError, watchLayer, whileWatching } from "../set/watches.js";
import { instanceDifference } from "../read/instances.js";
import { readLayers } from "../read/read.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Lookup } from "../layers/nodes.js" */
/** @import { Props } from "../layers/properties.js" */
/** @import { ReadOptions } from "../read/read.js" */
/** @import { PlaceWatch } from "../set/place-watches.js" */
/** @import { Watch } from "../set/watches.js" */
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
/** Moving, adding and deleting layers changes these too, so such a plan compares them across its waits. */
const PLACING_PROP =
  /^([xy]|children|width|height|(min|max)(Width|Height)|layout(Sizing.*|Positioning|Align|Grow)|grid[A-R].*|.*SizingMode|textAutoResize|constraints|rotation|relativeTransform|numberOfFixedChildren)$/;
/** @type {WeakMap<Expectation, {values: Watch[], places: PlaceWatch[]}>} */
const EXPECTED_WATCHES = new WeakMap();

/**
 * @typedef {object} Expectation
 * @property {ReadOptions & {nodeId: string[], instances?: boolean}} read
 * @property {Record<string, string>} states the states from that read on which the plan relies
 * @property {Record<string, string[]>} [writes] the properties that the plan sets, by layer
 * @property {boolean} [rearranges] the plan does more than set properties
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
  const now = (await watchPlacesDuring(call, readWithStates(read, call))).states;
  const differing = Object.keys(states).filter((key) => states[key] !== now[key]);
  return differing.map((key) => key.replace("/", ""));
}

/**
 * Call it before the states are compared, so that no edit falls between the two.
 * @param {Expectation} expectation
 * @param {Call} call
 */
async function watchesOf(expectation, call) {
  const known = EXPECTED_WATCHES.get(expectation);
  if (known) return known;
  /** @type {{values: Watch[], places: PlaceWatch[]}} */
  const watches = { values: [], places: [] };
  for (const [id, written] of Object.entries(expectation.writes || {})) {
    const placing = written.filter((name) => expectation.rearranges && PLACING_PROP.test(name));
    const others = written.filter((name) => !placing.includes(name));
    const node = written.length && (await nodeWithId(id));
    if (node && others.length) watches.values.push(watchLayer(call, node, others));
    if (node && placing.length) watches.places.push(watchPlace(call, node, placing));
    if (shouldYield(call)) await yieldToEditor(call);
  }
  EXPECTED_WATCHES.set(expectation, watches);
  return watches;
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
      await watchesOf(expectation, call);
      expectation.heldAtStart = await unexpectedLayers(expectation, call).then(
        (ids) => !ids.length,
        () => false, // the command fails in its turn
      );
    }
  }
}

/**
 * Runs a command's writes. It fails with CHANGED before the first, or at the one that would replace someone's edit.
 * @param {Expectation[]} expectations
 * @param {Call} call
 * @param {() => Promise<void>} write
 */
export async function writeAsExpected(expectations, call, write) {
  const isFix = expectations.some(({ isForStart }) => isForStart);
  const hint = isFix ? "Run figma_check again, and use its new fixes." : "Send it again, by itself.";
  /** @type {Watch[]} */
  let watches = [];
  /** @type {PlaceWatch[]} */
  let places = [];
  for (const expectation of expectations) {
    const own = await watchesOf(expectation, call);
    [watches, places] = [watches.concat(own.values), places.concat(own.places)];
    if (expectation.isForStart && expectation.heldAtStart) continue;
    const ids = await unexpectedLayers(expectation, call);
    const changed = ids.find((id) => !(expectation.heldAtStart && journalOf(call).touched.has(id)));
    if (changed) throw changedError(changed, hint);
  }
  await whileWatching(call, watches, hint, () => whileWatchingPlaces(call, places, hint, write));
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
