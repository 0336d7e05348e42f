// Finds components: around a layer, behind an instance or on a page. Also finds a component's property by name.

import { cachedType } from "./things.js";
import { layersBelow, unlessUnreadable } from "./tree.js";

/**
 * A variant's set, which holds its name and properties; any other component is returned as it is.
 * @param {ComponentNode | ComponentSetNode} component
 * @returns {ComponentNode | ComponentSetNode}
 */
export function setOrComponent(component) {
  const parent = component.parent;
  return parent && parent.type === "COMPONENT_SET" ? parent : component;
}

/**
 * @param {any} node
 * @returns {ComponentNode | null} the main component that the layer is, or is part of
 */
export function enclosingComponent(node) {
  let at = node;
  while (at && cachedType(at) !== "COMPONENT") at = at.parent;
  return at;
}

/**
 * @param {string[]} keys such as "Label#12:0"
 * @param {string} name with or without the suffix, in any case, and with or without its spaces
 * @returns {string[]}
 */
export function propertyKeysNamed(keys, name) {
  const loose = (/** @type {string} */ key) =>
    propertyName(key)
      .toLowerCase()
      .replace(/[\s_-]+/g, "");
  const matches = [keys.filter((key) => key === name), keys.filter((key) => propertyName(key) === name)];
  return matches.find((found) => found.length) || keys.filter((key) => loose(key) === loose(name));
}

/**
 * @param {string} key a component property's, such as "Label#12:0"
 * @returns {string} the name that people see, such as "Label"
 */
export function propertyName(key) {
  return key.replace(/#\d+:\d+$/, "");
}

/**
 * @param {InstanceNode} instance
 * @returns {Promise<ComponentNode | null> | undefined} no component if Figma will not read the instance
 */
export function mainComponentIfReadable(instance) {
  // One that went with its set or its frame may refuse every question.
  const readable = (/** @type {ComponentNode | null} */ main) => (main && !main.removed ? main : null);
  return unlessUnreadable(instance, () => instance.getMainComponentAsync().then(readable, () => null));
}

/**
 * Components and sets. None lies inside an instance, so the search skips hidden layers there, which is far quicker.
 * @param {PageNode} page loaded
 */
export function componentsOn(page) {
  const skipped = figma.skipInvisibleInstanceChildren;
  figma.skipInvisibleInstanceChildren = true;
  try {
    return /** @type {Array<ComponentNode | ComponentSetNode>} */ (layersBelow(page, ["COMPONENT", "COMPONENT_SET"]));
  } finally {
    figma.skipInvisibleInstanceChildren = skipped;
  }
}
