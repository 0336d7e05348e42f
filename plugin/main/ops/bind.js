// The command bind_matching, which binds a variable or a style only where a layer already has its value.
// The values are compared here, as they are written, so a fix from an earlier check keeps what the person has changed.

import { defineOp, opError } from "../core/ops.js";
import { shouldYield, yieldToEditor } from "../core/pauses.js";
import { firstOf } from "../core/plain.js";
import { STYLE_SLOTS } from "../layers/properties.js";
import { isPendingDelete } from "../layers/pending-deletes.js";
import { ALL_TEXT_STYLE_FIELDS, TEXT_BINDINGS } from "../layers/text.js";
import { ancestorsOf, layersBelow, lockingInstance } from "../layers/tree.js";
import { findStyle, findVariable } from "../lookup/catalogues.js";
import { fontsOfText, loadFontsIfPresent } from "../lookup/fonts.js";
import { setProperties } from "../set/setter.js";
import { hasPaintedRanges } from "../set/text.js";
import { requireVariableType } from "../set/values.js";
import { watchLayer, whileWatching } from "../set/watches.js";
import { MIXED_PARTS, STYLE_BEHIND } from "../undo/values.js";
import { commandTargets } from "./targets.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */

/** @typedef {(node: any) => Props | null} Binder what to set on a layer; null if nothing there has the value */

/** @type {Record<string, string>} */
const BOUND_COLORS = { fill: "fills", color: "fills", stroke: "strokes", effects: "effects" };
/** @type {Record<string, string>} */
const BOUND_STYLES = {
  style: "textStyle",
  "fill-style": "fillStyle",
  "stroke-style": "strokeStyle",
  "effect-style": "effectStyle",
};
/** @type {Record<string, (node: any) => string[]>} */
const BOUND_NUMBERS = {
  radius: (node) => ("topLeftRadius" in node ? MIXED_PARTS.cornerRadius : ["cornerRadius"]),
  padding: () => ["paddingTop", "paddingRight", "paddingBottom", "paddingLeft"],
  gap: (node) =>
    node.layoutMode === "GRID"
      ? ["gridRowGap", "gridColumnGap"]
      : ["itemSpacing"].concat(node.layoutWrap === "WRAP" ? ["counterAxisSpacing"] : []),
};
const LISTED_BY_BIND = 20;
const NOT_COMPARED = ["boundVariables", "showShadowBehindNode"];

defineOp("bind_matching", "write", async (params, call) => {
  /** @type {Map<string, Binder>} */
  const binders = new Map();
  for (const [name, token] of Object.entries(params.set || {})) binders.set(name, await binderOf(name, token, call));
  if (!binders.size) throw opError("BAD_ARGUMENT", "set is empty.", 'Such as {"fill": "$brand"}.');
  const targets = await commandTargets(params, call);
  const isDeep = params.deep === undefined ? params.selector === undefined : params.deep;
  const nodes = isDeep ? withLayersBelow(targets, call) : targets;
  /** @type {Map<string, Set<string>>} for each target, the properties that nothing in it has matched */
  const unbound = new Map(targets.map((node) => [node.id, new Set(binders.keys())]));
  const bound = new Set();
  const notes = [];
  for (const [at, node] of nodes.entries()) {
    // Before the comparison, because the person may edit while a font loads.
    if (node.type === "TEXT") await loadFontsIfPresent(fontsOfText(node));
    for (const [name, binder] of binders) {
      const props = binder(node);
      const unkept = props && (await bindUnlessChanged(node, props, call));
      if (!unkept) continue;
      notes.push(...unkept.map((note) => `${node.id}: ${note}`));
      bound.add(node.id);
      for (const { id } of isDeep ? [node, ...ancestorsOf(node)] : [node]) {
        const left = unbound.get(id);
        if (left) left.delete(name);
      }
    }
    if (shouldYield(call)) await yieldToEditor(call, at, nodes.length);
  }
  const unmatched = [];
  /** @type {Record<string, string[]>} */
  const partly = {};
  for (const [id, left] of unbound) {
    if (left.size === binders.size) unmatched.push(id);
    else for (const name of left) (partly[name] = partly[name] || []).push(id);
  }
  /** @type {Props} */
  const result = { bound: bound.size };
  if (unmatched.length) result.unmatched = firstOf(unmatched, LISTED_BY_BIND);
  for (const [name, ids] of Object.entries(partly)) {
    result.unmatchedProperties = Object.assign({}, result.unmatchedProperties, {
      [name]: firstOf(ids, LISTED_BY_BIND),
    });
  }
  if (result.unmatched || result.unmatchedProperties) {
    notes.unshift("What is unmatched was left alone: it has another value, or is bound already.");
  }
  return Object.assign(result, notes.length ? { notes: firstOf(notes, LISTED_BY_BIND) } : {});
});

/**
 * The person can edit while the setter looks up the variable or the style.
 * @param {any} node
 * @param {Props} props
 * @param {Call} call
 * @returns {Promise<string[] | null>} what did not stick; null if the layer no longer has the value
 */
function bindUnlessChanged(node, props, call) {
  const watch = watchLayer(call, node, Object.keys(props));
  return whileWatching(call, [watch], "Send it again.", () => setProperties(node, props, call)).catch((thrown) => {
    if (watch.isChanged) return null;
    throw thrown;
  });
}

/**
 * Instances come last, so that they inherit what is bound in their component and need no override.
 * @param {any[]} targets
 * @param {Call} call
 * @returns {any[]} each once
 */
function withLayersBelow(targets, call) {
  const own = new Map();
  const inherited = new Map();
  for (const target of targets) {
    for (const node of [target].concat(layersBelow(target, null))) {
      if (isPendingDelete(call, node)) continue;
      (node.type === "INSTANCE" || lockingInstance(node) ? inherited : own).set(node.id, node);
    }
  }
  return [...own.values(), ...inherited.values()];
}

