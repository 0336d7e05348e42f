// Says which call explains one of Figma's reports. A call does so only while the layer holds what that call left.

import { SIDE_OF, variableIdsIn } from "../layers/properties.js";
import { cachedType, isGone } from "../layers/things.js";
import { GROUP_TYPE, ancestorsOf, idsOfLayers, unlessUnreadable } from "../layers/tree.js";
import { constrainedCoordinates, isRelaidBy, readConstrained } from "./constraints.js";
import { BOX_PROPERTY, isReportedAs, mayShowAs } from "./fields.js";
import { flowingGroupAround } from "./geometry.js";
import { runStylesOfExport } from "./fingerprints.js";
import { MadeComparison, compareMade, outermostInstanceId } from "./made.js";
import { hasChanged, hasSamePart, holdsSetting, isSetUnexported, leftAlone, valuesReportedAs } from "./properties.js";
import { isSameSetting, runsOfExport } from "./settings.js";
import { differingKeys, presentValue } from "./values.js";
/** @import { Entry, Journal } from "./journal.js" */
/** @import { Fingerprint } from "./fingerprints.js" */
/** @import { WrittenValue } from "./values.js" */

const MOST_PARTS_EXPORTED = 8;
/** By a text's bound field, the other settings of its export that change with it. @type {Record<string, string[]>} */
const SETTINGS_THAT_FOLLOW = {
  fontSize: ["lineHeight", "letterSpacing"],
  fontFamily: ["fontPostScriptName", "lineHeight"],
  fontStyle: ["fontPostScriptName", "fontWeight", "italic"],
  fontWeight: ["fontPostScriptName", "fontStyle"],
};

/**
 * @param {Journal[]} journals
 * @param {string} id
 */
export function writersOf(journals, id) {
  return journals.filter(({ touched, fingerprints }) => touched.has(id) || fingerprints.has(id));
}

/** What some calls have written, compared with the file as it is now. */
export class Claims {
  /**
   * @param {Journal[]} journals oldest first
   * @param {boolean} [isForFeed] to compare only what reports name
   */
  constructor(journals, isForFeed = false) {
    this.isForFeed = isForFeed;
    /** @type {Map<Journal, number>} */
    this.exportCounts = new Map();
    /** @type {Map<string, string>} the id of each compared layer's parent */
    this.parents = new Map();
    this.newestFirst = journals.slice().reverse();
    /** @type {Map<string, readonly Journal[]> | null} by id; none while a call can still write to more layers */
    this.writers = journals.every(({ isClosed }) => isClosed) ? new Map() : null;
    /** @type {Map<Journal, MadeComparison>} */
    this.comparisons = new Map();
    /** @type {Map<WrittenValue, string[]>} the fields that are not as the call left them */
    this.overwritten = new Map();
    /** @type {Map<string, string[]>} by the id of a frame that a call resized, the keys of `readConstrained` that differ */
    this.displaced = new Map();
    /** @type {Set<string>} those of these frames whose layout was undone */
    this.relaid = new Set();
    /** @type {Map<string, any>} by the id of an instance */
    this.mains = new Map();
    /** @type {Map<string, Map<string, boolean>>} by the id of a parent, from `movedIn` */
    this.reordered = new Map();
  }

  /** @param {WrittenValue} value */
  overwrittenIn(value) {
    const fields = this.overwritten.get(value) || differingKeys(value.written, presentValue(value));
    this.overwritten.set(value, fields);
    return fields;
  }

  /** @param {string} id */
  writersOf(id) {
    const known = this.writers && this.writers.get(id);
    if (known) return known;
    const found = writersOf(this.newestFirst, id);
    if (this.writers) this.writers.set(id, found);
    return found;
  }

  /**
   * @param {Journal} one
   * @param {Journal} other
   */
  isNewer(one, other) {
    return this.newestFirst.indexOf(one) < this.newestFirst.indexOf(other);
  }

  /**
   * Reads all that Figma gives only asynchronously. Await it before asking about that layer.
   * @param {any} node
   */
  async compareAround(node) {
    const { id } = node;
    const exported = await this.compareAsMade(node);
    if (id[0] !== "I" && (exported ? exported.json.type : cachedType(node)) === "INSTANCE")
      this.mains.set(id, await node.getMainComponentAsync().catch(() => null));
    const parent = exported ? exported.parent : "parent" in node && unlessUnreadable(node, () => node.parent);
    if (!parent) return;
    this.parents.set(id, parent.id);
    if (!this.displaced.has(parent.id)) await this.compareConstrained(parent.id);
  }

