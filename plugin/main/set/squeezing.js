// A hugging frame ignores its absolute layers, and one that stretches with it loses as much size as the frame does.
// Figma lets that layer shrink to nothing, so a write that ends so is refused.

import { opError } from "../core/ops.js";
import { SIZE_AXES, hasAutoLayout, isInFlow, sizingOf } from "../layers/auto-layout.js";
import { SMALLEST_SIDE } from "../layers/properties.js";
import { isGone, thingLabel } from "../layers/things.js";
import { unsteadyChildren } from "../undo/steady.js";
/** @import { Write } from "./setter.js" */

/** @typedef {{layer: any, side: string}} Stretched */

/** @param {Stretched} stretched */
function hasSize({ layer, side }) {
  return layer[side] > 2 * SMALLEST_SIDE;
}

/**
 * @param {Write} write of which nothing is written yet
 * @returns {Stretched[]} in a frame that it makes hug, or the layer itself if it leaves the flow of one that hugs
 */
export function findStretched({ node, props }) {
  const found = [];
  for (const [side, field] of SIZE_AXES) {
    const layers = [];
    if (props[field] === "HUG" && hasAutoLayout(node) && sizingOf(node, field) !== "HUG")
      layers.push(...unsteadyChildren(node).filter((child) => !isInFlow(child)));
    if (props.layoutPositioning === "ABSOLUTE" && isInFlow(node) && sizingOf(node.parent, field) === "HUG")
      layers.push(node);
    for (const layer of layers) {
      const constraints = (layer === node && props.constraints) || ("constraints" in layer && layer.constraints) || {};
      const stretches = constraints[side === "width" ? "horizontal" : "vertical"] === "STRETCH";
      if (stretches && layer.visible && hasSize({ layer, side })) found.push({ layer, side });
    }
  }
  return found;
}

/** @param {Write} write once the layers around it are written too */
export function refuseIfSqueezed({ stretched = [] }) {
  const squeezed = stretched.find((each) => !isGone(each.layer) && !hasSize(each));
  if (!squeezed) return;
  const { layer, side } = squeezed;
  const message = `${thingLabel(layer)} would have no ${side} left: it stretches with ${thingLabel(layer.parent)}, which would shrink to hug its other layers.`;
  const hint = `Give the frame a fixed ${side}, make the layer absolute and cover the frame with it, and then set padding and hug. On a hand-placed frame, the command auto_layout does all that.`;
  throw opError("BAD_VALUE", message, hint);
}
