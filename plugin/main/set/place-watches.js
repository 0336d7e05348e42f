// Moving, adding and deleting layers changes sizes and places far from the write, so in such a plan a watch cannot tell
// the call's doing from the person's. These values are compared across each wait instead, in which only people edit.

import { beginWait } from "../core/pauses.js";
import { changedError, watchedValues } from "./watches.js";
/** @import { Call } from "../core/ops.js" */

/**
 * @typedef {object} PlaceWatch
 * @property {any} node
 * @property {string[]} names the setter's properties that will be written, or "children"
 * @property {boolean} [isChanged] by someone else
 * @property {string} [hint] for the refusal; only while the watch's own command runs
 */

/** @type {WeakMap<Call, {watches: Set<PlaceWatch>, refusal?: Error}>} */
const PLACE_WATCHES = new WeakMap();
/** To compare more layers across every write of a style would take quadratic time. */
const MOST_ACROSS_WRITES = 50;
/** The call works at least this many times as long as one reading takes before it pauses again. */
const WORK_PER_READING = 8;

/**
 * @param {Call} call
 * @param {any} node
 * @param {string[]} names
 * @returns {PlaceWatch}
 */
export function watchPlace(call, node, names) {
  const state = PLACE_WATCHES.get(call) || { watches: new Set() };
  PLACE_WATCHES.set(call, state);
  call.onWait = () => {
    const start = Date.now();
    const before = [...state.watches].map((watch) => ({ watch, values: watchedValues(watch.node, watch.names) }));
    call.yieldInterval = (Date.now() - start) * WORK_PER_READING;
    return () => {
      for (const { watch, values } of before) {
        if (values === watchedValues(watch.node, watch.names)) continue;
        watch.isChanged = true;
        if (watch.hint) state.refusal = changedError(watch.node.id, watch.hint);
      }
    };
  };
  const watch = { node, names };
  state.watches.add(watch);
  return watch;
}

/**
 * Runs the command that the watches are for, and ends them. Once a layer has changed, its next write fails with CHANGED.
 * @param {Call} call
 * @param {PlaceWatch[]} watches
 * @param {string} hint
 * @param {() => Promise<void>} command
 */
export async function whileWatchingPlaces(call, watches, hint, command) {
  const state = PLACE_WATCHES.get(call);
  if (!state) return command();
  try {
    for (const watch of watches) {
      if (watch.isChanged) throw changedError(watch.node.id, hint);
      watch.hint = hint;
    }
    await command();
  } finally {
    for (const watch of watches) state.watches.delete(watch);
    state.refusal = undefined;
  }
}

/** @param {Call} call which is about to write */
export function refuseChangedPlaces(call) {
  const state = PLACE_WATCHES.get(call);
  if (state && state.refusal) throw state.refusal;
}

/**
 * @template T
 * @param {Call} call
 * @param {Promise<T>} waiting which moves and resizes nothing
 * @returns {Promise<T>}
 */
export async function watchPlacesDuring(call, waiting) {
  const endWait = beginWait(call);
  const value = await waiting;
  endWait();
  return value;
}

/**
 * @param {Call} call
 * @param {Promise<void>} writing of something that moves and resizes nothing, such as a style
 */
export function watchPlacesDuringWrite(call, writing) {
  const state = PLACE_WATCHES.get(call);
  return state && state.watches.size <= MOST_ACROSS_WRITES ? watchPlacesDuring(call, writing) : writing;
}
