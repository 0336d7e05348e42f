// Sets the same properties on many layers.

import { defineOp, opError, reportOf } from "../core/ops.js";
import { shouldYield, yieldToEditor } from "../core/pauses.js";
import { resolveTargetsOrCells } from "../layers/nodes.js";
import { refusePendingDelete } from "../layers/pending-deletes.js";
import { thingLabel } from "../layers/things.js";
import { selectTargets } from "../select/selector.js";
import { settleWrite, writeWarnings } from "../set/check.js";
import { applyProps, isCosmetic } from "../set/setter.js";
import { resolveProps } from "../set/values.js";
import { readBeforeEdit } from "../read/around.js";
import { PlanFonts } from "./build/build.js";
import { writeAsExpected } from "./edit-guard.js";
import { readByServer } from "./script/set-helpers.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Props } from "../layers/properties.js" */
/** @import { Write } from "../set/setter.js" */
/** @import { Expectation } from "./edit-guard.js" */

/**
 * @param {readonly BaseNode[]} nodes
 * @param {Props} given
 * @param {Expectation[]} expected
 * @param {Call} call
 * @returns {Promise<Write[]>}
 */
async function editLayers(nodes, given, expected, call) {
  const props = await resolveProps(given, call);
  const fonts = new PlanFonts();
  for (const node of isCosmetic(Object.keys(props)) ? [] : nodes) {
    await fonts.add("", node, props);
    if (shouldYield(call)) await yieldToEditor(call, 0, nodes.length);
  }
  await fonts.load();
  /** @type {Write[]} */
  const writes = [];
  await writeAsExpected(expected, call, async () => {
    for (const node of nodes) {
      try {
        writes.push(await applyProps(node, props, call, false));
      } catch (thrown) {
        const report = reportOf(thrown);
        if (report.message.includes(node.id)) throw thrown;
        throw opError(report.code, `${thingLabel(node)}: ${report.message}`, report.hint);
      }
      if (shouldYield(call)) await yieldToEditor(call, writes.length, nodes.length);
    }
  });
  for (const write of writes) {
    settleWrite(write, new Set());
    if (shouldYield(call)) await yieldToEditor(call, nodes.length, nodes.length);
  }
  return writes;
}

defineOp("edit", "write", async (params, call) => {
  const nodes = await (params.selector === undefined
    ? resolveTargetsOrCells(params.nodeId)
    : selectTargets(params, call));
  for (const node of nodes) refusePendingDelete(call, node);
  const given =
    typeof params.plan === "string" ? JSON.parse(params.plan) : await readByServer("layer", params.set || {}, call);
  const ids = nodes.map((node) => node.id);
  const mayReshape = !isCosmetic(Object.keys(given));
  // After a change of layout, every fault counts as its result.
  const hasOldFaults = params.before && mayReshape && !("layoutMode" in given);
  const before = hasOldFaults ? await readBeforeEdit(ids, params.before, call) : undefined;
  const done = (await editLayers(nodes, given, params.expected || [], call)).map((write) => ({ write }));
  return Object.assign(
    { id: ids[0], ids, isCosmetic: !mayReshape, before },
    writeWarnings(done, params.warnings, call),
  );
});
