// Journals where layers are and how large, which no single property says.

const SIZING_PROPERTIES = [
  "layoutPositioning",
  "primaryAxisSizingMode",
  "counterAxisSizingMode",
  "layoutAlign",
  "layoutGrow",
  "textAutoResize",
  "textTruncation",
  "maxLines",
];

/**
 * What lies around a parent's children.
 * @typedef {object} Place
 * @property {PageNode | null} page
 * @property {any} group the nearest
 * @property {any} flow the outermost layer whose layout follows from them
 * @property {boolean} isInComponent a main one
 */

/** @type {Place} */
const NO_PLACE = { page: null, group: null, flow: null, isInComponent: false };

/**
 * It may be out of date inside a layer that the call has moved, but all that is in there counts as changed.
 * @param {Journal} journal
 * @param {any} parent
 * @returns {Place}
 */
function placeIn(journal, parent) {
  let place = parent ? journal.places.get(parent.id) : NO_PLACE;
  if (place) return place;
  if (lastingType(parent) === "PAGE") place = Object.assign({}, NO_PLACE, { page: parent });
  else {
    const { page, group, flow, isInComponent } = placeIn(journal, parent.parent);
    const isGroup = isShapedByChildren(parent);
    place = {
      page,
      group: isGroup ? parent : group,
      flow: isGroup || hasAutoLayout(parent) ? flow || parent : null,
      isInComponent: isInComponent || isComponent(parent),
    };
  }
  journal.places.set(parent.id, place);
  return place;
}

/**
 * @param {any} node
 * @returns {() => Promise<void>} puts back its size, sizing modes and position
 */
function geometryKeeper(node) {
  const { width, height, relativeTransform } = node;
  const modes = SIZING_PROPERTIES.filter((name) => name in node).map((name) => [name, node[name]]);
  const restoreModes = () => modes.forEach(([name, old]) => node[name] === old || (node[name] = old));
  const bound = Object.assign({}, "boundVariables" in node && node.boundVariables);
  const held = isShapedByChildren(node) ? [node, ...layersInside(node)] : [];
  const sizesHeld = () => String(held.map((layer) => isGone(layer) || [layer.width, layer.height]));
  const sizes = sizesHeld();
  return async () => {
    restoreModes();
    // Resizing a group scales what it holds, which need not be how its size changed.
    if (sizesHeld() !== sizes) throw new Error(`the size of ${thingLabel(node)} cannot be restored exactly`);
    if ((node.width !== width || node.height !== height) && "resize" in node) node.resize(width, height);
    if (String(node.relativeTransform) !== String(relativeTransform)) {
      // Auto layout does not place a hidden layer, yet ignores a position given to it.
      if (!node.visible && isInFlow(node)) node.layoutPositioning = "ABSOLUTE";
      node.relativeTransform = relativeTransform;
    }
    restoreModes();
    // Resizing unbinds.
    for (const side of ["width", "height"].filter((name) => bound[name] && !node.boundVariables[name])) {
      node.setBoundVariable(side, await figma.variables.getVariableByIdAsync(bound[side].id));
    }
  };
}

/**
 * Keep size, sizing modes and position, before `resize` or a change of layout.
 * @param {Call} call
 * @param {SceneNode} node
 */
function journalGeometry(call, node) {
  if (journalTouch(call, node, "resize").isNew) return;
  const parent = node.parent;
  journalFlowingGroup(call, parent);
  journalGridRows(call, parent);
  journalIdleHug(call, parent);
  journalOf(call).hugsChecked.add(node.id);
  journalReversal(call, node, geometryKeeper(node), "resize");
}

/**
 * Keep parent, index, grid cell and geometry, before layers are reparented, reordered or grouped.
 * @param {Call} call
 * @param {readonly SceneNode[]} nodes
 */
function journalPlaces(call, nodes) {
  const journal = journalOf(call);
  /** @type {Map<any, Set<string>>} */
  const idsByParent = new Map();
  for (const node of nodes) {
    if (!journalTouch(call, node, "parent").isNew) journal.moved.set(node.id, node);
    const parent = /** @type {any} */ (node.parent);
    idsByParent.set(parent, (idsByParent.get(parent) || new Set()).add(node.id));
    journalGroupsFrom(call, parent);
  }
  for (const [parent, ids] of idsByParent) {
    journalFlowingGroup(call, parent);
    journalGridRows(call, parent);
    journalIdleHug(call, parent);
    const inCells = "layoutMode" in parent && parent.layoutMode === "GRID";
    const places = /** @type {any[]} */ (parent.children)
      .map((node, index) => ({ node, index }))
      .filter(({ node }) => ids.has(node.id))
      .map(({ node, index }) => ({
        node,
        index,
        cell: inCells ? [node.gridRowAnchorIndex, node.gridColumnAnchorIndex] : null,
        restore: geometryKeeper(node),
      }));
    const { isInComponent } = placeIn(journal, parent);
    for (const { node } of places) {
      const homes = journal.componentHomes.get(node);
      if (homes) homes.push(parent);
      else if (isInComponent && journal.moved.has(node.id)) journal.componentHomes.set(node, [parent]);
    }
    const present = () => places.filter(({ node }) => !node.removed);
    journal.entries.push({ reverse: () => present().length && restorePlaces(parent, present()) });
  }
  if (idsByParent.size < 2) return;
  // First all go home, or a guest in one of those parents would upset its indexes.
  const homes = nodes.map((node) => ({ node, home: /** @type {any} */ (node.parent) }));
  const goHome = () => {
    for (const { node, home } of homes) if (!node.removed && node.parent !== home) home.appendChild(node);
  };
  journal.entries.push({ reverse: goHome });
}

