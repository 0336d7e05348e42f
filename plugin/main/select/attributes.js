// The conditions in square brackets of a selector: what each attribute reads, and how values are compared.

import { HEX_COLOR, colorFrom, colorToHex, paintToHex } from "../core/colors.js";
import { propertyName } from "../layers/components.js";
import { copyLayerFields } from "../layers/properties.js";
import { layerText } from "../layers/text.js";
import { badSelector, layerTypeNamed, readToken } from "./parse.js";
import { comparableText, compilePattern } from "./pattern.js";
/** @import { LayerTest, SelectorReader } from "./parse.js" */
/** @import { SelectorScan } from "./selector.js" */

/** Attributes that are properties of the Plugin API, each with the kind of value that it has. @type {Record<string, string>} */
export const PLAIN_ATTRIBUTES = {};
for (const [kind, names] of Object.entries({
  text: "id name type layoutMode layoutPositioning layoutSizingHorizontal layoutSizingVertical",
  flag: "visible locked clipsContent",
  number: "opacity x y width height rotation cornerRadius itemSpacing fontSize fontWeight",
})) {
  for (const name of names.split(" ")) PLAIN_ATTRIBUTES[name] = kind;
}
/** @type {Record<string, (node: any, scan: SelectorScan) => any>} */
const DERIVED_ATTRIBUTES = {
  text: (node) => layerText(node),
  fontFamily: (node) => ("fontName" in node ? node.fontName.family : null),
  fontStyle: (node) => ("fontName" in node ? node.fontName.style : null),
  fill: (node) => ("fills" in node ? fillColors(node) : null),
  color: (node) => (node.type === "TEXT" ? fillColors(node) : null),
  stroke: (node) => ("strokes" in node ? topSolidHex(node.strokes) : null),
  hidden: (node) => ("visible" in node ? !node.visible : null),
  of: (node, scan) => scan.componentNames.get(node.id),
};
/** Mostly the markup's names, which are what an agent has just read. @type {Record<string, string>} */
const ATTRIBUTE_ALIASES = {
  characters: "text",
  font: "fontFamily",
  size: "fontSize",
  weight: "fontWeight",
  layout: "layoutMode",
  gap: "itemSpacing",
  radius: "cornerRadius",
  clip: "clipsContent",
};
/** @type {Record<string, string[]>} */
const ATTRIBUTE_CHOICES = {
  layoutMode: ["NONE", "HORIZONTAL", "VERTICAL", "GRID"],
  layoutPositioning: ["AUTO", "ABSOLUTE"],
  layoutSizingHorizontal: ["FIXED", "HUG", "FILL"],
  layoutSizingVertical: ["FIXED", "HUG", "FILL"],
};

/**
 * @param {SelectorReader} reader
 * @returns {LayerTest}
 */
export function readAttribute(reader) {
  const name = (readToken(reader, /\s*([\w.-]+)\s*/y) || ["", ""])[1];
  const known = [...Object.keys(PLAIN_ATTRIBUTES), ...Object.keys(DERIVED_ATTRIBUTES)];
  const isNamed = (/** @type {string} */ candidate) => candidate.toLowerCase() === name.toLowerCase().replace(/-/g, "");
  let field = known.find(isNamed) || ATTRIBUTE_ALIASES[Object.keys(ATTRIBUTE_ALIASES).find(isNamed) || ""];
  if (!field) {
    const hint = `For a component property, write :prop(${name}=…). Attributes: ${known.join(" ")}.`;
    throw badSelector(reader, `"${name}" is not an attribute`, hint);
  }
  if (/^(width|height)$/.test(field) && /^!?=\s*["']?(hug|fill|fixed)\b/i.test(reader.text.slice(reader.at))) {
    field = field === "width" ? "layoutSizingHorizontal" : "layoutSizingVertical";
  }
  if (field === "of") reader.readsComponents = true;
  const read = DERIVED_ATTRIBUTES[field] || ((/** @type {any} */ node) => (field in node ? node[field] : null));
  const isNegated = reader.text.startsWith("!=", reader.at);
  const accepts = readToken(reader, /\]/y)
    ? (/** @type {any} */ value) => Boolean(value) && !(field === "layoutMode" && value === "NONE")
    : readComparison(reader, field);
  return (node, scan) => {
    const value = read(node, scan);
    if (Array.isArray(value)) return isNegated ? value.every(accepts) : value.some(accepts);
    return value != null && typeof value !== "symbol" && accepts(value);
  };
}

/**
 * @param {SelectorReader} reader
 * @param {string} field
 * @returns {(value: any) => boolean}
 */
