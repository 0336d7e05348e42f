// Takes back a step that has no opposite, such as a deletion, with Figma's undo. That is the person's own stack and
// cannot be inspected, so it is used for the newest call alone, and any report that no call explains is reason to refuse.

import { onStart, opError } from "../core/ops.js";
import { OPEN_TRANSACTIONS, shouldYield, yieldToEditor } from "../core/pauses.js";
import { componentsOn } from "../layers/components.js";
import { onEdits, watchPage } from "../layers/events.js";
import { cachedType, isGone, thingLabel } from "../layers/things.js";
import { idsOfLayers, unlessUnreadable } from "../layers/tree.js";
import { Claims } from "./claims.js";
import { conflictsOfCall } from "./conflicts.js";
import { BOX_PROPERTY, changedFields } from "./fields.js";
import { followsLayout, isMoveByLayout, isShapedByChildren } from "./geometry.js";
import { RECENT_WRITERS, hasNoOpposite, rememberWrites } from "./history.js";
import { journalOf } from "./journal.js";
import { COMPARED_FIELDS } from "./fingerprints.js";
import { isOverridden } from "./overrides.js";
import { isLeftGone } from "./rollback.js";
import { findUses } from "./uses.js";
import { differingKeys, presentValue, readFields } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Edit } from "../layers/events.js" */
/** @import { Journal, Touch } from "./journal.js" */
/** @import { Fields } from "./values.js" */

const REPORTS_ARE_LATE = "Figma has not reported the latest edits, as happens while it is in the background";
const UNDO_RESPONSE_MS = 5000;
const PROGRESS_INTERVAL_MS = 1000;
const BRIEF_PAUSE_MS = 1000;
const MOST_SELECTION_STEPS = 50;
const MOST_SELECTED_READ = 5;
const MOST_VARIABLES_READ_IN_WAIT = 300;

/**
 * The call that wrote last, and so may be on top of Figma's stack.
 * @typedef {object} StackTop
 * @property {Journal | null} journal
 * @property {string} doubt why something else may lie above or within its step
 * @property {Map<string, Edit>} reports of this person's edits since its first write, by kind and id
 * @property {Promise<{variables: Fields, clock: number}>} [beforeWait] as a script began its first wait
 * @property {{began: number, selected?: Set<string>}} [pause] its latest, with the ids that were selected at the end
 * @property {boolean} [hasWaitedLong]
 * @property {Fields} unreported what Figma raises no event for, as the call left it
 * @property {Map<string, Fields>} [selected] by id, the layers that were selected, as the call found them
 */

/** @type {StackTop} */
let stackTop = { journal: null, doubt: "", reports: new Map(), unreported: {} };
/** @type {Set<string>} pages that were being listened to before the person could edit them */
const PAGES_IN_USE = new Set();
/** @type {Map<string, () => void>} by the id of a throwaway layer, what to do when it is reported */
const PROBES = new Map();

/** @param {Journal} journal */
export function stepWithNoOpposite({ entries }) {
  const { irreversible } = entries.find((entry) => entry.irreversible) || {};
  return `it has a step with no opposite${irreversible ? ` (${irreversible})` : ""}`;
}

/** @param {Journal} journal */
export const notTheNewest = (journal) => `${stepWithNoOpposite(journal)}, and is not the newest edit`;

/** @param {Journal | null} journal which is about to write; null for writes that no journal has */
export function noteWriter(journal) {
  if (stackTop.journal === journal) return;
  const isShared = [...OPEN_TRANSACTIONS].some(
    (call) => journalOf(call) !== journal && journalOf(call).clock > 0 && !call.overtaken,
  );
  const doubt = isShared || (journal && journal.clock > 0) ? "another call wrote while it ran" : "";
  stackTop = { journal, doubt, reports: new Map(), unreported: {} };
}

/**
 * If the person edits a thing while a call waits, and the call then writes to it or deletes it, Figma's reports of the
 * two edits look like one. In a brief pause of any call but a script, they can have edited only what is selected.
 * @param {Journal} journal which has paused, and is about to write
 * @param {Touch} touch
 */
export function noteWriteAfterPause(journal, { thing, isMade, values }) {
  const { pause, beforeWait, doubt } = stackTop;
  if (pause && !pause.selected) {
    pause.selected = new Set(idsOfLayers(figma.currentPage.selection));
    stackTop.hasWaitedLong = stackTop.hasWaitedLong || Date.now() - pause.began >= BRIEF_PAUSE_MS;
  }
  if (doubt || (isMade && !journal.fingerprints.has(thing.id))) return;
  const isSelected = pause && pause.selected && pause.selected.has(thing.id);
  if (beforeWait || stackTop.hasWaitedLong || isSelected || [...values.values()].some((value) => value.isOverruled))
    stackTop.doubt = `it waited, and then changed ${thingLabel(thing)}, which the person may have edited meanwhile`;
}

