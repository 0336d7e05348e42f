// Finds layers by id or path, with their pages loaded. figloop/design/paths.py does the same in a snapshot.

import { defineHelper, onStart, opError } from "../core/ops.js";
import { loadPage } from "../core/pauses.js";
import { propertyKeysNamed, propertyName } from "./components.js";
import { cachedType, isGone } from "./things.js";
import { layerAndAncestors, layersBelow, unlessUnreadable } from "./tree.js";

const LISTED_STEPS = 12;
export const LOOKUP_HINT = "Only a slot takes new layers. Say which layer is meant with at=, name= or prop=.";

// Dev Mode starts with this on, and positions in a path count hidden layers.
onStart(() => {
  figma.skipInvisibleInstanceChildren = false;
});

/**
 * @param {string} address an id, perhaps followed by steps: 12:34/0/Title
 * @returns {Promise<BaseNode>}
 */
export async function resolveNode(address) {
  return refuseCell(await resolveNodeOrCell(address));
}

/**
 * @param {any} node
 * @returns {BaseNode}
 */
function refuseCell(node) {
  if (cachedType(node) !== "TABLE_CELL") return node;
  const hint = `Change its text or fill with figma_edit, or use its table, ${node.parent.id}.`;
  throw opError("BAD_ARGUMENT", "A table's cell is no layer of its own.", hint);
}

/**
 * @param {string} address
 * @returns {Promise<BaseNode>}
 */
export async function resolveNodeOrCell(address) {
  const [start, ...steps] = String(address).replace(/\/$/, "").split("/");
  const found = await nodeWithId(start.replace(/(\d)-(?=\d)/g, "$1:"));
  if (!found) {
    const message = `There is no layer ${start.slice(0, 200)} in "${figma.root.name}".`;
    throw opError("NOT_FOUND", message, "Look it up with figma_find.");
  }
  let node = found;
  for (;;) {
    if (cachedType(node) === "PAGE") await loadPage(/** @type {PageNode} */ (node));
    if (!steps.length) return node;
    node = followStep(node, steps.splice(0, stepsInName(node, steps)).join("/"), address);
  }
}

/**
 * A name may hold slashes, as Icon/Close does. The longest name that a layer has is meant.
 * @param {BaseNode} node
 * @param {string[]} steps
 * @returns {number} how many of the slash-separated parts make up the next step
 */
function stepsInName(node, steps) {
  if (steps.length < 2 || /^\d+$/.test(steps[0]) || cachedType(node) === "DOCUMENT") return 1;
  const rest = steps.join("/") + "/";
  const names = layersBelow(node, null).map((layer) => unlessUnreadable(layer, () => layer.name) || "");
  return names.reduce((most, name) => (rest.startsWith(name + "/") ? Math.max(most, name.split("/").length) : most), 1);
}

/**
 * @param {string} id
 * @returns {Promise<BaseNode | null>}
 */
export async function nodeWithId(id) {
  // Asked for a layer inside an instance, Figma may stall for ten seconds, so the layer is sought in its instance.
  const outerId = /^[IT]([^;]+);/.exec(id);
  const outer = outerId && (await nodeWithId(outerId[1]));
  if (outerId && !outer) return null;
  if (outer && outer.type === "TABLE") return stepsFrom(outer).find((cell) => cell.id === id) || null;
  const inner = outer && outer.type === "INSTANCE" && layersBelow(outer, null).find((layer) => layer.id === id);
  // Figma may reject instead of answering null for an id that is not there.
  const node = inner || (await figma.getNodeByIdAsync(id).catch(() => null));
  return node && !isGone(node) ? node : null;
}

/**
 * @param {BaseNode} node
 * @param {string} step a child's position, or the name or text property of one descendant
 * @param {string} address
 * @returns {BaseNode}
 */
export function followStep(node, step, address) {
  /** @type {ReadonlyArray<BaseNode>} */
  let found = [];
  if (/^\d+$/.test(step)) found = stepsFrom(node).slice(Number(step), Number(step) + 1);
  else if (node.type === "DOCUMENT") found = node.children.filter((page) => page.name === step);
  else if (step) {
    const below = layersBelow(node, null);
    found = below.filter((layer) => unlessUnreadable(layer, () => layer.name === step));
    if (!found.length) found = below.filter((layer) => unlessUnreadable(layer, () => isTextOf(layer, step)));
  }
  if (found.length === 1) return found[0];
  if (found.length) {
    const choices = found.slice(0, 10).map((layer) => layer.id);
    const message = `${found.length} layers in ${node.id} are named "${step.slice(0, 80)}".`;
    throw opError("AMBIGUOUS", message, "Use one of: " + choices.join(", "));
  }
  const message = `There is no layer ${address.slice(0, 200)}: ${node.id} holds no "${step.slice(0, 80)}".`;
  throw opError("NOT_FOUND", message, childListing(node));
}

/** @param {BaseNode} node */
function childListing(node) {
  const children = stepsFrom(node).slice(0, LISTED_STEPS);
  const nameOf = (/** @type {BaseNode} */ child) =>
    ("name" in child && unlessUnreadable(child, () => child.name)) || "";
  const listed = children.map((child, at) => `${at} ${child.type} ${JSON.stringify(nameOf(child).slice(0, 40))}`);
  return listed.length ? `Its first children, by position: ${listed.join(", ")}.` : "It has no children.";
}

