// Finds variables, collections, styles and components by name, id, `name#id` or library key.
// A name means this file's own item; failing that, a library item that the file uses.

import { opError, reportOf } from "../core/ops.js";
import { pauseFor, shouldYield, yieldToEditor } from "../core/pauses.js";
import { firstOf } from "../core/plain.js";
import { setOrComponent } from "../layers/components.js";
import { WRITE_LISTENERS } from "../layers/events.js";
import { isPendingDelete } from "../layers/pending-deletes.js";
import { isGone } from "../layers/things.js";
import { idsOfLayers, layersBelow, unlessUnreadable } from "../layers/tree.js";
/** @import { Call } from "../core/ops.js" */

export const LIBRARY_KEY = /^[0-9a-f]{40}$/;
const LIBRARY_TIMEOUT_MS = 15000;
const CANDIDATES_SHOWN = 8;

/** Library items cannot be listed, so those seen in earlier calls are kept: id to kind. @type {Map<string, string>} */
const KNOWN_LIBRARY_ITEMS = new Map();
/** @type {{callId: string, answers: Map<string, Promise<any>>}} */
let lookupCache = { callId: "", answers: new Map() };
/** Figma reports no renamed variable, so a listing expires before a person can rename one and ask an agent for it. */
const LISTING_LIFE_MS = 10000;
/** By kind, the last listing of names. @type {Map<string, {at: number, ids: string, byName: Map<string, any[]>}>} */
const RECENT_LISTINGS = new Map();

/** @typedef {Pick<Map<string, any[]>, "has" | "get">} ItemsByName */

/**
 * @typedef {object} Catalogue
 * @property {string} kind
 * @property {string} hint where to see what exists
 * @property {RegExp} id
 * @property {(id: string) => Promise<any>} byId
 * @property {(key: string) => Promise<any>} byKey
 * @property {(call: Call) => Promise<any[]>} local
 * @property {(call: Call) => Promise<ItemsByName>} [nearby] a cheaper search, by name, which is tried first
 * @property {(item: any) => void} [onSeen] hears of each of the file's own items that a call shows or is given by id
 * @property {(call: Call) => Promise<unknown>} rememberUsed remembers the library items that the current page uses
 */

/**
 * @template T
 * @param {Call} call
 * @param {string} question
 * @param {() => Promise<T>} answer
 * @returns {Promise<T>}
 */
export function oncePerCall(call, question, answer) {
  if (lookupCache.callId !== call.id) lookupCache = { callId: call.id, answers: new Map() };
  const known = lookupCache.answers.get(question) || answer();
  lookupCache.answers.set(question, known);
  return known;
}

/** Call this after creating or renaming a variable, a style or a component, or where an agent may learn of a rename. */
export function forgetLookups() {
  lookupCache.answers.clear();
  RECENT_LISTINGS.clear();
}

WRITE_LISTENERS.push((id) => id.startsWith("Variable") && RECENT_LISTINGS.clear());

/**
 * Library calls have been seen to hang for minutes.
 * @template T
 * @param {Promise<T>} request
 * @param {string} what
 * @returns {Promise<T>}
 */
export function askLibrary(request, what) {
  const answer = new Promise((resolve, reject) => {
    const message = `Figma did not deliver ${what} in ${LIBRARY_TIMEOUT_MS / 1000} s.`;
    const timer = setTimeout(() => reject(opError("LIBRARY_TIMEOUT", message, "Try again later.")), LIBRARY_TIMEOUT_MS);
    const hint = "It must be published, in a library that the person can use.";
    request
      .then(resolve, (thrown) => reject(opError("NOT_FOUND", `Cannot get ${what}: ${reportOf(thrown).message}`, hint)))
      .then(() => clearTimeout(timer));
  });
  return pauseFor(answer);
}

/**
 * @template {{name: string}} T
 * @param {ReadonlyArray<T>} items
 * @returns {Map<string, T[]>}
 */