/** @param {Journal} journal which is about to let the person edit */
export function notePause(journal) {
  const { pause } = stackTop;
  if (stackTop.journal === journal && (!pause || pause.selected)) stackTop.pause = { began: Date.now() };
}

/** @param {PageNode} page */
export function usePage(page) {
  watchPage(page);
  PAGES_IN_USE.add(page.id);
}

/** @param {string} id */
export function isProbe(id) {
  return PROBES.has(id);
}

/**
 * @param {Call} [call] to let the editor draw
 * @returns {Promise<Fields>} by id
 */
async function readVariables(call) {
  if (figma.editorType !== "figma") return {};
  const lists = [figma.variables.getLocalVariablesAsync(), figma.variables.getLocalVariableCollectionsAsync()];
  /** @type {any[][]} */
  const [variables, collections] = await Promise.all(lists);
  /** @type {Fields} */
  const states = {};
  for (const variable of variables) {
    if (call && shouldYield(call)) await yieldToEditor(call);
    if (isGone(variable)) continue;
    const { id, name, description, valuesByMode, scopes, codeSyntax } = variable;
    states[id] = JSON.stringify([name, description, valuesByMode, scopes, codeSyntax]);
  }
  for (const { id, name, modes } of collections) states[id] = JSON.stringify([name, modes]);
  return states;
}

/**
 * @param {Call} call
 * @returns {Promise<Fields>} variables, pages, and this page's components, whose edits or removal raise no event
 */
async function unreportedFields(call) {
  const page = figma.currentPage;
  const pages = figma.root.children.map(({ id, name }) => [id, name]);
  return {
    pages: JSON.stringify([pages, page.id, readFields(page, ["backgrounds", "guides", "flowStartingPoints"])]),
    components: String(idsOfLayers(componentsOn(page))),
    variables: JSON.stringify(await readVariables(call)),
  };
}

/**
 * The person's edit of a variable while a script waits may join the script's undo step.
 * @param {Journal} journal
 */
export function recordVariablesBeforeWait(journal) {
  const { clock } = journal;
  if (stackTop.journal !== journal || stackTop.beforeWait) return;
  const read = async () => {
    const collections = await figma.variables.getLocalVariableCollectionsAsync();
    const count = collections.reduce((sum, { variableIds }) => sum + variableIds.length, 0);
    // Most scripts never need Figma's undo. If this one comes to, the variables that were not read count as changed.
    return count <= MOST_VARIABLES_READ_IN_WAIT || hasNoOpposite(journal) ? readVariables() : {};
  };
  stackTop.beforeWait = read()
    .catch(() => ({}))
    .then((variables) => ({ variables, clock }));
}

/**
 * People edit what they have selected. Call it before the person can first edit after the call's first write.
 * @param {Journal} journal
 */
export function recordSelection(journal) {
  if (stackTop.journal !== journal || stackTop.selected) return;
  const mayNeedIt = hasNoOpposite(journal) || journal.pendingDeletes.size > 0;
  const layers = mayNeedIt ? figma.currentPage.selection.slice(0, MOST_SELECTED_READ) : [];
  const readable = layers.filter((layer) => unlessUnreadable(layer, () => layer.parent));
  stackTop.selected = new Map(readable.map((layer) => [layer.id, selectedFields(layer)]));
}

/** @param {SceneNode} layer */
function selectedFields(layer) {
  const fields = readFields(layer, COMPARED_FIELDS.concat("relativeTransform", "autoRename"));
  return Object.assign(fields, { parent: String(layer.parent && idsOfLayers(layer.parent.children)) });
}

/**
 * An edit from just before the call is reported after it. It lies beneath the call's step, and so is no obstacle.
 * @param {Edit} report
 * @param {Map<string, Fields>} selected
 * @returns {boolean} whether all that it names is known to be as the call found it
 */
function isFromBefore({ id, kind, node, properties }, selected) {
  const found = selected.get(id);
  if (!found || !node || isGone(node) || differingKeys(found, selectedFields(node)).length) return false;
  return kind === "create" || properties.every((name) => name in found);
}

