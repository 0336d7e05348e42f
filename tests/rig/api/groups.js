// Grouping, boolean operations and flattening. These keep each layer where it is on the canvas (T:group).
import { demand, file, mapValues, pick, words } from "../model/file.js";
import { absoluteTransform, invert, multiply, spaceOf } from "../model/geometry.js";
import { pageOf, walk } from "../model/layer.js";
import { settleAll } from "../model/layout.js";
import { fitPaths, outlineOf, plainPath } from "../model/paths.js";
import { checkMove, create, lockingInstance, move, remove } from "../model/tree.js";
import { demandInteger } from "./common.js";
import { setTransform } from "./layout.js";
import { isLoaded, select, selectionOf } from "./nodes.js";

function pathOf(layer) {
  return layer.parent ? `${pathOf(layer.parent)}/${String(layer.parent.children.indexOf(layer)).padStart(6, "0")}` : "";
}

export function checkGathering(layers, parent, index) {
  demand(layers.length, "First argument must be an array of at least one node");
  demand(parent.type !== "PAGE" || isLoaded(parent), "Cannot add to a page that has not been explicitly loaded");
  for (const layer of layers) {
    checkMove(layer, parent);
    demand(pageOf(layer) === pageOf(parent), "Grouped nodes must be in the same page as the parent");
  }
  if (index !== undefined) demandInteger("index", index, 0, parent.children.length);
  settleAll();
  return [...new Set(layers)]
    .map((layer) => [pathOf(layer), layer])
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, layer]) => layer);
}

export function moveInPlace(layers, parent, index) {
  const transforms = layers.map(absoluteTransform);
  layers.forEach((layer, offset) => {
    move(layer, parent, index === undefined ? undefined : index + offset);
    if (!layer.removed) setTransform(layer, multiply(invert(spaceOf(parent)), transforms[offset]));
  });
}

function gather(type, props, layers, parent, index) {
  const ordered = checkGathering(layers, parent, index);
  const group = create(type, props, parent, index);
  moveInPlace(ordered, group);
  return group;
}

function ungroup(_, group) {
  demand(!group.removed, `The node with id "${group.id}" does not exist`);
  demand(
    ["GROUP", "FRAME", "BOOLEAN_OPERATION", "SECTION"].includes(group.type),
    `Cannot ungroup a node of type ${group.type}`,
  );
  demand(!lockingInstance(group.parent), "Cannot ungroup a node inside an instance");
  settleAll();
  const [children, page] = [[...group.children], pageOf(group)];
  const selection = selectionOf(page);
  moveInPlace(children, group.parent, group.parent.children.indexOf(group));
  if (!group.removed) remove(group);
  if (selection.includes(group)) select(page, [...selectionOf(page), ...children]);
  return children;
}

/** The outlines are put together as they are: overlaps are not merged. */
function flatten(_, layers, parent = file.currentPage, index = undefined) {
  const ordered = checkGathering(layers, parent, index);
  const paths = [];
  let painted;
  for (const root of ordered) {
    walk(root, (layer) => {
      if (layer.has("fills") && (!layer.children || layer.type === "BOOLEAN_OPERATION")) painted ??= layer;
      const matrix = multiply(invert(spaceOf(parent)), absoluteTransform(layer));
      if (!layer.children)
        paths.push(...outlineOf(layer).map((path) => ({ ...path, data: plainPath(path.data, matrix) })));
    });
  }
  demand(painted, "Failed to apply flatten operation");
  const { box, props } = fitPaths(paths);
  const look = pick(painted.props, words("fills strokes strokeWeight strokeAlign effects opacity"));
  const name = ordered.length === 1 ? ordered[0].props.name : "Vector";
  const vector = create("VECTOR", { ...look, ...props, name, x: box.x, y: box.y }, parent, index);
  for (const layer of ordered) if (!layer.removed) remove(layer);
  return vector;
}

// The result is grey whatever went in (figxel-mcp claim C-086).
const BOOLEANS = { union: "Union", subtract: "Subtract", intersect: "Intersect", exclude: "Exclude" };
const combining =
  (name) =>
  (_, ...values) =>
    gather("BOOLEAN_OPERATION", { name, booleanOperation: name.toUpperCase() }, ...values);

export const members = {
  figma: {
    act: {
      ...mapValues(BOOLEANS, combining),
      group: (_, ...values) => gather("GROUP", {}, ...values),
      ungroup,
      flatten,
    },
  },
};
