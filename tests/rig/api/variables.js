// Variables, collections, modes and bindings (T:VariablesAPI, T:Variable, T:VariableCollection).
import { Asset, assetById, demandDesignSystem, guardAsset } from "../model/assets.js";
import {
  alias,
  byPlugin,
  demand,
  file,
  fromKeys,
  library,
  mapValues,
  newId,
  omit,
  session,
  words,
} from "../model/file.js";
import { demandLoaded } from "../model/fonts.js";
import { addTo, takeFrom } from "../model/history.js";
import { assign, assignAll, walk } from "../model/layer.js";
import { isAutoLayout, sizingModeKey, SIZE } from "../model/layout.js";
import { demandFonts, fontsOf, isText, segments, TEXT_BINDINGS } from "../model/text.js";
import {
  bind,
  boundVariables,
  checkBinding,
  isAlias,
  modeOf,
  refreshSubtree,
  resolveItem,
  trace,
  variableChanged,
} from "../model/variables.js";
import { options } from "../options.js";
import { demandRange, fields, stored, updating, withAsync } from "./common.js";
import { bindText } from "./text.js";

const STARTS = { BOOLEAN: false, FLOAT: 0, STRING: "", COLOR: { r: 1, g: 1, b: 1, a: 1 } };
const FILL_SCOPES = words("FRAME_FILL SHAPE_FILL TEXT_FILL");
const SCOPES = {
  COLOR: [...FILL_SCOPES, ...words("ALL_FILLS STROKE_COLOR EFFECT_COLOR")],
  FLOAT:
    words(`TEXT_CONTENT CORNER_RADIUS WIDTH_HEIGHT GAP STROKE_FLOAT EFFECT_FLOAT OPACITY COLOR_OPACITY FONT_WEIGHT FONT_SIZE
    LINE_HEIGHT LETTER_SPACING PARAGRAPH_SPACING PARAGRAPH_INDENT`),
  STRING: words("TEXT_CONTENT FONT_FAMILY FONT_STYLE"),
  BOOLEAN: [],
};

export function addCollection(id, props, settings) {
  const collection = new Asset(
    "VariableCollection",
    "collection",
    id,
    { hiddenFromPublishing: false, ...props },
    settings,
  );
  Object.assign(collection, { variables: [], named: new Map() });
  if (!collection.remote) addTo(file.collections, collection);
  return collection;
}

export function addVariable(id, collection, props, settings) {
  const defaults = { hiddenFromPublishing: false, scopes: ["ALL_SCOPES"], codeSyntax: {} };
  const variable = new Asset("Variable", "variable", id, { ...defaults, ...props }, settings);
  variable.collection = collection;
  addTo(collection.variables, variable);
  rememberName(variable, props.name);
  return variable;
}

const bearers = (collection, name) => collection.named.get(name) ?? [];
const rememberName = (variable, name) =>
  variable.collection.named.set(name, [...bearers(variable.collection, name), variable]);

/** figxel-mcp claim C-127. */
function checkName(collection, name, self) {
  demand(!/[.{}]/.test(name) && name.split("/").every((part) => part.trim()), "invalid variable name");
  const taken = bearers(collection, name).some(
    (other) => other !== self && !other.removed && other.props.name === name,
  );
  demand(!taken || options.duplicate_variable_names, "duplicate variable name");
}

function demandObject(value, what) {
  demand(
    typeof value !== "string",
    `Cannot call with a ${what} id in documentAccess: dynamic-page. Pass the ${what} instead.`,
  );
  demand(!value?.removed, `The ${what} with id "${value?.id}" does not exist`);
}

const idFor = (prefix) =>
  `${prefix}:${session.publishing ? `${library.byKey.size.toString(16).padStart(40, "0")}/` : ""}${newId()}`;

function createCollection(_, name) {
  const modeId = newId();
  return addCollection(idFor("VariableCollectionId"), {
    name,
    modes: [{ modeId, name: "Mode 1" }],
    defaultModeId: modeId,
  });
}

function createVariable(_, name, collection, resolvedType) {
  demandObject(collection, "collection");
  guardAsset(collection, "createVariable", true);
  demand(resolvedType in STARTS, `${resolvedType} variables are not modelled by the rig`);
  checkName(collection, name);
  demand(collection.variables.length < 5000, "A collection can hold at most 5000 variables");
  const valuesByMode = fromKeys(
    collection.props.modes.map((mode) => mode.modeId),
    () => STARTS[resolvedType],
  );
  return addVariable(idFor("VariableID"), collection, { name, resolvedType, valuesByMode });
}

function leadsTo(variable, target, seen = new Set()) {
  if (!variable || seen.has(variable)) return false;
  seen.add(variable);
  return (
    variable === target ||
    Object.values(variable.props.valuesByMode).some(
      (value) => isAlias(value) && leadsTo(file.assets[value.id], target, seen),
    )
  );
}

