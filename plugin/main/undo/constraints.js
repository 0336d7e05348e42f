// Keeps where constraints have put the children of a frame that a call resized, or where an undone layout has left them.
// Figma reports those children as changed, and only this lets the feed tell that from someone's move.

import { SIZE_AXES, hasAutoLayout, isInFlow } from "../layers/auto-layout.js";
import { nextMoment } from "../layers/events.js";
import { SIDE_OF } from "../layers/properties.js";
import { constrainedSpan } from "./geometry.js";
import { boxOfExport } from "./fingerprints.js";
import { isWorthExporting } from "./steady.js";
/** @import { Journal, Touch } from "./journal.js" */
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
 * @returns {Promise<Fields>} its `width` and `height`, and its children's `constrainedSpan` by id and name, such as "1:2 x"
 */
export async function readConstrained(frame, isRelaid) {
  const { children, width, height } = frame;
  /** @type {Fields} */
  const fields = { width: String(width), height: String(height) };
  if (isWorthExporting(frame, children.length, 1)) {
    const { document } = await frame.exportAsync({ format: "JSON_REST_V1" });
    const isLaidOut = !isRelaid && hasAutoLayout(frame);
    for (const child of document.children) {
      if (isLaidOut && child.layoutPositioning !== "ABSOLUTE") continue;
      for (const [name, length] of Object.entries(boxOfExport(child, document))) fields[`${child.id} ${name}`] = length;
    }
  } else {
    for (const child of children) {
      const constraints = "constraints" in child ? child.constraints : {};
      SIZE_AXES.forEach(([side], axis) => {
        const [at, constraint = "MIN"] = axis ? ["y", constraints.vertical] : ["x", constraints.horizontal];
        if (!isRelaid && (constraint === "MIN" || isInFlow(child))) return;
        const span = constrainedSpan(constraint, child[at], child[side], () => (axis ? height : width));
        [at, side].forEach((name, index) => (fields[`${child.id} ${name}`] = String(span[index])));
      });
    }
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

/**
 * @param {Journal} journal of a call that is about to pause, has just ended, or has been taken back
 * @param {Iterable<Touch>} touches
 */
export async function recordConstrained(journal, touches = journal.touched.values()) {
  for (const touch of touches) {
    const isRelaid = isRelaidBy(journal, touch.thing.id);
    const { left, before } = touch.values.get("geometry") || {};
    const earlier = touch.constrained || [];
    // A second reading of the same state would take someone's move during the pause for the call's.
    if (!journal.isTakenBack && earlier.some(({ clock }) => clock === journal.clock)) continue;
    const isResized = before && (!left || left.width !== before.width || left.height !== before.height);
    if (!(isResized || isRelaid) || !("children" in touch.thing && "constraints" in touch.thing)) continue;
    const [moment, { clock }] = [nextMoment(), journal];
    const fields = await readConstrained(touch.thing, isRelaid).catch(() => null);
    if (fields) touch.constrained = earlier.concat({ moment, clock, fields });
  }
}
