// A layer, and the ways in which its properties change.
import { types } from "../host/typings.js";
import { options } from "../options.js";
import { defaultsOf } from "./defaults.js";
import { file, Handle, isEqual, words } from "./file.js";
import { commits, markEdited, put, report } from "./history.js";
import { markDirty, setSize } from "./layout.js";

// Changing one of these never moves a layer.
const LOOKS = new Set(
  words(`name autoRename fills strokes effects opacity blendMode locked expanded fillStyleId strokeStyleId effectStyleId
    gridStyleId layoutGrids guides exportSettings reactions annotations pluginData sharedPluginData relaunchData description
    cornerRadius topLeftRadius topRightRadius bottomLeftRadius bottomRightRadius clipsContent constraints definitions
    explicitVariableModes propertyValues componentPropertyReferences dashPattern isMask devStatus`),
);

/** An instance has these of its own, and takes everything else from its main component. */
export const OWN_TO_INSTANCE = new Set(
  words(`x y axes name visible locked constraints layoutAlign layoutGrow layoutPositioning gridRowAnchorIndex gridRowSpan
    gridColumnAnchorIndex gridColumnSpan gridChildHorizontalAlign gridChildVerticalAlign componentPropertyReferences
    definitions propertyValues description documentationLinks isExposedInstance devStatus exportSettings $visible`),
);

const kinds = {};
const kindOf = (type) =>
  (kinds[type] ??= `${type.toLowerCase().replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase())}Node`);

export class Layer extends Handle {
  parent = null;
  dirty = false;
  madeAt = commits;
  // Inside an instance: `origin` is the layer that this one stands for, and `source` gives its values.
  // They differ only once a nested instance is swapped.
  source = null;
  origin = null;
  overridden = [];
  mirrors = null;

  /** `props` holds Plugin API values, never changed in place. "$width" is the id of the variable bound to width. */
  constructor(type, id, props) {
    super(kindOf(type) in types ? kindOf(type) : "WidgetNode", "layer");
    this.type = type;
    this.id = id;
    this.props = Object.assign(Object.create(defaultsOf(type)), props);
    this.children = this.has("children") ? [] : null;
  }

  get removed() {
    return this.owner ? this.owner.removed : file.layers[this.id] !== this;
  }

  has(member) {
    return member in types[this.kind].members;
  }
}

/** The values that are not defaults. */
export const ownProps = (layer) => ({ ...layer.props });

export function closest(layer, test) {
  while (layer && !test(layer)) layer = layer.parent;
  return layer;
}

export const pageOf = (layer) => closest(layer, (above) => above.type === "PAGE");

export function walk(layer, visit) {
  visit(layer);
  if (layer.children) for (const child of layer.children) walk(child, visit);
}

export function follow(layer, source) {
  put(layer, "source", source);
  (source.mirrors ??= new Set()).add(layer);
}

export const mirrorsOf = (layer) =>
  layer.mirrors ? [...layer.mirrors].filter((mirror) => mirror.source === layer && !mirror.removed) : [];

export function markOverridden(layer, key) {
  if (layer.source && !layer.overridden.includes(key)) put(layer, "overridden", [...layer.overridden, key]);
}

/** Stores a value and hands it on to instances, which raise no event for it (T:on). */
export function inherit(layer, key, value) {
  if (key === "width") setSize(layer, value, layer.props.height, true);
  else if (key === "height") setSize(layer, layer.props.width, value, true);
  else put(layer.props, key, value);
  if (!LOOKS.has(key) && key[0] !== "$") markDirty(layer);
  if (layer.type === "COMPONENT" && OWN_TO_INSTANCE.has(key)) return;
  for (const mirror of mirrorsOf(layer)) if (!mirror.overridden.includes(key)) inherit(mirror, key, value);
}

/** An edit. Writing the value that is already there is none. */
export function assign(layer, key, value) {
  if (isEqual(layer.props[key], value) && !options.same_value_step) return;
  markEdited();
  markOverridden(layer, key);
  inherit(layer, key, value);
  report("PROPERTY_CHANGE", layer.owner ?? layer, layer.owner ? "text" : key, pageOf(layer));
}

export function assignAll(layer, values) {
  for (const key in values) assign(layer, key, values[key]);
}

/** A value that layout worked out. Each instance works out its own. */
export function derive(layer, key, number) {
  if (Math.abs(layer.props[key] - number) < 1e-4) return;
  put(layer.props, key, Math.fround(number));
  if (options.layout_events && !layer.origin) report("PROPERTY_CHANGE", layer, key, pageOf(layer));
}
