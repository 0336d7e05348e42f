// Writers for instances, and for the layers of a component that its properties drive.

import { opError, reportOf } from "../core/ops.js";
import { firstOf } from "../core/plain.js";
import { enclosingComponent, propertyKeysNamed, propertyName, setOrComponent } from "../layers/components.js";
import { thingLabel } from "../layers/things.js";
import { layersBelow } from "../layers/tree.js";
import { variantPairs } from "../lookup/catalogues.js";
import { fontsBelow, loadFontsIfPresent } from "../lookup/fonts.js";
import { journalIrreversible } from "../undo/irreversible.js";
import { journalInstanceProperties, journalWiredLayers } from "../undo/overrides.js";
import { journalSwap } from "../undo/swaps.js";
import { journalProperty, journalReversal } from "../undo/values.js";
import { addDefinition, editDefinition } from "./definitions.js";
import { resolveProps, variableOrFallback } from "./values.js";
import { carryWords, ownWordsOf, refuseLosingWords } from "./words.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */
/** @import { AsyncWriter, Write } from "./setter.js" */
/** @import { Words } from "./words.js" */

/** @type {Record<string, ComponentPropertyType>} */
const REFERENCE_TYPES = { characters: "TEXT", visible: "BOOLEAN", mainComponent: "INSTANCE_SWAP" };
const VARIANTS_LISTED = 12;

/** @type {AsyncWriter} */
export async function writeSwap({ node, props, call, isNew, notes }) {
  const old = await node.getMainComponentAsync();
  if (old && old.id === props.component.id) return;
  await loadFontsIfPresent(fontsBelow(node).concat(fontsBelow(props.component)));
  const words = isNew ? [] : await ownWordsOf(node);
  refuseLosingWords(node, words, props.component);
  const swap = () => {
    if (!isNew && old) journalReversal(call, node, () => node.swapComponent(old));
    else if (!isNew) journalIrreversible(call, `swapped ${thingLabel(node)}`, [node]);
    node.swapComponent(props.component);
  };
  if (isNew) swap();
  else journalSwap(call, node, swap, notes);
  await carryWords(call, node, words);
}

/**
 * @param {object} properties by key
 * @param {string} name
 * @param {string} owner as an error calls it
 */
export function onePropertyKey(properties, name, owner) {
  const keys = propertyKeysNamed(Object.keys(properties), name);
  if (keys.length === 1) return keys[0];
  const known = (keys.length ? keys : Object.keys(properties).map(propertyName)).join(", ");
  const message = `${owner} has ${keys.length ? "more than one" : "no"} property "${name}".`;
  throw opError("BAD_PROPERTY", message, `Its properties: ${known || "none"}. For layer properties see figma_help.`);
}

/** @param {InstanceNode} instance */
function propertiesOfInstance(instance) {
  try {
    return instance.componentProperties;
  } catch (thrown) {
    if (!/existing errors/.test(reportOf(thrown).message)) throw thrown;
    const message = `The set of ${thingLabel(instance)} has variants whose names repeat, or list different properties.`;
    throw opError("BAD_PROPERTY", message, "Rename them with figma_edit, so that each has its own values for all.");
  }
}

/** @type {AsyncWriter} */
export async function writeInstanceProperties({ node, props, call, isNew, notes }) {
  const current = propertiesOfInstance(node);
  /** @type {Props} */
  const wanted = {};
  for (const [name, given] of Object.entries(props.properties)) {
    const key = onePropertyKey(current, name, `The instance ${thingLabel(node)}`);
    const property = current[key];
    const value = await instancePropertyValue(node, key, property.type, given, call);
    const before = (property.boundVariables && property.boundVariables.value) || property.value;
    if (value === before) continue;
    wanted[key] = value;
  }
  if (!Object.keys(wanted).length) return;
  await loadFontsIfPresent(fontsBelow(node));
  const set = () => {
    if (!isNew && !swaps) journalWiredLayers(call, node, wanted);
    if (!isNew) journalInstanceProperties(call, node, wanted);
    node.setProperties(wanted);
  };
  const swaps = !isNew && Object.keys(wanted).some((key) => /VARIANT|SWAP/.test(current[key].type));
  const swapped = swaps ? await swappedBy(node, current, wanted) : [];
  for (const { instance, words, component } of swapped) if (component) refuseLosingWords(instance, words, component);
  try {
    if (swaps) journalSwap(call, node, set, notes);
    else set();
  } catch (thrown) {
    const variant = await wantedVariant(node, current, wanted);
    throw (variant && missingVariantOf(variant.set, variant.pairs)) || thrown;
  }
  for (const { instance, words } of swapped) await carryWords(call, instance, words);
}

