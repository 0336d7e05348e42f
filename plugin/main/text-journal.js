// Takes a write to text back, but not over what the person has done to that text since.

/**
 * @param {any} text
 * @returns {Props[]} its styled runs; one even if it is empty
 */
function runsOfText(text) {
  if (text.characters) return text.getStyledTextSegments(KEPT_SEGMENT_FIELDS);
  const fields = KEPT_SEGMENT_FIELDS.filter((field) => field in text && field !== "boundVariables");
  return [Object.assign({ characters: "" }, ...fields.map((field) => ({ [field]: text[field] })))];
}

/**
 * Keeps the content and every run's style. The reversal writes only what differs.
 * @param {Write} write
 * @param {any} text
 */
function journalText(write, text) {
  const { node, call, props } = write;
  if (text.hasMissingFont && (fontWishIn(props) || props.textStyle)) {
    journalIrreversible(call, `replaced the missing font of ${thingLabel(node)}`, [node]);
    return;
  }
  const name = text !== node && "name" in node ? node.name : null; // in FigJam, new text renames the layer
  const before = runsOfText(text);
  /** @type {Props[] | null} */
  let left = null;
  write.noteTextLeft = () => void (left = runsOfText(text));
  journalReversal(call, node, async () => {
    const now = left && runsOfText(text);
    let runs = before;
    if (left && now && JSON.stringify(now) !== JSON.stringify(left)) {
      // This also keeps Figma's undo away from their edit.
      journalOf(call).overruled.add(`${node.id} characters`);
      if (JSON.stringify(left) === JSON.stringify(before)) return;
      if (before.length + left.length + now.length > 3) {
        throw new Error(`the text of ${thingLabel(node)}, which the person has edited since`);
      }
      await loadFontsIfPresent(fontsOfText(text));
      runs = [withTheirChanges(before[0], left[0], now[0])];
    }
    replaceKeepingStyles(text, runs.map((run) => run.characters).join(""));
    for (const run of runs) await restoreRun(text, run, runs.length === 1);
    if (name !== null && runs === before && node.name !== name) node.name = name;
  });
}

/**
 * @param {Props} before the call
 * @param {Props} left by the call
 * @param {Props} now
 */
function withTheirChanges(before, left, now) {
  const run = Object.assign({}, before);
  for (const field in now) if (JSON.stringify(now[field]) !== JSON.stringify(left[field])) run[field] = now[field];
  return Object.assign(run, { start: 0, end: run.characters.length });
}

/**
 * @param {any} text
 * @param {Props} run
 * @param {boolean} isWhole
 */
async function restoreRun(text, run, isWhole) {
  const { start, end } = run;
  const read = (/** @type {string} */ field) =>
    isWhole && field in text ? text[field] : text["getRange" + capitalised(field)](start, end);
  const differs = (/** @type {string} */ field) =>
    field in run && JSON.stringify(read(field)) !== JSON.stringify(run[field]);
  const restoreStyle = async (/** @type {string} */ field) => {
    if (!differs(field)) return;
    await (isWhole
      ? text[`set${capitalised(field)}Async`](run[field])
      : text[`setRange${capitalised(field)}Async`](start, end, run[field]));
  };
  const bound = run.boundVariables || {};
  const rebind = TEXT_BINDINGS.filter((field) => {
    const now = end ? text.getRangeBoundVariable(start, end, field) : null;
    return now === figma.mixed || (now ? now.id : "") !== (bound[field] ? bound[field].id : "");
  });
  for (const field of rebind) text.setRangeBoundVariable(start, end, field, null);
  await restoreStyle("textStyleId");
  const underline = UNDERLINE_FIELDS.filter((field) => run[field]);
  for (const field of ["fontName", "fills"].concat(RUN_FIELDS, RANGE_ONLY_FIELDS, underline)) {
    if (!differs(field)) continue;
    if (isWhole && field in text) text[field] = run[field];
    else text["setRange" + capitalised(field)](start, end, run[field]);
  }
  await restoreStyle("fillStyleId");
  for (const field of TEXT_BINDINGS.filter((name) => bound[name] && !text.getRangeBoundVariable(start, end, name))) {
    text.setRangeBoundVariable(start, end, field, await figma.variables.getVariableByIdAsync(bound[field].id));
  }
}
