// The one setter: writes properties in the order that Figma needs, journals them, and reads them back.
// Properties are Plugin API fields, plus the keys that have a writer in `setterStages`.

/**
 * @typedef {object} Write
 * @property {any} node
 * @property {string} type
 * @property {Props} props resolved, and perhaps shared with other writes
 * @property {Call} call
 * @property {boolean} isNew made by this call, so it needs no journal
 * @property {boolean} isFresh just created, with Figma's defaults and no overrides
 * @property {string[]} notes what turned out otherwise than asked
 */

/** @typedef {(write: Write, name: string) => void | Promise<void>} Writer */
/** @typedef {(write: Write, name: string) => Promise<void>} AsyncWriter */
/** @typedef {{rank: number, writer: Writer, needs: string | null, once: boolean}} Stage */

/** @type {Map<string, Stage>} */
const SETTER_STAGES = new Map();
/** Changing these cannot move or resize the layer. */
const COSMETIC_PROPS = ["name", "locked", "opacity", "blendMode", "fills", "fillStyle", "effects", "effectStyle"];

/** @returns {Map<string, Stage>} built on first use, since it draws on files that load later */
function setterStages() {
  if (SETTER_STAGES.size) return SETTER_STAGES;
  /** @type {(names: string[], writer: Writer, needs?: string) => void} */
  const each = (names, writer, needs) => {
    for (const name of names) {
      SETTER_STAGES.set(name, {
        rank: SETTER_STAGES.size,
        writer,
        needs: needs === undefined ? name : needs,
        once: false,
      });
    }
  };
  /** @type {(names: string[], writer: Writer, needs: string | null) => void} */
  const together = (names, writer, needs) => {
    const stage = { rank: SETTER_STAGES.size, writer, needs, once: true };
    for (const name of names) SETTER_STAGES.set(name, stage);
  };
  each(["component"], writeSwap, "swapComponent");
  each(["properties"], writeInstanceProperties, "setProperties");
  each(["modes"], writeModes, "explicitVariableModes");
  each(["layoutMode"], writeLayoutMode);
  each(["layoutWrap", "gridAutoTracks", "gridItemsPositioning"], writePlain);
  each(["gridColumnCount", "gridRowCount"], writeTrackCount);
  each(["gridColumnSizes", "gridRowSizes"], writeTracks);
  each(["vectorPaths", "cornerRadius", "strokeWeight", "itemSpacing"], writePlain);
  each(
    Object.keys(STYLE_SLOTS).filter((name) => name !== "textStyle"),
    writeStyle,
    "",
  );
  each(["fills", "strokes", "backgrounds"], writePaints);
  each(["*"], writePlain);
  together(TEXT_PROPS, writeText, null);
  each(["layoutPositioning"], writePlain);
  together(["gridRowAnchorIndex", "gridColumnAnchorIndex", "gridRowSpan", "gridColumnSpan"], writeCell, "gridRowSpan");
  each(["minWidth", "maxWidth", "minHeight", "maxHeight"], writePlain);
  together(["width", "height", "layoutSizingHorizontal", "layoutSizingVertical"], writeSize, "width");
  each(["primaryAxisSizingMode", "counterAxisSizingMode", "layoutAlign", "layoutGrow", "textAutoResize"], writePlain);
  each(["textTruncation", "maxLines", "relativeTransform", "rotation"], writePlain);
  each(["flipped"], writeFlip, "relativeTransform");
  each(["x", "y", "constraints", "effects"], writePlain);
  each(["boundVariables"], writeBindings, "");
  each(["propertyDefinitions"], writeDefinitions, "addComponentProperty");
  each(["references"], writeReferences, "componentPropertyReferences");
  each(["reactions", "vectorNetwork"], writeThroughMethod);
  each(["name"], writeName);
  each(["expected"], () => {}, "");
  return SETTER_STAGES;
}

/**
 * @param {BaseNode} node
 * @param {Props} props
 * @param {Call} call
 * @returns {Promise<string[]>} what did not stick
 */
async function setProperties(node, props, call) {
  const write = await applyProps(node, await resolveProps(props, call), call, false);
  settleWrite(write, new Set());
  return write.notes;
}

/**
 * @param {any} node
 * @param {Props} props from `resolveProps`
 * @param {Call} call
 * @param {boolean} isFresh
 * @returns {Promise<Write>} for `settleWrite`, once the layers around it are written too
 */
