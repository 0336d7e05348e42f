// The person can edit only while a call pauses, and their events would then pass for the call's own.
// So the layers that it has changed are compared across each pause.

/** @typedef {{thing: any, inside: any[] | null, marker?: Marker}} Watched `inside` is null for the thing alone */
/** @typedef {Map<string, Record<string, string>>} Sighting by id */

/** Costs count layers that are read one by one. */
const MOST_WATCH_COST = 400;
const MOST_WATCH_COST_IN_CALL = 3 * MOST_WATCH_COST;
const SMALL_WATCH_COST = 100;
const EXPORTED_LAYER_COST = 0.1;
const MOST_PLAIN_WATCHED = 20;
const MOST_SELECTED_WATCHED = 5;
const VARIABLES_UNWATCHED = "the person may have edited variables while the call paused";
const TOO_LARGE_TO_WATCH = "the call changed too many layers to rule out an edit by the person while it ran";

/** @type {WeakMap<Call, PauseWatch>} from a call's first write to its end */
const PAUSE_WATCHES = new WeakMap();

class PauseWatch {
  /**
   * @param {Call} call
   * @param {Episode} episode
   */
  constructor(call, episode) {
    this.call = call;
    this.journal = journalOf(call);
    this.episode = episode;
    this.markers = new CallMarkers(this.journal, episode);
    /** @type {{watched: Watched[], before: Sighting | Promise<Sighting>, selected?: Set<string>} | null} */
    this.pause = null;
    /** @type {Watched[] | null} the layers of earlier calls whose events are still to come */
    this.unreported = null;
    /** @type {Set<string>} layers with only plain writes, which events alone account for */
    this.skipped = new Set();
    this.cost = 0;
    this.waits = 0;
    this.isArmed = false;
    this.hasPaused = false;
  }

  /** The call is about to write. */
  resume() {
    const { pause } = this;
    if (pause && pause.selected) this.noteSelected();
    if (pause && pause.before instanceof Promise) doubtEpisodes(TOO_LARGE_TO_WATCH);
    else if (pause) this.compare(/** @type {Sighting} */ (pause.before), sightingByReading(pause.watched));
    this.pause = null;
    if (this.isArmed) return;
    this.isArmed = true;
    // A timer fires only if the call has paused.
    setTimeout(() => {
      this.isArmed = false;
      if (!this.pause && PAUSE_WATCHES.has(this.call)) this.begin(false);
    }, 0);
  }

  /** As `resume`, where there is time for an export. */
  async settle() {
    const { pause } = this;
    if (pause && pause.before instanceof Promise) {
      const [before, after] = [await pause.before, await sightingByExport(pause.watched)];
      if (this.pause === pause) this.compare(before, after);
      this.pause = null;
    }
    this.resume();
  }

  /**
   * @param {Touch} touch of a thing from before the call
   * @param {string} write
   */
  beforeOldWrite(touch, write) {
    const { skipped } = this;
    // Variables raise no events, and this one was not being watched while the call paused.
    if (this.hasPaused && !touch.writes.size && isVariableId(touch.thing.id)) doubtEpisodes(VARIABLES_UNWATCHED);
    const widensSkipped = skipped.size && (skipped.has(touch.thing.id) || INWARD_WRITE.test(write));
    if (widensSkipped && !touch.writes.has(write) && write !== "children") doubtEpisodes(TOO_LARGE_TO_WATCH);
    this.markers.beforeWrite(touch, write);
  }

  isTooCostly() {
    return this.cost > MOST_WATCH_COST_IN_CALL || this.journal.plannedLayers * EXPORTED_LAYER_COST > MOST_WATCH_COST;
  }

