// Lists local components and the team library, and fetches library items by key.

import { defineHelper, defineOp, opError, reportOf } from "../core/ops.js";
import { loadPage, shouldYield, yieldToEditor } from "../core/pauses.js";
import { copyOfFields } from "../core/plain.js";
import { componentsOn, setOrComponent } from "../layers/components.js";
import {
  COMPONENT_CATALOGUE,
  STYLE_CATALOGUE,
  VARIABLE_CATALOGUE,
  findComponent,
  findComponentOrSet,
} from "../lookup/catalogues.js";
import { fontsBelow, loadFontsIfPresent } from "../lookup/fonts.js";
import { LIBRARY_KEY, askLibrary, findInCatalogue, knownLibraryItems } from "../lookup/names.js";
import { journalCreated } from "../undo/journal.js";
import { setFromScript } from "./script/set-helpers.js";
import { referenceFrom } from "./variables.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */

/** @param {ComponentNode | ComponentSetNode} component */
function describeComponent(component) {
  /** @type {Record<string, any>} */
  const entry = copyOfFields(component, ["id", "name", "type", "key", "description", "width", "height"]);
  if (component.type === "COMPONENT_SET") {
    entry.variants = component.children.map((variant) => copyOfFields(variant, ["id", "name", "key"]));
  }
  try {
    entry.properties = component.componentPropertyDefinitions;
  } catch (thrown) {
    entry.problem = reportOf(thrown).message; // such as two variants with one name
  }
  return entry;
}

defineOp("listComponents", "read", async (_params, call) => {
  const components = [];
  for (const page of figma.root.children) {
    await loadPage(page);
    for (const component of componentsOn(page)) {
      if (setOrComponent(component).id === component.id)
        components.push(Object.assign(describeComponent(component), { page: page.name }));
      if (shouldYield(call)) await yieldToEditor(call);
    }
  }
  return components;
});

defineOp("listUsedComponents", "read", async (_params, call) => {
  await COMPONENT_CATALOGUE.rememberUsed(call);
  return (await knownLibraryItems(COMPONENT_CATALOGUE)).map(describeComponent);
});

defineOp("listTeamLibrary", "read", async ({ collection, withVariables }) => {
  const all = await askLibrary(figma.teamLibrary.getAvailableLibraryVariableCollectionsAsync(), "the team library");
  const chosen = all.filter(
    ({ name, key }) => !collection || key === collection || name.toLowerCase() === collection.toLowerCase(),
  );
  if (collection && !chosen.length) {
    const hint = `Enabled for this file: ${all.map(({ name }) => name).join(", ") || "none"}.`;
    throw opError("NOT_FOUND", `The team library has no collection "${collection}".`, hint);
  }
  return Promise.all(
    chosen.map(async ({ name, key, libraryName }) => {
      const listing =
        withVariables && askLibrary(figma.teamLibrary.getVariablesInLibraryCollectionAsync(key), `"${name}"`);
      const variables = ((await listing) || []).map((/** @type {any} */ item) =>
        copyOfFields(item, ["name", "key", "resolvedType"]),
      );
      return { name, key, libraryName, variables };
    }),
  );
});

/**
 * @param {{key: string, type?: string}} params
 * @param {Call} call
 */
export async function importByKey({ key, type }, call) {
  if (!LIBRARY_KEY.test(key)) {
    throw opError(
      "BAD_ARGUMENT",
      `"${key}" is not a key.`,
      "A key is 40 hexadecimal digits; figma_library shows them.",
    );
  }
  const catalogues = [COMPONENT_CATALOGUE, STYLE_CATALOGUE, VARIABLE_CATALOGUE].filter(
    ({ kind }) => !type || kind === (type === "set" ? "component" : type),
  );
  const causes = [];
  for (const catalogue of catalogues) {
    try {
      const item = await findInCatalogue(catalogue, key, call, () => []);
      if (catalogue === COMPONENT_CATALOGUE)
        return Object.assign(describeComponent(setOrComponent(item)), { id: item.id });
      return {
        id: item.id,
        name: item.name,
        type: catalogue === STYLE_CATALOGUE ? item.type + "_STYLE" : item.resolvedType,
      };
    } catch (thrown) {
      if (reportOf(thrown).code !== "NOT_FOUND") throw thrown;
      causes.push(reportOf(thrown));
    }
  }
  throw opError("NOT_FOUND", causes.map(({ message }) => message).join(" "), causes[0].hint);
}

defineOp("import_by_key", "write", importByKey);

defineHelper("importComponent", (call) => (/** @type {string} */ reference) => {
  return findComponentOrSet(reference, call);
});

defineHelper(
  "instance",
  (call) => async (/** @type {any} */ component, /** @type {Props} */ properties, /** @type {Props} */ props) => {
    const main = await findComponent(referenceFrom(component), call);
    await loadFontsIfPresent(fontsBelow(main));
    return setFromScript(journalCreated(call, main.createInstance()), props, call, { properties });
  },
);
