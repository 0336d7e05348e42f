// Undo and named versions. Figma's undo is the person's own stack and cannot be inspected, so a call's
// first write stamps the file: the stamp shows whose step is on top, and when it has been taken off.

/**
 * A writing call, as it lies on Figma's undo stack.
 * @typedef {object} UndoStep
 * @property {string} agent
 * @property {string} tool
 * @property {Episode} episode
 * @property {string} stamp empty if the call left nothing changed
 * @property {string} stampBefore
 * @property {number} spare how many more steps than one it may have become
 * @property {Episode[]} rolledBack the failed calls since, whose idle steps come off with it
 * @property {PageNode} page
 * @property {string} outline
 * @property {Promise<Map<string, string>>} variables as of its first write, and once it has ended, as it left them
 */

const STAMP_KEY = "undo-step";
const MOST_UNDO_STEPS = 100;
const UNDO_PATIENCE_MS = 5000;
const TRUSTED_LAG_MS = 1500;
const MOST_SELECTION_STEPS = 50;
const EVENTS_ARE_LATE = "Figma has not yet reported the latest edits, as happens while it is in the background";
const TOO_LATE_TO_TELL = "events came too late to rule out an edit by the person between the calls";

/** @type {UndoStep[]} oldest first */
const UNDO_STEPS = [];
/** @type {Map<string, () => void>} by the id of a probe */
const PROBES_AWAITED = new Map();

function currentStamp() {
  return figma.root.getPluginData(STAMP_KEY);
}

/** @returns {string} */
function stampFile() {
  const stamp = Math.random().toString(36).slice(2) + Date.now().toString(36);
  figma.root.setPluginData(STAMP_KEY, stamp);
  return stamp;
}

/** @param {UndoStep} step */
function rememberStep(step) {
  if (UNDO_STEPS.push(step) > MOST_UNDO_STEPS) UNDO_STEPS.shift();
}

/**
 * @param {() => boolean} condition
 * @param {number} milliseconds
 */
async function holdsWithin(condition, milliseconds) {
  const deadline = Date.now() + milliseconds;
  while (!condition() && Date.now() < deadline) await new Promise((resolve) => setTimeout(() => resolve(null), 10));
  return condition();
}

/**
 * Makes a throwaway step and undoes it. That shows that undo works, and how fast; and once its event
 * is here, so are the events of all earlier edits.
 * @param {Call} call
 * @param {number} patience
 * @returns {Promise<{refusal: string, undoTime: number}>} `undoTime` is 0 if undo acts at once
 */
async function probeUndo(call, patience) {
  const before = currentStamp();
  usePage(figma.currentPage);
  figma.commitUndo();
  const probe = figma.createRectangle();
  const id = probe.id;
  rememberMarker(id, { isFirst: true, isHeard: false });
  const heard = new Promise((resolve) => {
    PROBES_AWAITED.set(id, () => resolve(true));
    setTimeout(() => resolve(false), patience);
  });
  const isUndone = () => probe.removed && currentStamp() === before;
  let undoTime = 0;
  let failure = "";
  try {
    stampFile();
    figma.commitUndo();
    figma.triggerUndo();
    const began = Date.now();
    if (!isUndone()) {
      if (!(await holdsWithin(isUndone, UNDO_PATIENCE_MS))) throw new Error("it did not respond");
      undoTime = Date.now() - began + 1;
    }
  } catch (thrown) {
    if (!probe.removed) probe.remove();
    figma.root.setPluginData(STAMP_KEY, before);
    figma.commitUndo();
    failure = `Figma's undo cannot be relied on: ${reportOf(thrown).message}`;
    doubtEpisodes(failure);
  }
  const isHeard = failure || (await heard);
  PROBES_AWAITED.delete(id);
  // Lets in the deliveries of other pages and of styles.
  await breathe(call);
  return { refusal: isHeard ? "" : EVENTS_ARE_LATE, undoTime };
}

/**
 * @param {UndoStep} step
 * @returns {Promise<string>} why it may not be alone on top of the stack; empty if it is
 */
async function undoRefusal(step) {
  if (step.episode.doubt) return step.episode.doubt;
  if (currentStamp() !== step.stamp)
    return "the person has used undo or redo, or another plugin run has edited the file";
  if (differingPrints(await step.variables, await variablePrints(false)).length) return "someone has edited variables";
  if (outlinePrint(step.page) !== step.outline) return "someone has changed pages or components";
  return signOfOtherEdits(step.episode);
}

/**
 * Take `step` off Figma's stack, if it is certain to be on top.
 * @param {UndoStep} step
 * @param {Call} call
 * @param {number} undoTime
 * @returns {Promise<string>} why not; empty if it is undone
 */
