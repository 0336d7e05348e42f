// A swap of an instance, or a change of its variant, replaces the layers inside it. Figma carries their overrides over
// to the new layers by name, and drops those that find no layer.

import { isGone, thingLabel } from "../layers/things.js";
import { idsOfLayers } from "../layers/tree.js";
import { journalIrreversible, journalOf, layersInside } from "./journal.js";
import { overridesOf, removeOwnOverrides } from "./overrides.js";
import { journalReversal } from "./values.js";
/** @import { Call } from "../core/ops.js" */

/**
 * @param {Call} call
 * @param {any} instance
 * @param {() => void} swap journals its own opposite, then writes
 */
export function journalSwap(call, instance, swap) {
  const journal = journalOf(call);
  const [before, layers] = [overridesOf(instance), layersInside(instance)];
  swap();
  const carried = overridesOf(instance);
  /** @type {(pairs: string[], property: string) => number} */
  const count = (pairs, property) => pairs.filter((pair) => pair.endsWith(" " + property)).length;
  const hasDropped = before.some((pair) => count(carried, pair.split(" ")[1]) < count(before, pair.split(" ")[1]));
  // The call's earlier writes to the old layers could not be reversed on their successors.
  const hasWritten = layers.some((layer) => journal.touched.has(layer.id) && isGone(layer));
  if (hasDropped || hasWritten) return journalIrreversible(call, `swapped ${thingLabel(instance)}`, [instance]);
  if (!layers.length || !isGone(layers[0])) return;
  // A reversed write to a new layer leaves an override, which swapping back would carry over.
  const reverse = async () => {
    const isLeft = (/** @type {string} */ pair) =>
      !carried.includes(pair) && !pair.startsWith(instance.id + " ") && journal.touched.has(pair.split(" ")[0]);
    if (isGone(instance) || !overridesOf(instance).some(isLeft)) return;
    await removeOwnOverrides(journal, instance, async (write) => write(), carried);
    if (overridesOf(instance).some(isLeft)) throw new Error(`overrides of ${thingLabel(instance)}`);
  };
  journal.entries.push({ reverse });
}

/**
 * Keeps an instance's main component, for a caller that cannot wait to learn which that is.
 * @param {Call} call
 * @param {any} instance
 */
export function journalMainComponent(call, instance) {
  const main = instance.getMainComponentAsync().catch(() => null);
  const outline = () => String(idsOfLayers(instance.children));
  const old = outline();
  journalReversal(call, instance, async () => {
    instance.swapComponent(await main);
    // Figma may have answered only after the swap.
    if (outline() !== old) throw new Error(`the swap of ${thingLabel(instance)}`);
  });
}
