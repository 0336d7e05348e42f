// Fingerprints of the things that a call made, which may be removed only while they are as the call left them.
// A fingerprint is taken before each pause and at the end. One export of a tree is far quicker than reading its layers.

import { copyOfFields } from "../core/plain.js";
import { enclosingComponent } from "../layers/components.js";
import { COSMETIC_PROPS, STYLE_SLOTS } from "../layers/properties.js";
import { cachedType, isGone } from "../layers/things.js";
import { GROUP_TYPE, ancestorsOf, idsOfLayers, unlessUnreadable } from "../layers/tree.js";
import { ARRANGED_FIELD, PLAIN_FIELD, mayHaveWritten } from "./fields.js";
import { fingerprintFields, mayDiffer, readAsExport } from "./fingerprints.js";
import { layersInside } from "./journal.js";
import { replaces } from "./pausing.js";
import { UnexportedReader, overriddenSettingsOf, typeSettingsOf } from "./unexported.js";
import { comparable, differingKeys, readFields } from "./values.js";
/** @import { Fingerprint } from "./fingerprints.js" */
/** @import { Journal, Touch } from "./journal.js" */
/** @import { Fields } from "./values.js" */

const PAINT_SETTER = /(Fill|Stroke|Effect).*Async$/;
const FEW_MOVES = 50;

/**
 * Takes fingerprints, and notes in `journal.alterations` what someone has changed since the earlier ones.
 * @param {Journal} journal
 * @param {Set<Touch>} [touches] all made things without it
 * @param {boolean} [endsPause]
 */
export function recordMade(journal, touches, endsPause) {
  const record = async () => {
    const { fingerprints, alterations, unrecorded, touched } = journal;
    const withOrders = (!touches && !endsPause) || areOrdersDue(journal);
    const { taken, altered, doubted } = await compareMade(journal, touches, withOrders);
    if (endsPause) journal.pauses++;
    for (const [id, fields] of altered) alterations.set(id, fields);
    for (const [id, [field]] of doubted) journal.doubts.set(id, [`perhaps ${field}, while the call ran`]);
    for (const [id, fingerprint] of taken) {
      const touch = touched.get(id);
      fingerprint.pauses = journal.pauses;
      fingerprints.set(id, fingerprint);
      if (touch && touch.at <= fingerprint.at) unrecorded.delete(touch);
    }
    if (withOrders) recordOrders(journal);
  };
  return (journal.recording = journal.recording.then(record));
}

/**
 * Reading the orders at every pause would take quadratic time in a call that moves thousands of layers.
 * So a pause reads them only once the call has made as many writes again as it has moved layers.
 * @param {Journal} journal
 */
function areOrdersDue({ moved, orders, clock }) {
  const { at = 0 } = orders.values().next().value || {};
  return moved.size <= FEW_MOVES || clock - at >= moved.size;
}

/**
 * Keeps the order of the children in each parent that holds a layer which the call moved.
 * @param {Journal} journal
 */
export function recordOrders(journal) {
  const parents = new Set([...journal.moved.values()].map((node) => !node.removed && node.parent));
  journal.orders = new Map();
  for (const parent of parents) {
    if (parent) journal.orders.set(parent, { ids: idsOfLayers(parent.children), at: journal.clock });
  }
}

/**
 * @param {Journal} journal
 * @param {Set<Touch>} [touches] all made things without it
 * @param {boolean} [withOrders]
 * @param {MadeComparison} [comparison] to add to
 * @returns {Promise<MadeComparison>} with `taken` and `altered`, each by id
 */