/**
 * @param {any} parent
 * @param {Array<{node: any, index: number, cell: number[] | null, restore: () => Promise<void>}>} places by rising index
 */
async function restorePlaces(parent, places) {
  const children = parent.children;
  if (places.some(({ node, index }) => !children[index] || children[index].id !== node.id)) {
    // From the end, each one moves down, where an index means the same before and after the move.
    for (const { node } of places) parent.appendChild(node);
    const last = parent.children.length - 1;
    for (const { node, index } of places) parent.insertChild(Math.min(index, last), node);
  }
  for (const { node, cell, restore } of places) {
    if (cell && String(cell) !== String([node.gridRowAnchorIndex, node.gridColumnAnchorIndex])) {
      node.setGridChildPosition(cell[0], cell[1]);
    }
    await restore();
  }
}

/**
 * A group goes with its last layer, and so may the group around it.
 * @param {Call} call
 * @param {any} parent of a layer that is about to leave
 */
function journalGroupsFrom(call, parent) {
  for (let at = parent; at && isShapedByChildren(at); at = at.parent) journalTouch(call, at);
}

/**
 * A frame with nothing to hug keeps whatever size its last content gave it.
 * @param {Call} call
 * @param {any} frame whose children are about to change
 */
function journalIdleHug(call, frame) {
  const { hugsChecked, entries, partStart } = journalOf(call);
  if (hugsChecked.has(frame.id)) return;
  hugsChecked.add(frame.id);
  if (!hasAutoLayout(frame) || isNewInCall(call, frame)) return;
  /** @type {(child: any, field: string) => boolean} */
  const givesSize = (child, field) => child.visible && isInFlow(child) && sizingOf(child, field) !== "FILL";
  /** @param {string} field */
  const isIdle = (field) =>
    frame[field] === "HUG" && !frame.children.some((/** @type {any} */ child) => givesSize(child, field));
  if (!isIdle("layoutSizingHorizontal") && !isIdle("layoutSizingVertical")) return;
  journalGeometry(call, frame);
  // It goes back last, once the new layers have left it.
  entries.splice(partStart, 0, ...entries.splice(-1));
}

/**
 * Figma adds rows for children that find no free cell, and keeps them when those leave.
 * @param {Call} call
 * @param {any} frame whose children are about to change
 */
function journalGridRows(call, frame) {
  const { rowsChecked, entries, partStart, overruled } = journalOf(call);
  if (rowsChecked.has(frame.id)) return;
  rowsChecked.add(frame.id);
  const hasOwnRows = () => "layoutMode" in frame && frame.layoutMode === "GRID" && frame.gridAutoTracks !== "ROWS";
  if (!hasOwnRows() || isNewInCall(call, frame)) return;
  const rows = frame.gridRowCount;
  const reverse = () => {
    if (isGone(frame) || !hasOwnRows() || overruled.has(`${frame.id} gridRowSizes`)) return;
    if (frame.gridRowCount > rows) frame.gridRowCount = rows;
  };
  journalTouch(call, frame, "gridRowCount");
  // It goes back last, once the layers in those rows have left.
  entries.splice(partStart, 0, { reverse });
}

/**
 * Instances may have lost their overrides of such a layer, and would not get them back if it returned.
 * @param {Journal} journal
 * @returns {Promise<SceneNode[]>} layers that have left their parent in a main component which has instances
 */
async function takenFromComponents({ componentHomes }) {
  const taken = [];
  for (const [node, [home, ...later]] of componentHomes) {
    if (isGone(node) || [node.parent, ...later].every((parent) => parent === home)) continue;
    const main = !isGone(home) && enclosingComponent(home);
    const instances = main && (await main.getInstancesAsync().catch(() => null));
    if (!instances || instances.length) taken.push(node);
  }
  return taken;
}

/** @param {any} thing */
function isPageOrDocument(thing) {
  const type = lastingType(thing);
  return type === "PAGE" || type === "DOCUMENT";
}

/** @param {any} thing */
function isComponent(thing) {
  return lastingType(thing) === "COMPONENT";
}

/** @param {BaseNode} node */
function isShapedByChildren(node) {
  const type = lastingType(node);
  return type === "GROUP" || type === "BOOLEAN_OPERATION";
}

/**
 * Auto layout moves such a group, and with it the coordinates of all that it holds.
 * @param {any} parent
 * @returns {any} the one that `parent` is, or is in
 */
function flowingGroupAround(parent) {
  for (let group = parent; group && isShapedByChildren(group); group = group.parent) if (isInFlow(group)) return group;
  return null;
}

/**
 * @param {Call} call
 * @param {any} parent of a layer that is about to change
 */
function journalFlowingGroup(call, parent) {
  const group = flowingGroupAround(parent);
  if (!group || isNewInCall(call, group)) return;
  journalTouch(call, group);
  journalIrreversible(call, `changed the layers in ${thingLabel(group)}`, []);
}
