// Journals the cells and rows of grids. Figma moves no layer into a cell that is taken, and removes no track that holds one.

import { isInFlow } from "../layers/auto-layout.js";
import { isGone } from "../layers/things.js";
import { isNewInCall, journalOf, journalTouch } from "./journal.js";
import { valuesIn } from "./rollback.js";
import { journalReversal, readFields, watchValue } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Journal, Touch } from "./journal.js" */

/**
 * Where an entry returns a layer to.
 * @typedef {object} Cell
 * @property {any} node
 * @property {any} grid its parent then
 * @property {number[] | null} cell row and column; null if that parent was no grid
 */

const CELL_FIELDS = ["gridRowAnchorIndex", "gridColumnAnchorIndex"];
const SPANS = ["gridRowSpan", "gridColumnSpan"];
const TRACK_COUNTS = ["gridRowCount", "gridColumnCount"];

/** @type {(node: any) => boolean} */
export const isGrid = (node) => "layoutMode" in node && node.layoutMode === "GRID";

/** @type {(node: any) => number[]} */
export const cellOf = (node) => [node.gridRowAnchorIndex, node.gridColumnAnchorIndex];

/**
 * Keeps a layer's cell, before `setGridChildPosition`.
 * @param {Call} call
 * @param {any} node
 */
export function journalCell(call, node) {
  const cell = cellOf(node);
  const reverse = () => String(cellOf(node)) === String(cell) || node.setGridChildPosition(cell[0], cell[1]);
  const value = journalReversal(call, node, reverse, "setGridChildPosition");
  value.keep = (other) => journalCell(other, node);
  const { entries } = journalOf(call);
  entries[entries.length - 1].cells = [{ node, grid: node.parent, cell }];
}

/**
 * Watches the cell of a layer that is about to be moved, since someone may give it another.
 * @param {Call} call
 * @param {Touch} touch
 */
export function watchCell(call, touch) {
  const { thing } = touch;
  const grid = thing.parent;
  const read = () => (thing.parent === grid && isGrid(grid) ? readFields(thing, CELL_FIELDS) : {});
  const value = watchValue(call, touch, "gridCell", read);
  journalOf(call).entries.push({ value });
  return value;
}

/**
 * Layers that have come back into a grid may hold each other's cells, so they first wait in rows of their own.
 * @param {any} grid
 * @param {Array<Pick<Cell, "node" | "cell">>} places
 * @returns {any[]} the layers whose cells someone has taken, which are left in free ones
 */
export function restoreCells(grid, places) {
  const misplaced = places.filter(({ node, cell }) => cell && String(cell) !== String(cellOf(node)));
  const free = misplaced.map(({ node }) => cellOf(node));
  const rows = misplaced.length > 1 && grid.gridAutoTracks !== "ROWS" && grid.gridRowCount;
  for (const { node } of rows ? misplaced : []) {
    const row = grid.gridRowCount;
    grid.gridRowCount = row + node.gridRowSpan;
    node.setGridChildPosition(row, 0);
  }
  const ousted = misplaced.filter(({ node, cell }) => !tryCell(node, cell)).map(({ node }) => node);
  const arePlaced = ousted.map((node) => free.some((cell) => tryCell(node, cell)));
  if (rows && !arePlaced.includes(false)) grid.gridRowCount = rows;
  return ousted;
}

/**
 * @param {any} node
 * @param {number[] | null} cell
 */
function tryCell(node, cell) {
  try {
    node.setGridChildPosition(...(cell || []));
    return true;
  } catch (_taken) {
    return false;
  }
}

/**
 * Figma adds rows for children that find no free cell, and keeps them when those leave.
 * @param {Call} call
 * @param {any} frame whose children are about to change
 */
export function journalGridRows(call, frame) {
  const { framesChecked, entries, partStart } = journalOf(call);
  if (framesChecked.has(`rows ${frame.id}`)) return;
  framesChecked.add(`rows ${frame.id}`);
  const hasOwnRows = () => isGrid(frame) && frame.gridAutoTracks !== "ROWS";
  if (!hasOwnRows() || isNewInCall(call, frame)) return;
  const rows = frame.gridRowCount;
  const value = watchValue(call, journalTouch(call, frame, "gridRowCount"), "rows", () =>
    readFields(frame, ["gridRowSizes"]),
  );
  const reverse = () => {
    const isTaken = (/** @type {any} */ child) =>
      isInFlow(child) && child.gridRowAnchorIndex + child.gridRowSpan > rows;
    if (hasOwnRows() && frame.gridRowCount > rows && !frame.children.some(isTaken)) frame.gridRowCount = rows;
  };
  // It goes back last, once the layers in those rows have left.
  entries.splice(partStart, 0, { value, reverse });
}

