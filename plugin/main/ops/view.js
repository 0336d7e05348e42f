// Commands that change what the person sees, and nothing in the file.

import { defineHelper, defineOp, opError } from "../core/ops.js";
import { layerSummary, pageOf, selectedLayers } from "../layers/nodes.js";
import { refusePendingDelete } from "../layers/pending-deletes.js";
import { idsOfLayers } from "../layers/tree.js";
import { findPage } from "../lookup/pages.js";
import { journalOf } from "../undo/journal.js";
import { showPage } from "../undo/pages.js";
import { commandTargets } from "./targets.js";
/** @import { Call } from "../core/ops.js" */

const TOAST_LENGTH = 100;

/**
 * @param {{nodeId?: string[], selector?: string}} params
 * @param {Call} call
 * @returns {Promise<SceneNode[]>} with their page opened
 */
async function layersInView(params, call) {
  const nodes = await commandTargets(params, call);
  const pages = new Set(nodes.map(pageOf));
  const [page] = pages;
  if (pages.size > 1 || !page) {
    throw opError("BAD_ARGUMENT", "These layers are not all on one page.", "Name the layers of one page.");
  }
  await showPage(call, page);
  return nodes.filter((node) => node.type !== "PAGE");
}

/**
 * @param {Call} call
 * @param {readonly SceneNode[]} nodes
 */
async function selectLayers(call, nodes) {
  const page = figma.currentPage;
  const before = await selectedLayers();
  journalOf(call).entries.push({
    reverse: () => page.removed || (page.selection = before.filter((node) => !node.removed)),
  });
  page.selection = nodes;
}

function viewportResult() {
  const { center, zoom } = figma.viewport;
  return { x: Math.round(center.x), y: Math.round(center.y), zoom: Math.round(zoom * 1000) / 1000 };
}

defineOp("set_page", "read", async (params, call) => {
  const page = await findPage(String(params.page));
  refusePendingDelete(call, page);
  await showPage(call, page);
  return layerSummary(page);
});

defineOp("set_selection", "read", async (params, call) => {
  const hasTarget = Boolean(params.nodeId) || params.selector !== undefined;
  if (hasTarget === Boolean(params.clear)) {
    throw opError(
      "BAD_ARGUMENT",
      "set_selection needs either layers or clear.",
      "Pass nodeId, selector or clear: true.",
    );
  }
  await selectLayers(call, hasTarget ? await layersInView(params, call) : []);
  return { ids: figma.currentPage.selection.map(({ id }) => id) };
});

defineOp("set_viewport", "read", ({ x, y, zoom }) => {
  const { center } = figma.viewport;
  if (zoom !== undefined) figma.viewport.zoom = zoom;
  figma.viewport.center = { x: x === undefined ? center.x : x, y: y === undefined ? center.y : y };
  return viewportResult();
});

/**
 * @param {{nodeId?: string[], selector?: string, select?: boolean}} params
 * @param {Call} call
 */
async function scrollToLayers(params, call) {
  const nodes = await layersInView(params, call);
  if (params.select) await selectLayers(call, nodes);
  figma.viewport.scrollAndZoomIntoView(nodes.length ? nodes : figma.currentPage.children);
  return viewportResult();
}

/** @param {{message: string, error?: boolean, timeoutMs?: number}} params */
function showToast({ message, error, timeoutMs }) {
  const text = String(message);
  // Without a time, an error toast stays for good.
  figma.notify(text, { error: Boolean(error), timeout: timeoutMs || 3000 });
  return text.length > TOAST_LENGTH ? { notes: [`Figma shows only the first ${TOAST_LENGTH} characters`] } : {};
}

defineOp("scroll_to", "read", scrollToLayers);
defineOp("notify", "read", showToast);

defineHelper("reveal", (call) => (/** @type {any} */ layers) => {
  return scrollToLayers({ nodeId: idsOfLayers(layers), select: true }, call);
});
defineHelper("notify", () => (/** @type {string} */ message, /** @type {object} */ options) => {
  showToast(Object.assign({ message }, options));
});
