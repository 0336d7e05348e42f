// A swap of an instance, or a change of its variant, replaces the layers inside it. Figma carries their overrides over
// to the new layers by name, and drops those that find no layer.

import { cachedType, isGone, thingLabel } from "../layers/things.js";
import { idsOfLayers, unlessUnreadable } from "../layers/tree.js";
import { journalIrreversible } from "./irreversible.js";
import { hasValues, journalOf, layersInside, touchOf } from "./journal.js";
import { overridesOf, removeOwnOverrides } from "./overrides.js";
import { comparable, journalReversal, readFields, watchValue } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Journal } from "./journal.js" */
/** @import { Fields } from "./values.js" */

/**
 * @param {Call} call
 * @param {any} instance
 * @param {() => any} swap journals its own opposite, then writes
 * @param {string[]} [notes] gets what Figma has dropped, apart from words, which the caller writes again
 */
export function journalSwap(call, instance, swap, notes = []) {
  const journal = journalOf(call);
  const [before, layers] = [overridesOf(instance), layersInside(instance)];
  journalNestedSwaps(journal, instance, layers);
  swap();
  const carried = overridesOf(instance);
  /** @type {(pairs: string[], property: string) => number} */
  const count = (pairs, property) => pairs.filter((pair) => pair.endsWith(" " + property)).length;
  const properties = [...new Set(before.map((pair) => pair.split(" ")[1]))];
  const dropped = properties.filter((property) => count(carried, property) < count(before, property));
  const named = dropped.filter((property) => property !== "characters").join(", ");
  if (named) notes.push(`the new component has no layer for some overrides, so Figma dropped ${named}`);
  // The call's earlier writes to the old layers could not be reversed on their successors.
  if (dropped.length || layers.some((layer) => hasValues(journal, layer.id) && isGone(layer)))
    journalIrreversible(call, `swapped ${thingLabel(instance)}`, [instance]);
  // A property overrides the layers that are wired to it, and those overrides are the call's own.
  const added = new Set(carried.filter((pair) => !before.includes(pair)).map((pair) => pair.split(" ")[0]));
  for (const layer of layers) if (added.has(layer.id)) touchOf(journal, layer);
  if (layers.length && !isGone(layers[0])) return;
  const value = watchValue(call, touchOf(journal, instance), "contents", () => readOverrides(instance));
  // A reversed write to a new layer leaves an override, which swapping back would carry over.
  const reverse = async () => {
    const isLeft = (/** @type {string} */ pair) =>
      !pair.startsWith(`${instance.id} `) && !carried.includes(pair) && hasValues(journal, pair.split(" ")[0]);
    if (!overridesOf(instance).some(isLeft)) return;
    await removeOwnOverrides(journal, instance, async (write) => write(), carried);
    if (overridesOf(instance).some(isLeft)) throw new Error(`overrides of ${thingLabel(instance)}`);
  };
  journal.entries.push({ reverse, value, isPartial: true, swapped: instance });
}

/**
 * No list of overrides need show that a nested instance has another component, and a swap there and back loses that.
 * @param {Journal} journal
 * @param {any} instance
 * @param {any[]} layers inside it
 */
function journalNestedSwaps(journal, instance, layers) {
  const outlineOf = (/** @type {any} */ layer) => String(idsOfLayers(layer.children));
  const nested = layers
    .filter((layer) => unlessUnreadable(layer, () => cachedType(layer) === "INSTANCE"))
    .map((layer) => ({
      id: layer.id,
      outline: outlineOf(layer),
      main: layer.getMainComponentAsync().catch(() => null),
    }));
  const reverse = async () => {
    let present = layersInside(instance);
    // Without a swap these layers are still there, and hold whatever someone has chosen since.
    for (const { id, outline, main } of isGone(layers[0]) ? nested : []) {
      const layer = /** @type {any} */ (present.find((each) => each.id === id));
      if (!layer || outlineOf(layer) === outline) continue;
      layer.swapComponent(await main);
      present = layersInside(instance);
    }
  };
  if (nested.length) journal.entries.push({ reverse: () => isGone(instance) || reverse() });
}

/**
 * Figma reports a carried override as an edit, and only its value tells it from someone's edit.
 * @param {any} instance
 * @returns {Fields} by the keys of `overridesOf`, for the layers inside
 */
function readOverrides(instance) {
  /** @type {Map<string, any>} */
  const layers = new Map(layersInside(instance).map((layer) => [layer.id, layer]));
  /** @type {Fields} */
  const fields = {};
  for (const pair of overridesOf(instance)) {
    const [id, property] = pair.split(" ");
    if (layers.has(id)) fields[pair] = comparable(readFields(layers.get(id), [property]));
  }
  // No list need have a nested swap or a filled slot.
  for (const [id, layer] of layers) {
    const key = `${id} componentProperties`;
    if (unlessUnreadable(layer, () => holdsOwnLayers(layer)))
      fields[key] = `${fields[key]} ${idsOfLayers(layer.children)}`;
  }
  return fields;
}

/** @param {any} layer in an instance, which can have other layers than its original if true */
const holdsOwnLayers = (layer) => /^(INSTANCE|SLOT)$/.test(cachedType(layer));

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
