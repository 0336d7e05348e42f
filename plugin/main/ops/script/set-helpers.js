// Gives scripts the setter. The server parses their properties with figma_edit's table, so each has one meaning.

import { askUi, defineHelper, opError, reportOf } from "../../core/ops.js";
import { resolveNode } from "../../layers/nodes.js";
import { thingLabel } from "../../layers/things.js";
import { journalCreated } from "../../undo/journal.js";
import { settleWrite } from "../../set/check.js";
import { casesFor } from "../../set/choices.js";
import { applyProps } from "../../set/setter.js";
import { resolveProps } from "../../set/values.js";
import { warnScript } from "./script.js";
import { isThing } from "./proxies.js";
import { moveLayers } from "../structure.js";
import { referenceFrom } from "../variables.js";
/** @import { Call } from "../../core/ops.js" */
/** @import { Props } from "../../layers/properties.js" */

const KEPT_ANSWERS = 2000;

/** The server's answers, by question. @type {Map<string, Promise<string>>} */
const SERVER_ANSWERS = new Map();
/** The last answer that each script asked for. @type {WeakMap<Call, Promise<unknown>>} */
const LAST_ANSWERS = new WeakMap();

/**
 * Figma's own values under its own names skip the server. They are what differs from layer to layer in a loop.
 * @param {any} node
 * @param {string} name
 * @param {any} value
 */
function isFigmaValue(node, name, value) {
  if (typeof value === "number") return ["x", "y", "width", "height"].includes(name);
  if (typeof value === "string") return name === "name" || (name === "characters" && value[0] !== "$");
  const isNative = (/** @type {any} */ item) => item && typeof item !== "string" && !item.variable && !isThing(item);
  return typeof value === "object" && name in node && [].concat(value).every((item) => item === 0 || isNative(item));
}

/**
 * @param {string} key
 * @param {any} value
 * @returns {any} a style or a component as its id, and a variable as {variable: id}
 */
function withThingsById(key, value) {
  if (typeof value === "symbol" || (typeof value === "number" && !isFinite(value)))
    throw opError("BAD_VALUE", `${key} cannot be ${String(value)}.`, "Give it one finite value.");
  if (isThing(value)) return "resolvedType" in value && key !== "variable" ? { variable: value.id } : value.id;
  return value;
}

/**
 * @param {"layer" | "style" | "values"} topic a reader in figloop/scripts/questions.py
 * @param {object} given
 * @param {Call} call
 * @returns {Promise<Props>} what the tools would have sent for it
 */
export async function readByServer(topic, given, call) {
  const question = JSON.stringify([topic, given], withThingsById);
  let answer = SERVER_ANSWERS.get(question);
  if (!answer) {
    if (SERVER_ANSWERS.size >= KEPT_ANSWERS) SERVER_ANSWERS.clear();
    answer = Object.keys(given).length ? askUi("askServer", question) : Promise.resolve('{"value":{}}');
    SERVER_ANSWERS.set(question, answer);
  }
  // An answer that is known already must not overtake an earlier write.
  const inTurn = Promise.all([answer, LAST_ANSWERS.get(call)]);
  LAST_ANSWERS.set(
    call,
    inTurn.catch(() => SERVER_ANSWERS.delete(question)).then(() => undefined),
  );
  const [text] = await inTurn.catch((thrown) => {
    throw opError("NO_SERVER", reportOf(thrown).message, "Restart your MCP clients, and run the script again.");
  });
  const { value, error } = JSON.parse(text);
  if (error) throw opError(error.code, error.message, error.hint);
  return value;
}

/**
 * @param {any} target a layer, its id or a path
 * @returns {any} the layer, or a promise of it
 */
function layerFromScript(target) {
  if (typeof target === "string" && target) return resolveNode(target);
  if (target && typeof target === "object" && !Array.isArray(target)) return target;
  const what = Array.isArray(target) ? "a list" : JSON.stringify(target);
  throw opError("BAD_ARGUMENT", `This helper needs one layer or its id, not ${what}.`, "Check what your lookup found.");
}

/**
 * @param {any} target
 * @param {Props | undefined} given may have a `parent` to append to first
 * @param {Call} call
 * @param {Props} [own] Plugin API fields that the helper sets
 */
export async function setFromScript(target, given, call, own) {
  let node = await layerFromScript(target);
  /** @type {Props[]} */
  const [fields, properties] = [{}, {}];
  for (const [name, value] of Object.entries(given || {})) {
    if (name !== "parent" && value !== undefined) (isFigmaValue(node, name, value) ? fields : properties)[name] = value;
  }
  const read = await readByServer("layer", properties, call);
  if (given && given.parent) [node] = await moveLayers(call, [node], await layerFromScript(given.parent));
  const props = await resolveProps(Object.assign({}, own, read, fields), call);
  const write = await applyProps(node, props, call, false);
  settleWrite(write, new Set());
  for (const note of write.notes) warnScript(call, `${thingLabel(node)}: ${note}`);
  return node;
}

defineHelper(
  "set",
  (call) => (/** @type {any} */ target, /** @type {Props} */ props) => setFromScript(target, props, call),
);

defineHelper(
  "setText",
  (call) => (/** @type {any} */ target, /** @type {any} */ text, /** @type {Props} */ props) =>
    setFromScript(target, props, call, { characters: String(text) }),
);

defineHelper("createText", (call) => async (/** @type {any} */ text, /** @type {Props} */ more) => {
  const layer = journalCreated(call, figma.createText());
  if (typeof text === "object") return setFromScript(layer, Object.assign({}, text, more), call);
  return setFromScript(layer, more, call, { characters: String(text) });
});

defineHelper("createAutoLayout", (call) => (/** @type {any} */ direction, /** @type {Props} */ more) => {
  const isNamed = typeof direction === "string";
  const frame = journalCreated(call, figma.createFrame());
  frame.layoutMode = isNamed && /^(vertical|column)$/i.test(direction) ? "VERTICAL" : "HORIZONTAL";
  frame.counterAxisSizingMode = "AUTO";
  frame.fills = [];
  frame.clipsContent = false;
  frame.strokesIncludedInLayout = false;
  return setFromScript(frame, Object.assign({}, isNamed ? {} : direction, more), call);
});

defineHelper(
  "bind",
  (call) => async (/** @type {any} */ target, /** @type {string} */ name, /** @type {any} */ variable) => {
    const wanted = { variable: variable ? referenceFrom(variable) : "none" };
    if (variable) return setFromScript(target, { [name]: wanted }, call);
    const read = await readByServer("layer", { [name]: wanted }, call);
    const cases = casesFor(await layerFromScript(target), read.choices);
    const props = Object.assign(read, ...cases.map((each) => each.set), { choices: null });
    const fields = Object.keys(props).filter((field) => JSON.stringify(props[field]).includes('"variable"'));
    const unbound = fields.map((field) => ({ [field === "textFills" ? "fills" : field]: null }));
    return setFromScript(target, {}, call, { boundVariables: Object.assign({}, ...unbound) });
  },
);
