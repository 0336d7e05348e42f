// Figma also reports what only follows from an edit, such as a layer that layout moves. That is nobody's edit.

import { enclosingComponent, setOrComponent } from "../../layers/components.js";
import { SIDE_OF, variableIdsIn } from "../../layers/properties.js";
import { cachedType } from "../../layers/things.js";
import { ancestorsOf, layersBelow } from "../../layers/tree.js";
import { constrainedCoordinates } from "../../undo/constraints.js";
import { flowingGroupAround, followsLayout, isShapedByChildren } from "../../undo/geometry.js";
import { isOverridden } from "../../undo/overrides.js";
/** @import { Claims } from "../../undo/claims.js" */
/** @import { Report } from "./reports.js" */

/** Twice as late as Figma has been seen to report an edit. */
const LATEST_REPORT_MS = 120000;
/** An instance has these of its own, and they are no overrides. */
const PLACING_PROPERTY =
  /^(parent|[xy]|rotation|relativeTransform|constraints|layout(Align|Grow|Positioning)|locked|visible)$/;

const WIRED_FIELDS = ["characters", "visible"];

/** Says which reported properties only follow from another edit. */
export class KnockOn {
  /**
   * @param {Map<string, Report>} reports
   * @param {Set<number>} rearranging
   * @param {number} since when the first of them can have come
   * @param {Claims} claims
   */
  constructor(reports, rearranging, since, claims) {
    this.since = since;
    this.reports = reports;
    this.rearranging = rearranging;
    this.claims = claims;
    /** @type {Map<string, boolean>} by a group's id, a coordinate and deliveries */
    this.movedWhole = new Map();
  }

  /**
   * @param {Report} report
   * @param {string} name
   * @param {number[]} [early] to ask about only these deliveries
   * @returns {boolean}
   */
  explains(report, name, early) {
    const { node, style } = report.edit;
    if (style) return false;
    if (this.followsProperties(node, name) || this.followsWiring(node, name)) return true;
    if (name === "name") return "autoRename" in node && node.autoRename && report.deliveries.has("characters");
    if (name === "relativeTransform") {
      const moves = ["x", "y", "rotation"].filter((axis) => report.deliveries.has(axis));
      const isExplained = (/** @type {string} */ axis) =>
        this.explains(report, axis, early) || (!early && this.claims.holderOf(node.id, axis));
      return moves.length > 0 && moves.every(isExplained);
    }
    // A layer's own reports may be of the call that wrote it, and then only the latest needs another cause.
    const deliveries =
      early || (report.deliveries.get(name) || []).slice(this.claims.hasWritten(node.id, name) ? -1 : 0);
    const groups = ancestorsOf(node).filter(isShapedByChildren);
    const isTurned = groups.some((group) => this.changedAsWhole(group, "rotation", deliveries));
    if (isTurned && /^([xy]|rotation)$/.test(name)) return true;
    if (!SIDE_OF[name]) return this.followsVariable(node, name);
    const isAfterResize =
      flowingGroupAround(node.parent) || this.claims.firstWriteOf(node.parent.id, SIDE_OF[name]) < deliveries[0];
    if ((isAfterResize && this.claims.isInPlace(node, name)) || this.claims.wasDerived(node.id, name)) return true;
    if (cachedType(node) === "CONNECTOR" || followsLayout(node, name) || this.followsVariable(node, name)) return true;
    if (isShapedByChildren(node) && this.followsChildren(node, name, deliveries)) return true;
    return this.followsParent(node, name, deliveries, Boolean(early)) || this.followsComponent(node, name);
  }

  /**
   * Whether a layer was reported to change in one of these properties, in each of the deliveries.
   * @param {string} id
   * @param {string[]} names
   * @param {number[]} deliveries
   */
  cameWith(id, names, deliveries) {
    const reports = [false, true].map((remote) => this.reports.get(`${id} change ${remote}`));
    /** @param {number} delivery */
    const has = (delivery) =>
      reports.some((report) => report && names.some((name) => (report.deliveries.get(name) || []).includes(delivery)));
    return deliveries.every(has);
  }

  /**
   * A group's layers have their coordinates in the frame around it, so they all change when it moves.
   * @param {any} group
   * @param {string} name
   * @param {number[]} deliveries
   */
  changedAsWhole(group, name, deliveries) {
    const key = `${group.id} ${name} ${deliveries}`;
    if (!this.movedWhole.has(key)) {
      const isByCall = this.claims.holderOf(group.id, name);
      /** @param {BaseNode} child */
      const follows = ({ id }) =>
        this.cameWith(id, [name], deliveries) && (isByCall || !this.claims.holderOf(id, name));
      this.movedWhole.set(key, this.cameWith(group.id, [name], deliveries) && group.children.every(follows));
    }
    return Boolean(this.movedWhole.get(key));
  }

