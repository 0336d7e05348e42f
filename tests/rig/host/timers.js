import { options } from "../options.js";

/** Timers that end with their frame, and that slow down in a background file (figxel-mcp claim C-264). */
export function createTimers() {
  const running = new Map();
  let lastId = 0;

  const arm = (id, fire, wait) => running.set(id, { fire, due: Date.now() + wait, timeout: setTimeout(fire, wait) });

  function start(repeats, callback, delay = 0, ...values) {
    const id = ++lastId;
    const schedule = () => arm(id, fire, Math.max(delay, options.background ? options.background_timers : 0));
    function fire() {
      if (repeats) schedule();
      else running.delete(id);
      callback(...values);
    }
    schedule();
    return id;
  }

  function stop(id) {
    clearTimeout(running.get(id)?.timeout);
    running.delete(id);
  }

  /** Brings every timer forward by `time` milliseconds. */
  function hasten(time) {
    for (const [id, { fire, due, timeout }] of [...running].sort(([, a], [, b]) => a.due - b.due)) {
      clearTimeout(timeout);
      arm(id, fire, Math.max(0, due - time - Date.now()));
    }
  }

  return {
    setTimeout: start.bind(null, false),
    setInterval: start.bind(null, true),
    clearTimeout: stop,
    clearInterval: stop,
    clearAll: () => [...running.keys()].forEach(stop),
    hasten,
    nextIn: () => Math.max(0, Math.min(...[...running.values()].map(({ due }) => due - Date.now()))),
  };
}
