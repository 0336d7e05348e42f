// Tells the plugin's change events from the person's. Events come in order, but late and merged,
// so an edit is matched with what calls have touched, and never with the time of its arrival.

/**
 * A stretch of the plugin's own edits: a call, or an undo.
 * @typedef {object} Episode
 * @property {string} agent
 * @property {Map<string, Touch>} touched
 * @property {Map<string, Print>} prints taken at its end
 * @property {Map<string, Marker>} since by id or `insideOf` it, from when on it answers for a layer that was there before
 * @property {Map<any, Marker>} around the outermost layers in which its writes may have moved others
 * @property {Map<string, Print>} printsAround of the layers in those
 * @property {Set<string>} changedBefore its layers that had unreported edits when it began
 * @property {number} endedAt 0 while it runs
 * @property {number} lag how long after its end the last events came
 * @property {Set<string>} heard the layers of which events came since it began, all taken for the plugin's own
 * @property {Set<string>} heardOfOwn those of them whose events told of more than auto layout's moves
 * @property {boolean} wroteSource it changed a main component, a style or a variable, which other layers follow
 * @property {() => boolean} isQuiet whether all that it has done so far has been reported
 * @property {string} doubt why Figma's undo must not be used on it
 */

const GEOMETRY_CHANGES = ["x", "y", "width", "height", "relativeTransform"];

/**
 * All that a simple write can be reported as.
 * @type {Record<string, string[]>}
 */
const CHANGES_OF_WRITE = {
  name: ["name", "autoRename"],
  autoRename: ["name", "autoRename"],
  visible: ["visible"],
  locked: ["locked"],
  opacity: ["opacity"],
  fills: ["fills", "fillStyleId", "backgrounds", "backgroundStyleId", "styledTextSegments", "segments"],
  strokes: ["strokes", "strokeStyleId"],
  effects: ["effects", "effectStyleId"],
  x: ["x", "relativeTransform"],
  y: ["y", "relativeTransform"],
  children: GEOMETRY_CHANGES,
};
/** Writes that can change how a layer looks or what it is called, without saying so. */
const SWEEPING_WRITE = /\*|Style|Bound|Mode(s|For)|haracters|Range|Propert|omponent|Overrides|backgrounds|autoRename/;
/** Writes that can change the layers inside. */
const INWARD_WRITE =
  /\*|resize|scale|^layout(?!Grids)|parent|rotation|Transform|Mode(s|For)|Propert|omponent|Overrides/;
const MOST_EPISODES = 120;
const MOST_PRINTED_IN_FULL = 50;
const MOST_PRINTED_AROUND = 300;

/** Deliveries of events about layers. An edit made before one began is reported once it has ended. */
const DELIVERIES = { begun: 0, ended: 0 };

/** @type {Episode[]} oldest first */
let episodes = [];
/** Those whose events may still come. Layers and styles are reported apart. */
const AWAITING_EVENTS = {
  layers: /** @type {Set<Episode>} */ (new Set()),
  styles: /** @type {Set<Episode>} */ (new Set()),
};
/** @type {Set<string>} pages that were being listened to before the person could edit them */
const PAGES_IN_USE = new Set();

/**
 * @param {string} agent
 * @param {Map<string, Touch>} touched
 * @returns {Episode}
 */
function beginEpisode(agent, touched) {
  const episode = {
    agent,
    touched,
    prints: new Map(),
    since: new Map(),
    around: new Map(),
    printsAround: new Map(),
    changedBefore: new Set(),
    endedAt: 0,
    lag: 0,
    heard: new Set(),
    heardOfOwn: new Set(),
    wroteSource: false,
    isQuiet: () => false,
    doubt: "",
  };
  episodes.push(episode);
  AWAITING_EVENTS.layers.add(episode);
  AWAITING_EVENTS.styles.add(episode);
  if (episodes.length > MOST_EPISODES) dropEpisode(episodes[0]);
  usePage(figma.currentPage);
  return episode;
}

