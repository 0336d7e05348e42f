// Finds variables, collections, styles and components by name, id, `name#id` or library key.
// A name means this file's own item; failing that, a library item that the file uses.

const LIBRARY_KEY = /^[0-9a-f]{40}$/;
const LIBRARY_PATIENCE_MS = 15000;
const CANDIDATES_SHOWN = 8;

/** Library items cannot be listed, so those met in earlier calls are kept: id to kind. @type {Map<string, string>} */
const LIBRARY_ITEMS_MET = new Map();
/** @type {{callId: string, answers: Map<string, Promise<any>>}} */
let lookupCache = { callId: "", answers: new Map() };

/**
 * @typedef {object} Catalogue
 * @property {string} kind
 * @property {string} hint where to see what exists
 * @property {RegExp} id
 * @property {(id: string) => Promise<any>} byId
 * @property {(key: string) => Promise<any>} byKey
 * @property {(call: Call) => Promise<any[]>} local
 * @property {(call: Call) => Promise<unknown>} meetUsed remembers the library items that the current page uses
 */

/**
 * @template T
 * @param {Call} call
 * @param {string} question
 * @param {() => Promise<T>} answer
 * @returns {Promise<T>}
 */
function oncePerCall(call, question, answer) {
  if (lookupCache.callId !== call.id) lookupCache = { callId: call.id, answers: new Map() };
  const known = lookupCache.answers.get(question) || answer();
  lookupCache.answers.set(question, known);
  return known;
}

/** Call this after creating or renaming a variable, a style or a component. */
function forgetLookups() {
  lookupCache.answers.clear();
}

/**
 * Library calls have been seen to hang for minutes.
 * @template T
 * @param {Promise<T>} request
 * @param {string} what
 * @returns {Promise<T>}
 */
function askLibrary(request, what) {
  return new Promise((resolve, reject) => {
    const message = `Figma did not deliver ${what} in ${LIBRARY_PATIENCE_MS / 1000} s.`;
    const timer = setTimeout(() => reject(opError("LIBRARY_TIMEOUT", message, "Try again later.")), LIBRARY_PATIENCE_MS);
    const hint = "It must be published, in a library that the person can use.";
    request
      .then(resolve, (thrown) => reject(opError("NOT_FOUND", `Cannot get ${what}: ${reportOf(thrown).message}`, hint)))
      .then(() => clearTimeout(timer));
  });
}

/**
 * @template {{name: string}} T
 * @param {ReadonlyArray<T>} items
 * @returns {Map<string, T[]>}
 */
