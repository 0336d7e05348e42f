// Figma merges the person's edit of a layer with a call's edit of it a moment later, but lists layers in
// the order of their first change. So a call throws a marker away before it changes what was there: a
// layer that is listed ahead of the marker had been changed already.

/**
 * @typedef {object} Marker
 * @property {boolean} isFirst whatever precedes it came before the call, and not during one of its pauses
 * @property {boolean} isHeard
 */

const MOST_MARKERS = 5000;
/** Writes that move no other layer. */
const COSMETIC_WRITE = /^(name|autoRename|locked|opacity|fills|strokes|effects|reactions)$/;

/** @type {Map<string, Marker>} by the id of the layer or style that was thrown away */
const MARKERS = new Map();

/**
 * @param {string} id
 * @param {Marker} marker
 */
function rememberMarker(id, marker) {
  if (MARKERS.set(id, marker).size > MOST_MARKERS) MARKERS.delete(MARKERS.keys().next().value || "");
  return marker;
}

/** @param {string} id a call may come to change what is in a layer later than the layer itself */
function insideOf(id) {
  return `${id} inside`;
}

/** The markers of one call. Each page, and the styles, are reported apart and need their own. */
class CallMarkers {
  /**
   * @param {Journal} journal
   * @param {Episode} episode
   */
  constructor(journal, episode) {
    this.journal = journal;
    this.episode = episode;
    this.isFirst = true;
    /** @type {Map<string, Marker>} since the last pause, by page */
    this.current = new Map();
  }

  renew() {
    this.isFirst = false;
    this.current = new Map();
  }

  /**
   * @param {Touch} touch of a thing from before the call
   * @param {string} write
   */
  beforeWrite({ thing, writes }, write) {
    const { since, around } = this.episode;
    const id = thing.id;
    if (writes.has(write)) return;
    if (!("parent" in thing) || placeIn(this.journal, thing.parent).isInComponent || isComponent(thing))
      this.episode.wroteSource = true;
    if (this.episode.doubt || isVariableId(id)) return;
    if (isStyleId(id)) return void (since.has(id) || since.set(id, this.markerOn(null)));
    const { page, flow } = placeIn(this.journal, "parent" in thing ? thing.parent : null);
    if (!page) return;
    if (!since.has(id)) since.set(id, this.markerOn(page));
    if (!since.has(insideOf(id)) && reachesInside({ thing, isNew: false, writes: new Set([write]) })) {
      since.set(insideOf(id), this.markerOn(page));
    }
    const reflowed =
      !COSMETIC_WRITE.test(write) && (flow || (write === "children" && placeIn(this.journal, thing).flow));
    if (reflowed && !around.has(reflowed)) around.set(reflowed, this.markerOn(page));
  }

  /**
   * @param {PageNode | null} page null for the styles
   * @returns {Marker}
   */
  markerOn(page) {
    const { isFirst, current } = this;
    // With no earlier call to undo, what came before this one is of no concern.
    if (isFirst && !UNDO_STEPS.some(({ stamp, episode }) => stamp && !episode.doubt)) return { isFirst, isHeard: true };
    const key = page ? page.id : "";
    let marker = current.get(key);
    if (marker) return marker;
    const throwaway = page ? figma.createRectangle() : figma.createPaintStyle();
    marker = rememberMarker(throwaway.id, { isFirst, isHeard: false });
    current.set(key, marker);
    this.journal.entries.push({ reverse: () => isGone(throwaway) || throwaway.remove() });
    if (page && key !== figma.currentPage.id) page.appendChild(/** @type {RectangleNode} */ (throwaway));
    throwaway.remove();
    this.journal.entries.pop();
    return marker;
  }
}

/**
 * @param {Episode} episode
 * @param {Edit} edit
 * @returns {Marker | undefined} the one from which on the episode answers for that layer; none if it made it
 */
function markerOfEdit({ since, touched }, { id, node }) {
  for (let at = node, atId = id; ; atId = at.id) {
    const touch = touched.get(atId);
    const marker = since.get(atId === id ? id : insideOf(atId));
    if (marker) return marker;
    if (touch && !touch.wasThere) return undefined;
    at = at && "parent" in at && at.parent;
    if (!at) return undefined;
  }
}

/** @param {Edit[]} edits one delivery */
function weighOrder(edits) {
  /** @type {Map<Marker | undefined, number>} */
  const positions = new Map();
  edits.forEach(({ id }, at) => MARKERS.has(id) && positions.set(MARKERS.get(id), at));
  for (const episode of AWAITING_EVENTS[edits.some((edit) => edit.style) ? "styles" : "layers"]) {
    for (const [at, edit] of episode.since.size && !episode.doubt ? edits.entries() : []) {
      const marker = edit.remote ? undefined : markerOfEdit(episode, edit);
      if (!marker || (positions.has(marker) ? Number(positions.get(marker)) < at : marker.isHeard)) continue;
      if (!writesReaching(episode, edit).length || (edit.kind === "change" && !ownPropertiesOf(edit).length)) continue;
      if (marker.isFirst) episode.changedBefore.add(edit.id);
      else doubtEpisodes(`the person may have edited the layer ${edit.id} during the call`);
    }
  }
  for (const marker of positions.keys()) if (marker) marker.isHeard = true;
}

/**
 * With `episode` taken back: did the person edit one of its layers just before it?
 * @param {Episode} episode
 * @returns {Promise<string>} the reason to undo no further; empty if each is as an earlier episode left it
 */
async function signOfEditsBefore(episode) {
  const unchecked = new Set(episode.changedBefore);
  const earlier = episodes.slice(0, Math.max(episodes.indexOf(episode), 0));
  const altered = (await firstAlteredSince(earlier, unchecked, true)) || [...unchecked][0];
  return altered ? `the person may have edited the layer ${altered} between the calls` : "";
}
