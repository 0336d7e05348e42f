// Journals the steps that no write can reverse, such as a deletion. Only Figma's undo takes those back.

import { isGone, thingLabel } from "../layers/things.js";
import { unlessUnreadable } from "../layers/tree.js";
import { COMPARED_FIELDS } from "./fingerprints.js";
import { watchGeometry } from "./geometry.js";
import {
  hasValues,
  holdsOlderLayers,
  isNewInCall,
  journalCreated,
  journalOf,
  journalTouch,
  layersInside,
  touchOf,
} from "./journal.js";
import { linksOf } from "./links.js";
import { journalLeaving } from "./places.js";
import { readFields, watchValue, watchWiredLayers } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Thing } from "../layers/things.js" */
/** @import { Journal } from "./journal.js" */
/** @import { Fields } from "./values.js" */

/**
 * Delete `thing` once all else has succeeded, since nothing can bring it back with its id.
 * @param {Call} call
 * @param {Thing} thing
 */
export function journalDelete(call, thing) {
  const journal = journalOf(call);
  if (journal.pendingDeletes.has(thing.id)) return;
  journal.pendingDeletes.set(thing.id, thing);
  journal.entries.push({ reverse: () => journal.pendingDeletes.delete(thing.id) });
  // A script goes on to look at the document, and expects it to be gone.
  if (call.access === "script") applyDeletions(call);
}

/**
 * `journalDelete` for a collection's mode or a component's property, which is no thing of its own.
 * @param {Call} call
 * @param {any} owner
 * @param {{id: string, name: string}} part with a made-up id
 * @param {() => void} deletePart
 */
export function journalDeletePart(call, owner, part, deletePart) {
  journalTouch(call, owner);
  const remove = () => isGone(owner) || journalAttempt(call, `deleted ${thingLabel(part)}`, [owner], deletePart);
  journalDelete(call, Object.assign({ remove, isPart: true }, part));
}

/**
 * The transaction calls this at the end. An op that is a whole call may do so earlier, to read back the result.
 * @param {Call} call
 */
export function applyDeletions(call) {
  const journal = journalOf(call);
  for (const thing of journal.pendingDeletes.values()) {
    if ("isPart" in thing) thing.remove();
    else if (!isGone(thing)) journalConsuming(call, "deleted", [thing], () => thing.remove());
    journal.pendingDeletes.delete(thing.id);
  }
}

/**
 * Call it before a step that only Figma's undo can take back. Pass any layer that it makes to `journalCreated`.
 * @param {Call} call
 * @param {string} description in the past tense, such as `reset "Icon" (1:2)`
 * @param {ReadonlyArray<{readonly id: string}>} things what it changes
 */
export function journalIrreversible(call, description, things) {
  journalAttempt(call, description, things, () => {});
}

/**
 * `journalIrreversible` around one call into Figma, which is taken to have done nothing if it throws.
 * @template T
 * @param {Call} call
 * @param {string} description
 * @param {ReadonlyArray<{readonly id: string}>} things
 * @param {() => T} step
 * @returns {T}
 */
export function journalAttempt(call, description, things, step) {
  for (const thing of things) {
    watchWhole(call, thing, "*", COMPARED_FIELDS);
    watchWiredLayers(call, thing);
  }
  const journal = journalOf(call);
  try {
    const value = step();
    addIrreversible(journal, description);
    return value;
  } catch (thrown) {
    // No entry has these values, so a rollback would leave them out of date.
    if (journal.irreversibleAt === Infinity) for (const thing of things) touchOf(journal, thing).values.delete("*");
    throw thrown;
  }
}

/**
 * Watches some fields of a thing as one value, with all that is overridden if it is an instance.
 * @param {Call} call
 * @param {any} thing
 * @param {string} name of the value
 * @param {string[]} fields
 * @param {string} [write]
 */
export function watchWhole(call, thing, name, fields, write) {
  const journal = journalOf(call);
  const overrides = "overrides" in thing ? thing.overrides : [];
  const read = () => Object.assign(readFields(thing, fields), readOverridden(thing, overrides));
  const isWritten = [thing, ...overrides].some(({ id }) => hasValues(journal, id));
  const value = watchValue(call, journalTouch(call, thing, write), name, read);
  // A value that is already watched keeps its earlier reading.
  if (value.since === journal.clock) value.isSecondHand = isWritten;
}

/**
 * An instance's list of overrides can change while all its values stay the same.
 * @param {any} instance
 * @param {InstanceNode["overrides"]} overrides
 * @returns {Fields} the present values of its own overrides, and those of its layers as `inner layers`
 */
function readOverridden(instance, overrides) {
  if (!overrides.length) return {};
  const layers = new Map(layersInside(instance).map((layer) => [layer.id, layer]));
  const shown = COMPARED_FIELDS.filter((name) => name !== "overrides");
  const inner = overrides.map(({ id, overriddenFields }) => readFields(layers.get(id), shown.concat(overriddenFields)));
  const own = overrides.find(({ id }) => id === instance.id);
  return Object.assign(readFields(instance, own ? own.overriddenFields : []), {
    "inner layers": JSON.stringify(inner),
  });
}

/**
 * @param {Journal} journal
 * @param {string} irreversible
 */
function addIrreversible(journal, irreversible) {
  journal.entries.push({ irreversible });
  journal.irreversibleAt = Math.min(journal.irreversibleAt, journal.clock);
}

/**
 * A step that uses up things, which is irreversible unless the call made them all.
 * @template T
 * @param {Call} call
 * @param {string} verb in the past tense
 * @param {any[]} things
 * @param {() => T} run
 * @returns {T}
 */
export function journalConsuming(call, verb, things, run) {
  const journal = journalOf(call);
  const older = things.filter((thing) => !isNewInCall(call, thing) || holdsOlderLayers(journal, thing));
  const irreversible = `${verb} ${older.slice(0, 5).map(thingLabel).join(", ")}`;
  for (const thing of things) touchWithin(call, thing);
  // Figma will report the layers that are set free, or given to a new parent.
  for (const thing of verb === "deleted" ? [] : older) {
    for (const layer of [thing].concat("children" in thing ? thing.children : []))
      unlessUnreadable(layer, () => watchGeometry(call, journalTouch(call, layer, "parent")));
  }
  const value = run();
  if (older.length) addIrreversible(journal, irreversible);
  return value;
}

/**
 * @param {Call} call
 * @param {SceneNode} group
 * @param {() => SceneNode[]} ungroup
 */
export function journalUngrouping(call, group, ungroup) {
  const freed = journalConsuming(call, "ungrouped", [group], ungroup);
  for (const child of freed) if (isNewInCall(call, child)) journalCreated(call, child);
  return freed;
}

/**
 * Touches what goes with a layer when it goes, because by then it cannot be listed.
 * @param {Call} call
 * @param {any} thing
 */
function touchWithin(call, thing) {
  if (!("parent" in thing)) return void (journalTouch(call, thing).isUsedUp = true);
  for (const layer of [thing, ...(thing.type === "PAGE" ? [] : layersInside(thing))])
    unlessUnreadable(layer, () => Object.assign(journalTouch(call, layer), { isUsedUp: true, links: linksOf(layer) }));
  journalLeaving(call, thing.parent);
}
