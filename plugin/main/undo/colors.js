// Figma draws the colour that a bound paint carries, and its variable may have changed since the journal kept the paint.

import { withoutAlpha } from "../core/colors.js";

/** @param {any} paint */
const aliasOf = (paint) => paint && paint.type === "SOLID" && paint.boundVariables && paint.boundVariables.color;

/** @param {any} value of any property */
export function hasBoundColor(value) {
  return Array.isArray(value) && value.some(aliasOf);
}

/**
 * Gives paints that have just been written back the present colours of their variables.
 * @param {any} node
 * @param {() => any} read
 * @param {(paints: Paint[]) => void} write
 */
export async function refreshColors(node, read, write) {
  const paints = read();
  if (!("resolvedVariableModes" in node) || !hasBoundColor(paints)) return;
  /** @param {any} paint */
  const refreshed = async (paint) => {
    const variable = aliasOf(paint) && (await figma.variables.getVariableByIdAsync(aliasOf(paint).id));
    const color = variable && variable.resolveForConsumer(node).value;
    return color ? Object.assign({}, paint, { color: withoutAlpha(color) }) : paint;
  };
  const fresh = await Promise.all(paints.map(refreshed));
  // Someone may have edited them during that wait.
  const old = JSON.stringify(paints);
  if (JSON.stringify(fresh) !== old && JSON.stringify(read()) === old) write(fresh);
}
