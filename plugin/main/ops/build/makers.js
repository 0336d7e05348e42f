// Makes each kind of layer, or finds the layer of an instance that a step stands for.

import { opError } from "../../core/ops.js";
import { SIZE_AXES } from "../../layers/auto-layout.js";
import { enclosingComponent, propertyName, setOrComponent } from "../../layers/components.js";
import { LOOKUP_HINT, innerLayer, resolveNode } from "../../layers/nodes.js";
import { SMALLEST_SIDE } from "../../layers/properties.js";
import { forgetLookups } from "../../lookup/names.js";
import { journalAddition } from "../../undo/additions.js";
import { isShapedByChildren } from "../../undo/geometry.js";
import { isNewInCall, journalCreated, journalTouch } from "../../undo/journal.js";
import { valueHolds } from "../../set/check.js";
import { substitutionsOf } from "../../set/values.js";
import { makePage, makeSlide } from "./pages.js";
import { parentOfStep } from "./place.js";
/** @import { Lookup } from "../../layers/nodes.js" */
/** @import { Props } from "../../layers/properties.js" */
/** @import { Write } from "../../set/setter.js" */
/** @import { PlanRun, PlanStep } from "./build.js" */

/** @type {FontName} */
export const FIGJAM_FONT = { family: "Inter", style: "Medium" };

/** @type {Record<string, (run: PlanRun, step: PlanStep) => any>} */
const LAYER_MAKERS = {
  FRAME: () => figma.createFrame(),
  TEXT: () => figma.createText(),
  RECTANGLE: () => figma.createRectangle(),
  ELLIPSE: () => figma.createEllipse(),
  POLYGON: () => figma.createPolygon(),
  STAR: () => figma.createStar(),
  LINE: () => figma.createLine(),
  VECTOR: () => figma.createVector(),
  SLICE: () => figma.createSlice(),
  SECTION: () => figma.createSection(),
  PAGE: makePage,
  COMPONENT: () => figma.createComponent(),
  SVG: (_run, { source }) => figma.createNodeFromSvg(source),
  TABLE: (_run, { source }) => figma.createTable(source.rows, source.columns),
  STICKY: () => figma.createSticky(),
  SHAPE_WITH_TEXT: () => figma.createShapeWithText(),
  CONNECTOR: () => figma.createConnector(),
  CODE_BLOCK: () => figma.createCodeBlock(),
  SLIDE: makeSlide,
  INSTANCE: (_run, step) => {
    const props = /** @type {Props} */ (step.props);
    const main = props.component.type === "COMPONENT_SET" ? props.component.defaultVariant : props.component;
    delete props.component;
    return main.createInstance();
  },
  SLOT: makeSlot,
  DRAWING: (_run, { source }) => Object.assign(source.original.clone(), { x: 0, y: 0 }),
  GROUP: (run, { source }) => wrapHeld(run, source.holder, (children, parent) => figma.group(children, parent)),
  COMPONENT_SET: (run, { source }) =>
    wrapHeld(run, source.holder, (children, parent) => figma.combineAsVariants(children, parent)),
  BOOLEAN_OPERATION: (run, { source }) =>
    wrapHeld(run, source.holder, (children, parent) => /** @type {any} */ (figma)[source.operation](children, parent)),
};

/** These do not start from Figma's defaults. @type {Array<string | undefined>} */
export const MADE_WITH_CONTENT = ["INSTANCE", "SVG", "SLIDE", "DRAWING"];
/** These always come with no layers inside, and as the type asked for. @type {Array<string | undefined>} */
const MADE_EMPTY = ["FRAME", "TEXT", "RECTANGLE", "ELLIPSE", "LINE", "VECTOR"];

/** @type {Record<string, string[]>} */
const LAYER_EDITORS = {
  STICKY: ["figjam"],
  SHAPE_WITH_TEXT: ["figjam"],
  CONNECTOR: ["figjam"],
  CODE_BLOCK: ["figjam"],
  TABLE: ["figjam"],
  SLIDE: ["slides"],
  COMPONENT: ["figma"],
};

/** Figma's sources disagree on whether Slides has these methods. @type {Record<string, string>} */
const MAYBE_IN_SLIDES = { TABLE: "createTable", SHAPE_WITH_TEXT: "createShapeWithText" };

/** @param {string} type */
export function requireEditorOf(type) {
  const editors = LAYER_EDITORS[type];
  if (!editors || editors.includes(figma.editorType)) return;
  if (figma.editorType === "slides" && type in MAYBE_IN_SLIDES && MAYBE_IN_SLIDES[type] in figma) return;
  const message = `A ${type} can only be made in a ${editors.join(" or ")} file, and this is a ${figma.editorType} file.`;
  throw opError("WRONG_EDITOR", message, "Build it from frames and text, or choose another file.");
}

/**
 * @param {PlanRun} run
 * @param {PlanStep} step
 */
export function makeLayer(run, step) {
  const type = /** @type {string} */ (step.create);
  requireEditorOf(type);
  if (type === "COMPONENT" || type === "COMPONENT_SET") forgetLookups();
  return journalCreated(run.call, LAYER_MAKERS[type](run, step), MADE_EMPTY.includes(type) ? type : undefined);
}

/**
 * @param {PlanRun} run
 * @param {string | null} address that an element was read from, perhaps in another file
 * @returns {Promise<any>}
 */
async function originalAt(run, address) {
  // Figma can take ten seconds over each id of another file.
  if (run.isForeign || !address) return null;
  const original = await resolveNode(address).catch(() => null);
  run.isForeign = !original;
  return original;
}

/**
 * A read can leave a long path out. In its own file the original still has it.
 * @param {PlanRun} run
 * @param {PlanStep} step of a vector, whose `source` is the address that it was read from
 */
