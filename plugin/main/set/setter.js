// The one setter: writes properties in the order that Figma needs, journals them, and reads them back.
// Properties are Plugin API fields, plus the keys that have a writer in `setterStages`, `choices` and `spellings`.

import { opError } from "../core/ops.js";
import { COSMETIC_PROPS, STYLE_SLOTS } from "../layers/properties.js";
import { textPartOf } from "../layers/text.js";
import { cachedType, thingLabel } from "../layers/things.js";
import { fontsOfText, loadFontsIfPresent, retryWithNamedFont } from "../lookup/fonts.js";
import { isGrouped, journalOwnGeometry } from "../undo/geometry.js";
import { isNewInCall, journalOf } from "../undo/journal.js";
import { compareBeforeWrite } from "../undo/pausing.js";
import { findSteadyChildren, withSteadyChildren } from "../undo/steady.js";
import { journalText } from "../undo/text.js";
import { OPTION_WRITE } from "../undo/unexported.js";
import { MIXED_PARTS, journalProperty, journalReversal, journalWriting } from "../undo/values.js";
import { isAlreadySo, settleWrite } from "./check.js";
import { applyChoices } from "./choices.js";
import { writeCell, writeColumnCount, writeTrackCount, writeTracks } from "./grid.js";
import { writeDefinitions, writeInstanceProperties, writeReferences, writeSwap } from "./instance.js";
import {
  journalRatioLock,
  refuseSpacingWithoutLayout,
  writeFlip,
  writeLayoutMode,
  writeRatioUnlock,
  writeSelfAlignment,
  writeSize,
} from "./layout.js";
import { refuseChangedPlaces, watchPlacesDuringWrite } from "./place-watches.js";
import { writeClick, writeFlow, writeTransition } from "./prototype.js";
import { findStretched } from "./squeezing.js";
import { TEXT_PROPS, hasPaintedRanges, refuseOtherWords, writeText } from "./text.js";
import { writeTints } from "./tint.js";
import { resolveProps } from "./values.js";
import { watchesReachedBy, writeUnlessChanged } from "./watches.js";
import {
  bindField,
  writeBindings,
  writeConnector,
  writeEffects,
  writeModes,
  writeName,
  writePaints,
  writePlain,
  writeStyle,
  writeThroughMethod,
} from "./writers.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */
/** @import { Stretched } from "./squeezing.js" */
/** @import { SteadyChildren } from "../undo/steady.js" */

/**
 * @typedef {object} Write
 * @property {any} node
 * @property {string} type
 * @property {Props} props resolved, and perhaps shared with other writes
 * @property {Call} call
 * @property {boolean} isNew made by this call, so it needs no journal
 * @property {boolean} isFresh just created, with Figma's defaults and no overrides
 * @property {string[]} notes what turned out otherwise than asked
 * @property {Record<string, string>} [spellings] what the agent calls each field
 * @property {boolean} [hadTextStyle]
 * @property {Stretched[]} [stretched] what a hugging frame could squeeze to nothing
 */

/** @typedef {(write: Write, name: string) => void | Promise<void>} Writer */
/** @typedef {(write: Write, name: string) => Promise<void>} AsyncWriter */
/**
 * @typedef {object} Stage
 * @property {number} rank
 * @property {Writer} writer
 * @property {string} [needs] the member that a layer must have, if not the property itself; "" for none
 * @property {boolean} once the writer deals with all of the stage's properties in one go
 */
/** @typedef {{names: string[], turns: Array<{name: string, stage: Stage}>}} WriteOrder */

/** @type {Map<string, Stage>} */
const SETTER_STAGES = new Map();
/** @type {Map<string, WriteOrder>} */
const WRITE_ORDERS = new Map();

const ICON_TYPES = ["INSTANCE", "COMPONENT", "FRAME", "GROUP", "VECTOR", "BOOLEAN_OPERATION"];
const TEXT_SIZING = ["width", "height", "layoutSizingHorizontal", "layoutSizingVertical", "textAutoResize"];
/** Their writers wait for Figma, and move nothing. */
const STILL_WRITERS = ["fillStyle", "strokeStyle", "effectStyle", "gridStyle", "reactions", "onClick", "transition"];
const UNBINDABLE_PROPS = COSMETIC_PROPS.filter((name) => name !== "opacity");

