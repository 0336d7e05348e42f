// Paint, text, effect and grid styles, and the layers that use them.
import { Asset, keyFor } from "./assets.js";
import { BASE, solid } from "./defaults.js";
import { file, fromKeys, newId, pick, session, words } from "./file.js";
import { addTo, report } from "./history.js";
import { inherit, walk } from "./layer.js";
import { isText, segments, styleRange, TEXT_BINDINGS } from "./text.js";
import { resolveItem, trace } from "./variables.js";

export const TEXT_STYLE_KEYS = words(`fontName fontSize lineHeight letterSpacing textCase textDecoration paragraphIndent
  paragraphSpacing listSpacing leadingTrim textWrapStyle`);

/** For each style id of a layer: the type of style, and the layer's list that it fills. */
export const STYLE_FIELDS = {
  fillStyleId: { type: "PAINT", list: "fills", from: "paints" },
  strokeStyleId: { type: "PAINT", list: "strokes", from: "paints" },
  effectStyleId: { type: "EFFECT", list: "effects", from: "effects" },
  gridStyleId: { type: "GRID", list: "layoutGrids", from: "layoutGrids" },
  textStyleId: { type: "TEXT" },
};
const KINDS = { PAINT: "PaintStyle", TEXT: "TextStyle", EFFECT: "EffectStyle", GRID: "GridStyle" };
const STARTS = {
  PAINT: { paints: [solid(0)] },
  TEXT: pick(BASE, [...TEXT_STYLE_KEYS, "hangingPunctuation", "hangingList"]),
  EFFECT: { effects: [] },
  GRID: { layoutGrids: [] },
};

/** A local style's id ends in a comma (figxel-mcp claim C-062). REST knows it by `nodeId`. */
export function createStyle(
  type,
  props,
  { nodeId = newId(), key = keyFor(nodeId), remote = Boolean(session.publishing) } = {},
) {
  const style = new Asset(
    KINDS[type],
    "style",
    `S:${key},${remote ? nodeId : ""}`,
    { type, name: "", ...STARTS[type], ...props },
    { key, remote },
  );
  style.nodeId = nodeId;
  if (!remote) addTo(file.styles, style);
  report("CREATE", style, null, null);
  return style;
}

export function valuesOfStyle(style, field, layer) {
  const { list, from } = STYLE_FIELDS[field];
  if (list) return { [list]: style.props[from].map((item) => resolveItem(item, (id) => trace(id, layer).value)) };
  return fromKeys([...TEXT_STYLE_KEYS, ...TEXT_BINDINGS.map((name) => `$${name}`)], (key) => style.props[key]);
}

/** Every use, as {layer, field}, with a range for text. */
export function usesOf(style) {
  const fields = Object.keys(STYLE_FIELDS).filter((field) => STYLE_FIELDS[field].type === style.props.type);
  const uses = [];
  walk(file.root, (layer) => {
    for (const field of fields) {
      const pieces =
        isText(layer) && field !== "strokeStyleId" && field !== "effectStyleId"
          ? segments(layer)
          : [{ style: layer.props }];
      for (const { start, end, style: props } of pieces)
        if (props[field] === style.id) uses.push({ layer, field, start, end });
    }
  });
  return uses;
}

/** Layers changed through a style raise no event (T:on). */
export function updateUses(style, valuesOf) {
  if (!style.used) return;
  for (const { layer, field, start, end } of usesOf(style)) {
    const values = valuesOf(field, layer);
    if (start !== undefined) styleRange(layer, values, start, end, inherit);
    else for (const key in values) inherit(layer, key, values[key]);
  }
}
