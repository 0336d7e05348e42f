// Journals, by its name alone, a value that only a method can write.

import { capitalised } from "../core/plain.js";
import { writableReactions } from "../layers/properties.js";
import { journalInstanceProperties } from "./overrides.js";
import { STYLE_BEHIND, differingKeys, journalValue } from "./values.js";
/** @import { Call } from "../core/ops.js" */

/**
 * @param {any} thing
 * @param {string} name of a property
 * @returns {((call: Call) => void) | undefined} which keeps the value as it is then
 */
export function keeperOf(thing, name) {
  if (name === "componentProperties" && name in thing)
    return (call) => journalInstanceProperties(call, thing, thing.componentProperties);
  if (name === "explicitVariableModes") return (call) => journalKeyed(call, thing, name, () => thing[name], chooseMode);
  if (name === "boundVariables" && "parent" in thing) {
    // Paints and text hold their own bindings, which are listed here as arrays.
    const read = () => Object.assign({}, ...Object.entries(thing[name]).map(([field, { id }]) => ({ [field]: id })));
    return (call) => journalKeyed(call, thing, name, read, bindVariable);
  }
  const setter = `set${capitalised(name)}Async`;
  // Paints are kept with their style, by `journalProperty`.
  if (!(setter in thing) || STYLE_BEHIND[name]) return undefined;
  const read = () => (name === "reactions" ? writableReactions(thing) : thing[name]);
  return (call) => journalValue(call, thing, name, read, (old) => thing[setter](old));
}

/** @typedef {(thing: any, key: string, id?: string) => Promise<void>} KeyedWriter */

/** @type {KeyedWriter} */
async function chooseMode(node, collectionId, modeId) {
  const collection = await figma.variables.getVariableCollectionByIdAsync(collectionId);
  if (modeId) node.setExplicitVariableModeForCollection(collection, modeId);
  else node.clearExplicitVariableModeForCollection(collection);
}

/** @type {KeyedWriter} */
async function bindVariable(node, field, id) {
  node.setBoundVariable(field, id ? await figma.variables.getVariableByIdAsync(id) : null);
}

/**
 * @param {Call} call
 * @param {any} thing
 * @param {string} name
 * @param {() => Record<string, string>} read
 * @param {KeyedWriter} write
 */
function journalKeyed(call, thing, name, read, write) {
  journalValue(call, thing, name, read, async (old) => {
    for (const key of differingKeys(old, read())) await write(thing, key, old[key]);
  });
}
