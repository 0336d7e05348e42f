// Reads layers as Figma's REST-shaped export, plus what that lacks. figloop/design/ makes the model from it.

import { defineOp } from "../core/ops.js";
import { loadPage, shouldYield, yieldToEditor } from "../core/pauses.js";
import { copyOfFields } from "../core/plain.js";
import { mainComponentIfReadable, setOrComponent } from "../layers/components.js";
import { resolveTargetsOrCells } from "../layers/nodes.js";
import { pendingDeletesOf } from "../layers/pending-deletes.js";
import { copyLayerFields, idsInJson } from "../layers/properties.js";
import { cachedType } from "../layers/things.js";
import { isUnreadableError, unlessUnreadable } from "../layers/tree.js";
import {
  COLLECTION_CATALOGUE,
  COMPONENT_CATALOGUE,
  STYLE_CATALOGUE,
  VARIABLE_CATALOGUE,
} from "../lookup/catalogues.js";
import { localByName, oncePerCall, referenceTo, rememberLibraryItem } from "../lookup/names.js";
import { COMPONENT_FIELDS, GRID_CHILD_FIELDS, addMissingFields, describeLayer } from "./fields.js";
import { readLeanTree } from "./lean.js";
import { keepingRead } from "./recent.js";
import { COLLECTION_FIELDS, VARIABLE_FIELDS } from "./variables.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */

const EXPORT_FORMAT_VERSION = 1;
// Of a tree over its limit, only this share of the limit is read: without an export, each layer costs far more.
export const OUTLINE_SHARE = 1 / 8;

/**
 * @typedef {object} ReadOptions
 * @property {number} [depth] levels below each layer
 * @property {number} [limit] layers in all; past this limit only the upper levels are read
 * @property {number} [offset] children of each layer to skip
 * @property {boolean} [ancestors] false leaves out the layers above
 * @property {boolean} [lean] only what layout depends on is needed
 * @property {boolean} [css] adds Figma's own CSS
 */

/**
 * A layer that is to be read.
 * @typedef {object} Visit
 * @property {any} node
 * @property {number} order
 * @property {number} level
 * @property {number} index among its siblings
 * @property {Visit[]} children the children that are to be read
 * @property {number} skipped how many children come before those
 * @property {number} childCount
 * @property {boolean} whole the layer is read with all of its descendants
 */

/**
 * One export under way.
 * @typedef {object} Reading
 * @property {Call} call
 * @property {ReadOptions} options
 * @property {Record<string, any>} entry
 * @property {Map<string, {json: Record<string, any>, styles: object}>} ancestors shared by the exports of one read
 * @property {Map<string, InstanceNode>} instances one for each main component
 * @property {PageNode["flowStartingPoints"]} [flows] of the page that is being read
 */

/**
 * @param {ReadonlyArray<BaseNode>} nodes
 * @param {Call} call
 * @param {ReadOptions} options
 * @returns {Promise<Record<string, any>[]>} an export for each layer
 */
export async function readLayers(nodes, call, options) {
  const limit = options.limit || Infinity;
  const roots = nodes.slice(0, Math.ceil(limit * OUTLINE_SHARE)).map(tableOfCell);
  const entries = [];
  const ancestors = new Map();
  for (const node of roots) {
    /** @type {Record<string, any>} */
    const entry = { figloop: EXPORT_FORMAT_VERSION, document: null, components: {}, componentSets: {}, styles: {} };
    entry.fileTag = fileTag();
    const reading = { call, options, entry, ancestors, instances: new Map() };
    const share = limit / roots.length;
    entry.document =
      (options.lean && (await readLeanTree(node, share, reading))) ||
      (await readVisit(await surveyTree(node, share, reading), reading, undefined, false));
    if (options.ancestors !== false) entry.ancestors = await describeAncestors(node, reading);
    if (!options.lean) await addDefinitions(reading);
    entries.push(entry);
  }
  if (roots.length < nodes.length) entries[0].unreadRoots = nodes.length - roots.length;
  return entries;
}

/**
 * A cell is read with its table.
 * @param {any} node
 * @returns {BaseNode}
 */
function tableOfCell(node) {
  return node.type === "TABLE_CELL" ? node.parent : node;
}

/** Tells files apart. It is not the file's key, which may open the file to whoever is given an export. */
function fileTag() {
  let hash = 0;
  for (const letter of figma.fileKey || figma.root.name) hash = (Math.imul(hash, 31) + letter.charCodeAt(0)) >>> 0;
  return hash.toString(36);
}

/**
 * Walks level by level, so that a limit leaves the upper levels.
 * @param {BaseNode} root
 * @param {number} limit
 * @param {Reading} reading
 * @returns {Promise<Visit>}
 */
