// Change events: late, batched, and raised for the plugin's own edits too (T:on).
// Behind another window they came up to a minute late (figma-agent-bridge, change-feed-poc-results.md).
import { createHash } from "node:crypto";
import { createTimers } from "../host/timers.js";
import { literalsOf } from "../host/typings.js";
import { options } from "../options.js";
import { session } from "./file.js";
import { settleAll } from "./layout.js";

const REPORTED = new Set([...literalsOf("NodeChangeProperty"), ...literalsOf("StyleChangeProperty")]);
// The rig's own fields, and members that are reported under another name (T:NodeChangeProperty).
const NAMES = {
  x: ["x", "relativeTransform"],
  y: ["y", "relativeTransform"],
  axes: ["rotation", "relativeTransform"],
  runs: ["styledTextSegments"],
  paints: ["paint"],
  strokeTopWeight: ["stokeTopWeight"],
  vectorPaths: ["vectorNetwork"],
  propertyValues: ["componentProperties"],
  definitions: ["componentPropertyDefinitions"],
  sharedPluginData: ["pluginData"],
};
export const reportedNames = (key) => NAMES[key] ?? (REPORTED.has(key) ? [key] : []);

let listeners = new Map();
let changes = new Map();
let signals = new Set();
let timer = null;
let shuffles = 0;
export const editorTimers = createTimers();
// However busy the plugin is, Figma in view keeps no event for longer.
const LATEST_IN_VIEW = 2000;

const listOf = (owner, type) => listeners.get(`${owner} ${type}`) ?? [];

export function listen(owner, type, callback, once = false) {
  listeners.set(`${owner} ${type}`, [...listOf(owner, type), { callback, once }]);
}

export function unlisten(owner, type, callback) {
  listeners.set(
    `${owner} ${type}`,
    listOf(owner, type).filter((entry) => entry.callback !== callback),
  );
}

export function emit(owner, type, ...values) {
  for (const { callback, once } of listOf(owner, type)) {
    if (once) unlisten(owner, type, callback);
    callback(...values);
  }
}

export function forgetListeners() {
  [listeners, changes, signals] = [new Map(), new Map(), new Set()];
}

function schedule() {
  const delay = options.event_delay ?? (options.background ? options.background_events : LATEST_IN_VIEW);
  timer ??= editorTimers.setTimeout(() => {
    timer = null;
    if (!options.hold_events) deliverEvents();
  }, delay);
}

/** Whether events are waiting whose moment host/pace.js chooses. */
export const hasDueEvents = () =>
  timer !== null && options.event_delay === null && !options.background && !options.hold_events;

/** Starts the wait for the next delivery and the shuffling again, after their options have changed. */
export function rescheduleEvents() {
  editorTimers.clearTimeout(timer);
  timer = null;
  shuffles = 0;
  if (changes.size || signals.size) schedule();
}

/** No source says in which order the changes of one delivery come. */
function inDeliveryOrder(list) {
  if (options.shuffle_events === null) return list;
  const rank = () => createHash("sha1").update(`${options.shuffle_events} ${shuffles++}`).digest().readUInt32BE();
  const ranked = list.map((item) => [rank(), item]);
  return ranked.sort(([a], [b]) => a - b).map(([, item]) => item);
}

export function signal(type) {
  signals.add(type);
  schedule();
}

export const touchSelection = () => signal("selectionchange");

export function announce(type, target, property, page) {
  if (!listeners.size || session.publishing || options.drop_events) return;
  const isStyle = target.family === "style";
  const heard = isStyle ? listOf("figma", "stylechange") : listOf(page?.id, "nodechange");
  if (!heard.length && !listOf("figma", "documentchange").length) return;
  const names = property ? reportedNames(property) : [];
  if (property && !names.length) return;
  const origin = { plugin: options.own_origin, person: "LOCAL", collaborator: "REMOTE" }[session.actor];
  const key = `${target.id} ${type} ${origin} ${page?.id}`;
  if (!changes.has(key)) changes.set(key, { type, target, origin, page, isStyle, properties: new Set() });
  for (const name of names) changes.get(key).properties.add(name);
  schedule();
}

function payload({ type, target, origin, isStyle, properties }) {
  const change = { id: target.id, origin, ...(properties.size && { properties: inDeliveryOrder([...properties]) }) };
  // An event has `S:key,1:8` for the style whose id is `S:key,` (figma-agent-bridge, feed/style-key.ts).
  const id = `S:${target.key},${target.nodeId}`;
  if (isStyle) return { ...change, id, type: `STYLE_${type}`, style: target.removed ? null : target };
  return { ...change, type, node: target.removed ? { id: target.id, type: target.type, removed: true } : target };
}

export function deliverEvents() {
  settleAll();
  editorTimers.clearTimeout(timer);
  timer = null;
  const [batch, raised] = [inDeliveryOrder([...changes.values()]), signals];
  [changes, signals] = [new Map(), new Set()];
  const send = (owner, type, field, list) => {
    if (list.length && listOf(owner, type).length) emit(owner, type, { [field]: list.map(payload) });
  };
  for (const type of raised) emit("figma", type);
  for (const page of new Set(batch.map((change) => change.page))) {
    const onPage = batch.filter((change) => change.page === page && change.target !== page);
    if (page) send(page.id, "nodechange", "nodeChanges", onPage);
  }
  send(
    "figma",
    "stylechange",
    "styleChanges",
    batch.filter((change) => change.isStyle),
  );
  send("figma", "documentchange", "documentChanges", batch);
}