export function groupedByName(items) {
  const groups = new Map();
  for (const item of items) {
    const name = item.name;
    if (groups.has(name)) groups.get(name).push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

/**
 * @param {Catalogue} catalogue
 * @param {Call} call
 * @returns {Promise<Map<string, any[]>>}
 */
export function localByName(catalogue, call) {
  return oncePerCall(call, "local " + catalogue.kind, async () => {
    const items = await catalogue.local(call);
    const byName = groupedByName(items);
    // A script can rename an item without the plugin noticing.
    if (call.access !== "script")
      RECENT_LISTINGS.set(catalogue.kind, { at: Date.now(), ids: String(idsOfLayers(items)), byName });
    return byName;
  });
}

/**
 * Each name costs a call into Figma, so a run of calls shares one listing while the file has the same items.
 * @param {Catalogue} catalogue
 * @param {Call} call
 * @returns {Promise<ItemsByName>} empty without such a listing
 */
export async function recentlyListed(catalogue, call) {
  const recent = RECENT_LISTINGS.get(catalogue.kind);
  if (!recent || Date.now() - recent.at > LISTING_LIFE_MS) return new Map();
  if (recent.ids !== String(idsOfLayers(await catalogue.local(call)))) return new Map();
  const { byName } = recent;
  return {
    has: (name) => byName.has(name),
    get: (name) => (byName.get(name) || []).filter((item) => !isGone(item) && item.name === name),
  };
}

/**
 * @param {Catalogue} catalogue
 * @param {Call} call
 * @returns {Promise<ItemsByName>}
 */
async function nearbyByName({ kind, nearby }, call) {
  return nearby ? oncePerCall(call, "nearby " + kind, () => nearby(call)) : new Map();
}

/**
 * @param {Catalogue} catalogue
 * @returns {Promise<any[]>}
 */
export async function knownLibraryItems(catalogue) {
  const ids = [...KNOWN_LIBRARY_ITEMS.keys()].filter((id) => KNOWN_LIBRARY_ITEMS.get(id) === catalogue.kind);
  return (await Promise.all(ids.map((id) => catalogue.byId(id).catch(() => null)))).filter(Boolean);
}

/**
 * Lets a library item be found by its name from now on.
 * @param {Catalogue} catalogue
 * @param {{id: string, remote: boolean} | null} item
 */
export function rememberLibraryItem(catalogue, item) {
  if (item && item.remote) KNOWN_LIBRARY_ITEMS.set(item.id, catalogue.kind);
  else if (item && catalogue.onSeen) catalogue.onSeen(item);
}

/**
 * @param {Catalogue} catalogue
 * @param {string} code
 * @param {Call} call
 */
async function findByIdOrKey(catalogue, code, call) {
  if (catalogue.id.test(code)) return catalogue.byId(code).catch(() => null);
  /** @type {(question: string, items: () => Promise<any[]>) => Promise<any>} */
  const among = async (question, items) => {
    const byKey = async () => new Map((await items()).map((item) => [item.key, item]));
    return (await oncePerCall(call, `${question} keys ${catalogue.kind}`, byKey)).get(code);
  };
  // An unpublished item has a key too, but importing the item by that key may hang.
  return (
    (await among("seen", () => knownLibraryItems(catalogue))) ||
    (await among("local", () => catalogue.local(call))) ||
    askLibrary(catalogue.byKey(code), `the ${catalogue.kind} with key ${code}`)
  );
}

/**
 * The file keeps a library item that it uses, also when the library no longer delivers it.
 * @param {Catalogue} catalogue
 * @param {Call} call
 */
async function usedLibraryItems(catalogue, call) {
  await oncePerCall(call, "used " + catalogue.kind, () => catalogue.rememberUsed(call));
  return knownLibraryItems(catalogue);
}

/**
 * @param {any} item
 * @param {string} name
 */
function hasName(item, name) {
  if (item.name === name) return true;
  if (!("type" in item) || item.type !== "COMPONENT") return false;
  // A library's variant may come without its set, whose name is then unknown.
  const family = setOrComponent(item);
  return family.type === "COMPONENT_SET" ? family.name === name : item.name.includes("=");
}

/**
 * In `name#id` the name wins where the two disagree: the agent edited the name, or the id is another file's.
 * @param {Catalogue} catalogue
 * @param {string} given
 * @param {Call} call
 * @param {(byName: ItemsByName, name: string) => any[] | Promise<any[]>} pick the items that a name means
 * @returns {Promise<any>}
 */
export async function findInCatalogue(catalogue, given, call, pick) {
  let reference = given;
  const split = given.lastIndexOf("#");
  const code = given.slice(split + 1);
  if (catalogue.id.test(code) || LIBRARY_KEY.test(code)) {
    const name = given.slice(0, Math.max(split, 0));
    const lookup = findByIdOrKey(catalogue, code, call);
    const amongUsed = async () => (await usedLibraryItems(catalogue, call)).find((item) => item.key === code);
    const exact = await (name ? lookup.catch(amongUsed) : lookup);
    if (exact && !isPendingDelete(call, exact) && (!name || hasName(exact, name))) {
      rememberLibraryItem(catalogue, exact);
      return exact;
    }
    reference = name || given;
  }
  const among = async (/** @type {ItemsByName} */ byName) =>
    (await pick(byName, reference)).filter((item) => !isGone(item) && !isPendingDelete(call, item));
  let found = await among(await nearbyByName(catalogue, call));
  if (!found.length) found = await among(await localByName(catalogue, call));
  if (!found.length) {
    // An earlier step of this call may have made the item.
    lookupCache.answers.delete("local " + catalogue.kind);
    found = await among(await localByName(catalogue, call));
  }
  if (!found.length) found = await among(groupedByName(await knownLibraryItems(catalogue)));
  if (!found.length) found = await among(groupedByName(await usedLibraryItems(catalogue, call)));
  if (found.length === 1) return found[0];
  if (found.length) throw ambiguousName(catalogue.kind, reference, found);
  const hint = nameSuggestion(reference, [...(await localByName(catalogue, call)).keys()]) + catalogue.hint;
  throw opError("NOT_FOUND", `There is no ${catalogue.kind} "${reference}" in "${figma.root.name}".`, hint);
}

/**
 * @param {string} kind
 * @param {string} reference
 * @param {Array<{name: string, id: string}>} found
 */
export function ambiguousName(kind, reference, found) {
  const choices = found.map((item) => `${item.name}#${item.id}`);
  return opError(
    "AMBIGUOUS",
    `${found.length} ${kind}s are named "${reference}".`,
    `Use one of: ${firstOf(choices, CANDIDATES_SHOWN).join(" | ")}`,
  );
}

/**
 * @param {string} wanted
 * @param {string[]} names
 */
function nameSuggestion(wanted, names) {
  const target = bareName(wanted);
  const same =
    names.find((name) => bareName(name) === target) || names.find((name) => target && bareName(name).includes(target));
  if (same) return `Did you mean "${same}"? `;
  const near = nearestNames(wanted, names, 3).map((name) => `"${name}"`);
  return near.length ? `Nearest: ${near.join(", ")}. ` : "";
}

/**
 * Ranks names by the share of pairs of letters that each has in common with `wanted`.
 * @param {string} wanted
 * @param {string[]} names
 * @param {number} count
 */
export function nearestNames(wanted, names, count) {
  const target = bareName(wanted).slice(0, 100);
  const pairs = target.split("").map((_, at) => target.slice(at, at + 2));
  const scored = names.map((name) => {
    const bare = bareName(name);
    return { name, likeness: pairs.filter((pair) => bare.includes(pair)).length / (bare.length + target.length || 1) };
  });
  scored.sort((a, b) => b.likeness - a.likeness);
  return scored.slice(0, count).map(({ name }) => name);
}

/** @param {string} name */
export function bareName(name) {
  return name.toLowerCase().replace(/[\s/._-]+/g, "");
}

/**
 * The shortest text that finds this item again.
 * @param {Catalogue} catalogue
 * @param {{id: string, name: string, remote: boolean}} item
 * @param {Call} call
 */
export async function referenceTo(catalogue, item, call) {
  rememberLibraryItem(catalogue, item);
  let namesakes = (await nearbyByName(catalogue, call)).get(item.name) || [];
  if (!namesakes.some(({ id }) => id === item.id))
    namesakes = (await localByName(catalogue, call)).get(item.name) || [];
  return namesakes.some((other) => other.id !== item.id) ? `${item.name}#${item.id}` : item.name;
}

/**
 * Collects `idsOf` every layer of the current page, and remembers the library items among those ids.
 * @param {Catalogue} catalogue
 * @param {Call} call
 * @param {(layer: any) => unknown[]} idsOf
 */
export async function rememberUsedOnPage(catalogue, call, idsOf) {
  const ids = new Set();
  for (const layer of layersBelow(figma.currentPage, null)) {
    for (const id of unlessUnreadable(layer, () => idsOf(layer)) || []) if (typeof id === "string" && id) ids.add(id);
    if (shouldYield(call)) await yieldToEditor(call);
  }
  for (const item of await Promise.all([...ids].map((id) => catalogue.byId(id).catch(() => null)))) {
    rememberLibraryItem(catalogue, item);
  }
}

/**
 * Cheaper than `forgetLookups` when many items are created in a row.
 * @param {Catalogue} catalogue
 * @param {{id: string, name: string}} item
 * @param {Call} call
 */
export async function noteNewItem(catalogue, item, call) {
  const byName = await localByName(catalogue, call);
  byName.set(item.name, (byName.get(item.name) || []).filter((other) => other.id !== item.id).concat(item));
  forgetLookups();
  oncePerCall(call, "local " + catalogue.kind, async () => byName);
}