/** @param {Episode} episode */
async function endEpisode(episode) {
  const awaiting = [...AWAITING_EVENTS.layers, ...AWAITING_EVENTS.styles];
  const isSmall = episode.touched.size <= MOST_PRINTED_IN_FULL;
  const needsAll = (/** @type {string} */ id) => isSmall || awaiting.some(({ prints }) => prints.has(id));
  try {
    for (const [id, print] of await takePrints(episode.touched, needsAll)) episode.prints.set(id, print);
    for (const [flow] of episode.doubt ? [] : smallFlows(episode.around)) {
      if (!episode.touched.has(flow.id) || !reachesInside(/** @type {Touch} */ (episode.touched.get(flow.id))))
        await addTreePrints(flow, episode.printsAround);
      episode.printsAround.set(
        flow.id,
        episode.prints.get(flow.id) || printOfThing(flow, PRINTED_PROPERTIES, new Map()),
      );
    }
  } catch (thrown) {
    episode.doubt = `its result could not be recorded (${reportOf(thrown).message})`;
  }
  episode.endedAt = Date.now();
  if (![...episode.touched.keys()].some(isStyleId)) AWAITING_EVENTS.styles.delete(episode);
  if (!episode.touched.size) dropEpisode(episode);
}

/**
 * Without prints of the others, undo is only more wary.
 * @param {Episode["around"]} around
 */
function smallFlows(around) {
  let room = MOST_PRINTED_AROUND;
  return [...around].filter(([flow]) => room > 0 && !isGone(flow) && (room -= 10 + layersInside(flow).length) >= 0);
}

/** @param {Episode} episode */
function dropEpisode(episode) {
  episode.doubt = episode.doubt || "it is too long ago";
  episodes = episodes.filter((other) => other !== episode);
  AWAITING_EVENTS.layers.delete(episode);
  AWAITING_EVENTS.styles.delete(episode);
}

/**
 * Something unknown now lies on the undo stack, above or within every call so far.
 * @param {string} reason
 */
function doubtEpisodes(reason) {
  for (const episode of episodes) {
    episode.doubt = episode.doubt || reason;
    if (!AWAITING_EVENTS.layers.has(episode) && !AWAITING_EVENTS.styles.has(episode)) {
      episode.prints = new Map();
      episode.printsAround = new Map();
      episode.touched = new Map();
      dropEpisode(episode);
    }
  }
}

/** @param {PageNode} page */
function usePage(page) {
  watchPage(page);
  PAGES_IN_USE.add(page.id);
}

/** @param {string} id */
function isStyleId(id) {
  return id.startsWith("S:");
}

/** @param {string} id of a variable or a collection */
function isVariableId(id) {
  return id.startsWith("Variable");
}

/**
 * @param {Set<string>} writes
 * @returns {string[] | null} null unless all of them are simple
 */
function onlyChangesOf(writes) {
  const names = [];
  for (const write of writes) {
    if (!Array.isArray(CHANGES_OF_WRITE[write])) return null;
    names.push(...CHANGES_OF_WRITE[write]);
  }
  return names;
}

/** @param {Touch} touch */
function reachesInside({ thing, writes }) {
  if (!("children" in thing) || isPageOrDocument(thing)) return false;
  if (isShapedByChildren(thing) && (writes.has("x") || writes.has("y"))) return true;
  return writes.has("*") || [...writes].some((write) => INWARD_WRITE.test(write));
}

/**
 * @param {Set<string>} writes
 * @param {string} property as an event names it
 */
function mayCause(writes, property) {
  if (writes.has("*") || writes.has(property)) return true;
  const only = onlyChangesOf(writes);
  if (only) return only.includes(property);
  const isLook = PLAIN_PROPERTIES.includes(property) && !GEOMETRY_CHANGES.includes(property);
  return !(isLook || property === "characters") || [...writes].some((write) => SWEEPING_WRITE.test(write));
}

/**
 * @param {Episode} episode
 * @param {Edit} edit
 * @returns {Array<Set<string>>} its writes to that layer, and those around it that reach inside
 */
