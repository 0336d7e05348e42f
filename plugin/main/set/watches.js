// People can edit whenever a call waits, so a comparison before its first write does not protect the later ones.
// A watch holds the values that a command will replace. The setter compares them in the same tick as it writes.

import { opError } from "../core/ops.js";
import { SIZE_AXES, isInFlow, sizingOf } from "../layers/auto-layout.js";
import { STYLE_SLOTS } from "../layers/properties.js";
import { KEPT_SEGMENT_FIELDS } from "../layers/text.js";
import { cachedType } from "../layers/things.js";
import { idsOfLayers, layerAndAncestors } from "../layers/tree.js";
import { STYLE_BEHIND, comparable, readFields } from "../undo/values.js";
import { TEXT_PROPS } from "./text.js";
/** @import { Call } from "../core/ops.js" */

/**
 * @typedef {object} Watch
 * @property {any} node
 * @property {string[]} names the setter's properties that will be written
 * @property {string} values as the call's own writes have left them
 * @property {string[]} causes the writes that can change the values, as `causesOfWrite` names them
 * @property {number} writing how many such writes are under way
 * @property {boolean} isChanged by someone else
 * @property {string} [hint] for the refusal; only while the watch's own command runs
 */

/** @type {WeakMap<Call, Map<string, Set<Watch>>>} by cause */
const WATCHES = new WeakMap();
const GEOMETRY_PROP = /^([xy]|width|height|layoutSizing\w+|textAutoResize)$/;

/**
 * @param {Call} call
 * @param {any} node
 * @param {string[]} names
 * @returns {Watch}
 */
export function watchLayer(call, node, names) {
  const causes = causesOfChange(node, names);
  const watch = { node, names, values: watchedValues(node, names), causes, writing: 0, isChanged: false };
  const byCause = WATCHES.get(call) || new Map();
  WATCHES.set(call, byCause);
  for (const cause of causes) byCause.set(cause, (byCause.get(cause) || new Set()).add(watch));
  return watch;
}

/**
 * Runs the command that the watches are for, and ends them. Its write to a changed layer fails with CHANGED.
 * @template T
 * @param {Call} call
 * @param {Watch[]} watches
 * @param {string} hint
 * @param {() => Promise<T>} command
 */
export async function whileWatching(call, watches, hint, command) {
  for (const watch of watches) watch.hint = hint;
  try {
    return await command();
  } finally {
    const byCause = WATCHES.get(call) || new Map();
    for (const watch of watches) for (const cause of watch.causes) byCause.get(cause).delete(watch);
  }
}

/**
 * @param {Call} call
 * @param {any} node about to be written
 * @param {boolean} mayReshape
 * @returns {Watch[]} those whose values the write can change
 */
export function watchesReachedBy(call, node, mayReshape) {
  const byCause = WATCHES.get(call);
  if (!byCause) return [];
  const reached = new Set();
  for (const cause of causesOfWrite(node, mayReshape)) for (const watch of byCause.get(cause) || []) reached.add(watch);
  return [...reached];
}

/**
 * What differs before the write is someone else's doing, and what differs after it is the call's.
 * @param {Watch[]} watches from `watchesReachedBy`
 * @param {any} node
 * @param {() => Promise<void>} write
 */
export async function writeUnlessChanged(watches, node, write) {
  for (const watch of watches) {
    if (!watch.writing && watch.values !== watchedValues(watch.node, watch.names)) watch.isChanged = true;
    if (watch.isChanged && watch.hint && watch.node.id === node.id) throw changedError(node.id, watch.hint);
  }
  for (const watch of watches) watch.writing++;
  try {
    await write();
  } finally {
    for (const watch of watches) if (!--watch.writing) watch.values = watchedValues(watch.node, watch.names);
  }
}

/**
 * @param {string} id
 * @param {string} hint
 */
export function changedError(id, hint) {
  return opError("CHANGED", `${id} changed after this edit was planned, in Figma or by an earlier command.`, hint);
}

/**
 * @param {any} node
 * @param {boolean} mayReshape
 */
function causesOfWrite(node, mayReshape) {
  const reshaping = mayReshape ? ["layout", node.parent && "in " + node.parent.id, isWired(node) && "property"] : [];
  return [node.id, cachedType(node), ...reshaping];
}

/**
 * A layer follows its ancestors, their originals in a main component, and the layers that share its component property.
 * @param {any} node
 * @param {string[]} names
 */
function causesOfChange(node, names) {
  const causes = new Set(isWired(node) ? ["property"] : []);
  for (const layer of layerAndAncestors(node)) {
    const parts = layer.id.replace(/^I/, "").split(";");
    parts.forEach((part, at) => causes.add(at < parts.length - 1 ? "I" + parts.slice(at).join(";") : part));
    if (cachedType(layer) === "INSTANCE") causes.add("COMPONENT");
  }
  // A group follows its layers, and a constrained layer follows whatever resizes its frame.
  const isStill = "constraints" in node && Object.values(node.constraints).every((constraint) => constraint === "MIN");
  if (!isStill && names.some((name) => GEOMETRY_PROP.test(name))) causes.add("layout");
  // A child that fills can end its frame's hugging, and one that takes a cell can displace a sibling.
  causes.add("in " + node.id);
  if (names.some((name) => name.startsWith("grid"))) causes.add("in " + node.parent.id);
  return [...causes];
}

/** @param {any} node */
function isWired(node) {
  return "componentPropertyReferences" in node && Object.keys(node.componentPropertyReferences || {}).length > 0;
}

/**
 * @param {any} node
 * @param {string[]} names
 * @returns {string} empty for a layer that is gone
 */
export function watchedValues(node, names) {
  try {
    return comparable(names.map((name) => watchedValue(node, name === "textFills" ? "fills" : name)));
  } catch (_gone) {
    return "";
  }
}

/**
 * @param {any} node
 * @param {string} name
 */
function watchedValue(node, name) {
  const type = cachedType(node);
  if (GEOMETRY_PROP.test(name)) return chosenGeometry(node);
  if (name === "children") return idsOfLayers(node.children);
  const field = name in STYLE_SLOTS ? STYLE_SLOTS[name].values || name : name;
  if (type === "TEXT" && field === "fills") return node.getStyledTextSegments(["fills", "fillStyleId"]);
  if (type === "TEXT" && TEXT_PROPS.includes(field)) {
    const isOfWords = ["characters", "ranges", "runStyles"].includes(field);
    return node.getStyledTextSegments(KEPT_SEGMENT_FIELDS.filter((each) => isOfWords || !/^(fill|bound)/.test(each)));
  }
  const [style = ""] = STYLE_BEHIND[field] || [];
  return readFields(node, [field === "properties" ? "componentProperties" : field, style]);
}

/**
 * @param {any} node
 * @returns {unknown[]} what auto layout does not decide of its size and place
 */
function chosenGeometry(node) {
  const sizes = SIZE_AXES.map(([side, field]) =>
    sizingOf(node, field) === "FIXED" ? node[side] : sizingOf(node, field),
  );
  return isInFlow(node) ? sizes : sizes.concat(node.x, node.y);
}
