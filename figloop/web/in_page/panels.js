// The imported frame stands for the window, so a fixed panel as tall as the window must be as tall as the page.

import { MARK, gather } from "./inspect.js";

const PANEL_MARGIN = 32; // px below a floating panel
const PANEL_SHARE = 0.75; // of the window's height, which leaves room for a header

/** @returns {string[]} the marks of the panels, whose content the browser has now laid out at their new height */
export function lengthenPanels() {
  const [elements, roots] = [[], []];
  gather(document, elements, roots);
  const growth = (document.scrollingElement?.scrollHeight ?? 0) - innerHeight;
  const panels = growth > 0 ? elements.filter(isPanel) : [];
  for (const panel of panels) {
    const before = panel.getBoundingClientRect().height;
    for (const part of panel.querySelectorAll(":not(img, svg, svg *)")) {
      if (!panels.includes(part)) lengthenPart(part, before, growth);
    }
    const height = `${before + growth}px`;
    const { top } = getComputedStyle(panel);
    const style = { transition: "none", top, bottom: "auto", height, "max-height": "none", "box-sizing": "border-box" };
    for (const [name, value] of Object.entries(style)) panel.style.setProperty(name, value, "important");
  }
  return panels.map((panel) => panel.getAttribute(MARK));
}

/** A part that is sized by the window, as with `calc(100vh - 60px)`, does not follow its panel by itself. */
function lengthenPart(part, panelHeight, growth) {
  for (const name of ["height", "min-height", "max-height"]) {
    const { unit, value } = part.computedStyleMap().get(name) ?? {};
    if (unit !== "px" || value < innerHeight * PANEL_SHARE || value > panelHeight + 1) continue;
    part.style.setProperty("transition", "none", "important");
    part.style.setProperty(name, `${value + growth}px`, "important");
  }
}

/** A sidebar, a drawer or its plain scrim. What lies in the window's middle, such as a dialog, stays there. */
function isPanel(element) {
  const style = getComputedStyle(element);
  if (style.position !== "fixed") return false;
  const { left, right, top, bottom, height } = element.getBoundingClientRect();
  const below = innerHeight - bottom;
  const isTall = height >= innerHeight * PANEL_SHARE && below > -1 && below <= PANEL_MARGIN;
  const isPlain = element.localName === "div" && !element.innerHTML.trim() && style.backgroundImage === "none";
  const isBeside = right <= innerWidth / 2 || left >= innerWidth / 2;
  return isTall && Math.abs(element.offsetTop - top) < 1 && (isBeside || (isPlain && top < 1));
}
