// Position, size, rotation and auto layout.
import { CORNERS, LIMITS, PADDINGS, SIDES } from "../model/defaults.js";
import { demand, fromKeys, mapValues, words } from "../model/file.js";
import * as geometry from "../model/geometry.js";
import { ANCHOR, flowIntoCells, FLEX, HUG, hugsTracks, SPAN, TRACKS } from "../model/grid.js";
import { assign, assignAll, mirrorsOf, walk } from "../model/layer.js";
import {
  fills,
  inFlow,
  isAutoLayout,
  mainAxis,
  settleAll,
  settlePosition,
  settleSize,
  SIZE,
  sizing,
  sizingModeKey,
} from "../model/layout.js";
import { isText, segments, styleRange } from "../model/text.js";
import { lockingInstance } from "../model/tree.js";
import { options } from "../options.js";
import { assignRaw, demandOverridable, demandRange, stored, storing } from "./common.js";

const { invert, isGroup, multiply, placement, relativeTransform } = geometry;
const positioned = (read) => (layer) => (settlePosition(layer), read(layer));
const settled = (read) => (layer) => (settleAll(), read(layer));

/** A group carries its children with it. */
export function setTransform(layer, matrix) {
  if (isGroup(layer)) {
    const change = multiply(matrix, invert(relativeTransform(layer)));
    for (const child of layer.children) setTransform(child, multiply(change, relativeTransform(child)));
  }
  assignAll(layer, placement(matrix));
}

/** The position of a child in an auto layout's flow is silently kept (T:x). */
function transform(layer, changes) {
  demandOverridable(layer, "relative-transform");
  if (isGroup(layer) || !inFlow(layer)) settlePosition(layer);
  const { axes, x, y } = layer.props;
  const props = { axes, x, y, ...changes, ...(inFlow(layer) && { x, y }) };
  setTransform(layer, relativeTransform({ props }));
}

function setRelativeTransform(layer, [[a, b, x], [c, d, y]]) {
  const [first, second] = [Math.hypot(a, c), Math.hypot(b, d)];
  demand(first && second, "The transform must be invertible");
  transform(layer, { axes: [a / first, b / second, c / first, d / second], x, y });
}

function setFilling(layer, axis, on) {
  if (axis === mainAxis(layer.parent)) assign(layer, "layoutGrow", Number(on));
  else assign(layer, "layoutAlign", on ? "STRETCH" : "INHERIT");
}

/** Making a grid hug turns its FLEX tracks into HUG tracks (atlas, rea/canvas.md 2.1). */
function hugFlexTracks(frame) {
  for (const [axis, key] of frame.props.layoutMode === "GRID" ? TRACKS.entries() : []) {
    const tracks = frame.props[key].map((track) => (track.type === "FLEX" ? HUG : track));
    if (hugsTracks(frame, axis)) assign(frame, key, tracks);
  }
}

/** Writing a grid's mode or track count again throws once a child spans cells (figma-agent-bridge, apply-layout.ts). */
export function demandNoSpans(grid) {
  const spans = (child) => inFlow(child) && SPAN.some((key) => child.props[key] > 1);
  demand(
    grid.props.layoutMode !== "GRID" || !grid.children.some(spans),
    "Cannot reset a grid that has spanning children",
  );
}

/** T:layoutSizingHorizontal. HUG on text needs an auto-layout parent (Figma's mcp-server-guide, gotchas). */
function setSizing(layer, axis, mode) {
  const isTextLayer = layer.type === "TEXT";
  if (mode === "FILL") {
    demand(isAutoLayout(layer.parent), "FILL can only be set on children of auto-layout frames");
    demand(inFlow(layer), "FILL cannot be set on absolute positioned auto-layout children");
  }
  demand(
    mode !== "HUG" || isAutoLayout(layer) || (isTextLayer && isAutoLayout(layer.parent)),
    "HUG can only be set on auto-layout frames or text children of auto-layout frames",
  );
  demand(
    isAutoLayout(layer) || isAutoLayout(layer.parent),
    "node must be an auto-layout frame or a child of an auto-layout frame",
  );
  if (mode === "FIXED" && sizing(layer, axis) !== "FIXED") settleSize(layer);
  if (inFlow(layer) && fills(layer, axis) !== (mode === "FILL")) setFilling(layer, axis, mode === "FILL");
  if (mode !== "FIXED" && layer.props[`$${SIZE[axis]}`]) assign(layer, `$${SIZE[axis]}`, undefined);
  if (isAutoLayout(layer)) assign(layer, sizingModeKey(layer, axis), mode === "HUG" ? "AUTO" : "FIXED");
  hugFlexTracks(layer);
  if (!isTextLayer) return;
  const now = layer.props.textAutoResize;
  const widthHugs = now === "WIDTH_AND_HEIGHT";
  const next =
    axis === 0
      ? mode === "HUG"
        ? "WIDTH_AND_HEIGHT"
        : widthHugs
          ? "HEIGHT"
          : now
      : mode !== "HUG"
        ? "NONE"
        : widthHugs
          ? now
          : "HEIGHT";
  assign(layer, "textAutoResize", next);
}

