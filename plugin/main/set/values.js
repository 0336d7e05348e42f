// Turns the names in a set of properties into the variables, styles and components that they mean.
// Nothing here changes the document, so a wrong name fails before the first write.

import { colorFrom, withBoundColors, withoutAlpha } from "../core/colors.js";
import { opError, reportOf } from "../core/ops.js";
import { STYLE_SLOTS } from "../layers/properties.js";
import {
  VARIABLE_CATALOGUE,
  defaultValueOf,
  findCollection,
  findComponent,
  findModeId,
  findStyle,
  findVariable,
} from "../lookup/catalogues.js";
import { imageFromBytes } from "../lookup/images.js";
import { oncePerCall } from "../lookup/names.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */
/** @import { Write } from "./setter.js" */

/** @type {Map<string, (value: any, call: Call) => Promise<any>>} */
const PROP_RESOLVERS = new Map();
for (const name of ["fills", "strokes", "textFills", "backgrounds"]) PROP_RESOLVERS.set(name, resolveSizelessPaints);
PROP_RESOLVERS.set("effects", resolveEffects);
PROP_RESOLVERS.set("addEffects", resolveEffects);
PROP_RESOLVERS.set("layoutGrids", resolveLayoutGrids);
PROP_RESOLVERS.set("modes", resolveModes);
for (const name of ["ranges", "tints"]) {
  PROP_RESOLVERS.set(name, (parts, call) =>
    Promise.all(parts.map((/** @type {Props} */ part) => resolveProps(part, call))),
  );
}
PROP_RESOLVERS.set("component", async (component, call) =>
  typeof component === "string"
    ? oncePerCall(call, "main " + component, () => findComponent(component, call))
    : component,
);

/**
 * `missing` has the variables and styles that the file lacks, for which the values given beside them were written.
 * @typedef {{missing: Set<string>, variables: Map<string, Variable>, pictures: Map<Uint8Array, {hash: string, width: number, height: number, note: string}>}} Substitutions
 */

/** Bound paints that were given an opacity of their own, which Figma may replace with the variable's. */
export const FADED_PAINTS = new WeakSet();

/** @type {WeakMap<Call, Substitutions>} */
export const SUBSTITUTIONS = new WeakMap();

/** @param {Call} call */
export function substitutionsOf(call) {
  const made = SUBSTITUTIONS.get(call) || { missing: new Set(), variables: new Map(), pictures: new Map() };
  SUBSTITUTIONS.set(call, made);
  return made;
}

/**
 * @param {Uint8Array} bytes
 * @param {Call} call
 */
async function hashOfAsset(bytes, call) {
  const { pictures } = substitutionsOf(call);
  const picture = pictures.get(bytes) || (await imageFromBytes(bytes));
  pictures.set(bytes, picture);
  return picture.hash;
}

/**
 * @param {Props} given
 * @param {Call} call
 * @returns {Promise<Props>} a copy, with each variable that stood for a whole value under `boundVariables`,
 * and the size that a read gave for it under `expected`
 */
export async function resolveProps(given, call) {
  /** @type {Props} */
  const props = {};
  for (const name in given) {
    const value = given[name];
    if (value === undefined) continue;
    const resolver = PROP_RESOLVERS.get(name);
    if (resolver === resolveSizelessPaints && Array.isArray(value) && value.every(isPlainPaint)) props[name] = value;
    else if (resolver) props[name] = await resolver(value, call);
    else if (name in STYLE_SLOTS || name.endsWith("StyleId")) await resolveStyle(props, given, name, call);
    else if (typeof value !== "object" || !value) props[name] = value;
    else if (name === "boundVariables" || (value.variable && name !== "properties")) {
      await resolveBindings(props, name === "boundVariables" ? value : { [name]: value }, call);
    } else if (name !== "styleValues") props[name] = value;
  }
  return props;
}

/**
 * @param {Props} props receives each variable, or else the value that a read gave for it
 * @param {Props} bindings by field; null unbinds
 * @param {Call} call
 */
async function resolveBindings(props, bindings, call) {
  for (const [field, wanted] of Object.entries(bindings)) {
    const variable = wanted && (await variableOrFallback(wanted, call));
    if (variable && (field === "width" || field === "height"))
      props.expected = Object.assign(props.expected || {}, { [field]: wanted.value });
    if (wanted && !variable) props[field] = wanted.value;
    else props.boundVariables = Object.assign(props.boundVariables || {}, { [field]: variable });
  }
}

/**
 * @param {Props} props receives the style, or else the values that a read gave for it
 * @param {Props} given
 * @param {string} key scripts use the Plugin API's `fillStyleId` and kin, which cannot be assigned
 * @param {Call} call
 */
