// Turns an SVG into a file that Figma's importer draws as the browser does, with few layers.

const MOST_JOINED = 200; // shapes in one path; each is compared with all before it
const FILLED_BOXES = new WeakMap(); // for the copy of a shape that is one plain fill, its bounds
const SVG_EFFECTS = ["clip-path", "mask", "filter"];
export const DEFINITIONS = "defs, symbol, clipPath, mask, pattern, marker, filter, linearGradient, radialGradient";
const SVG_STYLE = {
  fill: "",
  "fill-opacity": "1",
  "fill-rule": "nonzero",
  "clip-rule": "nonzero",
  stroke: "none",
  "stroke-width": "1",
  "stroke-opacity": "1",
  "stroke-linecap": "butt",
  "stroke-linejoin": "miter",
  "stroke-dasharray": "none",
  "stroke-dashoffset": "0",
  opacity: "1",
};

/**
 * An inline SVG as a file that stands alone: styles become attributes, and <use> becomes what it shows.
 * Its text is left out, to become text layers. For that, a <use> that shows text stays replaced in the page.
 * @param {SVGSVGElement} svg
 */
export function svgFacts(svg) {
  // A symbol inherits from the <use> that shows it, so its copy has to stand in that very place to be styled.
  const swaps = [...svg.querySelectorAll("use")].map((use) => [use, shownBy(use, svg)]).filter(([, shown]) => shown);
  for (const [use, shown] of swaps) use.replaceWith(shown);
  const copy = styledCopy(svg);
  for (const [use, shown] of swaps) {
    if (!shown.querySelector("text") || shown.closest(DEFINITIONS)) shown.replaceWith(use);
  }
  if ([...copy.children].every((child) => child.matches(DEFINITIONS))) copy.replaceChildren();
  addForeignParts(copy, svg.getRootNode());
  const { width, height } = getComputedStyle(svg);
  for (const name of ["opacity", "transform", "x", "y", ...SVG_EFFECTS]) copy.removeAttribute(name);
  const onlyShape = copy.children.length === 1 && asPath(copy.firstElementChild);
  if (onlyShape) copy.replaceChildren(onlyShape);
  const size = [parseFloat(width) || 1, parseFloat(height) || 1];
  if (!copy.hasAttribute("viewBox")) copy.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  copy.setAttribute("width", size[0]);
  copy.setAttribute("height", size[1]);
  const view = svg.viewBox.baseVal;
  const zoom = view.width ? Math.min(size[0] / view.width, size[1] / view.height) : 1;
  if (view.width && svg.getAttribute("preserveAspectRatio") === null) {
    // The margin that centres the drawing becomes part of it, so that no importer stretches it.
    const [across, down] = size.map((side) => side / zoom);
    copy.setAttribute(
      "viewBox",
      `${view.x + (view.width - across) / 2} ${view.y + (view.height - down) / 2} ${across} ${down}`,
    );
  }
  // What is left of <use> points into another file, which only the browser can draw.
  return { svg: copy.querySelector("use") ? "" : new XMLSerializer().serializeToString(copy), zoom };
}

/**
 * An SVG file in the form that `svgFacts` gives; empty if it does not parse.
 * @param {string} text
 * @param {number[]} size
 */
export function plainSvg(text, [width, height]) {
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  if (!(svg instanceof SVGSVGElement) || svg.querySelector("parsererror")) return "";
  const sheet = new CSSStyleSheet();
  sheet.replaceSync([...svg.querySelectorAll("style")].map((style) => style.textContent).join("\n"));
  // As an image the file could run no script, and it must not gain that right in the page.
  for (const element of [svg, ...svg.querySelectorAll("*")]) {
    if (!(element instanceof SVGElement) || element.matches("script, style, animate, set")) element.remove();
    for (const name of element.getAttributeNames()) if (/^on/i.test(name)) element.removeAttribute(name);
  }
  const host = document.createElement("div");
  host.style.cssText = "all: initial; position: fixed; top: -100000px";
  const root = host.attachShadow({ mode: "closed" });
  root.adoptedStyleSheets = [sheet];
  root.append(svg);
  Object.assign(svg.style, { width: `${width}px`, height: `${height}px` });
  document.documentElement.append(host);
  const facts = svgFacts(svg);
  host.remove();
  return facts.svg;
}

/**
 * Copies in the gradients, clips and masks that a drawing takes from another SVG of the page.
 * @param {SVGSVGElement} copy
 * @param {Document | ShadowRoot} page
 */
function addForeignParts(copy, page) {
  const idsIn = (part) => [...part.outerHTML.matchAll(/(?:url\(|href=")#([^)"]+)/g)].map((found) => found[1]);
  const wanted = new Set(idsIn(copy));
  for (const id of wanted) {
    const part = page.getElementById(id);
    const isPaint = part?.matches("linearGradient, radialGradient, clipPath, mask, pattern, marker");
    if (!isPaint || copy.getElementById(id)) continue;
    const defs = copy.appendChild(document.createElementNS(copy.namespaceURI, "defs"));
    for (const next of idsIn(defs.appendChild(styledCopy(part)))) wanted.add(next);
  }
}

