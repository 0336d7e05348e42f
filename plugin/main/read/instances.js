// Finds an instance that a new layout of its main component could move, or rob of an override, and measures the others.

import { loadPage, shouldYield, yieldToEditor } from "../core/pauses.js";
import { copyOfFields, inHundredths } from "../core/plain.js";
import { SIZE_AXES, sizingOf } from "../layers/auto-layout.js";
import { enclosingComponent } from "../layers/components.js";
import { pageOf } from "../layers/nodes.js";
import { KEPT_SEGMENT_FIELDS, TEXT_STYLE_FIELDS } from "../layers/text.js";
import { thingLabel } from "../layers/things.js";
import { idInComponent, layerAndAncestors, layersBelow } from "../layers/tree.js";
import { runsOfText } from "../undo/text.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */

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

const FONT_OVERRIDES = ["textStyleId", "fontName", "listSpacing", "leadingTrim", "textWrapStyle"].concat(
  TEXT_STYLE_FIELDS,
);

const BOX_FIELDS = ["x", "y", "width", "height"];

/** @typedef {{id: string, offsets: Record<string, number[]>}} Reworded */

/**
 * @param {BaseNode} node a main component, a layer in one, or any other layer
 * @param {Call} call
 * @returns {Promise<{difference: string, toggled: Record<string, string>, reworded: Reworded[]}>} how the first such
 *   instance differs, in words, or "" if there is none; for each layer that instances hide or show, the first that does;
 *   and the instances with their own words or fonts, of which those that measure the same are listed once
 */
export async function instanceDifference(node, call) {
  const main = enclosingComponent(node);
  /** @type {Record<string, string>} */
  const toggled = {};
  /** @type {Map<string, Reworded>} */
  const reworded = new Map();
  for (const instance of main ? await main.getInstancesAsync() : []) {
    if (shouldYield(call)) await yieldToEditor(call);
    // Figma may not list the layers of an instance on a page that is not loaded.
    const page = pageOf(instance);
    if (page) await loadPage(page);
    const contents = contentOverrides(main, instance);
    for (const { modelId, values } of contents) {
      if ("visible" in values && !toggled[modelId]) toggled[modelId] = thingLabel(instance);
    }
    const texts = contents.filter(({ values }) => Object.keys(values).join() !== "visible").map((one) => one.modelId);
    const reflows = texts.length > 0;
    const sides = SIZE_AXES.filter(([, field]) => !reflows || sizingOf(instance, field) !== "HUG").map(
      ([side]) => side,
    );
    const how = lengthsDiffer(main, instance, sides)
      ? "has another size"
      : contentsDifference(main, instance, overriddenFieldsIn(instance), reflows ? [] : BOX_FIELDS);
    if (how) return { difference: `${thingLabel(instance)} ${how}`, toggled, reworded: [] };
    if (!reflows) continue;
    const offsets = offsetsIn(main, instance, texts);
    const key = JSON.stringify(offsets);
    if (!reworded.has(key)) reworded.set(key, { id: instance.id, offsets });
  }
  return { difference: "", toggled, reworded: [...reworded.values()] };
}

/**
 * @param {any} main
 * @param {InstanceNode} instance with the same layers
 * @param {string[]} texts the ids of the component's layers that are listed even if their box is the same
 * @returns {Reworded["offsets"]} by the id of the component's layer, how much x, y, width and height differ
 */
function offsetsIn(main, instance, texts) {
  const [models, layers] = [main, instance].map(
    (root) => /** @type {any[]} */ ([root].concat(layersBelow(root, null))),
  );
  /** @type {Reworded["offsets"]} */
  const offsets = {};
  for (const [at, model] of models.entries()) {
    const offset = BOX_FIELDS.map((field) => inHundredths(layers[at][field] - model[field]));
    if (model === main) offset.fill(0, 0, 2); // an instance may lie anywhere
    if (offset.some(Boolean) || texts.includes(model.id)) offsets[model.id] = offset;
  }
  return offsets;
}

/**
 * The words, fonts, styled runs and visibility that the conversion puts back. Other words and fonts move and resize layers.
 * @param {any} main
 * @param {InstanceNode} instance
 * @returns {Array<{id: string, modelId: string, values: Props}>} for each layer that differs in those from the component's
 */
export function contentOverrides(main, instance) {
  const [models, layers] = [main, instance].map((root) => /** @type {any[]} */ (layersBelow(root, null)));
  const overridden = overriddenFieldsIn(instance);
  const found = [];
  for (const [at, layer] of layers.slice(0, models.length).entries()) {
    const fields = ["visible"].concat(layer.type === "TEXT" ? ["characters"].concat(FONT_OVERRIDES) : []);
    const own = fields.filter(
      (field) =>
        field in layer &&
        layer[field] !== figma.mixed &&
        (JSON.stringify(layer[field]) !== JSON.stringify(models[at][field]) ||
          (field !== "characters" && (overridden.get(layer.id) || []).includes(field))),
    );
    const runs = ownRuns(models[at], layer);
    const values = Object.assign(copyOfFields(layer, own), runs && { runs });
    if (own.length || runs) found.push({ id: layer.id, modelId: models[at].id, values });
  }
  return found;
}

/**
 * @param {any} model
 * @param {any} layer its counterpart in an instance
 * @returns {Props[] | null} the styled runs of a text that differs from its model, unless its plain fields tell it all
 */
function ownRuns(model, layer) {
  if (layer.type !== "TEXT" || model.type !== "TEXT" || !layer.characters) return null;
  const [modelRuns, runs] = [model, layer].map(runsOfText);
  const isMixed = modelRuns.length > 1 || runs.length > 1;
  return isMixed && JSON.stringify(runs) !== JSON.stringify(modelRuns) ? runs : null;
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
  if (layer.type === "TEXT" && layer.autoRename) names.delete("name");
  // Paints that differ along a text belong to its runs.
  if (layer.fills === figma.mixed || layer.fillStyleId === figma.mixed) names.delete("fills");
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
  const isText = layer.type === "TEXT";
  const isEditable =
    isText &&
    !layer.hasMissingFont &&
    FONT_OVERRIDES.every((field) => KEPT_SEGMENT_FIELDS.includes(field) || layer[field] !== figma.mixed);
  const hasRuns = isEditable && Boolean(ownRuns(model, layer));
  const fonts = hasRuns ? FONT_OVERRIDES.concat(KEPT_SEGMENT_FIELDS) : isEditable ? FONT_OVERRIDES : [];
  const writable = ["characters", "visible"].concat(fonts);
  // A new font may be reported as a change of the bindings that it would replace.
  if (isEditable && JSON.stringify(layer.boundVariables) === JSON.stringify(model.boundVariables))
    writable.push("boundVariables");
  const isRestyled = overridden.some((field) => field === "styledTextSegments" || fonts.includes(field));
  return (
    overridden.every((field) => writable.includes(field) || field in LOOK_OVERRIDES) &&
    lookProperties(layer, overridden).every((name) => layer[name] !== figma.mixed) &&
    (!isText || isEditable || !ownRuns(model, layer)) &&
    (!isRestyled || typographyOf(model, fonts) === typographyOf(layer, fonts))
  );
}

/**
 * @param {any} text
 * @param {string[]} ignored fields
 * @returns {string} its styled ranges, without their words and paints
 */
function typographyOf(text, ignored) {
  const fields = KEPT_SEGMENT_FIELDS.concat("openTypeFeatures").filter(
    (field) => !field.startsWith("fill") && !ignored.includes(field),
  );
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
      (layer.name !== model.name && !(layer.type === "TEXT" && layer.autoRename) && !fields.includes("name")) ||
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