/** @param {string[]} names */
export function isCosmetic(names) {
  return names.every((name) => COSMETIC_PROPS.includes(name) || name === "choices" || name === "spellings");
}

/** @returns {Map<string, Stage>} "*" is any other property. Built on first use, since it draws on files that load later. */
function setterStages() {
  if (SETTER_STAGES.size) return SETTER_STAGES;
  /** @type {(names: string[], writer: Writer, needs?: string) => void} */
  const each = (names, writer, needs) => {
    for (const name of names) SETTER_STAGES.set(name, { rank: SETTER_STAGES.size, writer, needs, once: false });
  };
  /** @type {(names: string[], writer: Writer, needs: string) => void} */
  const together = (names, writer, needs) => {
    const stage = { rank: SETTER_STAGES.size, writer, needs, once: true };
    for (const name of names) SETTER_STAGES.set(name, stage);
  };
  each(["oldWords"], refuseOtherWords, "");
  each(["component"], writeSwap, "swapComponent");
  each(["properties"], writeInstanceProperties, "setProperties");
  each(["modes"], writeModes, "explicitVariableModes");
  each(["layoutMode"], writeLayoutMode);
  each(["layoutWrap", "gridAutoTracks", "gridItemsPositioning"], writePlain);
  each(["vectorPaths", "cornerRadius", "strokeWeight", "itemSpacing"], writePlain);
  each(
    Object.keys(STYLE_SLOTS).filter((name) => name !== "textStyle"),
    writeStyle,
    "",
  );
  each(["fills", "strokes", "backgrounds"], writePaints);
  each(["tints", "tintFills"], writeTints, "");
  each(["*"], writePlain);
  together(["connectorLineType", "connectorStart", "connectorEnd"], writeConnector, "connectorStart");
  together(TEXT_PROPS, writeText, "");
  each(["layoutPositioning"], writePlain);
  together(["gridRowAnchorIndex", "gridColumnAnchorIndex", "gridRowSpan", "gridColumnSpan"], writeCell, "gridRowSpan");
  each(["gridChildHorizontalAlign", "gridChildVerticalAlign"], writeSelfAlignment);
  each(["minWidth", "maxWidth", "minHeight", "maxHeight"], writePlain);
  together(["width", "height", "layoutSizingHorizontal", "layoutSizingVertical"], writeSize, "width");
  each(["primaryAxisSizingMode", "counterAxisSizingMode", "layoutAlign", "layoutGrow", "textAutoResize"], writePlain);
  each(["gridColumnCount"], writeColumnCount);
  each(["gridRowCount"], writeTrackCount);
  each(["gridColumnSizes", "gridRowSizes"], writeTracks);
  each(["textTruncation", "maxLines", "relativeTransform", "rotation"], writePlain);
  each(["flipped"], writeFlip, "relativeTransform");
  each(["x", "y", "constraints"], writePlain);
  each(["effects"], writeEffects);
  each(["boundVariables"], writeBindings, "");
  each(["propertyDefinitions"], writeDefinitions, "addComponentProperty");
  each(["references"], writeReferences, "componentPropertyReferences");
  each(["reactions", "vectorNetwork"], writeThroughMethod);
  each(["onClick"], writeClick, "reactions");
  each(["transition"], writeTransition, "");
  each(["name"], writeName);
  each(["flow"], writeFlow, "");
  each(["ratioLocked"], writeRatioUnlock, "lockAspectRatio");
  // `settleWrite` deals with these.
  each(["numberOfFixedChildren"], () => {});
  each(["expected"], () => {}, "");
  return SETTER_STAGES;
}

/**
 * @param {BaseNode} node
 * @param {Props} props
 * @param {Call} call
 * @returns {Promise<string[]>} what did not stick
 */
export async function setProperties(node, props, call) {
  const write = await applyProps(node, await resolveProps(props, call), call, false);
  settleWrite(write, new Set());
  return write.notes;
}

/**
 * @param {any} node
 * @param {Props} props from `resolveProps`
 * @param {Call} call
 * @param {boolean} isFresh
 * @returns {Promise<Write>} for `settleWrite`, once the layers around it are written too
 */
