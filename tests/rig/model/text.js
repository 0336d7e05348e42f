// Styled ranges. A text's props are its base style; `runs` lists {end, style} with only what differs.
import { literalsOf } from "../host/typings.js";
import { RANGE_STYLE } from "./defaults.js";
import { common, isEqual, omit } from "./file.js";
import { demandLoaded } from "./fonts.js";
import { assign } from "./layer.js";

export const TEXT_BINDINGS = literalsOf("VariableBindableTextField");
export const RANGE_KEYS = [
  ...Object.keys(RANGE_STYLE),
  "fills",
  "fillStyleId",
  ...TEXT_BINDINGS.map((field) => `$${field}`),
];
export const isText = (layer) => layer.type === "TEXT" || layer.type === "TEXT_SUBLAYER";

const runsOf = ({ props }) => props.runs ?? [{ end: props.characters.length, style: {} }];

/** The pieces of a range, each with its whole style. Empty text has one. */
export function segments(layer, start = 0, end = layer.props.characters.length) {
  if (!layer.props.runs) return [{ start, end, style: layer.props, own: {} }];
  const pieces = layer.props.runs.map((run, index, runs) => ({
    start: Math.max(start, runs[index - 1]?.end ?? 0),
    // An instance's own words can be longer than the runs that it inherits, and segments cover the whole text.
    end: index === runs.length - 1 ? end : Math.min(end, run.end),
    own: run.style,
  }));
  return pieces
    .filter((piece) => piece.start < piece.end)
    .map((piece) => ({ ...piece, style: Object.assign(Object.create(layer.props), piece.own) }));
}

export const rangeValue = (layer, key, start, end) =>
  common(segments(layer, start, end).map(({ style }) => style[key]));
export const fontsOf = (layer, start, end) => segments(layer, start, end).map(({ style }) => style.fontName);
export const demandFonts = (layer, start, end) => fontsOf(layer, start, end).forEach(demandLoaded);

/** Merges equal neighbours, and moves what all runs share into the base style. */
function storeRuns(layer, runs, write) {
  runs = runs.filter((run, index) => run.end > (runs[index - 1]?.end ?? 0));
  for (const key of new Set(runs.flatMap((run) => Object.keys(run.style)))) {
    const values = runs.map((run) => (key in run.style ? run.style[key] : layer.props[key]));
    if (values.every((value) => isEqual(value, values[0]))) write(layer, key, values[0]);
    runs = runs.map((run) =>
      isEqual(run.style[key], layer.props[key]) ? { ...run, style: omit(run.style, key) } : run,
    );
  }
  runs = runs.filter((run, index) => !isEqual(run.style, runs[index + 1]?.style));
  write(layer, "runs", runs.length > 1 ? runs : null);
}

export function styleRange(layer, values, start = 0, end = layer.props.characters.length, write = assign) {
  if (!layer.props.runs && start === 0 && end === layer.props.characters.length) {
    for (const key in values) write(layer, key, values[key]);
    return;
  }
  const pieces = (from, to, extra) =>
    (from < to ? segments(layer, from, to) : []).map((piece) => ({
      end: piece.end,
      style: { ...piece.own, ...extra },
    }));
  storeRuns(
    layer,
    [...pieces(0, start), ...pieces(start, end, values), ...pieces(end, layer.props.characters.length)],
    write,
  );
}

/** Replaces a range. The new characters take the style of the character at `styleAt`. */
export function replaceRange(layer, start, end, text, styleAt) {
  const { characters } = layer.props;
  const runs = runsOf(layer);
  const { style } = runs.find((run) => run.end > styleAt) ?? runs.at(-1);
  const before = runs.map((run) => ({ ...run, end: Math.min(run.end, start) }));
  const after = runs
    .filter((run) => run.end > end)
    .map((run) => ({ ...run, end: run.end + text.length - (end - start) }));
  const result = characters.slice(0, start) + text + characters.slice(end);
  assign(layer, "characters", result);
  storeRuns(layer, result ? [...before, { end: start + text.length, style }, ...after] : [{ end: 1, style }], assign);
  if (layer.props.autoRename) assign(layer, "name", nameFrom(result));
}

export const nameFrom = (characters) => characters.replace(/\s*\n\s*/g, " ").slice(0, 1000) || "Text";

/** Setting `characters` leaves only the first character's style (T:characters). */
export const setCharacters = (layer, text) => replaceRange(layer, 0, layer.props.characters.length, text, 0);
