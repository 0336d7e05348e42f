// Writers for size, auto layout and grids.

/** @type {Array<["width" | "height", "layoutSizingHorizontal" | "layoutSizingVertical"]>} */
const SIZE_AXES = [
  ["width", "layoutSizingHorizontal"],
  ["height", "layoutSizingVertical"],
];
/** Figma resets these when the layout changes direction or kind. */
const LAYOUT_DEPENDENTS = [
  "counterAxisAlignContent",
  "counterAxisSpacing",
  "layoutWrap",
  "counterAxisAlignItems",
  "primaryAxisAlignItems",
];
const GRID_DEPENDENTS = [
  "gridItemsPositioning",
  "gridAutoTracks",
  "gridRowSizes",
  "gridColumnSizes",
  "gridRowCount",
  "gridColumnCount",
];
const SMALLEST_SIDE = 0.01;

/** @param {any} node */
function hasAutoLayout(node) {
  return Boolean(node) && "layoutMode" in node && node.layoutMode !== "NONE";
}

/** @param {any} node */
function isInFlow(node) {
  return hasAutoLayout(node.parent) && "layoutPositioning" in node && node.layoutPositioning !== "ABSOLUTE";
}

/**
 * @param {any} node
 * @param {string} field
 * @returns {string} FIXED, HUG or FILL
 */
function sizingOf(node, field) {
  const sizing = field in node ? node[field] : "FIXED";
  if (sizing === "FILL" || node.type !== "TEXT") return sizing;
  const hugging = field === "layoutSizingVertical" ? ["WIDTH_AND_HEIGHT", "HEIGHT"] : ["WIDTH_AND_HEIGHT"];
  return hugging.includes(node.textAutoResize) ? "HUG" : "FIXED";
}

/** @type {Writer} */
function writeLayoutMode(write, name) {
  const { node, props, call } = write;
  if (write.isFresh) return writePlain(write, name);
  const old = node.layoutMode;
  if (old === props.layoutMode) return;
  if (!write.isNew) {
    journalPlaces(call, node.children);
    journalGeometry(call, node);
    for (const field of old === "GRID" ? GRID_DEPENDENTS : LAYOUT_DEPENDENTS) journalProperty(call, node, field);
  }
  // Figma would start hugging, and lose a size that nobody asked to change.
  /** @type {Props} */
  const kept = {};
  for (const [side, field] of SIZE_AXES) {
    const sizing = sizingOf(node, field);
    if (sizing === "FIXED" || (sizing === "HUG" && props.layoutMode === "NONE")) kept[side] = node[side];
    else kept[field] = sizing;
  }
  writePlain(write, name);
  writeSize(Object.assign({}, write, { props: kept }), name);
}

/**
 * `resize` fixes both sides, so the side that was not named gets its sizing back.
 * @type {Writer}
 */
function writeSize(write) {
  const { node, props, isFresh, type } = write;
  if (!("resize" in node)) return; // a sticky, a table or a connector sizes itself, as reading back will say
  const resizes = props.width !== undefined || props.height !== undefined;
  const sizing = SIZE_AXES.map(([side, field]) => {
    if (props[field]) return props[field];
    if (props[side] !== undefined) return "FIXED";
    return isFresh && type !== "TEXT" ? "" : sizingOf(node, field);
  });
  if (!isFresh) {
    journalNeighbours(write, sizing);
    SIZE_AXES.forEach(([, field], axis) => {
      if (sizing[axis] !== "FILL" && sizingOf(node, field) === "FILL") node[field] = "FIXED";
    });
  }
  const keepsSize =
    !isFresh &&
    SIZE_AXES.every(
      ([side, field]) =>
        props[side] === undefined || (valueHolds(node[side], props[side]) && sizingOf(node, field) === "FIXED"),
    );
  if (resizes && !keepsSize) {
    const width = Math.max(props.width === undefined ? node.width : props.width, SMALLEST_SIDE);
    const height =
      type === "LINE" ? 0 : Math.max(props.height === undefined ? node.height : props.height, SMALLEST_SIDE);
    node.resize(width, height);
  }
  if (type === "TEXT") {
    const fromWidth = sizing[0] === "HUG" && (sizing[1] === "HUG" || props.layoutSizingHorizontal);
    const mode = fromWidth && props.height === undefined ? "WIDTH_AND_HEIGHT" : sizing[1] === "HUG" ? "HEIGHT" : "NONE";
    if (isFresh ? resizes || mode !== "WIDTH_AND_HEIGHT" : node.textAutoResize !== mode) node.textAutoResize = mode;
  }
  SIZE_AXES.forEach(([side, field], axis) => {
    const wanted = sizing[axis];
    if (!wanted || (type === "TEXT" && wanted !== "FILL")) return;
    if (isFresh ? wanted === "FIXED" && (resizes || !hasAutoLayout(node)) : sizingOf(node, field) === wanted) return;
    try {
      node[field] = wanted;
    } catch (thrown) {
      throw sizingRefusal(node, side, wanted) || thrown;
    }
  });
}