/** @param {Call} call with an irreversible step, which has just ended */
export async function recordUnreportedState(call) {
  const [top, journal] = [stackTop, journalOf(call)];
  if (top.journal !== journal) return;
  if (!journal.hasPaused || call.access !== "script") recordSelection(journal);
  top.unreported = await unreportedFields(call).catch(() => ({}));
  if (!top.beforeWait) return;
  const { variables, clock } = await top.beforeWait;
  const isOwn = (/** @type {string} */ id) => (journal.touched.get(id) || { at: 0 }).at > clock;
  if (!differingKeys(variables, JSON.parse(top.unreported.variables || "{}")).every(isOwn)) {
    top.doubt = "someone may have changed variables while the script waited";
  }
}

/**
 * @param {() => boolean} condition
 * @param {number} milliseconds
 */
export async function holdsWithin(condition, milliseconds) {
  const deadline = Date.now() + milliseconds;
  while (!condition()) {
    if (Date.now() >= deadline) return false;
    await new Promise((resolve) => setTimeout(() => resolve(null), 10));
  }
  return true;
}

/**
 * @param {Journal} journal
 * @returns {{left: number, undone: number, all: number}} how many of its visible changes are in the file, and how many
 * not; `all` is `left` with those that Figma's undo may leave
 */
function countChanges({ touched, irreversibleAt }) {
  // Figma's undo need not bring back a value that was first read after a step with no opposite.
  const [sure, unsure] = [0, 1].map(() => ({ left: 0, undone: 0 }));
  for (const touch of touched.values()) {
    // A layer in an instance may have come and gone with the call's edits of the main component.
    if (touch.isMade !== Boolean(touch.isGone) && touch.thing.id[0] !== "I")
      sure[isGone(touch.thing) === touch.isGone ? "left" : "undone"]++;
    // What the call wrote to a thing before deleting it may be another of Figma's steps.
    const isStillGone = touch.isGone && isGone(touch.thing);
    for (const value of touch.isMade ? [] : touch.values.values()) {
      if (touch.isGone && value.name !== "componentPropertyDefinitions") continue;
      // A reset of the call's own overrides changes such a value, and yet leaves nothing to see.
      if (value.isSecondHand) continue;
      const counts = value.since <= irreversibleAt ? sure : unsure;
      const now = presentValue(value);
      const visible = changedFields(value).filter((name) => name !== "overrides");
      for (const name of visible) counts[isStillGone || now[name] === value.written[name] ? "left" : "undone"]++;
    }
  }
  return Object.assign({ all: sure.left + unsure.left }, sure.left + sure.undone ? sure : unsure);
}

/**
 * Stricter than the change feed, because an edit that is missed here would be undone.
 * @param {Edit[]} reports
 * @returns {Promise<Edit | undefined>} the first that the person may have caused
 */
async function unexplainedReport(reports) {
  const claims = new Claims(RECENT_WRITERS);
  for (const report of reports) {
    if (isMoveByLayout(report)) continue;
    const { id, kind, properties, node } = report;
    if (!node || isGone(node)) {
      if (!claims.removerOf(id)) return report;
    } else if (kind !== "change") {
      if (!claims.bringerOf(id, stackTop.reports.has(`delete ${id}`))) return report;
    } else {
      await claims.compareAround(node);
      /** @param {string} name */
      const isExplained = (name) =>
        unlessUnreadable(node, () => isDerived(node, name, claims)) || claims.holderOf(id, name);
      if (!properties.every(isExplained)) return report;
    }
  }
  return undefined;
}

/**
 * @param {any} node
 * @param {string} property
 * @param {Claims} claims
 * @returns {boolean} whether Figma works the property out itself
 */
function isDerived(node, property, claims) {
  const isWritten = claims.writersOf(node.id).length > 0;
  if (property === "name") return "autoRename" in node && node.autoRename && isWritten;
  if (!("parent" in node) || !BOX_PROPERTY.test(property) || property === "rotation") return false;
  if ((isWritten && isShapedByChildren(node)) || node.type === "CONNECTOR") return true;
  if (followsLayout(node, property)) return true;
  if (claims.isMainEdited(node, property) && !isOverridden(node, property, [node])) return true;
  const names = property === "relativeTransform" ? ["x", "y"] : [property];
  const places = names.map((name) => claims.isInPlace(node, name));
  return places.includes(true) && !places.includes(false);
}

/**
 * The report of someone's deletion while a call waits looks like that of the call's own.
 * @param {Journal} journal
 * @returns {string | undefined} the id of a thing that is gone, although the call did not remove it
 */
