// Commands that make components and variant sets, define their properties, and detach or reset instances.

import { defineOp, opError } from "../core/ops.js";
import { enclosingComponent, propertyKeysNamed, setOrComponent } from "../layers/components.js";
import { layerSummary } from "../layers/nodes.js";
import { isPendingDelete } from "../layers/pending-deletes.js";
import { thingLabel } from "../layers/things.js";
import { ancestorsOf } from "../layers/tree.js";
import { findComponentOrSet, variantPairs } from "../lookup/catalogues.js";
import { forgetLookups } from "../lookup/names.js";
import { journalAttempt, journalConsuming, journalDeletePart, journalIrreversible } from "../undo/irreversible.js";
import { isNewInCall, journalCreated, journalTouch } from "../undo/journal.js";
import { journalSet } from "../undo/values.js";
import { addDefinition, editDefinition, variantsOf } from "../set/definitions.js";
import { instancePropertyValue } from "../set/instance.js";
import { requireDesignFile, requireLocal, setChanged } from "../set/variables.js";
import { wrapLayers } from "./groups.js";
import { applyDeletionsWithin, commandTargets, layersResult, loadFontsWithin, movableTargets } from "./targets.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */

const VARIANT_GAP = 20;
/** @type {Record<string, ComponentPropertyType>} */
const COMPONENT_PROPERTY_TYPES = { text: "TEXT", boolean: "BOOLEAN", instance: "INSTANCE_SWAP", variant: "VARIANT" };

/**
 * @param {BaseNode[]} nodes
 * @param {string} type
 * @param {string} hint
 */
function requireLayerType(nodes, type, hint) {
  const other = nodes.find((node) => node.type !== type);
  if (other) throw opError("WRONG_TYPE", `${thingLabel(other)} is of type ${other.type}, not ${type}.`, hint);
}

defineOp("create_component", "write", async (params, call) => {
  requireDesignFile("Components");
  const nodes = await movableTargets(params, call);
  await loadFontsWithin(nodes);
  applyDeletionsWithin(call, nodes);
  const components = nodes.map((node) => {
    if (enclosingComponent(node) || node.type === "COMPONENT_SET") {
      throw opError(
        "WRONG_TYPE",
        `${thingLabel(node)} is a component already, or part of one.`,
        "Choose another layer.",
      );
    }
    const convert = () => figma.createComponentFromNode(node);
    const component = journalCreated(call, journalConsuming(call, "made a component of", [node], convert));
    setChanged(call, component, { name: params.name, description: params.description });
    return component;
  });
  forgetLookups();
  return layersResult(components);
});

defineOp("combine_variants", "write", async (params, call) => {
  requireDesignFile("Components");
  const variants = await movableTargets(params, call);
  requireLayerType(variants, "COMPONENT", "Make it one with create_component.");
  const member = variants.find((variant) => variant.parent.type === "COMPONENT_SET");
  if (member)
    throw opError("WRONG_TYPE", `${thingLabel(member)} is a variant already.`, "Use append to add to its set.");
  const names = variantNames(variants, params.property || "Variant");
  await loadFontsWithin(variants);
  // Figma moves the properties of the components up to the set, which no reversal can restore.
  const hasProperties = variants.some((variant) => Object.keys(variant.componentPropertyDefinitions).length);
  if (hasProperties && !variants.every((variant) => isNewInCall(call, variant))) {
    journalIrreversible(call, `combined ${variants.map(thingLabel).join(", ")}`, variants);
  }
  variants.forEach((variant, at) => journalSet(call, variant, "name", names[at]));
  const wrapper = await wrapLayers({ nodeId: variants.map(({ id }) => id), name: params.name }, call, (...where) =>
    figma.combineAsVariants(...where),
  );
  if (params.description !== undefined) wrapper.description = params.description;
  layOutVariants(call, wrapper, variants, params.arrange);
  forgetLookups();
  return layerSummary(wrapper);
});

/**
 * @param {ComponentNode[]} variants
 * @param {string} defaultProperty for a name that has no property yet
 * @returns {string[]} names that together make a valid set
 */