  /** @param {boolean} mayExport whether the call will wait for `settle` before it writes again */
  begin(mayExport) {
    this.hasPaused = true;
    noteLapsed(this.journal);
    if (this.isTooCostly()) return this.beginOnSelection();
    const watched = this.layersToWatch();
    const fewest = this.call.access === "script" ? MOST_WATCH_COST : SMALL_WATCH_COST;
    const exports = mayExport || watchCost(watched, 1) > fewest;
    const cost = watchCost(watched, exports ? EXPORTED_LAYER_COST : 1);
    this.cost += cost > MOST_WATCH_COST ? Infinity : cost;
    if (this.isTooCostly()) return this.beginOnSelection();
    const { since } = this.episode;
    for (const { thing, inside, marker } of watched) {
      if (marker) for (const { id } of [thing, ...(inside || [])]) if (!since.has(id)) since.set(id, marker);
    }
    this.markers.renew();
    this.pause = { watched, before: exports ? sightingByExport(watched) : sightingByReading(watched) };
  }

  /** People select what they edit. That is too little evidence for Figma's undo, but it lets a rollback spare their work. */
  beginOnSelection() {
    doubtEpisodes(TOO_LARGE_TO_WATCH);
    const { selection } = figma.currentPage;
    const watched = selection.slice(0, MOST_SELECTED_WATCHED).map((thing) => ({ thing, inside: null }));
    this.pause = { watched, before: sightingByReading(watched), selected: new Set(selection.map(({ id }) => id)) };
  }

  /** A new layer that they select in such a pause has nothing to be compared with, so it counts as edited. */
  noteSelected() {
    const known = this.pause && this.pause.selected;
    for (const node of known ? figma.currentPage.selection.filter(({ id }) => !known.has(id)) : []) {
      if (unlessLost(node, () => isMadeIn(this.journal, node))) this.journal.editedByOthers.set(node.id, 1);
    }
  }

  /** @returns {Watched[]} */
  layersToWatch() {
    const { episode } = this;
    if (!this.unreported) {
      const others = [...AWAITING_EVENTS.layers].filter((other) => other !== episode);
      const isSmall = others.reduce((sum, { touched }) => sum + touched.size, 0) <= SMALL_WATCH_COST;
      const marker = { isFirst: true, isHeard: false };
      const theirs = isSmall ? others.map((other) => reachOf(other, new Set())) : [];
      const all = /** @type {Watched[]} */ ([])
        .concat(...theirs)
        .map(({ thing, inside }) => ({ thing, inside, marker }));
      this.unreported = watchCost(all, 1) <= SMALL_WATCH_COST ? all : [];
    }
    const plain = [...episode.touched].filter(([, touch]) => onlyChangesOf(touch.writes) && !reachesInside(touch));
    if (plain.length > MOST_PLAIN_WATCHED) for (const [id] of plain) this.skipped.add(id);
    return this.unreported.concat(reachOf(episode, this.skipped));
  }

  /**
   * @param {Sighting} before
   * @param {Sighting} after
   */
  compare(before, after) {
    for (const [id, values] of before) {
      const now = after.get(id) || {};
      const names = Object.keys(values).filter((name) => values[name] !== now[name]);
      if (!names.length) continue;
      const { editedByOthers } = this.journal;
      editedByOthers.set(id, (editedByOthers.get(id) || 0) + 1);
      overrule(this.journal, id, names);
      doubtEpisodes(`the person has edited the layer ${id} during the call`);
    }
  }
}

/**
 * @param {Episode} episode
 * @param {Set<string>} skipped
 * @returns {Watched[]} all that its writes may have changed, with no layer listed beside a tree that holds it
 */
function reachOf({ touched, since, around }, skipped) {
  /** @type {Watched[]} */
  const reach = [];
  const covered = new Set(skipped);
  /** @type {(thing: any, isTree: boolean, marker?: Marker) => void} */
  const add = (thing, isTree, marker) => {
    const inside = isTree ? layersInside(thing) : null;
    for (const { id } of inside || []) covered.add(id);
    reach.push({ thing, inside, marker });
  };
  for (const [flow, marker] of smallFlows(around)) add(flow, true, marker);
  for (const [id, touch] of touched) {
    if (covered.has(id) || isGone(touch.thing) || isPageOrDocument(touch.thing)) continue;
    add(touch.thing, reachesInside(touch), since.get(insideOf(id)));
  }
  return reach.filter(({ thing }) => skipped.has(thing.id) || !covered.has(thing.id));
}

