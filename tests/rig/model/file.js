// The state of the one simulated file, and the base of everything that a script can hold.

export const MIXED = Symbol("mixed");
export const NOOP = Symbol("a function that does nothing");

/** An error that Figma itself would throw. */
export class ApiError extends Error {}

export function demand(condition, message) {
  if (!condition) throw new ApiError(message);
}

/** `kind` names its interface in the typings; `family` names its tables in api/index.js. */
export class Handle {
  constructor(kind, family, fields) {
    Object.assign(this, { kind, family }, fields);
  }
}

export const file = {
  name: "Untitled",
  key: "",
  editor: "figma",
  root: null,
  currentPage: null,
  // By id. A thing is removed when its entry no longer points at it, so undo can bring it back.
  layers: Object.create(null),
  assets: Object.create(null),
  styles: [],
  collections: [],
  images: new Map(),
  usesModes: false,
  viewport: { center: { x: 0, y: 0 }, zoom: 1 },
};

export const library = { page: null, byKey: new Map() };

export const session = {
  actor: "person",
  run: null,
  publishing: null,
  failAt: null,
  theme: "light",
  storage: new Map(),
};

export const byPlugin = () => session.actor === "plugin";

export const stats = { window: null };

export function resetStats() {
  const counts = { calls: 0, writes: 0, font_loads: 0, exports: 0, exported_layers: 0, yields: 0, failures: 0 };
  const lists = { toasts: [], versions: [], logs: [], errors: [] };
  Object.assign(stats, counts, lists, { members: Object.create(null), freeze: 0, ticks: 0 });
}
resetStats();

let lastId = 1;

/** Every new file starts at 1:2, so ids repeat across files as they do in Figma. */
export function newId() {
  while (`1:${++lastId}` in file.layers || `1:${lastId}` in file.assets);
  return `1:${lastId}`;
}

export function isEqual(a, b) {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object" || a instanceof Handle) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => isEqual(a[key], b[key]));
}

/** The one value of a list, or figma.mixed. */
export const common = (values) => (values.every((value) => isEqual(value, values[0])) ? values[0] : MIXED);

export const words = (text) => text.trim().split(/\s+/);
export const mapValues = (object, convert) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, convert(value, key)]));
export const fromKeys = (keys, valueOf) => Object.fromEntries(keys.map((key) => [key, valueOf(key)]));
export const pick = (object, keys) =>
  fromKeys(
    keys.filter((key) => object[key] !== undefined),
    (key) => object[key],
  );
export const omit = (object, ...keys) =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
export const alias = (id) => ({ type: "VARIABLE_ALIAS", id });
