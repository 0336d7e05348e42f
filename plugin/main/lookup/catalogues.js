// Where variables, collections, styles and components are found.

import { onStart, opError } from "../core/ops.js";
import { loadPage, shouldYield, yieldToEditor } from "../core/pauses.js";
import { componentsOn, mainComponentIfReadable, setOrComponent } from "../layers/components.js";
import { pageOf } from "../layers/nodes.js";
import { STYLE_SLOTS, variableIdsIn } from "../layers/properties.js";
import { cachedType } from "../layers/things.js";
import { layersBelow } from "../layers/tree.js";
import {
  findInCatalogue,
  groupedByName,
  knownLibraryItems,
  recentlyListed,
  rememberLibraryItem,
  rememberUsedOnPage,
} from "./names.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Catalogue } from "./names.js" */

/** The pages that the person has opened, and those of the components that an agent has seen. @type {Set<string>} */
const PAGES_IN_VIEW = new Set();

onStart(() => {
  const notePage = () => void PAGES_IN_VIEW.add(figma.currentPage.id);
  notePage();
  figma.on("currentpagechange", notePage);
});

/** @type {Catalogue} */
export const VARIABLE_CATALOGUE = {
  kind: "variable",
  hint: "figma_tokens lists this file's variables, and figma_library the keys of a library's.",
  id: /^VariableID:/,
  byId: (id) => figma.variables.getVariableByIdAsync(id),
  byKey: (key) => figma.variables.importVariableByKeyAsync(key),
  local: () => figma.variables.getLocalVariablesAsync(),
  nearby: (call) => recentlyListed(VARIABLE_CATALOGUE, call),
  rememberUsed: (call) =>
    rememberUsedOnPage(VARIABLE_CATALOGUE, call, (layer) => variableIdsIn(layer.boundVariables || {})),
};

/** @type {Catalogue} */
export const COLLECTION_CATALOGUE = {
  kind: "collection",
  hint: "figma_tokens lists this file's collections, and the command set_collection creates one.",
  id: /^VariableCollectionId:/,
  byId: (id) => figma.variables.getVariableCollectionByIdAsync(id),
  byKey: async (key) => {
    const variables = await figma.teamLibrary.getVariablesInLibraryCollectionAsync(key);
    if (!variables.length) throw new Error("it has no variables.");
    const member = await figma.variables.importVariableByKeyAsync(variables[0].key);
    return figma.variables.getVariableCollectionByIdAsync(member.variableCollectionId);
  },
  local: () => figma.variables.getLocalVariableCollectionsAsync(),
  rememberUsed: async (call) => {
    await VARIABLE_CATALOGUE.rememberUsed(call);
    const ids = new Set((await knownLibraryItems(VARIABLE_CATALOGUE)).map((variable) => variable.variableCollectionId));
    for (const id of ids) rememberLibraryItem(COLLECTION_CATALOGUE, await COLLECTION_CATALOGUE.byId(id));
  },
};

/** @type {Catalogue} */
export const STYLE_CATALOGUE = {
  kind: "style",
  hint: "figma_tokens lists this file's styles. A library's style goes by its key.",
  id: /^S:/,
  byId: (id) => figma.getStyleByIdAsync(id.includes(",") ? id : id + ","),
  byKey: (key) => figma.importStyleByKeyAsync(key),
  local: async () => {
    /** @type {BaseStyle[][]} */
    const kinds = await Promise.all([
      figma.getLocalPaintStylesAsync(),
      figma.getLocalTextStylesAsync(),
      figma.getLocalEffectStylesAsync(),
      figma.getLocalGridStylesAsync(),
    ]);
    return kinds.reduce((all, styles) => all.concat(styles));
  },
  rememberUsed: (call) =>
    rememberUsedOnPage(STYLE_CATALOGUE, call, (layer) =>
      Object.values(STYLE_SLOTS).map(({ field }) => field in layer && layer[field]),
    ),
};

