// `figma` itself, with its panel, viewport, events and undo.
import { createRequire } from "node:module";
import { solid } from "../model/defaults.js";
import { listen, signal, unlisten } from "../model/events.js";
import {
  byPlugin,
  demand,
  file,
  fromKeys,
  Handle,
  mapValues,
  MIXED,
  NOOP,
  session,
  stats,
  words,
} from "../model/file.js";
import { absoluteBox, union } from "../model/geometry.js";
import { commit, triggerUndo } from "../model/history.js";
import { settleAll } from "../model/layout.js";
import { options } from "../options.js";
import { demandInteger, demandPermission, demandRange, later } from "./common.js";

export const figma = new Handle("PluginAPI", "figma");
const KINDS = {
  ui: "UIAPI",
  util: "UtilAPI",
  viewport: "ViewportAPI",
  variables: "VariablesAPI",
  teamLibrary: "TeamLibraryAPI",
  clientStorage: "ClientStorageAPI",
  annotations: "AnnotationsAPI",
};
const parts = fromKeys(Object.keys(KINDS), (name) => new Handle(KINDS[name], name));
const USER = { id: "1001", name: "Test user", photoUrl: null, color: "#0d99ff", sessionId: 1 };
const SCREEN = { width: 1200, height: 800 };
// Two names for one setting, which only Slides has (T:slidesView, T:canvasView).
const VIEWS = { __proto__: null, slidesView: "single-slide", canvasView: "single-asset" };
let showsOneSlide = false;

export const listening = (ownerOf, check = () => {}) => ({
  on: (target, type, callback) => (check(target, type), listen(ownerOf(target), type, callback)),
  once: (target, type, callback) => (check(target, type), listen(ownerOf(target), type, callback, true)),
  off: (target, type, callback) => unlisten(ownerOf(target), type, callback),
});

function checkEvent(_, type) {
  demand(
    type !== "documentchange" || session.run.allPagesLoaded,
    "Cannot register documentchange handler in incremental mode. Call figma.loadAllPagesAsync() first.",
  );
}

/** The undo calls are refused in Dev Mode too (atlas 17, 6). */
const demandEditable = (name) => demand(file.editor !== "dev", `Can't call "${name}" in read-only mode`);

export function goToPage(page) {
  demand(!page.removed && !page.remote, "Cannot switch to a page that is not in the document");
  session.run.pages.add(page);
  if (page === file.currentPage) return;
  file.currentPage = page;
  signal("currentpagechange");
  signal("selectionchange");
}

function saveVersion(_, title, description) {
  demandEditable("saveVersionHistoryAsync");
  demand(title, "The title must be a non-empty string");
  stats.versions.push({ title, description });
  return later(() => (options.version_result === "null" ? null : { id: String(1000 + stats.versions.length) }));
}

function panel() {
  demand(session.run.panel, "No UI to send a message to");
  return session.run.panel;
}

function checkMessage(value) {
  demand(typeof value !== "function", "Cannot unwrap function");
  if (value instanceof Handle) return { id: value.id };
  if (Array.isArray(value)) return value.map(checkMessage);
  return value?.constructor === Object ? fromKeys(Object.keys(value), (key) => checkMessage(value[key])) : value;
}

