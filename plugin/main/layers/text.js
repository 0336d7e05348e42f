// Where a layer keeps its text, and the fields that can differ from one run of the text to the next.

import { fieldList } from "../core/plain.js";
import { cachedType } from "./things.js";

/** Each can be set on the whole text, or on a range through its `setRange` method. */
export const RUN_FIELDS = fieldList(`fontSize lineHeight letterSpacing textCase textDecoration paragraphSpacing
  paragraphIndent listSpacing hyperlink`);

export const RANGE_ONLY_FIELDS = ["listOptions", "indentation"];

/** Markup has no spelling for these. They read as null where there is no underline. */
export const UNDERLINE_FIELDS = ["Style", "Color", "Thickness", "Offset"].map((part) => "textDecoration" + part);

export const TEXT_BINDINGS = fieldList(`fontFamily fontStyle fontWeight fontSize lineHeight letterSpacing
  paragraphSpacing paragraphIndent`);

/** The styling of a run that must survive a change of words, or a rollback. @type {any[]} */
export const KEPT_SEGMENT_FIELDS = ["textStyleId", "fontName", "fills", "fillStyleId", "boundVariables"].concat(
  RUN_FIELDS,
  RANGE_ONLY_FIELDS,
  UNDERLINE_FIELDS,
);

/**
 * The part of a layer that holds its text: the layer itself, or a FigJam sublayer.
 * @param {any} node
 * @param {string} [type]
 * @returns {TextNode | null}
 */
export function textPartOf(node, type = cachedType(node)) {
  if (type === "TEXT" || type === "TEXT_PATH") return node;
  return ["STICKY", "SHAPE_WITH_TEXT", "CONNECTOR", "TABLE_CELL"].includes(type) ? node.text : null;
}

/** What every text style holds besides its font. */
export const TEXT_STYLE_FIELDS = fieldList(`fontSize lineHeight letterSpacing textCase textDecoration paragraphSpacing
  paragraphIndent`);

/** All that a text style can hold besides its font. */
export const ALL_TEXT_STYLE_FIELDS = TEXT_STYLE_FIELDS.concat(
  fieldList("listSpacing leadingTrim hangingPunctuation hangingList textWrapStyle"),
);

/**
 * @param {any} node
 * @returns {string | null} the words of a text, sticky, shape, connector, code block or table
 */
export function layerText(node) {
  const type = node.type;
  if (type === "CODE_BLOCK") return node.code;
  if (type === "TABLE") {
    const row = (/** @type {number} */ index) =>
      Array.from({ length: node.numColumns }, (_, column) => node.cellAt(index, column).text.characters).join("\t");
    return Array.from({ length: node.numRows }, (_, index) => row(index)).join("\n");
  }
  const part = textPartOf(node, type);
  return part && part.characters;
}
