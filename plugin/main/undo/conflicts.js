// Finds what someone else has changed of all that undoing a call would take back. Where several calls are undone at
// once, an older one is checked while the newer ones' edits are still in the file. It passes only if it is known to be
// as it left things once those are gone: any other difference is a conflict, whoever caused it.

import { copyOfFields } from "../core/plain.js";
import { isGone } from "../layers/things.js";
import { idsOfLayers } from "../layers/tree.js";
import { changedFields } from "./fields.js";
import { layersInTheWay } from "./grids.js";
import { inheritanceOf } from "./inheritance.js";
import { compareMade, displacedIn, outermostInstanceId } from "./made.js";
import { findMissing } from "./missing.js";
import { findLayoutWork } from "./relayout.js";
import { findConflicts, isLeftGone, isWrittenIn, valuesIn } from "./rollback.js";
import { madeThingsIn } from "./trial.js";
import { findUses } from "./uses.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Entry, Journal } from "./journal.js" */
/** @import { Fingerprint } from "./fingerprints.js" */
/** @import { Fields, WrittenValue } from "./values.js" */

/** @typedef {Map<string, string[]>} Conflicts by a thing's id, the fields that someone has changed */

/**
 * @param {Conflicts} conflicts
 * @param {string} id
 * @param {string[]} fields
 */
export function addConflict(conflicts, id, fields) {
  if (fields.length) conflicts.set(id, fields.concat(conflicts.get(id) || []));
}

/**
 * @param {Journal} journal of a call that has ended
 * @returns {Promise<{altered: Conflicts, taken: Map<string, Fingerprint>}>} as `compareMade`, with what is deleted
 */
async function compareWithLeft(journal) {
  const { altered, taken } = await compareMade(journal);
  const { entries, fingerprints } = journal;
  for (const { created } of entries) {
    const left = created && !taken.has(created.id) && fingerprints.get(created.id);
    if (left && !isLeftGone(journal, created.id) && !fingerprints.has(left.parent.id))
      altered.set(created.id, ["deleted"]);
  }
  return { altered, taken };
}

/**
 * @param {Journal} journal of a call that has ended
 * @returns {Promise<Conflicts>} how the file differs from what that call left
 */
export async function conflictsOfCall(journal) {
  const { altered } = await compareWithLeft(journal);
  return findConflicts(journal, journal.entries, new Map([...journal.doubts, ...altered, ...journal.alterations]));
}

/**
 * @param {Call} call the one that is running
 * @param {Journal} journal of the call to undo
 * @param {Journal[]} [newer] the calls that will be undone before it, oldest first
 * @param {Set<Entry>} [tried] those of their entries that are reversed on trial
 * @returns {Promise<Conflicts>} those that may be there once `newer` are undone
 */
export async function conflictsOfUndo(call, journal, newer = [], tried = new Set()) {
  const conflicts = await findUses(call, journal, journal.entries, newer);
  const { altered, taken } = await compareWithLeft(journal);
  const standing = /** @type {Entry[]} */ ([])
    .concat(...newer.map(({ entries }) => entries))
    .filter((entry) => !tried.has(entry));
  const foresee = foresightOf(standing, newer);
  const arrivals = new Set(idsOfLayers([...valuesIn(standing.filter(({ places }) => places))].map(thingOfValue)));
  const isLeaving = (/** @type {string} */ id) => arrivals.has(id) || newer.some((later) => later.fingerprints.has(id));
  /** @param {Fingerprint | undefined} made */
  const stayingIn = (made) => String(idsOfLayers((made && made.json.children) || []).filter((id) => !isLeaving(id)));
  const steadyHomes = altered.size ? homesInFoundOrder(standing, isLeaving) : new Map();
  for (const [id, fields] of altered) {
    const [left, home] = [journal.fingerprints.get(id), steadyHomes.get(id)];
    const passing = stayingIn(left) === stayingIn(taken.get(id)) ? ["children"] : [];
    if (home && (!left || left.parent.id === home)) passing.push("parent");
    if (!left && isLeaving(id)) altered.delete(id);
    else altered.set(id, without(fields, passing));
  }
  for (const entry of standing) {
    const { value } = entry;
    for (const id of madeThingsIn(entry, journal)) {
      const { json } = /** @type {Fingerprint} */ (journal.fingerprints.get(id));
      // A variable or a style has no export, so its fingerprint is spelt as the journal's values are.
      const old = value && !("parent" in value.touch.thing) ? foresee(value, {}) : {};
      const restored = Object.keys(old).filter((field) => old[field] === json[field]);
      if (value && !without(changedFields(value), restored).length)
        altered.set(id, without(altered.get(id) || [], restored));
      else addConflict(conflicts, id, [value ? value.name : "parent"]);
    }
    for (const id of reorderedBefore(entry, journal)) addConflict(conflicts, id, ["parent"]);
  }
  for (const id of layersInTheWay(journal, newer)) addConflict(conflicts, id, ["grid cell"]);
  for (const [id, fields] of await findLayoutWork(journal, newer, foresee)) addConflict(conflicts, id, fields);
  for (const [id, fields] of await findMissing(journal, newer)) addConflict(conflicts, id, fields);
  for (const [id, fields] of journal.doubts) addConflict(conflicts, id, fields);
  for (const [id, fields] of journal.alterations) addConflict(altered, id, fields);
  for (const [id, fields] of await withoutInherited(journal, altered)) addConflict(conflicts, id, fields);
  return findConflicts(journal, journal.entries, conflicts, foresee);
}