/** T:UtilAPI takes CSS hex, rgb(), hsl() and lab() strings, but no colour names. */
function rgba(color) {
  if (typeof color !== "string") return { r: color.r, g: color.g, b: color.b, a: color.a ?? 1 };
  const parsed = /^(#|\w+\()/.test(color) && createRequire(import.meta.url)("culori/require").rgb(color);
  demand(parsed, `Invalid color string: ${color}`);
  return { r: parsed.r, g: parsed.g, b: parsed.b, a: parsed.alpha ?? 1 };
}

function viewBounds() {
  const { center, zoom } = file.viewport;
  const [width, height] = [SCREEN.width / zoom, SCREEN.height / zoom];
  return { x: center.x - width / 2, y: center.y - height / 2, width, height };
}

export const members = {
  figma: {
    get: {
      ...fromKeys(Object.keys(parts), (name) => () => parts[name]),
      ...fromKeys(words("widgetId timer textreview vscode devResources"), () => () => undefined),
      teamLibrary: () => (demandPermission("teamlibrary"), parts.teamLibrary),
      currentUser: () => (demandPermission("currentuser"), USER),
      apiVersion: () => "1.0.0",
      command: () => "",
      editorType: () => file.editor,
      mode: () => (file.editor === "dev" ? "inspect" : "default"),
      pluginId: () => session.run.manifest.id,
      fileKey: () => (!byPlugin() || session.run.manifest.enablePrivatePluginApi ? file.key : undefined),
      mixed: () => MIXED,
      root: () => file.root,
      currentPage: () => file.currentPage,
      skipInvisibleInstanceChildren: () => session.run.skipInvisible,
    },
    adjust: {
      skipInvisibleInstanceChildren: (_, value) => void (session.run.skipInvisible = value),
      currentPage(_, page) {
        demand(!byPlugin(), "Cannot call with documentAccess: dynamic-page. Use figma.setCurrentPageAsync instead.");
        goToPage(page);
      },
    },
    ask: {
      ...listening(() => "figma", checkEvent),
      setCurrentPageAsync: (_, page) =>
        byPlugin() && !session.run.pages.has(page) ? later(() => goToPage(page)) : goToPage(page),
      loadAllPagesAsync: () => (byPlugin() ? later(() => void (session.run.allPagesLoaded = true)) : undefined),
      showUI: (_, html, settings = {}) => session.run.showPanel(html, settings),
      closePlugin: () => void setImmediate((run) => run.close(), session.run),
      notify(_, message, settings) {
        stats.toasts.push({ message: message.slice(0, 100), error: Boolean(settings?.error) });
        return { cancel: NOOP };
      },
      commitUndo() {
        demandEditable("commitUndo");
        if (options.commit_undo) commit();
      },
      triggerUndo() {
        demandEditable("triggerUndo");
        if (options.undo_delay) setTimeout(triggerUndo, options.undo_delay);
        else triggerUndo();
      },
      saveVersionHistoryAsync: saveVersion,
      base64Encode: (_, bytes) => Buffer.from(bytes).toString("base64"),
      base64Decode: (_, text) => new Uint8Array(Buffer.from(text, "base64")),
    },
  },
  ui: {
    get: { onmessage: () => session.run.onmessage },
    adjust: { onmessage: (_, callback) => void (session.run.onmessage = callback) },
    ask: {
      ...listening(() => "ui"),
      postMessage: (_, message) => void (panel() && session.run.post(checkMessage(message))),
      show: () => void panel(),
      hide: () => void panel(),
      close: () => void session.run.closePanel(),
      resize(_, width, height) {
        demandInteger("width", width, 1);
        demandInteger("height", height, 1);
        panel().resize((stats.window = { width: Math.max(70, width), height }));
      },
    },
  },
  viewport: {
    guard: (_, name) =>
      demand(!(name in VIEWS) || file.editor === "slides", "This API is only available in Figma Slides"),
    get: {
      center: () => file.viewport.center,
      zoom: () => file.viewport.zoom,
      bounds: viewBounds,
      ...mapValues(VIEWS, (single) => () => (showsOneSlide ? single : "grid")),
    },
    adjust: {
      ...mapValues(VIEWS, (single) => (_, view) => void (showsOneSlide = view === single)),
      center: (_, center) => void (file.viewport.center = center),
      zoom(_, zoom) {
        demandRange("zoom", zoom, 0.01);
        file.viewport.zoom = Math.min(256, zoom);
      },
    },
    ask: {
      scrollAndZoomIntoView(_, layers) {
        settleAll();
        const box = union(layers.filter((layer) => layer.has("x")).map(absoluteBox));
        if (!box) return;
        const zoom = Math.min(256, SCREEN.width / box.width, SCREEN.height / box.height) * 0.9;
        file.viewport = { center: { x: box.x + box.width / 2, y: box.y + box.height / 2 }, zoom };
      },
    },
  },
  util: {
    ask: {
      rgba: (_, color, alpha) => ({ ...rgba(color), ...(alpha !== undefined && { a: alpha }) }),
      rgb: (_, color) => ({ ...rgba(color), a: undefined }),
      solidPaint(_, color, overrides) {
        const { a, ...rgb } = rgba(color);
        return { ...solid(0), opacity: a, ...overrides, color: rgb };
      },
    },
  },
  annotations: { ask: { getAnnotationCategoriesAsync: () => [], getAnnotationCategoryByIdAsync: () => null } },
};
