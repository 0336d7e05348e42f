// Finds someone's edit that a call has since written over. The layer no longer shows it, and Figma may report both
// writes as one. But the call found a value there other than the one that was last seen.

import { inHundredths } from "../../core/plain.js";
import { isInFlow } from "../../layers/auto-layout.js";
import { nextMoment } from "../../layers/events.js";
import { SIDE_OF } from "../../layers/properties.js";
import { cachedType } from "../../layers/things.js";
import { constrainedCoordinates, isRelaidBy } from "../../undo/constraints.js";
import { BOX_PROPERTY, isReportedAs } from "../../undo/fields.js";
import { geometryOf, isGrouped } from "../../undo/geometry.js";
import { boxOfExport } from "../../undo/made.js";
import { comparable, readFields } from "../../undo/values.js";
/** @import { Claims } from "../../undo/claims.js" */
/** @import { Fingerprint } from "../../undo/made.js" */
/** @import { WrittenValue } from "../../undo/values.js" */

/**
 * One look at one property of a layer.
 * @typedef {object} Sighting
 * @property {number} at from `nextMoment`
 * @property {string} [found] before a call's write
 * @property {Array<string | undefined>} left the values that calls may have left since; none if unknown
 * @property {string} [parent] which a coordinate is relative to
 */

const MOST_JUDGED_KEPT = 20000;
/** An export leaves these out at this value. @type {Record<string, any>} */
const OMITTED_IN_EXPORT = { opacity: 1, visible: true, locked: false };

/** By a layer's id and a property, when the feed last judged it, and any value of someone's. @type {Map<string, Sighting>} */
const JUDGED = new Map();

/**
 * @param {Claims} claims
 * @param {any} node
 * @param {string} property
 * @returns {boolean} whether that has happened since `noteJudged`
 */
export function wasOverwritten(claims, node, property) {
  const { id } = node;
  const field = property === "rotation" ? "axes" : property;
  const judged = JUDGED.get(`${id} ${property}`);
  const values = claims.valuesOf(id).filter((value) => isReportedAs(value, property));
  const isConstrained = () => constrainedCoordinates(node).includes(property) && !isInFlow(node);
  const inFrame = SIDE_OF[property] ? sightingsInFrame(claims, id, property) : [];
  const sightings = [
    ...values.map((value) => sightingOfValue(value, field)),
    ...(inFrame.length && isConstrained() ? inFrame : []),
    ...claims.writersOf(id).map(({ fingerprints }) => sightingOfExport(fingerprints.get(id), property)),
    ...(judged && judged.left.length ? [judged] : []),
  ].sort((a, b) => a.at - b.at);
  // A resize of its frame also hides a move, but leaves what the layer's constraints keep.
  if (SIDE_OF[property] && sightings.some(({ left }) => left[0]) && isConstrained()) {
    const { fields } = geometryOf(node);
    sightings.push({ at: nextMoment(), found: fields[property], left: [], parent: fields.parent });
  }
  // An undo puts back the value from before its call, at a moment that no sighting has.
  /** @type {Array<string | undefined>} */
  const restored = [];
  const edited = sightings.find(({ at, found, left, parent }, index) => {
    const last = sightings[index - 1];
    const known = last && last.left.length && last.parent === parent ? restored.concat(last.left) : [undefined];
    restored.push(...left.slice(1));
    return at > (judged ? judged.at : 0) && known.every((value) => isSurelyOther(value, found, property));
  });
  if (!edited || (SIDE_OF[property] && claims.valuesNamed(id, "constraints").length)) return false;
  return !mayFollow(node, property) && !wasWired(claims, node, property, edited.at);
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

/**
 * @param {any} node
 * @param {string} property
 * @param {boolean} isTheirs the layer holds someone else's value
 */
export function noteJudged(node, property, isTheirs) {
  const key = `${node.id} ${property}`;
  /** @type {Sighting} */
  const sighting = { at: nextMoment(), left: [] };
  if (isTheirs && BOX_PROPERTY.test(property) && "relativeTransform" in node) {
    const { fields } = geometryOf(node);
    Object.assign(sighting, { left: [fields[property === "rotation" ? "axes" : property]], parent: fields.parent });
  } else if (isTheirs) sighting.left = [readFields(node, [property])[property]];
  JUDGED.delete(key);
  JUDGED.set(key, sighting);
  if (JUDGED.size > MOST_JUDGED_KEPT) JUDGED.delete(JUDGED.keys().next().value || "");
}

/**
 * @param {any} node
 * @param {string} property
 * @returns {boolean} whether it can change with an edit of a component, a style, a group or the layer's words
 */
function mayFollow(node, property) {
  if (!("parent" in node)) return false;
  const type = cachedType(node);
  if (BOX_PROPERTY.test(property) && isGrouped(node)) return true;
  if (node.id[0] === "I" || (type === "INSTANCE" && !/^([xy]|name|locked)$/.test(property))) return true;
  return type === "TEXT" && (property === "name" || (property !== "characters" && Boolean(node.textStyleId)));
}

/**
 * @param {WrittenValue} value
 * @param {string} field
 * @returns {Sighting}
 */
function sightingOfValue({ moment, before, left, written }, field) {
  const after = written === left ? [written] : [left || written, written];
  // A value that spans several properties does not have each as a field.
  const isKnown = field in before && before.parent === written.parent;
  return {
    at: moment,
    found: before[field],
    left: isKnown ? after.map((each) => each[field]) : [],
    parent: before.parent,
  };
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
