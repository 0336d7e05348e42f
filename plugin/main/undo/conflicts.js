// Finds what someone else has changed of all that undoing a call would take back. Where several calls are undone at
// once, the older ones are checked while the edits of the newer ones are still in the file.

import { isInFlow } from "../layers/auto-layout.js";
import { COSMETIC_PROPS } from "../layers/properties.js";
import { cachedType, isGone } from "../layers/things.js";
import { idsOfLayers } from "../layers/tree.js";
import { ARRANGED_FIELD, BOX_PROPERTY, TEXT_FIELD, changedFields, mayHaveChanged, mayHaveWritten } from "./fields.js";
import { isGrouped } from "./geometry.js";
import { isVariableId } from "./journal.js";
import { compareMade, fingerprintFields, followsSource, isSource } from "./made.js";
import { inheritanceOf, isOverridden } from "./overrides.js";
import { findConflicts, isLeftGone } from "./rollback.js";
import { findUses } from "./uses.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Journal, Touch } from "./journal.js" */
/** @import { Fingerprint } from "./made.js" */
/** @import { WrittenValue } from "./values.js" */

/** @typedef {Map<string, string[]>} Conflicts by a thing's id, the fields that someone has changed */
/** @typedef {Pick<Journal, "touched" | "fingerprints">} Writes */

/**
 * @param {Journal} journal of a call that has ended
 * @param {Journal[]} [newer] calls whose new and moved layers are left out of lists of children
 * @returns {Promise<Conflicts>} how the file differs from what that call left
 */
export async function conflictsOfCall(journal, newer = []) {
  const { altered, taken } = await compareMade(journal);
  const { entries, fingerprints, alterations } = journal;
  for (const { created } of entries) {
    const left = created && !taken.has(created.id) && fingerprints.get(created.id);
    if (left && !isLeftGone(journal, created.id) && !fingerprints.has(left.parent.id))
      altered.set(created.id, ["deleted"]);
  }
  /** @param {Fingerprint | undefined} fingerprint */
  const childrenIn = (fingerprint) =>
    String(
      idsOfLayers((fingerprint && fingerprint.json.children) || []).filter(
        (id) => !newer.some((later) => hasPlaced(later, id)),
      ),
    );
  for (const [id, fields] of newer.length ? altered : []) {
    if (childrenIn(fingerprints.get(id)) === childrenIn(taken.get(id)))
      altered.set(
        id,
        fields.filter((field) => field !== "children"),
      );
  }
  for (const [id, fields] of alterations) altered.set(id, fields.concat(altered.get(id) || []));
  return findConflicts(journal, entries, altered);
}

/**
 * @param {Call} call the one that is running
 * @param {Journal} journal of the call to undo
 * @param {Journal[]} newer the calls that will be undone before it, oldest first
 * @param {Set<WrittenValue>} [tried] those of their values that are taken back on trial
 * @returns {Promise<Conflicts>} those that will be there once `newer` are undone
 */
export async function conflictsOfUndo(call, journal, newer, tried = new Set()) {
  const conflicts = await findUses(call, journal, journal.entries, newer);
  /** @type {(id: string, fields: string[], causes: Writes[]) => void} */
  const add = (id, fields, causes) => {
    const lasting = fields.filter((field) => !causes.some((later) => mayHaveCaused(later, journal, id, field)));
    if (lasting.length) conflicts.set(id, lasting.concat(conflicts.get(id) || []));
  };
  const standing = newer.map((later) => withoutTried(later, tried));
  for (const [id, fields] of await withoutInherited(journal, await conflictsOfCall(journal, newer)))
    add(id, fields, standing);
  // Where a newer call's value is still in the file, what that call found there is what will come back.
  newer.forEach((later, at) => {
    for (const [id, touch] of later.touched) {
      const values = touch.isMade || touch.isGone ? [] : [...touch.values.values()];
      values.forEach((value, index) => {
        /** @param {string} field */
        const wasFirst = (field) =>
          !mayHaveChanged(touch, field, values.slice(0, index)) && !mayHaveReached(later, journal, id, field);
        if (!tried.has(value) || !journal.fingerprints.has(id))
          add(id, fieldsFoundChanged(journal, value).filter(wasFirst), newer.slice(0, at));
      });
    }
  });
  return conflicts;
}

/**
 * @param {Journal} journal
 * @param {Set<WrittenValue>} tried
 * @returns {Writes} those that are still in the file
 */