export async function compareMade(journal, touches, withOrders = true, comparison = new MadeComparison(journal)) {
  const { touched } = journal;
  const wanted = new Set(touches || [...touched.values()].filter(({ isMade }) => isMade));
  // A fingerprint stops at an older layer, such as one in a new group.
  const isOlder = (/** @type {string} */ id) => !(touched.get(id) || { isMade: true }).isMade;
  const roots = new Set();
  /** Those in a root's export. One search finds them all, where each would ask for all its ancestors. */
  const covered = new Set();
  for (const touch of wanted) {
    if (covered.has(touch.thing) || comparison.taken.has(touch.thing.id)) continue;
    if (isGone(touch.thing)) {
      journal.unrecorded.delete(touch);
      continue;
    }
    let root = touch.thing;
    const around = "parent" in root ? unlessUnreadable(root, () => ancestorsOf(root)) : [];
    for (const layer of around || []) {
      if (isOlder(layer.id)) break;
      if (wanted.has(/** @type {Touch} */ (touched.get(layer.id)))) root = layer;
    }
    if (!around || roots.has(root)) continue;
    roots.add(root);
    const inside = wanted.size > 1 ? layersInside(root) : [];
    if (!inside.some(({ id }) => isOlder(id))) for (const layer of inside) covered.add(layer);
  }
  // Together, so that nobody can edit between them.
  await Promise.all([...roots].map((root) => comparison.addTree(root)));
  if (withOrders) comparison.compareOrders();
  return comparison;
}

/** New fingerprints of what a call made (`taken`), and the fields in which they differ from the old (`altered`). */
export class MadeComparison {
  /** @param {Journal} journal */
  constructor(journal) {
    this.journal = journal;
    /** @type {Map<string, Fingerprint>} */
    this.taken = new Map();
    /** @type {Map<string, string[]>} */
    this.altered = new Map();
    /** @type {Map<string, string[]>} of fingerprints in doubt, the fields that may hold an edit */
    this.doubted = new Map();
    /** @type {Map<any, number>} by a layer's JSON, the clock of the last write that can have arranged it or its content */
    this.writtenWithin = new Map();
    this.sourceWrittenAt = -1;
    this.reader = new UnexportedReader(journal);
    /** To take what an export lacks as unchanged spares many calls into Figma for each layer. */
    this.skipsOptions = false;
    /** @type {Map<string, any>} by id, the layers inside made ones that the call did not touch, as in a copy */
    this.untouched = new Map();
    /** @type {Map<string, {siblings: any[], indexes: Map<any, number>}>} by the id of a parent */
    this.siblings = new Map();
  }

  /**
   * @param {any} json
   * @param {string[]} overridden its properties that an instance around it overrides
   * @returns {Fields} what the export lacks of a layer
   */
  unexportedOf(json, overridden) {
    const { touched, fingerprints } = this.journal;
    const touch = touched.get(json.id);
    const layer = touch ? touch.thing : this.untouched.get(json.id);
    if (json.id[0] === "I") {
      const modes = json.children && layer && !this.skipsOptions ? readFields(layer, ["explicitVariableModes"]) : {};
      return Object.assign(overriddenSettingsOf(json, overridden), modes);
    }
    if (!layer || this.skipsOptions)
      return Object.assign({}, (fingerprints.get(json.id) || {}).unexported, layer && typeSettingsOf(json, layer));
    if (!(touch && touch.isBlank) && !("parent" in layer)) return {};
    const isInstance = json.type === "INSTANCE";
    if ((json.children || []).some((/** @type {any} */ { id, children }) => (isInstance ? children : !touched.has(id))))
      for (const child of isInstance ? layersInside(layer) : layer.children) this.untouched.set(child.id, child);
    return this.reader.read(json, layer);
  }

