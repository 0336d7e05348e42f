// Writing an old value back to an instance leaves it overridden, so that it no longer follows its main component.
// Figma can only remove all of an instance's overrides. So they are all removed, and the others are written again.

import { hasAutoLayout } from "../layers/auto-layout.js";
import { correctlySpelt } from "../layers/events.js";
import { SIDE_OF } from "../layers/properties.js";
import { cachedType } from "../layers/things.js";
import { ancestorsOf, lockingInstance, unlessUnreadable } from "../layers/tree.js";
import { constrainedCoordinates } from "./constraints.js";
import { TEXT_FIELD, isReportedAs } from "./fields.js";
import { SIZING_PROPERTIES, isGrouped, journalOwnGeometry } from "./geometry.js";
import { unlistedOverrides } from "./inheritance.js";
import { Journal, layersInside } from "./journal.js";
import { keeperOf } from "./keepers.js";
import { watchTakingBack } from "./meanwhile.js";
import { isWrittenIn, valuesIn } from "./rollback.js";
import { journalRuns } from "./text.js";
import { STYLE_BEHIND, comparable, differingKeys, journalProperty, journalReversal, presentValue } from "./values.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Entry } from "./journal.js" */
/** @import { WrittenValue } from "./values.js" */

const UNWRITABLE_OVERRIDE = /^(vector|componentProp|targetAspectRatio|scaleFactor)/;

/**
 * @param {any} instance
 * @returns {string[]} each as a layer's id and a property, such as "I1:2;3:4 fills"
 */
export function overridesOf({ overrides }) {
  const pairs = [];
  for (const { id, overriddenFields } of overrides)
    for (const name of overriddenFields) pairs.push(`${id} ${correctlySpelt(name)}`);
  return pairs;
}

/**
 * Call it before a write to any thing.
 * @param {Journal} journal
 * @param {any} thing
 */
export function noteOverrides(journal, thing) {
  const { overridesBefore } = journal;
  const isInner = thing.id[0] === "I";
  if (!isInner && !("overrides" in thing)) return;
  const instance = isInner ? ancestorsOf(thing).find(({ id }) => id[0] !== "I") : thing;
  if (!instance || !("overrides" in instance)) return;
  const known = overridesBefore.get(instance);
  if (!known) return void overridesBefore.set(instance, overridesOf(instance));
  // Someone may have added one while the call waited.
  const pairs = journal.hasPaused ? overridesOf(instance).filter((pair) => pair.startsWith(`${thing.id} `)) : [];
  known.push(...pairs.filter((pair) => !known.includes(pair) && !isWrittenIn([journal], pair)));
}

/**
 * Removes the overrides that are all that is left of a call's writes to an instance.
 * @param {Journal} journal whose entries have just been reversed
 * @param {any} instance
 * @param {(write: () => any) => Promise<void>} attempt runs a write, and notes if Figma refuses it
 * @param {string[]} [older] the overrides from before those writes, if not those from before the call
 * @returns {Promise<boolean>} false if they have to stay, because another override could not be written again
 */