function deletedByOthers(journal) {
  const { touched, fingerprints, hasPaused } = journal;
  for (const [id, { isGone: wasGone, isUsedUp, isMade, at }] of hasPaused ? touched : []) {
    // A layer in an instance goes with its original.
    if (!wasGone || isUsedUp || id[0] === "I") continue;
    const made = fingerprints.get(id);
    if (!isMade || (made && at <= made.at && !isLeftGone(journal, made.parent.id))) return id;
  }
  return undefined;
}

/**
 * @param {Journal} journal
 * @returns {Promise<string>} why its step may not be alone on top of the stack; empty if nothing says so
 */
async function stackRefusal(journal) {
  const top = stackTop;
  if (top.journal !== journal) return notTheNewest(journal);
  if (top.doubt) return top.doubt;
  const deleted = deletedByOthers(journal);
  if (deleted) return `someone has deleted ${deleted}`;
  const { left, undone } = countChanges(journal);
  if (undone) return "someone has used undo, or changed what it wrote";
  // Figma's undo passes over such a step, and would take the one beneath.
  if (!left) return "it changed nothing that Figma's undo is sure to see";
  const [conflict] = (await conflictsOfCall(journal)).keys();
  if (conflict) return `someone has edited ${conflict}`;
  const reports = [...top.reports.values()];
  const theirs = await unexplainedReport(reports);
  if (theirs) return `the person has edited ${theirs.node ? thingLabel(theirs.node) : theirs.id}`;
  return top === stackTop && top.reports.size === reports.length ? "" : "the file is being edited";
}

/**
 * Tries Figma's undo on throwaway steps, and leaves nothing of them.
 * @param {RectangleNode} probe just made
 * @param {Journal} journal of the call to undo
 * @returns {Promise<{refusal: string, undoTime: number}>} `undoTime` is 0 if Figma's undo acts at once
 */
async function tryUndo(probe, journal) {
  // Adding a property ends a step by itself. So if `commitUndo` ends none, an undo takes only throwaway steps.
  const lastX = figma.editorType === "figma" ? 3 : 1;
  /** @type {ComponentNode | undefined} */
  let buffer;
  let [refusal, undoTime] = ["", 0];
  try {
    if (lastX > 1) PROBES.set((buffer = figma.createComponent()).id, () => {});
    for (let x = 0; x <= lastX; x++) {
      probe.x = x;
      if (buffer && x < 2) buffer.addComponentProperty(`Step ${x}`, "BOOLEAN", true);
      figma.commitUndo();
    }
  } catch (_rejected) {
    refusal = "Figma rejected a trial of its undo";
  }
  const properties = () => (buffer && !isGone(buffer) ? Object.keys(buffer.componentPropertyDefinitions) : []);
  const state = () => (probe.removed ? "gone" : `${probe.x} ${properties()}`);
  for (let isFirst = true; !refusal && !probe.removed; isFirst = false) {
    const [before, began] = [state(), Date.now()];
    figma.triggerUndo();
    const isAtOnce = state() !== before;
    if (!(await holdsWithin(() => state() !== before, UNDO_RESPONSE_MS))) refusal = "Figma's undo did not respond";
    else if (isFirst && probe.removed) throw unexpectedUndo(journal);
    else if (isFirst && probe.x !== lastX - 1) refusal = "Figma does not keep this plugin's undo steps apart";
    if (!isAtOnce) undoTime = Math.max(undoTime, Date.now() - began + 1);
  }
  if (refusal) {
    for (const layer of [probe, buffer]) if (layer && !isGone(layer)) layer.remove();
    figma.commitUndo();
    stackTop.doubt = refusal;
  }
  return { refusal, undoTime };
}

/**
 * Makes a throwaway layer and undoes it. Once that is reported, so are all earlier edits.
 * @param {Call} call
 * @param {Journal} journal of the call to undo
 * @returns {ReturnType<typeof tryUndo>}
 */
async function awaitReports(call, journal) {
  figma.commitUndo();
  const [probe, began] = [figma.createRectangle(), Date.now()];
  const reported = new Promise((resolve) => {
    PROBES.set(probe.id, () => resolve("reported"));
    setTimeout(() => resolve("late"), Math.max(call.deadline - began, PROGRESS_INTERVAL_MS));
  });
  const { refusal, undoTime } = await tryUndo(probe, journal);
  if (refusal) return { refusal, undoTime };
  let outcome;
  while (!outcome) {
    const tick = new Promise((resolve) => setTimeout(() => resolve(""), PROGRESS_INTERVAL_MS));
    outcome = await Promise.race([reported, tick]);
    // This also lets in the deliveries of other pages and of styles.
    await yieldToEditor(
      call,
      Math.round((Date.now() - began) / 1000),
      outcome ? 0 : Math.round((call.deadline - began) / 1000),
    );
  }
  return { refusal: outcome === "late" ? REPORTS_ARE_LATE : "", undoTime };
}

