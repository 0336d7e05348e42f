// Reactions and scrolling (T:ReactionMixin, T:FramePrototypingMixin).
import { demand, file } from "../model/file.js";
import { assign, closest, pageOf } from "../model/layer.js";
import { demandInteger, refuseDynamic, stored, storing } from "./common.js";

/** Navigation goes to another top-level frame of the page (figxel-mcp claim C-058). */
function checkAction(layer, { type, destinationId, navigation }, index) {
  if (type !== "NODE" || destinationId === null) return;
  const target = file.layers[destinationId];
  const invalid = `Reaction at index ${index} was invalid`;
  demand(target, `${invalid}: the destination does not exist`);
  if (navigation === "CHANGE_TO")
    demand(target.parent?.type === "COMPONENT_SET", `${invalid}: the destination is not a variant`);
  if (navigation === "CHANGE_TO" || navigation === "SCROLL_TO") return;
  demand(
    ["PAGE", "SECTION"].includes(target.parent?.type) && pageOf(target) === pageOf(layer),
    `${invalid}: the destination is not a top-level frame of this page`,
  );
  demand(!closest(layer, (above) => above === target), `${invalid}: the destination contains the source`);
}

/** The singular `action` is still read, but refused without `actions` (atlas 17, 9.3). */
function setReactions(layer, reactions) {
  reactions.forEach(({ actions }, index) => {
    demand(actions, "Please update the `actions` field instead of the `action` field in order to prevent data loss");
    for (const action of actions) checkAction(layer, action, index);
  });
  assign(
    layer,
    "reactions",
    reactions.map(({ trigger, actions }) => ({ trigger, actions })),
  );
}

export const members = {
  layer: {
    get: {
      ...stored("overflowDirection numberOfFixedChildren flowStartingPoints"),
      reactions: (layer) => layer.props.reactions.map((reaction) => ({ action: reaction.actions[0], ...reaction })),
      prototypeStartNode: (page) => file.layers[page.props.flowStartingPoints[0]?.nodeId] ?? null,
      overlayPositionType: () => "CENTER",
      overlayBackground: () => ({ type: "NONE" }),
      overlayBackgroundInteraction: () => "NONE",
    },
    set: {
      ...storing("overflowDirection flowStartingPoints"),
      reactions: (layer, reactions) => (refuseDynamic("node.setReactionsAsync"), setReactions(layer, reactions)),
      numberOfFixedChildren(frame, count) {
        demandInteger("numberOfFixedChildren", count, 0, frame.children.length);
        assign(frame, "numberOfFixedChildren", count);
      },
    },
    act: { setReactionsAsync: setReactions },
  },
};