export async function removeOwnOverrides(journal, instance, attempt, older) {
  const { touched, overridesBefore, entries, call } = journal;
  const before = new Set(older || overridesBefore.get(instance));
  const isOwn = (/** @type {string} */ pair) => !before.has(pair) && isLeftOver(journal, instance, pair);
  const listed = overridesOf(instance);
  const own = listed.filter(isOwn);
  // A nested instance that was swapped back has its old component, but no longer what the outer component gives it.
  const returned = [...touched]
    .filter(([id, { values }]) => !older && id.startsWith(`I${instance.id};`) && values.has("contents"))
    .map(([id]) => id);
  if (!own.length && !returned.length) return true;
  // Figma gives no properties of a variant whose set has errors.
  if (!hasReadableProperties(instance)) return false;
  /** @type {Map<string, ComponentNode>} */
  const swaps = new Map();
  let unlisted = await unlistedOverrides(instance, listed, swaps);
  if (!own.length && returned.every((id) => swaps.has(id))) return true;
  const unlikeOwnMain = returned.length && (await unlistedOverrides(instance, listed, new Map(), returned));
  if (unlisted && unlikeOwnMain) unlisted = unlisted.filter((pair) => unlikeOwnMain.includes(pair));
  // Someone may have edited the instance during that wait.
  if (!unlisted || String(overridesOf(instance).filter(isOwn)) !== String(own)) return false;
  const others = overridesOf(instance).filter((pair) => !own.includes(pair));
  const layers = new Map();
  const findLayers = () => [instance, ...layersInside(instance)].forEach((layer) => layers.set(layer.id, layer));
  findLayers();
  /** @type {(pair: string) => string | undefined} */
  const wiredKey = (pair) => {
    const [id, field] = pair.split(" ");
    return ((layers.get(id) || {}).componentPropertyReferences || {})[field];
  };
  const hasSetProperties = [...touched].some(([id, { values }]) => layers.has(id) && values.has("componentProperties"));
  /** @param {string} pair */
  const mayFollow = (pair) => hasSetProperties && (wiredKey(pair) || pair.endsWith(" styledTextSegments"));
  for (const pair of others) if (!before.has(pair) && !mayFollow(pair)) journal.overridesSince.add(pair);
  const mark = entries.length;
  // A write to a wired layer has also set its property.
  const properties = Object.assign({}, instance.componentProperties);
  for (const pair of own) delete properties[wiredKey(pair) || ""];
  journalInstanceProperties(call, instance, properties);
  const canKeepAll = [...others, ...unlisted].every((pair) => {
    const [id, property] = pair.split(" ");
    if (id === instance.id && property === "componentProperties") return true;
    // The layers in a swapped instance are made anew, so a write to one of the old ones may fail.
    const isRemade = [...swaps.keys()].some((swapped) => id.startsWith(swapped + ";"));
    const layer = layers.get(id);
    return (
      layer && !isRemade && unlessUnreadable(layer, () => journalOverride(call, presentLayer(layers, id), property))
    );
  });
  const kept = entries.splice(mark);
  if (!canKeepAll || kept.some(({ irreversible }) => irreversible)) return false;
  await attempt(() => instance.removeOverrides());
  findLayers();
  await writeOverridesAgain(call, kept, { swaps, layers }, attempt);
  return true;
}

/**
 * @param {Journal} journal whose entries have just been reversed
 * @param {any} instance
 * @param {string} pair one of its overrides
 * @returns {boolean} whether the call wrote it, and it has its old value again
 */
function isLeftOver({ touched }, instance, pair) {
  const [id, property] = pair.split(" ");
  // A size that its group or its constraints gave it may be in no list, and is not the main component's.
  const isGiven =
    id === instance.id &&
    SIDE_OF[property] &&
    (isGrouped(instance) || constrainedCoordinates(instance).includes(property));
  const touch = !isGiven && touched.get(id);
  const values = touch ? [...touch.values.values()].filter((value) => isReportedAs(value, property)) : [];
  // A value that replaced another has gone back to what someone wrote while the call waited.
  const isBack = (/** @type {WrittenValue} */ value) =>
    !value.replaced && !differingKeys(value.before, presentValue(value)).length;
  return values.length > 0 && values.every(isBack);
}

/**
 * @param {Call} call
 * @param {Entry[]} kept the overrides, the first of which is the instance's properties
 * @param {{swaps: Map<string, ComponentNode>, layers: Map<string, any>}} inside by id, its nested swaps and its layers
 * @param {(write: () => any) => Promise<void>} attempt
 */
async function writeOverridesAgain(call, kept, { swaps, layers }, attempt) {
  const swapAgain = async () => {
    for (const [id, main] of swaps) {
      const nested = layers.get(id);
      if ((await nested.getMainComponentAsync()).id !== main.id) nested.swapComponent(main);
    }
  };
  // The properties of an instance set the layers in it, and a new text can rename its layer.
  const rank = (/** @type {Entry} */ { value }) =>
    ["name", "text", "componentProperties"].indexOf(value ? value.name : "");
  const rest = kept.slice(1).sort((a, b) => rank(b) - rank(a));
  for (const { reverse } of [kept[0], { reverse: swapAgain }]) if (reverse) await attempt(() => reverse([]));
  const watch = watchTakingBack(call, new Journal(call), rest, Infinity);
  for (const entry of rest) {
    const { reverse, isPartial } = entry;
    const [{ theirs = [] } = {}] = watch.reach(entry, new Map());
    if (reverse && (isPartial || !theirs.length)) await attempt(() => watch.across((async () => reverse(theirs))()));
  }
  for (const value of valuesIn(kept)) value.written = presentValue(value);
}

