// An instance holds real copies of its component's layers. Each follows its source, except where overridden.
import {
  ownProps,
  assign,
  follow,
  inherit,
  Layer,
  markOverridden,
  mirrorsOf,
  OWN_TO_INSTANCE,
  pageOf,
  walk,
} from "./layer.js";
import { applyProperties } from "./components.js";
import { file, isEqual, newId, omit } from "./file.js";
import { areaOf } from "./grid.js";
import { markEdited, put, report, addTo, takeFrom } from "./history.js";
import { markDirty, settleAll, settleSize } from "./layout.js";
import { add, attach, discard, register, remove } from "./tree.js";
import { refreshSubtree } from "./variables.js";

const bare = (id) => id.replace(/^I/, "");

export function mainOf(instance) {
  let { source } = instance;
  while (source && source.type !== "COMPONENT") source = source.source;
  return source;
}

export const instanceName = (component) =>
  (component.parent?.type === "COMPONENT_SET" ? component.parent : component).props.name;
const inheritedProps = (component) => omit(ownProps(component), ...OWN_TO_INSTANCE);

function scopeOf(layer) {
  while (layer.type !== "INSTANCE") layer = layer.parent;
  return layer;
}

/** Ids inside an instance are the path of instances, then the layer's id in the main component. */
function mirror(origin, parent) {
  const copy = register(
    new Layer(
      origin.type,
      `I${bare(scopeOf(parent).id)};${origin.id.split(";").at(-1).replace(/^I/, "")}`,
      ownProps(origin),
    ),
  );
  Object.assign(copy, { origin, parent, measured: origin.measured, drawing: origin.drawing });
  follow(copy, origin);
  if (origin.children) copy.children = origin.children.map((child) => mirror(child, copy));
  if (origin.dirty) copy.dirty = true;
  return copy;
}

/** Makes a layer's children match those of its source. */
function syncChildren(layer) {
  const existing = new Map(layer.children.map((child) => [child.origin, child]));
  const origins = layer.source.children;
  const wanted = new Set(origins);
  for (const child of [...layer.children]) if (!wanted.has(child.origin)) discard(child);
  origins.forEach((origin, index) => {
    const child = existing.get(origin) ?? mirror(origin, layer);
    if (layer.children[index] === child) return;
    if (existing.has(origin)) takeFrom(layer.children, child);
    addTo(layer.children, child, index);
  });
  markDirty(layer);
  syncMirrors(layer);
}

export function syncMirrors(layer) {
  for (const copy of mirrorsOf(layer)) if (!copy.overridden.includes("children")) syncChildren(copy);
}

export function instantiate(component, id = newId()) {
  if (!component.removed) settleSize(component);
  const instance = register(new Layer("INSTANCE", id, { ...inheritedProps(component), name: instanceName(component) }));
  follow(instance, component);
  instance.children = component.children.map((child) => mirror(child, instance));
  return instance;
}

const GEOMETRY = ["x", "y", "width", "height"];
const lastId = (layer) => layer.id.split(";").at(-1);

/** Makes `to`, a fresh instance or a layer of one, look like `from`. */
function copyDifferences(from, to) {
  if (from.type === "INSTANCE" && mainOf(from) !== mainOf(to)) point(to, mainOf(from));
  for (const key of Object.keys({ ...ownProps(from), ...ownProps(to) })) {
    if (isEqual(from.props[key], to.props[key])) continue;
    put(to.props, key, from.props[key]);
    if (!GEOMETRY.includes(key) || from.overridden.includes(key)) markOverridden(to, key);
  }
  to.measured = from.measured;
  if (!from.children) return;
  if (isEqual(from.children.map(lastId), to.children.map(lastId))) {
    from.children.forEach((child, index) => copyDifferences(child, to.children[index]));
    return;
  }
  markOverridden(to, "children");
  [...to.children].forEach(discard);
  for (const child of from.children)
    attach(
      to,
      duplicate(child, (inner) => `I${bare(scopeOf(to).id)};${lastId(inner)}`),
    );
}

/** A free-standing copy, not yet in the document. Instances in it stay instances. */
export function duplicate(layer, idFor = newId, type = layer.type) {
  if (type === "INSTANCE") {
    const instance = instantiate(mainOf(layer), idFor(layer));
    copyDifferences(layer, instance);
    instance.dirty = layer.dirty;
    return instance;
  }
  const copy = register(new Layer(type, idFor(layer), ownProps(layer)));
  Object.assign(copy, { measured: layer.measured, drawing: layer.drawing, dirty: layer.dirty });
  if (layer.text)
    copy.text = Object.assign(new Layer("TEXT_SUBLAYER", undefined, layer.text.props), { owner: copy, parent: copy });
  if (layer.children) copy.children = [];
  for (const child of layer.children ?? []) attach(copy, duplicate(child, idFor));
  return copy;
}

