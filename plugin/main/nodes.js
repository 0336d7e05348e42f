// Finds layers by id or path, with their pages loaded. figloop/design/source.py does the same in a snapshot.

// Dev Mode starts with this on, and positions in a path count hidden layers.
onStart(() => {
  figma.skipInvisibleInstanceChildren = false;
});

/**
 * @param {string} address an id, perhaps followed by steps: 12:34/0/Title
 * @returns {Promise<BaseNode>}
 */
async function resolveNode(address) {
  const [start, ...steps] = String(address).split("/");
  const found = await nodeWithId(start.replace(/(\d)-(?=\d)/g, "$1:"));
  if (!found) {
    const message = `There is no layer ${start.slice(0, 200)} in "${figma.root.name}".`;
    throw opError("NOT_FOUND", message, "Look it up with figma_find.");
  }
  let node = found;
  for (let taken = 0; ; taken++) {
    if (node.type === "PAGE") await node.loadAsync();
    if (taken === steps.length) return node;
    node = followStep(node, steps[taken], address);
  }
}

/**
 * @param {string} id
 * @returns {Promise<BaseNode | null>}
 */
async function nodeWithId(id) {
  // Asked for a layer inside an instance, Figma may stall for ten seconds, so it is looked for from outside.
  const outerId = /^I([^;]+);/.exec(id);
  const outer = outerId && (await nodeWithId(outerId[1]));
  if (outerId && !outer) return null;
  const inner = outer && outer.type === "INSTANCE" && outer.findOne((layer) => layer.id === id);
  // Figma may reject instead of answering null for an id that is not there.
  const node = inner || (await figma.getNodeByIdAsync(id).catch(() => null));
  return node && !node.removed ? node : null;
}

/**
 * @param {BaseNode} node
 * @param {string} step a child's position, or the name of one descendant
 * @param {string} address
 * @returns {BaseNode}
 */
function followStep(node, step, address) {
  /** @type {ReadonlyArray<BaseNode>} */
  let found = [];
  if (/^\d+$/.test(step)) found = "children" in node ? node.children.slice(Number(step), Number(step) + 1) : [];
  else if (node.type === "DOCUMENT") found = node.children.filter((page) => page.name === step);
  else if ("findAll" in node) found = node.findAll((layer) => layer.name === step);
  if (found.length === 1) return found[0];
  if (found.length) {
    const choices = found.slice(0, 10).map((layer) => layer.id);
    const message = `${found.length} layers in ${node.id} are named "${step.slice(0, 80)}".`;
    throw opError("AMBIGUOUS", message, "Use one of: " + choices.join(", "));
  }
  const message = `There is no layer ${address.slice(0, 200)}: ${node.id} holds no "${step.slice(0, 80)}".`;
  throw opError("NOT_FOUND", message, `Read ${node.id} again with figma_metadata.`);
}

/**
 * @param {string[] | undefined} ids
 * @returns {Promise<BaseNode[]>} those layers, or else the selection
 */
async function resolveTargets(ids) {
  if (ids) return Promise.all(ids.map(resolveNode));
  const selection = figma.currentPage.selection.slice();
  if (!selection.length)
    throw opError("NO_SELECTION", "Nothing is selected.", "Pass nodeId, or select a layer in Figma.");
  return selection;
}

/** @param {BaseNode} node */
function layerSummary(node) {
  return { id: node.id, name: node.name, type: node.type };
}

defineHelper("node", () => resolveNode);
