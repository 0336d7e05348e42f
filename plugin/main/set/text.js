// Writes text: its fonts, its content and its styled ranges.

import { fontTraits } from "../core/font-names.js";
import { opError } from "../core/ops.js";
import { capitalised } from "../core/plain.js";
import { replaceKeepingStyles } from "../layers/replace-text.js";
import { RANGE_ONLY_FIELDS, RUN_FIELDS, textPartOf } from "../layers/text.js";
import { thingLabel } from "../layers/things.js";
import {
  DEFAULT_FONT,
  findFont,
  fontRequestIn,
  fontsOfText,
  indexFonts,
  isFontLoaded,
  loadFontOnce,
  loadFontsOnce,
  matchFont,
} from "../lookup/fonts.js";
import { restoreRun, runsOfText } from "../undo/text.js";
import { isAlreadySo } from "./check.js";
import { lacksProperty } from "./setter.js";
import { paintsToWrite } from "./values.js";
/** @import { Props } from "../layers/properties.js" */
/** @import { FontRequest } from "../lookup/fonts.js" */
/** @import { AsyncWriter, Write, Writer } from "./setter.js" */

export const FONT_PARTS = ["fontFamily", "fontStyle", "fontWeight", "italic"];
export const FONT_PROPS = ["fontName", ...FONT_PARTS];
export const TEXT_PROPS = ["textStyle", "characters", "textFills", "ranges", "runStyles", "runs"].concat(
  FONT_PROPS,
  RUN_FIELDS,
  RANGE_ONLY_FIELDS,
);

/** @type {Map<string, {font: FontName, note: string}>} */
const FONT_MATCHES = new Map();

/**
 * @param {FontRequest} request
 * @param {FontName} base
 * @returns {Promise<{font: FontName, note: string}>}
 */
export async function matchedFont(request, base) {
  const key = fontMatchKey(request, base);
  let match = FONT_MATCHES.get(key);
  if (!match) {
    await indexFonts([request.fontFamily || base.family]);
    let note = "";
    match = { font: matchFont(request, base, (inexact) => (note = inexact)), note };
    if (!note) FONT_MATCHES.set(key, match);
  }
  return match;
}

/**
 * @param {FontRequest} request
 * @param {FontName} base
 */
function fontMatchKey({ fontFamily, fontStyle, fontWeight, italic }, base) {
  return `${fontFamily}\n${fontStyle}\n${fontWeight}\n${italic}\n${base.family}\n${base.style}`;
}

/**
 * Lets the texts of a large tree be written without an `await` for each one's font.
 * @param {Props} props
 * @param {FontName} base
 * @returns {FontName | null} the font that they ask for, if it has been matched and loaded before
 */
function loadedMatch(props, base) {
  const request = fontRequestIn(props);
  const match = request ? FONT_MATCHES.get(fontMatchKey(request, base)) : { font: base };
  return match && isFontLoaded(match.font) ? match.font : null;
}

/**
 * The fonts that a write will put on text, so that a whole plan's can be loaded at once.
 * @param {Props} props resolved
 * @param {FontName[]} current
 * @returns {Promise<FontName[]>}
 */
export async function fontsWrittenBy(props, current) {
  const request = fontRequestIn(props);
  const bases = props.textStyle ? [props.textStyle.fontName] : current;
  const whole = [];
  for (const base of bases) whole.push(request ? (await matchedFont(request, base)).font : base);
  const fonts = props.textStyle ? bases.concat(whole) : whole.slice();
  for (const range of props.ranges || []) fonts.push(...(await fontsWrittenBy(range, whole)));
  return fonts;
}

