// Picks among the outcomes that figloop/write/choices.py has worked out for layers that it could not see.

import { opError } from "../core/ops.js";
import { hasAutoLayout, ignoresGap, isInFlow, sizingOf } from "../layers/auto-layout.js";
import { cachedType } from "../layers/things.js";
import { valueHolds } from "./check.js";
import { resolveProps } from "./values.js";
/** @import { Props } from "../layers/properties.js" */
/** @import { Write } from "./setter.js" */

/** @typedef {{facts: string[], cases: Case[]}} Choice */

/**
 * @typedef {object} Case
 * @property {Array<Array<string | boolean>>} when the answers to the facts for which it applies
 * @property {{code: string, message: string, hint: string}} [error] refuses the write
 * @property {string[]} [unlessHeld] there is no error if the layer has these properties' values already
 * @property {string[]} [drop] properties not to write
 * @property {Props} [set] properties to write as well, not yet resolved
 * @property {string[]} [pin] fields to write with their present value, unless a variable drives them
 * @property {string[]} [notes] for the agent
 */

/** @type {Record<string, (node: any) => unknown>} */
const LAYER_FACTS = {
  type: (node) => cachedType(node),
  layout: (node) => "layoutMode" in node && node.layoutMode,
  wraps: (node) => "layoutWrap" in node && node.layoutWrap === "WRAP",
  ignoresGap,
  parentLayout: ({ parent }) => (hasAutoLayout(parent) ? parent.layoutMode : "NONE"),
  // Only in a column that does not take its width from its layers.
  columnAlign: (node) =>
    isInFlow(node) &&
    node.parent.layoutMode === "VERTICAL" &&
    sizingOf(node.parent, "layoutSizingHorizontal") !== "HUG" &&
    node.parent.counterAxisAlignItems,
  strokedSides: (node) =>
    "strokeTopWeight" in node &&
    node.strokes.some((/** @type {Paint} */ paint) => paint.visible !== false) &&
    ["Top", "Right", "Bottom", "Left"].map((side) => Number(node[`stroke${side}Weight`] > 0)).join(""),
};

/**
 * @param {any} node
 * @param {Choice[]} [choices]
 * @returns {Case[]} those that apply to the layer
 */
export function casesFor(node, choices = []) {
  const applying = [];
  for (const { facts, cases } of choices) {
    const answers = facts.map((fact) => LAYER_FACTS[fact](node)).join();
    applying.push(...cases.filter(({ when }) => when.some((each) => each.join() === answers)));
  }
  return applying;
}

/**
 * @param {Write} write its `props` are replaced by a copy without `choices` and `spellings`
 */
export async function applyChoices(write) {
  const { node, call } = write;
  const props = (write.props = Object.assign({}, write.props));
  const bound = Object.assign({}, props.boundVariables);
  const opaque = (/** @type {any} */ item) => (item.type ? Object.assign({ opacity: 1 }, item) : item);
  const isHeld = (/** @type {string} */ name) => valueHolds(node[name], props[name].map(opaque), 1e-3);
  for (const { error, unlessHeld, drop = [], set = {}, pin = [], notes = [] } of casesFor(node, props.choices)) {
    if (error && !(unlessHeld && unlessHeld.every(isHeld))) throw opError(error.code, error.message, error.hint);
    for (const name of drop.concat(Object.keys(set))) for (const holder of [props, bound]) delete holder[name];
    const added = await resolveProps(set, call);
    Object.assign(props, added);
    Object.assign(bound, added.boundVariables);
    for (const name of pin) if (!(node.boundVariables || {})[name]) props[name] = node[name];
    write.notes.push(...notes);
  }
  for (const name of ["choices", "spellings", "boundVariables"]) delete props[name];
  if (Object.keys(bound).length) props.boundVariables = bound;
}
