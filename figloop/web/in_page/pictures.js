// Draws and reads the pictures that only a browser can.

import { traceOutlines } from "./outlines.js";

export const TOP_LAYER = "dialog:modal, [popover]:is(:popover-open)"; // :is() forgives a selector that a browser lacks
const GLYPH_ZOOM = 10;
const TRACED_SIDE = 160; // px

/**
 * @param {number} width
 * @param {number} height
 */
function newCanvas(width, height) {
  const size = { width: Math.max(1, Math.round(width)), height: Math.max(1, Math.round(height)) };
  return Object.assign(document.createElement("canvas"), size);
}

/** @typedef {{text: string, font: string, color: string, width: number, height: number}} Glyph */

/**
 * Glyphs of icon fonts as SVG path data; as a PNG data URL where a glyph is blank or has colours of its own.
 * @param {Glyph[]} glyphs
 * @param {number} scale Of a PNG.
 * @returns {{path?: string, url?: string}[]}
 */
export function drawGlyphs(glyphs, scale) {
  return glyphs.map((glyph) => {
    const zoom = Math.max(scale, TRACED_SIDE / Math.max(glyph.width, glyph.height));
    const pen = drawGlyph({ ...glyph, color: "#f0f" }, zoom);
    const { width, height } = pen.canvas;
    const image = pen.getImageData(0, 0, width, height);
    const { data } = image;
    let isPlain = true;
    for (let at = 0; isPlain && at < data.length; at += 4) {
      isPlain = data[at + 3] < 128 || (data[at] > 240 && data[at + 1] < 15 && data[at + 2] > 240);
    }
    const shown = ([x, y]) => [(x * glyph.width) / width, (y * glyph.height) / height].map((one) => +one.toFixed(2));
    const lines = isPlain ? traceOutlines(image) : [];
    const path = lines.map((points) => `M${points.map((point) => shown(point).join(" ")).join("L")}Z`).join("");
    return path ? { path } : { url: drawGlyph(glyph, scale).canvas.toDataURL() };
  });
}

/**
 * A glyph that passes its box is moved in, and shrunk if need be.
 * @param {Glyph} glyph
 * @param {number} scale
 */
function drawGlyph({ text, font, color, width, height }, scale) {
  const canvas = newCanvas(width * scale, height * scale);
  const pen = Object.assign(canvas.getContext("2d", { willReadFrequently: true }), { fillStyle: color });
  // The browser rounds a glyph's bounds out to whole pixels, so they are measured enlarged.
  pen.font = font.replace(/[\d.]+(?=px)/, (size) => size * GLYPH_ZOOM);
  const ink = pen.measureText(text);
  pen.font = font;
  const baseline = (height + (ink.fontBoundingBoxAscent - ink.fontBoundingBoxDescent) / GLYPH_ZOOM) / 2;
  const left = Math.min(0, -ink.actualBoundingBoxLeft / GLYPH_ZOOM);
  const top = Math.min(0, baseline - ink.actualBoundingBoxAscent / GLYPH_ZOOM);
  const right = Math.max(width, ink.actualBoundingBoxRight / GLYPH_ZOOM);
  const bottom = Math.max(height, baseline + ink.actualBoundingBoxDescent / GLYPH_ZOOM);
  const fit = scale * Math.min(width / (right - left), height / (bottom - top));
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.scale(fit, fit);
  pen.fillText(text, -(left + right) / 2, baseline - (top + bottom) / 2);
  return pen;
}

/**
 * An image in a format and size that Figma takes; null if it cannot be decoded.
 * @param {string} dataUrl
 * @param {number} maxSide
 * @param {number[] | null} size The size to draw it at, if not its own.
 * @returns {Promise<{url: string, width: number, height: number} | null>} With the image's own size.
 */
