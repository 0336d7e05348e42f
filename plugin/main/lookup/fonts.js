// Finds the installed font that a loose description means, and loads each font once.

import { bareFontName, fontTraits } from "../core/font-names.js";
import { defineHelper, opError, reportOf } from "../core/ops.js";
import { pauseFor } from "../core/pauses.js";
import { resolveNode, stepsFrom } from "../layers/nodes.js";
import { textPartOf } from "../layers/text.js";
import { cachedType } from "../layers/things.js";
import { layersBelow, unlessUnreadable } from "../layers/tree.js";
import { nearestNames } from "./names.js";
/** @import { Props } from "../layers/properties.js" */

/** @typedef {{fontFamily?: string, fontStyle?: string, fontWeight?: number, italic?: boolean}} FontRequest */
/** @typedef {Map<string, {family: string, styles: string[]}>} FontIndex by the family's bare name */

/** @type {FontName} */
export const DEFAULT_FONT = { family: "Inter", style: "Regular" };
const FONT_RETRY_MS = 20000;
const TYPES_WITH_FONTS = [
  "TEXT",
  ...(figma.editorType === "figjam" ? ["STICKY", "SHAPE_WITH_TEXT", "CONNECTOR", "TABLE"] : []),
];

/** @type {Promise<Font[]> | null} */
let fontListing = null;
/** @type {FontIndex} */
let fontIndex = new Map();
/** @type {Map<string, {loading: Promise<void>, expires: number}>} */
const FONT_LOADS = new Map();

/** @returns {Promise<Font[]>} */
export function availableFonts() {
  fontListing =
    fontListing ||
    pauseFor(figma.listAvailableFontsAsync()).catch((thrown) => {
      fontListing = null;
      throw thrown;
    });
  return fontListing;
}

/**
 * Makes `matchFont` ready. The list is taken again if a family is absent: it may just have been installed.
 * @param {string[]} families
 */
export async function indexFonts(families) {
  if (fontIndex.size && families.every((family) => fontIndex.has(bareFontName(family)))) return;
  if (fontIndex.size) fontListing = null;
  const index = new Map();
  let entry = { family: "", styles: [""] };
  for (const { fontName } of await availableFonts()) {
    if (fontName.family !== entry.family) {
      const key = bareFontName(fontName.family);
      entry = index.get(key) || { family: fontName.family, styles: [] };
      index.set(key, entry);
    }
    if (fontName.family === entry.family) entry.styles.push(fontName.style);
  }
  fontIndex = index;
}

/**
 * What the request leaves open is kept from `base`. Call `indexFonts` first.
 * @param {FontRequest} request
 * @param {FontName} base
 * @param {(note: string) => void} [onInexact] hears when the family lacks the weight or slant
 * @returns {FontName}
 */
export function matchFont(request, base, onInexact) {
  const family = request.fontFamily || base.family;
  // As in CSS, the first of a list that is installed.
  const entry = [family, ...family.split(",")].map((name) => fontIndex.get(bareFontName(name))).find(Boolean);
  if (!entry) throw missingFamily(family);
  const named = request.fontStyle || base.style;
  const wanted = fontTraits(named);
  // A style's own name outranks the weight and slant, where it gives them.
  if (request.fontWeight !== undefined && !(request.fontStyle && wanted.weight !== 400))
    wanted.weight = request.fontWeight;
  if (request.italic !== undefined && !(request.fontStyle && wanted.italic)) wanted.italic = request.italic;

  let best = { style: "", distance: Infinity };
  for (const style of entry.styles) {
    const has = fontTraits(style);
    // As in CSS, a tie goes to the bolder face for bold text and to the lighter one otherwise.
    const tie = has.weight > wanted.weight === wanted.weight > 500 ? 0 : 1;
    const distance =
      (has.rest === wanted.rest ? 0 : has.rest ? 20000 : 10000) +
      (has.italic === wanted.italic ? 0 : 2000) +
      (has.weight === wanted.weight ? 0 : Math.abs(has.weight - wanted.weight) + tie + 1) +
      (bareFontName(style) === bareFontName(named) ? 0 : 0.5);
    if (distance < best.distance) best = { style, distance };
  }
  if (request.fontStyle && best.distance >= 10000 && wanted.rest) {
    const hint = `Its styles: ${entry.styles.join(", ")}.`;
    throw opError("FONT_MISSING", `${entry.family} has no style "${request.fontStyle}".`, hint);
  }
  if (onInexact && best.distance % 10000 >= 1) {
    onInexact(`${entry.family} has no weight ${wanted.weight}${wanted.italic ? " italic" : ""}; used ${best.style}`);
  }
  return { family: entry.family, style: best.style };
}

/** @param {string} family */
function missingFamily(family) {
  const families = [...fontIndex.values()].map((entry) => entry.family);
  const hint = `Nearest: ${nearestNames(family, families, 4).join(", ")}. The command list_fonts shows all.`;
  return opError("FONT_MISSING", `The font "${family}" is not available in Figma on this computer.`, hint);
}