/** @type {AsyncWriter} */
export async function writeText(write, name) {
  const { props } = write;
  const text = textPartOf(write.node, write.type);
  if (!text) throw lacksProperty(write, name);
  const isFreshText = write.isFresh && write.type === "TEXT";
  if (!isFreshText && !fontsOfText(text).length) text.fontName = await findFont({});
  else if (!isFreshText && props.ranges && props.characters !== undefined) await spreadMainStyle(text);
  const isPlain = isFreshText && !props.textStyle;
  const ready = isPlain && loadedMatch(props, DEFAULT_FONT);
  if (isPlain && !ready) text.fontName = await findFont({});
  if (!ready) await writeTextFont(write, text, props, null);
  else text.fontName = ready; // even the default, since new text may start in another font
  if (props.characters !== undefined) {
    if (write.isFresh || props.ranges || props.runs) text.characters = props.characters;
    else if (props.runStyles) await replaceWithRunStyles(text, props);
    else replaceKeepingStyles(text, props.characters);
  }
  for (const field of RUN_FIELDS) {
    if (props[field] === undefined || (!write.isFresh && isAlreadySo({ node: text, props }, field))) continue;
    // Figma refuses a link on empty text.
    if (field !== "hyperlink" || text.characters) /** @type {any} */ (text)[field] = props[field];
  }
  if (props.textFills) text.fills = paintsToWrite(props.textFills, write);
  const { listOptions, indentation } = props;
  if (listOptions || indentation !== undefined)
    await writeRange(write, text, { start: 0, end: text.characters.length, listOptions, indentation });
  for (const range of props.ranges || []) await writeRange(write, text, range);
  if (props.runs) await writeRuns(text, props.runs);
}

/**
 * @param {TextNode} text
 * @param {Props[]} runs as they were read from a text with the same words
 */
async function writeRuns(text, runs) {
  await loadFontsOnce(runs.map((run) => run.fontName));
  for (const run of runs) await restoreRun(text, run, runs.length === 1);
}

/**
 * New characters take the style of the first one, but words outside ranges are meant to have that of the longest run.
 * @param {TextNode} text
 */
async function spreadMainStyle(text) {
  const runs = runsOfText(text);
  const main = runs.reduce((longest, run) => (run.characters.length > longest.characters.length ? run : longest));
  if (main !== runs[0]) await restoreRun(text, Object.assign({}, main, { start: 0, end: runs[0].end }), false);
}

/**
 * @param {TextNode} text
 * @param {Props} props `runStyles` has each new run's start and end, and a place in the old text that has its style
 */
async function replaceWithRunStyles(text, { characters, runStyles, oldWords }) {
  if (text.characters !== oldWords.characters[0]) return; // it has followed its main component
  const runs = runsOfText(text);
  replaceKeepingStyles(text, characters);
  for (const [start, end, from] of runStyles) {
    const model = runs.find((run) => from < run.end);
    await restoreRun(text, Object.assign({}, model, { start, end }), false);
  }
}

/**
 * New words are planned from a read, and the person may have typed since. `oldWords` has the words that were read,
 * and the new ones, which a layer may have by now from its property or its main component.
 * @type {Writer}
 */
export function refuseOtherWords({ node, type, props }) {
  const text = textPartOf(node, type);
  const held = text ? null : type === "INSTANCE" ? node.componentProperties : node.componentPropertyDefinitions;
  for (const [key, expected] of Object.entries(props.oldWords)) {
    const property = (held && held[key]) || {};
    if (expected.includes(text ? text.characters : property.value || property.defaultValue || "")) continue;
    const message = `The text of ${thingLabel(node)} changed after this was planned, in Figma or by an earlier command.`;
    throw opError("CHANGED", message, "Send it again, by itself.");
  }
}

/**
 * Applies the text style and font, and leaves every font of the text loaded.
 * @param {Write} write
 * @param {TextNode} text
 * @param {Props} props
 * @param {[number, number] | null} range null for all of it
 */
async function writeTextFont(write, text, props, range) {
  const style = props.textStyle;
  const request = fontRequestIn(props);
  if (style !== undefined && (range || write.isFresh || !isAlreadySo({ node: text, props }, "textStyle"))) {
    if (style) await loadFontsOnce([style.fontName]);
    const id = style ? style.id : "";
    await (range ? text.setRangeTextStyleIdAsync(range[0], range[1], id) : text.setTextStyleIdAsync(id));
  }
  const isDefault = write.isFresh && write.type === "TEXT" && !range && !style;
  const parts = isDefault ? [{ fontName: DEFAULT_FONT }] : fontParts(text, range);
  if (!request) return loadFontsOnce(parts.map((part) => part.fontName));
  const kept = write.isFresh || write.type !== "TEXT" ? [] : fontBindingsBeside(request, text, range);
  for (const { fontName, start, end } of /** @type {FontPart[]} */ (parts)) {
    const { font, note } = await matchedFont(request, fontName);
    if (note && !write.notes.includes(note)) write.notes.push(note);
    await loadFontOnce(font);
    // A variable font can have any weight under the name of a style.
    const { wght } = fontName.variationSettings || {};
    const isOtherWeight = (request.fontWeight || request.fontStyle) && wght && wght !== fontTraits(font.style).weight;
    if (font.family === fontName.family && font.style === fontName.style && !isOtherWeight) continue;
    if (start === undefined || end === undefined) text.fontName = font;
    else text.setRangeFontName(start, end, font);
  }
  // Assigning a font drops the variables of all its parts.
  for (const { field, id, start, end } of kept) {
    const now = /** @type {any} */ (text).getRangeBoundVariable(start, end, field);
    const variable = !(now && now.id === id) && (await figma.variables.getVariableByIdAsync(id));
    if (variable) await bindText(text, field, variable, [start, end]);
  }
}

