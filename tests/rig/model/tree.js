// Adding, moving and removing layers.
import { options } from "../options.js";
import { touchSelection } from "./events.js";
import { demand, file, newId, session } from "./file.js";
import { isGroup } from "./geometry.js";
import { placeInGrid } from "./grid.js";
import { addTo, markEdited, put, report, takeFrom } from "./history.js";
import { duplicate, syncMirrors } from "./instances.js";
import { closest, inherit, Layer, markOverridden, pageOf, walk } from "./layer.js";
import { isAutoLayout, markDirty, settlePosition } from "./layout.js";
import { refreshSubtree } from "./variables.js";

export function register(layer) {
  put(file.layers, layer.id, layer);
  return layer;
}

/** Links without rules, events or layout. */
export function attach(parent, layer, index) {
  put(layer, "parent", parent);
  addTo(parent.children, layer, index);
  return layer;
}

export function discard(layer) {
  takeFrom(layer.parent.children, layer);
  walk(layer, (gone) => {
    // When a layer moves within a component, an instance's new copy of it has already taken the id.
    if (!gone.removed) put(file.layers, gone.id, undefined);
    // Undo brings it back as it was at the last commit, when nothing was dirty.
    gone.dirty = false;
  });
}

/** The instance that fixes what `parent` holds. A slot frees its content (T:createSlot). */
export function lockingInstance(parent) {
  const nearest = closest(parent, (above) => above.type === "INSTANCE" || above.type === "SLOT");
  return nearest?.type === "INSTANCE" ? nearest : null;
}

function childrenChanged(parent) {
  markEdited();
  markOverridden(parent, "children");
  markDirty(parent);
  syncMirrors(parent);
  // Groups and component sets cannot be empty (T:removed).
  if (!parent.children.length && (isGroup(parent) || parent.type === "COMPONENT_SET") && !parent.removed)
    remove(parent);
}

/** Puts a layer that was just made into the document. */
export function add(layer, parent = file.currentPage, index = undefined, cell = undefined) {
  attach(parent, layer, index);
  if (parent.props.layoutMode === "GRID") placeInGrid(layer, cell);
  layer.dirty = false;
  markDirty(layer);
  childrenChanged(parent);
  report("CREATE", layer, null, pageOf(layer));
  return layer;
}

export const create = (type, props, parent, index) => add(register(new Layer(type, newId(), props)), parent, index);

export function createPage({ id = newId(), name = "Page", remote = false } = {}) {
  const page = Object.assign(register(new Layer("PAGE", id, { name })), { selection: [], remote });
  return remote ? page : add(page, file.root);
}

export const isRemote = (layer) => !session.publishing && Boolean(pageOf(layer)?.remote);

export function remove(layer) {
  const { parent } = layer;
  const page = pageOf(layer);
  const selected = page.selection.filter((chosen) => !chosen.removed);
  discard(layer);
  if (selected.some((chosen) => chosen.removed)) touchSelection();
  // Removing a component is not reported (figaro README).
  if (!layer.type.startsWith("COMPONENT")) report("DELETE", layer, null, page);
  childrenChanged(parent);
}

function contains(layer, test) {
  return test(layer) || Boolean(layer.children?.some((child) => contains(child, test)));
}

/** The texts are those of D/api/api-errors. */
export function checkMove(layer, parent) {
  for (const node of [layer, parent]) demand(!node.removed, `The node with id "${node.id}" does not exist`);
  demand(!isRemote(layer) && !isRemote(parent), "Cannot write to internal and read-only nodes");
  demand(
    (layer.type === "PAGE") === (parent.type === "DOCUMENT"),
    "Cannot move node. Only pages can be children of the document",
  );
  demand(!lockingInstance(parent), "Cannot move node. New parent is an instance or is inside of an instance");
  demand(!lockingInstance(layer.parent), "Cannot move node. Node is inside of an instance");
  demand(!closest(parent, (above) => above === layer), "Cannot move node. Reparenting would create a parenting cycle");
  demand(
    parent.type !== "COMPONENT_SET" || layer.type === "COMPONENT",
    "Cannot move node. A COMPONENT_SET node cannot have children of type other than COMPONENT",
  );
  demand(
    layer.type !== "SECTION" || ["PAGE", "SECTION", "SLIDE"].includes(parent.type),
    "Cannot move node. A section can only be inside a page or a section",
  );
  const component = closest(parent, (above) => above.type === "COMPONENT");
  if (!component) return;
  demand(
    !contains(layer, (inner) => inner.type === "COMPONENT"),
    "Cannot move node. Reparenting would create a component inside a component",
  );
  demand(!dependsOn(layer, component), "Cannot move node. Reparenting would create a component cycle");
}

/** Whether a layer shows `component`, or would once its overrides are reset. */
export function dependsOn(layer, component, seen = new Set()) {
  if (seen.has(layer)) return false;
  seen.add(layer);
  const links = [layer.source, layer.origin, ...(layer.children ?? [])].filter(Boolean);
  return layer === component || links.some((link) => dependsOn(link, component, seen));
}

/**
 * Keeps x and y as numbers, so the layer moves on the canvas (Figma's mcp-server-guide, gotchas).
 * `cell` is a place in a grid.
 */
export function move(layer, parent, index = parent.children.length, cell = undefined) {
  checkMove(layer, parent);
  demand(
    Number.isInteger(index) && index >= 0 && index <= parent.children.length,
    "Cannot insert node at index greater than the number of existing siblings",
  );
  const from = layer.parent;
  if (from === parent) {
    const at = parent.children.lastIndexOf(layer);
    if (at < index && (options.insert_index === "before" || index === parent.children.length)) index--;
    if (at === index && !cell) return;
  }
  const instance = from !== parent && closest(parent, (above) => above.type === "INSTANCE");
  if (instance && options.slot_handles === "stale") {
    // In a slot the layer gets a new id, and the old handle goes stale (field notes on figma-console-mcp).
    add(
      duplicate(layer, (inner) => `I${instance.id.replace(/^I/, "")};${inner.id.split(";").at(-1)}`),
      parent,
      index,
    );
    remove(layer);
    return;
  }
  if (isAutoLayout(from) && !isAutoLayout(parent)) settlePosition(layer);
  const [oldPage, page] = [pageOf(from), pageOf(parent)];
  takeFrom(from.children, layer);
  attach(parent, layer, index);
  if (parent.props.layoutMode === "GRID" && (from !== parent || cell)) placeInGrid(layer, cell);
  if (!isAutoLayout(parent) && layer.props.layoutPositioning === "ABSOLUTE")
    inherit(layer, "layoutPositioning", "AUTO");
  if (options.slide_offset && from.type === "PAGE" && parent.type === "SLIDE" && (layer.props.x || layer.props.y)) {
    for (const key of ["x", "y"]) inherit(layer, key, layer.props[key] - 240);
  }
  layer.dirty = false;
  markDirty(layer);
  childrenChanged(parent);
  if (from !== parent) childrenChanged(from);
  if (file.usesModes && from !== parent) refreshSubtree(layer);
  for (const heard of new Set([oldPage, page])) report("PROPERTY_CHANGE", layer, "parent", heard);
}
