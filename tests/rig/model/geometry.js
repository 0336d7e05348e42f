// Transforms and boxes. A matrix is Figma's Transform: [[a, b, x], [c, d, y]].

export const IDENTITY = [
  [1, 0, 0],
  [0, 1, 0],
];
export const translation = (x, y) => [
  [1, 0, x],
  [0, 1, y],
];
export const apply = ([[a, b, e], [c, d, f]], x, y) => ({ x: a * x + b * y + e, y: c * x + d * y + f });

export function multiply([[a, b, e], [c, d, f]], [[g, h, k], [i, j, l]]) {
  return [
    [a * g + b * i, a * h + b * j, a * k + b * l + e],
    [c * g + d * i, c * h + d * j, c * k + d * l + f],
  ];
}

export function invert([[a, b, e], [c, d, f]]) {
  const det = a * d - b * c || 1e-12;
  return [
    [d / det, -b / det, (b * f - d * e) / det],
    [-c / det, a / det, (c * e - a * f) / det],
  ];
}

/** Children of these are placed in the coordinates of the frame or page around them (T:relativeTransform). */
export const isGroup = (layer) => layer.type === "GROUP" || layer.type === "BOOLEAN_OPERATION";

export const relativeTransform = ({
  props: {
    axes: [a, b, c, d],
    x,
    y,
  },
}) => [
  [a, b, x],
  [c, d, y],
];
export const placement = ([[a, b, x], [c, d, y]]) => ({
  axes: [a, b, c, d].map((n) => Math.fround(n) + 0),
  x: Math.fround(x),
  y: Math.fround(y),
});

/** The transform from the coordinates of `parent`'s children to the page. */
export function spaceOf(parent) {
  if (!parent || parent.type === "PAGE") return IDENTITY;
  return isGroup(parent) ? spaceOf(parent.parent) : absoluteTransform(parent);
}

export const absoluteTransform = (layer) => multiply(spaceOf(layer.parent), relativeTransform(layer));

/** Degrees, counter-clockwise (T:rotation). */
export const rotationOf = ({ props: { axes } }) => (Math.atan2(-axes[2], axes[0]) * 180) / Math.PI + 0;

export function axesAt(degrees) {
  const [sin, cos] = [Math.sin, Math.cos].map((f) => Math.round(f((degrees * Math.PI) / 180) * 1e12) / 1e12);
  return [cos, sin, -sin + 0, cos];
}

export function boxOf(matrix, width, height) {
  const [[a, b, x], [c, d, y]] = matrix;
  return {
    x: x + Math.min(0, a * width) + Math.min(0, b * height),
    y: y + Math.min(0, c * width) + Math.min(0, d * height),
    width: Math.abs(a * width) + Math.abs(b * height),
    height: Math.abs(c * width) + Math.abs(d * height),
  };
}

export const localBox = (layer) => boxOf(relativeTransform(layer), layer.props.width, layer.props.height);
export const absoluteBox = (layer) => boxOf(absoluteTransform(layer), layer.props.width, layer.props.height);

export function union(boxes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const box of boxes) {
    [left, top] = [Math.min(left, box.x), Math.min(top, box.y)];
    [right, bottom] = [Math.max(right, box.x + box.width), Math.max(bottom, box.y + box.height)];
  }
  return boxes.length ? { x: left, y: top, width: right - left, height: bottom - top } : null;
}

export function intersection(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [width, height] = [Math.min(a.x + a.width, b.x + b.width) - x, Math.min(a.y + a.height, b.y + b.height) - y];
  return width >= 0 && height >= 0 ? { x, y, width, height } : null;
}

export const shown = (list) => list.filter((item) => item.visible !== false);

const grow = (box, by, dx = 0, dy = 0) => ({
  x: box.x - by + dx,
  y: box.y - by + dy,
  width: box.width + 2 * by,
  height: box.height + 2 * by,
});

/** The box with strokes, shadows and blurs, or null when nothing is drawn (T:absoluteRenderBounds). */
export function renderBox(layer, inner = layer.children?.map((child) => renderBox(child))) {
  const { props } = layer;
  if (!props.visible) return null;
  const stroked = shown(props.strokes).length > 0;
  const paints =
    stroked || shown(props.fills).length || props.characters || layer.type === "SLICE" || layer.type === "CODE_BLOCK";
  const outset = stroked ? props.strokeWeight * { INSIDE: 0, CENTER: 0.5, OUTSIDE: 1 }[props.strokeAlign] : 0;
  const reach = layer.type === "CONNECTOR" ? 12 : outset;
  const drawn = inner?.filter(Boolean) ?? [];
  if (!paints && !drawn.length) return null;
  const own = layer.type === "PAGE" || layer.type === "GROUP" ? [] : [grow(absoluteBox(layer), reach)];
  const body = union(props.clipsContent || layer.type === "BOOLEAN_OPERATION" ? own : [...own, ...drawn]);
  const spills = shown(props.effects).map((effect) => {
    if (effect.type === "DROP_SHADOW")
      return grow(body, effect.radius + effect.spread, effect.offset.x, effect.offset.y);
    return effect.type === "LAYER_BLUR" ? grow(body, effect.radius) : body;
  });
  return union([body, ...spills]);
}