async function popStep(step, call, undoTime) {
  const refusal = (await undoRefusal(step)) || (call.overtaken ? "another call has started" : "");
  if (refusal) return refusal;
  const episode = beginEpisode(call.agent, touchedByAll([step.episode, ...step.rolledBack]));
  for (const id of step.episode.prints.keys()) episode.prints.set(id, {});
  for (const { around } of [step.episode, ...step.rolledBack]) episode.around = new Map([...episode.around, ...around]);
  const isUndone = () => currentStamp() === step.stampBefore;
  const selection = () => figma.currentPage.id + figma.currentPage.selection.map((node) => node.id).sort();
  let [spare, spareSelections] = [step.spare, MOST_SELECTION_STEPS];
  // Pending edits would make Figma undo one step more.
  figma.commitUndo();
  for (;;) {
    const selected = selection();
    figma.triggerUndo();
    if (await holdsWithin(isUndone, undoTime && 3 * undoTime + 200)) break;
    const mayGoOn = selection() === selected ? spare-- > 0 : spareSelections-- > 0;
    if (!mayGoOn || step.episode.doubt || call.overtaken) break;
  }
  lastVariablePrints = null;
  for (const [id, { thing }] of episode.touched) noteOwnUnreported(id, thing, call.agent);
  usePage(figma.currentPage);
  await endEpisode(episode);
  if (isUndone()) return "";
  doubtEpisodes("an earlier undo went wrong");
  throw opError(
    "UNDO_UNCERTAIN",
    `Figma undid something other than the whole ${step.tool} call: its history held a step that no event had shown.`,
    "Ask the person to press Ctrl+Shift+Z (Cmd+Shift+Z on a Mac) and check their last edit.",
  );
}

/** @param {Episode[]} all */
function touchedByAll(all) {
  /** @type {Map<string, Touch>} */
  const merged = new Map();
  for (const { touched } of all) {
    for (const [id, { thing, isNew, writes }] of touched) {
      const known = merged.get(id);
      merged.set(id, { thing, isNew, writes: known ? new Set([...known.writes, ...writes]) : writes });
    }
  }
  return merged;
}

/**
 * Figma does not promise the order that markers rely on, so it is trusted only over a short time.
 * @param {UndoStep} step
 * @param {UndoStep} earlier
 */
function hidesEarlierEdits({ episode }, earlier) {
  const isUnseen = (/** @type {[string, Touch]} */ [id, touch]) => !touch.isNew && !earlier.episode.prints.has(id);
  return episode.lag > TRUSTED_LAG_MS && [...episode.touched].some(isUnseen);
}

/** @param {UndoStep} step */
function stepSummary({ tool, stamp, episode }) {
  if (!stamp) return { tool, changed: "nothing" };
  const ids = [...episode.touched].filter(([, { writes }]) => String([...writes]) !== "children").map(([id]) => id);
  return { tool, changed: ids.slice(0, 5).join(" ") + (ids.length > 5 ? ` and ${ids.length - 5} more` : "") };
}

/**
 * @param {{count: number}} params
 * @param {Call} call
 */
async function undoCalls({ count }, call) {
  /** @type {Array<ReturnType<typeof stepSummary>>} */
  const undone = [];
  /** @type {{refusal: string, undoTime: number} | null} */
  let probed = null;
  while (undone.length < count) {
    const step = UNDO_STEPS[UNDO_STEPS.length - 1];
    if (!step) return { undone, refusal: "no earlier call of this plugin run is known", exhausted: true };
    const summary = stepSummary(step);
    if (step.stamp) {
      let refusal = step.agent === call.agent ? await undoRefusal(step) : "the last edit is another agent's";
      // While a slow undo was awaited, the person could edit.
      if (probed && probed.undoTime) probed = null;
      if (!refusal) probed = probed || (await probeUndo(call, UNDO_PATIENCE_MS));
      if (!refusal && probed) refusal = probed.refusal || (await popStep(step, call, probed.undoTime));
      if (refusal) return { undone, refusal, tool: step.tool, isTemporary: refusal === EVENTS_ARE_LATE };
    }
    const earlier = UNDO_STEPS.filter((other) => other.stamp && other !== step).pop();
    // What came just before a call that was rolled back is known only when its events are in.
    if (earlier && !earlier.episode.doubt && !step.stamp && step.episode.touched.size) {
      probed = probed || (await probeUndo(call, UNDO_PATIENCE_MS));
      if (probed.refusal) return { undone, refusal: probed.refusal, tool: step.tool, isTemporary: true };
    }
    UNDO_STEPS.splice(UNDO_STEPS.indexOf(step), 1);
    if (step.agent === call.agent) undone.push(summary);
    if (!earlier) continue;
    if (!step.stamp) {
      earlier.spare += step.spare;
      earlier.rolledBack.push(step.episode);
    }
    if (hidesEarlierEdits(step, earlier)) earlier.episode.doubt = TOO_LATE_TO_TELL;
    earlier.episode.doubt = earlier.episode.doubt || (await signOfEditsBefore(step.episode));
  }
  return { undone };
}

defineOp("undo", "write", undoCalls, { outsideTransaction: true });

defineOp(
  "saveVersion",
  "write",
  async ({ title, description }) => {
    const version = await figma.saveVersionHistoryAsync(title, description);
    return { id: version ? version.id : null };
  },
  { outsideTransaction: true },
);

onStart(() =>
  onEdits((edits) => {
    if (!PROBES_AWAITED.size) return;
    for (const { id } of edits) {
      const resolve = PROBES_AWAITED.get(id);
      if (resolve) resolve();
    }
  }),
);
