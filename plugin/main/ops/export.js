// Renders layers to PNG, JPG, SVG or PDF.

import { attachBlob, defineOp, opError, reportOf } from "../core/ops.js";
import { loadPage, shouldYield, yieldToEditor } from "../core/pauses.js";
import { resolveTargets } from "../layers/nodes.js";
/** @import { Call } from "../core/ops.js" */

// Figma's own export panel stops here, and what happens beyond is unknown.
const EXPORT_MAX_SIDE = 32768;
const EXPORT_MAX_LAYERS = 1000;
const HOLDS_SCREENS = /^(DOCUMENT|PAGE|SECTION|SLIDE_GRID|SLIDE_ROW)$/;
const SCREEN = /^(SLIDE|FRAME|COMPONENT|COMPONENT_SET|INSTANCE)$/;

/**
 * Each entry has the layer's `id` and `name`, and then `blob` (an index), `svg` (text) or `error`.
 * `wholeBounds` keeps a layer's full box, where Figma would crop to what is drawn.
 * @param {{nodeId?: string[], format: string, scale?: number, maxSide?: number, wholeBounds?: boolean}} params
 * @param {Call} call
 */
async function exportPictures(params, call) {
  const nodes = await resolveTargets(params.nodeId);
  if (nodes.length > EXPORT_MAX_LAYERS) {
    throw opError("TOO_LARGE", `One export takes at most ${EXPORT_MAX_LAYERS} layers.`, "Export them in parts.");
  }
  const entries = [];
  for (const node of nodes) {
    const entry = { id: node.id, name: node.name };
    try {
      entries.push(Object.assign(entry, await exportPicture(node, params, call)));
    } catch (thrown) {
      entries.push(Object.assign(entry, { error: reportOf(thrown).message }));
    }
    if (shouldYield(call)) await yieldToEditor(call, entries.length, nodes.length);
  }
  return entries;
}

/**
 * @param {BaseNode} node
 * @param {Parameters<typeof exportPictures>[0]} params
 * @param {Call} call
 */
async function exportPicture(node, params, call) {
  if (!("exportAsync" in node)) throw new Error(`A ${node.type} cannot be exported.`);
  const useAbsoluteBounds = Boolean(params.wholeBounds);
  const contentsOnly = true; // the default, yet Figma wants it said for the SVG of a library component
  const format = params.format.toUpperCase();
  if (format === "SVG")
    return { svg: await node.exportAsync({ format: "SVG_STRING", useAbsoluteBounds, contentsOnly }) };
  if (format === "PDF") return { blob: attachBlob(call, await node.exportAsync({ format, useAbsoluteBounds })) };
  const side = longestDrawnSide(node);
  const scale = Math.min(params.scale || 1, (params.maxSide || EXPORT_MAX_SIDE) / side);
  const bytes = await node.exportAsync({
    format: format === "JPG" ? "JPG" : "PNG",
    constraint: { type: "SCALE", value: scale },
    useAbsoluteBounds,
  });
  return { blob: attachBlob(call, bytes), scale };
}

/**
 * Shadows and strokes are drawn too. A page is as large as what is on it.
 * @param {BaseNode} node
 */
function longestDrawnSide(node) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const layer of node.type === "PAGE" ? node.children.filter((child) => child.visible) : [node]) {
    const drawn = "absoluteRenderBounds" in layer && layer.absoluteRenderBounds;
    for (const box of [drawn, "absoluteBoundingBox" in layer && layer.absoluteBoundingBox]) {
      if (!box) continue;
      [left, top] = [Math.min(left, box.x), Math.min(top, box.y)];
      [right, bottom] = [Math.max(right, box.x + box.width), Math.max(bottom, box.y + box.height)];
    }
  }
  return Math.max(right - left, bottom - top, 1);
}

defineOp("exportPictures", "read", exportPictures);

/**
 * The slides or screens at or in a layer. Those in one list lie side by side, in no order.
 * @param {any} node
 * @returns {Promise<Array<Array<{id: string} & Rect>>>}
 */
async function screensOf(node) {
  const entry = (/** @type {any} */ { id, absoluteBoundingBox }) => Object.assign({ id }, absoluteBoundingBox);
  if (!HOLDS_SCREENS.test(node.type)) return node.absoluteBoundingBox ? [[entry(node)]] : [];
  if (node.type === "PAGE") await loadPage(node);
  /** @type {any[]} */
  const children = node.children.filter((/** @type {any} */ child) => child.visible !== false);
  const lists = [children.filter(({ type }) => SCREEN.test(type)).map(entry)];
  for (const child of children) if (HOLDS_SCREENS.test(child.type)) lists.push(...(await screensOf(child)));
  return lists;
}

defineOp("listScreens", "read", async (params) => {
  const nodes = params.nodeId ? await resolveTargets(params.nodeId) : [figma.currentPage];
  const screens = [];
  for (const node of nodes) screens.push(...(await screensOf(node)));
  return { name: nodes[0].name, screens };
});