/** @type {Catalogue} */
export const COMPONENT_CATALOGUE = {
  kind: "component",
  hint: "figma_library lists this file's components. A library's component goes by its key.",
  id: /^\d+[:-]\d+$/,
  byId: async (id) => {
    const node = await figma.getNodeByIdAsync(id.replace("-", ":"));
    return node && !node.removed && (node.type === "COMPONENT" || node.type === "COMPONENT_SET") ? node : null;
  },
  byKey: (key) => figma.importComponentByKeyAsync(key).catch(() => figma.importComponentSetByKeyAsync(key)),
  local: localComponents,
  nearby: componentsInView,
  onSeen: (component) => {
    const page = pageOf(component);
    if (page) PAGES_IN_VIEW.add(page.id);
  },
  rememberUsed: async (call) => {
    for (const instance of /** @type {InstanceNode[]} */ (layersBelow(figma.currentPage, ["INSTANCE"]))) {
      if (instance.type !== "INSTANCE") continue;
      const main = await mainComponentIfReadable(instance);
      rememberLibraryItem(COMPONENT_CATALOGUE, main ? setOrComponent(main) : null);
      if (shouldYield(call)) await yieldToEditor(call);
    }
  },
};

/**
 * Components, sets and variants of every page.
 * @param {Call} call
 */
async function localComponents(call) {
  /** @type {Array<ComponentNode | ComponentSetNode>} */
  let found = [];
  for (const page of figma.root.children) {
    await loadPage(page);
    found = found.concat(componentsOn(page));
    if (shouldYield(call)) await yieldToEditor(call);
  }
  return found;
}

/**
 * Components and sets on the pages in view, and on any that a call has loaded. Neither the person nor an agent has come
 * across a namesake elsewhere, so a name that is found here loads no other page.
 */
async function componentsInView() {
  for (const page of figma.root.children) if (PAGES_IN_VIEW.has(page.id)) await loadPage(page);
  const found = [];
  const variants = new Set();
  for (const page of figma.root.children) {
    for (const component of isLoadedPage(page) ? componentsOn(page) : []) {
      if (variants.has(component.id)) continue;
      found.push(component);
      if (cachedType(component) === "COMPONENT_SET") for (const { id } of component.children) variants.add(id);
    }
  }
  return groupedByName(found);
}

/** @param {PageNode} page */
function isLoadedPage(page) {
  try {
    return Boolean(page.children);
  } catch (_unloaded) {
    return false;
  }
}

/**
 * @param {string} reference with or without its "$"; `Collection::name` picks among namesakes
 * @param {Call} call
 * @returns {Promise<Variable>}
 */
export function findVariable(reference, call) {
  const bare = reference.replace(/^\$?\{(.*)\}$|^\$/, "$1");
  return findInCatalogue(VARIABLE_CATALOGUE, bare, call, async (byName, name) => {
    const split = name.lastIndexOf("::");
    // No variable has a dot in its name, and token files write one for each slash.
    if (byName.has(name) || split < 0) return byName.get(name) || byName.get(name.replace(/\./g, "/")) || [];
    const collection = await findCollection(name.slice(0, split), call);
    return (byName.get(name.slice(split + 2)) || []).filter(
      (variable) => variable.variableCollectionId === collection.id,
    );
  });
}

/**
 * @param {string} reference
 * @param {Call} call
 * @returns {Promise<VariableCollection>}
 */
export function findCollection(reference, call) {
  return findInCatalogue(COLLECTION_CATALOGUE, reference, call, (byName, name) => byName.get(name) || []);
}

/**
 * @param {VariableCollection} collection
 * @param {string} reference a mode's name or id
 * @returns {string} the mode's id
 */
