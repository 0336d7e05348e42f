// Variables from a REST reply, or from a token file that carries Figma's ids.
import fs from "node:fs";
import path from "node:path";
import { addCollection, addVariable } from "../api/variables.js";
import { alias, file, isEqual, library, mapValues, pick, words } from "../model/file.js";
import { weightOf } from "../model/fonts.js";
import { aliasesIn, boundFields, isAlias, PAINTED, trace } from "../model/variables.js";

const EXTENSION = "com.figma.sds";

export function openVariables({ variableCollections, variables }) {
  const published = (asset) =>
    asset.remote && library.byKey.set(asset.key, Object.assign(asset, { libraryName: "Team library" }));
  for (const entry of Object.values(variableCollections)) {
    const collection = addCollection(
      entry.id,
      pick(entry, words("name modes defaultModeId hiddenFromPublishing")),
      entry,
    );
    const order = new Map(entry.variableIds.map((id, index) => [id, index]));
    const own = Object.values(variables).filter((variable) => variable.variableCollectionId === entry.id);
    for (const variable of own.sort((a, b) => (order.get(a.id) ?? Infinity) - (order.get(b.id) ?? Infinity) || 0)) {
      const props = pick(
        variable,
        words("name description hiddenFromPublishing resolvedType valuesByMode scopes codeSyntax"),
      );
      published(addVariable(variable.id, collection, props, variable));
    }
    published(collection);
  }
}

const looseName = (names) =>
  names
    .join(".")
    .toLowerCase()
    .replace(/[^a-z0-9.]/g, "");

function tokensIn(group, names) {
  if ("$value" in group) return [{ ...group.$extensions[EXTENSION], names, description: group.$description }];
  return Object.keys(group)
    .filter((key) => key[0] !== "$")
    .flatMap((key) => tokensIn(group[key], [...names, key]));
}

function literal(value) {
  if (!/^#[0-9a-f]{6,8}$/i.test(value)) return value;
  const [r, g, b, a = 1] = value.match(/\w\w/g).map((pair) => Math.fround(parseInt(pair, 16) / 255));
  return { r, g, b, a };
}

/** Adds the tokens whose ids are `wanted` (by default all), and those that they lead to. */
export function openTokens(data, wanted) {
  const tokens = tokensIn(data, []);
  const byName = new Map(tokens.map((token) => [looseName(token.names), token]));

  function define(token) {
    if (file.assets[token.figmaId]) return file.assets[token.figmaId];
    const { figmaId: id, modes: names } = data[token.names[0]].$extensions[EXTENSION];
    const modes = names.map((name, index) => ({ modeId: `${id.split(":").at(-1)}:${index}`, name }));
    const collection =
      file.assets[id] ??
      addCollection(id, { name: token.names[0].replace("@", ""), modes, defaultModeId: modes[0].modeId });
    const values = mapValues(token.modes, (value) => {
      if (!/^\{.*\}$/.test(value)) return literal(value);
      const target = byName.get(looseName([value]));
      return target && alias(define(target).id);
    });
    // A broken alias takes the value of the first mode that has one.
    const first = Object.values(values).find((value) => value !== undefined) ?? literal("#000000");
    const valuesByMode = Object.fromEntries(modes.map(({ modeId, name }) => [modeId, values[name] ?? first]));
    const resolvedType = isAlias(first)
      ? file.assets[first.id].props.resolvedType
      : { object: "COLOR", number: "FLOAT", string: "STRING", boolean: "BOOLEAN" }[typeof first];
    return addVariable(token.figmaId, collection, {
      name: token.names.slice(1).join("/"),
      description: token.description,
      resolvedType,
      valuesByMode,
    });
  }

  for (const token of tokens) if (!wanted || wanted.has(token.figmaId)) define(token);
}

/** What each bound variable stands for where the recording first uses it. */
function recordedValues(layers) {
  const seen = new Map();
  const note = (id, value) => seen.get(id) === undefined && seen.set(id, value);
  for (const { props } of layers) {
    const special = { fontFamily: props.fontName.family, fontWeight: weightOf(props.fontName) };
    for (const field of boundFields(props))
      note(
        props[`$${field}`],
        special[field] ?? (/^(opacity|lineHeight|letterSpacing)$/.test(field) ? undefined : props[field]),
      );
    for (const item of PAINTED.flatMap((key) => props[key])) {
      for (const { id } of aliasesIn([item]))
        note(id, item.type === "SOLID" ? { ...item.color, a: item.opacity } : undefined);
    }
  }
  return seen;
}

const rounded = (value) =>
  typeof value === "object" ? mapValues(value, (channel) => Math.round(channel * 255)) : value;

/** Names come from the sds-tokens.json beside the recording's folder. Where its values differ, the recording's win. */
export function nameBoundVariables(layers, recording) {
  const tokenFile = path.join(path.dirname(recording), "..", "sds-tokens.json");
  const values = recordedValues(layers);
  const unknown = new Set([...values.keys()].filter((id) => !file.assets[id]));
  if (!unknown.size || !fs.existsSync(tokenFile)) return;
  openTokens(JSON.parse(fs.readFileSync(tokenFile, "utf8")), unknown);
  for (const id of unknown) {
    const [variable, value, resolved] = [file.assets[id], values.get(id), trace(id).value];
    if (!variable || typeof value !== typeof resolved || isEqual(rounded(value), rounded(resolved))) continue;
    variable.props.valuesByMode[variable.collection.props.defaultModeId] = value;
  }
}