/**
 * @param {string} name a property, as markup spells it
 * @param {any} token
 * @param {Call} call
 * @returns {Promise<Binder>}
 */
async function binderOf(name, token, call) {
  const names = Object.keys(Object.assign({}, BOUND_COLORS, BOUND_NUMBERS, BOUND_STYLES));
  if (!names.includes(name) || typeof token !== "string") {
    const hint = `Give the name of a variable or a style for any of: ${names.join(", ")}.`;
    throw opError("BAD_ARGUMENT", `bind_matching cannot bind ${name} to ${JSON.stringify(token)}.`, hint);
  }
  const slot = BOUND_STYLES[name];
  if (slot) {
    const style = await findStyle(token, STYLE_SLOTS[slot].type, call);
    return (node) => (looksLikeStyle(node, slot, style) ? { [slot]: style.id } : null);
  }
  const variable = await findVariable(token, call);
  const type = BOUND_COLORS[name] ? "COLOR" : "FLOAT";
  requireVariableType(variable, [type]);
  if (type === "FLOAT") return (node) => numberBindings(node, BOUND_NUMBERS[name](node), variable);
  return (node) => {
    const isOtherUse = BOUND_COLORS[name] === "fills" && (name === "color") !== (node.type === "TEXT");
    return isOtherUse ? null : colorBindings(node, BOUND_COLORS[name], variable);
  };
}

/**
 * Compares as figma_check does: colours as their hex codes, and other numbers to a hundredth.
 * @param {any} value
 * @param {any} wanted may have fewer members
 * @param {string} [member]
 * @returns {boolean}
 */
function looksSame(value, wanted, member = "") {
  const steps = /^[rgb]$/.test(member) ? 255 : 100;
  if (typeof value === "number") return Math.round(value * steps) === Math.round(wanted * steps);
  if (!value || !wanted || typeof value !== "object") return value === wanted;
  if (member === "letterSpacing" && !value.value && !wanted.value) return true; // in any unit
  return (
    value.length === wanted.length &&
    Object.keys(wanted).every((key) => NOT_COMPARED.includes(key) || looksSame(value[key], wanted[key], key))
  );
}

/**
 * @param {any} node
 * @param {string} slot
 * @param {any} style
 */
function looksLikeStyle(node, slot, style) {
  const { field, values } = STYLE_SLOTS[slot];
  if (node[field] !== "") return false;
  if (values) {
    const items = style.paints || style.effects;
    return looksSame(node[values], items) && keepsVariables(node[values], items);
  }
  const own = node.boundVariables || {};
  return (
    looksSame(node.fontName, { family: style.fontName.family, style: style.fontName.style }) &&
    ALL_TEXT_STYLE_FIELDS.every((name) => looksSame(node[name], style[name], name)) &&
    TEXT_BINDINGS.every((name) =>
      [].concat(own[name] || []).every((alias) => keepsVariables(alias, (style.boundVariables || {})[name])),
    )
  );
}

/**
 * A style replaces the variables of what it covers, and with them what the layer looks like in other modes.
 * @param {any} value of the layer
 * @param {any} wanted the style's
 * @returns {boolean} whether the style has each of the value's variables, in the same place
 */
function keepsVariables(value, wanted) {
  if (!value || typeof value !== "object") return true;
  if (value.type === "VARIABLE_ALIAS") return Boolean(wanted) && wanted.id === value.id;
  return Object.keys(value).every((key) => keepsVariables(value[key], wanted && wanted[key]));
}

/**
 * @param {any} node
 * @param {string[]} fields
 * @param {Variable} variable
 * @returns {Props | null}
 */
function numberBindings(node, fields, variable) {
  const bound = node.boundVariables || {};
  const matching = fields.filter(
    (field) => field in node && !bound[field] && looksSame(node[field], variable.resolveForConsumer(node).value),
  );
  return matching.length
    ? Object.assign({}, ...matching.map((field) => ({ [field]: { variable: variable.id } })))
    : null;
}

/**
 * @param {any} node
 * @param {string} field fills, strokes or effects
 * @param {Variable} variable
 * @returns {Props | null}
 */
function colorBindings(node, field, variable) {
  if (!node[field]) return null;
  const wanted = Object.assign({ a: 1 }, variable.resolveForConsumer(node).value);
  /** @type {(items: readonly any[]) => any[] | null} of paints, gradient stops or effects */
  const withVariable = (items) => {
    const made = items.map((item) => {
      const gradientStops = item.gradientStops && withVariable(item.gradientStops);
      if (gradientStops) return Object.assign({}, item, { gradientStops });
      const isRaw = item.color && !(item.boundVariables && item.boundVariables.color);
      if (!isRaw || !looksSame(Object.assign({ a: item.opacity }, item.color), wanted)) return item;
      const bound = Object.assign({}, item, { color: { variable: variable.id } });
      delete bound.opacity; // the variable brings it
      return bound;
    });
    return made.some((item, at) => item !== items[at]) ? made : null;
  };
  if (node.type === "TEXT" && field === "fills" && hasPaintedRanges(node)) {
    const ranges = /** @type {TextNode} */ (node)
      .getStyledTextSegments(["fills", "fillStyleId"])
      .map(({ start, end, fills, fillStyleId }) => ({ start, end, fills: !fillStyleId && withVariable(fills) }))
      .filter(({ fills }) => fills);
    return ranges.length && !node.hasMissingFont ? { ranges } : null;
  }
  const bound = !node[STYLE_BEHIND[field][0]] && withVariable(node[field]);
  return bound ? { [field]: bound } : null;
}
