// What a call has done to the document, and how to take it back. Every write tells the journal first.
// A "thing" is a layer, page, style, variable or collection.
//
// Figma reports edits late and does not say whose they are, so the journal compares instead. For a thing that was there
// before the call it keeps each value as it was and as the call wrote it (values.js). For a thing that the call
// made it keeps a fingerprint (made.js). Whatever differs from those is someone else's work, and is spared.

import { announceWrite, nextMoment } from "../layers/events.js";
import { pendingDeletesOf } from "../layers/pending-deletes.js";
import { CACHED_TYPES } from "../layers/things.js";
import { idsOfLayers, layersBelow } from "../layers/tree.js";
import { noteWriteAfterPause, noteWriter } from "./figma-undo.js";
import { journalIdleHug } from "./geometry.js";
import { journalGridRows } from "./grids.js";
import { compareAsset, recordAtNextPause } from "./pausing.js";
import { learnBlankSettings } from "./unexported.js";
import { reopenValue } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Thing } from "../layers/things.js" */
/** @import { Addition } from "./additions.js" */
/** @import { Fingerprint } from "./fingerprints.js" */
/** @import { Cell } from "./grids.js" */
/** @import { Fields, WrittenValue } from "./values.js" */

/**
 * All that one call has done to one thing.
 * @typedef {object} Touch
 * @property {any} thing
 * @property {boolean} isMade by this call, or inside a layer that was
 * @property {boolean} isNew made since the last `journalMark`, so that writes to it need no entries
 * @property {boolean} [isBlank] it was created empty, and is no copy of an older layer
 * @property {Map<string, number>} writes each property or method used, with the clock of its last use; "*" for any
 * @property {string[]} [firstWrites] the properties that a layer was given as it was made, which `writes` has as "*"
 * @property {Map<string, WrittenValue>} values by name
 * @property {number} at the clock of its last write
 * @property {number} holds how many `journalWriting` are at work on it
 * @property {boolean} [isGone] it was gone when the call ended
 * @property {boolean} [isUsedUp] the call itself removed it
 * @property {Fields} [links] of a layer that the call used up, from `linksOf`
 * @property {() => boolean} [isAnchored] of a group that the call placed: whether its first layer is still where it was left
 * @property {Array<{moment: number, clock: number, fields: Fields}>} [constrained] of a frame that the call resized,
 * from `readConstrained` at each pause and at the end
 */

/**
 * One step of a call. Entries are reversed last first.
 * @typedef {object} Entry
 * @property {(theirs: string[]) => any} [reverse] gets the fields of `value` that someone has changed since
 * @property {WrittenValue} [value] without `isPartial`, the entry is skipped if someone has changed this value
 * @property {boolean} [isPartial] `reverse` itself spares the changed fields
 * @property {WrittenValue[]} [places] the geometry of layers that `reverse` returns to `home`
 * @property {Cell[]} [cells] where `reverse` puts layers, as far as grids go
 * @property {any} [home] the parent that they had
 * @property {any[]} [siblings] all its children at that time
 * @property {boolean} [hadLayout] it had auto layout then
 * @property {Addition} [added] which `reverse` removes
 * @property {any} [swapped] an instance that has got other layers
 * @property {Thing} [created]
 * @property {string} [irreversible] a step with no opposite, in the past tense
 */

