// Fingerprints of what a call left behind. Change events carry no values and look the same for the
// plugin and the person, so only content can show that nobody has edited those layers since.

/**
 * A thing's own properties, or a layer in the export of `thing`, or neither if it is gone.
 * @typedef {object} Print
 * @property {any} [thing]
 * @property {Record<string, string>} [values]
 * @property {boolean} [isPartial] `values` has only what was written
 * @property {{json: any, parent: any}} [exported]
 * @property {string[]} [siblings] the ids of its parent's children
 */

const PRINTED_PROPERTIES =
  `name description visible locked opacity blendMode isMask maskType clipsContent x y width height
  rotation parentId constraints minWidth maxWidth minHeight maxHeight fills strokes effects layoutGrids guides paints
  fillStyleId strokeStyleId effectStyleId gridStyleId textStyleId strokeWeight strokeTopWeight strokeRightWeight
  strokeBottomWeight strokeLeftWeight strokeAlign strokeCap strokeJoin dashPattern topLeftRadius topRightRadius
  bottomRightRadius bottomLeftRadius cornerRadius cornerSmoothing layoutMode layoutWrap layoutPositioning
  layoutSizingHorizontal layoutSizingVertical primaryAxisAlignItems counterAxisAlignItems itemSpacing counterAxisSpacing
  paddingTop paddingRight paddingBottom paddingLeft gridRowSizes gridColumnSizes gridRowGap gridColumnGap
  overflowDirection exportSettings reactions boundVariables explicitVariableModes componentProperties
  componentPropertyDefinitions componentPropertyReferences characters segments fontName fontSize lineHeight
  letterSpacing textAlignHorizontal textAlignVertical textAutoResize textTruncation maxLines paragraphSpacing
  vectorPaths arcData pointCount innerRadius booleanOperation shapeType connectorStart connectorEnd code`.split(/\s+/);

/** @type {any[]} */
const PRINTED_RANGE_FIELDS =
  "fontName fontSize fills textCase textDecoration lineHeight letterSpacing hyperlink listOptions".split(" ");

/**
 * @param {any} thing
 * @param {readonly string[]} names
 * @returns {Record<string, string>}
 */
function printOfProperties(thing, names) {
  /** @type {Record<string, string>} */
  const values = {};
  for (const name of names) {
    try {
      if (name === "parentId") values[name] = thing.parent.id;
      else if (name === "segments") values[name] = textSegmentsOf(thing);
      else if (name in thing) values[name] = followsLayout(thing, name) ? "" : String(JSON.stringify(thing[name]));
    } catch (_unreadable) {
      // Such as the properties of a component set that has errors.
    }
  }
  return values;
}

/** @param {any} thing */
function textSegmentsOf(thing) {
  const text = "parent" in thing && textPartOf(thing);
  return text ? JSON.stringify(text.getStyledTextSegments(PRINTED_RANGE_FIELDS)) : "";
}

/**
 * @param {any} thing
 * @param {readonly string[]} names
 * @param {Map<string, string[]>} listed the children of the parents met so far
 * @returns {Print}
 */
function printOfThing(thing, names, listed) {
  const values = printOfProperties(thing, names);
  const parent = names === PRINTED_PROPERTIES && "parent" in thing && thing.parent;
  if (!parent) return { thing, values, isPartial: names !== PRINTED_PROPERTIES };
  if (!listed.has(parent.id)) listed.set(parent.id, idsOfLayers(parent.children));
  return { thing, values, siblings: listed.get(parent.id) };
}

/**
 * Whether auto layout decides this property. The person's own drag or resize would end that.
 * @param {any} node
 * @param {string} name
 */
function followsLayout(node, name) {
  if (name === "x" || name === "y" || name === "relativeTransform") return isInFlow(node);
  if (name !== "width" && name !== "height") return false;
  return sizingOf(node, name === "width" ? "layoutSizingHorizontal" : "layoutSizingVertical") !== "FIXED";
}

