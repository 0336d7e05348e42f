// Images: PNG, JPEG or GIF, at most 4096 px a side (T:createImage).
import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import { ApiError, demand, file, Handle } from "../model/file.js";

export function describeImage(bytes) {
  try {
    const library = createRequire(import.meta.url)("image-size");
    return library.imageSize(bytes);
  } catch {
    throw new ApiError("Image type is unsupported");
  }
}

function createImage(_, bytes) {
  const { type, width, height } = describeImage(bytes);
  demand(["png", "jpg", "gif"].includes(type), "Image type is unsupported");
  demand(width <= 4096 && height <= 4096, "Image is too large");
  const hash = createHash("sha1").update(bytes).digest("hex");
  file.images.set(hash, bytes);
  return imageByHash(_, hash);
}

const imageByHash = (_, hash) => (file.images.has(hash) ? new Handle("Image", "image", { hash }) : null);

export const members = {
  figma: { ask: { getImageByHash: imageByHash }, act: { createImage } },
  image: {
    get: { hash: (image) => image.hash },
    ask: {
      getBytesAsync: (image) => file.images.get(image.hash),
      getSizeAsync(image) {
        const { width, height } = describeImage(file.images.get(image.hash));
        return { width, height };
      },
    },
  },
};
