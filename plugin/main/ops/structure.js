// Commands that change the tree of layers: move, copy, delete, and add a page.

import { defineOp, opError } from "../core/ops.js";
import { shouldYield, yieldToEditor } from "../core/pauses.js";
import { hasAutoLayout, isInFlow } from "../layers/auto-layout.js";
import { layerSummary } from "../layers/nodes.js";
import { pendingDeletesOf, remainingChildren } from "../layers/pending-deletes.js";
import { thingLabel } from "../layers/things.js";
import {
  ancestorsOf,
  idsOfLayers,
  inStackingOrder,
  indexBelowFixed,
  indexFinder,
  outermostOf,
} from "../layers/tree.js";
import { isShapedByChildren } from "../undo/geometry.js";
import { journalDelete } from "../undo/irreversible.js";
import { journalCreated, journalOf, journalTouch } from "../undo/journal.js";
import { leavePage, showPage } from "../undo/pages.js";
import { journalInSlot, journalPlaces, watchOverrides } from "../undo/places.js";
import { journalSet } from "../undo/values.js";
import { keepGridRows } from "../set/grid.js";
import { bindSizesAgain, fillingOneWay } from "../set/layout.js";
import { applyProps } from "../set/setter.js";
import { boxesBeside } from "./build/place.js";
import { cloneWhole, moveClearOf } from "./clone.js";
import {
  applyDeletionsWithin,
  commandParent,
  commandTargets,
  layersResult,
  loadFontsWithin,
  movableTargets,
} from "./targets.js";
/** @import { Call } from "../core/ops.js" */

const CLONE_GAP = 20;

/**
 * @param {Call} call
 * @param {any} parent
 * @param {any} node
 * @returns {any} the layer, which gets another handle as it enters an instance's slot
 */
function appendLayer(call, parent, node) {
  parent.appendChild(node);
  return parent.id[0] === "I" ? journalInSlot(call, node, parent.children[parent.children.length - 1]) : node;
}

/**
 * Figma keeps a fill by the parent's axes, so from a column to a row it would go from the width to the height.
 * @param {any[]} nodes
 * @param {any} parent their next one
 */
export function fillsToKeep(nodes, parent) {
  const changesAxis = (/** @type {any} */ node) => isInFlow(node) && node.parent.layoutMode !== parent.layoutMode;
  return hasAutoLayout(parent) ? fillingOneWay(nodes.filter(changesAxis)) : [];
}

/**
 * @param {Call} call
 * @param {any} node
 * @param {ReturnType<typeof fillsToKeep>[0]} fill
 */
export async function keepFill(call, node, { sizes, variables }) {
  await applyProps(node, sizes, call, false);
  await bindSizesAgain(node, variables, call);
}

/**
 * @param {Call} call
 * @param {any[]} nodes
 * @param {any} parent
 * @param {number} [index] among the other children; by default the end, below any fixed layers
 * @returns {Promise<any[]>} the layers, by the handles that they have now
 */
export async function moveLayers(call, nodes, parent, index) {
  const ids = new Set(nodes.map((node) => node.id));
  if ([parent, ...ancestorsOf(parent)].some(({ id }) => ids.has(id))) {
    throw opError("BAD_PARENT", `${thingLabel(parent)} cannot go inside itself.`, "Choose another parent.");
  }
  await loadFontsWithin(nodes);
  // A script may append thousands of layers one by one, so the children are listed only where their order matters.
  const isArriving = index === undefined && nodes.some((node) => node.parent.id !== parent.id);
  const children = /** @type {BaseNode[]} */ (isArriving ? [] : parent.children);
  const others = children.filter(({ id }) => !ids.has(id));
  // The index does not count the layers that wait to be deleted.
  const remaining = others.filter((node) => !pendingDeletesOf(call).has(node.id));
  if (index !== undefined && index > remaining.length) {
    const message = `index ${index} is past the end: ${thingLabel(parent)} has ${remaining.length} other layers.`;
    throw opError("BAD_ARGUMENT", message, "0 is the bottom layer, or the first in auto layout.");
  }
  const start = index === undefined || index === remaining.length ? others.length : others.indexOf(remaining[index]);
  if (nodes.every((node, at) => children[start + at] && children[start + at].id === node.id)) return nodes;
  await watchOverrides(call, nodes, parent);
  // In a slot, a layer that waits to be deleted could not be found again.
  if (parent.id[0] === "I") applyDeletionsWithin(call, nodes);
  journalTouch(call, parent, "children");
  journalPlaces(call, nodes);
  const filling = fillsToKeep(nodes, parent);
  const belowFixed =
    isArriving && nodes.every((node) => node.parent.id !== parent.id) ? indexBelowFixed(parent) : undefined;
  // Figma's index is ambiguous when a layer moves up, so the layers go to the end first and then move down.
  const moved = new Map(nodes.map((node) => [node, appendLayer(call, parent, node)]));
  const layers = [...moved.values()];
  const first = start < others.length ? start : belowFixed;
  if (first !== undefined) layers.forEach((layer, at) => parent.insertChild(first + at, layer));
  for (const fill of filling) await keepFill(call, moved.get(fill.child), fill);
  return layers;
}

