// People can edit what a call has made whenever it pauses, and its next write could pass for the cause of that edit.
// So fingerprints are taken before a pause and compared after it. To compare thousands after every pause would take
// quadratic time. One that is left out is in doubt, and then a write explains no more than it replaces.

import { askUi } from "../core/ops.js";
import { recordAdditions } from "./additions.js";
import { recordConstrained } from "./constraints.js";
import { PLAIN_FIELD } from "./fields.js";
import { notePause, recordVariablesBeforeWait } from "./figma-undo.js";
import { journalOf } from "./journal.js";
import { fingerprintFields, readAsExport } from "./fingerprints.js";
import { recordMade } from "./made.js";
import { differingKeys } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Journal, Touch } from "./journal.js" */

const ALWAYS_COMPARED = 50;
/** After all its pauses together a call compares this many things, and one more for every second write. */
const COMPARED_IN_CALL = 10000;

/** What a write replaces, beside the field of its own name. @type {Array<[RegExp, RegExp]>} */
const REPLACED_BY_WRITE = [
  [/^resize/, /^(width|height|layoutSizing.*|.*SizingMode)$/],
  [/^parent$/, /^([xy]|parent)$/],
  [/^set.*Fill.*Async$/, /^(fills|styles?|boundVariables)$/],
  [/^setStroke.*Async$/, /^(strokes|styles|boundVariables)$/],
  [/^setEffect.*Async$/, /^(effects|styles|boundVariables)$/],
];

/**
 * Call it before anything that lets people edit.
 * @param {Journal} journal
 */
export function recordBeforePause(journal) {
  journal.hasPaused = true;
  notePause(journal);
  const resized = [...journal.resized];
  journal.resized.clear();
  if (journal.unrecorded.size) journal.recent = [...journal.unrecorded];
  return Promise.all([
    recordConstrained(journal, resized),
    recordAdditions(journal),
    recordMade(journal, journal.unrecorded),
  ]);
}

/**
 * Runs a command within a script. A command takes its own fingerprints when it pauses, so the script's timer must not.
 * @param {Call} call
 * @param {() => Promise<any>} run
 */
export async function asCommand(call, run) {
  const journal = journalOf(call);
  journal.commands++;
  try {
    return await run();
  } finally {
    journal.commands--;
    recordAtNextPause(call);
  }
}

/**
 * Takes fingerprints when a script next waits, which is when a timer can fire.
 * @param {Call} call
 */
export function recordAtNextPause(call) {
  const journal = journalOf(call);
  const { alarms, unrecorded } = journal;
  if (call.access !== "script") return;
  /** @param {string} alarm */
  const ring = (alarm) => {
    alarms.delete(alarm);
    if (journal.commands || journal.isClosed) return;
    journal.isBehind = true;
    recordBeforePause(journal);
    recordVariablesBeforeWait(journal);
  };
  if (!alarms.has("timer") && alarms.add("timer")) setTimeout(() => ring("timer"), 0);
  // In the background a timer can be a minute late, and a round trip is not.
  if (unrecorded.size && !alarms.has("panel") && alarms.add("panel"))
    askUi("progress", { id: call.id }).then(() => (unrecorded.size ? ring("panel") : alarms.delete("panel")));
}

/**
 * @param {Call} call which is about to go on
 * @param {boolean} [onlyAdds] as for `yieldToEditor`
 */
export function compareAfterPause(call, onlyAdds) {
  const journal = journalOf(call);
  const { fingerprints, recent, unrecorded, clock } = journal;
  if (journal.isClosed || journal.isTakingBack || !(fingerprints.size || unrecorded.size)) return undefined;
  const isAffordable = !onlyAdds && journal.comparedAfterPauses + fingerprints.size <= COMPARED_IN_CALL + clock / 2;
  const isWhole = fingerprints.size <= ALWAYS_COMPARED || isAffordable;
  if (isWhole) journal.comparedAfterPauses += fingerprints.size;
  if (recent.length > ALWAYS_COMPARED) journal.recent = [];
  journal.isBehind = Boolean(onlyAdds) && !isWhole;
  const touches = isWhole ? undefined : new Set(onlyAdds ? [] : [...recent, ...unrecorded]);
  return recordMade(journal, touches, true).then(() => recordAtNextPause(call));
}

/**
 * Call it before a script or a batch goes on.
 * @param {Call} call
 * @param {boolean} [hasPaused] for certain
 */
export function catchUp(call, hasPaused) {
  const { isBehind, recording } = journalOf(call);
  // A recording that fails does so again at the end of the call.
  return (((isBehind || hasPaused) && compareAfterPause(call)) || recording).catch(() => {});
}

/**
 * Ends the doubt about a layer that is about to be written, and about those inside it.
 * @param {Call} call
 * @param {{readonly id: string}} layer
 */
export function compareBeforeWrite(call, { id }) {
  const journal = journalOf(call);
  const [old, touch] = [journal.fingerprints.get(id), journal.touched.get(id)];
  return old && touch && old.pauses !== journal.pauses ? recordMade(journal, new Set([touch])) : undefined;
}

/**
 * Does the same for a variable or a style, which can be read with no wait.
 * @param {Journal} journal
 * @param {Touch} touch
 */
export function compareAsset({ fingerprints, pauses, alterations, touched }, { thing, at }) {
  const old = fingerprints.get(thing.id);
  if (!old || old.parent.id || old.pauses === pauses || at > old.at) return;
  const now = fingerprintFields({ json: readAsExport(thing), parent: {} });
  const hasOtherModes = (touched.get(old.json.collection) || { at: 0 }).at > old.at;
  const fields = differingKeys(fingerprintFields(old), now).filter(
    (field) => !hasOtherModes || (field in now && field in old.json),
  );
  if (fields.length) alterations.set(thing.id, fields);
  old.pauses = pauses;
}

/**
 * @param {string} write a property or method
 * @param {string} field of a fingerprint
 * @returns {boolean} whether nothing is left of an earlier edit of that field
 */
export function replaces(write, field) {
  const [, replaced] = REPLACED_BY_WRITE.find(([writes]) => writes.test(write)) || [];
  if (replaced) return replaced.test(field);
  if (write.endsWith("Async")) return !PLAIN_FIELD.test(field) && !/^([xy]|parent)$/.test(field);
  return write === field && field !== "children";
}