/**
 * Removing overrides can make the layers of a nested instance anew, if it was ever swapped.
 * @param {Map<string, any>} layers by id
 * @param {string} id
 * @returns {any} stands for whichever layer has that id at the time; its `present` is that layer, to hand to Figma
 */
function presentLayer(layers, id) {
  if (id.split(";").length < 3) return layers.get(id);
  return new Proxy(
    {},
    {
      get(_empty, name) {
        const member = name === "present" ? layers.get(id) : layers.get(id)[name];
        return typeof member === "function" ? member.bind(layers.get(id)) : member;
      },
      set: (_empty, name, value) => Reflect.set(layers.get(id), name, value),
      has: (_empty, name) => name === "present" || name in layers.get(id),
    },
  );
}

/** @param {InstanceNode} instance */
function hasReadableProperties(instance) {
  try {
    return Boolean(instance.componentProperties);
  } catch (_setHasErrors) {
    return false;
  }
}

/**
 * @param {Call} call
 * @param {any} layer
 * @param {string} property
 * @returns {boolean} whether the journal can write that override again
 */
function journalOverride(call, layer, property) {
  const [styled] = Object.keys(STYLE_BEHIND).filter((name) => STYLE_BEHIND[name][0] === property);
  const name = styled || property;
  if (name === "boundVariables")
    return Object.keys(layer.boundVariables).every((field) => journalOverride(call, layer, field));
  // Only scaling the instance gives a hand-placed layer in it another size.
  if (SIDE_OF[name] && layer.id[0] === "I" && !hasAutoLayout(layer.parent) && lockingInstance(layer)) return false;
  const keep = keeperOf(layer, name);
  if (cachedType(layer) === "TEXT" && TEXT_FIELD.test(name)) {
    if (layer.hasMissingFont) return false;
    journalRuns(call, layer, layer);
  } else if (keep) keep(call);
  else if (SIZING_PROPERTIES.includes(name)) journalOwnGeometry(call, layer);
  else if (name in layer && !UNWRITABLE_OVERRIDE.test(name)) journalProperty(call, layer, name);
  else return false;
  return true;
}

/**
 * @param {Call} call
 * @param {any} instance
 * @param {Record<string, any>} wanted by the keys of the properties that are about to be set
 */
export function journalInstanceProperties(call, instance, wanted) {
  const read = () =>
    Object.entries(instance.componentProperties)
      .filter(([key]) => key in wanted)
      .map(([key, { value, boundVariables }]) => ({ [key]: (boundVariables && boundVariables.value) || value }));
  const old = read();
  const reverse = () => {
    const present = new Set(read().map(comparable));
    const changed = old.filter((property) => !present.has(comparable(property)));
    if (changed.length) instance.setProperties(Object.assign({}, ...changed));
  };
  return journalReversal(call, instance, reverse, "componentProperties");
}

/**
 * A property's old value does not bring back all that the layers which are wired to it had.
 * @param {Call} call
 * @param {any} instance
 * @param {Record<string, any>} wanted by the keys of the properties that are about to be set
 */
export function journalWiredLayers(call, instance, wanted) {
  for (const layer of /** @type {any[]} */ (layersInside(instance))) {
    const { characters, visible } = unlessUnreadable(layer, () => layer.componentPropertyReferences) || {};
    if (visible in wanted) journalProperty(call, layer, "visible");
    if (characters in wanted) journalRuns(call, layer, layer);
  }
}

/**
 * @param {any} node
 * @param {string} name
 * @param {any[]} around layers that it is or is in
 */
export function isOverridden(node, name, around) {
  /** @param {{id: string, overriddenFields: string[]}} override */
  const isOfIt = ({ id, overriddenFields }) => id === node.id && overriddenFields.includes(name);
  return around.some((layer) => cachedType(layer) === "INSTANCE" && layer.overrides.some(isOfIt));
}
