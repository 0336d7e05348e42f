// The rig's process: answers the requests of tests/rig/__init__.py, one JSON line each.
import { randomBytes } from "node:crypto";
import readline from "node:readline";
import { dump } from "./formats/dump.js";
import { openFiles } from "./formats/open.js";
import { loadPlugin } from "./host/manifest.js";
import { noteActivity, noteClient, passTime } from "./host/pace.js";
import { runAsCollaborator, runAsPerson, runAsPublisher } from "./host/person.js";
import { PluginRun } from "./host/plugin.js";
import { types } from "./host/typings.js";
import { deliverEvents, rescheduleEvents } from "./model/events.js";
import { file, resetStats, session, stats } from "./model/file.js";
import { commit, undo, undoDepth, unrecorded } from "./model/history.js";
import { configure, options } from "./options.js";

const NO_PLUGIN = {
  code: "",
  html: "",
  domains: [],
  manifest: { id: "rig", permissions: ["currentuser", "teamlibrary"] },
};
// A test that repeats one of these is waiting for something.
const POLLS = new Set(["plugin", "panel", "stats"]);
let home, Panel, browser;

function panel() {
  if (!session.run.panel) throw new Error("the plugin shows no panel");
  return session.run.panel;
}

function browserPanel() {
  if (!browser) throw new Error("this needs browser=True");
  return panel();
}

async function until(condition, seconds, what) {
  const deadline = seconds === null ? Infinity : Date.now() + seconds * 1000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`${what} in ${seconds} s. Errors: ${stats.errors.join("\n") || "none"}`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

const startPlugin = () => void new PluginRun(home ? loadPlugin(home, file.editor) : NO_PLUGIN, Panel);

const requests = {
  async start(settings) {
    configure(settings.options);
    for (const name of options.slide_tables ? ["createTable", "createShapeWithText"] : [])
      types.PluginAPI.members[name].editors.push("slides");
    if (options.table_children) types.TableNode.members.children = types.FrameNode.members.children;
    home = settings.home;
    Object.assign(file, {
      name: settings.name,
      editor: settings.editor,
      key: settings.key ?? randomBytes(11).toString("hex"),
    });
    await unrecorded(() => openFiles(settings.open));
    if (settings.browser) ({ BrowserPanel: Panel, browser } = await import("./host/browser-panel.js"));
    else if (home) ({ LightPanel: Panel } = await import("./host/light-panel.js"));
    startPlugin();
    return file.key;
  },
  async waitConnected({ seconds }) {
    const connected = () => session.run.panel?.evaluate("document.body.dataset.link === 'connected'");
    await until(connected, seconds, "the plugin did not connect");
    await panel().answerPrompt();
  },
  async restartPlugin() {
    await session.run.close();
    startPlugin();
  },
  closePlugin: async () => void (await session.run.close()),
  person: ({ js, remote }) => (remote ? runAsCollaborator(js) : runAsPerson(js)),
  plugin: ({ js }) => session.run.sandbox.run(js),
  publish: ({ js, library }) => runAsPublisher(js, library),
  dump,
  undo() {
    session.actor = "person";
    commit();
    undo();
  },
  undoDepth,
  configure(request) {
    configure(request.options);
    if (["background", "event_delay", "shuffle_events"].some((name) => name in request.options)) rescheduleEvents();
    if (request.options.hold_events === false) deliverEvents();
  },
  async passTime({ time }) {
    passTime(time);
    await new Promise((resolve) => setTimeout(resolve, 1));
  },
  flushEvents: deliverEvents,
  failAt: ({ n }) => void (session.failAt = n),
  stats({ reset }) {
    const counted = { ...stats };
    if (reset) resetStats();
    return counted;
  },
  click: ({ selector }) => until(() => panel().click(selector), 5, `${selector} was not shown`),
  panel: ({ js }) => panel().evaluate(js),
  screenshot: ({ path }) => browserPanel().screenshot(path),
  keys: ({ key }) => browserPanel().press(key),
  drag: ({ selector, dx, dy }) => browserPanel().drag(selector, dx, dy),
  theme: async ({ name }) => void (await panel().theme((session.theme = name))),
};

async function answer(line) {
  const request = JSON.parse(line);
  if ("client_waits" in request) return noteClient(request.client_waits);
  let reply;
  try {
    reply = JSON.stringify({ value: await requests[request.request](request) });
  } catch (error) {
    reply = JSON.stringify({ error: String(error?.stack ?? error) });
  }
  if (!POLLS.has(request.request)) noteActivity();
  return void process.stdout.write(`${reply}\n`);
}

// A browser reports a page's uncaught errors and carries on.
function report(error) {
  stats.errors.push(String(error?.stack ?? error));
  console.error("rig: uncaught", error);
}

process.on("uncaughtException", report).on("unhandledRejection", report);
readline
  .createInterface({ input: process.stdin })
  .on("line", answer)
  .on("close", async () => {
    await session.run?.close();
    await browser?.close();
    // Long enough for the panel's last keepalive request to leave.
    setTimeout(() => process.exit(0), 30);
  });
