// How a long call lets the editor draw. The person can edit during each such pause.

import { askUi } from "./ops.js";
/** @import { Call } from "./ops.js" */

const YIELD_INTERVAL_MS = 40;

/** @type {Set<Call>} the writing calls under way: more than one if a call has stalled */
export const OPEN_TRANSACTIONS = new Set();

/**
 * In a long loop: `if (shouldYield(call)) await yieldToEditor(call, done, total)`.
 * @param {Call} call
 */
export function shouldYield(call) {
  return Date.now() - call.lastYieldAt >= Math.max(YIELD_INTERVAL_MS, call.yieldInterval || 0);
}

/**
 * Lets the editor draw, and reports progress. It is a round trip because Figma slows timers in the background.
 * @param {Call} call
 * @param {number} [done]
 * @param {number} [total]
 * @param {boolean} [onlyAdds] the loop makes things, and seldom goes back to one
 */
export async function yieldToEditor(call, done, total, onlyAdds) {
  const endWait = beginWait(call);
  if (call.beforeYield) await call.beforeYield();
  await askUi("progress", { id: call.id, done, total });
  if (call.afterYield) await call.afterYield(onlyAdds);
  endWait();
  call.lastYieldAt = Date.now();
}

/**
 * @param {Call} call which writes nothing until it runs the result
 * @returns {() => void}
 */
export function beginWait(call) {
  return call.onWait ? call.onWait() : () => {};
}

/**
 * Awaits something slow, such as a font, in code that has no call at hand. The person can edit meanwhile, so every
 * writing call does what it does around `yieldToEditor`.
 * @template T
 * @param {Promise<T>} waiting
 * @returns {Promise<T>}
 */
export async function pauseFor(waiting) {
  const calls = [...OPEN_TRANSACTIONS];
  const ends = calls.map(beginWait);
  try {
    return (await Promise.all([waiting, Promise.all(calls.map((call) => call.beforeYield && call.beforeYield()))]))[0];
  } finally {
    await Promise.all(calls.map((call) => call.afterYield && call.afterYield()));
    for (const endWait of ends) endWait();
  }
}

/** @type {Set<string>} */
const LOADED_PAGES = new Set();

/**
 * The first loading of a page can take seconds.
 * @param {PageNode} page
 */
export async function loadPage(page) {
  const isSlow = OPEN_TRANSACTIONS.size > 0 && !LOADED_PAGES.has(page.id) && page.id !== figma.currentPage.id;
  await (isSlow ? pauseFor(page.loadAsync()) : page.loadAsync());
  LOADED_PAGES.add(page.id);
}
