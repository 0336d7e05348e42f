// Runs the flat plan that Python makes of markup: names and fonts first, then the steps in order.

import { defineOp, opError, reportOf } from "../../core/ops.js";
import { shouldYield, yieldToEditor } from "../../core/pauses.js";
import { followStep, resolveNode } from "../../layers/nodes.js";
import { refusePendingDelete } from "../../layers/pending-deletes.js";
import { textPartOf } from "../../layers/text.js";
import { indexBelowFixed } from "../../layers/tree.js";
import { findComponent } from "../../lookup/catalogues.js";
import { DEFAULT_FONT, fontsBelow, fontsOfText, loadFontsIfPresent } from "../../lookup/fonts.js";
import { journalDelete } from "../../undo/irreversible.js";
import { journalOf, journalTouch } from "../../undo/journal.js";
import { catchUp, compareBeforeWrite } from "../../undo/pausing.js";
import { settleWrite, writeWarnings } from "../../set/check.js";
import { keepGridRows } from "../../set/grid.js";
import { refuseChangedPlaces, watchPlacesDuring } from "../../set/place-watches.js";
import { applyProps } from "../../set/setter.js";
import { fontsWrittenBy } from "../../set/text.js";
import { resolveProps } from "../../set/values.js";
import { readBeforeEdit } from "../../read/around.js";
import { LAYER_ADDRESS } from "../../lookup/destinations.js";
import { placeDiagram } from "./diagram.js";
import { cloneItem, dropModelItems, modelItemFor } from "./items.js";
import { keepInstances } from "./keep-instances.js";
import {
  FIGJAM_FONT,
  MADE_WITH_CONTENT,
  borrowPath,
  emptySlot,
  findDrawing,
  isOfFamily,
  keepPictureRatio,
  makeLayer,
  matchesOutline,
  overriddenLayer,
  reusedLayer,
} from "./makers.js";
import { isMoveStep, runMoves } from "./moves.js";
import { hasOwnOrder, parentOfTops } from "./pages.js";
import {
  attachLayer,
  coversSibling,
  enlargeSections,
  fitAroundChildren,
  followParent,
  parentOfStep,
  placeInFreeSpace,
} from "./place.js";
import { idsInCopies } from "../clone.js";
import { writeAsExpected } from "../edit-guard.js";
/** @import { Call } from "../../core/ops.js" */
/** @import { Lookup } from "../../layers/nodes.js" */
/** @import { Props } from "../../layers/properties.js" */
/** @import { AroundOptions } from "../../read/around.js" */
/** @import { Write } from "../../set/setter.js" */
/** @import { DiagramGrid } from "./diagram.js" */
/** @import { ModelItem } from "./items.js" */
/** @import { Outline } from "./makers.js" */
/** @import { Expectation } from "../edit-guard.js" */

const SHORT_BUILD = { steps: 2000, ms: 500 };

/** @typedef {number | string} PlanRef the index of an earlier step, or a layer's id */

/**
 * @typedef {object} PlanStep
 * @property {number} [line] in the markup; 0 for a step that comes from none
 * @property {string} [create] a key of LAYER_MAKERS
 * @property {any} [source] what that maker needs
 * @property {PlanRef} [target] the layer to change, if none is created
 * @property {string[]} [path] from there to a layer inside it
 * @property {Lookup} [lookup] from there to the layer of an instance that an element stands for
 * @property {string} [family] of the component that an inner instance should have, whichever variant
 * @property {Outline} [content] that a new instance's slot should have
 * @property {number} [at] the position that a layer of such content was read at
 * @property {[number, number]} [tableCell] from there to a cell
 * @property {PlanRef | null} [parent] null for the call's own parent
 * @property {PlanRef | null} [after] the sibling to follow; null to come first
 * @property {[number, number]} [cell] in the parent's grid
 * @property {Props} [props]
 * @property {number} [like] an earlier step, whose props this step has too, except where it gives its own
 * @property {number} [item] equal for subtrees that differ only in VARYING_PROPS, so that one can be cloned for another
 * @property {number} [size] of such an item: this step and those after it that make its layers
 * @property {number} [component] the step that makes its main component
 * @property {Record<string, number>} [links] the steps that names in its reactions or connector ends stand for
 * @property {{width: boolean, height: boolean, margin: number}} [fit] resize around the children
 * @property {[number, number]} [placedIn] the parent's size that the box was measured in, from which its constraints apply
 * @property {boolean} [ratio] give the picture its ratio again, at the size that it now fills
 * @property {"always" | "ifCovering"} [place] move to free space, unless auto layout places it
 * @property {DiagramGrid} [diagram] where the layers of earlier steps go
 * @property {string} [report] the name to give its id under
 * @property {boolean} [remove]
 * @property {boolean} [passing] a later step sets the same properties again, so this one is not read back
 */

