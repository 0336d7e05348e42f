// An export and the journal each lump a text's settings together, and spell them in their own ways. This gives one
// setting in one spelling, so that the feed can tell an edit of the font from an edit of the words or the colour.

import { inHundredths } from "../core/plain.js";
/** @import { Props } from "../layers/properties.js" */
/** @import { Fields } from "./values.js" */

/**
 * By the property that Figma reports, its value in a run as the Plugin API has it; undefined if the run does not tell.
 * @type {Record<string, (run: Props) => any>}
 */
const SPELLINGS = {
  fontName: ({ fontName }) => fontName && fontName.style && [fontName.family, fontName.style],
  fontSize: ({ fontSize }) => fontSize && inHundredths(fontSize),
  lineHeight: ({ lineHeight }) => lineHeight && [lineHeight.unit, inHundredths(lineHeight.value || 0)],
  textCase: ({ textCase }) => textCase,
  textDecoration: ({ textDecoration }) => textDecoration,
  paragraphSpacing: ({ paragraphSpacing }) => paragraphSpacing,
  textAlignHorizontal: ({ textAlignHorizontal }) => textAlignHorizontal,
  textAlignVertical: ({ textAlignVertical }) => textAlignVertical,
  fills: ({ fills, fillStyleId }) => (fillStyleId ? [fillStyleId] : fills && fills.map(spellPaint)),
};
/** Those that both spellings always have. */
const SETTINGS_OF_RANGE = ["fontName", "fontSize", "textCase", "textDecoration", "fills"];
/** @type {Record<string, string>} */
const LINE_HEIGHT_UNITS = { PIXELS: "PIXELS", "FONT_SIZE_%": "PERCENT", "INTRINSIC_%": "AUTO" };

/** @param {Props} paint or effect */
function spellPaint({ color, radius = 0, boundVariables }) {
  if (boundVariables && boundVariables.color) return "variable";
  return (color ? [color.r, color.g, color.b, radius] : [radius]).map(inHundredths);
}

/**
 * @param {Fields} fields from `fieldsOfRuns`
 * @returns {Props[]}
 */
export function runsOfFields(fields) {
  if (fields.runs) return JSON.parse(fields.runs);
  const known = Object.entries(fields).filter(([, json]) => json !== "undefined");
  return [Object.assign({}, ...known.map(([name, json]) => ({ [name]: JSON.parse(json) })))];
}

/**
 * @param {Props} json a text's export
 * @returns {Props[]} its runs, as the Plugin API spells them
 */
export function runsOfExport({ characters, fills, style, characterStyleOverrides = [], styleOverrideTable = {} }) {
  const runs = [];
  const end = Math.min(Math.max(characters.length, 1), characterStyleOverrides.length + 1);
  for (let start = 0; start < end; start++) {
    const key = characterStyleOverrides[start] || 0;
    if (start && key === (characterStyleOverrides[start - 1] || 0)) continue;
    const omitted = { fills, textCase: "ORIGINAL", textDecoration: "NONE", paragraphSpacing: 0 };
    const run = Object.assign(omitted, style, styleOverrideTable[key]);
    const unit = LINE_HEIGHT_UNITS[run.lineHeightUnit];
    const value = unit === "PIXELS" ? run.lineHeightPx : unit === "PERCENT" && run.lineHeightPercentFontSize;
    const fontName = { family: run.fontFamily, style: run.fontStyle };
    runs.push(Object.assign(run, { fontName, lineHeight: unit && { unit, value } }));
  }
  return runs;
}

/**
 * Where each value begins is left out, since an edit of the words changes that.
 * @param {Props[]} runs
 * @param {string} property
 * @returns {string[] | undefined} the values that it takes along the text; undefined if the runs do not tell
 */
export function settingOf(runs, property) {
  const names = property === "styledTextSegments" ? SETTINGS_OF_RANGE : [property];
  if (!SPELLINGS[names[0]]) return undefined;
  const values = runs.map((run) => names.map((name) => SPELLINGS[name](run)));
  if (values.some((each) => each.includes(undefined))) return undefined;
  const spelt = values.map((each) => JSON.stringify(each));
  return spelt.filter((each, at) => each !== spelt[at - 1]);
}

/**
 * @param {Props[]} one runs
 * @param {Props[]} other
 * @param {string} property
 * @returns {boolean | undefined} undefined if they do not tell
 */
export function isSameSetting(one, other, property) {
  const [before, after] = [one, other].map((runs) => SPELLINGS[property] && settingOf(runs, property));
  return before && after ? String(before) === String(after) : undefined;
}
