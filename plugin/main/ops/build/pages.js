// Pages and slides have an order of their own, outside the layers of the call's parent.

import { opError } from "../../core/ops.js";
import { thingLabel } from "../../layers/things.js";
import { idsOfLayers } from "../../layers/tree.js";
import { journalCreated, journalOf } from "../../undo/journal.js";
import { parentOfStep, takeIndex } from "./place.js";
import { planParent } from "../targets.js";
/** @import { PlanRun, PlanStep } from "./build.js" */

/** @param {string | undefined} type */
export function hasOwnOrder(type) {
  return type === "PAGE" || type === "SLIDE";
}

/**
 * @param {PlanStep[]} steps
 * @param {{parentId?: string, index?: number}} place
 * @returns {Promise<any>} the call's parent, once it is known to suit the top layers
 */
export async function parentOfTops(steps, { parentId, index }) {
  if (!parentId && index === undefined) return planParent({});
  const types = steps.filter((step) => step.parent === null).map((step) => step.create);
  const type = types.find(hasOwnOrder);
  if (!type) return planParent({ parentId, index });
  const noun = type.toLowerCase();
  const parent = await planParent({ parentId });
  const homes = type === "PAGE" ? ["DOCUMENT"] : ["PAGE", "SLIDE_GRID", "SLIDE_ROW"];
  if (parentId && !homes.includes(parent.type)) {
    const hint = type === "PAGE" ? "Leave parentId out." : "Leave parentId out, or choose a row of slides.";
    throw opError("BAD_PARENT", `The ${parent.type} ${thingLabel(parent)} cannot hold a ${noun}.`, hint);
  }
  if (index === undefined || (type === "SLIDE" && figma.editorType !== "slides")) return parent;
  if (types.some((other) => other !== type)) {
    throw opError("BAD_ARGUMENT", `One index cannot place both ${noun}s and other layers.`, "Build them in two calls.");
  }
  const rows = type === "PAGE" ? [figma.root.children] : parent.type === "SLIDE_ROW" ? [parent.children] : null;
  const count = (rows || figma.getCanvasGrid()).reduce((sum, row) => sum + row.length, 0);
  if (index <= count) return parent;
  const message = `index ${index} is past the end: there are ${count} ${noun}s.`;
  throw opError("BAD_ARGUMENT", message, "Leave it out to add at the end.");
}

/**
 * @param {PlanRun} run
 * @param {PlanStep} step
 */
export function makePage(run, step) {
  const page = journalCreated(run.call, figma.createPage());
  const index = takeIndex(run, step);
  if (index !== undefined) figma.root.insertChild(index, page);
  return page;
}

/**
 * @param {PlanRun} run
 * @param {PlanStep} step
 */
export function makeSlide(run, step) {
  const grid = figma.getCanvasGrid();
  const cell = slideCell(run, step, grid);
  // Figma widens the row and moves the later slides along. Setting the grid closes the gap that a removal leaves.
  if (grid.length) journalOf(run.call).entries.push({ reverse: () => figma.setCanvasGrid(figma.getCanvasGrid()) });
  const slide = cell ? figma.createSlide(cell[0], cell[1]) : figma.createSlide();
  if (!grid.length) journalCreated(run.call, /** @type {SlideRowNode} */ (slide.parent));
  return slide;
}

/**
 * Outside a row, an index counts through the whole deck.
 * @param {PlanRun} run
 * @param {PlanStep} step
 * @param {SceneNode[][]} grid
 * @returns {number[] | null} its row and column, or null for the end of the deck
 */
function slideCell(run, step, grid) {
  const parent = parentOfStep(run, step);
  let index = takeIndex(run, step);
  if (parent && parent.type === "SLIDE_ROW") {
    const ids = idsOfLayers(parent.children);
    if (step.after !== undefined) index = step.after === null ? 0 : ids.indexOf(run.layers.get(step.after).id) + 1;
    return [idsOfLayers(parent.parent.children).indexOf(parent.id), index === undefined ? ids.length : index];
  }
  for (let row = 0; index !== undefined && row < grid.length; index -= grid[row++].length) {
    if (index < grid[row].length) return [row, index];
  }
  return null;
}