export async function convertImage(dataUrl, maxSide, size) {
  const image = Object.assign(new Image(), { src: dataUrl });
  try {
    await image.decode();
  } catch {
    return null;
  }
  const [width, height] = size ?? [image.naturalWidth, image.naturalHeight];
  const scale = Math.min(1, maxSide / Math.max(width, height));
  const canvas = newCanvas(width * scale, height * scale);
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
  let isPhoto = !size;
  for (let alpha = 3; isPhoto && alpha < data.length; alpha += 4) isPhoto = data[alpha] === 255;
  return { url: canvas.toDataURL(isPhoto ? "image/jpeg" : "image/png", 0.92), width, height };
}

/**
 * Waits until no canvas changes any more, since a chart draws itself over a second or so.
 * @param {number} milliseconds The longest wait.
 */
export async function awaitCanvases(milliseconds) {
  const thumbnail = (canvas) => {
    const small = newCanvas(96, 96);
    if (canvas.width && canvas.height) small.getContext("2d").drawImage(canvas, 0, 0, 96, 96);
    return readCanvas(small);
  };
  const canvases = [...document.querySelectorAll("canvas")].slice(0, 20);
  const end = performance.now() + milliseconds;
  for (let last = null; canvases.length && performance.now() < end;) {
    const now = canvases.map(thumbnail).join();
    if (now === last) return;
    last = now;
    await new Promise((done) => setTimeout(() => requestAnimationFrame(() => setTimeout(done)), 60));
  }
}

/**
 * What a canvas holds; empty if it is blank, as WebGL is between frames, or holds a picture of another origin.
 * @param {HTMLCanvasElement} canvas
 */
export function readCanvas(canvas) {
  try {
    const url = canvas.toDataURL();
    return url === newCanvas(canvas.width, canvas.height).toDataURL() ? "" : url;
  } catch {
    return "";
  }
}

/**
 * Hides everything but one element, so that a screenshot holds nothing else. Animations do that without
 * a change to the DOM, and reach pseudo-elements too.
 * @param {Element} element
 * @param {string | null} pseudoElement
 * @param {boolean} withContent If not, only the background and the border show.
 */
export function isolate(element, pseudoElement, withContent) {
  const hold = (target, style, options) => target.animate([style, style], { fill: "both", ...options });
  const hidden = { visibility: "hidden", backgroundColor: "transparent", backgroundImage: "none" };
  const held = [document.documentElement, document.body].filter(Boolean).map((target) => hold(target, hidden));
  for (const dialog of document.querySelectorAll(TOP_LAYER)) {
    held.push(hold(dialog, hidden), hold(dialog, { opacity: 0 }, { pseudoElement: "::backdrop" }));
  }
  held.push(hold(element, { visibility: "visible" }, { pseudoElement }));
  if (!withContent) {
    const style = element.getAttribute("style"); // the colour of letters alone cannot be animated
    element.style.setProperty("-webkit-text-fill-color", "transparent", "important");
    held.push(hold(element, { textShadow: "none" }), { cancel: () => (element.style.cssText = style ?? "") });
    for (const child of pseudoElement ? [] : element.children) held.push(hold(child, { opacity: 0 }));
    for (const inner of pseudoElement ? [] : ["::before", "::after"]) {
      held.push(hold(element, { opacity: 0 }, { pseudoElement: inner }));
    }
  }
  for (let outer = element; outer; outer = outer.parentElement) held.push(hold(outer, { opacity: 1 }));
  globalThis.figloopHeld = held;
}

/** For a screenshot beyond the window, the browser resizes the page and back, and a transition would lag behind. */
export function stopTransitions() {
  const sheet = (globalThis.figloopStill ??= new CSSStyleSheet());
  if (document.adoptedStyleSheets.includes(sheet)) return;
  sheet.replaceSync("@layer { *, ::before, ::after { transition: none !important } }");
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}

/** Ends `isolate`. */
export function release() {
  for (const animation of globalThis.figloopHeld) animation.cancel();
}

/**
 * @param {string} url A blob: URL.
 * @returns {Promise<string>} Its bytes as a data URL.
 */
export async function readBlob(url) {
  const [reader, blob] = [new FileReader(), await (await fetch(url)).blob()];
  return new Promise((done) => Object.assign(reader, { onloadend: () => done(reader.result) }).readAsDataURL(blob));
}
