// A script gets proxies for Figma's objects, through which its writes reach the journal. A proxy asks Figma for
// nothing but what the script asked for, since other getters may throw.

import { assignJournalled, journalFunction, journalMethod } from "./journal.js";
/** @import { Call } from "../../core/ops.js" */
/** @import { ScriptRun } from "./run.js" */

/**
 * How to treat the methods of one kind of object.
 * @typedef {object} ProxyRules
 * @property {RegExp} reading the names of those that write nothing
 * @property {(call: Call, name: string, args: any[], run: () => any, thing: any, part: any) => any} write runs any other
 */

const READING_METHOD = /^(get|find|export|load|resolve|list|values|import|to[A-Z]|is[A-Z]|has)|^(on|once|off|cellAt)$/;
/** Layers, styles, variables and their parts. @type {ProxyRules} */
const THING_RULES = {
  reading: READING_METHOD,
  write: journalMethod,
};
/** `figma`, `figma.variables`, images and the like. @type {ProxyRules} */
export const API_RULES = { reading: READING_METHOD, write: journalFunction };
/** Helpers tell the journal themselves. @type {ProxyRules} */
export const HELPER_RULES = {
  reading: /^(breathe|load|node|page|query|import)/,
  write: (_call, _name, _args, run) => run(),
};

const VIEW_PROPERTIES = ["selection", "selectedTextRange", "focusedSlide", "focusedNode"];
/** Lists of lists of layers, or a layer among a helper's options. */
const DEEPEST_LAYER_IN_DATA = 3;

/** @type {WeakMap<object, any>} */
export const BEHIND_PROXY = new WeakMap();

/** @type {ProxyHandler<{real: any, rules: ProxyRules, thing: any, owner: ScriptRun}>} */
export const PROXY_TRAPS = {
  get({ real, rules, thing, owner }, name) {
    const member = real[name];
    if (typeof member === "function") {
      if (name === "constructor") return member;
      if (typeof name !== "string" || name in Object.prototype) return member.bind(real);
      return (/** @type {any[]} */ ...given) => {
        const run = owner.current();
        const args = given.map((arg) => (typeof arg === "function" ? callbackFor(run, arg) : withoutProxies(arg)));
        const invoke = () => member.apply(real, args);
        const isReading = rules.reading.test(name);
        const result = isReading ? invoke() : rules.write(run.writingCall(), name, args, invoke, thing, real);
        if (!(result instanceof Promise)) return forScript(run, result, thing);
        return run.follow(result, isReading ? "reads" : "writes", (value) => forScript(run, value, thing));
      };
    }
    if (!member || typeof member !== "object") return member;
    const run = owner.current();
    // Figma's tracks are live objects, and writing to one is the documented way to size it.
    if (name === "gridRowSizes" || name === "gridColumnSizes") {
      return Object.freeze(member.map((/** @type {any} */ track) => run.proxyFor(track, THING_RULES, thing)));
    }
    // A property holds layers directly, so paints and the like need no search.
    return forScript(run, member, thing, thing ? 1 : DEEPEST_LAYER_IN_DATA);
  },
  set({ real, thing, owner }, name, given) {
    const call = owner.current().writingCall();
    const value = withoutProxies(given);
    const isEdit = thing && typeof name === "string" && name in real && !VIEW_PROPERTIES.includes(name);
    if (isEdit) assignJournalled(call, thing, real, name, value);
    else real[name] = value;
    return true;
  },
  has: ({ real }, name) => name in real,
  ownKeys: ({ real }) => Reflect.ownKeys(real),
  getPrototypeOf: ({ real }) => Object.getPrototypeOf(real),
  getOwnPropertyDescriptor({ real, owner }, name) {
    const own = Object.getOwnPropertyDescriptor(real, name);
    return own && { enumerable: own.enumerable, configurable: true, get: () => owner.proxies.get(real)[name] };
  },
};

/**
 * Whether it is a layer, page, style, variable or collection.
 * @param {any} value
 */
export function isThing(value) {
  return Boolean(value) && typeof value === "object" && "remove" in value && typeof value.id === "string";
}

/** @param {any} value an object */
function isPlainData(value) {
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

/**
 * Whether Figma answers for its members, as for `figma.viewport`, an image or a sticky's text.
 * @param {any} value an object
 */
export function isLiveObject(value) {
  if (Array.isArray(value)) return false;
  if (!isPlainData(value)) {
    const isBuiltIn = [Date, Error, Map, Set, ArrayBuffer].some((kind) => value instanceof kind);
    return !isBuiltIn && !ArrayBuffer.isView(value) && Object.getPrototypeOf(value) !== null;
  }
  return Object.values(Object.getOwnPropertyDescriptors(value)).some(
    (own) => own.get || typeof own.value === "function",
  );
}

/**
 * @param {any} data
 * @param {(member: any) => any} change
 * @returns {any} `data` itself, unless a member changes
 */
function withMembersChanged(data, change) {
  let copy = data;
  for (const key of Array.isArray(data) ? data.keys() : Object.keys(data)) {
    const member = data[key];
    if (!member || typeof member !== "object") continue;
    const changed = change(member);
    if (changed === member) continue;
    if (copy === data) copy = Array.isArray(data) ? data.slice() : Object.assign({}, data);
    copy[key] = changed;
  }
  return copy !== data && Object.isFrozen(data) ? Object.freeze(copy) : copy;
}

/**
 * @param {ScriptRun} run
 * @param {any} value from Figma
 * @param {any} [holder] the layer that it was asked of, and may be a part of
 * @param {number} [depth] how deep in plain data to look
 * @returns {any} with proxies in place of Figma's objects
 */
export function forScript(run, value, holder, depth = DEEPEST_LAYER_IN_DATA) {
  if (!value || typeof value !== "object" || BEHIND_PROXY.has(value)) return value;
  const known = run.proxies.get(value);
  if (known) return known;
  if (isThing(value)) return run.proxyFor(value, THING_RULES, value);
  if (!depth) return value;
  if (isLiveObject(value)) return run.proxyFor(value, holder ? THING_RULES : API_RULES, holder);
  return isPlainData(value) ? withMembersChanged(value, (member) => forScript(run, member, holder, depth - 1)) : value;
}

/**
 * @param {any} value from a script
 * @param {number} [depth] how deep in plain data to look
 * @returns {any} with Figma's own objects in place of proxies
 */
export function withoutProxies(value, depth = DEEPEST_LAYER_IN_DATA) {
  if (!value || typeof value !== "object") return value;
  if (BEHIND_PROXY.has(value)) return BEHIND_PROXY.get(value);
  if (!depth || !isPlainData(value)) return value;
  return withMembersChanged(value, (member) => withoutProxies(member, depth - 1));
}

/**
 * The same function each time, or a listener could not be removed. It is not called once its script has stopped.
 * @param {ScriptRun} run
 * @param {Function} callback
 */
function callbackFor(run, callback) {
  if (!run.proxies.has(callback)) {
    /** @param {any[]} args */
    const guarded = (...args) => (run.isStopped ? undefined : callback(...args.map((arg) => forScript(run, arg))));
    run.proxies.set(callback, guarded);
  }
  return run.proxies.get(callback);
}
