// Draws a layer as SVG, which is also the source of every picture.
import { hexOf } from "../api/css.js";
import { describeImage } from "../api/images.js";
import { SIDES } from "../model/defaults.js";
import { file } from "../model/file.js";
import { faceOf, isItalic, weightOf } from "../model/fonts.js";
import {
  absoluteTransform,
  invert,
  isGroup,
  multiply,
  relativeTransform,
  renderBox,
  shown,
  translation,
} from "../model/geometry.js";
import { outlineOf, svgMatrix } from "../model/paths.js";
import { heightOf, typeset } from "../model/typeset.js";

const n = (number) => Math.round(number * 1e4) / 1e4;
const matrix = (transform) => `matrix(${svgMatrix(transform).map(n).join(" ")})`;
const escape = (text) => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);
const area = (by, { width, height }) =>
  `x="${n(-by)}" y="${n(-by)}" width="${n(width + 2 * by)}" height="${n(height + 2 * by)}"`;
const BLENDS =
  /^(MULTIPLY|SCREEN|OVERLAY|DARKEN|LIGHTEN|COLOR_DODGE|COLOR_BURN|HARD_LIGHT|SOFT_LIGHT|DIFFERENCE|EXCLUSION)$/;

class Drawing {
  definitions = [];

  constructor(settings) {
    this.settings = settings;
  }

  define(tag, attributes, body) {
    const id = `${tag}${this.definitions.length}`;
    this.definitions.push(`<${tag} id="${id}" ${attributes}>${body}</${tag}>`);
    return `url(#${id})`;
  }

  mask(props, body, type = "luminance") {
    return `mask="${this.define("mask", `maskUnits="userSpaceOnUse" ${area(1000, props)} style="mask-type:${type}"`, body)}"`;
  }

  gradient(paint, { width, height }) {
    const stops = paint.gradientStops.map(
      ({ position, color }) =>
        `<stop offset="${n(position)}" stop-color="${hexOf(color)}" stop-opacity="${n(color.a)}"/>`,
    );
    const placed = `gradientUnits="userSpaceOnUse" gradientTransform="${matrix(
      multiply(
        [
          [width || 1, 0, 0],
          [0, height || 1, 0],
        ],
        invert(paint.gradientTransform),
      ),
    )}"`;
    if (paint.type === "GRADIENT_LINEAR")
      return this.define("linearGradient", `x1="0" x2="1" ${placed}`, stops.join(""));
    return this.define("radialGradient", `cx="0.5" cy="0.5" r="0.5" ${placed}`, stops.join(""));
  }

  image(paint, { width, height }) {
    const bytes = file.images.get(paint.imageHash);
    if (!bytes) return "none";
    const natural = describeImage(bytes);
    if (paint.scaleMode === "TILE")
      [width, height] = [natural.width * paint.scalingFactor, natural.height * paint.scalingFactor];
    const crop = multiply(
      [
        [width, 0, 0],
        [0, height, 0],
      ],
      invert(paint.imageTransform),
    );
    const fit =
      paint.scaleMode === "CROP"
        ? `width="1" height="1" preserveAspectRatio="none" transform="${matrix(crop)}"`
        : `${area(0, { width, height })} preserveAspectRatio="xMidYMid ${paint.scaleMode === "FIT" ? "meet" : "slice"}"`;
    const source = `data:image/${natural.type.replace("jpg", "jpeg")};base64,${Buffer.from(bytes).toString("base64")}`;
    return this.define(
      "pattern",
      `patternUnits="userSpaceOnUse" ${area(0, { width, height })}`,
      `<image ${fit} href="${source}"/>`,
    );
  }

  /** The attributes that paint a fill or a stroke. */
  paint(role, paint, props) {
    const source = paint.color
      ? hexOf(paint.color)
      : paint.gradientStops
        ? this.gradient(paint, props)
        : this.image(paint, props);
    return `${role}="${source}"${paint.opacity < 1 ? ` ${role}-opacity="${n(paint.opacity)}"` : ""}`;
  }

  /** A layer's shape as elements, given their paint. A boolean operation is made of masks. */
  shape(layer, attributes) {
    if (layer.type !== "BOOLEAN_OPERATION" || layer.props.vectorPaths.length) {
      return outlineOf(layer)
        .map(
          ({ data, windingRule }) =>
            `<path d="${data}"${windingRule === "EVENODD" ? ' fill-rule="evenodd"' : ""} ${attributes}/>`,
        )
        .join("");
    }
    const part = (child, color) =>
      `<g transform="${matrix(multiply(invert(relativeTransform(layer)), relativeTransform(child)))}">${this.shape(child, `fill="${color}"`)}</g>`;
    const within = (body, child) => `<g ${this.mask(layer.props, part(child, "white"))}>${body}</g>`;
    const [first, ...others] = layer.children.filter((child) => child.props.visible);
    if (!first) return "";
    const combine = {
      UNION: (body, child) => body + part(child, "white"),
      SUBTRACT: (body, child) => body + part(child, "black"),
      INTERSECT: within,
      EXCLUDE: (body, child) =>
        body + part(child, "white") + within(`<g ${this.mask(layer.props, body)}>${part(child, "black")}</g>`, child),
    }[layer.props.booleanOperation];
    return `<rect ${area(0, layer.props)} ${attributes} ${this.mask(layer.props, others.reduce(combine, part(first, "white")))}/>`;
  }

