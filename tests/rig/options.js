// What a test can change with `Rig(options=...)` or `configure`. Times are in milliseconds.
export const options = {
  // The simulated person clicks #allow-edits or #allow-once when one is shown.
  allow: true,
  silent_close: false, // the panel ends without a pagehide event, as in a crash

  // Figma is behind another window, its usual place during a chat. The `background_` options then apply.
  background: false,

  // Timing and faults that a test stages.
  event_delay: null, // a time by the clock, in place of Figma's own pace; see host/pace.js
  hold_events: false, // change events wait for `flush_events`
  drop_events: false, // reports of edits are never delivered
  shuffle_events: null, // a seed: the changes of one delivery come in a random order
  font_delay: 0,
  hang: [], // async members that never settle, such as "importComponentByKeyAsync"
  delay: {}, // async member -> time before it runs
  reject: {}, // async member -> the bare string that it rejects with
  stale_layers: [], // ids of instance layers that are listed, yet throw when read or searched

  // The person's plan and machine.
  mode_limit: 10,
  page_limit: null,
  missing_fonts: [], // families to uninstall

  // Where sources disagree about Figma, the default is what plugin authors report from live runs, or else what Figma
  // documents. opposite.json has the other answers.
  background_events: 8800, // how late they come (figma-agent-bridge, change-feed-poc-results.md)
  background_timers: 1000, // none is shorter, in the sandbox or the panel (figxel-mcp claim C-264)
  background_font: 49_000, // what the first font load of a run takes (figaro)
  stale_selection: true, // the selection's table cells and layers in an instance's slot throw when read
  eval: true,
  function_constructor: false,
  unknown_member: "undefined", // or "throw": reading a member that a node lacks (set it at the start)
  unknown_id: "reject", // or "null": getNodeByIdAsync on a deleted or foreign id
  instance_id: "reject", // or "resolve": getNodeByIdAsync on I1:2;3:4
  trigger_undo: "live", // drops pending edits and one more step; "documented" drops only the first
  commit_undo: true, // false: commitUndo ends no step
  undo_skips: "unchanged", // steps that one undo passes over: with no net effect; "data": or only plugin data; "nothing"
  plugin_data: true, // false: Figma refuses the plugin's calls for plugin data
  undo_delay: 0, // above 0, triggerUndo takes effect that much later
  person_edit: "split", // or "merge": it joins the plugin's uncommitted edits in one step
  selection_step: false, // the person's change of selection is an undo step
  same_value_step: false, // writing the value that is already there counts as an edit
  own_origin: "LOCAL", // or "REMOTE": the origin of events for the plugin's edits
  layout_events: true, // layers that auto layout moves are reported as changed
  unloaded_page_events: false, // page.on works before the page is loaded
  clone_parent: "source", // or "current": the page that a clone lands on
  clone_loses_slots: true, // the slots of a cloned instance hold what its component put there
  slot_handles: "stale", // or "kept": a layer moved into an instance's slot keeps its id
  insert_index: "before", // or "after": whether insertChild counts siblings before or after the child leaves
  moves_need_fonts: true, // putting text into another auto layout needs its fonts
  legacy_truncation: true, // textAutoResize reads TRUNCATE, and writing it turns truncation off
  variable_fonts: true, // Inter's fontName is read with variationSettings
  carried_color: true, // a paint bound on a layer from an earlier undo step keeps the colour that it carries
  strict_magnets: true, // straight connectors take only CENTER or NONE, and the others refuse CENTER
  unplaced_grid_children: true, // children of a frame that becomes a grid are in no cell until placed
  table_children: true, // a table lists its cells as children (set it at the start)
  deleted_components: true, // a deleted component still resolves, with no parent
  fallback_fonts: true, // binding text that holds a symbol needs a font that fontName does not list
  updated_layout: true, // new frames have the layout of July 2026; see model/flow.js
  vertical_wrap: true,
  duplicate_variable_names: true,
  empty_export: "reject", // or "blank": a picture of a hidden or empty layer
  rest_export: true, // JSON_REST_V1 works in FigJam and Slides
  rest_complete: false, // JSON_REST_V1 has styles, layout bindings, size limits and modes
  rest_durations: "ms", // or "s"
  design_system_everywhere: false, // styles and variables can be read in FigJam and Slides
  slide_offset: true, // in Slides, x and y set before appending land 240 px off
  slide_tables: false, // tables and shapes with text can be made in Slides (set it at the start)
  version_result: "id", // or "null"
};

export function configure(changes) {
  const unknown = Object.keys(changes).filter((name) => !(name in options));
  if (unknown.length) throw new Error(`unknown rig option ${unknown.join(", ")}; see options.js`);
  Object.assign(options, changes);
}
