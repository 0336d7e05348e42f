// The long-poll to the server. Each request is started by the answer to the one before, never by a timer.

import { hasStalled, takeCall } from "./calls.js";
import { after, sleep } from "./clock.js";
import { SETTINGS, randomHex, state, stateChanged, toHex, uiServices } from "./core.js";
import { hmacSha256, sameSecret } from "./hmac.js";
/** @import { Outcome } from "./calls.js" */
/** @import { Envelope, Link } from "./core.js" */

/**
 * The link to one owner, which is the server process that holds the port. It lasts as long as that process.
 * @typedef {{query: string, seal: string, open: number, abort: AbortController}} Connection
 */

const RUN = randomHex(6);
const OPENED = Date.now();
const RETRY_INTERVAL_MS = 500;
// When an owner dies its successor is there within moments, so retries run back to back at first.
const EAGER_RETRY_MS = 1000;
const HANDSHAKE_TIMEOUT_MS = 5000;
const WATCH_INTERVAL_MS = 100;
const PROGRESS_INTERVAL_MS = 250;
const ANSWER_TIMEOUT_MS = 10000;

/** @type {Connection | null} */
let connection = null;
/** @type {Envelope | null} the call that holds up the file's queue */
let currentCall = null;
/** @type {Array<() => void>} */
const awaitingConnection = [];
let watchingCall = false;
let lastProgress = 0;
/** Cuts the wait before the next attempt short. */
export let retryNow = () => {};

/** @param {string} claim */
function sign(claim) {
  const encoder = new TextEncoder();
  return toHex(hmacSha256(encoder.encode(SETTINGS.token), encoder.encode(`${SETTINGS.port}:${claim}`)));
}

export function aboutFile() {
  return {
    name: state.file.name,
    editor: state.file.editor,
    mode: state.mode,
    reservedFor: state.reservedFor?.name ?? "",
  };
}

/** @param {Link} link */
export function showLink(link) {
  if (state.link === link) return;
  state.link = link;
  stateChanged();
}

/** @param {number} eagerFor milliseconds */
export async function connect(eagerFor) {
  const eagerUntil = Date.now() + eagerFor;
  for (;;) {
    const link = await handshake();
    if (link === "connected") break;
    if (Date.now() < eagerUntil) continue;
    showLink(link);
    await new Promise((resolve) => (retryNow = after(RETRY_INTERVAL_MS, () => resolve(undefined))));
  }
  showLink("connected");
  for (const resume of awaitingConnection.splice(0)) resume();
  sendNews({ about: aboutFile() });
}

/**
 * The program on the port must prove that it knows the token before it is told anything.
 * Only an answer shows that the port is busy. Windows takes seconds to refuse a connection, so a time-out does not.
 * @param {boolean} [hasAnswered] some program has just answered on the port
 * @returns {Promise<Link>}
 */
async function handshake(hasAnswered) {
  const nonce = randomHex(16);
  const originProof = `origin=${sign(`origin:${globalThis.origin}`)}`;
  const health = `http://localhost:${SETTINGS.port}/health`;
  const signal = AbortSignal.timeout(HANDSHAKE_TIMEOUT_MS);
  /** @type {Response} */
  let response;
  try {
    response = await fetch(`${health}?nonce=${nonce}&${originProof}`, { signal });
  } catch {
    if (state.link === "blocked") return "blocked";
    // A program that sends no CORS headers looks like none at all, unless its answer is left unread.
    const answered = await fetch(health, { mode: "no-cors", signal }).then(Boolean, () => false);
    if (!answered) return "no-server";
    // The server may have started between the two requests.
    return hasAnswered ? "port-busy" : handshake(true);
  }
  const { epoch, proof } = (await response.json().catch(() => null)) ?? {};
  if (!sameSecret(proof, sign(`proof:${epoch}:${nonce}`))) return signal.aborted ? "no-server" : "port-busy";

  const query = `key=${sign(`key:${epoch}`)}&${originProof}&run=${RUN}`;
  const owner = { query, seal: sign(`seal:${epoch}`), open: 0, abort: new AbortController() };
  const about = { ...aboutFile(), key: state.fileKey || RUN, build: SETTINGS.build, opened: OPENED };
  try {
    await request(owner, "register", "", JSON.stringify({ run: RUN, about, running: currentCall }) + "\n");
  } catch {
    return "connecting";
  }
  // The server sends the held calls again if their agents still want them.
  state.requests.clear();
  connection = owner;
  return "connected";
}

/**
 * A simple request, in CORS terms: no custom header, so no preflight.
 * @param {Connection} owner
 * @param {string} endpoint
 * @param {string} query
 * @param {BodyInit} [body]
 * @param {number[]} [tolerated] statuses that are no reason to reconnect
 */
async function request(owner, endpoint, query, body, tolerated = []) {
  const url = `http://localhost:${SETTINGS.port}/${endpoint}?${owner.query}${query}`;
  const response = await fetch(url, { method: body === undefined ? "GET" : "POST", body, signal: owner.abort.signal });
  const sealed = sameSecret(response.headers.get("X-Figloop-Seal"), owner.seal);
  if (!sealed || !(response.ok || tolerated.includes(response.status))) throw new Error("The owner has changed.");
  return response;
}

