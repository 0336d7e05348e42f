// Probes of auto layout, grids and slots.

import { nodeWithId, selectedLayers } from "../layers/nodes.js";
import { NO_SLOTS, isAbout, probeCollection, probeJson, probeSlot } from "./layers.js";
import { acceptedOrRefused, defineProbe, probeChild } from "./probe.js";

/**
 * @param {any} frame
 * @param {number} count
 * @param {object} properties of the frame, which becomes a row of 100 by 100
 * @returns {any[]} its children, each 20 by 20
 */
function probeRow(frame, count, properties) {
  const children = Array.from({ length: count }, () => probeChild(frame, figma.createRectangle()));
  for (const child of children) child.resize(20, 20);
  frame.layoutMode = "HORIZONTAL";
  frame.resize(100, 100);
  Object.assign(frame, properties);
  return children;
}

/** @type {SolidPaint[]} */
const PROBE_PAINTS = [{ type: "SOLID", color: { r: 0, g: 0, b: 0 } }];

defineProbe("The strokes of a new frame take", (frame) => {
  return probeRow(frame, 1, { strokes: PROBE_PAINTS, strokeWeight: 4 })[0].x ? "room" : "no room";
});

defineProbe("Inside strokes take room just when they are included in the layout", (frame) => {
  const [child] = probeRow(frame, 1, { strokes: PROBE_PAINTS, strokeWeight: 4, strokeAlign: "INSIDE" });
  return [true, false].every((isIncluded) => {
    frame.strokesIncludedInLayout = isIncluded;
    return isAbout(child.x, isIncluded ? 4 : 0);
  });
});

defineProbe("A centred stroke of 4 px that is included in the layout takes", (frame) => {
  const stroke = { strokes: PROBE_PAINTS, strokeWeight: 4, strokeAlign: "CENTER", strokesIncludedInLayout: true };
  return `${probeRow(frame, 1, stroke)[0].x} px`;
});

defineProbe("Space-evenly and space-around ignore the gap, and share out the room as CSS does", (frame) => {
  const [, second] = probeRow(frame, 2, { itemSpacing: 50 });
  return Object.entries({ SPACE_EVENLY: 60, SPACE_AROUND: 65 }).every(([justify, x]) => {
    frame.primaryAxisAlignItems = justify;
    return isAbout(second.x, x);
  });
});

defineProbe("A lone space-between child sits", (frame) => {
  return probeRow(frame, 1, { primaryAxisAlignItems: "SPACE_BETWEEN" })[0].x ? "in the middle" : "at the start";
});

defineProbe("A frame that is narrower than its padding", (frame) => {
  probeRow(frame, 1, { paddingLeft: 60, paddingRight: 60 });
  return frame.width > 100 ? "grows" : "keeps its width";
});

defineProbe("The children of a frame that becomes a grid are", (frame) => {
  return probeRow(frame, 2, { layoutMode: "GRID" })[1].gridRowAnchorIndex < 0 ? "in no cell" : "in cells";
});

defineProbe("A grid's flexible tracks hug when it does, and can be flexible again once it has a size", (frame) => {
  Object.assign(frame, { layoutMode: "GRID", strokesIncludedInLayout: false, layoutSizingHorizontal: "HUG" });
  const hugs = frame.gridColumnSizes.every((/** @type {GridTrackSize} */ track) => track.type === "HUG");
  frame.resize(100, 100);
  frame.gridColumnCount = 1;
  frame.gridColumnSizes = [{ type: "FLEX", value: 2 }];
  return hugs && frame.gridColumnSizes[0].value === 2;
});

defineProbe(
  "A plain value written over a variable",
  (frame) => {
    probeRow(frame, 0, {});
    frame.setBoundVariable("itemSpacing", figma.variables.createVariable("probe", probeCollection(frame), "FLOAT"));
    frame.itemSpacing = 7;
    return frame.boundVariables.itemSpacing ? "leaves it bound" : "unbinds it";
  },
  "design",
);

defineProbe(
  "The export tells a locked ratio and a fixed child",
  async (frame) => {
    probeChild(frame, figma.createRectangle()).lockAspectRatio();
    frame.numberOfFixedChildren = 1;
    const [json] = (await probeJson(frame)).children;
    return Boolean(json.targetAspectRatio) && json.scrollBehavior === "FIXED";
  },
  "design",
);

defineProbe(
  "What is put into an instance's slot can be cloned, and a clone of the instance",
  async (frame) => {
    const slot = await probeSlot(frame);
    if (!slot) return NO_SLOTS;
    slot.appendChild(probeChild(frame, figma.createRectangle()));
    probeChild(frame, slot.children[0].clone());
    return probeChild(frame, slot.parent.clone()).children[0].children.length ? "keeps it" : "loses it";
  },
  "design",
);

defineProbe(
  "A layer in an instance's slot can be found from the instance, and reading it from the selection is",
  async (frame) => {
    const slot = await probeSlot(frame);
    if (!slot) return NO_SLOTS;
    slot.appendChild(probeChild(frame, figma.createRectangle()));
    const [page, before] = [figma.currentPage, await selectedLayers()];
    try {
      page.selection = [slot.children[0]];
      const found = await nodeWithId(page.selection[0].id);
      return Boolean(found && found.name) && (await acceptedOrRefused(() => page.selection[0].name));
    } finally {
      page.selection = before;
    }
  },
  "design",
);

defineProbe("A way to make tables is", () => ("createTable" in figma ? "there" : "missing"));
