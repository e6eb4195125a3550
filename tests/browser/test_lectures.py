"""Lessons presented in JupyterLab, with its default settings and real key presses."""

from base64 import b64encode
from io import BytesIO

import pytest
from nbformat import v4
from PIL import Image
from playwright.sync_api import expect

from tests.browser.deck import get_slide_state, give_lecture
from tests.browser.lab import KERNEL_IDLE
from tutorlib.course.material import localize_course, read_course
from tutorlib.course.workspace import Workspace
from tutorlib.paths import get_installed_course

pytestmark = pytest.mark.browser

RUN_ALL = "async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }"
VISIBLE_PARAGRAPHS = """() => {
    const stage = document.querySelector(".stage.current");
    const viewport = stage.getBoundingClientRect();
    return [...stage.querySelectorAll(".cell:not(.concealed) p")].filter((paragraph) => {
        const { top, bottom } = paragraph.getBoundingClientRect();
        return top >= viewport.top && bottom <= viewport.bottom;
    }).map((paragraph) => paragraph.textContent);
}"""


def make_cell(slide_type, source, new_cell=v4.new_markdown_cell):
    return new_cell(source, metadata={"slideshow": {"slide_type": slide_type}})


@pytest.mark.parametrize(
    ("name", "language", "button"),
    [("01_kmeans", "en", "Present as slides"), ("05_dbscan", "zh_CN", "放映幻灯片")],
)
def test_a_whole_lesson_by_clicker(lab, page, name, language, button):
    server = lab.server
    files = localize_course(read_course(get_installed_course()), language)
    Workspace(server.root / language, print).install_files(files)
    path = f"{language}/notebooks/{name}.ipynb"
    page.goto(f"{server.url}/lab/workspaces/{name}/tree/{path}?token={server.token}")
    page.wait_for_function(KERNEL_IDLE)
    page.evaluate(RUN_ALL)
    page.get_by_text(button).click()
    expect(page.locator(".tutorlib-deck")).to_have_attribute("data-overflow", "")
    assert give_lecture(page) >= 2
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")


def test_fragments_notes_skipping_and_leaving(lab):
    code = "import tutorlib as t\nt.play(t.DBSCAN(0.2), t.datasets.moons(80)[0])"
    lab.run_cells(
        make_cell("slide", "# First $x^2$"),
        make_cell("fragment", "Later"),
        make_cell("notes", "Say this aloud."),
        make_cell("slide", "## Second"),
        make_cell("-", code, v4.new_code_cell),
    )
    page = lab.page
    page.locator(".jp-Cell").first.click()
    page.keyboard.press("Alt+p")
    stage = page.locator(".stage.current")
    expect(stage.locator("mjx-container")).to_be_visible()
    expect(stage.get_by_text("Later")).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(stage.get_by_text("Later")).to_be_visible()
    with page.expect_popup() as popup:
        page.keyboard.press("n")
    notes = popup.value
    expect(notes.get_by_text("Say this aloud.")).to_be_visible()
    expect(notes.locator(".preview")).to_contain_text("Second")
    expect(page.locator(".tutorlib-deck")).not_to_contain_text("Say this aloud.")
    notes.keyboard.press("PageDown")
    assert get_slide_state(page)["unfinished"] == 1
    page.keyboard.press("s")
    page.wait_for_function(
        "new Promise((done) => requestAnimationFrame(() => done(true)))"
    )
    assert get_slide_state(page)["unfinished"] == 0
    page.keyboard.press("Escape")
    expect(page.locator(".tutorlib-deck")).to_have_count(0)
    expect(page.locator(".jp-Cell .tutorlib-player")).to_be_visible()


def open_deck(page, shortcut="Alt+p"):
    page.keyboard.press(shortcut)
    page.wait_for_selector(".tutorlib-deck[data-overflow]")
    return page.locator(".tutorlib-deck")


@pytest.fixture
def present(lab):
    """Yield a function that runs its cells and returns their deck."""

    def present_cells(*cells):
        lab.run_cells(*cells)
        lab.page.evaluate("jupyterapp.shell.currentWidget.content.activate()")
        return open_deck(lab.page)

    yield present_cells
    lab.page.keyboard.press("Escape")


