// Turns whatever a script returns into something that JSON can hold, and says what it stands for.

import { opError, reportOf } from "../../core/ops.js";
import { withoutProxies } from "./proxies.js";

const PLAIN_VALUE_DEPTH = 100;
const PLAIN_VALUE_COUNT = 2000000;
/** Once a result has this many values, the rest is counted before more is copied. */
const SURVEY_AFTER = 10000;

/** @param {any} root */
export function plainValue(root) {
  const ancestors = new Set();
  let count = 0;

  /** @param {number} members */
  const admit = (members) => {
    const isLarge = count <= SURVEY_AFTER && count + members > SURVEY_AFTER;
    count += isLarge && count + members <= PLAIN_VALUE_COUNT && holdsTooMany(root) ? Infinity : members;
    if (count > PLAIN_VALUE_COUNT || ancestors.size > PLAIN_VALUE_DEPTH) {
      const message = `The result holds over ${PLAIN_VALUE_COUNT} values, or is nested over ${PLAIN_VALUE_DEPTH} deep.`;
      throw opError("UNSERIALISABLE", message, "Return a summary.");
    }
  };

  /** @type {(holder: any, key: string | number) => any} */
  const visit = (holder, key) => {
    let value;
    try {
      value = holder[key];
      if (value === null || typeof value !== "object") return plainPrimitive(value);
      value = withoutProxies(value, 0);
      const summary = summaryOf(value);
      if (summary !== undefined) return summary;
    } catch (thrown) {
      return `[threw: ${reportOf(thrown).message}]`;
    }
    if (ancestors.has(value)) return "[circular]";
    ancestors.add(value);
    const size = listSize(value);
    let copy;
    if (size === undefined) {
      const keys = Object.keys(value);
      admit(keys.length);
      copy = Object.create(null);
      for (const name of keys) copy[name] = visit(value, name);
    } else {
      admit(size);
      copy = Array.from(value);
      for (let index = 0; index < copy.length; index++) copy[index] = visit(copy, index);
    }
    ancestors.delete(value);
    return copy;
  };

  return visit([root], 0);
}

/**
 * Counts level by level, so that most values are never read. It may count too few, and calls no getter of an object.
 * @param {any} root
 */
function holdsTooMany(root) {
  const above = new Set();
  let count = 0;
  for (let level = [root]; level.length;) {
    for (let index = 0; index < level.length; index++) {
      const holder = level[index];
      count += Array.isArray(holder) ? holder.length : Object.keys(holder).length;
      if (count > PLAIN_VALUE_COUNT) return true;
    }
    for (const holder of level) above.add(holder);
    /** @type {any[]} */
    const next = [];
    /** @param {any} member */
    const take = (member) => {
      if (!member || typeof member !== "object" || above.has(member)) return;
      if (Array.isArray(member) || Object.getPrototypeOf(member) === Object.prototype) next.push(member);
    };
    for (const holder of level) {
      if (Array.isArray(holder)) holder.forEach(take);
      else for (const key of Object.keys(holder)) take(Object(Object.getOwnPropertyDescriptor(holder, key)).value);
    }
    level = next;
  }
  return false;
}

/**
 * @param {any} value an object
 * @returns {number | undefined} undefined unless it is copied as a list
 */
function listSize(value) {
  if (value instanceof Set || value instanceof Map) return value.size;
  return Array.isArray(value) || ArrayBuffer.isView(value) ? /** @type {any} */ (value).length || 0 : undefined;
}

/** @param {any} value */
function plainPrimitive(value) {
  if (value === undefined) return null;
  if (value === figma.mixed) return "mixed";
  if (typeof value === "function") return "[function]";
  const isJson = value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  return isJson ? value : String(value);
}

/**
 * @param {any} value an object
 * @returns {any} undefined if it is to be copied member by member
 */
function summaryOf(value) {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === Array.prototype || prototype === null) return undefined;
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Error || value instanceof RegExp) return String(value);
  if (value instanceof Promise) return "[promise: await it]";
  if (value instanceof Uint8Array && value.length > 256) return `[${value.length} bytes: figma_export saves files]`;
  // Layers, styles and variables keep all but their id on the prototype.
  if (!("id" in value && "getPluginData" in value)) return undefined;
  if ("removed" in value && value.removed) return { id: value.id, removed: true };
  return { id: value.id, name: value.name, type: "type" in value ? value.type : undefined };
}