export async function applyProps(node, props, call, isFresh) {
  const write = newWrite(node, props, call, isFresh);
  if (props.choices || props.spellings) await applyChoices(write);
  write.props = propsForLayer(write);
  const order = writeOrder(write);
  if (order.names.some((name) => OPTION_WRITE.test(name))) journalOf(call).mayHaveOptions = true;
  if (!isFresh && order.names.length) await compareBeforeWrite(call, node);
  const steady = write.isNew ? undefined : await findSteadyChildren(node, write.props);
  if (!isFresh) write.stretched = withSteadyChildren(steady, () => findStretched(write));
  const work = () => journalWriting(call, node, () => writeInOrder(write, order, steady), order.names, isFresh);
  const mayReshape = !isFresh && !isCosmetic(order.names);
  const watches = isFresh ? [] : watchesReachedBy(call, node, mayReshape);
  // The write would wait for these fonts after the comparison.
  if (watches.length && mayReshape && write.type === "TEXT") await loadFontsIfPresent(fontsOfText(node));
  await (watches.length ? writeUnlessChanged(watches, node, work) : work());
  return write;
}

/**
 * @param {any} node
 * @param {Props} props
 * @param {Call} call
 * @param {boolean} isFresh
 * @returns {Write} of which nothing is written yet
 */
export function newWrite(node, props, call, isFresh) {
  const isNew = isFresh || isNewInCall(call, node);
  return { node, type: cachedType(node), props, call, isNew, isFresh, notes: [], spellings: props.spellings };
}

/**
 * @param {Write} write
 * @param {WriteOrder} order
 * @param {SteadyChildren} [found]
 */
async function writeInOrder(write, { names, turns }, found) {
  const { isFresh } = write;
  let steady = found;
  if (!isFresh) await prepareExisting(write, names);
  for (let at = 0; at < turns.length; at++) {
    const { name, stage } = turns[at];
    if (!isFresh && !stage.once && isAlreadySo(write, name)) continue;
    refuseChangedPlaces(write.call);
    try {
      const pending = withSteadyChildren(steady, () => stage.writer(write, name));
      if (!pending) continue;
      await (STILL_WRITERS.includes(name) ? watchPlacesDuringWrite(write.call, pending) : pending);
    } catch (thrown) {
      await retryWithNamedFont(thrown, () => stage.writer(write, name));
    }
    // The person may have edited during that wait.
    steady = undefined;
  }
}

/**
 * Worked out once for each type of layer and set of names, which a large tree repeats.
 * @param {Write} write
 * @returns {WriteOrder}
 */
function writeOrder(write) {
  const names = Object.keys(write.props);
  const key = write.type + " " + names.join();
  const known = WRITE_ORDERS.get(key);
  if (known) return known;
  const stages = setterStages();
  const stageOf = (/** @type {string} */ name) => /** @type {Stage} */ (stages.get(name) || stages.get("*"));
  for (const name of names) {
    const { needs = name } = stageOf(name);
    if (needs && !(needs in write.node)) throw lacksProperty(write, name);
  }
  const turns = names
    .sort((a, b) => stageOf(a).rank - stageOf(b).rank)
    .map((name) => ({ name, stage: stageOf(name) }))
    .filter(({ stage }, at) => !(at && stage.once && stage === stageOf(names[at - 1])));
  WRITE_ORDERS.set(key, { names, turns });
  return { names, turns };
}

/** The field under which these types of layer keep a common property. @type {Record<string, [string, string]>} */
const RENAMED_FIELDS = {
  PAGE: ["fills", "backgrounds"],
  CODE_BLOCK: ["characters", "code"],
  TEXT: ["textFills", "fills"],
};

/**
 * @param {Write} write
 * @returns {Props} the write's own, or a copy
 */
function propsForLayer({ node, type, props: given, isFresh }) {
  let props = given;
  const [common, own] = RENAMED_FIELDS[type] || [];
  if (common && common in given) {
    props = Object.assign({}, given, { [own]: given[common] });
    delete props[common];
  }
  // Figma may end the truncation of text whose sizing is set.
  if (!isFresh && type === "TEXT" && TEXT_SIZING.some((name) => name in given) && node.textTruncation === "ENDING") {
    const lines = given.textTruncation !== "DISABLED" && node.maxLines;
    props = Object.assign({ textTruncation: "ENDING" }, lines ? { maxLines: lines } : {}, props);
  }
  if (props.textFills && ICON_TYPES.includes(type)) {
    props = Object.assign({}, props, { tintFills: props.textFills });
    delete props.textFills;
  }
  if (props.addEffects) {
    props = Object.assign({}, props, { effects: (node.effects || []).concat(props.addEffects) });
    delete props.addEffects;
  }
  return props;
}

