// Finds the prototype links, flows, text links and connectors that can lead to a layer which a call made.

import { shouldYield, yieldToEditor } from "../core/pauses.js";
import { cachedType, isGone } from "../layers/things.js";
import { ancestorsOf } from "../layers/tree.js";
import { layersInside } from "./journal.js";
import { comparable, readFields } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Entry, Journal } from "./journal.js" */
/** @import { Fields } from "./values.js" */

/** @type {WeakMap<Call, Map<string, any[]>>} for an undo of several calls: by the id of a page or frame, its linking layers */
const LINKING_LAYERS = new WeakMap();

/**
 * @param {any} layer or page
 * @returns {Fields} all by which it leads to other layers
 */
export function linksOf(layer) {
  if (figma.editorType !== "figma") return readFields(layer, ["connectorStart", "connectorEnd"]);
  const fields = readFields(layer, ["reactions", "flowStartingPoints", "hyperlink"]);
  // Parts of the text have different links.
  if (fields.hyperlink === "undefined") fields.hyperlink = comparable(layer.getStyledTextSegments(["hyperlink"]));
  return fields;
}

/**
 * Figma cannot list what leads to a layer. A screen can be reached from all of its page, and any other layer from its screen.
 * @param {Call} call
 * @param {Journal} journal
 * @param {Entry[]} entries
 * @returns {Promise<any[]>} the pages and layers with links, among those that could lead to a layer that the entries made
 */
export async function layersThatMayLink(call, { fingerprints, isClosed }, entries) {
  const scopes = new Set();
  for (const { created } of entries) {
    const made = created && fingerprints.get(created.id);
    if (!made || !made.parent.id || fingerprints.has(made.parent.id) || isGone(created)) continue;
    const around = ancestorsOf(/** @type {any} */ (created));
    const screen = around.filter((layer) => !/^(SECTION|PAGE|DOCUMENT)$/.test(cachedType(layer))).pop();
    const page = around.find((layer) => cachedType(layer) === "PAGE");
    // The instances of a set can change to any of its variants.
    scopes.add(
      figma.editorType !== "figma" || made.json.type === "COMPONENT" ? page : screen || (made.json.children && page),
    );
  }
  const known = LINKING_LAYERS.get(call) || new Map();
  if (isClosed) LINKING_LAYERS.set(call, known);
  const linking = [];
  for (const scope of [...scopes].filter(Boolean)) {
    if (!known.has(scope.id)) {
      const found = [scope];
      for (const top of scope.children) {
        for (const layer of isGone(top) ? [] : [top, ...layersInside(top)]) {
          if (shouldYield(call)) await yieldToEditor(call);
          if (Object.values(linksOf(layer)).some((json) => json.includes('"'))) found.push(layer);
        }
      }
      known.set(scope.id, found);
    }
    linking.push(...known.get(scope.id));
  }
  return linking;
}
