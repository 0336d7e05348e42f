// Tells the journal of each assignment and call by which a script writes. A method that is listed neither here nor in
// methods.js has no opposite, which leaves it to Figma's undo.

import { KEPT_SEGMENT_FIELDS } from "../../layers/text.js";
import { thingLabel } from "../../layers/things.js";
import { BOX_PROPERTY } from "../../undo/fields.js";
import { usePage } from "../../undo/figma-undo.js";
import { SIZING_PROPERTIES, isShapedByChildren, journalGeometry, journalNeighbours } from "../../undo/geometry.js";
import { journalAttempt, journalConsuming, journalUngrouping } from "../../undo/irreversible.js";
import { isNewInCall, journalCreated, journalOf, journalTouch } from "../../undo/journal.js";
import { journalPlaces, journalReferences } from "../../undo/places.js";
import { journalMainComponent, journalSwap } from "../../undo/swaps.js";
import { journalRuns, journalStyleSettings } from "../../undo/text.js";
import { MIXED_PARTS, journalProperty, journalReversal, journalValue, journalWriting } from "../../undo/values.js";
import { editDefinition } from "../../set/definitions.js";
import { cloneWhole } from "../clone.js";
import { methodKeeper } from "./methods.js";
import { journalRescale } from "./rescale.js";
import { isThing } from "./proxies.js";
/** @import { Call } from "../../core/ops.js" */

const COPYING_METHOD = /^(clone|cloneWidget|createInstance|outlineStroke|extend)$/;
const ADOPTING_METHOD = /^(appendChild|appendChildAt|insertChild)$/;
const RUN_METHOD = /^(setRange|(insert|delete)Characters$|setTextStyleIdAsync$)/;
const EDITED_KEY = /^(name|defaultValue|preferredValues)$/;
const EMPTY_CREATION = /^create(Frame|Rectangle|Ellipse|Text|Line)$/;
const CREATING_FUNCTION = /^create(?!Image|Video|VariableAlias)|^extendLibrary/;
const WRAPPING_FUNCTION = /^(group|union|subtract|intersect|exclude)$/;
const CONSUMING_FUNCTION = /^(flatten|combineAsVariants|transformGroup|createComponentFromNode|createTextPath)$/;
const OTHER_WRITING_FUNCTION = /^(moveLocal|set(Canvas|Slide)Grid|setFileThumbnail|moveNodesToCoord)/;
/** A write to these can change the layer's size, position or sizing modes for good. */
const RESIZING_PROPERTY =
  /^(layout(?!Grids)|padding|m(in|ax)[WHL]|text(AutoResize|Truncation)|vectorPaths)|SizingMode$/;
/** Filling can end the parent's hug, and hugging the children's fill. */
const SIZING_PROPERTY = /^layout(Sizing|Grow|Align)|SizingMode$/;

/**
 * The properties that Figma may change along with another. They are kept first, and so go back last.
 * @type {Record<string, string[]>}
 */
const CHANGED_ALONG = {
  name: ["autoRename"],
  autoRename: ["name"],
  layoutWrap: ["counterAxisAlignContent", "counterAxisAlignItems"],
  textTruncation: ["maxLines"],
  gridRowCount: ["gridRowSizes"],
  gridColumnCount: ["gridColumnSizes"],
  connectorLineType: ["connectorStart", "connectorEnd"],
};

/**
 * Call it before the assignment.
 * @param {Call} call
 * @param {any} thing
 * @param {any} part the object assigned to: the thing itself, or its text, a table's cell or a grid's track
 * @param {string} name
 */
export function journalAssignment(call, thing, part, name) {
  if (journalTouch(call, thing, name).isNew) return journalOlderMembers(call, thing, name);
  if (isRunField(part, name)) return journalRuns(call, thing, part);
  if (part !== thing) {
    const read = () => part[name];
    return journalValue(call, thing, `part ${name} ${partNumber(part)}`, read, (old) => (part[name] = old));
  }
  if (name === "mainComponent") return journalMainComponent(call, thing);
  if (name === "componentPropertyReferences") {
    // A layer takes the value of the property that it is wired to.
    journalProperty(call, thing, "visible");
    if (isRunField(thing, "characters")) journalRuns(call, thing, thing);
    return journalReferences(call, thing);
  }
  for (const sizing of SIZING_PROPERTY.test(name) ? ["FILL", "HUG"] : [])
    journalNeighbours(call, thing, [sizing, sizing]);
  if (RESIZING_PROPERTY.test(name) && "relativeTransform" in thing) journalGeometry(call, thing);
  if (SIZING_PROPERTIES.includes(name)) return;
  for (const other of CHANGED_ALONG[name] || []) if (other in thing) journalProperty(call, thing, other);
  // A variable is bound to each corner or side, and the assignment unbinds them.
  const bound = (MIXED_PARTS[name] && thing.boundVariables) || {};
  for (const side of MIXED_PARTS[name] || []) if (side in bound) journalProperty(call, thing, side);
  // While it follows the other gap, it reads as a number but is restored by null.
  if (name === "counterAxisSpacing" && thing.counterAxisSpacing === thing.itemSpacing) {
    journalReversal(call, thing, () => (thing.counterAxisSpacing = null), name);
  } else journalProperty(call, thing, name);
}

/**
 * @param {Call} call
 * @param {any} thing
 * @param {any} part as for `journalAssignment`
 * @param {string} name
 * @param {any} value
 */