  stroke(layer, paint) {
    const { props } = layer;
    const [top, right, bottom, left] = SIDES.map((key) => (layer.has(key) ? props[key] : props.strokeWeight));
    if (new Set([top, right, bottom, left]).size > 1) {
      const hole = `M${left} ${top}H${props.width - right}V${props.height - bottom}H${left}Z`;
      return `<path d="M0 0H${props.width}V${props.height}H0Z${hole}" fill-rule="evenodd" ${this.paint("fill", paint, props)}/>`;
    }
    const centred = props.strokeAlign === "CENTER" || !props.width || !props.height;
    const dashes = props.dashPattern.length ? ` stroke-dasharray="${props.dashPattern.join(" ")}"` : "";
    const ends = `stroke-linecap="${{ ROUND: "round", SQUARE: "square" }[props.strokeCap] ?? "butt"}" stroke-linejoin="${props.strokeJoin.toLowerCase()}"`;
    const line = this.shape(
      layer,
      `${this.paint("stroke", paint, props)} stroke-width="${n(top * (centred ? 1 : 2))}" ${ends}${dashes}`,
    );
    if (centred) return line;
    if (props.strokeAlign === "INSIDE")
      return `<g clip-path="${this.define("clipPath", "", this.shape(layer, ""))}">${line}</g>`;
    return `<g ${this.mask(props, `<rect ${area(1000, props)} fill="white"/>${this.shape(layer, 'fill="black"')}`)}>${line}</g>`;
  }

  glyphs(glyphs, x, baseline, props) {
    const [{ style }] = glyphs;
    const { fontName, fontSize } = style;
    let [data, end] = ["", x];
    for (const { letter, advance } of glyphs) {
      if (letter.trim())
        data += faceOf(fontName)
          .charToGlyph(letter)
          .getPath(end, 0, fontSize)
          .commands.map(
            (c) =>
              c.type +
              [c.x1, c.y1, c.x2, c.y2, c.x, c.y]
                .filter((v) => v !== undefined)
                .map(n)
                .join(" "),
          )
          .join("");
      end += advance;
    }
    const rule = { UNDERLINE: 0.12, STRIKETHROUGH: -0.3 }[style.textDecoration];
    if (rule) data += `M${n(x)} ${n(rule * fontSize)}H${n(end)}v${n(fontSize / 15)}H${n(x)}Z`;
    const placed = `transform="translate(0 ${n(baseline)})${isItalic(fontName) ? " skewX(-10)" : ""}"`;
    const font = `font-family="${escape(fontName.family)}" font-size="${fontSize}" font-weight="${weightOf(fontName)}"`;
    const element = (paint) =>
      this.settings.svgOutlineText === false
        ? `<text x="${n(x)}" ${font} ${placed} ${paint}>${escape(glyphs.map((glyph) => glyph.letter).join(""))}</text>`
        : `<path d="${data}" ${placed} ${paint}/>`;
    return [
      shown(style.fills)
        .map((paint) => element(this.paint("fill", paint, props)))
        .join(""),
      end,
    ];
  }

  text(layer, props, horizontal, vertical) {
    const share = (alignment) => ({ CENTER: 0.5, RIGHT: 1, BOTTOM: 1 })[alignment] ?? 0;
    const lines = typeset(
      layer,
      layer.props.textAutoResize === "WIDTH_AND_HEIGHT" ? (layer.props.maxWidth ?? Infinity) : props.width + 1,
    );
    let [svg, y] = ["", (props.height - heightOf(lines)) * share(vertical)];
    for (const { glyphs, width, height, after, indent, marker } of lines) {
      const baseline =
        y + height / 2 + 0.3636 * glyphs.reduce((size, glyph) => Math.max(size, glyph.style.fontSize), 0);
      let x = (props.width - width) * share(horizontal) + indent;
      const hang = marker.reduce((total, glyph) => total + glyph.advance, 0.3 * marker[0]?.style.fontSize);
      if (marker.length) svg += this.glyphs(marker, x - hang, baseline, props)[0];
      for (let start = 0, end = 1; start < glyphs.length; end++) {
        if (glyphs[end]?.style === glyphs[start].style) continue;
        const [drawn, next] = this.glyphs(glyphs.slice(start, end), x, baseline, props);
        [svg, x, start] = [svg + drawn, next, end];
      }
      y += height + after;
    }
    return svg;
  }

  /** The text of a FigJam node. */
  label({ type, text, props }) {
    const [inset, ...alignment] = { STICKY: [24, "LEFT", "TOP"], CONNECTOR: [-100, "CENTER", "CENTER"] }[type] ?? [
      8,
      "CENTER",
      "CENTER",
    ];
    const box = { width: props.width - 2 * inset, height: props.height - 2 * inset };
    return `<g transform="translate(${inset} ${inset})">${this.text(text, box, ...alignment)}</g>`;
  }

