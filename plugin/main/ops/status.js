// The plugin's part of figma_status.

import { defineOp } from "../core/ops.js";
import { describeSelected, layerSummary, selectedLayers } from "../layers/nodes.js";
import { scriptCompiler } from "./script/compile.js";

const STATUS_LIST_LIMIT = 50;

defineOp("status", "read", async () => {
  const { selection } = figma.currentPage;
  const pages = figma.root.children;
  const { bounds, zoom } = figma.viewport;
  const user = figma.currentUser;
  /** @param {ReadonlyArray<unknown>} list */
  const beyondLimit = (list) => (list.length > STATUS_LIST_LIMIT ? list.length - STATUS_LIST_LIMIT : undefined);
  return {
    file: figma.root.name,
    key: figma.fileKey,
    editor: figma.editorType,
    page: { id: figma.currentPage.id, name: figma.currentPage.name },
    pages: pages.slice(0, STATUS_LIST_LIMIT).map((page) => ({ id: page.id, name: page.name })),
    morePages: beyondLimit(pages),
    selection: (await selectedLayers(STATUS_LIST_LIMIT)).map((node) => describeSelected(node, layerSummary)),
    moreSelected: beyondLimit(selection),
    viewport: {
      x: Math.round(bounds.x),
      y: Math.round(bounds.y),
      width: Math.round(bounds.width),
      height: Math.round(bounds.height),
      zoom: Math.round(zoom * 1000) / 1000,
    },
    user: user ? user.name : undefined,
    scripts: Boolean(await scriptCompiler()),
  };
});
