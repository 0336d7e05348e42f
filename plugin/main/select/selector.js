// The one selector engine, behind figma_find, figma_edit, the batch commands and `helpers.query`.

import { opError } from "../core/ops.js";
import { loadPage, shouldYield, yieldToEditor } from "../core/pauses.js";
import { mainComponentIfReadable, setOrComponent } from "../layers/components.js";
import { resolveTargets } from "../layers/nodes.js";
import { isPendingDelete } from "../layers/pending-deletes.js";
import { isGone } from "../layers/things.js";
import { isUnreadableError, layerAndAncestors, layersBelow } from "../layers/tree.js";
import { parseSelector } from "./parse.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Selector } from "./parse.js" */

/**
 * What one search remembers.
 * @typedef {object} SelectorScan
 * @property {Map<string, {first: number, last: number}>} places among siblings, counted from each end
 * @property {Map<string, string>} componentNames by instance id
 */

/** The layers that Figma would not let a call's selectors read. @type {WeakMap<Call, Set<string>>} */
const UNREADABLE_LAYERS = new WeakMap();

/**
 * The layers below `roots` that match, in document order. Conditions on ancestors look past the roots.
 * @param {string} selector
 * @param {readonly BaseNode[]} roots
 * @param {Call} call
 * @returns {Promise<SceneNode[]>}
 */
export async function selectNodes(selector, roots, call) {
  const unreadable = UNREADABLE_LAYERS.get(call) || new Set();
  UNREADABLE_LAYERS.set(call, unreadable);
  const matches = await scanLayers(parseSelector(selector), roots, call, unreadable);
  return matches.filter((node) => isStillThere(node, unreadable) && !isPendingDelete(call, node));
}

/**
 * @param {Call} call
 * @returns {string[]} a warning, if the call's selectors have skipped unreadable layers since the last warning
 */
export function takeSelectorWarnings(call) {
  const unreadable = [...(UNREADABLE_LAYERS.get(call) || [])];
  UNREADABLE_LAYERS.delete(call);
  if (!unreadable.length) return [];
  const some = unreadable.slice(0, 5).join(", ");
  return [
    `Figma would not read ${unreadable.length} layer(s) inside instances, so the selector passed over them: ${some}.`,
  ];
}

/**
 * What a command is aimed at: a selector's matches below `nodeId` or on the page, or else the ids or the selection.
 * @param {{nodeId?: string[], selector?: string}} params
 * @param {Call} call
 * @returns {Promise<BaseNode[]>}
 */
export async function selectTargets({ nodeId, selector }, call) {
  if (selector === undefined) return resolveTargets(nodeId);
  const roots = nodeId ? await resolveTargets(nodeId) : [figma.currentPage];
  const matches = await selectNodes(selector, roots, call);
  if (matches.length) return matches;
  const where = nodeId ? `below ${roots.map((root) => root.id).join(", ")}` : `on the page "${roots[0].name}"`;
  const hint = 'Try it with figma_find. Names are compared in exact case, unless written as [name="x" i].';
  const message = [`No layer ${where} matches ${selector.slice(0, 120)}.`, ...takeSelectorWarnings(call)].join(" ");
  throw opError("NO_MATCH", message, hint);
}

/**
 * @param {Selector} selector
 * @param {readonly BaseNode[]} roots
 * @param {Call} call
 * @param {Set<string>} unreadable receives the layers that Figma would not let the scan read
 * @returns {Promise<SceneNode[]>} the caller filters them with `isStillThere`, which costs a call into Figma for each
 */
export async function scanLayers(selector, roots, call, unreadable) {
  /** @type {SelectorScan} */
  const scan = { places: new Map(), componentNames: new Map() };
  /** @type {Set<SceneNode>} */
  const matches = new Set();
  for (const root of await loadedRoots(roots)) {
    const candidates = layersBelow(root, selector.types, unreadable);
    if (selector.readsComponents) await learnComponentNames(root, scan, call);
    for (let index = 0; index < candidates.length; index++) {
      if (shouldYield(call)) await yieldToEditor(call, index, candidates.length);
      const node = candidates[index];
      try {
        if (selector.test(node, scan)) matches.add(node);
      } catch (thrown) {
        if (!isStillThere(node, unreadable)) continue;
        if (!isUnreadableError(thrown)) throw thrown;
        unreadable.add(node.id);
      }
    }
  }
  return [...matches];
}

/**
 * The person can delete layers during a pause, and Figma lists a table's cells, which are no layers.
 * @param {BaseNode} node
 * @param {Set<string>} unreadable receives a layer of an instance that Figma lists, yet says is gone
 */
export function isStillThere(node, unreadable) {
  if (!isGone(node)) return true;
  if (node.id.startsWith("I")) unreadable.add(node.id);
  return false;
}

/**
 * @param {readonly BaseNode[]} roots
 * @returns {Promise<BaseNode[]>} with the document replaced by its pages, since only pages can be searched
 */
export async function loadedRoots(roots) {
  const loaded = [];
  for (const root of roots) {
    for (const part of root.type === "DOCUMENT" ? root.children : [root]) {
      if (part.type === "PAGE") await loadPage(part);
      loaded.push(part);
    }
  }
  return loaded;
}

/**
 * @param {BaseNode} root
 * @param {SelectorScan} scan
 * @param {Call} call
 */
async function learnComponentNames(root, scan, call) {
  for (const node of [...layerAndAncestors(root), ...layersBelow(root, ["INSTANCE"])]) {
    if (shouldYield(call)) await yieldToEditor(call);
    if (isGone(node) || node.type !== "INSTANCE") continue;
    const main = await mainComponentIfReadable(node);
    if (main) scan.componentNames.set(node.id, setOrComponent(main).name);
  }
}

/**
 * @param {any} node
 * @param {SelectorScan} scan
 * @param {boolean} fromEnd
 * @returns {number} from 1
 */
export function siblingPlace(node, scan, fromEnd) {
  if (!scan.places.has(node.id)) {
    const siblings = /** @type {SceneNode[]} */ (node.parent.children);
    siblings.forEach(({ id }, index) => scan.places.set(id, { first: index + 1, last: siblings.length - index }));
  }
  const place = scan.places.get(node.id);
  return place ? place[fromEnd ? "last" : "first"] : NaN;
}
