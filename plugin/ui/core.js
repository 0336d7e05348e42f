// The state, listeners and helpers that the UI's files share.

/** @typedef {"connecting" | "connected" | "no-server" | "port-busy" | "blocked"} Link blocked: by the manifest */
/** @typedef {"undecided" | "allow" | "ask" | "read-only"} Mode */

/**
 * A command's header. Its params stay text until they reach the sandbox.
 * @typedef {object} Envelope
 * @property {string} id
 * @property {string} op
 * @property {"read" | "write" | "script"} access
 * @property {string} tool
 * @property {string} agent
 * @property {string} agentName
 * @property {number} assets
 * @property {number} blobs
 * @property {number} timeout seconds
 * @property {string} [toolCall] shared by the ops of one tool call
 * @property {string} [input] the start of that tool call's arguments, for the person to read
 * @property {boolean} [probe] asks for the outcome of an earlier call with this id
 */

/** @typedef {{lines: Array<{text: string, warns: boolean}>, canChange: boolean}} Summary what a call will do */

/**
 * What a call did.
 * @typedef {object} Changes
 * @property {Record<string, {count: number, names: string[]}>} groups by verb and kind, such as "Added layer"
 * @property {string[]} irreversible its steps with no opposite
 */

/**
 * @typedef {object} Activity
 * @property {Envelope} call
 * @property {string} preview the start of its params
 * @property {number} began
 * @property {number} [duration] milliseconds, once it has ended
 * @property {{code: string, message: string}} [error]
 * @property {string} [layer] an id to show in the canvas
 * @property {string} [subject] the name of the layer that it read
 * @property {string} [params] all of them, while it waits for the person
 * @property {Summary} [summary] as the person was shown it
 * @property {Changes} [changes]
 * @property {{ids: string[], refusal?: string}} [undo] the calls that it undid, and why it stopped
 */

/** @type {{token: string, port: number, build: string, version: string}} */
export const SETTINGS = JSON.parse(document.getElementById("settings")?.textContent ?? "");

/** What the panel shows. The panel's controls change the state through consent.js and `retryNow`. */
export const state = {
  /** @type {Link} */
  link: "connecting",
  file: { name: "", page: "", editor: "" },
  /** Empty where Figma gives no key. A mode cannot be remembered without the key. */
  fileKey: "",
  /** @type {Mode} */
  mode: "undecided",
  modeRemembered: false,
  /** @type {{id: string, name: string} | null} */
  reservedFor: null,
  /** @type {Map<string, string>} the names of the agents seen lately, by id */
  agents: new Map(),
  /** @type {Map<string, Activity>} calls that wait for the person, by id */
  requests: new Map(),
  /** @type {Map<string, Activity>} the latest calls that were let through to write, by id */
  writes: new Map(),
  /** @type {string[]} */
  writingOps: [],
  /** @type {any} what the panel last saved with the message rememberPanel */
  savedPanel: undefined,
};

/**
 * hello: the sandbox has described the file. change: `state` has changed.
 * activity: a call has begun or ended; it is the same object both times.
 * @type {{hello: Array<() => void>, change: Array<() => void>, activity: Array<(activity: Activity) => void>}}
 */
export const listeners = { hello: [], change: [], activity: [] };

/**
 * What the sandbox may ask for with `askUi`.
 * @type {Record<string, (params: any) => any>}
 */
export const uiServices = {};

export function stateChanged() {
  for (const listener of listeners.change) listener();
}

/** @param {{type: string, [field: string]: any}} message */
export function tellSandbox(message) {
  parent.postMessage({ pluginMessage: message }, "*");
}

/** @param {number} bytes */
export function randomHex(bytes) {
  return toHex(crypto.getRandomValues(new Uint8Array(bytes)));
}

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