  /** @param {any} root */
  async addTree(root) {
    const at = this.journal.clock;
    const outer = "parent" in root && root.parent;
    // A collaborator can have moved it to a page that is not loaded here.
    if (outer && cachedType(outer) === "PAGE" && outer !== figma.currentPage) await outer.loadAsync();
    const parent = outer
      ? copyOfFields(
          outer,
          ["id", "type", "layoutMode", "absoluteBoundingBox"].filter((name) => name in outer),
        )
      : {};
    const exported =
      outer && "exportAsync" in root && (await root.exportAsync({ format: "JSON_REST_V1" }).catch(() => null));
    if (!exported && isGone(root)) return;
    const json = exported ? exported.document : readAsExport(root);
    this.noteWrites(json);
    this.writtenWithin.set(parent, at);
    const old = this.journal.fingerprints.get(json.id);
    const now = { json, parent, at, isInherited: false };
    // An export has the box around a layer, which changes when a layer around it is turned.
    const around = outer && this.journal.writeNames.has("rotation") && !isGone(root) ? ancestorsOf(root) : [];
    const turns = around
      .map(({ id }) => this.journal.touched.get(id))
      .map((touch) => (touch && touch.writes.get("rotation")) || 0);
    this.addLayer(now, Math.max(0, ...turns), null);
    if (outer && !isGone(root) && !isGone(outer)) this.compareNeighbours(root, outer, now, old);
  }

  /**
   * A layer that someone gives another place among its siblings passes one of its neighbours.
   * @param {any} root
   * @param {any} parent
   * @param {Fingerprint} now
   * @param {Fingerprint} [old]
   */
  compareNeighbours(root, parent, now, old) {
    const { id } = now.parent;
    const { touched, isClosed } = this.journal;
    const around = touched.get(id);
    if (around && around.isMade) return;
    let known = this.siblings.get(id);
    if (!known) {
      const siblings = /** @type {any[]} */ (parent.children);
      this.siblings.set(id, (known = { siblings, indexes: new Map(siblings.map((layer, at) => [layer, at])) }));
    }
    const { siblings, indexes } = known;
    const index = Number(indexes.get(root));
    now.neighbours = [siblings[index - 1], siblings[index + 1]];
    if (!old || !old.neighbours || (!isClosed && this.journal.clock > old.at)) return;
    const [below, above] = old.neighbours.map((layer) => Number(indexes.get(layer)));
    if (below > index || above < index) this.altered.set(root.id, ["parent", ...(this.altered.get(root.id) || [])]);
  }

  /**
   * Fills `writtenWithin` for a tree.
   * @param {any} json
   * @returns {number}
   */
  noteWrites(json) {
    const touch = this.journal.touched.get(json.id);
    let at = 0;
    for (const [write, time] of touch ? touch.writes : [])
      if (!COSMETIC_PROPS.includes(write) && !PAINT_SETTER.test(write)) at = Math.max(at, time);
    for (const child of json.children || []) at = Math.max(at, this.noteWrites(child));
    this.writtenWithin.set(json, at);
    return at;
  }

