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
/** @import { Fields, WrittenValue } from "./values.js" */

/** A write that does not wait for Figma has ended after this many microtasks. */
const MICROTASKS_OF_WRITE = 40;
const MOST_READ_IN_WAITS = 3000;
/** A style, a paint and a text's runs can each change the others. */
const PAINTED = /fill|stroke|effect|grid(Style|s$)|background|text|style|b(ou|i)nd|runs|line[TI]|font/i;
/** These can change any value of their layer. */
const SWEEPING_VALUE = /^(bound|explicit|component|contents)/;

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
  /** @param {Iterable<WrittenValue>} values */
  const compareValues = (values) => {
    for (const value of values) {
      const fields = differingKeys(known.get(value) || value.written, presentValue(value));
      if (!fields.length || isGone(value.touch.thing)) continue;
      value.theirs = [...new Set(value.theirs.concat(fields))];
      edited.add(value);
    }
  };
  /**
   * @param {Set<Touch> | undefined} touches
   * @param {WrittenValue[]} writing the values that Figma has written during the wait
   */
  const compareThings = async (touches, writing) => {
    const comparison = await compareMade(left, touches, false);
    const { altered, doubted } = comparison;
    for (const [id, fields] of altered)
      addConflict(
        doubted,
        id,
        fields.filter((field) => field !== "children"),
      );
    for (const [id, fields] of await withoutInherited(left, doubted)) {
      const own = writing.filter(({ touch }) => touch.thing.id === id);
      const theirs = fields.filter(
        (field) => !own.some((value) => mayChange(value, field)) && !comparison.writtenStyleOf(id, field),
      );
      // A layer that someone has added has no fingerprint, so its parent is named.
      const { parent } = comparison.taken.get(id) || {};
      addConflict(edits, left.fingerprints.has(id) || !parent ? id : parent.id, theirs);
    }
  };
  const valuesOfTurn = () => [...valuesIn(entries.slice(turn, turn + 1))];
  /** @returns {WrittenValue[]} all values of the things that the present entry writes to */
  const valuesAround = () =>
    valuesOfTurn().reduce((all, { touch }) => all.concat(...touch.values.values()), /** @type {any} */ ([]));

  return {
    /**
     * Call it for each entry in turn.
     * @param {Entry} entry
     * @param {Conflicts} conflicts gets the layers that someone has reordered
     * @returns {WrittenValue[]} its values that someone has edited meanwhile, which have those fields in `theirs`
     */
    reach(entry, conflicts) {
      turn++;
      if (hasSkipped) compareValues(valuesAround());
      for (const { touch } of entry.places || [])
        if (reordered.has(touch.thing.id)) addConflict(conflicts, touch.thing.id, ["parent"]);
      return valuesOfTurn().filter((value) => edited.delete(value));
    },

    /** @param {Promise<any>} write just begun */
    async across(write) {
      let hasEnded = false;
      const end = () => (hasEnded = true);
      const ended = write.then(end, end);
      for (let count = 0; count < MICROTASKS_OF_WRITE && !hasEnded; count++) await null;
      if (!hasEnded) {
        mayBeUsed = true;
        read += entries.length - turn + journal.fingerprints.size;
        hasSkipped = hasSkipped || read > mostRead;
        const writing = valuesOfTurn();
        const isWritten = (/** @type {WrittenValue} */ { touch, name }) =>
          writing.some((value) => value.touch === touch && mayChange(value, name));
        const values = hasSkipped ? valuesAround() : [...valuesIn(entries.slice(turn + 1))];
        remember(values);
        const orders = readOrders();
        if (!hasSkipped) left.fingerprints = (await compareMade(left, undefined, false)).taken;
        await ended;
        if (!hasSkipped) await compareThings(undefined, writing);
        readOrders().forEach((ids, at) => displacedIn(orders[at], ids).forEach((id) => reordered.add(id)));
        compareValues(values.filter((value) => !isWritten(value)));
      }
      if (hasSkipped) remember(valuesAround());
      return write;
    },

    /**
     * @param {Thing} made about to be removed
     * @returns {Promise<Conflicts>} all that was found so far
     */
    async editsOfMade(made) {
      const touch = journal.touched.get(made.id);
      if (mayBeUsed && sourcesMade(entries).length)
        for (const [id, fields] of await findUses(call, journal, entries)) addConflict(edits, id, fields);
      mayBeUsed = false;
      if (hasSkipped && touch) await compareThings(new Set([touch]), []);
      return edits;
    },
  };
}

/**
 * @param {WrittenValue} value which is going back
 * @param {string} name of a value or a field of the same thing
 */
function mayChange(value, name) {
  if (value.name === name || SWEEPING_VALUE.test(value.name)) return true;
  return PAINTED.test(value.name) && PAINTED.test(name) && !/Weight|Align|Auto/.test(name);
}
