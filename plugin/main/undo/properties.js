// The journal and the fingerprints keep several properties as one value. These say what a call did to one of them.

import { SIDE_OF } from "../layers/properties.js";
import { constrainedCoordinates } from "./constraints.js";
import { BOX_PROPERTY, isReportedAs, isUnexported, mayHaveChanged } from "./fields.js";
import { SIZING_PROPERTIES } from "./geometry.js";
import { isSameSetting, runsOfFields } from "./settings.js";
import { wordsOf } from "./text.js";
import { UNEXPORTED_OPTIONS, UNSET_OPTION } from "./unexported.js";
import { differingKeys, presentValue, readFields } from "./values.js";
/** @import { Props } from "../layers/properties.js" */
/** @import { Fingerprint } from "./fingerprints.js" */
/** @import { Journal, Touch } from "./journal.js" */
/** @import { WrittenValue } from "./values.js" */

/**
 * An export has all of a text's settings in one field, all of a layer's styles in another, and its variables in a third.
 * @param {Props} old
 * @param {Props} now
 * @param {string} field
 * @param {string} property
 * @returns {boolean} whether the field is one of these, and its part for the property is the same in both exports
 */
export function hasSamePart(old, now, field, property) {
  const keys = field === "styles" ? ["", "s"].map((end) => property.replace(/(StyleId|s)$/, "") + end) : [property];
  const [before, after] = [old, now].map((json) => JSON.stringify(keys.map((key) => (json[field] || {})[key])));
  if (field !== "style") return /^(styles|boundVariables)$/.test(field) && before === after;
  const isPlain = !old.styleOverrideTable && !now.styleOverrideTable;
  return property === "autoRename" || (isPlain && property in old.style && before === after);
}

/**
 * @param {Touch | undefined} touch
 * @param {string} property
 */
export function valuesReportedAs(touch, property) {
  return touch ? [...touch.values.values()].filter((value) => isReportedAs(value, property)) : [];
}

/**
 * Whether a call's writes to a thing, or the undo of those writes, can have changed a field since an earlier call.
 * @param {Journal} journal
 * @param {string} id
 * @param {string} field
 * @param {Journal} earlier
 */
export function hasChanged({ touched, isTakenBack, endedAt }, id, field, earlier) {
  const touch = /** @type {Touch} */ (touched.get(id));
  // A step of unknown effect has a value of this name. Other layers are touched with it, but are not changed.
  const writes = !isTakenBack && touch.values.has("*") ? touch.writes : new Map();
  const values = new Map(touch.values);
  // A call that both came and went since then has changed nothing.
  if (earlier.isTakenBack || endedAt <= earlier.endedAt) {
    for (const [name, value] of touch.values)
      values.set(`${name} undone`, Object.assign({}, value, { before: value.left || value.before }));
  }
  return mayHaveChanged(Object.assign({}, touch, { writes, values }), field);
}

/**
 * Whether someone else must have set a property of a made layer that its export does not show.
 * @param {Fingerprint} made
 * @param {Touch | undefined} touch of the call that made it
 * @param {string} property
 * @param {boolean} isWrittenSince by a later call
 */
export function isSetUnexported({ json, unexported = {} }, touch, property, isWrittenSince) {
  if (isUnexported(json, property) && !(touch && hasNamed(touch, property))) return true;
  if (!touch || isWrittenSince || !UNEXPORTED_OPTIONS.includes(property)) return false;
  const option = readFields(touch.thing, [property])[property];
  return Boolean(option) && (UNSET_OPTION.test(option) ? undefined : option) !== unexported[property];
}

/**
 * Whether a call wrote the property of a layer that it made.
 * @param {Touch} touch
 * @param {string} property
 */
function hasNamed({ writes, firstWrites = [] }, property) {
  const name = property === "constrainProportions" ? "AspectRatio" : property;
  return [...writes.keys(), ...firstWrites].some((write) => write.includes(name));
}

/**
 * Whether the words or one setting of a text are as the call wrote them, although someone has changed the rest.
 * @param {WrittenValue} value
 * @param {string} property
 */
export function holdsSetting(value, property) {
  if (value.name !== "text") return false;
  const [{ written }, now] = [value, presentValue(value)];
  if (property === "characters") return wordsOf(written) === wordsOf(now);
  if (written.runs || now.runs) return Boolean(isSameSetting(runsOfFields(written), runsOfFields(now), property));
  const fields = [property, `boundVariables ${property}`].filter((field) => field in written);
  return fields.length > 0 && fields.every((field) => written[field] === now[field]);
}

/**
 * Whether the call did not change this property, although it is part of a geometry or a text that the call wrote.
 * @param {WrittenValue} value
 * @param {string} property
 */
export function leftAlone(value, property) {
  const { name, before, touch, left: written } = value;
  if (!written) return false;
  // An edit of a wired text's style keeps its instance's properties too.
  if (name === "componentProperties" && property === name) return !differingKeys(before, written).length;
  if (name === "text") {
    if (property === "characters") return wordsOf(before) === wordsOf(written);
    if ([...touch.writes.keys()].some((write) => /textStyle/i.test(write)) && property !== "fills") return false;
    // Writing a font detaches the text style.
    if (!before.runs && !written.runs)
      return property !== "textStyleId" && property in before && before[property] === written[property];
    const isNamed = [...touch.writes.keys()].some(
      (write) => write === property || /^(ranges|runs|setRange)/.test(write),
    );
    return !isNamed && Boolean(isSameSetting(runsOfFields(before), runsOfFields(written), property));
  }
  // These can change a size or a place and change it back.
  const roundabout = SIDE_OF[property] === property ? /^layout/ : /^(layout(?!Sizing)|[xy]$|relativeTransform)/;
  const isRoundabout = [...touch.writes.keys()].some((write) => write === property || roundabout.test(write));
  if (name !== "geometry" || isRoundabout || !BOX_PROPERTY.test(property)) return false;
  // The journal measures it against the parent, so the same figure in another parent can be another size.
  if (touch.writes.has("parent") && constrainedCoordinates(touch.thing).includes(property)) return false;
  // Figma may report both sides of a size, or all of a transform, when one has changed.
  const fields =
    SIDE_OF[property] === property ? ["width", "height", ...SIZING_PROPERTIES] : ["x", "y", "axes", "parent"];
  return fields.every((field) => before[field] === written[field]);
}
