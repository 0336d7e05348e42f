// Text and fonts. Every font of a text must be loaded before it changes, except for paints (D/working-with-text).
import { editorTimers } from "../model/events.js";
import { RANGE_STYLE } from "../model/defaults.js";
import {
  alias,
  byPlugin,
  common,
  demand,
  file,
  fromKeys,
  isEqual,
  MIXED,
  omit,
  session,
  stats,
  words,
} from "../model/file.js";
import { availableFonts, demandLoaded, fontKey, isInstalled, isItalic, stylesOf, weightOf } from "../model/fonts.js";
import { consumersOf, definerOf, drive } from "../model/components.js";
import { assign, walk } from "../model/layer.js";
import { settleSize } from "../model/layout.js";
import {
  demandFonts,
  fontsOf,
  nameFrom,
  rangeValue,
  replaceRange,
  segments,
  setCharacters,
  styleRange,
  TEXT_BINDINGS,
} from "../model/text.js";
import { create } from "../model/tree.js";
import { checkBinding, trace, valuesFor } from "../model/variables.js";
import { options } from "../options.js";
import { capital, demandInteger, demandRange, insideType, later, stored } from "./common.js";
import { textChanged } from "./figjam.js";
import { acceptList } from "./paints.js";

const FIELDS = Object.keys(omit(RANGE_STYLE, "textStyleId", "openTypeFeatures"));
const MINIMUM = { fontSize: 1, paragraphIndent: 0, paragraphSpacing: 0, listSpacing: 0, indentation: 0 };
// Changing one of these detaches a text style. Case, decoration and links are overrides on top of it.
const DETACHING = words("fontName fontSize lineHeight letterSpacing paragraphIndent paragraphSpacing");
const UNDERLINE = {
  textDecorationStyle: "SOLID",
  textDecorationOffset: { unit: "AUTO" },
  textDecorationThickness: { unit: "AUTO" },
  textDecorationColor: { value: "AUTO" },
  textDecorationSkipInk: true,
};

function loadFont(_, { family, style }) {
  const fonts = (style === undefined ? stylesOf(family) : [style]).map((name) => ({ family, style: name }));
  if (!byPlugin()) return undefined;
  stats.font_loads++;
  const { fonts: loaded } = session.run;
  if (fonts.length && fonts.every((font) => loaded.has(fontKey(font)))) return undefined;
  const load = () =>
    later(() => {
      demand(fonts.length && fonts.every(isInstalled), `The font "${family} ${style ?? ""}" could not be loaded`);
      for (const font of fonts) loaded.add(fontKey(font));
    }, options.font_delay);
  if (!options.background || !options.background_font || session.run.hasWaitedForFont) return load();
  session.run.hasWaitedForFont = true;
  return new Promise((resolve) => editorTimers.setTimeout(resolve, options.background_font)).then(load);
}

/** Empty ranges throw (atlas 17, 9.3). */
export function checkRange(layer, start, end) {
  demandInteger("start", start, 0);
  demandInteger("end", end, 0);
  demand(start < end, "Empty range selected. 'end' must be greater than 'start'");
  demand(
    end <= layer.props.characters.length,
    "Range outside of available characters. 'start' must be less than node.characters.length and 'end' must be less than or equal to node.characters.length",
  );
}

/** T:FontName. */
export function withAxes(font) {
  const isVariable = options.variable_fonts && font.family === "Inter";
  return isVariable
    ? { ...font, variationSettings: { slnt: 0, wght: weightOf(font), ...font.variationSettings } }
    : font;
}

/** An axis that is left out has the value of the named style (T:FontName), so both spellings are one font. */
export function withoutUsualAxes(font) {
  const { family, style } = font;
  return isEqual(withAxes(font), withAxes({ family, style })) ? { family, style } : font;
}

function valueIn(style, field) {
  if (field === "fontName") return withAxes(style.fontName);
  if (field === "fontWeight") return weightOf(style.fontName);
  if (field === "fontStyle") return isItalic(style.fontName) ? "ITALIC" : "REGULAR";
  if (field === "textStyleOverrides") return [];
  if (field === "boundVariables")
    return fromKeys(
      TEXT_BINDINGS.filter((name) => style[`$${name}`]),
      (name) => alias(style[`$${name}`]),
    );
  if (field in UNDERLINE) return style.textDecoration === "UNDERLINE" ? (style[field] ?? UNDERLINE[field]) : null;
  return style[field];
}

