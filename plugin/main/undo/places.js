// Journals moves: a layer's parent, its index and its grid cell.

import { GRID_DEPENDENTS, LAYOUT_DEPENDENTS, SIZE_AXES, hasAutoLayout } from "../layers/auto-layout.js";
import { enclosingComponent } from "../layers/components.js";
import { cachedType, isGone, thingLabel } from "../layers/things.js";
import { idInComponent, idsOfLayers, layersBelow, lockingInstance, unlessUnreadable } from "../layers/tree.js";
import { isShapedByChildren, journalAround, journalOwnGeometry, restoreGeometry, watchGeometry } from "./geometry.js";
import { watchWhole } from "./irreversible.js";
import { isNewInCall, journalCreated, journalOf, journalTouch, layersInside, noteWrite, touchOf } from "./journal.js";
import { cellOf, isGrid, restoreCells, watchCell } from "./grids.js";
import { isOverridden } from "./overrides.js";
import { valuesIn } from "./rollback.js";
import { unsteadyChildren } from "./steady.js";
import { journalProperty, journalValue, watchValue } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { geometryOf } from "./geometry.js" */
/** @import { Journal, Touch } from "./journal.js" */
/** @import { WrittenValue } from "./values.js" */

/**
 * Keep parent, index, grid cell and geometry, before layers are reparented, reordered or grouped.
 * @param {Call} call
 * @param {readonly SceneNode[]} nodes
 */
export function journalPlaces(call, nodes) {
  const journal = journalOf(call);
  /** @type {Map<any, Set<string>>} */
  const idsByParent = new Map();
  // Nobody else can have overridden a layer that the call has just brought into a component.
  const isPassing = (/** @type {SceneNode} */ { id }) =>
    !journal.hasPaused && !journal.partStart && journal.moved.has(id);
  const passing = new Set(nodes.filter(isPassing));
  for (const node of nodes) {
    if (!journalTouch(call, node, "parent").isNew) journal.moved.set(node.id, node);
    const parent = /** @type {any} */ (node.parent);
    idsByParent.set(parent, (idsByParent.get(parent) || new Set()).add(node.id));
  }
  for (const [home, ids] of idsByParent) {
    journalLeaving(call, home);
    journalAround(call, home);
    const siblings = /** @type {any[]} */ (home.children);
    const layout = "layoutMode" in home ? home.layoutMode : "NONE";
    const isInComponent = Boolean(enclosingComponent(home));
    const places = siblings
      .filter(({ id }) => ids.has(id))
      .map((node) => {
        const homes = journal.componentHomes.get(node);
        if (homes) homes.push(home);
        else if (isInComponent && journal.moved.has(node.id) && !passing.has(node))
          journal.componentHomes.set(node, [home]);
        const cell = layout === "GRID" ? cellOf(node) : null;
        const touch = /** @type {Touch} */ (journal.touched.get(node.id));
        // A layer that leaves a component loses its ties to the component's properties.
        if (isInComponent && node.componentPropertyReferences) journalReferences(call, node);
        return Object.assign(
          {
            node,
            cell,
            placed: cell && !touch.isNew && home.gridItemsPositioning !== "ROW_AUTO_FLOW" && watchCell(call, touch),
          },
          "relativeTransform" in node ? watchGeometry(call, touch) : watchParent(call, touch),
        );
      });
    const homeTouch = touchOf(journal, home);
    /** @param {(typeof places)[0]} place */
    const isCellTheirs = ({ node, placed }) => placed && placed.theirs.length > 0 && node.parent === home;
    // A new group goes with its last layer. The entries from before the grouping then return its layers.
    const reverse = () =>
      !(homeTouch.isNew && isGone(home)) &&
      restorePlaces(
        home,
        siblings,
        places
          .filter(({ node, value }) => !node.removed && !value.theirs.includes("parent"))
          .map((place) => (isCellTheirs(place) ? Object.assign({}, place, { cell: cellOf(place.node) }) : place)),
      );
    journal.entries.push({
      reverse,
      home,
      siblings,
      cells: places.map(({ node, cell }) => ({ node, grid: home, cell })),
      hadLayout: layout !== "NONE",
      places: places.map(({ value }) => value),
    });
  }
}

/**
 * Keep all that Figma changes along with a frame's kind of layout.
 * @param {Call} call
 * @param {FrameNode} frame
 */
