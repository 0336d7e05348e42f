// Runs an agent's script: figma_eval.

import { HELPERS, defineHelper, defineOp, opError, reportOf } from "../../core/ops.js";
import { shouldYield, yieldToEditor } from "../../core/pauses.js";
import { OPEN_SCRIPTS, ScriptRun, asyncGlobals } from "./run.js";
import { API_RULES, HELPER_RULES } from "./stand-ins.js";
import { plainValue } from "./values.js";
/** @import { Call } from "../../core/ops.js" */

/** @typedef {{kind: string, prototype: object, real: Function}} FunctionKind `real` is its constructor */
/** @typedef {{evaluate: (source: string) => any, file: string, firstLine: number, functionKinds: FunctionKind[]}} ScriptCompiler */

const SCRIPT_LOG_LIMIT = 1000;
const SCRIPT_GLOBALS =
  "figma console helpers utils globalThis Promise fetch setTimeout setInterval clearTimeout clearInterval Function $eval $watch".split(
    " ",
  );

/** @type {WeakMap<Call, {lines: string[], dropped: number}>} */
const SCRIPT_LOGS = new WeakMap();
/** @type {Promise<ScriptCompiler | null> | undefined} */
let foundScriptCompiler;

/** Names from Figma's hosted runner, which agents try here too. */
const HOSTED_RUNNER_HINTS = {
  query: "node.query(selector) is not in the Plugin API: use await helpers.query(selector, node).",
  set: "node.set(props) is not in the Plugin API: use await helpers.set(node, props).",
  screenshot: "node.screenshot() is not in the Plugin API: use the tool figma_export.",
  createAutoLayout:
    "figma.createAutoLayout is not in the Plugin API: use await helpers.createAutoLayout(direction, props).",
};

defineHelper("breathe", (call) => (/** @type {number} */ done, /** @type {number} */ total) => {
  return shouldYield(call) ? yieldToEditor(call, Number(done) || 0, Number(total) || 0) : Promise.resolve();
});

defineOp("eval", "script", async (params, call) => {
  const compiler = await scriptCompiler();
  if (!compiler) {
    throw opError(
      "NO_SCRIPTS",
      "This Figma does not let plugins run scripts.",
      "Use figma_build, figma_edit or figma_batch.",
    );
  }
  const log = { lines: [], dropped: 0 };
  SCRIPT_LOGS.set(call, log);
  const logs = () => ({ logs: log.lines.length ? log.lines : undefined, logsLeftOut: log.dropped || undefined });
  const run = new ScriptRun(call);
  try {
    const globals = scriptGlobals(run, compiler);
    const script = compileWatched(compiler.evaluate, params, run);
    const value = await run.finish(script(...SCRIPT_GLOBALS.map((name) => globals[name])));
    return Object.assign({ result: plainValue(value) }, logs());
  } catch (thrown) {
    throw scriptError(thrown, compiler, params.code, logs());
  } finally {
    OPEN_SCRIPTS.delete(run);
    figma.skipInvisibleInstanceChildren = false;
  }
});

/**
 * Adds a line to the logs of the script that `call` runs.
 * @param {Call} call
 * @param {string} text
 */
export function warnScript(call, text) {
  const log = SCRIPT_LOGS.get(call);
  if (log && log.lines.length < SCRIPT_LOG_LIMIT) log.lines.push(text);
  else if (log) log.dropped++;
}

/** Reports differ on which way of running text Figma allows, so each is tried. */
export function scriptCompiler() {
  /** @type {Array<(source: string) => any>} */
  const ways = [(source) => (0, eval)(source), (source) => new Function("return " + source)()];
  const find = async () => {
    for (const evaluate of ways) {
      try {
        // The deliberate error shows how a stack names a script and numbers its lines.
        const error = await compileScript(evaluate, "new Error()")();
        const frame = stackFrames(error)[0] || { file: "", line: 1 };
        if (error instanceof Error)
          return { evaluate, file: frame.file, firstLine: frame.line, functionKinds: functionKindsOf(evaluate) };
      } catch (_blocked) {
        continue;
      }
    }
    return null;
  };
  return foundScriptCompiler || (foundScriptCompiler = find());
}

/**
 * @param {(source: string) => any} evaluate
 * @returns {FunctionKind[]}
 */
function functionKindsOf(evaluate) {
  const kinds = [];
  for (const kind of ["function", "async function", "function*", "async function*"]) {
    try {
      const prototype = Object.getPrototypeOf(evaluate(`(${kind} () {})`));
      kinds.push({ kind, prototype, real: prototype.constructor });
    } catch (_newerSyntax) {
      continue;
    }
  }
  return kinds;
}

/**
 * @param {ScriptRun} run
 * @param {ScriptCompiler} compiler
 * @returns {Record<string, any>} a value for each of SCRIPT_GLOBALS
 */