/**
 * @param {Map<string, Touch>} touched
 * @param {(id: string) => boolean} needsAll whether more than the written properties may still be reported
 * @returns {Promise<Map<string, Print>>}
 */
async function takePrints(touched, needsAll) {
  /** @type {Map<string, Print>} */
  const prints = new Map();
  const listed = new Map();
  /** @type {Map<string, Touch | null>} by the id of a parent */
  const tops = new Map();
  /** @type {(parent: any) => Touch | null} the outermost one at or above it whose writes reach inside */
  const topFrom = (parent) => {
    if (!parent) return null;
    if (!tops.has(parent.id)) {
      const own = touched.get(parent.id);
      tops.set(parent.id, topFrom(parent.parent) || (own && reachesInside(own) ? own : null));
    }
    return tops.get(parent.id) || null;
  };
  for (const [id, touch] of touched) {
    if (prints.has(id)) continue;
    if (isGone(touch.thing)) {
      prints.set(id, {});
      continue;
    }
    const top = ("parent" in touch.thing && topFrom(touch.thing.parent)) || touch;
    if (reachesInside(top) && !prints.has(top.thing.id)) {
      await addTreePrints(top.thing, prints);
      prints.set(top.thing.id, printOfThing(top.thing, PRINTED_PROPERTIES, listed));
    }
    if (prints.has(id) || isGone(touch.thing)) continue;
    const names =
      ((isPageOrDocument(touch.thing) || !needsAll(id)) && onlyChangesOf(touch.writes)) || PRINTED_PROPERTIES;
    prints.set(id, printOfThing(touch.thing, names, listed));
  }
  return prints;
}

/**
 * @param {any} root
 * @returns {Promise<any>} null where the editor has no such export
 */
async function exportedTree(root) {
  const exported = await root.exportAsync({ format: "JSON_REST_V1" }).catch(() => null);
  return exported && exported.document.children ? exported.document : null;
}

/**
 * One export is far quicker than reading each layer.
 * @param {any} root
 * @param {Map<string, Print>} prints
 */
async function addTreePrints(root, prints) {
  if (!root.children.length) return;
  const exported = await exportedTree(root);
  if (!exported) {
    const listed = new Map();
    for (const thing of root.findAll()) prints.set(thing.id, printOfThing(thing, PRINTED_PROPERTIES, listed));
    return;
  }
  const parents = [exported];
  for (const parent of parents) {
    /** @type {string[]} */
    const siblings = [];
    for (const json of parent.children) {
      siblings.push(json.id);
      prints.set(json.id, { thing: root, exported: { json, parent }, siblings });
      if (json.children) parents.push(json);
    }
  }
}

/**
 * A print as text, without what depends on other layers.
 * @param {Print} print
 */
function printedText({ values, exported }) {
  if (!exported) return JSON.stringify(values);
  const { json, parent } = exported;
  const [box, outer] = [json.absoluteBoundingBox || {}, parent.absoluteBoundingBox || {}];
  const flows = (parent.layoutMode || "NONE") !== "NONE" && json.layoutPositioning !== "ABSOLUTE";
  const geometry = [
    flows ? 0 : box.x - outer.x,
    flows ? 0 : box.y - outer.y,
    (json.layoutSizingHorizontal || "FIXED") === "FIXED" ? box.width : 0,
    (json.layoutSizingVertical || "FIXED") === "FIXED" ? box.height : 0,
  ];
  const without = { children: 0, absoluteBoundingBox: 0, absoluteRenderBounds: 0, relativeTransform: 0, size: 0 };
  const own = Object.assign({}, json, without);
  return JSON.stringify([own, parent.id, geometry.map((value) => Math.round(value * 100))]);
}

/**
 * @param {string[]} before
 * @param {string[]} after
 * @param {(id: string) => boolean} mayHaveMoved
 */
function keepsOrder(before, after, mayHaveMoved) {
  /** @type {(ids: string[], others: Set<string>) => string} */
  const shared = (ids, others) => String(ids.filter((id) => others.has(id) && !mayHaveMoved(id)));
  return shared(before, new Set(after)) === shared(after, new Set(before));
}