function writesReaching({ touched, prints, printsAround, since, endedAt }, { id, node, kind }) {
  const own = touched.get(id);
  // A move to another page is reported as a creation there.
  if (kind === "create" && own && own.wasThere && !own.writes.has("parent")) return [];
  if (own && own.writes.has("*")) return [own.writes];
  const reaching = own ? [own.writes] : [];
  if (!node) {
    const instance = /^I([^;]+)/.exec(id);
    const wasInside = prints.has(id) || (instance && (touched.has(instance[1]) || prints.has(instance[1])));
    return wasInside && !own ? [new Set(["*"])] : reaching;
  }
  if (!("parent" in node)) return reaching;
  for (let at = node.parent; at; at = at.parent) {
    const outer = touched.get(at.id);
    if (outer && reachesInside(outer)) reaching.push(outer.writes);
  }
  const isCompared = endedAt ? printsAround.has(id) || prints.has(id) : since.has(id);
  if (isCompared && flowingGroupAround(node.parent)) reaching.push(new Set(["x", "y"]));
  if (isCompared && followsParentSize(node)) reaching.push(new Set(["children"]));
  return reaching;
}

/**
 * Auto layout may resize a frame that no write touched, and its children then move by their constraints.
 * @param {any} node
 * @returns {boolean}
 */
function followsParentSize(node) {
  if (isShapedByChildren(node)) return node.children.some(followsParentSize);
  if (!("constraints" in node) || isInFlow(node)) return false;
  const { horizontal, vertical } = node.constraints;
  return horizontal !== "MIN" || vertical !== "MIN";
}

/**
 * The properties of an edit that do not merely follow from another: by auto layout, or by a variable.
 * @param {Edit} edit
 */
function ownPropertiesOf({ node, properties, style }) {
  if (!node || style) return properties;
  const bound = ("boundVariables" in node && node.boundVariables) || {};
  const byVariables = () => [...AWAITING_EVENTS.layers].some(({ touched }) => [...touched.keys()].some(isVariableId));
  return properties.filter((name) => !followsLayout(node, name) && !(name in bound && byVariables()));
}

/**
 * @param {boolean} isOfStyles whether the delivery is
 * @returns {Episode[]} those that may have caused its edits, newest first
 */
function episodesAwaiting(isOfStyles) {
  return [...AWAITING_EVENTS[isOfStyles ? "styles" : "layers"]]
    .filter(({ touched, isQuiet }) => touched.size && (isOfStyles || !isQuiet()))
    .reverse();
}

/**
 * Call it as the event arrives.
 * @param {Edit} edit
 * @param {Episode[]} candidates from `episodesAwaiting`
 * @returns {string | null} the agent whose call caused it; null for the person or a collaborator
 */
function editAuthor(edit, candidates) {
  if (!candidates.length) return null;
  // A large delivery is mostly of the latest call's own writes, which need no search among the layers around.
  const latest = candidates[0];
  const own = latest.touched.get(edit.id);
  if (own && accountsFor(own, edit)) return contradicts(latest, edit) ? null : latest.agent;
  const claims = candidates
    .map((episode) => ({ episode, reaching: writesReaching(episode, edit) }))
    .filter(({ reaching }) => reaching.length);
  /** @param {string} name */
  const isClaimed = (name) => claims.some(({ reaching }) => reaching.some((writes) => mayCause(writes, name)));
  const author = claims.length ? claims[0].episode : null;
  if (edit.kind !== "change") {
    const movesLayers = isClaimed("parent");
    return author && movesLayers && !contradicts(author, edit) ? author.agent : null;
  }
  if (author && contradicts(author, edit)) return null;
  if (author && edit.properties.every(isClaimed)) return author.agent;
  return ownPropertiesOf(edit).every(isClaimed) && edit.properties.length ? (author || candidates[0]).agent : null;
}

/**
 * @param {Touch} touch
 * @param {Edit} edit of the same layer
 */
function accountsFor({ writes, wasThere }, { kind, properties }) {
  if (writes.has("*") && !wasThere) return true;
  return kind === "change" && properties.every((name) => mayCause(writes, name));
}

/**
 * Whether the layer is plainly not as the episode left it.
 * @param {Episode} episode
 * @param {Edit} edit
 */
