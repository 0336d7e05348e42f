// Taking a call back can wait, for a font or a style, and people can edit during that wait. So each thing is compared
// once more just before it is first written or removed, apart from the fields that the earlier reversals can have changed.

import { COSMETIC_PROPS } from "../layers/properties.js";
import { cachedType, isGone } from "../layers/things.js";
import { addConflict } from "./conflicts.js";
import { ARRANGED_FIELD } from "./fields.js";
import { compareMade, followsSource, isSource } from "./made.js";
import { valuesIn } from "./rollback.js";
import { differingKeys, presentValue } from "./values.js";
/** @import { Thing } from "../layers/things.js" */
/** @import { Conflicts } from "./conflicts.js" */
/** @import { Entry, Journal, Touch } from "./journal.js" */

/** @param {Journal} journal which has just been compared with the file */
export function watchTakingBack(journal) {
  /** @type {Set<Touch>} the things whose reversals have begun */
  const reached = new Set();
  let [mayHaveWaited, hasArranged, hasChangedSource] = [false, false, false];

  /** @param {Entry} entry about to be reversed, whose values get someone's edits in `theirs` */
  const compareValues = (entry) => {
    const { value, reverse } = entry;
    const touches = [...valuesIn([entry])].map(({ touch }) => touch).filter((touch) => !reached.has(touch));
    for (const { thing, values } of mayHaveWaited ? touches : []) {
      if (thing.id[0] === "I" || (hasChangedSource && !isGone(thing) && isTiedToSource(thing))) continue;
      for (const each of values.values()) {
        if (hasArranged && /^(geometry|offsets|sizing|rows|contents|grid)/.test(each.name)) continue;
        each.theirs = [...new Set(each.theirs.concat(differingKeys(each.written, presentValue(each))))];
      }
    }
    for (const touch of touches) reached.add(touch);
    mayHaveWaited = mayHaveWaited || Boolean(reverse);
    hasArranged = hasArranged || !(value && COSMETIC_PROPS.includes(value.name));
    hasChangedSource = hasChangedSource || touches.some(({ thing }) => !isGone(thing) && isSource(thing));
  };

  /** @param {Thing} made about to be removed */
  const editsOfMade = async (made) => {
    /** @type {Conflicts} */
    const edits = new Map();
    const { touched, fingerprints } = journal;
    const touch = mayHaveWaited && touched.get(made.id);
    for (const [id, fields] of touch ? (await compareMade(journal, new Set([touch]), false)).altered : []) {
      const [left, own] = [fingerprints.get(id), touched.get(id)];
      if (id[0] === "I" || (own && reached.has(own))) continue;
      const theirs = fields.filter(
        (field) => !ARRANGED_FIELD.test(field) && !(left && followsSource(left.json, field)),
      );
      // A layer that someone has added has no fingerprint, so the whole tree is named.
      addConflict(edits, left ? id : made.id, theirs);
    }
    return edits;
  };
  return { compareValues, editsOfMade };
}

/** @param {any} thing whose values can follow a component, style or variable, if true */
function isTiedToSource(thing) {
  if (isSource(thing) || cachedType(thing) === "INSTANCE") return true;
  if (cachedType(thing) !== "TEXT") return false;
  return Boolean(thing.textStyleId || thing.fillStyleId || Object.keys(thing.boundVariables || {}).length);
}
