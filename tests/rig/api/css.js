// getCSSAsync: the common declarations of the Inspect panel. Figma documents no exact form for them.
import { CORNERS } from "../model/defaults.js";
import { file } from "../model/file.js";
import { weightOf } from "../model/fonts.js";
import { shown } from "../model/geometry.js";
import { isAutoLayout, settleAll, SIZE, sizing } from "../model/layout.js";
import { lineHeightPx } from "../model/typeset.js";

const ALIGNMENT = {
  MIN: "flex-start",
  MAX: "flex-end",
  CENTER: "center",
  SPACE_BETWEEN: "space-between",
  BASELINE: "baseline",
};
const px = (...numbers) =>
  (new Set(numbers).size === 1 ? [numbers[0]] : numbers).map((n) => `${Math.round(n * 1000) / 1000}px`).join(" ");
export const hexOf = ({ r, g, b }) =>
  `#${[r, g, b]
    .map((c) =>
      Math.round(c * 255)
        .toString(16)
        .padStart(2, "0"),
    )
    .join("")
    .toUpperCase()}`;

function cssColor(color, alpha, boundVariables) {
  const plain =
    alpha === 1
      ? hexOf(color)
      : `rgba(${[color.r, color.g, color.b].map((c) => Math.round(c * 255)).join(", ")}, ${alpha.toFixed(2)})`;
  const variable = file.assets[boundVariables?.color?.id];
  return variable ? `var(--${variable.props.name.replace(/\W+/g, "-")}, ${plain})` : plain;
}

function solidOf(paints) {
  const paint = shown(paints).findLast(({ type }) => type === "SOLID");
  return paint && cssColor(paint.color, paint.opacity, paint.boundVariables);
}

function flexOf({ props }) {
  const padding = [props.paddingTop, props.paddingRight, props.paddingBottom, props.paddingLeft];
  return {
    display: props.layoutMode === "GRID" ? "grid" : "flex",
    padding: padding.some(Boolean) && px(...padding),
    "flex-direction": props.layoutMode === "VERTICAL" && "column",
    "justify-content": props.primaryAxisAlignItems !== "MIN" && ALIGNMENT[props.primaryAxisAlignItems],
    "align-items": ALIGNMENT[props.counterAxisAlignItems],
    gap: props.itemSpacing && px(props.itemSpacing),
    "flex-wrap": props.layoutWrap === "WRAP" && "wrap",
  };
}

function fontOf({ props }) {
  return {
    "font-family": props.fontName.family,
    "font-size": px(props.fontSize),
    "font-weight": String(weightOf(props.fontName)),
    "line-height": props.lineHeight.unit === "AUTO" ? "normal" : px(lineHeightPx(props)),
  };
}

function cssOf(layer) {
  if (!layer.has("x")) return {};
  settleAll();
  const { props } = layer;
  const shadows = shown(props.effects).filter((effect) => effect.offset);
  const declarations = {
    ...(isAutoLayout(layer) && flexOf(layer)),
    ...Object.fromEntries(SIZE.map((key, axis) => [key, sizing(layer, axis) === "FIXED" && px(props[key])])),
    "border-radius": CORNERS.some((key) => props[key]) && px(...CORNERS.map((key) => props[key])),
    border: solidOf(props.strokes) && `${px(props.strokeWeight)} solid ${solidOf(props.strokes)}`,
    [layer.type === "TEXT" ? "color" : "background"]: solidOf(props.fills),
    ...(layer.type === "TEXT" && fontOf(layer)),
    opacity: props.opacity < 1 && props.opacity.toFixed(2),
    "box-shadow": shadows
      .map(
        ({ offset, radius, spread, color }) =>
          `${[offset.x, offset.y, radius, spread].map((n) => px(n)).join(" ")} ${cssColor(color, color.a)}`,
      )
      .join(", "),
  };
  return Object.fromEntries(Object.entries(declarations).filter(([, value]) => value));
}

export const members = { layer: { ask: { getCSSAsync: cssOf } } };
