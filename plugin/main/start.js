// Opens the panel and runs the calls that the panel lets through. This file comes last.

import { OPS, START_HOOKS, UI_QUESTIONS, reportOf, runOp } from "./core/ops.js";
import { pageOf, resolveNode } from "./layers/nodes.js";
import { forgetLookups } from "./lookup/names.js";
import { usePage } from "./undo/figma-undo.js";
import { callsToUndo } from "./undo/history.js";
import { runInTransaction } from "./undo/transaction.js";
import { refuseUnmetNeeds } from "./ops/needs.js";
import { changesMadeBy, writingOps } from "./panel.js";
/** @import { Call } from "./core/ops.js" */

/** How much of its time-out a call may spend waiting. The rest is for its answer. */
const WAITING_SHARE = 0.9;

/** @type {Set<Call>} */
const ACTIVE_CALLS = new Set();

/**
 * @param {{call: any, params: string, assets: Uint8Array[]}} message
 */
async function runCall(message) {
  const { id, op, agent, tool, access, timeout } = message.call;
  const deadline = Date.now() + timeout * 1000 * WAITING_SHARE;
  /** @type {Call} */
  const call = {
    id,
    agent,
    tool,
    access,
    assets: message.assets,
    blobs: [],
    overtaken: false,
    lastYieldAt: Date.now(),
    deadline,
  };
  for (const stalled of ACTIVE_CALLS) stalled.overtaken = true;
  ACTIVE_CALLS.add(call);
  let outcome;
  let error;
  let facts;
  try {
    const params = JSON.parse(message.params);
    // A script or the change feed can show the agent a rename that earlier lookups have not seen.
    if (access === "script" || op === "changes") forgetLookups();
    if (params.needs) await refuseUnmetNeeds(params.needs, op, call);
    const work = () => runOp(op, params, call);
    const definition = OPS.get(op);
    // Dev Mode refuses the undo calls along with every other write.
    const plain = access === "read" || figma.editorType === "dev" || !definition || definition.outsideTransaction;
    const undoing = op === "undo" && callsToUndo(params, call).map((journal) => journal.id);
    const value = await (plain ? work() : runInTransaction(call, work));
    outcome = JSON.stringify({ value });
    const layer = layerToShow(outcome, params);
    facts = {
      layer,
      changes: plain ? undefined : changesMadeBy(call, layer),
      undo: undoing ? { ids: undoing.slice(0, value.undone.length), refusal: value.refusal } : undefined,
    };
  } catch (thrown) {
    // Once there is an outcome the write has landed, and only the panel's account of it has failed.
    if (!outcome) {
      error = reportOf(thrown);
      outcome = JSON.stringify({ error });
      call.blobs = [];
    }
  }
  ACTIVE_CALLS.delete(call);
  const summary = error && { code: String(error.code), message: String(error.message).slice(0, 2000) };
  figma.ui.postMessage({ type: "outcome", id, outcome, blobs: call.blobs, error: summary, facts });
}

/**
 * For the panel's "show in canvas": the layer that the call was about, or the first that it names.
 * @param {string} outcome
 * @param {any} params
 * @returns {string | undefined}
 */
function layerToShow(outcome, params) {
  const named = /"(I?\d+:\d+[\d:;]*)"/.exec(outcome.slice(0, 2000));
  return [].concat(params.nodeId || [])[0] || (named ? named[1] : undefined);
}

function describeFile() {
  return { name: figma.root.name, page: figma.currentPage.name, editor: figma.editorType };
}

/** @param {{withoutStorage?: boolean}} message */
async function greetPanel(message) {
  const key = figma.fileKey || "";
  const reads = message.withoutStorage ? [] : [key && stored("mode:" + key), stored("panel")];
  const [mode, panel] = await Promise.all(reads);
  figma.ui.postMessage({ type: "hello", key, file: describeFile(), mode, panel, writingOps: writingOps() });
}

/** @param {string} name */
async function stored(name) {
  try {
    return await figma.clientStorage.getAsync(name);
  } catch (_) {
    return undefined;
  }
}

/** @type {Record<string, (message: any) => unknown>} */
const PANEL_REQUESTS = {
  ready: greetPanel,
  call: runCall,
  answer(message) {
    const settle = UI_QUESTIONS.get(message.question);
    UI_QUESTIONS.delete(message.question);
    if (settle) settle(message);
  },
  rememberMode(message) {
    const name = "mode:" + figma.fileKey;
    return message.mode ? figma.clientStorage.setAsync(name, message.mode) : figma.clientStorage.deleteAsync(name);
  },
  rememberPanel: (message) => figma.clientStorage.setAsync("panel", message.panel),
  resize: (message) => figma.ui.resize(Math.round(message.width), Math.round(message.height)),
  async show(message) {
    const node = await resolveNode(message.layer);
    const page = pageOf(node);
    if (!page) return;
    usePage(page);
    await figma.setCurrentPageAsync(page);
    if (node !== page) figma.viewport.scrollAndZoomIntoView([node]);
  },
  // Relaunch data is an edit of the file, so it waits for the person to ask for it.
  addRelaunchButton: () => figma.root.setRelaunchData({ open: "" }),
};

let lastDescription = "";

/** A renamed file raises no event, so this is also checked after each message. */
function reportFileChanges() {
  const file = describeFile();
  const description = JSON.stringify(file);
  if (lastDescription && description !== lastDescription) figma.ui.postMessage({ type: "file", file });
  lastDescription = description;
}

figma.showUI(__html__, { width: 300, height: 380, themeColors: true, title: "figloop" });
/** @param {any} message */
figma.ui.onmessage = async (message) => {
  try {
    if (message && Object.keys(PANEL_REQUESTS).includes(message.type)) await PANEL_REQUESTS[message.type](message);
  } catch (thrown) {
    figma.notify("figloop: " + reportOf(thrown).message, { error: true, timeout: 4000 });
  }
  if (message && message.type !== "answer") reportFileChanges();
};
figma.on("currentpagechange", reportFileChanges);
for (const hook of START_HOOKS) {
  try {
    hook();
  } catch (thrown) {
    // Editors differ in what they offer, and one missing event must not keep the bridge from starting.
    console.error("figloop: " + reportOf(thrown).message);
  }
}
