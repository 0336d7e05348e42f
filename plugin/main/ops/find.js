// figma_find: the selector engine, with type, name and text as shorthands, and a page of hits.

import { defineOp, opError } from "../core/ops.js";
import { resolveTargets } from "../layers/nodes.js";
import { isPendingDelete } from "../layers/pending-deletes.js";
import { layerText } from "../layers/text.js";
import { layerAndAncestors, unlessUnreadable } from "../layers/tree.js";
import { LAYER_TYPES, layerTypeNamed, parseSelector } from "../select/parse.js";
import { comparableText, compilePattern } from "../select/pattern.js";
import { isStillThere, scanLayers } from "../select/selector.js";
import { findPage } from "../lookup/pages.js";
/** @import { LayerTest } from "../select/parse.js" */

export const EXCERPT_LENGTH = 120;
export const PATH_NAME_LENGTH = 40;
const PATH_MAX_LEVELS = 12;
const TYPES_WITH_TEXT = ["TEXT", "TEXT_PATH", "STICKY", "SHAPE_WITH_TEXT", "CONNECTOR", "CODE_BLOCK", "TABLE"];

defineOp("find", "read", async (params, call) => {
  const selector = parseSelector(params.selector === undefined ? "*" : params.selector);
  const types = params.type ? params.type.map(findableType) : null;
  const name = params.name === undefined ? null : searchPattern(params.name);
  const text = params.text === undefined ? null : searchPattern(params.text);
  const fits = (/** @type {BaseNode} */ node) =>
    (!name || name.test(node.name)) && (!text || text.test(layerText(node)));

  /** @type {BaseNode[]} */
  let roots = params.allPages ? [figma.root] : [await findPage(params.page)];
  if (params.nodeId) roots = await resolveTargets(params.nodeId);
  /** @type {string[] | null} */
  const wanted = types || selector.types || (text && TYPES_WITH_TEXT);
  const layerTypes = wanted && wanted.filter((type) => type !== "PAGE");
  const search = {
    test: /** @type {LayerTest} */ ((node, scan) => fits(node) && (!params.selector || selector.test(node, scan))),
    types: layerTypes,
    readsComponents: selector.readsComponents,
  };
  /** @type {BaseNode[]} */
  const pages = types && types.includes("PAGE") && !params.selector ? figma.root.children.filter(fits) : [];
  /** @type {Set<string>} */
  const unreadable = new Set();
  const matches = pages.slice();
  const isOnlyPages = layerTypes && !layerTypes.length;
  for (const node of isOnlyPages ? [] : await scanLayers(search, roots, call, unreadable)) {
    // Past the hits, an ordinary layer is only counted. One inside an instance or a table may never have been there.
    const isOnlyCounted = matches.length >= params.offset + params.limit && /^\d/.test(node.id);
    if ((isOnlyCounted || isStillThere(node, unreadable)) && !isPendingDelete(call, node)) matches.push(node);
  }

  const invalid = (name && name.invalid) || (text && text.invalid);
  if (invalid && !matches.length) throw invalid;
  return {
    total: matches.length,
    pages: figma.root.children.length,
    hits: matches
      .slice(params.offset, params.offset + params.limit)
      .map(
        (node) => unlessUnreadable(node, () => searchHit(node, text && text.plain)) || { id: node.id, type: node.type },
      ),
    lost: unreadable.size,
  };
});

/** @param {string} name */
function findableType(name) {
  const type = /^(page|canvas)$/i.test(name) ? "PAGE" : layerTypeNamed(name);
  if (type) return type;
  throw opError("BAD_ARGUMENT", `"${name.slice(0, 80)}" is not a layer type.`, `Types: PAGE ${LAYER_TYPES.join(" ")}.`);
}

/**
 * Names are full of brackets, dots and dollars, so a pattern also matches wherever it stands as written.
 * A pattern with stars and nothing else of a regular expression is a wildcard pattern.
 * @param {string} given
 * @returns {{test: (text: string | null) => boolean, plain: string, invalid: unknown}}
 */
function searchPattern(given) {
  const source = comparableText(given);
  const plain = looseText(source);
  const slashed = /^\/([^]+)\/(i?)$/.exec(source);
  /** @type {((text: string) => boolean) | null} */
  let matches = null;
  let invalid = null;
  try {
    if (slashed) matches = compilePattern(slashed[1], Boolean(slashed[2]));
    else if (/^[^\\^$.|?+()[{]*\*[^\\^$.|?+()[{]*$/.test(source))
      matches = compilePattern(source.replace(/\*+/g, "[^]*"), true);
    else if (/[\\^$.|?*+()[{]/.test(source)) matches = compilePattern(source, true);
  } catch (thrown) {
    invalid = thrown;
  }
  const test = (/** @type {string | null} */ text) => {
    if (text === null) return false;
    const comparable = comparableText(text);
    return looseText(comparable).includes(plain) || Boolean(matches && matches(comparable));
  };
  return { test, plain, invalid };
}

/**
 * The text as a person would type it: Figma curls quotes by itself, and a line may break at any space.
 * @param {string} text
 */
function looseText(text) {
  return text
    .toLowerCase()
    .replace(/[\u2018\u2019]/g, "'")
    .replace(/[\u201c\u201d]/g, '"')
    .replace(/\s+/g, " ");
}

/**
 * @param {BaseNode} node
 * @returns {string} the names of its page and of the layers around it
 */
export function layerPath(node) {
  const path = layerAndAncestors(node)
    .slice(1)
    .reverse()
    .map((ancestor) => excerptOf(ancestor.name, PATH_NAME_LENGTH));
  if (path.length > PATH_MAX_LEVELS) path.splice(2, path.length - PATH_MAX_LEVELS + 1, "…");
  return path.join(" > ");
}

/**
 * @param {BaseNode} node
 * @param {string | null} [sought] text that the excerpt should show
 */
function searchHit(node, sought) {
  const text = layerText(node);
  return {
    id: node.id,
    type: node.type,
    name: excerptOf(node.name, EXCERPT_LENGTH),
    path: layerPath(node),
    text: text === null ? undefined : excerptOf(text, EXCERPT_LENGTH, sought ? looseText(text).indexOf(sought) : 0),
    hidden: layerAndAncestors(node).some((layer) => "visible" in layer && !layer.visible) || undefined,
  };
}

/**
 * @param {string} text
 * @param {number} length
 * @param {number} [around] an index that the excerpt should include
 * @returns {string} with an ellipsis wherever the text was cut
 */
export function excerptOf(text, length, around = 0) {
  const start = Math.max(0, Math.min(around - length / 4, text.length - length));
  const whole = text.slice(start, start + length).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
  return (start ? "…" : "") + whole + (start + length < text.length ? "…" : "");
}
