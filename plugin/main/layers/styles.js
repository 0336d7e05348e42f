// Which styles give a layer one of its properties.

import { STYLE_SLOTS } from "./properties.js";
import { TEXT_BINDINGS, TEXT_STYLE_FIELDS } from "./text.js";

/** @param {string} name of a property, as Figma reports or binds it */
export const isSetByTextStyle = (name) =>
  ["textStyleId", "fontName", "styledTextSegments", ...TEXT_STYLE_FIELDS, ...TEXT_BINDINGS].includes(name);

/**
 * @param {string} name of a property
 * @returns {string} the field that holds the id of its style; else the name itself
 */
export function styleFieldOf(name) {
  const slot = Object.values(STYLE_SLOTS).find(({ values }) => values === name);
  return isSetByTextStyle(name) ? "textStyleId" : slot ? slot.field : name;
}

/**
 * @param {any} node
 * @param {string} name of a property
 * @returns {string[]} the styles that give the layer, or a part of its text, that property
 */
export function styleIdsBehind(node, name) {
  const field = styleFieldOf(name);
  if (!field.endsWith("StyleId") || !(field in node)) return [];
  const parts = node[field] === figma.mixed ? node.getStyledTextSegments([field]) : [node];
  return parts.map((/** @type {any} */ part) => part[field]).filter(Boolean);
}