export class Journal {
  /** @param {Call} call */
  constructor(call) {
    const { id, agent, tool } = call;
    this.call = call;
    this.id = id;
    this.agent = agent;
    this.tool = tool;
    /** Counts writes. */
    this.clock = 0;
    /** @type {Map<string, Touch>} by id */
    this.touched = new Map();
    /** @type {Entry[]} in order */
    this.entries = [];
    /** The first entry since `journalMark`, and the clock at that mark. */
    this.partStart = 0;
    this.partClock = 0;
    /** @type {Touch[]} those that are new */
    this.fresh = [];
    this.pendingDeletes = pendingDeletesOf(call);
    /** @type {Set<WrittenValue>} being written, and not yet read back */
    this.open = new Set();
    /** @type {Map<string, SceneNode>} layers from before the call that it gave another place */
    this.moved = new Map();
    /** @type {Map<any, {ids: string[], at: number}>} the children of their parents, as last recorded */
    this.orders = new Map();
    /** @type {Map<SceneNode, BaseNode[]>} the parents that a layer has had, the first in a main component */
    this.componentHomes = new Map();
    /** @type {Map<InstanceNode, string[]>} the overrides that each instance had before the call wrote to it */
    this.overridesBefore = new Map();
    /** @type {Set<string>} the overrides that others had added by the time that it was taken back */
    this.overridesSince = new Set();
    /** @type {Set<string>} frames whose size or grid rows need no further keeping */
    this.framesChecked = new Set();
    /** @type {Set<Touch>} frames that may have been resized since the last pause */
    this.resized = new Set();
    /** @type {Addition[]} those since the last pause */
    this.additions = [];
    /** @type {Map<string, Fingerprint>} of made things, by id */
    this.fingerprints = new Map();
    /** @type {Set<Touch>} made things that were written since their fingerprint */
    this.unrecorded = new Set();
    /** @type {Map<string, string[]>} by id, what someone changed in a made thing or a layer's order while the call ran */
    this.alterations = new Map();
    /** @type {Map<string, string[]>} likewise, where the call's own writes may be the cause */
    this.doubts = new Map();
    /** @type {Promise<void>} */
    this.recording = Promise.resolve();
    /** How many commands are running within a script. */
    this.commands = 0;
    /** The clock at its first step with no opposite, after which a value as it was before is no longer the original. */
    this.irreversibleAt = Infinity;
    /** While its new layers have none of `UNEXPORTED_OPTIONS`, a fingerprint need not read them. */
    this.mayHaveOptions = call.access === "script";
    /** Someone may have edited its new layers, so a fingerprint must read every setting. */
    this.mayBeEdited = false;
    /** @type {Set<string>} the properties and methods that it has used on any thing */
    this.writeNames = new Set();
    /** @type {Set<string>} what is set to tell of a script's next wait */
    this.alarms = new Set();
    this.hasPaused = false;
    /** How many pauses have ended, and how many fingerprints were taken for that reason. */
    this.pauses = 0;
    this.comparedAfterPauses = 0;
    /** @type {Touch[]} the made things that it wrote to just before its latest pause, and so may write to next */
    this.recent = [];
    /** It has paused, and not yet looked at what it made. */
    this.isBehind = false;
    this.isTakingBack = false;
    this.isClosed = false;
    this.endedAt = 0;
    /** @type {number[][]} the moments between which it wrote, and later those between which it was undone */
    this.spans = [];
    /** It was rolled back or undone. */
    this.isTakenBack = false;
  }
}

/** @type {WeakMap<Call, Journal>} */
const JOURNALS = new WeakMap();

/**
 * The journal belongs to the call object, so pass that on and never a copy.
 * @param {Call} call
 * @returns {Journal}
 */
export function journalOf(call) {
  let journal = JOURNALS.get(call);
  if (!journal) JOURNALS.set(call, (journal = new Journal(call)));
  return journal;
}

/**
 * Notes when the things in these journals may be written.
 * @template T
 * @param {Journal[]} journals
 * @param {() => Promise<T>} work
 */
export async function whileWriting(journals, work) {
  const span = [nextMoment(), Infinity];
  for (const { spans } of journals) spans.push(span);
  try {
    return await work();
  } finally {
    span[1] = nextMoment();
  }
}

/**
 * Say that `thing` is about to change, with no await before the write. The functions below do this themselves.
 * @param {Call} call
 * @param {{readonly id: string}} thing
 * @param {string} [write] the Plugin API property or method
 * @returns {Touch}
 */
export function journalTouch(call, thing, write = "*") {
  const touch = touchOf(journalOf(call), thing);
  noteWrite(call, touch, write);
  // The texts that the call has given this style change with it, which is nobody else's edit.
  for (const { values } of isStyleId(thing.id) ? journalOf(call).touched.values() : []) {
    const text = values.get("text");
    if (text) reopenValue(journalOf(call), text);
  }
  for (const child of olderChildrenLaidOut(call, touch, [write])) noteWrite(call, child, "resize");
  if (!touch.isNew && /^(children|grid|layoutMode)/.test(write)) journalGridRows(call, thing);
  if (!touch.isNew && write === "children") journalIdleHug(call, thing);
  return touch;
}

/**
 * A new frame needs no entries, but its layout also places the older layers that the call has moved into it.
 * @param {Call} call
 * @param {Touch} touch
 * @param {string[]} writes about to be made to its thing
 * @returns {Touch[]} of those layers
 */
export function olderChildrenLaidOut(call, { thing, isNew }, writes) {
  const { moved, touched } = journalOf(call);
  if (!isNew || !moved.size || !writes.includes("layoutMode") || !("children" in thing)) return [];
  return /** @type {Touch[]} */ (
    idsOfLayers(thing.children)
      .map((id) => moved.has(id) && touched.get(id))
      .filter(Boolean)
  );
}