/**
 * @param {Write} write
 * @param {string} name
 */
export function lacksProperty({ node, type, spellings }, name) {
  const spelt = (spellings && spellings[name]) || (name === "textFills" ? "color" : name);
  let lack = ["properties", "component"].includes(name) ? "is not an instance" : `has no property ${spelt}`;
  let hint = "Leave it out, or aim at other layers. See figma_help topic properties.";
  if (name === "textFills") hint = 'color is for text and icons. Use fill, or add selector "TEXT" for the text inside.';
  if (type === "TABLE" && /^grid(Row|Column)Count$/.test(name)) {
    lack = "cannot be given other rows or columns by an edit";
    hint = "Build a new table, and delete this one.";
  }
  return opError("BAD_PROPERTY", `The ${type} ${thingLabel(node)} ${lack}.`, hint);
}

/**
 * @param {Write} write
 * @param {string[]} names
 */
async function prepareExisting(write, names) {
  const text = textPartOf(write.node, write.type);
  const { oldWords, characters, runStyles } = write.props;
  // The text has the new words already, from its property or its main component.
  if (oldWords && text && !runStyles && text.characters === characters) return;
  if (!isCosmetic(names)) {
    const isOnlyWords = Boolean(oldWords) || names.join() === "characters";
    refuseSpacingWithoutLayout(write);
    if (text && !isOnlyWords) write.hadTextStyle = Boolean(text.textStyleId);
    if (text) await loadFontsIfPresent(fontsOfText(text));
    journalSize(write, names, isOnlyWords && (!text || text === write.node));
  }
  if (!write.isNew) journalGapAndText(write, names, text);
  unbindReplaced(write, names);
}

/**
 * @param {Write} write
 * @param {string[]} names
 * @param {boolean} isOnlyWords a hugged size follows from the words, so the old words bring the old size back
 */
function journalSize({ node, call, isNew }, names, isOnlyWords) {
  // Truncation is journalled before the size, so that it is put back after the size.
  if (names.includes("textTruncation"))
    for (const name of ["maxLines", "textTruncation"]) journalProperty(call, node, name);
  if (names.includes("ratioLocked")) journalRatioLock(call, node);
  // A group's box may not follow the words.
  if (!isNew && (!isOnlyWords || isGrouped(node)) && "relativeTransform" in node) journalOwnGeometry(call, node);
}

/**
 * @param {Write} write
 * @param {string[]} names
 * @param {TextNode | null} text
 */
function journalGapAndText(write, names, text) {
  const { node, call } = write;
  // While counterAxisSpacing follows itemSpacing, it reads as a number but is restored by null.
  if (
    names.includes("counterAxisSpacing") &&
    node.layoutWrap === "NO_WRAP" &&
    node.counterAxisSpacing === node.itemSpacing
  )
    journalReversal(call, node, () => (node.counterAxisSpacing = null), "counterAxisSpacing");
  if (!text) return;
  const paintsText = names.includes("fillStyle") || (names.includes("fills") && hasPaintedRanges(text));
  if (paintsText || names.some((name) => TEXT_PROPS.includes(name) || name === "boundVariables"))
    journalText(write, text);
}

/**
 * A plain value replaces the variable that was bound to its field.
 * @param {Write} write
 * @param {string[]} names
 */
function unbindReplaced(write, names) {
  if (!("setBoundVariable" in write.node) || names.every((name) => UNBINDABLE_PROPS.includes(name))) return;
  const bound = write.node.boundVariables || {};
  for (const name of names) {
    const field = { layoutSizingHorizontal: "width", layoutSizingVertical: "height" }[name] || name;
    for (const part of [field].concat(MIXED_PARTS[field] || []))
      if (bound[part] && bound[part].id) bindField(write, part, null);
  }
}
