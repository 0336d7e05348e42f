// Finds someone's edit that a call has since written over. The layer no longer shows it, and Figma may report both
// writes as one. But the call found a value there other than the one that was last seen.

import { capitalised } from "../../core/plain.js";
import { setOrComponent } from "../../layers/components.js";
import { SIDE_OF, SMALLEST_SIDE } from "../../layers/properties.js";
import { cachedType } from "../../layers/things.js";
import { ancestorsOf } from "../../layers/tree.js";
import { constrainedCoordinates } from "../../undo/constraints.js";
import { BOX_PROPERTY, isReportedAs } from "../../undo/fields.js";
import { followsLayout, isGrouped, isShapedByChildren } from "../../undo/geometry.js";
import { isOverridden } from "../../undo/overrides.js";
import { PLACING_PROPERTY } from "./knock-on.js";
import { judgedAt, sightingsOf, textSighting } from "./sightings.js";
/** @import { Claims } from "../../undo/claims.js" */
/** @import { WrittenValue } from "../../undo/values.js" */
/** @import { KnockOn } from "./knock-on.js" */
/** @import { Report } from "./reports.js" */
/** @import { Sighting } from "./sightings.js" */

/** As `textSighting` spells it. */
const RUNS_SIGHTING = /^(\d+) runs: (.*)/;

/**
 * @param {KnockOn} knockOn
 * @param {any} node
 * @param {string} property
 * @returns {boolean} whether a call has written over someone's edit of it since `noteJudged`
 */
