// Groups of Figma's properties, and safe ways to read them, which reads, the setter and the undo journal share.

/** @typedef {Record<string, any>} Props */

/** Changing these cannot move or resize the layer. */
export const COSMETIC_PROPS = [
  "name",
  "locked",
  "opacity",
  "blendMode",
  "fills",
  "textFills",
  "fillStyle",
  "effects",
  "effectStyle",
];

/** @type {Record<string, {type: StyleType, field: string, apply: string, values: string}>} */
export const STYLE_SLOTS = {
  fillStyle: { type: "PAINT", field: "fillStyleId", apply: "setFillStyleIdAsync", values: "fills" },
  strokeStyle: { type: "PAINT", field: "strokeStyleId", apply: "setStrokeStyleIdAsync", values: "strokes" },
  effectStyle: { type: "EFFECT", field: "effectStyleId", apply: "setEffectStyleIdAsync", values: "effects" },
  gridStyle: { type: "GRID", field: "gridStyleId", apply: "setGridStyleIdAsync", values: "layoutGrids" },
  textStyle: { type: "TEXT", field: "textStyleId", apply: "setTextStyleIdAsync", values: "" },
};

/** The size along which each coordinate lies. @type {Record<string, string>} */
export const SIDE_OF = { x: "width", y: "height", width: "width", height: "height" };

export const SMALLEST_SIDE = 0.01;

/**
 * Copies the fields that `json` lacks and that have one plain value.
 * @param {any} node
 * @param {string[]} fields
 * @param {Record<string, any>} json
 */
export function copyLayerFields(node, fields, json) {
  for (const field of fields) {
    if (field in json || !(field in node)) continue;
    try {
      const value = node[field];
      const isEmpty = value === null || value === undefined || (typeof value === "object" && !hasMembers(value));
      if (!isEmpty && typeof value !== "symbol") json[field] = value;
    } catch (_unreadable) {
      // Some getters throw by design: a variant's property definitions, or anything of a set that has errors.
    }
  }
  return json;
}

/** @param {object} value */
function hasMembers(value) {
  return (Array.isArray(value) ? value : Object.keys(value)).length > 0;
}

/**
 * @param {unknown} data
 * @returns {string[]}
 */
export function variableIdsIn(data) {
  return idsInJson(JSON.stringify(data), "VariableID:");
}

/**
 * In the sandbox, a regular expression takes several times as long over a large text.
 * @param {string} json
 * @param {string} prefix
 * @returns {string[]} each id that starts so, up to its closing quote
 */
export function idsInJson(json, prefix) {
  const parts = json.split(prefix).slice(1);
  return parts.map((part) => prefix + part.slice(0, part.indexOf('"')));
}

/**
 * No export has it, and Figma's sources disagree on whether every slide has the method.
 * @param {SlideNode} slide
 */
export function slideTransitionOf(slide) {
  try {
    return slide.getSlideTransition();
  } catch (_unavailable) {
    return undefined;
  }
}

/**
 * A reaction reads with a singular `action` too, which Figma refuses in a write.
 * @param {any} node
 * @returns {Reaction[]}
 */
export function writableReactions(node) {
  return (node.reactions || []).map((/** @type {Reaction} */ { trigger, actions }) => ({ trigger, actions }));
}
