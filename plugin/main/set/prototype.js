// Writers for what belongs to a prototype or a presentation, and is no field of the layer.

import { opError } from "../core/ops.js";
import { pageOf } from "../layers/nodes.js";
import { writableReactions } from "../layers/properties.js";
import { thingLabel } from "../layers/things.js";
import { journalSet, journalValue } from "../undo/values.js";
import { writeThroughMethod } from "./writers.js";
/** @import { Write } from "./setter.js" */

/**
 * A page lists the frames where its flows start.
 * @param {Write} write
 */
export function writeFlow({ node, props, call, isNew, notes }) {
  const isScreen = "clipsContent" in node && ["PAGE", "SECTION"].includes(node.parent.type);
  if (!isScreen || figma.editorType !== "figma") {
    // A screen that was read with its flow may be built inside a frame.
    if (isNew) return void notes.push("no flow can start here, since it is no top frame of a Design file");
    const hint = "Aim at a frame that lies on the page or in a section, in a Design file.";
    throw opError("BAD_PROPERTY", `No flow can start at ${thingLabel(node)}.`, hint);
  }
  const page = /** @type {PageNode} */ (pageOf(node));
  const flows = Array.from(page.flowStartingPoints);
  const at = flows.findIndex(({ nodeId }) => nodeId === node.id);
  const own = props.flow ? [{ nodeId: node.id, name: props.flow === true ? node.name : props.flow }] : [];
  flows.splice(at < 0 ? flows.length : at, 1, ...own);
  journalSet(call, page, "flowStartingPoints", flows);
}

/** @param {Reaction} reaction */
function isClickReaction({ trigger }) {
  return !!trigger && trigger.type === "ON_CLICK";
}

/**
 * Replaces what a click does, and keeps the reactions to other triggers.
 * @param {Write} write
 */
export async function writeClick(write) {
  const reactions = write.props.onClick.concat(writableReactions(write.node).filter((old) => !isClickReaction(old)));
  await writeThroughMethod(Object.assign({}, write, { props: { reactions } }), "reactions");
}

/**
 * A slide has a transition of its own. On another layer, it belongs to the actions that lead somewhere:
 * if the same write has on-click, only to the actions of the click.
 * @param {Write} write
 */
export async function writeTransition(write) {
  const { node, type, props, call, isNew } = write;
  const { slide, action } = props.transition;
  if (type === "SLIDE") {
    const set = (/** @type {SlideTransition} */ transition) => node.setSlideTransition(transition);
    if (!isNew) journalValue(call, node, "slideTransition", () => node.getSlideTransition(), set);
    return set(slide);
  }
  let leads = false;
  const withTransition = (/** @type {Action} */ each) => {
    if (each.type !== "NODE" || each.navigation === "SCROLL_TO") return each;
    leads = true;
    return Object.assign({}, each, { transition: action });
  };
  const reactions = writableReactions(node).map(({ trigger, actions }) => ({
    trigger,
    actions: props.onClick && !isClickReaction({ trigger }) ? actions : (actions || []).map(withTransition),
  }));
  if (slide.timing.delay) write.notes.push("after() is for slides, and was left out");
  if (leads) await writeThroughMethod(Object.assign({}, write, { props: { reactions } }), "reactions");
  else if (action) write.notes.push("it leads to no frame, so it has no transition; give it on-click too");
}
