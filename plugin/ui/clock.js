// Timers that stay on time. Figma slows the timers of a background file to one a minute, but not a worker's.

/** @type {Map<number, () => void>} */
const pendingTimers = new Map();
let nextTimer = 0;

/** @type {Worker | null} */
export const timerWorker = (() => {
  const relay = () => (onmessage = (event) => setTimeout(() => postMessage(event.data.timer), event.data.delay));
  try {
    const worker = new Worker(URL.createObjectURL(new Blob([`(${relay})()`])));
    worker.onmessage = (event) => pendingTimers.get(event.data)?.();
    return worker;
  } catch {
    return null;
  }
})();

/**
 * @param {number} delay milliseconds
 * @param {() => void} action
 * @returns {() => void} runs the action early
 */
export function after(delay, action) {
  const timer = nextTimer++;
  const fire = () => {
    clearTimeout(ownTimer);
    if (pendingTimers.delete(timer)) action();
  };
  const ownTimer = setTimeout(fire, delay);
  pendingTimers.set(timer, fire);
  timerWorker?.postMessage({ timer, delay });
  return fire;
}

/** @param {number} delay milliseconds */
export function sleep(delay) {
  return new Promise((resolve) => after(delay, () => resolve(undefined)));
}
