// Puts a planned layer in its parent, or on free canvas.

import { SIZE_AXES, isInFlow, sizingOf } from "../../layers/auto-layout.js";
import { thingLabel } from "../../layers/things.js";
import { idsOfLayers, layersBelow } from "../../layers/tree.js";
import { retryWithNamedFont } from "../../lookup/fonts.js";
import { isShapedByChildren } from "../../undo/geometry.js";
import { isNewInCall, journalTouch } from "../../undo/journal.js";
import { journalInSlot, journalLeaving } from "../../undo/places.js";
import { applyProps } from "../../set/setter.js";
/** @import { Props } from "../../layers/properties.js" */
/** @import { Write } from "../../set/setter.js" */
/** @import { PlanRef, PlanRun, PlanStep } from "./build.js" */

const CANVAS_GAP = 100;

/**
 * @param {PlanRun} run
 * @param {PlanStep} step
 */
export function parentOfStep(run, { parent }) {
  return parent === null ? run.parent : run.layers.get(/** @type {PlanRef} */ (parent));
}

/**
 * @param {PlanRun} run
 * @param {PlanStep} step
 * @returns {number | undefined} the place of the next top layer, if the call gave an index
 */
export function takeIndex(run, step) {
  return step.parent === null && run.index !== undefined ? run.index++ : undefined;
}

/**
 * @param {PlanRun} run
 * @param {PlanStep} step
 * @param {any} node
 * @returns {any} the layer, which has another handle once it is in a slot; a promise of it only if a font must load
 */
export function attachLayer(run, step, node) {
  const parent = parentOfStep(run, step);
  const isOutside = typeof step.parent !== "number";
  // A new layer changes the size of a parent that hugs, and the bounds of a group.
  if (isOutside) journalTouch(run.call, parent, "children");
  const isSlot = parent.id[0] === "I";
  const held = isSlot ? [node, ...layersBelow(node, null)] : [];
  let index = takeIndex(run, step);
  if (step.after !== undefined) index = indexAfter(run, parent, node, step.after);
  else if (run.siblings && (run.siblings.parent === parent || !step.create)) run.siblings = null;
  const insert = () => {
    if (!step.create) journalTouch(run.call, node, "parent");
    if (!step.create && isShapedByChildren(node.parent)) journalLeaving(run.call, node.parent);
    if (step.cell) parent.appendChildAt(node, step.cell[0], step.cell[1]);
    else if (index === undefined) parent.appendChild(node);
    else parent.insertChild(index, node);
  };
  const attached = () => {
    if (!isSlot) return node;
    const children = parent.children;
    const inSlot = children[index === undefined ? children.length - 1 : index];
    if (inSlot.id !== node.id) renewHandles(run, held, [inSlot, ...layersBelow(inSlot, null)]);
    return journalInSlot(run.call, node, inSlot);
  };
  try {
    insert();
  } catch (thrown) {
    return retryWithNamedFont(thrown, insert).then(attached);
  }
  return attached();
}

/**
 * Later steps may name a layer that has entered a slot, or the layers inside it.
 * @param {PlanRun} run
 * @param {SceneNode[]} stale
 * @param {SceneNode[]} current in the same order
 */
function renewHandles(run, stale, current) {
  const renewed = new Map(stale.map((layer, at) => [layer, current[at]]));
  for (const [ref, layer] of run.layers) if (renewed.has(layer)) run.layers.set(ref, renewed.get(layer));
  for (const { write } of run.done) write.node = renewed.get(write.node) || write.node;
}

/**
 * Where to insert `node`. A child of `parent` that is to move up first goes to the end, or its old place would shift the index.
 * @param {PlanRun} run
 * @param {any} parent
 * @param {any} node
 * @param {PlanRef | null} after
 */
function indexAfter(run, parent, node, after) {
  const { lastYieldAt } = run.call; // the person may have edited during a yield
  const previous = after === null ? "" : run.layers.get(after).id;
  let known = run.siblings;
  if (!known || known.parent !== parent || known.since !== lastYieldAt || parent.id[0] === "I") {
    known = run.siblings = { parent, ids: idsOfLayers(parent.children), since: lastYieldAt };
  }
  const old = known.ids.indexOf(node.id);
  if (old >= 0) known.ids.splice(old, 1);
  const index = known.ids.indexOf(previous) + 1;
  if (old >= 0 && old < index) parent.appendChild(node);
  known.ids.splice(index, 0, node.id);
  return index;
}

/**
 * @param {any} node
 * @param {{width: boolean, height: boolean, margin: number}} fit
 */
export function fitAroundChildren(node, fit) {
  let [right, bottom] = [1, 1];
  for (const child of node.children) {
    right = Math.max(right, child.x + child.width + fit.margin);
    bottom = Math.max(bottom, child.y + child.height + fit.margin);
  }
  const filling = SIZE_AXES.filter(([, field]) => sizingOf(node, field) === "FILL");
  node.resizeWithoutConstraints(fit.width ? right : node.width, fit.height ? bottom : node.height);
  for (const [, field] of filling) node[field] = "FILL";
}

/**
 * Adds to `props` the box that their constraints give a layer whose parent came out another size, as in another font.
 * @param {PlanRun} run
 * @param {any} node
 * @param {Props} props
 * @param {[number, number]} placedIn the size that was expected of the parent
 */
