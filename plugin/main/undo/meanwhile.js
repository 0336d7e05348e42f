// Taking a call back can wait, for a font or a style, and people can edit during that wait. So all that is still to go
// back is read as a wait begins, and again when it ends. Thousands of waits would make that take quadratic time. Each
// thing is then compared only at its turn, and whatever differs is spared, even if an earlier reversal caused it.

import { isGone } from "../layers/things.js";
import { idsOfLayers } from "../layers/tree.js";
import { addConflict, withoutInherited } from "./conflicts.js";
import { compareMade, displacedIn } from "./made.js";
import { valuesIn } from "./rollback.js";
import { findUses, sourcesMade } from "./uses.js";
import { differingKeys, presentValue } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Thing } from "../layers/things.js" */
/** @import { Conflicts } from "./conflicts.js" */
/** @import { Entry, Journal, Touch } from "./journal.js" */
/** @import { Fingerprint } from "./fingerprints.js" */
/** @import { Fields, WrittenValue } from "./values.js" */

/** A write that does not wait for Figma has ended after this many microtasks. */
const MICROTASKS_OF_WRITE = 40;
const MOST_READ_IN_WAITS = 3000;
/** By a value's name, the fields of its layer that Figma may write after a wait. @type {Array<[RegExp, RegExp]>} */
const WRITTEN_LATE = [
  [/^fill/, /^(fill|background|runs|style|boundVariables)/],
  [/^stroke(s|StyleId)/, /^(stroke(s|StyleId)$|styles|boundVariables)/],
  [/^effect/, /^(effect|styles|boundVariables)/],
  [/^(layoutGrids|gridStyleId)/, /^(layoutGrids|gridStyleId|styles|boundVariables)/],
  [/^text/, /^(runs|style|font|text|letter|line|list|indent|paragraph|hyperlink|fill|openType|boundVariables)/],
  [/^(bound|explicit|component|contents)/, /./],
];

/**
 * @param {Call} call the one that is running
 * @param {Journal} journal which has just been compared with the file
 * @param {Entry[]} entries in the order of their reversal
 * @param {number} [mostRead]
 */
export function watchTakingBack(call, journal, entries, mostRead = MOST_READ_IN_WAITS) {
  /** @type {Map<WrittenValue, Fields>} as the reversals so far have left them */
  const known = new Map();
  /** @type {Set<WrittenValue>} */
  const edited = new Set();
  const reordered = new Set();
  const parents = new Set([...journal.orders.keys(), ...entries.map(({ home }) => home).filter(Boolean)]);
  const readOrders = () => [...parents].map((parent) => (isGone(parent) ? [] : idsOfLayers(parent.children)));
  /** @type {Conflicts} of made things */
  const edits = new Map();
  // With this many pauses every fingerprint is in doubt, so the call's writes explain no difference.
  const left = Object.assign({}, journal, { pauses: Infinity, clock: Infinity });
  let [turn, read, hasSkipped, mayBeUsed] = [-1, 0, false, false];

  /** @param {Iterable<WrittenValue>} values */
  const remember = (values) => [...values].forEach((value) => known.set(value, presentValue(value)));
  /**
   * @param {WrittenValue[]} values
   * @param {WrittenValue[]} writing those that Figma has written during the wait
   */
  const compareValues = (values, writing) => {
    for (const value of values) {
      const { thing } = value.touch;
      const changed = differingKeys(known.get(value) || value.written, presentValue(value));
      const fields = changed.filter((field) => !isWrittenLate(writing, thing.id, field));
      if (!fields.length || isGone(thing)) continue;
      value.theirs = [...new Set(value.theirs.concat(fields))];
      edited.add(value);
    }
  };
  /** @type {(touches: Set<Touch> | undefined, writing: WrittenValue[]) => Promise<void>} */
  const compareThings = async (touches, writing) => {
    const comparison = await compareMade(left, touches, false);
    const { altered, doubted, taken } = comparison;
    // A layer that someone has added has no fingerprint, so its parent is named.
    for (const [id, [field]] of altered)
      if (field === "created") addConflict(edits, /** @type {Fingerprint} */ (taken.get(id)).parent.id, [field]);
      else if (field === "parent") addConflict(edits, id, [field]);
    for (const [id, fields] of await withoutInherited(left, doubted)) {
      const theirs = fields.filter((field) => !isWrittenLate(writing, id, field));
      addConflict(edits, id, theirs);
    }
  };
  const valuesOfTurn = () => [...valuesIn(entries.slice(turn, turn + 1))];
  /** @returns {WrittenValue[]} all values of the things that the present entry writes to */
  const valuesAround = () =>
    valuesOfTurn().reduce((all, { touch }) => all.concat(...touch.values.values()), /** @type {any} */ ([]));

  /**
   * Call it for each entry in turn.
   * @param {Entry} entry
   * @param {Conflicts} conflicts gets the layers that someone has reordered
   * @returns {WrittenValue[]} its values that someone has edited meanwhile, which have those fields in `theirs`
   */
  const reach = (entry, conflicts) => {
    turn++;
    if (hasSkipped) compareValues(valuesAround(), []);
    for (const { touch } of entry.places || [])
      if (reordered.has(touch.thing.id)) addConflict(conflicts, touch.thing.id, ["parent"]);
    return valuesOfTurn().filter((value) => edited.delete(value));
  };

  /** @param {Promise<any>} work just begun */
  const across = async (work) => {
    let hasEnded = false;
    const end = () => (hasEnded = true);
    const ended = work.then(end, end);
    for (let count = 0; count < MICROTASKS_OF_WRITE && !hasEnded; count++) await null;
    if (!hasEnded) {
      mayBeUsed = true;
      read += entries.length - turn + journal.fingerprints.size;
      // From here on a value is compared with its last reading, which the reversals so far may have outdated.
      if (!hasSkipped && read > mostRead) remember(valuesIn(entries));
      hasSkipped = read > mostRead;
      const values = hasSkipped ? valuesAround() : [...valuesIn(entries.slice(turn + 1))];
      remember(values);
      const orders = readOrders();
      if (!hasSkipped) left.fingerprints = (await compareMade(left, undefined, false)).taken;
      await ended;
      if (!hasSkipped) await compareThings(undefined, valuesOfTurn());
      readOrders().forEach((ids, at) => displacedIn(orders[at], ids).forEach((id) => reordered.add(id)));
      compareValues(values, valuesOfTurn());
    }
    if (hasSkipped) remember(valuesAround());
    return work;
  };

  /**
   * @param {Thing} made about to be removed
   * @returns {Promise<Conflicts>} all that was found so far
   */
  const editsOfMade = async (made) => {
    const touch = journal.touched.get(made.id);
    if (mayBeUsed && sourcesMade(journal, entries).length)
      for (const [id, fields] of await across(findUses(call, journal, entries))) addConflict(edits, id, fields);
    mayBeUsed = false;
    if (hasSkipped && touch) await compareThings(new Set([touch]), []);
    return edits;
  };
  return { reach, across, editsOfMade };
}

/**
 * @param {WrittenValue[]} writing
 * @param {string} id
 * @param {string} field of a value or a fingerprint
 */
function isWrittenLate(writing, id, field) {
  return writing.some(({ touch, name, written }) => {
    const [, fields] = WRITTEN_LATE.find(([names]) => names.test(name)) || [];
    return touch.thing.id === id && (fields ? fields.test(field) : field in written);
  });
}
