"""Every scene in JupyterLab: what the browser shows is compared with the kernel's state."""

from ast import literal_eval

import pytest

from tests.viz.scene_cases import for_every_scene

pytestmark = pytest.mark.browser

SETUP = """
from tests.viz.scene_cases import generate_points, get_subject
from tutorlib import explore
"""


def assert_matches_kernel(lab, player):
    """Assert that the steps, caption, error and control values equal the kernel's."""
    captions, problem, controls = literal_eval(
        lab.evaluate(
            "([f.caption for f in p.run.frames], p.problem, p.encode_controls())"
        )
    )
    assert (player.steps, player.error) == (len(captions), problem)
    assert player.caption.startswith(captions[player.step])
    for control in controls:
        if control["kind"] == "Choice":
            assert player.get_value(control["label"]) == control["value"]
        elif control["kind"] == "Slider":
            shown = float(player.get_value(control["label"]))
            assert shown == pytest.approx(control["value"], rel=1e-3)
    return captions


@for_every_scene
def test_keys_controls_and_handles_work(lab, name, pytestconfig):
    lab.evaluate(f"__import__('sys').path.append({str(pytestconfig.rootpath)!r})")
    code = f"p = explore(get_subject({name!r}), {{'Few': generate_points(2, 24)}})\np"
    player = lab.run_cells(SETUP + code).find_player()
    expected = assert_matches_kernel(lab, player)
    assert all(map(str.startswith, player.collect_captions(), expected))

    for control in player.controls.locator("> *").all():
        options = lab.evaluate("p.options")
        player.change_control(control)
        assert lab.evaluate("p.options") != options
        assert_matches_kernel(lab, player)

    for step in (0, -1):
        if player.seek(step).root.locator(".tutorlib-handle").count():
            run_number = player.run_number
            assert player.drag_handle(0, dx=30, dy=30).run_number > run_number
            assert_matches_kernel(lab, player)
