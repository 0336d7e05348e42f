// What every node has: identity, the tree, searching, creating, and the selection.
import { newFrame } from "../model/defaults.js";
import { touchSelection } from "../model/events.js";
import { byPlugin, demand, file, fromKeys, Handle, isEqual, session, words } from "../model/file.js";
import { shown } from "../model/geometry.js";
import { markEdited, put } from "../model/history.js";
import { duplicate, renameInstances, resetLayer } from "../model/instances.js";
import { assign, closest, pageOf, walk } from "../model/layer.js";
import { isAutoLayout, settlePosition } from "../model/layout.js";
import { demandFonts, isText } from "../model/text.js";
import { add, create, createPage, isRemote, lockingInstance, move, remove } from "../model/tree.js";
import { refreshConsumers } from "../model/variables.js";
import { options } from "../options.js";
import { assignRaw, insideType, later, stored, storing, withAsync } from "./common.js";
import { listening } from "./editor.js";

const NEEDS_LOADED_PAGE = new Set(
  words("children appendChild insertChild findAll findOne findChild findChildren findAllWithCriteria exportAsync"),
);
const NEEDS_ALL_PAGES = new Set(words("findAll findOne findAllWithCriteria"));
const UNREACHABLE = "Unable to establish connection to Figma after 10 seconds. Please check your internet connection.";

export const isLoaded = (page) => !byPlugin() || session.run.allPagesLoaded || session.run.pages.has(page);
const skipping = () => byPlugin() && session.run.skipInvisible;

/** T:skipInvisibleInstanceChildren. */
const isSkipped = (layer) =>
  skipping() && Boolean(closest(layer, (above) => !above.props.visible && insideType(above, "INSTANCE")));

const deletedComponents = new Map();
const isLingering = (layer) => options.deleted_components && layer.removed && deletedComponents.has(layer.id);

/** Layers under slots have been listed and yet thrown (figma-console-mcp, code.js:7322). */
function refuseStale({ id, isStaleHandle }) {
  const isStale = isStaleHandle || (byPlugin() && options.stale_layers.includes(id));
  demand(!isStale, `The node (instance sublayer or table cell) with id "${id}" does not exist`);
}

/** The same source has that of the selection. The layer itself is sound, and can be reached from above. */
function asSelected(layer) {
  const slot = insideType(layer, "SLOT");
  const isAffected = layer.type === "TABLE_CELL" || (slot && insideType(slot, "INSTANCE"));
  if (!isAffected || !byPlugin() || !options.stale_selection) return layer;
  const { id, type, kind, family } = layer;
  const handle = new Handle(kind, family, { id, type, removed: false, isStaleHandle: true });
  return Object.assign(handle, { asValue: () => refuseStale(handle) });
}

function guard(layer, member, writes) {
  if (member === "removed" || isLingering(layer)) return;
  if (member !== "type") refuseStale(layer);
  demand(!layer.removed && !isSkipped(layer), `The node with id "${layer.id}" does not exist`);
  demand(
    !writes || member === "createInstance" || member === "clone" || !isRemote(layer),
    "Cannot write to internal and read-only nodes",
  );
  if (layer.type === "PAGE" && NEEDS_LOADED_PAGE.has(member)) {
    demand(
      isLoaded(layer),
      `Cannot access property \`${member}\` on a page that has not been explicitly loaded. Remember to call \`await page.loadAsync()\` or \`await figma.loadAllPagesAsync()\` first.`,
    );
  }
  if (layer.type === "DOCUMENT" && NEEDS_ALL_PAGES.has(member)) {
    demand(
      !byPlugin() || session.run.allPagesLoaded,
      "Cannot call with documentAccess: dynamic-page without calling figma.loadAllPagesAsync() first.",
    );
  }
  refreshConsumers();
}

function childrenOf(layer) {
  if (!layer.has("children")) return [];
  return skipping() && closest(layer, (above) => above.type === "INSTANCE")
    ? layer.children.filter((child) => child.props.visible)
    : layer.children;
}

