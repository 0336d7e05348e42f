// The whole file as plain data, for comparing before with after. Defaults are left out.
import { file, isEqual, mapValues, omit } from "../model/file.js";
import { definerOf } from "../model/components.js";
import { mainOf } from "../model/instances.js";
import { settleAll } from "../model/layout.js";

const GEOMETRY = ["x", "y", "width", "height"];
const round = (number) => Math.round(number * 1000) / 1000 + 0;

function dumpLayer(layer) {
  const defaults = Object.getPrototypeOf(layer.props);
  const entries = Object.entries(layer.props).filter(([key, value]) => !isEqual(value, defaults[key]));
  const dumped = { id: layer.id, type: layer.type, name: layer.props.name, ...Object.fromEntries(entries) };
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
