// Fills, strokes, effects, corners and layout grids: their checks, and the defaults that Figma fills in.
import { CORNERS, SIDES } from "../model/defaults.js";
import { byPlugin, common, demand, file, fromKeys, isEqual } from "../model/file.js";
import { IDENTITY, shown } from "../model/geometry.js";
import { commits } from "../model/history.js";
import { assign, assignAll, walk } from "../model/layer.js";
import { STYLE_FIELDS } from "../model/styles.js";
import { isText, rangeValue, segments, styleRange } from "../model/text.js";
import { checkBinding, resolveItem, trace } from "../model/variables.js";
import { options } from "../options.js";
import { assignRaw, demandOverridable, demandRange, stored, storing } from "./common.js";
import { selectionOf } from "./nodes.js";

const NO_FILTERS = { exposure: 0, contrast: 0, saturation: 0, temperature: 0, tint: 0, highlights: 0, shadows: 0 };

function checkChannels(color) {
  for (const channel of "rgba") if (channel in color) demandRange(`color.${channel}`, color[channel], 0, 1);
}

export function completePaint(paint) {
  const base = { type: paint.type, visible: true, opacity: 1, blendMode: "NORMAL" };
  if (paint.type === "SOLID") return { ...base, boundVariables: {}, ...paint };
  if (paint.gradientStops)
    return { ...base, ...paint, gradientStops: paint.gradientStops.map((stop) => ({ boundVariables: {}, ...stop })) };
  if (paint.type !== "IMAGE") return { ...base, ...paint };
  return {
    ...base,
    imageTransform: IDENTITY,
    scalingFactor: 0.5,
    rotation: 0,
    ...paint,
    filters: { ...NO_FILTERS, ...paint.filters },
  };
}

export function completeEffect(effect) {
  const shadow = effect.type.endsWith("SHADOW") && {
    spread: 0,
    ...(effect.type === "DROP_SHADOW" && { showShadowBehindNode: true }),
  };
  return { ...shadow, boundVariables: {}, ...effect };
}

export const completeGrid = (grid) => ({
  visible: true,
  color: { r: 1, g: 0, b: 0, a: Math.fround(0.1) },
  boundVariables: {},
  ...grid,
});

function checkPaint(paint, isAsync) {
  demand(paint.type !== "PATTERN" || isAsync, "Pattern paints must be set with setFillsAsync or setStrokesAsync");
  demand(paint.blendMode !== "PASS_THROUGH", "A paint cannot have blend mode PASS_THROUGH");
  demand(
    paint.type !== "IMAGE" ||
      paint.imageHash === null ||
      file.images.has(paint.imageHash) ||
      /^[0-9a-f]{40}$/.test(paint.imageHash),
    "Invalid SHA1 hash",
  );
  demandRange("opacity", paint.opacity ?? 1, 0, 1);
  if (paint.color) checkChannels(paint.color);
  for (const stop of paint.gradientStops ?? []) {
    demandRange("position", stop.position, 0, 1);
    checkChannels(stop.color);
  }
  return completePaint(paint);
}

function checkEffect(effect) {
  // Refused with the blendMode that its typings require (figxel-mcp claim C-102).
  demand(effect.type !== "NOISE", `Property "effects" failed validation: Unrecognized key(s) in object: 'blendMode'`);
  demandRange("radius", effect.radius ?? 0, 0);
  if (effect.color) checkChannels(effect.color);
  return completeEffect(effect);
}

/** T:RowsColsLayoutGrid. */
function checkGrid(grid) {
  const failed = 'Property "layoutGrids" failed validation:';
  for (const [key, unusedWith] of grid.pattern === "GRID"
    ? []
    : [
        ["sectionSize", "STRETCH"],
        ["offset", "CENTER"],
      ]) {
    demand(key in grid || grid.alignment === unusedWith, `${failed} Required value missing at .${key}`);
    demand(!(key in grid) || grid.alignment !== unusedWith, `${failed} Unrecognized key(s) in object: '${key}'`);
  }
  demandRange("count", grid.count ?? 1, 1);
  return completeGrid(grid);
}

const CHECKS = {
  fills: checkPaint,
  strokes: checkPaint,
  paints: checkPaint,
  effects: checkEffect,
  layoutGrids: checkGrid,
};

/** A list as Figma stores it for a layer or style, with bound variables resolved. */
export function acceptList(consumer, key, items, isAsync = false) {
  return items.map((item) => {
    for (const { boundVariables = {} } of [item, ...(item.gradientStops ?? [])]) {
      for (const [field, { id }] of Object.entries(boundVariables))
        if (file.assets[id]) checkBinding(field, file.assets[id]);
    }
    const isOld = byPlugin() && consumer.madeAt < commits;
    if (options.carried_color && isOld && item.type === "SOLID") return CHECKS[key](item, isAsync);
    return resolveItem(CHECKS[key](item, isAsync), (id) => trace(id, consumer).value);
  });
}

