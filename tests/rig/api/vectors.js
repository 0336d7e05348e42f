// Shapes and vector paths.
import svgpath from "svgpath";
import { readSvg } from "../formats/svg-read.js";
import { demand } from "../model/file.js";
import { apply, relativeTransform, shown } from "../model/geometry.js";
import { assign, assignAll } from "../model/layer.js";
import { fitPaths, outlineOf, plainPath, vectorPathsOf } from "../model/paths.js";
import { demandInteger, demandOverridable, demandRange, refuseDynamic, stored, storing } from "./common.js";

const ARGUMENTS = { M: 2, L: 2, Q: 4, C: 6, Z: 0 };

/** Only absolute M, L, Q, C and Z, with spaces between all parts (T:VectorPath). */
function checkPath(data) {
  const parts = data.trim().split(/\s+/);
  for (let index = 0; index < parts.length; index += 1 + ARGUMENTS[parts[index]]) {
    demand(
      Object.hasOwn(ARGUMENTS, parts[index]) && (index || parts[0] === "M"),
      `Failed to convert path. Invalid command at ${parts[index]}`,
    );
    const numbers = parts.slice(index + 1, index + 1 + ARGUMENTS[parts[index]]).map(Number);
    demand(
      numbers.length === ARGUMENTS[parts[index]] && numbers.every(Number.isFinite),
      "Failed to convert path. Invalid number",
    );
  }
}

/** The layer's box is fitted to its paths, so x and y can change (T:vectorPaths). */
function setPaths(layer, paths) {
  demandOverridable(layer, "vector-data");
  for (const path of paths) checkPath(path.data);
  const { box, props } = fitPaths(paths);
  const { x, y } = apply(relativeTransform(layer), box.x, box.y);
  assignAll(layer, { ...props, x: Math.fround(x), y: Math.fround(y) });
}

function networkOf(layer) {
  const network = { vertices: [], segments: [], regions: [] };
  for (const { data, windingRule } of vectorPathsOf(layer)) {
    const loops = [];
    let first;
    svgpath(data).iterate(([command, ...n], _, x, y) => {
      const last = network.vertices.length - 1;
      if (command === "M") [first] = [last + 1, loops.push([])];
      if (command !== "Z") network.vertices.push({ x: n.at(-2), y: n.at(-1) });
      if (command === "M") return;
      const pull = command === "Q" ? 2 / 3 : Number(command === "C");
      const tangent = (px, py, fromX, fromY) =>
        pull ? { x: (px - fromX) * pull, y: (py - fromY) * pull } : { x: 0, y: 0 };
      const tangents = {
        tangentStart: tangent(n[0], n[1], x, y),
        tangentEnd: tangent(n.at(-4), n.at(-3), n.at(-2), n.at(-1)),
      };
      loops
        .at(-1)
        .push(network.segments.push({ start: last, end: command === "Z" ? first : last + 1, ...tangents }) - 1);
    });
    if (windingRule !== "NONE") network.regions.push({ windingRule, loops });
  }
  return network;
}

function setNetwork(layer, { vertices, segments, regions = [] }) {
  const parts = segments.map(({ start, end, tangentStart = { x: 0, y: 0 }, tangentEnd = { x: 0, y: 0 } }, index) => {
    const [from, to] = [vertices[start], vertices[end]];
    demand(from && to, "A segment refers to a vertex that does not exist");
    const jump = segments[index - 1]?.end === start ? "" : `M ${from.x} ${from.y} `;
    return `${jump}C ${from.x + tangentStart.x} ${from.y + tangentStart.y} ${to.x + tangentEnd.x} ${to.y + tangentEnd.y} ${to.x} ${to.y}`;
  });
  setPaths(layer, parts.length ? [{ windingRule: regions[0]?.windingRule ?? "NONE", data: parts.join(" ") }] : []);
}

export const members = {
  figma: { act: { createNodeFromSvg: (_, svg) => readSvg(svg) } },
  layer: {
    get: {
      ...stored("arcData pointCount innerRadius handleMirroring booleanOperation"),
      vectorPaths: vectorPathsOf,
      vectorNetwork: networkOf,
      fillGeometry: (layer) =>
        shown(layer.props.fills).length
          ? outlineOf(layer).map((path) => ({ ...path, data: plainPath(path.data) }))
          : [],
    },
    set: {
      ...storing("arcData handleMirroring booleanOperation"),
      pointCount: (layer, count) => (demandInteger("pointCount", count, 3), assign(layer, "pointCount", count)),
      innerRadius: (layer, ratio) => (demandRange("innerRadius", ratio, 0, 1), assign(layer, "innerRadius", ratio)),
      vectorPaths: setPaths,
      vectorNetwork: (layer, network) => (refuseDynamic("node.setVectorNetworkAsync"), setNetwork(layer, network)),
    },
    act: { setVectorNetworkAsync: setNetwork },
  },
};