async function applyProps(node, props, call, isFresh) {
  const stages = setterStages();
  const plain = /** @type {Stage} */ (stages.get("*"));
  const type = node.type;
  props = propsForLayer(node, type, props, isFresh);
  const write = { node, type, props, call, isNew: isFresh || isNewInCall(call, node), isFresh, notes: [] };
  const names = Object.keys(props).filter((name) => props[name] !== undefined);
  names.sort((a, b) => (stages.get(a) || plain).rank - (stages.get(b) || plain).rank);
  for (const name of names) {
    const needs = (stages.get(name) || { needs: name }).needs;
    if (needs && !(needs in node)) throw lacksProperty(write, name);
  }
  if (!isFresh) await prepareExisting(write, names);
  let last = plain;
  for (const name of names) {
    const stage = stages.get(name) || plain;
    const isDone = stage.once ? stage === last : !isFresh && isAlreadySo(write, name);
    const pending = isDone ? null : stage.writer(write, name);
    if (pending) await pending;
    last = stage;
  }
  return write;
}

/** One property can mean different fields on different layers. @type {Record<string, Record<string, string>>} */
const FIELDS_BY_KIND = {
  PAGE: { fills: "backgrounds" },
  CODE_BLOCK: { characters: "code" },
  TEXT: { textFills: "fills", counterAxisAlignItems: "textAlignHorizontal" },
  GRID: { itemSpacing: "gridColumnGap", counterAxisSpacing: "gridRowGap" },
};

/**
 * @param {any} node
 * @param {string} type
 * @param {Props} given
 * @param {boolean} isFresh
 * @returns {Props} `given` itself, or a copy
 */
function propsForLayer(node, type, given, isFresh) {
  const renames = FIELDS_BY_KIND[!isFresh && hasAutoLayout(node) && !given.layoutMode ? node.layoutMode : type];
  const renamed = (/** @type {Props} */ fields) => {
    const found = Object.keys(renames).filter((name) => name in fields);
    if (!found.length) return fields;
    const copy = Object.assign({}, fields);
    for (const name of found) {
      copy[renames[name]] = fields[name];
      delete copy[name];
    }
    if (!("gridRowGap" in copy) && "gridColumnGap" in copy) copy.gridRowGap = copy.gridColumnGap;
    if (type === "TEXT" && /^M/.test(copy.textAlignHorizontal))
      copy.textAlignHorizontal = copy.textAlignHorizontal === "MIN" ? "LEFT" : "RIGHT";
    return copy;
  };
  let props = renames ? renamed(given) : given;
  if (renames && props.boundVariables)
    props = Object.assign({}, props, { boundVariables: renamed(props.boundVariables) });
  if (props.addEffects) {
    props = Object.assign({}, props, { effects: (node.effects || []).concat(props.addEffects), addEffects: undefined });
  }
  return props;
}

/**
 * @param {Write} write
 * @param {string} name
 */
function lacksProperty({ node, type }, name) {
  const message = `The ${type} ${thingLabel(node)} has no property ${name}.`;
  return opError("BAD_PROPERTY", message, "Leave it out, or aim at other layers. See figma_help topic properties.");
}

/**
 * @param {Write} write
 * @param {string[]} names
 */
async function prepareExisting(write, names) {
  const { node, call } = write;
  const text = textPartOf(node, write.type);
  if (text && names.some((name) => !COSMETIC_PROPS.includes(name))) await loadFontsIfPresent(fontsOfText(text));
  if (!write.isNew && "relativeTransform" in node && names.some((name) => !COSMETIC_PROPS.includes(name))) {
    journalGeometry(call, node);
  }
  // While it follows the other gap, it reads as a number but is restored by null.
  if (!write.isNew && names.includes("counterAxisSpacing") && node.layoutWrap === "NO_WRAP" && node.counterAxisSpacing === node.itemSpacing) {
    journalReversal(call, node, () => (node.counterAxisSpacing = null), "counterAxisSpacing");
  }
  const paintsText = names.includes("fills") || names.includes("fillStyle");
  if (
    text &&
    !write.isNew &&
    (paintsText || names.some((name) => TEXT_PROPS.includes(name) || name === "boundVariables"))
  ) {
    journalText(write, text);
  }
  // A plain value replaces the variable that was there.
  const bound = "setBoundVariable" in node ? node.boundVariables || {} : {};
  for (const name of names) {
    const field = { layoutSizingHorizontal: "width", layoutSizingVertical: "height" }[name] || name;
    for (const part of [field].concat(MIXED_PARTS[field] || []))
      if (bound[part] && bound[part].id) bindField(write, part, null);
  }
}