function resetProps(layer, source, skipped) {
  for (const key of Object.keys({ ...ownProps(layer), ...ownProps(source) })) {
    if (!skipped(key) && !isEqual(layer.props[key], source.props[key])) inherit(layer, key, source.props[key]);
  }
}

/** Follows another component, keeping the instance's own overrides but none below it. */
function point(instance, component) {
  const renames = instance.props.name === instanceName(mainOf(instance));
  [...instance.children].forEach(discard);
  follow(instance, component);
  markOverridden(instance, "mainComponent");
  resetProps(instance, component, (key) => OWN_TO_INSTANCE.has(key) || instance.overridden.includes(key));
  if (renames) inherit(instance, "name", instanceName(component));
  syncChildren(instance);
}

function byNamePath(root) {
  const found = new Map();
  const visit = (layer, path) => {
    while (found.has(path)) path += "+";
    found.set(path, layer);
    for (const child of layer.children ?? [])
      visit(child, `${path}/${child.type} ${child.props.autoRename ? "" : (child.origin ?? child).props.name}`);
  };
  visit(root, "");
  found.delete("");
  return found;
}

/** Overrides pass to the layers that have the same names (T:swapComponent). */
export function swap(instance, component) {
  if (mainOf(instance) === component) return;
  const old = [...byNamePath(instance)].map(([path, layer]) => ({
    path,
    layer,
    main: layer.type === "INSTANCE" && mainOf(layer),
  }));
  point(instance, component);
  let fresh = byNamePath(instance);
  for (const { path, layer, main } of old) {
    const target = fresh.get(path);
    for (const key of target ? layer.overridden : []) {
      if (key === "mainComponent") {
        point(target, main);
        fresh = byNamePath(instance);
      } else if (key === "children") copyDifferences(layer, target);
      else assign(target, key, layer.props[key]);
    }
  }
  applyProperties(instance);
  if (file.usesModes) refreshSubtree(instance);
  markEdited();
  report("PROPERTY_CHANGE", instance, "propertyValues", pageOf(instance));
}

export function resetLayer(layer) {
  const isRoot = !layer.origin;
  if (layer.overridden.length) markEdited();
  if (!isRoot && layer.source !== layer.origin) {
    follow(layer, layer.origin);
    resetProps(layer, layer.origin, (key) => GEOMETRY.includes(key));
  }
  const keys = layer.overridden.filter(
    (key) => key !== "children" && key !== "mainComponent" && !(isRoot && OWN_TO_INSTANCE.has(key)),
  );
  put(layer, "overridden", []);
  for (const key of keys) inherit(layer, key, layer.source.props[key]);
  if (isRoot) assign(layer, "propertyValues", {});
  if (!layer.children) return;
  syncChildren(layer);
  layer.children.forEach(resetLayer);
}

/** Detaching a nested instance detaches the instances around it too, and ids change (T:detachInstance). */
export function detach(instance) {
  settleAll();
  if (instance.origin) {
    const outer = scopeOf(instance.parent);
    const path = [];
    for (let layer = instance; layer !== outer; layer = layer.parent)
      path.unshift(layer.parent.children.indexOf(layer));
    return detach(path.reduce((layer, index) => layer.children[index], detach(outer)));
  }
  const frame = duplicate(instance, newId, "FRAME");
  const unlink = (layer) => {
    layer.props.componentPropertyReferences = {};
    if (layer.type === "SLOT") Object.assign(layer, { type: "FRAME", kind: "FrameNode" });
    if (layer.type !== "INSTANCE") layer.children?.forEach(unlink);
  };
  unlink(frame);
  Object.assign(frame.props, { propertyValues: {}, detachedInfo: { type: "local", componentId: mainOf(instance).id } });
  return replace(instance, frame);
}

/** Puts `fresh` exactly where `old` is. */
export function replace(old, fresh) {
  add(fresh, old.parent, old.parent.children.indexOf(old), areaOf(old).at);
  remove(old);
  return fresh;
}

export function instancesOf(component) {
  const found = [];
  walk(file.root, (layer) => layer.type === "INSTANCE" && mainOf(layer) === component && found.push(layer));
  return found;
}

/** Instances that bear their component's name follow it when it changes. */
export function renameInstances(definer, old) {
  for (const component of definer.type === "COMPONENT_SET" ? definer.children : [definer]) {
    for (const instance of mirrorsOf(component))
      if (instance.props.name === old) inherit(instance, "name", instanceName(component));
  }
}