/**
 * @typedef {object} PlanRun
 * @property {Call} call
 * @property {any} parent
 * @property {number | undefined} index where the next top layer goes
 * @property {boolean} isOnCanvas no parent was chosen
 * @property {Map<PlanRef, any>} layers
 * @property {Map<string, Vector>} freeSpace by parent
 * @property {Set<any>} reused steps whose layer came with a slot, and needs no making
 * @property {{parent: any, ids: string[], since: number} | null} siblings as last listed, with the run's changes since
 * @property {boolean} isForeign the markup was read in another file
 * @property {Set<string>} placed the layers moved to free space
 * @property {Map<any, Write>} pictures by step
 * @property {Array<{step: PlanStep, write: Write, line?: number}>} done the writes to read back
 * @property {Map<string, ModelItem>} models by parent and `item`
 * @property {Map<string, number | undefined>} overridden the line that stands for each layer of an instance
 * @property {string[]} notes of the current step
 * @property {number} [line] of the current step, for an error
 */

/**
 * @param {PlanStep[]} steps
 * @param {{parentId?: string, index?: number, warnings?: string[], edited?: string[], originals?: string[], expected?: Expectation[], before?: AroundOptions}} params
 * @param {Call} call
 */
async function runPlan(steps, params, call) {
  const parent = await parentOfTops(steps, params);
  refusePendingDelete(call, parent);
  /** @type {PlanRun} */
  const run = {
    call,
    parent,
    index: params.index === undefined ? indexBelowFixed(parent) : params.index,
    isOnCanvas: !params.parentId,
    layers: new Map(),
    freeSpace: new Map(),
    placed: new Set(),
    siblings: null,
    isForeign: false,
    reused: new Set(),
    pictures: new Map(),
    done: [],
    models: new Map(),
    overridden: new Map(),
    notes: [],
  };
  const { done } = run;
  const copies = params.originals && (await idsInCopies(params.originals, params.edited || []));
  /** @type {Props} */
  const extras = copies ? { copies } : {};
  const warnings = params.warnings || [];
  try {
    await resolvePlan(run, steps, copies);
    // That read can let the person edit, so it comes before the comparison.
    if (params.before) extras.before = await readBeforeEdit(params.edited || [], params.before, call);
    await writeAsExpected(params.expected || [], call, async () => {
      const isConversion = (params.expected || []).some(({ read }) => read.instances);
      const restoreInstances =
        isConversion && (await watchPlacesDuring(call, keepInstances(call, String(params.edited))));
      const isPauseDue = pauseTimer(call, steps.length);
      await runSteps(run, steps, isPauseDue);
      await settlePlan(run, steps.length, isPauseDue);
      if (restoreInstances) warnings.push(...(await restoreInstances()));
    });
  } catch (thrown) {
    if (!run.line) throw thrown; // the plan comes from no markup
    const report = reportOf(thrown);
    throw opError(report.code, `Line ${run.line}: ${report.message}`, report.hint, { line: run.line });
  }
  const outcome = params.edited ? editOutcome(steps, params.edited, run) : buildOutcome(done);
  return Object.assign(outcome, { names: namesMade(done) }, extras, writeWarnings(done, warnings, call));
}

