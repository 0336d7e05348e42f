// Keeps where constraints have put the children of a frame that a call resized, or where an undone layout has left them.
// Figma reports those children as changed, and only this lets the feed tell that from someone's move.

import { SIDE_OF } from "../layers/properties.js";
import { boxOfExport } from "./made.js";
import { isWorthExporting } from "./steady.js";
/** @import { Journal } from "./journal.js" */
/** @import { Fields } from "./values.js" */

/**
 * @param {any} node
 * @returns {string[]} those of x, y, width and height that change when its frame is resized
 */
export function constrainedCoordinates(node) {
  const { horizontal = "MIN", vertical = "MIN" } = "constraints" in node ? node.constraints : {};
  return Object.keys(SIDE_OF).filter((name) =>
    (SIDE_OF[name] === name ? /STRETCH|SCALE/ : /CENTER|MAX|SCALE/).test(
      SIDE_OF[name] === "width" ? horizontal : vertical,
    ),
  );
}

/**
 * @param {any} frame
 * @param {boolean} isRelaid to read all coordinates, whatever the constraints
 * @returns {Promise<Fields>} its `width` and `height`, and its children's coordinates by id and name, such as "1:2 x"
 */
export async function readConstrained(frame, isRelaid) {
  const { children, width, height } = frame;
  /** @type {Fields} */
  const fields = { width: String(width), height: String(height) };
  if (isWorthExporting(frame, children.length, 1)) {
    const { document } = await frame.exportAsync({ format: "JSON_REST_V1" });
    for (const child of document.children)
      for (const [name, length] of Object.entries(boxOfExport(child, document))) fields[`${child.id} ${name}`] = length;
  } else {
    for (const child of children)
      for (const name of isRelaid ? Object.keys(SIDE_OF) : constrainedCoordinates(child))
        fields[`${child.id} ${name}`] = String(child[name]);
  }
  return fields;
}

/**
 * Undoing a layout also moves the children that came after the call, which its journal does not hold.
 * @param {Journal} journal
 * @param {string} id of a frame
 */
export function isRelaidBy({ isTakenBack, touched }, id) {
  const touch = touched.get(id);
  return Boolean(isTakenBack && touch && touch.values.has("layoutMode"));
}

/** @param {Journal} journal of a call that has just ended, or been taken back */
export async function recordConstrained(journal) {
  for (const [id, touch] of journal.touched) {
    const isRelaid = isRelaidBy(journal, id);
    const { left, before } = touch.values.get("geometry") || {};
    const isResized = before && (!left || left.width !== before.width || left.height !== before.height);
    if ((isResized || isRelaid) && "children" in touch.thing && "constraints" in touch.thing)
      touch.constrained = await readConstrained(touch.thing, isRelaid).catch(() => undefined);
  }
}
