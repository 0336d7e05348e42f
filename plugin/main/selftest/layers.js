// Probes of the sandbox, of writes, and of the JSON export that all reading rests on.

import { isStyleId, isVariableId } from "../undo/journal.js";
import { FIGMA_EVAL } from "../ops/script/compile.js";
import { acceptedOrRefused, defineProbe, probeChild } from "./probe.js";

/** @param {any} layer */
export async function probeJson(layer) {
  return (await layer.exportAsync({ format: "JSON_REST_V1" })).document;
}

/** @param {any} frame */
export async function probeText(frame) {
  const fontName = { family: "Inter", style: "Regular" };
  await figma.loadFontAsync(fontName);
  return probeChild(frame, figma.createText(), { fontName, characters: "Probe" });
}

/** @param {any} frame */
export function probeInstance(frame) {
  const component = probeChild(frame, figma.createComponent());
  probeChild(component, figma.createRectangle());
  return { component, instance: probeChild(frame, component.createInstance()) };
}

/** @param {any} frame */
export function probeCollection(frame) {
  return figma.variables.createVariableCollection(frame.name);
}

/**
 * @param {any} frame
 * @returns {Promise<any>} the empty slot of a new instance; null if Figma has no slots
 */
export async function probeSlot(frame) {
  const component = probeChild(frame, figma.createComponent());
  if ((await acceptedOrRefused(() => component.createSlot())) === "refused") return null;
  return probeChild(frame, component.createInstance()).children[0];
}

export const NO_SLOTS = "cannot be tried: no slots";

/** @type {(found: number, expected: number) => boolean} */
export const isAbout = (found, expected) => Math.abs(found - expected) < 0.01;

// ---- The sandbox ----

defineProbe("The file has a key", () => Boolean(figma.fileKey));

defineProbe("Client storage keeps a value", async (frame) => {
  await figma.clientStorage.setAsync(frame.name, 1);
  const kept = await figma.clientStorage.getAsync(frame.name);
  await figma.clientStorage.deleteAsync(frame.name);
  return kept === 1;
});

defineProbe("Running text as code is", async () => {
  const byEval = await acceptedOrRefused(() => FIGMA_EVAL("1"));
  return `${byEval} by eval, ${await acceptedOrRefused(() => new Function("return 1")())} by Function`;
});

defineProbe("A layer has its members on a prototype, and `in` finds them", (frame) => {
  return "fills" in frame && !("characters" in frame) && Object.getPrototypeOf(frame) !== Object.prototype;
});

defineProbe("Reading a member that a layer lacks is", (frame) => acceptedOrRefused(() => frame.characters));

defineProbe("A removed layer keeps its id, and says that it is removed", (frame) => {
  const id = frame.id;
  frame.remove();
  return frame.removed && frame.id === id;
});

defineProbe("Looking up a removed layer is", (frame) => {
  frame.remove();
  return acceptedOrRefused(() => figma.getNodeByIdAsync(frame.id));
});

defineProbe(
  "Looking up a layer inside an instance is",
  (frame) => {
    const { instance } = probeInstance(frame);
    const id = instance.children[0].id;
    return id.startsWith(`I${instance.id};`) && acceptedOrRefused(() => figma.getNodeByIdAsync(id));
  },
  "design",
);

defineProbe(
  "The ids of styles, variables and collections tell them apart",
  (frame) => {
    const style = Object.assign(figma.createPaintStyle(), { name: frame.name });
    const collection = probeCollection(frame);
    const variable = figma.variables.createVariable("probe", collection, "FLOAT");
    return isStyleId(style.id) && isVariableId(variable.id) && collection.id.startsWith("VariableCollection");
  },
  "design",
);

// ---- Writes ----

defineProbe("Inter has the styles Regular, Medium, Semi Bold and Bold", async () => {
  const styles = ["Regular", "Medium", "Semi Bold", "Bold"];
  await Promise.all(styles.map((style) => figma.loadFontAsync({ family: "Inter", style })));
  return true;
});

defineProbe("Resizing text leaves its auto-resize at", async (frame) => {
  const text = await probeText(frame);
  text.resize(80, 40);
  return text.textAutoResize;
});

defineProbe("Turning auto layout on leaves the axes at", (frame) => {
  frame.layoutMode = "HORIZONTAL";
  return `${frame.primaryAxisSizingMode} and ${frame.counterAxisSizingMode}`;
});

defineProbe("Resizing and then setting the sizing modes sticks", (frame) => {
  frame.layoutMode = "HORIZONTAL";
  const child = probeChild(frame, figma.createRectangle());
  frame.resize(300, 50);
  frame.layoutSizingVertical = "HUG";
  child.layoutSizingHorizontal = "FILL";
  return isAbout(child.width, 300) && isAbout(frame.height, child.height);
});

defineProbe("Wrapping a column is", (frame) => {
  return acceptedOrRefused(() => Object.assign(frame, { layoutMode: "VERTICAL", layoutWrap: "WRAP" }));
});

