// The editor's side of `figma`: checks each call from facade.js, then hands it to api/.
import { figma, families } from "../api/index.js";
import { ApiError, file, Handle, MIXED, NOOP, session, stats } from "../model/file.js";
import { options } from "../options.js";
import { types } from "./typings.js";
import { validateArguments, validateValue } from "./validate.js";

const TAG = "§";
// Dev Mode may still write these (D/working-in-dev-mode).
const DEV_MODE_WRITES = new Set(["setPluginData", "setSharedPluginData", "setRelaunchData"]);
const handles = [];
const referenceTo = (handle) => (handle.reference ??= handles.push(handle) - 1);

/** Figma stores 32-bit floats: an opacity of 0.8 is 0.800000011920929 in recorded files. */
function narrow(value) {
  if (typeof value === "number") return Math.fround(value);
  if (Array.isArray(value)) return value.map(narrow);
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, narrow(item)]));
}

function shapeOf(target, actor) {
  const members = Object.entries(types[target.kind].members).filter(
    ([name, member]) =>
      name !== "id" && !(target === figma && member.editors?.includes(file.editor) === false && actor === "plugin"),
  );
  return {
    methods: members.filter(([, member]) => member.overloads).map(([name, member]) => [name, member.async]),
    properties: members.filter(([, member]) => !member.overloads).map(([name, member]) => [name, !member.readonly]),
    strict: options.unknown_member === "throw" && target.family === "layer",
  };
}

function countWrite(name) {
  if (session.actor !== "plugin") return;
  if (file.editor === "dev" && !DEV_MODE_WRITES.has(name)) throw new ApiError(`Can't call "${name}" in read-only mode`);
  stats.writes++;
  if (session.failAt !== null && --session.failAt === 0) {
    session.failAt = null;
    stats.failures++;
    throw new ApiError("injected failure");
  }
}

function dispatch(operation, target, name, values) {
  const member = types[target.kind].members[name];
  const family = families[target.family];
  const table = { get: ["get"], set: ["set", "adjust"], call: ["act", "ask"] }[operation].find((key) =>
    Object.hasOwn(family[key], name),
  );
  if (!table) throw new ApiError(`${target.kind}.${name} is not modelled by the rig`);
  const writes = table === "set" || table === "act";
  family.guard?.(target, name, writes);
  // A person can select a table's cell, which is no SceneNode.
  const isClick = name === "selection" && session.actor === "person";
  if (operation === "set" && !isClick) validateValue(name, member.type, values[0]);
  if (operation === "call") validateArguments(member.overloads, values);
  if (!writes) return family[table][name](target, ...values);
  countWrite(operation === "set" ? `set_${name}` : name);
  if (values.some((value) => value === Infinity || value === -Infinity)) throw new ApiError("Number must be finite");
  return family[table][name](target, ...narrow(values));
}

/** `guest` has `invoke` and `settle`, which run in the script's engine. */
export function createBridge(actor, guest) {
  const buffers = new Map();
  const callbacks = [];
  let counter = 0;

  function putBytes(bytes) {
    buffers.set(++counter, bytes);
    return counter;
  }

  function takeBytes(key) {
    const bytes = buffers.get(key);
    buffers.delete(key);
    return bytes;
  }

  function decode(_, item) {
    if (item === null || typeof item !== "object" || !(TAG in item)) return item;
    const { [TAG]: tag, value } = item;
    if (tag === "opaque") throw new ApiError(`Cannot unwrap ${value}`);
    if (tag === "handle") return handles[value].asValue?.() ?? handles[value];
    if (tag === "number") return Number(value);
    if (tag === "date") return new Date(value);
    if (tag === "bytes") return takeBytes(value);
    if (tag !== "function") return undefined;
    return (callbacks[value] ??= Object.assign((...values) => guest.invoke(value, pack(values)), { index: value }));
  }

  function pack(result) {
    if (result === undefined) return "u";
    if (typeof result === "string" || typeof result === "boolean" || Number.isFinite(result))
      return `v${JSON.stringify(result)}`;
    if (Array.isArray(result) && result.length && result.every((item) => item instanceof Handle))
      return `h${JSON.stringify(result.flatMap((handle) => [referenceTo(handle), handle.kind, handle.id]))}`;
    let tagged = false;
    const tag = (name, rest) => ((tagged = true), { [TAG]: name, ...rest });
    const text = JSON.stringify(result, function (key, converted) {
      const value = this[key];
      if (value instanceof Handle) return tag("handle", { value: referenceTo(value), kind: value.kind, id: value.id });
      if (value === MIXED) return tag("mixed");
      if (value === NOOP) return tag("noop");
      if (typeof value === "function") return tag("function", { value: value.index });
      if (typeof value === "number" && !Number.isFinite(value)) return tag("number", { value: String(value) });
      if (value instanceof Uint8Array) return tag("bytes", { value: putBytes(value) });
      return value instanceof Date ? tag("date", { value: value.getTime() }) : converted;
    });
    return (tagged ? "t" : "v") + text;
  }

  // Errors read "in set_fills: ..." (D/api/api-errors), and some rejections are bare strings.
  function packError(label, error) {
    if (typeof error === "string") return `s${JSON.stringify(error)}`;
    return `e${JSON.stringify(`in ${label}: ${error instanceof ApiError ? error.message : `fault in the rig: ${error.stack}`}`)}`;
  }

  function run(operation, target, name, values) {
    session.actor = actor;
    if (actor !== "plugin") return dispatch(operation, target, name, values);
    stats.calls++;
    stats.members[name] = (stats.members[name] ?? 0) + 1;
    if (options.hang.includes(name)) return new Promise(() => {});
    if (Object.hasOwn(options.reject, name)) throw options.reject[name];
    if (!Object.hasOwn(options.delay, name)) return dispatch(operation, target, name, values);
    return new Promise((resolve) => setTimeout(resolve, options.delay[name])).then(() => {
      session.actor = actor;
      return dispatch(operation, target, name, values);
    });
  }

  function call(request) {
    const [operation, reference, name, plain] = JSON.parse(request);
    if (operation === "root") return pack(figma);
    if (operation === "shape") return pack(shapeOf(handles[reference], actor));
    const label = operation === "call" ? name : `${operation}_${name}`;
    try {
      const values = request.includes(TAG) ? JSON.parse(request, decode)[3] : plain;
      const result = run(operation, handles[reference], name, values);
      if (!(result instanceof Promise)) return pack(result);
      const ticket = ++counter;
      result.then(pack, (error) => packError(label, error)).then((reply) => guest.settle(ticket, reply));
      return `p${ticket}`;
    } catch (error) {
      return packError(label, error);
    }
  }

  return { call, putBytes, takeBytes };
}
