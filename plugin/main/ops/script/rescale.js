// Journals `rescale`. Each scaled value is kept by itself, since scaling back would round them, and would also scale
// whatever someone has added or changed meanwhile.

import { TRACK_FIELDS } from "../../layers/auto-layout.js";
import { textPartOf } from "../../layers/text.js";
import { cachedType } from "../../layers/things.js";
import { journalOwnGeometry } from "../../undo/geometry.js";
import { isNewInCall, layersInside } from "../../undo/journal.js";
import { journalRuns } from "../../undo/text.js";
import { journalProperty } from "../../undo/values.js";
import { journalAssignment } from "./journal.js";
import { journalOpposite } from "./methods.js";
/** @import { Call } from "../../core/ops.js" */

const SCALED_LENGTHS =
  `cornerRadius strokeWeight dashPattern effects layoutGrids guides paddingTop paddingRight paddingBottom
  paddingLeft itemSpacing counterAxisSpacing gridRowGap gridColumnGap`.split(/\s+/);

/**
 * Call it before the write. Entries are reversed last first: lengths, then boxes from the outside in.
 * @param {Call} call
 * @param {any} root
 * @param {number} scale
 */
export function journalRescale(call, root, scale) {
  const layers = /** @type {any[]} */ ([root, ...layersInside(root)]).filter((layer) => !isNewInCall(call, layer));
  const instances = new Set(layers.filter((layer) => cachedType(layer) === "INSTANCE"));
  const own = layers.filter((layer) => layer === root || layer.id[0] !== "I");
  for (const layer of own.slice().reverse()) journalOwnGeometry(call, layer);
  // A lower limit may never pass the upper one.
  const limits = ["maxWidth", "maxHeight", "minWidth", "minHeight"];
  const names = SCALED_LENGTHS.concat(scale > 1 ? limits : limits.reverse());
  for (const layer of layers) {
    const isScaled = (/** @type {any} */ value) => (Array.isArray(value) ? value.length > 0 : Boolean(value));
    for (const name of names) if (name in layer && isScaled(layer[name])) journalAssignment(call, layer, layer, name);
    for (const name of "layoutMode" in layer && layer.layoutMode === "GRID" ? TRACK_FIELDS : [])
      journalProperty(call, layer, name);
    const text = textPartOf(layer);
    if (text) journalRuns(call, layer, text);
  }
  // No write can place the layers inside an instance, so an instance is scaled back as a whole.
  for (const instance of own.filter((layer) => instances.has(layer))) {
    const read = () => [instance, ...layersInside(instance)].map(({ width, height }) => [width, height]);
    journalOpposite(call, instance, "scaleFactor", read, () => instance.rescale(1 / scale));
  }
}
