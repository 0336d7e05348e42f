// Finds someone's edit that a call has since written over. The layer no longer shows it, and Figma may report both
// writes as one. But the call found a value there other than the one that was last seen.

import { inHundredths } from "../../core/plain.js";
import { isInFlow } from "../../layers/auto-layout.js";
import { nextMoment } from "../../layers/events.js";
import { SIDE_OF } from "../../layers/properties.js";
import { TEXT_STYLE_FIELDS } from "../../layers/text.js";
import { cachedType } from "../../layers/things.js";
import { ancestorsOf } from "../../layers/tree.js";
import { constrainedCoordinates, isRelaidBy } from "../../undo/constraints.js";
import { BOX_PROPERTY, isReportedAs } from "../../undo/fields.js";
import { geometryOf, isGrouped, isShapedByChildren } from "../../undo/geometry.js";
import { boxOfExport } from "../../undo/made.js";
import { comparable, readFields } from "../../undo/values.js";
import { PLACING_PROPERTY } from "./knock-on.js";
/** @import { Claims } from "../../undo/claims.js" */
/** @import { Fingerprint } from "../../undo/made.js" */
/** @import { WrittenValue } from "../../undo/values.js" */
/** @import { KnockOn } from "./knock-on.js" */

/**
 * One look at one property of a layer.
 * @typedef {object} Sighting
 * @property {number} at from `nextMoment`
 * @property {string} [found] before a call's write
 * @property {Array<string | undefined>} left the values that calls may have left since; none if unknown
 * @property {string} [parent] which a coordinate is relative to
 * @property {WrittenValue} [value] the journal's record of that call's write
 */

const MOST_JUDGED_KEPT = 20000;
/** An export leaves these out at this value. @type {Record<string, any>} */
const OMITTED_IN_EXPORT = { opacity: 1, visible: true, locked: false };

/** By a layer's id and a property, when the feed last judged it, with its value unless a call's. @type {Map<string, Sighting>} */
const JUDGED = new Map();

/**
 * @param {KnockOn} knockOn
 * @param {any} node
 * @param {string} property
 * @returns {boolean} whether a call has written over someone's edit of it since `noteJudged`
 */
export function wasOverwritten(knockOn, node, property) {
  const { claims } = knockOn;
  const judged = JUDGED.get(`${node.id} ${property}`);
  const sightings = sightingsOf(claims, node, property, judged);
  // An undo puts back the value from before its call, at a moment that no sighting has.
  /** @type {Array<string | undefined>} */
  const restored = [];
  return sightings.some((sighting, index) => {
    const { at, found, left, parent } = sighting;
    const last = sightings[index - 1];
    const known = last && last.left.length && last.parent === parent ? restored.concat(last.left) : [undefined];
    restored.push(...left.slice(1));
    const isOther = at > (judged ? judged.at : 0) && known.every((value) => isSurelyOther(value, found, property));
    return isOther && !mayHaveFollowed(knockOn, node, property, sighting);
  });
}

/**
 * @param {Claims} claims
 * @param {any} node
 * @param {string} property
 * @param {Sighting} [judged]
 * @returns {Sighting[]} oldest first
 */
function sightingsOf(claims, node, property, judged) {
  const { id } = node;
  const isConstrained = () => constrainedCoordinates(node).includes(property) && !isInFlow(node);
  const inFrame = SIDE_OF[property] ? sightingsInFrame(claims, id, property) : [];
  const values = claims.valuesOf(id).filter((value) => isReportedAs(value, property));
  const sightings = [
    ...values.map((value) => sightingOfValue(value, property)),
    ...(inFrame.length && isConstrained() ? inFrame : []),
    ...claims.writersOf(id).map(({ fingerprints }) => sightingOfExport(fingerprints.get(id), property)),
    ...(judged && judged.left.length ? [judged] : []),
  ].sort((a, b) => a.at - b.at);
  // A resize of its frame also hides a move, but leaves what the layer's constraints keep.
  if (SIDE_OF[property] && sightings.some(({ left }) => left[0]) && isConstrained()) {
    const { left, parent } = presentSighting(node, property);
    sightings.push({ at: nextMoment(), found: left[0], left: [], parent });
  }
  return sightings;
}

/**
 * @param {any} node
 * @param {string} property
 * @param {boolean} withValue the layer holds a value that no call has left
 */
export function noteJudged(node, property, withValue) {
  const key = `${node.id} ${property}`;
  JUDGED.delete(key);
  JUDGED.set(key, withValue ? presentSighting(node, property) : { at: nextMoment(), left: [] });
  if (JUDGED.size > MOST_JUDGED_KEPT) JUDGED.delete(JUDGED.keys().next().value || "");
}

/**
 * Whether the value that a call found can have come with an edit of something else.
 * @param {KnockOn} knockOn
 * @param {any} node
 * @param {string} property
 * @param {Sighting} sighting
 */
