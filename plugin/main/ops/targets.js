// Finds, checks and reports the layers that a command is aimed at.

import { opError } from "../core/ops.js";
import { firstOf } from "../core/plain.js";
import { layerSummary, resolveNode, resolveNodeOrCell } from "../layers/nodes.js";
import { pendingDeletesOf, refusePendingDelete } from "../layers/pending-deletes.js";
import { isGone, thingLabel } from "../layers/things.js";
import { ancestorsOf, idsOfLayers, lockingInstance, outermostOf } from "../layers/tree.js";
import { selectTargets } from "../select/selector.js";
import { fontsBelow, loadFontsIfPresent } from "../lookup/fonts.js";
import { applyDeletions } from "../undo/irreversible.js";
/** @import { Call } from "../core/ops.js" */

const LAYERS_LISTED = 20;

/**
 * Python checks neither a script's params nor what a reference gives. An empty target there is a lookup that found
 * nothing, and must not come to mean the selection or the page.
 * @param {string} command
 * @param {any} params
 * @param {Call} call
 * @returns {any} a copy, with ids for its layers
 */
export function withTargetsChecked(command, params, call) {
  const checked = Object.assign({}, params);
  const hint = "Check what the lookup or the earlier command gave.";
  for (const name of ["nodeId", "parentId"].filter((key) => key in params)) {
    const ids = idsOfLayers(params[name]);
    if (!ids.length || ids.includes("")) throw opError("NO_MATCH", `${name} of ${command} names no layer.`, hint);
    if (name === "parentId" && ids.length > 1)
      throw opError("BAD_ARGUMENT", `parentId of ${command} names ${ids.length} layers.`, "Give one.");
    checked[name] = name === "parentId" ? ids[0] : ids;
  }
  if ("selector" in params && !params.selector) throw opError("BAD_SELECTOR", `selector of ${command} is empty.`, hint);
  if (command === "edit") refuseSelectionInScript(params, call);
  return checked;
}

/**
 * No table checks a script's arguments, so a misspelt one must not send the command to the selection.
 * @param {{nodeId?: string[], selector?: string}} params
 * @param {Call} call
 */
function refuseSelectionInScript(params, call) {
  if (call.access === "script" && !params.nodeId && params.selector === undefined) {
    throw opError("BAD_ARGUMENT", "In a script this command needs nodeId or selector.", "Pass one of them.");
  }
}

/**
 * @param {any} layers as for `idsOfLayers`
 * @param {string} path such as /Sidebar/0
 * @returns {Promise<string | string[]>} the layer at that path in each
 */
export async function idsAlongPath(layers, path) {
  const ids = [];
  for (const id of idsOfLayers(layers)) {
    const layer = /** @type {any} */ (await resolveNodeOrCell(id + path));
    ids.push(layer.type === "TABLE_CELL" ? id + path : layer.id);
  }
  return Array.isArray(layers) ? ids : ids[0];
}

/**
 * @param {{nodeId?: string[], selector?: string}} params
 * @param {Call} call
 * @returns {Promise<any[]>} each once
 */
export async function commandTargets(params, call) {
  refuseSelectionInScript(params, call);
  const nodes = [...new Map((await selectTargets(params, call)).map((node) => [node.id, node])).values()];
  if (!nodes.length) throw opError("NO_MATCH", "The list of layers is empty.", "Pass at least one id.");
  for (const node of nodes) refusePendingDelete(call, node);
  return nodes;
}

/**
 * The targets that can change place, without those that lie inside another target.
 * @param {{nodeId?: string[], selector?: string}} params
 * @param {Call} call
 * @returns {Promise<any[]>}
 */
export async function movableTargets(params, call) {
  const outermost = outermostOf(await commandTargets(params, call));
  for (const node of outermost) {
    if (!node.parent) throw opError("BAD_ARGUMENT", "The document itself cannot be moved or deleted.", "Name a layer.");
    const holder = lockingInstance(node);
    if (holder) {
      const message = `${thingLabel(node)} is part of the instance ${thingLabel(holder)}, whose structure is fixed.`;
      const hint = "Hide it with figma_edit, change the main component, or detach the instance.";
      throw opError("IN_INSTANCE", message, hint);
    }
  }
  return outermost;
}

/**
 * A copy or a merged shape must not take in layers that an earlier command has deleted.
 * @param {Call} call
 * @param {BaseNode[]} nodes
 */
export function applyDeletionsWithin(call, nodes) {
  const ids = new Set(nodes.map((node) => node.id));
  const isWithin = (/** @type {any} */ thing) => "parent" in thing && ancestorsOf(thing).some(({ id }) => ids.has(id));
  if ([...pendingDeletesOf(call).values()].some((thing) => !isGone(thing) && isWithin(thing))) applyDeletions(call);
}

/**
 * @param {BaseNode[]} nodes
 * @param {string[]} [notes]
 */
export function layersResult(nodes, notes) {
  const result = nodes.length === 1 ? layerSummary(nodes[0]) : { id: nodes[0].id, ids: nodes.map(({ id }) => id) };
  if (!notes || !notes.length) return result;
  return Object.assign(result, { notes: firstOf(notes, LAYERS_LISTED) });
}

/** @param {readonly BaseNode[]} nodes Figma needs a layer's fonts before the layer changes parent */
export function loadFontsWithin(nodes) {
  /** @type {FontName[]} */
  const fonts = [];
  for (const node of nodes) if (node.type !== "PAGE") for (const font of fontsBelow(node)) fonts.push(font);
  return loadFontsIfPresent(fonts);
}

/**
 * @param {string | undefined} parentId
 * @param {Call} call
 * @returns {Promise<any>}
 */
export async function commandParent(parentId, call) {
  const parent = await planParent({ parentId });
  refusePendingDelete(call, parent);
  return parent;
}

/** @param {{parentId?: string, index?: number}} place */
export async function planParent({ parentId, index }) {
  const page = figma.currentPage;
  const parent = parentId ? await resolveNode(parentId) : (figma.editorType === "slides" && page.focusedSlide) || page;
  if (!("appendChild" in parent)) {
    throw opError(
      "BAD_PARENT",
      `The ${parent.type} ${thingLabel(parent)} cannot hold layers.`,
      "Choose a frame, a section or a page.",
    );
  }
  if (parent.type === "INSTANCE") {
    const hint = "Choose one of its slots or its main component, or detach it.";
    throw opError("BAD_PARENT", `The instance ${thingLabel(parent)} cannot take new layers.`, hint);
  }
  if (index !== undefined && index > parent.children.length) {
    const message = `index ${index} is past the end: ${thingLabel(parent)} has ${parent.children.length} layers.`;
    throw opError("BAD_ARGUMENT", message, "Leave it out to add at the end.");
  }
  return parent;
}
