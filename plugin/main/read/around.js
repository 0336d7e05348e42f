// Reads layers together with what lies around them, which the rules of figloop/check/ need.

import { defineOp } from "../core/ops.js";
import { pageOf, resolveNode, selectedLayers } from "../layers/nodes.js";
import { layerAndAncestors, outermostOf } from "../layers/tree.js";
import { topSolidHex } from "../select/attributes.js";
import { loadedRoots } from "../select/selector.js";
import { layersIfAtMost } from "./lean.js";
import { readLayers } from "./read.js";
/** @import { Call } from "../core/ops.js" */
/** @import { ReadOptions } from "./read.js" */

/**
 * @typedef {object} AroundOptions
 * @property {string[]} [nodeId] without it the selection, or else the page
 * @property {number} around the most layers that an ancestor may hold and still be read
 * @property {boolean} [canvas] lets the read reach the section or page, for a layer that has no background
 * @property {number} [most] of the edited layers that are read before an edit
 * @property {boolean} [skipGone] leaves out ids that name no layer
 */

/**
 * @param {AroundOptions & ReadOptions} params
 * @param {Call} call
 */
async function readAround(params, call) {
  const { nodeId, limit, lean, skipGone } = params;
  const selection = nodeId ? [] : await selectedLayers();
  const find = (/** @type {string} */ id) => (skipGone ? resolveNode(id).catch(() => null) : resolveNode(id));
  /** @type {ReadonlyArray<BaseNode | null>} */
  const found = nodeId ? await Promise.all(nodeId.map(find)) : selection.length ? selection : [figma.currentPage];
  const targets = found.filter((node) => node !== null);
  await loadedRoots(targets.map((target) => pageOf(target) || target));
  /** @type {Map<BaseNode, boolean>} */
  const fits = new Map();
  const roots = outermostOf([...new Set(targets.map((target) => widestRoot(target, params, fits)))]);
  return { targets: targets.map(({ id }) => id), exports: await readLayers(roots, call, { limit, lean }) };
}

/**
 * @param {BaseNode} target
 * @param {AroundOptions} options
 * @param {Map<BaseNode, boolean>} fits remembers which ancestors are small enough, since targets share them
 * @returns {BaseNode} the outermost ancestor that may be read, or else the target
 */
function widestRoot(target, { around, canvas }, fits) {
  let root = target;
  for (const outer of layerAndAncestors(target).slice(1)) {
    const isCanvas = outer.type === "PAGE" || outer.type === "SECTION";
    if (isCanvas && (!canvas || ("children" in root && "fills" in root && topSolidHex(root.fills)))) break;
    if (!fits.has(outer)) fits.set(outer, Boolean(layersIfAtMost(outer, around)));
    if (!fits.get(outer)) break;
    root = outer;
  }
  return root;
}

/**
 * Shows which layout faults an edit did not cause. It doubles the cost of the check, so it is left out where the
 * layers hold none that could have old faults, or more than are checked. A read that fails must not stop the edit.
 * @param {string[]} ids
 * @param {AroundOptions & ReadOptions} options
 * @param {Call} call
 */
export async function readBeforeEdit(ids, options, call) {
  const nodeId = ids.slice(0, options.most);
  const holders = (await Promise.all(nodeId.map((id) => resolveNode(id).catch(() => null)))).filter(
    (node) => node && "children" in node,
  );
  if (!holders.some((node) => node && layersIfAtMost(node, Number(options.limit)))) return null;
  return readAround(Object.assign({ nodeId }, options), call).catch(() => null);
}

defineOp("readAround", "read", readAround);
