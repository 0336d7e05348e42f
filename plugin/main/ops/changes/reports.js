// Decides whose each reported edit is. That costs calls into Figma, so reports wait until the feed is read.

import { OPEN_TRANSACTIONS, shouldYield, yieldToEditor } from "../../core/pauses.js";
import { nextMoment } from "../../layers/events.js";
import { nodeWithId } from "../../layers/nodes.js";
import { CACHED_TYPES, isGone } from "../../layers/things.js";
import { unlessUnreadable } from "../../layers/tree.js";
import { readsOf } from "../../read/recent.js";
import { Claims, writersOf } from "../../undo/claims.js";
import { isMoveByLayout } from "../../undo/geometry.js";
import { RECENT_WRITERS } from "../../undo/history.js";
import { journalOf } from "../../undo/journal.js";
import { FEED_DROPPED, fieldIfPresent, nextFeedSequence, recordEdit } from "./feed.js";
import { KnockOn } from "./knock-on.js";
import { foldNewTrees } from "./new-trees.js";
import { wasOverwritten } from "./overwritten.js";
import { judgedAt, noteJudged, noteReshaped } from "./sightings.js";
/** @import { Call } from "../../core/ops.js" */
/** @import { Edit } from "../../layers/events.js" */
/** @import { Journal } from "../../undo/journal.js" */
/** @import { Verdict } from "./new-trees.js" */

/**
 * All reports of one kind and origin about one layer, since the feed was last read.
 * @typedef {object} Report
 * @property {Edit} edit with the properties of them all
 * @property {Map<string, number[]>} deliveries by property, the moments of the deliveries that named it
 * @property {number} first the moment of the first delivery
 * @property {Journal[]} suspects the calls that had touched the layer, or were running, when the first of them came
 */

const MOST_REPORTS_WAITING = 100000;
const MOST_DELIVERIES_KEPT = 200;

/** @type {(id: string, kind: Edit["kind"], remote: boolean) => string} */
export const reportKey = (id, kind, remote) => `${id} ${kind} ${remote}`;

const noReports = () => ({
  since: Date.now(),
  /** @type {Map<string, Report>} */
  reports: new Map(),
  /** @type {Set<Journal>} the calls that may explain them, which undo may have forgotten by the time they are judged */
  journals: new Set(),
});
let waiting = noReports();

/** @param {Edit[]} edits one delivery */
export function keepReports(edits) {
  const delivery = nextMoment();
  const { reports, journals } = waiting;
  const running = [...OPEN_TRANSACTIONS].map(journalOf);
  for (const edit of edits) {
    const { id, kind, remote, properties } = edit;
    const key = reportKey(id, kind, remote);
    if (!reports.has(key) && reports.size >= MOST_REPORTS_WAITING) {
      FEED_DROPPED.set(null, nextFeedSequence());
      continue;
    }
    const writers = writersOf(RECENT_WRITERS, id);
    const suspects = running.length ? writers.concat(running) : writers;
    const report = reports.get(key) || { edit, deliveries: new Map(), first: delivery, suspects };
    for (const name of properties) {
      const numbers = report.deliveries.get(name) || [];
      if (numbers.length < MOST_DELIVERIES_KEPT) numbers.push(delivery);
      report.deliveries.set(name, numbers);
    }
    report.edit = Object.assign({}, edit, { properties: [...report.deliveries.keys()] });
    reports.delete(key);
    reports.set(key, report);
    for (const journal of writers) journals.add(journal);
  }
  for (const journal of running) journals.add(journal);
}

/**
 * Moves the waiting reports into the feed.
 * @param {Call} call
 */
export async function judgeReports(call) {
  const { reports, journals, since } = waiting;
  waiting = noReports();
  const forgotten = [...journals].filter((journal) => !RECENT_WRITERS.includes(journal));
  const claims = new Claims([...forgotten, ...RECENT_WRITERS], true);
  const knockOn = new KnockOn(reports, since, claims);
  // Reports come in no order, so a layer that is gone has its deletion last, and one that is there has none.
  const isDeletion = (/** @type {Report} */ { edit }) => edit.kind === "delete";
  const all = [...reports.values()];
  const examined = [];
  for (const report of [...all.filter((each) => !isDeletion(each)), ...all.filter(isDeletion)]) {
    if (shouldYield(call)) await yieldToEditor(call);
    if (await examineReport(report, claims)) examined.push(report);
  }
  /** @type {Verdict[]} */
  const verdicts = [];
  for (const report of examined) {
    if (shouldYield(call)) await yieldToEditor(call);
    const { id, kind, node, remote } = report.edit;
    // A layer from another page is also reported as created.
    const isNew = node && kind === "create" && !reports.has(reportKey(id, "delete", remote));
    const parent = isNew ? parentIdOf(node, claims) : undefined;
    for (const [journal, properties] of authorsOf(report, knockOn)) {
      const name = journal ? undefined : node ? fieldIfPresent(node, "name") : lastSeenName(id, claims);
      verdicts.push({ report, journal, properties, parent, name });
    }
  }
  for (const { report, journal, properties, name, inside } of foldNewTrees(verdicts))
    recordEdit(Object.assign({}, report.edit, { agent: journal && journal.agent, properties }), name, inside);
  noteReshaped(examined);
}

