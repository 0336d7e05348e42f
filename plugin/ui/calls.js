// Runs each call at most once, and remembers how it ended.

import { sleep } from "./clock.js";
import { judge, shownSummaries } from "./consent.js";
import { listeners, randomHex, state, stateChanged, tellSandbox, uiServices } from "./core.js";
import { releaseCall, reportOutcome, reportProgress } from "./link.js";
/** @import { Activity, Envelope } from "./core.js" */

/** @typedef {{text: string, blobs: Uint8Array[]}} Outcome */

const MAX_OUTCOME_BYTES = 500 << 20; // the server refuses more than 512 MB
const KEPT_OUTCOMES = 500;
const KEPT_OUTCOME_BYTES = 64 << 20;
const KEPT_WRITE_IDS = 10000;
const KEPT_AGENTS = 20;
const KEPT_WRITES = 200;
const OWN_TIMEOUT = 30; // seconds
const TURN_CHECK_MS = 20;
export const PREVIEW_LENGTH = 2000;
// A call that is silent this long past its time-out stops holding up the others.
const STALL_GRACE_MS = 5000;

/** @type {Map<string, Outcome>} */
const outcomes = new Map();
let outcomeBytes = 0;
/** @type {Set<string>} outlasts the outcomes, so that a forgotten write is still not repeated */
const startedWrites = new Set();
/** @type {Map<string, {activity: Activity, heard: number, settle?: (outcome: string) => void}>} */
const inSandbox = new Map();
/** Settles when the panel's own calls have ended or stalled. */
let ownTurn = Promise.resolve();

/**
 * @param {Envelope} call
 * @param {string} params
 * @param {(index: number) => Promise<Uint8Array>} fetchAsset
 */
export async function takeCall(call, params, fetchAsset) {
  const known = outcomes.get(call.id);
  if (known) return reportOutcome(call, known);
  if (inSandbox.has(call.id)) return releaseCall(call.id, { stalled: call.id });
  if (call.probe || startedWrites.has(call.id)) return reportOutcome(call, failedOutcome(unknownOutcomeError(call.id)));

  state.agents.delete(call.agent);
  state.agents.set(call.agent, call.agentName);
  dropOldest(state.agents, KEPT_AGENTS);
  const assets = [];
  for (let index = 0; index < call.assets; index++) assets.push(await fetchAsset(index));
  // The panel may add a call of its own while this one waits for the last.
  for (let awaited; awaited !== ownTurn;) await (awaited = ownTurn);

  /** @type {Activity} */
  const activity = { call, preview: params.slice(0, PREVIEW_LENGTH), began: Date.now() };
  activity.summary = shownSummaries.get(call.id);
  const verdict = judge(call);
  if (verdict === "hold") {
    state.requests.set(call.id, { ...activity, params, summary: undefined });
    releaseCall(call.id, { held: call.id });
    return stateChanged();
  }
  inSandbox.set(call.id, { activity, heard: Date.now() });
  if (verdict !== "run")
    return endCall({ id: call.id, outcome: failedOutcome(verdict).text, blobs: [], error: verdict });
  if (call.access !== "read") {
    startedWrites.add(call.id);
    dropOldest(state.writes.set(call.id, activity), KEPT_WRITES);
  }
  dropOldest(startedWrites, KEPT_WRITE_IDS);
  tellSandbox({ type: "call", call, params, assets });
  for (const listener of listeners.activity) listener(activity);
}

/**
 * Runs an op for the panel itself. It waits for the calls that are running, and later ones wait for it.
 * @param {string} op
 * @param {Envelope["access"]} access
 * @param {object} params
 * @param {string} agent in whose name, or "" for the person
 * @returns {Promise<{value?: any, error?: {message: string}}>}
 */
export function runOwnCall(op, access, params, agent) {
  const id = randomHex(6);
  const call = { id, op, access, agent, agentName: "", tool: "panel", assets: 0, blobs: 0, timeout: OWN_TIMEOUT };
  return new Promise((resolve) => {
    ownTurn = ownTurn.then(async () => {
      await sandboxIsFree();
      const activity = { call, preview: "", began: Date.now() };
      inSandbox.set(id, { activity, heard: Date.now(), settle: (outcome) => resolve(JSON.parse(outcome)) });
      tellSandbox({ type: "call", call, params: JSON.stringify(params), assets: [] });
      await sandboxIsFree();
      resolve({ error: { message: "Figma has not answered." } });
    });
  });
}

