// The command rename, with its templates and its find and replace.

import { defineOp, opError } from "../core/ops.js";
import { shouldYield, yieldToEditor } from "../core/pauses.js";
import { layerText } from "../layers/text.js";
import { setProperties } from "../set/setter.js";
import { commandTargets, layersResult } from "./targets.js";

const NAMES_SAMPLED = 5;
const LONGEST_NAME_FROM_TEXT = 60;

defineOp("rename", "write", async (params, call) => {
  const { find, replace } = params;
  if ((find === undefined) !== (replace === undefined) || find === "" || (params.name === undefined && !find)) {
    throw opError("BAD_ARGUMENT", "rename needs name, or both find and replace.", 'Such as name: "Card {n}".');
  }
  const nodes = await commandTargets(params, call);
  const names = [];
  for (const [at, node] of nodes.entries()) {
    const old = node.name;
    /** @type {Record<string, () => string>} */
    const parts = {
      n: () => String(at + (params.start === undefined ? 1 : params.start)),
      name: () => old,
      text: () => shortLine(firstTextIn(node)) || old,
    };
    const template = params.name === undefined ? "{name}" : String(params.name);
    const filled = template.replace(/\{(n|name|text)\}/g, (_whole, part) => parts[part]());
    const name = find ? filled.split(find).join(replace) : filled;
    if (name !== old) {
      await setProperties(node, { name }, call);
      names.push(node.name);
    }
    if (shouldYield(call)) await yieldToEditor(call, at, nodes.length);
  }
  return Object.assign(layersResult(nodes), { renamed: names.length, firstNames: names.slice(0, NAMES_SAMPLED) });
});

/**
 * @param {any} node
 * @returns {string} its own text, or else the first one within it that is not hidden
 */
function firstTextIn(node) {
  const own = layerText(node);
  if (own !== null) return own;
  for (const child of "children" in node ? node.children : []) {
    const text = child.visible !== false && firstTextIn(child);
    if (text) return text;
  }
  return "";
}

/** @param {string} text */
function shortLine(text) {
  return [...text.replace(/\s+/g, " ").trim()].slice(0, LONGEST_NAME_FROM_TEXT).join("");
}