/**
 * @param {Watched[]} watched
 * @param {number} innerCost
 */
function watchCost(watched, innerCost) {
  return watched.reduce((sum, { inside }) => sum + 1 + (inside ? inside.length * innerCost : 0), 0);
}

/** @param {any} thing */
function sightingOfThing(thing) {
  if (isGone(thing)) return {};
  const values = printOfProperties(thing, isVariableId(thing.id) ? VARIABLE_PRINTED : PRINTED_PROPERTIES);
  if ("children" in thing) values.children = String(idsOfLayers(thing.children));
  return values;
}

/**
 * @param {Watched[]} watched
 * @returns {Sighting}
 */
function sightingByReading(watched) {
  /** @type {Sighting} */
  const sighting = new Map();
  for (const { thing, inside } of watched) {
    for (const each of [thing, ...(inside || [])]) {
      if (!sighting.has(each.id)) sighting.set(each.id, sightingOfThing(each));
    }
  }
  return sighting;
}

/**
 * @param {Watched[]} watched
 * @returns {Promise<Sighting>}
 */
async function sightingByExport(watched) {
  /** @type {Sighting} */
  const sighting = new Map(watched.map(({ thing }) => [thing.id, sightingOfThing(thing)]));
  for (const { thing, inside } of watched) {
    if (!inside || !inside.length || isGone(thing)) continue;
    const tree = (await exportedTree(thing)) || [...sightingByReading([{ thing, inside }])];
    Object.assign(/** @type {object} */ (sighting.get(thing.id)), { tree: JSON.stringify(tree) });
  }
  return sighting;
}

/**
 * @param {Call} call
 * @param {() => Promise<any>} wait
 */
async function watchedPause(call, wait) {
  const watch = PAUSE_WATCHES.get(call);
  if (!watch) return wait();
  await watch.settle();
  watch.begin(true);
  if (watch.pause) await watch.pause.before;
  await wait();
  await watch.settle();
}

/** @param {Call} call */
function isWatched(call) {
  const watch = PAUSE_WATCHES.get(call);
  return watch !== undefined && !watch.isTooCostly();
}

onStart(() =>
  figma.on("selectionchange", () => {
    for (const call of OPEN_TRANSACTIONS.keys()) {
      const watch = PAUSE_WATCHES.get(call);
      if (watch) watch.noteSelected();
    }
  }),
);

/** Whether looking up a layer let the editor run, the last time. It seldom does. */
const LOOKUPS = { pause: false, ticks: 0, isTicking: false };

/**
 * @template T
 * @param {Promise<T>} lookup
 * @returns {Promise<T>}
 */
async function watchedLookup(lookup) {
  if (!OPEN_TRANSACTIONS.size) return lookup;
  const { ticks, isTicking } = LOOKUPS;
  if (!isTicking) setTimeout(() => Object.assign(LOOKUPS, { ticks: ticks + 1, isTicking: false }), 0);
  LOOKUPS.isTicking = true;
  const found = await (LOOKUPS.pause ? watchedWait(lookup) : lookup);
  LOOKUPS.pause = LOOKUPS.ticks !== ticks;
  return found;
}

/** @param {Call} call which is about to write */
function resumeWriting(call) {
  const watch = PAUSE_WATCHES.get(call);
  if (watch) watch.resume();
}

/** @param {Call} call */
async function settlePause(call) {
  const watch = PAUSE_WATCHES.get(call);
  if (watch) await watch.settle();
}

/**
 * For a wait that is likely to be long, so that the watch begins before the person can act.
 * @template T
 * @param {Promise<T>} waiting
 * @returns {Promise<T>}
 */
async function watchedWait(waiting) {
  const watches = [...OPEN_TRANSACTIONS.keys()].map((call) => !call.overtaken && PAUSE_WATCHES.get(call));
  const watch = watches.find(Boolean);
  if (!watch) return waiting;
  watch.waits++;
  if (!watch.pause) watch.begin(false);
  try {
    return await waiting;
  } finally {
    // With several at once, the pause lasts until the last is over.
    if (!--watch.waits) await settlePause(watch.call);
  }
}
