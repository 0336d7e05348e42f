// Puts images and SVG on the canvas.

import { defineOp, opError, reportOf } from "../core/ops.js";
import { inHundredths } from "../core/plain.js";
import { hasAutoLayout, isInFlow, sizingOf } from "../layers/auto-layout.js";
import { thingLabel } from "../layers/things.js";
import { imageFromBytes } from "../lookup/images.js";
import { isShapedByChildren } from "../undo/geometry.js";
import { journalCreated } from "../undo/journal.js";
import { journalSet } from "../undo/values.js";
import { valueHolds } from "../set/check.js";
import { setProperties } from "../set/setter.js";
import { placeInFreeSpace } from "./build/place.js";
import { moveLayers } from "./structure.js";
import { commandParent, commandTargets, layersResult } from "./targets.js";
/** @import { Call } from "../core/ops.js" */

const SMALLEST_SCALE = 0.01;

/**
 * @typedef {object} PlaceImageParams
 * @property {string} [svg]
 * @property {string} [plan] the JSON of its tints
 * @property {string[]} [notes] from Python
 * @property {string[]} [nodeId]
 * @property {string} [selector]
 * @property {string} [parentId]
 * @property {ImagePaint["scaleMode"]} [scaleMode]
 * @property {number} [maxSide]
 * @property {string} [name]
 * @property {number} [x]
 * @property {number} [y]
 * @property {number} [width]
 * @property {number} [height]
 */

/**
 * @param {PlaceImageParams} params
 * @param {Call} call
 */
async function placeImage(params, call) {
  const fills = Boolean(params.nodeId) || params.selector !== undefined;
  if (params.svg !== undefined && !fills) return placeSvg(params, await commandParent(params.parentId, call), call);
  if (!call.assets.length) {
    throw opError("BAD_ARGUMENT", "A script can place only svg text.", "Call figma_place_image for a path or a URL.");
  }
  const targets = fills ? await commandTargets(params, call) : [];
  const bare = targets.find((node) => !("fills" in node));
  if (bare) throw opError("BAD_ARGUMENT", `The ${bare.type} ${thingLabel(bare)} has no fill.`, "Pass it as parentId.");
  const parent = fills ? null : await commandParent(params.parentId, call);
  const { hash, width, height, note } = await imageFromBytes(call.assets[0], params.maxSide);
  /** @type {ImagePaint} */
  const paint = { type: "IMAGE", imageHash: hash, scaleMode: params.scaleMode || "FILL" };
  const image = `${width} x ${height}, ${note || "bytes unchanged"}`;
  for (const node of targets) journalSet(call, node, "fills", [paint]);
  if (fills) return Object.assign(layersResult(targets), { image, imageHash: hash });
  const layer = journalCreated(call, figma.createRectangle());
  layer.fills = [paint];
  layer.resize(...placedSize(params, { width, height }, widthAvailableIn(parent)));
  return Object.assign(await attachPlacedImage(layer, parent, params, call), { image, imageHash: hash });
}

/**
 * @param {PlaceImageParams} params
 * @param {any} parent
 * @param {Call} call
 */
async function placeSvg(params, parent, call) {
  let made;
  try {
    made = figma.createNodeFromSvg(String(params.svg));
  } catch (thrown) {
    const message = `Figma cannot read this SVG: ${reportOf(thrown).message}`;
    throw opError("BAD_IMAGE", message, "Check that it opens in a browser.");
  }
  const layer = journalCreated(call, made);
  const [width, height] = placedSize(params, layer, widthAvailableIn(parent));
  // Unlike a resize, this scales the strokes too.
  if (width !== layer.width) layer.rescale(Math.max(width / layer.width, SMALLEST_SCALE));
  if (!valueHolds([layer.width, layer.height], [width, height], 0.01)) layer.resize(width, height);
  const notes = (params.notes || []).concat(
    params.plan ? await setProperties(layer, JSON.parse(params.plan), call) : [],
  );
  return attachPlacedImage(layer, parent, Object.assign({}, params, { notes }), call);
}

/** @param {any} parent */
function widthAvailableIn(parent) {
  if (parent.type === "PAGE" || parent.type === "SECTION") return Infinity;
  if (isShapedByChildren(parent) || sizingOf(parent, "layoutSizingHorizontal") === "HUG") return Infinity;
  return Math.max(1, parent.width - (hasAutoLayout(parent) ? parent.paddingLeft + parent.paddingRight : 0));
}

/**
 * @param {PlaceImageParams} wanted
 * @param {{width: number, height: number}} natural
 * @param {number} maxWidth the most width to take when none is asked for
 * @returns {[number, number]} in the natural proportions, unless both sides are given
 */
function placedSize(wanted, natural, maxWidth) {
  const ratio = natural.width / natural.height;
  const width = wanted.width || (wanted.height ? wanted.height * ratio : Math.min(natural.width, maxWidth));
  return [width, wanted.height || width / ratio];
}

/**
 * @param {any} made
 * @param {any} parent
 * @param {PlaceImageParams} params
 * @param {Call} call
 */
async function attachPlacedImage(made, parent, { name, x, y, notes = [] }, call) {
  if (name) made.name = name;
  const [layer] = await moveLayers(call, [made], parent);
  const hasPosition = x !== undefined || y !== undefined;
  if (hasPosition && isInFlow(layer)) notes.push("x and y were ignored, since auto layout places it");
  if (!isInFlow(layer)) Object.assign(layer, { x: x || 0, y: y || 0 });
  if (!hasPosition) placeInFreeSpace({ call, freeSpace: new Map() }, layer);
  return Object.assign(layersResult([layer], notes), {
    width: inHundredths(layer.width),
    height: inHundredths(layer.height),
  });
}

defineOp("place_image", "write", placeImage);
