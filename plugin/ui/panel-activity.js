// The list of calls. A call only notes itself; drawing waits, so that a burst of calls is drawn once.

const LISTED_CALLS = 100;
const DRAW_DELAY_MS = 150;

/** @type {Set<Activity>} */
const recentCalls = new Set();
/** @type {Set<Activity>} kept apart, so that later successes do not push a failure out */
const failedCalls = new Set();
/** @type {Map<Activity, {row: HTMLElement, ended: boolean}>} */
const drawnCalls = new Map();
const callTotals = { ended: 0, failed: 0, milliseconds: 0 };
let errorsOnly = false;
let drawingSoon = false;

/** @param {Activity} activity */
function noteActivity(activity) {
  recentCalls.add(activity);
  dropOldest(recentCalls, LISTED_CALLS);
  if (activity.duration !== undefined) {
    callTotals.ended++;
    callTotals.milliseconds += activity.duration;
  }
  if (activity.error) {
    callTotals.failed++;
    failedCalls.add(activity);
    dropOldest(failedCalls, LISTED_CALLS);
  }
  if (!drawingSoon) setTimeout(drawActivity, DRAW_DELAY_MS);
  drawingSoon = true;
}

function drawActivity() {
  drawingSoon = false;
  const listed = errorsOnly ? failedCalls : recentCalls;
  for (const [activity, { row }] of drawnCalls) {
    if (listed.has(activity)) continue;
    row.remove();
    drawnCalls.delete(activity);
  }
  for (const activity of listed) {
    const drawn = drawnCalls.get(activity) ?? { row: addRow(activity), ended: false };
    if (!drawn.ended && activity.duration !== undefined) showOutcome(drawn.row, activity);
    drawnCalls.set(activity, { row: drawn.row, ended: activity.duration !== undefined });
  }
  const { ended, failed, milliseconds } = callTotals;
  const counts = [`${ended} ${ended === 1 ? "call" : "calls"}`, `${readableDuration(milliseconds / ended)} on average`];
  showText("counts", ended ? counts.join(" · ") : "");
  showText("errors-only", failed ? `${failed} ${failed === 1 ? "error" : "errors"}` : "Errors");
  showText("no-activity", errorsOnly ? "No call has failed." : "Your agent’s calls will show here.");
  element("no-activity").hidden = listed.size > 0;
  showAgents();
}

/** @param {Activity} activity */
function addRow(activity) {
  const { tool, op, agent, agentName } = activity.call;
  const row = newElement("li", "");
  const summary = newElement("button", "call line");
  summary.setAttribute("aria-expanded", "false");
  summary.append(
    newElement("span", "tool", tool || op),
    newElement("span", "agent quiet clipped", agentLabel(agent, agentName)),
    newElement("span", "outcome quiet", "Running…"),
  );
  summary.addEventListener("click", () => {
    const open = row.querySelector(".details");
    summary.setAttribute("aria-expanded", String(!open));
    if (open) open.remove();
    else row.append(detailsOf(activity));
  });
  row.append(summary);
  element("activity").prepend(row);
  return row;
}

/**
 * @param {HTMLElement} row
 * @param {Activity} activity
 */
function showOutcome(row, activity) {
  const outcome = /** @type {HTMLElement} */ (row.querySelector(".outcome"));
  outcome.textContent = activity.error ? "Failed" : readableDuration(activity.duration ?? 0);
  row.className = activity.error ? "failed" : "";
  row.querySelector(".details")?.replaceWith(detailsOf(activity));
}

/** @param {Activity} activity */
function detailsOf(activity) {
  const { call, began, duration, error, layer } = activity;
  const facts = [new Date(began).toLocaleTimeString(), call.access];
  if (duration !== undefined) facts.push(readableDuration(duration));
  const details = newElement("div", "details");
  const actions = newElement("div", "line");
  details.append(newElement("p", "quiet", facts.join(" · ")));
  if (layer) {
    const show = newElement("button", "show outlined", "Show in canvas");
    show.addEventListener("click", () => tellSandbox({ type: "show", layer }));
    actions.append(show);
  }
  if (error) {
    const text = newElement("p", "error", `${error.code}: ${error.message}`);
    const copy = newElement("button", "copy outlined", "Copy error");
    copy.addEventListener("click", () => {
      // Figma's frame has no navigator.clipboard.
      getSelection()?.selectAllChildren(text);
      copy.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C or ⌘C";
    });
    details.append(text);
    actions.append(copy);
  }
  if (activity.preview !== "{}") details.append(newElement("pre", "", readableParams(activity)));
  if (layer || error) details.append(actions);
  return details;
}

/** @param {number} milliseconds */
function readableDuration(milliseconds) {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

listeners.activity.push(noteActivity);
element("errors-only").addEventListener("click", () => {
  errorsOnly = !errorsOnly;
  element("errors-only").setAttribute("aria-pressed", String(errorsOnly));
  element("activity").replaceChildren();
  drawnCalls.clear();
  drawActivity();
});
