// Writers for plain fields, paints, styles and variables.

import { opError } from "../core/ops.js";
import { capitalised } from "../core/plain.js";
import { STYLE_SLOTS, writableReactions } from "../layers/properties.js";
import { TEXT_BINDINGS, textPartOf } from "../layers/text.js";
import { withDestinationIds } from "../lookup/destinations.js";
import { fontsBelow, fontsOfText, loadFontsIfPresent } from "../lookup/fonts.js";
import { MIXED_PARTS, journalProperty, journalReversal, journalSet } from "../undo/values.js";
import { lacksProperty } from "./setter.js";
import { bindText, hasPaintedRanges } from "./text.js";
import { paintsToWrite } from "./values.js";
/** @import { Props } from "../layers/properties.js" */
/** @import { AsyncWriter, Write, Writer } from "./setter.js" */

/** @type {Writer} */
export function writePlain(write, name) {
  if (!write.isNew) {
    const { node, call } = write;
    for (const part of (MIXED_PARTS[name] || []).filter((part) => part in node)) journalProperty(call, node, part);
    journalProperty(call, node, name);
  }
  write.node[name] = write.props[name];
}

/** @type {Writer} */
export function writeName(write, name) {
  if (write.type === "TEXT" && !write.isNew) journalProperty(write.call, write.node, "autoRename");
  writePlain(write, name);
}

/**
 * A straight connector attaches only to centres, and the other kinds never do.
 * @type {Writer}
 */
export function writeConnector({ node, props, call, notes }) {
  const ends = ["connectorStart", "connectorEnd"];
  for (const name of [...ends, "connectorLineType"]) journalProperty(call, node, name);
  if (props.connectorLineType) node.connectorLineType = props.connectorLineType;
  const isStraight = node.connectorLineType === "STRAIGHT";
  for (const name of ends) {
    const end = props[name] || node[name];
    if (end.magnet && end.magnet !== "NONE" && isStraight !== (end.magnet === "CENTER")) {
      node[name] = Object.assign({}, end, { magnet: isStraight ? "CENTER" : "AUTO" });
      if (props[name] && end.magnet !== "AUTO") notes.push(`this kind of line cannot attach to ${end.magnet}`);
    } else if (props[name]) node[name] = end;
  }
}

/** @type {Writer} */
export function writeEffects(write, name) {
  const { node, type, props } = write;
  const isFilled = () => node.fills.some((/** @type {Paint} */ paint) => paint.visible !== false);
  const canSpread = () =>
    type === "RECTANGLE" || type === "ELLIPSE" || ("clipsContent" in node && node.clipsContent && isFilled());
  /** @type {Props[]} */
  const given = props.effects;
  if (given.some((effect) => effect.spread) && !canSpread()) {
    const effects = given.map((effect) => (effect.spread ? Object.assign({}, effect, { spread: 0 }) : effect));
    write.props = Object.assign({}, props, { effects });
    write.notes.push(
      "its shadow has no spread, which Figma allows on rectangles, ellipses and filled frames with clip",
    );
  }
  writePlain(write, name);
}

/** @type {Writer} */
export function writePaints(write, name) {
  const { node, type, props, call, isNew } = write;
  // The paints of ranges are kept by `journalText`.
  if (!isNew && !(type === "TEXT" && name === "fills" && hasPaintedRanges(node))) journalProperty(call, node, name);
  node[name] = paintsToWrite(props[name], write);
}

/** @type {AsyncWriter} */
export async function writeStyle(write, name) {
  const { node, call } = write;
  const { field, apply, values } = STYLE_SLOTS[name];
  if (!(field in node)) throw lacksProperty(write, name);
  if (!write.isNew && !(write.type === "TEXT" && name === "fillStyle")) {
    const old = node[field];
    journalProperty(call, node, values);
    journalReversal(call, node, () => node[field] === old || node[apply](old), apply);
  }
  await node[apply](write.props[name] ? write.props[name].id : "");
}

/** @type {AsyncWriter} */
export async function writeThroughMethod({ node, props, call, isNew }, name) {
  const method = `set${capitalised(name)}Async`;
  const old = name === "reactions" ? writableReactions(node) : node[name];
  if (!isNew) journalReversal(call, node, () => node[method](old), method);
  await node[method](name === "reactions" ? await withDestinationIds(node, props[name]) : props[name]);
}

/** @type {AsyncWriter} */
export async function writeModes({ node, props, call, isNew, isFresh }) {
  if (!isFresh) await loadFontsIfPresent(fontsBelow(node));
  for (const { collection, modeId } of props.modes) {
    const old = node.explicitVariableModes[collection.id];
    if (!isNew) journalReversal(call, node, () => setMode(node, collection, old), "explicitVariableModes");
    setMode(node, collection, modeId);
  }
}

/**
 * @param {any} node
 * @param {VariableCollection} collection
 * @param {string} [modeId] without one, the layer inherits its mode
 */
export function setMode(node, collection, modeId) {
  if (modeId) node.setExplicitVariableModeForCollection(collection, modeId);
  else node.clearExplicitVariableModeForCollection(collection);
}

/**
 * Figma takes a bound opacity as a percentage, so a token of 0.4 would all but hide the layer.
 * @param {Variable} variable
 * @param {SceneNode} node
 */
function refuseFraction(variable, node) {
  const value = Number(Number(variable.resolveForConsumer(node).value).toFixed(4));
  if (!(value > 0 && value <= 1) || variable.description.endsWith("Unit: %")) return;
  throw opError(
    "BAD_PROPERTY",
    `"${variable.name}" is ${value}, which Figma binds as an opacity of ${value}%.`,
    `Bind a variable of ${Math.round(value * 100)}. If ${value}% is meant, end its description with the line "Unit: %".`,
  );
}

/** @type {AsyncWriter} */
export async function writeBindings(write) {
  const { node } = write;
  const text = textPartOf(node, write.type);
  for (const [field, variable] of Object.entries(write.props.boundVariables)) {
    if (text && TEXT_BINDINGS.includes(field)) await bindText(text, field, variable);
    else if (["fills", "strokes"].includes(field) && !variable) {
      const plain = (/** @type {Paint} */ paint) =>
        paint.type === "SOLID" ? figma.variables.setBoundVariableForPaint(paint, "color", null) : paint;
      journalSet(write.call, node, field, node[field].map(plain));
    } else {
      if (!(field in node)) throw lacksProperty(write, field);
      if (field === "opacity" && variable) refuseFraction(variable, node);
      if (text) await loadFontsIfPresent(fontsOfText(text));
      const parts = (MIXED_PARTS[field] || []).filter((part) => part in node);
      for (const part of parts.length ? parts : [field]) bindField(write, part, variable);
    }
  }
}

/**
 * @param {Write} write
 * @param {string} field
 * @param {Variable | null} variable
 */
export function bindField({ node, call, isNew, isFresh, notes }, field, variable) {
  const old = isFresh ? null : (node.boundVariables || {})[field];
  if (!isFresh && (old ? old.id : "") === (variable ? variable.id : "")) return;
  if (!isNew) {
    if (!old && !["width", "height", "characters"].includes(field)) journalProperty(call, node, field);
    const reverse = async () =>
      node.setBoundVariable(field, old ? await figma.variables.getVariableByIdAsync(old.id) : null);
    journalReversal(call, node, reverse, "setBoundVariable");
  }
  node.setBoundVariable(field, variable);
  if (!variable && (node.boundVariables || {})[field]) notes.push(`Figma kept the variable of ${field}`);
}
