// Reads the settings of a new layer that its export leaves out, so that an edit of one keeps the layer from removal.

import { blankFields } from "../core/plain.js";
import { slideTransitionOf } from "../layers/properties.js";
import { textPartOf } from "../layers/text.js";
import { runsOfText } from "./text.js";
import { comparable, readFields } from "./values.js";
/** @import { Journal } from "./journal.js" */
/** @import { Fields } from "./values.js" */

/** A new layer has none of these until someone sets it. */
export const UNEXPORTED_OPTIONS =
  "explicitVariableModes boundVariables minWidth maxWidth minHeight maxHeight textTruncation".split(" ");
/** The setter's names for writes that can set an option. */
export const OPTION_WRITE = /^(m(in|ax)[WHL]|modes|boundVariables|textTruncation)/;
export const UNSET_OPTION = /^(null|undefined|"DISABLED")$/;
const EXPORTED_BINDING = /^boundVariables (?!padding|m(in|ax)|\w+(Spacing|Gap)$)/;

/** By the type that the export names. These are always read. @type {Record<string, string>} */
const SETTINGS_OF_TYPE = {
  VECTOR: "vectorPaths handleMirroring",
  COMPONENT: "description documentationLinks",
  COMPONENT_SET: "description documentationLinks",
  INSTANCE: "scaleFactor",
  STAR: "pointCount innerRadius",
  REGULAR_POLYGON: "pointCount",
  TEXT_PATH: "textPathStartData",
  TRANSFORM_GROUP: "transformModifiers",
  SLIDE: "isSkippedSlide",
  CANVAS: "guides backgrounds prototypeBackgrounds",
  STICKY: "isWideWidth",
  CODE_BLOCK: "code codeLanguage",
  CONNECTOR: "connectorStartStrokeCap connectorEndStrokeCap",
};
const LAYER_SETTINGS = "strokeJoin strokeMiterLimit maskType variableWidthStrokeProperties complexStrokeProperties";
const TEXT_SETTINGS = `hangingPunctuation hangingList leadingTrim textWrapStyle maxLines textDecorationStyle
  textDecorationOffset textDecorationThickness textDecorationColor textDecorationSkipInk`;
const FRAME_SETTINGS = "guides numberOfFixedChildren";
const GRID_SETTINGS = "gridRowSizes gridColumnSizes gridAutoTracks gridItemsPositioning";
const WRAP_SETTINGS = "counterAxisSpacing counterAxisAlignContent";
const LAYOUT_SETTINGS = `paddingTop paddingRight paddingBottom paddingLeft itemSpacing primaryAxisAlignItems
  counterAxisAlignItems itemReverseZIndex strokesIncludedInLayout`;

/** @type {Map<string, Fields>} by type, the settings of a layer that has just been created */
const BLANK_SETTINGS = new Map();

/**
 * @param {Record<string, any>} json a layer's export
 * @returns {string[]} the settings that it may lack, beside the options and `SETTINGS_OF_TYPE`
 */
function settingNames({ type, layoutMode = "NONE", layoutWrap }) {
  let names = LAYER_SETTINGS;
  if (type === "TEXT") names += ` ${TEXT_SETTINGS}`;
  if (/^(FRAME|COMPONENT|INSTANCE|SLOT|SLIDE$)/.test(type)) {
    names += ` ${FRAME_SETTINGS}`;
    if (layoutMode === "NONE") names += ` ${LAYOUT_SETTINGS}`;
    if (layoutMode === "GRID") names += ` ${GRID_SETTINGS}`;
    else if (layoutWrap !== "WRAP") names += ` ${WRAP_SETTINGS}`;
  }
  return names.split(/\s+/);
}

/**
 * Figma does not document every default, so the first new layer of each type shows them.
 * @param {any} layer just created, and no copy
 * @param {string} type
 */
export function learnBlankSettings(layer, type) {
  if (BLANK_SETTINGS.has(type)) return;
  const names = settingNames({ type });
  BLANK_SETTINGS.set(type, Object.assign(blankFields(names), readFields(layer, names)));
}

/** Reads one call's layers. A large build would take far longer if it read the settings that it cannot have changed. */
export class UnexportedReader {
  /** @param {Journal} journal */
  constructor(journal) {
    this.journal = journal;
    this.written = [...journal.writeNames].join().toLowerCase();
    /** @type {Map<string, {known: Fields, unknown: string[]}>} by type and layout */
    this.plans = new Map();
  }

  /**
   * @param {Record<string, any>} json of a layer that was created blank
   * @returns {{known: Fields, unknown: string[]}} the settings that are still those of a new layer, and the others
   */
  planFor(json) {
    const key = `${json.type} ${json.layoutMode} ${json.layoutWrap}`;
    let plan = this.plans.get(key);
    if (plan) return plan;
    this.plans.set(key, (plan = { known: {}, unknown: [] }));
    const blank = BLANK_SETTINGS.get(json.type) || {};
    const isRestyled = json.type === "TEXT" && /textstyle|runs|range|truncation/.test(this.written);
    for (const name of settingNames(json)) {
      // One write can set several of a kind, as `horizontalPadding` does.
      const [kind] = /padding|spacing|decoration/i.exec(name) || [name];
      if (isRestyled || !(name in blank) || this.written.includes(kind.toLowerCase())) plan.unknown.push(name);
      else if (blank[name] !== undefined) plan.known[name] = blank[name];
    }
    return plan;
  }

  /**
   * @param {Record<string, any>} json
   * @param {any} layer outside any instance
   * @returns {Fields}
   */
  read(json, layer) {
    const { isClosed, mayBeEdited, mayHaveOptions, touched } = this.journal;
    const readsAll = isClosed || mayBeEdited;
    const isBlank = !readsAll && (touched.get(json.id) || {}).isBlank;
    const { known, unknown } = isBlank ? this.planFor(json) : { known: {}, unknown: settingNames(json) };
    const fields = Object.assign({}, known, readFields(layer, unknown), typeSettingsOf(json, layer));
    const options = readsAll || mayHaveOptions ? readFields(layer, UNEXPORTED_OPTIONS) : {};
    for (const name in options)
      if (!UNSET_OPTION.test(options[name]) && !EXPORTED_BINDING.test(name)) fields[name] = options[name];
    return fields;
  }
}

/**
 * @param {Record<string, any>} json
 * @param {any} layer
 * @returns {Fields}
 */
export function typeSettingsOf({ type }, layer) {
  const fields = SETTINGS_OF_TYPE[type] ? readFields(layer, SETTINGS_OF_TYPE[type].split(" ")) : {};
  // An export has only the words of a sticky, a shape, a connector or a table's cell.
  const text = type !== "TEXT" && textPartOf(layer, type);
  if (text) fields.runs = comparable(runsOfText(text));
  if (type === "SLIDE") fields.slideTransition = comparable(slideTransitionOf(layer));
  return fields;
}

/**
 * An export lists an instance's overrides, so the layers inside it need not be read.
 * @param {Record<string, any>} json of a layer in an instance
 * @param {string[]} overridden its properties that are
 * @returns {Fields}
 */
export function overriddenSettingsOf(json, overridden) {
  const names = overridden.length ? settingNames(json).filter((name) => overridden.includes(name)) : [];
  return Object.assign({}, ...names.map((name) => ({ [name]: "overridden" })));
}