export function journalLayout(call, frame) {
  journalPlaces(call, unsteadyChildren(frame));
  journalOwnGeometry(call, frame);
  for (const field of LAYOUT_DEPENDENTS.concat(isGrid(frame) ? GRID_DEPENDENTS : []))
    journalProperty(call, frame, field);
}

/**
 * Keeps which of a component's properties a layer is wired to.
 * @param {Call} call
 * @param {any} node in a main component
 */
export function journalReferences(call, node) {
  const read = () => node.componentPropertyReferences || {}; // null can be read, but not written
  journalValue(call, node, "componentPropertyReferences", read, (old) => (node.componentPropertyReferences = old));
}

/**
 * A page has a place, but no geometry.
 * @param {Call} call
 * @param {Touch} touch
 */
function watchParent(call, touch) {
  return { old: null, value: watchValue(call, touch, "geometry", () => ({ parent: touch.thing.parent.id })) };
}

/**
 * Each layer returns to just above the sibling that it followed, since others may have come or gone.
 * @param {any} home
 * @param {any[]} siblings as they were
 * @param {Array<{node: any, cell: number[] | null, old: ReturnType<typeof geometryOf> | null, value: WrittenValue}>} places
 */
async function restorePlaces(home, siblings, places) {
  if (!places.length) return;
  const returning = new Set(places.map(({ node }) => node.id));
  const present = idsOfLayers(home.children);
  /** @type {Map<string, string[]>} */
  const followers = new Map(["", ...present].filter((id) => !returning.has(id)).map((id) => [id, []]));
  let run = followers.get("") || [];
  for (const { id } of siblings) {
    if (returning.has(id)) run.push(id);
    else run = followers.get(id) || run;
  }
  /** @type {Map<string, number>} */
  const indexes = new Map();
  for (const [first, rest] of followers)
    for (const id of first ? [first, ...rest] : rest) indexes.set(id, indexes.size);
  if (places.some(({ node }) => present[Number(indexes.get(node.id))] !== node.id)) {
    for (const { node } of places) home.appendChild(node);
    // A new group that they left is gone by now.
    const staying = new Set(idsOfLayers(home.children));
    const order = new Map([...indexes.keys()].filter((id) => staying.has(id)).map((id, index) => [id, index]));
    // From the end, each one moves down, where an index means the same before and after the move.
    for (const { node } of places) home.insertChild(order.get(node.id), node);
  }
  const [ousted] = restoreCells(home, places);
  for (const { node, old, value } of places) {
    // An await for each layer would look like a wait for Figma, around which undo reads all layers again.
    const binding = old && restoreGeometry(node, old, value.theirs);
    if (binding) await binding;
  }
  if (ousted) throw new Error(`the cell of ${thingLabel(ousted)} is taken`);
}

/**
 * A group goes with its last layer, and so may the group around it.
 * @param {Call} call
 * @param {any} parent of a layer that is about to leave
 */
export function journalLeaving(call, parent) {
  for (let at = parent; at; at = isShapedByChildren(at) && at.parent) {
    const touch = touchOf(journalOf(call), at);
    noteWrite(call, touch, "children");
    // People cannot edit before a microtask has run.
    if (isShapedByChildren(at) || cachedType(at) === "COMPONENT_SET")
      Promise.resolve().then(() => (touch.isUsedUp = touch.isUsedUp || isGone(touch.thing)));
  }
}

/**
 * Where Figma gives a layer another id in an instance's slot, it reports one layer as deleted and one as created.
 * @param {Call} call
 * @param {any} node as it was before it entered the slot
 * @param {any} inSlot
 * @returns {any} `inSlot`
 */
export function journalInSlot(call, node, inSlot) {
  if (inSlot.id === node.id) return inSlot;
  touchOf(journalOf(call), node).isUsedUp = true;
  // The new id of each layer inside ends in its old one.
  for (const layer of layersInside(inSlot)) {
    const touch = journalOf(call).touched.get(idInComponent(layer));
    if (touch && isGone(touch.thing)) touch.isUsedUp = true;
  }
  // To remove the new layer would be to delete the old one.
  if (!isNewInCall(call, node)) journalOf(call).entries.push({ irreversible: `moved ${node.id}` });
  return journalCreated(call, inSlot);
}

/**
 * Adds an irreversible entry for each move or resize that turns out to have no opposite.
 * @param {Journal} journal
 * @param {number} mark the first entry to look at
 */