export async function borrowPath(run, { source, props = {} }) {
  const original = await originalAt(run, source);
  if (!original || original.type !== "VECTOR" || original.name !== (props.name || original.name)) return;
  if (SIZE_AXES.every(([side]) => props[side] === undefined || valueHolds(original[side], props[side], 0.06))) {
    props.vectorPaths = original.vectorPaths;
  }
}

/**
 * A read prints a drawing as one line. Its type and its number of layers tell it from another file's layer of that id.
 * @param {PlanRun} run
 * @param {PlanStep} step
 */
export async function findDrawing(run, { source }) {
  const original = await originalAt(run, source.address);
  if (!original || original.type !== source.type || String(original.findAll().length) !== source.count) {
    const message = `the read gave the drawing ${source.address} as one line, and this file has no such drawing to copy.`;
    throw opError("NOT_FOUND", message, "Read it again in its own file with full: true, and build that.");
  }
  source.original = original;
}

/**
 * A group, a boolean or a set is made from its children, so they were built in a frame that stood in for it.
 * @param {PlanRun} run
 * @param {number} holderStep
 * @param {(children: any[], parent: any) => SceneNode} wrap
 */
function wrapHeld(run, holderStep, wrap) {
  const holder = run.layers.get(holderStep);
  const wrapper = journalCreated(run.call, wrap(holder.children, holder.parent));
  journalTouch(run.call, holder);
  holder.remove();
  return wrapper;
}

/**
 * @param {PlanRun} run
 * @param {PlanStep} step
 */
function makeSlot(run, step) {
  const component = enclosingComponent(parentOfStep(run, step));
  if (!component) return figma.createFrame();
  const owner = setOrComponent(component);
  const before = Object.keys(owner.componentPropertyDefinitions);
  if (!isNewInCall(run.call, owner)) journalAddition(run.call, owner, "createSlot");
  const slot = journalCreated(run.call, component.createSlot());
  const name = step.source;
  const added = Object.keys(owner.componentPropertyDefinitions).filter((key) => !before.includes(key));
  for (const key of added) if (name && propertyName(key) !== name) owner.editComponentProperty(key, { name });
  return slot;
}

/**
 * @param {PlanRun} run
 * @param {any} parent an instance, or a layer in one
 * @param {PlanStep} step
 */
export function overriddenLayer(run, parent, { lookup, line }) {
  const layer = innerLayer(parent, /** @type {Lookup} */ (lookup));
  if (run.overridden.has(layer.id)) {
    const message = `this element and the one on line ${run.overridden.get(layer.id)} both stand for "${layer.name}".`;
    throw opError("AMBIGUOUS", message, LOOKUP_HINT);
  }
  run.overridden.set(layer.id, line);
  return layer;
}

/** @typedef {{at?: number | null, type?: string, name?: string | null, count?: number | null, children?: Outline[]}} Outline */

/**
 * Content that a slot already has is kept and overridden, since a read does not say all there is to know of it.
 * @param {any} node
 * @param {Outline} outline
 * @returns {boolean}
 */
export function matchesOutline(node, outline) {
  if (!outline.children) return true;
  const children = node.children;
  if (outline.count !== null && children.length !== outline.count) return false;
  return outline.children.every((wanted) => {
    const child = typeof wanted.at === "number" && children[wanted.at];
    if (!child || child.type !== wanted.type || isShapedByChildren(child)) return false;
    return (!wanted.name || child.name === wanted.name) && matchesOutline(child, wanted);
  });
}

/**
 * @param {PlanRun} run
 * @param {SlotNode} slot
 * @param {Outline} outline of the content to come
 */
export function emptySlot(run, slot, { count, children = [] }) {
  while (slot.children.length) slot.children[0].remove();
  if (count !== children.length) run.notes.push("the read left out some of this slot's layers, so the copy lacks them");
}

/**
 * @param {any} parent
 * @param {PlanStep} step
 */
export function reusedLayer(parent, { at, props = {} }) {
  const node = parent.children[/** @type {number} */ (at)];
  // A read does not show hidden paints, so markup with no fill must not remove them.
  const hasNone =
    Array.isArray(node.fills) && node.fills.every((/** @type {Paint} */ paint) => paint.visible === false);
  if (hasNone && props.fills && !props.fills.length) delete props.fills;
  return node;
}

/**
 * @param {any} instance
 * @param {string} family
 */
export async function isOfFamily(instance, family) {
  const main = instance.type === "INSTANCE" && (await instance.getMainComponentAsync());
  // A library's variant may come without its set, and then its family cannot be told.
  return Boolean(main) && (setOrComponent(main).name === family || (!main.parent && main.name.includes("=")));
}

/**
 * A picture that lacks a width or a height gets it from the image's own ratio.
 * @param {Write} write
 * @returns {boolean} whether it is such a picture
 */
export function keepPictureRatio({ node, props, call }) {
  const hash = props.fills && props.fills.length && props.fills[props.fills.length - 1].imageHash;
  const picture = hash && [...substitutionsOf(call).pictures.values()].find((each) => each.hash === hash);
  if (!picture || (props.layoutSizingHorizontal && props.layoutSizingVertical)) return false;
  let scale = 1;
  if (props.layoutSizingHorizontal) scale = node.width / picture.width;
  else if (props.layoutSizingVertical) scale = node.height / picture.height;
  const [width, height] = [picture.width, picture.height].map((side) => Math.max(side * scale, SMALLEST_SIDE));
  node.resize(width, height);
  for (const [, field] of SIZE_AXES) if (props[field] === "FILL") node[field] = "FILL";
  return true;
}
