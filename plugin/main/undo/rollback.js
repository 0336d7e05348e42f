// Takes a call back from its journal by opposite writes. Rollback and undo both do this, and it needs no events.

import { reportOf } from "../core/ops.js";
import { copyOfFields, firstOf } from "../core/plain.js";
import { cachedType, isGone, thingLabel } from "../layers/things.js";
import { idsOfLayers, outermostOf } from "../layers/tree.js";
import { retryWithNamedFont } from "../lookup/fonts.js";
import { additionsIn } from "./additions.js";
import { addConflict } from "./conflicts.js";
import { changedFields } from "./fields.js";
import { holdsOlderLayers, journalOf, touchAround, touchOf } from "./journal.js";
import { recordMade } from "./made.js";
import { watchTakingBack } from "./meanwhile.js";
import { removeOwnOverrides } from "./overrides.js";
import { leavePage } from "./pages.js";
import { journalLostPlaces } from "./places.js";
import { valuesReportedAs } from "./properties.js";
import { theirFields } from "./text.js";
import { ADDITION_IN_USE, findUses, idsUsedBy } from "./uses.js";
import { presentValue } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Thing } from "../layers/things.js" */
/** @import { Addition } from "./additions.js" */
/** @import { Entry, Journal } from "./journal.js" */
/** @import { Fields, WrittenValue } from "./values.js" */

/**
 * @typedef {object} Outcome
 * @property {string[]} spared
 * @property {string[]} remains
 * @property {string[]} [overridden] instances in which an old value is back only as an override
 * @property {boolean} isRefused Figma rejected a write, or a step has no opposite
 * @property {boolean} [isWritten] the entries were reversed, as far as that went
 */

export const MOST_REMAINS_LISTED = 30;

/**
 * @param {Entry[]} entries
 * @returns {Set<WrittenValue>}
 */
export function valuesIn(entries) {
  const values = new Set();
  for (const { value, places } of entries) for (const each of places || (value ? [value] : [])) values.add(each);
  return values;
}

/**
 * @param {WrittenValue} value just compared
 * @param {Fields} [now] to leave out the fields that are as they were before the call
 * @returns {string[]} the fields that the call changed, and someone else after it
 */
function overwrittenFields({ before, written, theirs }, now) {
  return theirs.filter((name) => before[name] !== written[name] && !(now && now[name] === before[name]));
}

/**
 * Compares what a call wrote with what is there now, and sets `theirs` of each value.
 * @param {Journal} journal
 * @param {Entry[]} entries
 * @param {Map<string, string[]>} altered by id, the made things that differ or are in use, and the moved layers that differ
 * @param {(value: WrittenValue, present: Fields) => Fields} [foresee] a value as it will be when its turn comes
 * @returns {Map<string, string[]>} by id, what someone has changed of all that the entries would take back
 */
export function findConflicts(journal, entries, altered, foresee = (_value, present) => present) {
  const conflicts = new Map(altered);
  for (const { home } of entries)
    if (home && !isLeftGone(journal, home.id) && isGone(home)) conflicts.set(home.id, ["deleted"]);
  for (const value of valuesIn(entries)) {
    const { thing, values, writes, isGone: wasDeleted } = value.touch;
    value.theirs = theirFields(value.written, foresee(value, presentValue(value)));
    if (values.get(value.name) !== value || wasDeleted) continue;
    const fields = overwrittenFields(value);
    const isMoved = value.name === "geometry" && writes.has("parent");
    if (isMoved && value.theirs.includes("parent")) fields.push("parent");
    addConflict(conflicts, thing.id, fields.length && isGone(thing) ? ["deleted"] : fields);
  }
  // To swap back can drop what someone has overridden in the new layers.
  for (const { swapped, value } of entries)
    if (swapped && value && value.theirs.some((pair) => !isWrittenIn([journal], pair)))
      addConflict(conflicts, swapped.id, ["contents"]);
  return conflicts;
}

/**
 * @param {Journal[]} journals
 * @param {string} pair a layer's id and one of its overrides
 */
export function isWrittenIn(journals, pair) {
  const [id, property] = pair.split(" ");
  return journals.some(({ touched }) => valuesReportedAs(touched.get(id), property).length > 0);
}

/**
 * @param {Journal} journal
 * @param {string} id
 */
export function isLeftGone({ touched }, id) {
  const touch = touched.get(id);
  return Boolean(touch && touch.isGone);
}

/**
 * Reverse the entries from `mark` on, apart from what someone has changed since.
 * @param {Call} call the one that is running
 * @param {Journal} journal
 * @param {number} mark
 * @param {Map<string, string[]>} conflicts from `findConflicts`
 * @returns {Promise<Outcome>}
 */
