// Journalled writes to the properties that a component or a set defines, which markup, commands and scripts share.

import { opError } from "../core/ops.js";
import { copyOfFields } from "../core/plain.js";
import { propertyName } from "../layers/components.js";
import { thingLabel } from "../layers/things.js";
import { journalAddition } from "../undo/additions.js";
import { journalProperty, journalReversal } from "../undo/values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */

/**
 * @param {Call} call
 * @param {ComponentNode | ComponentSetNode} owner
 * @param {string} name
 * @param {ComponentPropertyType} type
 * @param {Props} wanted
 * @returns {string} the new property's key
 */
export function addDefinition(call, owner, name, type, wanted) {
  // A variant property lives in the variants' names, and deleteComponentProperty does not take it.
  if (type === "VARIANT") for (const variant of variantsOf(owner)) journalProperty(call, variant, "name");
  journalAddition(call, owner, "addComponentProperty");
  const options = wanted.preferredValues && { preferredValues: wanted.preferredValues };
  return owner.addComponentProperty(name, type, wanted.defaultValue, options);
}

/**
 * @param {Call} call
 * @param {ComponentNode | ComponentSetNode} owner
 * @param {string} key
 * @param {ComponentPropertyDefinitions[string]} old
 * @param {Props} wanted
 * @returns {string} the property's key, which a new name changes
 */
export function editDefinition(call, owner, key, old, wanted) {
  if (old.type === "VARIANT" && "defaultValue" in wanted) {
    throw opError("BAD_VALUE", "A set's default is its top left variant.", "Move that variant there.");
  }
  if (!Object.keys(wanted).length) return key;
  const defaultValue = (old.boundVariables && old.boundVariables.defaultValue) || old.defaultValue;
  const before = { name: propertyName(key), defaultValue, preferredValues: old.preferredValues || [] };
  if (old.type === "VARIANT") for (const variant of variantsOf(owner)) journalProperty(call, variant, "name");
  journalReversal(call, owner, () => owner.editComponentProperty(key, copyOfFields(before, Object.keys(wanted))));
  key = owner.editComponentProperty(key, wanted); // the reversal above needs the new key
  return key;
}

/** @param {ComponentNode | ComponentSetNode} owner */
export function variantsOf(owner) {
  if (owner.type === "COMPONENT_SET") return owner.children;
  throw opError("WRONG_TYPE", `${thingLabel(owner)} is no set, so it has no variants.`, "Use combine_variants.");
}
