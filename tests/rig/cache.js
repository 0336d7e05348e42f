import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const MODULES = fileURLToPath(new URL("../node_modules", import.meta.url));

/** The JSON value of `derive`, computed again only when one of the `inputs` files changes. */
export function cached(name, inputs, derive) {
  const stamps = inputs.map((input) => fs.statSync(input)).map((stat) => `${stat.size}:${stat.mtimeMs}`);
  const digest = createHash("sha1").update(stamps.join()).digest("hex").slice(0, 12);
  const file = path.join(MODULES, ".cache", "figloop-rig", `${name}-${digest}.json`);
  if (fs.existsSync(file)) return JSON.parse(fs.readFileSync(file, "utf8"));
  const value = derive();
  fs.mkdirSync(path.dirname(file), { recursive: true });
  // Several rigs may start at once.
  fs.writeFileSync(`${file}.${process.pid}`, JSON.stringify(value));
  fs.renameSync(`${file}.${process.pid}`, file);
  return value;
}
