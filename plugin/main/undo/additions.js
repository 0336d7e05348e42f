// Journals a mode that a call adds to a collection, or a property that it adds to a component.
// To remove either is to remove all that has been given a value for it since.

import { isGone } from "../layers/things.js";
import { journalOf, layersInside } from "./journal.js";
import { comparable, journalReversal } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Entry, Journal } from "./journal.js" */
/** @import { Use } from "./uses.js" */

/**
 * @typedef {object} Addition
 * @property {any} owner a collection, a component or a set
 * @property {string[]} ids of its new modes or properties
 * @property {Set<string>} [left] its values, from `readValues`, before anyone else could give it one
 */

/**
 * @param {any} owner
 * @returns {Record<string, any>} none while it is a set that has errors, such as two variants alike
 */
function definitionsIfReadable(owner) {
  try {
    return owner.componentPropertyDefinitions;
  } catch (_setHasErrors) {
    return {};
  }
}

/** @type {(owner: any) => string[]} */
const keysOf = (owner) =>
  "modes" in owner
    ? owner.modes.map((/** @type {any} */ { modeId }) => modeId)
    : Object.keys(owner.componentPropertyDefinitions);

/** A property's key also has its name, which can change. @param {string} key */
const idOfKey = (key) => key.replace(/.*#/, "");

/**
 * Call it before the write.
 * @param {Call} call
 * @param {any} owner
 * @param {string} write as for `journalReversal`
 */
export function journalAddition(call, owner, write) {
  const old = keysOf(owner).map(idOfKey);
  /** @type {Addition} */
  const added = { owner, ids: [] };
  // A variant property has no id, and goes with the variants' names.
  const readIds = () => {
    const ids = keysOf(owner)
      .filter((key) => key.includes(":"))
      .map(idOfKey);
    return ids.filter((id) => !old.includes(id));
  };
  // This reading comes before anyone else can add one. It fails if the call has deleted the owner, or given its set errors.
  let isRead = false;
  Promise.resolve()
    .then(() => (added.ids = readIds()))
    .then(
      () => (isRead = true),
      () => {},
    );
  const remover = "modes" in owner ? "removeMode" : "deleteComponentProperty";
  const reverse = () => {
    const ids = isRead ? added.ids : readIds();
    for (const key of keysOf(owner)) if (ids.includes(idOfKey(key))) owner[remover](key);
  };
  const { touch } = journalReversal(call, owner, reverse, write);
  const { entries, additions } = journalOf(call);
  if (touch.isMade) return;
  entries[entries.length - 1].added = added;
  additions.push(added);
}

/** @type {(entries: Entry[]) => Addition[]} */
export const additionsIn = (entries) => entries.map(({ added }) => added).filter((added) => added !== undefined);

/** @param {Journal} journal of a call that is about to pause, or has ended */
export async function recordAdditions({ additions }) {
  for (const added of additions.splice(0)) added.left = new Set((await readValues(added)).keys());
}

/**
 * @param {Addition} added
 * @returns {Promise<Use[]>} the values that it has been given since `recordAdditions`
 */
export async function newValuesOf(added) {
  const { left } = added;
  return left ? [...(await readValues(added))].filter(([key]) => !left.has(key)).map(([, use]) => use) : [];
}

/**
 * @param {Addition} added
 * @returns {Promise<Map<string, Use>>} by a key that holds the value
 */
async function readValues({ owner, ids }) {
  /** @type {Map<string, Use>} */
  const values = new Map();
  if (isGone(owner)) return values;
  /** @type {(user: any, field: string, id: string, value: any) => unknown} */
  const note = (user, field, id, value) => values.set(`${user.id} ${id} ${comparable(value)}`, { user, field, id });
  if ("modes" in owner) {
    for (const variable of await variablesOfCollection(owner)) {
      const { valuesByMode } = variable;
      for (const id of ids) note(variable, `valuesByMode ${id}`, id, valuesByMode[id]);
    }
    return values;
  }
  const isAdded = (/** @type {any} */ key) => ids.includes(idOfKey(key));
  for (const layer of /** @type {any[]} */ (layersInside(owner)).filter(({ id }) => id[0] !== "I"))
    for (const [field, key] of Object.entries(layer.componentPropertyReferences || {}))
      if (isAdded(key)) note(layer, `componentPropertyReferences ${field}`, idOfKey(key), field);
  const definitions = Object.entries(definitionsIfReadable(owner)).filter(([key]) => isAdded(key));
  if (!definitions.length) return values;
  for (const main of owner.type === "COMPONENT_SET" ? owner.children : [owner]) {
    for (const instance of await main.getInstancesAsync().catch(() => [])) {
      const properties = instance.componentProperties;
      for (const [key, { defaultValue }] of definitions) {
        const { value = defaultValue } = properties[key] || {};
        if (value !== defaultValue) note(instance, `componentProperties ${key}`, idOfKey(key), value);
      }
    }
  }
  return values;
}

/** @param {VariableCollection} collection */
export async function variablesOfCollection(collection) {
  const own = new Set(collection.variableIds);
  return (await figma.variables.getLocalVariablesAsync()).filter(({ id }) => own.has(id));
}
