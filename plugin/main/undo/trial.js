// A newer call's writes hide whether a layer is still as the older call that made it left it. An export cannot be
// compared with the values that the newer call found, since it spells them in its own way. So the check of several
// calls takes those writes back on trial. These are journalled writes of the undo call, which then rolls them back.

import { cachedType, isGone } from "../layers/things.js";
import { ancestorsOf, idsOfLayers } from "../layers/tree.js";
import { retryWithNamedFont } from "../lookup/fonts.js";
import { changedFields } from "./fields.js";
import { journalOf, journalTouch, touchOf } from "./journal.js";
import { journalPlaces } from "./places.js";
import { valuesIn } from "./rollback.js";
import { whileHeld } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Entry, Journal } from "./journal.js" */
/** @import { WrittenValue } from "./values.js" */

/**
 * @param {Entry} entry
 * @param {Journal} older
 * @returns {string[]} the ids of the things that the older call made, and that the entry changed or took a layer out of
 */
export function madeThingsIn(entry, { fingerprints }) {
  const values = [...valuesIn([entry])].filter((value) => entry.places || changedFields(value).length);
  const things = values.map(({ touch }) => touch.thing).concat(entry.home && values.length ? [entry.home] : []);
  return idsOfLayers(things).filter((id) => fingerprints.has(id));
}

/**
 * A swap, or a move in a group or a component, can lose overrides and groups, which no write puts back.
 * @param {Entry} entry
 */
function canBeTried({ value, places, home }) {
  /** @param {any} parent */
  const isPlain = (parent) =>
    [parent, ...ancestorsOf(parent)].every((layer) => /^(FRAME|SECTION|PAGE|DOCUMENT)$/.test(cachedType(layer)));
  /** @param {WrittenValue} place */
  const canReturn = ({ touch: { thing, isMade, writes } }) =>
    !isMade && !isGone(thing) && "relativeTransform" in thing && writes.has("parent") && isPlain(thing.parent);
  if (places) return !isGone(home) && isPlain(home) && places.every(canReturn);
  if (!value || !value.keep || isGone(value.touch.thing)) return false;
  /** @param {string} field */
  const isSwap = (field) => field === "component" || /"(INSTANCE_SWAP|VARIANT)"/.test(value.written[field]);
  return value.name !== "componentProperties" || !changedFields(value).some(isSwap);
}

/**
 * @param {Call} call the one that is running
 * @param {Journal} journal in which no conflict has just been found
 * @param {Journal[]} older
 * @param {Set<Entry>} tried gets the entries that are now reversed
 */
export async function takeBackOnTrial(call, journal, older, tried) {
  const hiding = journal.entries.filter((entry) => older.some((each) => madeThingsIn(entry, each).length));
  const touches = new Set([...valuesIn(hiding)].map(({ touch }) => touch));
  const entries = journal.entries.filter((entry) => [...valuesIn([entry])].some(({ touch }) => touches.has(touch)));
  // The values of one layer depend on each other and on its place, so they go back together or not at all.
  if (entries.some((entry) => entry.places && !canBeTried(entry))) return;
  const reversible = entries.filter(canBeTried).reverse();
  // One write can change another's value, so all are kept before the first, and read back after the last.
  // What is kept last goes back first: a layout before its settings, and these before the size.
  const rank = (/** @type {WrittenValue} */ { name }) => Number(name === "layoutMode") - Number(name === "geometry");
  for (const { keep } of [...valuesIn(reversible)].sort((a, b) => rank(a) - rank(b))) if (keep) keep(call);
  const own = journalOf(call);
  const reverseAll = async () => {
    for (const entry of reversible) {
      const { reverse, value, places, home } = entry;
      if (places) {
        const layers = places.map(({ touch }) => touch.thing);
        journalPlaces(call, layers);
        journalTouch(call, home, "children");
      }
      const write = async () => reverse && reverse(value ? value.theirs : []);
      tried.add(entry);
      await write()
        .catch((thrown) => retryWithNamedFont(thrown, write))
        .catch(() => tried.delete(entry));
    }
  };
  const moving = [...valuesIn(reversible)].map(({ touch }) => touchOf(own, touch.thing));
  await whileHeld(own, [...new Set([...own.open].map(({ touch }) => touch).concat(moving))], reverseAll);
}
