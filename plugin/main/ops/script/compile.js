// Turns the text of a script into a function.

import { fieldList } from "../../core/plain.js";

/** @typedef {(source: string) => any} Evaluate */
/** @typedef {{kind: string, prototype: object, real: Function}} FunctionKind `real` is its constructor */
/**
 * @typedef {object} ScriptCompiler
 * @property {Evaluate} evaluate
 * @property {string} file what a stack trace calls a script
 * @property {number} firstLine the number that a stack trace gives a script's first line
 * @property {FunctionKind[]} functionKinds
 */

const SCRIPT_GLOBALS = fieldList(`figma console helpers utils globalThis Promise fetch setTimeout setInterval
  clearTimeout clearInterval Function $watch`);

/** The sandbox's own `eval`, kept because running a script replaces the global one. */
export const FIGMA_EVAL = globalThis.eval;

/** @type {Promise<ScriptCompiler | null> | undefined} */
let foundScriptCompiler;

export function scriptCompiler() {
  return foundScriptCompiler || (foundScriptCompiler = findScriptCompiler());
}

/** Reports differ on which way of running text Figma allows, so each is tried. */
async function findScriptCompiler() {
  /** @type {Evaluate[]} */
  const ways = [(source) => FIGMA_EVAL(source), (source) => new Function("return " + source)()];
  for (const evaluate of ways) {
    try {
      // The deliberate error shows how a stack names a script and numbers its lines.
      const error = await compileScript(evaluate, "new Error()")({});
      const frame = stackFrames(error)[0] || { file: "", line: 1 };
      if (error instanceof Error)
        return { evaluate, file: frame.file, firstLine: frame.line, functionKinds: functionKindsOf(evaluate) };
    } catch (_blocked) {
      continue;
    }
  }
  return null;
}

/**
 * @param {Evaluate} evaluate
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
 * Figma evaluates in global scope, so a script gets its own globals as arguments.
 * @param {Evaluate} evaluate
 * @param {string} code
 * @param {"async" | ""} [kind] of the function that it becomes
 * @returns {(globals: Record<string, any>) => any} which takes a value for each of SCRIPT_GLOBALS
 */
export function compileScript(evaluate, code, kind = "async") {
  /** @param {string} body */
  const wrap = (body) =>
    `(function () {"use strict"; let {${SCRIPT_GLOBALS}} = arguments[0]; return (${kind} () => ${body})();})`;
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
export function stackFrames(thrown) {
  const stack = thrown instanceof Error ? String(thrown.stack) : "";
  return stack.split("\n").reduce((frames, text) => {
    const place = /^\s*at /.test(text) && /([^\s(]+?):(\d+)(?::\d+)?\)?$/.exec(text);
    return place ? frames.concat({ file: place[1], line: Number(place[2]) }) : frames;
  }, /** @type {Array<{file: string, line: number}>} */ ([]));
}
