// Finds what a call has made or added that someone else has put to use, and so must stay.

import { loadPage, shouldYield, yieldToEditor } from "../core/pauses.js";
import { mainComponentIfReadable } from "../layers/components.js";
import { styleFieldOf, styleIdsBehind } from "../layers/styles.js";
import { cachedType, isGone, thingLabel } from "../layers/things.js";
import { layersBelow, unlessUnreadable } from "../layers/tree.js";
import { STYLE_CATALOGUE } from "../lookup/catalogues.js";
import { additionsIn, newValuesOf, variablesOfCollection } from "./additions.js";
import { overriddenByOthers } from "./arrivals.js";
import { writersOf } from "./claims.js";
import { isReportedAs } from "./fields.js";
import { isStyleId, isVariableId, layersInside } from "./journal.js";
import { layersThatMayLink, linksOf } from "./links.js";
import { valuesIn } from "./rollback.js";
import { runsOfText } from "./text.js";
import { comparable, readFields } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Conflicts } from "./conflicts.js" */
/** @import { Entry, Journal, Touch } from "./journal.js" */
/** @import { Fields } from "./values.js" */

/**
 * @typedef {object} Use
 * @property {any} user
 * @property {string} field of the user, as `readFields` or the journal names it
 * @property {string} id of what it refers to
 */

const REFERRING_PROPERTIES = `boundVariables valuesByMode explicitVariableModes componentProperties
  componentPropertyReferences fillStyleId strokeStyleId effectStyleId gridStyleId`.split(/\s+/);

export const ADDITION_IN_USE = "a new mode or property is in use";

/**
 * @param {Fields} fields
 * @returns {string[]} all their strings, among which are the ids that they refer to
 */