/**
 * @param {FontRequest} request
 * @param {TextNode} text
 * @param {[number, number] | null} range
 * @returns {Array<{field: string, id: string, start: number, end: number}>} of the parts that the request leaves alone
 */
function fontBindingsBeside({ fontFamily, fontStyle, fontWeight, italic }, text, range) {
  const namesStyle = Boolean(fontStyle || fontWeight) || italic !== undefined;
  const fields = [...(fontFamily ? [] : ["fontFamily"]), ...(namesStyle ? [] : ["fontStyle", "fontWeight"])];
  if (!fields.some((field) => field in (text.boundVariables || {}))) return [];
  const found = [];
  /** @type {Props[]} */
  const runs = text.getStyledTextSegments(["boundVariables"], ...(range || []));
  for (const { boundVariables = {}, start, end } of runs)
    for (const field of fields)
      if (boundVariables[field]) found.push({ field, id: boundVariables[field].id, start, end });
  return found;
}

/** @typedef {{fontName: FontName, start?: number, end?: number}} FontPart without a start, the whole text */

/**
 * @param {TextNode} text
 * @param {[number, number] | null} range
 * @returns {FontPart[]} the stretches that have one font
 */
function fontParts(text, range) {
  const fontName = range ? text.getRangeFontName(...range) : text.fontName;
  if (typeof fontName === "symbol") return text.getStyledTextSegments(["fontName"], ...(range || []));
  return [range ? { fontName, start: range[0], end: range[1] } : { fontName }];
}

/**
 * @param {Write} write
 * @param {any} text
 * @param {Props} range `start`, `end`, and what to set there
 */
async function writeRange(write, text, range) {
  const { start, end } = range;
  if (start === end) return;
  if (range.textStyle !== undefined || fontRequestIn(range)) await writeTextFont(write, text, range, [start, end]);
  for (const field of RUN_FIELDS.concat(RANGE_ONLY_FIELDS)) {
    if (range[field] !== undefined) text["setRange" + capitalised(field)](start, end, range[field]);
  }
  if (range.fillStyle !== undefined)
    await text.setRangeFillStyleIdAsync(start, end, range.fillStyle ? range.fillStyle.id : "");
  const fills = range.fills || range.textFills;
  if (fills) text.setRangeFills(start, end, paintsToWrite(fills, write));
  for (const field in range.boundVariables) await bindText(text, field, range.boundVariables[field], [start, end]);
}

/**
 * @param {TextNode} text
 * @param {any} field
 * @param {Variable | null} variable
 * @param {[number, number]} [range]
 */
export async function bindText(text, field, variable, range) {
  const current = fontsOfText(text);
  const needed = current.slice();
  if (variable && FONT_PROPS.includes(field)) {
    const values = Object.values(variable.valuesByMode).concat(
      text.type === "TEXT" ? variable.resolveForConsumer(text).value : [],
    );
    for (const value of values.filter((each) => typeof each !== "object")) {
      for (const base of current) needed.push((await matchedFont({ [field]: value }, base)).font);
    }
  }
  await loadFontsOnce(needed);
  if (range) text.setRangeBoundVariable(range[0], range[1], field, variable);
  else text.setBoundVariable(field, variable);
}

/** @param {TextNode} text */
export function hasPaintedRanges(text) {
  return text.fills === figma.mixed || text.fillStyleId === figma.mixed;
}
