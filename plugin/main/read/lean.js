// Reads a tree for the layout check that follows each write, which needs no paths and no names of variables or styles.

import { blankFields, fieldList } from "../core/plain.js";
import { copyLayerFields } from "../layers/properties.js";
import { layersBelow, unlessUnreadable } from "../layers/tree.js";
import { RECENT_WRITERS } from "../undo/history.js";
import { GRID_CHILD_FIELDS, addGridTracks } from "./fields.js";
import { OUTLINE_SHARE, addExactGeometry, exportTree } from "./read.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Reading } from "./read.js" */

const EXPORT_LIFE_MS = 1000;
/** Laid over a layer's JSON, this takes out what no layout fault depends on. */
const BEYOND_LAYOUT = blankFields(
  fieldList(`absoluteRenderBounds background blendMode boundVariables componentProperties componentPropertyDefinitions
    componentPropertyReferences constraints exportSettings interactions layoutGrids lineIndentations lineTypes overrides
    styles`),
);

/**
 * @param {any} root
 * @param {number} limit layers
 * @param {Reading} reading
 * @returns {Promise<Record<string, any> | undefined>} nothing for a tree that is too large to export, or has no export
 */
export async function readLeanTree(root, limit, reading) {
  const left = exportLeftByWrite(root, reading.call);
  const live = left ? [root].concat(layersBelow(root, null)) : layersIfAtMost(root, limit);
  let exported = left || (live && (await exportTree(root, reading)));
  if (!live || !exported) return undefined;
  if (live.length > limit) exported = upperLevelsOf(exported, Math.ceil(limit * OUTLINE_SHARE));
  const byId = new Map(live.map((node) => [node.id, node]));
  /** @type {(found: Record<string, any>, insideRotated: boolean, isInGrid: boolean) => Record<string, any>} */
  const read = (found, insideRotated, isInGrid) => {
    const json = Object.assign({}, found, BEYOND_LAYOUT);
    const node = byId.get(json.id);
    const isGrid = json.layoutMode === "GRID";
    const mayBeRotated = node && (insideRotated || json.rotation || found === exported);
    const isRotated = Boolean(
      mayBeRotated && unlessUnreadable(node, () => addExactGeometry(node, json, insideRotated)),
    );
    if (node && json.type === "TEXT") copyLayerFields(node, ["textTruncation"], json);
    if (node && isGrid) addGridTracks(node, json);
    if (node && isInGrid) copyLayerFields(node, GRID_CHILD_FIELDS, json);
    if (json.children) json.children = json.children.map((/** @type {any} */ child) => read(child, isRotated, isGrid));
    return json;
  };
  return read(exported, false, false);
}

/**
 * @param {Record<string, any>} exported
 * @param {number} most layers
 * @returns {Record<string, any>} a copy, in which a layer that lost children has their number as `omitted`
 */
function upperLevelsOf(exported, most) {
  const kept = [Object.assign({}, exported)];
  for (const json of kept) {
    const { children } = json;
    if (!children) continue;
    json.children = children.slice(0, most - kept.length).map((/** @type {any} */ child) => Object.assign({}, child));
    json.omitted = children.length - json.children.length;
    kept.push(...json.children);
  }
  return kept[0];
}

/**
 * @param {BaseNode} root
 * @param {number} most
 * @returns {BaseNode[] | null} the root and its descendants, or null if there are more than `most`
 */
export function layersIfAtMost(root, most) {
  const layers = [root];
  for (const layer of layers) {
    const children = ("children" in layer && unlessUnreadable(layer, () => layer.children)) || [];
    if (layers.length + children.length > most) return null;
    layers.push(...children);
  }
  return layers;
}

/**
 * The export is the costliest part of reading a new tree, and the undo journal has just taken one as a fingerprint.
 * @param {any} node
 * @param {Call} call
 * @returns {Record<string, any> | undefined} if the agent's write has only just left this tree
 */
function exportLeftByWrite(node, call) {
  const last = RECENT_WRITERS[RECENT_WRITERS.length - 1];
  const isFresh = last && last.agent === call.agent && !last.isTakenBack && Date.now() - last.endedAt < EXPORT_LIFE_MS;
  const fingerprint = isFresh && last.fingerprints.get(node.id);
  return fingerprint && fingerprint.json.absoluteBoundingBox ? fingerprint.json : undefined;
}
