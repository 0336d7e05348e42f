// One run of the plugin: its sandbox, its panel, and the messages between them.
import { emit, forgetListeners } from "../model/events.js";
import { file, session, stats } from "../model/file.js";
import { commit } from "../model/history.js";
import { forgetCalls, noteMessage } from "./pace.js";
import { Sandbox } from "./sandbox.js";

export class PluginRun {
  fonts = new Set();
  pages = new Set([file.currentPage]);
  allPagesLoaded = false;
  skipInvisible = file.editor === "dev";
  panel = null;
  hasWaitedForFont = false;
  onmessage = undefined;
  #closed = false;

  /** `source` comes from `loadPlugin`; `Panel` is the class that hosts ui.html. */
  constructor(source, Panel) {
    Object.assign(this, source, { Panel });
    session.run = this;
    this.sandbox = new Sandbox(source.html);
    this.sandbox.start(source.code);
    emit("figma", "run", { command: "" });
  }

  showPanel(html, settings) {
    this.closePanel();
    stats.window = { width: settings.width ?? 300, height: settings.height ?? 200 };
    const panel = new this.Panel(html, settings, this.domains, (message) => {
      if (this.panel !== panel) return;
      stats.yields++;
      noteMessage(message);
      this.onmessage?.(message, { origin: "null" });
      emit("ui", "message", message, { origin: "null" });
    });
    this.panel = panel;
  }

  post(message) {
    this.panel.post({ pluginMessage: message, pluginId: this.manifest.id });
    noteMessage(message);
  }

  closePanel() {
    const closing = this.panel?.close();
    this.panel = null;
    return closing;
  }

  /** Closing commits the plugin's edits (atlas 17, 2.3). */
  close() {
    if (this.#closed) return undefined;
    this.#closed = true;
    emit("figma", "close");
    this.sandbox.close();
    forgetListeners();
    forgetCalls();
    commit();
    return this.closePanel();
  }
}
