// Styles, variables and collections: named things that have a key and may come from a library.
import { createHash } from "node:crypto";
import { options } from "../options.js";
import { DATA, PUBLISHED } from "./defaults.js";
import { byPlugin, demand, file, Handle, isEqual, library, session } from "./file.js";
import { markEdited, put, report } from "./history.js";

export const keyFor = (id) => createHash("sha1").update(`${file.key} ${id}`).digest("hex");

export class Asset extends Handle {
  constructor(kind, family, id, props, { key = keyFor(id), remote = Boolean(session.publishing) } = {}) {
    super(kind, family, {
      id,
      key,
      remote,
      libraryName: session.publishing,
      props: { ...DATA, ...PUBLISHED, ...props },
    });
    put(file.assets, id, this);
    markEdited();
    if (session.publishing) library.byKey.set(key, this);
  }

  get removed() {
    return file.assets[this.id] !== this;
  }

  update(key, value) {
    if (isEqual(this.props[key], value) && !options.same_value_step) return;
    put(this.props, key, value);
    markEdited();
    if (this.family === "style") report("PROPERTY_CHANGE", this, key, null);
  }

  remove() {
    put(file.assets, this.id, undefined);
    markEdited();
  }
}

export function assetById(family, id) {
  const asset = file.assets[id];
  return asset?.family === family ? asset : null;
}

/** Library assets are read-only (T:remote). */
export function guardAsset(asset, member, writes) {
  demand(!asset.removed, `The ${asset.family} with id "${asset.id}" does not exist`);
  demand(!writes || !asset.remote || session.publishing, `Cannot write to internal and read-only ${asset.family}`);
}

export function demandDesignSystem() {
  const available = !byPlugin() || options.design_system_everywhere || file.editor === "figma" || file.editor === "dev";
  demand(available, `This API is not available in ${file.editor}`);
}
