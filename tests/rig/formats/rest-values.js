// Single values, between the Plugin API's shapes and those of @figma/rest-api-spec.
import { completeEffect, completeGrid, completePaint } from "../api/paints.js";
import { CORNERS, SIDES } from "../model/defaults.js";
import { isEqual, omit, pick } from "../model/file.js";
import { isItalic, styleFor, weightOf } from "../model/fonts.js";
import { apply, invert, multiply } from "../model/geometry.js";
import { INTER_LINE, letterSpacingPx, lineHeightPx } from "../model/typeset.js";
import { options } from "../options.js";

export const flip = (table) => Object.fromEntries(Object.entries(table).map(([key, value]) => [value, key]));
export const TYPE_NAMES = { PAGE: "CANVAS", POLYGON: "REGULAR_POLYGON" };
export const HORIZONTAL = { MIN: "LEFT", MAX: "RIGHT", STRETCH: "LEFT_RIGHT", CENTER: "CENTER", SCALE: "SCALE" };
export const VERTICAL = { MIN: "TOP", MAX: "BOTTOM", STRETCH: "TOP_BOTTOM", CENTER: "CENTER", SCALE: "SCALE" };
export const OVERFLOW = {
  HORIZONTAL: "HORIZONTAL_SCROLLING",
  VERTICAL: "VERTICAL_SCROLLING",
  BOTH: "HORIZONTAL_AND_VERTICAL_SCROLLING",
};
export const CAPS = { ARROW_LINES: "LINE_ARROW", ARROW_EQUILATERAL: "TRIANGLE_ARROW" };
export const STYLE_KEYS = {
  fillStyleId: "fill",
  strokeStyleId: "stroke",
  effectStyleId: "effect",
  gridStyleId: "grid",
  textStyleId: "text",
};

/** Bound fields that REST nests, as recorded files have them: field -> [group, key]. */
export const NESTED_BINDINGS = {
  width: ["size", "x"],
  height: ["size", "y"],
  ...Object.fromEntries(
    CORNERS.map((key) => [
      key,
      [
        "rectangleCornerRadii",
        `RECTANGLE_${key.replace("Radius", "").replace(/[A-Z]/, "_$&").toUpperCase()}_CORNER_RADIUS`,
      ],
    ]),
  ),
  ...Object.fromEntries(
    SIDES.map((key) => [key, ["individualStrokeWeights", `BORDER_${key.slice(6, -6).toUpperCase()}_WEIGHT`]]),
  ),
};

// The handles, in gradient space: start, end and width (figxel-mcp claims C-057, C-100).
const handlesOf = (type) =>
  type === "GRADIENT_LINEAR"
    ? [
        [0, 0.5],
        [1, 0.5],
        [0, 1],
      ]
    : [
        [0.5, 0.5],
        [1, 0.5],
        [0.5, 1],
      ];
const frameOf = ([[x0, y0], [x1, y1], [x2, y2]]) => [
  [x1 - x0, x2 - x0, x0],
  [y1 - y0, y2 - y0, y0],
];
const withoutEmptyBindings = (item) => (isEqual(item.boundVariables, {}) ? omit(item, "boundVariables") : item);

export function paintToRest(paint) {
  const rest = {
    ...(paint.opacity !== 1 && { opacity: paint.opacity }),
    blendMode: paint.blendMode,
    ...(!paint.visible && { visible: false }),
    type: paint.type,
  };
  if (paint.type === "SOLID")
    return withoutEmptyBindings({ ...rest, color: { ...paint.color, a: 1 }, boundVariables: paint.boundVariables });
  if (paint.gradientStops) {
    const gradientHandlePositions = handlesOf(paint.type).map(([x, y]) => apply(invert(paint.gradientTransform), x, y));
    return { ...rest, gradientHandlePositions, gradientStops: paint.gradientStops.map(withoutEmptyBindings) };
  }
  if (paint.type !== "IMAGE") return { ...omit(paint, "visible", "opacity"), ...rest };
  const filters = Object.fromEntries(Object.entries(paint.filters).filter(([, value]) => value));
  return {
    ...rest,
    scaleMode: paint.scaleMode === "CROP" ? "STRETCH" : paint.scaleMode,
    imageRef: paint.imageHash,
    ...pick(paint, [{ CROP: "imageTransform", TILE: "scalingFactor" }[paint.scaleMode], paint.rotation && "rotation"]),
    ...(Object.keys(filters).length && { filters }),
  };
}

