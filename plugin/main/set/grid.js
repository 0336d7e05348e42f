// Writers for the tracks and cells of grids.

import { SIZE_AXES, hasAutoLayout, isInFlow } from "../layers/auto-layout.js";
import { cellOf, journalCell } from "../undo/grids.js";
import { isNewInCall, journalTouch } from "../undo/journal.js";
import { journalProperty } from "../undo/values.js";
import { writePlain } from "./writers.js";
/** @import { Write, Writer } from "./setter.js" */

/** @type {Writer} */
export function writeTrackCount(write, name) {
  const { node } = write;
  if (node[name] === write.props[name]) return;
  if (!write.isNew) journalProperty(write.call, node, name.replace("Count", "Sizes"));
  writePlain(write, name);
}

/**
 * A grid that hugs has no spare room to share out, and Figma allows it no FLEX tracks.
 * @type {Writer}
 */
export function writeTracks(write, name) {
  /** @type {GridTrackSize[]} */
  const tracks = write.props[name];
  const shares = new Set(tracks.filter(({ type }) => type === "FLEX").map(({ value }) => value));
  const [side, sizing] = SIZE_AXES[name === "gridColumnSizes" ? 0 : 1];
  if (shares.size && write.node[sizing] === "HUG") {
    const hugging = tracks.map((track) => (track.type === "FLEX" ? { type: "HUG" } : track));
    write.props = Object.assign({}, write.props, { [name]: hugging });
    if (shares.size > 1) write.notes.push(`its fr tracks hug, since it has no ${side} to share out`);
  }
  const count = name.replace("Sizes", "Count");
  writeTrackCount(Object.assign({}, write, { props: { [count]: write.props[name].length } }), count);
  writePlain(write, name);
}

/** @type {Writer} */
export function writeCell(write) {
  const { node, props, call } = write;
  const old = cellOf(node);
  const [row, column] = [props.gridRowAnchorIndex, props.gridColumnAnchorIndex].map((at, axis) =>
    at === undefined ? old[axis] : at,
  );
  if (row !== old[0] || column !== old[1]) {
    if (!write.isNew) journalCell(call, node);
    node.setGridChildPosition(row, column);
  }
  for (const span of ["gridRowSpan", "gridColumnSpan"]) if (props[span] !== undefined) writePlain(write, span);
}

/** @type {Writer} */
export function writeColumnCount(write, name) {
  const { node, props } = write;
  const children = write.isFresh || node.layoutMode !== "GRID" ? [] : node.children.filter(isInFlow);
  if (children.some((/** @type {any} */ child) => child.gridColumnAnchorIndex >= props[name])) {
    const place = (/** @type {any} */ child) => child.gridRowAnchorIndex * 1e4 + child.gridColumnAnchorIndex;
    reflowGrid(
      write,
      children.sort((/** @type {any} */ a, /** @type {any} */ b) => place(a) - place(b)),
    );
  }
  writeTrackCount(write, name);
}

/**
 * A layer can become absolute only once it is in its parent, and by then a full grid has added a row for it.
 * @param {any} parent before the layer enters
 * @returns {() => void} takes that row away again
 */
export function keepGridRows(parent) {
  const hasOwnRows = hasAutoLayout(parent) && parent.layoutMode === "GRID" && parent.gridAutoTracks !== "ROWS";
  const rows = hasOwnRows && parent.gridRowCount;
  return () => {
    if (rows && parent.gridRowCount !== rows) parent.gridRowCount = rows;
  };
}

/**
 * Figma may leave the children of a frame that becomes a grid in no cell, to which no undo could return them.
 * So they first get cells outside the journal. Those go when the layout does.
 * @param {Write} write
 */
export function fillNewGrid(write) {
  const { node, call } = write;
  /** @type {any[]} */
  const children = node.children.filter(isInFlow);
  const unplaced = children.filter((child) => child.gridRowAnchorIndex < 0);
  const firstFree = unplaced.length === children.length ? 0 : node.gridRowCount;
  if (unplaced.length && firstFree + unplaced.length > node.gridRowCount)
    node.gridRowCount = firstFree + unplaced.length;
  unplaced.forEach((child, at) => {
    journalTouch(call, child, "setGridChildPosition");
    child.setGridChildPosition(firstFree + at, 0);
  });
  reflowGrid(write, children);
}

/**
 * Fills the write's columns row by row. Figma moves no child by itself, nor into a cell that is taken.
 * @param {Write} write
 * @param {any[]} children
 */
function reflowGrid(write, children) {
  const { node, call } = write;
  const columns = write.props.gridColumnCount || node.gridColumnCount;
  const isAutomatic = node.gridItemsPositioning === "ROW_AUTO_FLOW" || node.gridAutoTracks === "ROWS";
  if (isAutomatic || !children.length || children.some((child) => child.gridRowSpan * child.gridColumnSpan > 1)) return;
  /** @type {(name: string, count: number) => void} */
  const setCount = (name, count) => void writeTrackCount(Object.assign({}, write, { props: { [name]: count } }), name);
  /** @type {(child: any, row: number, column: number) => void} */
  const move = (child, row, column) => {
    const props = { gridRowAnchorIndex: row, gridColumnAnchorIndex: column };
    writeCell(Object.assign({}, write, { node: child, isNew: isNewInCall(call, child), props }), "");
  };
  const rows = node.gridRowCount;
  setCount("gridRowCount", rows + children.length);
  children.forEach((child, at) => move(child, rows + at, 0));
  setCount("gridColumnCount", columns);
  children.forEach((child, at) => move(child, Math.floor(at / columns), at % columns));
  setCount("gridRowCount", Math.ceil(children.length / columns));
}