/**
 * @param {{nodeId?: string[], selector?: string, parentId: string, index?: number, keepPosition?: boolean}} params
 * @param {Call} call
 */
async function reparentLayers(params, call) {
  const nodes = await movableTargets(params, call);
  if (!params.parentId) throw opError("BAD_ARGUMENT", "This command needs parentId.", "Pass the new parent's id.");
  const parent = await commandParent(params.parentId, call);
  const transforms = nodes.map((node) => params.keepPosition && node.absoluteTransform);
  const moved = await moveLayers(call, nodes, parent, params.index);
  const notes = [];
  for (const [at, node] of moved.entries()) {
    if (isInFlow(node) || node.type === "PAGE") continue;
    if (transforms[at]) putAtAbsolute(call, node, transforms[at]);
    if (liesOutside(node, parent)) notes.push(`${thingLabel(node)} lies outside its parent; set x and y with edit`);
  }
  return layersResult(moved, notes);
}

/**
 * @param {Call} call
 * @param {any} node
 * @param {Transform} absolute
 */
export function putAtAbsolute(call, node, absolute) {
  // The children of a group are placed in the coordinates of the frame around it.
  const frame = /** @type {any} */ (ancestorsOf(node).find((outer) => !isShapedByChildren(outer)));
  const [[a, c, e], [b, d, f]] =
    "absoluteTransform" in frame
      ? frame.absoluteTransform
      : [
          [1, 0, 0],
          [0, 1, 0],
        ];
  const determinant = a * d - b * c;
  const columns = [0, 1, 2].map((at) => [absolute[0][at] - (at === 2 ? e : 0), absolute[1][at] - (at === 2 ? f : 0)]);
  const rows = [
    columns.map(([x, y]) => (d * x - c * y) / determinant),
    columns.map(([x, y]) => (a * y - b * x) / determinant),
  ];
  journalSet(call, node, "relativeTransform", rows);
}

/**
 * @param {any} node
 * @param {any} parent
 */
function liesOutside(node, parent) {
  const [inner, outer] = [node.absoluteBoundingBox, "absoluteBoundingBox" in parent && parent.absoluteBoundingBox];
  if (!inner || !outer) return false;
  const isApart = (/** @type {string} */ at, /** @type {string} */ size) =>
    inner[at] > outer[at] + outer[size] || inner[at] + inner[size] < outer[at];
  return isApart("x", "width") || isApart("y", "height");
}

defineOp("append", "write", reparentLayers);
defineOp("insert", "write", reparentLayers);

/**
 * @param {SceneNode[]} siblings bottom first
 * @param {string[]} ids of all their parent's children
 * @returns {SceneNode[][]} split wherever another layer lies between two of them
 */
function adjacentBlocks(siblings, ids) {
  /** @type {SceneNode[][]} */
  const blocks = [];
  siblings.forEach((node, at) => {
    if (at && ids[ids.indexOf(node.id) - 1] === siblings[at - 1].id) blocks[blocks.length - 1].push(node);
    else blocks.push([node]);
  });
  return blocks;
}