/**
 * @param {Journal} journal
 * @param {any} thing
 * @returns {Touch}
 */
export function touchOf(journal, thing) {
  return journal.touched.get(thing.id) || addTouch(journal, thing, touchAround(journal, thing));
}

/**
 * @param {Journal} journal
 * @param {any} thing
 * @param {{isMade: boolean, isNew: boolean}} origin
 */
function addTouch(journal, thing, { isMade, isNew }) {
  /** @type {Touch} */
  const touch = { thing, isMade, isNew, writes: new Map(), values: new Map(), at: 0, holds: 0 };
  journal.touched.set(thing.id, touch);
  if (!isMade) announceWrite(thing.id, thing, null);
  if (isNew) journal.fresh.push(touch);
  return touch;
}

/**
 * @param {Call} call
 * @param {Touch} touch
 * @param {string} write
 */
export function noteWrite(call, touch, write) {
  const journal = journalOf(call);
  noteWriter(journal);
  if (journal.hasPaused && write !== "children") noteWriteAfterPause(journal, touch);
  if (journal.pauses && touch.isMade) compareAsset(journal, touch);
  journal.writeNames.add(write);
  touch.writes.set(write, (touch.at = ++journal.clock));
  // A fingerprint of a growing list would be taken again at every pause, and its children have their own.
  if (touch.isMade && write !== "children") journal.unrecorded.add(touch);
  for (const value of touch.values.values()) reopenValue(journal, value);
  recordAtNextPause(call);
}

/**
 * @param {Journal} journal
 * @param {any} thing
 * @returns {{isMade: boolean, isNew: boolean}} of the nearest touched layer at or above it
 */
export function touchAround(journal, thing) {
  const hasMade = journal.fresh.length || journal.unrecorded.size || journal.fingerprints.size;
  for (let at = hasMade ? thing : null; at; at = "parent" in at ? at.parent : null) {
    const touch = journal.touched.get(at.id);
    if (touch) return touch;
  }
  return { isMade: false, isNew: false };
}

/**
 * @param {Call} call
 * @param {any} thing
 * @returns {boolean}
 */
export function isNewInCall(call, thing) {
  const { isNew } = touchAround(journalOf(call), thing);
  // Writes to a new variable or collection follow this question.
  if (isNew && isVariableId(thing.id)) journalTouch(call, thing);
  return isNew;
}

/**
 * Start a part of the call that can be rolled back alone. What was made before it is no longer new.
 * @param {Call} call
 * @returns {number} for `rollBackTo`
 */
export function journalMark(call) {
  const journal = journalOf(call);
  for (const touch of journal.fresh.splice(0)) touch.isNew = false;
  journal.framesChecked.clear();
  journal.componentHomes.clear();
  journal.partClock = journal.clock;
  return (journal.partStart = journal.entries.length);
}

/**
 * Call it straight after creating, cloning or instantiating. Later writes to `thing` need only `journalTouch`.
 * @template {Thing} T
 * @param {Call} call
 * @param {T} thing
 * @param {string} [type] only of a layer that was created empty, or copied from one that this call created so
 * @returns {T}
 */
export function journalCreated(call, thing, type) {
  const journal = journalOf(call);
  const touch = Object.assign(addTouch(journal, thing, { isMade: true, isNew: true }), { isBlank: Boolean(type) });
  noteWrite(call, touch, "*");
  journal.entries.push({ created: thing });
  if (type) {
    CACHED_TYPES.set(thing, type);
    learnBlankSettings(thing, type);
  } else journal.mayHaveOptions = true; // it may be a copy of a layer that has them
  return thing;
}

/**
 * @param {any} thing
 * @returns {BaseNode[]}
 */
export function layersInside(thing) {
  try {
    return layersBelow(thing, null);
  } catch (_unloadedPage) {
    return [];
  }
}

/**
 * @param {Journal} journal
 * @param {string} id
 */
export function hasValues({ touched }, id) {
  const touch = touched.get(id);
  return Boolean(touch && touch.values.size);
}

/**
 * @param {Journal} journal
 * @param {any} thing made by the call
 */
export function holdsOlderLayers({ moved, touched }, thing) {
  const isOlder = (/** @type {BaseNode} */ { id }) => moved.has(id) && !(/** @type {Touch} */ (touched.get(id)).isNew);
  return moved.size > 0 && "findOne" in thing && Boolean(thing.findOne(isOlder));
}

/** @param {string} id */
export function isStyleId(id) {
  return id.startsWith("S:");
}

/** @param {string} id of a variable or a collection */
export function isVariableId(id) {
  return id.startsWith("Variable");
}