export async function takeBack(call, journal, mark, conflicts) {
  const entries = journal.entries.splice(mark).reverse();
  const kept = keptThings(journal, conflicts, additionsIn(entries));
  const [spared, remains] = [new Set(), new Set()];
  let isRefused = false;
  const watch = watchTakingBack(call, journal, entries);
  journal.isTakingBack = true;
  /** @param {() => any} write */
  const attempt = async (write) => {
    try {
      // The opposite of a write may need a font that the write did not, as a text that hugs again does.
      await watch.across((async () => write())().catch((thrown) => retryWithNamedFont(thrown, write)));
    } catch (thrown) {
      isRefused = true;
      remains.add(`a change that Figma would not take back: ${reportOf(thrown).message}`);
    }
  };
  /** @param {any} thing */
  const remove = async (thing) => {
    await leavePage(call, thing);
    thing.remove();
    touchOf(journal, thing).isUsedUp = true;
  };
  const hasMoves = entries.some(({ home }) => home);
  /** @param {Thing} thing */
  const goesWithParent = ({ id }) => {
    const fingerprint = !hasMoves && journal.fingerprints.get(id);
    const parent = fingerprint && journal.touched.get(fingerprint.parent.id);
    return Boolean(parent && (mark ? parent.isNew : parent.isMade) && !kept.has(parent.thing.id));
  };
  const values = new Set();
  /** @param {Thing} made */
  const mustStay = async (made) => {
    if (kept.has(made.id) || holdsOlderLayers(journal, made)) return true;
    for (const id of keptThings(journal, await watch.editsOfMade(made))) kept.add(id);
    return kept.has(made.id);
  };
  /** @type {Thing[]} */
  const holders = [];
  for (const entry of entries) {
    const { reverse, value, created, added, isPartial } = entry;
    const edited = watch.reach(entry, conflicts);
    for (const each of valuesIn([entry])) {
      if (values.has(each) && !edited.includes(each)) continue;
      values.add(each);
      const fields = fieldsToSpare(each, conflicts, kept);
      if (fields.length) spared.add(`${fields.join(", ")} of ${thingLabel(each.touch.thing)}`);
    }
    if (created && goesWithParent(created)) continue;
    if (created && !isGone(created)) {
      if (await mustStay(created)) holders.push(created);
      else await attempt(() => remove(created));
    } else if (added && (conflicts.get(added.owner.id) || []).includes(ADDITION_IN_USE)) {
      remains.add(`added to ${thingLabel(added.owner)}`);
    } else if (reverse && !(value && (isGone(value.touch.thing) || (!isPartial && isSpared(value))))) {
      await attempt(() => reverse(value ? value.theirs : []));
    }
  }
  /** @type {any[]} */
  const staying = [];
  for (const holder of holders) {
    if (isGone(holder)) continue;
    if (await mustStay(holder)) staying.unshift(holder);
    else await attempt(() => remove(holder));
  }
  for (const thing of outermostOf(staying)) remains.add(`created ${thingLabel(thing)}`);
  for (const value of values)
    value.written = Object.assign(presentValue(value), copyOfFields(value.written, value.theirs));
  const overridden = new Set();
  for (const instance of [...journal.overridesBefore.keys()].filter((each) => !isGone(each)))
    await attempt(
      async () => (await removeOwnOverrides(journal, instance, attempt)) || overridden.add(thingLabel(instance)),
    );
  journal.isTakingBack = false;
  return {
    spared: shortList(spared),
    remains: shortList(remains),
    overridden: shortList(overridden),
    isRefused,
    isWritten: true,
  };
}

/**
 * Decides, just before a value first goes back, which of its fields stay.
 * @param {WrittenValue} value
 * @param {Map<string, string[]>} conflicts
 * @param {Set<string>} kept
 * @returns {string[]} those of them that the call had changed
 */
function fieldsToSpare(value, conflicts, kept) {
  const { thing, values } = value.touch;
  const isReplaced = values.get(value.name) !== value;
  // What a later write of the call itself changed on the way is right again by now.
  const now = (isReplaced || value.theirs.length > 0) && presentValue(value);
  if (now) value.theirs = theirFields(value.written, now).filter((name) => isReplaced || value.theirs.includes(name));
  if (value.name === "componentProperties" && (conflicts.get(thing.id) || []).includes("contents"))
    value.theirs.push(...changedFields(value));
  const fields = overwrittenFields(value, now || undefined);
  if (value.name !== "geometry" || !value.touch.writes.has("parent") || isGone(thing)) return fields;
  // A new group would go with its last layer.
  const holdsGroup = kept.has(value.written.parent) && /GROUP|BOOLEAN|_SET/.test(cachedType(thing.parent));
  // Auto layout would undo the place that someone has given the layer outside it.
  const isPlaced = value.before.x === "" && fields.some((name) => name === "x" || name === "y");
  if (
    !holdsGroup &&
    !isPlaced &&
    !(conflicts.get(thing.id) || []).some((name) => name === "parent" || name === "in use")
  )
    return fields;
  value.theirs.push("parent");
  return [...new Set([...fields, "parent"])];
}

