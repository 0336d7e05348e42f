// Figma draws the colour that a bound paint carries, and its variable may have changed since the journal kept the paint.

import { withBoundColors } from "../core/colors.js";
import { variableIdsIn } from "../layers/properties.js";

/** @param {any} value of any property */
export function hasBoundColor(value) {
  return (
    Array.isArray(value) &&
    value.some((paint) => paint && /^(SOLID|GRADIENT)/.test(paint.type) && variableIdsIn(paint).length > 0)
  );
}

/**
 * Gives paints that have just been written back the present colours of their variables.
 * @param {any} node a layer, or a stand-in that has the layer as `present`
 * @param {() => any} read
 * @param {(paints: Paint[]) => void} write
 */
export async function refreshColors(node, read, write) {
  const paints = read();
  if (!("resolvedVariableModes" in node) || !hasBoundColor(paints)) return;
  const variables = new Map();
  for (const id of variableIdsIn(paints)) variables.set(id, await figma.variables.getVariableByIdAsync(id));
  const fresh = withBoundColors(paints, "present" in node ? node.present : node, variables);
  // Someone may have edited them during that wait.
  const old = JSON.stringify(paints);
  if (JSON.stringify(fresh) !== old && JSON.stringify(read()) === old) write(fresh);
}
