// What a call has done to the document, and how to take it back. Every write tells the journal
// first. A "thing" is a layer, page, style, variable or collection.

/** @typedef {{readonly id: string, remove(): void}} Thing */

/**
 * @typedef {object} Touch
 * @property {any} thing
 * @property {boolean} isNew made by this call, or inside a layer that was
 * @property {boolean} [wasThere] it is from before the call
 * @property {Set<string>} writes the properties and methods used; "*" if that is not known
 */

/**
 * @typedef {object} Journal
 * @property {Map<string, Touch>} touched by id
 * @property {Array<{reverse?: () => any, created?: Thing, irreversible?: string}>} entries in order
 * @property {Map<string, Thing>} doomed deletions that wait until the end
 * @property {Map<string, SceneNode>} moved layers from before the call that it gave another place
 * @property {Set<string>} born the layers that came inside a new one, as in a clone
 * @property {Map<string, Place>} places by the id of a parent
 * @property {number} partStart the first entry since `journalMark`
 * @property {Set<string>} hugsChecked frames whose size needs no further keeping
 * @property {Set<string>} rowsChecked likewise, for the rows of a grid
 * @property {Map<SceneNode, BaseNode[]>} componentHomes the parents that a layer has had, the first in a main component
 * @property {Touch[]} fresh the touches that are new
 * @property {Map<string, Record<string, string> | null>} written by id, the self-contained properties as the call left them
 * @property {Set<string>} lapsed layers that left `written` at a write which may have changed any of them
 * @property {Set<string>} overruled "id name" of those that someone has changed since
 * @property {Map<string, number>} editedByOthers by id, in how many pauses someone has changed it, or something in it
 * @property {number} plannedLayers how many its plans make in all, which is known before they are made
 * @property {number} underWay how many pieces of work may be writing without telling it each time
 * @property {() => void} noteActivity set by the transaction
 * @property {(() => void) | null} beforeWrite set by the transaction
 */

/** @type {WeakMap<Call, Journal>} */
const JOURNALS = new WeakMap();

/**
 * The journal belongs to the call object, so pass that on and never a copy.
 * @param {Call} call
 * @returns {Journal}
 */
function journalOf(call) {
  let journal = JOURNALS.get(call);
  if (!journal) {
    journal = {
      touched: new Map(),
      entries: [],
      doomed: new Map(),
      moved: new Map(),
      born: new Set(),
      places: new Map(),
      partStart: 0,
      hugsChecked: new Set(),
      rowsChecked: new Set(),
      componentHomes: new Map(),
      fresh: [],
      written: new Map(),
      lapsed: new Set(),
      overruled: new Set(),
      editedByOthers: new Map(),
      plannedLayers: 0,
      underWay: 0,
      noteActivity: () => {},
      beforeWrite: null,
    };
    JOURNALS.set(call, journal);
  }
  return journal;
}

/**
 * Say that `thing` is about to change. The functions below do this themselves.
 * @param {Call} call
 * @param {{readonly id: string}} thing
 * @param {string} [write] the Plugin API property or method; without it, anything in or under `thing` may change
 * @returns {Touch}
 */
function journalTouch(call, thing, write) {
  const journal = journalOf(call);
  if (journal.beforeWrite) journal.beforeWrite();
  let touch = journal.touched.get(thing.id);
  if (touch && touch.isNew && touch.writes.has("*") && write !== "addComponentProperty") return touch;
  if (!touch) {
    const isNew = isNewInCall(call, thing);
    touch = { thing, isNew, wasThere: !isNew && !journal.born.has(thing.id), writes: new Set() };
    journal.touched.set(thing.id, touch);
    if (touch.isNew) journal.fresh.push(touch);
    // The bounds of a group follow what is in it, at any depth.
    const group = !isNew && "parent" in thing && placeIn(journal, thing.parent).group;
    if (group) journalTouch(call, group, "children");
    const hasConnectors = !isNew && "attachedConnectors" in thing && figma.editorType === "figjam";
    for (const connector of hasConnectors ? /** @type {any} */ (thing).attachedConnectors : []) {
      journalTouch(call, connector, "connectorEnd");
    }
  }
  const watch = touch.wasThere && PAUSE_WATCHES.get(call);
  if (watch) watch.beforeOldWrite(touch, write || "*");
  touch.writes.add(write || "*");
  if (!touch.isNew) watchWritten(journal, touch, write || "*");
  if (!touch.isNew && /^(children|grid|layoutMode)/.test(write || "")) journalGridRows(call, thing);
  if (!touch.isNew && write === "children") journalIdleHug(call, thing);
  return touch;
}

/**
 * @param {Call} call
 * @param {any} thing
 * @returns {boolean}
 */
function isNewInCall(call, thing) {
  const journal = journalOf(call);
  if (!journal.fresh.length) return false;
  // Writes to a new layer follow this question, and are not announced.
  resumeWriting(call);
  return isMadeIn(journal, thing);
}