  /**
   * Finds the children that are not where the newest call to resize their frame left them.
   * @param {string} id of the frame
   */
  async compareConstrained(id) {
    for (const journal of this.writersOf(id)) {
      const { constrained, thing: frame } = journal.touched.get(id) || {};
      if (!constrained) continue;
      if (isRelaidBy(journal, id)) this.relaid.add(id);
      const [{ fields: left }] = constrained.slice(-1);
      const now = await readConstrained(frame, this.relaid.has(id)).catch(() => left);
      // A child's key has a space, and its coordinate is rounded to hundredths.
      const isMoved = (/** @type {string} */ key) => !(key.includes(" ") && Math.abs(+left[key] - +now[key]) <= 1);
      this.displaced.set(id, differingKeys(left, now).filter(isMoved));
      return;
    }
  }

  /**
   * @param {any} node
   * @returns {Promise<Fingerprint | undefined>} the layer as it is now, if a call made it
   */
  async compareAsMade(node) {
    let exported;
    for (const journal of this.writersOf(node.id)) {
      let comparison = this.comparisons.get(journal);
      if (!comparison) {
        comparison = Object.assign(new MadeComparison(journal), { skipsOptions: this.isForFeed });
        this.comparisons.set(journal, comparison);
        if (this.isForFeed) comparison.compareOrders();
        else await compareMade(journal, undefined, true, comparison);
      }
      const made = journal.fingerprints.get(node.id);
      if (made && !comparison.taken.has(node.id)) {
        // A few reports are worth an export of their parents, and many an export of all that the call made.
        const count = (this.exportCounts.get(journal) || 0) + 1;
        this.exportCounts.set(journal, count);
        const around = journal.touched.get(made.parent.id);
        if (count === MOST_PARTS_EXPORTED) await compareMade(journal, undefined, true, comparison);
        else if (around && around.isMade && !comparison.taken.has(made.parent.id) && !isGone(around.thing))
          await comparison.addTree(around.thing);
        // It may have been moved out of the tree that it was made in.
        if (!comparison.taken.has(node.id)) await comparison.addTree(node);
      }
      exported = (made && comparison.taken.get(node.id)) || exported;
    }
    return exported;
  }

  /**
   * @param {string} id
   * @returns {Fingerprint | undefined} the layer as it is now, if an export has shown it already
   */
  exportOf(id) {
    const comparisons = this.writersOf(id).map((journal) => this.comparisons.get(journal));
    return comparisons.map((comparison) => comparison && comparison.taken.get(id)).find(Boolean);
  }

  /**
   * @param {string} id
   * @returns {WrittenValue[]} all that calls have kept of it
   */
  valuesOf(id) {
    const values = [];
    for (const { touched } of this.writersOf(id)) {
      for (const latest of (touched.get(id) || { values: new Map() }).values.values())
        for (let value = latest; value; value = value.replaced) values.push(value);
    }
    return values;
  }

  /**
   * @param {string} id
   * @param {string} property
   * @returns {number} the moment before which no call's write to that layer can have been reported as the property
   */
  firstWriteOf(id, property) {
    if (this.writersOf(id).some(({ touched, fingerprints }) => fingerprints.has(id) || (touched.get(id) || {}).isMade))
      return 0;
    return Math.min(
      ...this.valuesOf(id)
        .filter((value) => mayBeReportedAs(value, property))
        .map(({ moment }) => moment),
    );
  }

