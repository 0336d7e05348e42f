// Slides nest as page, SLIDE_GRID, SLIDE_ROW, SLIDE (D/working-in-slides).
import { demand, file } from "../model/file.js";
import { assign, assignAll } from "../model/layer.js";
import { create, move, remove } from "../model/tree.js";
import { demandInteger, stored, storing } from "./common.js";

const NO_TRANSITION = { style: "NONE", duration: 0.3, curve: "EASE_OUT", timing: { type: "ON_CLICK" } };

export function slideGrid() {
  return (
    file.currentPage.children.find((child) => child.type === "SLIDE_GRID") ??
    create("SLIDE_GRID", { name: "Slide grid" })
  );
}

function arrange() {
  slideGrid().children.forEach((row, rowIndex) => {
    assignAll(row, { y: rowIndex * 1560, width: Math.max(1, row.children.length) * 2160 - 240, height: 1080 });
    row.children.forEach((slide, column) => assign(slide, "x", column * 2160));
  });
}

function createRow(_, index) {
  if (index !== undefined) demandInteger("row", index, 0, slideGrid().children.length);
  const row = create("SLIDE_ROW", { name: "Section" }, slideGrid(), index);
  arrange();
  return row;
}

function createSlide(_, rowIndex, column) {
  const rows = slideGrid().children;
  if (rowIndex !== undefined) demandInteger("row", rowIndex, 0, rows.length);
  const row = rows.at(rowIndex ?? -1) ?? createRow();
  if (column !== undefined) demandInteger("col", column, 0, row.children.length);
  const slide = create("SLIDE", { name: String(getGrid().flat().length + 1) }, row, column);
  arrange();
  return slide;
}

function getGrid() {
  demand(file.editor === "slides", "This API is only available in Figma Slides");
  return slideGrid().children.map((row) => row.children);
}

/** A reorder must pass every slide back (T:setCanvasGrid). */
function setGrid(_, rows) {
  const given = new Set(rows.flat());
  demand(
    getGrid()
      .flat()
      .every((slide) => given.has(slide)),
    "The new grid must contain every slide",
  );
  rows.forEach((slides, index) => {
    const row = slideGrid().children[index] ?? createRow();
    for (const slide of slides) move(slide, row);
  });
  slideGrid().children.slice(rows.length).forEach(remove);
  arrange();
}

export const members = {
  figma: {
    ask: { getSlideGrid: getGrid, getCanvasGrid: getGrid },
    act: { createSlide, createSlideRow: createRow, setSlideGrid: setGrid, setCanvasGrid: setGrid },
  },
  layer: {
    get: {
      ...stored("isSkippedSlide"),
      focusedSlide: (page) => (page.focused && !page.focused.removed ? page.focused : null),
    },
    set: storing("isSkippedSlide"),
    adjust: { focusedSlide: (page, slide) => void (page.focused = slide) },
    ask: { getSlideTransition: (slide) => slide.props.transition ?? NO_TRANSITION },
    act: { setSlideTransition: (slide, transition) => assign(slide, "transition", transition) },
  },
};
