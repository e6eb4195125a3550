"""A mark and a resolved review in Formgrader reach the table of grades."""

import re
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.lab import Server, open_monitored_page
from tests.classroom.factories import (
    FULL,
    HW,
    Classroom,
    create_answered_notebook,
    prepend_code,
)

pytestmark = pytest.mark.browser

READY = """() => window.jupyterapp?.commands.hasCommand("nbgrader:open-formgrader")
    && !document.querySelector("#jupyterlab-splash")"""


def test_a_mark_from_formgrader_reaches_the_csv(browser, tmp_path):
    settings = f"c.Sandbox.unconfined = {sys.platform != 'linux'}"
    classroom = Classroom(tmp_path / "root", settings=settings)
    answer = "It is a local minimum.<img src=x onerror='document.title = 1'>"
    notebook = prepend_code(
        "spread", "import absent", create_answered_notebook(written=answer)
    )
    classroom.grade(classroom.write_download({"007.ipynb": notebook}))
    errors = []
    with Server(tmp_path) as server, open_monitored_page(browser, errors) as page:
        # Offline: Formgrader asks a CDN for MathJax, which marking must not need.
        page.route(
            lambda url: not url.startswith(server.url), lambda r: r.fulfill(body="")
        )
        page.goto(f"{server.url}/lab?token={server.token}")
        page.wait_for_function(READY)
        page.evaluate("void jupyterapp.commands.execute('nbgrader:open-formgrader')")
        formgrader = page.frame_locator("iframe")
        formgrader.get_by_role("link", name="Manual Grading").click()
        for link, heading in (HW, "Assignment ID"), (HW, "Notebook ID"):
            table = formgrader.locator("table", has_text=heading)
            table.get_by_role("link", name=link).click()
        errors.clear()  # those of JupyterLab's own start
        formgrader.get_by_role("link", name="Submission #1").click()

        expect(formgrader.get_by_text(answer[:22])).to_be_visible()
        expect(formgrader.locator("img[onerror]")).to_have_count(0)
        expect(formgrader.get_by_text("All correct")).to_be_visible()
        nearest = formgrader.locator("input#nearest")
        expect(nearest).to_have_attribute("placeholder", f"{FULL[0]:g}")
        comment = formgrader.locator("textarea#written-comment")
        expect(comment).to_have_attribute("placeholder", re.compile("comments"))
        for field, text in (
            (formgrader.locator("input#written"), "7.5"),
            (comment, "Why?"),
        ):
            field.fill(text)
            with page.expect_response(
                lambda response: response.request.method == "PUT"
            ):
                field.blur()
        expect(formgrader.get_by_text("Needs review: grading raised")).to_have_count(2)
        resolve_buttons = formgrader.get_by_role("button", name="Resolve")
        for count in 2, 1:
            expect(resolve_buttons).to_have_count(count)
            with page.expect_response(
                lambda response: response.request.method == "PUT"
            ):
                resolve_buttons.first.click()
        assert not errors

    assert "0 to grade" in classroom.grade()
    row = classroom.read_rows()["007"]
    assert (row["written"], float(row["score"]), row["note"]) == (
        "7.5",
        FULL[0] + 7.5,
        "",
    )
    assert "Why?" in classroom.read_feedback("007")
