// Shows the state, and turns clicks into consent.

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

listeners.change.push(() => {
  document.body.dataset.link = element("link").textContent = state.link;
  element("allow-edits").hidden = state.mode !== "undecided";
  element("allow-once").hidden = state.mode !== "ask" || !state.requests.size;
});
element("allow-edits").addEventListener("click", () => setMode("allow", false));
element("allow-once").addEventListener("click", () => answerRequest([...state.requests.keys()][0], true));
