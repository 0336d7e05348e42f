// Makes each writing call one undo step, and takes it back if it fails.

const ROLLBACK_PATIENCE_MS = 2000;
/** Adding a component property ends the undo step by itself, any number of times in a call. */
const COMPONENT_SPARE_STEPS = 1000;

/** @type {Map<Call, UndoStep>} more than one if a call has stalled */
const OPEN_TRANSACTIONS = new Map();

/**
 * @param {Call} call
 * @param {() => Promise<any>} work
 */
async function runInTransaction(call, work) {
  const step = openTransaction(call);
  let value;
  try {
    value = await work();
    await settlePause(call);
    refuseIfUndone(call, step);
    applyDeletions(call);
  } catch (thrown) {
    throw await rollBack(call, step, thrown);
  }
  await closeTransaction(call, step);
  // A script that wrote nothing was a reading call.
  if (step.stamp || call.access !== "script") rememberCall(call, step);
  return value;
}

/**
 * The person's undo during a pause takes back what the call has done so far, and its stamp with that.
 * @param {Call} call
 * @param {UndoStep} step
 */
function refuseIfUndone(call, step) {
  const watch = PAUSE_WATCHES.get(call);
  if (!watch || !watch.hasPaused || call.overtaken) return;
  // An unknown stamp is that of a collaborator's figloop.
  const now = currentStamp();
  if (![step, ...UNDO_STEPS].some(({ stamp, stampBefore }) => stamp && stampBefore === now)) return;
  const message = "The person used undo while the call ran, which took back its first part.";
  throw opError("INTERRUPTED", message, "Ask them whether they want this edit, then send it again.");
}

/**
 * @param {Call} call
 * @returns {UndoStep}
 */
function openTransaction(call) {
  const journal = journalOf(call);
  if ([...OPEN_TRANSACTIONS.values()].some(({ stamp, episode }) => stamp && !episode.doubt)) {
    doubtEpisodes("a call stalled half-way");
  }
  // An empty commit makes no step, so a call that changes nothing leaves none.
  figma.commitUndo();
  /** @type {UndoStep} */
  const step = {
    agent: call.agent,
    tool: call.tool,
    episode: beginEpisode(call.agent, journal.touched),
    stamp: "",
    stampBefore: "",
    spare: 0,
    rolledBack: [],
    page: figma.currentPage,
    outline: "",
    variables: Promise.resolve(new Map()),
  };
  OPEN_TRANSACTIONS.set(call, step);
  let lastWrite = 0;
  // While a script waits, even an edit of its own layers is someone else's.
  if (call.access === "script") step.episode.isQuiet = () => !journal.underWay && lastWrite < DELIVERIES.ended;
  journal.noteActivity = () => (lastWrite = DELIVERIES.begun);
  journal.beforeWrite = () => {
    journal.noteActivity();
    const isOpen = OPEN_TRANSACTIONS.has(call);
    if (call.overtaken || !isOpen) doubtEpisodes("an earlier call went on writing after its time");
    else if (!step.stamp) {
      step.variables = variablePrints(true);
      step.stampBefore = currentStamp();
      step.stamp = stampFile();
      PAUSE_WATCHES.set(call, new PauseWatch(call, step.episode));
    }
    resumeWriting(call);
  };
  return step;
}

/**
 * End the undo step.
 * @param {Call} call
 * @param {UndoStep} step
 */
async function closeTransaction(call, step) {
  const journal = journalOf(call);
  OPEN_TRANSACTIONS.delete(call);
  if (call.overtaken && journal.touched.size) doubtEpisodes("an earlier call went on writing after its time");
  // A stalled call must not split the step of the one that overtook it.
  if ([...OPEN_TRANSACTIONS.keys()].every((other) => other.overtaken)) figma.commitUndo();
  try {
    await recordEvidence(call, step);
  } catch (thrown) {
    // The edit is made, and an error would have the agent repeat it.
    doubtEpisodes(`a call's result could not be recorded (${reportOf(thrown).message})`);
  }
  PAUSE_WATCHES.delete(call);
}

/**
 * @param {Call} call
 * @param {UndoStep} step
 */
