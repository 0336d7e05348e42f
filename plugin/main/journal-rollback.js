// Takes a journal's entries back by opposite writes, which needs no help from Figma's undo.

const ARRANGING_PROPERTIES =
  "x y width height rotation parentId layoutPositioning layoutSizingHorizontal layoutSizingVertical tree".split(" ");
const MOST_REMAINS_LISTED = 30;

/**
 * Reverse the entries from `mark` on, or none of them if one is irreversible: its result may hold old work.
 * @param {Call} call
 * @param {number} mark
 * @returns {Promise<boolean>} whether all went back
 */
async function reverseEntries(call, mark) {
  const journal = journalOf(call);
  resumeWriting(call);
  findOverruled(journal);
  for (const [id, node] of journal.moved) {
    // In an instance's slot a layer gets another id, by which it cannot be taken out again.
    if (node.removed && journal.moved.delete(id)) journal.entries.push({ irreversible: `moved ${id}` });
  }
  for (const node of await takenFromComponents(journal)) {
    journal.entries.push({ irreversible: `moved ${thingLabel(node)}, which instances of its component may override` });
  }
  for (const thing of journal.editedByOthers.size ? editsInTheWay(call) : []) {
    journal.entries.push({ irreversible: `arranged ${thingLabel(thing)}, which the person has edited since` });
  }
  if (journal.entries.slice(mark).some((entry) => entry.irreversible)) return false;
  const entries = journal.entries.splice(mark).reverse();
  /** @type {Thing[]} */
  const holders = [];
  /** @type {string[]} */
  const failures = [];
  /** @param {() => any} reverse */
  const attempt = async (reverse) => {
    try {
      await reverse();
    } catch (thrown) {
      failures.push(`a change that Figma would not take back: ${reportOf(thrown).message}`);
    }
  };
  for (const { reverse, created } of entries) {
    if (reverse) await attempt(reverse);
    else if (created) await attempt(async () => (await removeCreated(call, created)) || holders.push(created));
  }
  /** @type {any[]} */
  const kept = [];
  for (const holder of holders) await attempt(async () => (await removeCreated(call, holder)) || kept.push(holder));
  for (const thing of outermostOf(kept).reverse()) failures.push(`created ${thingLabel(thing)}`);
  for (const failure of failures) journal.entries.push({ irreversible: failure });
  journal.written = new Map();
  journal.lapsed.clear();
  return !failures.length;
}

/**
 * @param {Call} call
 * @param {any} thing
 * @returns {Promise<boolean>} false if it stays, because other work would go with it
 */
async function removeCreated(call, thing) {
  if (isGone(thing)) return true;
  if (holdsOtherWork(call, thing)) return false;
  await leavePage(call, thing);
  touchWithin(call, thing);
  thing.remove();
  return true;
}

/**
 * Whether a new layer holds what the call did not make: a layer that was moved there, or someone's edit.
 * @param {Call} call
 * @param {any} thing
 */
function holdsOtherWork(call, thing) {
  const { moved, touched, born, editedByOthers } = journalOf(call);
  /** @param {BaseNode} layer */
  const isOther = ({ id }) =>
    moved.has(id) || editedByOthers.has(id) || !(touched.has(id) || born.has(id) || id.startsWith("I"));
  if (isEditedByOthers(call, thing)) return true;
  return "findOne" in thing && Boolean(thing.findOne(isOther));
}

/**
 * @param {Call} call
 * @param {any} thing
 */
function isEditedByOthers(call, thing) {
  const { editedByOthers, overruled } = journalOf(call);
  // An export tells only that something in a tree has changed.
  const isInEdited = () => "parent" in thing && ancestorsOf(thing).some(({ id }) => overruled.has(`${id} tree`));
  return editedByOthers.size > 0 && (editedByOthers.has(thing.id) || isInEdited());
}

/**
 * A new group goes when it is emptied, and a size or a place goes back whole, whoever has changed it since.
 * @param {Call} call
 * @returns {any[]} the layers where that would take the person's edit along
 */
function editsInTheWay(call) {
  const { touched, overruled, editedByOthers } = journalOf(call);
  /** @param {Touch} touch */
  const isInTheWay = ({ thing, isNew, writes }) => {
    if (isGone(thing) || !isEditedByOthers(call, thing)) return false;
    if (isNew) return isShapedByChildren(thing);
    if (!editedByOthers.has(thing.id)) return true;
    const isArranged = ARRANGING_PROPERTIES.some((name) => overruled.has(`${thing.id} ${name}`));
    return isArranged && (writes.has("resize") || writes.has("parent"));
  };
  return [...touched.values()].filter(isInTheWay).map(({ thing }) => thing);
}

/**
 * What is left of a call that could not be taken back, or of its entries from `mark` on.
 * @param {Call} call
 * @param {number} [mark]
 * @returns {string[]}
 */
function remainsOf(call, mark) {
  const { entries, touched } = journalOf(call);
  /** @type {Set<string>} */
  const lines = new Set();
  for (const { irreversible, created } of entries.slice(mark)) {
    if (irreversible) lines.add(irreversible);
    if (!created || isGone(created)) continue;
    const parent = /** @type {any} */ ("parent" in created && created.parent);
    if (!parent || !isNewInCall(call, parent)) lines.add(`created ${thingLabel(created)}`);
  }
  if (mark === undefined && entries.some((entry) => entry.reverse)) {
    for (const { thing, isNew, writes } of touched.values()) {
      const names = [...writes].filter((write) => write !== "*" && write !== "children");
      if (isNew || isGone(thing) || !(names.length || writes.has("*"))) continue;
      lines.add(`changed ${names.length ? `${names.join(", ")} of ` : ""}${thingLabel(thing)}`);
    }
  }
  const listed = [...lines].slice(0, MOST_REMAINS_LISTED);
  return lines.size > listed.length ? listed.concat(`and ${lines.size - listed.length} more`) : listed;
}
