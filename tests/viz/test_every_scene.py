"""The requirements that every registered scene must meet."""

import re
import traceback
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import tutorlib
from tests.viz.decoding import round_trip_run, send_control, send_gesture
from tests.viz.scene_cases import (
    ESTIMATORS,
    find_english_words,
    for_every_scene,
    generate_points,
    get_subject,
)
from tutorlib import datasets, explore, play
from tutorlib.i18n import use_language
from tutorlib.viz.controls import Choice, Toggle
from tutorlib.viz.marks import Rule
from tutorlib.viz.registry import build_run

MARKUP_NAMES = ["<img src=x onerror=alert(1)>", r"$\nope{0}$ & {x}"]
DEGENERATE_DATA = {  # a scene may reject these
    "one point": [[1.0, 2.0]],
    "two points": [[0.0, 0.0], [1.0, 1.0]],
    "duplicates": np.ones((12, 2)),
    "duplicates with many features": np.ones((12, 4)),
}
EXTREME_DATA = {  # a scene must play these
    "a constant column": np.column_stack([np.arange(12), np.zeros(12)]),
    "a large offset": 1e9 + np.random.default_rng(0).normal(size=(12, 2)),
    "a small scale": 1e-9 * np.random.default_rng(0).normal(size=(12, 2)),
}
SCENES_WITH_HANDLES = {
    *("KMeans", "MiniBatchKMeans", "KMedians", "KMedoids", "AGNES", "DIANA"),
    *("DBSCAN", "PCA", "choose_k", "distances", "outlier", "GaussianMixture"),
}

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning")


def assert_playable(run):
    """Assert that `run` encodes as strict JSON, with valid limits and captions."""
    decoded = round_trip_run(run)
    assert 1 <= len(run) <= 100
    assert len(decoded["keySteps"]) <= 12 and decoded["keySteps"][-1] == len(run) - 1
    for frame in decoded["frames"]:
        assert frame["caption"] and "{" not in frame["caption"]
        assert not re.search(r"\b(nan|inf)\b", frame["caption"])
        for panel in frame["panels"]:
            assert len({*panel["xlim"]}) == len({*panel["ylim"]}) == 2


def is_deliberate_error(error):
    """Return whether a `raise` statement in tutorlib created `error`."""
    origin = traceback.extract_tb(error.__traceback__)[-1]
    in_package = Path(origin.filename).is_relative_to(Path(tutorlib.__file__).parent)
    return in_package and origin.line.startswith("raise ")


def iter_rendered_text(explorer):
    """Yield every string that the browser draws for `explorer`."""
    yield explorer.problem
    for control in explorer.encode_controls():
        yield control["label"]
        yield from control["values"] if control["kind"] == "Choice" else ()
    for frame in round_trip_run(explorer.run)["frames"]:
        yield from (frame["caption"], frame["note"])
        yield from (label for label, *_ in frame["legend"])
        for panel in frame["panels"]:
            yield from (panel[key] for key in ("title", "xlabel", "ylabel", "hint"))
            for ticks in (panel["xticks"], panel["yticks"]):
                yield from (
                    (label for _, label in ticks) if isinstance(ticks, list) else ()
                )
            for mark in panel["marks"]:
                yield from np.ravel(mark.get("text") or []).tolist()
                yield from (mark.get("hint", ""), mark.get("hover", {}).get("text", ""))


@for_every_scene
@pytest.mark.parametrize("feature_count", [1, 2, 5])
def test_plays_any_number_of_features(name, feature_count):
    X = generate_points(feature_count)
    X.flags.writeable = False
    explorer = explore(get_subject(name), X)
    assert explorer.problem == ""
    assert_playable(explorer.run)
    panels = [panel for frame in explorer.run.frames for panel in frame.panels]
    is_projected = any("rincipal component" in p.xlabel + p.ylabel for p in panels)
    assert is_projected or feature_count < 3


@pytest.mark.parametrize("name", ESTIMATORS)
def test_estimator_is_not_modified_and_its_source_is_highlighted(name):
    model = get_subject(name)(**({"t1": 6, "t2": 3} if name == "Canopy" else {}))
    attributes = dict(vars(model))
    frames = round_trip_run(play(model, generate_points(2)).run)["frames"]
    assert vars(model) == attributes
    highlights = [frame["highlight"] for frame in frames if frame["highlight"]]
    assert highlights
    for highlight in highlights:
        lines = highlight["lines"][highlight["first"] : highlight["last"] + 1]
        assert "yield" in "".join(lines)


@pytest.mark.parametrize("algorithm", ["lloyd", "hamerly"])
def test_the_source_shown_is_that_of_the_algorithm_that_ran(algorithm):
    X = generate_points(2)
    run = play(tutorlib.KMeans(3, init=X[:3], algorithm=algorithm), X).run
    highlights = [frame["highlight"] for frame in round_trip_run(run)["frames"]]
    signatures = {highlight["lines"][0] for highlight in highlights if highlight}
    assert signatures and all(f">{algorithm}<" in line for line in signatures)


