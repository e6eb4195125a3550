"""The text and the layout of every frame of every scene, on a slide and on a phone."""

import pytest

from tests.browser.player import Player
from tests.viz.scene_cases import SCENE_NAMES, find_english_words, get_subject
from tutorlib import datasets, explore
from tutorlib.i18n import use_language
from tutorlib.viz import player_html
from tutorlib.viz.player.control_encoding import decode_value

pytestmark = pytest.mark.browser

SLIDE = '<!doctype html><div class="tutorlib-deck" style="width:1180px;height:520px">{}</div>'
RECORD_CANVAS_TEXT = """() => {
    const { prototype } = OffscreenCanvasRenderingContext2D;
    const { fillText } = prototype;
    window.texts = [];
    prototype.fillText = function (text, ...rest) {
        const { a, b } = this.getTransform();
        texts.push([text, this.font.match(/([\\d.]+)px/)[1] * Math.hypot(a, b), "canvas"]);
        fillText.call(this, text, ...rest);
    };
}"""
# Returns [text, font size, part] for each string drawn, and the parts outside the box.
READ_ALL_FRAMES = """(root) => {
    const overflowing = new Set();
    const box = root.parentElement.parentElement.getBoundingClientRect();
    for (let step = 0; step < root.dataset.steps; step++) {
        root.dispatchEvent(new KeyboardEvent("keydown", { key: step ? "ArrowRight" : "Home" }));
        const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
        while (walker.nextNode()) {
            const { data, parentElement } = walker.currentNode;
            const part = parentElement.closest(".tutorlib-code") ? "source" : "html";
            texts.push([data, parseFloat(getComputedStyle(parentElement).fontSize), part]);
        }
        for (const node of root.querySelectorAll(".tutorlib-body > *, .tutorlib-control")) {
            const { right, bottom } = node.getBoundingClientRect();
            if (right > box.right || bottom > box.bottom) overflowing.add(node.className);
        }
    }
    const distinct = new Map(texts.map((row) => [`${row}`, row]));
    return [[...distinct.values()], [...overflowing]];
}"""


def create_player_html(name):
    """Return the scene `name` with two values of each control, so that all are shown."""
    X = datasets.blobs(60)[0] if name == "playground" else None
    player = explore(get_subject(name), X)
    player.precompute = [
        {name: [list_alternatives(player, control)[0]]}
        for name, control in zip(player.controls, player.encode_controls())
        if control["kind"] != "Button"
    ]
    return player_html(player)


def list_alternatives(player, encoded):
    """Return the values of the `encoded` control, other than its current one."""
    values = encoded.get(
        "values", [False, True] if encoded["kind"] == "Toggle" else [0, 1]
    )
    control = player.controls[encoded["name"]]
    return [
        decode_value(control, value) for value in values if value != encoded["value"]
    ]


@pytest.mark.parametrize("language", ["en", "zh_CN"])
@pytest.mark.parametrize("name", [*SCENE_NAMES, "playground"])
def test_text_is_legible_and_translated_and_fits(page, monkeypatch, name, language):
    monkeypatch.setenv("TUTORLIB_MAX_RUNS", "1")
    with use_language(language):
        html = create_player_html(name)
    page.evaluate(RECORD_CANVAS_TEXT)
    page.set_content(SLIDE.format(html))
    root = Player(page).root
    texts, overflowing = root.evaluate(READ_ALL_FRAMES)
    assert {"canvas", "html"} <= {part for _, _, part in texts}
    assert [text for text, size, _ in texts if size < 17.99] == []
    assert overflowing == []
    assert root.bounding_box() == {"x": 8, "y": 8, "width": 1180, "height": 520}
    assert root.locator("canvas").bounding_box()["height"] >= 260
    if language == "zh_CN":
        assert [
            t for t, _, part in texts if part != "source" and find_english_words(t)
        ] == []

    page.set_viewport_size({"width": 390, "height": 844})
    page.locator(".tutorlib-deck").evaluate("(n) => { n.className = n.style = '' }")
    for _ in range(2):  # in the page, then in full screen
        page.evaluate("new Promise(requestAnimationFrame)")
        toolbar = root.locator(".tutorlib-toolbar").bounding_box()
        assert toolbar["y"] + toolbar["height"] <= 844
        assert root.locator("canvas").bounding_box()["height"] >= 260
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        if not page.evaluate("Boolean(document.fullscreenElement)"):
            root.locator(".tutorlib-fullscreen-button").click()
            page.wait_for_function("document.fullscreenElement")