/**
 * @param {Journal} journal
 * @param {any} thing
 */
function isMadeIn(journal, thing) {
  for (let at = thing; at; at = "parent" in at ? at.parent : null) {
    const touch = journal.touched.get(at.id);
    if (touch) return touch.isNew;
  }
  return false;
}

/**
 * Start a part of the call that can be rolled back alone. What was made before it is no longer new.
 * @param {Call} call
 * @returns {number} for `reverseEntries`
 */
function journalMark(call) {
  const journal = journalOf(call);
  for (const touch of journal.fresh.splice(0)) touch.isNew = false;
  journal.moved.clear();
  journal.hugsChecked.clear();
  journal.rowsChecked.clear();
  journal.componentHomes.clear();
  return (journal.partStart = journal.entries.length);
}

/**
 * Call it straight after creating, cloning or instantiating. Later writes to `thing` need no journal.
 * @template {Thing} T
 * @param {Call} call
 * @param {T} thing
 * @param {string} [emptyType] the type of a layer that comes with none inside, which spares asking Figma for either
 * @returns {T}
 */
function journalCreated(call, thing, emptyType) {
  const journal = journalOf(call);
  const touch = { thing, isNew: true, writes: new Set(["*"]) };
  const isKnown = journal.touched.has(thing.id);
  journal.touched.set(thing.id, touch);
  journal.fresh.push(touch);
  journal.entries.push({ created: thing });
  if (emptyType) LASTING_TYPES.set(thing, emptyType);
  else if (!isKnown)
    for (const inner of /** @type {any} */ (thing).type === "INSTANCE" ? [] : layersInside(thing)) {
      // A new group holds older layers.
      const isOlder = journal.moved.size && ancestorsOf(inner).some(({ id }) => journal.moved.has(id));
      if (!isOlder) journal.born.add(inner.id);
    }
  if (journal.beforeWrite) journal.beforeWrite();
  return thing;
}

/**
 * @param {any} thing
 * @returns {BaseNode[]}
 */
function layersInside(thing) {
  try {
    return layersBelow(thing, null);
  } catch (_unloadedPage) {
    return [];
  }
}

/**
 * Call it before the write. Reversals run last first, and may be async. One may run although its write failed.
 * @param {Call} call
 * @param {{readonly id: string}} thing
 * @param {() => any} reverse
 * @param {string} [write] as for `journalTouch`
 */
function journalReversal(call, thing, reverse, write) {
  journalTouch(call, thing, write);
  journalOf(call).entries.push({ reverse: () => isGone(thing) || reverse() });
}

/**
 * Keep a property's value before it is assigned, with the style that the assignment would detach.
 * @param {Call} call
 * @param {any} thing
 * @param {string} name
 */
function journalProperty(call, thing, name) {
  if (journalTouch(call, thing, name).isNew) return;
  const old = thing[name];
  if (old === figma.mixed && !MIXED_PARTS[name]) {
    journalIrreversible(call, `set ${name} of ${thingLabel(thing)}`, []);
  } else if (old === figma.mixed) {
    for (const part of MIXED_PARTS[name]) journalProperty(call, thing, part);
  } else {
    const [styleField, applyStyle] = STYLE_BEHIND[name] || [];
    const style = styleField && styleField in thing ? thing[styleField] : "";
    const bound = "setBoundVariable" in thing && thing.boundVariables ? thing.boundVariables[name] : null;
    const { overruled, editedByOthers } = journalOf(call);
    const key = `${thing.id} ${name}`;
    const [isTheirs, edits] = [overruled.has(key), editedByOthers.get(thing.id)];
    const reverse = async () => {
      if (isGone(thing) || (isTheirs ? editedByOthers.get(thing.id) !== edits : overruled.has(key))) return;
      if (JSON.stringify(thing[name]) !== JSON.stringify(old)) thing[name] = old;
      if (style && thing[styleField] !== style) await thing[applyStyle](style);
      if (bound && bound.id) thing.setBoundVariable(name, await figma.variables.getVariableByIdAsync(bound.id));
    };
    journalOf(call).entries.push({ reverse });
  }
}

/** @type {Record<string, string[]>} */
const MIXED_PARTS = {
  cornerRadius: ["topLeftRadius", "topRightRadius", "bottomRightRadius", "bottomLeftRadius"],
  strokeWeight: ["strokeTopWeight", "strokeRightWeight", "strokeBottomWeight", "strokeLeftWeight"],
};

/** @type {Record<string, string[]>} */
const STYLE_BEHIND = {
  fills: ["fillStyleId", "setFillStyleIdAsync"],
  strokes: ["strokeStyleId", "setStrokeStyleIdAsync"],
  effects: ["effectStyleId", "setEffectStyleIdAsync"],
  layoutGrids: ["gridStyleId", "setGridStyleIdAsync"],
};