/** @param {WrittenValue} value */
function isSpared(value) {
  const isUnchanged = !changedFields(value).length;
  return value.theirs.length > 0 && (isUnchanged || overwrittenFields(value).length > 0);
}

/**
 * @param {Journal} journal
 * @param {Map<string, string[]>} conflicts gets the additions that they use
 * @param {Addition[]} [additions]
 * @returns {Set<string>} the ids of the made things that hold someone's work, with all that those need
 */
function keptThings({ fingerprints, touched }, conflicts, additions = []) {
  const [kept, used] = [new Set(conflicts.keys()), new Set()];
  /** What is in use is needed whole. @param {string} id */
  const use = (id) => {
    const made = !used.has(id) && fingerprints.get(id);
    if (!made) return;
    used.add(id);
    kept.add(id);
    const { thing } = touched.get(id) || {};
    const variables = thing && "variableIds" in thing && !isGone(thing) ? thing.variableIds : [];
    idsOfLayers(made.json.children || [])
      .concat(variables)
      .forEach(use);
  };
  for (const [id, fields] of conflicts) if (fields.includes("in use")) use(id);
  for (const id of kept) {
    const [made, touch] = [fingerprints.get(id), touched.get(id)];
    if (!made) continue;
    kept.add(made.parent.id || made.json.collection);
    const ids = touch && !isGone(touch.thing) ? idsUsedBy(touch.thing) : [];
    ids.concat(made.json.componentId).forEach(use);
    for (const { owner, ids: added } of additions)
      if (added.some((each) => ids.includes(each))) addConflict(conflicts, owner.id, [ADDITION_IN_USE]);
  }
  return new Set([...kept].filter((id) => fingerprints.has(id)));
}

/**
 * Take a running call back to `mark`, unless a step since has no opposite: its result may hold old work.
 * @param {Call} call
 * @param {number} mark
 * @returns {Promise<Outcome>}
 */
export async function rollBackTo(call, mark) {
  const journal = journalOf(call);
  const uses = await findUses(call, journal, journal.entries.slice(mark));
  // Its latest writes must not explain the settings that only a full reading shows.
  if (journal.hasPaused) await recordMade(journal, journal.unrecorded);
  journal.mayBeEdited = journal.hasPaused;
  await recordMade(journal);
  await journalLostPlaces(journal, mark);
  const entries = journal.entries.slice(mark);
  if (entries.some((entry) => entry.irreversible))
    return { spared: [], remains: remainsOf(journal, mark), isRefused: true };
  const outcome = await takeBack(
    call,
    journal,
    mark,
    findConflicts(journal, entries, new Map([...uses, ...journal.doubts, ...journal.alterations])),
  );
  for (const irreversible of outcome.remains) journal.entries.push({ irreversible });
  // These writes can have changed anything that an earlier part of the call left.
  for (const touch of mark ? journal.touched.values() : []) {
    if (touch.at <= journal.partClock) continue;
    touch.writes.set("*", (touch.at = ++journal.clock));
    for (const value of touch.values.values())
      if (!value.isOverruled && !value.theirs.length) value.written = presentValue(value);
  }
  return outcome;
}

/**
 * @param {Journal} journal
 * @param {number} mark
 * @returns {string[]} what the entries from `mark` on have left in the file
 */
function remainsOf(journal, mark) {
  const entries = journal.entries.slice(mark);
  /** @type {Set<string>} */
  const lines = new Set();
  for (const { irreversible, created } of entries) {
    if (irreversible) lines.add(irreversible);
    if (!created || isGone(created)) continue;
    const parent = /** @type {any} */ ("parent" in created && created.parent);
    if (!parent || !touchAround(journal, parent).isNew) lines.add(`created ${thingLabel(created)}`);
  }
  for (const value of valuesIn(entries)) {
    const [fields, { thing }] = [changedFields(value), value.touch];
    if (fields.length && !isGone(thing)) lines.add(`changed ${fields.join(", ")} of ${thingLabel(thing)}`);
  }
  return shortList(lines);
}

/** @param {Set<string>} lines */
function shortList(lines) {
  return firstOf([...lines], MOST_REMAINS_LISTED);
}
