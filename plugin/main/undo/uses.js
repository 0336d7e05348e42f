// Finds the components, styles, variables and screens of a call's making that someone else has put to use, and so must stay.

import { shouldYield, yieldToEditor } from "../core/pauses.js";
import { enclosingComponent } from "../layers/components.js";
import { STYLE_SLOTS } from "../layers/properties.js";
import { cachedType, isGone } from "../layers/things.js";
import { ancestorsOf, idInComponent, idsOfLayers, unlessUnreadable } from "../layers/tree.js";
import { STYLE_CATALOGUE } from "../lookup/catalogues.js";
import { writersOf } from "./claims.js";
import { isStyleId, isVariableId, layersInside } from "./journal.js";
import { valuesIn } from "./rollback.js";
import { readFields } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Conflicts } from "./conflicts.js" */
/** @import { Entry, Journal, Touch } from "./journal.js" */
/** @import { Fields } from "./values.js" */

/** @type {WeakMap<Call, Map<string, any[]>>} for an undo of several calls: by the id of a page or frame, its linking layers */
const LINKING_LAYERS = new WeakMap();

/**
 * @param {any} layer or page
 * @returns {Fields} all by which it leads to other layers
 */
export function linksOf(layer) {
  if (figma.editorType === "figma") return readFields(layer, ["reactions", "flowStartingPoints"]);
  return readFields(layer, ["connectorStart", "connectorEnd"]);
}

/**
 * @param {Fields} fields
 * @returns {string[]} all their strings, among which are the ids that they refer to
 */
function idsIn(fields) {
  return Object.values(fields).join('"').split('"');
}

/**
 * @param {Entry[]} entries
 * @returns {any[]} the components, styles, variables and collections that they made
 */
export function sourcesMade(entries) {
  /** @param {any} thing */
  const isSource = (thing) => isVariableId(thing.id) || isStyleId(thing.id) || cachedType(thing) === "COMPONENT";
  return entries
    .map(({ created }) => created)
    .filter((thing) => thing && unlessUnreadable(thing, () => isSource(thing) && !isGone(thing)));
}

/**
 * @param {Touch[]} deleted by a newer call
 * @param {Journal} journal
 */
export function mayHaveUsed(deleted, { entries, fingerprints }) {
  const leadsThere = (/** @type {Touch} */ { links }) => idsIn(links || {}).some((id) => fingerprints.has(id));
  return sourcesMade(entries).length > 0 || deleted.some(leadsThere);
}

/**
 * @param {Journal[]} journals oldest first
 * @param {string} user the id of a thing
 * @param {string} id of what it uses
 * @param {boolean} [isInstance] of that component
 * @returns {boolean} whether the use will go when these calls are undone
 */
function isOwnUse(journals, user, id, isInstance) {
  for (const { touched } of writersOf(journals, user)) {
    const touch = touched.get(user);
    if (!touch || touch.isMade) return true;
    for (const { before, written } of touch.values.values()) {
      if (isInstance && before.component !== written.component) return true;
      if (idsIn(before).includes(id)) return false;
      if (idsIn(written).includes(id)) return true;
    }
  }
  return false;
}

/**
 * @param {Call} call the one that is running
 * @param {Journal} journal
 * @param {Entry[]} entries
 * @param {Journal[]} [newer] calls that will be undone first, and so give up what they use
 * @returns {Promise<Conflicts>}
 */
export async function findUses(call, journal, entries, newer = []) {
  const journals = [journal, ...newer];
  const used = new Set();
  const created = new Set(entries.map((entry) => entry.created && entry.created.id).filter(Boolean));
  if (!created.size && !entries.some(({ places, swapped }) => places || swapped)) return new Map();
  const inherits = inheritsFrom(journals);
  /** @type {(user: any, fields: Fields) => void} */
  const check = (user, fields) => {
    for (const id of idsIn(fields))
      if (created.has(id) && !isOwnUse(journals, user.id, id) && !inherits(user)) used.add(id);
  };
  const sources = sourcesMade(entries);
  for (const thing of sources) {
    /** @type {string[]} */
    let users = [];
    if ("variableIds" in thing) users = thing.variableIds;
    else if (isStyleId(thing.id))
      users = (await thing.getStyleConsumersAsync().catch(() => [])).map((/** @type {any} */ { node }) => node.id);
    else if ("parent" in thing) users = idsOfLayers(await thing.getInstancesAsync().catch(() => []));
    const known = new Set(users);
    /** A layer in an instance may only follow an original, whose id ends its own. @param {string} id */
    const isInherited = (id) =>
      id.split(";").some((_step, at, steps) => {
        const original = steps.slice(at).join(";");
        return at > 0 && (known.has(original) || known.has(`I${original}`));
      });
    if (users.some((id) => !isInherited(id) && !isOwnUse(journals, id, thing.id, "parent" in thing)))
      used.add(thing.id);
  }
  // A use that a newer call wrote over comes back when that call is undone.
  for (const { touch, before } of valuesIn(/** @type {Entry[]} */ ([]).concat(...newer.map((each) => each.entries)))) {
    if (isGone(touch.thing)) continue;
    check(touch.thing, before);
    const original = before.component && journal.fingerprints.get(String(before.component.split(";").pop()));
    const swapped = original && created.has(original.parent.id) && touch.thing.id[0] !== "I";
    if (swapped && writersOf(journals, touch.thing.id)[0].touched.get(touch.thing.id) === touch && !touch.isMade)
      used.add(original.parent.id);
  }
  // Nobody can have used what a running call made unless it has paused.
  if (journal.isClosed || journal.hasPaused) {
    if (sources.some((thing) => "valuesByMode" in thing)) await readBindings(call, check);
    for (const layer of await layersThatMayLink(call, journal, entries)) check(layer, linksOf(layer));
    for (const id of await overriddenByOthers(journals, entries)) used.add(id);
  }
  return new Map([...used].map((id) => [id, ["in use"]]));
}

