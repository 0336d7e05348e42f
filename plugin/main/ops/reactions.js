// The command that sets a layer's prototype reactions.

import { defineOp, opError } from "../core/ops.js";
import { writableReactions } from "../layers/properties.js";
import { thingLabel } from "../layers/things.js";
import { withDestinationIds } from "../lookup/destinations.js";
import { journalReversal } from "../undo/values.js";
import { commandTargets, layersResult } from "./targets.js";

defineOp("set_reactions", "write", async (params, call) => {
  const nodes = await commandTargets(params, call);
  const notes = [];
  for (const node of nodes) {
    if (!("setReactionsAsync" in node)) {
      throw opError("BAD_ARGUMENT", `The ${node.type} ${thingLabel(node)} cannot have reactions.`, "Name a layer.");
    }
    const old = writableReactions(node);
    const wanted = [...(params.add ? old : []), ...(await withDestinationIds(node, params.reactions))];
    journalReversal(call, node, () => node.setReactionsAsync(old), "reactions");
    await node.setReactionsAsync(wanted);
    const kept = node.reactions.length;
    if (kept !== wanted.length) notes.push(`${thingLabel(node)} kept ${kept} of ${wanted.length} reactions`);
  }
  return layersResult(nodes, notes);
});