function readComparison(reader, field) {
  const operator = (readToken(reader, /([*^$!<>]?=|[<>])\s*/y) || [])[1];
  if (!operator) throw badSelector(reader, "one of = != *= ^= $= < > <= >= is missing");
  const regex =
    /^!?=$/.test(operator) && readToken(reader, /\/((?:\\[^]|\[(?:\\[^]|[^\]\\])*\]|[^/\\[])+)\/(i?)\s*\]/y);
  if (regex) {
    const matches = compilePattern(regex[1], Boolean(regex[2]));
    return (value) => matches(comparableText(String(value))) === (operator === "=");
  }
  const { given, ignoresCase } = readComparedValue(reader);
  if (!given && /[*^$]/.test(operator)) throw badSelector(reader, `${operator} with no text would match everything`);
  const number = given ? Number(given.replace(/px$/, "")) : NaN;
  if (/[<>]/.test(operator)) {
    if (isNaN(number)) throw badSelector(reader, `${operator} needs a number`);
    const sign = operator[0] === "<" ? -1 : 1;
    return (value) => (isSameNumber(value, number) ? operator.length > 1 : (value - number) * sign > 0);
  }
  const anyCase = ignoresCase || !/^(name|text|of)$/.test(field);
  const fold = (/** @type {string} */ text) => (anyCase ? text.toLowerCase() : text);
  const wanted = fold(/[*^$]/.test(operator) ? given : spelledAsRead(reader, field, given));
  return (value) => {
    const text = fold(comparableText(String(value)));
    if (operator === "*=") return text.includes(wanted);
    if (operator === "^=") return text.startsWith(wanted);
    if (operator === "$=") return text.endsWith(wanted);
    return (typeof value === "number" ? isSameNumber(value, number) : text === wanted) === (operator === "=");
  };
}

/**
 * Reads a quoted or bare value, the flag `i` if it follows, and the closing bracket.
 * @param {SelectorReader} reader
 */
function readComparedValue(reader) {
  const quoted = readToken(reader, /(["'])((?:\\[^]|(?!\1)[^\\])*)\1\s*([iI]?)\s*\]/y);
  const bare = quoted || readToken(reader, /(?!["'])[^\]]*\]/y);
  if (!bare) throw badSelector(reader, 'a closing quote or "]" is missing');
  const given = quoted ? quoted[2].replace(/\\([^])/g, "$1") : bare[0].slice(0, -1).trim().replace(/\s+i$/, "");
  return { given, ignoresCase: quoted ? Boolean(quoted[3]) : /\si\s*\]$/.test(bare[0]) };
}

/**
 * A value that no layer can have is refused, since with != it would match every layer.
 * @param {SelectorReader} reader
 * @param {string} field
 * @param {string} given
 */
function spelledAsRead(reader, field, given) {
  const refuse = (/** @type {string} */ expected) => {
    throw badSelector(reader, `${field} is ${expected}, never "${given.slice(0, 80)}"`);
  };
  const choices =
    field === "hidden" || PLAIN_ATTRIBUTES[field] === "flag" ? ["TRUE", "FALSE"] : ATTRIBUTE_CHOICES[field];
  if (choices) {
    const word = given
      .toUpperCase()
      .replace(/^ROW$/, "HORIZONTAL")
      .replace(/^COLUMN$/, "VERTICAL");
    return choices.includes(word) ? word : refuse(choices.join(" or ").toLowerCase());
  }
  if (PLAIN_ATTRIBUTES[field] === "number" && !/^-?(\d+\.?\d*|\.\d+)(px)?$/.test(given)) return refuse("a number");
  if (field === "type") return /^page$/i.test(given) ? given : layerTypeNamed(given) || refuse("a layer type");
  if (field === "id") return given.replace(/-/g, ":");
  if (!/^(fill|color|stroke)$/.test(field)) return given;
  return given[0] === "#" && HEX_COLOR.test(given)
    ? colorToHex(colorFrom([given]))
    : refuse("a hex colour such as #1e90ff");
}

/**
 * @param {SelectorReader} reader just after `:prop(`
 * @returns {LayerTest}
 */
export function readComponentProperty(reader) {
  const match = readToken(reader, /([^=]*)=((?:"[^"]*"|[^")])*)\)/y);
  if (!match) throw badSelector(reader, ":prop needs a name and a value, as in :prop(Size=Large)");
  const fold = (/** @type {any} */ text) => comparableText(String(text)).toLowerCase();
  const [name, value] = match.slice(1).map((part) => fold(part.trim().replace(/^(["'])([^]*)\1$/, "$2")));
  return (node) => {
    if (node.type !== "INSTANCE") return false;
    // The getter throws for an instance of a set that has errors.
    const held = copyLayerFields(node, ["componentProperties"], {}).componentProperties || {};
    return Object.keys(held).some((key) => fold(propertyName(key)) === name && fold(held[key].value) === value);
  };
}

/**
 * Figma keeps numbers in single precision, and shows two decimals.
 * @param {number} a
 * @param {number} b
 */
function isSameNumber(a, b) {
  return Math.abs(a - b) < 0.005;
}

/**
 * @param {any} node
 * @returns {string | string[] | null} a list for a text of several colours
 */
function fillColors(node) {
  const { fills } = node;
  if (typeof fills !== "symbol" || node.type !== "TEXT") return topSolidHex(fills);
  const runs = /** @type {TextNode} */ (node).getStyledTextSegments(["fills"]);
  const colors = /** @type {string[]} */ (runs.map((run) => topSolidHex(run.fills)).filter(Boolean));
  return colors.length ? colors : null;
}

/** @param {readonly Paint[] | symbol} paints */
export function topSolidHex(paints) {
  const top = typeof paints === "symbol" ? null : paints.filter((paint) => paint.visible !== false).pop();
  return top && top.type === "SOLID" ? paintToHex(top) : null;
}
