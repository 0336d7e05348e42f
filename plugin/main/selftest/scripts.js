// Probes of what the proxies of a script assume about Figma's objects.

import { isLiveObject, isThing } from "../ops/script/proxies.js";
import { acceptedOrRefused, defineProbe, probeChild } from "./probe.js";

defineProbe("A layer is the same object however it is reached", async (frame) => {
  const child = probeChild(frame, figma.createRectangle());
  return frame.children[0] === child && child.parent === frame && (await figma.getNodeByIdAsync(child.id)) === child;
});

defineProbe("Layers, the viewport and plain values can be told apart without reading their members", (frame) => {
  const isApi = [figma.viewport, figma.ui].every((part) => !isThing(part) && isLiveObject(part));
  return isApi && isThing(frame) && isThing(figma.currentPage) && !isLiveObject(frame.fills[0]);
});

defineProbe("Figma's async methods give the sandbox's own promises", (frame) => {
  return figma.getNodeByIdAsync(frame.id) instanceof Promise;
});

defineProbe("A layer can be turned into a string, also behind a proxy", (frame) => {
  const proxy = new Proxy({}, { get: (_empty, name) => frame[name] && frame[name].bind(frame) });
  return String(proxy) === String(frame);
});

defineProbe("Reading the viewport's view of slides is", () => acceptedOrRefused(() => figma.viewport.slidesView));

defineProbe("The sandbox's eval is", () => {
  const { writable, configurable } = Object.getOwnPropertyDescriptor(globalThis, "eval") || { writable: true };
  return writable || configurable ? "replaceable" : "fixed";
});