  /**
   * @param {Fingerprint} now
   * @param {number} arrangedAt the clock of the last write around it that can have moved or resized it
   * @param {Map<string, string[]> | null} overridden within an instance, the overridden properties of each layer
   */
  addLayer(now, arrangedAt, overridden) {
    const { json, parent, at } = now;
    const { touched, fingerprints } = this.journal;
    const [touch, old] = [touched.get(json.id), fingerprints.get(json.id)];
    if (touch && !touch.isMade) return;
    if (json.overrides) {
      overridden = new Map(overridden || []);
      for (const { id, overriddenFields } of json.overrides) overridden.set(id, overriddenFields);
    }
    now.overrides = (overridden && overridden.get(json.id)) || [];
    now.unexported = this.unexportedOf(json, now.overrides);
    if (GROUP_TYPE.test(parent.type) || parent.layoutMode === "GRID") {
      arrangedAt = Math.max(arrangedAt, Number(this.writtenWithin.get(parent)));
    }
    this.taken.set(json.id, now);
    const oldParent = fingerprints.get(parent.id);
    const cameWithParent = !oldParent || (json.id[0] === "I" && parent.type !== "SLOT");
    const instance = !old && !touch && now.overrides.length > 0 && fingerprints.get(outermostInstanceId(json.id));
    if (!old && !touch && !cameWithParent) this.altered.set(json.id, ["created"]);
    // A layer that its main component has gained since can hold someone's overrides.
    else if (instance && !this.follows(Object.assign({}, instance, { json }), "children", false))
      this.altered.set(json.id, now.overrides);
    else if (old && mayDiffer(old, now)) {
      const isArranged = Math.max(arrangedAt, Number(this.writtenWithin.get(json))) > old.at;
      const writes = touch ? [...touch.writes].filter(([, time]) => time > old.at).map(([write]) => write) : [];
      const isNewlyOverridden = old.isInherited && !touch;
      const isOwn = (/** @type {string} */ field) => isNewlyOverridden || holdsOverrideOf(now, field);
      // An async write lands during a pause, where it must not explain an edit.
      const direct = writes.filter((write) => !write.endsWith("Async"));
      const changed = differingKeys(fingerprintFields(old), fingerprintFields(now)).filter(
        (field) =>
          !(field === "name" && old.json.name === json.name) && !writes.some((write) => replaces(write, field)),
      );
      const fields = changed.filter(
        (field) =>
          !(isArranged && ARRANGED_FIELD.test(field) && (field !== "parent" || fingerprints.has(old.parent.id))) &&
          !mayHaveWritten(direct, field) &&
          !this.follows(old, field, isOwn(field)),
      );
      if (fields.length) this.altered.set(json.id, fields);
      const isInDoubt = old.pauses !== this.journal.pauses;
      const doubts = isInDoubt ? changed.filter((field) => !this.hidesNoEdit(old, json, field, isOwn(field))) : [];
      if (doubts.length) this.doubted.set(json.id, doubts);
    }
    for (const [write, time] of touch ? touch.writes : []) {
      if (write !== "children" && !PLAIN_FIELD.test(write) && !PAINT_SETTER.test(write))
        arrangedAt = Math.max(arrangedAt, time);
    }
    if (json.type === "SLOT") overridden = null;
    for (const child of json.children || []) {
      const isInherited = Boolean(overridden && !overridden.has(child.id)) && child.type !== "SLOT";
      this.addLayer({ json: child, parent: json, at, isInherited }, arrangedAt, overridden);
    }
  }

  /**
   * Whether a field differs only by what has been added to it, or by what it inherits.
   * @param {Fingerprint} old
   * @param {Record<string, any>} json
   * @param {string} field
   * @param {boolean} isOverride
   */
  hidesNoEdit(old, json, field, isOverride) {
    if (field === "componentPropertyDefinitions")
      return Object.entries(old.json[field] || {}).every(
        ([key, was]) => comparable((json[field] || {})[key]) === comparable(was),
      );
    if (json.id[0] === "I") return !isOverride;
    if (field !== "children")
      return (
        Boolean(this.writtenStyleOf(json.id, field)) ||
        (Boolean(json.collection) && !(field in json && field in old.json))
      );
    const { moved, touched } = this.journal;
    const isMoved = (/** @type {string} */ id) =>
      moved.has(id) || Number(touched.has(id) && /** @type {Touch} */ (touched.get(id)).writes.get("parent")) > old.at;
    return !displacedIn(
      idsOfLayers(old.json.children || []).filter((id) => !isMoved(id)),
      idsOfLayers(json.children || []),
    ).length;
  }

  /**
   * Whether the field can have changed by a later write of the call to a component, style or variable, or an instance.
   * @param {Fingerprint} old
   * @param {string} field
   * @param {boolean} isOverride which no write to a component, style or variable explains
   */
  follows({ json, at }, field, isOverride) {
    const { touched } = this.journal;
    const owner = touched.get(json.collection || outermostInstanceId(json.id));
    const isPart = Boolean(json.collection) || json.id[0] === "I";
    if (isPart && owner && owner.at > at) return true;
    const style = this.writtenStyleOf(json.id, field);
    if (style && style.at > at) return true;
    if (json.collection || isOverride || !followsSource(json, field)) return false;
    if (this.sourceWrittenAt < 0) {
      const newestFirst = [...touched.values()].filter((touch) => touch.at > 0).sort((a, b) => b.at - a.at);
      const source = newestFirst.find(({ thing }) => !isGone(thing) && unlessUnreadable(thing, () => isSource(thing)));
      this.sourceWrittenAt = source ? source.at : 0;
    }
    return this.sourceWrittenAt > at;
  }