async function surveyTree(root, limit, { call, options }) {
  /** @type {Visit[]} */
  const visits = [];
  const add = (/** @type {BaseNode} */ node, /** @type {number} */ level, /** @type {number} */ index) => {
    visits.push({ node, order: visits.length, level, index, children: [], skipped: 0, childCount: 0, whole: false });
    return visits[visits.length - 1];
  };
  add(root, 0, 0).skipped = options.offset || 0;
  let kept = Infinity;
  for (const visit of visits) {
    if (visit.order >= kept) break;
    if (visit.level < 2 && visit.node.type === "PAGE") await loadPage(visit.node);
    const { node } = visit;
    // A table's cells are read with it. An unreadable layer keeps the children that its export has.
    const children =
      ("children" in node && cachedType(node) !== "TABLE" && unlessUnreadable(node, () => node.children)) || [];
    visit.childCount = children.length;
    if (visit.level === options.depth) continue;
    for (let index = visit.skipped; index < children.length && kept === Infinity; index++) {
      if (visits.length < limit) visit.children.push(add(children[index], visit.level + 1, index));
      else kept = Math.ceil(limit * OUTLINE_SHARE);
    }
    if (shouldYield(call)) await yieldToEditor(call);
  }
  for (const visit of visits.slice(0, kept).reverse()) {
    visit.children = visit.children.filter((child) => child.order < kept);
    visit.whole = visit.children.length === visit.childCount && visit.children.every((child) => child.whole);
  }
  return visits[0];
}

/**
 * @param {Visit} visit
 * @param {Reading} reading
 * @param {Record<string, any> | undefined} exported the layer's part of an ancestor's export
 * @param {boolean} insideRotated
 * @returns {Promise<Record<string, any>>}
 */
async function readVisit(visit, reading, exported, insideRotated) {
  const { node } = visit;
  if (shouldYield(reading.call)) await yieldToEditor(reading.call);
  const found = exported || (visit.whole && (await exportTree(node, reading)));
  // A copy, since what Figma hands out may be frozen.
  const json = Object.assign({}, found || {});
  let isRotated = insideRotated;
  try {
    if (!found) await describeLayer(node, reading, json);
    isRotated = addExactGeometry(node, json, insideRotated);
    await addMissingFields(node, json, reading);
  } catch (thrown) {
    if (!isUnreadableError(thrown)) throw thrown;
    if (!found) json.unreadable = true;
  }
  if (visit.childCount) {
    const exportedChildren = pairWithExported(visit.children, json.children || []);
    json.children = [];
    for (const child of visit.children) {
      const childJson = await readVisit(child, reading, exportedChildren[json.children.length], isRotated);
      if (visit.skipped) childJson.index = child.index;
      if (json.layoutMode === "GRID") copyLayerFields(child.node, GRID_CHILD_FIELDS, childJson);
      json.children.push(childJson);
    }
    const omitted = visit.childCount - visit.skipped - visit.children.length;
    if (omitted > 0) json.omitted = omitted;
  }
  return json;
}

/**
 * The export's children need not line up with the live ones, and paths go by the live ones.
 * @param {Visit[]} visits
 * @param {Record<string, any>[]} exported
 * @returns {(Record<string, any> | undefined)[]} for each visit
 */
function pairWithExported(visits, exported) {
  const byId = new Map(exported.map((child) => [child.id, child]));
  const paired = visits.map((visit) => byId.get(visit.node.id));
  // A layer that was moved into a slot may answer to its old id, while the export has its new one.
  const linesUp = paired.length === exported.length && paired.every((child, at) => !child || child === exported[at]);
  return linesUp ? exported : paired;
}

/**
 * @param {any} node
 * @param {Reading} reading
 * @returns {Promise<Record<string, any> | undefined>} nothing where Figma refuses, as it may outside Design files
 */
export async function exportTree(node, { entry }) {
  let exported;
  try {
    exported = await node.exportAsync({ format: "JSON_REST_V1" });
  } catch (_refused) {
    return undefined;
  }
  for (const table of ["components", "componentSets", "styles"]) {
    for (const id in exported[table]) entry[table][id] = Object.assign({}, exported[table][id]);
  }
  return exported.document;
}

/**
 * The export has only the upright box of a rotated or mirrored layer.
 * @param {any} node
 * @param {Record<string, any>} json
 * @param {boolean} insideRotated
 */
export function addExactGeometry(node, json, insideRotated) {
  if (!("absoluteTransform" in node)) return false;
  const transform = node.absoluteTransform;
  const [[a, c], [b, d]] = transform;
  const isRotated = a !== 1 || b !== 0 || c !== 0 || d !== 1;
  if (isRotated || insideRotated || json.rotation || !json.absoluteBoundingBox) {
    json.absoluteTransform = transform;
    json.size = { x: node.width, y: node.height };
  }
  return isRotated;
}