function setValue(variable, modeId, value) {
  const { resolvedType, valuesByMode } = variable.props;
  demandMode(variable.collection, modeId);
  const target = isAlias(value) && assetById("variable", value.id);
  demand(!isAlias(value) || target, `Cannot alias a variable that does not exist: ${value.id}`);
  const given = target
    ? target.props.resolvedType
    : ({ boolean: "BOOLEAN", number: "FLOAT", string: "STRING" }[typeof value] ?? ("r" in value && "COLOR"));
  demand(given === resolvedType, `Mismatched variable resolved type for mode ${modeId}`);
  const next =
    target && target.collection === variable.collection
      ? trace(target.id, {
          family: "layer",
          props: { explicitVariableModes: { [variable.collection.id]: modeId } },
        }).chain.includes(variable)
      : leadsTo(target, variable);
  demand(!next, "Cannot set an alias that would create a cycle");
  if (given === "COLOR" && !target) {
    value = { r: value.r, g: value.g, b: value.b, a: value.a ?? 1 };
    for (const channel of "rgba") demandRange(channel, value[channel], 0, 1);
  }
  variable.update("valuesByMode", { ...valuesByMode, [modeId]: value });
  variableChanged(variable);
}

/** figxel-mcp claim C-106; T:VariableScope. */
function setScopes(variable, scopes) {
  demand(!scopes.includes("ALL_SCOPES") || scopes.length === 1, "If ALL_SCOPES is set, other scopes cannot be set");
  demand(
    !scopes.includes("ALL_FILLS") || !scopes.some((scope) => FILL_SCOPES.includes(scope)),
    "If ALL_FILLS is set, other fill scopes cannot be set",
  );
  demand(
    scopes.every((scope) => scope === "ALL_SCOPES" || SCOPES[variable.props.resolvedType].includes(scope)),
    "Invalid scope for this variable type",
  );
  variable.update("scopes", scopes);
}

function demandMode(collection, modeId) {
  demand(
    collection.props.modes.some((mode) => mode.modeId === modeId),
    `The collection has no mode with id ${modeId}`,
  );
}

function checkModeName(collection, name, modeId) {
  demand(name && name.length <= 40, "A mode's name must have 1 to 40 characters");
  demand(!collection.props.modes.some((mode) => mode.name === name && mode.modeId !== modeId), "duplicate mode name");
}

function addMode(collection, name) {
  const { modes, defaultModeId } = collection.props;
  demand(modes.length < options.mode_limit, `Limited to ${options.mode_limit} modes only`);
  checkModeName(collection, name);
  const modeId = newId();
  collection.update("modes", [...modes, { modeId, name }]);
  for (const variable of collection.variables) {
    variable.update("valuesByMode", {
      ...variable.props.valuesByMode,
      [modeId]: variable.props.valuesByMode[defaultModeId],
    });
  }
  return modeId;
}

function removeMode(collection, modeId) {
  demandMode(collection, modeId);
  const modes = collection.props.modes.filter((mode) => mode.modeId !== modeId);
  demand(modes.length, "Cannot remove the last mode of a collection");
  collection.update("modes", modes);
  if (collection.props.defaultModeId === modeId) collection.update("defaultModeId", modes[0].modeId);
  for (const variable of collection.variables) {
    variable.update("valuesByMode", omit(variable.props.valuesByMode, modeId));
    variableChanged(variable);
  }
}

function removeVariable(variable) {
  takeFrom(variable.collection.variables, variable);
  variable.remove();
}

function removeCollection(collection) {
  collection.variables.toReversed().forEach(removeVariable);
  takeFrom(file.collections, collection);
  collection.remove();
}

/** A copy of a paint, effect or grid, which the caller must assign back. */
function withBinding(_, item, field, variable) {
  demand(
    item.type !== "LAYER_BLUR" && item.type !== "BACKGROUND_BLUR" ? true : field === "radius",
    `Cannot bind '${field}' on a blur`,
  );
  if (!variable) return { ...item, boundVariables: omit(item.boundVariables ?? {}, field) };
  demand(
    field !== { STRETCH: "sectionSize", CENTER: "offset" }[item.alignment],
    `Cannot bind '${field}' on a ${item.alignment} grid`,
  );
  checkBinding(field, variable);
  const bound = { ...item, boundVariables: { ...item.boundVariables, [field]: alias(variable.id) } };
  // The copy of a shadow loses its spread (tokens-studio/figma-plugin, pull request 2990).
  if (bound.spread) bound.spread = 0;
  return item.type === "SOLID" ? bound : resolveItem(bound, (id) => trace(id).value);
}

function setBoundVariable(layer, field, variable) {
  demandObject(variable, "variable");
  if (TEXT_BINDINGS.includes(field)) {
    demand(isText(layer), `Cannot bind '${field}' on a ${layer.type} node`);
    return bindText(layer, field, variable);
  }
  demand(layer.has(field), `Cannot bind '${field}' on a ${layer.type} node`);
  if (variable) checkBinding(field, variable);
  if (field === "characters") demandFonts(layer);
  const axis = SIZE.indexOf(field);
  if (variable && axis >= 0 && isAutoLayout(layer)) assign(layer, sizingModeKey(layer, axis), "FIXED");
  if (variable && axis >= 0 && layer.type === "TEXT")
    assign(layer, "textAutoResize", axis === 0 && layer.props.textAutoResize !== "NONE" ? "HEIGHT" : "NONE");
  return bind(layer, field, variable);
}

