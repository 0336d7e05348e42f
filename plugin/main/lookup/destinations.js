// Finds the layers that prototype links lead to.

import { opError } from "../core/ops.js";
import { pageOf, resolveNode } from "../layers/nodes.js";

/** An id, perhaps with a path after it. A name such as "1-2 Login" is none. */
export const LAYER_ADDRESS = /^[IT]?\d+[:-]\d+(;[^/\s]+)?(\/|$)/;

/**
 * A destination may be a path, or the name of a frame on the layer's page or in a section there.
 * @param {BaseNode} node
 * @param {Reaction[]} reactions
 * @returns {Promise<Reaction[]>}
 */
export async function withDestinationIds(node, reactions) {
  const resolved = JSON.parse(JSON.stringify(reactions));
  for (const action of [].concat(...resolved.map((/** @type {Reaction} */ { actions }) => actions || []))) {
    const link = /** @type {{destinationId?: string}} */ (action || {});
    const given = link.destinationId || "";
    if (typeof given !== "string") {
      const message = `destinationId must be text, not ${JSON.stringify(given).slice(0, 80)}.`;
      throw opError("BAD_ARGUMENT", message, 'Give an id such as "12:34", or the name of a frame.');
    }
    if (given && !LAYER_ADDRESS.test(given)) link.destinationId = screenNamed(node, given).id;
    else if (given.includes("/")) link.destinationId = (await resolveNode(given)).id;
  }
  return resolved;
}

/**
 * @param {BaseNode} node
 * @param {string} name
 */
export function screenNamed(node, name) {
  /** @type {(holder: any) => SceneNode[]} */
  const screensIn = (holder) =>
    [].concat(
      ...holder.children.map((/** @type {any} */ child) => (child.type === "SECTION" ? screensIn(child) : child)),
    );
  const found = screensIn(pageOf(node)).filter((screen) => screen.name === name && "clipsContent" in screen);
  if (found.length === 1) return found[0];
  const message = `The page has ${found.length || "no"} top frames named "${name.slice(0, 200)}".`;
  throw opError(found.length ? "BAD_ARGUMENT" : "NOT_FOUND", message, "Give the frame's id; figma_find looks it up.");
}
