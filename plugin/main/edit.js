// Sets the same properties on many layers, and gives scripts the setter.

/**
 * @param {readonly BaseNode[]} nodes
 * @param {Props} given
 * @param {Call} call
 * @returns {Promise<Write[]>}
 */
async function editLayers(nodes, given, call) {
  const props = await resolveProps(given, call);
  const fonts = new PlanFonts();
  for (const node of isCosmetic(Object.keys(props)) ? [] : nodes) {
    await fonts.add("", node, props);
    if (needsBreath(call)) await breathe(call, 0, nodes.length);
  }
  await fonts.load();
  const writes = [];
  for (const node of nodes) {
    try {
      writes.push(await applyProps(node, props, call, false));
    } catch (thrown) {
      const report = reportOf(thrown);
      if (report.message.includes(node.id)) throw thrown;
      throw opError(report.code, `${thingLabel(node)}: ${report.message}`, report.hint);
    }
    if (needsBreath(call)) await breathe(call, writes.length, nodes.length);
  }
  for (const write of writes) {
    settleWrite(write, new Set());
    if (needsBreath(call)) await breathe(call, nodes.length, nodes.length);
  }
  return writes;
}

defineOp("edit", "write", async (params, call) => {
  const nodes = await (params.selector === undefined
    ? resolveTargetsOrCells(params.nodeId)
    : selectTargets(params, call));
  for (const node of nodes) refuseDoomed(call, node);
  const given = typeof params.plan === "string" ? JSON.parse(params.plan) : scriptProps(params.set || {});
  const done = (await editLayers(nodes, given, call)).map((write) => ({ write }));
  const ids = nodes.map((node) => node.id);
  return Object.assign(
    { id: ids[0], ids, isCosmetic: isCosmetic(Object.keys(given)), written: [[ids, Object.keys(given)]] },
    writeWarnings(done, params.warnings, call),
  );
});

/** Shorthands that scripts may use beside the Plugin API's names. @type {Record<string, string[]>} */
const SCRIPT_SHORTHANDS = {
  text: ["characters"],
  font: ["fontName"],
  fill: ["fills"],
  color: ["textFills"],
  stroke: ["strokes"],
  gap: ["itemSpacing"],
  padding: ["paddingTop", "paddingRight", "paddingBottom", "paddingLeft"],
};

/**
 * @param {Props} given
 * @returns {Props}
 */
function scriptProps(given) {
  /** @type {Props} */
  const props = {};
  for (const [name, value] of Object.entries(given)) {
    const axis = SIZE_AXES.find(([side]) => side === name);
    if (value === undefined) continue;
    if (axis && /^(hug|fill)$/i.test(value)) props[axis[1]] = value.toUpperCase();
    else if (["lineHeight", "letterSpacing"].includes(name) && typeof value === "number")
      props[name] = { value, unit: "PIXELS" };
    else if (["fill", "color", "stroke"].includes(name) && value.r !== undefined)
      props[SCRIPT_SHORTHANDS[name][0]] = solidPaint(value);
    else
      for (const field of SCRIPT_SHORTHANDS[name] || [name])
        if (field === name || !(field in given)) props[field] = value;
  }
  return props;
}

/**
 * @param {any} target a layer or its id
 * @param {Props} given may have a `parent` to append to first
 * @param {Call} call
 */
async function setFromScript(target, given, call) {
  const node = typeof target === "string" ? await resolveNode(target) : target;
  const props = scriptProps(given);
  if (props.parent) {
    const parent = typeof props.parent === "string" ? await resolveNode(props.parent) : props.parent;
    await loadFontsIfPresent(fontsBelow(node));
    journalPlaces(call, [node]);
    parent.appendChild(node);
  }
  delete props.parent;
  for (const note of await setProperties(node, props, call)) warnScript(call, `${thingLabel(node)}: ${note}`);
  return node;
}

defineHelper(
  "set",
  (call) => (/** @type {any} */ target, /** @type {Props} */ props) => setFromScript(target, props, call),
);

defineHelper(
  "setText",
  (call) => (/** @type {any} */ target, /** @type {any} */ text, /** @type {Props} */ props) =>
    setFromScript(target, Object.assign({ characters: String(text) }, props), call),
);

defineHelper("createText", (call) => async (/** @type {any} */ text, /** @type {Props} */ more) => {
  const props = Object.assign(typeof text === "object" ? Object.assign({}, text) : { characters: String(text) }, more);
  return setFromScript(journalCreated(call, figma.createText()), props, call);
});

defineHelper("createAutoLayout", (call) => (/** @type {any} */ direction, /** @type {Props} */ more) => {
  const isNamed = typeof direction === "string";
  const frame = journalCreated(call, figma.createFrame());
  frame.layoutMode = isNamed && /^(vertical|column)$/i.test(direction) ? "VERTICAL" : "HORIZONTAL";
  frame.counterAxisSizingMode = "AUTO";
  frame.fills = [];
  frame.clipsContent = false;
  return setFromScript(frame, Object.assign({}, isNamed ? {} : direction, more), call);
});
