// Runs ui.html in Node against a light DOM. The frame is no secure context: no crypto.subtle, no storage.
import vm from "node:vm";
import { parseHTML } from "linkedom";
import { omit, session, stats } from "../model/file.js";
import { options } from "../options.js";
import { createFetch } from "./light-fetch.js";
import { createTimers } from "./timers.js";

// Shared with the frame so that `instanceof` holds for what fetch and messages bring in.
const SHARED =
  `Uint8Array ArrayBuffer TypeError TextEncoder TextDecoder URL URLSearchParams Blob AbortController AbortSignal
  DOMException performance structuredClone queueMicrotask atob btoa`.split(/\s+/);
const isShown = (element) => Boolean(element) && !element.closest("[hidden]");

export class LightPanel {
  #timers = createTimers();
  #open = true;
  #network;
  #dom;
  #events;
  #window;
  #watcher;

  constructor(html, settings, domains, onMessage) {
    const page = /<body[\s>]/i.test(html) ? html : `<body>${html}</body>`;
    this.#dom = parseHTML(/<html[\s>]/i.test(page) ? page : `<html>${page}</html>`);
    const { document, Event, CustomEvent, MutationObserver, HTMLElement, Element } = this.#dom;
    this.#events = document.createElement("div");
    this.#network = createFetch(domains, (blockedURI) =>
      this.#dispatch(document, "securitypolicyviolation", { blockedURI }),
    );
    const timers = omit(this.#timers, "clearAll", "hasten", "nextIn");
    const postMessage = (data, target) => {
      if (target !== "*" || !data || !("pluginMessage" in data)) return;
      const message = structuredClone(data.pluginMessage);
      setImmediate(() => this.#open && onMessage(message));
    };
    const log = (...values) => stats.logs.push(`panel: ${values.join(" ")}`);
    this.#window = vm.createContext({
      ...Object.fromEntries(SHARED.map((name) => [name, globalThis[name]])),
      ...{ document, Event, CustomEvent, MutationObserver, HTMLElement, Element, ...timers },
      fetch: this.#network.fetch,
      parent: { postMessage },
      crypto: { getRandomValues: (array) => crypto.getRandomValues(array) },
      console: { log, info: log, warn: log, error: log, debug: log },
      navigator: { userAgent: "rig", platform: "" },
      origin: "null",
      isSecureContext: false,
      innerWidth: stats.window.width,
      innerHeight: stats.window.height,
      requestAnimationFrame: (callback) => timers.setTimeout(() => callback(performance.now()), 16),
      cancelAnimationFrame: timers.clearTimeout,
      addEventListener: (...values) => this.#events.addEventListener(...values),
      removeEventListener: (...values) => this.#events.removeEventListener(...values),
      get localStorage() {
        throw new DOMException("Storage is disabled inside 'data:' URLs.", "SecurityError");
      },
    });
    vm.runInContext("globalThis.window = globalThis.self = globalThis", this.#window);
    this.themed = settings.themeColors;
    this.theme(session.theme);
    this.#watcher = setInterval(() => this.answerPrompt(), 10);
    this.loaded = new Promise((resolve) => setImmediate(() => resolve(this.#load())));
  }

  #load() {
    if (!this.#open) return;
    for (const script of this.#dom.document.querySelectorAll("script:not([type$='json'])")) {
      vm.runInContext(script.textContent, this.#window, "ui.html");
    }
    this.#dispatch(this.#dom.document, "DOMContentLoaded");
    this.#dispatch(this.#events, "load");
  }

  #dispatch(target, type, fields = {}) {
    const event = Object.assign(new this.#dom.Event(type, { bubbles: true }), fields);
    target.dispatchEvent(event);
    if (target === this.#events) this.#window[`on${type}`]?.(event);
  }

  answerPrompt() {
    if (!options.allow) return;
    const buttons = ["allow-edits", "allow-once"].map((id) => this.#dom.document.getElementById(id));
    const button = buttons.find(isShown);
    if (button) this.#dispatch(button, "click", { isTrusted: true });
  }

  /** Messages arrive only once the sandbox has yielded (cursor-talk-to-figma-mcp issue 149). */
  post(data) {
    setImmediate(() => this.#open && this.#dispatch(this.#events, "message", { data, source: this.#window.parent }));
  }

  async evaluate(js) {
    await this.loaded;
    return vm.runInContext(js, this.#window);
  }

  async click(selector) {
    const element = this.#dom.document.querySelector(selector);
    if (!isShown(element) || element.hasAttribute("disabled")) return false;
    const isChoice = ["checkbox", "radio"].includes(element.getAttribute("type"));
    if (isChoice) element.checked = element.getAttribute("type") === "radio" || !element.checked;
    for (const type of isChoice ? ["click", "input", "change"] : ["click"])
      this.#dispatch(element, type, { isTrusted: true });
    return true;
  }

  theme(name) {
    if (this.themed) this.#dom.document.documentElement.className = `figma-${name}`;
  }

  resize({ width, height }) {
    Object.assign(this.#window, { innerWidth: width, innerHeight: height });
  }

  close() {
    if (!options.silent_close) this.#dispatch(this.#events, "pagehide");
    this.#open = false;
    clearInterval(this.#watcher);
    this.#timers.clearAll();
    this.#network.close();
  }
}
