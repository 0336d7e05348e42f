// A newer call can hide someone's edit of a layer that an older call made, by writing over it. An export cannot be
// compared with the value that the newer call found, since it spells values in its own way. So the check of several
// calls takes those writes back on trial. These are journalled writes of the undo call, which then rolls them back.

import { isGone } from "../layers/things.js";
import { retryWithNamedFont } from "../lookup/fonts.js";
import { changedFields } from "./fields.js";
import { journalOf } from "./journal.js";
import { whileHeld } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Journal, Touch } from "./journal.js" */
/** @import { WrittenValue } from "./values.js" */

/**
 * @param {Journal} journal
 * @param {Journal[]} older
 * @returns {Touch[]} its writes to what those calls made
 */
export function touchesOfMade({ touched }, older) {
  return [...touched]
    .filter(([id, { values, isGone }]) => (values.size || isGone) && older.some((each) => each.fingerprints.has(id)))
    .map(([, touch]) => touch);
}

/** @param {WrittenValue} value */
function isSwap(value) {
  const swaps = (/** @type {string} */ field) =>
    field === "component" || /"(INSTANCE_SWAP|VARIANT)"/.test(value.written[field]);
  return value.name === "componentProperties" && changedFields(value).some(swaps);
}

/**
 * A move or a swap can lose overrides and groups, which no write puts back.
 * @param {WrittenValue} value
 */
function canBeTried(value) {
  const isMove = value.name === "geometry" && value.touch.writes.has("parent");
  return Boolean(value.keep) && !isMove && !isSwap(value);
}

/**
 * A swap replaces an instance's layers, so whether someone had edited these is known only once it is undone.
 * @param {Journal} journal
 * @param {Journal[]} older
 */
export function swapHidesOverrides(journal, older) {
  /** @param {string} pair */
  const isHidden = (pair) => {
    const [id, field] = pair.split(" ");
    const [made] = older.map(({ fingerprints }) => fingerprints.get(id)).filter(Boolean);
    // A wired layer follows a property of the instance, which can be compared.
    return id[0] === "I" && made && field !== "name" && !(made.json.componentPropertyReferences || {})[field];
  };
  const swapped = touchesOfMade(journal, older).some(({ values }) => [...values.values()].some(isSwap));
  return swapped && [...journal.overridesBefore.values()].some((pairs) => pairs.some(isHidden));
}

/**
 * @param {Call} call the one that is running
 * @param {Journal} journal in which no conflict has just been found
 * @param {Journal[]} older
 * @param {Set<WrittenValue>} tried gets the values that are now as they were before that call
 */
export async function takeBackOnTrial(call, journal, older, tried) {
  const touches = new Set(touchesOfMade(journal, older).filter(({ thing }) => !isGone(thing)));
  const entries = journal.entries.filter(({ value }) => value && touches.has(value.touch) && canBeTried(value));
  const values = new Set(entries.map(({ value }) => /** @type {WrittenValue} */ (value)));
  const own = journalOf(call);
  // One write can change another's value, so all are kept before the first, and read back after the last.
  // What is kept last goes back first: a layout before its settings, and these before the size.
  const rank = (/** @type {WrittenValue} */ { name }) => Number(name === "layoutMode") - Number(name === "geometry");
  for (const { keep } of [...values].reverse().sort((a, b) => rank(a) - rank(b))) if (keep) keep(call);
  const held = new Set([...own.open].map(({ touch }) => touch));
  const reverseAll = async () => {
    for (const { reverse, value } of entries.reverse()) {
      if (!reverse || !value) continue;
      const write = async () => reverse(value.theirs);
      await write()
        .catch((thrown) => retryWithNamedFont(thrown, write))
        .catch(() => values.delete(value));
    }
  };
  await whileHeld(own, [...held], reverseAll);
  for (const value of values) tried.add(value);
}
