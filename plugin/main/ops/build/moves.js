// Moves existing layers many at a time. At every await, undo reads back all that was written and the frames around it,
// and each such reading can lay out a whole list. So nothing is awaited between the moves of one batch.

import { thingLabel } from "../../layers/things.js";
import { fontsBelow, loadFontsIfPresent } from "../../lookup/fonts.js";
import { isShapedByChildren } from "../../undo/geometry.js";
import { journalIrreversible } from "../../undo/irreversible.js";
import { journalPlaces } from "../../undo/places.js";
import { refuseChangedPlaces } from "../../set/place-watches.js";
import { applyProps, newWrite } from "../../set/setter.js";
import { attachLayer, parentOfStep } from "./place.js";
/** @import { PlanRef, PlanRun, PlanStep } from "./build.js" */

/** The editor can draw between batches. But each lists the parent's children, so a long plan has larger ones. */
const MOVE_BATCHES = { size: 200, most: 20 };

/**
 * @param {PlanRun} run
 * @param {PlanStep} step
 */
export function isMoveStep(run, { create, parent }) {
  return !create && parent !== undefined && !run.reused.has(parent);
}

/**
 * @param {PlanRun} run
 * @param {PlanStep[]} steps
 * @param {number} first a move
 * @returns {PlanStep[]} the next moves into one parent, of which only the last can have props
 */
function batchOfMoves(run, steps, first) {
  const size = Math.max(MOVE_BATCHES.size, Math.ceil(steps.length / MOVE_BATCHES.most));
  const batch = [];
  for (let at = first; at < steps.length && batch.length < size; at++) {
    if (!isMoveStep(run, steps[at]) || steps[at].parent !== steps[first].parent) break;
    batch.push(steps[at]);
    if (hasProps(steps[at])) break;
  }
  return batch;
}

/** @param {PlanStep} step */
function hasProps({ props = {} }) {
  return Object.keys(props).length > 0;
}

/**
 * @param {PlanRun} run
 * @param {PlanStep[]} steps
 * @param {number} first a move
 * @returns {Promise<number>} how many steps it has run
 */
export async function runMoves(run, steps, first) {
  const { call, layers } = run;
  const batch = batchOfMoves(run, steps, first);
  const layerOf = (/** @type {PlanStep} */ { target }) => layers.get(/** @type {PlanRef} */ (target));
  await loadFontsIfPresent(/** @type {FontName[]} */ ([]).concat(...batch.map(layerOf).map(fontsBelow)));
  refuseChangedPlaces(call);
  const home = parentOfStep(run, batch[0]);
  const own = new Set(batch.map(layerOf).filter((node) => node.parent.id === home.id));
  const arriving = batch.map(layerOf).filter((node) => !own.has(node));
  // The old order can only be restored once the others have left again.
  journalPlaces(call, [...own]);
  journalPlaces(call, arriving);
  for (const [offset, step] of batch.entries()) {
    run.line = step.line;
    let node = layerOf(step);
    const from = !own.has(node) && node.parent;
    if (from && isShapedByChildren(from) && from.children.length === 1)
      journalIrreversible(call, `emptied ${thingLabel(from)}`, [from]);
    node = attachLayer(run, step, node);
    if (node instanceof Promise) node = await node;
    layers.set(first + offset, node);
    const props = step.props || {};
    const write = hasProps(step) ? await applyProps(node, props, call, false) : newWrite(node, props, call, false);
    run.done.push({ step, write, line: step.line });
  }
  return batch.length;
}
