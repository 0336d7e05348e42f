// What Figma checks before it runs a plugin (D/manifest; atlas 17, sections 2.1, 4.1 and 5).
import fs from "node:fs";
import path from "node:path";

const KEYS = `name id api main ui editorType documentAccess networkAccess permissions capabilities relaunchButtons menu
  parameters parameterOnly enableProposedApi enablePrivatePluginApi build codegenLanguages codegenPreferences`.split(
  /\s+/,
);
const LISTS = {
  editorType: ["figma", "figjam", "dev", "slides", "buzz"],
  permissions: ["currentuser", "activeusers", "fileusers", "payments", "teamlibrary"],
  capabilities: ["textreview", "codegen", "inspect", "vscode"],
};
const DOMAIN = /^(https?|wss?):\/\/(localhost|(\*\.)?([a-z0-9-]+\.)+[a-z]+)(:\d+)?(\/.*)?$/i;

function demand(condition, message) {
  if (!condition) throw new Error(`Manifest error: ${message}`);
}

function checkNetwork({ allowedDomains: allowed, devAllowedDomains = [], reasoning = "", ...unknown }) {
  demand(!Object.keys(unknown).length, `unexpected property in networkAccess: ${Object.keys(unknown)}`);
  demand(allowed?.length, "networkAccess.allowedDomains must not be empty");
  demand(new Set(allowed).size === allowed.length, "allowedDomains has duplicates");
  demand(!allowed.includes("none") || allowed.length === 1, "'none' cannot stand beside other domains");
  for (const domain of [...allowed, ...devAllowedDomains]) {
    demand(domain === "*" || domain === "none" || DOMAIN.test(domain), `'${domain}' must be a valid URL`);
  }
  demand(
    reasoning || !allowed.some((domain) => domain === "*" || domain.includes("localhost")),
    "reasoning is required",
  );
  demand(reasoning.length <= 1000, "reasoning is longer than 1000 characters");
}

function checkManifest(manifest, editor) {
  for (const key of Object.keys(manifest)) demand(KEYS.includes(key), `unexpected extra property: ${key}`);
  for (const key of ["name", "api", "main", "editorType"]) demand(manifest[key], `missing ${key}`);
  demand(manifest.api === "1.0.0", "api must be 1.0.0");
  demand(manifest.documentAccess === "dynamic-page", "documentAccess must be dynamic-page");
  for (const [key, known] of Object.entries(LISTS)) {
    for (const value of manifest[key] ?? []) demand(known.includes(value), `invalid ${key} '${value}'`);
  }
  const lists = (name) => manifest.editorType.includes(name);
  demand(!lists("dev") || !(lists("figjam") || lists("slides")), "dev cannot be combined with figjam or slides");
  demand(
    lists("dev") || (manifest.capabilities ?? []).every((name) => name === "textreview"),
    "capabilities need editorType dev",
  );
  demand(lists(editor), `The manifest editorType does not include "${editor}"`);
  demand(editor !== "dev" || manifest.capabilities?.length, "a Dev Mode plugin needs a capability");
  for (const button of manifest.relaunchButtons ?? [])
    demand(button.command && button.name, "a relaunch button needs command and name");
  if (manifest.networkAccess) checkNetwork(manifest.networkAccess);
}

/** Figma searches the raw text, comments and strings included (plugin-typings issue 36). */
function scanSource(code) {
  const hit = /\bimport\s*(\(|\/[/*])|<!--|-->/.exec(code);
  if (hit)
    throw new Error(`possible import expression rejected around line ${code.slice(0, hit.index).split("\n").length}`);
}

export function loadPlugin(home, editor) {
  const folder = path.join(home, "plugin", editor === "dev" ? "dev" : "");
  const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");
  const manifest = JSON.parse(read("manifest.json"));
  checkManifest(manifest, editor);
  const code = read(manifest.main);
  scanSource(code);
  const { allowedDomains = ["*"], devAllowedDomains = [] } = manifest.networkAccess ?? {};
  const domains = [...allowedDomains, ...devAllowedDomains].filter((domain) => domain !== "none");
  return { manifest, code, domains, html: manifest.ui ? read(manifest.ui) : "" };
}