function withoutTried({ touched, fingerprints }, tried) {
  const standing = new Map();
  for (const [id, touch] of touched) {
    const values = new Map([...touch.values].filter(([, value]) => !tried.has(value)));
    const isTried = touch.values.size > 0 && !values.size;
    const writes = isTried ? new Map([...touch.writes].filter(([write]) => write === "children")) : touch.writes;
    if (writes.size) standing.set(id, Object.assign({}, touch, { values, writes }));
  }
  return { touched: standing, fingerprints };
}

/**
 * @param {string} id
 * @returns {string} that of the outermost instance around the layer, or else its own
 */
function ownerOf(id) {
  return id.replace(/^I([^;]+);.*/, "$1");
}

/**
 * An edit of a main component shows in a new instance, but removing the instance loses none of it.
 * @param {Journal} journal
 * @param {Conflicts} conflicts
 * @returns {Promise<Conflicts>}
 */
async function withoutInherited({ fingerprints, touched }, conflicts) {
  /** @type {Map<string, (id: string, field: string) => boolean>} */
  const inheritances = new Map();
  for (const [id, fields] of conflicts) {
    const owner = ownerOf(id);
    const [made, touch] = [fingerprints.get(owner), touched.get(owner)];
    if (!made || made.json.type !== "INSTANCE" || fields.some((field) => /^(created|deleted)$/.test(field))) continue;
    const instance = touch ? touch.thing : await figma.getNodeByIdAsync(owner).catch(() => null);
    if (!instance || isGone(instance)) continue;
    const isInherited = inheritances.get(owner) || (await inheritanceOf(instance));
    inheritances.set(owner, isInherited);
    const own = fields.filter((field) => !isInherited(id, field));
    conflicts.set(id, own);
  }
  return conflicts;
}

/**
 * @param {Journal} earlier
 * @param {WrittenValue} value of a later call
 * @returns {string[]} the fields that the later call found to be other than the earlier call left them
 */
function fieldsFoundChanged(earlier, value) {
  const { id } = value.touch.thing;
  const [touch, made] = [earlier.touched.get(id), earlier.fingerprints.get(id)];
  if (made) return differencesFromExport(made, value);
  const own = touch && touch.values.get(value.name);
  return own && !own.isOverruled
    ? changedFields(own).filter((field) => own.written[field] !== value.before[field])
    : [];
}

/**
 * For the values that cannot be taken back on trial.
 * @param {Fingerprint} made
 * @param {WrittenValue} value
 * @returns {string[]} the fields that, as they were before the write, are known not to match the fingerprint
 */
function differencesFromExport(made, value) {
  const [{ json, parent }, { name, before }] = [made, value];
  const left = fingerprintFields(made);
  if (name === "geometry") {
    // An export gives the box around a rotated layer, and places a group's layers within the group.
    const hasBox = !json.rotation && !parent.rotation && !/GROUP|BOOLEAN/.test(parent.type);
    return Object.keys(before).filter((field) => {
      const found = parseInt(before[field]);
      if (field === "axes") return Math.abs(Math.abs(found) / 1e4 - Math.abs(Math.cos(json.rotation || 0))) > 0.001;
      if (field === "parent") return left.parent !== before.parent;
      if (!hasBox || !left[field] || !BOX_PROPERTY.test(field)) return false;
      return /^(HUG|FILL)$/.test(before[field]) || Math.abs(parseInt(left[field]) - found) > 1;
    });
  }
  // What has no export is kept as the Plugin API gives it.
  if (!("absoluteBoundingBox" in json)) return changedFields(value).filter((field) => json[field] !== before[field]);
  if (!name.startsWith("componentPropert")) return [];
  const [first] = json.children || [];
  const fields = before.component && first && before.component !== first.id ? ["component"] : [];
  for (const property of ["componentProperties", "componentPropertyDefinitions"]) {
    if (property === "componentProperties" ? !before.component : name.endsWith("References")) continue;
    /** @type {(entry: any) => string} */
    const valueOf = (entry) => String(entry && ("value" in entry ? entry.value : entry.defaultValue));
    const exported = json[property] || {};
    const found = Object.keys(before).filter((field) => field.startsWith(property + " "));
    for (const field of found) {
      const entry = exported[field.slice(property.length + 1)];
      // An instance gets a new property from its main component.
      if ((entry || !before.component) && valueOf(entry) !== valueOf(JSON.parse(before[field]))) fields.push(property);
    }
  }
  return fields;
}

/**
 * @param {Writes} journal
 * @param {string} id
 * @returns {boolean} whether the call made, moved or deleted that layer
 */
