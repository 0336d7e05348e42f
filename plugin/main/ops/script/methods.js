// What the journal must keep before each of Figma's methods that a script can call and figloop can reverse.

import { setOrComponent } from "../../layers/components.js";
import { TEXT_BINDINGS } from "../../layers/text.js";
import { thingLabel } from "../../layers/things.js";
import { journalAddition } from "../../undo/additions.js";
import { journalGeometry } from "../../undo/geometry.js";
import { journalCell } from "../../undo/grids.js";
import { journalIrreversible } from "../../undo/irreversible.js";
import { journalOf, journalTouch } from "../../undo/journal.js";
import { keeperOf } from "../../undo/keepers.js";
import { journalInstanceProperties, journalWiredLayers } from "../../undo/overrides.js";
import { journalMainComponent } from "../../undo/swaps.js";
import { journalRuns, runsOfText } from "../../undo/text.js";
import { MIXED_PARTS, STYLE_BEHIND, comparable, journalProperty, journalValue, watchValue } from "../../undo/values.js";
import { setMode } from "../../set/writers.js";
import { journalAssignment } from "./journal.js";
/** @import { Call } from "../../core/ops.js" */

const TRACK_METHOD = /^(insert|move|resize)(Row|Column)$/;

/**
 * As `journalValue`, for an opposite that undoes just this one write and cannot set any other value.
 * @param {Call} call
 * @param {any} thing
 * @param {string} name
 * @param {() => any} read
 * @param {(old: any) => any} opposite
 */
export function journalOpposite(call, thing, name, read, opposite) {
  const old = read();
  const value = watchValue(call, journalTouch(call, thing, name), name, () => ({ [name]: comparable(read()) }));
  journalOf(call).entries.push({ value, reverse: () => comparable(read()) === comparable(old) || opposite(old) });
}

/** @typedef {(call: Call, thing: any, args: any[], name: string) => void} MethodKeeper */

/**
 * @param {Call} call
 * @param {any} node
 * @param {string} name of a property that has an async setter
 */
function keepByName(call, node, name) {
  const keep = keeperOf(node, name);
  if (keep) keep(call);
}

/** @type {MethodKeeper} */
function keepStyle(call, node, _args, method) {
  const [values, [field]] = Object.entries(STYLE_BEHIND).filter(([, [, setter]]) => setter === method)[0];
  journalProperty(call, node, values);
  keepByName(call, node, field);
}

/** @type {MethodKeeper} */
function keepBinding(call, thing, [field]) {
  if (TEXT_BINDINGS.includes(field) && "getStyledTextSegments" in thing) return journalRuns(call, thing, thing);
  // Unbinding keeps the variable's value, so the plain one is kept too.
  journalAssignment(call, thing, thing, field in thing ? field : "fontName");
  const parts = (MIXED_PARTS[field] || []).filter((part) => part in thing);
  for (const part of parts.length ? parts : [field]) {
    /** @param {string} [id] */
    const bind = async (id) => thing.setBoundVariable(part, id ? await figma.variables.getVariableByIdAsync(id) : null);
    journalValue(call, thing, `${part} binding`, () => ((thing.boundVariables || {})[part] || {}).id, bind);
  }
}

/** @type {MethodKeeper} */
function keepMode(call, node, [collection]) {
  const read = () => node.explicitVariableModes[collection.id];
  journalValue(call, node, `explicitVariableModes ${collection.id}`, read, (old) => setMode(node, collection, old));
}

/** @type {MethodKeeper} */
function keepCodeSyntax(call, variable, [platform]) {
  /** @param {string} [old] */
  const restore = (old) =>
    old ? variable.setVariableCodeSyntax(platform, old) : variable.removeVariableCodeSyntax(platform);
  journalValue(call, variable, `codeSyntax ${platform}`, () => variable.codeSyntax[platform], restore);
}

/** @type {MethodKeeper} */
function keepPluginData(call, thing, args, method) {
  const key = args.slice(0, method === "setPluginData" ? 1 : 2);
  const read = () => thing[method.replace("set", "get")](...key);
  journalValue(call, thing, `pluginData ${JSON.stringify(key)}`, read, (old) => thing[method](...key, old));
}

/** @type {MethodKeeper} */
function keepAspectLock(call, node) {
  const read = () => Boolean(node.targetAspectRatio);
  journalValue(call, node, "constrainProportions", read, (old) =>
    old ? node.lockAspectRatio() : node.unlockAspectRatio(),
  );
}