function scriptGlobals(run, { evaluate, functionKinds }) {
  const helpers = run.standIn(scriptHelpers(run), HELPER_RULES);
  /** @type {Record<string, any>} */
  const globals = Object.assign(asyncGlobals(run), {
    figma: run.standIn(guardedFigma(run), API_RULES),
    console: scriptConsole(run),
    helpers,
    utils: helpers,
  });
  // Figma compiles text in global scope, where `figma` is its own and records no write. So the text gets these globals too.
  /** @param {string} code */
  const runText = (code) => compileScript(evaluate, code, "")(...SCRIPT_GLOBALS.map((name) => globals[name]));
  globals.$eval = (/** @type {any} */ code) => (typeof code === "string" ? runText(code) : code);
  // Any function leads to the constructor of its kind, so each prototype gets one that compiles for the newest script.
  for (const { kind, prototype, real } of functionKinds) {
    /** @param {any[]} parts the names of the parameters, then the body */
    const compile = (parts) => {
      const made = runText(`(${kind} (${parts.slice(0, -1)}\n) {${parts.slice(-1)}\n})`);
      /** @type {ProxyHandler<Function>} */
      const watching = { apply: (...given) => globals.$watch(Reflect.apply(...given)) };
      return kind === "async function" ? new Proxy(made, watching) : made;
    };
    const value = new Proxy(real, {
      apply: (_real, _this, parts) => compile(parts),
      construct: (_real, parts) => compile(parts),
    });
    Reflect.defineProperty(prototype, "constructor", { value });
    if (kind === "function") globals.Function = value;
  }
  // Not over the real one, whose members a proxy may be unable to replace.
  globals.globalThis = new Proxy(Object.create(null), {
    get: (_empty, name) =>
      name === "eval"
        ? globals.$eval
        : SCRIPT_GLOBALS.includes(String(name))
          ? globals[String(name)]
          : Reflect.get(globalThis, name),
    set: (_empty, name, value) => Reflect.set(globalThis, name, value),
    has: (_empty, name) => name in globalThis,
    deleteProperty: (_empty, name) => Reflect.deleteProperty(globalThis, name),
    ownKeys: () => Object.keys(globalThis),
    getOwnPropertyDescriptor(_empty, name) {
      const own = Object.getOwnPropertyDescriptor(globalThis, name);
      return own && { value: globals.globalThis[name], enumerable: true, writable: true, configurable: true };
    },
  });
  return globals;
}

/**
 * @param {(source: string) => any} evaluate
 * @param {{code: string, watchedCode?: string}} params the second passes its async functions through `$watch`, and calls `$eval`
 * @param {ScriptRun} run
 */
function compileWatched(evaluate, { code, watchedCode }, run) {
  try {
    return compileScript(evaluate, watchedCode || code);
  } catch (_syntax) {
    // Either the original has the error too, or the rewriting failed and any function may be left running.
    run.floating.add(new Promise(() => {}));
    return compileScript(evaluate, code);
  }
}

/**
 * Figma evaluates in global scope, so all that a script gets comes as arguments.
 * @param {(source: string) => any} evaluate
 * @param {string} code
 * @param {"async" | ""} [kind] of the function that it becomes
 * @returns {(...globals: any[]) => any}
 */
function compileScript(evaluate, code, kind = "async") {
  /** @param {string} body */
  const wrap = (body) => `(function (${SCRIPT_GLOBALS}) {"use strict"; return (${kind} () => ${body})();})`;
  const bare = code.replace(/;[ \t]*(\/\/.*)?\s*$/, "");
  // A closing expression is the script's result.
  for (const start of lastStatementStarts(bare)) {
    try {
      return evaluate(wrap(`{${bare.slice(0, start)}return (${bare.slice(start)}\n)}`));
    } catch (_notAnExpression) {
      continue;
    }
  }
  return evaluate(wrap(`{${code}\n}`));
}

/**
 * Where the last statement may begin. A wrong guess does not compile.
 * @param {string} code
 */
function lastStatementStarts(code) {
  const lastLine = code.lastIndexOf("\n");
  const boundary = /(?:;\s*(?=[\w$([])|\}\s*(?=[\w$]))(?!function\b|class\b|async\s+function\b)/g;
  const starts = [];
  while (boundary.test(code)) {
    if (boundary.lastIndex > lastLine || code[boundary.lastIndex - 1] === "\n") starts.push(boundary.lastIndex);
  }
  return [0, ...starts.slice(-3).reverse()];
}

/** @param {any} thrown */
function stackFrames(thrown) {
  const stack = thrown instanceof Error ? String(thrown.stack) : "";
  return stack.split("\n").reduce((frames, text) => {
    const place = /^\s*at /.test(text) && /([^\s(]+?):(\d+)(?::\d+)?\)?$/.exec(text);
    return place ? frames.concat({ file: place[1], line: Number(place[2]) }) : frames;
  }, /** @type {Array<{file: string, line: number}>} */ ([]));
}

/**
 * @param {any} thrown
 * @param {ScriptCompiler} compiler
 * @param {string} code
 * @param {object} logs
 */
function scriptError(thrown, compiler, code, logs) {
  const report = reportOf(thrown);
  const frame = stackFrames(thrown).find((candidate) => candidate.file === compiler.file);
  const lines = code.split("\n");
  const line = frame && Math.max(1, Math.min(frame.line - compiler.firstLine + 1, lines.length));
  const source = line && lines[line - 1].trim().slice(0, 200);
  const details = Object.assign({}, report, { line, source }, logs);
  if (report.code === "FIGMA_ERROR") {
    const kind = thrown instanceof Error && thrown.name !== "Error" ? thrown.name + ": " : "";
    const hint = scriptHint(report.message, line ? lines[line - 1] : code);
    Object.assign(details, { code: "SCRIPT_ERROR", message: kind + report.message, hint });
  }
  return opError(details.code, details.message, details.hint, details);
}

/**
 * @param {string} message
 * @param {string} source
 */
function scriptHint(message, source) {
  if (/not a function|no such property/.test(message)) {
    const tried = Object.entries(HOSTED_RUNNER_HINTS).find(([name]) => new RegExp(`\\.${name}\\(`).test(source));
    if (tried) return tried[1];
  }
  if (/unloaded font/.test(message))
    return "Use helpers.setText or helpers.createText, or await helpers.loadNodeFonts(node).";
  if (/dynamic-page/.test(message)) return "Pages load lazily: await the Async form that the message names.";
  if (figma.editorType === "dev" && /read-only/.test(message)) return "Dev Mode is read-only. Edit in Design mode.";
  return "Fix the script and run it again. figma_help topic helpers lists shortcuts.";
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
