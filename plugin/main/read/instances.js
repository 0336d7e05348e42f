// Finds an instance that a new layout of its main component could move, or rob of an override.

import { loadPage, shouldYield, yieldToEditor } from "../core/pauses.js";
import { SIZE_AXES, sizingOf } from "../layers/auto-layout.js";
import { enclosingComponent } from "../layers/components.js";
import { pageOf } from "../layers/nodes.js";
import { thingLabel } from "../layers/things.js";
import { idInComponent, layerAndAncestors, layersBelow } from "../layers/tree.js";
/** @import { Call } from "../core/ops.js" */

/** New words also rename a text that nobody has named. */
const OF_WORDS = ["characters", "name"];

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
    // Other words move and resize layers, and the conversion puts them back.
    const isReworded = rewordedTexts(main, instance).length > 0;
    const sides = SIZE_AXES.filter(([, field]) => !isReworded || sizingOf(instance, field) !== "HUG").map(
      ([side]) => side,
    );
    const how = lengthsDiffer(main, instance, sides)
      ? "has another size"
      : contentsDifference(main, instance, overriddenLayers(instance), isReworded ? [] : ["x", "y", "width", "height"]);
    if (how) return `${thingLabel(instance)} ${how}`;
  }
  return "";
}

/**
 * @param {any} main
 * @param {InstanceNode} instance
 * @returns {TextNode[]} those whose words are not the component's
 */
export function rewordedTexts(main, instance) {
  const [originals, texts] = [main, instance].map((root) => /** @type {TextNode[]} */ (layersBelow(root, ["TEXT"])));
  return texts.filter((text, at) => originals[at] && originals[at].characters !== text.characters);
}

/**
 * Any override but words counts, since it may not survive its layer's move into a new frame.
 * @param {InstanceNode} instance
 * @returns {Set<string>} ids
 */
function overriddenLayers(instance) {
  const ids = new Set();
  for (const outer of layerAndAncestors(instance)) {
    for (const { id, overriddenFields } of outer.type === "INSTANCE" ? outer.overrides : [])
      if (overriddenFields.some((field) => !OF_WORDS.includes(field))) ids.add(id);
  }
  return ids;
}

/**
 * Properties, variable modes and slots change layers with no override to show for it.
 * @param {any} original
 * @param {any} copy its counterpart in an instance
 * @param {Set<string>} overridden
 * @param {string[]} lengths to compare
 * @returns {string}
 */
function contentsDifference(original, copy, overridden, lengths) {
  const [originals, copies] = [original, copy].map((layer) => ("children" in layer ? layer.children : []));
  if (originals.length !== copies.length) return "has other layers";
  for (const [at, layer] of copies.entries()) {
    const model = originals[at];
    const differs =
      overridden.has(layer.id) ||
      idInComponent(layer) !== idInComponent(model) ||
      layer.visible !== model.visible ||
      (layer.name !== model.name && !layer.autoRename) ||
      (layer.type === "TEXT" && layer.characters !== model.characters && layer.hasMissingFont) ||
      lengthsDiffer(model, layer, lengths);
    const how = differs ? `differs in ${thingLabel(layer)}` : contentsDifference(model, layer, overridden, lengths);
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