function mayHaveFollowed(knockOn, node, property, { at, value }) {
  if (!("parent" in node)) return false;
  const { claims } = knockOn;
  const type = cachedType(node);
  if (SIDE_OF[property] && claims.valuesNamed(node.id, "constraints").length) return true;
  if (BOX_PROPERTY.test(property) && isGrouped(node) && mayFollowGroup(knockOn, node, property)) return true;
  if (wasWired(claims, node, property, at) || (type === "TEXT" && property === "name")) return true;
  // To edit what a text style sets is to detach the style.
  if (value && /S:/.test(value.before.textStyleId) && ["fontName", ...TEXT_STYLE_FIELDS].includes(property))
    return true;
  const isInheritable = node.id[0] === "I" || (type === "INSTANCE" && !PLACING_PROPERTY.test(property));
  return isInheritable && !(value && wasOverridden(claims, value, property));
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
function wasOverridden(claims, { touch }, property) {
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
 * @returns {boolean} whether a component property drove it at that moment
 */
function wasWired(claims, node, property, at) {
  const name = "componentPropertyReferences";
  const [next] = claims
    .valuesOf(node.id)
    .filter((value) => value.name === name && value.moment >= at)
    .sort((a, b) => a.moment - b.moment);
  return next ? JSON.stringify(next.before).includes(property) : name in node && property in (node[name] || {});
}

/** The journal keeps a rotation as the axes of a transform. @param {string} property */
const journalFieldOf = (property) => (property === "rotation" ? "axes" : property);

/**
 * @param {any} node
 * @param {string} property
 * @returns {Sighting}
 */
function presentSighting(node, property) {
  const isBox = BOX_PROPERTY.test(property) && "relativeTransform" in node;
  const fields = isBox ? geometryOf(node).fields : readFields(node, [property]);
  return { at: nextMoment(), left: [fields[journalFieldOf(property)]], parent: isBox ? fields.parent : undefined };
}

/**
 * @param {WrittenValue} value
 * @param {string} property
 * @returns {Sighting}
 */
function sightingOfValue(value, property) {
  const { moment, before, left, written } = value;
  const field = journalFieldOf(property);
  const after = written === left ? [written] : [left || written, written];
  // A value that spans several properties does not have each as a field.
  const isKnown = field in before && before.parent === written.parent;
  const values = isKnown ? after.map((each) => each[field]) : [];
  return { at: moment, found: before[field], left: values, parent: before.parent, value };
}

/**
 * @param {Claims} claims
 * @param {string} id
 * @param {string} name x, y, width or height
 * @returns {Sighting[]} from the calls that resized its frame
 */
function sightingsInFrame(claims, id, name) {
  const parent = claims.parents.get(id);
  const sightings = [];
  for (const journal of parent ? claims.writersOf(parent) : []) {
    // The layer's own value spans all of that call's writes to it.
    if ((journal.touched.get(id) || { values: new Map() }).values.has("geometry")) continue;
    // An undone layout leaves children where it had put them.
    const isRelaid = isRelaidBy(journal, String(parent));
    for (const { moment, fields } of (journal.touched.get(parent || "") || {}).constrained || []) {
      const found = fields[`${id} ${name}`];
      if (found) sightings.push({ at: moment, found: isRelaid ? undefined : found, left: [found], parent });
    }
  }
  return sightings;
}

/**
 * @param {Fingerprint | undefined} made
 * @param {string} property
 * @returns {Sighting} of a layer as its call made it
 */
function sightingOfExport(made, property) {
  if (!made || !("absoluteBoundingBox" in made.json)) return { at: -1, left: [] };
  const { json, parent } = made;
  if (SIDE_OF[property]) {
    // An export gives the box around a rotated layer.
    const left = json.rotation || parent.rotation ? [] : [boxOfExport(json, parent)[property]];
    return { at: 0, left, parent: parent.id };
  }
  const isZero = json.layoutMode ? /^(padding|itemSpacing|cornerRadius)/.test(property) : property === "cornerRadius";
  const omitted = isZero && !json.rectangleCornerRadii ? 0 : OMITTED_IN_EXPORT[property];
  const value = [json[property], (json.style || {})[property], omitted].find((each) => each !== undefined);
  const isSpeltAlike = /^(name|characters|fills|strokes)$/.test(property) || /number|boolean/.test(typeof value);
  return { at: 0, left: isSpeltAlike && value !== undefined ? [comparable(value)] : [] };
}

/**
 * Sightings come from the journal, from exports and from layers, which spell some values in different ways.
 * @param {string | undefined} one
 * @param {string | undefined} other
 * @param {string} property
 */
function isSurelyOther(one, other, property) {
  if (!one || !other || one === other || /^("?(S|VariableID):|HUG|FILL|undefined)/.test(other)) return false;
  if (/^(HUG|FILL)$/.test(one)) return true;
  if (/^("?(S|VariableID):|undefined)/.test(one)) return false;
  // Coordinates are in hundredths.
  if (!isNaN(Number(one) - Number(other)))
    return Math.abs(Number(one) - Number(other)) > (SIDE_OF[property] ? 2 : 1e-3);
  if (property !== "fills" && property !== "strokes") return true;
  /** @type {(json: string) => string} */
  const colorsOf = (json) =>
    String(
      JSON.parse(json).map((/** @type {any} */ { color }) => color && [color.r, color.g, color.b].map(inHundredths)),
    );
  return !(one + other).includes("VARIABLE_ALIAS") && colorsOf(one) !== colorsOf(other);
}