function contradicts({ prints, endedAt }, { id, node, kind, properties }) {
  if (!endedAt) return false;
  const print = prints.get(id);
  if (!node) return kind === "delete" && Boolean(print && print.thing) && !id.startsWith("I");
  if (!print) return kind === "create" && !id.startsWith("I");
  const { values } = print;
  if (!values) return false;
  const now = printOfProperties(
    node,
    properties.filter((name) => name in values),
  );
  return Object.keys(now).some((name) => now[name] !== values[name]);
}

/** @param {Edit[]} edits one delivery */
function weighEdits(edits) {
  weighOrder(edits);
  for (const edit of edits) {
    // A collaborator's edit is on no undo stack here, and prints show if it is in the way.
    if (edit.remote || !episodes.length || MARKERS.has(edit.id)) continue;
    // What happened inside a deleted layer is judged by its deletion.
    if (!edit.node && edit.kind !== "delete" && !episodes.some(({ touched }) => touched.has(edit.id))) continue;
    if (!edit.agent) doubtEpisodes(`the person has edited ${edit.node ? thingLabel(edit.node) : edit.id}`);
    else noteHeard(edit);
  }
  const awaiting = AWAITING_EVENTS[edits.some((edit) => edit.style) ? "styles" : "layers"];
  const complete = [...awaiting].filter((episode) => episode.endedAt);
  for (const episode of complete) episode.lag = Date.now() - episode.endedAt;
  // Each page has a delivery of its own, so the others are let in first.
  const delivery = awaiting === AWAITING_EVENTS.layers ? ++DELIVERIES.begun : 0;
  setTimeout(() => {
    for (const episode of complete) awaiting.delete(episode);
    DELIVERIES.ended = Math.max(DELIVERIES.ended, delivery);
  }, 0);
}

/** @param {Edit} edit taken for the plugin's own */
function noteHeard({ id, kind, node, properties }) {
  const isReflow = kind === "change" && node && properties.every((name) => GEOMETRY_CHANGES.includes(name));
  const isOwn = !isReflow || !unlessLost(node, () => properties.every((name) => followsLayout(node, name)));
  for (const { heard, heardOfOwn } of episodes) {
    heard.add(id);
    if (isOwn) heardOfOwn.add(id);
  }
}

/**
 * With all events in: is there a sign of anyone else's edit since the episode began?
 * @param {Episode} episode
 * @returns {Promise<string>} the reason to leave the undo stack alone; empty if there is none
 */
async function signOfOtherEdits(episode) {
  const others = new Set([...episode.heard].filter((id) => !episode.prints.has(id)));
  // Layers follow a source without an event, so an older print of one that was only moved may well differ.
  const isStale = episodes.some(({ wroteSource }) => wroteSource);
  const mayDiffer = (/** @type {string} */ id) => isStale && !episode.heardOfOwn.has(id);
  const altered =
    (await firstAltered(episode.prints, () => false)) || (await firstAlteredSince(episodes, others, false, mayDiffer));
  return episode.doubt || (altered ? `someone has edited the layer ${altered}` : "");
}

/**
 * @param {Episode[]} among oldest first
 * @param {Set<string>} unchecked ids; those of which a print is found are taken out
 * @param {boolean} inFull whether a print of only some properties is too little
 * @param {(id: string) => boolean} [mayDiffer] as for `firstAltered`
 * @returns {Promise<string | null>} one that is not as the last of those episodes to touch it left it
 */
async function firstAlteredSince(among, unchecked, inFull, mayDiffer) {
  const later = new Set();
  for (const { prints, printsAround, touched } of among.slice().reverse()) {
    if (!unchecked.size) break;
    const found = [...prints, ...printsAround].filter(([id]) => unchecked.delete(id));
    const lacking = inFull && found.find(([, print]) => print.isPartial);
    const altered = lacking ? lacking[0] : await firstAltered(found, (id) => later.has(id), mayDiffer);
    if (altered) return altered;
    for (const id of touched.keys()) later.add(id);
  }
  return null;
}

onStart(() => {
  onEdits(weighEdits);
  figma.on("currentpagechange", () => {
    // The event is late, so their first edits there may have gone unheard.
    if (!PAGES_IN_USE.has(figma.currentPage.id)) doubtEpisodes("the person has gone to another page");
    usePage(figma.currentPage);
  });
});