/**
 * @param {string[]} fields
 * @param {string[]} dropped
 */
function without(fields, dropped) {
  return fields.filter((field) => !dropped.includes(field));
}

/** @param {WrittenValue} value */
function thingOfValue({ touch }) {
  return touch.thing;
}

/**
 * @param {Entry[]} entries oldest first
 * @param {Journal[]} newer the calls that have them
 * @returns {(value: WrittenValue, present: Fields) => Fields} what a value will be once the entries are reversed
 */
function foresightOf(entries, newer) {
  /** @type {Map<string, Fields>} */
  const restored = new Map();
  const keyOf = (/** @type {WrittenValue} */ { touch, name }) => `${touch.thing.id} ${name}`;
  for (const value of valuesIn(entries)) {
    // Where a call wrote over someone's edit, that edit comes back, and not the value before it.
    if (value.touch.values.get(value.name) !== value) continue;
    const old = changedFields(value).map((field) => ({ [field]: value.before[field] }));
    restored.set(keyOf(value), Object.assign({}, ...old, restored.get(keyOf(value))));
  }
  return (value, present) => {
    const overrides = value.name === "contents" ? Object.keys(present).filter((pair) => isWrittenIn(newer, pair)) : [];
    return Object.assign({}, present, copyOfFields(value.written, overrides), restored.get(keyOf(value)));
  };
}

/**
 * @param {Entry[]} entries of newer calls
 * @param {(id: string) => boolean} isLeaving whether those calls made or moved a layer
 * @returns {Map<string, string>} by id, the parent of each other layer that is sure to be in the order that they found
 */
function homesInFoundOrder(entries, isLeaving) {
  const homes = new Map();
  for (const { home, siblings = [] } of entries) {
    const found = idsOfLayers(siblings).filter((id) => !isLeaving(id));
    const present = found.length && !isGone(home) ? idsOfLayers(home.children).filter((id) => !isLeaving(id)) : [];
    const isSteady = String(present) === String(found);
    for (const id of found) homes.set(id, isSteady && homes.get(id) !== "" ? home.id : "");
  }
  return homes;
}

/**
 * @param {Entry} entry of a newer call, whose reversal brings back the order of siblings that it found
 * @param {Journal} older
 * @returns {string[]} the layers that the older call made or moved, and left elsewhere in that order
 */
function reorderedBefore({ home, siblings }, { orders, moved, fingerprints }) {
  if (!siblings) return [];
  const found = idsOfLayers(siblings);
  const { ids = [] } = orders.get(home) || {};
  const passing = siblings.filter(({ id }, index) => {
    const [below, above] = ((fingerprints.get(id) || {}).neighbours || []).map((layer) => siblings.indexOf(layer));
    return below > index || (above >= 0 && above < index);
  });
  return displacedIn(ids, found)
    .filter((id) => moved.has(id))
    .concat(idsOfLayers(passing));
}

/**
 * An edit of a main component shows in a new instance, but removing the instance loses none of it.
 * @param {Journal} journal
 * @param {Conflicts} conflicts
 * @returns {Promise<Conflicts>}
 */
export async function withoutInherited({ fingerprints, touched }, conflicts) {
  /** @type {Map<string, (id: string, field: string) => boolean>} */
  const inheritances = new Map();
  for (const [id, fields] of conflicts) {
    const owner = outermostInstanceId(id);
    const [made, touch] = [fingerprints.get(owner), touched.get(owner)];
    if (!made || made.json.type !== "INSTANCE" || fields.some((field) => /^(created|deleted)$/.test(field))) continue;
    const instance = touch ? touch.thing : await figma.getNodeByIdAsync(owner).catch(() => null);
    if (!instance || isGone(instance)) continue;
    const isInherited = inheritances.get(owner) || (await inheritanceOf(instance));
    inheritances.set(owner, isInherited);
    const own = fields.filter((field) => !isInherited(id, field));
    conflicts.set(id, own);
  }
  return conflicts;
}