defineOp("reorder", "write", async (params, call) => {
  if ((params.index === undefined) === (params.to === undefined)) {
    throw opError("BAD_ARGUMENT", "reorder needs either index or to.", "Give one of them.");
  }
  const nodes = inStackingOrder(await movableTargets(params, call));
  /** @type {Map<any, any[]>} */
  const byParent = new Map();
  for (const node of nodes) {
    const siblings = byParent.get(node.parent) || [];
    siblings.push(node);
    byParent.set(node.parent, siblings);
  }
  for (const [parent, siblings] of byParent) {
    const remaining = idsOfLayers(remainingChildren(call, parent));
    const isOneStep = params.to === "forward" || params.to === "backward";
    for (const block of isOneStep ? adjacentBlocks(siblings, remaining) : [siblings]) {
      const [first, last] = [remaining.indexOf(block[0].id), remaining.length - block.length];
      /** @type {Record<string, number>} */
      const places = { front: last, back: 0, forward: Math.min(first + 1, last), backward: Math.max(first - 1, 0) };
      await moveLayers(call, block, parent, params.to === undefined ? params.index : places[params.to]);
    }
  }
  return layersResult(nodes);
});

defineOp("clone", "write", async (params, call) => {
  const originals = outermostOf(await commandTargets(params, call));
  const destination = params.parentId && (await commandParent(params.parentId, call));
  const hasOffset = params.offsetX !== undefined || params.offsetY !== undefined;
  await loadFontsWithin(originals);
  applyDeletionsWithin(call, originals);
  const copies = new Map();
  const notes = [];
  /** @type {Map<string, Rect[]>} by the id of a page or a section */
  const taken = new Map();
  const indexOf = indexFinder();
  const hasSlides = originals.some(({ type }) => type === "SLIDE");
  const arrangeDeck = () => figma.setCanvasGrid(figma.getCanvasGrid());
  if (hasSlides) journalOf(call).entries.push({ reverse: arrangeDeck });
  // From the top down, so that a copy leaves the indexes of the remaining originals alone.
  const order = destination ? originals : originals.slice().sort((a, b) => indexOf(b) - indexOf(a));
  for (const original of order) {
    const index = destination ? indexBelowFixed(destination) : indexOf(original) + 1;
    const dropAddedRows = keepGridRows(destination || original.parent);
    let copy = cloneWhole(call, original);
    copies.set(original, copy);
    if (params.name !== undefined) copy.name = params.name;
    if (original.type === "PAGE") continue;
    const parent = destination || original.parent;
    journalTouch(call, parent, "children");
    copy = appendLayer(call, parent, copy);
    copies.set(original, copy);
    for (const fill of destination ? fillsToKeep([original], parent) : []) await keepFill(call, copy, fill);
    if (index !== undefined) parent.insertChild(index, copy);
    if (hasAutoLayout(parent) && hasAutoLayout(original.parent) && !isInFlow(original)) {
      // Figma may make a clone on the page, where no layer is absolute.
      copy.layoutPositioning = "ABSOLUTE";
      dropAddedRows();
    }
    // The deck places its slides.
    if (!isInFlow(copy) && copy.type !== "SLIDE") {
      copy.x = original.x + (hasOffset || destination ? params.offsetX || 0 : original.width + CLONE_GAP);
      copy.y = original.y + (params.offsetY || 0);
      if (!hasOffset && !destination && ["PAGE", "SECTION"].includes(parent.type)) {
        if (!taken.has(parent.id)) taken.set(parent.id, boxesBeside(copy));
        moveClearOf(copy, /** @type {Rect[]} */ (taken.get(parent.id)), CLONE_GAP);
      }
    } else if (hasOffset) notes.push(`the offset of ${thingLabel(copy)} was ignored, since auto layout places it`);
    if (shouldYield(call)) await yieldToEditor(call, copies.size, originals.length, true);
  }
  if (hasSlides) arrangeDeck();
  return layersResult(
    originals.map((original) => copies.get(original)),
    notes,
  );
});

defineOp("delete", "write", async (params, call) => {
  const nodes = await movableTargets(params, call);
  const result = { deleted: nodes.map(({ id }) => id) };
  for (const node of nodes) {
    await leavePage(call, node);
    journalDelete(call, node);
  }
  return result;
});

defineOp("create_page", "write", async ({ name, index, open }, call) => {
  const page = journalCreated(call, figma.createPage());
  page.name = name;
  if (index !== undefined) await moveLayers(call, [page], figma.root, index);
  if (open) await showPage(call, page);
  return layerSummary(page);
});