/** @type {MethodKeeper} */
function keepTracks(call, table, [index, other], method) {
  const [, verb, track] = /** @type {string[]} */ (TRACK_METHOD.exec(method));
  /** @type {(count: number, each: (at: number) => any) => any[]} */
  const list = (count, each) => Array.from({ length: count }, (_, at) => each(at));
  const cellOf = (/** @type {any} */ { width, height, fills, text }) => [width, height, fills, runsOfText(text)];
  const read = () => list(table.numRows, (row) => list(table.numColumns, (at) => cellOf(table.cellAt(row, at))));
  journalOpposite(call, table, "cells", read, (old) => {
    if (verb === "insert") table["remove" + track](index);
    else if (verb === "move") table[method](other, index);
    else table[method](index, track === "Row" ? old[index][0][1] : old[0][index][0]);
  });
}

/** @type {MethodKeeper} */
function keepThroughGetter(call, thing, _args, method) {
  const read = () => thing[method.replace("set", "get")]();
  journalValue(call, thing, method[3].toLowerCase() + method.slice(4), read, (old) => thing[method](old));
}

/** @type {MethodKeeper} */
function keepNewProperty(call, component, _args, method) {
  journalAddition(call, setOrComponent(component), method);
}

/** By the name of a method, what to tell the journal before it runs. @type {Record<string, MethodKeeper>} */
const METHOD_KEEPERS = {
  resize: (call, node) => journalGeometry(call, node),
  resizeWithoutConstraints(call, node) {
    // The frame goes back by `resize`, which heeds constraints, so its children go back after it.
    for (const child of "children" in node ? node.children : []) journalGeometry(call, child);
    journalGeometry(call, node);
  },
  setFillsAsync: (call, node) => journalAssignment(call, node, node, "fills"),
  setStrokesAsync: (call, node) => journalAssignment(call, node, node, "strokes"),
  setRelaunchData: keepThroughGetter,
  setSlideTransition: keepThroughGetter,
  swapComponent: journalMainComponent,
  createSlot: keepNewProperty,
  setFillStyleIdAsync: keepStyle,
  setStrokeStyleIdAsync: keepStyle,
  setEffectStyleIdAsync: keepStyle,
  setGridStyleIdAsync: keepStyle,
  setBoundVariable: keepBinding,
  setExplicitVariableModeForCollection: keepMode,
  clearExplicitVariableModeForCollection: keepMode,
  setVariableCodeSyntax: keepCodeSyntax,
  removeVariableCodeSyntax: keepCodeSyntax,
  setPluginData: keepPluginData,
  setSharedPluginData: keepPluginData,
  lockAspectRatio: keepAspectLock,
  unlockAspectRatio: keepAspectLock,
  setReactionsAsync: (call, node) => keepByName(call, node, "reactions"),
  setVectorNetworkAsync(call, node) {
    journalGeometry(call, node);
    keepByName(call, node, "vectorNetwork");
  },
  setGridChildPosition: (call, node) => journalCell(call, node),
  setProperties(call, instance, [wanted]) {
    journalWiredLayers(call, instance, Object(wanted));
    journalInstanceProperties(call, instance, Object(wanted));
  },
  addComponentProperty(call, owner, args, method) {
    // A variant property lives in the variants' names.
    if (args[1] === "VARIANT") for (const variant of owner.children) journalProperty(call, variant, "name");
    else keepNewProperty(call, owner, args, method);
  },
  addMode: (call, collection) => journalAddition(call, collection, "modes"),
  renameMode(call, collection, [id]) {
    const read = () => (collection.modes.find((/** @type {any} */ mode) => mode.modeId === id) || {}).name;
    journalValue(call, collection, `modes ${id}`, read, (old) => collection.renameMode(id, old));
  },
  setValueForMode(call, variable, [mode]) {
    const read = () => variable.valuesByMode[mode];
    // A mode of an extending collection holds an override, which the variable does not list.
    if (read() === undefined) journalIrreversible(call, `overrode ${thingLabel(variable)}`, [variable]);
    else journalValue(call, variable, `valuesByMode ${mode}`, read, (old) => variable.setValueForMode(mode, old));
  },
};

/**
 * @param {string} method of a layer, a style, a variable or a collection
 * @returns {MethodKeeper | undefined}
 */
export function methodKeeper(method) {
  return TRACK_METHOD.test(method) ? keepTracks : METHOD_KEEPERS[method];
}