@for_every_scene
def test_column_names_label_the_axes_as_plain_text(name, tmp_path):
    table = pd.DataFrame(generate_points(2), columns=MARKUP_NAMES)
    run = explore(get_subject(name), table).run
    steps = [
        step
        for step, frame in enumerate(run.frames)
        if any(MARKUP_NAMES[1] in panel.ylabel for panel in frame.panels)
    ]
    run.save(tmp_path / "step.svg", step=steps[-1])  # raises if parsed as mathtext
    nodes = ElementTree.parse(tmp_path / "step.svg").iter()
    tags = {node.tag.split("}")[1] for node in nodes}
    assert "path" in tags and "img" not in tags


@for_every_scene
def test_every_sample_and_menu_entry_plays_with_no_english_in_chinese(name):
    with use_language("zh_CN"):
        initial = explore(get_subject(name))
        texts = set(iter_rendered_text(initial))
        for control in initial.controls.values():
            values = (
                list(control.named.values())[1:] if isinstance(control, Choice) else []
            )
            for value in (
                [not control.default] if isinstance(control, Toggle) else values
            ):
                explorer = initial.copy()
                explorer.set_control(control.name, value)
                assert explorer.problem == "", value
                assert_playable(explorer.run)
                texts.update(iter_rendered_text(explorer))
    english = {word: text for text in texts for word in find_english_words(text)}
    assert english == {}


def test_english_detection_accepts_only_symbols_and_identifiers():
    assert find_english_words("K-Means 的 SSE，min_samples 为 k，T1") == set()
    assert find_english_words("第 1 步：Steps 1 to 2，body_mass_g") == {
        *("Steps", "to", "body", "mass")
    }


@for_every_scene
def test_gestures_are_mentioned_only_in_hints(name):
    captions = [frame.caption for frame in explore(get_subject(name)).run.frames]
    assert [text for text in captions if re.search(r"\bdrag\b", text, re.I)] == []


@for_every_scene
def test_still_has_text_of_18_px_on_a_slide(name):
    layout = explore(get_subject(name)).figure().measure_layout()
    scale = min(1180 / layout["width"], 520 / layout["height"])
    assert layout["min_font_size"] * scale >= 18


@for_every_scene
def test_controls_accept_their_extreme_values(name):
    explorer = explore(get_subject(name), {"Few": generate_points(2)})
    runs = {explorer.run}
    for control in explorer.encode_controls():
        assert control["label"]
        extremes = {
            "Choice": control.get("values"),
            "Slider": control.get("values", [])[:1] + control.get("values", [])[-1:],
            "Toggle": [True, False],
        }.get(control["kind"], [None])
        for value in [*extremes, control["value"]]:
            send_control(explorer, control["name"], value)  # raises all but ValueError
            assert_playable(explorer.run)
            runs.add(explorer.run)
        assert explorer.problem == ""
    assert len(runs) > 1


@for_every_scene
def test_every_handle_answers(name):
    explorer = explore(get_subject(name), {"Few": generate_points(2)})
    run = explorer.run
    handles = [
        (step, panel_index, mark_index, mark)
        for step in {0, len(run) - 1}
        for panel_index, panel in enumerate(run.frames[step].panels)
        for mark_index, mark in enumerate(panel.marks)
        if getattr(mark, "drag", None)
    ]
    assert bool(handles) == (name in SCENES_WITH_HANDLES)
    for step, panel_index, mark_index, mark in handles:
        explorer.run = run
        target = {"position": 1.5} if isinstance(mark, Rule) else {"xy": [3, 2]}
        send_gesture(
            explorer, step=step, panel=panel_index, mark=mark_index, index=0, **target
        )
        assert explorer.problem == ""
        assert explorer.run is not run
        assert_playable(explorer.run)


@for_every_scene
@pytest.mark.parametrize("case", EXTREME_DATA)
def test_extreme_data_plays(name, case):
    explorer = explore(get_subject(name), {case: EXTREME_DATA[case]})
    assert explorer.problem == "" and explorer.encode_controls()
    assert_playable(explorer.run)


@for_every_scene
@pytest.mark.parametrize("case", DEGENERATE_DATA)
def test_degenerate_data_plays_or_raises_a_deliberate_error(name, case):
    explorer = explore(get_subject(name), {case: DEGENERATE_DATA[case]})
    assert explorer.encode_controls()
    assert_playable(explorer.run)
    if explorer.problem:
        with pytest.raises(ValueError) as caught:
            build_run(explorer.subject, explorer.data, **explorer.options)
        assert is_deliberate_error(caught.value), explorer.problem


def test_an_error_from_numpy_is_not_deliberate():
    with pytest.raises(ValueError) as caught:
        explore("distances").data.project(np.ones((2, 3)))
    assert not is_deliberate_error(caught.value)


@for_every_scene
@pytest.mark.exhaustive
@pytest.mark.parametrize("feature_count", [1, 2, 5])
def test_every_frame_renders(name, feature_count):
    run = explore(get_subject(name), generate_points(feature_count)).run
    for step in range(len(run)):
        assert run.figure(step).png().startswith(b"\x89PNG")


@for_every_scene
@pytest.mark.exhaustive
def test_a_long_run_has_a_bounded_frame_count(name):
    explorer = explore(get_subject(name), datasets.blobs(2000)[0])
    assert explorer.problem == ""
    assert_playable(explorer.run)
