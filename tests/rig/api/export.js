// exportAsync (T:ExportMixin).
import { toJpeg, toPdf, toPng } from "../formats/raster.js";
import { writeRest } from "../formats/rest-write.js";
import { writeSvg } from "../formats/svg-write.js";
import { byPlugin, demand, file, stats } from "../model/file.js";
import { absoluteBox, renderBox } from "../model/geometry.js";
import { assign, closest, walk } from "../model/layer.js";
import { settleAll } from "../model/layout.js";
import { options } from "../options.js";
import { demandRange, stored } from "./common.js";

const LARGEST_SIDE = 32768;

/** Hidden and empty layers reject with a bare string, or give a blank picture (public plugins). */
function boxToExport(layer, settings) {
  const drawn = closest(layer, (above) => !above.props.visible) ? null : renderBox(layer);
  if (!drawn && options.empty_export === "reject")
    throw "Failed to export node. This node may not have any visible layers.";
  if (settings.useAbsoluteBounds && layer.has("x")) return absoluteBox(layer);
  return drawn ?? { x: 0, y: 0, width: 1, height: 1 };
}

function exportLayer(layer, settings = { format: "PNG" }) {
  settleAll();
  if (byPlugin()) {
    stats.exports++;
    walk(layer, () => stats.exported_layers++);
  }
  const { format, constraint: { type, value } = { type: "SCALE", value: 1 } } = settings;
  if (format === "JSON_REST_V1") {
    demand(
      options.rest_export || file.editor === "figma" || file.editor === "dev",
      "JSON_REST_V1 is not a supported export format here",
    );
    return writeRest(layer);
  }
  const box = boxToExport(layer, settings);
  if (format === "SVG_STRING") return writeSvg(layer, box, settings);
  if (format === "SVG") return new TextEncoder().encode(writeSvg(layer, box, settings));
  demandRange("constraint.value", value, 0.01);
  const scale = { SCALE: value, WIDTH: value / box.width, HEIGHT: value / box.height }[type];
  const size = [box.width, box.height].map((side) => Math.max(1, Math.ceil(side * scale - 0.01)));
  demand(Math.max(...size) <= LARGEST_SIDE, `exports above ${LARGEST_SIDE} px are not modelled by the rig`);
  const encode = { PNG: toPng, JPG: toJpeg, PDF: toPdf }[format];
  demand(encode, `${format} export is not a supported API`);
  return encode(writeSvg(layer, box, { size }), size);
}

function completeSetting(setting) {
  const scaled = ["PNG", "JPG"].includes(setting.format) && { constraint: { type: "SCALE", value: 1 } };
  return { suffix: "", contentsOnly: true, colorProfile: "DOCUMENT", ...scaled, ...setting };
}

export const members = {
  layer: {
    get: stored("exportSettings"),
    set: { exportSettings: (layer, settings) => assign(layer, "exportSettings", settings.map(completeSetting)) },
    ask: { exportAsync: exportLayer },
  },
};