  /**
   * A call's writes are all reported by the first delivery after its end that names them.
   * @param {string} id
   * @param {string} property
   * @param {number[]} deliveries that named it, in order
   * @returns {number[]} those in which no call's write of it can be
   */
  unclaimed(id, property, deliveries) {
    const firstWrite = this.firstWriteOf(id, property);
    // A layer that moves to another page is reported on both, in a delivery for each.
    const isMoved = this.writersOf(id).some(({ touched }) =>
      (touched.get(id) || { writes: new Map() }).writes.has("parent"),
    );
    if (deliveries.length < 2 || isMoved) return deliveries.filter((delivery) => delivery < firstWrite);
    /** @param {Journal} journal */
    const spansOf = ({ touched, fingerprints, spans }) => {
      const { values = new Map(), isMade } = touched.get(id) || {};
      // A write to any layer can move or resize this one.
      if (BOX_PROPERTY.test(property) || isMade || fingerprints.has(id)) return spans;
      const reported = [...values.values()].filter((value) => mayBeReportedAs(value, property));
      // An undo can write an instance's override again that the call itself left alone.
      return reported.some((value) => !leftAlone(value, property)) ? spans : reported.length ? spans.slice(1) : [];
    };
    const spans = /** @type {number[][]} */ ([]).concat(...this.newestFirst.map(spansOf));
    /** @type {(delivery: number, at: number) => boolean} */
    const isClaimed = (delivery, at) => spans.some(([start, end]) => start < delivery && !(end < deliveries[at - 1]));
    return deliveries.filter((delivery, at) => delivery < firstWrite || !isClaimed(delivery, at));
  }

  /**
   * @param {Journal} journal
   * @param {string} id
   * @returns {string[]} the fields that are not as the call left them
   */
  alteredFields(journal, id) {
    const comparison = this.comparisons.get(journal);
    return (comparison && comparison.altered.get(id)) || journal.alterations.get(id) || [];
  }

  /**
   * The call that explains a report of a new layer.
   * A layer is also reported as created when it moves to another page, and when undo brings it back.
   * @param {string} id
   * @param {boolean} wasDeleted that was reported too, as it is on the page that the layer left
   * @param {Journal[]} [suspects] the only calls that came in time
   */
  bringerOf(id, wasDeleted, suspects) {
    const writers = this.writersOf(id).filter((journal) => !suspects || suspects.includes(journal));
    return writers.find(({ touched, alterations, entries }) => {
      const touch = touched.get(id);
      if (!touch) return String(alterations.get(id)) !== "created";
      if (touch.isMade || touch.isGone) return true;
      const pageOf = (/** @type {any} */ node) => [node, ...ancestorsOf(node)].slice(-2)[0];
      /** @param {Entry} entry */
      const changedPage = ({ home, places }) =>
        places &&
        places.some((place) => place.touch === touch) &&
        !isGone(home) &&
        pageOf(home) !== pageOf(touch.thing);
      return touch.writes.has("parent") && (wasDeleted || entries.some(changedPage));
    });
  }

  /**
   * The call that explains why a layer is gone.
   * @param {string} id
   */
  removerOf(id) {
    const outer = outermostInstanceId(id);
    const steps = id.split(";");
    const instances = steps.slice(1).map((_step, at) => (at ? steps.slice(0, at + 1).join(";") : outer));
    return this.newestFirst.find(({ touched, fingerprints, isTakenBack }) => {
      const around = id !== outer && touched.get(outer);
      const isSet = (/** @type {string} */ each) =>
        (touched.get(each) || { values: new Map() }).values.has("componentProperties");
      if (instances.some(isSet)) return true;
      // A layer in an instance goes with its original in the main component, whose id follows a semicolon in its own.
      /** @param {string} original */
      const isRemoved = (original) => (isTakenBack ? fingerprints.has(original) : (touched.get(original) || {}).isGone);
      if (steps.slice(1).some(isRemoved)) return true;
      const touch = touched.get(id) || around;
      if (!touch) return isTakenBack && fingerprints.has(id);
      return isTakenBack ? touch.isMade : touch.isGone || (id !== outer && touch.writes.has("*"));
    });
  }

  /**
   * @param {any} node
   * @param {string} name x, y, width or height
   * @returns {boolean | undefined} whether it is where a call's edit of its frame or group put it; undefined if unknown
   */
  isInPlace(node, name) {
    const group = SIDE_OF[name] !== name && flowingGroupAround(node.parent);
    const [offsets] = group ? this.valuesNamed(group.id, "offsets") : [];
    if (offsets) return !this.overwrittenIn(offsets).length;
    const displaced = this.displaced.get(node.parent.id);
    if (!displaced || displaced.includes(SIDE_OF[name])) return undefined;
    const [own] = SIDE_OF[name] === name ? this.valuesNamed(node.id, "geometry") : [];
    // An undone layout leaves alone a size that someone has changed.
    const isRelaid = this.relaid.has(node.parent.id) && !(own && this.overwrittenIn(own).includes(name));
    if (!isRelaid && !constrainedCoordinates(node).includes(name)) return undefined;
    return !displaced.includes(`${node.id} ${name}`);
  }

