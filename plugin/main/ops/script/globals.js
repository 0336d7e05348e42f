// The globals that a script gets in place of the sandbox's own, so that every write reaches the journal.

import { HELPERS, opError } from "../../core/ops.js";
import { nodeWithId } from "../../layers/nodes.js";
import { FIGMA_EVAL, compileScript } from "./compile.js";
import { asyncGlobals } from "./run.js";
import { HOSTED_RUNNER_HINTS, warnScript } from "./script.js";
import { API_RULES, HELPER_RULES } from "./proxies.js";
import { plainValue } from "./values.js";
/** @import { ScriptCompiler } from "./compile.js" */
/** @import { ScriptRun } from "./run.js" */

/**
 * @param {ScriptRun} run
 * @param {ScriptCompiler} compiler
 * @returns {Record<string, any>} for `compileScript`
 */
export function scriptGlobals(run, compiler) {
  const helpers = run.proxyFor(scriptHelpers(run), HELPER_RULES);
  /** @type {Record<string, any>} */
  const globals = Object.assign(asyncGlobals(run), {
    figma: run.proxyFor(guardedFigma(run), API_RULES),
    console: scriptConsole(run),
    helpers,
    utils: helpers,
  });
  replaceCompilers(compiler, globals);
  return Object.assign(globals, { globalThis: globalObject(globals) });
}

/**
 * Figma compiles text in global scope, where `figma` records no write. So `eval` and the constructor of each kind of
 * function are replaced for the whole sandbox, by ones that give the text the newest script's globals.
 * @param {ScriptCompiler} compiler
 * @param {Record<string, any>} globals
 */
function replaceCompilers({ evaluate, functionKinds }, globals) {
  /** @param {any} result */
  const watched = (result) => (result instanceof Promise ? globals.$watch(result) : result);
  /** @param {any} code */
  const runText = (code) => {
    if (typeof code !== "string") return code;
    refuseUnrecordedEval(code);
    return watched(compileScript(evaluate, code, "")(globals));
  };
  Reflect.defineProperty(globalThis, "eval", { value: runText });
  for (const { kind, prototype, real } of functionKinds) {
    /** @param {any[]} parts the names of the parameters, then the body */
    const compile = (parts) =>
      new Proxy(runText(`(${kind} (${parts.slice(0, -1)}\n) {${parts.slice(-1)}\n})`), {
        apply: (...given) => watched(Reflect.apply(...given)),
      });
    const value = new Proxy(real, {
      apply: (_real, _this, parts) => compile(parts),
      construct: (_real, parts) => compile(parts),
    });
    Reflect.defineProperty(prototype, "constructor", { value });
    if (kind === "function") globals.Function = value;
  }
}

/**
 * Figma does not promise that its `eval` can be replaced.
 * @param {string} code
 */
export function refuseUnrecordedEval(code) {
  if (globalThis.eval === FIGMA_EVAL && /\beval\b/.test(code))
    throw opError("SCRIPT_ERROR", "In this Figma, the writes of eval could not be taken back.", "Do without eval.");
}

/**
 * The script's `globalThis`. Its target is empty, because a proxy may be unable to replace the real one's members.
 * @param {Record<string, any>} globals
 */
function globalObject(globals) {
  /** @param {string | symbol} name */
  const read = (name) => Reflect.get(Object.keys(globals).includes(String(name)) ? globals : globalThis, name);
  return new Proxy(Object.create(null), {
    get: (_empty, name) => read(name),
    set: (_empty, name, value) => Reflect.set(globalThis, name, value),
    has: (_empty, name) => name in globalThis,
    deleteProperty: (_empty, name) => Reflect.deleteProperty(globalThis, name),
    ownKeys: () => Object.keys(globalThis),
    getOwnPropertyDescriptor(_empty, name) {
      const own = Object.getOwnPropertyDescriptor(globalThis, name);
      return own && { value: read(name), enumerable: true, writable: true, configurable: true };
    },
  });
}

/** @param {ScriptRun} run */
function scriptHelpers(run) {
  // Made on use, so that a trivial script pays for none.
  return new Proxy(/** @type {Record<string, any>} */ ({}), {
    get(_empty, name) {
      const make = typeof name === "string" && HELPERS.get(name);
      return make ? (/** @type {any[]} */ ...args) => make(run.current().call)(...args) : undefined;
    },
    has: (_empty, name) => HELPERS.has(String(name)),
    ownKeys: () => Array.from(HELPERS.keys()),
    getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
  });
}

/** @param {ScriptRun} run */
function scriptConsole(run) {
  /** @param {string} prefix */
  const writer =
    (prefix) =>
    (/** @type {any[]} */ ...values) => {
      const words = values.map((value) => (typeof value === "string" ? value : JSON.stringify(plainValue(value))));
      warnScript(run.current().call, prefix + words.join(" "));
    };
  const log = writer("");
  /** @type {(holds: any, ...values: any[]) => void} */
  const assert = (holds, ...values) => (holds ? undefined : writer("assertion failed: ")(...values));
  const [warn, error] = [writer("warning: "), writer("error: ")];
  return { log, info: log, debug: log, table: log, warn, error, assert, clear() {} };
}

/**
 * `figma`, less what would end the bridge, take over its panel or split the call's undo step.
 * @param {ScriptRun} run
 */
function guardedFigma(run) {
  /** @param {string} name */
  const ignored = (name) => () =>
    warnScript(run.current().call, `figma.${name} was ignored: figloop needs it for itself.`);
  /** @type {(name: string, hint: string) => () => never} */
  const refused = (name, hint) => () => {
    throw opError("SCRIPT_ERROR", `figma.${name} is not available to scripts.`, hint);
  };
  /** @type {Record<string, () => any>} */
  const substitutes = {
    closePlugin: () => ignored("closePlugin"),
    commitUndo: () => ignored("commitUndo"),
    triggerUndo: () => refused("triggerUndo", 'Use figma_history {action: "undo"}.'),
    showUI: () => refused("showUI", "Return a value, or use helpers.notify."),
    on: () => refused("on", "A listener would outlive the call. Use figma_changes."),
    once: () => refused("once", "A listener would outlive the call. Use figma_changes."),
    // Figma may stall, and then fail, on the id of a layer in an instance.
    getNodeByIdAsync: () => (/** @type {string} */ id) => (/^I/.test(id) ? nodeWithId(id) : figma.getNodeByIdAsync(id)),
    ui: refused("ui", "Return a value, or use console.log."),
    createAutoLayout: refused("createAutoLayout", HOSTED_RUNNER_HINTS.createAutoLayout),
  };
  const real = /** @type {any} */ (figma);
  // figma is frozen, so a proxy directly over it could not substitute anything.
  return new Proxy(
    {},
    {
      get(_empty, name) {
        if (Object.prototype.hasOwnProperty.call(substitutes, name)) return substitutes[String(name)]();
        const member = real[name];
        return typeof member === "function" ? member.bind(real) : member;
      },
      set(_empty, name, value) {
        real[name] = value;
        return true;
      },
      has: (_empty, name) => name in real,
      ownKeys: () => Object.keys(real),
      getOwnPropertyDescriptor: (_empty, name) => (name in real ? { enumerable: true, configurable: true } : undefined),
    },
  );
}
