// Answers, before a write starts, whether the file has what the write names. Nothing here changes a layer.

import { defineOp, opError, reportOf } from "../core/ops.js";
import { shouldYield, yieldToEditor } from "../core/pauses.js";
import { propertyKeysNamed, setOrComponent } from "../layers/components.js";
import { innerLayer, resolveNodeOrCell, stepsFrom } from "../layers/nodes.js";
import { STYLE_SLOTS } from "../layers/properties.js";
import { thingLabel } from "../layers/things.js";
import { parseSelector } from "../select/parse.js";
import { selectTargets } from "../select/selector.js";
import { DEFAULT_FONT } from "../lookup/fonts.js";
import { LIBRARY_KEY, forgetLookups, oncePerCall } from "../lookup/names.js";
import { findPage } from "../lookup/pages.js";
import { chosenPropertyValue, missingVariantOf, onePropertyKey } from "../set/instance.js";
import { matchedFont } from "../set/text.js";
import { requireVariableType, resolveModes, resolveProps, resolveStyle, variableOrFallback } from "../set/values.js";
import { screenNamed } from "../lookup/destinations.js";
import { isOfFamily, requireEditorOf } from "./build/makers.js";
import { importByKey } from "./library.js";
/** @import { Call, ErrorReport } from "../core/ops.js" */
/** @import { Lookup } from "../layers/nodes.js" */
/** @import { FontRequest } from "../lookup/fonts.js" */

/**
 * One question from figloop/write/needs.py.
 * @typedef {object} Need
 * @property {string} [layer]
 * @property {string} [key] of a library's item, of that `type` if one is given
 * @property {string} [page]
 * @property {string} [screen] the name of a top frame on the open page
 * @property {string} [create] a type of layer that not every editor has
 * @property {string} [selector]
 * @property {string[] | null} [below] where the selector looks
 * @property {boolean} [isSyntaxOnly] earlier commands may change what the selector matches
 * @property {FontRequest} [font]
 * @property {string} [variable]
 * @property {VariableResolvedDataType[]} [types] that this variable may have, the usual one first
 * @property {string} [style]
 * @property {StyleType} [type] of that style
 * @property {string} [collection]
 * @property {string | null} [mode] of that collection
 * @property {string} [component]
 * @property {boolean} [isAbsenceOnly] earlier commands may change components, but make none of this name
 * @property {string} [property] of the component, or of the layer if that is an instance
 * @property {string | null} [value] of that property; null for a variable
 * @property {Record<string, string>} [variant] all the properties that a new instance is given
 * @property {Lookup[]} [lookups] that lead to a layer of the component
 * @property {string | null} [family] of the component that this layer should be an instance of
 * @property {string[]} [given] the names of the properties that the instance with these lookups is given
 */

/** Figma can take ten seconds over an id that it lacks, so questions are asked side by side. */
const NEEDS_AT_ONCE = 100;
const MOST_UNMET_NEEDS = 200;

/**
 * @param {Need[]} needs
 * @param {Call} call
 * @returns {Promise<ErrorReport[]>} each with the index of its question under `need`
 */