/**
 * @param {InstanceNode} instance
 * @param {ComponentProperties} current
 * @param {Props} wanted
 * @returns {Promise<Array<{instance: InstanceNode, words: Words[], component: any}>>} the instance itself if its
 *   variant changes, else the inner ones that get another component. A component is given where it is known.
 */
async function swappedBy(instance, current, wanted) {
  if (Object.keys(wanted).some((key) => current[key].type === "VARIANT")) {
    const words = (await ownWordsOf(instance)).filter(({ property }) => !(property in wanted));
    for (const each of words) each.isHeld = each.property in current;
    const { set, pairs = [] } = (words.length && (await wantedVariant(instance, current, wanted))) || {};
    const component = set && set.children.find(({ name }) => sharedPairs(name, pairs) === pairs.length);
    return [{ instance, words, component }];
  }
  const swapped = [];
  for (const inner of /** @type {InstanceNode[]} */ (layersBelow(instance, ["INSTANCE"]))) {
    const id = wanted[(inner.componentPropertyReferences || {}).mainComponent || ""];
    const words = id ? await ownWordsOf(inner) : [];
    const component = words.length && typeof id === "string" && (await figma.getNodeByIdAsync(id));
    swapped.push({ instance: inner, words, component });
  }
  return swapped;
}

/**
 * @param {InstanceNode} instance
 * @param {ComponentProperties} current
 * @param {Props} wanted
 * @returns {Promise<{set: ComponentSetNode, pairs: string[]} | null>} null if it has no set, or a variable decides
 */
async function wantedVariant(instance, current, wanted) {
  const main = await instance.getMainComponentAsync();
  const set = main && setOrComponent(main);
  const keys = Object.keys(current).filter((key) => current[key].type === "VARIANT");
  if (!set || set.type !== "COMPONENT_SET" || keys.some((key) => typeof wanted[key] === "object")) return null;
  const pairs = keys.map((key) => `${key}=${key in wanted ? wanted[key] : current[key].value}`);
  return { set, pairs };
}

/**
 * @param {string} name of a variant
 * @param {string[]} pairs
 */
function sharedPairs(name, pairs) {
  return variantPairs(name).filter((pair) => pairs.includes(pair)).length;
}

/**
 * @param {ComponentSetNode} set
 * @param {string[]} pairs each as "Property=Value"
 * @returns {Error | null}
 */
export function missingVariantOf(set, pairs) {
  const shared = (/** @type {string} */ name) => sharedPairs(name, pairs);
  const names = set.children.map((/** @type {SceneNode} */ variant) => variant.name);
  if (names.some((/** @type {string} */ name) => shared(name) === pairs.length)) return null;
  names.sort((/** @type {string} */ a, /** @type {string} */ b) => shared(b) - shared(a));
  const hint = `Give all the values of one of these: ${firstOf(names, VARIANTS_LISTED).join("; ")}.`;
  return opError("BAD_VALUE", `${thingLabel(set)} has no variant ${pairs.join(", ")}.`, hint);
}

/**
 * @param {InstanceNode} instance
 * @param {string} key
 * @param {ComponentPropertyType} type
 * @param {any} given
 * @param {Call} call
 * @returns {Promise<string | boolean | VariableAlias>}
 */
export async function instancePropertyValue(instance, key, type, given, call) {
  if (given.variable) {
    const variable = await variableOrFallback(given, call);
    return variable
      ? figma.variables.createVariableAlias(variable)
      : instancePropertyValue(instance, key, type, given.value, call);
  }
  if (given.type === "VARIABLE_ALIAS") return given;
  if (type === "INSTANCE_SWAP") return given.id || (await resolveProps({ component: given }, call)).component.id;
  if (type !== "VARIANT") return chosenPropertyValue(key, { type }, given);
  const set = setOrComponent(/** @type {ComponentNode} */ (await instance.getMainComponentAsync()));
  // A library's variant may come without its set.
  if (set.type !== "COMPONENT_SET") return String(given);
  return chosenPropertyValue(key, set.componentPropertyDefinitions[key], given);
}