/**
 * Looks up every layer and name, and loads the fonts, before the first write.
 * @param {PlanRun} run
 * @param {PlanStep[]} steps
 * @param {Record<string, string>} [copies] the layers to change in place of those that the steps name
 */
async function resolvePlan(run, steps, copies) {
  const { call, layers } = run;
  const fonts = new PlanFonts();
  for (const step of steps) {
    run.line = step.line;
    for (const ref of [step.target, step.parent, step.after]) {
      if (typeof ref !== "string" || layers.has(ref)) continue;
      layers.set(ref, await resolveNode(copies ? copies[ref] : ref));
      refusePendingDelete(call, layers.get(ref));
    }
    if (step.like !== undefined) step.props = Object.assign({}, steps[step.like].props, step.props);
    else await resolveStep(run, step, fonts);
    if (shouldYield(call)) await yieldToEditor(call, 0, steps.length);
  }
  await fonts.load();
}

/**
 * @param {PlanRun} run
 * @param {PlanStep[]} steps
 * @param {(at: number) => boolean} isPauseDue
 */
async function runSteps(run, steps, isPauseDue) {
  for (let at = 0; at < steps.length; at++) {
    const step = steps[at];
    run.line = step.line;
    refuseChangedPlaces(run.call);
    if (step.place || step.diagram) dropModelItems(run);
    const model = step.size && modelItemFor(run, step);
    if (model) {
      await cloneItem(run, model, steps, at);
      at += Number(step.size) - 1;
    } else if (isMoveStep(run, step)) {
      at += (await runMoves(run, steps, at)) - 1;
    } else {
      const write = await runStep(run, step, at);
      if (write && !step.passing) run.done.push({ step, write, line: step.line });
    }
    if (!isPauseDue(at)) continue;
    dropModelItems(run);
    await yieldToEditor(run.call, at, steps.length, true);
  }
  dropModelItems(run);
}

/**
 * Makes sections hold their new layers, and reads each write back.
 * @param {PlanRun} run
 * @param {number} count of steps
 * @param {(at: number) => boolean} isPauseDue
 */
async function settlePlan(run, count, isPauseDue) {
  for (const { step, write } of run.done) {
    const home = step.parent === null ? run.parent.id : step.parent;
    if (step.create !== "CONNECTOR" && typeof home === "string" && run.freeSpace.has(home))
      await enlargeSections(write);
  }
  const proven = new Set();
  for (const { step, write } of run.done) {
    run.line = step.line;
    if (step.parent === null && run.placed.has(write.node.id))
      Object.assign(write.props, { x: undefined, y: undefined });
    if (write.props.ratioLocked || write.props.numberOfFixedChildren) await compareBeforeWrite(run.call, write.node);
    settleWrite(write, proven);
    if (isPauseDue(count)) await yieldToEditor(run.call, count, count, true);
  }
}

/**
 * New layers are exported before a pause, and all of them again at the end of the call. So while some wait for their
 * export, a short build does not pause, and nor does a long one after its last step.
 * @param {Call} call
 * @param {number} count of steps
 * @returns {(at: number) => boolean} whether to pause after that step
 */
function pauseTimer(call, count) {
  const { unrecorded } = journalOf(call);
  const firstAt = count > SHORT_BUILD.steps ? 0 : Date.now() + SHORT_BUILD.ms;
  return (at) => shouldYield(call) && (!unrecorded.size || (at < count - 1 && Date.now() >= firstAt));
}

/**
 * @param {PlanRun} run
 * @param {PlanStep} step
 * @param {PlanFonts} fonts
 */
