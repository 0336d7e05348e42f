// Keeps the latest reads. Figma does not say what a value was before an edit, so the feed of edits looks it up here.

import { OPEN_TRANSACTIONS } from "../core/pauses.js";
import { nextMoment } from "../layers/events.js";
import { GROUP_TYPE } from "../layers/tree.js";
import { RECENT_WRITERS } from "../undo/history.js";
/** @import { Props } from "../layers/properties.js" */

/**
 * @typedef {object} LayerRead
 * @property {Props} json
 * @property {Props} parent with the box that the layer's coordinates are measured from
 * @property {number} at from `nextMoment`
 * @property {unknown[]} standing the ids of the calls whose writes were in the file
 */

const MOST_READS_KEPT = 50;
const MOST_READ_LAYERS_KEPT = 10000;

/** Oldest first, each by the id of a layer. @type {Array<Map<string, LayerRead>>} */
const RECENT_READS = [];

/**
 * @param {() => Promise<Props[]>} read gives exports, as `readLayers` does
 * @returns {Promise<Props[]>} the same
 */
export async function keepingRead(read) {
  const [start, wasWriting] = [nextMoment(), OPEN_TRANSACTIONS.size];
  const entries = await read();
  const at = nextMoment();
  // A read that overlaps a call may show half of that call's writes.
  if (wasWriting || OPEN_TRANSACTIONS.size || at > start + 1) return entries;
  const standing = RECENT_WRITERS.filter(({ isTakenBack }) => !isTakenBack).map(({ id }) => id);
  /** @type {Map<string, LayerRead>} */
  const layers = new Map();
  /** @type {(json: Props, parent: Props) => void} */
  const add = (json, parent) => {
    if (layers.size > MOST_READ_LAYERS_KEPT) return;
    layers.set(json.id, { json, parent, at, standing });
    const inner = json.children && asParent(parent, json);
    for (const child of json.children || []) add(child, inner);
  };
  for (const { document, ancestors = [] } of entries) add(document, ancestors.reduce(asParent, {}));
  if (layers.size <= MOST_READ_LAYERS_KEPT) RECENT_READS.push(layers);
  const count = () => RECENT_READS.reduce((sum, { size }) => sum + size, 0);
  while (RECENT_READS.length > MOST_READS_KEPT || count() > MOST_READ_LAYERS_KEPT) RECENT_READS.shift();
  return entries;
}

/**
 * A group's layers have their coordinates in the frame around it.
 * @param {Props} outer the parent of `json`
 * @param {Props} json
 * @returns {Props}
 */
function asParent(outer, json) {
  if (!GROUP_TYPE.test(json.type)) return json;
  return { id: outer.id && json.id, absoluteBoundingBox: outer.absoluteBoundingBox };
}

/**
 * @param {string} id
 * @returns {LayerRead[]} oldest first
 */
export function readsOf(id) {
  return /** @type {LayerRead[]} */ (RECENT_READS.map((layers) => layers.get(id)).filter(Boolean));
}
