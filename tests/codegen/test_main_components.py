"""Code for a frame that holds a main component beside its instances, as an import with components does."""

import re

from tests.support.made_up import text
from tests.support.render import files_of
from tests.support.render.specimens import auto, instance


def slots(*times):
    return [instance("Hour", text(time, name="09:00")) for time in times]


def test_a_main_component_is_a_use_of_the_component_like_its_instances():
    main, *others = slots("09:00", "09:30", "10:00")
    files = files_of(auto("VERTICAL", {**main, "type": "COMPONENT"}, *others, name="Day"), "react")
    assert re.findall(r'{ time: "(.*?)" }', files["Day.tsx"]) == ["09:00", "09:30", "10:00"]


def test_a_prop_is_not_named_by_the_sample_text_of_a_main_component_elsewhere():
    files = files_of(auto("VERTICAL", *slots("09:30", "10:00"), name="Day"), "react")
    assert "time: string;" in files["day/Hour.tsx"]
