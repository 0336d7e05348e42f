// Figma also reports what only follows from an edit, such as a layer that layout moves. That is nobody's edit.

import { enclosingComponent, setOrComponent } from "../../layers/components.js";
import { SIDE_OF, variableIdsIn } from "../../layers/properties.js";
import { isSetByTextStyle, styleIdsBehind } from "../../layers/styles.js";
import { cachedType } from "../../layers/things.js";
import { ancestorsOf, idsOfLayers, layersBelow } from "../../layers/tree.js";
import { readsOf } from "../../read/recent.js";
import { constrainedCoordinates } from "../../undo/constraints.js";
import { BOX_PROPERTY } from "../../undo/fields.js";
import { flowingGroupAround, followsLayout, isShapedByChildren } from "../../undo/geometry.js";
import { isOverridden } from "../../undo/overrides.js";
import { runsOfFields } from "../../undo/settings.js";
import { wasOverridden } from "./overwritten.js";
import { reportKey } from "./reports.js";
import { judgedAt, restyledAt } from "./sightings.js";
import { wasRevalued } from "./unreported.js";
/** @import { Claims } from "../../undo/claims.js" */
/** @import { WrittenValue } from "../../undo/values.js" */
/** @import { Report } from "./reports.js" */

/** An instance has these of its own, and they are no overrides. */
export const PLACING_PROPERTY =
  /^(parent|[xy]|rotation|relativeTransform|constraints|layout(Align|Grow|Positioning)|locked|visible)$/;

const WIRED_FIELDS = ["characters", "visible"];

/** Says which reported properties only follow from another edit. */
export class KnockOn {
  /**
   * @param {Map<string, Report>} reports
   * @param {number} since the time from which the reports were collected
   * @param {Claims} claims
   */
  constructor(reports, since, claims) {
    this.since = since;
    this.reports = reports;
    this.claims = claims;
    /** @type {Map<string, boolean>} by a group's id, a coordinate and deliveries */
    this.movedWhole = new Map();
  }

  /**
   * @param {Report} report
   * @param {string} name
   * @param {number[]} [early] to ask about only these deliveries, which came before a call wrote the property
   * @returns {boolean}
   */
  explains(report, name, early) {
    const { node, style } = report.edit;
    if (style) return false;
    if (this.followsProperties(node, name, early) || this.followsWiring(node, name)) return true;
    if (!early && this.followsMain(node, name)) return true;
    if (name === "name") return "autoRename" in node && node.autoRename && report.deliveries.has("characters");
    if (name === "parent") return !early && this.followsSiblings(node);
    if (name === "relativeTransform") return this.explainsTransform(report, early);
    // If a call wrote the property, its write can explain every delivery but the latest.
    const deliveries =
      early || (report.deliveries.get(name) || []).slice(this.claims.hasWritten(node.id, name) ? -1 : 0);
    const groups = ancestorsOf(node).filter(isShapedByChildren);
    const isTurned = groups.some((group) => this.changedAsWhole(group, "rotation", deliveries));
    if (isTurned && /^([xy]|rotation)$/.test(name)) return true;
    const formerGroups = BOX_PROPERTY.test(name) ? this.formerGroupsOf(node) : [];
    if (formerGroups.some((id) => this.cameWith(id, [name, "rotation"], deliveries))) return true;
    if (!SIDE_OF[name]) return this.followsVariable(node, name, deliveries) || this.followsStyle(report, name);
    const isAfterResize =
      flowingGroupAround(node.parent) || this.claims.firstWriteOf(node.parent.id, SIDE_OF[name]) < deliveries[0];
    if ((isAfterResize && this.claims.isInPlace(node, name)) || this.claims.wasDerived(node.id, name)) return true;
    if (cachedType(node) === "CONNECTOR" || followsLayout(node, name) || this.followsVariable(node, name, deliveries))
      return true;
    // A group takes its box from its layers, so it was edited only if they all were.
    if (isShapedByChildren(node) && !deliveries.some((each) => this.changedAsWhole(node, name, [each]))) return true;
    const [placed] = this.claims.valuesNamed(node.id, "geometry");
    const isAnchored = placed && placed.moment < deliveries[0] && placed.touch.isAnchored;
    if (!early && SIDE_OF[name] !== name && isAnchored && isAnchored()) return true;
    return (
      this.followsParent(node, name, deliveries, Boolean(early)) || this.followsComponent(node, name, Boolean(early))
    );
  }