/** Spread is accepted only on rectangles, ellipses, and filled frames that clip (T:DropShadowEffect). */
function checkEffects(layer, effects) {
  const spreads =
    ["RECTANGLE", "ELLIPSE"].includes(layer.type) || (layer.props.clipsContent && shown(layer.props.fills).length);
  const kept = layer.props.effects.some((effect) => effect.spread);
  demand(
    spreads || kept || !effects.some((effect) => effect.spread),
    "The 'spread' parameter is only supported on rectangles, ellipses, and frames that have a visible fill and clip their content",
  );
  demand(effects.filter((effect) => effect.type === "GLASS").length < 2, "A node can have only one glass effect");
}

/** Writing a list detaches its style. */
function setList(layer, key, items, isAsync) {
  if (key === "effects") checkEffects(layer, items);
  const styleField = Object.keys(STYLE_FIELDS).find((field) => STYLE_FIELDS[field].list === key);
  const values = { [key]: acceptList(layer, key, items, isAsync), [styleField]: "" };
  if (key === "fills" && isText(layer)) styleRange(layer, values);
  else assignAll(layer, values);
}

/** A value that is mixed when its parts differ, as cornerRadius and strokeWeight are. */
function summary(key, parts) {
  const hasParts = (layer) => layer.has(parts[0]);
  const setPart = (layer, part, value) => (demandRange(part, value, 0), assignRaw(layer, part, value));
  return {
    get: {
      ...stored(parts.join(" ")),
      [key]: (layer) => (hasParts(layer) ? common(parts.map((part) => layer.props[part])) : layer.props[key]),
    },
    set: {
      ...fromKeys(parts, (part) => (layer, value) => setPart(layer, part, value)),
      [key]: (layer, value) => [key, ...(hasParts(layer) ? parts : [])].forEach((part) => setPart(layer, part, value)),
    },
  };
}

const corners = summary("cornerRadius", CORNERS);
const sides = summary("strokeWeight", SIDES);
const bounded = (key, min, max) => (layer, value) => (demandRange(key, value, min, max), assignRaw(layer, key, value));

function selectionColors() {
  const selection = selectionOf(file.currentPage);
  const [paints, styles] = [[], new Set()];
  const collect = (list, styleId) => {
    if (styleId) styles.add(file.assets[styleId]);
    else
      for (const paint of shown(list))
        if (paint.type !== "IMAGE" && !paints.some((seen) => isEqual(seen, paint))) paints.push(paint);
  };
  for (const root of selection) {
    walk(root, (layer) => {
      for (const { style } of segments(layer)) collect(style.fills, style.fillStyleId);
      collect(layer.props.strokes, layer.props.strokeStyleId);
    });
  }
  return selection.length && paints.length + styles.size <= 1000 ? { paints, styles: [...styles] } : null;
}

function setBackgrounds(layer, paints) {
  if (layer.type !== "PAGE") return setList(layer, "fills", paints);
  demand(paints.length === 1 && paints[0].type === "SOLID", "A page's background must be a single solid paint");
  return assign(layer, "backgrounds", acceptList(layer, "fills", paints));
}

export const members = {
  figma: { ask: { getSelectionColors: selectionColors } },
  layer: {
    get: {
      ...stored(`strokes effects layoutGrids guides opacity blendMode isMask maskType cornerSmoothing strokeAlign strokeCap
        strokeJoin strokeMiterLimit dashPattern prototypeBackgrounds variableWidthStrokeProperties`),
      ...corners.get,
      ...sides.get,
      fills: (layer) => rangeValue(layer, "fills"),
      backgrounds: ({ props }) => props.backgrounds ?? props.fills,
    },
    set: {
      ...storing("guides blendMode maskType strokeAlign strokeCap strokeJoin variableWidthStrokeProperties"),
      ...corners.set,
      ...sides.set,
      ...fromKeys(
        ["fills", "strokes", "effects", "layoutGrids"],
        (key) => (layer, items) => setList(layer, key, items),
      ),
      backgrounds: setBackgrounds,
      isMask: (layer, value) => (demandOverridable(layer, "mask"), assign(layer, "isMask", value)),
      opacity: bounded("opacity", 0, 1),
      cornerSmoothing: bounded("cornerSmoothing", 0, 1),
      strokeMiterLimit: bounded("strokeMiterLimit", 1),
      dashPattern(layer, lengths) {
        for (const length of lengths) demandRange("dashPattern", length, 0);
        assign(layer, "dashPattern", lengths);
      },
    },
    act: {
      setFillsAsync: (layer, paints) => setList(layer, "fills", paints, true),
      setStrokesAsync: (layer, paints) => setList(layer, "strokes", paints, true),
    },
  },
};