  /**
   * Whether an edit of an instance's main component can have changed its width or height.
   * @param {any} node
   * @param {string} name
   * @param {(id: string) => boolean} [isEdited] by someone other than these calls
   */
  isMainEdited(node, name, isEdited = () => false) {
    const main = SIDE_OF[name] === name && this.mains.get(node.id);
    return Boolean(main) && (this.writersOf(main.id).length > 0 || isEdited(main.id));
  }

  /**
   * Whether layout decided a coordinate until a call set it. A person's drag or resize would have ended that.
   * @param {string} id
   * @param {string} side
   */
  wasDerived(id, side) {
    const isDerived = (/** @type {WrittenValue} */ { before }) => /^(HUG|FILL|)$/.test(before[side]);
    const values = this.valuesNamed(id, "geometry");
    return values.slice(-1).some(isDerived) && Boolean(this.holderOf(id, side));
  }

  /**
   * @param {string} id
   * @param {string} name
   * @returns {WrittenValue[]} newest first
   */
  valuesNamed(id, name) {
    const touches = this.writersOf(id).map(({ touched }) => touched.get(id));
    return /** @type {WrittenValue[]} */ (touches.map((touch) => touch && touch.values.get(name)).filter(Boolean));
  }

  /**
   * @param {string} id
   * @returns {boolean | undefined} whether it has left the place among its siblings that calls last left it in
   */
  wasReordered(id) {
    const parentId = this.parents.get(id) || "";
    for (const { orders, fingerprints, isTakenBack } of this.reordered.has(parentId) ? [] : this.newestFirst) {
      const [parent, order] = [...orders].find(([each]) => each.id === parentId) || [];
      const [made, now] = [!isTakenBack && fingerprints.get(parentId), this.exportOf(id)];
      const present = order ? parent.children : made && now && now.parent.children;
      if (!present) continue;
      const before = order ? order.ids : idsOfLayers(made ? made.json.children : []);
      this.reordered.set(parentId, movedIn(before, idsOfLayers(present)));
      break;
    }
    const moved = this.reordered.get(parentId);
    return moved && moved.get(id);
  }

  /**
   * Whether a field of a made layer differs from its fingerprint only because its variable or its group has changed.
   * @param {Fingerprint} made
   * @param {string} field
   */
  onlyFollows({ json, parent }, field) {
    const now = this.exportOf(json.id);
    if (!now) return false;
    if (field === "x" || field === "y") {
      // An export measures from the box of the layer's group, which changes with the other layers in it.
      if (!GROUP_TYPE.test(parent.type) || now.parent.id !== parent.id) return false;
      return Math.abs(json.absoluteBoundingBox[field] - now.json.absoluteBoundingBox[field]) < 0.01;
    }
    if (field !== "style") return false;
    const sources = Object.keys(json.boundVariables || {}).filter((name) =>
      variableIdsIn(json.boundVariables[name]).some((id) => this.writersOf(id).length),
    );
    const omitted = sources.concat(...sources.map((name) => SETTINGS_THAT_FOLLOW[name] || []));
    const [before, after] = [json, now.json].map((each) => String(runStylesOfExport(each, omitted)));
    return sources.length > 0 && before === after;
  }

  /**
   * Whether any call wrote the property, whatever became of it.
   * @param {string} id
   * @param {string} property
   */
  hasWritten(id, property) {
    return this.writersOf(id).some(
      ({ touched, fingerprints }) => fingerprints.has(id) || valuesReportedAs(touched.get(id), property).length > 0,
    );
  }