export function assignJournalled(call, thing, part, name, value) {
  // The same words would only pin the instance's property, by an override that Figma does not list.
  const isWired = name === "characters" && thing.id[0] === "I" && (thing.componentPropertyReferences || {}).characters;
  if (isWired && thing.characters === value) return;
  const assign = () => {
    journalAssignment(call, thing, part, name);
    part[name] = value;
  };
  if (name === "mainComponent" && !isNewInCall(call, thing)) journalSwap(call, thing, assign);
  else assign();
}

/**
 * A new group needs no entries, but to move or resize it is to do that to the older layers in it.
 * @param {Call} call
 * @param {any} thing new in the call
 * @param {string} write
 */
function journalOlderMembers(call, thing, write) {
  const isPlacing = journalOf(call).moved.size > 0 && (BOX_PROPERTY.test(write) || write.startsWith("resize"));
  for (const child of isPlacing && isShapedByChildren(thing) ? thing.children : []) {
    journalGeometry(call, child);
    if (isNewInCall(call, child)) journalOlderMembers(call, child, write);
  }
}

/**
 * Whether the characters of a text can each have their own value of this field.
 * @param {any} part
 * @param {string} name
 */
function isRunField(part, name) {
  return (name === "characters" || KEPT_SEGMENT_FIELDS.includes(name)) && "getStyledTextSegments" in part;
}

/** @type {WeakMap<object, number>} */
const PART_NUMBERS = new WeakMap();
let partCount = 0;

/**
 * Tracks and cells have no lasting id, so each object gets a number.
 * @param {object} part
 */
function partNumber(part) {
  if (!PART_NUMBERS.has(part)) PART_NUMBERS.set(part, ++partCount);
  return PART_NUMBERS.get(part);
}

/**
 * @param {any} result perhaps a promise
 * @param {Call} call
 */
function journalResult(result, call) {
  /** @param {any} made */
  const note = (made) => (isThing(made) ? journalCreated(call, made) : made);
  return result instanceof Promise ? result.then(note) : note(result);
}

/**
 * @param {Call} call
 * @param {string} name
 * @param {any[]} args
 * @param {() => any} run
 * @param {any} thing
 * @param {any} part whose method it is: the thing itself, or its text
 */
export function journalMethod(call, name, args, run, thing, part) {
  if (ADOPTING_METHOD.test(name)) return journalAdoption(call, thing, args.find(isThing), run);
  if (name === "clone" && "children" in thing) return cloneWhole(call, thing);
  if (COPYING_METHOD.test(name)) return journalResult(run(), call);
  if (name === "remove" || name === "detachInstance") {
    return journalResult(journalConsuming(call, name === "remove" ? "deleted" : "detached", [thing], run), call);
  }
  if (name === "rescale") {
    journalTouch(call, thing);
    journalRescale(call, thing, args[0]);
    return run();
  }
  const write = () => journalResult(/Async$/.test(name) ? journalWriting(call, thing, run, [name]) : run(), call);
  if (journalTouch(call, thing, name).isNew) {
    journalOlderMembers(call, thing, name);
    return write();
  }
  const keep = part === thing && methodKeeper(name);
  if (name === "editComponentProperty" && Object.keys(Object(args[1])).every((key) => EDITED_KEY.test(key))) {
    const old = thing.componentPropertyDefinitions[args[0]];
    if (old) return editDefinition(call, thing, args[0], old, Object(args[1]));
  }
  if (RUN_METHOD.test(name) || (name === "setFillStyleIdAsync" && isRunField(part, "fills"))) {
    if (/TextStyleId/.test(name)) journalStyleSettings(call, thing);
    journalRuns(call, thing, part);
    return write();
  }
  const attempt = () => journalAttempt(call, `called ${name} on ${thingLabel(thing)}`, [thing], write);
  if (!keep) return attempt();
  const keepAndWrite = () => {
    try {
      keep(call, thing, args, name);
    } catch (_badArguments) {
      // Figma's own error about them says more.
      return attempt();
    }
    return write();
  };
  return /^(swapComponent|setProperties)$/.test(name) ? journalSwap(call, thing, keepAndWrite) : keepAndWrite();
}

/**
 * @param {Call} call
 * @param {any} parent
 * @param {any} child
 * @param {() => any} run
 */
function journalAdoption(call, parent, child, run) {
  if (!child) return run();
  const joinsOlder = !journalTouch(call, parent, "children").isNew;
  const { isNew } = journalTouch(call, child, "parent");
  if (!isNew) journalPlaces(call, [child]);
  run();
  // It is removed before any earlier step needs its parent as it was.
  if (isNew && joinsOlder) journalCreated(call, child);
}

/**
 * @param {Call} call
 * @param {string} name a function of `figma` or `figma.variables`
 * @param {any[]} args
 * @param {() => any} run
 */
export function journalFunction(call, name, args, run) {
  if (EMPTY_CREATION.test(name)) return journalCreated(call, run(), name.slice("create".length).toUpperCase());
  /** @type {any[]} */
  const things = [].concat(args[0]).filter(isThing);
  if (name === "setCurrentPageAsync" && things.length && things[0].type === "PAGE") usePage(things[0]);
  if (name === "ungroup" && things.length) return journalUngrouping(call, things[0], run);
  if (WRAPPING_FUNCTION.test(name) && isThing(args[1])) {
    journalTouch(call, args[1], "children");
    journalPlaces(call, things);
    return journalCreated(call, run());
  }
  if (CONSUMING_FUNCTION.test(name))
    return journalResult(journalConsuming(call, `called ${name} on`, things, run), call);
  if (CREATING_FUNCTION.test(name)) return journalResult(run(), call);
  if (!OTHER_WRITING_FUNCTION.test(name)) return run();
  return journalAttempt(call, `called ${name}`, things.length ? things : [figma.currentPage], run);
}
