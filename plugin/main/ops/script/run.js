// A script's lifetime. Its call ends when the work that it began has settled, and none of it runs after that.

import { opError } from "../../core/ops.js";
import { yieldToEditor } from "../../core/pauses.js";
import { catchUp } from "../../undo/pausing.js";
import { warnScript } from "./script.js";
import { BEHIND_PROXY, PROXY_TRAPS, forScript } from "./proxies.js";
/** @import { Call } from "../../core/ops.js" */
/** @import { ProxyRules } from "./proxies.js" */

/** Oldest first; more than one if a script has stalled. @type {Set<ScriptRun>} */
export const OPEN_SCRIPTS = new Set();

export class ScriptRun {
  /** @param {Call} call */
  constructor(call) {
    this.call = call;
    /** @type {WeakMap<object, any>} by the real object */
    this.proxies = new WeakMap();
    /** @type {Set<Promise<any>>} the script's promises that are pending, with nothing waiting for them */
    this.floating = new Set();
    /** @type {Map<Promise<any>, any>} those that rejected with nothing waiting for them, and why */
    this.rejected = new Map();
    /** @type {Set<number>} */
    this.timers = new Set();
    /** How many promises of Figma's and of helpers are pending. */
    this.pending = { reads: 0, writes: 0 };
    this.isStopped = false;
    /** Called when any of the above shrinks. */
    this.wake = () => {};
    OPEN_SCRIPTS.add(this);
  }

  /**
   * A layer or function that an earlier script left in `globalThis` works for the script that uses it now.
   * @returns {ScriptRun}
   */
  current() {
    return OPEN_SCRIPTS.has(this) ? this : [...OPEN_SCRIPTS].pop() || this;
  }

  /** The call that a write belongs to. */
  writingCall() {
    if (this.isStopped) throw opError("SCRIPT_ERROR", "The script's call has ended.", "Await each step.");
    return this.call;
  }

  /**
   * @param {any} real
   * @param {ProxyRules} rules
   * @param {any} [thing] what its writes change
   * @returns {any}
   */
  proxyFor(real, rules, thing) {
    // Not over the object itself, because a proxy may not replace the members of a frozen one.
    const proxy = new Proxy({ real, rules, thing, owner: this }, PROXY_TRAPS);
    this.proxies.set(real, proxy);
    BEHIND_PROXY.set(proxy, real);
    return proxy;
  }

  /**
   * Learns whether anything waits for a promise: `await`, `then` and `Promise.all` all read its `constructor`.
   * @param {Promise<any>} promise
   */
  watch(promise) {
    if (promise.then !== Promise.prototype.then) return promise;
    this.floating.add(promise);
    const settle = () => {
      const wasFloating = this.floating.delete(promise);
      this.wake();
      return wasFloating;
    };
    promise.then(settle, (reason) => settle() && this.rejected.set(promise, reason));
    const get = () => {
      this.floating.delete(promise);
      this.rejected.delete(promise);
      return Promise;
    };
    /** @param {any[]} handlers */
    const then = (...handlers) => this.current().watch(Promise.prototype.then.call(promise, ...handlers));
    return Object.defineProperties(promise, { constructor: { get }, then: { value: then } });
  }

  /**
   * Hands the script a promise of Figma's or of a helper. Once the script has stopped, it never settles.
   * @param {Promise<any>} work
   * @param {"reads" | "writes"} kind
   * @param {(value: any) => any} convert
   */
  follow(work, kind, convert) {
    this.pending[kind]++;
    const followed = new Promise((resolve, reject) => {
      /** @param {(value: any) => void} pass */
      const settle = (pass) => async (/** @type {any} */ value) => {
        await catchUp(this.call);
        this.pending[kind]--;
        if (!this.isStopped) pass(value);
        this.wake();
      };
      work.then(convert).then(settle(resolve), settle(reject));
    });
    return this.watch(followed);
  }

  /**
   * @param {Promise<any>} main the script's own promise
   * @returns {Promise<any>} its value; it rejects if any promise did that nothing waited for
   */
  async finish(main) {
    try {
      const value = await main;
      await this.floatingWork();
      if (this.rejected.size) throw this.rejected.values().next().value;
      return value;
    } finally {
      this.isStopped = true;
      if (this.timers.size) warnScript(this.call, "Timers that nothing awaited were cancelled when the script ended.");
      for (const timer of this.timers) stopTimer(timer);
      while (this.pending.writes) await this.progress();
    }
  }

  /** The loser of a `Promise.race` is not floating, so a time-out or an import that hangs holds nothing up. */
  async floatingWork() {
    const isWaiting = () => this.pending.reads + this.pending.writes + this.timers.size > 0;
    while (!this.rejected.size && (this.floating.size || this.pending.writes)) {
      if (isWaiting()) await this.progress();
      else {
        // After a round trip all that could run has run, and what is still pending will never settle.
        await yieldToEditor(this.call);
        if (!isWaiting()) return;
      }
    }
  }

  progress() {
    return new Promise((resolve) => (this.wake = () => resolve(undefined)));
  }
}

/** @param {number} timer */
function stopTimer(timer) {
  clearTimeout(timer);
  clearInterval(timer);
}

/**
 * The globals by which a script can start work that ends later.
 * @param {ScriptRun} owner
 */
export function asyncGlobals(owner) {
  /** @param {Promise<any>} promise */
  const $watch = (promise) => owner.current().watch(promise);
  /** @type {(repeats: boolean) => (callback: Function, delay: number, ...args: any[]) => number} */
  const timerStarter =
    (repeats) =>
    (callback, delay, ...args) => {
      const run = owner.current();
      if (run.isStopped) return 0;
      const timer = (repeats ? setInterval : setTimeout)(async () => {
        await catchUp(run.call, true);
        if (run.isStopped || !run.timers.has(timer)) return;
        if (!repeats) run.timers.delete(timer);
        run.watch(new Promise((resolve) => resolve(void callback(...args))));
      }, delay);
      run.timers.add(timer);
      return timer;
    };
  /** @param {number} timer */
  const clear = (timer) => void (owner.current().timers.delete(timer) && stopTimer(timer));
  /** @param {Iterable<any>} entrants the builtin would call their `then`, and leave a floating promise for each */
  const race = (entrants) =>
    new Promise((resolve, reject) => {
      for (const entrant of entrants) Promise.prototype.then.call(Promise.resolve(entrant), resolve, reject);
    });
  return {
    $watch,
    Promise: new Proxy(Promise, {
      construct: (real, args, kind) => $watch(Reflect.construct(real, args, kind)),
      get(real, name) {
        const member = name === "race" ? race : Reflect.get(real, name);
        if (typeof member !== "function" || !/^(all|allSettled|any|race|reject|resolve)$/.test(String(name)))
          return member;
        return (/** @type {any} */ given) => $watch(member.call(Promise, given));
      },
    }),
    /** @type {typeof fetch} */
    fetch: (...args) => owner.current().follow(fetch(...args), "reads", (reply) => forScript(owner.current(), reply)),
    setTimeout: timerStarter(false),
    setInterval: timerStarter(true),
    clearTimeout: clear,
    clearInterval: clear,
  };
}
