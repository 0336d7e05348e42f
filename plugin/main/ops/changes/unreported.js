// Figma raises no event for variables, collections and the list of pages. The feed compares each with how it last saw
// it: when the feed is read, and before and after an agent writes to it.

import { onStart } from "../../core/ops.js";
import { shouldYield, yieldToEditor } from "../../core/pauses.js";
import { copyOfFields } from "../../core/plain.js";
import { WRITE_LISTENERS, nextMoment } from "../../layers/events.js";
import { variableIdsIn } from "../../layers/properties.js";
import { CACHED_TYPES, isGone } from "../../layers/things.js";
import { COLLECTION_CATALOGUE, VARIABLE_CATALOGUE } from "../../lookup/catalogues.js";
import { localWhereSupported } from "../../read/variables.js";
import { fieldIfPresent, recordEdit } from "./feed.js";
/** @import { Call } from "../../core/ops.js" */
/** @import { Edit } from "../../layers/events.js" */

/**
 * @typedef {object} Unreported
 * @property {string} type
 * @property {string} [collection] a variable's
 * @property {Record<string, any> | null} fields null for a variable that is only known to exist
 * @property {number} [seenAt] from `nextMoment`
 * @property {{after: number, time: number}} [revalued] a moment before its values' recent changes, and the time of the last
 */

/** Twice as late as Figma has been seen to report an edit. */
const LATEST_REPORT_MS = 120000;
/** Each variable costs five calls into Figma, so more than these wait for the first read of the feed. */
const VARIABLES_READ_AT_START = 200;

/** @type {Map<string, Unreported>} */
const LAST_SEEN = new Map();
/** Settles once LAST_SEEN lists what was there at the start. @type {Promise<unknown>} */
let listedAtStart = Promise.resolve();

/**
 * @param {any} thing a variable, a collection or a page
 * @returns {Unreported}
 */
function unreportedState(thing) {
  if ("valuesByMode" in thing) {
    const fields = copyOfFields(thing, ["name", "valuesByMode", "scopes", "description", "codeSyntax"]);
    const collection = (LAST_SEEN.get(thing.id) || {}).collection || thing.variableCollectionId;
    return { type: "VARIABLE", collection, fields };
  }
  if ("modes" in thing) return { type: "VARIABLE_COLLECTION", fields: copyOfFields(thing, ["name", "modes"]) };
  return { type: "PAGE", fields: { name: thing.name } };
}

async function listAtStart() {
  for (const page of figma.root.children) LAST_SEEN.set(page.id, unreportedState(page));
  let count = 0;
  for (const collection of await figma.variables.getLocalVariableCollectionsAsync()) {
    LAST_SEEN.set(collection.id, unreportedState(collection));
    const ids = collection.isExtension ? [] : collection.variableIds;
    for (const id of ids) LAST_SEEN.set(id, { type: "VARIABLE", collection: collection.id, fields: null });
    count += ids.length;
  }
  if (!count || count > VARIABLES_READ_AT_START) return;
  for (const variable of await figma.variables.getLocalVariablesAsync()) {
    LAST_SEEN.set(variable.id, unreportedState(variable));
  }
}

// Figma may refuse to list variables outside design files. Inside one, reading the feed meets the error and reports it.
onStart(() => (listedAtStart = listAtStart().catch(() => null)));
WRITE_LISTENERS.push(noteOwnUnreported);

/**
 * @param {string} id
 * @param {any} thing
 * @param {string | null} agent the author of whatever has changed since it was last seen; null for the person
 */
function noteOwnUnreported(id, thing, agent) {
  // A build touches thousands of layers, and only variables, collections and pages matter here.
  const isPage = () => (CACHED_TYPES.get(thing) || fieldIfPresent(thing, "type")) === "PAGE";
  if (!LAST_SEEN.has(id) && !/^Variable[^/]+$/.test(id) && !isPage()) return;
  recordUnreported(id, isGone(thing) ? undefined : unreportedState(thing), agent);
}

/**
 * @param {Call} call
 * @returns {Promise<boolean>} whether any variable's values were seen for the first time, so that an edit may be missed
 */
export async function compareUnreported(call) {
  await listedAtStart;
  const collections = await localWhereSupported(COLLECTION_CATALOGUE, call);
  const variables = await localWhereSupported(VARIABLE_CATALOGUE, call);
  const wasBlind = [...LAST_SEEN.values()].some(({ fields }) => !fields);
  const missing = new Set(LAST_SEEN.keys());
  for (const thing of [...figma.root.children, ...collections, ...variables]) {
    if (shouldYield(call)) await yieldToEditor(call);
    try {
      recordUnreported(thing.id, unreportedState(thing), null);
      missing.delete(thing.id);
    } catch (thrown) {
      if (!isGone(thing)) throw thrown;
    }
  }
  // A collection comes before its variables, which go with it unmentioned.
  for (const id of missing) recordUnreported(id, undefined, null);
  return wasBlind;
}

/**
 * @param {string} id
 * @param {Unreported | undefined} now
 * @param {string | null} agent
 */
function recordUnreported(id, now, agent) {
  const old = LAST_SEEN.get(id);
  if (now) LAST_SEEN.set(id, now);
  else LAST_SEEN.delete(id);
  const state = now || old;
  if (!state || (!now && state.collection && !LAST_SEEN.has(state.collection))) return;
  const kind = old && now ? "change" : now ? "create" : "delete";
  const properties = old && old.fields && now && now.fields ? differingFields(old.fields, now.fields) : [];
  if (old && now) now.revalued = old.revalued;
  if (now) now.seenAt = nextMoment();
  if (old && now && properties.includes("valuesByMode")) {
    const isRecent = old.revalued && old.revalued.time > Date.now() - LATEST_REPORT_MS;
    now.revalued = { after: old.revalued && isRecent ? old.revalued.after : old.seenAt || 0, time: Date.now() };
  }
  if (kind === "change" && !properties.length) return;
  const edit = { id, type: state.type, properties, remote: false, style: false, node: null, agent };
  recordEdit(Object.assign(edit, { kind: /** @type {Edit["kind"]} */ (kind) }), (state.fields || {}).name);
}

/**
 * @param {string[]} ids of variables
 * @param {number} delivery
 * @param {number} since the time from which reports were collected
 * @returns {boolean} whether a new value of one of them, or of one that it is an alias of, can be in that delivery
 */
export function wasRevalued(ids, delivery, since) {
  const sources = new Set(ids);
  for (const id of sources) {
    const { fields, revalued } = LAST_SEEN.get(id) || {};
    if (revalued && revalued.after < delivery && revalued.time > since - LATEST_REPORT_MS) return true;
    for (const alias of fields ? variableIdsIn(fields.valuesByMode) : []) sources.add(alias);
  }
  return false;
}

/**
 * @param {Record<string, any>} old
 * @param {Record<string, any>} now
 */
function differingFields(old, now) {
  const differs = (/** @type {any} */ a, /** @type {any} */ b) => JSON.stringify(a) !== JSON.stringify(b);
  /** A new mode starts as a copy of another, which is no edit of the variable. @param {string} mode */
  const isEdited = (mode) => {
    const [before, after] = [old.valuesByMode, now.valuesByMode];
    if (mode in before) return differs(before[mode], after[mode]);
    return Object.keys(before).every(
      (other) => differs(before[other], after[mode]) && differs(after[other], after[mode]),
    );
  };
  return Object.keys(now).filter((field) =>
    field === "valuesByMode" ? Object.keys(now[field]).some(isEdited) : differs(old[field], now[field]),
  );
}