function hasPlaced({ touched, fingerprints }, id) {
  const touch = touched.get(id);
  return fingerprints.has(id) || Boolean(touch && (touch.isMade || touch.isGone || touch.writes.has("parent")));
}

/**
 * Whether a later call may be why a field is not as an earlier one left it.
 * @param {Writes} later
 * @param {Journal} earlier
 * @param {string} id
 * @param {string} field
 */
function mayHaveCaused(later, earlier, id, field) {
  const touch = later.touched.get(id);
  if (later.fingerprints.has(id) || (touch && touch.isGone)) return true;
  if (touch && field !== "children") {
    const isOwnOverride = field !== "name" && keepsOverride(earlier, id, field);
    if (!isOwnOverride && touch.writes.has("*") && mayHaveWritten([...touch.writes.keys()], field)) return true;
    const values = [...touch.values.values()].filter(({ name }) => !isOwnOverride || !/^(comp|contents)/.test(name));
    if (mayHaveChanged(touch, field, values)) return true;
    if (ARRANGED_FIELD.test(field) && hasPlaced(later, id)) return true;
  }
  return mayHaveReached(later, earlier, id, field);
}

/**
 * An override keeps a field of a new instance from following its main component, and outlasts a swap.
 * @param {Journal} journal which made the instance
 * @param {string} id
 * @param {string} field
 */
function keepsOverride({ touched }, id, field) {
  const { thing: owner, isMade } = touched.get(ownerOf(id)) || {};
  if (!isMade || isGone(owner) || cachedType(owner) !== "INSTANCE" || field.startsWith("component")) return false;
  if (id === owner.id && /^(locked|[xy]|constraints)$/.test(field)) return true;
  return isOverridden({ id }, field, [owner]);
}

/**
 * Whether a later call can have changed a field by its writes to other things.
 * @param {Writes} later
 * @param {Journal} earlier
 * @param {string} id
 * @param {string} field
 */
function mayHaveReached(later, earlier, id, field) {
  const made = earlier.fingerprints.get(id);
  const { thing, values } = earlier.touched.get(id) || {};
  const layer = made ? made.json : thing;
  if (!layer || (!made && isGone(thing))) return false;
  if (field === "parent") {
    // Only a new place among the same siblings can follow from moves of other layers.
    if (made && made.neighbours) return made.neighbours.some((other) => other && hasPlaced(later, other.id));
    const geometry = values && !isGone(thing) && values.get("geometry");
    return Boolean(geometry && geometry.written.parent === thing.parent.id && later.touched.has(thing.parent.id));
  }
  const others = [...later.touched.values()].filter((touch) => touch.thing.id !== id);
  // In auto layout or a group, a size that the journal keeps changes only by a write to that layer.
  const isFixedSize =
    !made && /^(width|height)$/.test(field) && !("children" in thing) && (isInFlow(thing) || isGrouped(thing));
  if (ARRANGED_FIELD.test(field) && field !== "children" && !isFixedSize) {
    // A group and a grid tie a layer to its siblings, and a hugging frame to its children.
    const parent = (made ? made.parent : thing.parent) || {};
    const isTied =
      /GROUP|BOOLEAN/.test(parent.type + layer.type) || ("layoutMode" in parent && parent.layoutMode === "GRID");
    /** @param {Touch} touch */
    const arranges = ({ writes, thing: other }) =>
      (isTied ||
        other.id === parent.id ||
        (!isGone(other) && "parent" in other && other.parent && other.parent.id === id)) &&
      [...writes.keys()].some((write) => !COSMETIC_PROPS.includes(write) && (isTied || write !== "children"));
    if (others.some(arranges)) return true;
  }
  const owner = id[0] === "I" && later.touched.get(ownerOf(id));
  if (owner && (owner.writes.has("*") || ARRANGED_FIELD.test(field))) return true;
  if (made && (made.isInherited || keepsOverride(earlier, id, field))) return false;
  const follows = made ? followsSource(made.json, field) : takesFromSource(thing, field);
  return follows && others.some(({ thing: other }) => isGone(other) || isSource(other));
}

/**
 * `followsSource` for a field of a written value, which holds the id of a style or variable in place of its content.
 * @param {any} thing
 * @param {string} field
 */
function takesFromSource(thing, field) {
  if (thing.id[0] === "I" || isVariableId(thing.id) || field.startsWith("component")) return true;
  if (!TEXT_FIELD.test(field) || cachedType(thing) !== "TEXT") return false;
  const ties = Object.assign({}, thing.boundVariables, thing.componentPropertyReferences);
  return Boolean(thing.textStyleId || thing.fillStyleId || Object.keys(ties).length);
}