function descendants(layer, found = []) {
  for (const child of childrenOf(layer)) {
    found.push(child);
    descendants(child, found);
  }
  return found;
}

function searchable(layer) {
  const found = descendants(layer);
  found.forEach(refuseStale);
  return found;
}

function findAllWithCriteria(layer, { types, pluginData, sharedPluginData }) {
  demand(types || pluginData || sharedPluginData, "At least one search criterion must be given");
  const holds = (data = {}, keys = Object.keys(data)) => keys.some((key) => key in data);
  return descendants(layer).filter(
    ({ type, props }) =>
      (!types || types.includes(type)) &&
      (!pluginData || holds(props.pluginData, pluginData.keys)) &&
      (!sharedPluginData || holds(props.sharedPluginData[sharedPluginData.namespace], sharedPluginData.keys)),
  );
}

/** Looking a layer up loads its page. Unknown and instance ids have been seen to reject (figxel-mcp claim C-262). */
function getNodeById(_, id) {
  if (deletedComponents.has(id) && isLingering(deletedComponents.get(id))) return deletedComponents.get(id);
  const layer = Object.hasOwn(file.layers, id) ? file.layers[id] : undefined;
  if (byPlugin() && (layer ? id[0] === "I" && options.instance_id === "reject" : options.unknown_id === "reject"))
    throw UNREACHABLE;
  if (!layer || isSkipped(layer)) return null;
  if (byPlugin() && layer.type !== "PAGE") session.run.pages.add(pageOf(layer));
  return layer;
}

function newPage() {
  const limit = file.editor === "figjam" ? options.page_limit && 1 : options.page_limit;
  demand(
    !limit || file.root.children.length < limit,
    `The Starter plan only comes with ${limit} pages. Upgrade to Professional for unlimited pages.`,
  );
  const page = createPage({ name: `Page ${file.root.children.length + 1}` });
  if (byPlugin()) session.run.pages.add(page);
  return page;
}

/** Reparenting can need fonts (Figma's mcp-server-guide, gotchas). */
function insertChild(parent, index, child) {
  if (options.moves_need_fonts && child.parent !== parent && isAutoLayout(parent)) {
    walk(child, (inner) => isText(inner) && demandFonts(inner));
  }
  move(child, parent, index);
}

function removeLayer(layer) {
  demand(layer.type !== "DOCUMENT" && layer !== file.currentPage, "Removing this node is not allowed");
  demand(!lockingInstance(layer.parent), "Removing this node is not allowed");
  if (layer.type === "COMPONENT") deletedComponents.set(layer.id, layer);
  remove(layer);
}

function clone(layer) {
  if (layer.type === "PAGE") {
    const page = newPage();
    assign(page, "name", layer.props.name);
    for (const child of layer.children) add(duplicate(child), page);
    return page;
  }
  demand(layer.type !== "SLIDE_GRID", "Cannot clone the slide grid");
  settlePosition(layer);
  const copy = duplicate(layer, undefined, layer.type === "SLOT" ? "FRAME" : layer.type);
  // Reported once, by figma-agent-bridge (clone-slots.ts).
  if (options.clone_loses_slots && byPlugin())
    walk(copy, (inner) => inner.type === "SLOT" && inner.overridden.includes("children") && resetLayer(inner));
  Object.assign(copy.props, { layoutPositioning: "AUTO", componentPropertyReferences: {} });
  if (layer.type.startsWith("SLIDE")) return add(copy, layer.parent, layer.parent.children.indexOf(layer) + 1);
  return add(copy, options.clone_parent === "source" && !isRemote(layer) ? pageOf(layer) : file.currentPage);
}

export const selectionOf = (page) => page.selection.filter((layer) => !layer.removed && pageOf(layer) === page);

