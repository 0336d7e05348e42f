"""Small jobs in a large file: calls into Figma, exports and the longest freeze. An argument divides the sizes."""

import contextlib
import sys
import tempfile

from tests.support.harness import Live

LIST = """const list = Object.assign(figma.createFrame(), {layoutMode: "VERTICAL"});
for (let n = 0; n < %d; n++) list.appendChild(figma.createRectangle());
return [list.id, list.children[0].id]"""
PAGES = """for (let n = 0; n < 10; n++) {
  const page = n ? figma.createPage() : figma.currentPage;
  page.appendChild(Object.assign(figma.createComponent(), {name: "Part " + n}));
  const card = figma.createFrame();
  card.appendChild(Object.assign(figma.createText(), {characters: "Words"}));
  for (let at = 0; at < 98; at++) card.appendChild(figma.createRectangle());
  page.appendChild(card);
  for (let at = 1; at < %d / 1000; at++) page.appendChild(card.clone());
}"""
VARIABLES = """const theme = figma.variables.createVariableCollection("Theme");
for (let n = 0; n < %d; n++) figma.variables.createVariable("v" + n, theme, "FLOAT");
return figma.createRectangle().id"""


@contextlib.contextmanager
def file_of(script):
    """The plugin starts after the file is made, so it hears of none of that."""
    with tempfile.TemporaryDirectory() as folder, Live(folder) as live:
        live.rig.close_plugin()
        made = live.rig.person(script)
        live.rig.restart_plugin()
        yield live, made


def measure(live, label, tool, **arguments):
    live.rig.stats(reset=True)
    live.call(tool, **arguments)
    live.rig.flush_events()
    stats = live.rig.stats()
    print(f"| {label} | {stats['calls']:,} | {stats['exported_layers']:,} | {stats['freeze']:,.0f} |", flush=True)


def main(divisor=1):
    print("| Job | API calls | Layers exported | Freeze, ms |\n|---|---|---|---|")
    items, layers, variables = (count // divisor for count in (10_000, 100_000, 5_000))
    with file_of(LIST % items) as (live, (frame, first)):
        measure(
            live, f"The height of one of {items:,} items in auto layout", "figma_edit", nodeId=first, set={"height": 20}
        )
        measure(live, "its undo", "figma_history", action="undo")
        measure(live, "The gap of that list", "figma_edit", nodeId=frame, set={"gap": 2})
        measure(live, "A fixed height for that list", "figma_edit", nodeId=frame, set={"height": 200})
    with file_of(PAGES % layers) as (live, _):
        for label, name in (("on the current page", "Part 0"), ("on a page not yet loaded", "Part 9")):
            measure(
                live, f"An instance of a component by name, {label}", "figma_build", markup=f"<instance of='{name}'/>"
            )
        for key, value in (("name", "Part"), ("text", "Words"), ("type", "COMPONENT")):
            measure(live, f"A search by {key} in {layers:,} layers", "figma_find", allPages=True, **{key: value})
        measure(live, f"New words for {layers // 1000} texts", "figma_edit", selector="TEXT", set={"text": "Other"})
    with file_of(VARIABLES % variables) as (live, box):
        for label, name in ((f"One of {variables:,} variables by name", "$v1"), ("Another, straight after", "$v2")):
            measure(live, label, "figma_edit", nodeId=box, set={"radius": name})


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
