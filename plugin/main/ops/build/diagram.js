// Puts the layers of a diagram in the cells that Python chose, with each row and column as large as its layers need.

import { journalTouch } from "../../undo/journal.js";
import { takeFreeSpace } from "./place.js";
/** @import { PlanRun } from "./build.js" */

/**
 * @typedef {object} DiagramGrid
 * @property {Array<{step: number, spans: number[][], margin: number}>} members with their first and last column, and
 * row. One with a margin is a section, which goes around those cells, and is listed before the layers inside it.
 * @property {number[][]} gaps before each column, and before each row
 */

/**
 * @param {PlanRun} run
 * @param {DiagramGrid} grid
 */
export function placeDiagram(run, { members, gaps }) {
  const nodes = members.map(({ step }) => run.layers.get(step));
  const [across, down] = ["width", "height"].map((side, axis) => {
    const sizes = gaps[axis].map(() => 0);
    members.forEach(({ spans, margin }, at) => {
      if (!margin) sizes[spans[axis][0]] = Math.max(sizes[spans[axis][0]], nodes[at][side]);
    });
    let end = 0;
    const ends = sizes.map((size, track) => (end += gaps[axis][track] + size));
    return members.map(({ spans, margin }, at) => {
      const [first, last] = spans[axis];
      const [from, to] = [ends[first] - sizes[first] - margin, ends[last] + margin];
      const size = margin ? to - from : nodes[at][side];
      return { start: (from + to - size) / 2, size };
    });
  });
  const width = across.reduce((most, { start, size }) => Math.max(most, start + size), 0);
  const spot = takeFreeSpace(run, nodes[0].parent, nodes, width) || { x: 0, y: 0 };
  /** @type {Map<string, Vector>} */
  const origins = new Map();
  nodes.forEach((node, at) => {
    const origin = origins.get(node.parent.id) || { x: -spot.x, y: -spot.y };
    const [x, y] = [across[at].start, down[at].start];
    for (const write of ["x", "y", ...(members[at].margin ? ["resize"] : [])]) journalTouch(run.call, node, write);
    Object.assign(node, { x: x - origin.x, y: y - origin.y });
    if (members[at].margin) node.resizeWithoutConstraints(across[at].size, down[at].size);
    origins.set(node.id, { x, y });
  });
}