  /**
   * @param {any} group
   * @param {string} name
   * @param {number[]} deliveries
   */
  followsChildren(group, name, deliveries) {
    if (this.changedAsWhole(group, name, deliveries)) return false;
    /** @param {number} delivery */
    const isCaused = (delivery) =>
      this.rearranging.has(delivery) ||
      group.children.some((/** @type {BaseNode} */ { id }) =>
        this.cameWith(id, [...Object.keys(SIDE_OF), "rotation", "visible"], [delivery]),
      );
    return deliveries.every(isCaused);
  }

  /**
   * @param {any} node
   * @param {string} name
   * @param {number[]} deliveries
   * @param {boolean} isPast a call has placed the layer since, so its present place says nothing
   */
  followsParent(node, name, deliveries, isPast) {
    const side = SIDE_OF[name];
    let { parent } = node;
    for (; isShapedByChildren(parent); parent = parent.parent) {
      if (this.changedAsWhole(parent, name, deliveries) || this.changedAsWhole(parent, side, deliveries)) return true;
    }
    if (!this.cameWith(parent.id, [side], deliveries)) return false;
    if (isShapedByChildren(node)) return true;
    return constrainedCoordinates(node).includes(name) && (isPast || this.claims.isInPlace(node, name) !== false);
  }

  /**
   * @param {any} node
   * @param {string} name
   */
  followsComponent(node, name) {
    const isReported = (/** @type {string} */ id) =>
      [false, true].some((remote) => this.reports.has(`${id} change ${remote}`));
    if (this.claims.hasSizeOfMain(node, name, isReported)) return true;
    const outer = ancestorsOf(node).filter((layer) => /^(INSTANCE|SLOT)$/.test(cachedType(layer)));
    if (!outer.length || cachedType(outer[0]) === "SLOT") return false;
    // Nobody can move a layer inside an instance, and a size of its own is an override.
    if (SIDE_OF[name] !== name) return true;
    return !isOverridden(node, name, outer);
  }

  /**
   * A call that swaps an instance, or sets its properties, changes all in it that is not overridden.
   * @param {any} node
   * @param {string} name
   */
  followsProperties(node, name) {
    const isInner = node.id.startsWith("I");
    if (!isInner && (cachedType(node) !== "INSTANCE" || PLACING_PROPERTY.test(name))) return false;
    const instances = [node, ...ancestorsOf(node)].filter((layer) => cachedType(layer) === "INSTANCE");
    if (!instances.some(({ id }) => this.claims.holderOf(id, "componentProperties"))) return false;
    const contents = instances.map(({ id }) => this.claims.valuesNamed(id, "contents")[0]).filter(Boolean);
    const key = `${node.id} ${name}`;
    if (contents.some((value) => key in value.written && !this.claims.overwrittenIn(value).includes(key))) return true;
    return name in (node.componentPropertyReferences || {}) || !isOverridden(node, name, instances);
  }

  /**
   * A property's default and the layers that are wired to it change each other.
   * @param {any} node
   * @param {string} name
   */
  followsWiring(node, name) {
    const definitions = "componentPropertyDefinitions";
    /** @type {(layer: any, field: string) => boolean} */
    const isWired = (layer, field) => field in (layer.componentPropertyReferences || {});
    if (name === definitions) {
      const isSetByCall = (/** @type {any} */ layer) =>
        WIRED_FIELDS.some((field) => this.claims.holderOf(layer.id, field) && isWired(layer, field));
      return !this.claims.hasWritten(node.id, name) && layersBelow(node, null).some(isSetByCall);
    }
    const main =
      WIRED_FIELDS.includes(name) && node.id[0] !== "I" && isWired(node, name) && enclosingComponent(node.parent);
    return Boolean(main && this.claims.holderOf(setOrComponent(main).id, definitions));
  }

  /**
   * @param {any} node
   * @param {string} name
   */
  followsVariable(node, name) {
    if (!("boundVariables" in node)) return false;
    const ids = variableIdsIn((node.boundVariables || {})[name] || null);
    return ids.some((id) => this.claims.writersOf(id).some(({ endedAt }) => endedAt > this.since - LATEST_REPORT_MS));
  }
}