export async function journalLostPlaces(journal, mark) {
  const { moved, entries, componentHomes, touched } = journal;
  /** @type {Set<string>} */
  const lost = new Set();
  let movedAt = 0;
  for (const { writes } of moved.size ? touched.values() : []) movedAt = Math.max(movedAt, writes.get("parent") || 0);
  for (const { home, places, hadLayout } of entries.slice(mark)) {
    const older = (places || []).map(({ touch }) => touch).filter(({ isNew }) => !isNew);
    // In an instance's slot a layer gets another id, by which it cannot be taken out again.
    for (const { thing, values } of older) {
      const { written = {}, at = 0 } = values.get("geometry") || {};
      // One that outlasted the call's last move was deleted by someone else.
      const isTheirs = journal.hasPaused && "parent" in written && at >= movedAt;
      if (thing.removed && moved.has(thing.id) && !isTheirs) lost.add(`moved ${thing.id}`);
    }
    if (older.length && isGone(home) && !(/** @type {Touch} */ (touched.get(home.id)).isNew))
      lost.add(`emptied ${home.id}`);
    // Figma may refuse to put a text back into auto layout without its font.
    const left = hadLayout ? older.map(({ thing }) => thing) : [];
    for (const layer of left.filter((each) => !isGone(each) && each.parent !== home && holdsMissingFont(each)))
      lost.add(`moved ${thingLabel(layer)}, which has a missing font`);
  }
  // Instances lose their overrides of a layer that leaves their component, and do not get them back when it returns.
  for (const [node, [home, ...later]] of componentHomes) {
    if (isGone(node) || [node.parent, ...later].every((parent) => parent === home)) continue;
    const main = !isGone(home) && enclosingComponent(home);
    if (!main || (await mayHaveInstances(main))) lost.add(`moved ${thingLabel(node)}, which instances may override`);
  }
  for (const { swapped } of entries.slice(mark)) {
    const main = swapped && !isGone(swapped) && enclosingComponent(swapped);
    if (main && (await mayHaveInstances(main)))
      lost.add(`swapped ${thingLabel(swapped)}, which instances may override`);
  }
  for (const value of valuesIn(entries.slice(mark))) {
    const { name, before, written, touch } = value;
    const hugged = ["width", "height"].filter((side) => written[side] === "HUG" && before[side] !== "HUG");
    if (name === "geometry" && hugged.length && !isGone(touch.thing) && (await losesSize(journal, touch.thing, hugged)))
      lost.add(`resized ${thingLabel(touch.thing)}`);
  }
  for (const { irreversible } of entries) lost.delete(irreversible || "");
  for (const irreversible of lost) entries.push({ irreversible });
}

/** @param {ComponentNode} main */
async function mayHaveInstances(main) {
  const instances = await main.getInstancesAsync().catch(() => null);
  return !instances || instances.length > 0;
}

/** @param {any} layer */
function holdsMissingFont(layer) {
  const texts = cachedType(layer) === "TEXT" ? [layer] : layersBelow(layer, ["TEXT"]);
  return texts.some((/** @type {any} */ text) => unlessUnreadable(text, () => text.hasMissingFont));
}

/**
 * An instance lets a hand-placed layer hug, but not be resized again. And a resized instance may hug along with its
 * component, and then forget its own size.
 * @param {Journal} journal
 * @param {any} node
 * @param {string[]} sides along which it has begun to hug
 */
async function losesSize({ touched }, node, sides) {
  if (node.id[0] === "I") return !hasAutoLayout(node.parent) && Boolean(lockingInstance(node));
  const instances = cachedType(node) === "COMPONENT" ? await node.getInstancesAsync().catch(() => null) : [];
  if (!instances) return true;
  const axes = SIZE_AXES.filter(([side]) => sides.includes(side));
  return instances.some((/** @type {any} */ each) =>
    axes.some(([side, field]) => (each[field] === "HUG" || touched.has(each.id)) && isOverridden(each, side, [each])),
  );
}

/**
 * The loss of their overrides may be all that shows of a layer's move out of a component and back.
 * @param {Call} call
 * @param {any[]} nodes about to move
 * @param {any} parent their new one
 */
export async function watchOverrides(call, nodes, parent) {
  const homes = new Set(nodes.map((node) => node.parent).filter((home) => home.id !== parent.id));
  for (const main of new Set([...homes].map(enclosingComponent))) {
    const hasOverrides = (/** @type {any} */ instance) => instance.overrides.length > 0;
    const instance = main && (await main.getInstancesAsync().catch(() => [])).find(hasOverrides);
    if (instance) watchWhole(call, instance, "contents", ["overrides"], "overrides");
  }
}
