// Reads what the browser's DOM snapshot lacks.

import { TOP_LAYER, awaitCanvases } from "./pictures.js";
import { DEFINITIONS, svgFacts } from "./svg.js";

export const MARK = "data-figloop";
const GENERIC_FAMILY = /^(serif|sans-serif|monospace|cursive|fantasy|math|system-ui)$/;
const CANVAS_MILLISECONDS = 1500;
const DECLARED = ["width", "height", "top", "right", "bottom", "left", "margin-top", "margin-bottom"];
const PSEUDO_ELEMENTS = ["::before", "::after", "::marker"];
const MIXED_COLOR = /color-mix\(|\(from /;
const SVG_PAINTS = ["color", "fill", "stroke", "stop-color"];
const BINDABLE =
  /(?:^|;) ?((?:background|border|box-shadow|outline|color|accent|fill|stroke|stop|font|padding|gap|row|column)[\w-]*):([^;]*)/g;

/**
 * The elements below `root`, with those in open shadow roots and in frames of the same origin.
 * @param {Document | ShadowRoot} root
 * @param {Element[]} elements Receives the elements.
 * @param {(Document | ShadowRoot)[]} roots Receives the documents and shadow roots.
 */
export function gather(root, elements, roots) {
  roots.push(root);
  for (const element of root.querySelectorAll("*")) {
    elements.push(element);
    const inner = element.shadowRoot ?? element.contentDocument;
    if (inner?.querySelectorAll) gather(inner, elements, roots);
  }
}

/**
 * Numbers the elements in an attribute, by which the snapshot's nodes find what is returned here.
 * @param {string | null} selector
 */
export async function inspect(selector) {
  await awaitCanvases(CANVAS_MILLISECONDS);
  const [elements, roots] = [[], []];
  gather(document, elements, roots);
  let matches = [];
  try {
    if (selector) matches = roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  } catch {
    return { badSelector: true };
  }
  const references = customPropertyReferences(roots);
  const deferred = []; // the browser lays these out only near the window
  const facts = elements.map((element) => {
    if (element.ownerSVGElement) return {};
    const style = element.computedStyleMap();
    const fact = { declared: DECLARED.map((name) => String(style.get(name) ?? "auto")) };
    if (String(style.get("content-visibility")) === "auto") deferred.push(element);
    // An SVG becomes one drawing, so it answers for its parts.
    for (const part of element.localName === "svg" ? [element, ...element.querySelectorAll("*")] : [element]) {
      for (const [pseudo, field, name] of references.get(part) ?? []) {
        if (part !== element && !SVG_PAINTS.includes(field)) continue;
        const holder = pseudo ? (fact[pseudo] ??= {}) : fact;
        (holder.references ??= []).push([field, name, getComputedStyle(part, pseudo).getPropertyValue(name)]);
      }
    }
    if (element.localName === "svg" && element.checkVisibility()) Object.assign(fact, svgFacts(element));
    if (element.matches("input, textarea")) fact.placeholder = placeholderColor(element);
    if (element.matches(":disabled:not(fieldset)")) fact.disabled = true;
    if (element.localName === "p" && hasOwnFirstLine(element)) fact.firstLine = true;
    if (element.localName === "select") fact.label = element.selectedOptions[0]?.label ?? "";
    if (element.matches(TOP_LAYER)) {
      const { backgroundColor, backdropFilter, opacity } = getComputedStyle(element, "::backdrop");
      fact.backdrop = [backgroundColor, Number(opacity), backdropFilter];
    }
    return fact;
  });
  elements.forEach((element, index) => element.setAttribute(MARK, index));
  // A page that hides a checkbox or a radio button draws one in its label, or in the element after it.
  for (const input of elements.filter((element) => element.matches("input[type=checkbox], input[type=radio]"))) {
    for (const element of [...input.labels, input.nextElementSibling]) {
      const fact = facts[element?.getAttribute(MARK)];
      if (fact) fact.choice ??= input.getAttribute(MARK);
    }
  }
  // They are sought anew, since `svgFacts` may have put copies in the page.
  for (const part of roots.flatMap((root) => [...root.querySelectorAll(`svg :is(${DEFINITIONS})`)]))
    part.setAttribute(MARK, facts.push({ definition: true }) - 1);
  for (const element of deferred) element.style.setProperty("content-visibility", "visible", "important");
  return { facts, matches: matches.map((element) => element.getAttribute(MARK)) };
}

/** @param {Element} paragraph */
function hasOwnFirstLine(paragraph) {
  const [all, first] = [getComputedStyle(paragraph), getComputedStyle(paragraph, "::first-line")];
  return ["color", "fontSize", "fontWeight", "fontStyle", "fontVariantCaps"].some((name) => all[name] !== first[name]);
}

/** @param {Element} field */
function placeholderColor(field) {
  const { color, opacity } = getComputedStyle(field, "::placeholder");
  return [color, Number(opacity)];
}

/**
 * For each element, the [pseudo-element or "", CSS property, custom property] of the rules that match it. The cascade
 * is left out: the caller keeps only a custom property whose value the element really has.
 * One that another colour is computed from is also listed under the property "mixed".
 * @param {(Document | ShadowRoot)[]} roots
 * @returns {Map<Element, string[][]>}
 */
function customPropertyReferences(roots) {
  const found = new Map();
  const pairsIn = (text) =>
    [...text.matchAll(BINDABLE)].flatMap(([, field, value]) =>
      [...value.matchAll(/var\((--[^\s,)]+)/g)].flatMap(([, name]) => [
        [field, name],
        ...(MIXED_COLOR.test(value) ? [["mixed", name]] : []),
      ]),
    );
  const add = (element, pairs, pseudo = "") =>
    found.set(element, [...(found.get(element) ?? []), ...pairs.map((pair) => [pseudo, ...pair])]);
  const visit = (owner, root, outer = "") => {
    for (const rule of owner.cssRules ?? []) {
      try {
        const whole = rule.selectorText ? unnested(rule.selectorText, outer) : outer;
        const pairs = whole && rule.style ? pairsIn(rule.style.cssText) : [];
        for (const pseudo of pairs.length ? ["", ...PSEUDO_ELEMENTS] : []) {
          if (!whole.includes(pseudo)) continue;
          // A pseudo-element cannot be selected, so its owner is.
          const selector = pseudo ? whole.replaceAll(pseudo, ":is(*)") : whole;
          for (const element of root.querySelectorAll(selector)) add(element, pairs, pseudo);
        }
        visit(rule.styleSheet ?? rule, root, whole);
      } catch {
        // A style sheet of another origin cannot be read.
      }
    }
  };
  for (const root of roots) {
    // Attributes come first, since any rule overrides them.
    for (const name of SVG_PAINTS) {
      for (const element of root.querySelectorAll(`[${name}*="var("]`)) {
        add(element, pairsIn(`${name}:${element.getAttribute(name)}`));
      }
    }
    visit({ cssRules: [...root.styleSheets, ...root.adoptedStyleSheets] }, root);
    for (const element of root.querySelectorAll('[style*="var("]')) add(element, pairsIn(element.style.cssText));
  }
  return found;
}

/**
 * @param {string} selector
 * @param {string} outer The selector of the rule around it, if there is one.
 */
function unnested(selector, outer) {
  return selector.replace(/\\.|"[^"]*"|&/g, (part) => (part === "&" && outer ? `:is(${outer})` : part));
}

/**
 * The width of a space in each font, in em.
 * @param {[string, string][]} fonts Values of font-weight and font-family.
 */
export function spaceWidths(fonts) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  return fonts.map(([weight, families]) => {
    pen.font = `${weight} 500px ${families}`;
    return pen.measureText(" ").width / 500;
  });
}

/**
 * For each list of font families, the first one that can draw; and the web fonts that failed to load.
 * @param {string[][]} stacks
 */
export function resolveFonts(stacks) {
  const faces = [...document.fonts];
  const withStatus = (status) =>
    faces.filter((face) => face.status === status).map((face) => face.family.replace(/^["']|["']$/g, ""));
  const loaded = new Set(withStatus("loaded").map((family) => family.toLowerCase()));
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  const widthIn = (families) => {
    pen.font = `40px ${families}`;
    return pen.measureText("mmwwlli10 Ag").width;
  };
  const canDraw = (family) =>
    GENERIC_FAMILY.test(family) ||
    loaded.has(family.toLowerCase()) ||
    ["monospace", "serif"].some((generic) => widthIn(`${JSON.stringify(family)}, ${generic}`) !== widthIn(generic));
  return {
    used: stacks.map((stack) => stack.find(canDraw) ?? "serif"),
    failed: withStatus("error").filter((family) => !loaded.has(family.toLowerCase())),
  };
}
