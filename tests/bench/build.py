"""figma_build against a hand-written Plugin API script for the same tree, in the same rig.

The bare script runs straight in the sandbox: no bridge, journal, undo record, yielding or layout check. Its change
events come after its time, while a call that yields handles its own on the way. So API calls are counted twice: with
the plugin's handling of those events, which the scripts cause too, and in a run whose events are held back.
"""

import tempfile
import time

from tests.harness import Live

CARD = (
    '<frame name="Card" layout=column width=fill padding=16 gap=8 radius=8 fill=#fff>'
    "<text size=18 weight=700>Title {0}</text>"
    "<text size=14 color=#666>A line about item {0}</text>"
    '<frame name="Tags" layout=row gap=4><rect name="Dot" width=8 height=8 fill=#00f/></frame>'
    "</frame>\n"
)
LAYERS_IN_CARD = 5
SCRIPT = """
const bold = {family: "Inter", style: "Bold"};
await Promise.all([figma.loadFontAsync({family: "Inter", style: "Regular"}), figma.loadFontAsync(bold)]);
const solid = (r, g, b) => [{type: "SOLID", color: {r, g, b}}];
const frame = (parent, name, mode, gap, fills) => {
    const made = figma.createFrame();
    parent.appendChild(made);
    Object.assign(made, {name, layoutMode: mode, itemSpacing: gap, fills, clipsContent: false});
    return made;
};
const text = (parent, characters, look) => {
    const made = figma.createText();
    parent.appendChild(made);
    Object.assign(made, look, {characters, textAutoResize: "HEIGHT", layoutSizingHorizontal: "FILL"});
};
const list = frame(figma.currentPage, "List", "VERTICAL", 8, []);
list.resize(400, 100);
list.layoutSizingVertical = "HUG";
for (let at = 0; at < CARDS; at++) {
    const card = frame(list, "Card", "VERTICAL", 8, solid(1, 1, 1));
    Object.assign(card, {paddingTop: 16, paddingRight: 16, paddingBottom: 16, paddingLeft: 16, cornerRadius: 8});
    card.layoutSizingHorizontal = "FILL";
    text(card, "Title " + at, {fontName: bold, fontSize: 18});
    text(card, "A line about item " + at, {fontSize: 14, fills: solid(0.4, 0.4, 0.4)});
    const tags = frame(card, "Tags", "HORIZONTAL", 4, []);
    tags.counterAxisSizingMode = "AUTO";
    const dot = figma.createRectangle();
    tags.appendChild(dot);
    Object.assign(dot, {name: "Dot", fills: solid(0, 0, 1)});
    dot.resize(8, 8);
}
return list.height;
"""
CLEAR = "for (const layer of figma.currentPage.children) layer.remove()"
HEIGHT = "return figma.currentPage.children[0].height"


def markup(cards):
    return f'<frame name="List" layout=column width=400 gap=8>\n{"".join(map(CARD.format, range(cards)))}</frame>'


def by_tool(live, cards):
    arguments = {"name": "figma_build", "arguments": {"markup": markup(cards)}, "_meta": {"progressToken": "build"}}
    answer = live.answer(live.start("tools/call", arguments))
    while "handle" in answer.text[:200]:
        answer = live.attempt("figma_history", action="result", handle=answer.json.get("error", answer.json)["handle"])
    assert not answer.is_error, answer.text


def measure(live, work, cards):
    """Seconds, calls into Figma, yields, progress messages and the tree's height."""
    live.rig.person(CLEAR)
    live.rig.flush_events()
    live.rig.stats(reset=True)
    started = time.perf_counter()
    work(live, cards)
    seconds = time.perf_counter() - started
    stats = live.rig.stats()
    messages = [live.notifications.get() for _ in range(live.notifications.qsize())]
    progress = sum(message.get("method") == "notifications/progress" for message in messages)
    return seconds, stats["calls"], stats["yields"], progress, live.rig.person(HEIGHT)


def calls_without_events(live, work, cards):
    live.rig.configure(hold_events=True)
    calls = measure(live, work, cards)[1]
    live.rig.configure(hold_events=False)
    return calls


def edits(live):
    live.rig.person(CLEAR)
    by_tool(live, 200)
    yield "colour", 400, {"selector": "TEXT", "set": {"color": "#f00"}}
    yield "text", 400, {"selector": "TEXT", "set": {"text": "Hi"}}
    yield "width", 200, {"selector": "RECTANGLE", "set": {"width": 12}}
    for count in (200, 2000):
        live.rig.person(CLEAR)
        row = live.call("figma_build", markup=f"<row>{'<rect size=9/>' * count}</row>").json["id"]
        ids = live.rig.person("return figma.currentPage.children[0].children.map((child) => child.id)")
        children = "".join(f'<rect id="{layer}"/>' for layer in reversed(ids))
        yield "reverse by markup", count, {"markup": f'<frame id="{row}">{children}</frame>'}


def main():
    ways = {
        "script, bare sandbox": lambda live, cards: live.rig.plugin(SCRIPT.replace("CARDS", str(cards))),
        "script, figma_eval": lambda live, cards: live.eval(SCRIPT.replace("CARDS", str(cards)), timeoutMs=120_000),
        "build in a batch": lambda live, cards: live.command("build", markup=markup(cards)),  # no layout check
        "figma_build": by_tool,
    }
    heads = f"{'layers':>7}{'seconds':>9}{'x bare':>8}{'x eval':>8}{'API calls':>11}{'no events':>11}"
    print(f"{'':22}{heads}{'yields':>8}{'progress':>10}")
    with tempfile.TemporaryDirectory() as folder, Live(folder) as live:
        for layers, repeats in ((1000, 6), (10_000, 1)):
            cards = layers // LAYERS_IN_CARD
            # The ways take turns, so that a busy spell of the machine hits them alike.
            rounds = [{name: measure(live, work, cards) for name, work in ways.items()} for _ in range(repeats)]
            found = {name: min(results[name] for results in rounds) for name in ways}
            assert len({result[-1] for result in found.values()}) == 1, "the trees differ"
            for name, (seconds, calls, yields, progress, _) in found.items():
                ratios = "".join(f"{seconds / found[script][0]:8.2f}" for script in list(ways)[:2])
                own = calls_without_events(live, ways[name], cards) if repeats > 1 else ""
                print(f"{name:22}{layers:7}{seconds:9.2f}{ratios}{calls:11}{own:>11}{yields:8}{progress:10}")
        print(f"\n{'edit':22}{'layers':>7}{'seconds':>9}{'API calls a layer':>19}")
        for name, count, edit in edits(live):
            live.rig.flush_events()
            live.rig.stats(reset=True)
            started = time.perf_counter()
            live.call("figma_edit", **edit)
            print(f"{name:22}{count:7}{time.perf_counter() - started:9.2f}{live.rig.stats()['calls'] / count:19.0f}")


if __name__ == "__main__":
    main()
