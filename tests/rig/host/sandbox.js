// Runs code.js in QuickJS, with the globals measured in Figma (figxel-mcp, spikes/results/probe.json).
import { getQuickJS } from "quickjs-emscripten";
import { stats } from "../model/file.js";
import { options } from "../options.js";
import { createBridge } from "./bridge.js";
import { createFacade } from "./facade.js";
import { noteActivity } from "./pace.js";
import { createTimers } from "./timers.js";

const engine = await getQuickJS();

/** Evaluated as text inside the sandbox. */
function installGlobals(facade, html, host) {
  "use strict";
  const globalEval = eval;
  const timers = new Map();
  const { now } = Date;
  let skipped = 0;
  Date.now = () => now() + skipped;
  const start = (repeats) => (callback, delay) => {
    const id = host("start", Number(delay) || 0, repeats);
    timers.set(id, { callback, repeats });
    return id;
  };
  const stop = (id) => void (timers.delete(id) && host("stop", id));
  const log =
    (level) =>
    (...values) =>
      void host("log", `${level}: ${values.map((value) => String(value)).join(" ")}`);
  const blocked = function () {
    throw new TypeError("Not available");
  };
  const guardedFunction = new Proxy(Function, {
    apply: (target, _, values) => (host("option", "function_constructor") ? target(...values) : blocked()),
    construct: (target, values) => (host("option", "function_constructor") ? target(...values) : blocked()),
  });
  // The AsyncFunction constructor is reported blocked (figma-console-mcp, code.js:499).
  Object.defineProperty(
    Object.getPrototypeOf(async () => {}),
    "constructor",
    { value: blocked },
  );
  delete globalThis.Iterator;
  delete globalThis.Float16Array;
  Object.assign(globalThis, {
    figma: facade.figma,
    __html__: html,
    __uiFiles__: {},
    window: undefined,
    document: undefined,
    indexedDB: undefined,
    // These six and no others (interface Console in the typings' index.d.ts).
    console: {
      log: log("log"),
      info: log("info"),
      warn: log("warn"),
      error: log("error"),
      assert: (holds, ...values) => (holds ? undefined : log("assert")(...values)),
      clear() {},
    },
    setTimeout: start(false),
    setInterval: start(true),
    clearTimeout: stop,
    clearInterval: stop,
    alert: log("alert"),
    atob: (text) => host("atob", text),
    btoa: (text) => host("btoa", text),
    fetch: () => Promise.reject(new Error("fetch in the sandbox is not modelled by the rig")),
    Function: guardedFunction,
    // Figma's eval is a wrapper that evaluates in global scope and strict mode.
    eval: (code) => (host("option", "eval") ? globalEval(`"use strict";void 0;${code}`) : blocked()),
  });
  return {
    ...facade,
    passTime: (time) => void (skipped += time),
    fire(id) {
      const timer = timers.get(id);
      if (!timer.repeats) timers.delete(id);
      timer.callback();
    },
    run(code) {
      const describe = (error) =>
        error instanceof Error ? `${error.name}: ${error.message}\n${error.stack}` : String(error);
      new Promise((resolve) => resolve(globalEval(`"use strict";(async () => {${code}\n})()`)))
        .then((value) => JSON.stringify({ value }))
        .catch((error) => JSON.stringify({ error: describe(error) }))
        .then((reply) => host("reply", reply));
    },
  };
}

export class Sandbox {
  #vm = engine.newContext();
  #timers = createTimers();
  #open = true;
  #exports;
  #reply;
  #busySince = null;

  constructor(html) {
    const vm = this.#vm;
    vm.runtime.setMaxStackSize(1024 * 1024);
    // QuickJS asks whether to stop after a fixed number of calls and jumps, however busy the machine is.
    vm.runtime.setInterruptHandler(() => void stats.ticks++);
    const bridge = createBridge("plugin", {
      invoke: (...values) => this.#enter("invoke", ...values),
      settle: (...values) => this.#enter("settle", ...values),
    });
    const services = {
      start: (delay, repeats) => {
        const id = this.#timers[repeats ? "setInterval" : "setTimeout"](() => this.#enter("fire", id), delay);
        return id;
      },
      stop: this.#timers.clearTimeout,
      log: (line) => stats.logs.push(line),
      option: (name) => Number(options[name]),
      reply: (text) => this.#reply(JSON.parse(text)),
      atob,
      btoa,
    };
    const putBytes = (buffer) => vm.getArrayBuffer(buffer).consume((view) => view.value.slice());
    const takeBytes = (key) => bridge.takeBytes(vm.getNumber(key));
    const facade = this.#evaluate(createFacade, [
      vm.newFunction("call", (request) => vm.newString(this.#open ? bridge.call(vm.getString(request)) : "u")),
      vm.newFunction("putBytes", (buffer) => vm.newNumber(bridge.putBytes(putBytes(buffer)))),
      vm.newFunction("takeBytes", (key) => vm.newArrayBuffer(new Uint8Array(takeBytes(key)).buffer)),
    ]);
    const host = vm.newFunction("host", (name, ...values) =>
      this.#toGuest(services[vm.getString(name)](...values.map((value) => vm.dump(value)))),
    );
    this.#exports = this.#evaluate(installGlobals, [facade, vm.newString(html), host]);
  }

  /** Figma wraps the file in a strict function, so its declarations are not globals. */
  start(code) {
    const began = performance.now();
    const result = this.#vm.evalCode(`(function () {"use strict";${code}\n})()`, "PLUGIN_1_SOURCE");
    const error = this.#finish(result);
    this.#noteBusy(began);
    if (error) throw new Error(`code.js failed to load: ${error}`);
  }

  run(code) {
    return new Promise((resolve, reject) => {
      this.#reply = (reply) => ("error" in reply ? reject(reply.error) : resolve(reply.value));
      this.#enter("run", code);
    });
  }

  passTime(time) {
    this.#enter("passTime", time);
    this.#timers.hasten(time);
  }

  nextTimerIn = this.#timers.nextIn;

  close() {
    this.#open = false;
    this.#timers.clearAll();
  }

  #evaluate(source, values) {
    const vm = this.#vm;
    return vm.unwrapResult(
      vm.callFunction(vm.unwrapResult(vm.evalCode(`(${source})`, "facade")), vm.undefined, values),
    );
  }

  #toGuest(value) {
    if (typeof value === "string") return this.#vm.newString(value);
    return typeof value === "number" ? this.#vm.newNumber(value) : this.#vm.undefined;
  }

  #enter(name, ...values) {
    if (!this.#open) return;
    const began = performance.now();
    const handles = values.map((value) => this.#toGuest(value));
    const result = this.#vm.callMethod(this.#exports, name, handles);
    for (const handle of handles) handle.dispose();
    this.#finish(result);
    this.#noteBusy(began);
    // A plugin that only runs timers is waiting.
    if (name === "invoke" || name === "settle") noteActivity();
  }

  /** The editor is frozen until its event loop turns, which most awaits do not let it do (figxel-mcp claim C-013). */
  #noteBusy(began) {
    if (this.#busySince === null) setImmediate(() => (this.#busySince = null));
    this.#busySince = Math.min(this.#busySince ?? began, began);
    stats.freeze = Math.max(stats.freeze, performance.now() - this.#busySince);
  }

  #finish(result) {
    const error = result.error && JSON.stringify(this.#vm.dump(result.error));
    if (error) stats.errors.push(error);
    result.dispose();
    this.#vm.runtime.executePendingJobs().dispose();
    return error;
  }
}
