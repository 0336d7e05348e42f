// Brings a loaded page to rest: lazy content shown, fonts ready, animations at their end.

import { gather } from "./inspect.js";

/** @param {number} maxElements */
export async function settle(maxElements) {
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const nextFrame = () =>
    Promise.race([new Promise((done) => requestAnimationFrame(() => setTimeout(done))), pause(250)]);
  const [elements, roots] = [[], []];
  gather(document, elements, roots);
  if (elements.length > maxElements) return { isTooLarge: true };

  let changes = 0;
  const observer = new MutationObserver(() => changes++);
  observer.observe(document, { subtree: true, childList: true });
  for (const element of elements) {
    if (element.loading === "lazy") element.loading = "eager";
    if (element.localName === "video") element.pause?.();
  }
  // Only a script reacts to scrolling. A feed without end is cut off at the height that it first had.
  if (document.scripts.length && !globalThis.wasScrolled) {
    const height = document.documentElement.scrollHeight;
    const step = Math.max(innerHeight, height / 40);
    for (let top = step; top < height; top += step) {
      scrollTo({ top, behavior: "instant" });
      await nextFrame();
    }
    scrollTo({ top: 0, behavior: "instant" });
    await nextFrame();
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
  observer.disconnect();

  return {
    title: document.title,
    url: location.href,
    isChanging: changes > 0,
    isBlank:
      document.scripts.length > 0 &&
      !document.body?.innerText.trim() &&
      !document.querySelector("img,svg,canvas,video,input,iframe") &&
      roots.length === 1,
  };
}