defineProbe("A clone lands", (frame) => {
  const clone = probeChild(frame, figma.createRectangle()).clone();
  const place = clone.parent.id === frame.id ? "beside its source" : "on the page";
  clone.remove();
  return place;
});

defineProbe("Moving a layer up with insertChild counts its siblings", (frame) => {
  const [first] = [0, 1, 2].map(() => probeChild(frame, figma.createRectangle()));
  frame.insertChild(2, first);
  return frame.children[2].id === first.id ? "after it has left" : "before it leaves";
});

defineProbe(
  "A layer moved into an instance's slot",
  async (frame) => {
    const slot = await probeSlot(frame);
    if (!slot) return NO_SLOTS;
    const layer = probeChild(frame, figma.createRectangle());
    const id = layer.id;
    slot.appendChild(layer);
    return slot.children[0].id === id ? "keeps its id" : "gets a new id";
  },
  "design",
);

defineProbe("A section's children are placed from its corner", (frame) => {
  if (figma.editorType === "slides") return "no sections here";
  const section = Object.assign(figma.createSection(), { name: frame.name, x: 500 });
  probeChild(section, frame, { x: 10 });
  const placed = isAbout(frame.absoluteTransform[0][2], 510);
  section.remove();
  return placed;
});

defineProbe("SVG without a size becomes a", (frame) => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0H9V9Z"/></svg>';
  return probeChild(frame, figma.createNodeFromSvg(svg)).type;
});

defineProbe("A picture of a hidden layer is", (frame) => {
  frame.visible = false;
  return acceptedOrRefused(() => frame.exportAsync({ format: "PNG" }));
});

defineProbe(
  "A second variable of the same name is",
  (frame) => {
    const collection = probeCollection(frame);
    const create = () => figma.variables.createVariable("probe", collection, "FLOAT");
    create();
    return acceptedOrRefused(create);
  },
  "design",
);

defineProbe("A second mode is", (frame) => acceptedOrRefused(() => probeCollection(frame).addMode("Second")), "design");

// ---- The JSON export ----

defineProbe("The JSON export is", (frame) => acceptedOrRefused(() => probeJson(frame)));

defineProbe(
  "The export gives rotation in radians with the opposite sign, and a box around the turned layer",
  async (frame) => {
    probeChild(frame, figma.createRectangle(), { rotation: 30 });
    const [json] = (await probeJson(frame)).children;
    return isAbout(json.rotation, -Math.PI / 6) && isAbout(json.absoluteBoundingBox.width, 136.6);
  },
  "design",
);

defineProbe(
  "The export has hidden layers",
  async (frame) => {
    probeChild(frame, figma.createRectangle(), { visible: false });
    return ((await probeJson(frame)).children || []).length ? "in it" : "left out";
  },
  "design",
);

defineProbe(
  "A gradient's transform and its exported handles agree",
  async (frame) => {
    const gradientStops = [0, 1].map((position) => ({ position, color: { r: position, g: 0, b: 0, a: 1 } }));
    const topToBottom = [
      [0, 1, 0],
      [-1, 0, 1],
    ];
    frame.fills = [{ type: "GRADIENT_LINEAR", gradientStops, gradientTransform: topToBottom }];
    const [from, to] = (await probeJson(frame)).fills[0].gradientHandlePositions;
    return isAbout(from.x, 0.5) && isAbout(from.y, 0) && isAbout(to.x, 0.5) && isAbout(to.y, 1);
  },
  "design",
);

defineProbe(
  "The export has styled ranges",
  async (frame) => {
    const text = await probeText(frame);
    text.setRangeFontSize(4, 5, 30);
    const json = await probeJson(text);
    return json.styleOverrideTable[json.characterStyleOverrides[4]].fontSize === 30;
  },
  "design",
);

defineProbe(
  "The export names an instance's component",
  async (frame) => {
    const { component, instance } = probeInstance(frame);
    return (await probeJson(instance)).componentId === component.id;
  },
  "design",
);

defineProbe(
  "A variable bound to a gap is",
  async (frame) => {
    const variable = figma.variables.createVariable("probe", probeCollection(frame), "FLOAT");
    Object.assign(frame, { layoutMode: "HORIZONTAL" }).setBoundVariable("itemSpacing", variable);
    const { boundVariables } = await probeJson(frame);
    return boundVariables && boundVariables.itemSpacing ? "in the export" : "left out of the export";
  },
  "design",
);

defineProbe(
  "A delay set to 2 is exported as",
  async (frame) => {
    await frame.setReactionsAsync([{ trigger: { type: "AFTER_TIMEOUT", timeout: 2 }, actions: [{ type: "BACK" }] }]);
    const [interaction] = (await probeJson(frame)).interactions || [];
    return interaction ? String(interaction.trigger.timeout) : "nothing";
  },
  "design",
);
