// Taking a call back can wait, for a font or a style, and people can edit during that wait. So each thing is compared
// once more just before it is written or removed, apart from the fields that the earlier reversals can have changed.

import { cachedType, isGone } from "../layers/things.js";
import { addConflict } from "./conflicts.js";
import { ARRANGED_FIELD } from "./fields.js";
import { compareMade, followsSource, isSource } from "./made.js";
import { valuesIn } from "./rollback.js";
import { differingKeys, presentValue } from "./values.js";
/** @import { Thing } from "../layers/things.js" */
/** @import { Conflicts } from "./conflicts.js" */
/** @import { Entry, Journal, Touch } from "./journal.js" */
/** @import { WrittenValue } from "./values.js" */

/** Taking one of these back moves nothing, and can change only itself and the `PAINTED_VALUE`s of its layer. */
const COSMETIC_VALUE = /^(name|locked|opacity|blendMode|(fill|effect)(s|StyleId))$/;
const PAINTED_VALUE = /fill|effect|background|text|b(ou|i)nd|rename|propert|contents|\*/i;
const ARRANGED_VALUE = /^(geometry|offsets|sizing|rows|contents|grid)/;

/** @param {Journal} journal which has just been compared with the file */
export function watchTakingBack(journal) {
  /** @type {Map<Touch, Set<string>>} by thing, the names of the values whose reversals have begun */
  const reached = new Map();
  let [mayHaveWaited, hasArranged, hasChangedSource] = [false, false, false];

  /** @param {WrittenValue} value */
  const isUndisturbed = ({ name, touch }) =>
    !(hasArranged && ARRANGED_VALUE.test(name)) &&
    [...(reached.get(touch) || [])].every(
      (other) => other !== name && COSMETIC_VALUE.test(other) && !PAINTED_VALUE.test(name),
    );

  /** @param {Entry} entry about to be reversed, whose things' values get someone's edits in `theirs` */
  const compareValues = (entry) => {
    const isCosmetic = COSMETIC_VALUE.test(entry.value ? entry.value.name : "");
    const begun = [...valuesIn([entry])].filter(({ name, touch }) => !(reached.get(touch) || new Set()).has(name));
    for (const { thing, values } of mayHaveWaited ? begun.map(({ touch }) => touch) : []) {
      if (isGone(thing) || (hasChangedSource && isTiedToSource(thing))) continue;
      for (const each of [...values.values()].filter(isUndisturbed))
        each.theirs = [...new Set(each.theirs.concat(differingKeys(each.written, presentValue(each))))];
    }
    for (const { name, touch } of begun) {
      const { thing } = touch;
      reached.set(touch, (reached.get(touch) || new Set()).add(name));
      // An instance's properties and its layers set each other.
      if (!hasChangedSource && !isGone(thing))
        hasChangedSource = isSource(thing) || (!isCosmetic && isOfInstance(thing));
    }
    mayHaveWaited = mayHaveWaited || Boolean(entry.reverse);
    hasArranged = hasArranged || !isCosmetic;
  };

  /** @param {Thing} made about to be removed */
  const editsOfMade = async (made) => {
    /** @type {Conflicts} */
    const edits = new Map();
    const { touched, fingerprints } = journal;
    const touch = mayHaveWaited && touched.get(made.id);
    if (!touch) return edits;
    const comparison = await compareMade(journal, new Set([touch]), false);
    for (const [id, fields] of comparison.altered) {
      const [left, own] = [fingerprints.get(id), touched.get(id)];
      if (id[0] === "I" || (own && reached.has(own))) continue;
      const theirs = fields.filter(
        (field) =>
          !ARRANGED_FIELD.test(field) &&
          !(left && followsSource(left.json, field)) &&
          !comparison.writtenStyleOf(id, field),
      );
      // A layer that someone has added has no fingerprint, so the whole tree is named.
      addConflict(edits, left ? id : made.id, theirs);
    }
    return edits;
  };
  return { compareValues, editsOfMade };
}

/** @param {any} thing */
function isOfInstance(thing) {
  return thing.id[0] === "I" || cachedType(thing) === "INSTANCE";
}

/** @param {any} thing whose values can follow a component, style or variable, if true */
function isTiedToSource(thing) {
  if (isSource(thing) || isOfInstance(thing)) return true;
  if (cachedType(thing) !== "TEXT") return false;
  return Boolean(thing.textStyleId || thing.fillStyleId || Object.keys(thing.boundVariables || {}).length);
}
