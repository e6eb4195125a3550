"""Generated problems, solved rightly and wrongly by keyboard, offline and in JupyterLab."""

import pytest
from playwright.sync_api import expect

from tutorlib.i18n import use_language
from tutorlib.practice.component import WEB_DIRECTORY
from tutorlib.practice.problems import (
    generate_problem,
    list_topics,
    render_first_variant,
    render_topic_page,
    render_variants,
)

pytestmark = pytest.mark.browser

FILL_CONTROLS = """(form, values) => form.querySelectorAll("input, select")
    .forEach((control, index) => (control.value = values[index]))"""


def list_fields(problem):
    return [f for step in problem.worksheet.steps for f in step.iterate_fields()]


def format_entry(field):
    """Return the answer of `field` as a learner would type it, with a decimal comma."""
    if field.kind == "number":
        return f"{field.answer:.2f}".replace(".", ",")
    return field.answer if field.kind == "choice" else str(field.answer[::-1])


def open_page(page, path, body):
    path.write_text(f"<!doctype html><meta charset=utf-8>{body}", "utf-8")
    page.goto(path.as_uri())


def solve_kmeans(page):
    """Solve the K-Means problem of seed 0, after one named mistake."""
    fields = list_fields(generate_problem("kmeans", 0))
    form = page.locator(".tutorlib-problem")
    controls = form.locator(".sheet :is(input, select)")
    expect(form.locator(".another")).to_be_enabled()
    controls.first.press("Enter")
    expect(form).to_have_attribute("data-status", "empty")
    expect(form.get_by_text("Show the working")).to_be_hidden()
    controls.first.focus()
    for text in str(fields[0].answer), f"sqrt({fields[1].answer})", "abd":
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(form.locator(".feedback")).to_contain_text("This step needs its square.")
    expect(controls.nth(1)).to_be_focused()
    expect(form.locator("[data-mark=incorrect]")).to_have_count(1)
    expect(form.locator(".working").first).to_be_hidden()
    page.keyboard.type(f"{fields[1].answer}\n")
    expect(form).to_have_attribute("data-status", "invalid")
    for index, field in enumerate(fields[2:], 2):
        expect(controls.nth(index)).to_be_focused()
        if field.kind == "choice":
            for _ in range(field.options.index(field.answer) + 1):
                page.keyboard.press("ArrowDown")
        else:
            page.keyboard.type(format_entry(field))
        page.keyboard.press("Enter")
    assert_solved(form)
    expect(form.locator(".another")).to_be_focused()
    return form


def assert_solved(form):
    expect(form).to_have_attribute("data-status", "correct")
    expect(form.locator(".working").first).to_be_visible()
    expect(form.locator(".tutorlib-player")).to_have_attribute("data-step", "0")


def test_offline_problem_survives_a_reload_and_offers_another(page, tmp_path):
    open_page(page, tmp_path / "page.html", render_topic_page("kmeans"))
    form = solve_kmeans(page)
    page.reload()
    assert_solved(form)
    statement = form.locator(".statement").inner_text()
    form.locator(".another").press("Enter")
    page.keyboard.type("999\n")
    expect(form).to_have_attribute("data-status", "incorrect")
    expect(form.locator(".tutorlib-player")).to_have_count(0)
    assert form.locator(".statement").inner_text() != statement
    form.get_by_text("Show the working").press("Enter")
    page.reload()
    expect(form.locator(".counter")).to_have_text("2 / 20")
    expect(form.locator(".tutorlib-player")).to_be_visible()


def test_problem_takes_answers_in_jupyterlab(lab):
    lab.run_cells(
        "from tutorlib import generate_problem",
        "generate_problem('kmeans', 0)",
    )
    form = solve_kmeans(lab.page)
    lab.page.keyboard.press("Enter")
    expect(form.locator(".counter")).to_have_text("2 / 10")
    assert (
        len(lab.get_outputs()) == 2
    )  # no typed letter was taken as a notebook shortcut


def test_every_topic_accepts_its_rounded_answers_in_chinese(page, tmp_path):
    with use_language("zh_CN"):
        problems = [generate_problem(topic.name, 1) for topic in list_topics()]
        body = "".join(
            render_first_variant(p) + render_variants(p, 1) for p in problems
        )
    open_page(page, tmp_path / "page.html", body)
    for problem, form in zip(
        problems, page.locator(".tutorlib-problem").all(), strict=True
    ):
        form.evaluate(FILL_CONTROLS, [format_entry(f) for f in list_fields(problem)])
        form.locator(".submit").press("Enter")
        expect(form.locator(".feedback")).to_have_text("正确。")
        has_player = hasattr(problem.topic.module, "create_player")
        expect(form.locator(".tutorlib-player[data-step]")).to_have_count(
            int(has_player)
        )


def test_decimals_are_rounded_or_truncated_toward_zero(page):
    page.add_script_tag(path=WEB_DIRECTORY / "numbers.js")
    valid = [["0.35", 20 / 57], ["0.66", 2 / 3], ["-0.66", -2 / 3], ["0.13", 0.125]]
    invalid = [["0.36", 20 / 57], ["-0.36", -20 / 57], ["0.34", 20 / 57]]
    script = "(cases) => cases.map((each) => compareNumber(...each))"
    expected = ["equal"] * len(valid) + ["different"] * len(invalid)
    assert page.evaluate(script, valid + invalid) == expected


def test_typed_index_sets(page):
    page.add_script_tag(path=WEB_DIRECTORY / "numbers.js")
    valid = ["0, 2", "2 0", "{P0,P2}", "p2 and p0", "０，２", "0、2", "P₀ 和 P₂"]
    invalid = ["", "P", "0-2", "none"]
    parsed = page.evaluate("(texts) => texts.map(parseIndexSet)", valid + invalid)
    assert parsed == [[0, 2]] * len(valid) + [None] * len(invalid)
