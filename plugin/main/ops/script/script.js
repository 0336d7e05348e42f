// Runs an agent's script: figma_eval.

import { defineHelper, defineOp, opError, reportOf } from "../../core/ops.js";
import { shouldYield, yieldToEditor } from "../../core/pauses.js";
import { compileScript, scriptCompiler, stackFrames } from "./compile.js";
import { refuseUnrecordedEval, scriptGlobals } from "./globals.js";
import { OPEN_SCRIPTS, ScriptRun } from "./run.js";
import { plainValue } from "./values.js";
/** @import { Call } from "../../core/ops.js" */
/** @import { Evaluate, ScriptCompiler } from "./compile.js" */

const SCRIPT_LOG_LIMIT = 1000;

/** @type {WeakMap<Call, {lines: string[], dropped: number}>} */
const SCRIPT_LOGS = new WeakMap();

/** Names from Figma's hosted runner, which agents try here too. */
export const HOSTED_RUNNER_HINTS = {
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
    const value = await run.finish(compileWatched(compiler.evaluate, params, run)(globals));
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

/**
 * @param {Evaluate} evaluate
 * @param {{code: string, watchedCode?: string}} params the second passes its async functions through `$watch`
 * @param {ScriptRun} run
 */
function compileWatched(evaluate, { code, watchedCode }, run) {
  refuseUnrecordedEval(code);
  try {
    return compileScript(evaluate, watchedCode || code);
  } catch (_syntax) {
    // Either the original has the error too, or the rewriting failed and any function may be left running.
    run.floating.add(new Promise(() => {}));
    return compileScript(evaluate, code);
  }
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