/**
 * @param {string} id of a layer that is gone
 * @param {Claims} claims
 * @returns {string | undefined}
 */
function lastSeenName(id, claims) {
  const seen =
    readsOf(id).pop() ||
    claims
      .writersOf(id)
      .map(({ fingerprints }) => fingerprints.get(id))
      .find(Boolean);
  return seen && seen.json.name;
}

/**
 * @param {any} node
 * @param {Claims} claims
 * @returns {string | undefined}
 */
function parentIdOf(node, claims) {
  const { parent } = claims.exportOf(node.id) || {
    parent: "parent" in node && unlessUnreadable(node, () => node.parent),
  };
  return parent ? parent.id : undefined;
}

/**
 * Gives the report its layer as it is now, and reads what `claims` needs to know of that layer.
 * @param {Report} report
 * @param {Claims} claims
 * @returns {Promise<boolean>} false if the report is certainly of no edit
 */
async function examineReport(report, claims) {
  const { edit } = report;
  const { id, kind, style } = edit;
  if (!claims.writersOf(id).length && isMoveByLayout(edit)) return false;
  // An export that holds the layer saves asking Figma about it.
  const exported = edit.node && "parent" in edit.node && !(id[0] === "I" && isGone(edit.node)) && claims.exportOf(id);
  const node = exported ? edit.node : await presentSubject(edit);
  const type = exported
    ? exported.json.type.replace("REGULAR_", "").replace("CANVAS", "PAGE")
    : fieldIfPresent(node || edit.node, "type");
  if (node && type && !exported) CACHED_TYPES.set(node, type);
  report.edit = Object.assign({}, edit, { node, type: style ? (node ? `${type}_STYLE` : "STYLE") : type });
  if (node && kind === "change") await claims.compareAround(node);
  return !node || kind !== "delete";
}

/**
 * @param {Report} report
 * @param {KnockOn} knockOn
 * @returns {Map<Journal | null, string[]>} the calls that made the edit, or null for someone else, each with its properties
 */
function authorsOf(report, knockOn) {
  const { claims, reports } = knockOn;
  const { id, node, kind, remote, properties } = report.edit;
  /** @type {Map<Journal | null, string[]>} */
  const byAuthor = new Map();
  if (!node) {
    // What went with a deleted layer has no deletion of its own, and its other reports may be of the call that made it.
    const remover = claims.removerOf(id) || null;
    return remover || kind === "delete" || !claims.writersOf(id).length ? byAuthor.set(remover, []) : byAuthor;
  }
  if (kind === "create") {
    const wasDeleted = reports.has(reportKey(id, "delete", remote));
    return byAuthor.set(claims.bringerOf(id, wasDeleted, report.suspects) || null, []);
  }
  // Where both wrote a property, the call's value is the later one.
  byAuthor.set(null, []);
  const add = (/** @type {Journal | null} */ author, /** @type {string} */ name) =>
    byAuthor.set(author, [...(byAuthor.get(author) || []), name]);
  for (const name of properties) {
    const holder = claims.holderOf(id, name);
    if (isEditedByHand(report, name, Boolean(holder), knockOn)) add(null, name);
    if (holder) add(holder, name);
  }
  return new Map([...byAuthor].filter(([, names]) => names.length));
}

/**
 * @param {Report} report of a change to a layer that is there
 * @param {string} name one of its properties
 * @param {boolean} isHeld the layer holds a call's value of it
 * @param {KnockOn} knockOn
 */
function isEditedByHand(report, name, isHeld, knockOn) {
  const { claims, reports } = knockOn;
  const { id, node, remote } = report.edit;
  const collaborators = !remote && reports.get(reportKey(id, "change", true));
  const isShared = Boolean(collaborators && collaborators.deliveries.has(name));
  // A call's write that a collaborator has replaced is no edit of the person's.
  const isOwn = isHeld || (isShared && claims.hasWritten(id, name));
  const early = isOwn ? claims.unclaimed(id, name, report.deliveries.get(name) || []) : [];
  const verdict = unlessUnreadable(node, () => {
    const isEdited = (!isOwn || early.length > 0) && !knockOn.explains(report, name, isOwn ? early : undefined);
    if (isShared) return isEdited;
    const wasEdited = isEdited || wasOverwritten(knockOn, node, name);
    const isFollowed = claims.writersOf(id).length || readsOf(id).length || judgedAt(id, name);
    if (wasEdited || isFollowed || claims.displaced.has(String(claims.parents.get(id))))
      noteJudged(node, name, !isHeld);
    return wasEdited;
  });
  return verdict === undefined ? !isOwn : verdict;
}

/**
 * A layer that was gone when it was reported may have come back by an undo.
 * @param {Edit} edit
 * @returns {Promise<any>} its layer or style; null if that is gone
 */
async function presentSubject({ id, node, style }) {
  if (node && !isGone(node)) return node;
  return style ? figma.getStyleByIdAsync(id).catch(() => null) : nodeWithId(id);
}
