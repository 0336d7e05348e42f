// Keeps each value that a call changes in an older thing, as it was before and as the call wrote it.
// People can edit only while the call waits. So a value is read back in the microtask after its write, and
// compared with that reading before the call writes to the same thing again.

import { isInFlow, plainField } from "../layers/auto-layout.js";
import { nextMoment } from "../layers/events.js";
import { cachedType, thingLabel } from "../layers/things.js";
import { hasBoundColor, refreshColors } from "./colors.js";
import { journalGeometry, journalOwnGeometry } from "./geometry.js";
import { isGrid, journalCell } from "./grids.js";
import { journalIrreversible } from "./irreversible.js";
import { journalOf, journalTouch, layersInside, noteWrite, olderChildrenLaidOut, touchOf } from "./journal.js";
import { keeperOf } from "./keepers.js";
import { noteOverrides } from "./overrides.js";
import { journalLayout } from "./places.js";
import { fieldsOfRuns, runsOfText } from "./text.js";
/** @import { Call } from "../core/ops.js" */
/** @import { Journal, Touch } from "./journal.js" */

/** @typedef {Record<string, string>} Fields each as JSON, so that they compare */

/**
 * @typedef {object} WrittenValue
 * @property {Touch} touch
 * @property {string} name
 * @property {() => Fields} read
 * @property {Fields} before
 * @property {number} since the journal's clock when `before` was read
 * @property {number} moment of that reading, from `nextMoment`
 * @property {WrittenValue} [replaced] the call's earlier value, which someone changed
 * @property {Fields} written
 * @property {number} at the journal's clock at that reading
 * @property {Fields} [left] `written` as the call ended, which stays when the call is undone
 * @property {boolean} isOverruled someone changed it while the call ran
 * @property {boolean} [isSecondHand] `before` may hold the call's own earlier writes
 * @property {string[]} theirs the fields that differed from `written` when it was last compared
 * @property {WrittenValue} [follower] of a wired text, its instance's properties, which change with it
 * @property {(call: Call) => any} [keep] journals it, as it is then, for another call
 */

/** The property that a write changes, where its name does not say. @type {Record<string, string>} */
const PROPERTY_OF_WRITE = {
  setBoundVariable: "boundVariables",
  addComponentProperty: "componentPropertyDefinitions",
  createSlot: "componentPropertyDefinitions",
  setGridChildPosition: "gridRowAnchorIndex gridColumnAnchorIndex",
};
/** Each entry of these is a field, so that an edit of another entry is no obstacle. */
const KEYED_PROPERTY = /^(boundVariables|valuesByMode|codeSyntax|explicitVariableModes|componentPropert.*|modes)$/;
const GEOMETRY_PROPERTY = /^(x|y|width|height|rotation|relativeTransform|layoutSizing\w+)$/;

/** @type {Record<string, string[]>} */
export const MIXED_PARTS = {
  cornerRadius: ["topLeftRadius", "topRightRadius", "bottomRightRadius", "bottomLeftRadius"],
  strokeWeight: ["strokeTopWeight", "strokeRightWeight", "strokeBottomWeight", "strokeLeftWeight"],
};

/** @type {Record<string, string[]>} */
export const STYLE_BEHIND = {
  fills: ["fillStyleId", "setFillStyleIdAsync"],
  strokes: ["strokeStyleId", "setStrokeStyleIdAsync"],
  effects: ["effectStyleId", "setEffectStyleIdAsync"],
  layoutGrids: ["gridStyleId", "setGridStyleIdAsync"],
};

/**
 * @param {any} value
 * @returns {string} its JSON, without the colours that follow from variables
 */
export function comparable(value) {
  const json = String(JSON.stringify(value));
  if (!json.includes("VARIABLE_ALIAS")) return json;
  return JSON.stringify(value, (_key, member) =>
    member && member.color && member.boundVariables && member.boundVariables.color
      ? Object.assign({}, member, { color: 0, opacity: 0 })
      : member,
  );
}

/**
 * @param {any} thing
 * @param {readonly string[]} names
 * @returns {Fields}
 */
export function readFields(thing, names) {
  /** @type {Fields} */
  const fields = {};
  for (const name of names) {
    try {
      if (!(name in thing)) continue;
      const value = thing[name];
      if (!KEYED_PROPERTY.test(name)) fields[name] = comparable(value);
      else
        for (const key in value)
          fields[`${name} ${name === "modes" ? value[key].modeId : key}`] = comparable(value[key]);
    } catch (_unreadable) {
      // Such as the properties of a component set that has errors.
    }
  }
  return fields;
}

/**
 * @param {Record<string, any>} one
 * @param {Record<string, any>} other
 */
export function differingKeys(one, other) {
  const names = Object.keys(Object.assign({}, one, other));
  return names.filter((name) => one[name] !== other[name] && !differOnlyInOrder(one[name], other[name]));
}