/**
 * @param {Iterable<[string, Print]>} prints
 * @param {(id: string) => boolean} mayHaveMoved whether a later call has given that layer another place
 * @param {(id: string) => boolean} [mayDiffer] whether only that layer's place among its siblings is to be compared
 * @returns {Promise<string | null>} the id of one that no longer holds
 */
async function firstAltered(prints, mayHaveMoved, mayDiffer = () => false) {
  /** @type {Map<string, Map<string, Print>>} */
  const trees = new Map();
  const listed = new Map();
  const inOrder = new Set();
  for (const [id, print] of prints) {
    const { thing, values, siblings } = print;
    if (!thing) continue;
    if (isGone(thing)) return thing.id;
    const tree = trees.get(thing.id) || new Map();
    if (!values && !trees.has(thing.id)) await addTreePrints(thing, tree).then(() => trees.set(thing.id, tree));
    const now = values
      ? printOfThing(thing, siblings ? PRINTED_PROPERTIES : Object.keys(values), listed)
      : tree.get(id);
    if (!now || (!mayDiffer(id) && printedText(now) !== printedText(print))) return id;
    if (siblings && !inOrder.has(siblings) && !keepsOrder(siblings, now.siblings, mayHaveMoved)) return id;
    inOrder.add(siblings);
  }
  return null;
}

// ---- What changes without any event ----

const VARIABLE_PRINTED = ["name", "description", "valuesByMode", "scopes", "codeSyntax", "hiddenFromPublishing"];
const FEW_VARIABLES = 20;
const VARIABLE_PRINT_LIFE_MS = 60000;
const COLLECTION_PRINTED = ["name", "modes", "defaultModeId", "hiddenFromPublishing"];

/** @type {{prints: Map<string, string>, goodUntil: number} | null} */
let lastVariablePrints = null;

/**
 * An older print can only make undo more wary, so a costly one is used again for a while.
 * @param {boolean} mayBeOld
 * @returns {Promise<Map<string, string>>} by id
 */
async function variablePrints(mayBeOld) {
  if (mayBeOld && lastVariablePrints && Date.now() < lastVariablePrints.goodUntil) return lastVariablePrints.prints;
  /** @type {Map<string, string>} */
  const prints = new Map();
  /** @type {any[][]} */
  let [variables, collections] = [[], []];
  try {
    variables = await figma.variables.getLocalVariablesAsync();
    collections = await figma.variables.getLocalVariableCollectionsAsync();
  } catch (_unsupported) {
    // Outside Design files there may be no variables.
  }
  // The running call may have removed one since they were listed.
  [variables, collections] = [variables, collections].map((items) => items.filter((item) => !isGone(item)));
  for (const item of variables) prints.set(item.id, JSON.stringify(VARIABLE_PRINTED.map((name) => item[name])));
  for (const item of collections) prints.set(item.id, JSON.stringify(COLLECTION_PRINTED.map((name) => item[name])));
  lastVariablePrints = {
    prints,
    goodUntil: variables.length > FEW_VARIABLES ? Date.now() + VARIABLE_PRINT_LIFE_MS : 0,
  };
  return prints;
}

/**
 * @param {Map<string, string>} before
 * @param {Map<string, string>} after
 * @returns {string[]} the ids that differ
 */
function differingPrints(before, after) {
  if (before === after) return [];
  return [...new Set([...before.keys(), ...after.keys()])].filter((id) => before.get(id) !== after.get(id));
}

/**
 * The file's pages, and the components on one of them, whose removal Figma does not report.
 * @param {PageNode} page
 */
function outlinePrint(page) {
  if (page.removed) return "";
  const components = idsOfLayers(componentsOn(page));
  const pages = figma.root.children.map((each) => [each.id, each.name]);
  return JSON.stringify([pages, components, printOfProperties(page, ["backgrounds", "guides", "flowStartingPoints"])]);
}
