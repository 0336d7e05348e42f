// Variants and component properties (T:ComponentPropertiesMixin, T:InstanceNode).
import { keyFor } from "./assets.js";
import { alias, demand, file, mapValues, pick } from "./file.js";
import { mainOf, swap } from "./instances.js";
import { assign } from "./layer.js";
import { setCharacters } from "./text.js";
import { isAlias, trace } from "./variables.js";

export const keyOf = (component) => component.key ?? keyFor(component.id);
export const setOf = (component) => (component.parent?.type === "COMPONENT_SET" ? component.parent : null);
export const definerOf = (component) => setOf(component) ?? component;

/** The pairs of a name such as "Size=Small, State=Hover", or null. */
export function parseVariant(name) {
  const pairs = name.split(",").map((part) => part.split("=").map((side) => side.trim()));
  return pairs.every((pair) => pair.length === 2 && pair[0] && pair[1]) ? Object.fromEntries(pairs) : null;
}

export const variantName = (values) =>
  Object.entries(values)
    .map((pair) => pair.join("="))
    .join(", ");

/** Each variant's values, or null when names are malformed, inconsistent or repeated. */
export function variantsOf(set) {
  const variants = set.children.map((component) => parseVariant(component.props.name));
  if (variants.includes(null)) return null;
  const sorted = variants.map((values) => Object.entries(values).sort());
  const namesAgree = new Set(sorted.map((pairs) => pairs.map(([name]) => name).join())).size === 1;
  return namesAgree && new Set(sorted.map(String)).size === variants.length ? variants : null;
}

/** The top-left variant (T:defaultVariant). */
export const defaultVariant = (set) =>
  set.children.reduce((best, next) => ((next.props.y - best.props.y || next.props.x - best.props.x) < 0 ? next : best));

export function variantOptions(set) {
  const variants = variantsOf(set);
  demand(variants, "Component set has existing errors");
  return mapValues(variants[0], (_, name) => [...new Set(variants.map((values) => values[name]))]);
}

export function definitionsOf(definer) {
  if (definer.type !== "COMPONENT_SET") return definer.props.definitions;
  const choices = variantOptions(definer);
  const first = parseVariant(defaultVariant(definer).props.name);
  return {
    ...definer.props.definitions,
    ...mapValues(choices, (values, name) => ({ type: "VARIANT", defaultValue: first[name], variantOptions: values })),
  };
}

/** The layers of a component or instance that a property drives, as [layer, field]. */
export function consumersOf(root, key) {
  return root.children.flatMap((child) => [
    ...Object.entries(child.props.componentPropertyReferences)
      .filter(([, name]) => name === key)
      .map(([field]) => [child, field]),
    ...(child.children && child.type !== "INSTANCE" ? consumersOf(child, key) : []),
  ]);
}

export function drive(layer, field, value) {
  if (isAlias(value)) value = trace(value.id, layer).value;
  if (field === "characters" && layer.props.characters !== value) setCharacters(layer, String(value));
  if (field === "visible") assign(layer, "visible", value);
  if (field === "mainComponent" && file.layers[value]) swap(layer, file.layers[value]);
}

export function applyProperties(instance, values = instance.props.propertyValues) {
  for (const [key, value] of Object.entries(values)) {
    for (const [layer, field] of consumersOf(instance, key)) drive(layer, field, value);
  }
}

export function propertiesOf(instance) {
  const main = mainOf(instance);
  const set = setOf(main);
  demand(!set || variantsOf(set), "Component set for node has existing errors");
  const own = mapValues(definerOf(main).props.definitions, (definition, key) => {
    const value = instance.props.propertyValues[key] ?? definition.defaultValue;
    const bound = isAlias(value) && {
      value: trace(value.id, instance).value,
      boundVariables: { value: alias(value.id) },
    };
    return { type: definition.type, value, ...pick(definition, ["preferredValues"]), ...bound };
  });
  return { ...own, ...(set && mapValues(parseVariant(main.props.name), (value) => ({ type: "VARIANT", value }))) };
}