/**
 * @param {FontRequest} request
 * @param {FontName} [base]
 * @returns {Promise<FontName>} loaded
 */
export async function findFont(request, base = DEFAULT_FONT) {
  await indexFonts([request.fontFamily || base.family]);
  const font = matchFont(request, base);
  await loadFontsOnce([font]);
  return font;
}

/**
 * Loads in parallel, and each font once while the plugin runs.
 * @param {ReadonlyArray<FontName>} fonts
 */
export async function loadFontsOnce(fonts) {
  await Promise.all([...new Set(fonts.map(loadFontOnce))]);
}

/** @param {FontName} font */
export function isFontLoaded(font) {
  const known = FONT_LOADS.get(font.family + "\n" + font.style);
  return known !== undefined && known.expires === Infinity;
}

/** @param {FontName} font */
export function loadFontOnce(font) {
  const key = font.family + "\n" + font.style;
  const known = FONT_LOADS.get(key);
  if (known && Date.now() < known.expires) return known.loading;
  const load = {
    expires: Date.now() + FONT_RETRY_MS, // a load that hangs must not block its font for good
    loading: pauseFor(figma.loadFontAsync({ family: font.family, style: font.style })).then(
      () => {
        load.expires = Infinity;
      },
      async (thrown) => {
        FONT_LOADS.delete(key);
        await indexFonts([font.family]);
        if (!fontIndex.has(bareFontName(font.family))) throw missingFamily(font.family);
        const message = `The font ${font.family} ${font.style} did not load: ${reportOf(thrown).message}`;
        throw opError("FONT_MISSING", message, "Set another font on the text, or install this one.");
      },
    ),
  };
  FONT_LOADS.set(key, load);
  return load.loading;
}

/**
 * @param {TextNode} text
 * @returns {FontName[]}
 */
export function fontsOfText(text) {
  const font = text.fontName;
  if (typeof font === "symbol") return text.getRangeAllFontNames(0, text.characters.length);
  return font.family ? [font] : []; // a new connector has no font yet
}

/**
 * @param {any} node
 * @returns {FontName[]} of the layer and all below it
 */
export function fontsBelow(node) {
  const own = textPartOf(node);
  if (own) return fontsOfText(own);
  /** @type {FontName[]} */
  const fonts = [];
  for (const inner of cachedType(node) === "TABLE" ? stepsFrom(node) : layersBelow(node, TYPES_WITH_FONTS)) {
    fonts.push(...(unlessUnreadable(inner, () => fontsBelow(inner)) || []));
  }
  return fonts;
}

/**
 * Figma can ask for a font that no text lists, such as the one that it falls back on for an arrow.
 * @template T
 * @param {any} thrown by `step`, which is run again once the font that it names is loaded
 * @param {() => T} step
 * @returns {Promise<T>}
 */
export async function retryWithNamedFont(thrown, step) {
  const [, family, style] = /family: "(.+?)", style: "(.+?)"/.exec(reportOf(thrown).message) || [];
  if (!family || isFontLoaded({ family, style })) throw thrown;
  await loadFontOnce({ family, style });
  try {
    return await step();
  } catch (again) {
    return retryWithNamedFont(again, step);
  }
}

/**
 * Loads the fonts that can be loaded. If the change that follows needs a missing one, Figma itself refuses it.
 * @param {ReadonlyArray<FontName>} fonts
 */
export async function loadFontsIfPresent(fonts) {
  await Promise.all([...new Set(fonts.map(loadFontOnce))].map((loading) => loading.catch(() => null)));
}

/**
 * @param {any} font `"Inter"`, `"Inter:Bold"` or `{family, style}`
 * @returns {FontRequest}
 */
function fontRequestFrom(font) {
  const [fontFamily, fontStyle] = typeof font === "string" ? font.split(":") : [font.family, font.style];
  return fontStyle ? { fontFamily, fontStyle } : { fontFamily };
}

defineHelper("loadFonts", () => (/** @type {any[]} */ ...fonts) => {
  const all = fonts.length ? [].concat(...fonts) : [DEFAULT_FONT];
  return Promise.all(all.map((font) => findFont(fontRequestFrom(font))));
});
defineHelper("loadNodeFonts", () => async (/** @type {any} */ target) => {
  const fonts = fontsBelow(typeof target === "string" ? await resolveNode(target) : target);
  await loadFontsOnce(fonts);
  return [...new Map(fonts.map((font) => [font.family + font.style, font])).values()];
});

/**
 * @param {Props} props
 * @returns {FontRequest | null}
 */
export function fontRequestIn(props) {
  if (props.fontName)
    return Object.assign(fontRequestFrom(props.fontName), { fontWeight: props.fontWeight, italic: props.italic });
  return props.fontFamily || props.fontStyle || props.fontWeight || props.italic !== undefined ? props : null;
}