export async function resolveStyle(props, given, key, call) {
  const name = key.replace(/Id$/, "");
  const reference = given[key] && (given[key].id || given[key]);
  const fallback = given.styleValues && given.styleValues[name];
  const { type } = STYLE_SLOTS[name];
  const lookup = reference && oncePerCall(call, `${type} style ${reference}`, () => findStyle(reference, type, call));
  const style = await (lookup && fallback ? orMissing(lookup, reference, call) : lookup);
  if (style || !reference) props[name] = style;
  else
    for (const [field, value] of Object.entries(await resolveProps(fallback, call))) {
      if (field === "boundVariables") props[field] = Object.assign(value, props[field]);
      else if (!(field in given)) props[field] = value;
    }
}

/**
 * @template T
 * @param {Promise<T>} lookup
 * @param {string} name
 * @param {Call} call
 * @returns {Promise<T | null>}
 */
function orMissing(lookup, name, call) {
  return lookup.catch((thrown) => {
    if (reportOf(thrown).code !== "NOT_FOUND") throw thrown;
    substitutionsOf(call).missing.add(name);
    return null;
  });
}

/**
 * @param {any} wanted a name, `{variable: name, value?: fallback}`, an alias or a variable
 * @param {Call} call
 * @returns {Promise<Variable | null>} null if the file lacks it and there is a fallback
 */
export function variableOrFallback(wanted, call) {
  const isSymbolic = typeof wanted === "object" && "variable" in wanted;
  const reference = isSymbolic ? wanted.variable : wanted.id || wanted;
  const lookup = oncePerCall(call, "variable " + reference, () => findVariable(reference, call));
  return isSymbolic && wanted.value !== undefined ? orMissing(lookup, "$" + reference, call) : lookup;
}

/**
 * @param {Variable} variable
 * @param {VariableResolvedDataType[]} types the usual one first
 */
export function requireVariableType({ name, resolvedType }, types) {
  if (types.includes(resolvedType)) return;
  const message = `The variable "${name}" holds a ${resolvedType}, and this needs a ${types[0]}.`;
  throw opError("WRONG_TYPE", message, VARIABLE_CATALOGUE.hint);
}

/**
 * @param {any} wanted
 * @param {VariableResolvedDataType} type
 * @param {Call} call
 * @returns {Promise<{variable: Variable | null, value: any}>} the value stands in until Figma resolves the variable
 */
async function typedVariable(wanted, type, call) {
  const variable = await variableOrFallback(wanted, call);
  if (variable) requireVariableType(variable, [type]);
  if (variable) substitutionsOf(call).variables.set(variable.id, variable);
  const value = variable
    ? await oncePerCall(call, "value " + variable.id, () => defaultValueOf(variable).catch(() => wanted.value))
    : wanted.value;
  if (type === "FLOAT") return { variable, value: typeof value === "number" ? value : 1 };
  return { variable, value: value && "r" in value ? colorFrom([value]) : { r: 0, g: 0, b: 0, a: 1 } };
}

/** @param {any} paint */
export function isPlainPaint(paint) {
  return paint.type === "SOLID" && Boolean(paint.color) && !paint.color.variable;
}

/**
 * @param {any} paints a list of paints, or one
 * @param {Call} call
 * @returns {Promise<any[]>} a gradient may keep an `angle`, which `paintsForSize` turns into a transform
 */
async function resolveSizelessPaints(paints, call) {
  const resolved = [];
  for (let paint of Array.isArray(paints) ? paints : [paints]) {
    if (paint.color && paint.color.variable) {
      const wanted = paint;
      paint = await oncePerCall(call, "paint " + JSON.stringify(wanted), async () => {
        const { variable, value } = await typedVariable(wanted.color, "COLOR", call);
        const plain = Object.assign({}, wanted, { color: withoutAlpha(value) });
        if (!variable) return Object.assign({ opacity: value.a }, plain);
        const bound = figma.variables.setBoundVariableForPaint(plain, "color", variable);
        // A read gives the variable's own alpha as the opacity.
        if (wanted.opacity === undefined || wanted.opacity === (wanted.color.value || {}).a) return bound;
        const faded = Object.assign({}, bound, { opacity: wanted.opacity });
        FADED_PAINTS.add(faded);
        return faded;
      });
    } else if (paint.gradientStops) {
      const gradientStops = await Promise.all(
        paint.gradientStops.map((/** @type {any} */ stop) => resolveStop(stop, call)),
      );
      paint = Object.assign({}, paint, { gradientStops });
    } else if (paint.asset !== undefined) {
      paint = Object.assign({}, paint, { imageHash: await hashOfAsset(call.assets[paint.asset], call) });
      delete paint.asset;
    }
    resolved.push(paint);
  }
  return resolved;
}

/**
 * Resolves the paints of a style, which has no size, so a gradient's angle is taken in a square.
 * @param {any} paints
 * @param {Call} call
 * @returns {Promise<Paint[]>}
 */