function variantNames(variants, defaultProperty) {
  const names = variants.map(({ name }) => (name.includes("=") ? name : `${defaultProperty}=${name}`));
  /** @type {string[][][]} */
  const pairs = names.map((name) =>
    variantPairs(name)
      .sort()
      .map((pair) => pair.split("=")),
  );
  const properties = new Set(pairs.map((list) => String(list.map(([property]) => property))));
  if (properties.size > 1 || new Set(pairs.map(String)).size < names.length) {
    const hint = 'Name them like "Size=Small, State=Hover": the same properties in each, and no two alike.';
    throw opError("BAD_VALUE", `These names do not make a set: ${names.join("; ")}.`, hint);
  }
  return names;
}

/**
 * A column for each value of the last property that varies, and a row for each combination of the others.
 * @param {Call} call
 * @param {ComponentSetNode} set
 * @param {ComponentNode[]} variants
 * @param {boolean | undefined} isAsked by default, an arrangement that looks deliberate is kept
 */
function layOutVariants(call, set, variants, isAsked) {
  const named = variants.map(({ name }) => variantPairs(name).map((pair) => pair.split("=")));
  /** For each property that varies, the position of each variant's value. */
  const positions = named[0]
    .map(([property]) => named.map((pairs) => String(pairs.find(([name]) => name === property))))
    .map((values) => values.map((value) => values.indexOf(value)))
    .filter((firsts) => firsts.some(Boolean));
  const distinct = (/** @type {(variant: ComponentNode) => any} */ key) => new Set(variants.map(key)).size;
  // Components that were never placed lie on top of each other, or in the row that a build gave them.
  const isLoose =
    distinct(({ x, y }) => `${x} ${y}`) < variants.length || (positions.length > 1 && distinct(({ y }) => y) === 1);
  if (!(isAsked === undefined ? isLoose : isAsked)) return;
  const keys = [positions.slice(-1), positions.slice(0, -1)].map((properties) =>
    variants.map((_, at) => properties.map((firsts) => String(firsts[at]).padStart(6)).join()),
  );
  const [across, down] = /** @type {const} */ (["width", "height"]).map((side, axis) => {
    /** @type {number[]} */
    const starts = [];
    let end = VARIANT_GAP;
    for (const track of [...new Set(keys[axis])].sort()) {
      const inTrack = [...variants.keys()].filter((at) => keys[axis][at] === track);
      for (const at of inTrack) starts[at] = end;
      end += Math.max(...inTrack.map((at) => variants[at][side])) + VARIANT_GAP;
    }
    return { starts, end };
  });
  variants.forEach((variant, at) => {
    journalTouch(call, variant, "x");
    Object.assign(variant, { x: across.starts[at], y: down.starts[at] });
  });
  set.resizeWithoutConstraints(across.end, down.end);
}

/**
 * @param {ComponentNode | ComponentSetNode} owner
 * @param {any} params
 * @param {Call} call
 * @returns {Promise<string>} the property's key
 */
async function setComponentProperty(owner, params, call) {
  const definitions = owner.componentPropertyDefinitions;
  const keys = propertyKeysNamed(Object.keys(definitions), params.name);
  const asked = params.type && COMPONENT_PROPERTY_TYPES[params.type.toLowerCase()];
  const canAdd = params.default !== undefined && !params.rename && !params.delete;
  if (keys.length > 1 || (!keys.length && !canAdd)) {
    const message = `${thingLabel(owner)} has ${keys.length ? "more than one" : "no"} property "${params.name}".`;
    const hint = `A new one needs a default. Its properties: ${Object.keys(definitions).join(", ") || "none"}.`;
    throw opError(keys.length ? "AMBIGUOUS" : "NOT_FOUND", message, hint);
  }
  const old = definitions[keys[0]];
  const type = old ? old.type : asked || (typeof params.default === "boolean" ? "BOOLEAN" : "TEXT");
  if (asked && asked !== type) {
    throw opError("WRONG_TYPE", `"${params.name}" is of type ${type}, which cannot change.`, "Add another property.");
  }
  await loadFontsWithin([owner]);
  const wanted = await wantedDefinition(owner, type, params, call);
  if (!old) return addDefinition(call, owner, params.name, type, wanted);
  if (params.rename) wanted.name = params.rename;
  return editDefinition(call, owner, keys[0], old, wanted);
}

