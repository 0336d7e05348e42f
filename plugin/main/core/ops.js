// The registry of ops and script helpers, and what a running call can ask of the panel.

/** @typedef {"read" | "write" | "script"} Access */

/**
 * One command from an agent.
 * @typedef {object} Call
 * @property {string} id
 * @property {string} agent the same for all calls of one server process
 * @property {string} tool
 * @property {Access} access what the panel has allowed this call
 * @property {Uint8Array[]} assets
 * @property {Uint8Array[]} blobs
 * @property {boolean} overtaken this call stalled, and a later call has started beside it
 * @property {number} lastYieldAt when the editor last had time to draw
 * @property {() => Promise<unknown>} [beforeYield] runs before the person can edit again
 * @property {(onlyAdds?: boolean) => Promise<unknown> | undefined} [afterYield] runs before the call goes on
 * @property {() => () => void} [onWait] runs as a wait begins in which the call writes nothing; gives what to run at its end
 * @property {number} [yieldInterval] longer than usual, where each pause is costly
 * @property {number} deadline the time by which the call should give up waiting, to answer before its time-out
 */

/** @typedef {(params: any, call: Call) => any} OpHandler */
/** @typedef {{code: string, message: string, hint: string, [detail: string]: any}} ErrorReport */

/** @type {Map<string, {access: Access, run: OpHandler, outsideTransaction: boolean}>} */
export const OPS = new Map();
/** @type {Map<string, (call: Call) => any>} */
export const HELPERS = new Map();
/** @type {Array<() => void>} */
export const START_HOOKS = [];
/** @type {Map<number, (answer: any) => void>} */
export const UI_QUESTIONS = new Map();
/** @type {WeakMap<Error, ErrorReport>} */
const ERROR_REPORTS = new WeakMap();
let nextUiQuestion = 0;

/**
 * A call with write or script access runs inside `runInTransaction`, unless its op opts out.
 * @param {string} name
 * @param {Access} access the least access that the op needs
 * @param {OpHandler} run returns anything that JSON can hold
 * @param {{outsideTransaction?: boolean}} [options]
 */
export function defineOp(name, access, run, options) {
  OPS.set(name, { access, run, outsideTransaction: Boolean(options && options.outsideTransaction) });
}

/**
 * @param {string} name
 * @param {(call: Call) => any} make gives the member of `helpers` for one script
 */
export function defineHelper(name, make) {
  HELPERS.set(name, make);
}

/** @param {() => void} hook runs once, when the panel exists */
export function onStart(hook) {
  START_HOOKS.push(hook);
}

/**
 * @param {string} name
 * @param {any} params
 * @param {Call} call
 * @returns {Promise<any>}
 */
export async function runOp(name, params, call) {
  const op = OPS.get(name);
  if (!op) throw opError("UNKNOWN_COMMAND", `There is no command "${name}".`, "See figma_help topic commands.");
  // The panel decides by a call's declared access, so no op may exceed it.
  if (op.access !== "read" && op.access !== call.access && call.access !== "script") {
    throw opError("READ_ONLY", `"${name}" needs ${op.access} access, which this call lacks.`, "");
  }
  return op.run(params || {}, call);
}

/**
 * @param {string} code
 * @param {string} message the cause
 * @param {string} hint the next step
 * @param {object} [details]
 */
export function opError(code, message, hint, details) {
  const error = new Error(message);
  ERROR_REPORTS.set(error, Object.assign({ code, message, hint }, details));
  return error;
}

/**
 * Figma rejects with errors, bare strings, and objects that have no message.
 * @param {any} thrown
 * @returns {ErrorReport}
 */
export function reportOf(thrown) {
  const known = ERROR_REPORTS.get(thrown);
  if (known) return known;
  let message = "An error without a message.";
  try {
    if (thrown && thrown.message) message = String(thrown.message);
    else if (thrown) message = typeof thrown === "object" ? JSON.stringify(thrown) : String(thrown);
  } catch (_unreadable) {
    // A script can throw anything, such as a cycle.
  }
  return { code: "FIGMA_ERROR", message, hint: "Figma refused this. Change what the message names and try again." };
}

/**
 * Ask the UI for what the sandbox cannot do. The UI answers through its `uiServices`.
 * @param {string} service
 * @param {any} params plain data and Uint8Arrays
 * @returns {Promise<any>}
 */
export function askUi(service, params) {
  return new Promise((resolve, reject) => {
    const question = nextUiQuestion++;
    UI_QUESTIONS.set(question, (answer) =>
      "error" in answer ? reject(new Error(answer.error)) : resolve(answer.value),
    );
    figma.ui.postMessage({ type: "question", question, service, params });
  });
}

/**
 * Send bytes back beside the result.
 * @param {Call} call
 * @param {Uint8Array} bytes
 * @returns {number} the index of the bytes in Python's `reply.blobs`
 */
export function attachBlob(call, bytes) {
  return call.blobs.push(bytes) - 1;
}

/**
 * Tell every connected server that something has changed. Bursts are merged.
 * @param {"selection" | "changes"} topic
 */
export function announce(topic) {
  figma.ui.postMessage({ type: "event", topic });
}
