// Tells what an instance has of its own from what only follows its main component. Figma does not list every override.

import { setOrComponent } from "../layers/components.js";
import { idInComponent } from "../layers/tree.js";
import { fontsBelow, loadFontsIfPresent } from "../lookup/fonts.js";
import { ARRANGED_FIELD, mayShowAs } from "./fields.js";
import { fingerprintFields } from "./fingerprints.js";
import { layersInside } from "./journal.js";
import { overridesOf } from "./overrides.js";
import { differingKeys, readFields } from "./values.js";

/** An instance and its main component differ in these with no override. */
const OWN_TO_INSTANCE =
  /^(type|name|visible|locked|constraints|component(Id|PropertyDefinitions)|exposedInstances|isExposedInstance|exportSettings)$/;
/** An export has been seen to lack these, so they are compared on the layers themselves. */
const LACKING_IN_EXPORT = `explicitVariableModes boundVariables minWidth maxWidth minHeight maxHeight fillStyleId
  strokeStyleId effectStyleId gridStyleId textStyleId`.split(/\s+/);

const SIZE_FIELD = /^(width|height|layoutSizing.*|.*SizingMode)$/;
/** Figma lists no override of these. */
const GRID_SETTING = /^grid(Row|Column)s?(Gap|Count|Siz)/;

/**
 * @param {any} instance
 * @returns {Promise<(id: string, field: string) => boolean>} whether a field of it, or in it, only follows the component
 */
export async function inheritanceOf(instance) {
  const [main, listed] = [await instance.getMainComponentAsync(), overridesOf(instance)];
  const swaps = new Map();
  const unlisted = await unlistedOverrides(instance, listed, swaps);
  const definitions = main ? readFields(setOrComponent(main), ["componentPropertyDefinitions"]) : {};
  return (id, field) => {
    if (id === instance.id && field.startsWith("componentProperties ")) {
      const present = instance.componentProperties[field.slice(field.indexOf(" ") + 1)];
      const definition = definitions[field.replace("Properties", "PropertyDefinitions")];
      return !present || (Boolean(definition) && JSON.parse(definition).defaultValue === present.value);
    }
    if (!unlisted || swaps.has(id) || unlisted.includes(`${id} ${field.split(" ")[0]}`)) return false;
    // That comparison leaves out what layout arranges, and what an instance has of its own.
    const isRoot = id === instance.id;
    const isOwn = SIZE_FIELD.test(field)
      ? isRoot && instance[field] !== main[field]
      : isRoot && (ARRANGED_FIELD.test(field) || OWN_TO_INSTANCE.test(field));
    if (isOwn || field === "parent" || field === "children") return false;
    return !listed.some((pair) => pair.startsWith(id + " ") && mayShowAs(field, pair.split(" ")[1]));
  };
}

/**
 * Compares the instance with its main component. It also loads the fonts.
 * @param {any} instance
 * @param {string[]} listed
 * @param {Map<string, ComponentNode>} [swaps] gets, by id, the component of each nested instance that was swapped
 * @param {string[]} [asSwapped] nested instances to compare with their own main components in any case
 * @returns {Promise<string[] | null>} as `overridesOf`; null if the instance has other layers, as in a filled slot
 */
export async function unlistedOverrides(instance, listed, swaps = new Map(), asSwapped = []) {
  /** @type {Map<string, any>} */
  const layers = new Map();
  /** @param {any} root */
  const exportOf = async (root) => {
    const exported = root && (await root.exportAsync({ format: "JSON_REST_V1" }).catch(() => null));
    if (!exported) return null;
    for (const layer of [root, ...layersInside(root)]) layers.set(layer.id, layer);
    await loadFontsIfPresent(fontsBelow(root));
    return exported.document;
  };
  const [ours, theirs] = await Promise.all([exportOf(instance), instance.getMainComponentAsync().then(exportOf)]);
  /** @type {string[]} */
  const unlisted = [];
  /** @type {(json: any, source: any) => Promise<boolean>} */
  const compare = async (json, source) => {
    const isRoot = json === ours;
    if (!isRoot && idInComponent(json) !== idInComponent(source)) return false;
    const isSwapped = !isRoot && (json.componentId !== source.componentId || asSwapped.includes(json.id));
    if (isSwapped) {
      const main = await layers.get(json.id).getMainComponentAsync();
      swaps.set(json.id, main);
      unlisted.push(...["name", "visible", "componentProperties"].map((field) => `${json.id} ${field}`));
      if (!(source = await exportOf(main))) return false;
    }
    const properties = listed.filter((pair) => pair.startsWith(json.id + " ")).map((pair) => pair.split(" ")[1]);
    const [one, other] = [json, source].map((each) =>
      Object.assign(fingerprintFields({ json: each, parent: {} }), readFields(layers.get(each.id), LACKING_IN_EXPORT)),
    );
    for (const field of differingKeys(one, other).map((key) => key.split(" ")[0])) {
      const isOwn = (isRoot || isSwapped) && OWN_TO_INSTANCE.test(field);
      const isFree =
        field === "id" || ARRANGED_FIELD.test(field) || isOwn || (isSwapped && field.endsWith("References"));
      // Variable modes are in no list of overrides.
      const isListed = field !== "explicitVariableModes" && properties.some((name) => mayShowAs(field, name));
      if (GRID_SETTING.test(field) || !(isFree || isListed)) unlisted.push(`${json.id} ${field}`);
    }
    const [children, sources] = [json.children || [], source.children || []];
    if (children.length !== sources.length) return false;
    for (const [at, child] of children.entries()) if (!(await compare(child, sources[at]))) return false;
    return true;
  };
  return ours && theirs && (await compare(ours, theirs)) ? unlisted : null;
}
