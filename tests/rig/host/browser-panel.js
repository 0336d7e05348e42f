// Runs ui.html in Chromium as Figma does: written into a data: frame, under the manifest's CSP (atlas 17, 3.1 and 4.2).
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { session, stats } from "../model/file.js";
import { options } from "../options.js";

// Light, then dark (D/css-variables).
const COLORS = {
  bg: ["#ffffff", "#2c2c2c"],
  "bg-secondary": ["#f5f5f5", "#383838"],
  "bg-tertiary": ["#e6e6e6", "#444444"],
  "bg-hover": ["#f5f5f5", "#383838"],
  "bg-selected": ["#e5f4ff", "#4a5878"],
  "bg-brand": ["#0d99ff", "#0c8ce9"],
  "bg-brand-hover": ["#007be5", "#0a6dc2"],
  "bg-danger": ["#f24822", "#e03e1a"],
  "bg-success": ["#14ae5c", "#198f51"],
  "bg-warning": ["#ffcd29", "#f3c11b"],
  border: ["#e6e6e6", "#444444"],
  "border-selected": ["#0d99ff", "#0c8ce9"],
  icon: ["#000000e5", "#ffffff"],
  text: ["#000000e5", "#ffffff"],
  "text-secondary": ["#00000080", "#ffffffb2"],
  "text-tertiary": ["#0000004d", "#ffffff66"],
  "text-onbrand": ["#ffffff", "#ffffff"],
  "text-brand": ["#007be5", "#7cc4f8"],
  "text-danger": ["#dc3412", "#fca397"],
  "text-success": ["#009951", "#79d297"],
  "text-warning": ["#b86200", "#f7d15f"],
};
const LOADER =
  "<script>onmessage = (event) => { onmessage = null; document.open(); document.write(event.data); document.close(); }</script>";

const executablePath = execFileSync("sh", [
  "-c",
  "command -v chromium || command -v chromium-browser || command -v google-chrome",
]);
// Figma grants plugin frames local network access (atlas 17, 3.1), which about:blank cannot do.
export const browser = await chromium.launch({
  executablePath: executablePath.toString().trim(),
  args: ["--disable-features=LocalNetworkAccessChecks"],
});

function themeCss(name) {
  const lines = Object.entries(COLORS).map(([key, pair]) => `--figma-color-${key}:${pair[name === "dark" ? 1 : 0]}`);
  return `:root{${lines.join(";")}}`;
}

// Playwright sends a Uint8Array whole, so messages cross as they are.
function mountFrame([loader, html]) {
  const frame = document.createElement("iframe");
  frame.style.cssText = "position:fixed;inset:0;width:100%;height:100%;border:0";
  frame.src = `data:text/html,${encodeURIComponent(loader)}`;
  addEventListener("message", ({ data }) => data && "pluginMessage" in data && window.toSandbox(data.pluginMessage));
  document.body.append(frame);
  return new Promise((resolve) => {
    frame.onload = () => {
      frame.onload = () => resolve();
      frame.contentWindow.postMessage(html, "*");
    };
  });
}

export class BrowserPanel {
  #open = true;
  #queue;
  #page;
  #frame;

  constructor(html, settings, domains, onMessage) {
    this.themed = settings.themeColors;
    this.#queue = this.#load(html, domains, onMessage);
    this.#watch();
  }

  async #load(html, domains, onMessage) {
    const page = (this.#page = await browser.newPage({ viewport: stats.window, deviceScaleFactor: 2 }));
    page.on("pageerror", (error) => stats.errors.push(`panel: ${error.stack}`));
    await page.exposeFunction("toSandbox", onMessage);
    const policy = `default-src data: blob: 'unsafe-inline' 'unsafe-eval' ${domains.join(" ")}`;
    await page.setContent(`<meta http-equiv="Content-Security-Policy" content="${policy}"><body></body>`);
    await page.evaluate(mountFrame, [LOADER, html]);
    this.#frame = page.frames()[1];
    await this.#applyTheme(session.theme);
  }

  #applyTheme(name) {
    if (!this.themed) return undefined;
    const apply = ([className, css]) => {
      document.documentElement.classList.remove("figma-light", "figma-dark");
      document.documentElement.classList.add(className);
      const style =
        document.getElementById("figma-style") ?? document.head.appendChild(document.createElement("style"));
      Object.assign(style, { id: "figma-style", textContent: css });
    };
    return this.#frame.evaluate(apply, [`figma-${name}`, themeCss(name)]);
  }

  #enqueue(step) {
    this.#queue = this.#queue.then(step).catch((error) => this.#open && stats.errors.push(`panel: ${error.stack}`));
    return this.#queue;
  }

  async #watch() {
    while (this.#open) {
      await this.answerPrompt();
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }

  async answerPrompt() {
    if (options.allow && !(await this.click("#allow-edits"))) await this.click("#allow-once");
  }

  post(data) {
    this.#enqueue(() => this.#page.evaluate((message) => frames[0].postMessage(message, "*"), data));
  }

  async evaluate(js) {
    await this.#queue;
    return this.#frame.evaluate(js);
  }

  async click(selector) {
    await this.#queue;
    const element = this.#frame.locator(selector).first();
    try {
      if (!(await element.isVisible())) return false;
      await element.click({ timeout: 2000 });
      return true;
    } catch {
      return false; // it went away meanwhile, or the panel closed
    }
  }

  /** A theme change also reaches the frame as a message that is not the plugin's (atlas 17, 3.2). */
  theme(name) {
    this.post({ figmaMessage: { type: "THEME" } });
    return this.#enqueue(() => this.#applyTheme(name));
  }

  resize(size) {
    this.#enqueue(() => this.#page.setViewportSize(size));
  }

  async press(key) {
    await this.#queue;
    if (!(await this.#frame.evaluate(() => document.hasFocus()))) await this.#page.focus("iframe");
    await this.#page.keyboard.press(key);
  }

  async drag(selector, dx, dy) {
    await this.#queue;
    const { mouse } = this.#page;
    const { x, y, width, height } = await this.#frame.locator(selector).boundingBox();
    await mouse.move(x + width / 2, y + height / 2);
    await mouse.down();
    await mouse.move(x + width / 2 + dx, y + height / 2 + dy, { steps: 4 });
    await mouse.up();
  }

  async screenshot(path) {
    await this.#queue;
    await this.#page.screenshot({ path });
  }

  close() {
    this.#open = false;
    return this.#enqueue(async () => {
      if (!options.silent_close) await this.#page.evaluate(() => document.querySelector("iframe").remove());
      await this.#page.context().close();
    });
  }
}