/**
 * From figloop/write/overrides.py. The first search that finds anything decides.
 * @typedef {{element: string, path: string[], searches: LayerSearch[]}} Lookup
 */

/**
 * @typedef {object} LayerSearch
 * @property {number} [at] a child's position
 * @property {boolean} [isChild] not a deeper layer
 * @property {string} [name]
 * @property {string} [type]
 * @property {string} [notType]
 * @property {[string, string]} [prop] a field, and the component property that drives it
 */

/**
 * @param {BaseNode} start an instance, or a layer in one
 * @param {Lookup} lookup
 * @returns {BaseNode}
 */
export function innerLayer(start, { element, path, searches }) {
  const parent = path.reduce((node, step) => followStep(node, step, `${node.id}/${step}`), start);
  for (const search of searches) {
    const { at, isChild } = search;
    let pool = isChild || at !== undefined ? stepsFrom(parent) : layersBelow(parent, null);
    if (at !== undefined) pool = pool.slice(at, at + 1);
    const found = pool.filter((layer) => unlessUnreadable(layer, () => matchesSearch(layer, search, parent)));
    if (found.length === 1) return found[0];
    if (!found.length) continue;
    const message = `${found.length} layers in "${parent.name}" match ${element}.`;
    throw opError("AMBIGUOUS", message, `${LOOKUP_HINT} ${childListing(parent)}`);
  }
  throw opError("NOT_FOUND", `"${parent.name}" holds no ${element}.`, `${LOOKUP_HINT} ${childListing(parent)}`);
}

/**
 * @param {any} layer
 * @param {LayerSearch} search
 * @param {BaseNode} parent where the search began
 */
function matchesSearch(layer, { name, type, notType, prop }, parent) {
  if ((type && layer.type !== type) || layer.type === notType) return false;
  if (name !== undefined && layer.name !== name) return false;
  if (!prop) return true;
  const key = (layer.componentPropertyReferences || {})[prop[0]];
  if (!key || !propertyKeysNamed([key], prop[1]).length) return false;
  // The properties of layers in a nested instance are that instance's.
  let above = layer.parent;
  while (above.id !== parent.id && above.type !== "INSTANCE") above = above.parent;
  return above.id === parent.id;
}

/**
 * @param {BaseNode} node
 * @returns {ReadonlyArray<BaseNode>} its children, or a table's cells row by row
 */
export function stepsFrom(node) {
  if (node.type !== "TABLE") return "children" in node ? node.children : [];
  const { numRows, numColumns } = node;
  const cellAt = (/** @type {number} */ at) => node.cellAt(Math.floor(at / numColumns), at % numColumns);
  return Array.from({ length: numRows * numColumns }, (_, at) => /** @type {any} */ (cellAt(at)));
}

/**
 * Where a component property drives a text, a read shows the property's name in place of the layer's.
 * @param {SceneNode} layer
 * @param {string} property
 */
function isTextOf(layer, property) {
  const key = layer.type === "TEXT" && (layer.componentPropertyReferences || {}).characters;
  return Boolean(key) && propertyName(String(key)) === property;
}

/**
 * @param {string[] | undefined} ids
 * @returns {Promise<BaseNode[]>} those layers, or else the selection
 */
export async function resolveTargets(ids) {
  return (await resolveTargetsOrCells(ids)).map(refuseCell);
}

/**
 * @param {string[] | undefined} ids
 * @returns {Promise<BaseNode[]>}
 */
export async function resolveTargetsOrCells(ids) {
  if (ids) return Promise.all(ids.map(resolveNodeOrCell));
  const selection = await selectedLayers();
  if (!selection.length)
    throw opError("NO_SELECTION", "Nothing is selected.", "Pass nodeId, or select a layer in Figma.");
  return selection;
}

/**
 * What the selection lists for a table's cell or a layer in a slot can throw when read, so those are looked up again.
 * @param {number} [limit]
 * @returns {Promise<SceneNode[]>}
 */
export function selectedLayers(limit) {
  const readable = async (/** @type {SceneNode} */ node) =>
    (unlessUnreadable(node, () => node.parent) ? node : /** @type {SceneNode} */ (await nodeWithId(node.id))) || node;
  return Promise.all(figma.currentPage.selection.slice(0, limit).map(readable));
}

/** @param {BaseNode} node */
export function layerSummary(node) {
  return { id: node.id, name: node.name, type: node.type };
}

/**
 * A selected layer that stays unreadable is given by id alone.
 * @param {SceneNode} node
 * @param {(node: SceneNode) => object} describe
 */
export function describeSelected(node, describe) {
  try {
    return describe(node);
  } catch (_unreadable) {
    return { id: node.id };
  }
}

defineHelper("node", () => resolveNodeOrCell);

/**
 * @param {BaseNode} node
 * @returns {PageNode | undefined} none for the document, and for a library's component
 */
export function pageOf(node) {
  const top = layerAndAncestors(node).pop();
  return top && top.type === "PAGE" ? top : undefined;
}
