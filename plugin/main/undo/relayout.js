// Finds someone's layout work that rests on a call's layout. Its undo would leave those settings, but with another effect.

import { LAYOUT_DEPENDENTS, SIZE_AXES } from "../layers/auto-layout.js";
import { isGone } from "../layers/things.js";
import { changedFields } from "./fields.js";
import { valuesIn } from "./rollback.js";
import { exportSteadyChildren } from "./steady.js";
import { differingKeys, presentValue } from "./values.js";
/** @import { Conflicts } from "./conflicts.js" */
/** @import { Journal } from "./journal.js" */
/** @import { Fields, WrittenValue } from "./values.js" */

/**
 * @param {Journal} journal of the call to undo
 * @param {Journal[]} newer the calls that will be undone before it, oldest first
 * @param {(value: WrittenValue, present: Fields) => Fields} foresee a value as it will be by then
 * @returns {Promise<Conflicts>}
 */
export async function findLayoutWork(journal, newer, foresee) {
  /** @type {Conflicts} */
  const conflicts = new Map();
  /** @type {(call: Journal, id: string) => WrittenValue | undefined} */
  const geometryIn = ({ touched }, id) => (touched.get(id) || { values: new Map() }).values.get("geometry");
  const isMade = (/** @type {string} */ id) => [journal, ...newer].some(({ fingerprints }) => fingerprints.has(id));
  /** @type {(layer: any, axes: typeof SIZE_AXES) => void} */
  const checkFill = (layer, axes) => {
    const [own, next] = [geometryIn(journal, layer.id), newer.map((call) => geometryIn(call, layer.id)).find(Boolean)];
    for (const [side, field] of own && own.written.parent !== layer.parent.id ? [] : axes) {
      const fills = next ? next.before[side] === "FILL" : field in layer && layer[field] === "FILL" && layer.visible;
      if (fills && !(own && own.written[side] === "FILL") && !isMade(layer.id))
        conflicts.set(layer.id, ["fills its auto layout"]);
    }
  };
  for (const value of valuesIn(journal.entries)) {
    const { name, before, touch } = value;
    const { thing, values } = touch;
    const changed = /^(geometry|layoutMode)$/.test(name) ? changedFields(value) : [];
    if (!changed.length || touch.isMade || isGone(thing)) continue;
    if (changed.includes("parent")) checkFill(thing, SIZE_AXES);
    // Nothing can fill along a frame that hugs.
    const hugsAgain = changed.includes("primaryAxisSizingMode") && before.primaryAxisSizingMode === "AUTO";
    const along = hugsAgain ? [SIZE_AXES[thing.layoutMode === "HORIZONTAL" ? 0 : 1]] : SIZE_AXES;
    if (hugsAgain || name === "layoutMode") {
      const steady = await exportSteadyChildren(thing, 1);
      for (const child of thing.children)
        if (!steady || !steady.ids.has(child.id) || newer.some(({ touched }) => touched.has(child.id)))
          checkFill(child, along);
    }
    for (const other of before.layoutMode === '"NONE"' ? values.values() : []) {
      const theirs = differingKeys(other.written, foresee(other, presentValue(other)));
      const settings = theirs.filter((field) => LAYOUT_DEPENDENTS.includes(field) || field.endsWith("SizingMode"));
      if (settings.length) conflicts.set(thing.id, settings);
    }
  }
  return conflicts;
}
