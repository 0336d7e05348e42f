// Finds by one export the children that a write to their frame leaves alone, so that undo need not ask each child.

import { pauseFor } from "../core/pauses.js";
import { SIZE_AXES, hasAutoLayout } from "../layers/auto-layout.js";
import { GROUP_TYPE, idsOfLayers, layersBelow } from "../layers/tree.js";
/** @import { Props } from "../layers/properties.js" */

/** With more children than this, one export of the frame costs less than a question to each. */
const MOST_CHILDREN_READ = 40;
/** An export of more layers freezes the editor for several times as long as a question to each child does. */
const MOST_LAYERS_EXPORTED = 1000;
/** Keeping a child's place takes about this many questions. */
const QUESTIONS_FOR_PLACE = 40;
/** An export has no depth limit, so it does not pay where the children hold more layers than this on average. */
const MOST_LAYERS_IN_CHILD = 20;

/** @typedef {{frame: any, ids: Set<string>}} SteadyChildren */

/** @type {SteadyChildren | undefined} */
let steadyNow;

/**
 * @param {any} frame
 * @param {Props} props about to be written
 * @returns {Promise<SteadyChildren | undefined>} which holds until the person can next edit
 */
export async function findSteadyChildren(frame, props) {
  if (!("layoutMode" in frame)) return undefined;
  const changesLayout = Boolean(props.layoutMode) && props.layoutMode !== frame.layoutMode;
  const mayDisturb = changesLayout
    ? [frame.layoutMode, props.layoutMode].every((mode) => mode === "HORIZONTAL" || mode === "VERTICAL")
    : SIZE_AXES.some(([side, field]) => (side in props ? props[side] < frame[side] : field in props));
  return mayDisturb ? exportSteadyChildren(frame, changesLayout ? QUESTIONS_FOR_PLACE : 1) : undefined;
}

/**
 * @param {any} frame
 * @param {number} questions that an export would spare for each child
 * @returns {Promise<SteadyChildren | undefined>} those that neither fill nor stretch, if it is worth an export
 */
export async function exportSteadyChildren(frame, questions) {
  if (!isWorthExporting(frame, frame.children.length, questions)) return undefined;
  const exported = await pauseFor(frame.exportAsync({ format: "JSON_REST_V1" })).catch(() => null);
  if (!exported) return undefined;
  const isLaidOut = hasAutoLayout(frame);
  const steady = (exported.document.children || []).filter((/** @type {any} */ child) => isSteady(child, isLaidOut));
  return { frame, ids: new Set(idsOfLayers(steady)) };
}

/**
 * @param {any} frame
 * @param {number} count of its children
 * @param {number} questions that an export would spare for each
 */
export function isWorthExporting(frame, count, questions) {
  const most = Math.min(count * MOST_LAYERS_IN_CHILD, MOST_LAYERS_EXPORTED * questions);
  return count * questions > MOST_CHILDREN_READ && count <= most && layersBelow(frame, null).length <= most;
}

/**
 * Figma's export may lack any field, so a child is steady only where the export says so.
 * @param {Record<string, any>} child
 * @param {boolean} isLaidOut its frame has auto layout
 */
function isSteady(child, isLaidOut) {
  const { constraints, layoutPositioning, layoutAlign, layoutGrow, visible } = child;
  if (!isLaidOut && GROUP_TYPE.test(child.type))
    return (child.children || []).every((/** @type {any} */ layer) => isSteady(layer, false));
  if (!isLaidOut) return Boolean(constraints) && !/_|STRETCH/.test(Object.values(constraints).join());
  const fills =
    layoutGrow || layoutAlign === "STRETCH" || SIZE_AXES.some(([, field]) => !/FIXED|HUG/.test(child[field]));
  return !fills && visible !== false && layoutPositioning !== "ABSOLUTE";
}

/**
 * @template T
 * @param {SteadyChildren | undefined} steady
 * @param {() => T} write which can rely on `steady` up to its first await
 */
export function withSteadyChildren(steady, write) {
  steadyNow = steady;
  try {
    return write();
  } finally {
    steadyNow = undefined;
  }
}

/**
 * @param {any} frame
 * @returns {any[]} its children, without those that the write under way is known to leave alone
 */
export function unsteadyChildren(frame) {
  const ids = steadyNow && steadyNow.frame === frame && steadyNow.ids;
  return ids ? frame.children.filter((/** @type {SceneNode} */ { id }) => !ids.has(id)) : frame.children;
}
