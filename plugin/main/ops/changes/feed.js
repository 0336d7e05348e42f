// The feed of edits that figma_changes reads.

import { announce, defineOp, onStart } from "../../core/ops.js";
import { inHundredths } from "../../core/plain.js";
import { onEdits, receiveChanges, watchPage } from "../../layers/events.js";
import { isGone } from "../../layers/things.js";
import { layerAndAncestors, unlessUnreadable } from "../../layers/tree.js";
import { PLAIN_ATTRIBUTES, topSolidHex } from "../../select/attributes.js";
import { isProbe } from "../../undo/figma-undo.js";
import { judgeReports, keepReports } from "./reports.js";
import { compareUnreported } from "./unreported.js";
import { compareWatched, watchLayers } from "./watched.js";
import { EXCERPT_LENGTH, PATH_NAME_LENGTH, excerptOf, layerPath } from "../find.js";
import { SELECTION_SHOWN } from "../inspect.js";
/** @import { Call } from "../../core/ops.js" */
/** @import { Edit } from "../../layers/events.js" */

/**
 * All that one author has done to one layer. Each number is the sequence number of the latest such edit.
 * @typedef {object} FeedRecord
 * @property {Edit} edit the latest
 * @property {string | undefined} name
 * @property {number} [inside] how many layers were created in it, with it
 * @property {number} created
 * @property {number} deleted
 * @property {number} latest
 * @property {Map<string, number>} properties
 * @property {string[]} covered those that a call has written since, so that their present values are not this author's
 */

const FEED_CAPACITY = 2000;
const NAMES_REMEMBERED = 500;

// Counting from the clock keeps a number from an earlier run of the plugin from passing for one of this run.
const FEED_START = Date.now();
let feedSequence = FEED_START;
export const nextFeedSequence = () => ++feedSequence;
/** Agents' records are kept apart, so that a large build cannot push out the person's. Oldest first. */
const FEED = {
  humans: /** @type {Map<string, FeedRecord>} */ (new Map()),
  agents: /** @type {Map<string, FeedRecord>} */ (new Map()),
};
/** By agent, or null for humans: the latest sequence number that was pushed out. @type {Map<string | null, number>} */
export const FEED_DROPPED = new Map();
/** A deleted layer has no name, but people select what they delete. @type {Map<string, string>} */
const SELECTED_NAMES = new Map();
/** Those that are surely loaded. @type {Set<string>} */
const OPENED_PAGES = new Set();

/** Figma may refuse, or stay silent, for a page that is not loaded yet. */
function watchAllPages() {
  for (const page of figma.root.children) {
    try {
      watchPage(page);
    } catch (_unloaded) {
      // It is watched once it is opened or written to.
    }
  }
}

onEdits((edits) => keepReports(edits.filter(({ id }) => !isProbe(id))));

onStart(() => {
  watchAllPages();
  OPENED_PAGES.add(figma.currentPage.id);
  noteSelection();
  figma.on("stylechange", (event) => receiveChanges(event.styleChanges));
  figma.on("currentpagechange", () => {
    watchPage(figma.currentPage);
    OPENED_PAGES.add(figma.currentPage.id);
    noteSelection();
    announce("selection");
  });
  figma.on("selectionchange", () => {
    noteSelection();
    announce("selection");
  });
});

function noteSelection() {
  const selection = figma.currentPage.selection.slice(0, SELECTION_SHOWN);
  watchLayers([figma.currentPage, ...selection]);
  for (const node of selection) {
    const name = fieldIfPresent(node, "name");
    SELECTED_NAMES.delete(node.id);
    if (name !== undefined) SELECTED_NAMES.set(node.id, name);
    if (SELECTED_NAMES.size > NAMES_REMEMBERED) SELECTED_NAMES.delete(SELECTED_NAMES.keys().next().value || "");
  }
}

/**
 * @param {any} thing
 * @param {"name" | "type"} field
 * @returns {string | undefined}
 */
export function fieldIfPresent(thing, field) {
  try {
    return thing ? thing[field] : undefined;
  } catch (_gone) {
    return undefined;
  }
}

/**
 * @param {Edit} edit
 * @param {string | undefined} name
 * @param {number} [inside] as in FeedRecord
 */