  /**
   * @param {string} id
   * @param {string} property as Figma reports it
   * @returns {Journal | null} the call that last wrote the property, if the layer still holds that
   */
  holderOf(id, property) {
    /** @type {Journal[]} the calls that have touched it since the one in question */
    const later = [];
    /** @type {Map<Journal, string[]>} of those that wrote the property, the fields in which it has changed again */
    const replaced = new Map();
    for (const journal of this.writersOf(id)) {
      /** @type {(field: string, causes: Journal[]) => boolean} of a field that is not as the call left it */
      const isTheirs = (field, causes) =>
        mayShowAs(field, property) && !causes.some((other) => hasChanged(other, id, field, journal));
      const holding = (/** @type {string} */ field) =>
        later.filter((other) => !(replaced.get(other) || []).includes(field));
      const touch = journal.touched.get(id);
      // To take a call back can be to write all of an instance's overrides again.
      const isRewritten = journal.isTakenBack && id[0] === "I";
      const values = valuesReportedAs(touch, property).filter((value) => isRewritten || !leftAlone(value, property));
      const theirs = /** @type {string[]} */ ([])
        .concat(...values.map((value) => (holdsSetting(value, property) ? [] : this.overwrittenIn(value))))
        .filter((field) => isTheirs(field, holding(field)));
      // An undo spares what other calls and their undos have changed since its own call, so those decide.
      const between = this.writersOf(id).filter(
        (other) =>
          other.touched.has(id) &&
          (other.endedAt > journal.endedAt ||
            (journal.isTakenBack && other.isTakenBack && this.isNewer(journal, other))),
      );
      if (theirs.some((field) => !between.some((other) => hasChanged(other, id, field, journal)))) return null;
      if (values.length && !theirs.length) return property === "parent" && this.wasReordered(id) ? null : journal;
      const made = !journal.isTakenBack && journal.fingerprints.get(id);
      if (made) {
        if (isSetUnexported(made, touch, property, later.length > 0)) return null;
        const altered = this.alteredAsMade(journal, made, property);
        // No later call has changed this setting, whatever else of the text's style it wrote.
        const isSetByHand = !replaced.size && altered.includes("style") && this.hasSetting(made, property) === false;
        return isSetByHand || altered.some((field) => isTheirs(field, later)) ? null : journal;
      }
      if (touch) later.push(journal);
      if (values.length) replaced.set(journal, theirs);
    }
    return null;
  }

  /**
   * @param {Fingerprint} made of a text
   * @param {string} property
   * @returns {boolean | undefined} whether that setting is still as it was made; undefined if exports do not tell
   */
  hasSetting({ json }, property) {
    const now = "characters" in json && this.exportOf(json.id);
    return now ? isSameSetting(runsOfExport(json), runsOfExport(now.json), property) : undefined;
  }

  /**
   * @param {Journal} journal
   * @param {Fingerprint} made by that call
   * @param {string} property
   * @returns {string[]} the fields that are not as the call left them, less those known to be no edit of the property
   */
  alteredAsMade(journal, made, property) {
    const { id } = made.json;
    const now = this.exportOf(id);
    const altered = this.alteredFields(journal, id).filter(
      (field) =>
        !(now && hasSamePart(made.json, now.json, field, property)) &&
        !(field === "style" && this.hasSetting(made, property)) &&
        !this.onlyFollows(made, field),
    );
    if (this.parents.get(id) !== made.parent.id) return altered;
    const known = property === "parent" && this.wasReordered(id);
    const isReordered = known === undefined ? altered.includes("parent") : known;
    return altered.filter((field) => field !== "parent").concat(isReordered ? "parent" : []);
  }
}

/**
 * @param {WrittenValue} value
 * @param {string} property
 */
function mayBeReportedAs(value, property) {
  const { writes, isUsedUp } = value.touch;
  return (
    isReportedAs(value, property) || (writes.has("*") && !isUsedUp) || (property === "name" && value.name === "text")
  );
}

/**
 * A move shifts the layers that it passes by one. Where two have swapped, either can be the one.
 * @param {string[]} before ids in order
 * @param {string[]} after
 * @returns {Map<string, boolean>} for each id that is in both, whether it has moved
 */
function movedIn(before, after) {
  const staying = new Set(after);
  const indexes = new Map(before.filter((id) => staying.has(id)).map((id, index) => [id, index]));
  const known = after.filter((id) => indexes.has(id));
  const shifts = known.map((id, index) => Math.abs(Number(indexes.get(id)) - index));
  const passed = shifts.some((shift) => shift > 1) ? 1 : 0;
  return new Map(known.map((id, index) => [id, shifts[index] > passed]));
}