export function findModeId(collection, reference) {
  const modes = collection.modes;
  const exact = modes.filter((mode) => mode.name === reference || mode.modeId === reference);
  const found = exact.length ? exact : modes.filter((mode) => mode.name.toLowerCase() === reference.toLowerCase());
  if (found.length === 1) return found[0].modeId;
  const hint = `Its modes: ${modes.map((mode) => `${mode.name} (id ${mode.modeId})`).join(", ")}.`;
  const count = found.length ? "more than one" : "no";
  throw opError(
    found.length ? "AMBIGUOUS" : "NOT_FOUND",
    `"${collection.name}" has ${count} mode "${reference}".`,
    hint,
  );
}

/**
 * @param {string} reference
 * @param {StyleType | undefined} type
 * @param {Call} call
 * @returns {Promise<BaseStyle>}
 */
export async function findStyle(reference, type, call) {
  const ofType = (/** @type {BaseStyle} */ style) => !type || style.type === type;
  const style = await findInCatalogue(STYLE_CATALOGUE, reference, call, (byName, name) => {
    const named = byName.get(name) || [];
    return named.some(ofType) ? named.filter(ofType) : named.slice(0, 1);
  });
  if (ofType(style)) return style;
  const message = `"${style.name}" is a style of type ${style.type}, and this needs ${type}.`;
  throw opError("WRONG_TYPE", message, STYLE_CATALOGUE.hint);
}

/**
 * @param {string} reference `Set/Size=Large, State=Hover` names a variant
 * @param {Call} call
 * @returns {Promise<ComponentNode | ComponentSetNode>}
 */
export async function findComponentOrSet(reference, call) {
  return findInCatalogue(COMPONENT_CATALOGUE, reference, call, (byName, name) => {
    const split = name.lastIndexOf("/", name.indexOf("="));
    if (byName.has(name) || split < 1) return byName.get(name) || [];
    const sets = (byName.get(name.slice(0, split)) || []).filter((node) => node.type === "COMPONENT_SET");
    return sets.map((set) => chooseVariant(set, variantPairs(name.slice(split + 1))));
  });
}

/**
 * @param {string} reference
 * @param {Call} call
 * @returns {Promise<ComponentNode>} for a set, its default variant
 */
export async function findComponent(reference, call) {
  const found = await findComponentOrSet(reference, call);
  return found.type === "COMPONENT_SET" ? found.defaultVariant : found;
}

/**
 * The variant with these values that is otherwise most like the default. Names are read because
 * the property getters throw on a set that has errors.
 * @param {ComponentSetNode} set
 * @param {string[]} wanted each as "Property=Value"
 * @returns {ComponentNode}
 */
function chooseVariant(set, wanted) {
  const usual = variantPairs(set.defaultVariant.name);
  const likeness = (/** @type {BaseNode} */ variant) =>
    variantPairs(variant.name).filter((pair) => usual.includes(pair)).length;
  const fitting = set.children.filter((variant) => wanted.every((pair) => variantPairs(variant.name).includes(pair)));
  if (fitting.length)
    return /** @type {ComponentNode} */ (fitting.reduce((a, b) => (likeness(b) > likeness(a) ? b : a)));
  const message = `"${set.name}" has no variant ${wanted.join(", ")}.`;
  throw opError("NOT_FOUND", message, "figma_library lists its properties and their values.");
}

/**
 * @param {string} name of a variant
 * @returns {string[]} each as "Property=Value"
 */
export function variantPairs(name) {
  return name.split(",").map((pair) => pair.trim().replace(/\s*=\s*/, "="));
}

/**
 * The variable's value in its collection's default mode, with aliases followed.
 * @param {Variable} variable
 */
export async function defaultValueOf(variable) {
  const collection = await COLLECTION_CATALOGUE.byId(variable.variableCollectionId);
  /** @type {any} */
  let value = variable.valuesByMode[collection.defaultModeId];
  if (value.id) value = await defaultValueOf(await VARIABLE_CATALOGUE.byId(value.id));
  return value;
}
