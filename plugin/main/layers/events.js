// The plugin's one subscription to Figma's change events, which the feed and undo both listen to.

import { announce } from "../core/ops.js";

/** @typedef {(id: string, thing: any, agent: string | null) => void} WriteListener */

/** Figma raises no event for variables, collections and pages, so calls announce their writes. @type {WriteListener[]} */
export const WRITE_LISTENERS = [];

/**
 * Runs twice for an existing thing that a call changes: before the first write, with no agent, and at the call's end.
 * @type {WriteListener}
 */
export function announceWrite(id, thing, agent) {
  for (const listener of WRITE_LISTENERS) listener(id, thing, agent);
}

/**
 * @typedef {object} Edit
 * @property {string} id
 * @property {string} [type] known once the edit is in the feed
 * @property {"create" | "delete" | "change"} kind
 * @property {string[]} properties
 * @property {boolean} remote Figma says that a collaborator made it
 * @property {boolean} style the edit is to a style
 * @property {any} node the layer or style, which may be gone
 * @property {string | null} agent whose call made the edit; null for a human
 */

let moments = 0;
/** Orders the writes of all calls and the deliveries of reports. */
export const nextMoment = () => ++moments;

/** Figma's events and lists of overrides misspell one property. @param {string} name */
export const correctlySpelt = (name) => (name === "stokeTopWeight" ? "strokeTopWeight" : name);

/** @type {Set<string>} */
const WATCHED_PAGES = new Set();

/** @type {Array<(edits: Edit[]) => void>} */
const EDIT_LISTENERS = [];

/** @param {(edits: Edit[]) => void} listener hears of each delivery of events */
export function onEdits(listener) {
  EDIT_LISTENERS.push(listener);
}

/** @param {PageNode} page */
export function watchPage(page) {
  if (WATCHED_PAGES.has(page.id)) return;
  page.on("nodechange", (event) => receiveChanges(event.nodeChanges));
  WATCHED_PAGES.add(page.id);
}

/** @param {ReadonlyArray<NodeChange | StyleChange>} changes */
export function receiveChanges(changes) {
  const edits = changes.map(editFrom);
  for (const listener of EDIT_LISTENERS) listener(edits);
  announce("changes");
}

/**
 * Reads nothing from the layer, since layout can report thousands of layers for one edit.
 * @param {NodeChange | StyleChange} change
 * @returns {Edit}
 */
function editFrom(change) {
  const style = change.type.startsWith("STYLE_");
  /** @type {string[]} */
  const properties = "properties" in change ? change.properties : [];
  return {
    // An event adds to a style's id after its closing comma.
    id: style ? change.id.replace(/,.*/, ",") : change.id,
    kind: change.type.endsWith("CREATE") ? "create" : change.type.endsWith("DELETE") ? "delete" : "change",
    properties: properties.map(correctlySpelt),
    remote: change.origin === "REMOTE",
    style,
    node: "node" in change ? change.node : change.style,
    agent: null,
  };
}