/** A layer and its ancestor cannot both be selected (T:selection). */
export function select(page, layers) {
  for (const layer of layers) {
    demand(!layer.removed, `The node with id "${layer.id}" does not exist`);
    demand(pageOf(layer) === page, "The selection of a page can only include nodes in that page");
  }
  const chosen = new Set(layers);
  const selection = [...chosen].filter((layer) => !closest(layer.parent, (above) => chosen.has(above)));
  if (isEqual(selection, selectionOf(page))) return;
  if (options.selection_step && !byPlugin()) {
    put(page, "selection", selection);
    markEdited();
  }
  page.selection = selection;
  if (page === file.currentPage) touchSelection();
}

function rename(layer, name) {
  demand(layer.type !== "DOCUMENT", "Setting the document name is currently not supported");
  if (layer.type === "TEXT") assign(layer, "autoRename", false);
  const old = layer.props.name;
  assign(layer, "name", name);
  if (layer.type.startsWith("COMPONENT")) renameInstances(layer, old);
}

function topLevelFrame(layer) {
  demand(file.editor === "figma" || file.editor === "dev", "getTopLevelFrame is only available in Figma Design");
  const top = closest(
    layer,
    (above) => above.parent?.type === "PAGE" || (above.parent?.type === "SECTION" && above.type !== "SECTION"),
  );
  return top?.has("layoutMode") ? top : undefined;
}

function setDevStatus(layer, status) {
  demand(
    !status || ["PAGE", "SECTION"].includes(layer.parent.type),
    "devStatus can only be set on a node directly under a page or section",
  );
  assign(layer, "devStatus", status);
}

function isAsset(layer) {
  const drawn = (inner) =>
    inner.children
      ? inner.children.length && inner.children.every(drawn)
      : ["VECTOR", "STAR", "POLYGON"].includes(inner.type);
  return (
    shown(layer.props.fills).some((paint) => paint.type === "IMAGE") || Boolean(layer.props.width <= 64 && drawn(layer))
  );
}

const SHAPES = words("Rectangle Line Ellipse Polygon Star Vector Slice Section");

export const members = {
  figma: {
    ask: withAsync("figma", { getNodeById }),
    act: {
      ...Object.fromEntries(SHAPES.map((name) => [`create${name}`, () => create(name.toUpperCase())])),
      createFrame: () => create("FRAME", newFrame()),
      createPage: newPage,
    },
  },
  layer: {
    guard,
    get: {
      ...stored("visible locked expanded devStatus sectionContentsHidden annotations"),
      ...fromKeys(["selectedTextRange", "focusedNode"], () => () => null),
      type: (layer) => layer.type,
      name: (layer) => (layer.type === "DOCUMENT" ? file.name : layer.props.name),
      removed: (layer) => layer.removed && !isLingering(layer),
      parent: (layer) => (layer.parent?.remote || layer.removed ? null : layer.parent),
      children: childrenOf,
      selection: (page) => selectionOf(page).map(asSelected),
      isPageDivider: (page) => !page.children.length && /^([-*–— ])\1*$/.test(page.props.name),
      documentColorProfile: () => "SRGB",
      isAsset,
    },
    set: {
      ...storing("locked expanded sectionContentsHidden annotations"),
      name: rename,
      visible: (layer, value) => assignRaw(layer, "visible", value),
      devStatus: setDevStatus,
    },
    adjust: { selection: select },
    ask: {
      ...listening(
        (page) => page.id,
        (page) =>
          demand(
            isLoaded(page) || options.unloaded_page_events,
            "Cannot listen to a page that has not been explicitly loaded",
          ),
      ),
      // The facade applies the script's own callback to these lists.
      findAll: searchable,
      findOne: searchable,
      findChildren: childrenOf,
      findChild: childrenOf,
      findAllWithCriteria,
      loadAsync: (page) => (isLoaded(page) ? undefined : later(() => void session.run.pages.add(page))),
      toString: (layer) => `[Node ${layer.id}]`,
      getTopLevelFrame: topLevelFrame,
      getDevResourcesAsync: () => [],
    },
    act: {
      appendChild: (parent, child) => insertChild(parent, undefined, child),
      insertChild,
      remove: removeLayer,
      clone,
    },
  },
};
