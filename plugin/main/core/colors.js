// Converts between CSS hex or 0-255 channels and the Plugin API's colours, for selectors, reports and scripts.

import { defineHelper, opError } from "./ops.js";

export const HEX_COLOR = /^#?([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i;

/**
 * @param {any[]} given `"#rrggbb"`, `{r, g, b}` or three channels of 0 to 255, then perhaps an alpha of 0 to 1
 * @returns {RGBA}
 */
export function colorFrom(given) {
  const first = given[0];
  const digits = typeof first === "string" && HEX_COLOR.exec(first.trim());
  let channels = first && typeof first === "object" ? [first.r, first.g, first.b, first.a] : [];
  if (digits) {
    const pairs = (digits[1].length < 6 ? digits[1].replace(/./g, "$&$&") : digits[1]).match(/../g) || [];
    channels = pairs.map((pair) => parseInt(pair, 16) / 255);
  } else if (typeof first === "number") {
    channels = given.slice(0, 3).map((channel) => channel / 255);
  }
  const alpha = [given[typeof first === "number" ? 3 : 1], channels[3], 1].find((value) => value !== undefined);
  const color = { r: channels[0], g: channels[1], b: channels[2], a: alpha };
  if (Object.values(color).every((channel) => channel >= 0 && channel <= 1)) return color;
  const hint = 'Give "#rrggbb", three channels of 0 to 255, or {r, g, b} of 0 to 1; an alpha is 0 to 1.';
  throw opError("BAD_VALUE", `${JSON.stringify(given).slice(1, -1)} is not a colour.`, hint);
}

/**
 * @param {RGB | RGBA} color
 * @returns {string} with an alpha pair only if it is not opaque
 */
export function colorToHex(color) {
  const channels = [color.r, color.g, color.b].concat("a" in color && color.a < 1 ? [color.a] : []);
  return "#" + channels.map((channel) => (256 + Math.round(channel * 255)).toString(16).slice(1)).join("");
}

/** @param {SolidPaint} paint */
export function paintToHex(paint) {
  return colorToHex(Object.assign({ a: paint.opacity }, paint.color));
}

/** @param {RGB} color */
export function withoutAlpha(color) {
  return { r: color.r, g: color.g, b: color.b };
}

/**
 * @param {any[]} paints
 * @param {SceneNode} node
 * @param {Map<string, Variable | null>} variables by id
 * @returns {Paint[]} with each bound colour as its variable now has it on that layer
 */
export function withBoundColors(paints, node, variables) {
  /** @param {any} part a solid paint or a gradient's stop */
  const recoloured = (part) => {
    const alias = part.boundVariables && part.boundVariables.color;
    const variable = alias && variables.get(alias.id);
    const color = /** @type {any} */ (variable && variable.resolveForConsumer(node).value);
    if (!color || color.r === undefined) return part;
    const opacity = part.opacity < 1 ? part.opacity : colorFrom([color]).a;
    return Object.assign({}, part, part.type ? { color: withoutAlpha(color), opacity } : { color: colorFrom([color]) });
  };
  return paints.map((paint) =>
    "gradientStops" in paint
      ? Object.assign({}, paint, { gradientStops: paint.gradientStops.map(recoloured) })
      : recoloured(paint),
  );
}

/** @type {Record<string, (color: RGBA) => unknown>} */
const COLOR_HELPERS = {
  solid: (color) => ({ type: "SOLID", color: withoutAlpha(color), opacity: color.a }),
  rgb: withoutAlpha,
  rgba: (color) => color,
  hex: colorToHex,
};
for (const [name, convert] of Object.entries(COLOR_HELPERS)) {
  const helper = (/** @type {any[]} */ ...given) => convert(colorFrom(given));
  defineHelper(name, () => helper);
}
