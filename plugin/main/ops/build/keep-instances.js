// Keeps the words, fonts, hidden layers, looks and sizes of a component's instances while it gets auto layout.
// A layer that moves into a new frame may lose its overrides, and an instance with other words would hug those.

import { opError } from "../../core/ops.js";
import { firstOf } from "../../core/plain.js";
import { SIZE_AXES, sizingOf } from "../../layers/auto-layout.js";
import { enclosingComponent } from "../../layers/components.js";
import { resolveNode } from "../../layers/nodes.js";
import { STYLE_SLOTS } from "../../layers/properties.js";
import { thingLabel } from "../../layers/things.js";
import { idInComponent, layersBelow } from "../../layers/tree.js";
import { journalOf, touchOf } from "../../undo/journal.js";
import { applyProps } from "../../set/setter.js";
import { contentOverrides, lookProperties, overriddenFieldsIn } from "../../read/instances.js";
/** @import { Call } from "../../core/ops.js" */
/** @import { Props } from "../../layers/properties.js" */

const LISTED = 20;

/**
 * @param {Call} call
 * @param {string} id of the layer that is about to be converted
 * @returns {Promise<() => Promise<string[]>>} to call afterwards; warns of the sizes that it fixed, and fails if a layer has moved
 */
export async function keepInstances(call, id) {
  const main = enclosingComponent(await resolveNode(id));
  const kept = (main ? await main.getInstancesAsync() : [])
    .map((/** @type {any} */ instance) => ({
      instance,
      contents: contentOverrides(main, instance),
      looks: ownLooks(instance),
      places: placesIn(instance),
      sizes: SIZE_AXES.filter(([, field]) => sizingOf(instance, field) === "FIXED").map(([side]) => [
        side,
        instance[side],
      ]),
    }))
    .filter(({ contents, looks }) => contents.length || looks.length)
    // An instance in another component goes first, so that its copies follow it and get no override of their own.
    .sort((a, b) => a.instance.id.split(";").length - b.instance.id.split(";").length);
  return async () => {
    const fixed = new Set();
    for (const { instance, contents, looks, sizes } of kept) {
      for (const { id, values } of contents) await putContentBack(call, id, values);
      for (const look of looks) await putLookBack(call, look);
      for (const [side, length] of contents.length ? sizes : []) {
        if (Math.abs(instance[side] - length) < 0.01) continue;
        // Figma lets no layer inside an instance be resized, so the instance that it follows is.
        const sized = await resolveNode(idInComponent(instance));
        // An inner instance may keep the size that it hugged with, until the one that it follows changes.
        for (const each of [length + 1, length]) await putBack(call, sized, { [side]: each });
        fixed.add(sized.id);
      }
    }
    const moved = firstOf(movedLayers(kept), LISTED).join(", ");
    if (moved) {
      const message = `In auto layout, the own words or fonts of instances of ${thingLabel(main)} would move ${moved}.`;
      const hint = "Set its layout with figma_edit, or convert a clone of the component for new instances.";
      throw opError("IN_USE", message, hint);
    }
    const ids = firstOf([...fixed], LISTED).join(", ");
    const hug = "To let them follow their content, set width and height to hug.";
    return ids ? [`${ids} kept their size and do not hug. ${hug}`] : [];
  };
}

/** @typedef {Map<string, {layer: SceneNode, x: number, y: number}>} Places */

/**
 * @param {InstanceNode} instance
 * @returns {Places} of its innermost visible layers, measured from its corner, by id
 */
function placesIn(instance) {
  const [[, , left], [, , top]] = instance.absoluteTransform;
  /** @type {Places} */
  const places = new Map();
  for (const layer of /** @type {SceneNode[]} */ (layersBelow(instance, null))) {
    if (("children" in layer && layer.children.length) || !layer.visible) continue;
    const [[, , x], [, , y]] = layer.absoluteTransform;
    places.set(layer.id, { layer, x: x - left, y: y - top });
  }
  return places;
}

/**
 * Figma lets no instance place a layer by itself, so these cannot be put back.
 * The plan was checked against each instance beforehand, so this finds only where Figma lays out otherwise.
 * @param {Array<{instance: InstanceNode, places: Places}>} kept
 * @returns {string[]} the layers that are more than a pixel from where they were, in words, the furthest first
 */
function movedLayers(kept) {
  const moves = [];
  for (const { instance, places } of kept) {
    for (const [id, now] of placesIn(instance)) {
      const was = places.get(id) || now;
      const distance = Math.max(Math.abs(now.x - was.x), Math.abs(now.y - was.y));
      if (distance > 1.01) moves.push({ layer: now.layer, distance });
    }
  }
  moves.sort((a, b) => b.distance - a.distance);
  return moves.map(({ layer, distance }) => `${thingLabel(layer)} by ${Math.round(distance)} px`);
}

/**
 * @param {Call} call
 * @param {string} id
 * @param {Props} values
 */
async function putContentBack(call, id, values) {
  const layer = /** @type {any} */ (await resolveNode(id));
  const lost = Object.keys(values).filter((field) => JSON.stringify(layer[field]) !== JSON.stringify(values[field]));
  /** @type {Props} */
  const props = {};
  for (const field of lost) if (field !== "textStyleId") props[field] = values[field];
  if (lost.includes("textStyleId")) {
    props.textStyle = values.textStyleId && (await figma.getStyleByIdAsync(values.textStyleId));
    if (props.textStyle) delete props.fontName; // writing it would detach the style
  }
  if (lost.length) await putBack(call, layer, props);
}

/** @typedef {{id: string, props: Props, styleIds: Record<string, string>}} Look */

/**
 * @param {InstanceNode} instance
 * @returns {Look[]} of the layers in it that override theirs
 */
function ownLooks(instance) {
  const overridden = overriddenFieldsIn(instance);
  const looks = [];
  for (const layer of /** @type {any[]} */ (overridden.size ? layersBelow(instance, null) : [])) {
    const names = lookProperties(layer, overridden.get(layer.id) || []);
    /** @type {Look} */
    const look = { id: layer.id, props: {}, styleIds: {} };
    for (const name of names) {
      const slot = Object.keys(STYLE_SLOTS).find((key) => STYLE_SLOTS[key].values === name);
      if (slot && layer[STYLE_SLOTS[slot].field]) look.styleIds[slot] = layer[STYLE_SLOTS[slot].field];
      else look.props[name] = layer[name];
    }
    if (names.length) looks.push(look);
  }
  return looks;
}

/**
 * @param {Call} call
 * @param {Look} look
 */
async function putLookBack(call, { id, props, styleIds }) {
  for (const slot in styleIds) props[slot] = await figma.getStyleByIdAsync(styleIds[slot]);
  await putBack(call, await resolveNode(id), props);
}

/**
 * @param {Call} call
 * @param {BaseNode} node
 * @param {Props} props
 */
async function putBack(call, node, props) {
  await applyProps(node, props, call, false);
  // The values that this replaces were the call's own doing, so Figma's undo will not bring those back.
  for (const value of touchOf(journalOf(call), node).values.values()) value.isSecondHand = true;
}