/**
 * Filling can end the parent's hug, and hugging the children's fill.
 * @param {Write} write
 * @param {string[]} sizing
 */
function journalNeighbours({ node, props, call, isNew }, sizing) {
  if (isNew || !(props.layoutSizingHorizontal || props.layoutSizingVertical)) return;
  if (sizing.includes("FILL") && isInFlow(node)) journalGeometry(call, node.parent);
  if (sizing.includes("HUG") && hasAutoLayout(node)) for (const child of node.children) journalGeometry(call, child);
}

/**
 * @param {any} node
 * @param {string} side
 * @param {string} wanted
 */
function sizingRefusal(node, side, wanted) {
  const label = thingLabel(node);
  if (wanted === "FILL" && !isInFlow(node)) {
    const hint = `Give a number for ${side}, or give its parent layout="row" or "column".`;
    return opError("BAD_VALUE", `The ${side} of ${label} cannot fill: no auto layout places this layer.`, hint);
  }
  if (wanted === "HUG" && !hasAutoLayout(node)) {
    const hint = `Give a number for ${side}, or give it layout="row" or "column".`;
    return opError("BAD_VALUE", `The ${side} of ${label} cannot hug: only text and auto layout can.`, hint);
  }
  return null;
}

/**
 * Mirrors the layer vertically, before its rotation.
 * @type {Writer}
 */
function writeFlip({ node, props }) {
  const [[a, b, x], [c, d, y]] = node.relativeTransform;
  if (a * d - b * c < 0 === props.flipped) return;
  node.relativeTransform = [
    [a, -b, x],
    [c, -d, y],
  ];
}

/** @type {Writer} */
function writeTrackCount(write, name) {
  const { node } = write;
  if (node[name] === write.props[name]) return;
  if (!write.isNew) journalProperty(write.call, node, name.replace("Count", "Sizes"));
  writePlain(write, name);
}

/** @type {Writer} */
function writeTracks(write, name) {
  const count = name.replace("Sizes", "Count");
  writeTrackCount(Object.assign({}, write, { props: { [count]: write.props[name].length } }), count);
  writePlain(write, name);
}

/** @type {Writer} */
function writeCell(write) {
  const { node, props, call } = write;
  const old = [node.gridRowAnchorIndex, node.gridColumnAnchorIndex];
  const [row, column] = [props.gridRowAnchorIndex, props.gridColumnAnchorIndex].map((at, axis) =>
    at === undefined ? old[axis] : at,
  );
  if (row !== old[0] || column !== old[1]) {
    if (!write.isNew)
      journalReversal(call, node, () => node.setGridChildPosition(old[0], old[1]), "setGridChildPosition");
    node.setGridChildPosition(row, column);
  }
  for (const span of ["gridRowSpan", "gridColumnSpan"]) if (props[span] !== undefined) writePlain(write, span);
}
