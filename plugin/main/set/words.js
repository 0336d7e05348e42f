// Keeps the words that were typed into an instance when it gets another component.
// Figma carries an override to the layer of the same name in the same place, and drops it if there is none.

import { opError } from "../core/ops.js";
import { firstOf } from "../core/plain.js";
import { thingLabel } from "../layers/things.js";
import { idInComponent, layerAndAncestors, layersBelow } from "../layers/tree.js";
import { overridesOf } from "../undo/overrides.js";
import { applyProps } from "./setter.js";
/** @import { Call } from "../core/ops.js" */

const WORDS_LISTED = 10;

/**
 * @typedef {object} Words a text of an instance, before the swap
 * @property {string} characters
 * @property {string} name in the component, since a text that nobody has named is called after its words
 * @property {boolean} isUnnamed
 * @property {boolean} isOnly the instance has no other text
 * @property {boolean} isSwappedIn it came with the swap of an inner instance, which may be carried over too
 * @property {string} property the key of the property that drives it, or empty
 * @property {boolean} [isHeld] that property outlasts the swap, so the words need no text
 */

/**
 * @param {InstanceNode} instance
 * @returns {Promise<Words[]>} those that override its component's
 */
export async function ownWordsOf(instance) {
  const holders = layerAndAncestors(instance).filter(({ type }) => type === "INSTANCE");
  const overrides = /** @type {string[]} */ ([]).concat(...holders.map(overridesOf));
  if (!overrides.length) return [];
  const main = await instance.getMainComponentAsync();
  const [texts, originals] = [textsIn(instance), main ? textsIn(main) : []];
  return texts
    .filter((text) => text.characters && overrides.includes(`${text.id} characters`))
    .map((text) => {
      const original = originals.find((each) => idInComponent(each) === idInComponent(text));
      return {
        characters: text.characters,
        name: (original || text).name,
        isUnnamed: (original || text).autoRename,
        isOnly: texts.length === 1,
        isSwappedIn: !original,
        property: (text.componentPropertyReferences || {}).characters || "",
      };
    });
}

/**
 * Refuses before the swap what is sure to fail after it, when only Figma's own undo could bring the words back.
 * @param {InstanceNode} instance
 * @param {Words[]} words
 * @param {ComponentNode} component
 */
export function refuseLosingWords(instance, words, component) {
  const texts = words.length ? textsIn(component) : [];
  const free = new Set(texts);
  const lost = words.filter((each) => {
    const home = homesFor(each, texts).find((text) => free.has(text));
    return !each.isSwappedIn && !each.isHeld && !(home && free.delete(home));
  });
  if (lost.length) throw lostWordsError(instance, lost);
}

/**
 * Writes the words that a swap has dropped to the one text that matches.
 * @param {Call} call
 * @param {InstanceNode} instance
 * @param {Words[]} words
 */
export async function carryWords(call, instance, words) {
  const texts = words.length ? textsIn(instance) : [];
  const free = new Set(texts);
  const dropped = words.filter(({ characters }) => {
    const home = [...free].find((text) => text.characters === characters);
    return !(home && free.delete(home));
  });
  const homes = dropped.map((each) => homesFor(each, texts).filter((text) => free.has(text)));
  const isClear = homes.map(
    (own) => own.length === 1 && !homes.some((other) => other !== own && other.includes(own[0])),
  );
  const lost = dropped.filter((each, at) => !isClear[at] && !each.isHeld);
  if (lost.length) throw lostWordsError(instance, lost);
  for (const [at, { characters }] of dropped.entries())
    if (isClear[at]) await applyProps(homes[at][0], { characters }, call, false);
}

/**
 * @param {BaseNode} holder
 * @returns {TextNode[]}
 */
function textsIn(holder) {
  return /** @type {TextNode[]} */ (layersBelow(holder, ["TEXT"]));
}

/**
 * @param {Words} words
 * @param {TextNode[]} texts of the new component
 */
function homesFor({ name, isUnnamed, isOnly }, texts) {
  const named = texts.filter((text) => text.name === name);
  if (named.length) return named;
  return isOnly && texts.length === 1 ? texts : texts.filter((text) => isUnnamed && text.autoRename);
}

/**
 * @param {InstanceNode} instance
 * @param {Words[]} lost
 */
function lostWordsError(instance, lost) {
  const quoted = lost.map(({ characters, name }) => `${JSON.stringify(characters.slice(0, 200))} in "${name}"`);
  const list = firstOf(quoted, WORDS_LISTED).join(", ");
  const message = `${thingLabel(instance)} would lose ${list}: no single text of the new component matches.`;
  return opError("IN_USE", message, "To give the words up, run reset_instance first. Write them again after the swap.");
}