async function resolveStep(run, step, fonts) {
  step.props = step.props ? await resolveProps(step.props, run.call) : {};
  if (step.create === "VECTOR" && step.source) await borrowPath(run, step);
  if (step.create === "DRAWING") await findDrawing(run, step);
  await fonts.add(step.create || "", typeof step.target === "string" ? run.layers.get(step.target) : null, step.props);
}

/** @param {Array<{step: PlanStep, write: Write}>} done */
function buildOutcome(done) {
  const roots = done.filter(({ step }) => step.parent === null).map(({ write }) => write.node);
  const children =
    "children" in roots[0] ? roots[0].children.map((/** @type {BaseNode} */ child) => ({ id: child.id })) : [];
  return { id: roots[0].id, ids: roots.map((root) => root.id), children };
}

/**
 * @param {PlanStep[]} steps
 * @param {string[]} ids
 * @param {PlanRun} run
 */
function editOutcome(steps, ids, run) {
  const targets = (/** @type {(step: PlanStep) => any} */ test) => [
    ...new Set(steps.filter((step) => typeof step.target === "string" && test(step)).map((step) => step.target)),
  ];
  const changed = targets((step) => !step.remove && step.parent === undefined);
  const deleted = new Set(targets((step) => step.remove));
  const added = steps
    .map((step, at) => step.create && typeof step.parent === "string" && run.layers.get(at).id)
    .filter(Boolean);
  return {
    id: ids[0],
    ids,
    changed,
    added,
    moved: targets((step) => step.parent !== undefined && !deleted.has(step.target)),
    deleted: [...deleted],
  };
}

/**
 * @param {Array<{step: PlanStep, write: Write}>} done
 * @returns {Record<string, string | string[]>}
 */
function namesMade(done) {
  const names = Object.create(null);
  for (const { step, write } of done) {
    if (step.report === undefined) continue;
    const known = names[step.report];
    if (Array.isArray(known)) known.push(write.node.id);
    else names[step.report] = known ? [known, write.node.id] : write.node.id;
  }
  return names;
}

/** Gathers the fonts of many writes, to load them side by side. */
export class PlanFonts {
  constructor() {
    /** @type {Set<FontName>} */
    this.fonts = new Set();
    /** @type {Set<string>} */
    this.searched = new Set();
  }

  /**
   * @param {string} created the type of a new layer, or empty
   * @param {any} node an existing layer
   * @param {Props} props resolved
   */
  async add(created, node, props) {
    const text = node && textPartOf(node);
    /** @type {FontName[]} */
    let current = [];
    if (text) current = fontsOfText(text);
    else if (created === "TEXT") current = [DEFAULT_FONT];
    else if (["STICKY", "SHAPE_WITH_TEXT", "CONNECTOR", "TABLE"].includes(created)) current = [FIGJAM_FONT];
    if (current.length) for (const font of current.concat(await fontsWrittenBy(props, current))) this.fonts.add(font);
    for (const holder of [props.properties && node, props.component]) {
      if (!holder || this.searched.has(holder.id)) continue;
      this.searched.add(holder.id);
      for (const font of fontsBelow(holder)) this.fonts.add(font);
    }
  }

  /** A font that is missing fails later, at the write that needs it. */
  load() {
    return loadFontsIfPresent([...this.fonts]);
  }
}

/**
 * @param {PlanRun} run
 * @param {PlanStep} step
 * @param {number} at
 * @returns {Promise<Write | null>}
 */
