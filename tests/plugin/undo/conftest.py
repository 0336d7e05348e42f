import pytest

from tests.support.scene import USUAL_FIGMA, draw_scene


@pytest.fixture
def scene(live):
    live.rig.configure(**USUAL_FIGMA)
    live.rig.restart_plugin()
    return draw_scene(live)
