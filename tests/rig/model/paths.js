// The outline of each kind of shape, as SVG path data in the layer's own coordinates.
import svgpath from "svgpath";
import { connectorPath } from "./connectors.js";
import { CORNERS } from "./defaults.js";
import { union } from "./geometry.js";

export const svgMatrix = ([[a, b, e], [c, d, f]]) => [a, c, b, d, e, f];

/** Only absolute M, L, Q, C and Z, separated by spaces, as vectorPaths has them (T:VectorPath). */
export function plainPath(
  data,
  matrix = [
    [1, 0, 0],
    [0, 1, 0],
  ],
) {
  const parts = [];
  const path = svgpath(data).abs().unarc().unshort().matrix(svgMatrix(matrix));
  path.iterate(([command, ...numbers], _, x, y) => {
    if (command === "H") [command, numbers] = ["L", [numbers[0], y]];
    if (command === "V") [command, numbers] = ["L", [x, numbers[0]]];
    parts.push(command.toUpperCase(), ...numbers.map((number) => Math.round(number * 1e5) / 1e5));
  });
  return parts.join(" ");
}

function bezierAt(values, t) {
  return values.length === 1
    ? values[0]
    : bezierAt(
        values.slice(1).map((value, index) => values[index] * (1 - t) + value * t),
        t,
      );
}

export function pathBox(data) {
  const points = [];
  svgpath(data).iterate(([command, ...numbers], _, x, y) => {
    const [xs, ys] = [0, 1].map((axis) => [[x, y][axis], ...numbers.filter((__, index) => index % 2 === axis)]);
    const steps = command === "C" || command === "Q" ? 32 : 1;
    for (let step = 1; step <= steps && numbers.length; step++) {
      points.push({ x: bezierAt(xs, step / steps), y: bezierAt(ys, step / steps), width: 0, height: 0 });
    }
  });
  return union(points) ?? { x: 0, y: 0, width: 0, height: 0 };
}

/** Paths moved to the origin, with the box that they came from. `pathSize` is the size they are drawn for. */
export function fitPaths(paths) {
  const box = pathBox(paths.map((path) => path.data).join(" "));
  const vectorPaths = paths.map((path) => ({
    ...path,
    data: plainPath(path.data, [
      [1, 0, -box.x],
      [0, 1, -box.y],
    ]),
  }));
  const [width, height] = [Math.fround(box.width), Math.fround(box.height)];
  return { box, props: { vectorPaths, pathSize: [width, height], width, height } };
}

export function vectorPathsOf({ props }) {
  const [sx, sy] = [props.width, props.height].map((size, axis) =>
    props.pathSize?.[axis] ? size / props.pathSize[axis] : 1,
  );
  return props.vectorPaths.map((path) => ({
    ...path,
    data: plainPath(path.data, [
      [sx, 0, 0],
      [0, sy, 0],
    ]),
  }));
}

export function roundedRectangle(width, height, radii) {
  const [a, b, c, d] = radii.map((radius) => Math.min(radius, width / 2, height / 2));
  const arc = (r, x, y) => (r ? `A${r} ${r} 0 0 1 ${x} ${y}` : "");
  return `M${a} 0H${width - b}${arc(b, width, b)}V${height - c}${arc(c, width - c, height)}H${d}${arc(d, 0, height - d)}V${a}${arc(a, a, 0)}Z`;
}

export function ellipse(
  width,
  height,
  { startingAngle: from = 0, endingAngle: to = 2 * Math.PI, innerRadius = 0 } = {},
) {
  const at = (angle, ratio) =>
    `${(width / 2) * (1 + ratio * Math.cos(angle))} ${(height / 2) * (1 + ratio * Math.sin(angle))}`;
  const sweep = (a, b, ratio) =>
    [(a + b) / 2, b]
      .map((angle) => `A${(width / 2) * ratio} ${(height / 2) * ratio} 0 0 ${Number(b > a)} ${at(angle, ratio)}`)
      .join("");
  const whole = Math.abs(to - from) > 2 * Math.PI - 1e-4;
  const inner = innerRadius
    ? `${whole ? "ZM" : "L"}${at(to, innerRadius)}${sweep(to, from, innerRadius)}`
    : whole
      ? ""
      : `L${at(0, 0)}`;
  return `M${at(from, 1)}${sweep(from, to, 1)}${inner}Z`;
}

function polygon(width, height, ratios) {
  const points = ratios.map((ratio, index) => {
    const angle = (2 * Math.PI * index) / ratios.length;
    return `${(width / 2) * (1 + ratio * Math.sin(angle))} ${(height / 2) * (1 - ratio * Math.cos(angle))}`;
  });
  return `M${points.join("L")}Z`;
}

export function outlineOf(layer) {
  const { props } = layer;
  const { width, height, pointCount } = props;
  if (layer.type === "VECTOR" || (layer.type === "BOOLEAN_OPERATION" && props.vectorPaths.length))
    return vectorPathsOf(layer);
  const shapes = {
    ELLIPSE: () => ellipse(width, height, props.arcData),
    POLYGON: () => polygon(width, height, Array(pointCount).fill(1)),
    STAR: () =>
      polygon(
        width,
        height,
        Array.from({ length: 2 * pointCount }, (_, index) => (index % 2 ? props.innerRadius : 1)),
      ),
    LINE: () => `M0 0L${width} 0`,
    CONNECTOR: () => connectorPath(layer),
    DIAMOND: () => polygon(width, height, [1, 1, 1, 1]),
    ROUNDED_RECTANGLE: () => roundedRectangle(width, height, [40, 40, 40, 40]),
    TRIANGLE_UP: () => `M${width / 2} 0L${width} ${height}H0Z`,
    TRIANGLE_DOWN: () => `M0 0H${width}L${width / 2} ${height}Z`,
  };
  const shape = shapes[layer.type === "SHAPE_WITH_TEXT" ? props.shapeType : layer.type];
  return [
    {
      windingRule: "NONZERO",
      data:
        shape?.() ??
        roundedRectangle(
          width,
          height,
          CORNERS.map((key) => props[key]),
        ),
    },
  ];
}