const read = (layer, field, start, end) =>
  common(segments(layer, start, end).map(({ style }) => valueIn(style, field)));

export function checkTextValue(field, value) {
  if (field in MINIMUM) demandRange(field, value, MINIMUM[field]);
  if (field === "lineHeight") demandRange(field, value.value ?? 0, 0);
  if (field === "fontName") demandLoaded(value);
}

export const unbinding = (field) =>
  fromKeys(
    (field === "fontName" ? ["fontFamily", "fontStyle", "fontWeight"] : [field])
      .filter((name) => TEXT_BINDINGS.includes(name))
      .map((name) => `$${name}`),
    () => undefined,
  );

function write(layer, field, value, start, end) {
  if (field === "fontName") value = withoutUsualAxes({ style: "Regular", ...value });
  else demandFonts(layer, start, end);
  checkTextValue(field, value);
  if (value?.type === "NODE") demand(file.layers[value.value], "The hyperlink's target node does not exist");
  const detaches = DETACHING.includes(field) && !isEqual(rangeValue(layer, field, start, end), value);
  styleRange(layer, { [field]: value, ...unbinding(field), ...(detaches && { textStyleId: "" }) }, start, end);
}

/** Binding can need the font that it leads to (Figma's mcp-server-guide, gotchas). */
export function bindText(layer, field, variable, start, end) {
  demandFonts(layer, start, end);
  if (options.fallback_fonts && /[\u2190-\u2bff]/.test(layer.props.characters)) {
    demandLoaded({ family: "Noto Sans Symbols2", style: "Regular" });
  }
  if (variable) checkBinding(field, variable);
  for (const piece of segments(layer, start, end)) {
    const values = variable ? valuesFor(field, trace(variable.id, layer).value, piece.style) : {};
    if (values.fontName) demandLoaded(values.fontName);
    styleRange(layer, { ...values, [`$${field}`]: variable?.id }, piece.start, piece.end);
  }
}

function styledSegments(layer, fields, start, end) {
  for (const field of fields)
    demand(
      field in RANGE_STYLE ||
        words("fills fillStyleId fontWeight fontStyle boundVariables textStyleOverrides").includes(field),
      `Invalid field '${field}'`,
    );
  if (start !== undefined) checkRange(layer, start, end);
  const found = [];
  for (const piece of layer.props.characters ? segments(layer, start, end) : []) {
    const values = fromKeys(fields, (field) => valueIn(piece.style, field));
    if (isEqual(found.at(-1)?.values, values)) found.at(-1).end = piece.end;
    else found.push({ start: piece.start, end: piece.end, values });
  }
  return found.map(({ values, ...range }) => ({
    characters: layer.props.characters.slice(range.start, range.end),
    ...range,
    ...values,
  }));
}

/** Text that a TEXT property drives changes that property: in a component, the default of the whole set (field notes on figma-console-mcp). */
function edited(layer) {
  const { characters, componentPropertyReferences: references } = layer.props;
  if (layer.props.$characters) assign(layer, "$characters", undefined);
  if (layer.owner) textChanged(layer.owner);
  const holder = references.characters && insideType(layer, "INSTANCE", "COMPONENT");
  if (holder?.type === "INSTANCE")
    assign(holder, "propertyValues", { ...holder.props.propertyValues, [references.characters]: characters });
  if (holder?.type !== "COMPONENT") return;
  const definer = definerOf(holder);
  const { definitions } = definer.props;
  if (!definitions[references.characters]) return;
  assign(definer, "definitions", {
    ...definitions,
    [references.characters]: { ...definitions[references.characters], defaultValue: characters },
  });
  for (const [consumer, field] of consumersOf(definer, references.characters)) drive(consumer, field, characters);
}

function insertCharacters(layer, start, text, useStyle = "BEFORE") {
  demandFonts(layer);
  demandInteger("start", start, 0, layer.props.characters.length);
  replaceRange(layer, start, start, text, useStyle === "BEFORE" ? Math.max(0, start - 1) : start);
  edited(layer);
}

