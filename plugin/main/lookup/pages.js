// Finds a page by its id or name.

import { defineHelper, opError } from "../core/ops.js";
import { loadPage } from "../core/pauses.js";
import { comparableText } from "../select/pattern.js";

/**
 * @param {string} [reference] a page's id or name; the current page without it
 * @returns {Promise<PageNode>} loaded
 */
export async function findPage(reference) {
  if (reference === undefined) return figma.currentPage;
  const pages = figma.root.children;
  const loose = (/** @type {string} */ name) => comparableText(name).trim().toLowerCase();
  const wanted = String(reference);
  const found = [
    pages.filter((page) => page.id === wanted.replace("-", ":")),
    pages.filter((page) => page.name === wanted),
    pages.filter((page) => loose(page.name) === loose(wanted)),
  ].find((candidates) => candidates.length);
  if (found && found.length === 1) {
    await loadPage(found[0]);
    return found[0];
  }
  const choices = (found || pages).map((page) => `"${page.name}" (${page.id})`).join(", ");
  if (found) throw opError("AMBIGUOUS", `${found.length} pages are named "${wanted}".`, `Give an id: ${choices}.`);
  throw opError("NOT_FOUND", `There is no page "${wanted}" in "${figma.root.name}".`, `Its pages: ${choices}.`);
}

defineHelper("page", () => findPage);
