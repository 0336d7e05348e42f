// PNG, JPEG and PDF from SVG. The renderer loads on first use.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const render = (svg, background) =>
  new (require("@resvg/resvg-js").Resvg)(svg, { background, font: { loadSystemFonts: false } }).render();

export const toPng = (svg) => new Uint8Array(render(svg).asPng());

export function toJpeg(svg) {
  const { pixels, width, height } = render(svg, "white");
  return new Uint8Array(require("jpeg-js").encode({ data: pixels, width, height }, 90).data);
}

/** One page that holds a picture, where Figma's would hold vectors. */
export function toPdf(svg, [width, height]) {
  const stream = (entries, body) => `<<${entries}/Length ${body.length}>>\nstream\n${body}\nendstream`;
  const picture = `/Subtype/Image/Width ${width}/Height ${height}/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 ${width} ${height}]/Contents 4 0 R/Resources<</XObject<</I 5 0 R>>>>>>`,
    stream("", `${width} 0 0 ${height} 0 0 cm /I Do`),
    stream(picture, Buffer.from(toJpeg(svg)).toString("latin1")),
  ];
  let [text, table] = ["%PDF-1.7\n", "0000000000 65535 f \n"];
  objects.forEach((object, index) => {
    table += `${String(text.length).padStart(10, "0")} 00000 n \n`;
    text += `${index + 1} 0 obj\n${object}\nendobj\n`;
  });
  return new Uint8Array(
    Buffer.from(
      `${text}xref\n0 6\n${table}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n${text.length}\n%%EOF\n`,
      "latin1",
    ),
  );
}
