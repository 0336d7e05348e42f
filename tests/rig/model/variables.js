// Resolving variables, and keeping the values of bound properties in step with them.
import { CORNERS, SIDES } from "./defaults.js";
import { alias, demand, file, isEqual } from "./file.js";
import { styleFor, isItalic } from "./fonts.js";
import { assign, closest, inherit, ownProps, walk } from "./layer.js";
import { isText, nameFrom, segments, styleRange, TEXT_BINDINGS } from "./text.js";

export const PAINTED = ["fills", "strokes", "effects", "layoutGrids"];
export const isAlias = (value) => value?.type === "VARIABLE_ALIAS";
const changed = new Set();

export function modeOf(collection, consumer) {
  const isMode = (id) => collection.props.modes.some((mode) => mode.modeId === id);
  const chooser =
    consumer?.family === "layer" &&
    closest(consumer, (above) => isMode(above.props.explicitVariableModes[collection.id]));
  return chooser ? chooser.props.explicitVariableModes[collection.id] : collection.props.defaultModeId;
}

/** The variables that an id leads through for a consumer, and the value at the end. */
export function trace(id, consumer) {
  const chain = [];
  let value = alias(id);
  while (isAlias(value)) {
    const variable = file.assets[value.id];
    if (!variable || chain.includes(variable)) return { chain, value: undefined };
    chain.push(variable);
    value = variable.props.valuesByMode[modeOf(variable.collection, consumer)];
  }
  return { chain, value };
}

export function typeOfField(field) {
  if (field === "color") return "COLOR";
  if (field === "visible") return "BOOLEAN";
  return ["characters", "fontFamily", "fontStyle"].includes(field) ? "STRING" : "FLOAT";
}

export function checkBinding(field, variable) {
  demand(variable && !variable.removed, `The variable bound to '${field}' does not exist`);
  const type = variable.props.resolvedType;
  demand(
    type === typeOfField(field) || (field === "characters" && type === "FLOAT"),
    `variable of resolved type '${type}' cannot be bound to field '${field}'`,
  );
}

/** The properties that a bound field sets. */
export function valuesFor(field, value, props) {
  const { family, style } = props.fontName;
  if (field === "fontFamily") return { fontName: { family: value, style } };
  if (field === "fontStyle") return { fontName: { family, style: value } };
  if (field === "fontWeight") return { fontName: { family, style: styleFor(family, value, isItalic(props.fontName)) } };
  if (field === "lineHeight" || field === "letterSpacing") return { [field]: { unit: "PIXELS", value } };
  if (field === "characters")
    return { characters: String(value), runs: null, ...(props.autoRename && { name: nameFrom(String(value)) }) };
  return { [field]: field === "opacity" ? Math.fround(Math.min(1, value / 100)) : value };
}

/** A paint, gradient stop, effect or layout grid with its bound fields filled in. */
export function resolveItem(item, valueOf) {
  if (item.gradientStops)
    return { ...item, gradientStops: item.gradientStops.map((stop) => resolveItem(stop, valueOf)) };
  for (const [field, { id }] of Object.entries(item.boundVariables ?? {})) {
    const value = valueOf(id);
    if (value === undefined) continue;
    if (item.type === "SOLID") item = { ...item, color: { r: value.r, g: value.g, b: value.b }, opacity: value.a };
    else if (field === "offsetX" || field === "offsetY")
      item = { ...item, offset: { ...item.offset, [field.at(-1).toLowerCase()]: value } };
    else item = { ...item, [field]: value };
  }
  return item;
}

export const aliasesIn = (items) =>
  items
    .flatMap((item) => [item, ...(item.gradientStops ?? [])])
    .flatMap((item) => Object.values(item.boundVariables ?? {}));
export const boundFields = (props) =>
  Object.keys(props)
    .filter((key) => key[0] === "$" && props[key])
    .map((key) => key.slice(1));

/** node.boundVariables: text fields and paints come as lists (T:SceneNodeMixin). */
export function boundVariables(layer) {
  const found = {};
  for (const field of boundFields(ownProps(layer))) found[field] = alias(layer.props[`$${field}`]);
  for (const key of PAINTED) if (aliasesIn(layer.props[key]).length) found[key] = aliasesIn(layer.props[key]);
  if (!isText(layer)) return found;
  const styles = segments(layer).map(({ style }) => style);
  for (const field of TEXT_BINDINGS) {
    const ids = [...new Set(styles.map((style) => style[`$${field}`]).filter(Boolean))];
    if (ids.length) found[field] = ids.map(alias);
  }
  const ranges = layer.props.runs ? styles.flatMap((style) => aliasesIn(style.fills)) : [];
  return ranges.length ? { ...found, textRangeFills: ranges } : found;
}

/** The fields that one binding stands for: corners and sides are bound one by one. */
export function expandField(layer, field) {
  if (field === "cornerRadius" && layer.has(CORNERS[0])) return CORNERS;
  return field === "strokeWeight" && layer.has(SIDES[0]) ? SIDES : [field];
}

export function bind(layer, field, variable) {
  for (const name of expandField(layer, field)) {
    const value = variable ? trace(variable.id, layer).value : undefined;
    const values = { ...(value !== undefined && valuesFor(name, value, layer.props)), [`$${name}`]: variable?.id };
    for (const key in values) assign(layer, key, values[key]);
  }
}

function refreshed(props, fields, lists, valueOf) {
  const values = {};
  for (const field of fields) {
    const value = valueOf(props[`$${field}`]);
    if (value !== undefined)
      Object.assign(values, valuesFor(field, value, { ...props, fontName: values.fontName ?? props.fontName }));
  }
  for (const key of lists) if (props[key]?.length) values[key] = props[key].map((item) => resolveItem(item, valueOf));
  return Object.fromEntries(Object.entries(values).filter(([key, value]) => !isEqual(props[key], value)));
}

/** Only bindings that lead through a variable that `matters` change, so recorded values stay as they are. */
function refresh(consumer, matters) {
  const valueOf = (id) => {
    const { chain, value } = trace(id, consumer);
    return chain.some(matters) ? value : undefined;
  };
  if (consumer.family === "style") {
    const values = refreshed(consumer.props, boundFields(consumer.props), [...PAINTED, "paints"], valueOf);
    for (const key in values) consumer.update(key, values[key]);
  } else if (consumer.props.runs) {
    for (const { start, end, style } of segments(consumer)) {
      const values = refreshed(
        style,
        TEXT_BINDINGS.filter((field) => style[`$${field}`]),
        ["fills"],
        valueOf,
      );
      if (Object.keys(values).length) styleRange(consumer, values, start, end, store);
    }
  } else {
    const values = refreshed(consumer.props, boundFields(ownProps(consumer)), PAINTED, valueOf);
    for (const key in values) store(consumer, key, values[key]);
  }
}

/** An instance resolves its own bindings, in its own modes. */
function store(layer, key, value) {
  const { mirrors } = layer;
  layer.mirrors = null;
  inherit(layer, key, value);
  layer.mirrors = mirrors;
}

export const refreshSubtree = (root) =>
  walk(root, (layer) => refresh(layer, (variable) => variable.collection.props.modes.length > 1));
export const variableChanged = (variable) => changed.add(variable);

/** Put off until a layer or style is read, so that setting thousands of values stays linear. */
export function refreshConsumers() {
  if (!changed.size) return;
  const batch = new Set(changed);
  changed.clear();
  for (const style of file.styles) refresh(style, (variable) => batch.has(variable));
  walk(file.root, (layer) => refresh(layer, (variable) => batch.has(variable)));
}
