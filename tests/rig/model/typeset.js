// Breaks text into lines and measures it.
import { isEqual, words } from "./file.js";
import { largest, sum } from "./flow.js";
import { isInstalled, metricsOf } from "./fonts.js";
import { fontsOf, segments } from "./text.js";

const METRIC_KEYS = words(
  "characters runs fontName fontSize lineHeight letterSpacing textCase paragraphSpacing listSpacing maxLines textAutoResize",
);
export const INTER_LINE = 1.2102272727;

const pixels = ({ unit, value }, fontSize) => (unit === "PIXELS" ? value : (value * fontSize) / 100);
export const letterSpacingPx = (style) => pixels(style.letterSpacing, style.fontSize);
export const lineHeightPx = (style) =>
  style.lineHeight.unit === "AUTO" ? style.fontSize * INTER_LINE : pixels(style.lineHeight, style.fontSize);

function cased(text, textCase) {
  if (textCase === "TITLE") return text.replace(/(^|\s)\S/g, (letter) => letter.toUpperCase());
  if (textCase === "LOWER") return text.toLowerCase();
  return textCase === "UPPER" ? text.toUpperCase() : text;
}

function glyphsOf(layer) {
  return segments(layer).flatMap(({ start, end, style }) => {
    const [ems, spacing, { fontSize }] = [metricsOf(style.fontName), letterSpacingPx(style), style];
    const letters = [...cased(layer.props.characters.slice(start, end), style.textCase)];
    return letters.map((letter, index) => {
      const em = letter === "\n" ? 0 : (ems[letter] ?? 1) + (ems[letter + letters[index + 1]] ?? 0);
      return { letter, style, advance: em * fontSize + spacing };
    });
  });
}

const isListed = (style) => Boolean(style) && style.listOptions.type !== "NONE";
/** Recorded lists are 1.5 em wider than their words. */
const indentOf = (style) => (isListed(style) ? 1.5 * style.fontSize * Math.max(1, style.indentation) : 0);

/** Lines of {glyphs, width, height, after, indent, marker}, wrapped at `room`. The width includes the indent. */
export function typeset(layer, room = Infinity) {
  const { props } = layer;
  const glyphs = glyphsOf(layer);
  const lines = [];
  let [start, width, lastBreak, number] = [0, 0, 0, 0];
  let first = glyphs[0]; // of the paragraph

  function marker() {
    const { style } = first;
    number = style.listOptions.type === "ORDERED" ? number + 1 : 0;
    const letters = isListed(style) ? [...(number ? `${number}.` : "•")] : [];
    const plain = Object.create(style, { textDecoration: { value: "NONE" } });
    const advanceOf = (letter) => (metricsOf(style.fontName)[letter] ?? 0.5) * style.fontSize;
    return letters.map((letter) => ({
      letter,
      style: plain,
      advance: advanceOf(letter),
    }));
  }

  function endLine(end, isParagraph) {
    const line = glyphs.slice(start, end);
    const styles = line.length ? [...new Set(line.map((glyph) => glyph.style))] : [props];
    while (end < glyphs.length && /\s/.test(line.at(-1)?.letter ?? "")) line.pop();
    const height = Math.round(largest(styles.map(lineHeightPx)));
    const isInList = isListed(first?.style) && isListed(glyphs[end]?.style);
    lines.push({
      glyphs: line,
      width: indentOf(first?.style) + sum(line.map((glyph) => glyph.advance)),
      height,
      after: isParagraph ? styles[0][isInList ? "listSpacing" : "paragraphSpacing"] : 0,
      indent: indentOf(first?.style),
      marker: first && first === glyphs[start] ? marker() : [],
    });
    if (isParagraph) first = glyphs[end];
    start = end;
  }

  glyphs.forEach(({ letter, advance }, index) => {
    if (letter !== " " && index > start && indentOf(first.style) + width + advance > room + 0.01 && letter !== "\n") {
      endLine(lastBreak > start ? lastBreak : index, false);
      width = sum(glyphs.slice(start, index).map((glyph) => glyph.advance));
    }
    width += advance;
    if (letter === " " || letter === "-") lastBreak = index + 1;
    if (letter === "\n" || letter === "\u2028") {
      endLine(index + 1, letter === "\n");
      width = 0;
    }
  });
  endLine(glyphs.length, false);
  return props.textTruncation === "ENDING" || props.textAutoResize === "TRUNCATE"
    ? truncate(lines, props, room)
    : lines;
}

/** T:textTruncation. */
function truncate(lines, props, room) {
  let left = ["NONE", "TRUNCATE"].includes(props.textAutoResize) ? props.height : (props.maxHeight ?? Infinity);
  const kept = lines
    .filter((line, index) => (left -= line.height + line.after) >= -line.after || !index)
    .slice(0, props.maxLines ?? Infinity);
  if (kept.length === lines.length) return lines;
  const last = kept.at(-1);
  const style = last.glyphs.at(-1)?.style ?? props;
  const advance = metricsOf(style.fontName)["…"] * style.fontSize;
  while (last.glyphs.length && last.width + advance > room) last.width -= last.glyphs.pop().advance;
  last.glyphs.push({ letter: "…", style, advance });
  last.width += advance;
  return kept;
}

export const heightOf = (lines) => sum(lines.map((line) => line.height + line.after)) - lines.at(-1).after;

export function measureText(layer, [width, height]) {
  const { props, measured } = layer;
  // Figma's own measure holds for as long as the text is as recorded.
  const asRecorded = measured && METRIC_KEYS.every((key) => isEqual(props[key], measured[key]));
  if (asRecorded && Math.abs((width ?? measured.width) - measured.width) < 0.01)
    return [measured.width, measured.height];
  // Text in a missing font does not reflow (T:resizeWithoutConstraints).
  if (!fontsOf(layer).every(isInstalled)) return [props.width, props.height];
  if (props.textAutoResize === "NONE" && width !== undefined && height !== undefined && props.layoutAlign !== "STRETCH")
    return [width, height];
  const lines = typeset(layer, width ?? props.maxWidth ?? Infinity);
  return [Math.ceil(largest(lines.map((line) => line.width)) - 0.01) + 0, heightOf(lines)];
}
