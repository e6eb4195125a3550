"""The exported site, in both languages, from file:// with every other request blocked."""

import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from tests.browser.deck import give_lecture
from tests.browser.player import Player
from tests.notebooks.running import LESSONS, ROOT
from tutorlib.course import overflow
from tutorlib.course.export import export_site, write_site
from tutorlib.course.material import localize_course, read_course
from tutorlib.course.website import build_site

pytestmark = pytest.mark.browser

CHINESE = re.compile("[\u4e00-\u9fff]")


@pytest.fixture(scope="module", params=["en", "zh_CN"])
def site(request, lesson, tmp_path_factory):
    directory = tmp_path_factory.mktemp(request.param, numbered=False)
    if request.param == "en":  # other tests have executed these lessons already
        lessons = {name: lesson(name).notebook for name in LESSONS}
        files = localize_course(read_course(ROOT), "en")
        write_site(build_site(lessons, ROOT, files), directory, {}, print)
    else:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TUTORLIB_MAX_RUNS", "1")
            patch.setattr(overflow, "BROWSERS", ())  # the lectures below measure slides
            export_site(directory, "zh_CN", print)
    return directory


@pytest.fixture
def offline(page):
    blocked_urls = []

    def block_request(route):
        blocked_urls.append(route.request.url)
        route.abort()

    page.route(re.compile("^(?!file:|data:|blob:)"), block_request)
    yield page
    assert blocked_urls == []


def test_a_reader_walks_from_the_index_through_every_lesson(site, offline):
    offline.goto((site / "index.html").as_uri())
    offline.locator("a.title").first.click()
    for name in LESSONS:
        offline.wait_for_url(f"**/{name}.html")
        assert (site / f"notebooks/{name}.html").stat().st_size < 5e6
        assert (
            offline.locator("math").count() and not offline.locator(".stderr").count()
        )
        captions = offline.locator(".tutorlib-player").count() * [""]
        for index in range(len(captions)):
            player = Player(offline, index)
            first = player.seek(0).read_canvas(), player.caption
            player.root.press("End")
            assert player.step == player.steps - 1
            assert player.steps == 1 or (player.read_canvas(), player.caption) != first
            captions[index] = player.caption
        assert {bool(CHINESE.search(text)) for text in captions} == {site.name != "en"}
        if name != LESSONS[-1]:
            offline.locator("a[rel=next]").click()


def test_pages_fit_a_phone_and_their_links_resolve(site, offline):
    offline.set_viewport_size({"width": 375, "height": 700})
    pages = [path for path in site.rglob("*.html") if ".slides" not in path.name]
    assert len(pages) >= 2 + 2 * len(LESSONS)
    for path in pages:
        offline.goto(path.as_uri())
        assert offline.evaluate("document.documentElement.scrollWidth") == 375, path
        links = offline.evaluate("[...document.links].map((link) => link.href)")
        files = [urlsplit(link).path for link in links if link.startswith("file:")]
        assert [file for file in files if not Path(url2pathname(file)).exists()] == []


@pytest.mark.parametrize("name", LESSONS)
def test_a_whole_lecture_by_clicker(site, offline, name):
    offline.goto((site / f"notebooks/{name}.slides.html").as_uri())
    offline.locator(".tutorlib-deck[data-overflow]").wait_for()
    # The only player of lesson 7 is the playground, which has a single step.
    assert give_lecture(offline) >= (name != "07_which_method")
    assert offline.locator(".tutorlib-deck").get_attribute("data-overflow") == ""


def test_page_up_reverses_and_full_screen_ends_with_the_slide(site, offline):
    offline.goto((site / "notebooks/05_dbscan.slides.html").as_uri())
    number = offline.evaluate(
        """[...document.querySelectorAll(".stage")]
            .findIndex((stage) => stage.querySelector(".tutorlib-standalone")) + 1"""
    )
    offline.evaluate(f"location.hash = {number}")
    player = offline.locator(".stage.current .tutorlib-player[data-step]")
    first_step = player.get_attribute("data-step")
    offline.keyboard.press("PageDown")
    expect(player).not_to_have_attribute("data-step", first_step)
    offline.keyboard.press("PageUp")
    expect(player).to_have_attribute("data-step", first_step)
    player.evaluate("(player) => player.requestFullscreen()")
    offline.keyboard.press("s")
    while offline.url.endswith(f"#{number}"):
        offline.keyboard.press("PageDown")
    offline.wait_for_function("!document.fullscreenElement")
    offline.locator("button.next").click()