  /**
   * Figma reports a move or a turn under its own name, and again as a new transform.
   * @param {Report} report
   * @param {number[]} [early] as for `explains`
   */
  explainsTransform(report, early) {
    /** @param {string} axis */
    const deliveriesOf = (axis) => (report.deliveries.get(axis) || []).filter((each) => !early || early.includes(each));
    const moves = ["x", "y", "rotation"].filter((axis) => deliveriesOf(axis).length);
    /** @param {string} axis */
    const isExplained = (axis) =>
      early
        ? this.explains(report, axis, deliveriesOf(axis))
        : this.explains(report, axis) || this.claims.holderOf(report.edit.id, axis);
    return moves.length > 0 && moves.every(isExplained);
  }

  /**
   * @param {string} id
   * @param {Report["edit"]["kind"]} [kind]
   * @returns {Report[]} of that layer, by the person and by collaborators
   */
  reportsOf(id, kind = "change") {
    return /** @type {Report[]} */ (
      [false, true].map((remote) => this.reports.get(reportKey(id, kind, remote))).filter(Boolean)
    );
  }

  /**
   * Whether a layer was reported to change in one of these properties, in each of the deliveries.
   * @param {string} id
   * @param {string[]} names
   * @param {number[]} deliveries
   */
  cameWith(id, names, deliveries) {
    const reports = this.reportsOf(id);
    /** @param {number} delivery */
    const has = (delivery) =>
      reports.some((report) => names.some((name) => (report.deliveries.get(name) || []).includes(delivery)));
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
      const last = Math.max(...deliveries);
      const isHeld = (/** @type {BaseNode} */ { id }) =>
        this.claims.holderOf(id, name) && this.claims.firstWriteOf(id, name) < last;
      const isByCall = isHeld(group);
      /** @type {(child: any) => any} a layer that hugs, or an inner group, can change with its content */
      const follows = (child) =>
        this.cameWith(child.id, [name], deliveries) &&
        (isByCall || !isHeld(child)) &&
        (isShapedByChildren(child) ? child.children.some(follows) : !followsLayout(child, name));
      /** @param {BaseNode} child */
      const wasInside = ({ id }) =>
        (this.claims.holderOf(id, "parent") || {}).isTakenBack ||
        this.reportsOf(id).every((report) => (report.deliveries.get("parent") || []).every((each) => each < last));
      const members = this.cameWith(group.id, [name], deliveries) && group.children.filter(wasInside);
      this.movedWhole.set(key, members && (members.length ? members : group.children).every(follows));
    }
    return Boolean(this.movedWhole.get(key));
  }

  /**
   * @param {any} node
   * @returns {string[]} the ids of the groups that calls have moved with the layer, and then taken it out of
   */
  formerGroupsOf(node) {
    const geometryOf = (/** @type {string} */ id) => this.claims.valuesNamed(id, "geometry");
    const isMovedGroup = (/** @type {string} */ id) =>
      geometryOf(id).some(({ touch }) => touch.writes.has("resize") && isShapedByChildren(touch.thing));
    return geometryOf(node.id)
      .map(({ before }) => before.parent)
      .filter((id) => id !== node.parent.id && isMovedGroup(id));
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
      // A new group takes its box from its layers. What else its call did to them is in the journal.
      const maker = this.claims.holderOf(parent.id, name);
      if (maker && maker.fingerprints.has(parent.id) && maker.moved.has(node.id)) continue;
      if (this.changedAsWhole(parent, name, deliveries) || this.changedAsWhole(parent, side, deliveries)) return true;
    }
    if (!this.cameWith(parent.id, [side], deliveries)) return false;
    if (isShapedByChildren(node)) return true;
    return constrainedCoordinates(node).includes(name) && (isPast || this.claims.isInPlace(node, name) !== false);
  }

  /**
   * Whether a layer that a call moved has another index only because someone has moved its siblings since.
   * @param {any} node
   */
  followsSiblings(node) {
    const mover = this.claims.writersOf(node.id).find(({ moved }) => moved.has(node.id));
    const order = mover && mover.orders.get(node.parent);
    if (!mover || !order) return false;
    const isReported = (/** @type {string} */ id) =>
      this.reportsOf(id).some(({ deliveries }) => deliveries.has("parent"));
    const present = idsOfLayers(node.parent.children);
    const [known, staying] = [new Set(order.ids), new Set(present)];
    const [then, now] = [order.ids.filter((id) => staying.has(id)), present.filter((id) => known.has(id))];
    /** @param {string[]} ids */
    const indexAmongUnmoved = (ids) => ids.filter((id) => mover.moved.has(id) || !isReported(id)).indexOf(node.id);
    return then.indexOf(node.id) !== now.indexOf(node.id) && indexAmongUnmoved(then) === indexAmongUnmoved(now);
  }

  /**
   * @param {any} node
   * @param {string} name
   * @param {boolean} isPast a call has resized the layer since, which is an override
   */
  followsComponent(node, name, isPast) {
    const { claims } = this;
    const [first] = isPast ? claims.valuesNamed(node.id, "geometry").slice(-1) : [];
    const isOwn = first ? wasOverridden(claims, first, name) : isOverridden(node, name, [node]);
    if (!isOwn && claims.isMainEdited(node, name, (id) => this.reportsOf(id).length > 0)) return true;
    const outer = ancestorsOf(node).filter((layer) => /^(INSTANCE|SLOT)$/.test(cachedType(layer)));
    if (!outer.length || cachedType(outer[0]) === "SLOT") return false;
    // Nobody can move a layer inside an instance, and a size of its own is an override.
    if (SIDE_OF[name] !== name) return true;
    return !isOverridden(node, name, outer);
  }

  /**
   * Figma does not report an instance that follows its component. But the late report of a call whose override is
   * gone again then meets the component's new value.
   * @param {any} node
   * @param {string} name
   */
  followsMain(node, name) {
    const { claims } = this;
    if (node.id[0] === "I" && !SIDE_OF[name] && claims.writersOf(node.id).some(({ isTakenBack }) => isTakenBack))
      return claims.hasWritten(node.id, name) && !isOverridden(node, name, ancestorsOf(node));
    const main = claims.mains.get(node.id);
    if (!main || PLACING_PROPERTY.test(name) || SIDE_OF[name]) return false;
    const isEdited = (/** @type {BaseNode} */ { id }) => claims.writersOf(id).length || this.reportsOf(id).length;
    const isTakenBack = claims.writersOf(node.id).some((journal) => journal.isTakenBack);
    return isTakenBack && [main, setOrComponent(main)].some(isEdited) && !isOverridden(node, name, [node]);
  }

  /**
   * A call that swaps an instance, or sets its properties, changes all in it that is not overridden.
   * @param {any} node
   * @param {string} name
   * @param {number[]} [early] as for `explains`
   */
  followsProperties(node, name, early = [Infinity]) {
    const isInner = node.id.startsWith("I");
    if (!isInner && (cachedType(node) !== "INSTANCE" || PLACING_PROPERTY.test(name))) return false;
    const instances = [node, ...ancestorsOf(node)].filter((layer) => cachedType(layer) === "INSTANCE");
    /** @param {BaseNode} instance */
    const isSwept = ({ id }) =>
      (this.claims.holderOf(id, "componentProperties") || (isInner && this.claims.valuesNamed(id, "*").length > 0)) &&
      this.claims.firstWriteOf(id, "componentProperties") < Math.max(...early);
    if (!instances.some(isSwept)) return false;
    const contents = instances.map(({ id }) => this.claims.valuesNamed(id, "contents")[0]).filter(Boolean);
    const [key, isPast] = [`${node.id} ${name}`, !early.includes(Infinity)];
    if (contents.some((value) => key in value.written && (isPast || !this.claims.overwrittenIn(value).includes(key))))
      return true;
    const field = `componentProperties ${(node.componentPropertyReferences || {})[name]}`;
    /** @param {BaseNode} instance */
    const holdsProperty = ({ id }) =>
      this.claims
        .valuesNamed(id, "componentProperties")
        .filter(({ before, left }) => field in before && (!left || left[field] !== before[field]))
        .some((value) => !this.claims.overwrittenIn(value).includes(field));
    return instances.some(holdsProperty) || !isOverridden(node, name, instances);
  }

  /**
   * A property's default and the layers that are wired to it change each other.
   * @param {any} node
   * @param {string} name
   */
  followsWiring(node, name) {
    const definitions = "componentPropertyDefinitions";
    /** @type {(layer: any, field: string) => string | undefined} */
    const keyOf = (layer, field) => (layer.componentPropertyReferences || {})[field];
    /** @type {(owner: any, fields: string[], key?: string) => boolean} */
    const isSetByCall = (owner, fields, key) =>
      layersBelow(owner, null).some((layer) =>
        fields.some(
          (field) =>
            this.claims.holderOf(layer.id, field) && keyOf(layer, field) && (!key || keyOf(layer, field) === key),
        ),
      );
    if (name === definitions) return !this.claims.hasWritten(node.id, name) && isSetByCall(node, WIRED_FIELDS);
    const key = WIRED_FIELDS.includes(name) && node.id[0] !== "I" && keyOf(node, name);
    const main = key && enclosingComponent(node.parent);
    if (!key || !main) return false;
    const owner = setOrComponent(main);
    return Boolean(this.claims.holderOf(owner.id, definitions)) || isSetByCall(owner, [name], key);
  }

  /**
   * Figma does not report a layer that follows its style. But the late report of a new layer then meets other values
   * than its call left, and the call's export does not say which style the layer had.
   * @param {Report} report
   * @param {string} name
   */
  followsStyle({ edit: { node }, deliveries }, name) {
    const { claims } = this;
    const isStyledByCall =
      name !== "textStyleId" && isSetByTextStyle(name) && claims.hasWritten(node.id, "textStyleId");
    const [text] = isStyledByCall ? claims.valuesNamed(node.id, "text") : [];
    if (text && text.before.textStyleId !== text.written.textStyleId && this.wasRestyled(node, name, text.moment))
      return true;
    const maker = claims.writersOf(node.id).find(({ fingerprints }) => fingerprints.has(node.id));
    const touch = maker && maker.touched.get(node.id);
    if (!maker || !touch || !/style|ranges/i.test([...touch.writes.keys(), touch.firstWrites].join())) return false;
    /** @param {string} id */
    const isRewritten = (id) =>
      claims.writersOf(id).some((journal) => claims.isNewer(journal, maker)) ||
      this.reportsOf(id).some(({ edit }) => edit.properties.some((property) => !claims.holderOf(id, property)));
    return (
      (deliveries.get(name) || []).every((each) => this.isOfCreation(node, each)) &&
      styleIdsBehind(node, name).some(isRewritten)
    );
  }

  /**
   * @param {any} node
   * @param {string} name
   * @param {number} since a moment
   * @param {WrittenValue} [value] of a call's write, which may have detached the style
   * @returns {boolean} whether a style that gave the layer that property may have changed since
   */
  wasRestyled(node, name, since, value) {
    const former = value && value.name === "text" ? runsOfFields(value.before).map((run) => run.textStyleId) : [];
    return styleIdsBehind(node, name)
      .concat(isSetByTextStyle(name) ? former : [])
      .some((id) => this.claims.writersOf(id).length || this.reportsOf(id).length || restyledAt(id) > since);
  }

  /**
   * @param {any} node
   * @param {number} delivery
   * @returns {boolean} whether it also said that the layer, or one around it, is new
   */
  isOfCreation(node, delivery) {
    return [node, ...ancestorsOf(node)].some(({ id }) =>
      this.reportsOf(id, "create").some(({ first }) => first === delivery),
    );
  }

  /**
   * @param {any} node
   * @param {string} name
   * @param {number[]} deliveries
   */
  followsVariable(node, name, deliveries) {
    const bound = ("boundVariables" in node && node.boundVariables) || {};
    const ids = variableIdsIn(bound[name === "cornerRadius" ? "topLeftRadius" : name] || null);
    if (!ids.length) return false;
    // Someone has bound it since a read that shows no such variable.
    const [read] = readsOf(node.id)
      .filter(({ at }) => at > judgedAt(node.id, name))
      .slice(-1);
    const known =
      read && !this.claims.hasWritten(node.id, name) ? variableIdsIn(read.json.boundVariables || null) : ids;
    const isMade = this.claims.writersOf(node.id).some(({ fingerprints }) => fingerprints.has(node.id));
    return (
      ids.every((id) => known.includes(id)) &&
      // The report of a call's new layer can be judged only after its variable has changed.
      deliveries.every((each) =>
        wasRevalued(ids, isMade && this.isOfCreation(node, each) ? Infinity : each, this.since),
      )
    );
  }
}
