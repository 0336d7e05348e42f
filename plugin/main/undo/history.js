// Undo and named versions.

import { defineOp } from "../core/ops.js";
import { firstOf } from "../core/plain.js";
import { announceWrite } from "../layers/events.js";
import { thingLabel } from "../layers/things.js";
import { conflictsOfUndo } from "./conflicts.js";
import { recordConstrained } from "./constraints.js";
import { changedFields } from "./fields.js";
import { notTheNewest, noteWriter, popCall, stepWithNoOpposite } from "./figma-undo.js";
import { recordAnchors } from "./geometry.js";
import { journalOf, whileWriting } from "./journal.js";
import { recordOrders } from "./made.js";
import { MOST_REMAINS_LISTED, rollBackTo, takeBack, valuesIn } from "./rollback.js";
import { takeBackOnTrial } from "./trial.js";
import { mayHaveUsed } from "./uses.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Journal } from "./journal.js" */

/**
 * @typedef {object} Refusal
 * @property {string} tool of the call that stands in the way
 * @property {string} [refusal] the reason
 * @property {string[]} [layers]
 * @property {number} [first] how many newer calls can be undone, after which that call can be checked for certain
 * @property {string[]} [remains]
 */

const MOST_REMEMBERED_CALLS = 100;
const MOST_CONFLICTS_NAMED = 10;

/** @type {Journal[]} the writing calls that can be named for undo, oldest first */
const UNDOABLE_CALLS = [];
/** @type {Journal[]} in the order of their last writes, which include those that took them back */
export const RECENT_WRITERS = [];

/** @param {Journal} journal */
export function rememberCall(journal) {
  if (UNDOABLE_CALLS.push(journal) > MOST_REMEMBERED_CALLS) UNDOABLE_CALLS.shift();
  return rememberWrites(journal);
}

/** @param {Journal} journal which has just written, or been taken back */
export async function rememberWrites(journal) {
  if (!journal.touched.size) return;
  if (RECENT_WRITERS.includes(journal)) RECENT_WRITERS.splice(RECENT_WRITERS.indexOf(journal), 1);
  if (RECENT_WRITERS.push(journal) > MOST_REMEMBERED_CALLS) RECENT_WRITERS.shift();
  for (const [id, { thing }] of journal.touched) announceWrite(id, thing, journal.agent);
  if (journal.isTakenBack) recordOrders(journal);
  recordAnchors(journal);
  await recordConstrained(journal);
}

/** @param {Journal} journal */
export function hasNoOpposite({ entries }) {
  return entries.some((entry) => entry.irreversible);
}

/** @param {Journal} journal */
function changesNothing({ isTakenBack, entries, moved }) {
  const hasSteps =
    moved.size > 0 ||
    entries.some(({ created, irreversible, value }) => created || irreversible || (value && value.name === "order"));
  return isTakenBack || !(hasSteps || [...valuesIn(entries)].some((value) => changedFields(value).length));
}

/** @param {Journal} journal */
function callSummary(journal) {
  const { tool, touched } = journal;
  if (changesNothing(journal)) return { tool, changed: "nothing" };
  const ids = [...touched].filter(([, { writes }]) => String([...writes.keys()]) !== "children").map(([id]) => id);
  return { tool, changed: firstOf(ids, 5).join(" ") };
}

/**
 * @param {Journal} journal
 * @param {Map<string, string[]>} conflicts
 * @returns {Refusal}
 */
function conflictRefusal({ tool, touched, fingerprints }, conflicts) {
  const named = [...conflicts].slice(0, MOST_CONFLICTS_NAMED).map(([id, fields]) => {
    const [touch, fingerprint] = [touched.get(id), fingerprints.get(id)];
    const name = fingerprint && fingerprint.json.name;
    const label = touch ? thingLabel(touch.thing) : name ? `"${name.slice(0, 60)}" (${id})` : id;
    return `${label}: ${[...new Set(fields)].slice(0, 5).join(", ")}`;
  });
  const more = conflicts.size > named.length ? `; and ${conflicts.size - named.length} more` : "";
  const layers = [...conflicts.keys()].slice(0, MOST_REMAINS_LISTED);
  return { tool, refusal: `these have been changed since: ${named.join("; ")}${more}`, layers };
}

/**
 * Figma's undo of the newest call would bring back what nothing can look at now, and no trial may lie above its step.
 * @param {Journal[]} journals newest first
 */
function hidesOlderWork(journals) {
  const [{ touched, entries }, ...older] = journals;
  const deleted = [...touched.values()].filter(({ isGone, isMade }) => isGone && !isMade);
  /** @type {(journal: Journal, at: number) => boolean} */
  const editsOlder = (journal, at) =>
    journals.slice(at + 1).some(({ fingerprints }) => [...journal.touched.keys()].some((id) => fingerprints.has(id)));
  return (
    entries.some(({ swapped }) => swapped) ||
    journals.some(editsOlder) ||
    deleted.some((touch) => older.some((journal) => journal.touched.has(touch.thing.id))) ||
    (deleted.length > 0 && older.some((journal) => mayHaveUsed(deleted, journal)))
  );
}

