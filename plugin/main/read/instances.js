// Finds an instance that a new layout of its main component could move, or rob of an override.

import { loadPage, shouldYield, yieldToEditor } from "../core/pauses.js";
import { enclosingComponent } from "../layers/components.js";
import { pageOf } from "../layers/nodes.js";
import { thingLabel } from "../layers/things.js";
import { layerAndAncestors } from "../layers/tree.js";
/** @import { Call } from "../core/ops.js" */

/**
 * @param {BaseNode} node a main component, a layer in one, or any other layer
 * @param {Call} call
 * @returns {Promise<string>} how the first such instance differs, in words, or "" if there is none
 */
export async function instanceDifference(node, call) {
  const main = enclosingComponent(node);
  for (const instance of main ? await main.getInstancesAsync() : []) {
    if (shouldYield(call)) await yieldToEditor(call);
    // Figma may not list the layers of an instance on a page that is not loaded.
    const page = pageOf(instance);
    if (page) await loadPage(page);
    const how = lengthsDiffer(main, instance, ["width", "height"])
      ? "has another size"
      : contentsDifference(main, instance, overriddenLayers(instance));
    if (how) return `${thingLabel(instance)} ${how}`;
  }
  return "";
}

/**
 * Any override counts, since it may not survive its layer's move into a new frame. Words are compared instead.
 * @param {InstanceNode} instance
 * @returns {Set<string>} ids
 */
function overriddenLayers(instance) {
  const ids = new Set();
  for (const outer of layerAndAncestors(instance)) {
    for (const { id, overriddenFields } of outer.type === "INSTANCE" ? outer.overrides : [])
      if (overriddenFields.some((field) => field !== "characters")) ids.add(id);
  }
  return ids;
}

/**
 * Properties, variable modes and slots change layers with no override to show for it.
 * @param {any} original
 * @param {any} copy its counterpart in an instance
 * @param {Set<string>} overridden
 * @returns {string}
 */
function contentsDifference(original, copy, overridden) {
  const [originals, copies] = [original, copy].map((layer) => ("children" in layer ? layer.children : []));
  if (originals.length !== copies.length) return "has other layers";
  for (const [at, layer] of copies.entries()) {
    const model = originals[at];
    const differs =
      overridden.has(layer.id) ||
      layer.type !== model.type ||
      layer.visible !== model.visible ||
      (layer.type === "TEXT" && layer.characters !== model.characters) ||
      lengthsDiffer(model, layer, ["x", "y", "width", "height"]);
    const how = differs ? `differs in ${thingLabel(layer)}` : contentsDifference(model, layer, overridden);
    if (how) return how;
  }
  return "";
}

/**
 * @param {any} one
 * @param {any} other
 * @param {string[]} fields
 */
function lengthsDiffer(one, other, fields) {
  return fields.some((field) => Math.abs(one[field] - other[field]) > 0.01);
}
