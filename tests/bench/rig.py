"""What the rig itself costs, so that it can be told from the product in other benchmarks."""

import time

from tests.rig import Rig

BUILD = """
await figma.loadFontAsync({family: "Inter", style: "Regular"});
const list = figma.createFrame();
list.layoutMode = "VERTICAL";
for (let n = 0; n < %d / 2; n++) {
  const row = figma.createFrame(), text = figma.createText();
  list.appendChild(row);
  row.layoutMode = "HORIZONTAL";
  row.layoutSizingHorizontal = "FILL";
  row.fills = [{type: "SOLID", color: {r: 1, g: 1, b: 0}}];
  row.appendChild(text);
  text.characters = "Row " + n;
}
figma.commitUndo();
"""
EXPORT = "await figma.currentPage.exportAsync({format: 'JSON_REST_V1'})"


def seconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return f"{time.perf_counter() - start:.2f} s"


def main():
    print("start and close:", seconds(lambda: Rig(None).close()))
    print("layers", "build", "export", "undo", sep="\t")
    for layers in (1_000, 10_000, 50_000):
        with Rig(None) as rig:
            print(layers, seconds(rig.plugin, BUILD % layers), seconds(rig.plugin, EXPORT), seconds(rig.undo), sep="\t")


if __name__ == "__main__":
    main()