export function paintFromRest({ gradientHandlePositions: handles, imageRef, ...paint }) {
  if (paint.type === "SOLID")
    Object.assign(paint, { color: omit(paint.color, "a"), opacity: (paint.opacity ?? 1) * paint.color.a });
  if (handles)
    paint.gradientTransform = multiply(
      frameOf(handlesOf(paint.type)),
      invert(frameOf(handles.map(({ x, y }) => [x, y]))),
    );
  if (paint.type === "IMAGE")
    Object.assign(paint, {
      imageHash: imageRef ?? null,
      scaleMode: paint.scaleMode === "STRETCH" ? "CROP" : paint.scaleMode,
    });
  return completePaint(omit(paint, "gifRef"));
}

export const effectToRest = (effect) =>
  withoutEmptyBindings(omit(effect, effect.spread ? "" : "spread", effect.blurType === "NORMAL" ? "blurType" : ""));
export const effectFromRest = (effect) =>
  completeEffect({ ...(effect.type.endsWith("BLUR") && { blurType: "NORMAL" }), ...effect });

export function gridToRest(grid) {
  const { count: numSections, ...bound } = grid.boundVariables;
  const count = Number.isFinite(grid.count) ? grid.count : -1;
  return withoutEmptyBindings({
    alignment: "MIN",
    gutterSize: 0,
    offset: 0,
    sectionSize: 10,
    ...grid,
    count,
    boundVariables: { ...bound, ...(numSections && { numSections }) },
  });
}

export function gridFromRest(grid) {
  if (grid.pattern === "GRID") return completeGrid(pick(grid, ["pattern", "sectionSize", "visible", "color"]));
  return completeGrid({
    ...omit(grid, { STRETCH: "sectionSize", CENTER: "offset" }[grid.alignment]),
    count: grid.count < 0 ? Infinity : grid.count,
  });
}

function scaleDurations(reactions, factor) {
  const scale = (action) =>
    action?.transition
      ? { ...action, transition: { ...action.transition, duration: action.transition.duration * factor } }
      : action;
  return reactions.map(({ trigger, actions = [] }) => ({ trigger, actions: actions.filter(Boolean).map(scale) }));
}

export const reactionsToRest = (reactions) => scaleDurations(reactions, options.rest_durations === "ms" ? 1000 : 1);
export const reactionsFromRest = (interactions) => scaleDurations(interactions, 0.001);

export function textStyleToRest(style) {
  const { fontName, fontSize, lineHeight, hyperlink } = style;
  const height = lineHeightPx(style);
  return {
    fontFamily: fontName.family,
    fontPostScriptName: `${fontName.family}-${fontName.style}`.replaceAll(" ", ""),
    fontStyle: fontName.style,
    ...(isItalic(fontName) && { italic: true }),
    fontWeight: weightOf(fontName),
    ...pick(
      style,
      ["paragraphSpacing", "paragraphIndent", "listSpacing"].filter((key) => style[key]),
    ),
    ...(style.textCase !== "ORIGINAL" && { textCase: style.textCase }),
    ...(style.textDecoration !== "NONE" && { textDecoration: style.textDecoration }),
    ...(hyperlink && {
      hyperlink: { type: hyperlink.type, [hyperlink.type === "URL" ? "url" : "nodeID"]: hyperlink.value },
    }),
    fontSize,
    letterSpacing: letterSpacingPx(style),
    lineHeightPx: height,
    lineHeightPercent: lineHeight.unit === "AUTO" ? 100 : (100 * height) / (fontSize * INTER_LINE),
    ...(lineHeight.unit !== "AUTO" && { lineHeightPercentFontSize: (100 * height) / fontSize }),
    lineHeightUnit: { AUTO: "INTRINSIC_%", PERCENT: "FONT_SIZE_%", PIXELS: "PIXELS" }[lineHeight.unit],
  };
}

export function textStyleFromRest(style) {
  const { fontFamily: family, hyperlink } = style;
  const lineHeights = {
    "FONT_SIZE_%": { unit: "PERCENT", value: style.lineHeightPercentFontSize },
    PIXELS: { unit: "PIXELS", value: style.lineHeightPx },
  };
  return {
    ...pick(style, ["fontSize", "textCase", "textDecoration", "paragraphSpacing", "paragraphIndent", "listSpacing"]),
    fontName: { family, style: style.fontStyle ?? styleFor(family, style.fontWeight ?? 400, style.italic) },
    lineHeight: lineHeights[style.lineHeightUnit] ?? { unit: "AUTO" },
    ...(style.letterSpacing && { letterSpacing: { unit: "PIXELS", value: style.letterSpacing } }),
    ...(hyperlink && { hyperlink: { type: hyperlink.type, value: hyperlink.url ?? hyperlink.nodeID } }),
    ...(style.fills && { fills: style.fills.map(paintFromRest) }),
  };
}