export function recordEdit(edit, name, inside) {
  const records = edit.agent ? FEED.agents : FEED.humans;
  const key = `${edit.id} ${edit.agent || edit.remote}`;
  /** @type {FeedRecord} */
  const record = records.get(key) || {
    edit,
    name,
    created: 0,
    deleted: 0,
    latest: 0,
    properties: new Map(),
    covered: [],
  };
  record.edit = edit;
  if (edit.kind === "create") record.inside = inside;
  record.latest = nextFeedSequence();
  // The name that comes with a deletion is from an earlier read.
  record.name = (edit.kind !== "delete" && name) || SELECTED_NAMES.get(edit.id) || record.name || name;
  if (edit.kind !== "change") record[edit.kind === "create" ? "created" : "deleted"] = record.latest;
  for (const property of edit.properties) record.properties.set(property, record.latest);
  record.covered = record.covered.filter((property) => !edit.properties.includes(property));
  for (const human of edit.agent ? [false, true].map((remote) => FEED.humans.get(`${edit.id} ${remote}`)) : [])
    if (human) human.covered = [...new Set(human.covered.concat(edit.properties))];
  records.delete(key);
  records.set(key, record);
  if (records.size <= FEED_CAPACITY) return;
  const [[oldKey, oldest]] = records;
  FEED_DROPPED.set(oldest.edit.agent, oldest.latest);
  records.delete(oldKey);
}

defineOp("changes", "read", async ({ since, includeOwn, limit }, call) => {
  watchAllPages();
  const variablesUnread = await compareUnreported(call);
  compareWatched();
  await judgeReports(call);
  const isForeign = since > 0 && (since < FEED_START || since > feedSequence);
  const from = isForeign || !since ? FEED_START : since;
  const isShown = (/** @type {string | null} */ agent) => includeOwn || agent !== call.agent;
  const recent = [...FEED.humans.values(), ...FEED.agents.values()].filter((record) => record.latest > from);
  // A cursor must not pass the first edit of any layer left out; without one, the latest are wanted.
  const place = (/** @type {FeedRecord} */ { created, deleted, latest, properties }) =>
    since === undefined
      ? -latest
      : Math.min(latest, ...[created, deleted, ...properties.values()].filter((at) => at > from));
  const shown = recent
    .filter((record) => isShown(record.edit.agent))
    .map((record) => ({ record, first: place(record) }))
    .sort((a, b) => a.first - b.first);
  return {
    seq: feedSequence,
    isForeign,
    variablesUnread,
    unopened: figma.root.children
      .filter(({ id }) => !OPENED_PAGES.has(id) && id !== figma.currentPage.id)
      .map(({ name }) => excerptOf(name, PATH_NAME_LENGTH)),
    dropped: [...FEED_DROPPED].some(([agent, latest]) => isShown(agent) && latest > from),
    total: shown.length,
    own: recent.length - shown.length,
    firsts: shown.slice(0, limit + 1).map(({ first }) => first),
    changes: shown.slice(0, limit).map(({ record }) => changeSummary(record, from, call)),
  };
});

/**
 * @param {FeedRecord} record
 * @param {number} from
 * @param {Call} call
 */
function changeSummary({ edit, name, inside, created, deleted, properties, covered }, from, call) {
  const isReadable = () => edit.style || layerAndAncestors(edit.node).length > 0;
  const node = edit.node && !isGone(edit.node) && unlessUnreadable(edit.node, isReadable) ? edit.node : null;
  const change = deleted > Math.max(created, from) ? "deleted" : created > from ? "created" : "changed";
  const changed =
    change === "deleted" ? [] : [...properties.keys()].filter((key) => Number(properties.get(key)) > from);
  const now = node
    ? changed.filter((key) => !covered.includes(key)).map((key) => ({ [key]: briefValue(node, key) }))
    : [];
  const known = node ? node.name : name;
  return {
    id: edit.id,
    type: edit.type,
    name: known && excerptOf(known, EXCERPT_LENGTH),
    path: node && !edit.style ? layerPath(node) : undefined,
    change,
    inside: change === "created" ? inside : undefined,
    by: edit.agent ? (edit.agent === call.agent ? "you" : "another agent") : edit.remote ? "collaborator" : "person",
    properties: changed.length ? changed : undefined,
    now: now.some((entry) => Object.values(entry)[0] !== undefined) ? Object.assign({}, ...now) : undefined,
  };
}

/**
 * @param {any} node
 * @param {string} property
 * @returns {string | number | boolean | undefined} its value, where a word or a number can say it
 */
function briefValue(node, property) {
  // Some getters throw, so only those known to be plain are read.
  const isPlain =
    /^(characters|fills|strokes|padding\w+|\w+Radius|strokeWeight)$/.test(property) || property in PLAIN_ATTRIBUTES;
  const value = isPlain && property !== "name" && property in node ? node[property] : undefined;
  if (Array.isArray(value)) return (value.length === 1 && topSolidHex(value)) || undefined;
  if (typeof value === "string") return excerptOf(value, EXCERPT_LENGTH);
  return typeof value === "number" ? inHundredths(value) : typeof value === "boolean" ? value : undefined;
}