/**
 * The layer's ancestors from the page down, each without its children.
 * @param {BaseNode} node
 * @param {Reading} reading
 */
async function describeAncestors(node, reading) {
  const chain = [];
  for (let above = node.parent; above && above.type !== "DOCUMENT"; above = above.parent) {
    const known = reading.ancestors.get(above.id) || (await describeAncestor(above, reading));
    Object.assign(reading.entry.styles, known.styles);
    chain.unshift(known.json);
  }
  if (chain.length && chain[chain.length - 1].layoutMode === "GRID") {
    copyLayerFields(node, GRID_CHILD_FIELDS, reading.entry.document);
  }
  return chain;
}

/**
 * @param {BaseNode} node
 * @param {Reading} reading
 */
async function describeAncestor(node, reading) {
  const entry = { styles: {} };
  const json = await describeLayer(node, Object.assign({}, reading, { entry }), {});
  addExactGeometry(node, json, true);
  const described = { json, styles: entry.styles };
  reading.ancestors.set(node.id, described);
  return described;
}

/**
 * Adds the names behind the ids of components, styles and variables.
 * @param {Reading} reading
 */
async function addDefinitions(reading) {
  await addComponents(reading);
  await markNamesakeStyles(reading);
  await addVariables(reading);
}

/** @param {Reading} reading */
async function addComponents({ entry, instances }) {
  for (const [id, instance] of instances) {
    const main = await mainComponentIfReadable(instance);
    if (!main) continue;
    const owner = setOrComponent(main);
    rememberLibraryItem(COMPONENT_CATALOGUE, owner);
    entry.components[id] = copyLayerFields(main, COMPONENT_FIELDS, entry.components[id] || {});
    if (owner !== main) {
      entry.components[id].componentSetId = owner.id;
      entry.componentSets[owner.id] = copyLayerFields(owner, COMPONENT_FIELDS, entry.componentSets[owner.id] || {});
    }
  }
}

/**
 * A style that shares its name with another cannot be written by name alone.
 * @param {Reading} reading
 */
async function markNamesakeStyles({ call, entry }) {
  for (const style of Object.values(entry.styles)) {
    const local = await localByName(STYLE_CATALOGUE, call).catch(() => new Map());
    const type = style.styleType === "FILL" ? "PAINT" : style.styleType;
    const isOther = (/** @type {BaseStyle} */ other) => other.type === type && other.key !== style.key;
    if ((local.get(style.name) || []).some(isOther)) style.hasNamesake = true;
  }
}

/** @param {Reading} reading */
async function addVariables({ call, entry }) {
  entry.variables = {};
  entry.variableCollections = {};
  const text = JSON.stringify([entry.ancestors, entry.document]);
  const collectionIds = new Set(idsInJson(text, "VariableCollectionId:"));
  for (const id of new Set(idsInJson(text, "VariableID:"))) {
    const variable = await oncePerCall(call, id, () => describeVariable(id, call).catch(() => null));
    if (!variable) continue;
    entry.variables[id] = variable;
    collectionIds.add(variable.variableCollectionId);
  }
  for (const id of collectionIds) {
    const collection = await COLLECTION_CATALOGUE.byId(id).catch(() => null);
    if (collection) entry.variableCollections[id] = copyOfFields(collection, COLLECTION_FIELDS);
  }
}

/**
 * @param {string} id
 * @param {Call} call
 */
async function describeVariable(id, call) {
  const variable = await VARIABLE_CATALOGUE.byId(id);
  if (!variable) return null;
  const copy = copyOfFields(variable, VARIABLE_FIELDS);
  if ((await referenceTo(VARIABLE_CATALOGUE, variable, call)) !== copy.name) copy.hasNamesake = true;
  return copy;
}

defineOp("read", "read", async (params, call) => {
  const usePage = params.orPage && !params.nodeId && !figma.currentPage.selection.length;
  const roots = usePage ? [figma.currentPage] : await resolveTargetsOrCells(params.nodeId);
  const entries = await keepingRead(() => readLayers(roots, call, params));
  const deleted = pendingDeletesOf(call);
  /** @type {(json: Props) => void} */
  const dropDeleted = (json) => {
    if (json.children) json.children = json.children.filter((/** @type {Props} */ child) => !deleted.has(child.id));
    for (const child of json.children || []) dropDeleted(child);
  };
  for (const { document } of deleted.size ? entries : []) dropDeleted(document);
  return entries;
});