/**
 * Journal a property and assign it.
 * @param {Call} call
 * @param {any} thing
 * @param {string} name
 * @param {any} value
 */
function journalSet(call, thing, name, value) {
  journalProperty(call, thing, name);
  thing[name] = value;
}

/**
 * Delete `thing` once all else has succeeded, since nothing can bring it back with its id.
 * @param {Call} call
 * @param {Thing} thing
 */
function journalDelete(call, thing) {
  const journal = journalOf(call);
  if (journal.doomed.has(thing.id)) return;
  journal.doomed.set(thing.id, thing);
  journal.entries.push({ reverse: () => journal.doomed.delete(thing.id) });
  // A script goes on to look at the document, and expects it to be gone.
  if (call.access === "script") applyDeletions(call);
}

/**
 * @param {Call} call
 * @param {any} thing
 * @returns {boolean} whether it, or a layer around it, waits to be deleted
 */
function isDoomed(call, thing) {
  const { doomed } = journalOf(call);
  for (let at = doomed.size ? thing : null; at; at = "parent" in at ? at.parent : null) {
    if (doomed.has(at.id)) return true;
  }
  return false;
}

/**
 * The transaction calls this at the end. An op that is a whole call may do so earlier, to read back the result.
 * @param {Call} call
 */
function applyDeletions(call) {
  const journal = journalOf(call);
  for (const thing of journal.doomed.values()) {
    if (!isGone(thing)) journalAttempt(call, `deleted ${thingLabel(thing)}`, [thing], () => thing.remove());
    journal.doomed.delete(thing.id);
  }
}

/**
 * Call it before a step that only Figma's undo can take back. Pass any layer that it makes to `journalCreated`.
 * @param {Call} call
 * @param {string} description in the past tense, such as `flattened "Icon" (1:2)`
 * @param {ReadonlyArray<{readonly id: string}>} things what it changes or consumes
 */
function journalIrreversible(call, description, things) {
  for (const thing of things) touchWithin(call, thing);
  journalOf(call).entries.push({ irreversible: description });
}

/**
 * `journalIrreversible` around one call into Figma, which is taken to have done nothing if it throws.
 * @template T
 * @param {Call} call
 * @param {string} description
 * @param {ReadonlyArray<{readonly id: string}>} things
 * @param {() => T} step
 * @returns {T}
 */
function journalAttempt(call, description, things, step) {
  for (const thing of things) touchWithin(call, thing);
  const value = step();
  journalOf(call).entries.push({ irreversible: description });
  return value;
}

/**
 * A step that uses up layers, which is irreversible unless the call made them all.
 * @template T
 * @param {Call} call
 * @param {string} verb in the past tense
 * @param {any[]} things
 * @param {() => T} run
 * @returns {T}
 */
function journalConsuming(call, verb, things, run) {
  const older = things.filter((thing) => !isNewInCall(call, thing) || holdsOtherWork(call, thing));
  if (older.length) return journalAttempt(call, `${verb} ${older.slice(0, 5).map(thingLabel).join(", ")}`, things, run);
  for (const thing of things) touchWithin(call, thing);
  return run();
}

/**
 * @param {Call} call
 * @param {SceneNode} group
 * @param {() => SceneNode[]} ungroup
 */
function journalUngrouping(call, group, ungroup) {
  const freed = journalConsuming(call, "ungrouped", [group], ungroup);
  for (const child of freed) if (isNewInCall(call, child)) journalCreated(call, child);
  return freed;
}

/**
 * Touches what goes with a layer when it goes, because by then it cannot be listed.
 * @param {Call} call
 * @param {any} thing
 */
function touchWithin(call, thing) {
  journalTouch(call, thing);
  if (!("parent" in thing)) return;
  for (const inner of thing.type === "PAGE" ? [] : layersInside(thing))
    unlessLost(inner, () => journalTouch(call, inner));
  journalGroupsFrom(call, thing.parent);
}

/** @type {WeakMap<object, string>} */
const LASTING_TYPES = new WeakMap();

/**
 * A thing's type never changes, and each reading of it is a call into Figma.
 * @param {any} thing
 * @returns {string}
 */
function lastingType(thing) {
  let type = LASTING_TYPES.get(thing);
  if (!type) LASTING_TYPES.set(thing, (type = String(thing.type)));
  return type;
}

/** @param {any} thing */
function isGone(thing) {
  try {
    if (!("removed" in thing)) return typeof thing.name !== "string";
    // Figma keeps a deleted component for its instances, outside the tree.
    return thing.removed || (lastingType(thing).startsWith("COMPONENT") && !thing.parent && !thing.remote);
  } catch (_removed) {
    return true;
  }
}

/** @param {any} thing */
function thingLabel(thing) {
  return isGone(thing) ? thing.id : `"${thing.name.slice(0, 60)}" (${thing.id})`;
}
