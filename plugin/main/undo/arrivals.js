// Finds the layers that a call brought into a main component, and that someone has since overridden or wired.

import { enclosingComponent } from "../layers/components.js";
import { isGone } from "../layers/things.js";
import { idInComponent } from "../layers/tree.js";
import { writersOf } from "./claims.js";
import { layersInside } from "./journal.js";
import { overridesOf } from "./overrides.js";
import { leftAlone, valuesReportedAs } from "./properties.js";
import { differingKeys, readFields } from "./values.js";
/** @import { Entry, Journal } from "./journal.js" */

/**
 * A layer that leaves a main component loses its ties to properties, and what the instances have overridden of it.
 * @param {Journal[]} journals the one that has the entries, then any newer
 * @param {Entry[]} entries
 * @returns {Promise<string[]>} the layers that the call made in, or moved or swapped into, a component, and that someone overrode or wired
 */
export async function overriddenByOthers(journals, entries) {
  const [{ touched }] = journals;
  /** @type {Map<ComponentNode, any[]>} */
  const arrivals = new Map();
  for (const { created, places, home, swapped } of entries) {
    const outer = swapped && !isGone(swapped) && enclosingComponent(swapped);
    if (outer) arrivals.set(outer, (arrivals.get(outer) || []).concat(swapped.children));
    for (const layer of created ? [created] : (places || []).map(({ touch }) => touch.thing)) {
      if (!("parent" in layer) || isGone(layer)) continue;
      // A layer inside a new one is covered by that one.
      const { parent } = layer;
      const around = parent && touched.get(parent.id);
      const main = parent !== home && !(created && around && around.isMade) && enclosingComponent(parent);
      if (!main || (home && !isGone(home) && enclosingComponent(home) === main)) continue;
      arrivals.set(main, (arrivals.get(main) || []).concat(layer));
    }
  }
  const overridden = [];
  for (const [main, layers] of arrivals) {
    const trees = layers.map((layer) => [layer, ...layersInside(layer)]);
    const all = /** @type {any[]} */ ([]).concat(...trees);
    const nested = all.filter((layer) => "children" in layer);
    const sources = new Set();
    for (const { id, componentPropertyReferences: wiring } of all)
      if (
        id[0] !== "I" &&
        Object.keys(wiring || {}).length &&
        !isOwnWrite(journals, `${id} componentPropertyReferences`)
      )
        sources.add(id);
    for (const instance of await main.getInstancesAsync().catch(() => [])) {
      const pairs = overridesOf(instance).concat(nested.length ? unlistedIn(journals, instance, nested) : []);
      // The id of a layer in an instance lists the ids of the layers that it stands for.
      for (const pair of pairs.filter((each) => !isOwnWrite(journals, each)))
        for (const source of pair.split(" ")[0].split(";")) sources.add(source);
    }
    for (const tree of trees) if (tree.some((each) => sources.has(idInComponent(each)))) overridden.push(tree[0].id);
  }
  return overridden;
}

/**
 * @param {Journal[]} journals
 * @param {string} pair as `overridesOf` has it
 */
function isOwnWrite(journals, pair) {
  const [id, listed] = pair.split(" ");
  const [{ thing } = { thing: {} }] = journals.map(({ touched }) => touched.get(id)).filter(Boolean);
  // A text's name can follow its words.
  const property = listed === "name" && readFields(thing, ["autoRename"]).autoRename === "true" ? "characters" : listed;
  const isMade = (/** @type {Journal} */ { touched }) => (touched.get(id) || { isMade: true }).isMade;
  const first = journals.find(({ touched }) =>
    valuesReportedAs(touched.get(id), property).some((value) => !leftAlone(value, property)),
  );
  // A newer call may have written over someone's override, which its undo brings back.
  const isOlder =
    first && first !== journals[0] && [...first.overridesBefore.values()].some((pairs) => pairs.includes(pair));
  return writersOf(journals, id).some(isMade) || Boolean(first && !isOlder);
}

/**
 * No list of overrides need have a nested swap, a filled slot or a mode.
 * @param {Journal[]} journals
 * @param {any} instance
 * @param {any[]} originals layers of its main component that hold others
 * @returns {string[]} those that it has of these layers, as `overridesOf`
 */
function unlistedIn(journals, instance, originals) {
  const prefix = instance.id.replace(/^I?/, "I") + ";";
  const byCopy = new Map(originals.map((layer) => [prefix + layer.id.replace("I", ""), layer]));
  const pairs = [];
  for (const copy of /** @type {any[]} */ (layersInside(instance)).filter(({ id }) => byCopy.has(id))) {
    const original = byCopy.get(copy.id);
    const inherited = new Set(original.children.map(idInComponent));
    const isTheirs = (/** @type {BaseNode} */ child) =>
      !inherited.has(idInComponent(child)) && !writersOf(journals, child.id).length;
    if (copy.children.some(isTheirs)) pairs.push(`${copy.id} componentProperties`);
    const [modes, inheritedModes] = [copy, original].map((layer) => readFields(layer, ["explicitVariableModes"]));
    if (differingKeys(modes, inheritedModes).length) pairs.push(`${copy.id} explicitVariableModes`);
  }
  return pairs;
}
