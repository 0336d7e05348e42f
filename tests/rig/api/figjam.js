// FigJam's nodes. Their text is on a sublayer, in Inter Medium (Figma's mcp-server-guide, figma-use-figjam).
import { demand, file, newId } from "../model/file.js";
import { sum } from "../model/flow.js";
import { connectors } from "../model/connectors.js";
import { addTo, markEdited, takeFrom } from "../model/history.js";
import { assign, assignAll, Layer, pageOf, walk } from "../model/layer.js";
import { settleAll } from "../model/layout.js";
import { attach, create, discard, register } from "../model/tree.js";
import { heightOf, typeset } from "../model/typeset.js";
import { options } from "../options.js";
import { demandInteger, demandRange, stored, storing } from "./common.js";

export function withText(owner, props) {
  owner.text = Object.assign(new Layer("TEXT_SUBLAYER", undefined, props), { owner, parent: owner });
  return owner;
}

/** A sticky takes its name from its text, and grows downwards. */
export function textChanged(owner) {
  if (owner.type !== "TABLE_CELL" && owner.text.props.characters) assign(owner, "name", owner.text.props.characters);
  if (owner.type === "STICKY")
    assign(owner, "height", Math.max(240, heightOf(typeset(owner.text, owner.props.width - 48)) + 88));
}

function setEnd(connector, key, end) {
  const target = "endpointNodeId" in end && file.layers[end.endpointNodeId];
  demand(target === false || (target?.has("x") && pageOf(target) === pageOf(connector)), "Invalid endpointNodeId");
  const line = connector.props.connectorLineType;
  const fits = !end.magnet || end.magnet === "NONE" || (end.magnet === "CENTER") === (line === "STRAIGHT");
  demand(fits || !options.strict_magnets, `A ${line} connector cannot use the ${end.magnet} magnet`);
  assign(connector, key, end);
  connectors.add(connector);
  settleAll();
}

function attachedConnectors(layer) {
  const found = [];
  const touches = ({ props }) =>
    props.connectorStart.endpointNodeId === layer.id || props.connectorEnd.endpointNodeId === layer.id;
  walk(pageOf(layer), (other) => other.type === "CONNECTOR" && touches(other) && found.push(other));
  return found;
}

// A table's cells are its hidden children, row by row. `tracks` holds the column widths and the row heights.
const newCell = (table) => withText(register(new Layer("TABLE_CELL", `T${table.id};${newId()};${newId()}`)));
const countOf = (table, axis) => table.props.tracks[axis].length;
const indexOf = (cell, axis) => {
  const [at, columns] = [cell.parent.children.indexOf(cell), countOf(cell.parent, 0)];
  return axis ? Math.floor(at / columns) : at % columns;
};

function arrange(table, tracks) {
  assignAll(table, { tracks, width: sum(tracks[0]), height: sum(tracks[1]) });
  table.children.forEach((cell, at) => {
    const [column, row] = [at % tracks[0].length, Math.floor(at / tracks[0].length)];
    assignAll(cell, {
      x: sum(tracks[0].slice(0, column)),
      y: sum(tracks[1].slice(0, row)),
      width: tracks[0][column],
      height: tracks[1][row],
    });
  });
}

function createTable(_, rows = 2, columns = 2) {
  demandInteger("numRows", rows, 1);
  demandInteger("numColumns", columns, 1);
  demand(rows * columns <= 500, "A table can have at most 500 cells");
  const table = Object.assign(create("TABLE"), { children: [] });
  for (let count = 0; count < rows * columns; count++) attach(table, newCell(table));
  arrange(table, [Array(columns).fill(200), Array(rows).fill(56)]);
  return table;
}

/** Rebuilds one axis from `order`, the old index of each new track, or null for a fresh one. */
function reorder(table, axis, order) {
  demand(order.length, "A table needs at least one row and one column");
  const [old, columns] = [[...table.children], countOf(table, 0)];
  const kept = [0, 1].map((other) => (other === axis ? order : [...table.props.tracks[other].keys()]));
  const cells = kept[1].flatMap((row) =>
    kept[0].map((column) => (row === null || column === null ? newCell(table) : old[row * columns + column])),
  );
  for (const cell of old) cells.includes(cell) ? takeFrom(table.children, cell) : discard(cell);
  for (const cell of cells) addTo(table.children, Object.assign(cell, { parent: table }));
  markEdited();
  arrange(
    table,
    table.props.tracks.with(
      axis,
      order.map((index) => table.props.tracks[axis][index ?? 0]),
    ),
  );
}

function trackMethods(name, axis) {
  const order = (table, index, extra = 0) => (
    demandInteger("index", index, 0, countOf(table, axis) - 1 + extra),
    [...table.props.tracks[axis].keys()]
  );
  return {
    [`insert${name}`]: (table, index) => reorder(table, axis, order(table, index, 1).toSpliced(index, 0, null)),
    [`remove${name}`]: (table, index) => reorder(table, axis, order(table, index).toSpliced(index, 1)),
    [`move${name}`]: (table, from, to) =>
      reorder(table, axis, order(table, Math.max(from, to)).toSpliced(from, 1).toSpliced(to, 0, from)),
    [`resize${name}`](table, index, size) {
      order(table, index);
      demandRange("size", size, 0.01);
      arrange(table, table.props.tracks.with(axis, table.props.tracks[axis].with(index, size)));
    },
  };
}

function cellAt(table, row, column) {
  demandInteger("rowIndex", row, 0, countOf(table, 1) - 1);
  demandInteger("columnIndex", column, 0, countOf(table, 0) - 1);
  return table.children[row * countOf(table, 0) + column];
}

const PLAIN =
  "authorVisible authorName shapeType code codeLanguage connectorLineType connectorStartStrokeCap connectorEndStrokeCap";

export const members = {
  figma: {
    act: {
      createSticky: () => withText(create("STICKY")),
      createShapeWithText: () => withText(create("SHAPE_WITH_TEXT")),
      // A new connector's font is invalid until it is set.
      createConnector: () => withText(create("CONNECTOR"), { fontName: { family: "", style: "" } }),
      createCodeBlock: () => create("CODE_BLOCK"),
      createTable,
    },
  },
  layer: {
    get: {
      ...stored(`${PLAIN} isWideWidth connectorStart connectorEnd`),
      text: (owner) => owner.text,
      numRows: (table) => countOf(table, 1),
      numColumns: (table) => countOf(table, 0),
      rowIndex: (cell) => indexOf(cell, 1),
      columnIndex: (cell) => indexOf(cell, 0),
      stuckNodes: () => [],
      attachedConnectors,
    },
    set: {
      ...storing(PLAIN),
      isWideWidth: (sticky, wide) => assignAll(sticky, { isWideWidth: wide, width: wide ? 416 : 240 }),
      connectorStart: (connector, end) => setEnd(connector, "connectorStart", end),
      connectorEnd: (connector, end) => setEnd(connector, "connectorEnd", end),
    },
    ask: { cellAt },
    act: { ...trackMethods("Column", 0), ...trackMethods("Row", 1) },
  },
};