export function followParent(run, node, props, placedIn) {
  /** @type {Props} */
  const box = {};
  SIZE_AXES.forEach(([side, field], axis) => {
    const [at, constraint] = axis ? ["y", props.constraints.vertical] : ["x", props.constraints.horizontal];
    const growth = constraint === "MIN" ? 0 : node.parent[side] - placedIn[axis];
    if (Math.abs(growth) < 0.5 || isInFlow(node)) return;
    const share = growth / (placedIn[axis] || 1);
    /** @type {Record<string, number[]>} */
    const changes = {
      MAX: [growth, 0],
      CENTER: [growth / 2, 0],
      STRETCH: [0, growth],
      SCALE: [node[at] * share, node[side] * share],
    };
    const [shift, extra] = changes[constraint];
    if (shift) box[at] = node[at] + shift;
    if (extra && node[side] + extra >= 1 && sizingOf(node, field) !== "HUG") box[side] = node[side] + extra;
  });
  if (!Object.keys(box).length) return;
  // The write that made the layer is read back too.
  for (const { write } of run.done) if (write.node === node) Object.assign(write.props, box);
  Object.assign(props, box);
}

/**
 * @param {Rect} one
 * @param {Rect} other
 */
export function boxesOverlap(one, other) {
  const isAcross = one.x < other.x + other.width && other.x < one.x + one.width;
  return isAcross && one.y < other.y + other.height && other.y < one.y + one.height;
}

/**
 * @param {any} node
 * @returns {Rect[]} those of its siblings, apart from connectors, which are mostly empty
 */
export function boxesBeside(node) {
  /** @type {SceneNode[]} */
  const others = node.parent.children.filter(
    (/** @type {any} */ { id, type }) => id !== node.id && type !== "CONNECTOR",
  );
  return /** @type {Rect[]} */ (others.map((other) => other.absoluteBoundingBox).filter(Boolean));
}

/**
 * @param {any} node
 * @param {Rect | null} [box] in place of its own
 */
export function coversSibling(node, box = node.absoluteBoundingBox) {
  return Boolean(box) && boxesBeside(node).some((other) => boxesOverlap(/** @type {Rect} */ (box), other));
}

/**
 * Enlarges the sections around a layer until they hold it.
 * @param {Write} write
 */
export async function enlargeSections({ node, call, notes }) {
  for (let inner = node; inner.parent.type === "SECTION"; inner = inner.parent) {
    const section = inner.parent;
    const [right, bottom] = [inner.x + inner.width, inner.y + inner.height];
    const width = right > section.width ? right + CANVAS_GAP / 2 : section.width;
    const height = bottom > section.height ? bottom + CANVAS_GAP / 2 : section.height;
    if (width === section.width && height === section.height) return;
    const wasClear = !coversSibling(section);
    await applyProps(section, { width, height }, call, false);
    if (wasClear && coversSibling(section))
      notes.push(`${thingLabel(section)} grew to hold it, and overlaps a neighbour`);
  }
}

/**
 * @param {Pick<PlanRun, "call" | "freeSpace">} run
 * @param {any} node
 */
export function placeInFreeSpace(run, node) {
  const spot = takeFreeSpace(run, node.parent, [node], node.width);
  if (!spot) return;
  for (const axis of ["x", "y"]) journalTouch(run.call, node, axis);
  Object.assign(node, spot);
}

/**
 * Puts a layer to the right of what a page or section holds, or below that if a neighbour of the section is in the way.
 * @param {Pick<PlanRun, "call" | "freeSpace">} run
 * @param {any} parent
 * @param {SceneNode[]} nodes that will go there
 * @param {number} width
 * @returns {Vector | null}
 */
export function takeFreeSpace(run, parent, nodes, width) {
  if (parent.type !== "PAGE" && parent.type !== "SECTION") return null;
  let spot = run.freeSpace.get(parent.id);
  if (!spot) {
    const own = new Set(idsOfLayers(nodes));
    const origin = parent.type === "PAGE" ? { x: 0, y: 0 } : parent.absoluteBoundingBox;
    const margin = parent.type === "PAGE" ? 0 : CANVAS_GAP / 2;
    spot = { x: -Infinity, y: Infinity };
    for (const sibling of parent.children) {
      const box = !own.has(sibling.id) && sibling.absoluteBoundingBox;
      // A new connector is not attached yet.
      if (box && !(sibling.type === "CONNECTOR" && isNewInCall(run.call, sibling)))
        spot = {
          x: Math.max(spot.x, box.x - origin.x + box.width + CANVAS_GAP),
          y: Math.min(spot.y, box.y - origin.y),
        };
    }
    if (spot.y === Infinity) spot = { x: margin, y: margin };
    else if (margin && spot.x + width > origin.width && !isNewInCall(run.call, parent)) {
      const widened = Object.assign({}, origin, { width: spot.x + width + margin });
      if (coversSibling(parent, widened)) spot = { x: margin, y: origin.height + margin };
    }
  }
  run.freeSpace.set(parent.id, { x: spot.x + width + CANVAS_GAP, y: spot.y });
  return { x: Math.round(spot.x), y: Math.round(spot.y) };
}
