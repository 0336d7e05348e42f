// Walks the layer tree, up and down.

import { reportOf } from "../core/ops.js";
import { cachedType } from "./things.js";

/** These take their bounds from their children. */
export const GROUP_TYPE = /^(GROUP|BOOLEAN_OPERATION)$/;

/**
 * @param {any} root
 * @param {string[] | null} types
 * @param {Set<string>} [unreadable] receives the layers that could not be looked into
 * @returns {SceneNode[]}
 */
export function layersBelow(root, types, unreadable = new Set()) {
  if (!("findAll" in root)) return [];
  try {
    return types ? root.findAllWithCriteria({ types }) : root.findAll();
  } catch (_unknownTypeOrUnreadableLayer) {
    /** @type {SceneNode[]} */
    const layers = [];
    for (const child of unlessUnreadable(root, () => root.children, unreadable) || []) {
      if (!types || types.includes(child.type)) layers.push(child);
      for (const inner of layersBelow(child, types, unreadable)) layers.push(inner);
    }
    return layers;
  }
}

/**
 * Inside instances, mostly in slots, Figma lists layers and then says that they do not exist.
 * @template T
 * @param {{readonly id: string}} node
 * @param {() => T} read
 * @param {Set<string>} [unreadable] receives the layer's id if it cannot be read
 * @returns {T | undefined}
 */
export function unlessUnreadable(node, read, unreadable) {
  try {
    return read();
  } catch (thrown) {
    if (!isUnreadableError(thrown)) throw thrown;
    if (unreadable) unreadable.add(node.id);
    return undefined;
  }
}

/** @param {unknown} thrown */
export function isUnreadableError(thrown) {
  return /does not exist|not found/.test(reportOf(thrown).message);
}

/**
 * @param {BaseNode} node
 * @returns {BaseNode[]} nearest first
 */
export function ancestorsOf(node) {
  const ancestors = [];
  for (let at = node.parent; at; at = at.parent) ancestors.push(at);
  return ancestors;
}

/**
 * @param {BaseNode} node
 * @returns {BaseNode[]} from the layer itself up to its page
 */
export function layerAndAncestors(node) {
  const chain = [];
  for (let at = /** @type {BaseNode | null} */ (node); at && cachedType(at) !== "DOCUMENT"; at = at.parent)
    chain.push(at);
  return chain;
}

/** @param {any[]} nodes */
export function outermostOf(nodes) {
  const ids = new Set(nodes.map((node) => node.id));
  return nodes.filter((node) => !ancestorsOf(node).some((outer) => ids.has(outer.id)));
}

/**
 * @param {any} layers an id or a layer, or a list of them
 * @returns {string[]} with "" for anything else
 */
export function idsOfLayers(layers) {
  const idOf = (/** @type {any} */ layer) => (typeof layer === "string" ? layer : (layer && layer.id) || "");
  return [].concat(layers).map(idOf);
}

/**
 * @param {any[]} nodes
 * @returns {any[]} bottom first
 */
export function inStackingOrder(nodes) {
  const indexOf = indexFinder();
  const paths = new Map(nodes.map((node) => [node, [node, ...ancestorsOf(node)].slice(0, -1).reverse().map(indexOf)]));
  return nodes.slice().sort((a, b) => {
    const [first, second] = /** @type {number[][]} */ ([paths.get(a), paths.get(b)]);
    const level = first.findIndex((index, at) => index !== second[at]);
    return first[level] - second[level];
  });
}

/** @returns {(node: any) => number} a layer's index, listing each parent's children only once */
export function indexFinder() {
  /** @type {Map<string, number>} */
  const indexes = new Map();
  return (node) => {
    const unlisted = /** @type {BaseNode[]} */ (indexes.has(node.id) ? [] : node.parent.children);
    unlisted.forEach(({ id }, at) => indexes.set(id, at));
    return Number(indexes.get(node.id));
  };
}

/**
 * @param {BaseNode} node
 * @returns {any} the instance that fixes its place, if any. A slot frees what it holds.
 */
export function lockingInstance(node) {
  const holder = ancestorsOf(node).find((outer) => outer.type === "INSTANCE" || outer.type === "SLOT");
  return holder && holder.type === "INSTANCE" ? holder : null;
}

/**
 * @param {{id: string}} layer
 * @returns {string} for a layer in an instance, the id of the main component's layer that it follows; else its own
 */
export function idInComponent({ id }) {
  return id.slice(id.lastIndexOf(";") + 1);
}

/**
 * A frame's topmost layers are the ones that stay fixed in a prototype, so a layer put above them could take their place.
 * @param {any} parent
 * @returns {number | undefined} where a new layer goes by default; nothing for the end
 */
export function indexBelowFixed(parent) {
  const count = "numberOfFixedChildren" in parent && parent.numberOfFixedChildren;
  return count ? Math.max(parent.children.length - count, 0) : undefined;
}