function idsIn(fields) {
  return Object.values(fields).join('"').split(/["#]/);
}

/**
 * @param {any} thing
 * @returns {string[]} among them the ids of the variables, modes, styles, properties and layers that it uses
 */
export function idsUsedBy(thing) {
  const fields = Object.assign(readFields(thing, REFERRING_PROPERTIES), "parent" in thing && linksOf(thing));
  if ("getStyledTextSegments" in thing) fields.runs = comparable(runsOfText(thing));
  return idsIn(Object.assign(fields, { keys: Object.keys(fields).join(" ").replace(/ /g, '"') }));
}

/**
 * @param {Journal} journal
 * @param {Entry[]} entries
 * @returns {any[]} the components, styles, variables and collections that they made
 */
export function sourcesMade({ fingerprints }, entries) {
  const ids = new Set(entries.map(({ created }) => created && created.id));
  // The components in a copied set, section or page have no entries.
  const hasCopied = [...fingerprints].some(([id, { json }]) => json.type === "COMPONENT" && !ids.has(id));
  /** @param {any} thing */
  const sourcesIn = (thing) => {
    if (isVariableId(thing.id) || isStyleId(thing.id) || cachedType(thing) === "COMPONENT") return [thing];
    const inside = hasCopied && !isGone(thing) ? layersBelow(thing, ["COMPONENT"]) : [];
    return inside.filter(({ id }) => fingerprints.has(id));
  };
  const sources = new Set();
  for (const { created } of entries)
    for (const source of (created && unlessUnreadable(created, () => sourcesIn(created))) || [])
      if (!isGone(source)) sources.add(source);
  return [...sources];
}

/**
 * @param {Touch[]} deleted by a newer call
 * @param {Journal} journal
 */
export function mayHaveUsed(deleted, journal) {
  const { entries, fingerprints } = journal;
  const leadsThere = (/** @type {Touch} */ { links }) => idsIn(links || {}).some((id) => fingerprints.has(id));
  return sourcesMade(journal, entries).length > 0 || entries.some(({ added }) => added) || deleted.some(leadsThere);
}

/** @type {(field: string) => string} the property that it belongs to, such as fills for "boundVariables fills" */
const propertyOf = (field) =>
  field
    .replace(/^boundVariables /, "")
    .replace(/^(runs|textRangeFills)$/, "fills")
    .split(" ")[0];

/**
 * @param {Journal[]} journals oldest first
 * @param {Use} use
 * @returns {boolean} whether it will go when these calls are undone
 */
function isOwnUse(journals, { user, field, id }) {
  const names = [propertyOf(field), field.split(" ")[0]];
  for (const { touched } of writersOf(journals, user.id)) {
    const touch = touched.get(user.id);
    if (!touch || touch.isMade) return true;
    for (const value of touch.values.values()) {
      const { before, written } = value;
      if (field in before || field in written) {
        if (String(before[field]).includes(`"${id}"`)) return false;
        if (before[field] !== written[field]) return true;
      } else if (names.some((name) => isReportedAs(value, name))) {
        if (idsIn(before).includes(id)) return false;
        if (idsIn(written).includes(id)) return true;
      }
    }
  }
  return false;
}

/**
 * @param {Use[]} uses
 * @returns {(use: Use) => Promise<boolean>} whether one only follows from another, in a component or a style
 */
function inheritanceAmong(uses) {
  /** @type {(user: string, use: Use) => string} */
  const keyOf = (user, { field, id }) => `${user} ${id} ${isStyleId(user) ? "" : styleFieldOf(propertyOf(field))}`;
  const known = new Set(uses.map((use) => keyOf(use.user.id, use)));
  return async (use) => {
    const { user, field } = use;
    if (!("parent" in user)) return false;
    // The id of a layer in an instance ends in those of its originals.
    const steps = user.id.split(";");
    const originals = steps
      .slice(1)
      .map((/** @type {string} */ step, /** @type {number} */ at) =>
        at + 2 < steps.length ? `I${steps.slice(at + 1).join(";")}` : step,
      );
    const isIn = (/** @type {string} */ id) => known.has(keyOf(id, use));
    if (originals.some(isIn) || styleIdsBehind(user, propertyOf(field)).some(isIn)) return true;
    const main = cachedType(user) === "INSTANCE" && field !== "component" && (await mainComponentIfReadable(user));
    return Boolean(main && isIn(main.id));
  };
}

/**
 * @param {Call} call the one that is running
 * @param {Journal} journal
 * @param {Entry[]} entries
 * @param {Journal[]} [newer] calls that will be undone first, and so give up what they use
 * @returns {Promise<Conflicts>}
 */
export async function findUses(call, journal, entries, newer = []) {
  /** @type {Conflicts} */
  const conflicts = new Map();
  if (!entries.some(({ created, added, places, swapped }) => created || added || places || swapped)) return conflicts;
  const journals = [journal, ...newer];
  const sources = sourcesMade(journal, entries);
  const additions = additionsIn(entries);
  /** By each id that would go, the thing that has to stay if it is used. @type {Map<string, string>} */
  const owners = new Map();
  for (const thing of entries.map(({ created }) => created).concat(sources)) if (thing) owners.set(thing.id, thing.id);
  for (const id of journal.fingerprints.keys()) owners.set(id, id);
  for (const { owner, ids } of additions) for (const id of ids) owners.set(id, owner.id);
  const collections = sources.filter((thing) => "modes" in thing);
  for (const { id, modes } of collections) for (const { modeId } of modes) owners.set(modeId, id);

  /** @type {Use[]} */
  const uses = [];
  /** @type {(user: any, fields: Fields) => void} */
  const note = (user, fields) => {
    for (const field in fields)
      for (const id of fields[field].split('"')) if (owners.has(id)) uses.push({ user, field, id });
  };
  for (const source of sources) for (const use of await listedUsesOf(source)) uses.push(use);
  for (const added of additions) for (const use of await newValuesOf(added)) uses.push(use);
  // A use that a newer call wrote over comes back when that call is undone.
  for (const { touch, before } of valuesIn(/** @type {Entry[]} */ ([]).concat(...newer.map((each) => each.entries)))) {
    if (isGone(touch.thing)) continue;
    note(touch.thing, before);
    const original = before.component && journal.fingerprints.get(String(before.component.split(";").pop()));
    const swapped = original && owners.has(original.parent.id) && touch.thing.id[0] !== "I";
    if (swapped && writersOf(journals, touch.thing.id)[0].touched.get(touch.thing.id) === touch && !touch.isMade)
      conflicts.set(original.parent.id, ["in use"]);
  }
  // Nobody can have used what a running call made unless it has paused.
  if (journal.isClosed || journal.hasPaused) {
    const names = sources.some((thing) => "valuesByMode" in thing)
      ? ["boundVariables", "componentPropertyDefinitions"]
      : [];
    if (collections.length || additions.some(({ owner }) => "modes" in owner)) names.push("explicitVariableModes");
    if (names.length) await readBindings(call, names, journal.isClosed, note);
    for (const layer of await layersThatMayLink(call, journal, entries)) note(layer, linksOf(layer));
    for (const id of await overriddenByOthers(journals, entries)) conflicts.set(id, ["in use"]);
  }
  const isInherited = inheritanceAmong(uses);
  for (const use of uses) {
    const owner = String(owners.get(use.id));
    if (conflicts.has(owner) || isOwnUse(journals, use) || isGone(use.user) || (await isInherited(use))) continue;
    const isAdded = additions.some(({ ids }) => ids.includes(use.id));
    conflicts.set(owner, [isAdded ? ADDITION_IN_USE : "in use", `by ${thingLabel(use.user)}`]);
  }
  return conflicts;
}

/**
 * @param {any} source
 * @returns {Promise<Use[]>} those that Figma can list
 */
async function listedUsesOf(source) {
  const { id } = source;
  /** @type {(users: any[], field: string) => Use[]} */
  const usesBy = (users, field) => users.map((user) => ({ user, field, id }));
  if ("variableIds" in source) return usesBy(await variablesOfCollection(source), "collection");
  if ("parent" in source) return usesBy(await source.getInstancesAsync().catch(() => []), "component");
  const uses = [];
  for (const { node, fields } of isStyleId(id) ? await source.getStyleConsumersAsync().catch(() => []) : [])
    for (const field of fields) uses.push({ user: node, field: field.replace("background", "fill"), id });
  return uses;
}

/**
 * Figma cannot list the users of a variable or a mode, so this reads every variable, style and layer.
 * @param {Call} call
 * @param {string[]} names of the layers' properties to read
 * @param {boolean} loadsPages where a collaborator may have used one; a running call has made its own only just now
 * @param {(thing: any, bindings: Fields) => void} onRead
 */
async function readBindings(call, names, loadsPages, onRead) {
  for (const page of loadsPages ? figma.root.children : []) await loadPage(page);
  /** @type {any[][]} */
  const lists = [await figma.variables.getLocalVariablesAsync(), await STYLE_CATALOGUE.local(call)];
  for (const things of lists.concat([figma.root.children.slice()], figma.root.children.map(layersInside))) {
    for (const thing of things) {
      if (shouldYield(call)) await yieldToEditor(call);
      onRead(thing, readFields(thing, isVariableId(thing.id) ? ["valuesByMode"] : [...names, "reactions"]));
    }
  }
}