/** @type {Writer} */
function writePlain({ node, props, call, isNew }, name) {
  if (!isNew) {
    for (const part of (MIXED_PARTS[name] || []).filter((part) => part in node)) journalProperty(call, node, part);
    journalProperty(call, node, name);
  }
  node[name] = props[name];
}

/** @type {Writer} */
function writeName(write, name) {
  if (write.type === "TEXT" && !write.isNew) journalProperty(write.call, write.node, "autoRename");
  writePlain(write, name);
}

/** @type {Writer} */
function writePaints({ node, type, props, call, isNew }, name) {
  if (!isNew && !(type === "TEXT" && name === "fills")) journalProperty(call, node, name);
  node[name] = paintsForSize(props[name], node);
}

/** @type {AsyncWriter} */
async function writeStyle(write, name) {
  const { node, call } = write;
  const { field, apply, values } = STYLE_SLOTS[name];
  if (!(field in node)) throw lacksProperty(write, name);
  if (!write.isNew && !(write.type === "TEXT" && name === "fillStyle")) {
    const old = node[field];
    journalProperty(call, node, values);
    journalReversal(call, node, () => node[field] === old || node[apply](old), apply);
  }
  await node[apply](write.props[name] ? write.props[name].id : "");
}

/** @type {AsyncWriter} */
async function writeThroughMethod({ node, props, call, isNew }, name) {
  const method = `set${capitalised(name)}Async`;
  const old = node[name];
  if (!isNew) journalReversal(call, node, () => node[method](old), method);
  await node[method](props[name]);
}

/** @param {string} name */
function capitalised(name) {
  return name[0].toUpperCase() + name.slice(1);
}

/** @type {AsyncWriter} */
async function writeModes({ node, props, call, isNew, isFresh }) {
  if (!isFresh) await loadFontsIfPresent(fontsBelow(node));
  for (const { collection, modeId } of props.modes) {
    const choose = (/** @type {string | undefined} */ id) =>
      id
        ? node.setExplicitVariableModeForCollection(collection, id)
        : node.clearExplicitVariableModeForCollection(collection);
    const old = node.explicitVariableModes[collection.id];
    if (!isNew) journalReversal(call, node, () => choose(old), "explicitVariableModes");
    choose(modeId);
  }
}

/** @type {AsyncWriter} */
async function writeBindings(write) {
  const { node } = write;
  const text = textPartOf(node, write.type);
  for (const [field, variable] of Object.entries(write.props.boundVariables)) {
    if (variable === undefined) continue;
    if (text && TEXT_BINDINGS.includes(field)) await bindText(text, field, variable);
    else if (["fills", "strokes"].includes(field) && !variable) {
      const plain = (/** @type {Paint} */ paint) =>
        paint.type === "SOLID" ? figma.variables.setBoundVariableForPaint(paint, "color", null) : paint;
      journalSet(write.call, node, field, node[field].map(plain));
    } else {
      if (!(field in node)) throw lacksProperty(write, field);
      if (text) await loadFontsIfPresent(fontsOfText(text));
      const parts = (MIXED_PARTS[field] || []).filter((part) => part in node);
      for (const part of parts.length ? parts : [field]) bindField(write, part, variable);
    }
  }
}

/**
 * @param {Write} write
 * @param {string} field
 * @param {Variable | null} variable
 */
function bindField({ node, call, isNew, isFresh }, field, variable) {
  const old = isFresh ? null : (node.boundVariables || {})[field];
  if (!isFresh && (old ? old.id : "") === (variable ? variable.id : "")) return;
  if (!isNew) {
    if (!old && !["width", "height", "characters"].includes(field)) journalProperty(call, node, field);
    const reverse = async () =>
      node.setBoundVariable(field, old ? await figma.variables.getVariableByIdAsync(old.id) : null);
    journalReversal(call, node, reverse, "setBoundVariable");
  }
  node.setBoundVariable(field, variable);
}