/**
 * @param {Journal} journal of the call to undo
 * @param {Journal[]} newer the calls that will be undone before it, oldest first
 * @returns {string[]} the ids of the layers that someone has put in a cell that the undo needs, or in a track that it removes
 */
export function layersInTheWay(journal, newer) {
  const values = [...valuesIn(journal.entries)].filter(({ touch }) => !isGone(touch.thing));
  /** @type {(names: string[]) => any[]} the layers in which the call changed one of these */
  const changedIn = (names) =>
    values
      .filter(({ before, written }) => names.some((name) => before[name] !== written[name]))
      .map(({ touch }) => touch.thing);
  const resized = changedIn(SPANS).map((node) => ({ node, grid: node.parent, cell: cellOf(node) }));
  const own = cellsOf([journal]).concat(resized);
  const needed = own.filter(({ node, cell }) => cell && !isGone(node));
  const leaving = new Set(own.map(({ node }) => node).concat(changedIn(["layoutPositioning"])));
  const calls = [journal, ...newer];
  const isMade = (/** @type {BaseNode} */ { id }) => calls.some(({ fingerprints }) => fingerprints.has(id));
  const ids = [];
  for (const grid of new Set([...needed.map((each) => each.grid), ...changedIn(TRACK_COUNTS)])) {
    if (isGone(grid) || grid.gridItemsPositioning === "ROW_AUTO_FLOW") continue;
    const wanted = new Set();
    for (const { node, cell } of needed.filter((each) => each.grid === grid))
      for (const covered of cellsCovered(calls, node, cell)) wanted.add(String(covered));
    const [rows, columns] = TRACK_COUNTS.map((name) => restoredNumber(calls, grid, name));
    const isInTheWay = (/** @type {number[]} */ cell) =>
      cell[0] >= rows || cell[1] >= columns || wanted.has(String(cell));
    for (const { node, cell } of occupantsOf(grid, newer))
      if (!leaving.has(node) && !isMade(node) && cellsCovered(calls, node, cell).some(isInTheWay)) ids.push(node.id);
  }
  return ids;
}

/**
 * @param {Journal[]} journals
 * @returns {Cell[]} in the order of their entries
 */
function cellsOf(journals) {
  const all = [];
  for (const { entries } of journals) for (const { cells = [] } of entries) for (const cell of cells) all.push(cell);
  return all;
}

/**
 * @param {any} grid
 * @param {Journal[]} journals oldest first
 * @returns {Cell[]} its layers, once those calls are undone
 */
function occupantsOf(grid, journals) {
  /** @type {Map<any, Cell>} */
  const places = new Map();
  for (const node of isGrid(grid) ? grid.children.filter(isInFlow) : [])
    places.set(node, { node, grid, cell: cellOf(node) });
  for (const place of cellsOf(journals).reverse()) places.set(place.node, place);
  return [...places.values()].filter((place) => place.grid === grid && !isGone(place.node));
}

/**
 * @param {Journal[]} journals oldest first
 * @param {any} thing
 * @param {string} name
 * @returns {number} the property, once those calls are undone
 */
function restoredNumber(journals, thing, name) {
  const value = journals
    .map(({ touched }) => touched.get(thing.id))
    .map((touch) => touch && touch.values.get(name))
    .find(Boolean);
  return value ? Number(value.before[name]) : thing[name];
}

/**
 * @param {Journal[]} journals oldest first
 * @param {any} node
 * @param {number[] | null} cell
 * @returns {number[][]} the cells that it spans from there, once those calls are undone
 */
function cellsCovered(journals, node, cell) {
  if (!cell) return [];
  const [rows, columns] = SPANS.map((span) => restoredNumber(journals, node, span));
  return Array.from({ length: rows * columns }, (_, at) => [
    cell[0] + Math.floor(at / columns),
    cell[1] + (at % columns),
  ]);
}