/**
 * Figma cannot list what leads to a layer. A screen can be reached from all of its page, and any other layer from its screen.
 * @param {Call} call
 * @param {Journal} journal
 * @param {Entry[]} entries
 * @returns {Promise<any[]>} the pages and layers with links, among those that could lead to a layer that the entries made
 */
async function layersThatMayLink(call, { fingerprints, isClosed }, entries) {
  const scopes = new Set();
  for (const { created } of entries) {
    const made = created && fingerprints.get(created.id);
    if (!made || !made.parent.id || fingerprints.has(made.parent.id) || isGone(created)) continue;
    const around = ancestorsOf(/** @type {any} */ (created));
    const screen = around.filter((layer) => !/^(SECTION|PAGE|DOCUMENT)$/.test(cachedType(layer))).pop();
    const page = around.find((layer) => cachedType(layer) === "PAGE");
    scopes.add(figma.editorType !== "figma" ? page : screen || (made.json.children && page));
  }
  const known = LINKING_LAYERS.get(call) || new Map();
  if (isClosed) LINKING_LAYERS.set(call, known);
  const linking = [];
  for (const scope of [...scopes].filter(Boolean)) {
    if (!known.has(scope.id)) {
      const found = [scope];
      for (const top of scope.children) {
        for (const layer of isGone(top) ? [] : [top, ...layersInside(top)]) {
          if (shouldYield(call)) await yieldToEditor(call);
          if (Object.values(linksOf(layer)).some((json) => json !== "[]")) found.push(layer);
        }
      }
      known.set(scope.id, found);
    }
    linking.push(...known.get(scope.id));
  }
  return linking;
}

/**
 * A layer that leaves a main component takes with it what the instances have overridden of it.
 * @param {Journal[]} journals the one that has the entries, then any newer
 * @param {Entry[]} entries
 * @returns {Promise<string[]>} the layers that the call made in, or moved or swapped into, a component, and that someone overrode
 */
async function overriddenByOthers(journals, entries) {
  const [{ touched }] = journals;
  /** @type {Map<ComponentNode, any[]>} */
  const arrivals = new Map();
  for (const { created, places, home, swapped } of entries) {
    const outer = swapped && !isGone(swapped) && enclosingComponent(swapped);
    if (outer) arrivals.set(outer, (arrivals.get(outer) || []).concat(swapped.children));
    for (const layer of created ? [created] : (places || []).map(({ touch }) => touch.thing)) {
      if (!("parent" in layer) || isGone(layer)) continue;
      // A layer inside a new one is covered by that one.
      const { parent } = layer;
      const around = parent && touched.get(parent.id);
      const main = parent !== home && !(created && around && around.isMade) && enclosingComponent(parent);
      if (!main || (home && !isGone(home) && enclosingComponent(home) === main)) continue;
      arrivals.set(main, (arrivals.get(main) || []).concat(layer));
    }
  }
  const overridden = [];
  for (const [main, layers] of arrivals) {
    const sources = new Set();
    for (const instance of await main.getInstancesAsync().catch(() => [])) {
      // The id of a layer in an instance lists the ids of the layers that it stands for.
      for (const { id } of instance.overrides)
        if (!writersOf(journals, id).length) for (const source of id.split(";")) sources.add(source);
    }
    for (const layer of sources.size ? layers : [])
      if ([layer, ...layersInside(layer)].some((each) => sources.has(idInComponent(each)))) overridden.push(layer.id);
  }
  return overridden;
}

/**
 * @param {Journal[]} journals
 * @returns {(thing: any) => boolean} whether its use of something may only follow from a component or style that they wrote
 */
function inheritsFrom(journals) {
  /** @type {(test: (thing: any) => any) => boolean} */
  const wrote = (test) =>
    journals.some(({ touched }) => [...touched.values()].some(({ thing }) => !isGone(thing) && test(thing)));
  return (thing) =>
    ((thing.id[0] === "I" || thing.type === "INSTANCE") &&
      wrote((other) => "parent" in other && enclosingComponent(other))) ||
    (Object.values(STYLE_SLOTS).some(({ field }) => field in thing && thing[field]) &&
      wrote(({ id }) => isStyleId(id)));
}

/**
 * Figma cannot list a variable's users, so this reads every variable, style and layer of a loaded page.
 * @param {Call} call
 * @param {(thing: any, bindings: Fields) => void} onRead
 */
async function readBindings(call, onRead) {
  /** @type {any[][]} */
  const lists = [await figma.variables.getLocalVariablesAsync(), await STYLE_CATALOGUE.local(call)];
  for (const things of lists.concat(figma.root.children.map(layersInside))) {
    for (const thing of things) {
      if (shouldYield(call)) await yieldToEditor(call);
      onRead(thing, readFields(thing, [isVariableId(thing.id) ? "valuesByMode" : "boundVariables"]));
    }
  }
}
