// The simulated person edits through the same facade as the plugin, in Node's own engine.
import vm from "node:vm";
import { file, library, session } from "../model/file.js";
import { commit, hasPendingEdits, unrecorded } from "../model/history.js";
import { createPage } from "../model/tree.js";
import { options } from "../options.js";
import { createBridge } from "./bridge.js";
import { createFacade } from "./facade.js";

function facadeFor(actor) {
  const bridge = createBridge(actor, {
    invoke: (...values) => facade.invoke(...values),
    settle: (...values) => facade.settle(...values),
  });
  const facade = vm.runInThisContext(`(${createFacade})`, "facade")(
    bridge.call,
    (buffer) => bridge.putBytes(new Uint8Array(buffer)),
    bridge.takeBytes,
  );
  return facade.figma;
}

const facades = {};
const run = (actor, js) =>
  vm.runInThisContext(`(async (figma) => {"use strict";${js}\n})`, actor)((facades[actor] ??= facadeFor(actor)));

export async function runAsPerson(js) {
  const merges = options.person_edit === "merge" && hasPendingEdits();
  if (!merges) commit();
  try {
    return await run("person", js);
  } finally {
    if (!merges) commit();
  }
}

export const runAsCollaborator = (js) => unrecorded(() => run("collaborator", js));

export function runAsPublisher(js, name) {
  return unrecorded(async () => {
    const page = file.currentPage;
    session.publishing = name;
    file.currentPage = library.page ??= createPage({ remote: true });
    try {
      return await run("person", js);
    } finally {
      session.publishing = null;
      file.currentPage = page;
    }
  });
}