function deleteCharacters(layer, start, end) {
  demandFonts(layer);
  checkRange(layer, start, end);
  replaceRange(layer, start, end, "", start);
  edited(layer);
}

function setAutoResize(layer, mode) {
  demandFonts(layer);
  if (mode !== "WIDTH_AND_HEIGHT") settleSize(layer);
  assign(layer, "textAutoResize", mode === "TRUNCATE" ? "NONE" : mode);
  if (mode === "TRUNCATE") assign(layer, "textTruncation", "ENDING");
  else if (options.legacy_truncation) assign(layer, "textTruncation", "DISABLED");
}

/** An older build of Figma's client keeps truncation in textAutoResize, and the typings still list the value. */
function autoResizeOf({ props }) {
  const truncates = options.legacy_truncation && props.textAutoResize === "NONE" && props.textTruncation === "ENDING";
  return truncates ? "TRUNCATE" : props.textAutoResize;
}

function setMaxLines(layer, count) {
  demandFonts(layer);
  if (count !== null) demandInteger("maxLines", count, 1);
  demand(
    count === null || layer.props.textTruncation === "ENDING",
    "maxLines can only be set when textTruncation is ENDING",
  );
  assign(layer, "maxLines", count);
}

const ranged =
  (run) =>
  (layer, start, end, ...values) => (checkRange(layer, start, end), run(layer, start, end, ...values));
const perField = (fields, prefix, make) =>
  Object.fromEntries(fields.map((field) => [prefix + capital(field), ranged(make(field))]));
const hasMissingFont = (layer) => !fontsOf(layer).every(isInstalled);
const WHOLE = words("textAlignHorizontal textAlignVertical textTruncation hangingPunctuation hangingList");

function fileHasMissingFont() {
  let missing = false;
  walk(file.root, (layer) => (missing ||= layer.type === "TEXT" && hasMissingFont(layer)));
  return missing;
}

export const members = {
  figma: {
    get: { hasMissingFont: fileHasMissingFont },
    ask: { loadFontAsync: loadFont, listAvailableFontsAsync: () => availableFonts().map((fontName) => ({ fontName })) },
    act: { createText: () => create("TEXT", { textAutoResize: "WIDTH_AND_HEIGHT", autoRename: true }) },
  },
  layer: {
    get: {
      ...stored(`characters maxLines autoRename ${WHOLE.join(" ")}`),
      ...fromKeys([...FIELDS, "fontWeight", "openTypeFeatures"], (field) => (layer) => read(layer, field)),
      textAutoResize: autoResizeOf,
      hasMissingFont,
    },
    set: {
      ...fromKeys(FIELDS, (field) => (layer, value) => write(layer, field, value)),
      ...fromKeys(WHOLE, (key) => (layer, value) => (demandFonts(layer), assign(layer, key, value))),
      characters: (layer, text) => (demandFonts(layer), setCharacters(layer, text), edited(layer)),
      textAutoResize: setAutoResize,
      maxLines: setMaxLines,
      autoRename(layer, on) {
        assign(layer, "autoRename", on);
        if (on) assign(layer, "name", nameFrom(layer.props.characters));
      },
    },
    ask: {
      ...perField(
        [...FIELDS, ...words("fontWeight openTypeFeatures fills textStyleId fillStyleId")],
        "getRange",
        (field) => (layer, start, end) => read(layer, field, start, end),
      ),
      getRangeAllFontNames: ranged((layer, start, end) => [
        ...new Map(fontsOf(layer, start, end).map((font) => [fontKey(font), font])).values(),
      ]),
      getRangeBoundVariable: ranged((layer, start, end, field) => {
        const id = rangeValue(layer, `$${field}`, start, end);
        return id === MIXED ? id : id ? alias(id) : null;
      }),
      getStyledTextSegments: styledSegments,
    },
    act: {
      ...perField(FIELDS, "setRange", (field) => (layer, start, end, value) => write(layer, field, value, start, end)),
      setRangeFills: ranged((layer, start, end, paints) =>
        styleRange(layer, { fills: acceptList(layer, "fills", paints), fillStyleId: "" }, start, end),
      ),
      setRangeBoundVariable: ranged((layer, start, end, field, variable) =>
        bindText(layer, field, variable, start, end),
      ),
      insertCharacters,
      deleteCharacters,
    },
  },
};