async function unmetNeeds(needs, call) {
  /** @type {ErrorReport[]} */
  const unmet = [];
  const isKeyed = needs.map((need) => /[0-9a-f]{40}"/.test(JSON.stringify(need)));
  // Keys come first, since an item that was found by its key is then found by its name too.
  for (const wantsKey of [true, false]) {
    const places = needs.map((_, at) => at).filter((at) => isKeyed[at] === wantsKey);
    while (places.length && unmet.length < MOST_UNMET_NEEDS) {
      const checks = places.splice(0, NEEDS_AT_ONCE).map((at) =>
        checkNeed(needs[at], call).catch((thrown) => {
          const report = reportOf(thrown);
          // Where Figma itself fails, the write may still succeed.
          const isSure = needs[at].isAbsenceOnly ? report.code === "NOT_FOUND" : report.code !== "FIGMA_ERROR";
          if (isSure) unmet.push(Object.assign({ need: at }, report));
        }),
      );
      await Promise.all(checks);
      if (shouldYield(call)) await yieldToEditor(call);
    }
  }
  return unmet.sort((a, b) => a.need - b.need);
}

/**
 * Checks the needs that travel with a write. Matching a selector is slow, so it is done only if the call fails anyway.
 * @param {Need[]} needs
 * @param {string} op
 * @param {Call} call
 */
export async function refuseUnmetNeeds(needs, op, call) {
  const quick = needs.map((need) => (need.selector ? { selector: need.selector, isSyntaxOnly: true } : need));
  if ((await unmetNeeds(quick, call)).length) {
    const unmet = await unmetNeeds(needs, call);
    if (unmet.length) throw opError(unmet[0].code, unmet[0].message, unmet[0].hint, { unmet });
  }
  // A single write reuses the answers, but the commands of a batch may outdate them.
  if (op === "batch") forgetLookups();
}

/**
 * @param {Need} need
 * @param {Call} call
 */
async function checkNeed(need, call) {
  if (need.layer) await checkLayerNeed(need, await resolveNodeOrCell(need.layer), call);
  else if (need.component) await checkComponentNeed(need, await mainComponentNamed(need.component, call), call);
  else if (need.key) await importByKey({ key: need.key, type: need.type }, call);
  else if (need.page) await findPage(need.page);
  else if (need.screen) screenNamed(figma.currentPage, need.screen);
  else if (need.create) requireEditorOf(need.create);
  else if (need.font) await matchedFont(need.font, DEFAULT_FONT);
  else if (need.style) await resolveStyle({}, { [styleSlotOf(need)]: need.style }, styleSlotOf(need), call);
  else if (need.collection) await resolveModes({ [need.collection]: need.mode || null }, call);
  else if (need.variable) await checkVariableNeed(need, call);
  else if (need.selector && need.isSyntaxOnly) parseSelector(need.selector);
  else if (need.selector) await selectTargets({ nodeId: need.below || undefined, selector: need.selector }, call);
}

/** @param {Need} need */
function styleSlotOf({ type }) {
  return /** @type {string} */ (Object.keys(STYLE_SLOTS).find((name) => STYLE_SLOTS[name].type === type));
}

/**
 * @param {string} name
 * @param {Call} call
 * @returns {Promise<ComponentNode>}
 */
async function mainComponentNamed(name, call) {
  return (await resolveProps({ component: name }, call)).component;
}

/**
 * @param {Need} need
 * @param {Call} call
 */
async function checkVariableNeed({ variable: name, types = [] }, call) {
  const variable = await variableOrFallback({ variable: name }, call);
  if (variable) requireVariableType(variable, types);
}

/**
 * @param {Need} need
 * @param {BaseNode} layer
 * @param {Call} call
 */
async function checkLayerNeed(need, layer, call) {
  const main = need.property && layer.type === "INSTANCE" && (await layer.getMainComponentAsync());
  if (main) await checkComponentNeed(need, main, call);
}

/**
 * @param {Need} need
 * @param {ComponentNode} main
 * @param {Call} call
 */
async function checkComponentNeed(need, main, call) {
  const { component, property, value, variant, lookups, family: inner, given = [] } = need;
  if (!(property || variant || lookups)) return;
  const facts = await oncePerCall(call, "facts " + (component || main.id), async () => componentFacts(main));
  if (!facts) return;
  const { definitions, set } = facts;
  const keysOf = (/** @type {string} */ name) => propertyKeysNamed(Object.keys(definitions), name);
  if (property) {
    const key = onePropertyKey(definitions, property, facts.label);
    if (typeof value !== "string") return;
    if (definitions[key].type !== "INSTANCE_SWAP") chosenPropertyValue(key, definitions[key], value);
    else if (!LIBRARY_KEY.test(value.slice(-40))) await mainComponentNamed(value, call);
  } else if (variant && set) {
    const values = Object.assign({}, facts.variantValues);
    for (const [name, wanted] of Object.entries(variant)) {
      const [key] = keysOf(name);
      if (key in values) values[key] = String(chosenPropertyValue(key, definitions[key], wanted));
    }
    const pairs = Object.keys(values).map((key) => `${key}=${values[key]}`);
    const missing = await oncePerCall(call, `variant ${facts.label} ${pairs}`, async () =>
      missingVariantOf(set, pairs),
    );
    if (missing) throw missing;
  } else if (lookups && !given.some((name) => keysOf(name).some((key) => definitions[key].type === "INSTANCE_SWAP"))) {
    await checkInnerLayer(lookups, inner, [main, ...(set ? set.children : [])], call);
  }
}

/**
 * @param {ComponentNode} main
 * @returns null for a library's variant that came without its set, which has the definitions
 */
function componentFacts(main) {
  const family = setOrComponent(main);
  const set = family.type === "COMPONENT_SET" ? family : null;
  if (!set && main.name.includes("=")) return null;
  const label = `The component ${thingLabel(family)}`;
  return { set, label, definitions: family.componentPropertyDefinitions, variantValues: set && main.variantProperties };
}

/**
 * @param {Lookup[]} lookups
 * @param {string | null | undefined} family
 * @param {BaseNode[]} variants one variant with the layer is enough, since properties may choose that variant
 * @param {Call} call
 */
async function checkInnerLayer(lookups, family, variants, call) {
  let firstFailure;
  for (const variant of variants) {
    // A component that shows no layers may just not be loaded, so only its instance can tell.
    if (!stepsFrom(variant).length) return;
    try {
      const layer = lookups.reduce(innerLayer, variant);
      if (family && !LIBRARY_KEY.test(family) && !(await isOfFamily(layer, family)))
        await mainComponentNamed(family, call);
      return;
    } catch (thrown) {
      firstFailure = firstFailure || thrown;
    }
  }
  throw firstFailure;
}

defineOp("check_needs", "read", (params, call) => unmetNeeds(params.questions, call));