/** @param {Connection} owner */
function disconnect(owner) {
  if (connection !== owner) return;
  connection = null;
  owner.abort.abort();
  showLink("connecting");
  connect(EAGER_RETRY_MS);
}

/**
 * Every message is also the next poll: the server ends the poll before it.
 * What cannot be sent now is dropped, since the next registration sends the whole state.
 * @param {object} news
 * @param {string} [outcome]
 */
export async function sendNews(news, outcome) {
  const owner = connection;
  if (!owner) return;
  owner.open++;
  try {
    const body = `${JSON.stringify({ run: RUN, ...news })}\n${outcome ?? ""}`;
    const reply = await (await request(owner, outcome === undefined ? "next" : "result", "", body)).text();
    owner.open--;
    if (connection === owner) takeReply(owner, reply);
  } catch {
    disconnect(owner);
  }
}

/**
 * @param {Connection} owner
 * @param {string} reply
 */
function takeReply(owner, reply) {
  const headEnd = reply.indexOf("\n");
  /** @type {{call: Envelope | null, withdrawn: string[]}} */
  const { call, withdrawn } = JSON.parse(reply.slice(0, headEnd));
  if (withdrawn.filter((id) => state.requests.delete(id)).length) stateChanged();
  if (!call) return owner.open ? undefined : void sendNews({});

  currentCall = call;
  /** @param {number} index */
  const fetchAsset = async (index) =>
    new Uint8Array(await (await request(owner, "asset", `&call=${call.id}&index=${index}`)).arrayBuffer());
  takeCall(call, reply.slice(headEnd + 1), fetchAsset).catch(() => {
    // The call has not started. The next registration will not list it as running, so the server sends it again.
    currentCall = null;
    disconnect(connection ?? owner);
  });
  watchCall();
}

/** A quick call needs no second request. During a slow one a poll stays open, so that a closed plugin shows. */
function watchCall() {
  if (watchingCall) return;
  watchingCall = true;
  const watched = currentCall;
  after(WATCH_INTERVAL_MS, () => {
    watchingCall = false;
    if (!currentCall) return;
    if (hasStalled(currentCall.id)) return releaseCall(currentCall.id, { stalled: currentCall.id });
    if (currentCall === watched && connection?.open === 0) sendNews({});
    watchCall();
  });
}

/**
 * Lets the file's queue move on.
 * @param {string} id
 * @param {object} news
 * @param {string} [outcome]
 */
export function releaseCall(id, news, outcome) {
  if (currentCall?.id === id) currentCall = null;
  // A registration under way may still name this call as running.
  if (connection) sendNews(news, outcome);
  else awaitingConnection.push(() => sendNews(news, outcome));
}

/**
 * @param {Envelope} call
 * @param {Outcome} outcome
 */
export async function reportOutcome(call, outcome) {
  const blobs = outcome.blobs.slice(0, call.blobs);
  let uploadedTo = null;
  while (blobs.length && (!connection || uploadedTo !== connection)) {
    if (!connection) await new Promise((resolve) => awaitingConnection.push(() => resolve(undefined)));
    /** @type {Connection | null} */
    const owner = connection;
    if (!owner) continue;
    try {
      for (const [index, blob] of blobs.entries()) {
        const body = new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (blob)]);
        const response = await request(owner, "blob", `&call=${call.id}&index=${index}`, body, [409]);
        // This owner has not asked for the call. When it does, the outcome is sent again.
        if (!response.ok) return releaseCall(call.id, {});
      }
      uploadedTo = owner;
    } catch {
      disconnect(owner);
    }
  }
  releaseCall(call.id, { finished: call.id }, outcome.text);
}

/**
 * Any owner can answer, so a question is put again to the next owner if this one ends.
 * @param {string} question
 */
uiServices.askServer = async (question) => {
  const deadline = Date.now() + ANSWER_TIMEOUT_MS;
  while (Date.now() < deadline) {
    const owner = connection;
    if (!owner) await sleep(WATCH_INTERVAL_MS);
    else
      try {
        const response = await request(owner, "ask", "", question, [400, 404]);
        if (!response.ok) break;
        return await response.text();
      } catch {
        disconnect(owner);
      }
  }
  throw new Error("The server did not read the script's properties. If figloop was updated, restart every MCP client.");
};

/** @param {[number, number]} progress */
export function reportProgress(progress) {
  if (Date.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
  lastProgress = Date.now();
  sendNews({ progress });
}

export function sayGoodbye() {
  if (!connection) return;
  const body = JSON.stringify({ run: RUN, closing: true }) + "\n";
  const url = `http://localhost:${SETTINGS.port}/next?${connection.query}`;
  fetch(url, { method: "POST", body, keepalive: true }).catch(() => {});
  connection = null;
}
