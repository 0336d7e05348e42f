// Makes each writing call one undo step, and takes it back if it fails.

import { opError, reportOf } from "../core/ops.js";
import { OPEN_TRANSACTIONS } from "../core/pauses.js";
import { isGone } from "../layers/things.js";
import { recordAdditions } from "./additions.js";
import { changedFields } from "./fields.js";
import { popCall, recordSelection, recordUnreportedState, usePage } from "./figma-undo.js";
import { isGrouped } from "./geometry.js";
import { hasNoOpposite, rememberCall } from "./history.js";
import { applyDeletions } from "./irreversible.js";
import { journalOf, whileWriting } from "./journal.js";
import { recordMade, recordOrders } from "./made.js";
import { compareAfterPause, recordBeforePause } from "./pausing.js";
import { journalLostPlaces } from "./places.js";
import { rollBackTo, valuesIn } from "./rollback.js";
import { differingKeys, presentValue } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Journal } from "./journal.js" */

/**
 * @param {Call} call
 * @param {() => Promise<any>} work
 */
export function runInTransaction(call, work) {
  return whileWriting([journalOf(call)], () => runOrRollBack(call, work));
}

/**
 * @param {Call} call
 * @param {() => Promise<any>} work
 */
async function runOrRollBack(call, work) {
  const journal = journalOf(call);
  // An empty commit makes no step, so a call that changes nothing leaves none.
  figma.commitUndo();
  OPEN_TRANSACTIONS.add(call);
  call.beforeYield = async () => {
    if (!OPEN_TRANSACTIONS.has(call)) return;
    if (call.access !== "script") recordSelection(journal);
    await recordBeforePause(journal);
  };
  call.afterYield = (onlyAdds) => compareAfterPause(call, onlyAdds);
  usePage(figma.currentPage);
  let value;
  try {
    value = await work();
    refuseIfUndone(journal);
    applyDeletions(call);
    await recordMade(journal);
    await journalLostPlaces(journal, 0);
  } catch (thrown) {
    throw await rollBack(call, thrown);
  }
  // A script that wrote nothing was a reading call.
  await closeTransaction(call, journal.touched.size > 0 || call.access !== "script");
  return value;
}

/**
 * The person's undo during a pause takes back all that the call has done so far.
 * @param {Journal} journal
 */
function refuseIfUndone({ hasPaused, entries, touched, fingerprints, irreversibleAt }) {
  if (!hasPaused) return;
  // The call's own reset of an instance also takes back its earlier writes inside it.
  const mayBeReset = (/** @type {{id: string}} */ { id }) => id[0] === "I" && irreversibleAt < Infinity;
  const values = [...valuesIn(entries)].filter(
    (value) => changedFields(value).length && !mayBeReset(value.touch.thing),
  );
  // A table's cell cannot say whether it is gone.
  const made = [...fingerprints]
    .filter(([, { json }]) => json.type !== "TABLE_CELL")
    .map(([id, { at }]) => ({ touch: touched.get(id), at }));
  // The call's own removals are writes, which come after the fingerprint.
  const left = made.filter(({ touch, at }) => touch && touch.at <= at && touch.thing.id[0] !== "I");
  const [value] = values;
  const signs = left.slice(0, 2).map(({ touch }) => isGone(touch && touch.thing));
  if (value) signs.push(!differingKeys(value.before, presentValue(value)).length);
  if (!signs.length || signs.includes(false)) return;
  const message = "The person used undo while the call ran, which took back its first part.";
  throw opError("INTERRUPTED", message, "Ask them whether they want this edit, then send it again.");
}

/**
 * End the undo step, and note how the call has left things.
 * @param {Call} call
 * @param {boolean} countsForUndo
 * @param {boolean} [hasFailed]
 */
