// Finds layers by id, with their pages loaded.

/**
 * @param {string} id
 * @returns {Promise<BaseNode>}
 */
async function resolveNode(id) {
  // Figma may reject instead of answering null for an id that is not there.
  const node = await figma.getNodeByIdAsync(id).catch(() => null);
  if (!node || node.removed) {
    throw opError("NOT_FOUND", `There is no layer ${id} in "${figma.root.name}".`, "Look it up with figma_find.");
  }
  if (node.type === "PAGE") await node.loadAsync();
  return node;
}

/**
 * @param {string[] | undefined} ids
 * @returns {Promise<BaseNode[]>} those layers, or else the selection
 */
async function resolveTargets(ids) {
  if (ids) return Promise.all(ids.map(resolveNode));
  const selection = figma.currentPage.selection.slice();
  if (!selection.length) throw opError("NO_SELECTION", "Nothing is selected.", "Pass nodeId, or select a layer in Figma.");
  return selection;
}

/** @param {BaseNode} node */
function layerSummary(node) {
  return { id: node.id, name: node.name, type: node.type };
}

defineHelper("node", () => resolveNode);
