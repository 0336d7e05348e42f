// Fingerprints of what a call left behind. Change events carry no values and look the same for the
// plugin and the person, so only content can show that nobody has edited those layers since.

/**
 * A thing's own properties, or a layer in the export of `thing`, or neither if it is gone.
 * @typedef {object} Print
 * @property {any} [thing]
 * @property {Record<string, string>} [values]
 * @property {{json: any, parent: any, below: string}} [exported]
 */

const PRINTED_PROPERTIES =
  `name description visible locked opacity blendMode isMask maskType clipsContent x y width height
  rotation place constraints minWidth maxWidth minHeight maxHeight fills strokes effects layoutGrids guides paints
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

/** @type {WeakMap<object, Map<string, string>>} */
let layersBelowSiblings = new WeakMap();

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
      if (name === "place") values[name] = placeAmongSiblings(thing);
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

/** @param {any} node */
function placeAmongSiblings(node) {
  const parent = node.parent;
  let below = layersBelowSiblings.get(parent);
  if (!below) {
    const children = /** @type {BaseNode[]} */ (parent.children);
    below = new Map(children.map((child, index) => [child.id, index ? children[index - 1].id : ""]));
    layersBelowSiblings.set(parent, below);
  }
  return `${parent.id} ${below.get(node.id)}`;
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
 * @returns {Promise<Map<string, Print>>}
 */
async function takePrints(touched) {
  layersBelowSiblings = new WeakMap();
  /** @type {Map<string, Print>} */
  const prints = new Map();
  for (const [id, touch] of touched) {
    if (prints.has(id)) continue;
    if (isGone(touch.thing)) {
      prints.set(id, {});
      continue;
    }
    let top = touch;
    for (let at = touch.thing; "parent" in at && (at = at.parent);) {
      const outer = touched.get(at.id);
      if (outer && reachesInside(outer)) top = outer;
    }
    if (reachesInside(top) && !prints.has(top.thing.id)) {
      await addTreePrints(top.thing, prints);
      prints.set(top.thing.id, { thing: top.thing, values: printOfProperties(top.thing, PRINTED_PROPERTIES) });
    }
    if (prints.has(id) || isGone(touch.thing)) continue;
    const names = onlyChangesOf(touch.writes) || PRINTED_PROPERTIES;
    prints.set(id, { thing: touch.thing, values: printOfProperties(touch.thing, names) });
  }
  return prints;
}

/**
 * One export is far quicker than reading each layer.
 * @param {any} root
 * @param {Map<string, Print>} prints
 */
async function addTreePrints(root, prints) {
  if (!root.children.length) return;
  const exported = await root.exportAsync({ format: "JSON_REST_V1" }).catch(() => null);
  if (!exported) {
    for (const thing of root.findAll()) {
      prints.set(thing.id, { thing, values: printOfProperties(thing, PRINTED_PROPERTIES) });
    }
    return;
  }
  const parents = [exported.document];
  for (const parent of parents) {
    let below = "";
    for (const json of parent.children || []) {
      prints.set(json.id, { thing: root, exported: { json, parent, below } });
      parents.push(json);
      below = json.id;
    }
  }
}

/**
 * A layer of an export without what depends on other layers.
 * @param {NonNullable<Print["exported"]>} exported
 */
function exportedText({ json, parent, below }) {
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
  return JSON.stringify([own, parent.id, below, geometry.map((value) => Math.round(value * 100))]);
}

/**
 * @param {Iterable<[string, Print]>} prints
 * @returns {Promise<string | null>} the id of one that no longer holds
 */
async function firstAltered(prints) {
  layersBelowSiblings = new WeakMap();
  /** @type {Map<string, Map<string, Print>>} */
  const trees = new Map();
  for (const [id, { thing, values, exported }] of prints) {
    if (!thing) continue;
    if (isGone(thing)) return thing.id;
    if (values && JSON.stringify(printOfProperties(thing, Object.keys(values))) !== JSON.stringify(values)) return id;
    if (!exported) continue;
    let tree = trees.get(thing.id);
    if (!tree) {
      trees.set(thing.id, (tree = new Map()));
      await addTreePrints(thing, tree);
    }
    const now = tree.get(id);
    if (!now || !now.exported || exportedText(now.exported) !== exportedText(exported)) return id;
  }
  return null;
}

// ---- What changes without any event ----

const VARIABLE_PRINTED = ["name", "description", "valuesByMode", "scopes", "codeSyntax", "hiddenFromPublishing"];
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
  const began = Date.now();
  /** @type {any[][]} */
  let [variables, collections] = [[], []];
  try {
    variables = await figma.variables.getLocalVariablesAsync();
    collections = await figma.variables.getLocalVariableCollectionsAsync();
  } catch (_unsupported) {
    // Outside Design files there may be no variables.
  }
  for (const item of variables) prints.set(item.id, JSON.stringify(VARIABLE_PRINTED.map((name) => item[name])));
  for (const item of collections) prints.set(item.id, JSON.stringify(COLLECTION_PRINTED.map((name) => item[name])));
  lastVariablePrints = { prints, goodUntil: variables.length > 200 ? Date.now() + 30 * (Date.now() - began) : 0 };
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
  const components = page.findAllWithCriteria({ types: ["COMPONENT", "COMPONENT_SET"] }).map((node) => node.id);
  const pages = figma.root.children.map((each) => [each.id, each.name]);
  return JSON.stringify([pages, components, printOfProperties(page, ["backgrounds", "guides", "flowStartingPoints"])]);
}
