// The whole file as plain data, for comparing before with after. Defaults are left out.
import { file, isEqual, mapValues, omit, pick } from "../model/file.js";
import { definerOf } from "../model/components.js";
import { mainOf } from "../model/instances.js";
import { settleAll } from "../model/layout.js";
import { RANGE_KEYS, segments } from "../model/text.js";

const GEOMETRY = ["x", "y", "width", "height"];
const round = (number) => Math.round(number * 1000) / 1000 + 0;

function dumpLayer(layer) {
  const defaults = Object.getPrototypeOf(layer.props);
  const differing = (props, keys) =>
    pick(
      props,
      keys.filter((key) => !isEqual(props[key], defaults[key])),
    );
  const dumped = {
    id: layer.id,
    type: layer.type,
    name: layer.props.name,
    ...differing(layer.props, Object.keys(layer.props)),
  };
  // No call can tell a base style from the ranges on top of it.
  if (layer.props.runs) {
    for (const key of RANGE_KEYS) delete dumped[key];
    dumped.runs = segments(layer).map(({ end, style }) => ({ end, style: differing(style, RANGE_KEYS) }));
  }
  if (layer.has("x")) for (const key of GEOMETRY) dumped[key] = round(layer.props[key]);
  if (layer.type === "INSTANCE") {
    const main = mainOf(layer);
    const propertyValues = mapValues(
      definerOf(main).props.definitions,
      ({ defaultValue }, key) => layer.props.propertyValues[key] ?? defaultValue,
    );
    Object.assign(dumped, { mainComponent: main.id, propertyValues });
  }
  // These mean nothing where they are, and no call can read them.
  if (layer.parent?.props.layoutMode !== "GRID")
    for (const key of ["gridRowAnchorIndex", "gridColumnAnchorIndex"]) delete dumped[key];
  if (layer.props.layoutMode !== "GRID") for (const key of ["gridRowSizes", "gridColumnSizes"]) delete dumped[key];
  if (layer.has("strokeTopWeight")) delete dumped.strokeWeight;
  if (layer.has("topLeftRadius")) delete dumped.cornerRadius;
  if (layer.props.counterAxisSpacing === layer.props.itemSpacing) delete dumped.counterAxisSpacing;
  if (layer.text) dumped.text = omit(dumpLayer(layer.text), "id", "name");
  return layer.children ? { ...dumped, children: layer.children.map(dumpLayer) } : dumped;
}

const dumpAsset = ({ id, props, collection }) => ({ id, ...props, variableCollectionId: collection?.id });

export function dump() {
  settleAll();
  return {
    document: dumpLayer(file.root),
    collections: file.collections.map(dumpAsset),
    variables: file.collections.flatMap((collection) => collection.variables).map(dumpAsset),
    styles: file.styles.map(dumpAsset),
  };
}