async function sandboxIsFree() {
  while (![...inSandbox.keys()].every(hasStalled)) await sleep(TURN_CHECK_MS);
}

/** @param {{id: string, outcome: string, blobs: Uint8Array[], error?: Activity["error"], facts?: object}} message */
export function endCall(message) {
  const running = inSandbox.get(message.id);
  if (!running) return;
  inSandbox.delete(message.id);
  if (running.settle) return running.settle(message.outcome);
  const { activity } = running;
  let outcome = { text: message.outcome, blobs: message.blobs };
  if (outcomeSize(outcome) > MAX_OUTCOME_BYTES) {
    const cause = `The call has run, but its result is over ${MAX_OUTCOME_BYTES >> 20} MB.`;
    outcome = failedOutcome({ code: "TOO_LARGE", message: cause, hint: "Ask for fewer layers, or a smaller scale." });
  }
  // A read can simply run again, and a large one would push the writes out.
  if (activity.call.access !== "read") keepOutcome(message.id, outcome);
  reportOutcome(activity.call, outcome);
  Object.assign(activity, { duration: Date.now() - activity.began, error: message.error }, message.facts);
  if (activity.call.access === "read") activity.subject = nameOfTarget(activity, message.outcome);
  for (const listener of listeners.activity) listener(activity);
}

/**
 * The name of the one layer that a read was aimed at, if its outcome has it.
 * @param {Activity} activity
 * @param {string} outcome
 * @returns {string | undefined}
 */
function nameOfTarget({ layer, preview }, outcome) {
  const start = `"id":"${layer}","name":`;
  const at = preview.includes(`"nodeId":["${layer}"]`) ? outcome.indexOf(start) : -1;
  const name = at >= 0 && /^"([^"\\]|\\.)*"/.exec(outcome.slice(at + start.length, at + PREVIEW_LENGTH));
  return name ? JSON.parse(name[0]) : undefined;
}

/**
 * An upper bound in bytes, since a character takes up to three.
 * @param {Outcome} outcome
 */
function outcomeSize(outcome) {
  return outcome.blobs.reduce((sum, blob) => sum + blob.length, outcome.text.length * 3);
}

/** @param {string} id */
export function hasStalled(id) {
  const running = inSandbox.get(id);
  return Boolean(running && Date.now() - running.heard > running.activity.call.timeout * 1000 + STALL_GRACE_MS);
}

/**
 * @param {string} id
 * @param {Outcome} outcome
 */
function keepOutcome(id, outcome) {
  for (const [oldId, old] of outcomes) {
    if (outcomes.size < KEPT_OUTCOMES && outcomeBytes <= KEPT_OUTCOME_BYTES) break;
    outcomes.delete(oldId);
    outcomeBytes -= outcomeSize(old);
  }
  outcomes.set(id, outcome);
  outcomeBytes += outcomeSize(outcome);
}

/**
 * @param {Set<any> | Map<any, unknown>} collection
 * @param {number} limit
 */
export function dropOldest(collection, limit) {
  if (collection.size > limit) collection.delete(collection.keys().next().value);
}

/**
 * @param {object} error
 * @returns {Outcome}
 */
function failedOutcome(error) {
  return { text: JSON.stringify({ error }), blobs: [] };
}

/** @param {string} id */
function unknownOutcomeError(id) {
  if (startedWrites.has(id) || startedWrites.size >= KEPT_WRITE_IDS) {
    const message = "That call is too old for its outcome to be kept.";
    return { code: "OUTCOME_UNKNOWN", message, hint: "Look at the file with figma_metadata before repeating it." };
  }
  return { code: "NOT_STARTED", message: "That call changed nothing.", hint: "It is safe to call again." };
}

uiServices.progress = ({ id, done, total }) => {
  const running = inSandbox.get(id);
  if (running) running.heard = Date.now();
  if (running && total) reportProgress([done, total]);
};