  filter(layer) {
    const effects = shown(layer.props.effects);
    const steps = effects
      .filter((effect) => effect.type === "DROP_SHADOW")
      .map(({ color, offset, radius, spread }, index) => {
        const grown = spread
          ? `<feMorphology in="SourceAlpha" operator="${spread > 0 ? "dilate" : "erode"}" radius="${Math.abs(spread)}"/>`
          : '<feOffset in="SourceAlpha"/>';
        const tint = `<feColorMatrix values="0 0 0 0 ${n(color.r)} 0 0 0 0 ${n(color.g)} 0 0 0 0 ${n(color.b)} 0 0 0 ${n(color.a)} 0" result="s${index}"/>`;
        return `${grown}<feOffset dx="${offset.x}" dy="${offset.y}"/><feGaussianBlur stdDeviation="${radius / 2}"/>${tint}`;
      });
    const blur = effects.find((effect) => effect.type === "LAYER_BLUR");
    if (!steps.length && !blur) return "";
    const merge = `<feMerge>${steps.map((_, index) => `<feMergeNode in="s${index}"/>`).join("")}<feMergeNode in="SourceGraphic"/></feMerge>`;
    const box = renderBox(layer) ?? layer.props;
    const region = area(Math.max(box.width - layer.props.width, box.height - layer.props.height), layer.props);
    return ` filter="${this.define("filter", `filterUnits="userSpaceOnUse" color-interpolation-filters="sRGB" ${region}`, steps.join("") + merge + (blur ? `<feGaussianBlur stdDeviation="${blur.radius / 2}"/>` : ""))}"`;
  }

  /** A mask shows the siblings after it only where it is drawn. */
  siblings(parent, layers) {
    const draw = (child) =>
      this.layer(
        child,
        isGroup(parent)
          ? multiply(invert(relativeTransform(parent)), relativeTransform(child))
          : relativeTransform(child),
      );
    const at = layers.findIndex(({ props }) => props.isMask && props.visible);
    if (at < 0) return layers.map(draw).join("");
    return `${layers.slice(0, at).map(draw).join("")}<g ${this.mask(parent.props, draw(layers[at]), "alpha")}>${this.siblings(parent, layers.slice(at + 1))}</g>`;
  }

  content(layer) {
    const { props } = layer;
    if (layer.type === "TEXT") return this.text(layer, props, props.textAlignHorizontal, props.textAlignVertical);
    if (layer.drawing && !props.vectorPaths.length) {
      const [width, height] = ["width", "height"].map((key) =>
        Number(new RegExp(`${key}="([\\d.]+)"`).exec(layer.drawing)[1]),
      );
      const scale = Math.min(
        1,
        (Math.max(props.width, props.height) + props.strokeWeight + 1) / Math.max(width, height),
      );
      return `<g transform="translate(${n((props.width - width * scale) / 2)} ${n((props.height - height * scale) / 2)}) scale(${n(scale)})">${layer.drawing}</g>`;
    }
    const fills = shown(props.fills)
      .map((paint) => this.shape(layer, this.paint("fill", paint, props)))
      .join("");
    const drawsChildren = layer.children && layer.type !== "BOOLEAN_OPERATION";
    let inner = drawsChildren
      ? this.siblings(layer, props.itemReverseZIndex ? layer.children.toReversed() : layer.children)
      : "";
    if (layer.text?.props.characters) inner += this.label(layer);
    if (inner && props.clipsContent)
      inner = `<g clip-path="${this.define("clipPath", "", this.shape(layer, ""))}">${inner}</g>`;
    return (
      fills +
      inner +
      shown(props.strokes)
        .map((paint) => this.stroke(layer, paint))
        .join("")
    );
  }

  layer(layer, transform) {
    const { props } = layer;
    if (!props.visible) return "";
    const id = this.settings.svgIdAttribute ? ` id="${escape(props.name)}"` : "";
    const blend = BLENDS.test(props.blendMode)
      ? ` style="mix-blend-mode:${props.blendMode.toLowerCase().replace("_", "-")}"`
      : "";
    return `<g${id} transform="${matrix(transform)}"${props.opacity < 1 ? ` opacity="${n(props.opacity)}"` : ""}${blend}${this.filter(layer)}>${this.content(layer)}</g>`;
  }
}

/** `box` is the part of the page to show, and `settings.size` the picture's size in pixels. */
export function writeSvg(layer, box, settings) {
  if (layer.drawing && !layer.props.vectorPaths.length && !settings.size) return layer.drawing;
  const drawing = new Drawing(settings);
  const body = drawing.layer(layer, multiply(translation(-box.x, -box.y), absoluteTransform(layer)));
  const view = [box.width, box.height].map((side) => n(Math.max(side, 0.01)));
  const [width, height] = settings.size ?? view.map(Math.ceil);
  const definitions = drawing.definitions.length ? `<defs>${drawing.definitions.join("")}</defs>\n` : "";
  return `<svg width="${width}" height="${height}" viewBox="0 0 ${view.join(" ")}" fill="none" xmlns="http://www.w3.org/2000/svg">\n${body}\n${definitions}</svg>\n`;
}