async function recordEvidence(call, step) {
  const journal = journalOf(call);
  const { episode } = step;
  await endEpisode(episode);
  await settlePause(call);
  findOverruled(journal);
  if (journal.overruled.size) doubtEpisodes("someone has edited the same layers during the call");
  if (!journal.touched.size) return;
  if (hasStrangeLayers(journal, episode)) doubtEpisodes("someone has put a layer into a new one during the call");
  for (const [id, { thing }] of journal.touched) noteOwnUnreported(id, thing, call.agent);
  usePage((step.page = figma.currentPage));
  step.outline = outlinePrint(step.page);
  const ids = [...journal.touched.keys()];
  const before = await step.variables;
  if (ids.some(isVariableId)) {
    step.variables = variablePrints(false);
    const changed = differingPrints(before, await step.variables);
    // A collection's modes reach its variables, and a variable is listed in its collection.
    const reachesAll = ids.some((id) => id.startsWith("VariableCollection"));
    const watch = PAUSE_WATCHES.get(call);
    if (changed.some((id) => !journal.touched.has(id))) {
      if (!reachesAll) doubtEpisodes("someone has edited variables");
      else if (watch && watch.hasPaused) doubtEpisodes(VARIABLES_UNWATCHED);
    }
  }
  if (ids.some((id) => mayHaveEndedStep(episode, id))) step.spare = COMPONENT_SPARE_STEPS;
}

/**
 * @param {Journal} journal
 * @param {Episode} episode
 */
function hasStrangeLayers({ touched, born }, { prints }) {
  for (const [id, { exported }] of prints) {
    if (!exported || touched.has(id) || born.has(id) || !/^\d+:\d+$/.test(id)) continue;
    const parent = touched.get(exported.parent.id);
    if (parent && parent.isNew) return true;
  }
  return false;
}

/**
 * @param {Episode} episode
 * @param {string} id
 */
function mayHaveEndedStep({ prints, touched }, id) {
  const { thing, exported } = prints.get(id) || {};
  const type = exported ? exported.json.type : thing && "type" in thing && thing.type;
  const { writes } = /** @type {Touch} */ (touched.get(id));
  return type === "COMPONENT" || type === "COMPONENT_SET" || writes.has("addComponentProperty");
}

/**
 * @param {Call} call
 * @param {UndoStep} step
 */
function rememberCall(call, step) {
  if (!call.overtaken) rememberStep(step);
  // Undo must stop at a call that stalled, and not reach past it for an earlier one.
  else if (step.episode.touched.size) rememberStep(Object.assign(step, { stamp: step.stamp || "unknown" }));
}

/**
 * By the journal where it can, since that spares the person's edits whatever they were; else by Figma's undo.
 * @param {Call} call
 * @param {UndoStep} step
 * @param {any} thrown
 * @returns {Promise<any>} the error, with what became of the document
 */
async function rollBack(call, step, thrown) {
  const journal = journalOf(call);
  await settlePause(call);
  const hasWritten = journal.touched.size > 0;
  const isReversed = await whileUnderWay(call, reverseEntries(call, 0));
  const hadStamp = Boolean(step.stamp);
  if (isReversed && hadStamp) {
    if (currentStamp() === step.stamp) figma.root.setPluginData(STAMP_KEY, step.stampBefore);
    step.stamp = "";
  }
  await closeTransaction(call, step);
  let refusal = "";
  if (!isReversed) {
    const remains = remainsOf(call);
    refusal = await undoFailedCall(call, step).catch((failure) => reportOf(failure).message);
    if (refusal) {
      rememberCall(call, step);
      const outcome = `The call could not be rolled back safely, because ${refusal}. See "remains" for what it left.`;
      return withOutcome(thrown, outcome, { rolledBack: false, remains });
    }
    step.stamp = "";
  }
  // Writes and their opposites may or may not have made a step.
  step.spare = isReversed && hasWritten ? step.spare + 1 : 0;
  rememberCall(call, step);
  return hasWritten ? withOutcome(thrown, "All of the call's changes were rolled back.", { rolledBack: true }) : thrown;
}

/**
 * @param {Call} call
 * @param {UndoStep} step
 * @returns {Promise<string>} why not; empty if it is undone
 */
async function undoFailedCall(call, step) {
  if (step.episode.doubt) return step.episode.doubt;
  const { refusal, undoTime } = await probeUndo(call, ROLLBACK_PATIENCE_MS);
  return refusal || popStep(step, call, undoTime);
}

/**
 * @param {any} thrown
 * @param {string} outcome
 * @param {object} details
 */
function withOutcome(thrown, outcome, details) {
  const report = reportOf(thrown);
  const message = `${report.message.replace(/([^.?!])$/, "$1.")} ${outcome}`;
  return opError(report.code, message, report.hint, Object.assign({}, report, { message }, details));
}
