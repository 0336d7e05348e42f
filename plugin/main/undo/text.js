// Takes a write to text back, but not over what the person has done to that text since.

import { capitalised } from "../core/plain.js";
import { replaceKeepingStyles } from "../layers/replace-text.js";
import { isSetByTextStyle } from "../layers/styles.js";
import { KEPT_SEGMENT_FIELDS, RANGE_ONLY_FIELDS, RUN_FIELDS, TEXT_BINDINGS, UNDERLINE_FIELDS } from "../layers/text.js";
import { cachedType, thingLabel } from "../layers/things.js";
import { ancestorsOf } from "../layers/tree.js";
import { fontRequestIn, fontsOfText, loadFontsIfPresent } from "../lookup/fonts.js";
import { hasBoundColor, refreshColors } from "./colors.js";
import { journalIrreversible } from "./irreversible.js";
import { isNewInCall, journalOf, journalTouch } from "./journal.js";
import { journalInstanceProperties } from "./overrides.js";
import { comparable, differingKeys, journalProperty, readFields, watchValue } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */
/** @import { Fields } from "./values.js" */

/** A text that has a style cannot have its own values of these, so they change only with the style. */
const ONLY_OF_STYLE = /^(boundVariables )?(fontSize|lineHeight|letterSpacing|paragraph\w+)$/;
const BOUND_WORDS = "boundVariables characters";

/**
 * A text style or a variable that someone has given a text would not survive a write to what it sets.
 * @param {Fields} written
 * @param {Fields} now
 * @returns {string[]} the fields that differ, with those that such a style or variable sets
 */
export function theirFields(written, now) {
  const keepsStyle = Boolean(now.textStyleId) && now.textStyleId !== '""' && now.textStyleId === written.textStyleId;
  const differing = differingKeys(written, now).filter((field) => !(keepsStyle && ONLY_OF_STYLE.test(field)));
  const isStyled = differing.includes("textStyleId") && now.textStyleId !== '""';
  /** @param {string} field */
  const isSet = (field) =>
    field === "characters" ? differing.includes(BOUND_WORDS) : isStyled && isSetByTextStyle(field);
  return [...new Set(differing.concat(Object.keys(written).filter(isSet)))];
}

/**
 * @param {any} text
 * @returns {Props[]} its styled runs; one even if it is empty
 */
export function runsOfText(text) {
  if (text.characters) return text.getStyledTextSegments(KEPT_SEGMENT_FIELDS);
  const fields = KEPT_SEGMENT_FIELDS.filter((field) => field in text && field !== "boundVariables");
  return [Object.assign({ characters: "" }, ...fields.map((field) => ({ [field]: text[field] })))];
}

/**
 * @param {Props[]} runs
 * @returns {Fields} field by field if the text has one style, so that an edit of another field is no obstacle
 */
export function fieldsOfRuns(runs) {
  // A style's paints can change with no edit of the text.
  const own = (/** @type {Props} */ run) => (run.fillStyleId ? Object.assign({}, run, { fills: [] }) : run);
  if (runs.length > 1) return { runs: comparable(runs.map(own)) };
  const run = own(runs[0]);
  return readFields(
    run,
    Object.keys(run)
      .filter((field) => field !== "end" && !(run.boundVariables || {})[field])
      .concat("fills"),
  );
}

/**
 * @param {Fields} fields from `fieldsOfRuns`
 * @returns {string} the text's characters, as JSON
 */
export function wordsOf({ runs, characters = '""' }) {
  if (!runs) return characters;
  return JSON.stringify(
    JSON.parse(runs)
      .map((/** @type {Props} */ run) => run.characters)
      .join(""),
  );
}

/**
 * @param {{node: any, call: Call, props: Props}} write
 * @param {any} text
 */
export function journalText({ node, call, props }, text) {
  if (text.hasMissingFont && (fontRequestIn(props) || props.textStyle)) {
    journalIrreversible(call, `replaced the missing font of ${thingLabel(node)}`, [node]);
  } else {
    if (props.textStyle) journalStyleSettings(call, node);
    journalRuns(call, node, text);
  }
}

/**
 * Keeps what a text style sets for a whole text, and no run has.
 * @param {Call} call
 * @param {any} node
 */
export function journalStyleSettings(call, node) {
  for (const name of ["leadingTrim", "textWrapStyle", "hangingPunctuation", "hangingList"])
    if (name in node) journalProperty(call, node, name);
}

/**
 * Keeps the content and every run's style. The reversal writes only what differs.
 * @param {Call} call
 * @param {any} node
 * @param {any} text the layer itself, or the part of it that holds its text
 */