async function closeTransaction(call, countsForUndo, hasFailed = false) {
  const journal = journalOf(call);
  Object.assign(journal, { isClosed: true, endedAt: Date.now() });
  OPEN_TRANSACTIONS.delete(call);
  // A stalled call must not split the step of the one that overtook it.
  if ([...OPEN_TRANSACTIONS].every((other) => other.overtaken)) figma.commitUndo();
  readFinalState(journal, hasFailed);
  if (journal.touched.size) usePage(figma.currentPage);
  // Nothing is awaited before this, or a report of the call's edits could come while no call explains it.
  if (countsForUndo) await rememberCall(journal);
  await recordAdditions(journal);
  if (hasNoOpposite(journal)) await recordUnreportedState(call);
}

/**
 * Finds which things the call left deleted, and reads again the values that its later writes to other things can change.
 * @param {Journal} journal
 * @param {boolean} hasFailed so that a rollback may have removed any of the things that it made
 */
function readFinalState(journal, hasFailed) {
  const { touched, fingerprints, clock, isTakenBack } = journal;
  const mayHaveDeleted = hasNoOpposite(journal);
  let [arrangedAt, sweptAt] = [0, 0];
  for (const { writes, isMade } of touched.values()) {
    for (const write of ["resize", "parent", "children"]) arrangedAt = Math.max(arrangedAt, writes.get(write) || 0);
    if (!isMade) sweptAt = Math.max(sweptAt, writes.get("*") || 0);
  }
  for (const [id, touch] of touched) {
    const fingerprint = fingerprints.get(id);
    const isThere = fingerprint ? fingerprint.at === clock && !hasFailed : !mayHaveDeleted && !touch.isMade;
    touch.isGone = !isThere && isGone(touch.thing);
    for (const value of touch.isGone ? [] : touch.values.values()) {
      // Groups and their layers move each other, and an instance's properties and component change its layers.
      const follows =
        value.name === "offsets" ||
        (value.name === "contents" && (!journal.hasPaused || "overrides" in value.written)) ||
        (value.name === "geometry" && arrangedAt > value.at && !isGone(touch.thing) && isGrouped(touch.thing)) ||
        (id[0] === "I" && (journal.hasPaused ? sweptAt : clock) > value.at);
      const { parent } = value.written;
      if (follows) value.written = Object.assign(presentValue(value), parent && { parent });
    }
  }
  if (!isTakenBack) keepAsLeft(journal);
}

/** @param {Journal} journal whose values are all read back */
function keepAsLeft({ touched, entries }) {
  for (const value of valuesIn(entries)) value.left = value.written;
  for (const { values } of touched.values()) for (const value of values.values()) value.left = value.written;
}

/**
 * By the journal where it can; else by Figma's undo.
 * @param {Call} call
 * @param {any} thrown
 * @returns {Promise<any>} the error, with what became of the document
 */
async function rollBack(call, thrown) {
  const journal = journalOf(call);
  keepAsLeft(journal);
  const { spared, remains, isRefused, isWritten, overridden = [] } = await rollBackTo(call, 0);
  journal.isTakenBack = !remains.length;
  recordOrders(journal);
  await closeTransaction(call, true, true);
  if (!journal.touched.size) return thrown;
  let refusal = remains.length ? "someone has edited or used what it made" : "";
  // Someone's edit during a pause may have ended the call's step, and Figma's undo would then take back the rollback.
  if (isRefused && isWritten && journal.hasPaused) refusal = "Figma rejected a part of the rollback";
  else if (isRefused)
    refusal = await popCall(call, journal).catch((failure) => reportOf(failure).message.replace(/\.$/, ""));
  const report = reportOf(thrown);
  let outcome = "All of the call's changes were rolled back.";
  if (refusal)
    outcome = `The call could not be rolled back safely, because ${refusal}. See "remains" for what it left.`;
  else if (spared.length) outcome = `The call was rolled back. See "spared" for what someone else has changed since.`;
  if (overridden.length) outcome += ` In "overridden", old values are back as overrides.`;
  const message = `${report.message.replace(/([^.?!])$/, "$1.")} ${outcome}`;
  const details = Object.assign({ message, rolledBack: !refusal }, refusal && { remains }, spared.length && { spared });
  if (overridden.length) Object.assign(details, { overridden });
  return opError(report.code, message, report.hint, Object.assign({}, report, details));
}