  /**
   * An export may not name a layer's styles, so the layer is asked.
   * @param {string} id of a layer that has been compared
   * @param {string} field
   * @returns {Touch | undefined} of the style that gives the field its value, if the call wrote to that style
   */
  writtenStyleOf(id, field) {
    const { touched } = this.journal;
    const layer = (touched.get(id) || {}).thing || this.untouched.get(id);
    const slot = Object.values(STYLE_SLOTS).find(({ values }) => field === (values || "style"));
    return layer && slot && !isGone(layer) && slot.field in layer ? touched.get(layer[slot.field]) : undefined;
  }

  /** Finds the moved layers that someone has since given another place among their siblings. */
  compareOrders() {
    const { orders, moved, touched } = this.journal;
    let movedAt = 0;
    for (const id of orders.size ? moved.keys() : [])
      movedAt = Math.max(movedAt, Number(/** @type {Touch} */ (touched.get(id)).writes.get("parent")));
    for (const [parent, { ids, at }] of orders) {
      if (movedAt > at || isGone(parent)) continue;
      for (const id of displacedIn(ids, idsOfLayers(parent.children)))
        if (moved.has(id)) this.altered.set(id, ["parent"]);
    }
  }
}

/**
 * @param {Fingerprint} fingerprint
 * @param {string} field
 * @returns {boolean} whether an instance has a value of its own there, which comes from no property, style or variable
 */
function holdsOverrideOf({ json, overrides = [] }, field) {
  const isTied = json.componentPropertyReferences || followsBinding(json, field);
  return !isTied && overrides.some((name) => name === field || (/Radi/.test(name) && /Radi/.test(field)));
}

/**
 * @param {string[]} old ids in order
 * @param {string[]} present
 * @returns {string[]} those that have another index among the ids that are in both lists
 */
export function displacedIn(old, present) {
  const [then, now] = [new Set(old), new Set(present)];
  const staying = present.filter((id) => then.has(id));
  return old.filter((id) => now.has(id)).filter((id, index) => staying[index] !== id);
}

/**
 * @param {string} id
 * @returns {string} that of the outermost instance around the layer, or else its own
 */
export function outermostInstanceId(id) {
  return id.replace(/^I([^;]+);.*/, "$1");
}

/**
 * @param {any} thing
 * @returns {boolean} whether other layers may follow it: a style, a variable, or a component or part of one
 */
export function isSource(thing) {
  return !("parent" in thing) || cachedType(thing) === "COMPONENT_SET" || Boolean(enclosingComponent(thing));
}

/**
 * @param {Record<string, any>} json
 * @param {string} field
 * @returns {boolean} whether a change of a component, style or variable can show in that field
 */
function followsSource(json, field) {
  if (/^(locked|parent|[xy]|constraints)$/.test(field)) return json.id[0] === "I";
  if (json.id[0] === "I" || json.collection || json.componentPropertyReferences) return true;
  // The variants of a set name each other and define its properties.
  if (json.type === "INSTANCE" || (/^COMPONENT/.test(json.type) && /^(name|component)/.test(field))) return true;
  return followsBinding(json, field);
}

/**
 * @param {Record<string, any>} json
 * @param {string} field
 * @returns {boolean} whether a change of a style or variable that the layer uses can show in that field
 */
function followsBinding(json, field) {
  // A bound colour is not compared.
  const bound = Object.keys(json.boundVariables || {}).filter((name) => name !== "fills" && name !== "strokes");
  if (!PLAIN_FIELD.test(field)) return bound.length > 0 || Boolean(json.styles);
  return (
    bound.includes(field === "name" ? "characters" : field) ||
    Boolean(json.styles && field.endsWith("s") && field !== "characters")
  );
}
