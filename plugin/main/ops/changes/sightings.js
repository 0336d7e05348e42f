// Collects the values that one property of a layer has been seen to have: by calls that wrote it, by reads, and by the feed.

import { isInFlow } from "../../layers/auto-layout.js";
import { nextMoment } from "../../layers/events.js";
import { SIDE_OF } from "../../layers/properties.js";
import { GROUP_TYPE } from "../../layers/tree.js";
import { readsOf } from "../../read/recent.js";
import { constrainedCoordinates, isRelaidBy } from "../../undo/constraints.js";
import { BOX_PROPERTY, isReportedAs } from "../../undo/fields.js";
import { SIZING_PROPERTIES, geometryOf } from "../../undo/geometry.js";
import { boxOfExport } from "../../undo/fingerprints.js";
import { runsOfExport, runsOfFields, settingOf } from "../../undo/settings.js";
import { runsOfText, wordsOf } from "../../undo/text.js";
import { MIXED_PARTS, STYLE_BEHIND, comparable, readFields } from "../../undo/values.js";
/** @import { Props } from "../../layers/properties.js" */
/** @import { LayerRead } from "../../read/recent.js" */
/** @import { Claims } from "../../undo/claims.js" */
/** @import { Fingerprint } from "../../undo/fingerprints.js" */
/** @import { Fields, WrittenValue } from "../../undo/values.js" */
/** @import { KnockOn } from "./knock-on.js" */
/** @import { Report } from "./reports.js" */

/**
 * One look at one property of a layer.
 * @typedef {object} Sighting
 * @property {number} at from `nextMoment`
 * @property {string} [found] at that moment, before a call's write
 * @property {Array<string | undefined>} left the values that calls may have left since; none if unknown
 * @property {string} [parent] which a coordinate is relative to
 * @property {WrittenValue} [value] the journal's record of that call's write
 */

const MOST_JUDGED_KEPT = 20000;
/** An export leaves these out at this value. @type {Record<string, any>} */
const OMITTED_IN_EXPORT = { opacity: 1, visible: true, locked: false };
/** Beside numbers and booleans, an export spells these as the journal does, or nearly so. */
const COMPARABLE_IN_EXPORT =
  /^(name|characters|fills|strokes|effects|blendMode|layoutMode|\w+AlignItems|strokeAlign|textAlign\w+)$/;
const UPRIGHT_AXES = "10000,0,0,10000";

/** By a layer's id and a property, when the feed last judged it, with its value unless a call's. @type {Map<string, Sighting>} */
const JUDGED = new Map();
/** By a style's id, or a layer's with width, height or constraints, the last report that was judged. @type {Map<string, number>} */
const RESHAPED = new Map();

/**
 * @template T
 * @param {Map<string, T>} map oldest first
 * @param {string} key
 * @param {T} value
 */
function keepNewest(map, key, value) {
  map.delete(key);
  map.set(key, value);
  if (map.size > MOST_JUDGED_KEPT) map.delete(map.keys().next().value || "");
}

/**
 * @param {any} node
 * @param {string} property
 * @param {boolean} withValue the layer holds a value that no call has left
 */
export function noteJudged(node, property, withValue) {
  const sighting = withValue ? presentSighting(node, property) : { at: nextMoment(), left: [] };
  keepNewest(JUDGED, `${node.id} ${property}`, sighting);
}

/**
 * @param {string} id
 * @param {string} property
 * @returns {number} the moment of the last `noteJudged`
 */
export function judgedAt(id, property) {
  return (JUDGED.get(`${id} ${property}`) || { at: 0 }).at;
}

/** @param {Report[]} reports which have all been judged */
export function noteReshaped(reports) {
  for (const { edit, deliveries } of reports) {
    if (edit.style) keepNewest(RESHAPED, edit.id, nextMoment());
    for (const name of ["width", "height", "constraints"].filter((each) => deliveries.has(each)))
      keepNewest(RESHAPED, `${edit.id} ${name}`, Math.max(...(deliveries.get(name) || [])));
  }
}

/** @type {(id: string) => number} when the feed last judged an edit of that style */
export const restyledAt = (id) => RESHAPED.get(id) || 0;

/**
 * @param {KnockOn} knockOn
 * @param {any} node
 * @param {string} property
 * @returns {Sighting[]} oldest first
 */