/**
 * Figma promises no order of an object's keys, and a paint that was written back can have another.
 * @param {any} one
 * @param {any} other
 */
function differOnlyInOrder(one, other) {
  if (typeof one !== "string" || !other || one.length !== other.length || !/^\[?{"/.test(one)) return false;
  /** @type {(key: string, member: any) => any} */
  const sorted = (_key, member) =>
    member && member.constructor === Object ? Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1)) : member;
  try {
    return JSON.stringify(JSON.parse(one, sorted)) === JSON.stringify(JSON.parse(other, sorted));
  } catch (_notJson) {
    return false;
  }
}

/**
 * @param {WrittenValue} value
 * @returns {Fields} none if its thing is gone
 */
export function presentValue(value) {
  try {
    return value.read();
  } catch (_gone) {
    return {};
  }
}

/**
 * Reads a value now, and again once it is written.
 * @param {Call} call
 * @param {Touch} touch just noted
 * @param {string} name
 * @param {() => Fields} read
 * @param {Fields} [present] if it has just been read
 * @returns {WrittenValue}
 */
export function watchValue(call, touch, name, read, present) {
  const known = touch.values.get(name);
  if (known && !known.isOverruled) return known;
  if (!touch.values.size || journalOf(call).hasPaused) noteOverrides(journalOf(call), touch.thing);
  // If the call writes over someone's edit, that edit is what comes back.
  const before = present || read();
  const since = journalOf(call).clock;
  const unwritten = { written: before, at: 0, isOverruled: false, theirs: [] };
  const value = Object.assign({ touch, name, read, before, since, moment: nextMoment(), replaced: known }, unwritten);
  touch.values.set(name, value);
  openValue(journalOf(call), value);
  return value;
}

/**
 * @param {Journal} journal
 * @param {WrittenValue} value
 */
function openValue(journal, value) {
  journal.open.add(value);
  Promise.resolve().then(() => value.touch.holds || readBack(journal, value));
}

/**
 * @param {Journal} journal
 * @param {WrittenValue} value
 */
function readBack(journal, value) {
  if (!journal.open.delete(value)) return;
  for (const each of value.follower && !value.follower.isOverruled ? [value, value.follower] : [value])
    Object.assign(each, { written: presentValue(each), at: journal.clock });
}

/**
 * A write can change any value of its thing, so each is read back again, unless someone has changed it meanwhile.
 * @param {Journal} journal
 * @param {WrittenValue} value
 */
export function reopenValue(journal, value) {
  if (value.isOverruled || journal.open.has(value)) return;
  if (differingKeys(value.written, presentValue(value)).length) value.isOverruled = true;
  else openValue(journal, value);
}

/**
 * For writes to `thing` that come after an await, or land later as those of an async setter do.
 * @template T
 * @param {Call} call
 * @param {{readonly id: string}} thing
 * @param {() => Promise<T>} work
 * @param {string[]} names the properties or methods that it uses
 * @param {boolean} [isFresh] the thing has just been made, and noting each name would slow a large build
 * @returns {Promise<T>}
 */
export async function journalWriting(call, thing, work, names, isFresh) {
  const writes = isFresh ? ["*"] : names;
  const journal = journalOf(call);
  const touch = touchOf(journal, thing);
  noteWrite(call, touch, writes[0] || (touch.isMade ? "children" : "name"));
  if (isFresh) touch.firstWrites = names;
  for (const name of names) journal.writeNames.add(name);
  const children = olderChildrenLaidOut(call, touch, writes);
  for (const child of children) noteWrite(call, child, "resize");
  return whileHeld(journal, [touch, ...children], work, () => writes.forEach((write) => noteWrite(call, touch, write)));
}

/**
 * Reads the values of these touches back only once `work` has ended.
 * @template T
 * @param {Journal} journal
 * @param {Touch[]} touches
 * @param {() => Promise<T>} work
 * @param {() => void} [onEnd] runs just before that
 */
export async function whileHeld(journal, touches, work, onEnd) {
  for (const held of touches) held.holds++;
  try {
    return await work();
  } finally {
    if (onEnd) onEnd();
    for (const held of touches) if (!--held.holds) for (const value of held.values.values()) readBack(journal, value);
  }
}

/**
 * Call it before the write. Reversals run last first, and may be async. One may run although its write failed.
 * @param {Call} call
 * @param {any} thing
 * @param {() => any} reverse
 * @param {string} [write] the property to compare, or its setter; without it, a component's or an instance's properties
 */
export function journalReversal(call, thing, reverse, write) {
  const touch = journalTouch(call, thing, write);
  const setter = /^set(\w)(\w+)Async$/.exec(write || "");
  const name = setter ? setter[1].toLowerCase() + setter[2] : PROPERTY_OF_WRITE[write || ""] || write;
  if (!name) watchWiredLayers(call, thing);
  const read = () => (name ? readFields(thing, name.split(" ")) : readComponentState(thing));
  const value = watchValue(call, touch, name || "componentProperties", read);
  const keeper = keeperOf(thing, value.name);
  if (keeper) value.keep = keeper;
  journalOf(call).entries.push({ reverse, value });
  return value;
}

/**
 * Keeps a value that is no plain property. Call it before the write.
 * @param {Call} call
 * @param {any} thing
 * @param {string} name begins with the property as Figma reports it
 * @param {() => any} read
 * @param {(old: any) => any} restore
 */
export function journalValue(call, thing, name, read, restore) {
  const old = read();
  const touch = journalTouch(call, thing, name.split(" ")[0]);
  const value = watchValue(call, touch, name, () => ({ [name]: comparable(read()) }), { [name]: comparable(old) });
  value.keep = (other) => journalValue(other, thing, name, read, restore);
  journalOf(call).entries.push({ value, reverse: () => comparable(read()) === comparable(old) || restore(old) });
}

/**
 * Editing or deleting a component's property also changes the layers that are wired to it.
 * @param {Call} call
 * @param {any} thing
 */
export function watchWiredLayers(call, thing) {
  const name = "componentPropertyReferences";
  for (const layer of "componentPropertyDefinitions" in thing ? layersInside(thing) : []) {
    if (layer.id[0] === "I" || !Object.keys(/** @type {any} */ (layer)[name] || {}).length) continue;
    const read = () =>
      Object.assign(readFields(layer, ["visible"]), cachedType(layer) === "TEXT" && fieldsOfRuns(runsOfText(layer)), {
        [name]: comparable(/** @type {any} */ (layer)[name] || {}),
      });
    const value = watchValue(call, journalTouch(call, layer, name), `${name} characters visible`, read);
    journalOf(call).entries.push({ value });
  }
}

/**
 * @param {any} node
 * @returns {Fields}
 */
function readComponentState(node) {
  if (cachedType(node) !== "INSTANCE") return readFields(node, ["componentPropertyDefinitions"]);
  // Figma names the main component only asynchronously, but the id of an instance's layer ends in that of its original.
  const [first] = node.children;
  return Object.assign(readFields(node, ["componentProperties"]), { component: first ? first.id : node.name });
}

/**
 * Keep a property's value before it is assigned, with the style or variable that the assignment would detach.
 * @param {Call} call
 * @param {any} thing
 * @param {string} name
 */
export function journalProperty(call, thing, name) {
  const touch = journalTouch(call, thing, name);
  if (touch.isNew) return;
  if (GEOMETRY_PROPERTY.test(name) && "relativeTransform" in thing) {
    return name.startsWith("layoutSizing") ? journalGeometry(call, thing) : journalOwnGeometry(call, thing);
  }
  if (name === "layoutMode") journalLayout(call, thing);
  // An absolute layer gives up its cell.
  if (name === "layoutPositioning" && isGrid(thing.parent) && isInFlow(thing)) journalCell(call, thing);
  const [styleField, applyStyle] = STYLE_BEHIND[name] || [];
  const stateOf = () => {
    const style = styleField && styleField in thing ? thing[styleField] : "";
    const bound = (!styleField && "setBoundVariable" in thing && thing.boundVariables) || {};
    const [own, variable] = [plainField(thing, name), bound[name] && bound[name].id];
    // Figma binds each corner or side by itself, and a write to them all unbinds those.
    const [part] = (MIXED_PARTS[name] || []).filter((each) => bound[each]);
    return { own, style, variable, fields: { [name]: comparable(style || variable || (part ? bound[part].id : own)) } };
  };
  const { own, style, variable, fields } = stateOf();
  if (own === figma.mixed) {
    if (!MIXED_PARTS[name]) journalIrreversible(call, `set ${name} of ${thingLabel(thing)}`, [thing]);
    for (const part of MIXED_PARTS[name] || []) journalProperty(call, thing, part);
    return;
  }
  const reverse = async () => {
    if (JSON.stringify(plainField(thing, name)) !== JSON.stringify(own)) thing[name] = own;
    if (style && thing[styleField] !== style) await thing[applyStyle](style);
    if (variable) thing.setBoundVariable(name, await figma.variables.getVariableByIdAsync(variable));
    if (!style && hasBoundColor(own))
      await refreshColors(
        thing,
        () => thing[name],
        (paints) => (thing[name] = paints),
      );
  };
  const value = watchValue(call, touch, name, () => stateOf().fields, fields);
  value.keep = (other) => journalProperty(other, thing, name);
  journalOf(call).entries.push({ reverse, value });
}

/**
 * Journal a property and assign it.
 * @param {Call} call
 * @param {any} thing
 * @param {string} name
 * @param {any} value
 */
export function journalSet(call, thing, name, value) {
  journalProperty(call, thing, name);
  thing[name] = value;
}