export function journalRuns(call, node, text) {
  const touch = journalTouch(call, node, "characters");
  if (touch.isNew) return;
  if (text !== node && "name" in node) journalProperty(call, node, "name"); // in FigJam, new text renames the layer
  // The words of a wired layer are also a property of its instance.
  const key = node.id[0] === "I" && (node.componentPropertyReferences || {}).characters;
  const instance = key && ancestorsOf(node).find((layer) => cachedType(layer) === "INSTANCE");
  const isWired = instance && !isNewInCall(call, instance);
  const follower = isWired && journalInstanceProperties(call, instance, { [key]: true });
  const before = runsOfText(text);
  const name = "rowIndex" in text ? `text ${text.rowIndex} ${text.columnIndex}` : "text";
  /** @param {Props[]} runs */
  const fieldsOf = (runs) => {
    const { characters } = (text === node && node.boundVariables) || {};
    return Object.assign(fieldsOfRuns(runs), characters && { [BOUND_WORDS]: comparable(characters) });
  };
  const value = watchValue(call, touch, name, () => fieldsOf(runsOfText(text)), fieldsOf(before));
  if (follower) value.follower = follower;
  value.keep = (other) => journalRuns(other, node, text);
  /** @param {string[]} theirs */
  const reverse = async (theirs) => {
    let runs = before;
    if (theirs.length) {
      const now = runsOfText(text);
      if (before.length > 1 || now.length > 1 || theirs.includes("runs")) return;
      await loadFontsIfPresent(fontsOfText(text));
      const run = Object.assign(
        {},
        before[0],
        ...theirs.map((key) => key.split(" ")[0]).map((field) => ({ [field]: now[0][field] })),
      );
      runs = [Object.assign(run, { start: 0, end: run.characters.length })];
    }
    replaceKeepingStyles(text, runs.map((run) => run.characters).join(""));
    for (const run of runs) await restoreRun(text, run, runs.length === 1);
  };
  journalOf(call).entries.push({ value, isPartial: true, reverse });
}

/**
 * @param {any} text
 * @param {Props} run
 * @param {boolean} isWhole
 */
export async function restoreRun(text, run, isWhole) {
  const { start, end } = run;
  const read = (/** @type {string} */ field) =>
    isWhole && field in text ? text[field] : text["getRange" + capitalised(field)](start, end);
  const write = (/** @type {string} */ field, /** @type {any} */ value) =>
    isWhole && field in text ? (text[field] = value) : text["setRange" + capitalised(field)](start, end, value);
  const differs = (/** @type {string} */ field) =>
    field in run && JSON.stringify(read(field)) !== JSON.stringify(run[field]);
  const restoreStyle = async (/** @type {string} */ field, isStale = false) => {
    if (!isStale && !differs(field)) return;
    await (isWhole
      ? text[`set${capitalised(field)}Async`](run[field])
      : text[`setRange${capitalised(field)}Async`](start, end, run[field]));
  };
  const bound = run.boundVariables || {};
  const rebind = TEXT_BINDINGS.filter((field) => {
    const now = end ? text.getRangeBoundVariable(start, end, field) : null;
    return now === figma.mixed || (now ? now.id : "") !== (bound[field] ? bound[field].id : "");
  });
  for (const field of rebind) text.setRangeBoundVariable(start, end, field, null);
  // The style may have been edited since, and to write its old values would detach it.
  const ofStyle = run.textStyleId ? RUN_FIELDS.filter((field) => ONLY_OF_STYLE.test(field)) : [];
  await restoreStyle("textStyleId", ofStyle.some(differs));
  const underline = UNDERLINE_FIELDS.filter((field) => run[field]);
  const mayBeStale = !run.fillStyleId && hasBoundColor(run.fills) && differs("fills");
  for (const field of ["fontName", "fills"].concat(RUN_FIELDS, RANGE_ONLY_FIELDS, underline))
    if (!ofStyle.includes(field) && differs(field)) write(field, run[field]);
  // The old font has detached the style if that has another now.
  if (run.textStyleId && differs("textStyleId")) {
    await restoreStyle("textStyleId");
    for (const field of ["textCase", "textDecoration"].concat(underline)) if (differs(field)) write(field, run[field]);
  }
  await restoreStyle("fillStyleId");
  for (const field of TEXT_BINDINGS.filter((name) => bound[name] && !text.getRangeBoundVariable(start, end, name))) {
    text.setRangeBoundVariable(start, end, field, await figma.variables.getVariableByIdAsync(bound[field].id));
  }
  if (mayBeStale)
    await refreshColors(
      text,
      () => read("fills"),
      (paints) => write("fills", paints),
    );
}