/**
 * @param {string} key
 * @param {{type: ComponentPropertyType, variantOptions?: string[]}} definition
 * @param {any} given a plain value
 * @returns {string | boolean}
 */
export function chosenPropertyValue(key, { type, variantOptions }, given) {
  if (type === "TEXT") return String(given);
  const choices = type === "VARIANT" ? variantOptions || [] : ["true", "false"];
  if (type !== "VARIANT" && type !== "BOOLEAN") {
    throw opError("BAD_VALUE", `"${propertyName(key)}" is a slot, and takes no value.`, "Build into the slot's layer.");
  }
  const chosen =
    choices.find((choice) => choice === String(given)) ||
    choices.find((choice) => choice.toLowerCase() === String(given).toLowerCase());
  if (chosen) return type === "BOOLEAN" ? chosen === "true" : chosen;
  throw opError("BAD_VALUE", `"${propertyName(key)}" cannot be "${given}".`, `Use one of: ${choices.join(", ")}.`);
}

/**
 * Adds the properties that a component or set lacks, and changes the defaults of those that it has.
 * @type {AsyncWriter}
 */
export async function writeDefinitions({ node, props, call }) {
  const owner = setOrComponent(node);
  for (const [name, { type, defaultValue }] of Object.entries(props.propertyDefinitions)) {
    if (type === "VARIANT" || type === "SLOT") continue; // these come of variants' names and of slot layers
    const definitions = owner.componentPropertyDefinitions;
    const value = await instancePropertyValue(node, name, type, defaultValue, call);
    const [key] = propertyKeysNamed(Object.keys(definitions), name);
    if (!key) addDefinition(call, owner, name, type, { defaultValue: value });
    else if (definitions[key].defaultValue !== value) {
      await loadFontsIfPresent(fontsBelow(owner));
      editDefinition(call, owner, key, definitions[key], { defaultValue: value });
    }
  }
}

/**
 * Lets a property of the enclosing component drive a field. A new name adds the property, with the field's value.
 * @type {AsyncWriter}
 */
export async function writeReferences(write) {
  const { node, props, call, isNew, notes } = write;
  const component = enclosingComponent(node.parent);
  if (!component && isNew) return void notes.push("it is in no component, so no property drives it");
  if (!component) {
    throw opError(
      "BAD_PROPERTY",
      `${thingLabel(node)} is in no component, so no property can drive it.`,
      "Put it in a <component>.",
    );
  }
  const owner = setOrComponent(component);
  const old = node.componentPropertyReferences || {}; // null can be read, but not written
  const references = Object.assign({}, old);
  for (const [role, name] of Object.entries(props.references)) {
    const field = role !== "content" ? role : node.type === "TEXT" ? "characters" : "mainComponent";
    const definitions = owner.componentPropertyDefinitions;
    const ofType = Object.keys(definitions).filter((key) => definitions[key].type === REFERENCE_TYPES[field]);
    let key = name && propertyKeysNamed(ofType, name)[0];
    const isWired = name && (!key || old[field] !== key);
    const value = isWired && (field === "mainComponent" ? (await node.getMainComponentAsync()).id : node[field]);
    if (name && !key)
      key = addDefinition(call, owner, propertyName(name), REFERENCE_TYPES[field], { defaultValue: value });
    else if (isWired) checkSharedDefault(write, name, definitions[key].defaultValue, value);
    if (field !== "mainComponent") journalProperty(call, node, field);
    if (key) references[field] = key;
    else delete references[field];
  }
  if (!isNew)
    journalReversal(call, node, () => (node.componentPropertyReferences = old), "componentPropertyReferences");
  node.componentPropertyReferences = references;
}

/**
 * A layer that a property starts to drive takes that property's default in place of its own value.
 * @param {Write} write
 * @param {string} name of the property
 * @param {string | boolean} shared
 * @param {string | boolean} own
 */
function checkSharedDefault({ node, isNew, notes }, name, shared, own) {
  // Empty text and a visible layer have no value to lose.
  if (own === "" || own === true || own === shared) return;
  const [kept, lost] = [shared, own].map((each) => JSON.stringify(each).slice(0, 60));
  const clash = `"${name}" is ${kept}, not ${lost}: all the layers and variants that use a property share its default`;
  if (isNew) return void notes.push(clash);
  const hint = "Use a property of another name, or first give the layer that default.";
  throw opError("BAD_PROPERTY", `${thingLabel(node)} would lose its own value. ${clash}.`, hint);
}
