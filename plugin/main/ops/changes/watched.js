// Figma raises no event when a main component is deleted, and its events have no name for a few settings of a layer.
// People edit what they select, so the feed watches those layers. That event can come after the edit, so it also watches
// the components and the top layers of the page that it is read on.

import { componentsOn } from "../../layers/components.js";
import { WRITE_LISTENERS } from "../../layers/events.js";
import { CACHED_TYPES, cachedType, isGone } from "../../layers/things.js";
import { unlessUnreadable } from "../../layers/tree.js";
import { differingKeys, readFields } from "../../undo/values.js";
import { recordEdit } from "./feed.js";
import { keepReports } from "./reports.js";
/** @import { Fields } from "../../undo/values.js" */

const UNREPORTED_OF_PAGE = ["explicitVariableModes", "backgrounds"];
const UNREPORTED_OF_LAYER = ["explicitVariableModes", "annotations", "devStatus"];
const MOST_WATCHED = 200;
const MOST_TOP_LAYERS = 50;

/** Oldest first. @type {Map<string, {node: any, fields: Fields}>} */
const WATCHED_LAYERS = new Map();
/** @type {Map<string, any>} */
const WATCHED_COMPONENTS = new Map();

WRITE_LISTENERS.push((id, thing, agent) => {
  compareWatchedLayer(id, agent);
  // To ask each layer of a large build for its type would slow it.
  if (agent && CACHED_TYPES.get(thing) === "COMPONENT") WATCHED_COMPONENTS.set(id, thing);
  // The call that explains the deletion may be forgotten by the time that the feed is read.
  if (agent && WATCHED_COMPONENTS.has(id)) reportDeleted([id]);
});

/** @param {any} node */
const unreportedSettingsOf = (node) =>
  readFields(node, cachedType(node) === "PAGE" ? UNREPORTED_OF_PAGE : UNREPORTED_OF_LAYER);

/** @param {readonly BaseNode[]} layers */
export function watchLayers(layers) {
  for (const node of layers.filter(({ id }) => !WATCHED_LAYERS.has(id))) {
    const type = unlessUnreadable(node, () => cachedType(node));
    if (type === "COMPONENT" || type === "COMPONENT_SET") WATCHED_COMPONENTS.set(node.id, node);
    // An instance follows its component in these, which is no edit of its own.
    if (!type || type === "INSTANCE" || node.id[0] === "I") continue;
    WATCHED_LAYERS.set(node.id, { node, fields: unreportedSettingsOf(node) });
    const [oldest] = WATCHED_LAYERS.keys();
    if (WATCHED_LAYERS.size <= MOST_WATCHED) continue;
    compareWatchedLayer(oldest, null);
    WATCHED_LAYERS.delete(oldest);
  }
}

/**
 * @param {string} id
 * @param {string | null} agent the author of whatever has changed since it was last seen; null for the person
 */
function compareWatchedLayer(id, agent) {
  const watched = WATCHED_LAYERS.get(id);
  if (!watched) return;
  const { node, fields } = watched;
  if (isGone(node)) return void WATCHED_LAYERS.delete(id);
  watched.fields = unreportedSettingsOf(node);
  const properties = differingKeys(fields, watched.fields).map((field) => field.split(" ")[0]);
  const edit = { id, node, type: cachedType(node), properties, agent, remote: false, style: false };
  if (properties.length) recordEdit(Object.assign(edit, { kind: /** @type {const} */ ("change") }), node.name);
}

/** Call it before the waiting reports are judged. */
export function compareWatched() {
  for (const id of [...WATCHED_LAYERS.keys()]) compareWatchedLayer(id, null);
  watchLayers(figma.currentPage.children.slice(-MOST_TOP_LAYERS));
  const present = new Map(componentsOn(figma.currentPage).map((node) => [node.id, node]));
  reportDeleted([...WATCHED_COMPONENTS.keys()].filter((id) => !present.has(id)));
  for (const [id, node] of present) WATCHED_COMPONENTS.set(id, node);
}

/** @param {string[]} ids of watched components that may be gone */
function reportDeleted(ids) {
  for (const id of ids) {
    const node = WATCHED_COMPONENTS.get(id);
    if (!isGone(node)) continue;
    WATCHED_COMPONENTS.delete(id);
    keepReports([{ id, node, kind: "delete", properties: [], agent: null, remote: false, style: false }]);
  }
}