function groupedByName(items) {
  const groups = new Map();
  for (const item of items) {
    const name = item.name;
    if (groups.has(name)) groups.get(name).push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

/**
 * @param {Catalogue} catalogue
 * @param {Call} call
 * @returns {Promise<Map<string, any[]>>}
 */
function localByName(catalogue, call) {
  return oncePerCall(call, "local " + catalogue.kind, async () => groupedByName(await catalogue.local(call)));
}

/**
 * @param {Catalogue} catalogue
 * @returns {Promise<any[]>}
 */
async function libraryItemsMet(catalogue) {
  const ids = [...LIBRARY_ITEMS_MET.keys()].filter((id) => LIBRARY_ITEMS_MET.get(id) === catalogue.kind);
  return (await Promise.all(ids.map((id) => catalogue.byId(id).catch(() => null)))).filter(Boolean);
}

/**
 * Lets a library item be found by its name from now on.
 * @param {Catalogue} catalogue
 * @param {{id: string, remote: boolean} | null} item
 */
function meetLibraryItem(catalogue, item) {
  if (item && item.remote) LIBRARY_ITEMS_MET.set(item.id, catalogue.kind);
}

/**
 * @param {Catalogue} catalogue
 * @param {string} reference
 * @param {Call} call
 * @returns {Promise<any | undefined>} undefined if the reference is a plain name
 */
async function findByIdOrKey(catalogue, reference, call) {
  const tail = reference.slice(reference.lastIndexOf("#") + 1);
  if (catalogue.id.test(tail)) return (await catalogue.byId(tail).catch(() => null)) || undefined;
  if (!LIBRARY_KEY.test(tail)) return undefined;
  // An unpublished item has a key too, and cannot be fetched by it.
  const own = (await catalogue.local(call)).find((item) => item.key === tail);
  return own || askLibrary(catalogue.byKey(tail), `the ${catalogue.kind} with key ${tail}`);
}

/**
 * @param {Catalogue} catalogue
 * @param {string} reference
 * @param {Call} call
 * @param {(byName: Map<string, any[]>) => any[] | Promise<any[]>} pick the items that the reference names
 * @returns {Promise<any>}
 */
async function findInCatalogue(catalogue, reference, call, pick) {
  const exact = await findByIdOrKey(catalogue, reference, call);
  if (exact) {
    meetLibraryItem(catalogue, exact);
    return exact;
  }
  let found = await pick(await localByName(catalogue, call));
  if (!found.length) {
    // An earlier step of this call may have made it.
    lookupCache.answers.delete("local " + catalogue.kind);
    found = await pick(await localByName(catalogue, call));
  }
  if (!found.length) found = await pick(groupedByName(await libraryItemsMet(catalogue)));
  if (!found.length) {
    await oncePerCall(call, "used " + catalogue.kind, () => catalogue.meetUsed(call));
    found = await pick(groupedByName(await libraryItemsMet(catalogue)));
  }
  if (found.length === 1) return found[0];
  if (found.length) throw ambiguousName(catalogue.kind, reference, found);
  const close = similarName(reference, [...(await localByName(catalogue, call)).keys()]);
  const hint = (close ? `Did you mean "${close}"? ` : "") + catalogue.hint;
  throw opError("NOT_FOUND", `There is no ${catalogue.kind} "${reference}" in "${figma.root.name}".`, hint);
}

/**
 * @param {string} kind
 * @param {string} reference
 * @param {Array<{name: string, id: string}>} found
 */
function ambiguousName(kind, reference, found) {
  const choices = found.slice(0, CANDIDATES_SHOWN).map((item) => `${item.name}#${item.id}`);
  const more = found.length > choices.length ? `, and ${found.length - choices.length} more` : "";
  return opError("AMBIGUOUS", `${found.length} ${kind}s are named "${reference}".`, `Use one of: ${choices.join(" | ")}${more}`);
}

/**
 * @param {string} wanted
 * @param {string[]} names
 */
function similarName(wanted, names) {
  const bare = (/** @type {string} */ name) => name.toLowerCase().replace(/[\s/._-]+/g, "");
  const target = bare(wanted);
  return names.find((name) => bare(name) === target) || names.find((name) => target && bare(name).includes(target));
}

/**
 * The shortest text that finds this item again.
 * @param {Catalogue} catalogue
 * @param {{id: string, name: string, remote: boolean}} item
 * @param {Call} call
 */
async function referenceTo(catalogue, item, call) {
  meetLibraryItem(catalogue, item);
  const namesakes = (await localByName(catalogue, call)).get(item.name) || [];
  return namesakes.some((other) => other.id !== item.id) ? `${item.name}#${item.id}` : item.name;
}

/**
 * Reads one thing from every layer of the current page, and remembers the library items among the ids.
 * @param {Catalogue} catalogue
 * @param {Call} call
 * @param {(layer: any) => unknown[]} idsOf
 */
async function meetUsedOnPage(catalogue, call, idsOf) {
  const ids = new Set();
  for (const layer of figma.currentPage.findAll()) {
    for (const id of idsOf(layer)) if (typeof id === "string" && id) ids.add(id);
    if (needsBreath(call)) await breathe(call);
  }
  for (const item of await Promise.all([...ids].map((id) => catalogue.byId(id).catch(() => null)))) {
    meetLibraryItem(catalogue, item);
  }
}

/** @type {Catalogue} */
const VARIABLE_CATALOGUE = {
  kind: "variable",
  hint: "figma_tokens lists this file's variables, and figma_library the keys of a library's.",
  id: /^VariableID:/,
  byId: (id) => figma.variables.getVariableByIdAsync(id),
  byKey: (key) => figma.variables.importVariableByKeyAsync(key),
  local: () => figma.variables.getLocalVariablesAsync(),
  meetUsed: (call) =>
    meetUsedOnPage(VARIABLE_CATALOGUE, call, (layer) => variableIdsIn(layer.boundVariables || {})),
};

/** @type {Catalogue} */
const COLLECTION_CATALOGUE = {
  kind: "collection",
  hint: "figma_tokens lists this file's collections.",
  id: /^VariableCollectionId:/,
  byId: (id) => figma.variables.getVariableCollectionByIdAsync(id),
  byKey: async (key) => {
    const variables = await figma.teamLibrary.getVariablesInLibraryCollectionAsync(key);
    if (!variables.length) throw new Error("it has no variables.");
    const member = await figma.variables.importVariableByKeyAsync(variables[0].key);
    return figma.variables.getVariableCollectionByIdAsync(member.variableCollectionId);
  },
  local: () => figma.variables.getLocalVariableCollectionsAsync(),
  meetUsed: async (call) => {
    await VARIABLE_CATALOGUE.meetUsed(call);
    const ids = new Set((await libraryItemsMet(VARIABLE_CATALOGUE)).map((variable) => variable.variableCollectionId));
    for (const id of ids) meetLibraryItem(COLLECTION_CATALOGUE, await COLLECTION_CATALOGUE.byId(id));
  },
};

/** @type {Catalogue} */
const STYLE_CATALOGUE = {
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
  meetUsed: (call) =>
    meetUsedOnPage(STYLE_CATALOGUE, call, (layer) =>
      ["fillStyleId", "strokeStyleId", "textStyleId", "effectStyleId", "gridStyleId"].map((field) => field in layer && layer[field]),
    ),
};

/** @type {Catalogue} */
const COMPONENT_CATALOGUE = {
  kind: "component",
  hint: "figma_library lists this file's components. A library's component goes by its key.",
  id: /^\d+[:-]\d+$/,
  byId: async (id) => {
    const node = await figma.getNodeByIdAsync(id.replace("-", ":"));
    return node && !node.removed && (node.type === "COMPONENT" || node.type === "COMPONENT_SET") ? node : null;
  },
  byKey: (key) => figma.importComponentByKeyAsync(key).catch(() => figma.importComponentSetByKeyAsync(key)),
  local: localComponents,
  meetUsed: async (call) => {
    for (const instance of figma.currentPage.findAllWithCriteria({ types: ["INSTANCE"] })) {
      const main = await instance.getMainComponentAsync().catch(() => null);
      meetLibraryItem(COMPONENT_CATALOGUE, main && setOrComponent(main));
      if (needsBreath(call)) await breathe(call);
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
    await page.loadAsync();
    found = found.concat(page.findAllWithCriteria({ types: ["COMPONENT", "COMPONENT_SET"] }));
    if (needsBreath(call)) await breathe(call);
  }
  return found;
}

/**
 * A variant's set, which holds its name and properties; any other component is returned as it is.
 * @param {ComponentNode | ComponentSetNode} component
 * @returns {ComponentNode | ComponentSetNode}
 */
function setOrComponent(component) {
  const parent = component.parent;
  return parent && parent.type === "COMPONENT_SET" ? parent : component;
}

/**
 * @param {string} reference with or without its "$"; `Collection::name` picks among namesakes
 * @param {Call} call
 * @returns {Promise<Variable>}
 */
function findVariable(reference, call) {
  const name = reference.replace(/^\$?\{(.*)\}$|^\$/, "$1");
  return findInCatalogue(VARIABLE_CATALOGUE, name, call, async (byName) => {
    const split = name.lastIndexOf("::");
    if (byName.has(name) || split < 0) return byName.get(name) || [];
    const collection = await findCollection(name.slice(0, split), call);
    return (byName.get(name.slice(split + 2)) || []).filter((variable) => variable.variableCollectionId === collection.id);
  });
}

/**
 * @param {string} reference
 * @param {Call} call
 * @returns {Promise<VariableCollection>}
 */
function findCollection(reference, call) {
  return findInCatalogue(COLLECTION_CATALOGUE, reference, call, (byName) => byName.get(reference) || []);
}

/**
 * @param {VariableCollection} collection
 * @param {string} reference a mode's name or id
 * @returns {string} the mode's id
 */
function findModeId(collection, reference) {
  const modes = collection.modes;
  const exact = modes.filter((mode) => mode.name === reference || mode.modeId === reference);
  const found = exact.length ? exact : modes.filter((mode) => mode.name.toLowerCase() === reference.toLowerCase());
  if (found.length === 1) return found[0].modeId;
  const hint = `Its modes: ${modes.map((mode) => `${mode.name} (id ${mode.modeId})`).join(", ")}.`;
  const count = found.length ? "more than one" : "no";
  throw opError(found.length ? "AMBIGUOUS" : "NOT_FOUND", `"${collection.name}" has ${count} mode "${reference}".`, hint);
}

/**
 * @param {string} reference
 * @param {StyleType | undefined} type
 * @param {Call} call
 * @returns {Promise<BaseStyle>}
 */
async function findStyle(reference, type, call) {
  const ofType = (/** @type {BaseStyle} */ style) => !type || style.type === type;
  const style = await findInCatalogue(STYLE_CATALOGUE, reference, call, (byName) => {
    const named = byName.get(reference) || [];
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
async function findComponentOrSet(reference, call) {
  const split = reference.lastIndexOf("/", reference.indexOf("="));
  return findInCatalogue(COMPONENT_CATALOGUE, reference, call, (byName) => {
    if (byName.has(reference) || split < 1) return byName.get(reference) || [];
    const wanted = reference.slice(split + 1).split(",").map((pair) => pair.split("=").map((part) => part.trim()));
    const sets = (byName.get(reference.slice(0, split)) || []).filter((node) => node.type === "COMPONENT_SET");
    return sets.map((set) => chooseVariant(set, wanted));
  });
}

/**
 * @param {string} reference
 * @param {Call} call
 * @returns {Promise<ComponentNode>} for a set, its default variant
 */
async function findComponent(reference, call) {
  const found = await findComponentOrSet(reference, call);
  return found.type === "COMPONENT_SET" ? found.defaultVariant : found;
}

/**
 * The variant with these values that is otherwise most like the default. Names are read because
 * the property getters throw on a set that has errors.
 * @param {ComponentSetNode} set
 * @param {string[][]} wanted pairs of property and value
 * @returns {ComponentNode}
 */
function chooseVariant(set, wanted) {
  const pairsOf = (/** @type {BaseNode} */ variant) => variant.name.split(",").map((pair) => pair.trim().replace(/\s*=\s*/, "="));
  const usual = pairsOf(set.defaultVariant);
  const likeness = (/** @type {BaseNode} */ variant) => pairsOf(variant).filter((pair) => usual.includes(pair)).length;
  const fitting = set.children.filter((variant) => wanted.every((pair) => pairsOf(variant).includes(pair.join("="))));
  if (fitting.length) return /** @type {ComponentNode} */ (fitting.reduce((a, b) => (likeness(b) > likeness(a) ? b : a)));
  const message = `"${set.name}" has no variant ${wanted.map((pair) => pair.join("=")).join(", ")}.`;
  throw opError("NOT_FOUND", message, "figma_library lists its properties and their values.");
}