/**
 * @param {SVGUseElement} use
 * @param {SVGSVGElement} svg The drawing that it belongs to.
 * @returns {SVGElement | null} A copy of what it shows, to take its place; null if that is not in the page.
 */
function shownBy(use, svg) {
  const target = use.href.baseVal.startsWith("#") && svg.getRootNode().getElementById(use.href.baseVal.slice(1));
  if (!target) return null;
  const create = (tag) => document.createElementNS(use.namespaceURI, tag);
  const group = create("g");
  for (const { name, value } of use.attributes) {
    if (!/^(x|y|width|height|(xlink:)?href)$/.test(name)) group.setAttribute(name, value);
  }
  let move = `translate(${use.x.baseVal.value} ${use.y.baseVal.value})`;
  const view = target.viewBox?.baseVal;
  if (view?.width) {
    const room = svg.viewBox.baseVal.width ? svg.viewBox.baseVal : svg.getBoundingClientRect();
    const [width, height] = ["width", "height"].map((side) => Number(use.getAttribute(side)) || room[side]);
    const scale = Math.min(width / view.width, height / view.height);
    const [x, y] = [(width - view.width * scale) / 2, (height - view.height * scale) / 2];
    move += ` translate(${x} ${y}) scale(${scale}) translate(${-view.x} ${-view.y})`;
  }
  group.setAttribute("transform", `${use.getAttribute("transform") ?? ""} ${move}`);
  let shown = target.cloneNode(true);
  shown.removeAttribute("id");
  if (target.matches("symbol, svg")) {
    const children = shown.childNodes;
    shown = create("g");
    for (const name of Object.keys(SVG_STYLE)) {
      if (target.hasAttribute(name)) shown.setAttribute(name, target.getAttribute(name));
    }
    shown.append(...children);
  }
  group.append(shown);
  const isClip = use.parentElement.matches("clipPath"); // which may hold no group
  if (isClip)
    shown.setAttribute("transform", `${group.getAttribute("transform")} ${shown.getAttribute("transform") ?? ""}`);
  return isClip ? shown : group;
}

/**
 * @param {SVGElement} element
 * @returns {SVGElement} A copy with no scripts, styles, text or hidden parts.
 */
