// The reading commands of figma_batch, and the read of the selection.

import { colorToHex, paintToHex } from "../core/colors.js";
import { bareFontName } from "../core/font-names.js";
import { attachBlob, defineOp, opError } from "../core/ops.js";
import { inHundredths } from "../core/plain.js";
import { describeSelected, layerSummary, resolveTargets, selectedLayers } from "../layers/nodes.js";
import { refusePendingDelete, remainingChildren } from "../layers/pending-deletes.js";
import { thingLabel } from "../layers/things.js";
import { layerAndAncestors } from "../layers/tree.js";
import { selectTargets } from "../select/selector.js";
import { availableFonts } from "../lookup/fonts.js";
import { findPage } from "../lookup/pages.js";
import { EXCERPT_LENGTH, excerptOf } from "./find.js";
/** @import { Call } from "../core/ops.js" */

defineOp("get_page_layers", "read", async ({ page: reference, offset = 0, limit = 200 }, call) => {
  const page = await findPage(reference);
  refusePendingDelete(call, page);
  const children = remainingChildren(call, page);
  const layers = children.slice(offset, offset + limit).map(placedLayer);
  return Object.assign(layerSummary(page), pageOfList(children.length, offset, layers.length), { layers });
});

defineOp("get_top_frame", "read", async ({ nodeId }) => {
  const [node] = await resolveTargets(nodeId);
  // Figma's own getTopLevelFrame throws outside Design, and knows nothing of components or slides.
  const framelike = ["FRAME", "COMPONENT", "COMPONENT_SET", "INSTANCE", "SLIDE"];
  const frames = layerAndAncestors(node).filter((layer) => framelike.includes(layer.type));
  if (frames.length) return placedLayer(/** @type {SceneNode} */ (frames[frames.length - 1]));
  throw opError("NOT_FOUND", `${thingLabel(node)} is in no frame.`, "List the page's frames with get_page_layers.");
});

defineOp("list_fonts", "read", async ({ family = "", offset = 0, limit = 100 }) => {
  /** @type {Map<string, string[]>} */
  const styles = new Map();
  for (const { fontName } of await availableFonts()) {
    styles.set(fontName.family, (styles.get(fontName.family) || []).concat(fontName.style));
  }
  const wanted = bareFontName(family);
  const families = [...styles.keys()].filter((name) => bareFontName(name).includes(wanted)).sort();
  const fonts = families.slice(offset, offset + limit).map((name) => ({ family: name, styles: styles.get(name) }));
  return Object.assign(pageOfList(families.length, offset, fonts.length), { fonts });
});

defineOp("get_selection_colors", "read", async () => {
  if (!figma.currentPage.selection.length)
    throw opError("NO_SELECTION", "Nothing is selected.", "Run set_selection first.");
  const used = figma.getSelectionColors();
  if (!used) throw opError("TOO_LARGE", "The selection has over 1,000 colours.", "Select fewer layers.");
  return {
    colors: await Promise.all(used.paints.map(paintSummary)),
    styles: await Promise.all(
      used.styles.map(async ({ id, name, paints }) => ({
        id,
        name,
        colors: await Promise.all(paints.map(paintSummary)),
      })),
    ),
  };
});

defineOp("get_image", "read", async ({ nodeId, index }, call) => {
  const [node] = await resolveTargets(nodeId && [].concat(nodeId));
  const fills = "fills" in node && typeof node.fills !== "symbol" ? node.fills : [];
  const images = /** @type {ImagePaint[]} */ (fills.filter((paint) => paint.type === "IMAGE"));
  const onTop = images.filter((paint) => paint.visible !== false).pop() || images[images.length - 1];
  const paint = index === undefined ? onTop : images[index];
  const image = paint && paint.imageHash && figma.getImageByHash(paint.imageHash);
  if (!image) {
    const lack = images.length
      ? `has ${images.length} image fill(s), and none with bytes at that index`
      : "has no image fill";
    throw opError("NOT_FOUND", `${thingLabel(node)} ${lack}.`, "For a picture of the layer, use figma_export.");
  }
  const [bytes, size] = await Promise.all([image.getBytesAsync(), image.getSizeAsync()]);
  const found = Object.assign(layerSummary(node), { hash: image.hash, images: images.length }, size);
  // A script has no way to the disk, so it gets the bytes themselves.
  return Object.assign(found, call.access === "script" ? { bytes } : { blob: attachBlob(call, bytes) });
});

defineOp("get_reactions", "read", (params, call) =>
  listPerLayer(params, call, "reactions", ({ trigger, actions }) => ({ trigger, actions })),
);

defineOp("get_export_settings", "read", (params, call) =>
  listPerLayer(params, call, "exportSettings", (setting) => setting),
);

/**
 * @param {{nodeId?: string[], selector?: string}} params
 * @param {Call} call
 * @param {string} field
 * @param {(item: any) => any} present
 */
async function listPerLayer({ nodeId, selector }, call, field, present) {
  const nodes = /** @type {any[]} */ (await selectTargets({ nodeId, selector }, call));
  return nodes
    .map((node) => ({ node, items: field in node ? node[field] : [] }))
    .filter(({ items }) => selector === undefined || items.length)
    .map(({ node, items }) => Object.assign(layerSummary(node), { [field]: items.map(present) }));
}

/**
 * @param {number} total
 * @param {number} offset
 * @param {number} shown
 */
function pageOfList(total, offset, shown) {
  return { total, nextOffset: offset + shown < total ? offset + shown : undefined };
}

/** @param {SceneNode} node */
function placedLayer(node) {
  const [x, y, width, height] = [node.x, node.y, node.width, node.height].map(inHundredths);
  const name = excerptOf(node.name, EXCERPT_LENGTH);
  return { id: node.id, name, type: node.type, x, y, width, height, hidden: !node.visible || undefined };
}

/** @param {Paint} paint */
async function paintSummary(paint) {
  if ("gradientStops" in paint)
    return { type: paint.type, stops: paint.gradientStops.map(({ color }) => colorToHex(color)) };
  if (paint.type !== "SOLID") return { type: paint.type };
  const alias = paint.boundVariables && paint.boundVariables.color;
  const variable = alias && (await figma.variables.getVariableByIdAsync(alias.id));
  return { color: paintToHex(paint), variable: variable ? variable.name : undefined };
}

export const SELECTION_SHOWN = 100;

defineOp("selection", "read", async () => {
  const [total, selection] = [figma.currentPage.selection.length, await selectedLayers(SELECTION_SHOWN)];
  return {
    file: figma.root.name,
    page: layerSummary(figma.currentPage),
    total,
    selection: selection.map((node) => describeSelected(node, placedLayer)),
  };
});