/** Switching modes can need the fonts of text that is bound to the collection (Figma's mcp-server-guide, gotchas). */
function setMode(layer, collection, modeId) {
  demandObject(collection, "collection");
  if (modeId !== undefined) demandMode(collection, modeId);
  const bound = (style) =>
    ["characters", ...TEXT_BINDINGS].some(
      (field) =>
        style[`$${field}`] &&
        trace(style[`$${field}`], layer).chain.some((variable) => variable.collection === collection),
    );
  if (byPlugin())
    walk(
      layer,
      (inner) =>
        isText(inner) && segments(inner).some(({ style }) => bound(style)) && fontsOf(inner).forEach(demandLoaded),
    );
  file.usesModes = true;
  assignAll(layer, {
    explicitVariableModes: {
      ...omit(layer.props.explicitVariableModes, collection.id),
      ...(modeId && { [collection.id]: modeId }),
    },
  });
  refreshSubtree(layer);
}

function resolvedModes(layer) {
  const ids = layer ? { ...resolvedModes(layer.parent), ...layer.props.explicitVariableModes } : {};
  return mapValues(ids, (modeId, id) => (file.assets[id] ? modeOf(file.assets[id], layer) : modeId));
}

const publishStatus = (asset) => (asset.remote ? "CURRENT" : "UNPUBLISHED");

export const members = {
  variables: {
    guard: demandDesignSystem,
    ask: {
      ...withAsync("figma.variables", {
        getVariableById: (_, id) => assetById("variable", id),
        getVariableCollectionById: (_, id) => assetById("collection", id),
        getLocalVariables: (_, type) =>
          file.collections
            .flatMap((collection) => collection.variables)
            .filter(({ props }) => !type || props.resolvedType === type),
        getLocalVariableCollections: () => file.collections,
      }),
      ...fromKeys(
        ["Paint", "Effect", "LayoutGrid"].map((name) => `setBoundVariableFor${name}`),
        () => withBinding,
      ),
      createVariableAlias: (_, variable) => alias(variable.id),
      createVariableAliasByIdAsync: (_, id) => (
        demand(assetById("variable", id), `The variable with id "${id}" does not exist`),
        alias(id)
      ),
    },
    act: { createVariable, createVariableCollection: createCollection },
  },
  variable: {
    guard: guardAsset,
    get: {
      ...stored("name description hiddenFromPublishing resolvedType valuesByMode scopes codeSyntax"),
      ...fields("remote key"),
      variableCollectionId: (variable) => variable.collection.id,
    },
    set: {
      ...updating("description hiddenFromPublishing"),
      scopes: setScopes,
      name(variable, name) {
        checkName(variable.collection, name, variable);
        variable.update("name", name);
        rememberName(variable, name);
      },
    },
    ask: {
      resolveForConsumer: (variable, layer) => ({
        value: trace(variable.id, layer).value,
        resolvedType: variable.props.resolvedType,
      }),
      getPublishStatusAsync: publishStatus,
    },
    act: {
      setValueForMode: setValue,
      setVariableCodeSyntax: (variable, platform, text) =>
        variable.update("codeSyntax", { ...variable.props.codeSyntax, [platform]: text }),
      removeVariableCodeSyntax(variable, platform) {
        demand(platform in variable.props.codeSyntax, "Code syntax field not found");
        variable.update("codeSyntax", omit(variable.props.codeSyntax, platform));
      },
      remove: removeVariable,
    },
  },
  collection: {
    guard: guardAsset,
    get: {
      ...stored("name hiddenFromPublishing modes defaultModeId"),
      ...fields("remote key"),
      isExtension: () => false,
      variableIds: (collection) => collection.variables.map((variable) => variable.id),
    },
    set: updating("name hiddenFromPublishing"),
    ask: { getPublishStatusAsync: publishStatus },
    act: {
      addMode,
      removeMode,
      renameMode(collection, modeId, name) {
        demandMode(collection, modeId);
        checkModeName(collection, name, modeId);
        collection.update(
          "modes",
          collection.props.modes.map((mode) => (mode.modeId === modeId ? { modeId, name } : mode)),
        );
      },
      remove: removeCollection,
      extend: () => demand(false, "Cannot create extended collections outside of enterprise plan."),
    },
  },
  layer: {
    get: { ...stored("explicitVariableModes"), boundVariables, resolvedVariableModes: resolvedModes },
    act: {
      setBoundVariable,
      setExplicitVariableModeForCollection: setMode,
      clearExplicitVariableModeForCollection: (layer, collection) => setMode(layer, collection),
    },
  },
};
