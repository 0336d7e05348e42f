// An old value can refer to something that has been deleted since, and then it cannot be written back.
// A layer's deleted variable is no obstacle: it gets the value that the deletion would have left it.

import { enclosingComponent, mainComponentIfReadable, setOrComponent } from "../layers/components.js";
import { nodeWithId } from "../layers/nodes.js";
import { isGone } from "../layers/things.js";
import { writersOf } from "./claims.js";
import { changedFields } from "./fields.js";
import { hasNoOpposite } from "./history.js";
import { valuesIn } from "./rollback.js";
import { readFields } from "./values.js";
/** @import { Conflicts } from "./conflicts.js" */
/** @import { Journal } from "./journal.js" */

/** By how a value's JSON refers to a thing, how to look that up. @type {Array<[RegExp, (id: string) => Promise<any>]>} */
const REFERENCES = [
  [/^\{"type":"VARIABLE_ALIAS","id":"([^"]+)"/, (id) => figma.variables.getVariableByIdAsync(id)],
  [/(?:^|StyleId":)"(S:[^"]+,[^"]*)"/, (id) => figma.getStyleByIdAsync(id)],
  [/"(?:destinationId|endpointNodeId|nodeId)":"([^"]+)"/, (id) => nodeWithId(id)],
];

/**
 * @param {Journal} journal of the call to undo
 * @param {Journal[]} newer the calls that will be undone before it
 * @returns {Promise<Conflicts>}
 */
export async function findMissing(journal, newer) {
  const journals = [journal, ...newer];
  /** @type {Conflicts} */
  const conflicts = new Map();
  /** @type {Map<string, boolean>} by id */
  const known = new Map();
  // Figma's undo also brings back what a call deleted.
  for (const value of journals.some(hasNoOpposite) ? [] : valuesIn(journal.entries)) {
    const { before, written, touch } = value;
    for (const field of touch.isMade || touch.isGone ? [] : changedFields(value).filter((each) => before[each])) {
      let isMissing =
        /^(explicit|componentPropert)/.test(field) && (await lacksChoice(journals, touch.thing, field, before[field]));
      for (const [pattern, lookUp] of /^(name|characters|boundVariables.*)$/.test(field) ? [] : REFERENCES) {
        for (const id of capturesIn(before[field], pattern)) {
          if (String(written[field]).includes(id)) continue;
          if (!known.has(id))
            known.set(
              id,
              await lookUp(id).then(
                (found) => !found || isGone(found),
                () => true,
              ),
            );
          isMissing = isMissing || Boolean(known.get(id));
        }
      }
      if (isMissing) conflicts.set(touch.thing.id, [`its old ${field.split(" ")[0]} is deleted`]);
    }
  }
  return conflicts;
}

/**
 * @param {Journal[]} journals
 * @param {any} node
 * @param {string} field
 * @param {string} json its old value
 * @returns {Promise<boolean>} whether that is a mode, a component's property or a variant that is gone
 */
async function lacksChoice(journals, node, field, json) {
  if (isGone(node) || json === "undefined") return false;
  const [[name, ...words], old] = [field.split(" "), JSON.parse(json)];
  const key = words.join(" ");
  /** @param {any} main */
  const definitionsOf = (main) => (main ? readFields(setOrComponent(main), ["componentPropertyDefinitions"]) : {});
  if (name === "componentPropertyReferences") {
    const defined = Object.keys(definitionsOf(enclosingComponent(node.parent))).join();
    const keys = key ? [old] : Object.values(old);
    return Boolean(enclosingComponent(node.parent)) && keys.some((each) => !defined.includes(each.replace(/.*#/, "#")));
  }
  if (name === "componentProperties" && old.type === "VARIANT") {
    const main = await mainComponentIfReadable(node);
    // These calls may have renamed it.
    if (!main || setOrComponent(main).children.some(({ id }) => writersOf(journals, id).length)) return false;
    const definition = definitionsOf(main)[`componentPropertyDefinitions ${key}`];
    return Boolean(definition) && !(JSON.parse(definition).variantOptions || [old.value]).includes(old.value);
  }
  for (const [id, mode] of name === "explicitVariableModes" ? Object.entries(key ? { [key]: old } : old) : []) {
    const collection = await figma.variables.getVariableCollectionByIdAsync(id).catch(() => null);
    if (!collection || !collection.modes.some(({ modeId }) => modeId === mode)) return true;
  }
  return false;
}

/**
 * @param {string} text
 * @param {RegExp} pattern with one group
 */
const capturesIn = (text, pattern) => text.split(pattern).filter((_part, at) => at % 2);
