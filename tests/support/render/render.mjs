// Builds generated code with the real tools, opens it in Chromium and measures it.
// Reads {chromium, jobs} from stdin and prints one result for each job. See tests/support/render/__init__.py.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath, pathToFileURL } from "node:url";
import esbuild from "esbuild";
import { chromium } from "playwright-core";
import { compileScript, compileStyle, compileTemplate, parse } from "vue/compiler-sfc";
import { INTER_FILES } from "../inter.js";

const MODULES = fileURLToPath(new URL("node_modules", import.meta.url));

function failOn(errors) {
  if (errors.length) throw new Error(errors.join("\n"));
}

/** Compiles single-file components as a bundler's Vue plugin does. */
function vuePlugin() {
  const styles = new Map();
  return {
    name: "vue",
    setup(build) {
      build.onResolve({ filter: /\.vue\.css$/ }, (file) => ({ path: file.path, namespace: "vue" }));
      build.onLoad({ filter: /./, namespace: "vue" }, (file) => ({
        contents: styles.get(file.path),
        loader: "css",
        resolveDir: path.dirname(file.path),
      }));
      build.onLoad({ filter: /\.vue$/ }, ({ path: filename }) => {
        const { descriptor, errors } = parse(fs.readFileSync(filename, "utf8"), { filename });
        failOn(errors);
        const id = `data-v-${styles.size}`;
        const sheets = descriptor.styles.map(({ content, scoped }) =>
          compileStyle({ source: content, filename, id, scoped }),
        );
        failOn(sheets.flatMap((sheet) => sheet.errors));
        styles.set(`${filename}.css`, sheets.map((sheet) => sheet.code).join("\n"));
        const template = compileTemplate({ source: descriptor.template.content, filename, id });
        failOn(template.errors);
        const script = descriptor.scriptSetup
          ? compileScript(descriptor, { id, inlineTemplate: true, genDefaultAs: "component" }).content
          : `${template.code}\nconst component = { render };`;
        const ending = `import ${JSON.stringify(`${filename}.css`)}; component.__scopeId = "${id}";`;
        return { contents: `${script}\n${ending}\nexport default component;`, loader: "ts" };
      });
    },
  };
}

/** Gives the path of the HTML file to open. */
async function build(entry) {
  if (entry.endsWith(".html")) return entry;
  const source = path.dirname(entry);
  const site = `${source}-site`;
  const isReact = entry.endsWith(".tsx");
  const mount = isReact
    ? `import { createRoot } from "react-dom/client"; import { flushSync } from "react-dom";
       flushSync(() => createRoot(document.getElementById("app")).render(<Page />));`
    : `import { createApp } from "vue"; createApp(Page).mount("#app");`;
  await esbuild.build({
    stdin: { contents: `import Page from ${JSON.stringify(entry)}; ${mount}`, loader: "tsx", resolveDir: source },
    outfile: path.join(site, "page.js"),
    bundle: true,
    jsx: "automatic",
    nodePaths: [MODULES],
    // As Vite inlines small SVG files. A page that is opened from disk could load no mask from a file.
    loader: { ".svg": "dataurl", ".png": "file", ".jpg": "file" },
    define: {
      __VUE_OPTIONS_API__: "false",
      __VUE_PROD_DEVTOOLS__: "false",
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "false",
    },
    plugins: [vuePlugin()],
    logLevel: "silent",
  });
  let head = "<style>body { margin: 0 }</style>";
  if (isReact) {
    const tailwind = JSON.stringify(path.join(MODULES, "tailwindcss/index.css"));
    const input = `@import ${tailwind} source(${JSON.stringify(source)});`;
    const command = [path.join(MODULES, "@tailwindcss/cli/dist/index.mjs"), "-i", "-", "-o", "tailwind.css"];
    execFileSync(process.execPath, command, { cwd: site, input, stdio: "pipe" });
    head = '<link rel="stylesheet" href="tailwind.css">';
  }
  const body = '<link rel="stylesheet" href="page.css"><div id="app"></div><script src="page.js"></script>';
  fs.writeFileSync(path.join(site, "index.html"), `<!doctype html><meta charset="utf-8">${head}${body}`);
  return path.join(site, "index.html");
}

const INTER_FACES = Object.entries(INTER_FILES).map(([weight, file]) => [weight, pathToFileURL(file).href]);

/** Runs in the page. A face that is added to the document hides any Inter that the system has. */
async function loadInter(faces) {
  for (const [weight, address] of faces) {
    document.fonts.add(await new FontFace("Inter", `url("${address}")`, { weight }).load());
  }
}

/** Runs in the page. A face starts to load only once layout needs it. */
async function fontsInUse() {
  document.body.getBoundingClientRect();
  await document.fonts.ready;
}

function describeLayers() {
  const described = [...document.querySelectorAll("[data-node]")].map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const text = "placeholder" in element ? element.value || element.placeholder : element.textContent;
    return [element.dataset.node, { box: [x, y, width, height], tag: element.localName, text }];
  });
  return Object.fromEntries(described);
}

async function run(browser, { entry, views }) {
  const address = pathToFileURL(await build(entry)).href;
  const results = [];
  for (const { width, height, scale, picture, evaluate, fonts } of views) {
    const page = await browser.newPage({ viewport: { width, height }, deviceScaleFactor: scale });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && errors.push(message.text()));
    await page.route(/^https?:/, (route) => route.abort());
    await page.goto(address);
    await page.evaluate(loadInter, INTER_FACES);
    for (const file of fonts) await page.addStyleTag({ url: pathToFileURL(file).href });
    await page.evaluate(fontsInUse);
    await page.waitForFunction(() => [...document.images].every((image) => image.complete));
    const layers = await page.evaluate(describeLayers);
    const value = evaluate ? await page.evaluate(evaluate) : null;
    if (picture) await page.screenshot({ path: picture, fullPage: true });
    results.push({ layers, errors, value });
    await page.close();
  }
  return results;
}

const request = await json(process.stdin);
const browser = await chromium.launch({ executablePath: request.chromium, args: ["--disable-lcd-text"] });
try {
  const results = [];
  for (const job of request.jobs) results.push(await run(browser, job));
  process.stdout.write(JSON.stringify(results));
} finally {
  await browser.close();
}