def test_a_second_presentation_rewinds_players_and_can_resume(lab, present):
    code = "import tutorlib as t\nt.play(t.DBSCAN(0.2), t.datasets.moons(80)[0])"
    deck = present(
        make_cell("slide", "# First"),
        make_cell("slide", code, v4.new_code_cell),
        make_cell("skip", "For readers.\n\n" * 80),
    )
    page, player = lab.page, lab.page.locator(".tutorlib-player[data-step]")
    page.keyboard.press("PageDown")
    expect(player).to_have_attribute("data-step", "0")
    page.keyboard.press("s")
    expect(player).not_to_have_attribute("data-step", "0")
    page.keyboard.press("Escape")
    expect(player).to_be_in_viewport()
    expect(open_deck(page, "Alt+Shift+p")).to_have_attribute("data-slide", "1")
    page.keyboard.press("Escape")
    open_deck(page)
    expect(deck).to_have_attribute("data-slide", "0")
    expect(player).to_have_attribute("data-step", "0")


def test_printing_reveals_a_fragment_but_not_its_hidden_overlay(lab, present):
    code = "import tutorlib as t\nt.play(t.DBSCAN(0.2), t.datasets.moons(80)[0])"
    deck = present(
        make_cell("slide", "# First"), make_cell("fragment", code, v4.new_code_cell)
    )
    expect(deck.locator("canvas[role=img]")).to_be_hidden()
    lab.page.emulate_media(media="print")
    try:
        expect(deck.locator(".code")).to_be_visible()
        assert deck.locator(".tutorlib-busy").is_hidden()
    finally:
        lab.page.emulate_media(media="screen")


def test_the_clicker_scrolls_through_a_slide_that_overflows(lab, present):
    lines = [f"Line {number}." for number in range(50)]
    deck = present(
        make_cell("slide", "\n\n".join(lines)),
        make_cell("fragment", "Conclusion"),
        make_cell("slide", "## Second"),
    )
    expect(deck).to_have_attribute("data-overflow", "1")
    for key in "PageDown", "PageUp":
        seen = set()
        lab.page.keyboard.press("Home" if key == "PageDown" else key)
        for _ in range(6):
            seen.update(lab.page.evaluate(VISIBLE_PARAGRAPHS))
            lab.page.keyboard.press(key)
        assert seen == {*lines, "Conclusion"}


def test_a_pasted_image_shrinks_to_fit_its_slide(lab, present):
    file = BytesIO()
    Image.new("1", (1600, 1400)).save(file, "png")
    cell = make_cell("slide", "## Title\n\n![](attachment:a.png)\n\nCaption")
    cell.attachments = {"a.png": {"image/png": b64encode(file.getvalue()).decode()}}
    deck = present(cell)
    expect(deck).to_have_attribute("data-overflow", "")
    assert deck.locator("img").evaluate("(image) => image.clientHeight") > 500
    # JupyterLab requests the attachment: URL before it resolves it.
    lab.errors[:] = [error for error in lab.errors if "attachment:" not in error]


def test_an_interact_figure_is_below_its_controls(present):
    code = """import ipywidgets, matplotlib.pyplot as plt
@ipywidgets.interact(count=(1, 9))
def plot_line(count=3):
    plt.plot(range(count))
    plt.show()"""
    deck = present(make_cell("slide", code, v4.new_code_cell))
    image = deck.locator("img").bounding_box()
    slider = deck.locator(".widget-slider").bounding_box()
    assert image["y"] >= slider["y"] + slider["height"] and image["height"] > 300
    expect(deck.locator(".widget-label")).to_have_css("font-size", "18px")


def test_links_go_to_a_slide_or_close_the_deck(lab, present):
    (lab.server.root / "syllabus.txt").write_text("Week 1", encoding="utf-8")
    deck = present(
        make_cell("slide", "[Jump](#Last-part)"),
        make_cell("slide", "## Middle"),
        make_cell("slide", "## Last part\n\n[Syllabus](syllabus.txt)"),
    )
    deck.get_by_text("Jump").click()
    expect(deck).to_have_attribute("data-slide", "2")
    deck.get_by_text("Syllabus").click()
    expect(lab.page.locator(".jp-FileEditor")).to_be_visible()
    expect(deck).to_have_count(0)
    lab.page.evaluate("jupyterapp.shell.currentWidget.close()")