export function sightingsOf(knockOn, node, property) {
  const { claims } = knockOn;
  const { id } = node;
  const judged = JUDGED.get(`${id} ${property}`);
  // An undo has no sighting of its own, so what was read before it says nothing about later values.
  const undone = claims.writersOf(id).filter(({ isTakenBack }) => isTakenBack);
  const looks = [
    ...(judged && judged.left.length ? [judged] : []),
    ...readsOf(id)
      .filter(({ at, standing }) => at > judgedAt(id, property) && !undone.some((call) => standing.includes(call.id)))
      .map((read) => sightingOfRead(read, property)),
  ];
  const writes = [
    ...claims
      .valuesOf(id)
      // A fingerprint already has the outcome of its own call's writes.
      .filter((value) => !value.touch.isMade && isReportedAs(value, property))
      .map((value) => sightingOfValue(value, property)),
    ...claims.writersOf(id).map(({ fingerprints }) => sightingOfMade(fingerprints.get(id), property)),
  ];
  const inOrder = (/** @type {Sighting[]} */ sightings) => sightings.sort((a, b) => a.at - b.at);
  if (!SIDE_OF[property]) return inOrder([...looks, ...writes]);
  const inFrame = sightingsInFrame(claims, id, property);
  if (![...looks, ...writes, ...inFrame].some(({ left }) => left[0])) return [];
  const isConstrained = constrainedCoordinates(node).includes(property) && !isInFlow(node);
  const since = looks.length && constraintsHoldSince(knockOn, node, property, isConstrained);
  const sightings = [...looks.filter(({ at }) => at > since), ...writes];
  // A resize of its frame also hides a move, but leaves what the layer's constraints keep.
  return inOrder(isConstrained ? [...sightings, ...inFrame, presentSighting(node, property)] : sightings);
}

/**
 * A coordinate is kept in the terms of its constraint. Those change with the constraint, and when the frame is resized
 * without the layer, as with Ctrl held.
 * @param {KnockOn} knockOn
 * @param {any} node
 * @param {string} name x, y, width or height
 * @param {boolean} isConstrained
 * @returns {number} the last moment at which that may have happened
 */
function constraintsHoldSince(knockOn, { id, parent }, name, isConstrained) {
  /** @type {(layer: string, property: string) => number[]} */
  const deliveriesOf = (layer, property) =>
    [RESHAPED.get(`${layer} ${property}`) || 0].concat(
      ...knockOn.reportsOf(layer).map(({ deliveries }) => deliveries.get(property) || []),
    );
  const resizes = isConstrained ? deliveriesOf(parent.id, SIDE_OF[name]) : [];
  const unfollowed = resizes.filter((delivery) => !knockOn.cameWith(id, [name], [delivery]));
  return Math.max(...deliveriesOf(id, "constraints"), ...unfollowed);
}

/** @param {string} property */
const isTextSetting = (property) =>
  /^(styledTextSegments|font(Name|Size)|lineHeight|textCase|textDecoration|fills)$/.test(property);

/**
 * @param {Props[]} runs
 * @param {string} property
 * @returns {string | undefined} such as "2 runs: [12] [30]". The values are left out where a style or a variable can
 * change them with no edit of the text.
 */
export function textSighting(runs, property) {
  /** @param {Props} run */
  const isTied = (run) =>
    (/fills|Segments/.test(property) && run.fillStyleId) ||
    (!/^(fills|textCase|textDecoration)$/.test(property) &&
      /VARIABLE_ALIAS/.test(JSON.stringify(Object.assign({}, run, { fills: [] }))));
  const values = settingOf(runs, property);
  return values && `${values.length} runs: ${runs.some(isTied) ? "" : values.join(" ")}`;
}

/** The journal keeps a rotation as the axes of a transform. @param {string} property */
const journalFieldOf = (property) => (property === "rotation" ? "axes" : property);

/**
 * @param {any} node
 * @param {string} property
 * @returns {Sighting}
 */
function presentSighting(node, property) {
  if (property === "parent") return { at: nextMoment(), left: [node.parent.id] };
  if (isTextSetting(property) && "getStyledTextSegments" in node) {
    const found = textSighting(runsOfText(node), property);
    return { at: nextMoment(), found, left: [found] };
  }
  const isBox = BOX_PROPERTY.test(property) && "relativeTransform" in node;
  const fields = isBox || SIZING_PROPERTIES.includes(property) ? geometryOf(node).fields : readFields(node, [property]);
  const found = fields[journalFieldOf(property)];
  return { at: nextMoment(), found, left: [found], parent: isBox ? fields.parent : undefined };
}