/**
 * @param {Call} call the one that is running
 * @param {Journal[]} chosen newest first
 * @returns {Promise<Refusal | null>} why not all of them are sure to be undone
 */
async function refusalOfSeveral(call, chosen) {
  const journals = chosen.filter((journal) => !changesNothing(journal));
  const [newest, ...older] = journals;
  const buried = older.find(hasNoOpposite);
  if (buried) return { tool: buried.tool, refusal: notTheNewest(buried) };
  if (hasNoOpposite(newest) && hidesOlderWork(journals)) {
    const refusal = `${stepWithNoOpposite(newest)}, which hides what the older calls left`;
    return { tool: newest.tool, refusal, first: chosen.indexOf(older[0]) };
  }
  const tried = new Set();
  /** @type {Refusal | null} */
  let refusal = null;
  try {
    for (const [at, journal] of journals.entries()) {
      const conflicts = await conflictsOfUndo(call, journal, journals.slice(0, at).reverse(), tried);
      if (conflicts.size) {
        refusal = Object.assign(conflictRefusal(journal, conflicts), at > 0 && { first: chosen.indexOf(journal) });
        break;
      }
      await takeBackOnTrial(call, journal, journals.slice(at + 1), tried);
    }
  } finally {
    const { remains } = await rollBackTo(call, 0);
    if (remains.length) refusal = { tool: newest.tool, remains };
  }
  return refusal;
}

/**
 * Undo calls, all of which are checked before anything is changed.
 * @param {Call} call the one that is running
 * @param {Journal[]} journals newest first
 * @returns {Promise<{undone: object[]} & Partial<Refusal>>}
 */
async function undoJournals(call, journals) {
  /** @type {object[]} */
  let undone = [];
  /** @type {object[]} */
  const summaries = journals.map(callSummary);
  const active = journals.filter((journal) => !changesNothing(journal));
  const refused = active.length > 1 && (await refusalOfSeveral(call, journals));
  if (refused) return Object.assign({ undone }, refused);
  /** @param {number} end the calls before this one are dealt with, those that changed nothing among them */
  const finishUpTo = (end) => {
    // A call that the person undid still counts for its agent, whose undo must not reach the call before instead.
    const finished = call.agent ? journals.slice(undone.length, end) : [];
    for (const journal of finished) UNDOABLE_CALLS.splice(UNDOABLE_CALLS.indexOf(journal), 1);
    undone = summaries.slice(0, end);
  };
  for (const journal of active) {
    const { tool, touched } = journal;
    const conflicts = await conflictsOfUndo(call, journal);
    if (conflicts.size) return Object.assign({ undone }, conflictRefusal(journal, conflicts));
    for (const [id, { thing }] of touched) announceWrite(id, thing, null);
    /** @type {string[]} */
    let remains = [];
    if (hasNoOpposite(journal)) {
      const refusal = await popCall(call, journal);
      if (refusal) return { undone, tool, refusal };
    } else {
      noteWriter(journalOf(call));
      const { overridden = [], spared, remains: left } = await takeBack(call, journal, 0, new Map());
      const summary = summaries[journals.indexOf(journal)];
      Object.assign(summary, overridden.length > 0 && { overridden }, spared.length > 0 && { spared });
      remains = left;
      journal.isTakenBack = true;
      await rememberWrites(journal);
    }
    finishUpTo(journals.indexOf(journal) + 1);
    if (remains.length) return { undone: undone.slice(0, -1), tool, remains };
  }
  finishUpTo(journals.length);
  return { undone };
}

/**
 * `count` and `nth` choose among the agent's own calls. `id` names one call of any agent, for the panel.
 * @param {{count: number, nth?: number, id?: string}} params
 * @param {Call} call
 */
export function callsToUndo({ count, nth, id }, call) {
  const known = UNDOABLE_CALLS.filter((each) => (id ? each.id === id : each.agent === call.agent)).reverse();
  return nth ? known.slice(nth - 1, nth) : known.slice(0, id ? 1 : count);
}

defineOp(
  "undo",
  "write",
  async (params, call) => {
    const chosen = callsToUndo(params, call);
    const wanted = params.nth || params.id ? 1 : params.count;
    figma.commitUndo();
    try {
      const outcome = await whileWriting(chosen, () => undoJournals(call, chosen));
      return chosen.length < wanted ? Object.assign({ known: chosen.length }, outcome) : outcome;
    } finally {
      figma.commitUndo();
    }
  },
  { outsideTransaction: true },
);

defineOp(
  "saveVersion",
  "write",
  async ({ title, description }) => {
    const version = await figma.saveVersionHistoryAsync(title, description);
    return { id: version ? version.id : null };
  },
  { outsideTransaction: true },
);
