// The script's side of `figma`. This function is evaluated as text inside the sandbox, so it can use
// nothing around it. Every member is a call to bridge.js, as every member in Figma leaves the VM.
export function createFacade(call, putBytes, takeBytes) {
  "use strict";
  const TAG = "§";
  const { parse, stringify } = JSON;
  const mixed = Symbol("figma.mixed");
  const objects = new Map();
  const references = new WeakMap();
  const prototypes = new Map();
  const callbacks = [];
  const waiting = new Map();

  function encode(key, converted) {
    const value = this[key];
    const type = typeof value;
    if (type === "string" || type === "boolean" || value === null) return value;
    if (type === "number") return Number.isFinite(value) ? value : { [TAG]: "number", value: String(value) };
    if (type === "undefined") return { [TAG]: "undefined" };
    if (type === "symbol" || type === "bigint") return { [TAG]: "opaque", value: type };
    if (type === "function") {
      if (!callbacks.includes(value)) callbacks.push(value);
      return { [TAG]: "function", value: callbacks.indexOf(value) };
    }
    if (references.has(value)) return { [TAG]: "handle", value: references.get(value) };
    if (value instanceof Date) return { [TAG]: "date", value: value.getTime() };
    if (value instanceof Uint8Array) return { [TAG]: "bytes", value: putBytes(value.slice().buffer) };
    return converted;
  }

  function decode(_, value) {
    if (value === null || typeof value !== "object" || !(TAG in value)) return value;
    switch (value[TAG]) {
      case "handle":
        return objects.get(value.value) || wrap(value);
      case "mixed":
        return mixed;
      case "number":
        return Number(value.value);
      case "date":
        return new Date(value.value);
      case "bytes":
        return new Uint8Array(takeBytes(value.value));
      case "function":
        return callbacks[value.value];
      case "noop":
        return () => {};
      default:
        return undefined;
    }
  }

  // Figma's members are native, so no frame of this file belongs in a stack.
  function apiError(message) {
    const error = new Error(message);
    error.stack = error.stack.replace(/^.*\(?facade:\d.*\n?/gm, "");
    return error;
  }

  // Three values for each. `decode` would take several times as long over a long list of children.
  function listOfHandles(flat) {
    const list = [];
    for (let at = 0; at < flat.length; at += 3)
      list.push(objects.get(flat[at]) || wrap({ value: flat[at], kind: flat[at + 1], id: flat[at + 2] ?? undefined }));
    return list;
  }

  function unpack(reply) {
    const body = reply.slice(1);
    if (reply[0] === "v") return parse(body);
    if (reply[0] === "t") return parse(body, decode);
    if (reply[0] === "h") return listOfHandles(parse(body));
    if (reply[0] === "u") return undefined;
    if (reply[0] === "p") return new Promise((resolve, reject) => waiting.set(Number(body), { resolve, reject }));
    throw reply[0] === "s" ? parse(body) : apiError(parse(body));
  }

  function ask(operation, object, member, values) {
    const reference = references.get(object);
    if (reference === undefined) throw apiError(`in ${member}: Expected "this" to be a node`);
    return unpack(call(`["${operation}",${reference},"${member}",${values ? stringify(values, encode) : "[]"}]`));
  }

  // Values come back as read-only copies (T:children, T:selection).
  function freeze(value) {
    if (value === null || typeof value !== "object" || references.has(value)) return value;
    for (const item of Array.isArray(value) ? value : Object.values(value)) freeze(item);
    return Object.freeze(value);
  }

  const searches = { findAll: "filter", findChildren: "filter", findOne: "find", findChild: "find" };

  function method(name, isAsync) {
    return function (...values) {
      if (Object.hasOwn(searches, name)) {
        const candidates = ask("call", this, name, values.length ? [values[0] && encode] : []);
        return values[0] ? candidates[searches[name]]((node) => values[0](node)) || null : candidates;
      }
      if (!isAsync) return ask("call", this, name, values);
      return new Promise((resolve) => resolve(ask("call", this, name, values)));
    };
  }

  function descriptors(shape, enumerable) {
    const found = {};
    for (const [name, isAsync] of shape.methods) found[name] = { value: method(name, isAsync), enumerable };
    for (const [name, writable] of shape.properties) {
      const get = function () {
        return freeze(ask("get", this, name));
      };
      const set = function (value) {
        ask("set", this, name, [value]);
      };
      found[name] = { get, set: writable ? set : undefined, enumerable };
    }
    return found;
  }

  const strictBase = new Proxy(Object.prototype, {
    get(base, name, node) {
      if (typeof name === "symbol" || name in base || name === "then" || name === "toJSON")
        return Reflect.get(base, name, node);
      throw apiError(`node.${name}: no such property '${name}'`);
    },
  });

  // A node's only own key is `id`, and it cannot be extended (figxel-mcp claims C-061, C-111).
  function wrap({ value: reference, kind, id }) {
    if (!prototypes.has(kind)) {
      const shape = unpack(call(`["shape",${reference}]`));
      const members = descriptors(shape, id === undefined);
      prototypes.set(
        kind,
        id === undefined ? members : Object.create(shape.strict ? strictBase : Object.prototype, members),
      );
    }
    const object = id === undefined ? {} : Object.create(prototypes.get(kind), { id: { value: id, enumerable: true } });
    // Methods of `figma` and its parts work detached, as in `const { rgb } = figma.util` (T:UtilAPI).
    for (const [name, member] of id === undefined ? Object.entries(prototypes.get(kind)) : []) {
      Object.defineProperty(object, name, member.value ? { ...member, value: member.value.bind(object) } : member);
    }
    objects.set(reference, object);
    references.set(object, reference);
    return Object.freeze(object);
  }

  return {
    figma: unpack(call('["root"]')),
    invoke: (index, reply) => callbacks[index](...unpack(reply)),
    settle(ticket, reply) {
      const { resolve, reject } = waiting.get(ticket);
      waiting.delete(ticket);
      try {
        resolve(unpack(reply));
      } catch (error) {
        reject(error);
      }
    },
  };
}