/**
 * @param {ComponentNode | ComponentSetNode} owner
 * @param {ComponentPropertyType} type
 * @param {any} params
 * @param {Call} call
 * @returns {Promise<Props>} the default and the preferred values that were asked for, as Figma takes them
 */
async function wantedDefinition(owner, type, params, call) {
  /** @type {Props} */
  const wanted = {};
  if (params.default !== undefined) {
    const isAlias = /^\$\{.+\}$/.test(params.default);
    const given = isAlias ? { variable: params.default } : params.default;
    wanted.defaultValue =
      type === "VARIANT"
        ? String(given)
        : await instancePropertyValue(/** @type {any} */ (owner), params.name, type, given, call);
  }
  if (params.preferred) {
    const found = await Promise.all(
      params.preferred.map((/** @type {string} */ name) => findComponentOrSet(name, call)),
    );
    wanted.preferredValues = found.map((component) => ({ type: component.type, key: component.key }));
  }
  return wanted;
}

defineOp("set_component_property", "write", async (params, call) => {
  requireDesignFile("Components");
  const owner = setOrComponent(await findComponentOrSet(params.component, call));
  requireLocal(owner);
  const key = await setComponentProperty(owner, params, call);
  if (!params.delete) return { id: owner.id, property: key };
  if (owner.componentPropertyDefinitions[key].type === "VARIANT") deleteVariantProperty(call, owner, key);
  else
    journalDeletePart(call, owner, { id: `${owner.id}/${key}`, name: key }, () => owner.deleteComponentProperty(key));
  return { id: owner.id, property: key, deleted: true };
});

/**
 * @param {Call} call
 * @param {ComponentNode | ComponentSetNode} owner
 * @param {string} property
 */
function deleteVariantProperty(call, owner, property) {
  const variants = variantsOf(owner).filter((variant) => !isPendingDelete(call, variant));
  const names = variants.map(({ name }) =>
    variantPairs(name)
      .filter((pair) => !pair.startsWith(property + "="))
      .join(", "),
  );
  if (names.includes("") || new Set(names).size < names.length) {
    const message = `Without "${property}", the variants of ${thingLabel(owner)} could not be told apart.`;
    throw opError("IN_USE", message, "Delete the variants that differ only in it first.");
  }
  variants.forEach((variant, at) => journalSet(call, variant, "name", names[at]));
}

defineOp("detach_instance", "write", async (params, call) => {
  const instances = await commandTargets(params, call);
  requireLayerType(instances, "INSTANCE", "Name an instance.");
  for (const instance of instances) {
    // Figma would detach the instances around it too, unasked.
    const outer = ancestorsOf(instance).find(({ type }) => type === "INSTANCE");
    if (outer)
      throw opError("IN_INSTANCE", `${thingLabel(instance)} is part of ${thingLabel(outer)}.`, "Detach that first.");
  }
  await loadFontsWithin(instances);
  const frames = instances.map((instance) => {
    const detach = () => instance.detachInstance();
    return journalCreated(call, journalConsuming(call, "detached", [instance], detach));
  });
  return layersResult(frames);
});

defineOp("reset_instance", "write", async (params, call) => {
  const instances = await commandTargets(params, call);
  requireLayerType(instances, "INSTANCE", "Name an instance.");
  for (const instance of instances) {
    const main = await instance.getMainComponentAsync();
    await loadFontsWithin(main ? [instance, main] : [instance]);
    const reset = () => instance.removeOverrides();
    if (journalTouch(call, instance).isNew) reset();
    else if (instance.overrides.length) journalAttempt(call, `reset ${thingLabel(instance)}`, [instance], reset);
  }
  return layersResult(instances);
});
