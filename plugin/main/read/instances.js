// Finds an instance that a new layout of its main component could move, or rob of an override.

import { loadPage, shouldYield, yieldToEditor } from "../core/pauses.js";
import { SIZE_AXES, sizingOf } from "../layers/auto-layout.js";
import { enclosingComponent } from "../layers/components.js";
import { pageOf } from "../layers/nodes.js";
import { KEPT_SEGMENT_FIELDS } from "../layers/text.js";
import { thingLabel } from "../layers/things.js";
import { idInComponent, layerAndAncestors, layersBelow } from "../layers/tree.js";
/** @import { Call } from "../core/ops.js" */

/** The property behind each override that changes only how a layer looks. @type {Record<string, string>} */
const LOOK_OVERRIDES = {
  name: "name",
  opacity: "opacity",
  blendMode: "blendMode",
  fills: "fills",
  fillStyleId: "fills",
  styledTextSegments: "fills",
  strokes: "strokes",
  strokeStyleId: "strokes",
  strokeAlign: "strokeAlign",
  dashPattern: "dashPattern",
  strokeWeight: "strokeWeight",
  stokeTopWeight: "strokeWeight", // Figma's spelling
  strokeTopWeight: "strokeWeight",
  strokeRightWeight: "strokeWeight",
  strokeBottomWeight: "strokeWeight",
  strokeLeftWeight: "strokeWeight",
  effects: "effects",
  effectStyleId: "effects",
};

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
      : contentsDifference(
          main,
          instance,
          overriddenFieldsIn(instance),
          isReworded ? [] : ["x", "y", "width", "height"],
        );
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
 * @param {InstanceNode} instance
 * @returns {Map<string, string[]>} the overridden fields, by id, also where an instance around it holds the override
 */
export function overriddenFieldsIn(instance) {
  const fields = new Map();
  for (const outer of layerAndAncestors(instance)) {
    for (const { id, overriddenFields } of outer.type === "INSTANCE" ? outer.overrides : [])
      fields.set(id, (fields.get(id) || []).concat(overriddenFields));
  }
  return fields;
}

/**
 * @param {any} layer
 * @param {string[]} overridden its fields, as Figma reports them
 * @returns {string[]} the properties that hold its own look
 */
export function lookProperties(layer, overridden) {
  const names = new Set(overridden.map((field) => LOOK_OVERRIDES[field]).filter(Boolean));
  if (layer.autoRename) names.delete("name");
  if (names.has("strokeWeight") && layer.strokeWeight === figma.mixed) {
    names.delete("strokeWeight");
    for (const side of ["Top", "Right", "Bottom", "Left"]) names.add(`stroke${side}Weight`);
  }
  return [...names];
}

/**
 * An override may not survive its layer's move into a new frame, so it must be one that can be written again.
 * @param {any} model
 * @param {any} layer its counterpart in an instance
 * @param {string[]} overridden
 */
function canWriteAgain(model, layer, overridden) {
  const names = lookProperties(layer, overridden);
  return (
    overridden.every((field) => field === "characters" || field in LOOK_OVERRIDES) &&
    names.every((name) => layer[name] !== figma.mixed) &&
    (layer.fillStyleId !== figma.mixed || !names.includes("fills")) &&
    (!overridden.includes("styledTextSegments") || typographyOf(model) === typographyOf(layer))
  );
}

/**
 * @param {any} text
 * @returns {string} its styled ranges, without their words and paints
 */
function typographyOf(text) {
  const fields = KEPT_SEGMENT_FIELDS.filter((field) => !field.startsWith("fill")).concat("openTypeFeatures");
  /** @type {Array<Record<string, any>>} */
  const segments = text.getStyledTextSegments(fields);
  return JSON.stringify(segments.map((segment) => [segment.start, fields.map((field) => segment[field])]));
}

/**
 * Properties, variable modes and slots change layers with no override to show for it.
 * @param {any} original
 * @param {any} copy its counterpart in an instance
 * @param {Map<string, string[]>} overridden
 * @param {string[]} lengths to compare
 * @returns {string}
 */
function contentsDifference(original, copy, overridden, lengths) {
  const [originals, copies] = [original, copy].map((layer) => ("children" in layer ? layer.children : []));
  if (originals.length !== copies.length) return "has other layers";
  for (const [at, layer] of copies.entries()) {
    const model = originals[at];
    const fields = overridden.get(layer.id) || [];
    const differs =
      idInComponent(layer) !== idInComponent(model) ||
      !canWriteAgain(model, layer, fields) ||
      layer.visible !== model.visible ||
      (layer.name !== model.name && !layer.autoRename && !fields.includes("name")) ||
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
