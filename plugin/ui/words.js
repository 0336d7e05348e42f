// Puts a call into plain words: what it will do, for consent, and what it did, for the activity list.

import { runOwnCall } from "./calls.js";
import { state, uiServices } from "./core.js";
/** @import { Activity, Changes, Summary } from "./core.js" */

const NAMES_SHOWN = 3;
const LONGEST_NAME = 40;
/** @type {Record<string, string>} by the start of an id */
const NOUNS = { VariableID: "variable", VariableCollectionId: "collection", S: "style", layer: "layer" };
/** @type {Record<string, string>} */
const READS = {
  figma_status: "Checked the connection",
  figma_find: "Searched for layers",
  figma_export: "Exported",
  figma_check: "Checked",
  figma_code: "Made code of",
  figma_compare: "Compared a page with",
  figma_tokens: "Read variables and styles",
  figma_library: "Listed the library",
  figma_changes: "Read the recent changes",
};
/** @type {Summary} */
const UNDESCRIBED = {
  lines: [{ text: "What this call does could not be worked out. It can change or delete anything.", warns: true }],
  canChange: false,
};

/**
 * The server (figloop/consent) puts the params that wait here into words, with names that the sandbox looks up.
 * @param {Activity} request
 * @returns {Promise<Summary>}
 */
export async function summaryOf({ call, params }) {
  /** @type {(answers: object) => Promise<Summary & {questions: Record<string, {about: string}>}>} */
  const describe = async (answers) => {
    const given = JSON.stringify({ op: call.op, writingOps: state.writingOps, answers }).slice(0, -1);
    return JSON.parse(await uiServices.askServer(`["consent",${given},"params":${params}}]`)).value;
  };
  try {
    const { questions, lines, canChange } = await describe({});
    if (!Object.keys(questions).length) return { lines, canChange };
    const answers = (await runOwnCall("answerPanel", "read", { questions }, call.agent)).value;
    for (const [key, { about }] of Object.entries(questions))
      if (about === "undo") answers[key] = answers[key].map(pastCall);
    return { lines: (await describe(answers)).lines, canChange };
  } catch {
    return UNDESCRIBED;
  }
}

/** @param {string} id */
function pastCall(id) {
  const write = state.writes.get(id);
  return write?.changes ? changesInWords(write.changes) : write ? "It failed" : "An earlier edit";
}

/** @param {string} name */
function quoted(name) {
  const text = name.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").replace(/[“”]/g, '"');
  return `“${text.slice(0, LONGEST_NAME)}${text.length > LONGEST_NAME ? "…" : ""}”`;
}

/**
 * @param {string} noun
 * @param {{count: number, names: string[]}} things
 */
function named(noun, { count, names }) {
  const shown = names.slice(0, count > NAMES_SHOWN ? 1 : count).map(quoted);
  if (count === 1) return noun === "layer" || !noun ? shown[0] : `the ${noun} ${shown[0]}`;
  const last = count > shown.length ? `${(count - shown.length).toLocaleString("en")} more` : shown.pop();
  return `${noun && `${count.toLocaleString("en")} ${noun}s: `}${shown.join(", ")} and ${last}`;
}

/** @param {Changes} changes */
function changesInWords({ groups, irreversible }) {
  /** @type {Map<string, string[]>} */
  const lost = new Map();
  // The journal writes such a step as: deleted "Footer" (1:2)
  for (const step of irreversible) {
    const verb = step.split(' "')[0];
    const names = lost.get(verb) ?? [];
    for (const [, name] of step.matchAll(/"(.*?)" \([^\s()]+\)/gs)) names.push(name);
    lost.set(verb, names);
  }
  const sentences = [...lost].map(([verb, names]) => {
    const what = names.length ? ` ${named("", { count: names.length, names })}` : "";
    return verb[0].toUpperCase() + verb.slice(1) + what;
  });
  for (const [key, things] of Object.entries(groups)) {
    const [verb, kind] = key.split(" ");
    sentences.push(`${verb} ${named(NOUNS[kind], things)}`);
  }
  return sentences.join(". ") || "Changed nothing";
}

/** @param {Activity} activity */
export function hasChanges({ changes }) {
  return Boolean(changes && (changes.irreversible.length || Object.keys(changes.groups).length));
}

/**
 * @param {Activity} activity
 * @param {string} [subject] the name of the layer that a read was about
 */
export function activityInWords(activity, subject) {
  const { call, changes, undo, summary, duration, error } = activity;
  if (call.access === "read") {
    const verb = READS[call.tool] ?? "Read";
    const takesObject = !verb.includes(" ") || / (of|with)$/.test(verb);
    return takesObject ? `${verb} ${subject === undefined ? "the design" : quoted(subject)}` : verb;
  }
  if (duration === undefined || error) {
    return summary?.lines.map(({ text }) => text).join(" ") ?? (call.access === "script" ? "A script" : "An edit");
  }
  if (undo) return undo.ids.length ? `Undid: ${undo.ids.map(pastCall).join(". ")}` : "Undid nothing";
  if (call.op === "saveVersion") return "Saved a version";
  if (call.access === "script" && !hasChanges(activity)) return "Ran a script that changed nothing";
  return changes ? changesInWords(changes) : "Edited the file";
}