export function wasOverwritten(knockOn, node, property) {
  const since = judgedAt(node.id, property);
  if (!since && wasMetByCall(knockOn.claims, node, property)) return true;
  const sightings = sightingsOf(knockOn, node, property);
  // An undo puts back the value from before its call, at a moment that no sighting has.
  /** @type {Array<string | undefined>} */
  const restored = [];
  return sightings.some((sighting, index) => {
    const { at, found, left, parent } = sighting;
    const last = sightings[index - 1];
    const mayDiffer = at > since && found && last && last.left.length && last.parent === parent;
    const known = mayDiffer && last.left[0] !== found && restored.concat(last.left);
    if (left.length > 1) restored.push(...left.slice(1));
    if (!known) return false;
    // One write can be kept as two values, such as a style and its paints, which were both read before it.
    const [old, now] = [last.value, sighting.value];
    if (old && now && old.touch === now.touch && old.name !== now.name) return false;
    // A call may unbind a value just before the journal reads it, but an undo that writes an override again does not.
    const isUnbound =
      now && !now.left && !isNaN(Number(found)) && known.every((each) => /^"Variable/.test(String(each)));
    const isOther =
      isUnbound ||
      known.every((value) => isSurelyOther(value, found, property, Boolean(now))) ||
      wasFixedByHand(knockOn, node, property, known, found);
    if (!isOther || (property === "parent" && known.some((id) => isReplaced(knockOn, String(id))))) return false;
    return !mayHaveFollowed(knockOn, node, property, sighting, last.at);
  });
}

/**
 * A resize ends a hug or a fill. So can an edit of the parent's layout.
 * @param {KnockOn} knockOn
 * @param {any} node
 * @param {string} property
 * @param {Array<string | undefined>} known its earlier values
 * @param {string} found by a call
 */
function wasFixedByHand(knockOn, node, property, known, found) {
  const wasDerived = SIDE_OF[property] === property && known.every((value) => /^(HUG|FILL|)$/.test(String(value)));
  if (!wasDerived || isNaN(Number(found)) || followsLayout(node, property)) return false;
  /** @param {Report} report */
  const isOfLayout = ({ edit }) => edit.properties.some((name) => /^layoutMode|SizingMode$/.test(name));
  return !knockOn.reportsOf(node.parent.id).some(isOfLayout);
}

/**
 * Whether a call has found someone's edit: in a layer that it was making, or among the overrides that its undo wrote again.
 * @param {Claims} claims
 * @param {any} node
 * @param {string} property
 */
function wasMetByCall(claims, node, property) {
  const { id } = node;
  const altered = /** @type {string[]} */ ([]).concat(
    ...claims.writersOf(id).map((each) => each.alterations.get(id) || []),
  );
  const followsContent = BOX_PROPERTY.test(property) && isShapedByChildren(node);
  if (altered.includes(property) && property !== "parent" && !followsContent) return true;
  const values = claims.valuesOf(id).filter((value) => isReportedAs(value, property));
  const isRewritten = id[0] === "I" && values.length > 0 && values.every(({ left }) => !left);
  const isNew = claims.writersOf(id).some(({ overridesSince }) => overridesSince.has(`${id} ${property}`));
  return isRewritten && isNew && !(property === "name" && "autoRename" in node && node.autoRename);
}

/**
 * To ungroup a layer, detach it or make it a component gives its children another parent.
 * @param {KnockOn} knockOn
 * @param {string} id
 */
function isReplaced(knockOn, id) {
  const isUsedUp = knockOn.claims.writersOf(id).some(({ touched }) => (touched.get(id) || {}).isGone);
  return isUsedUp || Boolean(knockOn.claims.removerOf(id)) || knockOn.reportsOf(id, "delete").length > 0;
}

/**
 * Whether the value that a call found can have come with an edit of something else.
 * @param {KnockOn} knockOn
 * @param {any} node
 * @param {string} property
 * @param {Sighting} sighting
 * @param {number} since the moment of the sighting before it
 */
function mayHaveFollowed(knockOn, node, property, { at, found, value }, since) {
  if (!("parent" in node)) return false;
  const { claims } = knockOn;
  const type = cachedType(node);
  if (SIDE_OF[property] && claims.valuesNamed(node.id, "constraints").length) return true;
  if (SIDE_OF[property] && !value && isAtLimit(node, SIDE_OF[property])) return true;
  if (BOX_PROPERTY.test(property) && isGrouped(node) && mayFollowGroup(knockOn, node, property)) return true;
  if (BOX_PROPERTY.test(property) && knockOn.formerGroupsOf(node).length) return true;
  if (wasWired(claims, node, property, at)) return true;
  const wasAutoNamed = claims.valuesNamed(node.id, "autoRename").some(({ before }) => before.autoRename === "true");
  if (type === "TEXT" && property === "name" && (node.autoRename || wasAutoNamed)) return true;
  if (knockOn.wasRestyled(node, property, since, value)) return true;
  const isInheritable = node.id[0] === "I" || (type === "INSTANCE" && !PLACING_PROPERTY.test(property));
  if (!isInheritable || !value) return isInheritable;
  // No list of overrides has an instance's own name.
  const main = property === "name" && claims.mains.get(node.id);
  if (main) return found === JSON.stringify(setOrComponent(main).name);
  if (value.left) return !wasOverridden(claims, value, property);
  // Without `left` it is an override that an undo wrote again, perhaps along with settings that are none.
  return value.name !== property && !isOverridden(node, property, [node, ...ancestorsOf(node)]);
}

/**
 * A constraint cannot make a layer smaller or larger than this.
 * @param {any} node
 * @param {string} side
 */
function isAtLimit(node, side) {
  const limits = ["min", "max"].map((end) => end + capitalised(side)).map((name) => name in node && node[name]);
  return [SMALLEST_SIDE, ...limits].some((limit) => limit && Math.abs(node[side] - limit) < SMALLEST_SIDE);
}

/**
 * Whether the box of a group, or of a layer in one, can have changed with no edit of its own.
 * @param {KnockOn} knockOn
 * @param {any} node
 * @param {string} property
 */
function mayFollowGroup(knockOn, node, property) {
  if (isShapedByChildren(node) || constrainedCoordinates(node).includes(property)) return true;
  const isPlacedByCall = (/** @type {BaseNode} */ { id }) => knockOn.claims.valuesNamed(id, "geometry").length > 0;
  if (ancestorsOf(node).filter(isShapedByChildren).some(isPlacedByCall)) return true;
  // An edit of the whole group is reported for each of its layers.
  const isReported = (/** @type {BaseNode} */ { id }) =>
    knockOn.reportsOf(id).some(({ edit }) => edit.properties.some((name) => BOX_PROPERTY.test(name)));
  return node.parent.children.every(isReported);
}

/**
 * @param {Claims} claims
 * @param {WrittenValue} value of an instance, or of a layer in one
 * @param {string} property
 * @returns {boolean} whether the property was overridden before the call that wrote the value
 */
export function wasOverridden(claims, { touch }, property) {
  const { id } = touch.thing;
  const journal = claims.writersOf(id).find(({ touched }) => touched.get(id) === touch);
  const lists = journal ? [...journal.overridesBefore.values()] : [];
  return lists.some((overrides) => overrides.includes(`${id} ${property}`));
}

/**
 * @param {Claims} claims
 * @param {any} node
 * @param {string} property
 * @param {number} at
 * @returns {boolean} whether a component property drove it at that moment; in an instance, one that a call has set
 */
function wasWired(claims, node, property, at) {
  const name = "componentPropertyReferences";
  if (node.id[0] === "I") {
    const followers = claims.valuesOf(node.id).map(({ follower }) => follower);
    const field = `componentProperties ${(node[name] || {})[property]}`;
    /** @param {WrittenValue} value */
    const hasSet = (value) => !followers.includes(value) && value.left && value.before[field] !== value.left[field];
    return ancestorsOf(node).some(({ id }) => claims.valuesNamed(id, "componentProperties").some(hasSet));
  }
  const [next] = claims
    .valuesOf(node.id)
    .filter((value) => value.name === name && value.moment >= at)
    .sort((a, b) => a.moment - b.moment);
  return next ? JSON.stringify(next.before).includes(property) : name in node && property in (node[name] || {});
}

/**
 * Sightings come from the journal, from exports and from layers, which spell some values in different ways.
 * @param {string | undefined} one
 * @param {string | undefined} other
 * @param {string} property
 * @param {boolean} isJournalled `other` is from the journal
 */
function isSurelyOther(one, other, property, isJournalled) {
  if (!one || !other || one === other || `"${one}"` === other || one === `"${other}"`) return false;
  // A read may name a style by another id, so only applying or detaching one shows.
  if (property.endsWith("StyleId")) return one.startsWith('"S:') !== other.startsWith('"S:');
  if ([one, other].some((value) => /^("?(S|VariableID):|(HUG|FILL|undefined)$)/.test(value))) return false;
  // Coordinates are in hundredths. An export has a bare number for some values that have a unit.
  if (!isNaN(Number(one)) || !isNaN(Number(other)))
    return Math.abs(Number(one) - Number(other)) > (SIDE_OF[property] ? 2 : 1e-3);
  const isPaints = /^(fills|strokes|effects)$/.test(property);
  const [[count, values], [otherCount, otherValues]] = [one, other]
    .map((each) => (isPaints && each[0] === "[" ? String(textSighting([{ fills: JSON.parse(each) }], "fills")) : each))
    .map((each) => (RUNS_SIGHTING.exec(each) || ["", "", each]).slice(1));
  if (!count || !otherCount) return count === otherCount;
  // An export may not say that a colour is bound.
  const mayBeBound = [isJournalled ? "" : values, otherValues].some((each) => each.includes('"variable"'));
  const areKnown = Boolean(values && otherValues) && !mayBeBound;
  return count !== otherCount || (areKnown && values !== otherValues);
}