/**
 * @param {WrittenValue} value
 * @param {string} property
 * @returns {Sighting}
 */
function sightingOfValue(value, property) {
  const { moment, before, left, written } = value;
  // The journal keeps a paint or effect style in place of the paints or effects.
  const field = (STYLE_BEHIND[value.name] || [])[0] === property ? value.name : journalFieldOf(property);
  const after = written === left ? [written] : [left || written, written];
  if (property === "parent")
    return { at: moment, found: before.parent, left: after.map(({ parent }) => parent), value };
  const part = (/** @type {Fields} */ fields) =>
    property === "characters" ? wordsOf(fields) : textSighting(runsOfFields(fields), property);
  if (value.name === "text" && (property === "characters" || isTextSetting(property)))
    return { at: moment, found: part(before), left: after.map(part), value };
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
function sightingOfMade(made, property) {
  if (!made) return { at: -1, left: [] };
  const { json, parent } = made;
  // A fingerprint has the box of the layer's group, and not that of the frame in which the layer has its coordinates.
  const isUnknown = /^[xy]$/.test(property) && GROUP_TYPE.test(parent.type);
  const left = isUnknown ? [] : [valueInExport(json, parent, property)];
  return { at: 0, left, parent: BOX_PROPERTY.test(property) ? parent.id : undefined };
}

/**
 * @param {LayerRead} read
 * @param {string} property
 * @returns {Sighting}
 */
function sightingOfRead({ json, parent, at }, property) {
  const [, kind] = /^(fill|stroke|effect|text)StyleId$/.exec(property) || [];
  if (kind && !json.unreadable && !(json.characterStyleOverrides || []).length) {
    const found = (json.styles || {})[kind] ? '"S:"' : '""';
    return { at, found, left: [found] };
  }
  const isBox = BOX_PROPERTY.test(property);
  // A read has the transform of every layer that is turned or mirrored.
  const isUnknown = (isBox && json.absoluteTransform) || (json.styles || {})[property.slice(0, -1)];
  const found = isUnknown ? undefined : property === "rotation" ? UPRIGHT_AXES : valueInExport(json, parent, property);
  return { at, found, left: [found], parent: isBox ? parent.id : undefined };
}

/**
 * @param {Props} json
 * @param {Props} parent
 * @param {string} property
 * @returns {string | undefined} as the journal would have it; undefined if the export does not tell
 */
function valueInExport(json, parent, property) {
  if (property === "parent") return parent.id;
  if ("characters" in json && isTextSetting(property))
    return textSighting(json.segments || runsOfExport(json), property);
  // An export gives a bound property the present value of its variable.
  const isBound = (json.boundVariables || {})[property] && !/VARIABLE_ALIAS/.test(JSON.stringify(json[property]));
  if (isBound) return JSON.stringify(json.boundVariables[property].id);
  if (!json.absoluteBoundingBox) return undefined;
  // It gives the box around a rotated layer, and a lean read has no constraints to measure a box by.
  if (BOX_PROPERTY.test(property))
    return json.rotation || parent.rotation || !json.constraints ? undefined : boxOfExport(json, parent)[property];
  const corner = MIXED_PARTS.cornerRadius.indexOf(property);
  if (corner >= 0)
    return comparable(json.rectangleCornerRadii ? json.rectangleCornerRadii[corner] : json.cornerRadius || 0);
  if (MIXED_PARTS.strokeWeight.includes(property) && !json.individualStrokeWeights)
    return valueInExport(json, parent, "strokeWeight");
  const hasGap = json.layoutMode !== "GRID" && json.primaryAxisAlignItems !== "SPACE_BETWEEN";
  const isZero =
    property === "cornerRadius"
      ? !json.rectangleCornerRadii
      : json.layoutMode && (property.startsWith("padding") || (property === "itemSpacing" && hasGap));
  const omitted = isZero ? 0 : OMITTED_IN_EXPORT[property];
  const value = [json[property], (json.style || {})[property], omitted].find((each) => each !== undefined);
  const isComparable = COMPARABLE_IN_EXPORT.test(property) || /number|boolean/.test(typeof value);
  return isComparable && value !== undefined ? comparable(value) : undefined;
}
