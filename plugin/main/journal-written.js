// Remembers the values that a call has written, so that a rollback can leave those that someone has changed since.

/** These change nothing but themselves. */
const PLAIN_PROPERTIES = ["name", "visible", "locked", "opacity", "fills", "strokes", "effects", "x", "y"];
/** No write to another layer changes these or the plain ones, so a value other than the written one is someone else's. */
const SELF_CONTAINED_PROPERTY =
  /Radius$|^stroke(\w*Weight|Align|Cap|Join)$|^padding|^(itemSpacing|dashPattern|blendMode|clipsContent|cornerSmoothing)$/;
/** A variable, a style or a mode can change any layer, and an async setter lands later. */
const FAR_REACHING_WRITE = /Async$|Mode(s|ForCollection)$|omponent|Properties|rescale/;

/** @param {Set<string>} writes */
function comparedProperties(writes) {
  return [...writes].filter((name) => PLAIN_PROPERTIES.includes(name) || SELF_CONTAINED_PROPERTY.test(name));
}

/**
 * Notes a layer's values once the coming write is made, and before the person can act.
 * @param {Journal} journal
 * @param {Touch} touch
 * @param {string} write
 */
function watchWritten(journal, touch, write) {
  const { thing, writes } = touch;
  if (!("parent" in thing) || FAR_REACHING_WRITE.test(write)) {
    for (const id of journal.written.keys()) journal.lapsed.add(id);
    findOverruled(journal);
    journal.lapsed.delete(thing.id);
    return;
  }
  const { written } = journal;
  if (written.has(thing.id) && !written.get(thing.id)) return;
  if (!comparedProperties(writes).length || thing.id.startsWith("I") || !/\d:\d/.test(thing.id)) return;
  noteOverruled(journal, thing.id);
  written.set(thing.id, null);
  Promise.resolve().then(() => noteWritten(written, touch));
}

/**
 * @param {Journal["written"]} written
 * @param {Touch} touch
 */
function noteWritten(written, { thing, writes }) {
  if (isGone(thing)) return;
  const isOnCanvas = (writes.has("x") || writes.has("y")) && ["PAGE", "SECTION"].includes(lastingType(thing.parent));
  const kept = comparedProperties(writes).filter((name) => isOnCanvas || name.length > 1);
  written.set(thing.id, printOfProperties(thing, kept));
}

/**
 * Call it as a pause begins.
 * @param {Journal} journal
 */
function noteLapsed({ lapsed, written, touched }) {
  for (const id of lapsed) if (!written.has(id)) noteWritten(written, /** @type {Touch} */ (touched.get(id)));
  lapsed.clear();
}

/**
 * @param {Journal} journal
 * @param {string} id
 */
function noteOverruled(journal, id) {
  const values = journal.written.get(id);
  const { thing } = /** @type {Touch} */ (journal.touched.get(id));
  if (!values || isGone(thing)) return;
  const now = printOfProperties(thing, Object.keys(values));
  const names = Object.keys(values).filter((name) => now[name] !== values[name]);
  if (names.length) overrule(journal, id, names);
}

/**
 * Look for values that the call wrote and someone has changed since.
 * @param {Journal} journal
 */
function findOverruled(journal) {
  for (const id of journal.written.keys()) noteOverruled(journal, id);
  journal.written = new Map();
}

/**
 * Someone has changed these during the call. Figma's event will pass for the call's own, so the feed is told here.
 * @param {Journal} journal
 * @param {string} id
 * @param {string[]} names
 */
function overrule({ overruled, touched }, id, names) {
  for (const name of names) overruled.add(`${id} ${name}`);
  const { thing } = touched.get(id) || {};
  if (!thing || isGone(thing) || !("parent" in thing)) return;
  const properties = names.filter((name) => name in thing);
  const type = lastingType(thing);
  recordEdit(
    { id, type, kind: "change", properties, remote: false, style: false, node: thing, agent: null },
    thing.name,
  );
}