export async function resolvePaints(paints, call) {
  return paintsForSize(await resolveSizelessPaints(paints, call), { width: 1, height: 1 });
}

/**
 * @param {any} stop
 * @param {Call} call
 */
async function resolveStop(stop, call) {
  if (!stop.color.variable) return stop;
  const { variable, value } = await typedVariable(stop.color, "COLOR", call);
  if (!variable) return { position: stop.position, color: value };
  return {
    position: stop.position,
    color: value,
    boundVariables: { color: figma.variables.createVariableAlias(variable) },
  };
}

/** @param {any} paint */
export function hasAngle(paint) {
  return paint.angle !== undefined;
}

/**
 * On a layer from before the call, Figma draws the colour that a bound paint carries, and not its variable's.
 * @param {any[]} paints
 * @param {Write} write
 * @returns {Paint[]}
 */
export function paintsToWrite(paints, { node, call, isFresh }) {
  const sized = paintsForSize(paints, node);
  if (isFresh || !("resolvedVariableModes" in node)) return sized;
  return withBoundColors(sized, node, substitutionsOf(call).variables);
}

/**
 * A CSS angle means a different transform for each shape of box.
 * @param {any[]} paints
 * @param {{width: number, height: number}} box
 * @returns {Paint[]}
 */
function paintsForSize(paints, box) {
  if (!paints.some(hasAngle)) return paints;
  const [width, height] = [box.width || 1, box.height || 1];
  return paints.map((paint) => {
    if (!hasAngle(paint)) return paint;
    const [sin, cos] = [Math.sin, Math.cos].map((ratio) => ratio((paint.angle * Math.PI) / 180));
    const length = Math.abs(width * sin) + Math.abs(height * cos);
    const rows = [
      [(width * sin) / length, (-height * cos) / length],
      [(width * cos) / length, (height * sin) / length],
    ];
    const sized = Object.assign({}, paint, { gradientTransform: rows.map(([a, b]) => [a, b, (1 - a - b) / 2]) });
    delete sized.angle;
    return sized;
  });
}

/**
 * @param {any} item an effect or a layout grid, any member of which may be `{variable}`
 * @param {(item: any, field: any, variable: Variable) => any} bind
 * @param {Call} call
 */
async function resolveMembers(item, bind, call) {
  /** @type {Array<[string, Variable]>} */
  const bindings = [];
  /** @type {(field: string, value: any) => Promise<any>} */
  const plainValue = async (field, value) => {
    if (!value || !value.variable) return value;
    const found = await typedVariable(value, field === "color" ? "COLOR" : "FLOAT", call);
    if (found.variable) bindings.push([field, found.variable]);
    return found.value;
  };
  const plain = Object.assign({}, item);
  for (const field in item) plain[field] = await plainValue(field, item[field]);
  if (item.offset && item.offset.x !== undefined) {
    plain.offset = { x: await plainValue("offsetX", item.offset.x), y: await plainValue("offsetY", item.offset.y) };
  }
  const { boundVariables } = bindings.reduce((bound, [field, variable]) => bind(bound, field, variable), plain);
  // Only the bindings are taken, since binding a shadow resets its spread.
  return bindings.length ? Object.assign(plain, { boundVariables }) : plain;
}

/**
 * @param {any[]} effects
 * @param {Call} call
 * @returns {Promise<Effect[]>}
 */
function resolveEffects(effects, call) {
  /** @type {VariablesAPI["setBoundVariableForEffect"]} */
  const bind = (effect, field, variable) => figma.variables.setBoundVariableForEffect(effect, field, variable);
  return Promise.all(effects.map((effect) => resolveMembers(effect, bind, call)));
}

/**
 * @param {any[]} grids
 * @param {Call} call
 * @returns {Promise<LayoutGrid[]>}
 */
function resolveLayoutGrids(grids, call) {
  /** @type {VariablesAPI["setBoundVariableForLayoutGrid"]} */
  const bind = (grid, field, variable) => figma.variables.setBoundVariableForLayoutGrid(grid, field, variable);
  // JSON cannot hold Infinity, which is Figma's automatic count.
  const counted = grids.map((grid) => (grid.count === -1 ? Object.assign({}, grid, { count: Infinity }) : grid));
  return Promise.all(counted.map((grid) => resolveMembers(grid, bind, call)));
}

/**
 * @param {Record<string, string | null>} modes
 * @param {Call} call
 */
export function resolveModes(modes, call) {
  return Promise.all(
    Object.entries(modes).map(async ([name, mode]) => {
      const collection = await findCollection(name, call);
      const inherits = !mode || (mode === "auto" && !collection.modes.some((known) => known.name === mode));
      return { collection, modeId: inherits ? null : findModeId(collection, mode) };
    }),
  );
}