/**
 * Take a call off Figma's stack, if all says that it is on top.
 * @param {Call} call the one that is running
 * @param {Journal} journal
 * @returns {Promise<string>} why not; empty if it is undone
 */
export async function popCall(call, journal) {
  const known = await stackRefusal(journal);
  if (known) return known;
  const before = countChanges(journal);
  const { refusal, undoTime } = await awaitReports(call, journal);
  // A collaborator's use of what the call made is on no undo stack here, and may have begun during that wait.
  const [used] = refusal ? [] : (await findUses(call, journal, journal.entries)).keys();
  if (used) return `someone uses ${used}`;
  const [kind] = refusal ? [] : differingKeys(stackTop.unreported, await unreportedFields(call));
  if (kind && stackTop.journal === journal) return `someone has changed ${kind === "pages" ? "or opened pages" : kind}`;
  const reason = (await stackRefusal(journal)) || refusal || (call.overtaken ? "another call has started" : "");
  if (reason) return reason;
  const selection = () => figma.currentPage.id + idsOfLayers(figma.currentPage.selection).sort();
  // Adding a component property ends a step by itself, so such a call can be several.
  const maySpanSteps = [...journal.touched.values()].some(
    ({ thing, writes, isMade }) =>
      writes.has("addComponentProperty") || (isMade && !isGone(thing) && /^COMPONENT/.test(cachedType(thing))),
  );
  // A rollback that Figma rejected half-way has used up the entries, so nothing shows how many steps to undo.
  if (maySpanSteps && journal.entries.every(({ irreversible }) => irreversible))
    return "Figma rejected a part of that, and the call may be several of its undo steps";
  // Pending edits would make Figma undo one step more.
  figma.commitUndo();
  for (let counts = before, selections = 0; counts.left;) {
    const [selected, had] = [selection(), counts];
    const hasFewer = () => (counts = countChanges(journal)).left < had.left || counts.all < had.all;
    figma.triggerUndo();
    const isOwnStep = await holdsWithin(hasFewer, undoTime && 3 * undoTime + 200);
    const mayGoOn = isOwnStep ? maySpanSteps : selection() !== selected && selections++ < MOST_SELECTION_STEPS;
    if (counts.left && !mayGoOn) throw unexpectedUndo(journal);
  }
  noteWriter(null);
  usePage(figma.currentPage);
  journal.isTakenBack = true;
  for (const { values } of journal.touched.values())
    for (const value of values.values()) value.written = presentValue(value);
  await rememberWrites(journal);
  return "";
}

/** @param {Journal} journal */
function unexpectedUndo({ tool }) {
  noteWriter(null);
  return opError(
    "UNDO_UNCERTAIN",
    `Figma's undo took back something other than exactly the ${tool} call, which may include the person's last edit.`,
    "Ask the person to check their last edit, and to press Ctrl+Shift+Z (Cmd+Shift+Z on a Mac) if it is gone.",
  );
}

onStart(() => {
  onEdits((edits) => {
    const { journal, reports, selected } = stackTop;
    // In a later delivery, the report of an unchanged layer is of an edit and its opposite, which are two steps.
    if (selected) stackTop.selected = new Map();
    const isWanted = journal && (!journal.isClosed || hasNoOpposite(journal));
    for (const edit of edits) {
      const onReport = PROBES.get(edit.id);
      if (onReport) onReport();
      // A collaborator's edit is on no undo stack here.
      if (onReport || !isWanted || edit.remote || (selected && isFromBefore(edit, selected))) continue;
      const key = `${edit.kind} ${edit.id}`;
      const properties = [...new Set((reports.get(key) || edit).properties.concat(edit.properties))];
      reports.set(key, Object.assign({}, edit, { properties }));
    }
  });
  figma.on("currentpagechange", () => {
    // The event is late, so their first edits there may have gone unheard.
    if (!PAGES_IN_USE.has(figma.currentPage.id)) stackTop.doubt = "the person has gone to another page";
    usePage(figma.currentPage);
  });
});
