import { options } from "../options.js";

/** Timers that end with their frame, and that slow down in a background file (figxel-mcp claim C-264). */
export function createTimers() {
  const running = new Map();
  let lastId = 0;

  function start(repeats, callback, delay = 0, ...values) {
    const id = ++lastId;
    const schedule = () => running.set(id, setTimeout(fire, Math.max(delay, options.timer_floor)));
    function fire() {
      if (repeats) schedule();
      else running.delete(id);
      callback(...values);
    }
    schedule();
    return id;
  }

  function stop(id) {
    clearTimeout(running.get(id));
    running.delete(id);
  }

  return {
    setTimeout: start.bind(null, false),
    setInterval: start.bind(null, true),
    clearTimeout: stop,
    clearInterval: stop,
    clearAll: () => [...running.keys()].forEach(stop),
  };
}