function styledCopy(element) {
  const copy = element.cloneNode(false);
  const style = getComputedStyle(element);
  for (const name of copy.getAttributeNames()) {
    if (/^(on|data-|aria-|class$|style$|role$)/.test(name) || name in SVG_STYLE) copy.removeAttribute(name);
  }
  const isShape = element instanceof element.ownerDocument.defaultView.SVGGeometryElement;
  const names = isShape ? Object.keys(SVG_STYLE) : element.localName === "stop" ? ["stop-color", "stop-opacity"] : [];
  const values = Object.fromEntries(
    [...names, "opacity"].map((name) => [name, style.getPropertyValue(name).replace(/(?<=\d)px|"/g, "")]),
  );
  // A colour is written as plain hex, and its alpha joins the opacity that goes with it.
  for (const name of ["fill", "stroke", "stop-color"]) {
    if (!values[name] || /^(none|url)/.test(values[name])) continue;
    const [hex, alpha] = plainColor(values[name]);
    const opacity = `${name.replace("-color", "")}-opacity`;
    values[name] = hex;
    values[opacity] = String(alpha * values[opacity]);
  }
  for (const [name, value] of Object.entries(values)) if (value !== SVG_STYLE[name]) copy.setAttribute(name, value);
  for (const name of SVG_EFFECTS) {
    const value = style.getPropertyValue(name === "mask" ? "mask-image" : name);
    if (value && value !== "none") copy.setAttribute(name, value.replaceAll('"', ""));
  }
  const transform = ownTransform(element, style);
  if (transform) copy.setAttribute("transform", transform);
  copy.removeAttribute("transform-origin");
  for (const child of element.children) {
    const { display, visibility, fill, stroke } = getComputedStyle(child);
    const isBlank = child.getTotalLength && (visibility !== "visible" || (fill === "none" && stroke === "none"));
    const isUnwanted = child.matches("script, style, title, desc, text, foreignObject, symbol, animate, set");
    if (display === "none" || isUnwanted || (isBlank && !element.matches("clipPath"))) continue;
    const part = copy.appendChild(styledCopy(child));
    if (child.getTotalLength && stroke === "none" && fill.startsWith("rgb")) FILLED_BOXES.set(part, child.getBBox());
  }
  for (const group of copy.querySelectorAll(":scope > g")) ungroup(group);
  joinShapes(copy);
  return copy;
}

/**
 * @param {SVGElement} element
 * @param {CSSStyleDeclaration} style
 * @returns {string} The matrix that the element's CSS and attributes give it together; empty if it has none.
 */
function ownTransform(element, style) {
  const isMoved = ["transform", "translate", "rotate", "scale"].some((name) => style[name] !== "none");
  if (!isMoved || element.matches("svg") || element.closest("defs, clipPath, mask")) return "";
  const [outer, own] = [element.parentElement, element].map((one) => one.getScreenCTM?.());
  if (!outer || !own) return "";
  const { a, b, c, d, e, f } = DOMMatrix.fromMatrix(outer).inverse().multiply(own);
  return Number.isNaN(a) ? "" : `matrix(${[a, b, c, d, e, f].map((one) => Number(one.toFixed(5))).join(" ")})`;
}

/**
 * Takes out a group that does nothing but move its shapes.
 * @param {SVGGElement} group
 */
function ungroup(group) {
  if (group.getAttributeNames().some((name) => name !== "id" && name !== "transform")) return;
  const move = group.getAttribute("transform");
  if (move && group.querySelector(":scope > svg")) return; // which cannot take a transform
  for (const child of group.children) {
    if (move && child.getBBox)
      child.setAttribute("transform", `${move} ${child.getAttribute("transform") ?? ""}`.trim());
  }
  group.replaceWith(...group.children);
}

/** @param {SVGElement} shape */
function lookOf(shape) {
  return [...shape.attributes].filter(({ name }) => !/^(id|d|points|[cr]?[xy][12]?|r|width|height)$/.test(name));
}

/**
 * @param {SVGElement} shape
 * @param {string} data
 * @returns {SVGPathElement | null} A path with the shape's look, unless there is no data.
 */
function asPath(shape, data = pathData(shape)) {
  if (!data) return null;
  const path = document.createElementNS(shape.namespaceURI, "path");
  for (const { name, value } of lookOf(shape)) path.setAttribute(name, value);
  path.setAttribute("d", data);
  return path;
}

/**
 * Makes one path of neighbouring shapes that look alike, as each shape would be a layer. Filled shapes must lie apart,
 * since an overlap could become a hole.
 * @param {SVGElement} group
 */
function joinShapes(group) {
  const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  let [joined, joinedLook, boxes] = [null, "", []];
  for (const shape of [...group.children]) {
    const box = FILLED_BOXES.get(shape);
    const data = (box || shape.getAttribute("fill") === "none") && pathData(shape);
    const look = data
      ? String(
          lookOf(shape)
            .map(({ name, value }) => `${name}=${value}`)
            .sort(),
        )
      : "";
    if (data && look === joinedLook && !(box && boxes.some((other) => meet(box, other)))) {
      const path = asPath(shape, `${pathData(joined)} ${data}`);
      joined.replaceWith(path);
      shape.remove();
      joined = path;
    } else [joined, joinedLook, boxes] = [shape, look, []];
    boxes.push(box);
    if (boxes.length > MOST_JOINED) joinedLook = "";
  }
}

/**
 * @param {SVGElement} shape
 * @returns {string} A path that starts at an absolute point; empty for a shape that has none here.
 */
function pathData(shape) {
  const get = (name) => Number(shape.getAttribute(name) ?? 0);
  const arc = (rx, ry, x, y) => `a${rx} ${ry} 0 0 1 ${x} ${y}`;
  const [w, h, rx, ry] = [get("width"), get("height"), get("r") || get("rx"), get("r") || get("ry")];
  const r = Math.min(rx || ry, w / 2, h / 2);
  const start = /^\s*m\s*([-+]?\d*\.?\d+(?:e[-+]?\d+)?)[\s,]*([-+]?\d*\.?\d+(?:e[-+]?\d+)?)[\s,]*(?=([-+.\d])?)/;
  const oval = `M${get("cx") + rx} ${get("cy")}${arc(rx, ry, -2 * rx, 0)}${arc(rx, ry, 2 * rx, 0)}Z`;
  const data = {
    path: shape.getAttribute("d")?.replace(start, (_, x, y, more) => `M${x} ${y}${more ? "l" : ""}`),
    line: `M${get("x1")} ${get("y1")}L${get("x2")} ${get("y2")}`,
    polyline: `M${shape.getAttribute("points")}`,
    polygon: `M${shape.getAttribute("points")}Z`,
    circle: oval,
    ellipse: oval,
    rect:
      `M${get("x") + r} ${get("y")}h${w - 2 * r}${arc(r, r, r, r)}v${h - 2 * r}${arc(r, r, -r, r)}` +
      `h${2 * r - w}${arc(r, r, -r, -r)}v${2 * r - h}${arc(r, r, r, -r)}Z`,
  }[shape.localName];
  return data && !/NaN|null/.test(data) ? data.replaceAll("a0 0 0 0 1 0 0", "") : "";
}

/**
 * @param {string} color Any CSS colour.
 * @returns {[string, number]} Its hex code and its alpha.
 */
function plainColor(color) {
  let channels = /^rgb/.test(color) && color.match(/[\d.]+/g).map(Number);
  if (!channels) {
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    pen.fillStyle = color;
    pen.fillRect(0, 0, 1, 1);
    channels = [...pen.getImageData(0, 0, 1, 1).data].map((value, at) => (at < 3 ? value : value / 255));
  }
  const digits = channels.slice(0, 3).map((value) => value.toString(16).padStart(2, "0"));
  return [`#${digits.join("")}`, channels[3] ?? 1];
}
