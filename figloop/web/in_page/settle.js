// Brings a loaded page to rest: lazy content shown, fonts ready, animations at their end.

import { gather } from "./inspect.js";

const SCROLL_HANDLER_DELAY = 300; // ms; few pages debounce or throttle their scroll handlers by more
const QUIET_TIME = 150; // ms; a script that counts up or types writes more often than this
const LONGEST_LOADING_TEXT = 40; // characters

/** @param {number} ms */
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const nextFrame = () =>
  Promise.race([new Promise((done) => requestAnimationFrame(() => setTimeout(done))), pause(250)]);

/** Scrolls to the foot of the page and back. A feed without end is cut off at the height that it first had. */
async function scrollThrough() {
  let hasReacted = false;
  const observer = new MutationObserver(() => (hasReacted = true));
  observer.observe(document, { subtree: true, attributes: true, childList: true });
  const height = document.documentElement.scrollHeight;
  const step = Math.max(innerHeight, height / 40);
  for (let top = step; top < height; top += step) {
    scrollTo({ top, behavior: "instant" });
    await nextFrame();
  }
  scrollTo({ top: 0, behavior: "instant" });
  await nextFrame();
  observer.disconnect();
  if (!hasReacted) return;
  // A debounced handler has yet to see that the page is back at the top, and a throttled one may have missed it.
  await pause(SCROLL_HANDLER_DELAY);
  document.dispatchEvent(new Event("scroll", { bubbles: true }));
  await nextFrame();
}

/** Whether a fixed, painted element with next to no words hides the whole window, as a loading screen does. */
function isCovered() {
  for (let cover = document.elementFromPoint(innerWidth / 2, innerHeight / 2); cover; cover = cover.parentElement) {
    const [style, box] = [getComputedStyle(cover), cover.getBoundingClientRect()];
    if (style.position !== "fixed" || box.width < innerWidth - 1 || box.height < innerHeight - 1) continue;
    const isPainted = style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.backgroundImage !== "none";
    const [own, all] = [cover, document.body].map((element) => element?.innerText?.trim().length ?? 0);
    const isDialog = cover.querySelector("button, input, a[href]");
    if (isPainted && style.opacity !== "0" && !isDialog && own <= LONGEST_LOADING_TEXT && all > own) return true;
  }
  return false;
}

/** Notes when a script last changed the page's elements or words, from the first call on. */
function watchChanges() {
  if (globalThis.changedAt !== undefined) return;
  const note = () => (globalThis.changedAt = performance.now());
  note();
  new MutationObserver(note).observe(document, { subtree: true, childList: true, characterData: true });
}

/** @param {number} maxElements */
export async function settle(maxElements) {
  const [elements, roots] = [[], []];
  gather(document, elements, roots);
  if (elements.length > maxElements) return { isTooLarge: true };

  watchChanges();
  for (const element of elements) {
    if (element.loading === "lazy") element.loading = "eager";
    if (element.localName === "video") element.pause?.();
  }
  // Only a script reacts to scrolling.
  if (document.scripts.length && !globalThis.wasScrolled) {
    await scrollThrough();
    globalThis.wasScrolled = true;
  } else scrollTo({ top: 0, behavior: "instant" });

  document.documentElement.getBoundingClientRect(); // layout starts the loading of fonts
  await Promise.race([document.fonts.ready, pause(3000)]);
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    try {
      animation.finish();
    } catch {
      animation.cancel(); // it has no end
    }
  }
  // On a busy machine, the quiet time can pass between two frames of an animation.
  if (document.scripts.length) await nextFrame();

  return {
    title: document.title,
    url: location.href,
    isChanging: document.scripts.length > 0 && performance.now() - globalThis.changedAt < QUIET_TIME,
    isCovered: document.scripts.length > 0 && isCovered(),
    isBlank:
      document.scripts.length > 0 &&
      !document.body?.innerText.trim() &&
      !document.querySelector("img,svg,canvas,video,input,iframe") &&
      roots.length === 1,
  };
}
