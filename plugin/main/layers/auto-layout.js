// Reads a layer's part in auto layout.

import { cachedType } from "./things.js";

/** @type {Array<["width" | "height", "layoutSizingHorizontal" | "layoutSizingVertical"]>} */
export const SIZE_AXES = [
  ["width", "layoutSizingHorizontal"],
  ["height", "layoutSizingVertical"],
];

/** Figma resets these when the layout changes direction or kind. */
export const LAYOUT_DEPENDENTS = [
  "counterAxisAlignContent",
  "counterAxisSpacing",
  "layoutWrap",
  "counterAxisAlignItems",
  "primaryAxisAlignItems",
];

/** Only a grid has these, so a change of layout loses them. */
export const GRID_DEPENDENTS = [
  "gridItemsPositioning",
  "gridAutoTracks",
  "gridRowSizes",
  "gridColumnSizes",
  "gridRowCount",
  "gridColumnCount",
];

/** @param {any} node */
export function hasAutoLayout(node) {
  return Boolean(node) && "layoutMode" in node && node.layoutMode !== "NONE";
}

/** @param {any} node */
export function isInFlow(node) {
  return hasAutoLayout(node.parent) && "layoutPositioning" in node && node.layoutPositioning !== "ABSOLUTE";
}

/**
 * @param {any} node
 * @param {string} field
 * @returns {string} FIXED, HUG or FILL
 */
export function sizingOf(node, field) {
  const sizing = field in node ? node[field] : "FIXED";
  if (sizing === "FILL" || cachedType(node) !== "TEXT") return sizing;
  const hugging = field === "layoutSizingVertical" ? ["WIDTH_AND_HEIGHT", "HEIGHT"] : ["WIDTH_AND_HEIGHT"];
  return hugging.includes(node.textAutoResize) ? "HUG" : "FIXED";
}

/**
 * @param {any} node
 * @returns {boolean} whether it shares out its spare room between its layers, whatever its gap
 */
export function ignoresGap(node) {
  const side = hasAutoLayout(node) && SIZE_AXES[["HORIZONTAL", "VERTICAL"].indexOf(node.layoutMode)];
  if (!side || !node.primaryAxisAlignItems.startsWith("SPACE_")) return false;
  return node.layoutWrap !== "WRAP" && node[side[1]] !== "HUG";
}

export const TRACK_FIELDS = ["gridColumnSizes", "gridRowSizes"];

/**
 * @param {any} thing
 * @param {string} name
 * @returns {any} its value. A grid's tracks are copied, since they are live objects, which JSON may show as empty.
 */
export function plainField(thing, name) {
  if (!TRACK_FIELDS.includes(name)) return thing[name];
  return thing[name].map((/** @type {GridTrackSize} */ { type, value }) => ({ type, value }));
}