async function runStep(run, step, at) {
  const { call, layers } = run;
  const props = /** @type {Props} */ (step.props);
  run.notes = [];
  if (step.diagram) {
    await catchUp(call);
    placeDiagram(run, step.diagram);
    return null;
  }
  if (step.ratio) {
    const picture = run.pictures.get(step.target);
    if (picture) await compareBeforeWrite(call, picture.node);
    if (picture && journalTouch(call, picture.node, "resize")) keepPictureRatio(picture);
    return null;
  }
  if (step.component !== undefined) props.component = layers.get(step.component);
  if (step.links) await resolveLinks(run, props, step.links);
  const isReused = run.reused.has(step.parent);
  const isMade = Boolean(step.create) && !isReused;
  if (step.source && step.source.holder !== undefined) await compareBeforeWrite(call, layers.get(step.source.holder));
  const isAbsolute = isMade && step.parent !== undefined && props.layoutPositioning === "ABSOLUTE";
  const dropAddedRows = isAbsolute && keepGridRows(parentOfStep(run, step));
  let node = layerOfStep(run, step, isReused);
  if (step.remove) {
    journalDelete(call, node);
    return null;
  }
  if (step.family && !(await isOfFamily(node, step.family))) props.component = await findComponent(step.family, call);
  if (isReused || (step.content && matchesOutline(node, step.content))) run.reused.add(at);
  else if (step.content) emptySlot(run, node, step.content);
  if (isMade && step.parent !== undefined && !hasOwnOrder(step.create)) node = await attachLayer(run, step, node);
  layers.set(at, node);
  // Figma may put off layout until it is asked, and constraints must not see the sizes from before.
  if (!isMade && props.constraints && typeof step.target === "number") void node.absoluteBoundingBox;
  if (step.placedIn) followParent(run, node, props, step.placedIn);
  const write = await applyProps(node, props, call, isMade && !MADE_WITH_CONTENT.includes(step.create));
  if (dropAddedRows) dropAddedRows();
  if (isMade && step.create === "RECTANGLE" && keepPictureRatio(write)) run.pictures.set(at, write);
  if (isMade && step.create === "VECTOR" && !props.vectorPaths) {
    write.notes.push("it has no path, so it draws nothing; figma_export gives the original as SVG");
  }
  if (step.fit) await compareBeforeWrite(call, node);
  fitAndPlace(run, step, node);
  write.notes.push(...run.notes);
  return write;
}

/**
 * Makes the step's layer, or finds it.
 * @param {PlanRun} run
 * @param {PlanStep} step
 * @param {boolean} isReused its parent is slot content that is kept
 */
function layerOfStep(run, step, isReused) {
  let node;
  if (isReused) node = reusedLayer(parentOfStep(run, step), step);
  else node = step.create ? makeLayer(run, step) : run.layers.get(/** @type {PlanRef} */ (step.target));
  for (const next of step.path || []) node = followStep(node, next, `${node.id}/${next}`);
  if (step.lookup) node = overriddenLayer(run, node, step);
  return step.tableCell ? node.cellAt(step.tableCell[0], step.tableCell[1]) : node;
}

/**
 * @param {PlanRun} run
 * @param {PlanStep} step
 * @param {SceneNode} node
 */
function fitAndPlace(run, { fit, place }, node) {
  if (fit && journalTouch(run.call, node, "resize")) fitAroundChildren(node, fit);
  if (place === "always" || (place && run.isOnCanvas && coversSibling(node))) {
    placeInFreeSpace(run, node);
    run.placed.add(node.id);
  }
}

/**
 * @param {PlanRun} run
 * @param {Props} props
 * @param {Record<string, number>} links
 */
async function resolveLinks(run, props, links) {
  /** @type {Props[]} */
  const actions = [].concat(
    ...[...(props.reactions || []), ...(props.onClick || [])].map((reaction) => reaction.actions || []),
  );
  for (const link of [props.connectorStart, props.connectorEnd, ...actions]) {
    for (const field of ["endpointNodeId", "destinationId"].filter((name) => link && link[name])) {
      const made = run.layers.get(links[link[field]]);
      if (made || field === "endpointNodeId" || LAYER_ADDRESS.test(link[field]))
        link[field] = (made || (await resolveNode(link[field]))).id;
    }
  }
}

defineOp("build", "write", (params, call) => {
  if (typeof params.plan === "string") return runPlan(JSON.parse(params.plan), params, call);
  throw opError("BAD_ARGUMENT", "A script cannot build markup.", "Call figma_build, or use helpers.createAutoLayout.");
});