/** Resizing makes both axes FIXED, and text NONE (Figma's mcp-server-guide, gotchas; localfig). */
function resize(layer, width, height) {
  demandRange("width", width, 0.01);
  if (layer.type === "LINE") demand(height === 0, 'Property "height" failed validation: a line must have height 0');
  else demandRange("height", height, layer.type === "VECTOR" && !layer.props.height ? 0 : 0.01);
  demand(layer.type !== "SLIDE", "Slides cannot be resized");
  demand(
    !lockingInstance(layer.parent) || isAutoLayout(layer.parent),
    "This property cannot be overridden in an instance: size",
  );
  if (isGroup(layer)) settleSize(layer);
  for (const axis of [0, 1]) if (fills(layer, axis)) setFilling(layer, axis, false);
  if (isAutoLayout(layer)) assignAll(layer, { primaryAxisSizingMode: "FIXED", counterAxisSizingMode: "FIXED" });
  if (layer.type === "TEXT") assign(layer, "textAutoResize", "NONE");
  for (const [key, size] of Object.entries({ width, height }))
    if (layer.props[key] !== size) assignRaw(layer, key, size);
}

function resizeWithoutConstraints(layer, width, height) {
  layer.unconstrained = !isGroup(layer);
  try {
    resize(layer, width, height);
  } finally {
    layer.unconstrained = false;
  }
}

const SCALED = [...CORNERS, ...SIDES, ...PADDINGS, ...words("cornerRadius strokeWeight itemSpacing width height")];

function rescale(root, scale) {
  demandRange("scale", scale, 0.01);
  settleAll();
  const plans = [];
  walk(root, (layer) => {
    const { props } = layer;
    const values = fromKeys(
      SCALED.filter((key) => layer.has(key)),
      (key) => Math.fround(props[key] * scale),
    );
    let container = layer.parent;
    while (container !== root && container !== root.parent && isGroup(container)) container = container.parent;
    const origin = layer === root || (container === root && isGroup(root)) ? root.props : { x: 0, y: 0 };
    for (const key of ["x", "y"]) values[key] = Math.fround(origin[key] + (props[key] - origin[key]) * scale);
    plans.push([layer, values]);
  });
  for (const [layer, values] of plans) {
    assignAll(layer, values);
    for (const { start, end, style } of isText(layer) ? segments(layer) : [])
      styleRange(layer, { fontSize: style.fontSize * scale }, start, end);
  }
}

/** Turning auto layout on makes the primary axis hug (figxel-mcp claim C-125). */
function setLayoutMode(frame, mode) {
  if (mode === frame.props.layoutMode) return demandNoSpans(frame);
  demand(frame.type !== "INSTANCE", "This property cannot be overridden in an instance: layoutMode");
  demandOverridable(frame, "layoutMode");
  demand(mode !== "GRID" || frame.type !== "SLOT", "A slot cannot have grid layout");
  const was = frame.props.layoutMode;
  // Layout is worked out only when read, and the children keep the places that it last gave them, in instances too.
  const settleCopies = (layer) => (settleSize(layer), mirrorsOf(layer).forEach(settleCopies));
  if (was !== "NONE") settleCopies(frame);
  assign(frame, "layoutMode", mode);
  if (mode === "NONE" || mode === "GRID") assign(frame, "layoutWrap", "NO_WRAP");
  if (mode === "GRID") {
    assignAll(frame, {
      primaryAxisSizingMode: "FIXED",
      counterAxisSizingMode: "FIXED",
      primaryAxisAlignItems: "MIN",
      counterAxisAlignItems: "MIN",
    });
    if (!frame.props.gridRowSizes.length) assignAll(frame, { gridRowSizes: [FLEX], gridColumnSizes: [FLEX] });
    if (!options.unplaced_grid_children) flowIntoCells(frame);
    else
      for (const child of frame.children.filter(inFlow))
        assignAll(
          child,
          fromKeys(ANCHOR, () => -1),
        );
  } else if (was === "NONE") assign(frame, "primaryAxisSizingMode", "AUTO");
}

function setWrap(frame, wrap) {
  const modes = options.vertical_wrap || wrap === "NO_WRAP" ? ["HORIZONTAL", "VERTICAL"] : ["HORIZONTAL"];
  demand(
    modes.includes(frame.props.layoutMode),
    `Can only set layoutWrap on nodes with layoutMode ${modes.join(" or ")}`,
  );
  assign(frame, "layoutWrap", wrap);
}

/** Atlas 17, 9.3. */
function setAlignment(frame, value, key) {
  demand(
    value !== "BASELINE" || frame.props.layoutMode === "HORIZONTAL",
    "counterAxisAlignItems = BASELINE can only be set when layoutMode === HORIZONTAL",
  );
  demand(value === "MIN" || frame.props.layoutMode !== "GRID", `${key} must be MIN on a grid`);
  assign(frame, key, value);
}

function setLimit(layer, value, key) {
  demand(
    isAutoLayout(layer) || isAutoLayout(layer.parent),
    `Can only set ${key} on auto layout nodes and their children`,
  );
  demand(value === null || value > 0, `${key} cannot be set to 0 or less, use null to unset`);
  assignRaw(layer, key, value);
}

