// Lends the layout check the export that undo has just taken, which is the costliest part of reading a new tree.

const EXPORT_LIFE_MS = 1000;

/**
 * @param {any} node
 * @param {Call} call
 * @returns {{document: any} | undefined} if the agent's write has only just left this tree
 */
function exportLeftByWrite(node, call) {
  const last = episodes[episodes.length - 1];
  if (!last || last.agent !== call.agent || last.doubt || Date.now() - last.endedAt > EXPORT_LIFE_MS) return undefined;
  const first = "children" in node && node.children[0];
  const print = first && last.prints.get(first.id);
  const document = print && print.exported && print.exported.parent;
  return document && document.id === node.id ? { document } : undefined;
}
