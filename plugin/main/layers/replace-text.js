// Gives text new words and keeps its styled ranges, which assigning `characters` would flatten.

import { fontTraits } from "../core/font-names.js";
import { KEPT_SEGMENT_FIELDS } from "./text.js";
/** @import { Props } from "./properties.js" */

/** @typedef {{start: number, end: number, replacement: string}} TextGap a stretch of the old text, and what it becomes */
/** @typedef {{from: number, to: number, length: number}} TextAnchor what stays: its place in the old text and the new */

const MOST_WORD_PAIRS = 40000;
/** Digits, and the letters of scripts that put spaces between words. */
const WORD_LETTER = /[\dA-Za-z\u00c0-\u0dff\u1e00-\u1fff]/;

/**
 * The styled runs that the new text still contains stay in place. Between those runs, so do the words that it contains.
 * @param {TextNode} text
 * @param {string} wanted
 */
export function replaceKeepingStyles(text, wanted) {
  const old = text.characters;
  if (old === wanted) return;
  /** @type {any[]} */
  const runs = old && wanted ? text.getStyledTextSegments(KEPT_SEGMENT_FIELDS) : [];
  if (runs.length < 2) {
    text.characters = wanted;
    return;
  }
  // Letters that two different words share must not keep their style, unless the text styles parts of words anyway.
  const cutsWord = runs.some((run) => isInsideWord(old, run.start)) ? () => false : isInsideWord;
  let gaps = gapsAround(sharedRuns(runs, wanted, cutsWord), { start: 0, end: old.length, replacement: wanted });
  // A new word takes the style of the old word at its position, unless that could make it a link.
  for (const anchorsOf of runs.some((run) => run.hyperlink) ? [sharedWords] : [sharedWords, pairedSpaces]) {
    const parts = gaps.map((gap) => gapsAround(anchorsOf(old.slice(gap.start, gap.end), gap.replacement), gap));
    gaps = /** @type {TextGap[]} */ ([]).concat(...parts);
  }
  for (const gap of gaps.reverse()) fillGap(text, narrowedGap(old, gap, cutsWord), runs);
}

/**
 * @param {ArrayLike<string>} text
 * @param {number} at between this letter and the one before
 */
function isInsideWord(text, at) {
  return at > 0 && at < text.length && WORD_LETTER.test(text[at - 1]) && WORD_LETTER.test(text[at]);
}

/**
 * @param {TextAnchor[]} anchors in order, counted from the start of `gap`
 * @param {TextGap} gap
 * @returns {TextGap[]}
 */
function gapsAround(anchors, { start, end, replacement }) {
  const gaps = [];
  let [oldAt, newAt] = [start, 0];
  for (const { from, to, length } of anchors) {
    gaps.push({ start: oldAt, end: start + from, replacement: replacement.slice(newAt, to) });
    [oldAt, newAt] = [start + from + length, to + length];
  }
  return gaps.concat({ start: oldAt, end, replacement: replacement.slice(newAt) });
}

/**
 * @param {Array<{characters: string, start: number}>} runs
 * @param {string} wanted
 * @param {typeof isInsideWord} cutsWord
 * @returns {TextAnchor[]}
 */
function sharedRuns(runs, wanted, cutsWord) {
  const anchors = [];
  let searched = 0;
  for (const { characters, start } of runs) {
    const words = characters.trim();
    let to = Array.from(words).length > 1 ? wanted.indexOf(words, searched) : -1;
    while (to >= 0 && (cutsWord(wanted, to) || cutsWord(wanted, to + words.length))) to = wanted.indexOf(words, to + 1);
    if (to < 0) continue;
    anchors.push({ from: start + characters.indexOf(words), to, length: words.length });
    searched = to + words.length;
  }
  return anchors;
}

/**
 * @param {string} old
 * @param {string} wanted
 * @returns {TextAnchor[]} the most words that both texts have in the same order, unless they are few enough to be chance
 */
function sharedWords(old, wanted) {
  const [before, after] = [old, wanted].map(wordsWithPlaces);
  if (before.length * after.length > MOST_WORD_PAIRS) return [];
  // shared[i][j] is the length of the longest common subsequence of the words from i and from j on.
  const shared = Array.from({ length: before.length + 1 }, () => new Uint16Array(after.length + 1));
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      const isSame = before[i].word === after[j].word;
      shared[i][j] = isSame ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  if (3 * shared[0][0] < Math.min(before.length, after.length)) return [];
  const anchors = [];
  for (let i = 0, j = 0; shared[i][j];) {
    const { word, at } = before[i];
    if (word === after[j].word) {
      anchors.push({ from: at, to: after[j++].at, length: word.length });
      i++;
    } else if (shared[i + 1][j] >= shared[i][j + 1]) i++;
    else j++;
  }
  return anchors;
}

/**
 * @param {string} old
 * @param {string} wanted
 * @returns {TextAnchor[]} the spaces between the words, where each new word takes the place of an old one
 */
function pairedSpaces(old, wanted) {
  const [before, after] = [old, wanted].map(wordsWithPlaces);
  if (before.length !== after.length) return [];
  const anchors = before.map(({ at }, index) => ({ from: at - 1, to: after[index].at - 1, length: 1 }));
  return anchors.slice(1).filter(({ from, to }) => old[from] === wanted[to]);
}

/** @param {string} text */
function wordsWithPlaces(text) {
  const words = [];
  const pattern = /\S+/g;
  for (let found; (found = pattern.exec(text));) words.push({ word: found[0], at: found.index });
  return words;
}

/**
 * @param {string} old
 * @param {TextGap} gap
 * @param {typeof isInsideWord} cutsWord
 * @returns {TextGap} without the letters at both ends that stay
 */
function narrowedGap(old, { start, end, replacement }, cutsWord) {
  // By code point, so that no emoji is cut in half.
  const [before, after] = [Array.from(old.slice(start, end)), Array.from(replacement)];
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (cutsWord(before, head) || cutsWord(after, head)) head--;
  while (head + tail < most && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  while (cutsWord(before, before.length - tail) || cutsWord(after, after.length - tail)) tail--;
  return {
    start: start + before.slice(0, head).join("").length,
    end: end - before.slice(before.length - tail).join("").length,
    replacement: after.slice(head, after.length - tail).join(""),
  };
}

/**
 * The new letters get the plainest style that the old ones had, and among equally plain styles the commonest.
 * @param {TextNode} text
 * @param {TextGap} gap
 * @param {Props[]} runs
 */
function fillGap(text, { start, end, replacement }, runs) {
  if (start === end) {
    if (replacement) text.insertCharacters(start, replacement, start ? "BEFORE" : "AFTER");
    return;
  }
  const overlap = (/** @type {Props} */ run) => Math.min(run.end, end) - Math.max(run.start, start);
  const [model] = runs
    .filter((run) => overlap(run) > 0)
    .sort((a, b) => emphasisOf(a) - emphasisOf(b) || overlap(b) - overlap(a));
  const at = Math.max(start, model.start);
  if (replacement) text.insertCharacters(at, replacement, "AFTER");
  text.deleteCharacters(at + replacement.length, end + replacement.length);
  if (at > start) text.deleteCharacters(start, at);
}

/** @param {Props} run */
function emphasisOf({ hyperlink, fontName, textDecoration }) {
  const { weight, italic } = fontTraits(fontName.style);
  return (hyperlink ? 4 : 0) + Number(weight > 500) + Number(italic) + Number(textDecoration !== "NONE");
}