function setPositioning(layer, value) {
  demand(
    value === "AUTO" || isAutoLayout(layer.parent),
    "Can only set layoutPositioning = ABSOLUTE if the parent node has layoutMode !== NONE",
  );
  if (value === layer.props.layoutPositioning) return;
  demandOverridable(layer, "layoutPositioning");
  settlePosition(layer);
  assign(layer, "layoutPositioning", value);
}

const keyed = (keys, set) => fromKeys(keys, (key) => (layer, value) => set(layer, value, key));
const PAIRS = { horizontalPadding: PADDINGS.slice(0, 2), verticalPadding: PADDINGS.slice(2) };

function setPadding(frame, value, key) {
  demandRange(key, value, 0);
  assignRaw(frame, key, value);
}

export const members = {
  layer: {
    get: {
      ...stored(`${PADDINGS.join(" ")} ${LIMITS.join(" ")} constraints layoutMode layoutWrap itemSpacing layoutAlign layoutGrow
        primaryAxisSizingMode counterAxisSizingMode primaryAxisAlignItems counterAxisAlignItems counterAxisAlignContent
        layoutPositioning itemReverseZIndex strokesIncludedInLayout clipsContent targetAspectRatio`),
      ...fromKeys(SIZE, (key) => (layer) => (settleSize(layer), layer.props[key])),
      ...fromKeys(["x", "y"], (key) => positioned((layer) => layer.props[key])),
      ...mapValues(PAIRS, (keys) => (frame) => frame.props[keys[0]]),
      rotation: geometry.rotationOf,
      relativeTransform: positioned(relativeTransform),
      absoluteTransform: settled(geometry.absoluteTransform),
      absoluteBoundingBox: settled(geometry.absoluteBox),
      absoluteRenderBounds: settled(geometry.renderBox),
      layoutSizingHorizontal: (layer) => sizing(layer, 0),
      layoutSizingVertical: (layer) => sizing(layer, 1),
      counterAxisSpacing: ({ props }) => props.counterAxisSpacing ?? props.itemSpacing,
      constrainProportions: (layer) => Boolean(layer.props.targetAspectRatio),
      inferredAutoLayout: () => null,
    },
    set: {
      ...storing("clipsContent layoutAlign"),
      ...keyed(["primaryAxisSizingMode", "counterAxisSizingMode"], (frame, value, key) => {
        if (value === "FIXED" && frame.props[key] === "AUTO") settleSize(frame);
        assign(frame, key, value);
        hugFlexTracks(frame);
      }),
      ...keyed(["itemReverseZIndex", "strokesIncludedInLayout"], (frame, value, key) => {
        demand(isAutoLayout(frame), `Can only set ${key} on nodes with layoutMode !== NONE`);
        assign(frame, key, value);
      }),
      ...keyed(["x", "y"], (layer, value, key) => transform(layer, { [key]: value })),
      ...keyed(["primaryAxisAlignItems", "counterAxisAlignItems"], setAlignment),
      ...keyed(PADDINGS, setPadding),
      ...keyed(LIMITS, setLimit),
      ...mapValues(PAIRS, (keys) => (frame, value) => keys.forEach((key) => setPadding(frame, value, key))),
      rotation: (layer, degrees) => transform(layer, { axes: geometry.axesAt(degrees) }),
      relativeTransform: setRelativeTransform,
      constraints: (layer, value) => (demandOverridable(layer, "constraints"), assign(layer, "constraints", value)),
      layoutMode: setLayoutMode,
      layoutWrap: setWrap,
      layoutPositioning: setPositioning,
      layoutSizingHorizontal: (layer, mode) => setSizing(layer, 0, mode),
      layoutSizingVertical: (layer, mode) => setSizing(layer, 1, mode),
      itemSpacing: (frame, value) => assignRaw(frame, "itemSpacing", value),
      layoutGrow: (layer, value) => (demandRange("layoutGrow", value, 0), assign(layer, "layoutGrow", value)),
      counterAxisSpacing: (frame, value) => (
        demandRange("counterAxisSpacing", value ?? 0, 0),
        assignRaw(frame, "counterAxisSpacing", value)
      ),
      counterAxisAlignContent(frame, value) {
        demand(
          frame.props.layoutWrap === "WRAP" || value === frame.props.counterAxisAlignContent,
          "Can only set counterAxisAlignContent on nodes with layoutWrap === WRAP",
        );
        assign(frame, "counterAxisAlignContent", value);
      },
      constrainProportions: (layer, on) => members.layer.act[on ? "lockAspectRatio" : "unlockAspectRatio"](layer),
    },
    act: {
      resize,
      resizeWithoutConstraints,
      rescale,
      lockAspectRatio: (layer) => (
        settleSize(layer),
        assign(layer, "targetAspectRatio", { x: layer.props.width, y: layer.props.height })
      ),
      unlockAspectRatio: (layer) => assign(layer, "targetAspectRatio", null),
    },
  },
};
