"""What figma_metadata prints, figma_build makes again."""

import difflib
import random
import re

import pytest

from figloop.design.snapshot import read_snapshot
from figloop.markup.printer import View
from tests.support.building import build, design_system, read, value, without_ids
from tests.support.harness import recorded
from tests.support.recovery import print_design

PAGES = ["desktop-home-page", "desktop-shop", "mobile-article", "mobile-pricing", "mobile-product-detail"]
MAIN_COMPONENTS = """Promise.all(n.findAll((layer) => layer.type === "INSTANCE" && layer.absoluteRenderBounds)
    .map(async (instance) => [(await instance.getMainComponentAsync()).id,
        Object.values(instance.componentProperties).map((held) => held.value)]))"""


def assert_same(before, after):
    before, after = (re.split(r"\s*<", without_ids(markup)) for markup in (before, after))
    if before != after:
        pytest.fail("\n".join(difflib.unified_diff(before, after, lineterm="", n=0)))


def unplaced(markup):
    """A copy in the same file goes to free canvas."""
    return re.sub(r"(?m)^(<\S+ id=.*?)((?: [xy]=\S+)+)", r"\1", markup)


def whole(path, **view):
    """A saved export with nothing cut or folded. Inside instances, `at` stands in for the id."""
    return re.sub(
        r" (at|hidden-children)=\d+", "", print_design(read_snapshot(path), View(repeats=False, expand=True, **view))
    )


def exported(live, node_id, path):
    live.call("figma_export", nodeId=node_id, format="json", out=str(path))
    return path


@pytest.mark.parametrize("page", PAGES)
def test_a_recorded_page_expanded_builds_the_same_in_an_empty_file(live, page, tmp_path):
    live.rig.person("for (const layer of figma.currentPage.children) layer.remove()")
    original = recorded(f"sds-{page}") / "data.json"
    markup = print_design(read_snapshot(original), View(hidden=True, expand=True, raw=True))
    made = build(live, markup)
    assert_same(
        whole(original, raw=True, hidden=True),
        whole(exported(live, made["id"], tmp_path / "copy.json"), raw=True, hidden=True),
    )
    assert any("no path" in warning for warning in made["warnings"])


@pytest.mark.parametrize("page", PAGES)
def test_a_default_read_builds_in_its_own_file(open_live, page, tmp_path):
    own = open_live(open=[recorded(f"sds-{page}") / "data.json"])
    original = own.rig.person("return figma.currentPage.children[0].id")
    copy = build(own, read(own, original))["id"]
    assert_same(
        *(unplaced(whole(exported(own, layer, tmp_path / f"{at}.json"))) for at, layer in enumerate((original, copy)))
    )
    assert value(own, copy, MAIN_COMPONENTS) == value(own, original, MAIN_COMPONENTS)


def test_what_is_easily_lost_survives(live):
    first = build(
        live,
        """<frame width=400 height=400>
             <rect name=Side x=1 y=1 width=40 height=40 stroke=red stroke-width="0 0 2" radius="1 2 3 4"/>
             <rect name=Turned x=100 y=100 width=40 height=20 rotation=30 flip
               fill="linear-gradient(120deg, red, blue 80%)"/>
             <rect name=Crop x=200 width=40 height=20
               fill="image(0707e6b2022462187b7b2dab43ed95bab6b24a66) crop(0.1 0.2 0.5 0.6)"/>
             <group name=Pair rotation=15 x=50 y=200><rect width=9 height=9/><star x=20 width=9 height=9/></group>
             <ellipse name=Hidden width=9 height=9 visible=false/>
           </frame>""",
    )["id"]
    markup = read(live, first, hidden=True)
    for kept in ('stroke-width="0 0 2"', 'radius="1 2 3 4"', "rotation=30", "flip", "crop(0.1 0.2 0.5 0.6)", "Hidden"):
        assert kept in markup
    assert_same(unplaced(markup), unplaced(read(live, build(live, markup)["id"], hidden=True)))
    assert "hidden layers" in build(live, read(live, first))["warnings"][0]


class Trees:
    """Seeded markup with components, variants, overrides and slots."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.seed = seed

    def some(self, *options):
        return " ".join(option for option in options if self.random.random() < 0.3)

    def one(self, *options):
        return self.random.choice(options)

    def look(self):
        paint = self.one("#336699", "#ff000080", "$color/brand", '"linear-gradient(to right, red, blue)"')
        fill = self.one(f"fill={paint}", "fill-style=Accent")
        radius = self.one("4", '"1 2 3 4"', "$space/400")
        return self.some(
            fill, f"radius={radius}", 'stroke=#000 stroke-width="1 0"', "opacity=0.5", 'effects="0 2 4 #0003"'
        )

    def words(self):
        return self.one(
            "Plan",
            "a &lt; b &amp; c",
            "One <b>two</b> 😀",
            "<i>x</i><br/>y",
            "<span color=red size=9>z</span> z",
            "$5.00",
        )

    def layer(self, depth, in_flow):
        place = "" if in_flow else f"x={self.random.randrange(50)} y={self.random.randrange(50)}"
        width = self.one("width=40", "width=62.5", "width=fill" if in_flow else "width=9")
        kind = self.one("text", "rect", "chip", *(["frame", "frame", "panel"] if depth else []))
        if kind == "text":
            look = self.some(
                self.one("style=Heading", "size=15 weight=500"), "color=$color/brand", "text-align=center", width
            )
            return f"<text {place} {look}>{self.words()}</text>"
        if kind == "rect":
            return f"<rect {place} {width} height=12 {self.look()} {self.some('visible=false')}/>"
        if kind == "chip":
            properties = self.some("Size=Large", "Label=Buy", '"Has dot"=false', "fill=#00ff00")
            return f"<instance {place} of=Chip{self.seed} {properties}>{self.some('<text at=1 color=red/>')}</instance>"
        layout = self.one("row", "column", "none", "grid columns=2") if kind == "frame" else "column"
        inside = "".join(self.layer(depth - 1, layout != "none") for _ in range(self.random.randint(1, 3)))
        if kind == "panel":
            return (
                f"<instance {place} of=Panel{self.seed}>{self.one('', f'<slot name=Body>{inside}</slot>')}</instance>"
            )
        spacing = "height=80" if layout == "none" else self.some("gap=$space/400", 'padding="4 8"', "height=90")
        return f"<frame {place} layout={layout} width=200 {spacing} {self.look()} {self.some('clip')}>{inside}</frame>"

    def markup(self):
        chip = '<ellipse width=8 height=8 visible-prop="Has dot"/><text prop=Label size={}>Tag</text>'
        return f"""<column width=600 gap=8>
          <component-set name=Chip{self.seed}>
            <component Size=Small layout=row>{chip.format(10)}</component>
            <component Size=Large layout=row padding=4>{chip.format(20)}</component>
          </component-set>
          <component name=Panel{self.seed} layout=column width=300>
            <text>Title</text><slot name=Body layout=column width=fill><text>Empty</text></slot>
          </component>
          {"".join(self.layer(3, True) for _ in range(5))}
        </column>"""


def test_generated_trees_build_the_same_in_another_file(open_live):
    source, empty = open_live(), open_live()
    for file in (source, empty):
        design_system(file)
    for seed in range(12):
        markup = read(source, build(source, Trees(seed).markup())["id"], hidden=True)
        again = read(empty, build(empty, markup)["id"], hidden=True)
        assert_same(unplaced(markup), unplaced(again))
